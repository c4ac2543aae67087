//! Stand-ins for names.
//!
//! A name is replaced word by word, wherever its words occur, so that a pod still matches its
//! job, its folder and its log file. Digits and punctuation stay, and so do the words that
//! parsers and rules rely on. A name made only of those loses one word, and only where it is whole.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::{Edit, stands_alone};
use crate::artifacts::FORMATS;

/// Words that tell what a name stands for, even in a name that is replaced whole.
const ROLES: [&str; 4] = ["container", "docker", "pod", "runai"];

/// The words of tools' output and of the rules. Replacing one would change what a bundle says.
static VOCABULARY: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let declared = FORMATS.iter().flat_map(|entry| entry.info.markers.iter().chain(entry.info.asked_by));
    let texts = declared.copied().chain([include_str!("vocabulary.txt")]);
    texts.flat_map(|text| words(text).map(|word| text[word].to_ascii_lowercase())).collect()
});

/// What a name is of. A word that is in names of two kinds is called after the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    User,
    Host,
    Namespace,
    Pod,
    Domain,
    Path,
    Other,
}

impl Kind {
    /// `ahost`, `bhost` and so on: a single word, as the one that it replaces was.
    fn stand_in(self, mut index: usize) -> String {
        let mut word = String::from(match self {
            Kind::User => "user",
            Kind::Host => "host",
            Kind::Namespace => "team",
            Kind::Pod => "job",
            Kind::Domain => "site",
            Kind::Path => "dir",
            Kind::Other => "name",
        });
        loop {
            word.insert(0, char::from(b'a' + (index % 26) as u8));
            match (index / 26).checked_sub(1) {
                Some(rest) => index = rest,
                None => return word,
            }
        }
    }
}

#[derive(Default)]
pub struct Found {
    /// Lower-case words that are replaced everywhere.
    words: BTreeSet<(Kind, String)>,
    /// Names that are replaced only where they are whole, each with the word that goes.
    phrases: BTreeMap<String, (Kind, Range<usize>)>,
}

pub struct Table {
    words: BTreeMap<String, String>,
    phrases: Option<AhoCorasick>,
    /// By the index of the phrase, and relative to its start.
    phrase_edits: Vec<Edit>,
}

/// The runs of letters in a text. The letter of an escape such as `\n` is no part of one.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let is_escape = |at: usize| at > 0 && bytes[at - 1] == b'\\' && b"nrt".contains(&bytes[at]);
        let start = (at..bytes.len()).find(|at| bytes[*at].is_ascii_alphabetic() && !is_escape(*at))?;
        at = (start..bytes.len()).find(|at| !bytes[*at].is_ascii_alphabetic()).unwrap_or(bytes.len());
        Some(start..at)
    })
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Found {
    /// Adds the words that are peculiar to a name, and returns whether it has any.
    pub fn add_words(&mut self, kind: Kind, name: &str) -> bool {
        let peculiar = words(name).map(|word| name[word].to_ascii_lowercase());
        let peculiar: Vec<String> =
            peculiar.filter(|word| word.len() > 2 && !is_hex(word) && !VOCABULARY.contains(word)).collect();
        let has_any = !peculiar.is_empty();
        self.words.extend(peculiar.into_iter().map(|word| (kind, word)));
        has_any
    }

    /// Adds a name that has to go even if it is made of ordinary words, as `gpu-07` is.
    pub fn add(&mut self, kind: Kind, name: &str) {
        let is_container_id = name.len() >= 12 && is_hex(name);
        let is_ordinary = name.len() < 2 || VOCABULARY.contains(&name.trim_matches('/').to_ascii_lowercase());
        if self.add_words(kind, name) || is_ordinary || is_container_id {
            return;
        }
        let mut free = words(name).filter(|word| !ROLES.contains(&&name[word.clone()]));
        // A family of pods shares its first word. A path is most particular at its end.
        let Some(word) = (if kind == Kind::Path { free.last() } else { free.next() }) else { return };
        // Reports fold hosts into ranges, as in `gpu-[01-08]`.
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let folded = (stem.len() < name.len()).then(|| format!("{stem}["));
        for phrase in [name.to_owned(), name.to_ascii_lowercase()].into_iter().chain(folded) {
            let entry = self.phrases.entry(phrase).or_insert((kind, word.clone()));
            entry.0 = entry.0.min(kind);
        }
    }

    pub fn add_host(&mut self, host: &str) {
        let (short, domain) = host.split_once('.').unwrap_or((host, ""));
        self.add(Kind::Host, short);
        self.add_words(Kind::Domain, domain);
    }

    pub fn number(self) -> Table {
        let lost = |phrase: &str, word: &Range<usize>| phrase[word.clone()].to_ascii_lowercase();
        let mut all = self.words.clone();
        all.extend(self.phrases.iter().map(|(phrase, (kind, word))| (*kind, lost(phrase, word))));
        let (mut stand_ins, mut counts) = (BTreeMap::new(), BTreeMap::new());
        for (kind, word) in all {
            stand_ins.entry(word).or_insert_with(|| {
                let next = counts.entry(kind).or_insert(0..);
                let unused = next.map(|at| kind.stand_in(at)).find(|word| !VOCABULARY.contains(word));
                unused.unwrap_or_default()
            });
        }
        let of = |word: &str| stand_ins.get(word).cloned().unwrap_or_default();
        Table {
            words: self.words.iter().map(|(_, word)| (word.clone(), of(word))).collect(),
            phrases: AhoCorasick::new(self.phrases.keys()).ok(),
            phrase_edits: self
                .phrases
                .iter()
                .map(|(phrase, (_, word))| (word.clone(), of(&lost(phrase, word))))
                .collect(),
        }
    }
}

impl Table {
    pub fn edit(&self, text: &str, edits: &mut Vec<Edit>) {
        let lower = text.to_ascii_lowercase();
        edits.extend(
            words(text).filter_map(|word| Some((word.clone(), self.words.get(&lower[word])?.clone()))),
        );
        for found in self.phrases.iter().flat_map(|phrases| phrases.find_overlapping_iter(text)) {
            let end = found.end() - usize::from(text[found.range()].ends_with('['));
            if stands_alone(text, &(found.start()..end)) {
                let (word, stand_in) = &self.phrase_edits[found.pattern()];
                edits.push((found.start() + word.start..found.start() + word.end, stand_in.clone()));
            }
        }
    }
}
