//! What the script gathers besides the tools' output, and how it copes with a dead mount.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use gdsdoctor::Severity;

use crate::machine::*;

fn write(machine: &Machine, path: &str, text: &str) {
    fs::create_dir_all(machine.path(path).parent().unwrap()).unwrap();
    fs::write(machine.path(path), text).unwrap();
}

/// Stands in for a dead mount, which a test cannot make: the script's look-up in the folder blocks,
/// and so does a program that is found in it.
fn kill_folder(machine: &Machine, folder: &str) {
    write(machine, &format!("{folder}/grep"), "#!/bin/sh\nexec sleep 600\n");
    fs::set_permissions(machine.path(folder).join("grep"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(Command::new("mkfifo").arg(machine.path(folder).join("dead")).status().unwrap().success());
    let (script, look_up) = (machine.read("collect.sh"), r#"[ -e "$1/.gdsdoctor-$$" ]"#);
    assert!(script.contains(look_up));
    write(machine, "collect.sh", &script.replace(look_up, r#"[ ! -p "$1/dead" ] || : <"$1/dead""#));
}

#[test]
fn starts_on_a_dead_mount_in_every_shell() {
    for machine in Machine::for_each_shell() {
        kill_folder(&machine, "nas");
        let (nas, out) = (machine.path("nas"), machine.path("out.tar.gz"));
        let mut command = machine.command(&["--timeout", "3", "--tools", ".", "-o", out.to_str().unwrap()]);
        let output = command.current_dir(&nas).env("TMPDIR", &nas).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        assert!(stderr(&output).contains("does not respond") && !stderr(&output).contains("timed out"));
        assert!(analyze(&out).artifacts.iter().any(|artifact| artifact.kind == "gdscheck"));
        assert_eq!(fs::read_dir(&nas).unwrap().count(), 2);
    }
}

#[test]
fn refuses_to_write_on_a_dead_mount() {
    let machine = Machine::new();
    kill_folder(&machine, "nas");
    let output = machine.command(&["--timeout", "1", "-o", "nas/out.tar.gz"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(stderr(&output).contains("choose another place"));
}

#[test]
fn its_own_gdscheck_gets_its_own_log() {
    let machine = Machine::new();
    let report = machine.collect(&[], &[("GDSCHECK_LOGS", "ERROR  cufio:1 the moon is in the wrong place")]);
    let finding = report.findings.iter().find(|finding| finding.rule == "unrecognised-log-errors").unwrap();
    assert!(finding.evidence[0].file.ends_with("node/gdscheck-log.txt"));
}

#[test]
fn that_log_does_not_make_the_applications_history() {
    let machine = Machine::new();
    let logged = " 05-03-2026 09:00:00:20 [pid=71 tid=71] NOTICE  cufio-drv:1 running in compatible mode\n";
    write(&machine, "job.log", logged);
    let modes =
        [("CUFILE_LOGFILE_PATH", "job.log"), ("GDSCHECK_LOGS", "INFO   0:1 nvidia_fs driver open invoked")];
    let report = machine.collect(&[], &modes);
    let finding = report.findings.iter().find(|finding| finding.rule == "compat-mode-active").unwrap();
    assert_eq!(finding.severity, Severity::Warning);
    assert_eq!(machine.read("job.log"), logged);
}

#[test]
fn reads_the_state_of_the_kernel() {
    let machine = Machine::new();
    let connection = "sys/kernel/sunrpc/xprt-switches/switch-0";
    for (path, text) in [
        (&format!("{connection}/xprt_switch_info")[..], "num_xprts=1\nqueue_len=2\n\0"),
        (&format!("{connection}/xprt-0-rdma/dstaddr"), "192.0.2.9\n\0"),
        (&format!("{connection}/xprt-0-rdma/xprt_state"), "state=    BOUND\n\0"),
        ("sys/kernel/iommu_groups/4/type", "identity\n"),
        ("sys/block/nvme1n1/metadata_bytes", "8\n"),
        ("sys/block/nvme1c1n1/device/transport", "tcp\n"),
        ("proc/fs/ext4/nvme1n1/options", "rw\nstripe=0\ndata=writeback\ninode_readahead_blks=32\n"),
        (
            "proc/self/mountinfo",
            &(machine.read("proc/self/mountinfo") + "31 20 259:1 / /sets rw - ext4 /dev/nvme1n1 rw\n"),
        ),
    ] {
        write(&machine, path, text);
    }
    let report = machine.collect(&[], &[]);
    for rule in [
        "nfs-server-not-responding",
        "iommu-enabled",
        "nvme-integrity-metadata",
        "nvmeof-not-rdma",
        "ext4-data-ordered-missing",
    ] {
        assert!(report.findings.iter().any(|finding| finding.rule == rule), "{rule}");
    }
    assert!(machine.bundle_text().contains("/dev/nvidia-fs0 opens"));
}
