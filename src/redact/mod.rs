//! Stand-ins for names, addresses and identifiers, in a report or in a copy of a bundle.
//!
//! Invariant: everything is learned before anything is replaced, and stand-ins are handed out in
//! sorted order, so they do not depend on the order in which the input was read.

mod addresses;
mod copy;
mod identifiers;
mod learn;
mod names;
mod objects;
mod secrets;

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::analyze::Examined;
use crate::model::{Comparison, Report};
pub use copy::write_copy;
use learn::Learned;
pub use objects::{DROPPED_FIELDS, KEPT_KEYS, MAP_FIELDS};
pub use secrets::{KEPT_KERNEL_PARAMETERS, KERNEL_COMMAND_LINE};

/// Fields that hold rule ids, artifact names and enum values, which a pod may be named after.
const FIXED_FIELDS: &[&str] = &[
    "artifact",
    "cause",
    "confidence",
    "direction",
    "explained_by",
    "flaw",
    "gone",
    "kind",
    "new",
    "not_checked",
    "passed",
    "route",
    "rule",
    "ruling",
    "severity",
    "sha256",
    "shows",
    "storage",
    "tool_version",
    "unchanged",
    "verdict",
];

/// A part of a text, and what takes its place.
type Edit = (Range<usize>, String);

struct StandIns {
    identifiers: identifiers::Table,
    addresses: addresses::Table,
    names: names::Table,
}

impl StandIns {
    fn new(learned: Learned) -> StandIns {
        StandIns {
            identifiers: learned.identifiers.number(),
            addresses: learned.addresses.number(),
            names: learned.names.number(),
        }
    }

    fn rewrite(&self, text: &str) -> String {
        let mut edits = Vec::new();
        self.identifiers.edit(text, &mut edits);
        self.addresses.edit(text, &mut edits);
        self.names.edit(text, &mut edits);
        edits.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        let (mut rewritten, mut done) = (String::with_capacity(text.len()), 0);
        for (range, stand_in) in edits {
            if range.start >= done {
                rewritten.extend([&text[done..range.start], &stand_in]);
                done = range.end;
            }
        }
        rewritten + &text[done..]
    }
}

pub fn report(report: &Report, examined: &Examined) -> Report {
    redact(report, std::slice::from_ref(examined))
}

pub fn comparison(comparison: &Comparison, sides: &[Examined]) -> Comparison {
    redact(comparison, sides)
}

/// Goes through the serialised form, so that a field added later is redacted without being listed.
fn redact<T: Serialize + DeserializeOwned>(model: &T, sides: &[Examined]) -> T {
    let mut value = serde_json::to_value(model).expect("the model has only text for keys");
    let mut learned = Learned::default();
    for side in sides {
        learned.add_examined(side);
        // Nothing in these files was read, so nothing tells which words of their names are people's.
        for file in side.ingested.unrecognised() {
            learned.names.add_words(names::Kind::Path, &file);
        }
    }
    each_text(&mut value, &mut |text| text.lines().for_each(|line| learned.add_line(line)));
    let stand_ins = StandIns::new(learned);
    each_text(&mut value, &mut |text| {
        *text = stand_ins.rewrite(&secrets::without_kernel_secrets(text));
    });
    serde_json::from_value(value).expect("only free text was changed")
}

fn each_text(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, visit)),
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(name, _)| !FIXED_FIELDS.contains(&&name[..]))
            .for_each(|(_, field)| each_text(field, visit)),
        _ => {}
    }
}

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is fixed")
}

/// Whether a match is not part of a longer run of letters and digits.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    !text[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric())
        && !text[range.end..].starts_with(|c: char| c.is_ascii_alphanumeric())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rewritten(text: &str) -> String {
        let mut learned = Learned::default();
        text.lines().for_each(|line| learned.add_line(line));
        StandIns::new(learned).rewrite(text)
    }

    #[test]
    fn names_keep_their_numbers_and_their_families() {
        assert_eq!(
            rewritten("[maria@gpu-07 ~]$ ls\n[root@gpu-08 ~]# ls /home/maria\ngpu-[07-08] nvidia.com/gpu"),
            "[auser@ahost-07 ~]$ ls\n[root@ahost-08 ~]# ls /home/auser\nahost-[07-08] nvidia.com/gpu"
        );
    }

    #[test]
    fn addresses_keep_their_subnets_and_ranges() {
        assert_eq!(
            rewritten("remoteports=172.25.1.1-172.25.1.8,addr=172.24.0.9 2001:470:1:2::5 127.0.0.1"),
            "remoteports=240.1.1.1-240.1.1.8,addr=240.0.0.9 2001:db8:0:1::5 127.0.0.1"
        );
    }

    #[test]
    fn versions_and_bus_addresses_stay() {
        let text = "GDS release version: 1.13.1.3 MLNX_OFED_LINUX-24.10-11.1.4.0 0000:17:00.0 12:30:45:120";
        assert_eq!(rewritten(text), text);
    }

    #[test]
    fn identifiers_keep_their_shape() {
        assert_eq!(
            rewritten("Port GUID: 0xb83fd20300a1b2c3\nb83f:d203:00a1:b2c3\nSerial Number : 165X22"),
            "Port GUID: 0xa000000000000002\na000:0000:0000:0002\nSerial Number : a00001"
        );
    }
}
