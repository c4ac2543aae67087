//! NFS servers that stopped answering, and whether they came back.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use schemars::JsonSchema;
use serde::Serialize;

use super::Inputs;
use super::fabric::Role;
use crate::artifacts::Format;
use crate::artifacts::log::{KernelLog, Known};
use crate::artifacts::nfs::{RpcLink, RpcTransports};
use crate::facts::kernel_log::{Event, events};
use crate::facts::mounted::Mounted;
use crate::placement::Observations;
use crate::source::{Fact, Span, Standing, Storage};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Outage {
    /// The server, by the name or address that the kernel uses for it.
    pub server: String,
    /// How it showed.
    pub sign: Sign,
    /// Whether the server is shown to have answered since.
    pub is_over: bool,
    /// Whether the server is that of this path.
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    /// A hard mount's request is being tried again.
    Stalled,
    /// A soft mount's request failed.
    TimedOut,
    /// The client needs a connection and has none.
    Disconnected,
}

/// What the kernel last said against one server.
struct Silence<'a> {
    event: Event<'a>,
    /// The later line in which it answers.
    answer: Option<Span>,
}

pub struct Outages<'a> {
    inputs: &'a Inputs<'a>,
    host: &'a Observations<'a>,
    logged: BTreeMap<&'a str, Silence<'a>>,
    /// Each name by which a mount knows its server, with that server's address.
    addresses: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> Outages<'a> {
    pub fn new(inputs: &'a Inputs<'a>, host: &'a Observations<'a>) -> Outages<'a> {
        let (answers, failures): (Vec<_>, Vec<_>) =
            events(host, Known::NfsServer).into_iter().partition(|event| event.field("state") == "OK");
        let silence = |event: Event<'a>| {
            let is_answer = |ok: &&Event| ok.field("server") == event.field("server") && event.is_before(ok);
            Silence { answer: answers.iter().find(is_answer).map(|ok| ok.hits.last.clone()), event }
        };
        let mut all: Vec<Silence> = failures.into_iter().map(silence).collect();
        all.sort_by_key(|one| (one.event.standing, one.answer.is_none(), one.event.hits.last.line()));
        let address_of = |mount: &'a Mounted| Some((host_of(mount), mount.options.get("addr")?));
        Outages {
            addresses: inputs.mounts.by_target.values().filter_map(address_of).collect(),
            inputs,
            host,
            logged: all.into_iter().map(|one| (one.event.field("server"), one)).collect(),
        }
    }

    /// A path's outages. Those of servers that no path uses are listed where `takes_rest` is set.
    pub fn of(&self, path: usize, takes_rest: bool) -> Fact<Vec<Fact<Outage>>> {
        let mut found: Vec<Fact<Outage>> = Vec::new();
        for (server, silence) in &self.logged {
            let role = self.role(path, server);
            let is_nobodys = || (0..self.inputs.paths.len()).all(|at| self.role(at, server) == Role::Unused);
            if role != Role::Unused || takes_rest && is_nobodys() {
                found.push(self.logged_outage(path, silence, role));
            }
        }
        if found.iter().filter_map(Fact::value).all(|outage| outage.is_over || outage.role == Role::Unused) {
            found.extend(self.disconnection(path));
        }
        let is_shown = self.host.has::<KernelLog>() || !found.is_empty();
        if is_shown { Fact::plain(found) } else { Fact::Unknown(KernelLog::KIND) }
    }

    fn mount(&self, path: usize) -> Option<&'a Mounted> {
        let mount = self.inputs.paths[path].mount.value();
        mount.filter(|mount| mount.storage == Some(Storage::Nfs) && !mount.is_intent)
    }

    /// Mounts of one address share a client, which the kernel logs by the name that the first one used.
    fn role(&self, path: usize, server: &str) -> Role {
        let Some(mount) = self.mount(path) else {
            let may_be_nfs = self.inputs.paths[path].storage.value().is_none_or(|kind| *kind == Storage::Nfs);
            return if may_be_nfs { Role::Unknown } else { Role::Unused };
        };
        let is_its_address = |address| address == server || self.addresses.contains(&(server, address));
        if host_of(mount) == server || mount.options.get("addr").is_some_and(is_its_address) {
            Role::Carries
        } else {
            Role::Unused
        }
    }

    fn logged_outage(&self, path: usize, Silence { event, answer }: &Silence, role: Role) -> Fact<Outage> {
        let sign = if event.field("state") == "timed out" { Sign::TimedOut } else { Sign::Stalled };
        // The kernel's rate limit can drop an `OK`. A stalled request waits until it is answered, so a
        // connection with none waiting shows that it was. One that timed out is gone either way.
        let settled = self.host.current::<RpcTransports>().into_iter().find_map(|list| {
            let links = links_of(self.mount(path)?, list.model);
            let is_settled = links.iter().all(|(link, _)| matches!(link, RpcLink::Settled | RpcLink::Closed));
            let (_, line) = links.into_iter().find(|(link, _)| *link == RpcLink::Settled)?;
            (is_settled && sign == Sign::Stalled && !list.moment().is_before(&event.moment)).then_some(line)
        });
        let answer = answer.clone().or(settled.filter(|_| role == Role::Carries));
        let is_over = answer.is_some()
            || event.standing == Standing::EarlierBoot
            || role != Role::Unused && self.inputs.has_worked_since(path, &event.moment);
        event.shows(Outage { server: event.field("server").to_owned(), sign, is_over, role }).citing(answer)
    }

    /// The client closes a connection that is idle. From NFSv4.1 none ever is, because it renews a lease.
    fn disconnection(&self, path: usize) -> Option<Fact<Outage>> {
        let mount = self.mount(path)?;
        let has_lease =
            mount.version.as_ref().is_some_and(|version| version.starts_with("4.") && version != "4.0");
        self.host.current::<RpcTransports>().into_iter().find_map(|list| {
            let links = links_of(mount, list.model);
            let is_down = links.iter().all(|(link, _)| matches!(link, RpcLink::Wanted | RpcLink::Closed));
            let (_, line) =
                links.into_iter().find(|(link, _)| is_down && (has_lease || *link == RpcLink::Wanted))?;
            let outage = Outage {
                server: mount.source.split(":/").next()?.to_owned(),
                sign: Sign::Disconnected,
                is_over: self.inputs.has_worked_since(path, &list.moment()),
                role: Role::Carries,
            };
            Some(Fact::known(outage, [line]).citing(mount.spans.clone()))
        })
    }
}

/// The server as a mount's source names it.
fn host_of(mount: &Mounted) -> &str {
    mount.source.split(":/").next().unwrap_or_default().trim_matches(['[', ']'])
}

/// The state of each connection that may be a mount's.
fn links_of(mount: &Mounted, list: &RpcTransports) -> Vec<(RpcLink, Span)> {
    let server: Option<IpAddr> = mount.options.get("addr").and_then(|address| address.parse().ok());
    let own = list.connections.iter().filter(|one| {
        (one.server.is_none() || one.server == server)
            && one.transport.is_none_or(|transport| mount.transport.is(transport))
    });
    own.map(|one| (one.link, one.span.clone())).collect()
}
