//! Reads an NVIDIA GPUDirect Storage (GDS) support bundle, and says whether the path from storage
//! to GPU is direct, why not, which lines show it, and what to do.
//!
//! ```no_run
//! use gdsdoctor::{Analysis, Format, Input, Verdict};
//!
//! let report = Analysis::new().input(Input::path("case.tar.gz")).target("/data").run()?;
//! if report.summary.verdict == Verdict::Blocked {
//!     print!("{}", report.render(Format::Markdown));
//! }
//! # Ok::<(), gdsdoctor::Error>(())
//! ```
//!
//! A [`Report`] serialises to the documented JSON format, and an earlier report deserialises.
//! Its parts are in [`model`].
//!
//! | To | Use |
//! |---|---|
//! | Set thresholds, severities and waivers | [`Analysis::config`], [`Config`], [`Waiver`] |
//! | Pass or fail a pipeline | [`Analysis::gate`], [`Analysis::baseline`], [`Report::failures`] |
//! | Add a team's rules | [`Analysis::rules`], [`Analysis::rule_text`] |
//! | Compare what works with what fails | [`Diff`] |
//! | Hide names and secrets | [`Analysis::redact`], [`Analysis::write_redacted_copy`] |
//! | Write for a terminal, or by a template | [`Renderer`] |
//!
//! The default feature `cli` is the `gdsdoctor` command. All of the above works without it.

#![warn(missing_docs)]

// Imports between these run one way, in the order that docs/architecture.md gives.
mod analyze;
mod api;
mod artifacts;
mod assemble;
mod bundle;
#[cfg(feature = "cli")]
mod cli;
mod collect;
mod diff;
mod engine;
mod facts;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
pub mod model;
mod placement;
mod policy;
mod redact;
mod report;
mod rules;
mod sections;
mod source;
mod verdict;

pub use analyze::{Error, ErrorKind, Input};
pub use api::{Analysis, Config, Diff, Examination, RedactedCopy, Renderer};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use collect::script as collection_script;
pub use model::{Artifact, DataPath, Evidence, Finding, Missing, Problem, Report, Summary};
pub use policy::{Gate, Waiver};
pub use report::Format;
pub use rules::{Confidence, Severity};
pub use source::{Route, Storage};
pub use verdict::Verdict;
