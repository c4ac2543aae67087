//! cuFile's own counts for one process.

use super::*;

/// The statistics of a process that made 90 reads, some of them through POSIX.
fn statistics(pid: u32, posix: u64, other_rows: &str) -> String {
    let text = format!(
        "cuFile STATS VERSION : 8\nGLOBAL STATS:\nRead: ok = 90 err = 0\nWrite: ok = 0 err = 0\n{other_rows}\
         PER_GPU STATS:\nGPU 0 Read: bw=1.5 util(%)=40 n=90 posix={posix} unalign=0 dr=0 r_sparse=0 r_inline=0 \
         err=0 MiB=90 Write: bw=0 util(%)=0 n=0 posix=0 unalign=0 dr=0 err=0 MiB=0 BufRegister: n=1 err=0 \
         free=0 MiB=1\n"
    );
    typed(&format!("gds_stats -p {pid} -l 3"), &text)
}

#[test]
fn a_clean_process_does_not_clear_one_beside_it() {
    assert_eq!(verdict(&[node(true), statistics(71, 0, "")]), Verdict::Proven);
    let report = analyze([node(true), statistics(70, 90, ""), statistics(71, 0, "")].concat());
    assert_eq!(report.summary.verdict, Verdict::Blocked);
    let fallback = report.findings.iter().find(|found| found.rule == "posix-io-observed").unwrap();
    assert!(!fallback.evidence.is_empty());
    assert!(fallback.evidence.iter().all(|quote| quote.text.contains("posix=90")), "{:?}", fallback.evidence);
}

#[test]
fn a_process_after_a_remount_clears_one_before_it() {
    let remount = typed("sudo mount -o remount /mnt/a", "");
    let start = typed("./train &", "");
    let parts = [node(true), statistics(70, 90, ""), remount, start, statistics(71, 0, "")];
    assert_eq!(verdict(&parts), Verdict::Proven);
}

#[test]
fn node_wide_counts_never_outweigh_a_count_of_fallback() {
    let parts = [node(true), statistics(70, 90, ""), counters(0, 0), read_test(), counters(512, 0)];
    assert_eq!(verdict(&parts), Verdict::Blocked);
}

#[test]
fn posix_batches_are_fallback() {
    let rows =
        |ok| format!("PosixBatchEnqueued: ok = {ok} err = 0\nPosixBatchProcessed: ok = {ok} err = 0\n");
    assert_eq!(verdict(&[node(true), statistics(70, 0, &rows(0))]), Verdict::Proven);
    assert_eq!(verdict(&[node(true), statistics(70, 0, &rows(64))]), Verdict::Blocked);
}

#[test]
fn a_test_does_not_clear_a_process_that_is_still_running() {
    assert_eq!(verdict(&[node(false), statistics(70, 90, ""), read_test()]), Verdict::Blocked);
}
