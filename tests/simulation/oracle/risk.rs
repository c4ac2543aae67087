//! The only excuses for a wrong verdict.

/// A way for a verdict to be wrong that the contract knowingly accepts, because no line that was sent
/// tells the world apart from one in which the verdict is right. A run counts how often each is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AcceptedRisk {
    /// `proven`: some I/O on the target is shown to be direct. Another run was not, but no line says
    /// so, and so nothing contradicts the proof.
    UnmeasuredRun,
    /// `proven`: one reading of the counters, with no errors, no partner and no reset, is of unknown
    /// age. It counts at medium confidence, unless it is under 90% of every test that it could cover.
    LoneCounters,
    /// `proven`: other jobs moved at least 90% of a test's bytes between the two readings.
    OtherJobInWindow,
    /// `proven`: the counters rose with no test shown between the readings. They are node-wide, so the
    /// I/O may have been on another mount, or only a part of a job.
    CountsOfUnseenJob,
    /// `proven`: a test succeeded and fallback is shown to be off, but something that no line shows
    /// took it off the direct path: an edit, a variable, the force key, host memory or a WEKA mount.
    UnseenOverride,
    /// `proven`: a process's per-GPU counts are clean, and the lines with its POSIX batches are lost.
    UnseenBatches,
    /// `proven`: direct I/O on an unnamed file is credited to the only mount that looks eligible, and
    /// its real mount is missing from the table or once had a fault.
    OnlyEligibleMount,
    /// `proven`: the line that shows a fault does not say on which target, or in which direction, and a
    /// later proof that could be about the same I/O supersedes it.
    UntiedFault,
    /// `proven`: a log is sent in a file named `after`, and its statistics are of a process that ran
    /// before a failure in the file named `before`. That failure has no time stamp to show it.
    StaleLog,
    /// `blocked`: a test left the counters flat because it used WEKA or P2PDMA, and no line shows that.
    UnseenBypass,
    /// `blocked`: a test left the counters flat because it used host memory, and no line shows that.
    UnseenHostMemory,
    /// `blocked`: the counters miss a test because they were zeroed or switched, and no line in a known
    /// order with the reading shows that.
    UnseenCounterChange,
    /// `blocked`: readings are sent with a test as if they were taken around it, and no line shows that
    /// they were not.
    UnseenOrder,
}
