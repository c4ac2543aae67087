//! The library does what the command line does.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use gdsdoctor::model::{ChangeState, HopKind, Letterhead, Reason, RulingKind, Showing};
use gdsdoctor::{
    Analysis, Config, Diff, ErrorKind, Format, Gate, Input, Renderer, Report, Severity, Verdict, Waiver,
};

use crate::support::{TCP_MOUNT, gzip, nfs_mount, run, sample, scopes, tar, write};

const CONNECTIONS: &str = include_str!("../released/v1/team-rules/too-few-connections.yaml");

/// Compiles only if each type can be shared among threads.
const _: fn() = || {
    fn check<T: Send + Sync>() {}
    check::<(Config, Diff, gdsdoctor::Examination, Gate, Renderer, Waiver)>();
};

fn of_sample(name: &str) -> Analysis {
    Analysis::new().input(Input::path(format!("samples/{name}")))
}

fn of_text(text: &str) -> Analysis {
    Analysis::new().input(Input::bytes("paste.txt", text))
}

fn failures(analysis: Analysis) -> Vec<String> {
    analysis.run().unwrap().failures().iter().map(ToString::to_string).collect()
}

#[test]
fn gives_the_bytes_of_the_command_line() {
    let (config, baseline) = ("tests/released/v1/gdsdoctor.toml", "tests/released/v1/reports/fleet.json");
    let mut letterhead = Letterhead::default();
    letterhead.title = Some("Audit".to_owned());
    let analysis = of_sample("fleet")
        .config(Config::from_file(config).unwrap())
        .baseline(Report::from_file(baseline).unwrap())
        .gate(Gate::new().require(Verdict::Ready).expect_hosts("ash-[01-07]").unwrap())
        .letterhead(letterhead)
        .redact(true);
    let report = analysis.run().unwrap();
    let head = &report.letterhead;
    assert_eq!((head.title.as_deref(), head.client.as_deref()), (Some("Audit"), Some("Example Labs")));
    assert_eq!(report.absent_nodes, ["node/ahost-06", "node/ahost-07"]);
    for (name, format) in [("json", Format::Json), ("junit", Format::Junit), ("sarif", Format::Sarif)] {
        let line = format!(
            "analyze samples/fleet --config {config} --baseline {baseline} --require ready \
             --expect-nodes ash-[01-07] --title Audit --redact --format {name}"
        );
        assert_eq!(run(&Vec::from_iter(line.split(' ')), "").out, report.render(format), "{name}");
    }
}

#[test]
fn a_gate_says_why_it_fails() {
    assert_eq!(failures(of_text(TCP_MOUNT)), ["Found `nfs-not-rdma` on the node."]);
    assert_eq!(failures(of_text(TCP_MOUNT).gate(Gate::new().fail_on(None))), [""; 0]);
    let strict = Gate::new().fail_on(None).require(Verdict::Ready).expect_nodes(6);
    let reasons = of_sample("fleet").gate(strict).run().unwrap().failures();
    let [Reason::Verdict { found, scopes, .. }, Reason::Nodes { read, absent, .. }] = &reasons[..] else {
        panic!("{reasons:?}")
    };
    assert_eq!((*found, scopes.join(" ")), (Verdict::Blocked, "node/ash-04 node/ash-06".to_owned()));
    assert_eq!((*read, absent.join(" ")), (5, "node/ash-06".to_owned()));
}

#[test]
fn a_waiver_passes_the_gate_until_it_expires_and_keeps_the_verdict() {
    let waiver = || Waiver::new("nfs-not-rdma", "The remount is planned.");
    let waived = |waiver| of_text(TCP_MOUNT).config(Config::new().waiver(waiver)).run().unwrap();
    let report = waived(waiver().subject("/mnt/*").expires("2999-01-01"));
    assert_eq!((report.summary.verdict, report.failures()), (Verdict::Blocked, Vec::new()));
    assert_eq!(report.findings[0].waived.as_deref(), Some("The remount is planned."));
    for (idle, complaint) in [
        (waiver().expires("2001-02-03"), "expired on 2001-02-03"),
        (waiver().scope("pod/*"), "matches no finding"),
    ] {
        let report = waived(idle);
        assert_eq!(report.failures().len(), 1);
        assert_eq!(report.problems[0].message, format!("the waiver for nfs-not-rdma {complaint}"));
    }
}

#[test]
fn a_baseline_fails_only_for_what_is_worse() {
    let baseline = of_text(TCP_MOUNT).run().unwrap();
    assert_eq!(failures(of_text(TCP_MOUNT).baseline(baseline.clone())), [""; 0]);
    let worse =
        of_text(&(TCP_MOUNT.to_owned() + &nfs_mount("/mnt/b", "tcp"))).baseline(baseline).run().unwrap();
    assert!(matches!(&worse.failures()[..], [Reason::Regressions(all)] if all.len() == 1));
    let changes = worse.changes.unwrap().findings;
    let states =
        Vec::from_iter(changes.iter().map(|change| (change.subject.as_deref().unwrap(), change.state)));
    assert_eq!(states, [("/mnt/a", ChangeState::Open), ("/mnt/b", ChangeState::New)]);
}

#[test]
fn a_rule_from_memory_takes_its_threshold_from_the_configuration() {
    let mount = "nas:/a on /a type nfs (rw,vers=3,hard,proto=rdma,nconnect=8)\n";
    let fires = |analysis: &Analysis| {
        analysis.run().unwrap().findings.iter().any(|finding| finding.rule == "too-few-connections")
    };
    let built_in = of_text(mount).load_rules().unwrap();
    let team = built_in.clone().rule_text("few.yaml", CONNECTIONS).load_rules().unwrap();
    let lenient =
        team.clone().config(Config::from_toml("thresholds.too-few-connections.connections = 8").unwrap());
    assert_eq!([&built_in, &team, &lenient].map(fires), [false, true, false]);
}

#[test]
fn loaded_rules_outlive_their_folder() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "few.yaml", CONNECTIONS);
    let lazy = of_text(TCP_MOUNT).rules(folder.path());
    let loaded = lazy.clone().load_rules().unwrap();
    drop(folder);
    assert_eq!(loaded.run().unwrap().summary.verdict, Verdict::Blocked);
    assert_eq!(lazy.run().unwrap_err().kind(), ErrorKind::Unreadable);
}

#[test]
fn a_declared_scope_places_a_file() {
    let report = of_text(TCP_MOUNT).scope("./paste.txt", "node/elm-3").run().unwrap();
    assert_eq!(scopes(&report), ["node/elm-3"]);
}

#[test]
fn errors_have_a_kind_and_an_explanation() {
    let of_run = |analysis: Analysis| analysis.run().unwrap_err();
    let paste = || of_text(TCP_MOUNT);
    let misdated = Config::new().waiver(Waiver::new("nfs-not-rdma", "Soon.").expires("2026-02-30"));
    let template = Renderer::new().render_template(&paste().run().unwrap(), "a.md", "\n{% if %}");
    for (error, kind, explanation) in [
        (of_run(of_text("Hello.\n")), ErrorKind::NothingRecognised, "send the output of"),
        (of_run(of_sample("none")), ErrorKind::Unreadable, "check the path"),
        (of_run(paste().scope("paste.txt", "rack/1")), ErrorKind::Usage, "correct the scope of paste.txt"),
        (of_run(paste().scope("other.txt", "node/a")), ErrorKind::Usage, "`gdsdoctor facts` lists"),
        (of_run(paste().reference("elm")), ErrorKind::Usage, "`--format csv` lists"),
        (of_run(paste().rule_text("a.yaml", "id: a\ncolour: red\n")), ErrorKind::BrokenRule, "line 2: "),
        (of_run(paste().config(misdated)), ErrorKind::Invalid, "this waiver's `expires` must be a date"),
        (Config::from_toml("\n\nrule = 1").unwrap_err(), ErrorKind::Invalid, "line 3: unknown field `rule`"),
        (Report::from_file("Cargo.toml").unwrap_err(), ErrorKind::Invalid, "make a baseline"),
        (template.unwrap_err(), ErrorKind::Invalid, "line 2: syntax error"),
        (Gate::new().expect_hosts("gpu-[4-1]").unwrap_err(), ErrorKind::Usage, "give hosts"),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.explanation().starts_with(explanation), "{error}: {}", error.explanation());
    }
}

#[test]
fn prose_gets_a_reply_that_asks_for_the_script() {
    let report = of_text("Hello, is GDS working here?\n").accept_prose(true).run().unwrap();
    assert_eq!((report.summary.verdict, report.reply_needs_script()), (Verdict::Unknown, true));
    assert_eq!(gdsdoctor::collection_script(), run(&["collect", "--print-script"], "").out);
}

#[test]
fn compares_two_pods_and_two_bundles() {
    let pods = of_sample("two-pods").examine().unwrap();
    let comparison = Diff::within(&pods).scopes("scratch", "runai-speech/asr-train-0").run().unwrap();
    assert_eq!((comparison.working.verdict, comparison.failing.verdict), (Verdict::Ready, Verdict::Blocked));
    assert_eq!(
        (&comparison.explaining[0].fact[..], &comparison.explaining[0].failing[..]),
        ("/dev/nvidia-fs*", "missing")
    );
    assert_eq!(comparison.to_markdown(), run(&["diff", "samples/two-pods"], "").out);

    let working = of_sample("proven-node").examine().unwrap();
    let failing = of_sample("silent-fallback").redact(true).examine().unwrap();
    let hidden = Diff::between(&working, &failing).run().unwrap();
    assert_eq!(
        (&hidden.working.scope[..], hidden.failing.cause.as_deref()),
        ("node/ahost-01", Some("nfs-not-rdma"))
    );

    let other = of_sample("silent-fallback").rule_text("few.yaml", CONNECTIONS).examine().unwrap();
    for unfit in
        [Diff::between(&working, &other), Diff::within(&working), Diff::within(&pods).scopes("a", "b")]
    {
        assert_eq!(unfit.run().unwrap_err().kind(), ErrorKind::Usage);
    }
}

#[test]
fn writes_a_redacted_copy_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("copy.tar.gz");
    let copy_to = |out| Analysis::new().write_redacted_copy("samples/silent-fallback", out);
    let copy = copy_to(out.clone()).unwrap();
    assert_eq!((copy.files, copy.left_out, copy.is_faithful, copy.partial), (4, 0, true, false));
    assert_eq!(scopes(&Analysis::new().input(Input::path(&out)).run().unwrap()), ["node/ahost-02"]);
    assert_eq!(copy_to(out).unwrap_err().kind(), ErrorKind::Usage);
    assert_eq!(copy_to(folder.path().join("no/copy")).unwrap_err().kind(), ErrorKind::Unwritable);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn tells_progress_losses_and_checksums() {
    let packed = gzip(&tar(&sample("fleet")));
    let (read, cut) = (Arc::new(AtomicU64::new(0)), &packed[..packed.len() * 2 / 3]);
    let counter = Arc::clone(&read);
    let analysis = Analysis::new().input(Input::bytes("cut.tar.gz", cut));
    let examination =
        analysis.progress(move |bytes| _ = counter.fetch_add(bytes, Relaxed)).examine().unwrap();
    assert_eq!(read.load(Relaxed), cut.len() as u64);
    let (report, lost) = (examination.report(), examination.losses());
    assert!(report.summary.partial);
    assert_eq!((&lost[0].file, &lost[0].message), (&report.problems[0].file, &report.problems[0].message));

    let report = of_text(TCP_MOUNT).checksums(true).run().unwrap();
    assert_eq!(
        report.inputs[0].sha256.as_deref(),
        Some("9568781d0f45c701296988d3189a9e4051de517c3b4630cf247ab4cae64b9056")
    );
}

#[test]
fn the_ledger_the_hops_and_the_benchmarks_are_typed() {
    let report = of_sample("two-pods").run().unwrap();
    let (entry, path) = (&report.ledger[0], &report.paths[0]);
    assert_eq!(
        (entry.shows, entry.ruling, entry.evidence[0].line),
        (Showing::Succeeded, RulingKind::Accepted, 76)
    );
    assert_eq!(
        (path.hops[1].kind, path.hops[1].label.as_deref()),
        (HopKind::Transport, Some("NFS over RDMA"))
    );
    assert_eq!(
        (path.sign_off[0].counted_mib, report.benchmarks[0].gib_per_second),
        (Some(32768), Some(8.0418))
    );
    assert_eq!(report.worst_severity(), Some(Severity::Error));
}

#[test]
fn renders_for_a_terminal_for_code_scanning_and_by_a_template() {
    let report = of_sample("silent-fallback").run().unwrap();
    assert_eq!(Renderer::new().render(&report, Format::Text), report.render(Format::Text));
    let narrow = Renderer::new().width(60).render(&report, Format::Text);
    assert!(narrow.lines().filter(|line| line.contains('│')).all(|line| line.chars().count() <= 60));
    assert!(Renderer::new().colour(true).render(&report, Format::Text).starts_with("\x1b[1m\x1b[31m"));
    let sarif = Renderer::new().inputs(["samples/silent-fallback"]).render(&report, Format::Sarif);
    assert!(sarif.contains("\"samples/silent-fallback/terminal.txt\""));
    let page = Renderer::new().render_template(&report, "a.html", "{{ '<' ~ report.summary.verdict }}");
    assert_eq!(page.unwrap(), "&lt;blocked");
}
