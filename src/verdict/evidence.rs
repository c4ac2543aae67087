//! One piece of evidence about I/O, and what became of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::artifacts::gds::Direction;
use crate::facts::{CountedFault, GdsTest, Moment};
use crate::source::{MessageId, Route, Span};

/// What one source shows about I/O in one direction.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub source: Source,
    pub shows: Shows,
    /// `None` where the source does not tell reads from writes.
    pub direction: Option<Direction>,
    /// The files that the I/O is known to have used.
    pub files: Vec<String>,
    /// When it was observed. All that it describes had happened by then.
    pub when: Moment,
    /// When what it describes began, by each account that shows it, such as a log's time stamps and
    /// the order of a session. With none, it supersedes nothing.
    pub since: Vec<Moment>,
    /// The run of a log that it comes from, by the first line of that run.
    pub run: Option<u64>,
    /// The logged message that it is.
    pub message: Option<MessageId>,
    pub route: Option<Route>,
    pub counts: Counts,
    /// The lines that decide what it shows.
    pub lines: Vec<Span>,
    /// Why it cannot count, if it cannot.
    pub flaw: Option<Flaw>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// A measurement of the route that I/O took.
    Measured(Basis),
    /// The output of a test.
    Test,
    /// A row of gdscheck's report.
    Gdscheck,
    /// A logged message, by its index among the scope's occurrences.
    Log(usize),
}

/// A way to measure a route. Stronger ones come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// cuFile's own counts for one process.
    Statistics,
    /// The rise of the nvidia-fs counters since a reset or an earlier reading.
    Counters,
    /// I/O that succeeded with fallback off.
    FallbackOff,
    /// The rise of `Sparse Reads`, which counts even with statistics off.
    SparseReads,
    /// Submissions in cufile.log.
    Submissions,
    /// nvidia-fs counters with no known start.
    LoneCounters,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shows {
    /// I/O completed through a direct route.
    Direct,
    /// Requests were handed to a direct route, and not all are shown to have completed there.
    Submitted,
    /// A test succeeded, by whatever route.
    Succeeded,
    /// cuFile counted requests that went through POSIX.
    Posix,
    /// A test ran, and nvidia-fs counted next to none of it.
    Flat,
    /// A test ran, and nvidia-fs counted only a part of it.
    Short,
    /// cuFile counted failed requests.
    Failed,
    /// nvidia-fs counted failures, in the window with this index.
    Counted(CountedFault, usize),
    /// A test had to be ended.
    Hung,
    /// A count of fallback was cut off, and may have been anything.
    Unreadable,
    /// There is no direct route for the storage.
    NoRoute,
    /// A message that a rule knows. The rule says what it means for the verdict.
    Reported,
    /// Such a message that reports a failure, where the rule can block a path for it.
    ReportedFailure,
    /// A failure that no rule explains.
    Unexplained,
}

#[derive(Debug, Clone, Default)]
pub struct Counts {
    /// The requests that took a direct route, and those that went through POSIX.
    pub direct: Option<u64>,
    pub posix: u64,
    pub unaligned: u64,
    /// Failed requests, or the lines that report a failure.
    pub errors: u64,
    pub mib: Option<u64>,
    /// What the test says that it moved, and the size of its requests.
    pub expected_mib: Option<u64>,
    pub io_kib: Option<u64>,
    /// Whether the counts are known to be of a stretch of time that the bundle shows.
    pub is_dated: bool,
    /// Whether they are the sum of many rises, none of which need be as large as a test.
    pub is_summed: bool,
}

/// An index into a scope's ledger.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    /// Something later, about the same target and direction, takes its place.
    Superseded {
        by: EntryId,
    },
    /// Something that counts for more says otherwise.
    Outweighed {
        by: EntryId,
    },
    /// Something of equal weight says otherwise, and nothing shows which came first.
    Contradicted {
        by: EntryId,
    },
    Inadmissible(Flaw),
}

/// Why a piece of evidence shows nothing about any path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Flaw {
    /// The counters are node-wide, and the scope is a container.
    NodeWide,
    /// nvidia-fs does not count the route that serves the target.
    RouteNotCounted,
    /// The mount cannot carry direct I/O, so the counts are of other I/O.
    MountHasNoRoute,
    /// The target was mounted again afterwards.
    MountChanged,
    /// The readings are of several machines, and nothing tells them apart.
    SeveralMachines,
    /// Such requests go through POSIX by configuration.
    PosixByDesign,
    /// The setting that turns fallback off is not shown to have been in force.
    ConfigNotInForce,
    /// The test's job file is not in the bundle.
    MemoryNotShown,
    /// The test did not use cuFile with GPU memory.
    NotGds,
    /// A reading stops short, so the rise is not known.
    CutReading,
    /// Both readings may have been taken after the test.
    NoEarlierReading,
    /// Another pair of readings gives a difference, and then only the difference counts.
    DifferenceAvailable,
    /// The counts are not of the test that the bundle shows.
    NotOfTheTest,
    /// Most of what was read was holes, which no DMA fills.
    Holes,
    /// No path of this scope is shown to hold its files.
    NoPath,
    /// A later reading of the same process includes it.
    Recounted,
    /// A later start, run or mount got past the same point.
    GotPast,
    /// It is from before the last boot.
    EarlierBoot,
    /// It follows from another message of the same run, which a rule explains.
    FollowsAnother,
}

impl Evidence {
    /// Evidence that describes just the moment at which it was observed, with no counts yet.
    pub fn new(source: Source, shows: Shows, direction: Option<Direction>, when: Moment) -> Evidence {
        let (files, counts, lines) = Default::default();
        Evidence {
            source,
            shows,
            direction,
            files,
            since: vec![when.clone()],
            when,
            run: None,
            message: None,
            route: None,
            counts,
            lines,
            flaw: None,
        }
    }

    /// Notes the tests that it is a measurement of: their files, their size and their results.
    pub fn of_tests(mut self, tests: &[&GdsTest]) -> Evidence {
        let mut kib = None;
        for test in tests {
            self.files.extend(test.files());
            for result in test.successes(self.direction) {
                kib = Some(result.done_kib.unwrap_or(0).saturating_add(kib.unwrap_or(0)));
                self.counts.io_kib = [self.counts.io_kib, result.io_kib].into_iter().flatten().min();
                self.lines.push(result.span.clone());
            }
        }
        self.counts.expected_mib = kib.map(|kib| kib / 1024);
        self
    }

    pub fn basis(&self) -> Option<Basis> {
        if let Source::Measured(basis) = self.source { Some(basis) } else { None }
    }

    /// Whether it counts all of a node's I/O, whoever did it.
    pub fn is_node_wide(&self) -> bool {
        matches!(self.basis(), Some(Basis::Counters | Basis::SparseReads | Basis::LoneCounters))
    }

    /// Whether all that it describes is known to have happened after `other` was observed.
    pub fn is_after(&self, other: &Evidence) -> bool {
        self.since.iter().any(|since| other.when.is_before(since))
    }
}

impl Shows {
    /// Whether it speaks for a direct route.
    pub fn is_favourable(self) -> bool {
        matches!(self, Shows::Direct | Shows::Submitted | Shows::Succeeded)
    }

    /// Whether, while it stands, its path cannot be proven. A reported message and a count of failed
    /// pins do not by themselves: many are harmless, and their rules block the path when they are not.
    pub fn stands_against_proof(self) -> bool {
        !self.is_favourable()
            && !matches!(
                self,
                Shows::Reported | Shows::ReportedFailure | Shows::Counted(CountedFault::Pin, _)
            )
    }
}

impl Ruling {
    /// The entry that it was set against.
    pub fn by(self) -> Option<EntryId> {
        match self {
            Ruling::Superseded { by } | Ruling::Outweighed { by } | Ruling::Contradicted { by } => Some(by),
            Ruling::Accepted | Ruling::Inadmissible(_) => None,
        }
    }
}
