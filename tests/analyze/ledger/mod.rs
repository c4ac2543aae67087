//! What the ledger makes of each kind of evidence, and the verdict that follows. Each test pairs a
//! trap with the nearest input that is an honest proof.

mod counters;
mod fallback_off;
mod logs;
mod places;
mod shown;
mod statistics;

use gdsdoctor::{Report, Verdict};

use crate::support::{analyze, nfs_mount};

const FILE: &str = "/mnt/a/probe.bin";

/// A command at a prompt, with its output.
fn typed(command: &str, output: &str) -> String {
    format!("ops@birch-01:~$ {command}\n{output}")
}

/// A node with one RDMA mount, and a route for it.
fn node(allows_fallback: bool) -> String {
    typed("mount -t nfs", &nfs_mount("/mnt/a", "rdma")) + &typed("gdscheck -p", &gdscheck(allows_fallback))
}

fn gdscheck(allows_fallback: bool) -> String {
    format!(
        " GDS release version: 1.13.1.3\n DRIVER CONFIGURATION:\n NVMe : Unsupported\n NFS : Supported\n \
         WekaFS : Unsupported\n CUFILE CONFIGURATION:\n properties.use_compat_mode : {allows_fallback}\n \
         properties.force_compat_mode : false\n Platform verification succeeded\n"
    )
}

/// A reading of the counters, with one request for each MiB.
fn counters(read_mib: u64, written_mib: u64) -> String {
    let lines = format!(
        "IO stats: Enabled, peer IO stats: Disabled\n\
         Reads : n={read_mib} ok={read_mib} err=0 readMiB={read_mib} io_state_err=0\n\
         Writes : n={written_mib} ok={written_mib} err=0 writeMiB={written_mib} io_state_err=0\n"
    );
    typed("cat /proc/driver/nvidia-fs/stats", &lines)
}

/// gdsio's result for 512 MiB. `kind` is `READ` or `WRITE`.
fn result(kind: &str) -> String {
    format!(
        "IoType: {kind} XferType: GPUD Threads: 2 DataSetSize: 524288/524288(KiB) IOSize: 1024(KiB) \
         Throughput: 3.125 GiB/sec, Avg_Latency: 625.0 usecs ops: 512 total_time 0.16 secs\n"
    )
}

fn read_test() -> String {
    typed(&format!("gdsio -f {FILE} -d 0 -w 2 -s 256M -i 1M -x 0 -I 0"), &result("READ"))
}

fn write_test() -> String {
    typed(&format!("gdsio -f {FILE} -d 0 -w 2 -s 256M -i 1M -x 0 -I 1"), &result("WRITE"))
}

/// A session that proves reads by the counters.
fn proof() -> String {
    [node(true), counters(40, 7), read_test(), counters(552, 7)].concat()
}

fn verdict(parts: &[String]) -> Verdict {
    analyze(parts.concat()).summary.verdict
}

/// Each entry as `direction shows ruling`, with the flaw in place of `inadmissible`.
fn rulings(report: &Report) -> Vec<String> {
    let json = serde_json::to_value(report).unwrap();
    let row = |entry: &serde_json::Value| {
        let text = |field: &str| entry[field].as_str();
        let ruling = text("flaw").or(text("ruling")).unwrap();
        format!("{} {} {ruling}", text("direction").unwrap(), text("shows").unwrap())
    };
    json["ledger"].as_array().unwrap().iter().map(row).collect()
}

#[track_caller]
fn assert_ruled(report: &Report, expected: &str) {
    assert!(rulings(report).iter().any(|row| row == expected), "{expected} in {:#?}", rulings(report));
}

fn has_finding(report: &Report, rule: &str) -> bool {
    report.findings.iter().any(|finding| finding.rule == rule)
}
