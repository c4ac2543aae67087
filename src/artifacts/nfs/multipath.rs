//! The VAST and Dell builds of the NFS client, and the connections that they list in debugfs.

use std::net::IpAddr;

use serde::Serialize;

use crate::artifacts::tokens::number;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::{Seen, Version};

#[derive(Debug, Clone, Serialize)]
pub struct MultipathClient {
    pub version: Seen<Version>,
}

impl Format for MultipathClient {
    const INFO: &'static Info = &Info {
        name: "nfs-multipath-client",
        title: "vastnfs-ctl status, dellnfs-ctl status and nfs_bundle_version",
        markers: &["rpc_pipefs: ", "nfs_bundle_version"],
        asked_by: &["vastnfs-ctl", "dellnfs-ctl", "/nfs_bundle_version"],
        probes: &[Probe::node("cat /sys/module/sunrpc/parameters/nfs_bundle_version")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let is_bare =
            section.step_reading("/nfs_bundle_version").is_some() || out.file_name() == "nfs_bundle_version";
        let is_status = Self::INFO.asking(section).is_some()
            || section.content().any(|line| line.trimmed().starts_with("kernel modules:"));
        let found = section.content().find_map(|line| {
            let text = line.trimmed();
            let text = text.strip_prefix("version:").filter(|_| is_status).or(is_bare.then_some(text))?;
            Some((line, Version::parse(text)?))
        });
        if let Some((line, version)) = found {
            let version = out.seen(line, version);
            out.emit(MultipathClient { version });
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Connections {
    pub connections: Vec<Seen<Connection>>,
    /// Whether none was left out by `head` or by hand.
    pub whole: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Connection {
    /// `None` where the kernel chooses it.
    pub local: Option<IpAddr>,
    pub remote: IpAddr,
    pub connected: bool,
    pub sends: Option<u64>,
}

impl Format for Connections {
    const INFO: &'static Info = &Info {
        name: "nfs-connections",
        title: "The multipath client's connections in /sys/kernel/debug/sunrpc",
        markers: &[", state: "],
        probes: &[Probe::node("grep -hE 'xprt:|state:' /sys/kernel/debug/sunrpc/rpc_clnt/*/stats").as_root()],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut connections = Vec::new();
        let mut sends = None;
        for line in section.content() {
            if let Some(numbers) = line.trimmed().strip_prefix("xprt:") {
                sends = numbers.split_whitespace().nth(6).and_then(number);
            } else if let Some(connection) = connection(line.trimmed(), sends.take()) {
                connections.push(out.seen(line, connection));
            }
        }
        let mut filters = section.command.iter().flat_map(|c| &c.steps).flat_map(|step| &step.filters);
        let is_clipped = filters.any(|words| words.iter().any(|word| word == "head" || word == "tail"))
            || section.step("head").is_some();
        out.emit(Connections {
            connections,
            whole: !is_clipped && !section.is_elided() && !section.is_cut(),
        });
    }
}

/// `LOCAL -> REMOTE, state: CONNECTED BOUND`
fn connection(text: &str, sends: Option<u64>) -> Option<Connection> {
    let (ends, state) = text.split_once(", state: ")?;
    let (local, remote) = ends.split_once("->")?;
    let local = local.split_whitespace().last().and_then(|local| local.parse::<IpAddr>().ok());
    Some(Connection {
        local: local.filter(|local| !local.is_unspecified()),
        remote: remote.trim().parse().ok()?,
        connected: state.split(' ').any(|word| word == "CONNECTED"),
        sends,
    })
}
