//! `gdsdoctor analyze`

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;

use super::gate::GateArgs;
use super::inputs::{HintArgs, Setup};
use super::{destination, exit, output, progress};
use crate::analyze::read_text;
use crate::model::Letterhead;
use crate::rules::RuleSet;
use crate::{Analysis, Error, Format, Renderer, Report};

/// A report of more scopes takes megabytes to write.
const MANY_SCOPES: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// Archives, directories or files, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// [default: text on a terminal, by the extension with -o, and otherwise markdown]
    #[arg(long)]
    format: Option<Format>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    hints: HintArgs,
    #[command(flatten)]
    setup: Setup,
    /// Replace host, user and pod names, addresses and serial numbers with stand-ins
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    gate: GateArgs,
    /// Render this minijinja template in place of a built-in format
    #[arg(long, value_name = "FILE", conflicts_with = "format", help_heading = "For a client")]
    template: Option<PathBuf>,
    /// The report's title
    #[arg(long, help_heading = "For a client")]
    title: Option<String>,
    /// Who the report is for
    #[arg(long, help_heading = "For a client")]
    client: Option<String>,
    /// Who it is by
    #[arg(long, help_heading = "For a client")]
    author: Option<String>,
    /// Its date. Without this it has none, so that the same input gives the same bytes
    #[arg(long, help_heading = "For a client")]
    date: Option<String>,
}

impl Args {
    /// The inputs of all rounds.
    pub fn all_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().chain(&self.hints.then)
    }

    fn letterhead(&self) -> Letterhead {
        let [title, client, author, date] =
            [&self.title, &self.client, &self.author, &self.date].map(Clone::clone);
        Letterhead { title, client, author, date, ..Letterhead::default() }
    }
}

pub fn run(args: &Args) -> Result<u8, Error> {
    let format = choose_format(args)?;
    let loaded = args.setup.load()?;
    // Another thread builds what the later steps need while this one is on a step that only one can do.
    let rules = Arc::clone(&loaded.rules);
    rayon::spawn(move || rules.messages.prepare());
    if let Some(path) = &args.output {
        let of_gate = args.gate.files();
        let own_files = args.setup.files(&loaded).chain(&args.template).chain(&of_gate);
        destination::protect(path, args.all_inputs().chain(own_files))?;
    }
    let analysis = loaded
        .analysis(&args.inputs, &args.hints)
        .gate(args.gate.load()?)
        .letterhead(args.letterhead())
        .redact(args.redact)
        .accept_prose(format == Format::Reply)
        .checksums(format == Format::Html || args.template.is_some());
    let mut analysis = args.gate.baseline()?.into_iter().fold(analysis, Analysis::baseline);
    analysis.plan.while_placing =
        Some(if format == Format::Markdown { prepare_for_markdown } else { RuleSet::prepare_templates });
    let examination = progress::examine(analysis, args.all_inputs())?;
    let report = examination.report();
    // Freeing takes a noticeable share of a small run, and a large report needs the room to be written.
    if report.scopes.len() > MANY_SCOPES {
        drop(examination)
    } else {
        std::mem::forget(examination)
    }
    let reasons = report.failures();
    let (is_partial, needs_script) =
        (report.summary.partial, format == Format::Reply && report.reply_needs_script());
    output::emit(args.output.as_deref(), &render(report, format, args)?)?;
    if needs_script {
        output::print_note("Attach the script to this reply: gdsdoctor collect --print-script > collect.sh");
    }
    for reason in &reasons {
        output::print_note(&format!("Failed {}: {reason}", reason.flag()));
    }
    let status = if !reasons.is_empty() {
        exit::FINDINGS
    } else if is_partial {
        exit::PARTIAL
    } else {
        0
    };
    // Freeing all this takes a noticeable share of the run, and the process is about to end.
    std::mem::forget(loaded);
    Ok(status)
}

fn prepare_for_markdown(rules: &RuleSet) {
    rules.prepare_templates();
    crate::report::prepare_markdown();
}

fn choose_format(args: &Args) -> Result<Format, Error> {
    match &args.output {
        Some(path) if args.template.is_some() => destination::check_for_template(path).map(|()| Format::Text),
        Some(path) => destination::format_for(path, args.format, Format::value_variants()),
        None if std::io::stdout().is_terminal() => Ok(args.format.unwrap_or(Format::Text)),
        None => Ok(args.format.unwrap_or(Format::Markdown)),
    }
}

fn render(report: Report, format: Format, args: &Args) -> Result<String, Error> {
    let renderer = if args.output.is_none() { output::renderer() } else { Renderer::new() };
    // A path on disk would bring back the names that redaction took out.
    let renderer = if args.redact { renderer } else { renderer.inputs(args.all_inputs()) };
    match &args.template {
        Some(path) => renderer.render_template(&report, path, &read_text(path)?),
        None if format == Format::Json => Ok(report.into_json()),
        None => Ok(renderer.render(&report, format)),
    }
}
