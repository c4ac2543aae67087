//! `analyze` and the commands around it, as a user runs them. One binary, because each costs a link.

mod advice;
mod applications;
mod archives;
#[cfg(unix)]
mod audit;
mod caps;
mod captions;
mod cli;
mod documents;
mod gates;
mod gds_diag;
mod generated;
mod headlines;
mod kernel;
mod ledger;
mod library;
mod machines;
mod manifests;
mod markup;
mod models;
mod mounts;
mod outputs;
mod overruled;
mod pastes;
mod prefixes;
mod proof;
mod properties;
mod re_audit;
mod reading;
mod released;
mod samples;
mod support;
mod targets;
mod team_rules;
mod ticket;
#[path = "../released/v1/api.rs"]
mod v1_api;
