//! Where an analysis gets its rules.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::analyze::{Error, load_rules, load_rules_with};
use crate::rules::RuleSet;

/// A team's rules, beside those of its configuration.
#[derive(Debug, Clone, Default)]
pub struct RuleSources {
    pub folders: Vec<PathBuf>,
    /// Each is a name and a text.
    pub texts: Vec<(String, String)>,
}

impl RuleSources {
    /// The built-in rules, with those in the `configured` folders and then these.
    pub fn load(&self, configured: &[PathBuf]) -> Result<Arc<RuleSet>, Error> {
        let folders = [configured, &self.folders].concat();
        if folders.is_empty() && self.texts.is_empty() {
            return built_in();
        }
        load_rules_with(&folders, &self.texts).map(Arc::new)
    }
}

/// Loading the rules costs more than a small analysis, and a program may run thousands of those.
fn built_in() -> Result<Arc<RuleSet>, Error> {
    static BUILT_IN: OnceLock<Arc<RuleSet>> = OnceLock::new();
    if let Some(rules) = BUILT_IN.get() {
        return Ok(Arc::clone(rules));
    }
    let rules = load_rules(&[])?;
    Ok(Arc::clone(BUILT_IN.get_or_init(|| Arc::new(rules))))
}

/// What the clones of an analysis share. It keeps the analysis `Debug` and unwind-safe, whatever it holds.
pub struct Shared<T: ?Sized>(AssertUnwindSafe<Arc<T>>);

impl<T: ?Sized> Shared<T> {
    pub fn new(value: Arc<T>) -> Shared<T> {
        Shared(AssertUnwindSafe(value))
    }

    pub fn get(&self) -> &Arc<T> {
        &self.0
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Shared<T> {
        Shared::new(Arc::clone(self.get()))
    }
}

impl<T: ?Sized> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
