//! The builder of an analysis.

use std::path::PathBuf;
use std::sync::Arc;

use super::rule_sources::{RuleSources, Shared};
use super::{Config, Examination};
use crate::analyze::{Error, Input, Plan};
use crate::model::{Letterhead, Report};
use crate::policy::Gate;
use crate::rules::RuleSet;

/// An analysis of one or more bundles.
///
/// ```
/// use gdsdoctor::{Analysis, Input, Verdict};
///
/// let paste = "nas:/sets on /data type nfs (rw,vers=3,proto=tcp,addr=192.0.2.9)\n";
/// let report = Analysis::new().input(Input::bytes("paste.txt", paste)).run()?;
/// assert_eq!(report.summary.verdict, Verdict::Blocked);
/// assert_eq!(report.summary.cause.as_deref(), Some("nfs-not-rdma"));
/// # Ok::<(), gdsdoctor::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Analysis {
    pub(crate) plan: Plan,
    /// Files or folders, each with its scope as it was given.
    pub(super) scopes: Vec<(String, String)>,
    sources: RuleSources,
    loaded: Option<Shared<RuleSet>>,
    pub(super) config: Config,
    pub(super) baseline: Option<Arc<Report>>,
    pub(super) gate: Option<Gate>,
    pub(super) letterhead: Letterhead,
    pub(super) redacts: bool,
    pub(super) has_checksums: bool,
    pub(super) progress: Option<Shared<dyn Fn(u64) + Send + Sync>>,
}

impl Analysis {
    /// An analysis with the built-in rules and no input yet.
    pub fn new() -> Analysis {
        Analysis::default()
    }

    /// Adds an input.
    pub fn input(mut self, input: Input) -> Analysis {
        self.plan.inputs.push((0, input));
        self
    }

    /// Adds a later observation of the same machines, which supersedes all that was added before.
    pub fn then(mut self, input: Input) -> Analysis {
        let round = self.plan.inputs.iter().map(|(round, _)| round + 1).max().unwrap_or(0);
        self.plan.inputs.push((round, input));
        self
    }

    /// Names a target of interest: a mount point, or an absolute path on one.
    pub fn target(mut self, path: impl Into<String>) -> Analysis {
        self.plan.add_target(&path.into());
        self
    }

    /// Says where a file or a folder of the input came from: `node/NAME`, `pod/NAMESPACE/NAME[/CONTAINER]`
    /// or `container/NAME`.
    pub fn scope(mut self, subpath: impl Into<String>, scope: impl Into<String>) -> Analysis {
        self.scopes.push((subpath.into(), scope.into()));
        self
    }

    /// In a fleet, compares the other nodes with this one and not with the majority.
    pub fn reference(mut self, node: impl Into<String>) -> Analysis {
        self.plan.hints.reference = Some(node.into());
        self
    }

    /// Whether input with text and no artifact gets a report, and not an error. A customer's first mail is
    /// often such, and needs a [reply](crate::Format::Reply).
    pub fn accept_prose(mut self, accepts: bool) -> Analysis {
        self.plan.accepts_prose = accepts;
        self
    }

    /// Adds the rule files in a folder. One with the id of a built-in rule replaces it.
    ///
    /// A rule that reads a fact or an enum value that does not exist is not run, and replaces
    /// nothing. It is listed in the report's `problems`.
    pub fn rules(mut self, folder: impl Into<PathBuf>) -> Analysis {
        self.sources.folders.push(folder.into());
        Analysis { loaded: None, ..self }
    }

    /// Adds a rule or a message catalog from memory, as if it were a file of that name in such a folder.
    pub fn rule_text(mut self, name: impl Into<String>, yaml: impl Into<String>) -> Analysis {
        self.sources.texts.push((name.into(), yaml.into().replace("\r\n", "\n")));
        Analysis { loaded: None, ..self }
    }

    /// Sets the configuration, in place of an earlier one.
    pub fn config(self, config: Config) -> Analysis {
        Analysis { config, loaded: None, ..self }
    }

    /// Compares with an earlier report. The gate then fails for what is worse, and not for what was known.
    pub fn baseline(self, earlier: Report) -> Analysis {
        Analysis { baseline: Some(Arc::new(earlier)), ..self }
    }

    /// Sets what the report must meet, in place of [`Gate::new`]. [`Report::failures`] gives the outcome.
    pub fn gate(self, gate: Gate) -> Analysis {
        Analysis { gate: Some(gate), ..self }
    }

    /// Sets the top of the report. What is left empty here comes from the configuration.
    pub fn letterhead(self, letterhead: Letterhead) -> Analysis {
        Analysis { letterhead, ..self }
    }

    /// Whether host, user and pod names, addresses and serial numbers get stand-ins, in the report and in a
    /// [`Diff`](crate::Diff).
    pub fn redact(self, redacts: bool) -> Analysis {
        Analysis { redacts, ..self }
    }

    /// Whether the report has the SHA-256 of each input, which HTML shows. That reads them a second time.
    pub fn checksums(self, has_checksums: bool) -> Analysis {
        Analysis { has_checksums, ..self }
    }

    /// Calls a function, from any thread, with the size in bytes of each further piece of input that is read.
    pub fn progress(self, advance: impl Fn(u64) + Send + Sync + 'static) -> Analysis {
        Analysis { progress: Some(Shared::new(Arc::new(advance))), ..self }
    }

    /// Loads a team's rules now, and checks the configuration against them. This analysis and its clones
    /// keep them until a rule or a configuration is added. Otherwise each run loads them anew.
    ///
    /// # Errors
    ///
    /// When a rule cannot be read or is malformed, or the configuration is not valid.
    pub fn load_rules(self) -> Result<Analysis, Error> {
        let rules = self.rule_set()?;
        self.config.0.checked_thresholds(&rules)?;
        Ok(Analysis { loaded: Some(Shared::new(rules)), ..self })
    }

    /// Reads the inputs and judges them.
    ///
    /// # Errors
    ///
    /// When an input cannot be opened, a rule is malformed, a setting names what does not exist, or nothing
    /// at all is recognised. Damage inside an input is no error: it is listed in the report's `problems`.
    pub fn run(&self) -> Result<Report, Error> {
        Ok(self.examine()?.report())
    }

    /// Does the same, and keeps all that was read, for a report and for a [`Diff`](crate::Diff).
    ///
    /// # Errors
    ///
    /// As [`run`](Analysis::run).
    pub fn examine(&self) -> Result<Examination, Error> {
        Examination::new(self.clone())
    }

    /// The rules in force.
    pub(crate) fn rule_set(&self) -> Result<Arc<RuleSet>, Error> {
        match &self.loaded {
            Some(rules) => Ok(Arc::clone(rules.get())),
            None => self.sources.load(&self.config.0.rules),
        }
    }
}
