//! A test that succeeds with fallback off.

use super::*;

fn config(path: &str, allows_fallback: bool) -> String {
    typed(
        &format!("cat {path}"),
        &format!("{{ \"properties\": {{ \"allow_compat_mode\": {allows_fallback} }} }}\n"),
    )
}

#[test]
fn the_setting_must_be_in_force() {
    assert_eq!(verdict(&[node(false), read_test()]), Verdict::Proven);
    let report = analyze([node(false), typed("sudo vi /etc/cufile.json", ""), read_test()].concat());
    assert_eq!(report.summary.verdict, Verdict::Ready);
    assert_ruled(&report, "reads direct config-not-in-force");
}

#[test]
fn a_copy_of_the_file_is_no_edit() {
    let backup = typed("cp /etc/cufile.json /tmp/cufile.json.bak", "");
    assert_eq!(verdict(&[node(false), backup, read_test()]), Verdict::Proven);
}

#[test]
fn an_exported_config_takes_the_place_of_the_default() {
    let export = || typed("export CUFILE_ENV_PATH_JSON=/srv/job.json", "");
    assert_eq!(verdict(&[node(false), export(), read_test()]), Verdict::Ready);
    assert_eq!(
        verdict(&[node(true), config("/srv/job.json", false), export(), read_test()]),
        Verdict::Proven
    );
    assert_eq!(verdict(&[node(true), config("/srv/job.json", false), read_test()]), Verdict::Ready);
}

#[test]
fn sudo_drops_the_export() {
    let export = typed("export CUFILE_ENV_PATH_JSON=/srv/job.json", "");
    let test = read_test().replace("$ gdsio", "$ sudo gdsio");
    assert_eq!(verdict(&[node(true), config("/srv/job.json", false), export, test]), Verdict::Ready);
}

#[test]
fn the_variable_that_forbids_fallback_is_not_trusted() {
    let test = read_test().replace("$ gdsio", "$ CUFILE_ALLOW_COMPAT_MODE=false gdsio");
    assert_eq!(verdict(&[node(true), test]), Verdict::Ready);
}

#[test]
fn a_job_file_must_ask_for_gpu_memory() {
    let job = |memory: u8| {
        let text =
            format!("[global]\nname=x\nxfer_type=0\nmem_type={memory}\nrw=read\n[job1]\nfilename={FILE}\n");
        typed("cat probe.gdsio", &text)
    };
    let run = || typed("gdsio probe.gdsio", &result("READ"));
    assert_eq!(verdict(&[node(false), job(0), run()]), Verdict::Proven);
    assert_eq!(verdict(&[node(false), job(2), run()]), Verdict::Ready);
    assert_ruled(&analyze(node(false) + &run()), "reads direct memory-not-shown");
}

#[test]
fn a_relative_path_names_another_file_after_cd() {
    let after = |command| {
        let export = typed("export CUFILE_ENV_PATH_JSON=./job.json", "");
        verdict(&[node(true), export, config("job.json", false), typed(command, ""), read_test()])
    };
    assert_eq!(after("date"), Verdict::Proven);
    assert_eq!(after("cd ../bench"), Verdict::Ready);
}

#[test]
fn a_proposed_file_is_not_the_installed_one() {
    let session = typed("mount -t nfs", &nfs_mount("/mnt/a", "rdma")) + &read_test();
    let attached = |name| {
        let strict = "{ \"properties\": { \"allow_compat_mode\": false } }\n";
        crate::support::analyze_files(&[("session.txt", &session), (name, strict)]).summary.verdict
    };
    assert_eq!(attached("etc/cufile.json"), Verdict::Proven);
    assert_ne!(attached("proposed/cufile.json"), Verdict::Proven);
}
