//! What commands print. Each line carries marks that say what it reveals, so that once some lines are
//! lost the oracle knows what the rest still show, and has no text to parse.

pub mod counters;
pub mod gdscheck;
pub mod host;
pub mod jobs;
pub mod logs;
pub mod statistics;

use crate::world::{ConfigFile, Direction, MountId, RunId, Tick};

/// A command and its output.
#[derive(Clone)]
pub struct Block {
    pub tick: Tick,
    /// `None` once it is lost.
    pub command: Option<Line>,
    pub output: Vec<Line>,
}

impl Block {
    /// The machine sets the tick when the command is typed.
    pub fn new(command: Line, output: Vec<Line>) -> Block {
        Block { tick: 0, command: Some(command), output }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.command.iter().chain(&self.output)
    }

    /// Whether any of its lines has a mark that passes the test.
    pub fn has(&self, test: impl Fn(&Mark) -> bool) -> bool {
        self.lines().flat_map(|line| &line.marks).any(test)
    }
}

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub marks: Vec<Mark>,
    pub state: State,
}

impl Line {
    pub fn new(text: impl Into<String>) -> Line {
        Line { text: text.into(), marks: Vec::new(), state: State::Whole }
    }

    pub fn marked(mut self, mark: Mark) -> Line {
        self.marks.push(mark);
        self
    }

    pub fn marked_if(self, condition: bool, mark: Mark) -> Line {
        if condition { self.marked(mark) } else { self }
    }
}

/// Unmarked lines, one for each line of the text.
pub fn plain(text: &str) -> impl Iterator<Item = Line> {
    text.lines().map(Line::new)
}

/// How much of a line arrives. A line that is only wrapped is whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Whole,
    /// Enough of its start to tell what kind of line it was.
    Beginning,
    Scrap,
}

/// What a line reveals.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// The command of a run, with its variables.
    Launch(RunId),
    /// The file that gdsio used.
    File(RunId),
    /// The kind of memory that gdsio used.
    Memory(RunId),
    /// gdsio's result line: it succeeded, with this mode, direction and size.
    Result(RunId),
    /// The first line of a process in cufile.log.
    LogOpened(RunId),
    /// Per-GPU statistics with no fallback and no error in them.
    CleanStatistics(RunId),
    Submission(RunId),
    /// The run was not direct.
    Telltale(RunId, Sign),
    /// A row of the node's reading with this index.
    Counts(usize, Row),
    /// The counters were zeroed, by a write or by a reboot.
    Reset,
    CountingSwitched,
    FallbackOff(ConfigFile),
    FallbackForced,
    /// A command that says which config file its output is.
    ConfigNamed,
    Edit(ConfigFile),
    /// The shell selects the other config from here on.
    Export,
    Mount(MountId),
    /// gdscheck's row for the route of this mount.
    Route(MountId),
}

/// The ways in which a bundle can show that a run was not direct.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// gdsio's own error, or a command that forces the fallback.
    Console,
    Statistics,
    LoggedStatistics,
    LogLine,
    KernelLine,
    /// Readings on both sides of a test account for too little of it.
    Shortfall,
    /// An error count rose between readings on both sides of the run.
    ErrorCount,
}

/// The rows of the nvidia-fs counters that bear on a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Row {
    Io(Direction),
    Batches,
    Sparse,
}

/// The time of day at a tick. Ticks are five minutes apart, which is longer than any job.
pub fn hour_and_minute(tick: Tick) -> String {
    format!("{:02}:{:02}", 6 + tick / 12, tick % 12 * 5)
}
