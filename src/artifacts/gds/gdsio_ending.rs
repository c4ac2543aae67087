//! How a run of gdsio ended, where gdsio had no known message of its own for it.

use crate::artifacts::host::CommandFailure;
use crate::sections::{Line, Section, Step};

/// What shells, srun and kubectl print when a signal ends a process.
const SIGNALS: [&str; 8] = [
    "Segmentation fault",
    "Aborted",
    "Bus error",
    "Illegal instruction",
    "Floating point exception",
    "Killed",
    "Terminated",
    "core dumped",
];
/// gdsio stops at its first error, so what stands further down is somebody's remark.
const MAX_ERROR_LINES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Failed,
    TimedOut,
}

/// How a run ended if it ended badly, with the line that shows it.
pub fn of<'a>(section: &'a Section, step: &Step, has_result: bool) -> Option<(Ending, &'a Line<'a>)> {
    let steps = &section.command.as_ref()?.steps;
    let is_last = steps.last().is_some_and(|last| std::ptr::eq(last, step));
    if !is_watched_test(section, step) || has_result && !is_last || section.content().any(never_started) {
        return None;
    }
    let is_alone = steps.len() == 1 && section.command.as_ref().is_some_and(|command| command.typed);
    let mut first_lines = section.content().take(MAX_ERROR_LINES).filter(|_| is_alone && !has_result);
    let printed =
        section.content().find(|line| is_crash(line)).or_else(|| first_lines.find(|line| is_error(line)));
    if let Some(line) = printed {
        return Some((Ending::Failed, line));
    }
    // The status of a pipeline is that of its last command.
    let noted =
        section.exit.as_ref().filter(|_| step.filters.is_empty()).map(|(status, line)| (*status, line));
    let relayed = section.content().find_map(|line| {
        Some((line.trimmed().strip_prefix("command terminated with exit code ")?.parse().ok()?, line))
    });
    match relayed.or(noted).filter(|_| is_last)? {
        // 126 and 127: the shell could not start it. 130: its user interrupted it.
        (0 | 126 | 127 | 130, _) => None,
        (124, line) => Some((Ending::TimedOut, line)),
        (_, line) => Some((Ending::Failed, line)),
    }
}

/// Whether the command asks for I/O, and the lines under it are its own.
fn is_watched_test(section: &Section, step: &Step) -> bool {
    let is_question = step.args().is_empty() || step.has("-h") || step.has("--help");
    let is_background = section.prompt.as_ref().is_some_and(|prompt| prompt.trimmed().ends_with('&'));
    !is_question && !is_background && step.output.is_none()
}

/// Whether the shell, the loader or the way to the machine failed before gdsio could try any I/O.
fn never_started(line: &Line) -> bool {
    let text = line.trimmed();
    CommandFailure::of(text).is_some_and(|failure| failure != CommandFailure::TimedOut)
        || text.starts_with("Error from server")
        || text.contains("invalid option")
}

/// Whether a line is the report of a signal, which may follow a job's number or a program's name.
fn is_crash(line: &Line) -> bool {
    let text = line.trimmed();
    SIGNALS.iter().filter_map(|signal| text.find(signal)).any(|at| {
        text[..at].trim_end().chars().next_back().is_none_or(|c| c.is_ascii_digit() || ":(+".contains(c))
    })
}

/// Whether a line has the form `WHAT failed: WHY` or `WHAT error: WHY`.
fn is_error(line: &Line) -> bool {
    let text = line.trimmed().to_ascii_lowercase();
    ["failed:", "failed :", "error:", "error :"].iter().any(|word| text.contains(word))
}

#[cfg(test)]
mod tests {
    use crate::artifacts::gds::Gdsio;
    use crate::artifacts::parse_all;

    fn has_failed(rest: &str) -> bool {
        parse_all::<Gdsio>(&format!("$ gdsio {rest}\n")).iter().any(|run| run.failure.is_some())
    }

    #[test]
    fn a_signal_an_error_or_a_status_is_a_failure() {
        for ending in [
            "Illegal instruction (core dumped)",
            "run.sh: line 4:  8121 Killed    gdsio -f /sets/a",
            "cuda error: launch failure",
            "command terminated with exit code 135",
            "$ # exit status 3",
            "$ echo $?\n255",
        ] {
            assert!(has_failed(&format!("-f /sets/a -I 1\n{ending}")), "{ending}");
        }
    }

    #[test]
    fn a_run_that_was_no_test_or_is_not_shown_has_not_failed() {
        for rest in [
            "-h\n$ # exit status 1",
            "-f\nUsage [using cmd line options]\n$ # exit status 1",
            "-f /sets/a &\n[1] 77\n[2]+ Terminated sleep 9",
            "-f /sets/a > out\n$ echo $?\n1",
            "-f /sets/a | grep GPUD\n$ echo $?\n1",
            "-f /sets/a\nsh: 1: gdsio: not found\n$ # exit status 127",
            "-f /sets/a\n$ # exit status 0",
            "-f /sets/a\n$ ls /none\n$ # exit status 2",
        ] {
            assert!(!has_failed(rest), "{rest}");
        }
    }
}
