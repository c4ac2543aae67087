//! What is kept of a log.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Known, Level};
use crate::artifacts::{Artifact, Format, Info, Probe};
use crate::source::{MessageId, RuleText, Seen, Span, Timestamp};

#[derive(Debug, Clone, Serialize)]
pub struct Log {
    /// In the order in which they began.
    pub runs: Vec<Run>,
    /// Whether the command asked the journal for a boot before the present one.
    pub earlier_boot: bool,
}

/// One process in cufile.log, or the stretch of a kernel log between two boots or module loads.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Run {
    pub pid: Option<u32>,
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
    pub first_line: u64,
    pub last_line: u64,
    /// Counts the boots in a kernel log.
    pub boot: u32,
    /// The most verbose level that it logged at.
    pub level: Option<Seen<Level>>,
    pub hits: Vec<Hits>,
}

/// The occurrences of one message, with the same captured fields, in one run.
#[derive(Debug, Clone, Serialize)]
pub struct Hits {
    #[serde(skip)]
    pub message: MessageId,
    /// The fragment that matched.
    pub text: RuleText,
    pub fields: Captures,
    pub count: u64,
    pub first: Span,
    pub last: Span,
    /// The time of the last occurrence.
    pub time: Option<Timestamp>,
}

/// What the named groups of a message's pattern matched, by name. A map would take several times the room.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Captures(Arc<[(String, String)]>);

impl Captures {
    pub fn get(&self, name: &str) -> Option<&String> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &String)> + Clone {
        self.0.iter().map(|(name, value)| (name, value))
    }

    /// The values, with each file's path cut to at most `depth` folders.
    pub fn up_to_folder(&self, depth: usize) -> impl Iterator<Item = &str> {
        self.iter().map(move |(_, value)| coarsened(value, Some(depth)))
    }
}

/// A captured path without its file name and with at most `depth` folders. Other captures, and
/// all when there is no depth, stay whole.
pub(super) fn coarsened(capture: &str, depth: Option<usize>) -> &str {
    let is_file = capture.starts_with('/') && !capture.starts_with("/dev/");
    let end = depth.filter(|_| is_file).and_then(|depth| capture.match_indices('/').take(depth + 1).last());
    end.map_or(capture, |(end, _)| &capture[..end])
}

impl FromIterator<(String, String)> for Captures {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(captures: I) -> Captures {
        let mut captures = Vec::from_iter(captures);
        captures.sort();
        if captures.is_empty() { Captures::default() } else { Captures(captures.into()) }
    }
}

impl Serialize for Captures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl Log {
    /// The log that an artifact is, of whichever kind.
    pub fn of(artifact: &Artifact) -> Option<&Log> {
        (artifact.model().map(|CufileLog(log)| log))
            .or_else(|| artifact.model().map(|GdscheckLog(log)| log))
            .or_else(|| artifact.model().map(|KernelLog(log)| log))
            .or_else(|| artifact.model().map(|ConsoleLog(log)| log))
    }
}

impl Run {
    pub fn known(&self, known: Known) -> impl Iterator<Item = &Hits> {
        self.hits.iter().filter(move |hits| hits.message == known.id())
    }

    /// The line with which the process says that it started without nvidia-fs.
    pub fn start_without_module(&self) -> Option<&Hits> {
        self.known(Known::ProcessStart).find(|hits| Known::STARTS_WITHOUT_MODULE.contains(&&hits.text[..]))
    }

    /// Whether the process started with no direct route, so that every file of its fell back.
    pub fn started_without_route(&self) -> bool {
        self.start_without_module().is_some()
            || self.known(Known::ProcessStart).any(|hits| &*hits.text == Known::STARTS_FORCED)
    }

    pub fn has(&self, known: Known) -> bool {
        self.known(known).next().is_some()
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct CufileLog(pub Log);

/// The name under which the collector shows the log of its own gdscheck.
pub const GDSCHECK_LOG: &str = "gdscheck-cufile.log";

/// What the collector's gdscheck logged. It says why cuFile does not start now. It is no run of the
/// application, whose user and variables may differ, and so makes none of that one's errors history.
#[derive(Debug, Clone, Serialize)]
pub struct GdscheckLog(pub Log);

#[derive(Debug, Clone, Serialize)]
pub struct KernelLog(pub Log);

#[derive(Debug, Clone, Serialize)]
pub struct ConsoleLog(pub Log);

impl Format for CufileLog {
    const INFO: &'static Info = &Info {
        name: "cufile-log",
        title: "cufile.log, from the application's working directory",
        asked_by: &["/cufile.log"],
        probes: &[Probe::everywhere(r#"tail -n 20000 "${CUFILE_LOGFILE_PATH:-cufile.log}""#)],
        ..Info::DEFAULT
    };
}

impl Format for GdscheckLog {
    const INFO: &'static Info = &Info {
        name: "gdscheck-log",
        title: "The cufile.log of the collector's own gdscheck",
        ..Info::DEFAULT
    };
}

impl Format for KernelLog {
    const INFO: &'static Info = &Info {
        name: "kernel-log",
        title: "Kernel log: dmesg, the journal or syslog",
        asked_by: &["dmesg"],
        probes: &[Probe::node("dmesg").as_root()],
        ..Info::DEFAULT
    };
}

impl Format for ConsoleLog {
    const INFO: &'static Info = &Info {
        name: "console-errors",
        title: "cuFile errors on a console or in an application's log",
        ..Info::DEFAULT
    };
}
