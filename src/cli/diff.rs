//! `gdsdoctor diff`

use std::path::PathBuf;

use clap::ValueEnum;

use super::inputs::{HintArgs, Setup};
use super::{destination, exit, output, progress};
use crate::{Diff, Error, Examination, Format};

#[derive(clap::Args)]
pub struct Args {
    /// The bundle or folder that works, or the one from before a change
    working: PathBuf,
    /// The one that fails, or the one from after. Leave it out to compare two pods in one bundle
    failing: Option<PathBuf>,
    /// The working pod or node and then the failing one, as NAME or NAMESPACE/NAME
    #[arg(long, value_name = "NAME")]
    pod: Vec<String>,
    /// [default: by the extension with -o, and otherwise markdown]
    #[arg(long)]
    format: Option<DiffFormat>,
    /// Write the comparison to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Judge this mount point on both sides
    #[arg(long, value_name = "MOUNT")]
    path: Vec<String>,
    /// Replace host, user and pod names, addresses and serial numbers with stand-ins
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    setup: Setup,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DiffFormat {
    #[value(alias = "text")]
    Markdown,
    Json,
}

pub fn run(args: &Args) -> Result<u8, Error> {
    if !matches!(args.pod.len(), 0 | 2) {
        return Err(Error::usage(
            "--pod has to be given twice",
            "name the working pod first, and then the failing one",
        ));
    }
    let inputs = || std::iter::once(&args.working).chain(&args.failing);
    let format = choose_format(args)?;
    let loaded = args.setup.load()?;
    if let Some(path) = &args.output {
        destination::protect(path, inputs().chain(args.setup.files(&loaded)))?;
    }
    let hints = HintArgs { path: args.path.clone(), ..HintArgs::default() };
    let examine = |input: &PathBuf| {
        let inputs = std::slice::from_ref(input);
        progress::examine(loaded.analysis(inputs, &hints).redact(args.redact), inputs)
    };
    let sides: Vec<Examination> = inputs().map(examine).collect::<Result<_, _>>()?;
    let mut diff = sides.get(1).map_or(Diff::within(&sides[0]), |failing| Diff::between(&sides[0], failing));
    if let [working, failing] = &args.pod[..] {
        diff = diff.scopes(working, failing);
    }
    let comparison = diff.run()?;
    let text = if format == Format::Json { comparison.to_json() } else { comparison.to_markdown() };
    output::emit(args.output.as_deref(), &text)?;
    let lost: Vec<_> = sides.iter().flat_map(Examination::losses).collect();
    for problem in lost.iter().take(5) {
        output::print_note(&format!("The comparison is partial: {}: {}", problem.file, problem.message));
    }
    Ok(if lost.is_empty() { 0 } else { exit::PARTIAL })
}

/// A comparison's Markdown is its text too.
fn choose_format(args: &Args) -> Result<Format, Error> {
    let asked = args.format.map(|format| match format {
        DiffFormat::Markdown => Format::Markdown,
        DiffFormat::Json => Format::Json,
    });
    match &args.output {
        Some(path) => destination::format_for(path, asked, &[Format::Markdown, Format::Text, Format::Json]),
        None => Ok(asked.unwrap_or(Format::Markdown)),
    }
}
