//! The command line: arguments, exit codes and progress.
//!
//! Invariant: standard output carries only what was asked for, and nothing here is logic that a
//! library user needs.

mod analyze;
mod collect;
mod destination;
mod diff;
mod explain;
mod fixture;
mod fixtures;
mod gate;
mod generate;
mod inputs;
mod messages;
mod output;
mod progress;
mod redact;
mod signals;
mod tally;
mod threads;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Error;

/// Why `main` did not return 0.
mod exit {
    pub const FINDINGS: u8 = 1;
    pub const NO_REPORT: u8 = 2;
    pub const PARTIAL: u8 = 3;
}

const AFTER_HELP: &str = "\
Examples:
  gdsdoctor collect --prove /data                 test this node's path, and make a bundle
  gdsdoctor analyze case.tar.gz                   is the path direct, and if not, why not?
  gdsdoctor analyze case/ -o audit.html           the same as a page for a client
  gdsdoctor analyze day1/ --then day2.txt         a ticket with a later reply
  gdsdoctor diff case.zip --pod mine --pod theirs why one pod works and the other does not
  gdsdoctor explain nfs-not-rdma case.tar.gz      why a rule did or did not fire

Exit status:
  0  a full report, with nothing at or above --fail-on
  1  a gate failed: --fail-on, --baseline, --require or --expect-nodes. Standard error says why
  2  no report: wrong usage, unreadable input, a malformed rule, or nothing recognised
  3  a partial report that would otherwise exit 0";

/// Says whether NVIDIA GPUDirect Storage is moving the data, from a support bundle alone.
#[derive(Parser)]
#[command(name = "gdsdoctor", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Diagnose one or more bundles
    Analyze(Box<analyze::Args>),
    /// Compare a working bundle or pod with a failing one
    Diff(diff::Args),
    /// Make a bundle on a node or from a cluster, or print the script that does
    Collect(collect::Args),
    /// Write a copy of a bundle with stand-ins for names and without secrets
    Redact(redact::Args),
    /// Print what was read from the input, as JSON
    Facts(explain::FactsArgs),
    /// List the rules
    Rules(explain::RulesArgs),
    /// Show what a cuFile error code or a logged line means, a rule's page, or why a rule did or did not fire
    Explain(explain::Args),
    /// Run the inline tests of rule files, and check captured bundles
    Test(fixtures::Args),
    /// Print shell completions, the man page, a JSON Schema or a reference page
    Generate(generate::Args),
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    threads::start(matches!(&command, Command::Analyze(args) if threads::are_small(args.all_inputs())));
    let result = match command {
        Command::Analyze(args) => analyze::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Collect(args) => collect::run(&args),
        Command::Redact(args) => redact::run(&args),
        Command::Facts(args) => explain::facts(&args),
        Command::Rules(args) => explain::rules(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Test(args) => fixtures::run(&args),
        Command::Generate(args) => generate::run(&args),
    };
    ExitCode::from(result.unwrap_or_else(|error: Error| {
        output::print_error(&error);
        exit::NO_REPORT
    }))
}
