//! A file as people save or paste it gives the clean file's result.

use crate::support::*;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().map(|line| change(line) + "\n").collect::<String>().into_bytes()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// Applies a change to the files of each sample whose names end in one of `endings`.
fn same_result(endings: &[&str], change: impl Fn(&str) -> Vec<u8>) {
    for name in ["proven-node", "silent-fallback", "two-pods"] {
        let mut files = sample(name);
        let expected = conclusions(&analyze(tar(&files)));
        for (_, content) in files.iter_mut().filter(|(file, _)| endings.iter().any(|end| file.ends_with(end)))
        {
            *content = change(std::str::from_utf8(content).unwrap());
        }
        assert_eq!(conclusions(&analyze(tar(&files))), expected, "{name}");
    }
}

const SAVED: &[&str] = &[".txt", ".log", ".yaml"];
const PASTED: &[&str] = &[".txt", ".log"];

#[test]
fn line_endings() {
    same_result(SAVED, |text| text.replace('\n', "\r\n").into());
    same_result(SAVED, |text| text.replace('\n', "\r").into());
    same_result(SAVED, |text| text.trim_end().into());
}

#[test]
fn encodings() {
    same_result(SAVED, |text| format!("\u{feff}{text}").into());
    same_result(SAVED, |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes));
    same_result(SAVED, |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes));
    same_result(SAVED, |text| utf16(text, u16::to_le_bytes));
}

#[test]
fn colour_codes() {
    same_result(PASTED, |text| each_line(text, |line| format!("\x1b[01;32m{line}\x1b[0m")));
}

#[test]
fn a_quoted_mail() {
    same_result(PASTED, |text| each_line(text, |line| format!("> {line}")));
}

#[test]
fn a_ticket_with_prose_and_fences() {
    same_result(SAVED, |text| format!("Hello,\n\nhere it is:\n\n```\n{text}```\n\nThanks\n").into());
}

#[test]
fn spaces_from_a_web_page() {
    same_result(SAVED, |text| text.replace(' ', "\u{a0}").into());
    same_result(SAVED, |text| each_line(text, |line| format!("{line}   ")));
}

#[test]
fn double_spacing() {
    same_result(SAVED, |text| text.replace('\n', "\n\n").into());
}

#[test]
fn a_rotated_and_compressed_log() {
    same_result(&[".log"], |text| gzip(text.as_bytes()));
}

#[test]
fn a_config_that_the_library_refuses_stays_invalid() {
    let files = vec![("cufile.json".to_owned(), "{\n\"logging\": {\"level\": “ERROR”}\n}\n".into())];
    assert!(analyze(tar(&files)).findings.iter().any(|finding| finding.rule == "cufile-json-invalid"));
}

#[test]
fn a_policy_that_breaks_off_does_not_show_gds_disabled() {
    let policy = "apiVersion: nvidia.com/v1\nkind: ClusterPolicy\nmetadata:\n  labels:\n    a: b\n\tname: p\nspec:\n  gds:\n    enabled: true\n";
    let report = analyze(policy);
    assert!(report.findings.is_empty() && !report.problems.is_empty(), "{:?}", report.findings);
}

#[test]
fn output_with_nothing_of_interest_is_still_recognised() {
    for (text, kind) in [
        ("filename:       /lib/modules/6.8.0/kernel/fs/fuse/cuse.ko\nlicense:        GPL\n", "modinfo"),
        (
            "IoType: READ XferType: CPUONLY Threads: 1 DataSetSize: 64/64(KiB) IOSize: 64(KiB) Throughput: -0.000003 GiB/sec, Avg_Latency: 0.0 usecs ops: 1 total_time -9.5 secs\n",
            "gdsio",
        ),
        ("modinfo: ERROR: Module alias vt not found.\n", "modinfo"),
    ] {
        assert_eq!(analyze(text).artifacts[0].kind, kind);
    }
}

#[test]
fn a_missing_module_does_not_show_that_fallback_is_off() {
    let log = " 09-11-2026 14:02:51:7 [pid=1 tid=1] ERROR  cufio-drv:625 nvidia-fs.ko driver not loaded\n";
    let summary = analyze(log).summary;
    assert_eq!(summary.cause.as_deref(), Some("nvidia-fs-not-loaded"));
    assert!(!summary.headline.contains("Fallback is off"));
}

#[test]
fn a_message_that_a_mail_wrapped_out_of_its_sentence() {
    let message = "nvidia-fs driver is not loaded";
    let is_blocked = |mail: String| analyze(format!("NFS : Supported\n\n{mail}\n")).summary.cause.is_some();
    for mention in [
        format!("Since the update on Monday our jobs no longer print the old\n{message}\nand all is well."),
        format!("The guide for the new rack says to reboot if you ever see\n{message}\nin the output of a job."),
        format!("> We went through the logs of the whole week and the line\n> {message}\n> is gone now."),
        format!("The page about the cluster has a section with the heading\n\"{message}\" near its end."),
        "The guide for the new rack says to call the storage team if you see\nmount.nfs: Connection refused\non a node.".into(),
    ] {
        assert!(!is_blocked(mention.clone()), "{mention}");
    }
    for report in [
        format!("When I start the job on the new rack I get\n{message}\nand then it exits."),
        format!("It never worked on that rack. The job prints\n{message}"),
        format!("Tell me if you need more than this:\n{message}"),
    ] {
        assert!(is_blocked(report.clone()), "{report}");
    }
}

#[test]
fn a_rule_as_wide_as_a_terminal_is_no_folded_line() {
    let banner = |text: &str| format!("{0}\n{text}\n{0}\nnext step\n", "#".repeat(80));
    let wide = format!("$ echo\n{}\n", "x=1 ".repeat(30));
    for (before, steps) in [("", 0), (&wide[..], 0), (&wide[..], 8)] {
        let output = banner("a step").repeat(steps) + &banner("CUFILE_FORCE_COMPAT_MODE=true");
        let report = analyze(format!("{before}$ env | ./frame.sh\n{output}"));
        assert_eq!(report.summary.cause.as_deref(), Some("compat-mode-forced"), "{steps}");
    }
}
