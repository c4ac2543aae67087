//! Where a value came from, and the small vocabulary that every layer shares.
//!
//! Invariant: text enters a [`Span`] only through [`mask`], so nothing built
//! from spans can print a secret.

mod bidi;
mod fact;
mod folders;
mod hop;
mod mask;
mod message;
mod rule_text;
mod schema;
pub mod shell;
mod span;
mod storage;
mod time;
mod version;
mod words;

pub use bidi::show_bidi_controls;
pub use fact::{ArtifactKind, Cited, Fact, Gap, Seen, Standing};
pub use folders::few_above;
pub use hop::HopKind;
pub use mask::{
    PRINTABLE_VARIABLES, credentials_in, is_printable_variable, is_secret_key, mask, variables_in,
};
pub use message::{Catalogued, LogSource, MessageClass, MessageId, MessageSpec, Stage};
pub use rule_text::RuleText;
pub(crate) use schema::read_as;
pub use span::{FileName, Problem, Span};
pub use storage::{Route, Storage};
pub use time::Timestamp;
pub use version::Version;
pub use words::is_listed;
