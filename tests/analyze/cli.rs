//! Exit codes, errors, and the options that change a result.

use crate::support::*;

fn code(line: &str) -> i32 {
    run(&line.split(' ').collect::<Vec<_>>(), "").code
}

#[test]
fn exit_codes() {
    for (line, expected) in [
        ("analyze samples/proven-node --require proven", 0),
        ("analyze samples/silent-fallback", 1),
        ("analyze samples/silent-fallback --fail-on never", 0),
        ("analyze samples/silent-fallback --fail-on never --require ready", 1),
        ("analyze samples/proven-node --expect-nodes 2", 1),
        ("analyze samples/proven-node --format pdf", 2),
        ("analyze samples/absent", 2),
        ("explain no-such-rule", 2),
    ] {
        assert_eq!(code(line), expected, "{line}");
    }
}

#[test]
fn errors_name_their_cause() {
    assert!(run(&["analyze", "samples/absent"], "").err.contains("samples/absent"));
    assert!(run(&["analyze", "-"], "a shopping list\n").err.contains("nothing was recognised"));
    assert!(run(&["explain", "nfs-not-rmda"], "").err.contains("nfs-not-rdma"));
}

#[test]
fn a_waiver_holds_until_it_expires() {
    let folder = tempfile::tempdir().unwrap();
    for (expires, expected) in [("2999-01-01", 0), ("2001-01-01", 1)] {
        let waiver =
            format!("[[waiver]]\nrule = 'nfs-not-rdma'\nreason = 'home folders'\nexpires = {expires}\n");
        let outcome = run(&["analyze", "-", "--config", &write(&folder, "c.toml", &waiver)], TCP_MOUNT);
        assert_eq!(outcome.code, expected, "{}", outcome.err);
        assert!(outcome.out.contains("BLOCKED"), "a waiver must not change the verdict");
    }
}

#[test]
fn a_misspelt_rule_in_the_config_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let config = write(&folder, "c.toml", "[severity]\nnfs-not-rmda = 'info'\n");
    let outcome = run(&["analyze", "-", "--config", &config], TCP_MOUNT);
    assert_eq!(outcome.code, 2);
    assert!(outcome.err.contains("nfs-not-rdma"));
}

#[test]
fn a_baseline_fails_only_what_is_new() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = write(&folder, "b.json", &run(&["analyze", "-", "--format", "json"], TCP_MOUNT).out);
    assert_eq!(run(&["analyze", "-", "--baseline", &baseline], TCP_MOUNT).code, 0);
    let worse = format!("{TCP_MOUNT}{}", TCP_MOUNT.replace("/a", "/b"));
    assert_eq!(run(&["analyze", "-", "--baseline", &baseline, "--path", "/mnt/b"], &worse).code, 1);
}

#[test]
fn a_later_observation_supersedes_an_earlier_one() {
    let folder = tempfile::tempdir().unwrap();
    let fixed = write(&folder, "after.txt", &TCP_MOUNT.replace("tcp", "rdma"));
    assert_eq!(run(&["analyze", "-"], TCP_MOUNT).code, 1);
    assert_eq!(run(&["analyze", "-", "--then", &fixed], TCP_MOUNT).code, 0);
}

#[test]
fn a_template_sees_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let template = write(&folder, "t.j2", "{{ report.summary.cause }}");
    assert_eq!(run(&["analyze", "-", "--template", &template], TCP_MOUNT).out.trim(), "nfs-not-rdma");
}

const OWN_RULE: &str = "\
id: site-quota
title: Over quota
severity: warning
messages:
  full: {from: cufile, text: [quota is spent]}
when:
  - log.full
message: The quota is spent.
why: Writes fail.
fix: Raise it.
";
const QUOTA_LOG: &str = " 09-11-2026 14:02:51:7 [pid=1 tid=1] ERROR  cufio:1 the quota is spent\n";

#[test]
fn an_own_rule_can_declare_a_log_message() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "site-quota.yaml", OWN_RULE);
    let outcome = run(&["analyze", "-", "--rules", folder.path().to_str().unwrap()], QUOTA_LOG);
    assert!(outcome.out.contains("The quota is spent."), "{}", outcome.err);
}

#[test]
fn a_broken_rule_is_shown_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "site-quota.yaml", &OWN_RULE.replace("log.full", "log.ful"));
    let outcome = run(&["analyze", "-", "--rules", folder.path().to_str().unwrap()], QUOTA_LOG);
    assert_eq!(outcome.code, 2);
    assert!(outcome.err.contains("site-quota.yaml:7"), "{}", outcome.err);
}

#[test]
fn secrets_are_in_no_output() {
    let paste = "\
ml@n1:~$ env
HF_TOKEN=hush1
NVIDIA_GDS=enabled
ml@n1:~$ mount
filer:/a on /mnt/a type nfs (rw,vers=3,password=hush2,proto=tcp)
ml@n1:~$ API_KEY=hush3 gdsio -D /mnt/a -d 0 -w 1 -s 1G -i 1M -x 0 -I 0
file register error: GPUDirect Storage not supported on current file
my password is hush4
";
    let formats = ["markdown", "text", "json", "html", "junit", "csv"];
    let reports = formats.map(|format| run(&["analyze", "-", "--format", format], paste).out);
    for output in reports.into_iter().chain([run(&["facts", "-"], paste).out]) {
        assert!(output.contains("/mnt/a") && !output.contains("hush"), "{output}");
    }
}

#[test]
fn a_remount_makes_the_old_fallback_history() {
    let folder = tempfile::tempdir().unwrap();
    for (proto, verdict) in [("rdma", "READY"), ("tcp", "BLOCKED")] {
        let row =
            format!("filer.example.net:/vol/corpus on /mnt/corpus type nfs (rw,vers=3,proto={proto})\n");
        let outcome =
            run(&["analyze", "samples/silent-fallback", "--then", &write(&folder, "reply", &row)], "");
        assert!(outcome.out.lines().next().unwrap().contains(verdict), "{}", outcome.out);
    }
}

#[test]
fn a_rule_that_the_config_also_names_is_loaded_once() {
    let folder = tempfile::tempdir().unwrap();
    let tests = format!("tests:\n  - {{name: spent, expect: warning, input: {QUOTA_LOG:?}}}\n");
    let rule = write(&folder, "site-quota.yaml", &format!("{OWN_RULE}{tests}"));
    let outcome = run(&["test", &rule, "--config", &write(&folder, "c.toml", "rules = ['.']")], "");
    assert_eq!(outcome.out, "1 passed, 0 failed\n", "{}", outcome.err);
}

#[test]
fn explain_answers_for_a_code_and_for_a_line() {
    let explain = |query| run(&["explain", query], "");
    assert!(explain("-5016").out.starts_with("# cuFile error 5016"));
    let answer =
        explain("ERROR  cufio-fs:79 mount option not found in mount table data device: /dev/nvme0n1").out;
    assert!(answer.contains("data=ordered") && !answer.contains("sysfs"), "{answer}");
    assert_eq!(explain("the moon is full").code, 2);
}
