//! The ledger as readers meet it, and what a team's rule can add to it.

use super::*;
use crate::support::{run, write};

fn write_fell_back() -> String {
    [node(true), counters(0, 0), write_test(), counters(0, 0), read_test(), counters(512, 0)].concat()
}

#[test]
fn explain_lists_each_measurement_with_its_ruling() {
    let shown = run(&["explain", "direct-io-observed", "-"], &write_fell_back()).out;
    let ledger = &shown[shown.find("direct-io-observed in node").unwrap()..];
    insta::with_settings!({snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!("ledger-explained", ledger);
    });
}

#[test]
fn the_sign_off_agrees_with_the_verdict() {
    for (session, is_proven) in [(proof(), true), (write_fell_back(), false)] {
        let report = run(&["analyze", "-"], &session).out;
        assert_eq!(report.starts_with("# GDS diagnosis: PROVEN"), is_proven);
        assert_eq!(report.contains("FAIL"), !is_proven, "{report}");
    }
}

#[test]
fn a_team_s_rule_that_proves_only_supports() {
    let folder = tempfile::tempdir().unwrap();
    let rule = include_str!("trusted-mount.yml");
    write(&folder, "trusted-mount.yml", rule);
    let mount = nfs_mount("/mnt/a", "rdma");
    let verdict_with = |options: &[&str]| {
        let json = run(&[&["analyze", "-", "--format", "json"], options].concat(), &mount).out;
        serde_json::from_str::<Report>(&json).unwrap().summary.verdict
    };
    assert_eq!(verdict_with(&[]), Verdict::Unknown);
    assert_eq!(verdict_with(&["--rules", folder.path().to_str().unwrap()]), Verdict::Ready);
}
