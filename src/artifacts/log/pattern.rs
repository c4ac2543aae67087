//! A message's regular expression, compiled only as well as its use deserves.
//!
//! A small log has a line or two of each message that it shows. `regex` takes a tenth of a millisecond to
//! compile a pattern, and `regex-lite` next to nothing, but that searches far more slowly.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use regex::bytes::{Regex, RegexBuilder};

use super::runs::Fields;

/// About how many bytes `regex-lite` searches in the time that `regex` takes to compile.
const LITE_BYTES: usize = 2048;
/// The most characters that are kept of a group.
const MAX_FIELD: usize = 300;

/// What has been compiled of one pattern.
#[derive(Default)]
pub struct Pattern {
    lite_bytes: AtomicUsize,
    /// `None` where only `regex` reads the pattern rightly.
    lite: OnceLock<Option<Box<regex_lite::Regex>>>,
    full: OnceLock<Option<Box<Regex>>>,
}

impl Pattern {
    /// Unicode classes make a pattern some thirty times slower to compile, and logs are ASCII.
    pub fn compile(source: &str) -> Result<Regex, regex::Error> {
        RegexBuilder::new(source).unicode(false).build()
    }

    /// What each named group of the pattern `source` matches in a message. `None` if the pattern does not match.
    pub(super) fn fields(&self, source: &str, message: &str) -> Option<Fields> {
        // The two agree on ASCII. Beyond it, `.` is a byte to one and a character to the other.
        let may_be_lite = self.full.get().is_none()
            && message.is_ascii()
            && self.lite_bytes.fetch_add(message.len(), Ordering::Relaxed) + message.len() <= LITE_BYTES;
        let lite = || self.lite.get_or_init(|| compile_lite(source).map(Box::new)).as_deref();
        match may_be_lite.then(lite).flatten() {
            Some(lite) => lite_fields(lite, message),
            None => {
                let full = self.full.get_or_init(|| Pattern::compile(source).ok().map(Box::new));
                full_fields(full.as_deref()?, message)
            }
        }
    }
}

/// `regex-lite` takes Unicode mode for granted and folds only ASCII, and folds `[[:^lower:]]` after negating it.
/// A pattern that could show either is left to `regex`.
fn compile_lite(source: &str) -> Option<regex_lite::Regex> {
    let sets_unicode =
        |group: &str| group.chars().take_while(|c| c.is_ascii_alphabetic() || *c == '-').any(|c| c == 'u');
    let may_differ = source.contains("[:^") || source.split("(?").skip(1).any(sets_unicode);
    if may_differ { None } else { regex_lite::Regex::new(source).ok() }
}

fn lite_fields(regex: &regex_lite::Regex, message: &str) -> Option<Fields> {
    let found = regex.captures(message)?;
    let value = |name| found.name(name).map_or("", |group| group.as_str());
    Some(regex.capture_names().flatten().map(|name| field(name, value(name))).collect())
}

fn full_fields(regex: &Regex, message: &str) -> Option<Fields> {
    let found = regex.captures(message.as_bytes())?;
    let value = |name| String::from_utf8_lossy(found.name(name).map_or(&[][..], |group| group.as_bytes()));
    Some(regex.capture_names().flatten().map(|name| field(name, &value(name))).collect())
}

fn field(name: &str, value: &str) -> (String, String) {
    (name.to_owned(), value.chars().take(MAX_FIELD).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::RuleSet;

    #[test]
    fn a_line_has_the_same_fields_however_often_it_came_before() {
        let (pattern, source) = (Pattern::default(), r"(?i)open (?P<file>\S+)(?: by (?P<user>\w+))?");
        let expected = Some(vec![field("file", "/data/a"), field("user", "")]);
        assert!((0..LITE_BYTES).all(|_| pattern.fields(source, "cannot OPEN /data/a") == expected));
        assert!(pattern.lite.get().is_some() && pattern.full.get().is_some());
    }

    #[test]
    fn syntax_that_only_the_full_engine_knows_works_from_the_first_line() {
        for (source, word) in [("[a-z&&[^x]]+", "ak"), ("(?i)[[:^lower:]]+", " "), (r"(?iu)\u212A", "k")] {
            let fields = Pattern::default().fields(&format!("(?P<word>{source})"), "akx c");
            assert_eq!(fields, Some(vec![field("word", word)]), "{source}");
        }
    }

    #[test]
    fn the_engines_agree_on_every_built_in_pattern() {
        let rules = RuleSet::load(Vec::new(), |_| Ok(())).unwrap();
        let texts =
            rules.rules.iter().map(|rule| rule.text()).chain(rules.catalogs.iter().map(|it| it.text()));
        let lines = Vec::from_iter(texts.flat_map(str::lines).map(str::trim).filter(|line| line.is_ascii()));
        let mut matches = 0;
        for spec in rules.messages.specs() {
            let Some(source) = spec.regex.as_deref() else { continue };
            let (lite, full) = (compile_lite(source).unwrap(), Pattern::compile(source).unwrap());
            for line in lines.iter().filter(|line| spec.text.iter().any(|text| line.contains(&text[..]))) {
                let fields = full_fields(&full, line);
                matches += usize::from(fields.is_some());
                assert_eq!(lite_fields(&lite, line), fields, "{source} on {line}");
            }
        }
        assert!(matches > 300, "{matches}");
    }
}
