//! The node-wide counters of nvidia-fs.

use gdsdoctor::{Analysis, Input, Verdict};

use super::*;
use crate::support::{analyze_files, verdict_of};

#[test]
fn a_rise_that_accounts_for_the_test_proves_it() {
    let report = analyze(proof());
    assert_eq!(report.summary.verdict, Verdict::Proven);
    assert_ruled(&report, "reads direct accepted");
}

#[test]
fn a_direct_read_does_not_clear_a_write_that_fell_back() {
    let start = [node(true), counters(0, 0), write_test(), counters(0, 0)].concat();
    let report = analyze([start.clone(), read_test(), counters(512, 0)].concat());
    assert_eq!(report.summary.verdict, Verdict::Blocked);
    assert_ruled(&report, "writes fell-back accepted");

    let report = analyze([start, write_test(), counters(0, 512)].concat());
    assert_eq!(report.summary.verdict, Verdict::Proven);
    assert_ruled(&report, "writes fell-back superseded");
}

#[test]
fn a_rise_must_be_nine_tenths_of_the_test() {
    let rose_by = |mib: u64| verdict(&[node(true), counters(9, 0), read_test(), counters(9 + mib, 0)]);
    assert_eq!(rose_by(470), Verdict::Proven);
    assert_ne!(rose_by(450), Verdict::Proven);
    assert_eq!(rose_by(3), Verdict::Blocked);
}

#[test]
fn old_counts_prove_no_later_test() {
    assert_eq!(verdict(&[node(true), counters(9000, 0), read_test()]), Verdict::Ready);
    assert_eq!(verdict(&[node(true), read_test(), counters(9000, 0)]), Verdict::Proven);
}

#[test]
fn a_failed_batch_withholds_the_proof() {
    let batches =
        |errors| format!("Batches : n=6 ok={} err={errors} Avg-Submit-Latency(usec)=9\n", 6 - errors);
    let with = |errors| {
        verdict(&[node(true), counters(0, 0), batches(0), read_test(), counters(512, 0), batches(errors)])
    };
    assert_eq!(with(0), Verdict::Proven);
    assert_eq!(with(2), Verdict::Blocked);
}

#[test]
fn a_reading_that_is_cut_in_its_count_gives_no_rise() {
    let cut = typed("cat /proc/driver/nvidia-fs/stats", "IO stats: Enabled\nReads : n=7300 ok=73\n");
    let report = analyze([node(true), cut, read_test(), counters(7300, 0)].concat());
    assert_eq!(report.summary.verdict, Verdict::Ready);
}

#[test]
fn two_sessions_in_no_order_that_disagree_decide_nothing() {
    let flat = [node(true), counters(3, 0), read_test(), counters(3, 0)].concat();
    let named = |first, second| analyze_files(&[(first, &flat), (second, &proof())]).summary.verdict;
    assert_eq!(named("a.txt", "b.txt"), Verdict::Unknown);
    assert_eq!(named("b.txt", "a.txt"), Verdict::Unknown);
    assert_eq!(named("before.txt", "after.txt"), Verdict::Proven);
    assert_eq!(named("after.txt", "before.txt"), Verdict::Blocked);
}

#[test]
fn a_test_after_the_last_reading_is_not_set_against_it() {
    let before = [node(true), typed("echo 1 > /proc/driver/nvidia-fs/stats", ""), counters(0, 0)].concat();
    let report = analyze_files(&[("before.txt", &before), ("after.txt", &read_test())]);
    assert_eq!(report.summary.verdict, Verdict::Ready);
}

#[test]
fn counts_of_an_unknown_file_prove_no_path_that_only_the_user_names() {
    let lone = typed("gdscheck -p", &gdscheck(true)) + &counters(512, 0);
    assert_eq!(analyze(&lone).summary.verdict, Verdict::Proven);
    let report = Analysis::new().input(Input::bytes("case", lone)).target("/srv/models").run().unwrap();
    assert_eq!(report.summary.verdict, Verdict::Ready);
}

#[test]
fn a_rise_is_credited_to_the_mount_that_was_tested() {
    let mounts = nfs_mount("/mnt/a", "rdma") + &nfs_mount("/mnt/b", "rdma");
    let report = analyze(proof().replace(&nfs_mount("/mnt/a", "rdma"), &mounts));
    assert_eq!(verdict_of(&report, "/mnt/a"), Verdict::Proven);
    assert_eq!(verdict_of(&report, "/mnt/b"), Verdict::Ready);
}

#[test]
fn sparse_reads_prove_a_test_with_statistics_off() {
    let reading = |n: u64| {
        let lines = format!(
            "IO stats: Disabled, peer IO stats: Disabled\nReads : err=0 io_state_err=0\n\
             Sparse Reads : n={n} io=0 holes=0 pages=0\nWrites : err=0 io_state_err=0\n"
        );
        typed("cat /proc/driver/nvidia-fs/stats", &lines)
    };
    assert_eq!(verdict(&[node(true), reading(20), read_test(), reading(532)]), Verdict::Proven);
    assert_eq!(verdict(&[node(true), reading(20), reading(532)]), Verdict::Ready);
}

#[test]
fn a_rise_does_not_clear_the_failure_of_its_own_test() {
    let failed =
        read_test().replace(&result("READ"), "Error: IO failed stopping traffic, fd :9 ret:-5 errno :5\n");
    let before = [node(true), counters(0, 0), failed].concat();
    let report = analyze_files(&[("before.txt", &before), ("after.txt", &counters(200, 0))]);
    assert_ne!(report.summary.verdict, Verdict::Proven);
}

#[test]
fn each_named_pair_of_readings_measures_its_own_test() {
    let with_written = |mib| {
        analyze_files(&[
            ("node.txt", &node(true)),
            ("write-before.txt", &counters(0, 3)),
            ("write.txt", &write_test()),
            ("write-after.txt", &counters(0, mib)),
            ("read-before.txt", &counters(0, mib)),
            ("read.txt", &read_test()),
            ("read-after.txt", &counters(512, mib)),
        ])
    };
    assert_eq!(with_written(515).summary.verdict, Verdict::Proven);
    assert_eq!(with_written(3).summary.verdict, Verdict::Blocked);
}

#[test]
fn a_tiny_rise_proves_no_large_test_whose_result_is_lost() {
    let test =
        typed(&format!("gdsio -f {FILE} -d 0 -w 1 -s 8G -i 1M -x 0 -I 0 | awk '{{print $10}}'"), "3.125\n");
    let rose_by = |mib: u64| verdict(&[node(true), counters(5, 0), test.clone(), counters(5 + mib, 0)]);
    assert_eq!(rose_by(2), Verdict::Ready);
    assert_eq!(rose_by(8192), Verdict::Proven);
}
