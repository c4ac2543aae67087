//! Tells which artifacts of one file are repeats of one another.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use super::Keyed;
use crate::artifacts::gds::{GdsStats, Gdsio, NvfsStats};
use crate::artifacts::host::{Action, Change};
use crate::artifacts::likeness::{Names, hash};
use crate::artifacts::log::{ConsoleLog, CufileLog, GdscheckLog, KernelLog, Log};
use crate::artifacts::{Artifact, Format, Origin};
use crate::source::{ArtifactKind, few_above};

const EVENTS: [ArtifactKind; 2] = [Gdsio::KIND, Action::KIND];
/// An artifact of more lines is a listing, whose copy for the comparison would cost as much again.
const MAX_COMPARED_LINES: u64 = 100_000;

/// Tests of too many folders are told apart by at most so many above those.
const MAX_FOLDERS: usize = 64;

/// What like artifacts share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Key(u64);

/// How much tells two artifacts of one format apart. Their numbers never do, unless one is zero.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Grain {
    /// The command too. Of a log, eight folders of each file that it names.
    #[default]
    Finest,
    /// Not the command, which may hold a clock or a counter, nor which file of a folder was tested. Of a log, two folders.
    Fine,
    /// Not the digits in a name. Of a test, a folder above its own, and of a log, one folder.
    Coarse,
    /// No name at all.
    Coarsest,
}

#[derive(Default)]
pub(super) struct Keys {
    grains: BTreeMap<ArtifactKind, Grain>,
    /// The few folders above those that were tested, once there were too many.
    above_tests: BTreeSet<String>,
}

impl Keys {
    /// The key of each artifact that was read from some numbered lines.
    pub fn of_all<'t>(
        &self,
        artifacts: &[Artifact],
        lines: impl Iterator<Item = (u64, &'t str)>,
    ) -> Vec<Option<Key>> {
        let prompts = BTreeSet::from_iter(artifacts.iter().filter_map(prompt_of));
        let typed: HashMap<u64, &str> = lines.filter(|(number, _)| prompts.contains(number)).collect();
        let key =
            |artifact| self.of(artifact, prompt_of(artifact).and_then(|line| typed.get(&line).copied()));
        artifacts.iter().map(key).collect()
    }

    /// The key of an artifact, given the text of its command where that is at hand. One with none is never dropped.
    pub fn of(&self, artifact: &Artifact, typed: Option<&str>) -> Option<Key> {
        let grain = self.grain(artifact.info.kind());
        let Origin { first_line, last_line, command, .. } = artifact.origin;
        let content = match Log::of(artifact) {
            Some(log) => of_log(log, grain),
            None if artifact.info.site_wide || last_line.abs_diff(first_line) > MAX_COMPARED_LINES => {
                return None;
            }
            // The command of an output that began in an earlier part is known by its line alone.
            None => self.of_output(artifact, grain, typed.map_or(hash(prompt_of(artifact)), hash)),
        };
        let setting = command.map(|command| (command.drops_exports, command.has_own_setup));
        Some(Key(hash((source_of(artifact), setting, content))))
    }

    fn of_output(&self, artifact: &Artifact, grain: Grain, command: u64) -> u64 {
        // A dump's pid ties it to the files that its process logged.
        let pid = artifact.model::<GdsStats>().map(|dump| dump.pid);
        match (grain, artifact.model::<Gdsio>(), artifact.model::<Action>()) {
            (Grain::Finest, ..) => hash((command, pid, artifact.likeness(Names::Whole))),
            (_, Some(test), _) => self.of_test(test, artifact, grain),
            (_, _, Some(action)) => of_change(action, grain),
            (Grain::Fine, ..) => hash((pid, artifact.likeness(Names::Whole))),
            (Grain::Coarse, ..) => artifact.likeness(Names::WithoutDigits),
            (Grain::Coarsest, ..) => artifact.likeness(Names::Ignored),
        }
    }

    /// At any grain, tests differ in their directions and modes.
    fn of_test(&self, test: &Gdsio, artifact: &Artifact, grain: Grain) -> u64 {
        if grain <= Grain::Fine {
            return Artifact::new(test.of_any_neighbour(), artifact.origin.clone()).likeness(Names::Whole);
        }
        let folders = test.folders().filter(|_| grain == Grain::Coarse);
        let folders = BTreeSet::from_iter(folders.map(|folder| self.folder_above(folder)));
        let modes =
            BTreeSet::from_iter(test.results.iter().map(|result| (result.direction, result.transfer)));
        hash((folders, modes, test.direction, artifact.likeness(Names::Ignored)))
    }

    /// The nearest of the few folders above a tested one. One that is under none of them stands for itself.
    fn folder_above<'f>(&self, folder: &'f str) -> &'f str {
        let ancestors = folder.rmatch_indices('/').map(|(end, _)| &folder[..end.max(1)]);
        [folder]
            .into_iter()
            .chain(ancestors)
            .find(|above| self.above_tests.contains(*above))
            .unwrap_or(folder)
    }

    fn grain(&self, kind: ArtifactKind) -> Grain {
        self.grains.get(&kind).copied().unwrap_or_default()
    }

    /// The same as [`Keys::coarsen`], unless a test of another folder or a change to another mount would be a repeat.
    pub fn coarsen_short_of_events(&mut self, kind: ArtifactKind, all: &[Keyed]) -> bool {
        (!EVENTS.contains(&kind) || self.grain(kind) == Grain::Finest) && self.coarsen(kind, all)
    }

    /// Has less tell the artifacts of a format apart from now on. Returns false if nothing is left that does.
    pub fn coarsen(&mut self, kind: ArtifactKind, all: &[Keyed]) -> bool {
        let coarser = match self.grain(kind) {
            Grain::Finest => Grain::Fine,
            Grain::Fine => Grain::Coarse,
            Grain::Coarse => Grain::Coarsest,
            Grain::Coarsest => return false,
        };
        if (kind, coarser) == (Gdsio::KIND, Grain::Coarse) {
            let folders = all.iter().filter_map(|(artifact, _)| artifact.model()).flat_map(Gdsio::folders);
            let few = few_above(folders.filter(|folder| folder.starts_with('/')).collect(), MAX_FOLDERS);
            self.above_tests = few.into_iter().map(str::to_owned).collect();
        }
        self.grains.insert(kind, coarser);
        true
    }

    /// Whether an artifact that is dropped may be about something that no other is about. Logs are exempt, as
    /// they are where one long log names too many files.
    pub fn ignores_names(&self, kind: ArtifactKind) -> bool {
        let logs = [CufileLog::KIND, GdscheckLog::KIND, KernelLog::KIND, ConsoleLog::KIND];
        self.grain(kind) >= Grain::Coarse && !logs.contains(&kind)
    }
}

/// Logs are alike if they hold the same messages, whichever command printed them.
fn of_log(log: &Log, grain: Grain) -> u64 {
    let depth = match grain {
        Grain::Finest => Some(8),
        Grain::Fine => Some(2),
        Grain::Coarse => Some(1),
        Grain::Coarsest => None,
    };
    let hits = log.runs.iter().flat_map(|run| &run.hits);
    let messages = BTreeSet::from_iter(hits.map(|hits| {
        (hits.message, &hits.text[..], depth.map(|depth| Vec::from_iter(hits.fields.up_to_folder(depth))))
    }));
    hash((log.earlier_boot, messages))
}

/// At any grain, changes differ in what they do. Only its command shows the place of a mount.
fn of_change(Action { change, file }: &Action, grain: Grain) -> u64 {
    let is_of_mount = matches!(change.value, Change::Mounted | Change::Unmounted);
    let name = if is_of_mount { Some(change.span.text()) } else { file.as_deref() };
    let name = name.filter(|_| grain < Grain::Coarsest).map(|name| match grain {
        Grain::Coarse => name.replace(|c: char| c.is_ascii_digit(), ""),
        _ => name.to_owned(),
    });
    hash((change.value, name))
}

pub(super) fn is_reading(artifact: &Artifact) -> bool {
    artifact.info.kind() == NvfsStats::KIND
}

pub(super) fn is_change(artifact: &Artifact) -> bool {
    artifact.info.kind() == Action::KIND
}

pub(super) fn is_test(artifact: &Artifact) -> bool {
    artifact.info.kind() == Gdsio::KIND
}

/// Whether it is a test or a change to the machine, by which other artifacts are put in order.
pub(super) fn is_event(artifact: &Artifact) -> bool {
    EVENTS.contains(&artifact.info.kind())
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
