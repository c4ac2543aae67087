//! A progress line on standard error, for a terminal only and only once a run is slow.

use std::fmt::Write;
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

use crate::{Analysis, Error, Examination};

const QUIET: Duration = Duration::from_millis(500);
const DRAWS_PER_SECOND: u8 = 10;

/// Runs an analysis of `inputs`, and shows how far it has read.
pub fn examine<'a>(
    analysis: Analysis,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<Examination, Error> {
    shown(analysis, inputs, Analysis::examine)
}

/// Shows how much of `inputs` the analysis has read while `work` uses it, and then clears the line.
pub fn shown<'a, T>(
    analysis: Analysis,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    work: impl FnOnce(&Analysis) -> T,
) -> T {
    if !stderr().is_terminal() {
        return work(&analysis);
    }
    let size = |path: &PathBuf| path.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    let line = hidden_line(inputs.into_iter().map(size).sum());
    let moved = line.clone();
    let result = work(&analysis.progress(move |bytes| advance(&moved, bytes)));
    line.finish_using_style();
    result
}

/// `total` is known only where every input is a file.
fn hidden_line(total: Option<u64>) -> ProgressBar {
    let read = |state: &ProgressState, out: &mut dyn Write| {
        let of = state.len().map_or(String::new(), |total| format!(" of {}", total >> 20));
        let _ = write!(out, "{}{of}", state.pos() >> 20);
    };
    let style = ProgressStyle::with_template("Read {read} MiB").expect("the template is fixed");
    ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
        .with_style(style.with_key("read", read))
        .with_finish(ProgressFinish::AndClear)
}

fn advance(line: &ProgressBar, bytes: u64) {
    if line.is_hidden() && line.elapsed() >= QUIET {
        line.set_draw_target(ProgressDrawTarget::stderr_with_hz(DRAWS_PER_SECOND));
    }
    line.inc(bytes);
}
