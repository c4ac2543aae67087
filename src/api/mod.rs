//! The library's API: an analysis with a team's policy, and all that can be made of one.
//!
//! Invariant: the command line analyses, compares, redacts and renders through these types and in no
//! other way. No signature here names a type of another crate.

mod analysis;
mod config;
pub mod copy;
mod diff;
mod digest;
mod examination;
mod locate;
mod renderer;
mod rule_sources;
pub mod staging;

pub use analysis::Analysis;
pub use config::Config;
pub use copy::RedactedCopy;
pub use diff::Diff;
pub use examination::Examination;
pub use renderer::Renderer;
