//! A central log that names more hosts than are judged.

use gdsdoctor::{Report, Verdict};

use super::{has_problem, proof};
use crate::support::{analyze, analyze_files, scopes};

const LOADED: &str = "nvidia_fs: registered correctly with major number 503";
const UNPINNED: &str = "nvidia-fs:nvfs_pin_gpu_pages:1292 Error ret -12 invoking nvidia_p2p_get_pages";

fn syslog(hosts: u32, message: impl Fn(u32) -> String) -> String {
    (0..hosts).map(|n| format!("Apr  2 09:41:30 elm-{n:04} kernel: {}\n", message(n))).collect()
}

fn verdict(report: &Report, scope: &str) -> Option<Verdict> {
    report.paths.iter().find(|path| path.scope == scope).map(|path| path.verdict)
}

#[test]
fn the_hosts_with_a_fault_and_those_in_other_files_are_judged() {
    let log = syslog(700, |n| if n % 100 == 90 { UNPINNED } else { LOADED }.to_owned());
    let report = analyze_files(&[("syslog", &log), ("session.txt", &proof("elm-0699"))]);
    assert_eq!(scopes(&report).len(), 513);
    assert_eq!(report.paths.iter().filter(|path| path.verdict == Verdict::Blocked).count(), 7);
    assert_eq!(verdict(&report, "node/elm-0699"), Some(Verdict::Proven));
    assert_eq!(verdict(&report, "node/elm-0698"), None);
    assert!(report.summary.details.iter().any(|detail| detail.contains("also names 187 nodes")));
    assert!(!report.summary.partial);
}

#[test]
fn the_report_is_partial_if_no_judged_host_is_like_one_that_was_left_out() {
    let word = |n: u32| String::from_iter(n.to_string().bytes().map(|digit| char::from(digit + 49)));
    let report = analyze(syslog(600, |n| format!("nvidia-fs:nvfs_open:40 Error the {} is stuck", word(n))));
    assert!(report.summary.partial && has_problem(&report, "88 of them were not judged"));
}

#[test]
fn a_late_fault_is_found_after_the_hosts_have_filled_a_streamed_log() {
    let word = |n: u32| String::from_iter(n.to_string().bytes().map(|digit| char::from(digit + 49)));
    let round =
        |round| syslog(1000, |_| format!("nvidia-fs:nvfs_open:40 Error the {} is stuck", word(round)));
    let report = analyze(
        syslog(1000, |_| LOADED.to_owned())
            + &(0..22).map(round).collect::<String>()
            + &syslog(1, |_| UNPINNED.to_owned()),
    );
    assert!(report.summary.partial && has_problem(&report, "only the first lines with each message"));
    assert_eq!(verdict(&report, "node/elm-0000"), Some(Verdict::Blocked));
}
