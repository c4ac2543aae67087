//! Ways in which a bundle can look proven without being so.

use gdsdoctor::Verdict;

use crate::support::*;

const SESSION: &str = include_str!("../../samples/proven-node/session.txt");

fn verdict(text: &str) -> Verdict {
    assert_ne!(text, SESSION, "the change matched nothing");
    analyze(text).summary.verdict
}

fn without(word: &str) -> String {
    SESSION.lines().filter(|line| !line.contains(word)).map(|line| format!("{line}\n")).collect()
}

#[test]
fn the_whole_session_is_proof() {
    assert_eq!(analyze(SESSION).summary.verdict, Verdict::Proven);
}

#[test]
fn gdsio_saying_gpud_is_not_proof() {
    assert_eq!(verdict(&without("MiB=")), Verdict::Ready);
}

#[test]
fn counters_that_stand_still_are_not_proof() {
    let still = regex::Regex::new(r"\b(n|ok|readMiB|writeMiB)=\d+").unwrap().replace_all(SESSION, "$1=7");
    assert_ne!(verdict(&still), Verdict::Proven);
}

#[test]
fn a_tcp_mount_is_never_proven() {
    assert_ne!(verdict(&SESSION.replace("proto=rdma", "proto=tcp")), Verdict::Proven);
}

#[test]
fn proof_for_one_mount_says_nothing_of_another() {
    let other = "filer.example.net:/vol/b on /mnt/b type nfs (rw,vers=3,hard,proto=rdma,port=20049)\n";
    let session = SESSION.replacen(
        "filer.example.net:/vol/corpus on",
        &format!("{other}filer.example.net:/vol/corpus on"),
        1,
    );
    let input = gdsdoctor::Input::bytes("session", session);
    let report = gdsdoctor::Analysis::new().input(input).target("/mnt/b").run().unwrap();
    assert_eq!(report.summary.verdict, Verdict::Ready);
}

#[test]
fn the_rdma_cgroup_is_no_data_path() {
    let report = analyze("cgroup on /sys/fs/cgroup/rdma type cgroup (rw,nosuid,rdma)\n");
    assert_eq!(report.summary.verdict, Verdict::Unknown);
    assert!(report.findings.is_empty());
}

#[test]
fn another_job_s_counts_do_not_prove_a_test_in_memory() {
    assert_ne!(verdict(&SESSION.replace("-D /mnt/corpus/", "-D /dev/shm/")), Verdict::Proven);
}
