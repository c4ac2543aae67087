//! One captured bundle, with the file that says what it should give.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::inputs::{HintArgs, Loaded};
use super::output;
use crate::analyze::{Error, read_text};
use crate::api::staging::folder_of;
use crate::model::Report;
use crate::rules::Severity;
use crate::verdict::Verdict;

/// The expectations for the bundle `NAME`, `NAME.tar.gz` or `NAME.yaml` are in `NAME.expected.toml`.
pub const SUFFIX: &str = ".expected.toml";
/// Of several files of one name, the first with one of these endings is the bundle.
const ENDINGS: [&str; 8] = ["", ".tar.gz", ".tgz", ".tar.xz", ".tar.zst", ".tar", ".zip", ".txt"];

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

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    PathBuf::from(format!("{}{ending}", path.to_string_lossy().trim_end_matches('/')))
}

/// The expectation file of a folder, an archive or a file, if that is a fixture's bundle.
pub fn expectation_of(bundle: &Path) -> Option<PathBuf> {
    let stem = bundle.with_extension("");
    let files = [bundle, &stem, &stem.with_extension("")].map(|stem| with_ending(stem, SUFFIX));
    files.into_iter().find(|file| file.is_file() && bundle_of(file).is_ok_and(|its| its == bundle))
}

/// The bundle that an expectation file is for: a folder, an archive, or one file of any extension.
pub fn bundle_of(file: &Path) -> Result<PathBuf, Error> {
    let stem = PathBuf::from(file.to_string_lossy().trim_end_matches(SUFFIX));
    if let Some(bundle) = ENDINGS.iter().map(|end| with_ending(&stem, end)).find(|path| path.exists()) {
        return Ok(bundle);
    }
    let beside = folder_of(file).read_dir().into_iter().flatten().flatten();
    let namesakes: Vec<PathBuf> = beside
        .map(|entry| file.with_file_name(entry.file_name()))
        .filter(|path| path.file_stem() == stem.file_name() && path != file)
        .collect();
    match &namesakes[..] {
        [only] => Ok(only.clone()),
        [] => Err(Error::usage(
            format!("there is no bundle {}", stem.display()),
            "put a folder, an archive or a file of that name beside the expectation",
        )),
        _ => Err(Error::usage(
            format!("{} files could be the bundle {}", namesakes.len(), stem.display()),
            format!("put its extension in the expectation's name, as in NAME.yaml{SUFFIX}"),
        )),
    }
}

/// How a fixture differs from its expectation `file`. With `update`, that is rewritten instead.
pub fn check(file: &Path, loaded: &Loaded, update: bool) -> Result<Vec<String>, Error> {
    let text = read_text(file)?;
    let expected: Expected = toml::from_str(&text)
        .map_err(|error| Error::in_file(file, &text, error.span().unwrap_or_default(), error.message()))?;
    let bundle = bundle_of(file)?;
    let report = loaded
        .examine(&[bundle], &HintArgs { path: expected.targets.clone(), ..HintArgs::default() }, None)?
        .report();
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
