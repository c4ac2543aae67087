//! The rule file's type, and the loading and checking of rules.
//!
//! Invariant: a rule that loads has valid clauses and regexes, and names only rules and messages
//! that exist. What is wrong with one that does not is shown at its line.

mod error;
mod file;
mod fired;
mod language;
pub mod reads;
mod set;

pub use error::RuleError;
pub use file::{Case, Condition, Confidence, Effect, Expectation, RuleFile, RuleTest, Severity};
pub use fired::{Fired, Lowered};
pub use language::{ENVIRONMENT, grouped, label, quote, via};
pub use set::{MessageRole, Rule, RuleSet};
