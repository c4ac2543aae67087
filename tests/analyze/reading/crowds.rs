//! A central log that names more hosts than are judged.

use gdsdoctor::{Analysis, Input, Report, Verdict};

use super::{has_problem, proof};
use crate::support::{analyze, analyze_files, run, scopes, write};

const LOADED: &str = "nvidia_fs: registered correctly with major number 503";
const UNPINNED: &str = "nvidia-fs:nvfs_pin_gpu_pages:1292 Error ret -12 invoking nvidia_p2p_get_pages";

fn syslog(hosts: u32, message: impl Fn(u32) -> String) -> String {
    (0..hosts).map(|n| format!("Apr  2 09:41:30 elm-{n:04} kernel: {}\n", message(n))).collect()
}

fn verdict(report: &Report, scope: &str) -> Option<Verdict> {
    report.paths.iter().find(|path| path.scope == scope).map(|path| path.verdict)
}

#[test]
fn each_host_has_the_verdict_of_its_own_lines() {
    let log = syslog(700, |n| if n % 2 == 0 { UNPINNED } else { LOADED }.to_owned());
    let report = analyze_files(&[("syslog", &log), ("session.txt", &proof("elm-0699"))]);
    assert_eq!(scopes(&report).len(), 700);
    assert_eq!(report.scopes.iter().filter(|scope| scope.like.is_none()).count(), 129);
    let verdicts = ["0697", "0698", "0699"].map(|host| verdict(&report, &format!("node/elm-{host}")));
    assert_eq!(verdicts, [Verdict::Unknown, Verdict::Blocked, Verdict::Proven].map(Some));
    assert!(report.summary.headline.contains("350 nodes"), "{}", report.summary.headline);
    assert!(!report.summary.partial);
}

#[test]
fn a_baseline_sees_a_host_that_takes_the_result_of_another() {
    let log = |last_faulty| syslog(600, |n| if n <= last_faulty { UNPINNED } else { LOADED }.to_owned());
    let regressions = |now: String| {
        let analysis = Analysis::new().input(Input::bytes("case", now)).baseline(analyze(log(400)));
        analysis.run().unwrap().summary.regressions.unwrap()
    };
    assert_eq!(regressions(log(400).split_inclusive('\n').rev().collect()), [""; 0]);
    let found = regressions(log(401));
    assert!(!found.is_empty() && found.iter().all(|sentence| sentence.contains("elm-0401")), "{found:?}");
}

#[test]
fn a_fault_on_a_host_past_the_limit_of_a_streamed_log_is_its_own() {
    let log = syslog(5000, |_| LOADED.to_owned()).repeat(3)
        + &syslog(1, |_| UNPINNED.to_owned()).replace("0000", "4500");
    let report = analyze(log);
    assert_eq!((verdict(&report, "node/elm-4500"), verdict(&report, "node")), (Some(Verdict::Blocked), None));
    assert!(report.summary.partial);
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

#[test]
fn a_host_that_logged_the_same_in_another_order_is_judged_itself() {
    let [silent, back] =
        ["not responding, still trying", "OK"].map(|state| format!("nfs: server filer {state}"));
    let round = |usual: &String, odd: &String| syslog(300, |n| if n == 299 { odd } else { usual }.clone());
    let report = analyze(round(&silent, &back) + &round(&back, &silent));
    let like =
        |host: &str| report.scopes.iter().find(|scope| scope.scope.ends_with(host)).unwrap().like.is_some();
    assert_eq!(["elm-0298", "elm-0299"].map(like), [true, false]);
}

#[test]
fn a_finding_names_only_the_server_that_its_hosts_logged() {
    let report =
        analyze(syslog(300, |n| format!("nfs: server filer{:02} not responding, still trying", n % 50)));
    let has_host = |finding: &&gdsdoctor::Finding| {
        finding.also_in.iter().chain([&finding.scope]).any(|scope| scope == "node/elm-0299")
    };
    let messages = Vec::from_iter(report.findings.iter().filter(has_host).map(|finding| &finding.message));
    assert!(
        !messages.is_empty() && messages.iter().all(|message| message.contains("filer49")),
        "{messages:?}"
    );
}

#[test]
fn a_waiver_and_a_reference_can_name_any_host() {
    let folder = tempfile::tempdir().unwrap();
    let waiver = "[[waiver]]\nrule = 'bar1-exhausted'\nscope = 'node/elm-0250'\nreason = 'being replaced'\n";
    let args = [
        "analyze",
        "-",
        "--format",
        "json",
        "--reference",
        "elm-0299",
        "--config",
        &write(&folder, "c.toml", waiver),
    ];
    let report: Report =
        serde_json::from_str(&run(&args, &syslog(300, |_| UNPINNED.to_owned())).out).unwrap();
    let waived = report.findings.iter().filter(|finding| finding.waived.is_some());
    let waived =
        Vec::from_iter(waived.map(|finding| (&finding.rule[..], &finding.scope[..], finding.also_in.len())));
    assert_eq!(waived, [("bar1-exhausted", "node/elm-0250", 0), ("gpu-pin-failed", "node/elm-0250", 0)]);
}

#[test]
fn counters_in_syslog_are_never_taken_from_another_host() {
    let line = |n: u32| {
        format!(
            "Apr  2 09:41:30 elm-{n:04} check[7]: {}",
            super::reads(n.into()).replacen("err=0", if n == 599 { "err=9" } else { "err=0" }, 1)
        )
    };
    let log: String = (0..600).map(line).collect();
    assert!(has_problem(&analyze(log.repeat(24)), "those of further hosts were not read"));
    let report = analyze(log);
    assert_eq!(report.scopes.len(), 512);
    assert!(report.summary.partial && verdict(&report, "node/elm-0599").is_some());
}
