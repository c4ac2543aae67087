//! What is logged or printed, above all what no rule knows.

use super::*;
use crate::support::logged;

const UNKNOWN_ERROR: &str = "ring of the transfer engine could not be drained, code 77";

fn log(lines: &[String]) -> String {
    typed("cat cufile.log", &lines.concat())
}

fn submission(clock: &str, pid: u32) -> String {
    logged(clock, pid, "DEBUG", "nvfs_io_submit file_offset 0 size 1048576 gpu_offset 0 is_unaligned 0")
}

#[track_caller]
fn assert_unexplained(after_the_proof: &str) {
    let report = analyze(proof() + after_the_proof);
    assert_eq!(report.summary.verdict, Verdict::Unknown);
    assert!(has_finding(&report, "unrecognised-log-errors"));
}

#[test]
fn an_unknown_error_in_cufile_s_log_withholds_the_proof() {
    assert_unexplained(&log(&[logged("10:00:00", 50, "ERROR", UNKNOWN_ERROR)]));
}

#[test]
fn so_does_one_from_the_kernel_module() {
    assert_unexplained(&typed("dmesg", "[ 9120.5] nvidia-fs:nvfs_drain_ring:88 failed to drain the ring\n"));
}

#[test]
fn so_does_one_on_the_console() {
    assert_unexplained(&typed("./train", "loader.cc:80: cuFile ring refill failed with status 77\n"));
}

#[test]
fn later_direct_io_makes_an_unknown_error_history() {
    let report = analyze(log(&[logged("10:00:00", 50, "ERROR", UNKNOWN_ERROR)]) + &proof());
    assert_eq!(report.summary.verdict, Verdict::Proven);
    assert_ruled(&report, "requests unexplained superseded");
}

#[test]
fn a_dump_of_volume_attributes_withholds_the_proof() {
    let dump = logged("10:00:00", 50, "NOTICE", "dumping volume attributes: DEVNAME:/dev/md3,ID_FS_TYPE:xfs");
    assert_ne!(verdict(&[proof(), log(&[dump])]), Verdict::Proven);
}

#[test]
fn submissions_need_the_success_of_their_run() {
    let submitted = || log(&[submission("10:00:00", 50)]);
    assert_eq!(verdict(&[node(true), submitted()]), Verdict::Ready);
    assert_eq!(verdict(&[node(true), read_test(), submitted()]), Verdict::Proven);
    assert_eq!(verdict(&[node(true), submitted(), read_test()]), Verdict::Ready);
}

#[test]
fn one_run_s_submissions_do_not_prove_two_tests() {
    let tests = || node(true) + &write_test() + &read_test();
    assert_eq!(verdict(&[tests(), log(&[submission("10:00:00", 50)])]), Verdict::Ready);
    assert_eq!(
        verdict(&[tests(), log(&[submission("10:00:00", 50), submission("10:05:00", 51)])]),
        Verdict::Proven
    );
}

#[test]
fn submissions_after_a_reboot_clear_a_test_that_fell_back() {
    let failed = [node(true), counters(0, 0), read_test(), counters(0, 0), typed("sudo reboot", "")].concat();
    assert_eq!(verdict(&[failed, read_test(), log(&[submission("10:00:00", 50)])]), Verdict::Proven);
}

#[test]
fn a_known_failure_whose_rule_does_not_fire_is_unexplained() {
    // The rule for this line is about ext4, and the only mount is NFS.
    let line = " 03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio-fs:79 mount option not found in mount table data\n";
    assert_unexplained(&typed("cat cufile.log", line));
}

#[test]
fn a_later_start_that_fails_voids_the_proof() {
    let failed = typed("./train", "cufile driver open error: nvidia-fs driver is not loaded\n");
    assert_ne!(verdict(&[proof(), failed]), Verdict::Proven);
}

#[test]
fn a_success_that_may_be_fallback_does_not_bring_an_old_proof_back() {
    let refused = read_test()
        .replace(&result("READ"), "file register error: GPUDirect Storage not supported on current file\n");
    assert_eq!(verdict(&[proof(), refused, read_test()]), Verdict::Ready);
}

#[test]
fn a_command_that_fills_a_row_keeps_its_output() {
    let command = format!("gdsio -f {FILE} -d 0 -w 2 -s 256M -i 1M -x 0 -I 0 -T 1");
    let wide = format!("{command:0<width$}", width = 100 - "ops@birch-01:~$ ".len());
    let failed = typed(&wide, "Error: IO failed stopping traffic, fd :9 ret:-5 errno :5\n");
    assert_eq!(verdict(&[node(true), failed.clone(), failed, counters(80, 0)]), Verdict::Blocked);
}
