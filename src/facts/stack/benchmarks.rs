//! Every benchmark in one table, each against what the links under its target allow.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::hops::{Limits, least};
use crate::artifacts::Format;
use crate::artifacts::bench::{Elbencho, Fio, Ior, Mdtest, Results, Run};
use crate::artifacts::gds::{Direction, Gdsio, LATEST_RESULTS, Transfer};
use crate::artifacts::mounts::is_under;
use crate::artifacts::net::RdmaPorts;
use crate::artifacts::units::KIB;
use crate::facts::path::PathFacts;
use crate::facts::targets::Interest;
use crate::placement::{ExpectedRates, Observations};
use crate::source::{Fact, Seen, Span};

/// How far over its links a result may be before it cannot have come from storage.
const TOLERANCE: f64 = 1.1;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Benchmark {
    /// `gdsio`, `fio`, `IOR`, `mdtest` or `elbencho`.
    pub tool: &'static str,
    /// Such as `read, cuFile, 8 threads, 1 MiB`.
    pub test: String,
    /// The mount point that it ran on, or else its own file or folder.
    pub target: Option<String>,
    /// Its throughput, over all nodes.
    pub gib_per_second: Option<f64>,
    /// Its rate of operations.
    pub ops_per_second: Option<f64>,
    /// What the links in the bundle allow, in GiB/s.
    pub ceiling: Option<f64>,
    /// For the best run of its direction, what the config file expects of one node on this mount, in GiB/s.
    pub expected: Option<f64>,
    #[serde(skip)]
    pub span: Span,
    /// What the tool printed of this phase.
    pub run: Seen<Run>,
    /// The rate of one node, where the number of nodes is shown.
    pub per_node: Option<f64>,
    /// Whether no other run of this direction on this target did better, cached ones apart.
    pub is_best: bool,
    /// Whether it moved too little, or for too short a time, to measure throughput.
    pub is_small: bool,
    /// Whether it beat the links under it.
    pub exceeds_links: Fact<bool>,
    /// What one node's links are certain to allow this run.
    pub available: Fact<f64>,
    /// For gdsio through cuFile, the rate of a like run through host memory to the GPU.
    pub through_cpu: Fact<Option<f64>>,
    /// For gdsio through cuFile, the rate of a like run that stopped in host memory.
    pub to_cpu: Fact<Option<f64>>,
    #[serde(skip)]
    pub path: Option<usize>,
    #[serde(skip)]
    kind: Option<(Transfer, bool)>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Failure {
    /// The benchmark's name.
    pub tool: &'static str,
    /// One item for each line that reports an error.
    pub lines: Vec<Seen<bool>>,
}

fn results<'a>(local: &Observations<'a>) -> Vec<(&'static str, &'a Results)> {
    let fio = local.all::<Fio>().map(|tool| ("fio", &tool.model.0));
    let ior = local.all::<Ior>().map(|tool| ("IOR", &tool.model.0));
    let mdtest = local.all::<Mdtest>().map(|tool| ("mdtest", &tool.model.0));
    let elbencho = local.all::<Elbencho>().map(|tool| ("elbencho", &tool.model.0));
    fio.chain(ior).chain(mdtest).chain(elbencho).collect()
}

/// The MiB that each run of another benchmark than gdsio moved through cuFile in one direction.
pub fn cufile_mib(local: &Observations, direction: Direction) -> Vec<u64> {
    let runs = results(local).into_iter().flat_map(|(_, results)| &results.runs);
    let runs = runs.filter(|run| run.cufile && run.direction == Some(direction));
    runs.filter_map(|run| Some((run.gib? * 1024.0) as u64)).collect()
}

pub fn failures(local: &Observations) -> Vec<Failure> {
    let failed = results(local).into_iter().filter(|(_, results)| !results.errors.is_empty());
    failed.map(|(tool, results)| Failure { tool, lines: results.errors.clone() }).collect()
}

pub fn all(local: &Observations, paths: &[PathFacts], limits: &[Limits]) -> Vec<Benchmark> {
    let mut runs = Vec::new();
    for gdsio in local.all::<Gdsio>() {
        for result in gdsio.results.iter().filter(|result| result.gib_per_second.is_some()) {
            let run = Run {
                direction: Some(result.direction),
                path: gdsio.targets.first().map(|target| target.value.clone()),
                gib_per_second: result.gib_per_second,
                ops_per_second: result
                    .ops
                    .zip(result.seconds.filter(|s| *s > 0.0))
                    .map(|(ops, s)| ops as f64 / s),
                threads: result.threads,
                io_kib: result.io_kib.map(|kib| kib as f64),
                gib: result.done_kib.map(|kib| kib as f64 / KIB / KIB),
                seconds: result.seconds,
                cufile: result.transfer.calls_cufile() && gdsio.uses_cufile != Some(false),
                ..Run::default()
            };
            runs.push(("gdsio", result.with(run), Some((result.transfer, result.random))));
        }
    }
    for (tool, results) in results(local) {
        runs.extend(results.runs.iter().map(|run| (tool, run.clone(), None)));
    }
    let recent = runs.split_off(runs.len().saturating_sub(LATEST_RESULTS));
    let all: Vec<Benchmark> =
        recent.into_iter().map(|(tool, run, kind)| place(tool, run, kind, paths, limits)).collect();
    all.iter().enumerate().map(|(at, benchmark)| benchmark.compared(at, &all)).collect()
}

/// The path that holds the run's files, or the only one of interest where they are not shown.
fn path_of(run: &Run, paths: &[PathFacts]) -> Option<usize> {
    let folder = |path: &PathFacts| path.target.clone().unwrap_or_else(|| path.name.clone());
    let deciding: Vec<_> =
        paths.iter().enumerate().filter(|(_, path)| path.interest != Interest::Other).collect();
    let file = run.path.as_ref().filter(|file| file.starts_with('/'));
    let holders =
        paths.iter().enumerate().filter(|(_, path)| file.is_some_and(|file| is_under(file, &folder(path))));
    match (holders.max_by_key(|(_, path)| folder(path).len()), &deciding[..]) {
        (Some((at, _)), _) => Some(at),
        (None, [(at, only)]) if file.is_none() || only.target.is_none() => Some(*at),
        _ => None,
    }
}

fn place(
    tool: &'static str,
    run: Seen<Run>,
    kind: Option<(Transfer, bool)>,
    paths: &[PathFacts],
    limits: &[Limits],
) -> Benchmark {
    let path = path_of(&run, paths);
    // Where the storage is not known it may be a local drive, which no port limits.
    let known = path.filter(|at| paths.get(*at).is_some_and(|path| path.storage.value().is_some()));
    let limits =
        known.and_then(|at| limits.get(at)).filter(|_| run.direction.is_some()).cloned().unwrap_or_default();
    let nodes = run.nodes.or(matches!(tool, "gdsio" | "fio").then_some(1)).map(|nodes| nodes.max(1) as f64);
    let per_node = run.gib_per_second.zip(nodes).map(|(rate, nodes)| rate / nodes);
    let from_links = |value| Fact::known(value, limits.spans.clone());
    let to_gpu = limits.gpu.filter(|_| run.cufile || kind.is_some());
    Benchmark {
        tool,
        test: describe(&run, kind),
        target: path.and_then(|at| paths.get(at)?.target.clone()).or(run.path.clone()),
        gib_per_second: run.gib_per_second,
        ops_per_second: run.ops_per_second,
        ceiling: limits.at_most.zip(nodes).map(|(each, nodes)| each * nodes),
        expected: None,
        span: run.span.clone(),
        per_node,
        is_best: false,
        is_small: run.direction.is_some()
            && [run.gib, run.seconds].into_iter().flatten().any(|amount| amount < 1.0),
        exceeds_links: match per_node.zip(limits.at_most) {
            Some((rate, most)) => Fact::known(rate > most * TOLERANCE, limits.spans.clone()),
            None => Fact::Unknown(RdmaPorts::KIND),
        },
        available: limits
            .at_least
            .and_then(|rate| least(Some(rate), to_gpu))
            .map_or(Fact::Unknown(RdmaPorts::KIND), from_links),
        through_cpu: Fact::Unknown(Gdsio::KIND),
        to_cpu: Fact::Unknown(Gdsio::KIND),
        run,
        path,
        kind,
    }
}

impl Benchmark {
    /// Whether its rate says something about the storage.
    pub fn is_credible(&self) -> bool {
        self.per_node.is_some() && !self.exceeds_links.is(true) && !self.run.rereads_own
    }

    /// Looks up the figure that it is held to.
    pub fn expect(&mut self, figures: &BTreeMap<String, ExpectedRates>) {
        let of_mount = |mount: &str| match self.run.direction.filter(|_| self.is_best)? {
            Direction::Read => figures.get(mount)?.read_gib_per_second,
            Direction::Write => figures.get(mount)?.write_gib_per_second,
        };
        self.expected = self.target.as_deref().and_then(of_mount).or(of_mount("/"));
    }

    fn compared(&self, index: usize, all: &[Benchmark]) -> Benchmark {
        let peers = || {
            let same =
                |other: &Benchmark| other.path == self.path && other.run.direction == self.run.direction;
            all.iter().enumerate().filter(move |(_, other)| same(other))
        };
        let credible = peers().filter(|(_, other)| other.is_credible() && !other.is_small);
        let best =
            credible.max_by(|a, b| a.1.per_node.unwrap_or(0.0).total_cmp(&b.1.per_node.unwrap_or(0.0)));
        let like = |transfer| {
            let (Some((Transfer::Cufile, random)), false) = (self.kind, self.is_small) else {
                return Fact::plain(None);
            };
            let is_like = |other: &Benchmark| {
                (other.run.threads, other.run.io_kib) == (self.run.threads, self.run.io_kib)
            };
            // A repeat of the cuFile run, perhaps after a fix, replaces this one.
            let is_repeated =
                peers().any(|(at, other)| at > index && other.kind == self.kind && is_like(other));
            let found = peers()
                .rfind(|(_, other)| !is_repeated && other.kind == Some((transfer, random)) && is_like(other));
            found.map_or(Fact::plain(None), |(_, other)| other.run.with(other.gib_per_second).into())
        };
        Benchmark {
            is_best: best.is_some_and(|(at, _)| at == index),
            through_cpu: like(Transfer::CpuThenGpu),
            to_cpu: like(Transfer::CpuOnly),
            ..self.clone()
        }
    }
}

fn describe(run: &Run, kind: Option<(Transfer, bool)>) -> String {
    let what = match run.direction {
        Some(Direction::Read) => Some("read".to_owned()),
        Some(Direction::Write) => Some("write".to_owned()),
        None => run.operation.clone(),
    };
    let how = match kind {
        _ if run.cufile => Some("cuFile"),
        Some((Transfer::CpuOnly, _)) => Some("to host memory"),
        Some((Transfer::CpuThenGpu, _)) => Some("through host memory"),
        _ => run.direct.map(|direct| if direct { "direct" } else { "buffered" }),
    };
    let parts = [
        what,
        how.map(str::to_owned),
        run.nodes.filter(|nodes| *nodes > 1).map(|nodes| format!("{nodes} nodes")),
        run.threads.map(|threads| format!("{threads} thread{}", if threads == 1 { "" } else { "s" })),
        run.io_kib.map(|kib| if kib >= KIB { format!("{} MiB", kib / KIB) } else { format!("{kib} KiB") }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
