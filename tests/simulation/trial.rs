//! One seed from start to end: make the world, analyse its bundle twice, and judge the reports.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gdsdoctor::{Analysis, Input, Report, Verdict};

use crate::dice::Dice;
use crate::generate;
use crate::oracle::{Judgement, Oracle, Property};
use crate::send::{self, Bundle, disguise};
use crate::world::World;

pub struct Trial {
    pub seed: u64,
    pub judgements: Vec<(Property, Judgement)>,
    /// Whether a false proof was on offer.
    pub tempting: bool,
    world: World,
    sent: Attempt,
    disguised: Attempt,
}

/// A bundle, and what the analysis made of it.
struct Attempt {
    label: &'static str,
    bundle: Bundle,
    /// The report, or why there is none.
    report: Result<Report, NoReport>,
}

#[derive(Debug)]
enum NoReport {
    /// As a rule because nothing was recognised, which a damaged bundle may deserve.
    Refused(String),
    Panicked,
}

impl Attempt {
    fn new(label: &'static str, bundle: Bundle, world: &World) -> Attempt {
        let mut analysis = Analysis::new().input(Input::bytes("upload.tar", bundle.archive(world)));
        if let Some(target) = world.target {
            analysis = analysis.target(world.nodes[0].mounts[target].point);
        }
        let report = match catch_unwind(AssertUnwindSafe(|| analysis.run())) {
            Ok(report) => report.map_err(|error| NoReport::Refused(error.to_string())),
            Err(_) => Err(NoReport::Panicked),
        };
        Attempt { label, bundle, report }
    }

    /// The bundle's verdict. One in which nothing is recognised decides nothing.
    fn verdict(&self) -> Verdict {
        self.report.as_ref().map_or(Verdict::Unknown, |report| report.summary.verdict)
    }

    /// The verdict of each path, by node and target, in an order that file names cannot affect.
    fn path_verdicts(&self, oracle: &Oracle) -> Vec<(Option<usize>, Option<String>, Verdict)> {
        let paths = self.report.iter().flat_map(|report| &report.paths);
        let mut verdicts: Vec<_> =
            paths.map(|path| (oracle.node_of(path), path.target.clone(), path.verdict)).collect();
        verdicts.sort();
        verdicts
    }

    fn describe(&self) -> String {
        let report = match &self.report {
            Ok(report) => report,
            Err(NoReport::Refused(why)) => return format!("  {}: no report: {why}\n", self.label),
            Err(NoReport::Panicked) => return format!("  {}: the analysis panicked\n", self.label),
        };
        let mut text = format!("  {}: {}. {}\n", self.label, report.summary.verdict, report.summary.headline);
        for path in &report.paths {
            let (target, cause) =
                (path.target.as_deref().unwrap_or("-"), path.cause.as_deref().unwrap_or(""));
            text += &format!("    {} {target} {:?}: {} {cause}\n", path.scope, path.storage, path.verdict);
        }
        text
    }
}

impl Trial {
    pub fn run(seed: u64) -> Trial {
        let dice = &mut Dice::new(seed);
        let world = generate::world(dice);
        let sent = Attempt::new("as sent", send::bundle(&world, dice), &world);
        let (label, bundle) = disguise::any(&sent.bundle, dice);
        let disguised = Attempt::new(label, bundle, &world);

        let oracle = Oracle::new(&world, &sent.bundle);
        let mut judgements = oracle.judge(sent.report.as_ref().ok());
        let same = sent.verdict() == disguised.verdict()
            && sent.path_verdicts(&oracle) == disguised.path_verdicts(&oracle);
        judgements.push((Property::DisguiseChangesNothing, Judgement::require(same, "the verdicts differ")));
        let panicked =
            [&sent, &disguised].iter().any(|attempt| matches!(attempt.report, Err(NoReport::Panicked)));
        judgements.push((Property::NoPanic, Judgement::require(!panicked, "the analysis panicked")));
        let tempting = oracle.is_tempting();
        Trial { seed, judgements, tempting, world, sent, disguised }
    }

    pub fn verdict(&self) -> Verdict {
        self.sent.verdict()
    }

    /// What was broken or excused, the truth, and the verdicts. `with_files` adds the bundle itself.
    pub fn describe(&self, with_files: bool) -> String {
        let target = self.world.target.map(|id| self.world.nodes[0].mounts[id].point);
        let mut text = format!("seed {}: {:?}, --path {target:?}\n", self.seed, self.world.plot);
        let mut disguise_matters = false;
        for (property, judgement) in &self.judgements {
            match judgement {
                Judgement::Sound => continue,
                Judgement::Excused(risk) => text += &format!("  {property:?} is excused by {risk:?}\n"),
                Judgement::Broken(reason) => text += &format!("  {property:?} is BROKEN: {reason}\n"),
            }
            disguise_matters |= matches!(property, Property::DisguiseChangesNothing | Property::NoPanic);
        }
        for node in &self.world.nodes {
            text += &format!("  truth of {}:\n    {}\n", node.host, node.story.join("\n    "));
        }
        for attempt in [&self.sent, &self.disguised].into_iter().take(1 + usize::from(disguise_matters)) {
            text += &attempt.describe();
            if with_files {
                text += &attempt.bundle.listing(&self.world);
            }
        }
        text
    }
}
