//! The arguments that say what to read and by which rules, which several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{output, progress};
use crate::placement::ScopeId;
use crate::rules::RuleSet;
use crate::{Analysis, Config, Error, Examination, Input};

#[derive(clap::Args, Default)]
pub struct Setup {
    /// Add a team's own rules. One with the id of a built-in rule replaces it
    #[arg(long, value_name = "DIR")]
    pub rules: Vec<PathBuf>,
    /// Read thresholds, severities, waivers and rule folders from a gdsdoctor.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(clap::Args, Default)]
pub struct HintArgs {
    /// Judge this mount point, or a path on it, and not those that the bundle suggests
    #[arg(long, value_name = "MOUNT", value_parser = absolute)]
    pub path: Vec<String>,
    /// Add a later observation of the same machines
    #[arg(long, value_name = "INPUT")]
    pub then: Vec<PathBuf>,
    /// Say where a file or folder came from, as in logs/a=pod/ml/train-0
    #[arg(long, value_name = "SUBPATH=SCOPE", value_parser = declared_scope)]
    pub scope: Vec<(String, String)>,
    /// In a fleet, compare the other nodes with this one and not with the majority
    #[arg(long, value_name = "NODE")]
    pub reference: Option<String>,
}

fn absolute(path: &str) -> Result<String, String> {
    if path.starts_with('/') {
        Ok(path.to_owned())
    } else {
        Err("give the absolute path on the machine that the bundle is from".into())
    }
}

fn declared_scope(text: &str) -> Result<(String, String), String> {
    let (path, scope) = text.rsplit_once('=').ok_or("write it as SUBPATH=SCOPE")?;
    scope.parse::<ScopeId>().map(|_| (path.to_owned(), scope.to_owned()))
}

pub fn input(path: &Path) -> Input {
    if path == Path::new("-") { Input::stdin() } else { Input::path(path) }
}

/// The rules and the policy in force.
pub struct Loaded {
    /// An analysis by them, with no input yet.
    pub base: Analysis,
    /// For the commands that are about the rules themselves.
    pub rules: Arc<RuleSet>,
    /// The rule folders that the config file names.
    configured: Vec<PathBuf>,
}

impl Setup {
    /// Loads the rules and the policy, and names on standard error each rule that is set aside.
    pub fn load(&self) -> Result<Loaded, Error> {
        self.load_quietly().inspect(Loaded::name_set_aside)
    }

    /// The files and folders that `loaded` came from.
    pub fn files<'a>(&'a self, loaded: &'a Loaded) -> impl Iterator<Item = &'a PathBuf> {
        self.config.iter().chain(&self.rules).chain(&loaded.configured)
    }

    /// For a command that reports the rules that are set aside in its own way.
    pub fn load_quietly(&self) -> Result<Loaded, Error> {
        let config = self.config.as_deref().map(Config::from_file).transpose()?.unwrap_or_default();
        let configured = config.0.rules.clone();
        let base = self.rules.iter().fold(Analysis::new().config(config), Analysis::rules).load_rules()?;
        Ok(Loaded { rules: base.rule_set()?, base, configured })
    }
}

impl Loaded {
    /// Shows on standard error what is wrong with each rule that was set aside.
    pub fn name_set_aside(&self) {
        for aside in &self.rules.set_aside {
            let id = &aside.rule.file.id;
            output::print_error(&aside.fault.clone().into());
            output::print_note(&match self.rules.find(id) {
                Some(_) => format!("Going on with the built-in `{id}` in its place."),
                None => format!("Going on without `{id}`."),
            });
        }
    }

    /// An analysis of some inputs.
    pub fn analysis(&self, inputs: &[PathBuf], hints: &HintArgs) -> Analysis {
        let mut analysis = inputs.iter().map(|path| input(path)).fold(self.base.clone(), Analysis::input);
        analysis = hints.then.iter().map(|path| input(path)).fold(analysis, Analysis::then);
        analysis = hints.path.iter().fold(analysis, Analysis::target);
        analysis = hints.scope.iter().fold(analysis, |analysis, (path, scope)| analysis.scope(path, scope));
        hints.reference.iter().fold(analysis, Analysis::reference)
    }

    /// Runs that analysis. `traced` is a rule whose clauses are to be recorded.
    pub fn examine(
        &self,
        inputs: &[PathBuf],
        hints: &HintArgs,
        traced: Option<&str>,
    ) -> Result<Examination, Error> {
        let mut analysis = self.analysis(inputs, hints);
        analysis.plan.traced = traced.map(str::to_owned);
        progress::examine(analysis, inputs.iter().chain(&hints.then))
    }
}
