//! The typed model of each format, with its parser.
//!
//! Invariant: a parser never fails and never panics. It emits what it could read, with a span
//! for every value, and knows nothing of scopes or of other files.

mod attributes;
mod concern;
mod condense;
mod format;
mod glued;
mod json;
mod likeness;
mod pairs;
mod reader;
#[cfg(feature = "cli")]
mod recognise;
mod registry;
mod transcript;

pub mod applications;
pub mod bench;
pub mod clients;
pub mod gds;
pub mod hearsay;
pub mod host;
pub mod k8s;
pub mod layout;
mod literals;
pub mod log;
pub mod lustre;
pub mod manifest;
pub mod mounts;
pub mod net;
pub mod nfs;
pub mod pci;
pub mod tokens;
pub mod units;

pub use concern::Concern;
pub use format::{Artifact, Checked, CommandLine, Format, Info, ManifestRow, Origin, Probe};
pub use likeness::Names;
pub use reader::{Parsed, Reader};
#[cfg(feature = "cli")]
pub use recognise::recognise;
pub use registry::{FORMATS, info_of};
pub use tokens::PciAddress;
pub use transcript::{Transcript, read_text};

#[cfg(test)]
pub use registry::parse_all;
