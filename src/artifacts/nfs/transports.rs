//! The state of the NFS client's connections, in /sys/kernel/sunrpc from Linux 5.14.
//!
//! A hard mount logs nothing for its first minutes without a server, and this shows it at once.

use std::collections::BTreeMap;
use std::net::IpAddr;

use serde::Serialize;

use crate::artifacts::attributes::{self, Attribute};
use crate::artifacts::mounts::Transport;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct RpcTransports {
    pub connections: Vec<Seen<RpcConnection>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct RpcConnection {
    pub server: Option<IpAddr>,
    pub transport: Option<Transport>,
    pub link: RpcLink,
}

/// Whether a connection is up, and whether anything needs it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RpcLink {
    /// Connected, and shown to have no request outstanding.
    Settled,
    Connected,
    /// Not connected, while it tries to be or requests wait for it.
    Wanted,
    /// Not connected, and nothing is shown to wait. The client closes a connection that is idle.
    Closed,
}

impl Format for RpcTransports {
    const INFO: &'static Info = &Info {
        name: "nfs-transports",
        title: "The NFS client's connections in /sys/kernel/sunrpc",
        markers: &["/xprt_state"],
        asked_by: &["/xprt_state"],
        // Early kernels end each of these files with a NUL.
        probes: &[Probe::node(
            r"grep -asH . /sys/kernel/sunrpc/xprt-switches/*/xprt_switch_info /sys/kernel/sunrpc/xprt-switches/*/*/dstaddr /sys/kernel/sunrpc/xprt-switches/*/*/xprt_state | tr -d '\000'",
        )],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let file = out.file().clone();
        let all = || attributes::read(section, &file);
        let addresses: BTreeMap<&str, Attribute> =
            all().filter(|one| one.name() == "dstaddr").map(|one| (folder(one.path), one)).collect();
        let queues: BTreeMap<&str, Attribute> = all()
            .filter(|one| one.value.starts_with("queue_len="))
            .map(|one| (folder(one.path), one))
            .collect();
        let mut connections = Vec::new();
        // BOUND follows the flags that matter here, so a line that has it lost none of them.
        let is_whole = |one: &Attribute| !one.line.unterminated || one.value.contains("BOUND");
        for state in all().filter(|one| one.name() == "xprt_state" && is_whole(one)) {
            let (Some(flags), own) = (state.value.strip_prefix("state="), folder(state.path)) else {
                continue;
            };
            let transport = match own.rsplit('-').next() {
                Some("rdma") => Some(Transport::Rdma),
                Some("tcp") => Some(Transport::Tcp),
                // rpcbind is reached over these, and they are never needed for long.
                Some("udp" | "local") => continue,
                _ => None,
            };
            let (address, queue) = (addresses.get(own), queues.get(folder(own)));
            address.into_iter().chain(queue).for_each(|part| drop(out.span(part.line)));
            let server = address.and_then(|address| address.value.parse().ok());
            let link = link(flags, queue.map(|queue| queue.value != "queue_len=0"));
            connections.push(out.seen(state.line, RpcConnection { server, transport, link }));
        }
        out.emit(RpcTransports { connections });
    }
}

fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn link(flags: &str, has_queue: Option<bool>) -> RpcLink {
    let has = |flag| flags.split(' ').any(|word| word == flag);
    match (has("CONNECTED"), has_queue) {
        (true, Some(false)) => RpcLink::Settled,
        (true, _) => RpcLink::Connected,
        (false, _) if has_queue == Some(true) || has("CONNECTING") => RpcLink::Wanted,
        (false, _) => RpcLink::Closed,
    }
}
