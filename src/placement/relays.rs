//! Finds the jump hosts: machines that people only type on, to reach those that the case is about.

use std::collections::{BTreeMap, BTreeSet};

use super::{Clue, Placed, ScopeId, folders, pasted};
use crate::artifacts::Format;
use crate::artifacts::host::{
    Access, Action, DeviceListing, Environment, FailedCommand, Modules, OsRelease, Packages, Uname,
};
use crate::artifacts::mounts::MountTable;
use crate::artifacts::net::{Interfaces, IpRoutes};
use crate::sections::has_machine_word;
use crate::source::ArtifactKind;

/// Words in the names of jump hosts, login nodes and people's own computers.
const RELAY_WORDS: [&str; 9] =
    ["bastion", "jump", "login", "laptop", "macbook", "mbp", "mgmt", "head", "gateway"];
/// What any shell gives rise to, and says nothing of GDS.
const INCIDENTAL: [ArtifactKind; 4] = [FailedCommand::KIND, Action::KIND, Uname::KIND, OsRelease::KIND];
/// What a machine with no GPU has as well. It matters on a node, so only a jump host's name discounts it.
const ORDINARY: [ArtifactKind; 8] = [
    MountTable::KIND,
    Modules::KIND,
    DeviceListing::KIND,
    Packages::KIND,
    Environment::KIND,
    Access::KIND,
    Interfaces::KIND,
    IpRoutes::KIND,
];

/// Whether a host is named as jump hosts are.
pub fn has_relay_name(host: &str) -> bool {
    let short = host.split('.').next().unwrap_or(host).to_ascii_lowercase();
    RELAY_WORDS.iter().any(|word| short.contains(word)) || folders::stem(&short) == "gw"
}

/// Whether an artifact is one that any shell gives rise to.
pub fn is_incidental(placed: &Placed) -> bool {
    INCIDENTAL.contains(&placed.artifact.info.kind())
}

/// The hosts that sent commands elsewhere or are named for that, and showed nothing of GDS themselves.
pub fn find(artifacts: &[Placed]) -> BTreeSet<&str> {
    let senders: BTreeSet<&str> =
        artifacts.iter().filter_map(|placed| placed.artifact.origin.sent_from.as_deref()).collect();
    let named = artifacts.iter().filter_map(Placed::host).filter(|host| has_relay_name(host));
    // People also reach the other nodes from a node, which is then named like them.
    let reached = artifacts.iter().filter_map(Placed::host).filter(|host| !senders.contains(host));
    let series: BTreeSet<&str> = reached.map(folders::stem).collect();
    let is_node_like = |host: &&str| has_machine_word(host) || series.contains(folders::stem(host));
    let mut relays: BTreeSet<&str> =
        named.chain(senders.iter().copied().filter(|host| !is_node_like(host))).collect();
    // After `ssh` with no command, only the next prompts show that the host was a way to another.
    let is_on_node = |placed: &&Placed| placed.host().is_some_and(|host| !has_relay_name(host));
    let typed = artifacts.iter().filter(is_on_node).map(|placed| &placed.artifact.origin);
    let last_on_node: BTreeMap<_, _> = typed
        .filter(|origin| origin.command.is_some())
        .map(|origin| (&origin.file, origin.first_line))
        .collect();
    let is_left = |placed: &Placed| {
        let origin = &placed.artifact.origin;
        last_on_node.get(&origin.file).is_some_and(|line| *line > origin.first_line)
    };
    let mut has_others = false;
    for placed in artifacts.iter().filter(|placed| !placed.artifact.info.site_wide) {
        let (kind, host) = (placed.artifact.info.kind(), placed.host().unwrap_or_default());
        // A node that a loop could not reach may well be the one that the loop was typed on.
        let says_nothing = placed.artifact.origin.sent_from.is_none()
            && (is_incidental(placed)
                || pasted::is_fragment(placed)
                || ORDINARY.contains(&kind)
                    && has_relay_name(host)
                    && (senders.contains(host) || is_left(placed)));
        if !says_nothing {
            relays.remove(host);
        }
        has_others |= !relays.contains(host);
    }
    relays.retain(|_| has_others);
    relays
}

/// Takes their scope from the artifacts of each jump host that nothing else was put with.
pub fn vacate(
    artifacts: &[Placed],
    found: &mut [Option<(ScopeId, Clue)>],
    is_on_relay: impl Fn(&Placed) -> bool,
) {
    let is_kept = |placed: &Placed, clue: Clue| !is_on_relay(placed) || clue != Clue::HostName;
    let homes = artifacts.iter().zip(&*found).filter_map(|(placed, home)| Some((placed, home.as_ref()?)));
    let occupied: BTreeSet<ScopeId> =
        homes.filter(|(placed, (_, clue))| is_kept(placed, *clue)).map(|(_, (id, _))| id.clone()).collect();
    for home in found {
        home.take_if(|(id, _)| !occupied.contains(id));
    }
}
