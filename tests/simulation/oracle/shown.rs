//! What a bundle shows of one node: the marks of the lines that arrived.
//!
//! The analysis gets the benefit of the doubt both ways. Only a whole line is held against it, and any
//! remnant of a line may excuse it.

use crate::render::{Mark, State};
use crate::send::Bundle;
use crate::world::{Fate, Mount, Node, Run, Tick};

/// A mark that arrived.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub mark: Mark,
    pub state: State,
    /// When its command was typed.
    pub tick: Tick,
    /// Only sightings with the same timeline are in a known order.
    pub timeline: usize,
    /// The index of its file in the bundle.
    pub file: usize,
}

pub struct Shown<'a> {
    pub node: &'a Node,
    /// In the order of their ticks.
    pub sightings: Vec<Sighting>,
}

impl<'a> Shown<'a> {
    /// What the bundle shows of `node`, which has this index in its world.
    pub fn new(bundle: &Bundle, index: usize, node: &'a Node) -> Shown<'a> {
        let mut sightings = Vec::new();
        for (at, file) in bundle.files.iter().enumerate().filter(|(_, file)| file.node == index) {
            for block in &file.blocks {
                for line in block.lines() {
                    let (state, tick, timeline) = (line.state, block.tick, file.timeline);
                    sightings.extend(line.marks.iter().map(|&mark| Sighting {
                        mark,
                        state,
                        tick,
                        timeline,
                        file: at,
                    }));
                }
            }
        }
        sightings.sort_by_key(|sighting| sighting.tick);
        Shown { node, sightings }
    }

    pub fn whole_lines(&self) -> impl Iterator<Item = &Sighting> {
        self.sightings.iter().filter(|sighting| sighting.state == State::Whole)
    }

    /// The first whole line with this mark.
    pub fn whole(&self, mark: Mark) -> Option<&Sighting> {
        self.whole_lines().find(|sighting| sighting.mark == mark)
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.whole(mark).is_some()
    }

    /// The first line with this mark, however little is left of it.
    pub fn remnant(&self, mark: Mark) -> Option<&Sighting> {
        self.sightings.iter().find(|sighting| sighting.mark == mark)
    }

    /// Whether a whole line with this mark is on the timeline, strictly between two ticks.
    pub fn has_between(&self, mark: Mark, timeline: usize, from: Tick, to: Tick) -> bool {
        self.whole_lines()
            .any(|seen| seen.mark == mark && seen.timeline == timeline && from < seen.tick && seen.tick < to)
    }

    pub fn mount_of(&self, run: &Run) -> &Mount {
        &self.node.mounts[run.job.mount]
    }

    /// Whether the bundle says which file a run used. A job file in another file than the result is
    /// tied to the run only by a name, which the customer may have changed.
    pub fn names_file_of(&self, run: &Run) -> bool {
        self.has_beside_launch(Mark::File(run.id), run)
    }

    /// Whether the bundle says which mount a run used: it names the file, and lists the mount.
    pub fn places(&self, run: &Run) -> bool {
        self.names_file_of(run) && self.has(Mark::Mount(run.job.mount))
    }

    /// Whether a whole line with this mark is in a known order with the run's command.
    pub fn has_beside_launch(&self, mark: Mark, run: &Run) -> bool {
        let launch = self.whole(Mark::Launch(run.id));
        self.whole(mark).zip(launch).is_some_and(|(seen, launch)| seen.timeline == launch.timeline)
    }

    /// The runs that asked for GDS.
    pub fn gds_runs(&self) -> impl Iterator<Item = &'a Run> {
        self.node.runs.iter().filter(|run| run.fate != Fate::NotGds)
    }

    /// Whether any line is about this very run. The counters are about the node, and do not count.
    pub fn has_trace_of(&self, run: &Run) -> bool {
        self.sightings.iter().any(|sighting| match sighting.mark {
            Mark::Launch(id)
            | Mark::Result(id)
            | Mark::CleanStatistics(id)
            | Mark::Submission(id)
            | Mark::Telltale(id, _) => id == run.id,
            _ => false,
        })
    }

    /// Whether enough arrived for this to be a collected GPU node beyond doubt.
    pub fn is_collected(&self) -> bool {
        self.whole_lines()
            .any(|sighting| matches!(sighting.mark, Mark::Route(_) | Mark::Counts(..) | Mark::Result(_)))
    }
}
