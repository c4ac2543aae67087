//! A cap shortens the report, says so, and never changes a verdict.

use gdsdoctor::Verdict;

use crate::support::*;

#[test]
fn every_one_of_400_mounts_on_tcp_is_blocked() {
    let mounts: String = (0..400).map(|n| nfs_mount(&format!("/mnt/p{n}"), "tcp")).collect();
    let report = analyze(format!("NFS : nvfs, compat\n{mounts}"));
    assert_eq!(report.paths.iter().filter(|path| path.verdict == Verdict::Blocked).count(), 400);
    assert_eq!(report.findings.iter().filter(|finding| finding.rule == "nfs-not-rdma").count(), 256);
    assert!(
        report
            .problems
            .iter()
            .any(|problem| problem.message.starts_with("144 more findings of `nfs-not-rdma`"))
    );
}

#[test]
fn a_file_on_a_second_mount_is_not_lost_behind_a_thousand_on_the_first() {
    let refusal = |file: String| {
        let message = format!(
            "cuFileHandleRegister error: GPUDirect Storage not supported on current file filename :{file}"
        );
        logged("09:00:00", 71, "ERROR", &message)
    };
    let first: String = (0..1000).map(|n| refusal(format!("/mnt/site/a/shard{n}/part.bin"))).collect();
    let log = first + &refusal("/mnt/site/b/shard0/part.bin".to_owned());
    let mounts = nfs_mount("/mnt/site/a", "rdma") + &nfs_mount("/mnt/site/b", "rdma");
    let report = analyze_files(&[("mounts", &mounts), ("log", &log)]);
    assert_eq!(verdict_of(&report, "/mnt/site/b"), Verdict::Blocked);
    assert!(report.problems.iter().any(|problem| problem.message.contains("only counted")));
}

#[test]
fn refusals_in_a_thousand_folders_of_no_known_mount_are_one_path() {
    let refusal = |n: u32| {
        let message = "cuFileHandleRegister error: GPUDirect Storage not supported on current file filename";
        logged("09:00:00", 70 + n / 20, "ERROR", &format!("{message} :/data/shard{n}/part.bin"))
    };
    let report = analyze((0..1000).map(refusal).collect::<String>());
    assert_eq!(Vec::from_iter(report.paths.iter().map(|path| path.verdict)), [Verdict::Blocked]);
    assert_eq!(analyze((0..3).map(refusal).collect::<String>()).paths.len(), 3);
}

#[test]
fn a_later_start_is_found_among_a_hundred_logs() {
    let failed = logged("08:00:00", 7, "NOTICE", "running in compatible mode");
    let verdict = |hour: &str| {
        let started =
            |n: u32| logged(&format!("{hour}:00:{:02}", n % 60), 100 + n, "INFO", "driver open invoked");
        let logs = Vec::from_iter((0..100).map(|n| (format!("cufile_{n}.log"), started(n))));
        let files = logs.iter().map(|(name, log)| (&name[..], &log[..])).chain([("cufile.log", &failed[..])]);
        analyze_files(&Vec::from_iter(files)).summary.verdict
    };
    assert_eq!([verdict("07"), verdict("09")], [Verdict::Blocked, Verdict::Unknown]);
}

/// A cufile.log of one process: `first`, and then `lines` lines at TRACE that are no message.
fn traced(first: &str, lines: usize) -> String {
    first.to_owned() + &logged("09:00:01", 71, "TRACE", "buffer looked up, references 2").repeat(lines)
}

#[test]
fn a_log_gives_the_same_findings_held_whole_and_streamed() {
    let weka = "backend/fs1 on /mnt/weka type wekafs (rw,relatime,writecache,num_cores=4)\n";
    let no_addresses = traced("", 50)
        + &logged("09:00:01", 71, "DEBUG", "No valid ip addresses specified for RDMA devices.");
    let only_notice = logged("09:00:00", 71, "NOTICE", "running in compatible mode");
    let rows = ["WekaFS : Supported", "fs.weka.rdma_write_support: false", "IOMMU: Pass-through or enabled"];
    let report = rows.map(|row| logged("09:00:00", 71, "INFO", row)).concat();
    let cases = [
        (no_addresses, "userspace-rdma-unavailable"),
        (only_notice, "verbose-logging-on"),
        (report, "iommu-enabled"),
    ];
    for (first, rule) in cases {
        let [small, large] = [500, 20_000]
            .map(|lines| analyze_files(&[("mounts", weka), ("cufile.log", &traced(&first, lines))]));
        assert!(large.findings.iter().any(|finding| finding.rule == rule), "{rule}");
        assert_eq!(conclusions(&large), conclusions(&small));
    }
}
