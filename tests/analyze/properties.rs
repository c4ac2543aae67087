//! What holds for any input.

use gdsdoctor::{Format, Report, Verdict};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::*;

const FORMATS: [Format; 6] =
    [Format::Markdown, Format::Text, Format::Json, Format::Html, Format::Junit, Format::Csv];
const INSERTS: [&str; 12] =
    ["\n", "é", "\u{1f4be}", "99999999999999999999999", "-1", ":", "=", " ", "\"", "{", "$ ", "\0"];

/// Cuts, inserts into, or deletes from one file.
fn damage(files: &mut Files, (file, at, kind): (Index, Index, usize)) {
    let count = files.len();
    let content = &mut files[file.index(count)].1;
    let at = at.index(content.len() + 1);
    match INSERTS.get(kind) {
        Some(insert) => drop(content.splice(at..at, insert.bytes())),
        None if kind % 2 == 0 => content.truncate(at),
        None => drop(content.drain(at..content.len().min(at + 40))),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: std::env::var("PROPTEST_CASES").map_or(24, |n| n.parse().unwrap()), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damage_neither_panics_nor_creates_proof(name in prop::sample::select(&SAMPLES[..3]), edits in prop::collection::vec((any::<Index>(), any::<Index>(), 0..16usize), 1..12)) {
        let mut files = sample(name);
        edits.into_iter().for_each(|edit| damage(&mut files, edit));
        if let Ok(report) = try_analyze(tar(&files)) {
            prop_assert!(name != "silent-fallback" || report.summary.verdict != Verdict::Proven);
            for format in FORMATS {
                prop_assert!(!report.render(format).is_empty());
            }
        }
    }

    #[test]
    fn the_order_of_members_does_not_matter(files in Just(sample("two-pods")).prop_shuffle()) {
        let json = |files: &Files| analyze(tar(files)).render(Format::Json);
        prop_assert_eq!(json(&files), json(&sample("two-pods")));
    }

    #[test]
    fn a_cut_archive_is_an_error_or_has_a_problem(at in any::<Index>()) {
        let whole = gzip(&tar(&sample("silent-fallback")));
        // The last bytes hold only the tar's padding and the checksum.
        if let Ok(report) = try_analyze(&whole[..at.index(whole.len() - 64)]) {
            prop_assert!(!report.problems.is_empty());
        }
    }
}

#[test]
fn every_quote_is_the_line_that_it_names() {
    for name in SAMPLES {
        let files = sample(name);
        let report = analyze(tar(&files));
        let quotes: Vec<_> = report.findings.iter().flat_map(|finding| &finding.evidence).collect();
        assert!(!quotes.is_empty());
        for quote in quotes {
            let (_, content) = files.iter().find(|(file, _)| *file == quote.file).unwrap();
            let line = std::str::from_utf8(content).unwrap().lines().nth(quote.line as usize - 1).unwrap();
            assert!(quote.text.split('…').all(|part| line.contains(part)), "{quote:?} is not {line}");
        }
    }
}

#[test]
fn a_stored_report_opens_whole() {
    for name in SAMPLES {
        let json = analyze(tar(&sample(name))).render(Format::Json);
        assert_eq!(serde_json::from_str::<Report>(&json).unwrap().render(Format::Json), json);
    }
}
