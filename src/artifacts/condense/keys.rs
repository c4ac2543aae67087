//! Tells which artifacts of one file are repeats of one another.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use crate::artifacts::gds::{GdsStats, Gdsio};
use crate::artifacts::host::Action;
use crate::artifacts::likeness::hash;
use crate::artifacts::log::Log;
use crate::artifacts::{Artifact, Format, Origin};

/// How many folders of a logged file tell two logs apart, from the finest to the coarsest.
const DEPTHS: [Option<usize>; 4] = [Some(8), Some(2), Some(1), None];
/// An artifact of more lines is a listing, whose copy for the comparison would cost as much again.
const MAX_COMPARED_LINES: u64 = 100_000;

/// What like artifacts share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u64);

#[derive(Default)]
pub(super) struct Keys {
    /// The index in `DEPTHS` at which logs are compared.
    coarseness: usize,
}

impl Keys {
    /// The key of each artifact that was read from `text`, which follows `lines_before` lines.
    pub fn of_all(&self, artifacts: &[Artifact], text: &str, lines_before: u64) -> Vec<Option<Key>> {
        let prompts = BTreeSet::from_iter(artifacts.iter().filter_map(prompt_of));
        let lines = (lines_before + 1..).zip(text.lines());
        let typed: HashMap<u64, &str> = lines.filter(|(number, _)| prompts.contains(number)).collect();
        let key = |artifact| {
            // The command of an output that began in an earlier part is known by its line alone.
            let prompt = prompt_of(artifact);
            let command = prompt.and_then(|line| typed.get(&line)).map_or(hash(prompt), hash);
            self.of_log(artifact).or_else(|| of_output(artifact, command))
        };
        artifacts.iter().map(key).collect()
    }

    /// Logs are alike if they hold the same messages, whichever command printed them.
    pub fn of_log(&self, artifact: &Artifact) -> Option<Key> {
        let log = Log::of(artifact)?;
        let hits = log.runs.iter().flat_map(|run| &run.hits);
        let messages = BTreeSet::from_iter(hits.map(|hits| {
            let fields = DEPTHS[self.coarseness].map(|depth| Vec::from_iter(hits.fields.up_to_folder(depth)));
            (hits.message, &hits.text[..], fields)
        }));
        Some(Key(hash((source_of(artifact), log.earlier_boot, messages))))
    }

    /// Has fewer folders tell logs apart from now on. Returns false if none do already.
    pub fn coarsen(&mut self) -> bool {
        let can = self.coarseness + 1 < DEPTHS.len();
        self.coarseness += usize::from(can);
        can
    }
}

/// Other outputs are alike if one command printed them, and they differ only in numbers that are not zero.
fn of_output(artifact: &Artifact, command: u64) -> Option<Key> {
    let Origin { first_line, last_line, .. } = artifact.origin;
    if artifact.info.site_wide || last_line.abs_diff(first_line) > MAX_COMPARED_LINES {
        return None;
    }
    // A dump's pid ties it to the files that its process logged.
    let pid = artifact.model::<GdsStats>().map(|dump| &dump.pid);
    Some(Key(hash((source_of(artifact), command, pid, artifact.likeness()))))
}

/// Whether it is a test or a change to the machine, by which other artifacts are put in order.
pub(super) fn is_event(artifact: &Artifact) -> bool {
    [Gdsio::KIND, Action::KIND].contains(&artifact.info.kind())
}

/// The line of the command that printed an artifact.
pub(super) fn prompt_of(artifact: &Artifact) -> Option<u64> {
    artifact.origin.command.map(|command| command.line)
}

/// The format of an artifact, and where and by whom it was printed.
pub(super) fn source_of(artifact: &Artifact) -> impl Hash + PartialEq + '_ {
    let Origin { place, writer, sent_from, user, .. } = &artifact.origin;
    (artifact.info.name, place, writer, sent_from, user)
}
