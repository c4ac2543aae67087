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
