//! A loop's output is read in parts and its repeats are dropped, and the verdict is that of all of it.

use gdsdoctor::{Report, Verdict};

use super::{RDMA_MOUNT, RESULT, has_problem, reads};
use crate::support::{analyze, analyze_files, logged, nfs_mount, verdict_of};

pub const PROMPT: &str = "root@elm-03:~#";
pub const TEST: &str = "gdsio -f /sets/t -d 0 -w 4 -s 256M -i 1M -x 0 -I 0";
/// So many results come to more than two parts of a file.
const RUNS: u64 = 12_000;

pub fn set_up() -> String {
    format!("{PROMPT} mount -t nfs\n{RDMA_MOUNT}{PROMPT} gdscheck -p | grep NFS\n NFS : Supported\n")
}

pub fn reading(count: u64) -> String {
    format!("{PROMPT} grep Reads /proc/driver/nvidia-fs/stats\n{}", reads(count))
}

pub fn count(report: &Report, kind: &str) -> usize {
    report.artifacts.iter().filter(|artifact| artifact.kind == kind).count()
}

#[test]
fn the_counters_are_held_against_every_result_of_a_loop() {
    let one_command = format!("{PROMPT} {TEST}\n{}", RESULT.repeat(RUNS as usize));
    let many_commands = format!("{PROMPT} {TEST}\n{RESULT}").repeat(RUNS as usize);
    for (tests, most) in [(one_command, 1), (many_commands, 17)] {
        let report = |counted: u64| analyze(set_up() + &reading(0) + &tests + &reading(256 * counted));
        let whole = report(RUNS);
        assert_eq!((whole.summary.verdict, count(&whole, "gdsio")), (Verdict::Proven, most));
        assert!(!whole.summary.partial);
        assert_ne!(report(RUNS - 1).summary.verdict, Verdict::Proven);
    }
}

#[test]
fn a_failure_in_the_middle_of_a_loop_voids_its_results() {
    let half = RESULT.repeat(RUNS as usize / 2);
    let tests = format!("{PROMPT} {TEST}\n{half}io failed of type 0 size is 1048576\n{half}");
    let report = analyze(set_up() + &reading(0) + &tests + &reading(256 * RUNS));
    assert_ne!(report.summary.verdict, Verdict::Proven);
    assert!(
        report
            .findings
            .iter()
            .flat_map(|found| &found.evidence)
            .any(|line| line.text.starts_with("io failed"))
    );
}

#[test]
fn of_a_watch_of_the_counters_the_ends_and_the_first_errors_stay() {
    let line = |n: u64| reads(n).replacen("err=0", if n > 20_000 { "err=3" } else { "err=0" }, 1);
    let watch: String = (1..40_000).map(line).collect();
    let report = analyze(format!("{}{PROMPT} ./watch.sh\n{watch}", set_up()));
    assert!(count(&report, "nvidia-fs-stats") < 100 && has_problem(&report, "output repeats"));
    // Five lines stand before the first reading.
    let is_kept = |n: u64| report.artifacts.iter().any(|artifact| artifact.first_line == n + 5);
    assert_eq!(
        [1, 10_000, 20_000, 20_001, 30_000, 39_999].map(is_kept),
        [true, false, true, true, false, true]
    );
}

#[test]
fn the_last_turn_of_a_soak_test_decides() {
    let report = |flat_turn: u64| {
        let turn =
            |n: u64| format!("{PROMPT} {TEST}\n{RESULT}{}", reading(256 * (n - u64::from(n >= flat_turn))));
        analyze(set_up() + &reading(0) + &(1..=4000).map(turn).collect::<String>())
    };
    let recovered = report(2000);
    assert_eq!((recovered.summary.verdict, count(&recovered, "gdsio")), (Verdict::Proven, 17));
    assert_eq!(report(4000).summary.verdict, Verdict::Blocked);
}

#[test]
fn writes_are_not_dropped_between_readings_of_the_reads_alone() {
    let write = format!("{PROMPT} {}\n{}", TEST.replace("-I 0", "-I 1"), RESULT.replace("READ", "WRITE"));
    let writes = |count| reading(count).replace("Reads", "Writes");
    let turns: String = (0..2600).map(|_| format!("{write}{}", reading(0))).collect();
    let verdict =
        |counted: u64| analyze(set_up() + &writes(0) + &turns + &writes(256 * counted)).summary.verdict;
    assert_eq!(verdict(2600), Verdict::Proven);
    assert_ne!(verdict(2599), Verdict::Proven);
}

#[test]
fn a_traced_script_keeps_the_one_refusal_on_another_mount() {
    let refusal = |n: u32| {
        let file = format!("/mnt/{}/shard{n}/part.bin", if n == 3000 { "b" } else { "a" });
        let message = "cuFileHandleRegister error: GPUDirect Storage not supported on current file filename";
        format!("{PROMPT} ./reader {file}\n{}", logged("09:00:00", n, "ERROR", &format!("{message} :{file}")))
    };
    let mounts = format!("{PROMPT} mount\n{}{}", nfs_mount("/mnt/a", "rdma"), nfs_mount("/mnt/b", "rdma"));
    let report = analyze(mounts + &(0..6000).map(refusal).collect::<String>());
    assert_eq!(verdict_of(&report, "/mnt/b"), Verdict::Blocked);
    assert!(count(&report, "cufile-log") < 100);
}

#[test]
fn a_long_listing_is_not_cut() {
    let row =
        |n: u32| format!("tmpfs on /var/lib/kubelet/pods/{n:08}/volumes/token type tmpfs (rw,relatime)\n");
    let table =
        nfs_mount("/mnt/a", "tcp") + &(0..30_000).map(row).collect::<String>() + &nfs_mount("/mnt/b", "tcp");
    let report = analyze_files(&[("mounts", &table)]);
    assert_eq!(count(&report, "mount-table"), 1);
    assert_eq!(["/mnt/a", "/mnt/b"].map(|point| verdict_of(&report, point)), [Verdict::Blocked; 2]);
}

#[test]
fn a_job_that_begins_with_a_report_goes_on_as_a_log() {
    let steps: String = (0..60_000).map(|n| format!("step {n}\n")).collect();
    let report = analyze(format!("{}{steps}panic: CuFileError(5016)\n{steps}", nfs_mount("/mnt/a", "tcp")));
    let mut quoted = report.findings.iter().flat_map(|found| &found.evidence);
    assert!(quoted.any(|line| (line.line, &line.text[..]) == (60_002, "panic: CuFileError(5016)")));
    assert_eq!(report.summary.cause.as_deref(), Some("nfs-not-rdma"));
}

#[test]
fn results_and_readings_that_one_script_prints_in_turn_are_held_against_each_other() {
    for turns in [4, 6000] {
        let verdict = |flat_from: u64| {
            let turn = |n: u64| format!("{RESULT}{}", reads(256 * n.min(flat_from)));
            let output: String = (1..=turns).map(turn).collect();
            analyze(format!("{}{PROMPT} ./soak.sh\n{}{output}", set_up(), reads(0))).summary.verdict
        };
        assert_eq!([turns, turns / 2].map(verdict), [Verdict::Proven, Verdict::Blocked], "{turns}");
    }
}

#[test]
fn no_result_is_lost_in_a_streamed_log() {
    let dump = "GLOBAL STATS:\nHandleRegister: ok = 1 err = 0\n";
    let turn = logged("09:00:00", 7, "DEBUG", "cuFileRead done").repeat(4) + dump + RESULT;
    let report = |failure: &str, counted: u64| {
        let output = format!("{}{failure}{}", turn.repeat(500), turn.repeat(RUNS as usize - 500));
        analyze(format!("{}{}{PROMPT} {TEST}\n{output}{}", set_up(), reading(0), reading(256 * counted)))
            .summary
    };
    let whole = report("", RUNS);
    assert_eq!((whole.verdict, whole.partial), (Verdict::Proven, false));
    assert_ne!(report("", RUNS - 1).verdict, Verdict::Proven);
    assert_ne!(report("io failed of type 0 size is 1048576\n", RUNS).verdict, Verdict::Proven);
}

#[test]
fn a_flood_of_commands_that_are_all_different_is_bounded() {
    let readings: String =
        (0..6000).map(|n| reading(n).replace("stats\n", &format!("stats | tee copy.{n}\n"))).collect();
    let report = analyze(readings);
    assert!(count(&report, "nvidia-fs-stats") < 100 && !report.summary.partial);
    let mounts: String = (0..6000)
        .map(|n| format!("{PROMPT} mount | grep s{n}\n{}", nfs_mount(&format!("/s{n}"), "tcp")))
        .collect();
    let report = analyze(mounts);
    assert!(count(&report, "mount-table") < 100 && report.summary.partial);
}

/// The verdicts of /sets and /more after one command line, which printed each of `turns` and then its reading.
fn after_turns(command: &str, turns: &[(&str, u64)]) -> [Verdict; 2] {
    let command = command
        .replace("READ", "grep Reads /proc/driver/nvidia-fs/stats")
        .replace("TEST", "gdsio -d 0 -w 4 -s 256M -i 1M -x 0 -I 0 -f");
    let output: String = turns.iter().map(|(printed, count)| format!("{printed}{}", reads(*count))).collect();
    let set_up =
        set_up().replace(RDMA_MOUNT, &format!("{RDMA_MOUNT}{}", RDMA_MOUNT.replace("/sets", "/more")));
    let report = analyze(format!("{set_up}{PROMPT} {command}\n{}{output}", reads(0)));
    ["/sets", "/more"].map(|point| verdict_of(&report, point))
}

#[test]
fn each_turn_is_of_the_step_that_ran_it() {
    let failure = "Error: IO failed stopping traffic, fd :35 ret:-5 errno :5\n";
    let line = "READ; TEST /sets/t; READ; TEST /more/t; READ";
    assert_eq!(after_turns(line, &[(failure, 0), (RESULT, 256)]), [Verdict::Blocked, Verdict::Proven]);
    let twice = "for i in 1 2; do READ; TEST /sets/t; READ; TEST /more/t; done; READ";
    let turns = [256, 256, 512, 512].map(|count| (RESULT, count));
    assert_eq!(after_turns(twice, &turns), [Verdict::Proven, Verdict::Blocked]);
}

#[test]
fn a_loop_over_folders_proves_and_blocks_none_by_one_turn() {
    for counts in [[0, 256], [256, 256]] {
        let verdicts = after_turns(
            "for d in /sets /more; do READ; TEST $d/t; done; READ",
            &counts.map(|count| (RESULT, count)),
        );
        assert_eq!(verdicts, [Verdict::Unknown; 2], "{counts:?}");
    }
}

#[test]
fn results_that_are_noted_behind_their_readings_block_nothing() {
    let note = |from| format!("before:\n{}after:\n{}{RESULT}", reads(from), reads(from + 256));
    let report = analyze(format!("{}\nHello,\n{}{}", set_up(), note(0), note(256)));
    assert!(report.summary.verdict >= Verdict::Ready, "{}", report.summary.headline);
}

#[test]
fn a_failed_verification_far_from_any_result_is_kept_in_a_streamed_log() {
    let trace = logged("09:00:00", 7, "TRACE", "buffer looked up").repeat(20_000);
    let output = format!("{RESULT}{trace}Data verification failed\n{trace}");
    let report = analyze(format!("{}{}{PROMPT} {TEST}\n{output}{}", set_up(), reading(0), reading(256)));
    assert_ne!(report.summary.verdict, Verdict::Proven);
}

#[test]
fn the_tests_of_a_folders_files_are_summed() {
    let tests: String =
        (0..6000).map(|n| format!("{PROMPT} {}\n{RESULT}", TEST.replace("/t", &format!("/t{n}")))).collect();
    let report = |counted: u64| analyze(set_up() + &reading(0) + &tests + &reading(256 * counted));
    let whole = report(6000);
    assert_eq!((whole.summary.verdict, count(&whole, "gdsio")), (Verdict::Proven, 17));
    assert_ne!(report(5999).summary.verdict, Verdict::Proven);
}

#[test]
fn a_table_that_a_loop_prints_keeps_the_last_of_each_row() {
    let [tcp, rdma] = ["tcp", "rdma"].map(|transport| nfs_mount("/mnt/a", transport));
    let tables = super::artifacts(&format!("{tcp}{}{tcp}", rdma.repeat(40)), "mount-table");
    let rows = tables[0]["model"]["mounts"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row["at"][0].as_str().unwrap())),
        ["stdin:41", "stdin:42"]
    );
}

#[test]
fn small_rises_that_were_dropped_do_not_add_up_to_clear_a_flat_test() {
    for polls in [40, 2000] {
        let rises: String = (1..=polls).map(reading).collect();
        let report =
            analyze(format!("{}{}{PROMPT} {TEST}\n{RESULT}{}{rises}", set_up(), reading(0), reading(0)));
        assert_eq!(report.summary.cause.as_deref(), Some("counters-did-not-move"), "{polls}");
    }
}

#[test]
fn one_large_rise_among_thousands_of_readings_still_clears_a_flat_test() {
    let rises: String = (1..=2000).map(|n| reading(n + if n < 700 { 0 } else { 9000 })).collect();
    let report = analyze(format!("{}{}{PROMPT} {TEST}\n{RESULT}{}{rises}", set_up(), reading(0), reading(0)));
    assert_eq!(report.summary.verdict, Verdict::Proven);
}
