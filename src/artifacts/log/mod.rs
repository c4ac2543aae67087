//! cufile.log, kernel logs, and cuFile's errors on a console.
//!
//! Logs can be gigabytes, so a log is not kept. One scan finds the declared messages and keeps
//! a count and the first and last line of each, for each run.

mod codes;
mod complaint;
mod console;
mod entry;
mod excerpts;
mod failure;
mod gate;
mod known;
mod logger;
mod mention;
mod merge;
mod model;
mod pattern;
mod picks;
mod prose;
mod repeats;
mod runs;
mod scan;
mod scanners;
mod set;
mod stream;
mod stretch;
mod thin;
mod wrapped;

pub use entry::{Entry, Level, leading_time};
pub use excerpts::MAX_LOGGED_HOSTS;
pub use failure::direction_in;
pub use known::Known;
pub(super) use merge::with_older_runs_merged;
pub use model::{Captures, ConsoleLog, CufileLog, GDSCHECK_LOG, GdscheckLog, Hits, KernelLog, Log, Run};
pub use pattern::Pattern;
pub(super) use scan::read_section;
pub use scan::recognise;
pub use set::{Deferred, Group, MessageSet};
pub use stream::Stream;
pub use stretch::{Cuts, Kind, Stretch, cut, is_mostly_log, stretches};
pub(super) use thin::lines_of_use;
pub(super) use wrapped::is_in_sentence;
