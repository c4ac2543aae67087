//! A team's policy on top of a report: severities, waivers, a baseline and the gate.
//!
//! Invariant: policy changes what fails a pipeline, and never a verdict.

mod baseline;
mod config;
mod coverage;
mod gate;
mod host_list;
mod nodes;
mod waiver;

pub use baseline::{regressions, shared_names};
pub use config::ConfigFile;
pub use gate::Gate;
pub use waiver::Waiver;
