//! The rule file's type, and the loading and checking of rules.
//!
//! Invariant: a rule that loads has valid clauses and regexes, and names only rules and messages
//! that exist. What is wrong with one that does not is shown at its line. A team's rule that
//! is well formed and misreads the facts is set aside, and has no part in an analysis.

mod catalog;
mod catalog_file;
mod embedded;
mod error;
mod file;
mod fired;
mod form;
mod language;
mod plain;
pub mod reads;
mod references;
mod remount;
mod rule;
mod set;
mod suggest;

pub use catalog::Catalog;
#[cfg(feature = "cli")]
pub use catalog_file::CatalogFile;
pub use catalog_file::{CatalogEntry, filled};
pub use embedded::{CATALOGS, RULES};
pub use error::RuleError;
pub use file::{Case, Condition, Confidence, Effect, Harm, RuleFile, Severity};
#[cfg(feature = "cli")]
pub use file::{Expectation, RuleTest};
pub use fired::{Fired, Lowered};
pub use language::{ENVIRONMENT, grouped, label};
pub use rule::{MessageRole, Rule, describe};
pub use set::{RuleSet, SetAside};
pub use suggest::{closest, suggestion};
