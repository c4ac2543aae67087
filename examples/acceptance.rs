//! Accepts a cluster only if its bundle proves a direct path, and keeps a site's own standard.
//!
//! ```sh
//! cargo run --no-default-features --example acceptance -- samples/proven-node [BASELINE.json]
//! ```

use std::process::ExitCode;

use gdsdoctor::{Analysis, Config, Error, Gate, Input, Report, Severity, Verdict, Waiver};

/// A site's rule, which could as well come from a database.
const CONNECTIONS: &str = "
id: too-few-connections
title: A mount has fewer connections than the site's standard
severity: warning
for_each: { path: paths }
applies:
  - path.storage == 'nfs'
when:
  - path.stack.nfs.connections < 8
message: '{{ path.name }} has fewer than 8 connections.'
why: The site mounts its filer with 8 connections.
fix: Mount it with `nconnect=8`.
";

/// Judges a bundle by the site's rule, waiver and gate.
fn judge(bundle: &str, baseline: Option<&str>) -> Result<Report, Error> {
    let waiver = Waiver::new("iommu-enabled", "These nodes also host virtual machines.").scope("node/ash-*");
    let mut analysis = Analysis::new()
        .input(Input::path(bundle))
        .rule_text("connections.yaml", CONNECTIONS)
        .config(Config::new().waiver(waiver))
        .gate(Gate::new().fail_on(Severity::Warning).require(Verdict::Proven));
    if let Some(path) = baseline {
        analysis = analysis.baseline(Report::from_file(path)?);
    }
    analysis.run()
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let Some(bundle) = arguments.next() else {
        eprintln!("usage: acceptance BUNDLE [BASELINE.json]");
        return ExitCode::from(2);
    };
    let report = match judge(&bundle, arguments.next().as_deref()) {
        Ok(report) => report,
        Err(error) => {
            eprintln!("{error}\n{}", error.explanation());
            return ExitCode::from(2);
        }
    };
    for path in report.paths.iter().filter(|path| path.of_interest) {
        println!("{:<8} {} {} ({})", path.verdict, path.scope, path.label, path.basis);
    }
    let failures = report.failures();
    failures.iter().for_each(|reason| eprintln!("Not accepted: {reason}"));
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
