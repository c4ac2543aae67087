//! Wires the layers together. This is the library's entry point.

mod copies;
mod error;
mod ingest;
mod input;
mod large;
mod member;
mod relapse;
mod requoted;
mod resent;
mod rounds;
pub mod selftest;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use error::{Error, ErrorKind};
pub use ingest::{Ingested, Progress};
pub use input::{Input, Source};

use crate::assemble::{self, Intake};
use crate::engine::{self, Evaluation, Thresholds};
use crate::model::Report;
use crate::placement::{Hints, Placed, Placement, note_collection_order};
use crate::rules::RuleSet;
use crate::verdict::Site;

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
    /// Each input with its round.
    pub(crate) inputs: Vec<(u32, Input)>,
    pub(crate) hints: Hints,
    pub(crate) rule_folders: Vec<PathBuf>,
    pub(crate) thresholds: Thresholds,
    /// The rule whose clauses are recorded for `explain`.
    pub(crate) traced: Option<String>,
    /// Whether input with no artifact in it gets a report. A first mail often has none, and needs a reply.
    pub(crate) accepts_prose: bool,
}

/// Everything that an analysis found, before it is made a report.
pub struct Examined {
    pub ingested: Ingested,
    pub site: Site,
    pub evaluations: Vec<Evaluation>,
    /// The case as it stood before its last round, where it has several.
    earlier: Option<(Site, Vec<Evaluation>)>,
}

impl Analysis {
    /// An analysis with the built-in rules and no input yet.
    pub fn new() -> Analysis {
        Analysis::default()
    }

    /// Adds an input.
    pub fn input(mut self, input: Input) -> Analysis {
        self.inputs.push((0, input));
        self
    }

    /// Adds a later observation of the same machines, which supersedes all that was added before.
    pub fn then(mut self, input: Input) -> Analysis {
        let round = self.inputs.iter().map(|(round, _)| round + 1).max().unwrap_or(0);
        self.inputs.push((round, input));
        self
    }

    /// Names a target of interest: a mount point, or a path on one.
    pub fn target(mut self, path: impl Into<String>) -> Analysis {
        let path = path.into();
        self.hints
            .paths
            .push(Some(path.trim_end_matches('/')).filter(|path| !path.is_empty()).unwrap_or("/").to_owned());
        self
    }

    /// Adds the rule files in a folder. One with the id of a built-in rule replaces it.
    ///
    /// A rule that reads a fact or an enum value that does not exist is not run, and replaces
    /// nothing. It is listed in the report's `problems`.
    pub fn rules(mut self, folder: impl Into<PathBuf>) -> Analysis {
        self.rule_folders.push(folder.into());
        self
    }

    /// Reads the inputs and judges them.
    ///
    /// # Errors
    ///
    /// When an input cannot be opened, a rule is malformed, or nothing at all is recognised. Damage
    /// inside an input is no error: it is listed in the report's `problems`.
    pub fn run(&self) -> Result<Report, Error> {
        let report_by = |rules: &RuleSet| Ok(self.examine(rules, &|_| ())?.report(rules));
        if self.rule_folders.is_empty() {
            report_by(built_in_rules()?)
        } else {
            report_by(&load_rules(&self.rule_folders)?)
        }
    }

    pub(crate) fn examine(&self, rules: &RuleSet, progress: Progress) -> Result<Examined, Error> {
        let mut ingested = ingest::read(&self.inputs, &rules.messages, progress)?;
        note_collection_order(&mut ingested.artifacts);
        if ingested.artifacts.is_empty()
            && (!self.accepts_prose || ingested.is_blank && ingested.unreadable.is_empty())
        {
            return Err(Error::nothing_recognised(&ingested));
        }
        let mut hints = self.hints.clone();
        hints.collected = ingested.declared_scopes();
        let placement = Placement::new(&ingested.artifacts, &ingested.members, &hints);
        let indices = rounds::before_last(&ingested.artifacts);
        let part: Vec<Placed> = indices.iter().map(|at| ingested.artifacts[*at].clone()).collect();
        let earlier =
            (!part.is_empty()).then(|| self.judge(placement.of_part(&part, &indices), rules)).transpose()?;
        let (site, evaluations) = self.judge(placement, rules)?;
        Ok(Examined { ingested, site, evaluations, earlier })
    }

    fn judge(&self, placement: Placement, rules: &RuleSet) -> Result<(Site, Vec<Evaluation>), Error> {
        let mut site = Site::build(placement, &self.hints, rules);
        let evaluate = |site: &Site| engine::evaluate(site, rules, &self.thresholds, self.traced.as_deref());
        let mut evaluations = evaluate(&site)?;
        if site.reopen_unexplained(evaluations.iter().map(|evaluation| &evaluation.findings[..]), rules) {
            evaluations = evaluate(&site)?;
        }
        for (scope, evaluation) in site.scopes.iter().zip(&mut evaluations) {
            engine::note_overruled(scope, evaluation, rules);
        }
        Ok((site, evaluations))
    }
}

impl Examined {
    pub fn report(&self, rules: &RuleSet) -> Report {
        let Ingested { artifacts, problems, inputs, concerns, unreadable, .. } = &self.ingested;
        let intake = Intake {
            artifacts,
            problems,
            concerns,
            unreadable: unreadable.iter().cloned().collect(),
            unrecognised: self.ingested.unrecognised(),
            inputs: inputs.clone(),
        };
        let mut report = assemble::report(&self.site, &self.evaluations, rules, intake);
        if let Some((site, evaluations)) = &self.earlier {
            let earlier = assemble::findings_of(site, evaluations, rules);
            let successors = self.site.replaced.iter().map(|(old, new)| (old.to_string(), new.to_string()));
            report.changes = Some(assemble::changes::since_round(&earlier, &report, &successors.collect()));
        }
        report
    }
}

/// Loading the rules costs more than a small analysis, and a program may run thousands of those.
fn built_in_rules() -> Result<&'static RuleSet, Error> {
    static BUILT_IN: OnceLock<RuleSet> = OnceLock::new();
    if let Some(rules) = BUILT_IN.get() {
        return Ok(rules);
    }
    let rules = load_rules(&[])?;
    Ok(BUILT_IN.get_or_init(|| rules))
}

/// The built-in rules, with those in some folders.
pub fn load_rules(folders: &[PathBuf]) -> Result<RuleSet, Error> {
    let mut team = std::collections::BTreeMap::new();
    for folder in folders {
        let files = rule_files(folder)?;
        if files.is_empty() {
            return Err(Error::usage(
                format!("{} holds no rule files", folder.display()),
                "a rule is a file that ends in .yaml",
            ));
        }
        for path in files {
            // A file that is named twice, as by the config and by a flag, is one rule.
            let real = path.canonicalize().unwrap_or_else(|_| path.clone());
            team.insert(real, (path.to_string_lossy().into_owned(), read_text(&path)?));
        }
    }
    Ok(RuleSet::load(team.into_values().collect(), engine::check)?)
}

pub fn rule_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry
            .map_err(|error| {
                Error::unreadable(folder, error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()))
            })?
            .into_path();
        if path.extension().is_some_and(|end| end == "yaml" || end == "yml") && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// Reads one of the user's own files, in whatever encoding their editor saved it.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let read = || {
        let mut bytes = Vec::new();
        let mut file = std::fs::File::open(path)?;
        let not_text = || std::io::Error::other("it is not a text file");
        crate::bundle::open_text(&mut file)?.ok_or_else(not_text)?.read_to_end(&mut bytes)?;
        Ok(crate::bundle::decode(bytes).replace("\r\n", "\n"))
    };
    read().map_err(|error| Error::unreadable(path, error))
}

/// Reads an input and runs no rule.
pub fn read_only(input: Input, rules: &RuleSet) -> Result<Ingested, Error> {
    ingest::read(&[(0, input)], &rules.messages, &|_| ())
}
