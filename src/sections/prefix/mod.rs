//! Removes what log collectors, CI systems and pagers put around every line of some output.
//!
//! Invariant: no parser sees a prefix. All that is left of one is the line's [`Writer`], and a
//! writer is never a machine. The labels that do name a machine are read in `hosts`.

mod numbers;
mod runs;
mod shapes;
mod stamps;
mod streamed;

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;

use super::{Line, PodRef};
use shapes::{Prefix, Shape};
pub use streamed::{Unwrapper, after_prefixes};

/// No pipeline stacks more prefixes than this, and the bound keeps the work linear.
const MAX_LAYERS: usize = 6;

/// Who wrote a line, where the lines of several may be mixed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Writer {
    /// `NAME/CONTAINER`, from `kubectl logs --prefix`.
    Pod(Arc<str>),
    /// A container of a Compose project.
    Service(Arc<str>),
    /// One process of a parallel job. Which machine it ran on is not shown.
    Rank(u32),
    /// A job of a CI run, which has a runner to itself.
    Job(Arc<str>),
    /// The title of a block or the name of a file, which may or may not be the name of a machine.
    Title(Arc<str>),
}

impl Writer {
    /// The pod that it is, if it is one.
    pub fn pod(&self) -> Option<PodRef> {
        let Writer::Pod(path) = self else { return None };
        let (name, container) = path.split_once('/')?;
        Some(PodRef { namespace: None, name: name.into(), container: Some(container.into()) })
    }
}

/// The prefix that stands for a writer in text that is written out again. Each is known on a line
/// by itself, which Compose's own is not.
impl fmt::Display for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Writer::Pod(path) => write!(f, "[pod/{path}] "),
            Writer::Service(name) => write!(f, "[container/{name}] "),
            Writer::Rank(rank) => write!(f, "[rank{rank}]: "),
            Writer::Job(_) | Writer::Title(_) => Ok(()),
        }
    }
}

/// Removes all prefixes from some lines, and joins the parts of a line that a runtime split.
pub fn peel(lines: &mut Vec<Line>) {
    peel_after(lines, &[]);
}

/// As [`peel`], for lines that follow one with prefixes of the shapes `before`. Returns the shapes
/// that the last line had.
fn peel_after(lines: &mut Vec<Line>, before: &[Shape]) -> Vec<Shape> {
    let mut last = Vec::new();
    for _ in 0..MAX_LAYERS {
        let found = runs::prefixes(lines, before);
        let Some((end, prefix)) = found.last() else { break };
        if lines[end + 1..].iter().all(runs::is_gap) {
            last.push(prefix.shape);
        }
        let mut unfinished = Vec::new();
        for (at, prefix) in found {
            if remove(&mut lines[at], prefix) == Rest::Unfinished {
                unfinished.push(lines[at].number);
            }
        }
        join_parts(lines, &unfinished);
    }
    last
}

/// Removes from one line the prefixes that need no other line to be known.
pub fn peel_alone(line: &mut Line) {
    for _ in 0..MAX_LAYERS {
        let Some(prefix) = shapes::of(line.text.as_bytes()).filter(|prefix| prefix.is_certain) else {
            return;
        };
        remove(line, prefix);
    }
}

/// What was behind a prefix.
#[derive(PartialEq)]
enum Rest {
    Whole,
    /// A runtime cut a long line here, and the next one goes on with it.
    Unfinished,
}

fn remove(line: &mut Line, prefix: Prefix) -> Rest {
    if prefix.shape == Shape::Json {
        return unwrap_json(line);
    }
    // The outermost writer is the container, which tells more than a rank inside it.
    if matches!(line.writer, None | Some(Writer::Job(_))) {
        line.writer = prefix.writer(&line.text).or(line.writer.take());
    }
    line.drop_prefix(prefix.length);
    if prefix.shape == Shape::CriPart { Rest::Unfinished } else { Rest::Whole }
}

/// A line of Docker's `json-file` driver.
#[derive(Deserialize)]
struct Record {
    log: String,
}

fn unwrap_json(line: &mut Line) -> Rest {
    let Some(log) = serde_json::from_str(&line.text).ok().map(|Record { log }| log).or_else(|| cut_log(line))
    else {
        return Rest::Whole;
    };
    let is_whole = log.ends_with('\n');
    let unterminated = line.unterminated && !is_whole;
    *line = Line { unterminated, writer: line.writer.take(), ..Line::decoded(line.number, &log) };
    if is_whole { Rest::Whole } else { Rest::Unfinished }
}

/// The text of a record that the end of the file cut short.
fn cut_log(line: &Line) -> Option<String> {
    let start = line.text.strip_prefix("{\"log\":")?;
    let closed = format!("{}\"", start.trim_end_matches('\\'));
    serde_json::Deserializer::from_str(&closed).into_iter().next()?.ok()
}

/// Appends to each line whose number is in `unfinished` the line that follows it.
fn join_parts(lines: &mut Vec<Line>, unfinished: &[u64]) {
    /// Runtimes cut at 8 or 16 KiB. A shorter part is a line whose shipper dropped the line feed.
    const MIN_PART: usize = 1024;
    if unfinished.is_empty() {
        return;
    }
    lines.dedup_by(|line, open| {
        let goes_on = open.text.len() >= MIN_PART && unfinished.binary_search(&(line.number - 1)).is_ok();
        if goes_on {
            Cow::to_mut(&mut open.text).push_str(&line.text);
            open.unterminated = line.unterminated;
        }
        goes_on
    });
}
