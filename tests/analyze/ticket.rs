//! A case over time, and the reply to it.

use gdsdoctor::{Analysis, Format, Input, Report, Verdict};

use crate::support::{
    analyze, analyze_files, conclusions, nfs_mount, run, sample, scopes, tar, verdicts, write,
};

const ON_TCP: &str = "[root@ash-01 ~]# mount | grep corpus\n\
    filer.example.net:/vol/corpus on /mnt/corpus type nfs (rw,vers=3,hard,proto=tcp)\n[root@ash-01 ~]#\n";

fn proof() -> String {
    std::fs::read_to_string("samples/proven-node/session.txt").unwrap()
}

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("> {line}\n")).collect()
}

fn in_rounds(rounds: &[&str]) -> Report {
    let add = |analysis: Analysis, (at, text)| analysis.then(Input::bytes(format!("round-{at}.txt"), text));
    rounds.iter().enumerate().fold(Analysis::new(), add).run().unwrap()
}

/// A reply on one line, so that a test does not depend on where it is folded.
fn reply(report: &Report) -> String {
    report.render(Format::Reply).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn changes(report: &Report) -> Vec<String> {
    let json = serde_json::to_value(report).unwrap();
    let errors =
        json["changes"]["findings"].as_array().unwrap().iter().filter(|change| change["severity"] == "error");
    errors.map(|change| format!("{} {}", change["state"], change["rule"]).replace('"', "")).collect()
}

fn without_devices(pod: &str) -> String {
    format!(
        "$ kubectl -n ml exec {pod} -- sh -c 'ls -l /dev/nvidia-fs*'\n\
         ls: cannot access '/dev/nvidia-fs*': No such file or directory\n$\n"
    )
}

fn with_nfs(pod: &str) -> String {
    let gdscheck = std::fs::read_to_string("samples/silent-fallback/gdscheck.txt").unwrap();
    let devices: String = (0..16).map(|at| format!("/dev/nvidia-fs{at}\n")).collect();
    let exec = format!("$ kubectl -n ml exec {pod} --");
    format!("{exec} sh -c 'ls /dev/nvidia-fs*'\n{devices}{exec} gdscheck -p\n{gdscheck}$\n")
}

#[test]
fn a_reply_is_later_than_what_it_quotes_in_every_client() {
    let outlook =
        |text: &str| format!("From: Support\nSent: 2 March 2026 09:00\nTo: Customer\nSubject: GDS\n\n{text}");
    let attributed = |text: &str| format!("On Mon, 2 Mar 2026 at 09:00, Support wrote:\n{}", quoted(text));
    let german = |text: &str| format!("Am 02.03.2026 um 09:00 schrieb Support:\n{}", quoted(text));
    for below in [&outlook as &dyn Fn(&str) -> String, &attributed, &german] {
        let broken = analyze(format!("Slow again.\n\n{ON_TCP}\n{}", below(&proof())));
        assert_eq!(broken.summary.cause.as_deref(), Some("nfs-not-rdma"));
        assert_eq!(changes(&broken), ["new nfs-not-rdma"]);
        let mended = analyze(format!("Better.\n\n{}\n{}", proof(), below(ON_TCP)));
        assert_eq!(mended.summary.verdict, Verdict::Proven);
        assert_eq!(changes(&mended), ["fixed nfs-not-rdma"]);
    }
}

#[test]
fn folders_that_are_named_after_days_are_rounds() {
    let (early, late) = ("2026-03-02/t.txt", "2026-03-09/t.txt");
    assert_eq!(analyze_files(&[(early, ON_TCP), (late, &proof())]).summary.verdict, Verdict::Proven);
    assert_eq!(analyze_files(&[(early, &proof()), (late, ON_TCP)]).summary.verdict, Verdict::Blocked);
}

#[test]
fn a_quotation_of_another_file_is_no_second_observation() {
    let thanks = format!("Thanks.\n\nOn Mon, 2 Mar 2026 at 09:00, Customer wrote:\n{}", quoted(&proof()));
    assert_eq!(
        conclusions(&analyze_files(&[("a.txt", &proof()), ("b.txt", &thanks)])),
        conclusions(&analyze(proof()))
    );
}

#[test]
fn a_redacted_thread_keeps_its_order() {
    let folder = tempfile::tempdir().unwrap();
    for heading in
        ["On Mon, 2 Mar 2026 at 09:00, Support wrote:", "From: Support\nSent: 2 March 2026 09:00\n"]
    {
        let mail =
            write(&folder, "mail.txt", &format!("Slow again.\n\n{ON_TCP}\n{heading}\n{}", quoted(&proof())));
        let copy = folder.path().join(format!("copy-{}.tar.gz", heading.len()));
        assert_eq!(run(&["redact", &mail, "-o", copy.to_str().unwrap()], "").code, 0);
        let report = Analysis::new().input(Input::path(&copy)).run().unwrap();
        assert_eq!(report.summary.cause.as_deref(), Some("nfs-not-rdma"), "{heading}");
    }
}

#[test]
fn a_pod_that_was_submitted_again_is_history() {
    for (old, new) in
        [("tune-0-0", "tune-1-0"), ("tune-6c9f7d8b54-x2lqp", "tune-7b8d6f5c49-mm4zt"), ("tune", "tune-v2")]
    {
        let report = in_rounds(&[&without_devices(old), &with_nfs(new)]);
        assert_eq!(report.summary.verdict, Verdict::Ready, "{old}");
        assert_eq!(changes(&report), ["fixed gds-devices-missing"], "{old}");
        let text = report.render(Format::Markdown).replace('\n', " ");
        assert!(text.contains(&format!("It is assumed that pod ml/{new} replaced pod ml/{old}")), "{text}");
    }
}

#[test]
fn a_replica_or_another_workload_replaces_nothing() {
    let elsewhere = with_nfs("tune-1-0").replace("-n ml", "-n test");
    for later in [with_nfs("tune-0-1"), with_nfs("serve-1-0"), elsewhere] {
        assert_eq!(in_rounds(&[&without_devices("tune-0-0"), &later]).summary.verdict, Verdict::Blocked);
    }
    let together = without_devices("tune-0-0") + &with_nfs("tune-1-0");
    assert_eq!(in_rounds(&[&together, &proof()]).summary.verdict, Verdict::Blocked);
}

#[test]
fn a_fault_is_fixed_only_if_the_new_pod_shows_it() {
    let still = in_rounds(&[&without_devices("tune-0-0"), &without_devices("tune-1-0")]);
    assert_eq!(changes(&still), ["open gds-devices-missing"]);
    let variable = "$ kubectl -n ml exec tune-1-0 -- env\nNVIDIA_GDS=enabled\n$\n";
    let unseen = in_rounds(&[&(without_devices("tune-0-0") + &proof()), variable]);
    assert_eq!(changes(&unseen), ["unconfirmed gds-devices-missing"]);
    assert_eq!(unseen.summary.verdict, Verdict::Unknown);
}

#[test]
fn a_complaint_about_a_pod_is_not_answered_for_the_node() {
    let report = analyze(format!("Our pod ml/tune-0 is slow, but the node is fine.\n\n{}", proof()));
    assert_eq!(report.summary.verdict, Verdict::Proven);
    let text = reply(&report);
    assert!(text.starts_with("GDS diagnosis: UNKNOWN in pod ml/tune-0 "), "{text}");
    assert!(text.contains("sh collect.sh --pod ml/tune-0 ") && !text.contains("proven"), "{text}");
    assert!(text.contains("kubectl -n ml exec tune-0 -- sh -c 'ls -l /dev/nvidia-fs*'"), "{text}");
}

#[test]
fn a_complaint_about_another_mount_gets_that_mount_s_fix() {
    let other = ON_TCP.replace("corpus", "scratch");
    let text = reply(&analyze(format!("Our reads from /mnt/scratch are slow.\n\n{other}{}", proof())));
    assert!(text.starts_with("GDS diagnosis: BLOCKED for /mnt/scratch "), "{text}");
    assert!(text.contains("proto=rdma"), "{text}");
}

#[test]
fn a_guessed_fix_waits_for_what_decides_it() {
    let text = reply(&analyze(without_devices("tune-0")));
    assert!(text.contains("--pod ml/tune-0 ") && text.contains("get clusterpolicies"), "{text}");
    assert!(!text.contains("ls -l") && !text.contains("NVIDIA_GDS"), "{text}");
}

#[test]
fn a_mail_with_no_output_gets_a_reply_and_no_other_report() {
    let mail = "Hello, our GDS jobs have been slow since Monday.\n";
    let answered = run(&["analyze", "-", "--format", "reply"], mail);
    assert_eq!(answered.code, 0);
    assert!(answered.out.contains("    sudo sh collect.sh\n"), "{}", answered.out);
    assert!(answered.err.contains("collect --print-script"), "{}", answered.err);
    assert_ne!(run(&["analyze", "-"], mail).code, 0);
    assert_ne!(run(&["analyze", "-", "--format", "reply"], "\n").code, 0);
}

#[test]
fn a_reply_that_is_quoted_back_is_no_evidence() {
    for earlier in [analyze(ON_TCP), analyze(without_devices("tune-0")), analyze(tar(&sample("two-pods")))] {
        let sent = quoted(&earlier.render(Format::Reply));
        let report = analyze(format!("{}\nOn Mon, 2 Mar 2026 at 09:00, Support wrote:\n{sent}", proof()));
        assert_eq!(conclusions(&report), conclusions(&analyze(proof())));
        assert_eq!(reply(&report), reply(&analyze(proof())));
    }
}

#[test]
fn the_guide_quotes_the_replies_to_the_sample() {
    let guide = include_str!("../../docs/triage.md");
    let mails = sample("ticket");
    for sent in 1..=mails.len() {
        let reply = analyze(tar(&mails[..sent].to_vec())).render(Format::Reply);
        assert!(guide.contains(&reply), "{reply}");
    }
}

#[test]
fn names_from_prose_are_redacted() {
    let mail = format!("Our pod oncology/folding-0 is slow, and so is node zinnia-07.\n\n{}", proof());
    for format in ["reply", "json"] {
        let out = run(&["analyze", "-", "--redact", "--format", format], &mail).out;
        assert!(out.contains("collect.sh --pod"), "{out}");
        assert!(["oncology", "folding", "zinnia"].iter().all(|name| !out.contains(name)), "{out}");
    }
}

#[test]
fn a_pod_that_runs_beside_the_failing_one_replaces_nothing() {
    let (old, new) = ("tune-6c9f7d8b54-x2lqp", "tune-6c9f7d8b54-mm4zt");
    let listed = |status: &str| {
        format!("$ kubectl get pods\nNAME READY STATUS RESTARTS AGE\n{old} 1/1 {status} 0 3d\n")
    };
    let verdict = |above: &str| {
        in_rounds(&[&without_devices(old), &(above.to_owned() + &with_nfs(new))]).summary.verdict
    };
    assert_eq!(verdict(&listed("Running")), Verdict::Blocked);
    assert_eq!(verdict("For comparison, this one works:\n"), Verdict::Blocked);
    assert_eq!(verdict(&listed("Terminating")), Verdict::Ready);
    let replaced = in_rounds(&[&without_devices(old), &with_nfs(new)]);
    assert!(reply(&replaced).contains("Tell us if the earlier one still runs."), "{}", reply(&replaced));
    assert!(replaced.render(Format::Text).contains("It is assumed that"));
}

#[test]
fn a_later_round_that_shows_the_fix_ends_the_old_fault() {
    let gdscheck = std::fs::read_to_string("samples/silent-fallback/gdscheck.txt").unwrap();
    let exec = "$ kubectl -n ml exec tune-0 --";
    let made_anew = in_rounds(&[&without_devices("tune-0"), &format!("{exec} gdscheck -p\n{gdscheck}$\n")]);
    assert_eq!(made_anew.summary.verdict, Verdict::Ready);
    let unsupported = format!("{exec} gdscheck -p\n{}", gdscheck.replace("nvfs, compat", "compat"));
    let check = format!("{exec} ls /dev/nvidia-fs0 /dev/nvidia-fs15\n/dev/nvidia-fs0\n/dev/nvidia-fs15\n$\n");
    assert_eq!(in_rounds(&[&unsupported, &check]).summary.verdict, Verdict::Blocked);
    assert_eq!(
        in_rounds(&[&(unsupported + &without_devices("tune-0")), &check]).summary.verdict,
        Verdict::Unknown
    );
}

#[test]
fn a_redacted_copy_keeps_two_machines_of_one_stock_name_apart() {
    let folder = tempfile::tempdir().unwrap();
    let (bundle, copy) = (folder.path().join("case"), folder.path().join("copy.tar.gz"));
    for (machine, session) in [("nodeA", ON_TCP.to_owned()), ("nodeB", proof())] {
        std::fs::create_dir_all(bundle.join(machine)).unwrap();
        std::fs::write(bundle.join(machine).join("s.txt"), session.replace("ash-01", "ubuntu")).unwrap();
    }
    run(&["redact", bundle.to_str().unwrap(), "-o", copy.to_str().unwrap()], "");
    let report = Analysis::new().input(Input::path(&copy)).run().unwrap();
    let mut verdicts = Vec::from_iter(report.paths.iter().map(|path| path.verdict));
    verdicts.sort();
    assert_eq!(verdicts, [Verdict::Blocked, Verdict::Proven]);
}

fn mail(day: u8, body: &str) -> String {
    format!(
        "From: customer@example.com\nTo: support@example.net\nSubject: Case\nDate: {day} Mar 2026 09:00:00 +0000\n\
         MIME-Version: 1.0\nContent-Type: text/plain\n\n{body}"
    )
}

fn in_mails(first: &str, second: &str) -> Report {
    analyze_files(&[("a.eml", &mail(2, first)), ("b.eml", &mail(9, second))])
}

/// A session as a shell shows it when all its commands are pasted at once.
fn as_block(session: &str, prompt: &str) -> String {
    let (commands, output): (Vec<&str>, Vec<&str>) =
        session.lines().partition(|line| line.starts_with(prompt));
    let commands =
        Vec::from_iter(commands.iter().map(|line| &line[prompt.len()..]).filter(|line| !line.is_empty()));
    format!("[ops@jump ~]$ {}\n{}\n[ops@jump ~]$\n", commands.join("\n   "), output.join("\n"))
}

fn without_prompts(session: &str) -> String {
    session.lines().filter(|line| !line.contains("root@")).map(|line| format!("{line}\n")).collect()
}

#[test]
fn commands_that_are_pasted_at_once_share_their_output() {
    let listing = "$ kubectl -n ml get pods\nNAME READY STATUS RESTARTS AGE\ntune-0 1/1 Running 0 3d\n";
    for (session, verdict) in
        [(without_devices("tune-0"), Verdict::Blocked), (with_nfs("tune-0"), Verdict::Ready)]
    {
        let report = analyze(as_block(&(session + listing), "$"));
        assert_eq!((scopes(&report), report.summary.verdict), (vec!["pod/ml/tune-0"], verdict));
    }
    let two_pods = analyze(as_block(&(without_devices("tune-0") + &with_nfs("serve-0")), "$"));
    assert_eq!(two_pods.summary.verdict, Verdict::Unknown);
    let on_node = "[root@ash-01 ~]# lsmod | grep nvidia_fs\ncat /proc/cmdline\nnvidia_fs 270336 0\nro quiet\n[root@ash-01 ~]#\n";
    assert_ne!(analyze(on_node).summary.verdict, Verdict::Blocked);
}

#[test]
fn a_proof_that_is_called_old_fixes_nothing() {
    for caption in [
        "This is from January:",
        "Last month it worked:",
        "We ran this two months ago:",
        "Here it is from when it still worked:",
    ] {
        let report = in_mails(ON_TCP, &format!("Still slow. {caption}\n\n{}", proof()));
        assert!(report.summary.verdict < Verdict::Ready, "{caption}");
    }
    let afterword = in_mails(ON_TCP, &format!("{}\nThe above is from January.\n", proof()));
    assert!(afterword.summary.verdict < Verdict::Ready);
    let attaching = |name: &str| {
        let parts = format!(
            "multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\nAttached.\n--b\n\
             Content-Disposition: attachment; filename={name}\n\n{}--b--\n",
            proof()
        );
        let later = mail(9, "").replace("text/plain\n\n", &parts);
        analyze_files(&[("a.eml", &mail(2, ON_TCP)), ("b.eml", &later)]).summary.verdict
    };
    for old in ["test-2026-01-12.txt", "catalog_2026_01_12.txt", "gpu20-20260112.txt"] {
        assert_eq!(attaching(old), Verdict::Blocked, "{old}");
    }
    assert_eq!(attaching("job-20010203.txt"), Verdict::Proven);
    assert_eq!(attaching("test-2026-03-08.txt"), Verdict::Proven);
}

#[test]
fn another_machine_in_a_later_mail_fixes_nothing() {
    for title in [
        "ash-02:",
        "gpu02:",
        "Here is ash-02.",
        "ash-01 is busy, so I ran it on ash-02 instead:",
        "I tried it on my workstation:",
        "Here is our other server, which works. The first is still slow:",
    ] {
        let report = in_mails(ON_TCP, &format!("{title}\n\n{}", without_prompts(&proof())));
        assert_eq!((scopes(&report).len(), report.summary.verdict), (2, Verdict::Blocked), "{title}");
    }
}

#[test]
fn each_column_of_a_table_is_under_its_heading() {
    let (bad, good) = (without_prompts(ON_TCP), without_prompts(&proof()));
    let report = analyze(format!(
        "<!DOCTYPE html><html><body><table><tr><th><th>ash-01 (slow)<th>ash-02\
         <tr><td>mount -t nfs<td><pre>{bad}</pre><td><pre>{good}</pre></table></body></html>"
    ));
    assert_eq!(
        (scopes(&report), report.summary.verdict),
        (vec!["node/ash-01", "node/ash-02"], Verdict::Blocked)
    );
}

#[test]
fn a_loop_may_print_only_the_number_of_each_host() {
    let report = analyze(format!(
        "$ for i in 1 2; do echo \"Node $i\"; ssh ash-0$i mount; done\nNode 1\n{}Node 2\n{}$\n",
        nfs_mount("/data", "tcp"),
        nfs_mount("/data", "rdma")
    ));
    assert_eq!(scopes(&report), ["node/ash-01", "node/ash-02"]);
    assert_eq!(verdicts(&report), [Verdict::Blocked, Verdict::Unknown]);
}

#[test]
fn a_complaint_needs_no_greeting() {
    let text = reply(&analyze(format!("Pod ml/tune-0 fails.\n\n{}", proof())));
    assert!(text.starts_with("GDS diagnosis: UNKNOWN in pod ml/tune-0 "), "{text}");
    let text = reply(&analyze(mail(2, &format!("gpu07 is slow.\n\n{}", proof()))));
    assert!(text.starts_with("GDS diagnosis: UNKNOWN on node gpu07 "), "{text}");
}

#[test]
fn a_complaint_after_the_proof_gets_a_request_for_a_new_one() {
    for complaint in [
        "Still slow.",
        "The problem is back.",
        "Still the same, no improvement.",
        "Since the upgrade GDS does not work any more.",
    ] {
        let text = reply(&in_mails(&proof(), complaint));
        assert!(text.starts_with("GDS diagnosis: UNKNOWN on node ash-01 now "), "{text}");
        assert!(text.contains("sh collect.sh --prove /mnt/corpus"), "{text}");
    }
    for content in ["Thanks, it is not slow any more.", "We will write if it fails again."] {
        assert!(reply(&in_mails(&proof(), content)).starts_with("GDS diagnosis: PROVEN"), "{content}");
    }
    let recalled = reply(&analyze(mail(2, &format!("It is slow. Last month it worked:\n{}", proof()))));
    assert!(recalled.starts_with("GDS diagnosis: UNKNOWN on node ash-01 now "), "{recalled}");
    assert!(reply(&in_mails("It is slow.", &proof())).starts_with("GDS diagnosis: PROVEN"));
}

#[test]
fn a_reply_asks_about_the_pod_that_runs_now() {
    let listing = "$ kubectl -n ml get pods\nNAME READY STATUS RESTARTS AGE\ntune-2-0 1/1 Running 0 3h\n";
    let text = reply(&in_mails(&format!("Our pod ml/tune-0 is slow.\n\n{}", proof()), listing));
    assert!(text.contains("sh collect.sh --pod ml/tune-2-0 "), "{text}");
    let refused =
        "$ kubectl -n ml exec tune-0 -- env\nError from server (NotFound): pods \"tune-0\" not found\n$\n";
    let text = reply(&in_mails(&format!("Our pod ml/tune-0 is slow.\n\n{}", proof()), refused));
    assert!(text.contains("sh collect.sh --pod NAMESPACE/POD "), "{text}");
}

#[test]
fn a_tool_that_was_not_found_is_asked_for_with_its_package() {
    let tried = "[root@ash-01 ~]# gdscheck -p\n-bash: gdscheck: command not found\n[root@ash-01 ~]# mount\n";
    let text = reply(&analyze(format!("{tried}{}", nfs_mount("/data", "rdma"))));
    assert!(text.contains("gdscheck -p # first install NVIDIA's gds-tools package"), "{text}");
}

#[test]
fn a_daemon_replaces_only_the_pod_of_its_own_node() {
    let described = |pod: &str, node: &str| {
        format!(
            "$ kubectl -n ml get pod {pod} -o yaml\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {pod}\n  namespace: ml\n  \
             ownerReferences:\n  - kind: DaemonSet\n    name: cache\nspec:\n  nodeName: {node}\n  containers:\n  - name: main\n"
        )
    };
    let stays = |node: &str| {
        let (old, new) = ("cache-x2lqp", "cache-mm4zt");
        let rounds =
            [described(old, "ash-01") + &without_devices(old), described(new, node) + &with_nfs(new)];
        scopes(&in_rounds(&[&rounds[0], &rounds[1]])).contains(&"pod/ml/cache-x2lqp/main")
    };
    assert_eq!((stays("ash-01"), stays("ash-02")), (false, true));
}

#[test]
fn a_query_that_the_cluster_refused_makes_no_node() {
    let manifest = "gdsdoctor-manifest 1\ncluster/namespace-ml.txt\t-\t1\tkubectl get namespace ml -o yaml\n";
    let refused = "$ kubectl get namespace ml -o yaml\nError from server (Forbidden): namespaces \"ml\" is forbidden\n\
        $ # exit status 1\n";
    let files =
        [("manifest.tsv", manifest), ("cluster/namespace-ml.txt", refused), ("pod.txt", &with_nfs("tune-0"))];
    assert_eq!(scopes(&analyze_files(&files)), ["pod/ml/tune-0"]);
}

#[test]
fn a_version_in_brackets_is_no_title() {
    let report =
        analyze("MLNX_OFED_LINUX-24.10-1.1.4.0 (OFED-24.10-1.1.4):\nibutils2:\n/sw/ibutils2.src.rpm\n");
    assert_eq!(report.artifacts[0].kind, "ofed-info");
}

#[test]
fn counters_are_held_against_a_test_on_their_own_command_line() {
    let read = "cat /proc/driver/nvidia-fs/stats";
    let test = "gdsio -f /data/t -d 0 -w 1 -s 64M -i 1M -x 0 -I 0";
    let reading =
        |n: u32| format!("IO stats: Enabled\nReads : n={n} ok={n} err=0 readMiB={n} io_state_err=0\n");
    let result = "IoType: READ XferType: GPUD Threads: 1 DataSetSize: 65536/65536(KiB) IOSize: 1024(KiB) \
        Throughput: 1.2 GiB/sec, Avg_Latency: 781.0 usecs ops: 64 total_time 0.05 secs\n";
    for (between, runs) in [("; ", 1), ("\n", 1), ("; ", 2), ("\n", 2)] {
        let verdict = |rise: u32| {
            let commands = [vec![read], vec![test; runs], vec![read]].concat().join(between);
            let output = [reading(500), result.repeat(runs), reading(500 + rise)].concat();
            let mount = nfs_mount("/data", "rdma");
            analyze(format!(
                "root@ash-01:~# mount\n{mount}root@ash-01:~# {commands}\n{output}root@ash-01:~#\n"
            ))
            .summary
            .verdict
        };
        assert_eq!(
            (verdict(2), verdict(64 * runs as u32)),
            (Verdict::Blocked, Verdict::Proven),
            "{between:?} {runs}"
        );
    }
}

#[test]
fn a_block_that_reaches_two_hosts_is_neither_s() {
    let mounts = nfs_mount("/data", "rdma") + &nfs_mount("/data", "tcp");
    let report =
        analyze(format!("[ops@jump ~]$ ssh ash-01 mount\nssh ash-02 mount\n{mounts}[ops@jump ~]$\n"));
    assert_eq!((scopes(&report), report.summary.verdict), (vec!["node"], Verdict::Unknown));
}

#[test]
fn a_jump_host_s_own_mount_is_no_fault() {
    let on_jump =
        format!("[ops@jump ~]$ mount\n{}[ops@jump ~]$ ssh ash-01\n", nfs_mount("/mnt/shared", "tcp"));
    assert_eq!(conclusions(&analyze(on_jump + &proof())), conclusions(&analyze(proof())));
}

#[test]
fn a_refused_mount_is_found_in_a_syslog_of_any_size() {
    let refused = "Mar  2 11:04:27 ash-01 mount[88]: mount.nfs: Connection refused for filer:/vol/corpus on /mnt/corpus\n";
    let rules = |quiet_lines: usize| {
        let quiet =
            "Mar  2 11:04:27 ash-01 cron[3]: a job has run, and had nothing to do\n".repeat(quiet_lines);
        let report = analyze(format!("{quiet}{refused}{quiet}"));
        Vec::from_iter(report.findings.iter().map(|finding| finding.rule.clone()))
    };
    assert!(rules(1).iter().any(|rule| rule == "mount-failed"), "{:?}", rules(1));
    assert_eq!([rules(500), rules(20_000)], [rules(1), rules(1)]);
}
