//! A job's log that tells of more tests, changes, hosts or pods than there is room for.

use gdsdoctor::{Report, Verdict};

use super::loops::{PROMPT, TEST, count, reading, set_up};
use super::{RDMA_MOUNT, RESULT, has_problem};
use crate::support::{analyze, logged, nfs_mount, verdict_of};

const UNPINNED: &str = "nvidia-fs:nvfs_pin_gpu_pages:1292 Error ret -12 invoking nvidia_p2p_get_pages";
const LOADED: &str = "nvidia_fs: registered correctly with major number 503";

/// A name with no digit in it.
fn word(n: u64) -> String {
    String::from_iter(n.to_string().bytes().map(|digit| char::from(digit + 49)))
}

fn test_of(folder: &str) -> String {
    format!("{PROMPT} {}\n{RESULT}", TEST.replace("/sets", folder))
}

fn scope_verdict(report: &Report, scope: &str) -> Option<Verdict> {
    report.paths.iter().find(|path| path.scope == scope).map(|path| path.verdict)
}

#[test]
fn of_too_many_hosts_the_latest_stay_and_one_that_logged_something_else() {
    let host = |n: u32| {
        let message = if n == 100 { UNPINNED } else { LOADED };
        format!("$ ssh elm-{n:04} dmesg\n[   12.000000] {message}\n")
    };
    let report = analyze((0..9000).map(host).collect::<String>());
    assert!(
        report.artifacts.len() <= 6000 && report.summary.partial && has_problem(&report, "too many tests")
    );
    assert_eq!(scope_verdict(&report, "node/elm-0100"), Some(Verdict::Blocked));
    assert!(report.artifacts.iter().any(|log| log.scope.as_deref() == Some("node/elm-8999")));
}

#[test]
fn a_sweep_of_folders_keeps_the_one_flat_test_on_another_mount() {
    let turn = |n: u64| {
        let folder = if n == 1000 { "/more".to_owned() } else { format!("/sets/{}", word(n)) };
        test_of(&folder) + &reading(256 * (n - u64::from(n >= 1000)))
    };
    let mounts = format!("{RDMA_MOUNT}{}", RDMA_MOUNT.replace("/sets", "/more"));
    let report = analyze(
        set_up().replace(RDMA_MOUNT, &mounts) + &reading(0) + &(1..2000).map(turn).collect::<String>(),
    );
    assert_eq!(
        ["/sets", "/more"].map(|point| verdict_of(&report, point)),
        [Verdict::Proven, Verdict::Blocked]
    );
    assert!(count(&report, "gdsio") < 1000 && report.summary.partial);
}

#[test]
fn the_counters_are_held_against_the_tests_that_were_dropped() {
    let turns = format!("{PROMPT} docker rm reader\n{}", test_of("/sets")).repeat(5000);
    let report = |counted: u64| analyze(set_up() + &reading(0) + &turns + &reading(256 * counted));
    let whole = report(5000);
    assert!(count(&whole, "gdsio") < 2600 && whole.summary.partial);
    assert_eq!(whole.summary.verdict, Verdict::Proven);
    assert_ne!(report(4999).summary.verdict, Verdict::Proven);
}

#[test]
fn a_change_that_a_loop_repeats_is_no_loss() {
    let turn = format!("{PROMPT} modprobe nvidia_fs\n{PROMPT} dmesg\n[   12.000000] {UNPINNED}\n");
    let report = analyze(turn.repeat(4000));
    assert_eq!((count(&report, "shell-action"), report.summary.partial), (16, false));
    assert_eq!(report.summary.verdict, Verdict::Blocked);
}

#[test]
fn the_logs_of_a_few_busy_hosts_lose_no_host() {
    let message =
        "cuFileHandleRegister error: GPUDirect Storage not supported on current file filename :/d/x";
    let log: String = (1000..2500).map(|pid| logged("09:00:00", pid, "ERROR", message)).collect();
    let report = analyze((0..8).map(|n| format!("$ ssh elm-0{n} cat cufile.log\n{log}")).collect::<String>());
    assert_eq!(Vec::from_iter(report.paths.iter().map(|path| path.verdict)), [Verdict::Blocked; 8]);
    assert!(!report.summary.partial);
}

#[test]
fn a_fleet_in_one_file_is_read_whole() {
    let rows: String = (0..100).map(|n| format!("tmpfs on /run/{} type tmpfs (rw)\n", word(n))).collect();
    let node = |n: u32| format!("$ ssh elm-{n:03} mount\n{rows}{}", nfs_mount("/mnt/a", "tcp")).repeat(3);
    let report = analyze((0..180).map(node).collect::<String>());
    assert_eq!((count(&report, "mount-table"), report.summary.partial), (540, false));
}

#[test]
fn tables_that_all_differ_are_bounded_by_their_rows() {
    let table = |n: u64| {
        let rows = (n..n + 200).map(|row| nfs_mount(&format!("/m/{}", word(row)), "tcp"));
        format!("{PROMPT} mount\n{}", rows.collect::<String>())
    };
    let report = analyze((0..100).map(table).collect::<String>());
    assert!(count(&report, "mount-table") <= 16 && report.summary.partial);
}

#[test]
fn a_crowd_of_logged_folders_is_one_target_and_those_beside_it_are_not() {
    let message = "cuFileHandleRegister error: GPUDirect Storage not supported on current file filename";
    let folders = (0..40).map(|n| format!("/data/{}", word(n))).chain(["/mnt/a", "/mnt/b"].map(String::from));
    let refusal = |(folder, pid)| logged("09:00:00", pid, "ERROR", &format!("{message} :{folder}/t.bin"));
    let report = analyze(folders.zip(100..).map(refusal).collect::<String>());
    assert_eq!(
        Vec::from_iter(report.paths.iter().map(|path| &path.label[..])),
        ["/data", "/mnt/a", "/mnt/b"]
    );
}

#[test]
fn a_flat_test_is_not_superseded_by_those_of_many_folders_beside_its_own() {
    let turn =
        |n: u64| test_of(&format!("/scratch/{}", word(n))).replace("/t ", "/t.bin ") + &reading(256 * n);
    let report = analyze(reading(0) + &(0..200).map(turn).collect::<String>());
    assert_ne!(report.summary.verdict, Verdict::Proven);
    assert!(report.findings.iter().any(|found| found.rule == "counters-did-not-move"));
}

#[test]
fn the_last_test_of_a_folder_stays_however_early_it_ran() {
    // The bits of a turn's number choose its changes, so that no two turns are alike.
    let change = |is_set| format!("{PROMPT} {}\n", if is_set { "docker rm reader" } else { "exit" });
    let turn = |n: u64| {
        let changes: String = (0..11).map(|bit| change(n >> bit & 1 == 1)).collect();
        changes + &test_of(if n == 0 { "/more" } else { "/sets" }) + &reading(256 * n)
    };
    let mounts = format!("{RDMA_MOUNT}{}", RDMA_MOUNT.replace("/sets", "/more"));
    let report = analyze(
        set_up().replace(RDMA_MOUNT, &mounts) + &reading(0) + &(0..900).map(turn).collect::<String>(),
    );
    assert!(has_problem(&report, "too many tests"));
    assert_eq!(
        ["/sets", "/more"].map(|point| verdict_of(&report, point)),
        [Verdict::Proven, Verdict::Blocked]
    );
}

#[test]
fn a_sweep_of_one_mount_keeps_the_last_test_of_the_mount_beside_it() {
    let turn = |n: u64| {
        let folder =
            if [0, 400].contains(&n) { "/mnt/nfs/b".to_owned() } else { format!("/mnt/nfs/a/{}", word(n)) };
        test_of(&folder) + &reading(256 * n)
    };
    let mounts = ["/mnt/nfs/a", "/mnt/nfs/b"].map(|point| RDMA_MOUNT.replace("/sets", point)).concat();
    let report = analyze(
        set_up().replace(RDMA_MOUNT, &mounts) + &reading(0) + &(0..1500).map(turn).collect::<String>(),
    );
    assert_eq!((verdict_of(&report, "/mnt/nfs/b"), report.summary.partial), (Verdict::Proven, true));
}

#[test]
fn a_thread_is_put_in_order_or_said_to_be_too_long() {
    let session = |counted| set_up() + &reading(0) + &test_of("/sets") + &reading(counted);
    let thread = |filler: String| {
        let quoted: String = session(256).lines().map(|line| format!("> {line}\n")).collect();
        analyze(format!("{}{filler}\nOn 3 Nov 2026 at 09:00, Customer wrote:\n{quoted}", session(0))).summary
    };
    let many_commands = thread(format!("{PROMPT} ls\nnotes\n").repeat(1600));
    assert_eq!((many_commands.verdict, many_commands.partial), (Verdict::Blocked, false));
    assert!(thread(format!("{PROMPT} ./job.sh\n{}", "a step is done\n".repeat(60_000))).partial);
}
