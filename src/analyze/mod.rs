//! Wires the layers together, from the inputs to a report that no policy has touched.

mod copies;
mod error;
mod ingest;
mod input;
mod large;
mod loops;
mod member;
mod relapse;
mod requoted;
mod resent;
mod rounds;
#[cfg(feature = "cli")]
pub mod selftest;
mod sink;

use std::path::{Path, PathBuf};

pub use error::{Error, ErrorKind};
pub use ingest::{Ingested, Progress};
pub use input::{Input, Source};

use crate::assemble::{self, Intake};
use crate::engine::{self, Evaluation, Thresholds};
use crate::model::Report;
use crate::placement::{Hints, Placed, Placement, note_collection_order};
use crate::rules::RuleSet;
use crate::verdict::Site;

/// What to read, and how to judge it.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// Each input with its round.
    pub inputs: Vec<(u32, Input)>,
    pub hints: Hints,
    pub thresholds: Thresholds,
    /// The rule whose clauses are recorded for `explain`.
    pub traced: Option<String>,
    /// Whether input with no artifact in it gets a report. A first mail often has none, and needs a reply.
    pub accepts_prose: bool,
    /// Work for another thread once the inputs are read. In a small bundle it has none until the rules run.
    pub while_placing: Option<fn(&RuleSet)>,
}

/// Everything that an analysis found, before it is made a report.
pub struct Examined {
    pub ingested: Ingested,
    pub site: Site,
    pub evaluations: Vec<Evaluation>,
    /// The case as it stood before its last round, where it has several.
    earlier: Option<(Site, Vec<Evaluation>)>,
}

impl Plan {
    /// A plan to read inputs that arrived together.
    pub fn of(inputs: impl IntoIterator<Item = Input>) -> Plan {
        Plan { inputs: inputs.into_iter().map(|input| (0, input)).collect(), ..Plan::default() }
    }

    /// Names a target of interest: a mount point, or a path on one.
    pub fn add_target(&mut self, path: &str) {
        let path = Some(path.trim_end_matches('/')).filter(|path| !path.is_empty());
        self.hints.paths.push(path.unwrap_or("/").to_owned());
    }

    /// Reads the inputs and runs the rules.
    pub fn examine(&self, rules: &RuleSet, progress: Progress) -> Result<Examined, Error> {
        let ingested = ingest::read(&self.inputs, &rules.messages, progress)?;
        rayon::in_place_scope(|tasks| {
            self.while_placing.into_iter().for_each(|work| tasks.spawn(move |_| work(rules)));
            self.examine_read(ingested, rules)
        })
    }

    fn examine_read(&self, mut ingested: Ingested, rules: &RuleSet) -> Result<Examined, Error> {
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

/// The built-in rules, with those in some folders.
pub fn load_rules(folders: &[PathBuf]) -> Result<RuleSet, Error> {
    load_rules_with(folders, &[])
}

/// The same, with further rules that are each a name and a text.
pub fn load_rules_with(folders: &[PathBuf], texts: &[(String, String)]) -> Result<RuleSet, Error> {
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
    Ok(RuleSet::load(team.into_values().chain(texts.iter().cloned()).collect(), engine::check)?)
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
#[cfg(any(feature = "cli", fuzzing))]
pub fn read_only(input: Input, rules: &RuleSet) -> Result<Ingested, Error> {
    ingest::read(&[(0, input)], &rules.messages, &|_| ())
}
