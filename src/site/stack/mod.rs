//! What lies under GDS: the storage client, the fabric and PCIe, and benchmarks of them.

use serde::Serialize;

use super::mounts::Mounts;
use super::observed::Observations;
use super::path::DataPath;
use crate::source::Span;

pub struct Inputs<'a> {
    pub own: &'a Observations<'a>,
    /// What was observed on a container's node. Empty for a node.
    pub on_node: &'a Observations<'a>,
    /// Output of storage arrays and switches, and other site-wide artifacts.
    pub site: &'a Observations<'a>,
    pub mounts: &'a Mounts,
    pub paths: &'a [DataPath],
}

/// Rules read this as `scope.stack`.
#[derive(Debug, Default, Serialize)]
pub struct Stack {
    pub benchmarks: Vec<Benchmark>,
    /// The GPUs and storage devices with the bridges above them, each parent before its children.
    #[serde(skip)]
    pub tree: Vec<TreeRow>,
    /// Versions and settings that like nodes should share, by name, such as NIC firmware.
    #[serde(skip)]
    pub traits: Vec<(String, String, Span)>,
    /// One for each of the scope's paths.
    #[serde(skip)]
    pub paths: Vec<PathStack>,
}

/// Rules read this as `path.stack`.
#[derive(Debug, Default, Serialize)]
pub struct PathStack {
    /// From the storage to the GPU. Empty where nothing below the mount was collected.
    pub hops: Vec<Hop>,
    /// The best result of a benchmark on this path, in GiB/s.
    pub measured: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Hop {
    /// `mount`, `transport`, `connections`, `NIC`, `PCIe` or `GPU`.
    pub kind: &'static str,
    /// `None` for a hop that was not collected.
    pub label: Option<String>,
    /// In GiB/s.
    pub ceiling: Option<f64>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Benchmark {
    pub tool: &'static str,
    /// Such as `read, cuFile, 8 threads, 1 MiB`.
    pub test: String,
    pub target: Option<String>,
    pub gib_per_second: Option<f64>,
    pub ops_per_second: Option<f64>,
    /// What the links in the bundle allow, in GiB/s.
    pub ceiling: Option<f64>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct TreeRow {
    pub depth: usize,
    pub address: String,
    /// Such as `GPU H100` or `switch port`.
    pub label: String,
    /// Such as `16 GT/s x8`.
    pub link: Option<String>,
    /// Such as `ACS redirects` or `x8 of x16`.
    pub flaw: Option<String>,
}

impl Stack {
    pub fn new(inputs: &Inputs) -> Stack {
        Stack { paths: inputs.paths.iter().map(|_| PathStack::default()).collect(), ..Stack::default() }
    }
}
