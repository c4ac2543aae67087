//! `gdsdoctor test`: the inline tests of rule files, and captured bundles with their expectations.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::inputs::{HintArgs, Loaded, Setup};
use super::{exit, output};
use crate::analyze::{Error, read_text, selftest};
use crate::model::Report;
use crate::rules::Severity;
use crate::verdict::Verdict;

/// The expectations for the bundle `NAME` or `NAME.tar.gz` are in `NAME.expected.toml`.
const SUFFIX: &str = ".expected.toml";
const ARCHIVES: [&str; 8] = ["", ".tar.gz", ".tgz", ".tar.xz", ".tar.zst", ".tar", ".zip", ".txt"];

#[derive(clap::Args)]
#[command(
    after_help = "A fixture is a bundle NAME, or NAME.tar.gz, beside a file NAME.expected.toml.\nTo add one, create that file empty and run with --update."
)]
pub struct Args {
    /// Rule files, message catalogs, expectation files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write what each bundle gives now into its expectation file
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Expected {
    /// As with `--path`. This is input, and `--update` keeps it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    targets: Vec<String>,
    verdict: Option<Verdict>,
    cause: Option<String>,
    /// Each is `SCOPE TARGET VERDICT`.
    paths: Option<BTreeSet<String>>,
    /// Each is `SEVERITY RULE SCOPE`, for errors and warnings.
    findings: Option<BTreeSet<String>>,
}

#[derive(Default)]
struct Tally {
    text: String,
    passed: usize,
    failed: usize,
}

impl Tally {
    fn add(&mut self, name: &str, faults: Vec<String>) {
        *if faults.is_empty() { &mut self.passed } else { &mut self.failed } += 1;
        if !faults.is_empty() {
            let _ = writeln!(self.text, "FAILED {name}\n  {}", faults.join("\n  "));
        }
    }
}

pub fn run(args: &Args) -> Result<u8, Error> {
    let (mut rule_files, mut fixtures) = (Vec::new(), Vec::new());
    for path in &args.paths {
        find(path, &mut rule_files, &mut fixtures)?;
    }
    // Of two names for one file the later stays, so `is_from` below finds the rule.
    let team = [&args.setup.rules[..], &rule_files].concat();
    let loaded = Setup { rules: team, config: args.setup.config.clone() }.load_quietly()?;
    let mut tally = Tally::default();
    // One that only `--rules` or the config names fails too: fixtures would pass without it.
    for aside in &loaded.rules.set_aside {
        tally.add(&aside.rule.file.id, vec![output::describe_error(&aside.fault.clone().into(), false)]);
    }
    for rule in loaded.rules.rules.iter().filter(|rule| rule_files.iter().any(|file| rule.is_from(file))) {
        let tests = rule.tests()?;
        if tests.is_empty() {
            tally.add(&rule.file.id, vec!["it has no tests".to_owned()]);
        }
        for test in tests {
            let fault = selftest::run(rule, &test, &loaded.rules)
                .unwrap_or_else(|error| Some(output::describe_error(&error, false)));
            tally.add(&format!("{}: {}", rule.file.id, test.name), Vec::from_iter(fault));
        }
    }
    for catalog in
        loaded.rules.catalogs.iter().filter(|catalog| rule_files.iter().any(|file| catalog.is_from(file)))
    {
        for entry in &catalog.file.messages {
            let fault = selftest::try_entry(entry, &loaded.rules)
                .unwrap_or_else(|error| Some(output::describe_error(&error, false)));
            tally.add(&format!("{}: {}", catalog.file.emitter, entry.text.join(", ")), Vec::from_iter(fault));
        }
    }
    for file in &fixtures {
        let faults = check(file, &loaded, args.update)
            .unwrap_or_else(|error| vec![output::describe_error(&error, false)]);
        tally.add(&file.to_string_lossy(), faults);
    }
    if tally.passed + tally.failed == 0 {
        return Err(Error::usage(
            "there is nothing to test there",
            format!("a rule is a .yaml file, and a fixture is a bundle NAME beside a file NAME{SUFFIX}"),
        ));
    }
    output::print(&format!("{}{} passed, {} failed\n", tally.text, tally.passed, tally.failed))?;
    Ok(if tally.failed > 0 { exit::FINDINGS } else { 0 })
}

/// Walks a folder without entering its bundles, whose YAML files are no rules.
fn find(path: &Path, rule_files: &mut Vec<PathBuf>, fixtures: &mut Vec<PathBuf>) -> Result<(), Error> {
    path.metadata().map_err(|error| Error::unreadable(path, error))?;
    let expectation =
        |bundle: &Path| PathBuf::from(format!("{}{SUFFIX}", bundle.to_string_lossy().trim_end_matches('/')));
    fixtures.extend(Some(expectation(path)).filter(|file| file.is_file()));
    for entry in walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !expectation(entry.path()).is_file())
        .flatten()
    {
        let name = entry.file_name().to_string_lossy();
        if name.ends_with(SUFFIX) {
            fixtures.push(entry.into_path());
        } else if (name.ends_with(".yaml") || name.ends_with(".yml"))
            && read_text(entry.path())?
                .lines()
                .any(|line| line.starts_with("id:") || line.starts_with("emitter:"))
        {
            rule_files.push(entry.into_path());
        }
    }
    Ok(())
}

fn check(file: &Path, loaded: &Loaded, update: bool) -> Result<Vec<String>, Error> {
    let text = read_text(file)?;
    let expected: Expected = toml::from_str(&text)
        .map_err(|error| Error::in_file(file, &text, error.span().unwrap_or_default(), error.message()))?;
    let stem = file.to_string_lossy().trim_end_matches(SUFFIX).to_owned();
    let bundle = ARCHIVES.iter().map(|end| PathBuf::from(format!("{stem}{end}"))).find(|path| path.exists());
    let bundle = bundle.ok_or_else(|| {
        Error::usage(
            format!("there is no bundle {stem}"),
            "put a folder or an archive of that name beside the file",
        )
    })?;
    let mut report = loaded
        .examine(&[bundle], &HintArgs { path: expected.targets.clone(), ..HintArgs::default() }, None)?
        .report(&loaded.rules);
    loaded.config.apply(&mut report, &super::analyze::today());
    let found = Expected { targets: expected.targets.clone(), ..observed(&report) };
    if update && found != expected {
        let comments: String =
            text.lines().take_while(|line| line.starts_with('#')).flat_map(|line| [line, "\n"]).collect();
        return output::emit(Some(file), &(comments + &toml::to_string_pretty(&found).unwrap_or_default()))
            .map(|()| Vec::new());
    }
    let mut faults = Vec::new();
    match expected.verdict {
        None => faults.push("it expects no verdict; run with --update to fill it in".to_owned()),
        Some(verdict) if verdict != report.summary.verdict => faults
            .push(format!("expected {verdict}, got {}: {}", report.summary.verdict, report.summary.headline)),
        Some(_) if expected.cause.is_some() && expected.cause != found.cause => {
            faults.push(format!(
                "expected the cause {}, got {}",
                expected.cause.as_deref().unwrap_or_default(),
                found.cause.as_deref().unwrap_or("none")
            ));
        }
        Some(_) => {}
    }
    for (wanted, got) in [(&expected.paths, &found.paths), (&expected.findings, &found.findings)] {
        if let (Some(wanted), Some(got)) = (wanted, got) {
            faults.extend(wanted.difference(got).map(|line| format!("missing:    {line}")));
            faults.extend(got.difference(wanted).map(|line| format!("unexpected: {line}")));
        }
    }
    faults.extend(
        report
            .problems
            .iter()
            .filter(|problem| problem.partial)
            .map(|problem| format!("{}: {}", problem.file, problem.message)),
    );
    Ok(faults)
}

fn observed(report: &Report) -> Expected {
    let paths = report.paths.iter().filter(|path| path.of_interest);
    let findings = report.findings.iter().filter(|finding| finding.severity <= Severity::Warning);
    Expected {
        targets: Vec::new(),
        verdict: Some(report.summary.verdict),
        cause: report.summary.cause.clone(),
        paths: Some(
            paths
                .map(|path| {
                    format!("{} {} {}", path.scope, path.target.as_deref().unwrap_or("-"), path.verdict)
                })
                .collect(),
        ),
        findings: Some(
            findings
                .map(|finding| format!("{} {} {}", finding.severity, finding.rule, finding.scope))
                .collect(),
        ),
    }
}
