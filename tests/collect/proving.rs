//! `--prove`

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use gdsdoctor::Verdict;

use crate::machine::*;

/// The exit status for an archive whose test moved no data.
const NOT_TESTED: i32 = 3;

fn wait_until(is_done: impl Fn() -> bool) {
    let polls = (0..6000).find(|_| is_done() || (std::thread::sleep(Duration::from_millis(10)), false).1);
    assert!(polls.is_some(), "it never happened");
}

#[test]
fn proves_a_direct_path_in_every_shell() {
    for machine in Machine::for_each_shell() {
        let report = machine.collect(&["--prove", "data"], &[]);
        assert_eq!(report.summary.verdict, Verdict::Proven, "{}", report.summary.headline);
        assert!(!report.findings.iter().any(|finding| finding.rule == "observations-conflict"));
        let used = machine.read("config-used.json");
        for setting in ["\"allow_compat_mode\": false", "\"cufile_stats\": 3", "\"INFO\"", "8192", SECRET] {
            assert!(used.contains(setting), "{setting} is not in {used}");
        }
    }
}

#[test]
fn the_temporary_configuration_is_valid_json() {
    let nested = r#"{"fs": {"properties": {"level": "a//b"}}, "properties": {}, "logging": {"dir": "/"}}"#;
    for site in [None, Some(nested)] {
        let machine = Machine::new();
        let file = machine.path("etc/cufile.json");
        site.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        machine.collect(&["--prove", "data"], &[]);
        let mut wanted: serde_json::Value = serde_json::from_str(site.unwrap_or("{}")).unwrap();
        wanted["properties"]["allow_compat_mode"] = false.into();
        wanted["profile"]["cufile_stats"] = 3.into();
        wanted["logging"]["level"] = "INFO".into();
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&machine.read("config-used.json")).unwrap(),
            wanted
        );
    }
}

#[test]
fn a_test_that_fails_or_falls_back_is_blocked() {
    for (mode, code) in [("fail", NOT_TESTED), ("posix", 0)] {
        let report = Machine::new().collect_ending(code, &["--prove", "data"], &[("GDSIO", mode)]);
        assert_eq!(report.summary.verdict, Verdict::Blocked, "{mode}: {}", report.summary.headline);
    }
}

#[test]
fn a_test_that_hangs_is_ended_and_proves_nothing() {
    let report = Machine::new().collect_ending(
        NOT_TESTED,
        &["--prove", "data", "--timeout", "2"],
        &[("GDSIO", "hang")],
    );
    assert_eq!(report.summary.verdict, Verdict::Unknown, "{}", report.summary.headline);
}

#[test]
fn a_signal_undoes_the_test() {
    for (machine, (signal, code)) in
        Machine::for_each_shell().zip([("HUP", 129), ("TERM", 143), ("TERM", 143)])
    {
        let mut command = machine.command(&["--prove", "data"]);
        let mut script = command.env("GDSIO", "hang").stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| machine.read("hanging").ends_with('\n'));
        assert_eq!(machine.read(COUNTING), "1\n");
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", script.id())]).status().unwrap();
        assert_eq!(script.wait().unwrap().code(), Some(code));
        machine.assert_as_found();
        assert!(!machine.path("out.tar.gz").exists());
        let state = format!("/proc/{}/stat", machine.read("hanging").trim());
        wait_until(|| fs::read_to_string(&state).map_or(true, |state| state.contains(") Z ")));
    }
}

#[test]
fn a_test_that_moved_no_data_does_not_exit_0() {
    let report = Machine::new().collect_ending(NOT_TESTED, &["--prove", "data"], &[("GDSIO", "idle")]);
    assert_ne!(report.summary.verdict, Verdict::Proven);
    let report = Machine::new().collect_ending(NOT_TESTED, &["--prove", "data", "--prove", "typo"], &[]);
    assert_eq!(report.summary.verdict, Verdict::Proven);
    assert!(report.findings.iter().any(|finding| finding.rule == "test-not-started"));
}

#[test]
fn each_of_several_folders_gets_its_own_verdict() {
    let machine = Machine::new();
    let root = machine.path("").display().to_string();
    let mut mounts = machine.read("proc/self/mountinfo");
    for (id, name) in [(31, "slow"), (32, "more data")] {
        fs::create_dir(machine.path(name)).unwrap();
        let (point, options) = (name.replace(' ', "\\040"), "rw,vers=3,hard,proto=rdma,addr=192.0.2.9");
        mounts += &format!("{id} 20 0:{id} / {root}{point} rw - nfs nas:/{id} {options}\n");
    }
    fs::write(machine.path("proc/self/mountinfo"), mounts).unwrap();
    std::os::unix::fs::symlink("more data", machine.path("link")).unwrap();
    let report = machine.collect(&["--prove", "data", "--prove", "slow", "--prove", "link"], &[]);
    let paths: Vec<_> = report
        .paths
        .iter()
        .map(|path| (path.target.as_deref().unwrap().trim_start_matches(&root), path.verdict))
        .collect();
    assert_eq!(
        paths,
        [("data", Verdict::Proven), ("more data", Verdict::Proven), ("slow", Verdict::Blocked)]
    );
}

#[test]
fn a_variable_does_not_turn_fallback_on_again() {
    let machine = Machine::new();
    let report = machine.collect(&["--prove", "data"], &[("CUFILE_ALLOW_COMPAT_MODE", "true")]);
    assert!(machine.bundle_text().contains("use_compat_mode : false"));
    assert_eq!(report.summary.verdict, Verdict::Proven);
    let json: serde_json::Value = serde_json::from_str(&report.render(gdsdoctor::Format::Json)).unwrap();
    let strict = json["ledger"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["source"] == "success with fallback off");
    assert_eq!(Vec::from_iter(strict.map(|entry| &entry["ruling"])), ["accepted"; 2]);
}
