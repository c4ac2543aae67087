//! The options that make `analyze` a gate in a pipeline.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::analyze::read_text;
use crate::{Error, Gate, Report, Severity, Verdict};

#[derive(clap::Args)]
pub struct GateArgs {
    /// Exit 1 on a finding of at least this severity
    #[arg(long, default_value = "error", help_heading = "In CI")]
    fail_on: FailOn,
    /// Exit 1 unless every path of interest has at least this verdict
    #[arg(long, help_heading = "In CI")]
    require: Option<Require>,
    /// Exit 1 only for what is worse than in this earlier JSON report
    #[arg(long, value_name = "REPORT.json", help_heading = "In CI")]
    baseline: Option<PathBuf>,
    /// Exit 1 unless these nodes were read: a count, hosts such as `gpu-[01-48],login`, or @FILE
    #[arg(long, value_name = "N|HOSTS", help_heading = "In CI")]
    expect_nodes: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
enum Require {
    Ready,
    Proven,
}

impl GateArgs {
    /// The gate that the options describe.
    pub fn load(&self) -> Result<Gate, Error> {
        let gate = Gate::new().fail_on(match self.fail_on {
            FailOn::Error => Some(Severity::Error),
            FailOn::Warning => Some(Severity::Warning),
            FailOn::Never => None,
        });
        let gate = match self.require {
            Some(Require::Ready) => gate.require(Verdict::Ready),
            Some(Require::Proven) => gate.require(Verdict::Proven),
            None => gate,
        };
        self.expect_nodes.iter().try_fold(gate, |gate, value| expecting(gate, value))
    }

    /// The earlier report, if one is named.
    pub fn baseline(&self) -> Result<Option<Report>, Error> {
        self.baseline.as_deref().map(Report::from_file).transpose()
    }

    /// The files that the options name.
    pub fn files(&self) -> Vec<PathBuf> {
        let hosts = self.expect_nodes.as_deref().and_then(host_file);
        self.baseline.as_deref().into_iter().chain(hosts).map(Path::to_owned).collect()
    }
}

fn host_file(value: &str) -> Option<&Path> {
    value.strip_prefix('@').map(Path::new)
}

/// The gate with the value of `--expect-nodes`.
fn expecting(gate: Gate, value: &str) -> Result<Gate, Error> {
    if let Ok(count) = value.parse() {
        return Ok(gate.expect_nodes(count));
    }
    let text = host_file(value).map_or_else(|| Ok(value.to_owned()), read_text)?;
    gate.expect_hosts(&text).map_err(|fault| {
        Error::usage(
            format!("--expect-nodes {value}: {fault}"),
            "give a count, hosts such as 'gpu-[01-48],login', or @FILE with a host on each line",
        )
    })
}
