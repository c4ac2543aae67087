//! The entry points of the targets in fuzz/. They exist only in a fuzzing build.

use std::sync::LazyLock;

use crate::analyze::{Input, Plan};
use crate::report::Format;
use crate::rules::RuleSet;

/// Loaded once, because that costs more than a run.
static RULES: LazyLock<RuleSet> =
    LazyLock::new(|| crate::analyze::load_rules(&[]).expect("the rules are built in"));

pub fn sections(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let last = text.split(['\n', '\r']).count();
    for section in crate::sections::split(&text) {
        assert!(section.lines.iter().all(|line| (1..=last).contains(&(line.number as usize))));
    }
}

/// Parses the input, and runs the rules and a renderer on whatever was read.
pub fn parsers(bytes: &[u8]) {
    match Plan::of([Input::bytes("input", bytes)]).examine(&RULES, &|_| ()) {
        Ok(examined) => assert!(!examined.report(&RULES).render(Format::Markdown).is_empty()),
        Err(error) => {
            assert!(
                error.kind() != crate::analyze::ErrorKind::BrokenRule,
                "a built-in rule failed: {error:?}"
            )
        }
    }
}

pub fn archive(bytes: &[u8]) {
    let _ = crate::analyze::read_only(Input::bytes("input", bytes), &RULES);
}
