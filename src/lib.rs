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

#![warn(missing_docs)]

// Imports between these run one way, in the order that docs/architecture.md gives.
mod analyze;
mod artifacts;
mod assemble;
mod bundle;
mod cli;
mod collect;
mod diff;
mod engine;
mod facts;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod model;
mod placement;
mod policy;
mod redact;
mod report;
mod rules;
mod sections;
mod source;
mod verdict;

pub use analyze::{Analysis, Error, Input};
#[doc(hidden)]
pub use cli::main;
pub use model::{Artifact, DataPath, Evidence, Finding, Missing, Problem, Report, Summary};
pub use report::Format;
pub use rules::{Confidence, Severity};
pub use source::{Route, Storage};
pub use verdict::Verdict;
