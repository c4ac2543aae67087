//! A proof holds for the machine, the container and the mount that it was made on.

use super::*;
use crate::support::analyze_files;

/// What `node` and the tests print, at a prompt that names no host.
fn bare(session: &str) -> String {
    session.replace("ops@birch-01:~$", "$")
}

#[test]
fn the_host_s_settings_prove_no_test_elsewhere() {
    let through = |wrapper: &str| {
        verdict(&[bare(&node(false)), bare(&read_test()).replace("$ ", &format!("$ {wrapper}"))])
    };
    assert_eq!(through(""), Verdict::Proven);
    for wrapper in ["kubectl exec train-0 -- ", "docker run --rm --gpus all trainer ", "ssh birch-07 "] {
        assert_ne!(through(wrapper), Verdict::Proven, "{wrapper}");
    }
}

#[test]
fn a_script_may_bring_its_own_settings() {
    assert_eq!(verdict(&[node(false), typed("./bench.sh", &result("READ"))]), Verdict::Ready);
}

#[test]
fn a_backup_of_the_config_is_not_the_one_in_force() {
    let strict = "{ \"properties\": { \"allow_compat_mode\": false } }\n";
    let session = typed("gdscheck -p | grep NFS", " NFS : Supported\n") + &read_test();
    let named = |name| analyze_files(&[(name, strict), ("session.txt", &session)]).summary.verdict;
    assert_eq!(named("cufile.json"), Verdict::Proven);
    assert_eq!(named("cufile.json.bak"), Verdict::Ready);
}

#[test]
fn a_proof_is_not_of_a_later_mount() {
    let remount =
        |point: &str| typed(&format!("sudo mount -o proto=rdma filer.example.net:/vol/b {point}"), "");
    assert_eq!(verdict(&[proof(), remount("/mnt/a")]), Verdict::Ready);
    assert_eq!(verdict(&[proof(), remount("/mnt/b")]), Verdict::Proven);
}

#[test]
fn node_wide_counters_prove_no_container_that_has_a_host_s_prompt() {
    let root = "overlay on / type overlay (rw,lowerdir=/var/lib/docker/overlay2/l/Q,upperdir=/u)\n";
    let entered = node(true) + &typed("enroot start trainer", "");
    for session in [
        typed("mount", root) + &proof(),
        entered + &proof(),
        proof().replace("birch-01", "job-5c7d9b6f4-kq2zt"),
    ] {
        assert_ne!(analyze(&session).summary.verdict, Verdict::Proven, "{session}");
    }
}

#[test]
fn two_machines_files_are_no_pair_of_readings() {
    let (zero, risen, test) = (bare(&counters(0, 0)), bare(&counters(512, 0)), bare(&read_test()));
    let with_second = |after: &str| {
        let report = analyze_files(&[
            ("elm-01-gdscheck.txt", &gdscheck(true)),
            ("elm-02-gdscheck.txt", &gdscheck(true)),
            ("elm-01-before.txt", &zero),
            ("elm-01-gdsio.txt", &test),
            ("elm-01-after.txt", &risen),
            ("elm-02-before.txt", &zero),
            ("elm-02-gdsio.txt", &test),
            ("elm-02-after.txt", after),
        ]);
        report.summary.verdict
    };
    assert_eq!(with_second(&risen), Verdict::Proven);
    assert_eq!(with_second(&zero), Verdict::Blocked);
}

#[test]
fn a_loop_over_hosts_gives_no_rise() {
    let output =
        [counters(0, 0), counters(512, 0)].map(|reading| reading.split_once('\n').unwrap().1.to_owned());
    let session =
        typed("for h in elm-01 elm-02; do ssh $h cat /proc/driver/nvidia-fs/stats; done", &output.concat());
    assert_ne!(analyze(session).summary.verdict, Verdict::Proven);
}

#[test]
fn a_pod_s_settings_end_with_the_pod() {
    let in_pod = |session: &str| bare(session).replace("$ ", "$ kubectl exec train-0 -- ");
    let between = |command| {
        verdict(&[in_pod(&node(false)), format!("$ kubectl {command} pod train-0\n"), in_pod(&read_test())])
    };
    assert_eq!(between("label"), Verdict::Proven);
    assert_eq!(between("delete"), Verdict::Ready);
}

#[test]
fn lettered_machines_files_are_no_pair_of_readings() {
    let named = |first, second| {
        let (zero, risen) = (bare(&counters(0, 0)), bare(&counters(512, 0)));
        analyze_files(&[("node.txt", &bare(&node(true))), (first, &zero), (second, &risen)]).summary.verdict
    };
    assert_eq!(named("stats-a.txt", "stats-b.txt"), Verdict::Proven);
    assert_ne!(named("h200-a-stats.txt", "h200-b-stats.txt"), Verdict::Proven);
}

#[test]
fn a_failure_on_an_unnamed_file_withholds_the_proof_of_a_path_that_was_not_asked_about() {
    let session =
        proof() + &typed("mount -t nfs", &(nfs_mount("/mnt/a", "rdma") + &nfs_mount("/mnt/b", "rdma")));
    let refusal = " 03-02-2026 09:00:00:5 [pid=71 tid=71] ERROR  cufio:9 cuFileHandleRegister error, file checks failed\n";
    let proven_paths = |text: String| {
        let report = gdsdoctor::Analysis::new()
            .input(gdsdoctor::Input::bytes("case", text))
            .target("/mnt/b")
            .run()
            .unwrap();
        report.paths.iter().filter(|path| path.verdict == Verdict::Proven).count()
    };
    assert_eq!(proven_paths(session.clone()), 1);
    assert_eq!(proven_paths(session + &typed("cat cufile.log", refusal)), 0);
}

#[test]
fn a_cut_reading_is_not_the_earlier_for_lacking_lines() {
    let (before, test) = (bare(&counters(0, 9000)), bare(&read_test()));
    let after = bare(&counters(512, 9000));
    let after = after.split("Writes").next().unwrap();
    let files = [("a.txt", &bare(&node(true))[..]), ("b.txt", after), ("c.txt", &test), ("d.txt", &before)];
    assert_eq!(analyze_files(&files).summary.verdict, Verdict::Proven);
}

#[test]
fn a_reading_before_a_test_opens_the_series_in_another_file() {
    let session = [node(true), counters(40, 0), read_test()].concat();
    let series = [counters(552, 0), counters(552, 0)].concat();
    assert_eq!(analyze_files(&[("a.txt", &session), ("b.txt", &series)]).summary.verdict, Verdict::Proven);
}
