//! A program that leans on all that the first release's library allowed: whole matches, exact types,
//! discriminants and traits. It compiles against that release and against this one.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;

use gdsdoctor::*;
use miette::Diagnostic;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

const PASTE: &str = "nas:/sets on /data type nfs (rw,vers=3,proto=tcp,addr=192.0.2.9)\n";

/// Compiles only if each type has the traits.
macro_rules! have {
    ($($type:ty),+: $($bounds:tt)+) => {
        const _: fn() = || {
            fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

have!(Analysis, Input, Report, Summary, DataPath, Finding, Evidence, Missing, Artifact, Problem, Format, Verdict,
    Severity, Confidence, Route, Storage: Debug + Clone + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static);
have!(Report, Summary, DataPath, Finding, Evidence, Missing, Artifact, Problem, Verdict, Severity, Confidence,
    Route, Storage: Serialize + DeserializeOwned + JsonSchema);
have!(Verdict, Severity, Confidence, Route, Storage: Copy + Ord);
have!(Verdict, Severity: Display);
have!(Analysis, Confidence: Default);
have!(Storage: Hash);
have!(Evidence: PartialEq);
have!(Format: Copy + Eq + clap::ValueEnum);
have!(Error: std::error::Error + Diagnostic + Send + Sync + Unpin + 'static);

const _: fn() -> ExitCode = main;
const _: fn() -> Analysis = Analysis::new;
const _: [fn(Analysis, Input) -> Analysis; 2] = [Analysis::input, Analysis::then];
const _: fn(Analysis, String) -> Analysis = Analysis::target;
const _: fn(Analysis, PathBuf) -> Analysis = Analysis::rules;
const _: fn(&Analysis) -> Result<Report, Error> = Analysis::run;
const _: fn(PathBuf) -> Input = Input::path;
const _: fn(String, Vec<u8>) -> Input = Input::bytes;
const _: fn(&Report, Format) -> String = Report::render;
const _: fn(&Report) -> Option<Severity> = Report::worst_severity;
const _: fn(Route) -> &'static str = Route::label;
const _: fn(Storage) -> &'static str = Storage::label;

/// Compiles only if each field is public and has the type.
macro_rules! fields {
    ($of:ident { $($field:ident: $type:ty),+ }) => {
        const _: fn($of) -> ($($type,)+) = |$of { $($field,)+ .. }| ($($field,)+);
    };
}

fields!(Report { schema_version: u32, summary: Summary, paths: Vec<DataPath>, findings: Vec<Finding>,
    missing: Vec<Missing>, artifacts: Vec<Artifact>, problems: Vec<Problem> });
fields!(Summary { verdict: Verdict, cause: Option<String>, headline: String, partial: bool });
fields!(DataPath { scope: String, target: Option<String>, storage: Option<Storage>, verdict: Verdict,
    route: Option<Route>, cause: Option<String>, of_interest: bool });
fields!(Finding { rule: String, severity: Severity, confidence: Confidence, scope: String, subject: Option<String>,
    message: String, fix: Option<String>, explained_by: Option<String>, evidence: Vec<Evidence>,
    waived: Option<String> });
fields!(Evidence { file: String, line: u64, text: String });
fields!(Missing { artifact: String, scope: String, command: String });
fields!(Artifact { file: String, kind: String, scope: Option<String>, first_line: u64, last_line: u64 });
fields!(Problem { file: String, message: String });

/// The three enums that could be matched without a wildcard.
const _: fn(Verdict, Severity, Confidence) = |verdict, severity, confidence| {
    let (Verdict::Blocked | Verdict::Unknown | Verdict::Ready | Verdict::Proven) = verdict;
    let (Severity::Error | Severity::Warning | Severity::Info | Severity::Expected | Severity::Pass) =
        severity;
    let (Confidence::High | Confidence::Medium | Confidence::Low) = confidence;
};

/// Asserts that the variants are numbered from 0, which is also their order.
macro_rules! numbered {
    ($of:ident: $($variant:ident)+) => {
        for (at, number) in [$($of::$variant as usize),+].into_iter().enumerate() {
            assert_eq!(number, at, stringify!($of));
        }
    };
}

#[test]
fn variants_keep_their_numbers() {
    numbered!(Verdict: Blocked Unknown Ready Proven);
    numbered!(Severity: Error Warning Info Expected Pass);
    numbered!(Confidence: High Medium Low);
    numbered!(Format: Markdown Text Json Html Junit Csv);
    numbered!(Route: P2pdma C2c Rdma Nvfs Compat);
    numbered!(Storage: Nvme Nvmeof Scsi Scaleflux Nvmesh Lustre Gpfs Nfs Beegfs Scatefs Virtiofs Panfs Weka Other);
}

#[test]
fn an_analysis_runs_behind_catch_unwind() {
    let analysis = Analysis::default().input(Input::bytes("paste.txt", PASTE)).target("/data/");
    let report = std::panic::catch_unwind(|| analysis.run().unwrap()).unwrap();
    assert_eq!((report.summary.verdict, report.worst_severity()), (Verdict::Blocked, Some(Severity::Error)));
    assert_eq!(report.paths[0].storage, Some(Storage::Nfs));
    assert!(report.render(Format::Junit).contains("<failure"));
}

#[test]
fn an_error_is_a_diagnostic() {
    let error = Analysis::new().input(Input::path("no-such-bundle")).run().unwrap_err();
    // A method of `Error` with one of these names would hide the trait's.
    let help: Option<Box<dyn Display + '_>> = error.help();
    assert_eq!(help.unwrap().to_string(), "check the path");
    assert!(error.labels().is_none() && error.source_code().is_none() && error.code().is_none());
    assert!(miette::Report::new(error).to_string().starts_with("cannot read no-such-bundle"));
}
