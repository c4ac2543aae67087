//! Runs many seeds on all cores, prints the failures, and counts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

use gdsdoctor::Verdict;
use rayon::prelude::*;

use crate::oracle::{AcceptedRisk, Judgement, Property};
use crate::trial::Trial;

/// Seeds are run this many at a time, so that memory stays flat and failures print in order.
const BATCH: usize = 256;
/// How many failures are printed with their files.
const WITH_FILES: usize = 3;
/// How many failures are printed at all. The tally lists the seeds of the rest.
const DESCRIBED: usize = 100;
/// In fewer worlds than this, chance alone could make a share too small.
const ENOUGH_FOR_SHARES: usize = 200;
/// The least share, in percent, of proven, of blocked and of tempting worlds.
const FAIR_SHARE: usize = 10;

#[derive(Default)]
pub struct Tally {
    worlds: usize,
    tempting: usize,
    verdicts: BTreeMap<Verdict, usize>,
    /// How many worlds each property applied to.
    checked: BTreeMap<Property, usize>,
    broken: BTreeMap<Property, Vec<u64>>,
    excused: BTreeMap<AcceptedRisk, usize>,
    failing_seeds: BTreeSet<u64>,
}

/// Tries every seed. A single seed is described in full, whether it fails or not.
pub fn run(seeds: Range<u64>) -> Tally {
    let single = seeds.end - seeds.start == 1;
    let mut tally = Tally::default();
    for start in seeds.clone().step_by(BATCH) {
        let batch = start..seeds.end.min(start + BATCH as u64);
        for trial in batch.into_par_iter().map(Trial::run).collect::<Vec<_>>() {
            tally.add(&trial);
            let failures = tally.failing_seeds.len();
            if single || (tally.failing_seeds.contains(&trial.seed) && failures <= DESCRIBED) {
                println!("{}", trial.describe(failures <= WITH_FILES));
            }
        }
    }
    tally
}

impl Tally {
    fn add(&mut self, trial: &Trial) {
        self.worlds += 1;
        self.tempting += usize::from(trial.tempting);
        *self.verdicts.entry(trial.verdict()).or_default() += 1;
        for (property, judgement) in &trial.judgements {
            *self.checked.entry(*property).or_default() += 1;
            match judgement {
                Judgement::Sound => {}
                Judgement::Excused(risk) => *self.excused.entry(*risk).or_default() += 1,
                Judgement::Broken(_) => {
                    self.broken.entry(*property).or_default().push(trial.seed);
                    self.failing_seeds.insert(trial.seed);
                }
            }
        }
    }

    pub fn is_clean(&self) -> bool {
        self.failing_seeds.is_empty()
    }

    /// Fails if the worlds were too much alike for a clean run to mean anything.
    pub fn assert_varied(&self) {
        if self.worlds < ENOUGH_FOR_SHARES {
            return;
        }
        let [proven, blocked] =
            [Verdict::Proven, Verdict::Blocked].map(|it| *self.verdicts.get(&it).unwrap_or(&0));
        for (kind, count) in [("proven", proven), ("blocked", blocked), ("tempting", self.tempting)] {
            assert!(
                count * 100 >= self.worlds * FAIR_SHARE,
                "only {count} of {} worlds are {kind}",
                self.worlds
            );
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{} worlds: {:?}; a false proof is tempting in {}",
            self.worlds, self.verdicts, self.tempting
        )?;
        writeln!(f, "accepted risks: {:?}", self.excused)?;
        for (property, checked) in &self.checked {
            let seeds = self.broken.get(property).map_or(&[][..], Vec::as_slice);
            writeln!(f, "{property:?}: broken in {} of {checked}, seeds {seeds:?}", seeds.len())?;
        }
        Ok(())
    }
}
