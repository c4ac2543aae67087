//! Whether plain I/O on a path hung or failed, and whether a test has got through since.

use schemars::JsonSchema;
use serde::Serialize;

use super::Inputs;
use crate::artifacts::host::{Access, Obstacle};
use crate::artifacts::mounts::is_under;
use crate::facts::moment::Moment;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Obstructed {
    /// The file or folder that the command named.
    pub path: String,
    /// What became of the command.
    pub obstacle: Obstacle,
    /// Whether it was the first step of the collector's test, which then did not run.
    pub begins_test: bool,
}

impl Inputs<'_> {
    /// The index of the path that holds a file.
    fn holder_of(&self, file: &str) -> Option<usize> {
        let holders = self.paths.iter().enumerate().filter(|(_, path)| is_under(file, &path.name));
        holders.max_by_key(|(_, path)| path.name.len()).map(|(at, _)| at)
    }

    /// Whether a test is known to have moved data on a path after some moment, by whichever route.
    pub(super) fn has_worked_since(&self, path: usize, moment: &Moment) -> bool {
        self.tests.iter().any(|test| {
            let is_here = match &test.targets[..] {
                [] => self.paths.len() == 1,
                files => files.iter().any(|file| self.holder_of(file) == Some(path)),
            };
            let has_moved = test.run.failure.is_none()
                && test.run.results.iter().any(|result| result.done_kib != Some(0));
            is_here && has_moved && moment.is_before(&test.moment)
        })
    }
}

/// What stood in the way of commands on a path. A test of a folder that does not exist is on no
/// path, and is listed where `takes_rest` is set.
pub fn obstacles(inputs: &Inputs, path: usize, takes_rest: bool) -> Vec<Seen<Obstructed>> {
    let stands = inputs.local.all::<Access>().filter(|access| {
        let is_here = match access.obstacle.value {
            Obstacle::Missing => takes_rest,
            _ => inputs.holder_of(&access.path) == Some(path),
        };
        is_here
            && (access.obstacle.value == Obstacle::Missing
                || !inputs.has_worked_since(path, &access.moment()))
    });
    let obstructed = |access: &Access| {
        let Access { path, begins_test, obstacle } = access;
        let folder = path.rsplit_once('/').filter(|(folder, _)| *begins_test && !folder.is_empty());
        let path = folder.map_or(&path[..], |(folder, _)| folder).to_owned();
        obstacle.with(Obstructed { path, obstacle: obstacle.value, begins_test: *begins_test })
    };
    stands.map(|access| obstructed(access.model)).collect()
}
