//! Looks up what bears on one NFS mount among all of a machine's. A Kubernetes node can have thousands.

use std::collections::BTreeMap;

use crate::artifacts::mounts::Transport;
use crate::artifacts::nfs::{Mountstats, NfsStats};
use crate::facts::mounted::Mounted;
use crate::facts::mounts::Mounts;
use crate::placement::Observations;

/// The address, the version and the transport, by which mounts share their connections.
type Client<'a> = (&'a str, &'a str, Transport);

#[derive(Default)]
pub struct NfsIndex<'a> {
    by_client: BTreeMap<Client<'a>, Vec<&'a Mounted>>,
    stats_by_target: BTreeMap<&'a str, Vec<&'a NfsStats>>,
    stats_by_source: BTreeMap<&'a str, Vec<&'a NfsStats>>,
}

fn client(mount: &Mounted) -> Option<Client<'_>> {
    Some((mount.options.get("addr")?, mount.version.as_deref()?, *mount.transport.value()?))
}

impl<'a> NfsIndex<'a> {
    pub fn new(mounts: &'a Mounts, host: &Observations<'a>) -> NfsIndex<'a> {
        let mut index = NfsIndex::default();
        for (client, mount) in mounts.by_target.values().filter_map(|mount| Some((client(mount)?, mount))) {
            index.by_client.entry(client).or_default().push(mount);
        }
        for stats in host.current::<Mountstats>().iter().flat_map(|list| &list.model.mounts) {
            index.stats_by_target.entry(&stats.mount.target).or_default().push(stats);
            index.stats_by_source.entry(&stats.mount.source).or_default().push(stats);
        }
        index
    }

    /// The other mounts on the same connections.
    pub fn peers(&self, mount: &'a Mounted) -> impl Iterator<Item = &'a Mounted> {
        let all = client(mount).and_then(|client| self.by_client.get(&client));
        all.into_iter().flatten().copied().filter(|other| other.target != mount.target)
    }

    /// A container sees the node's mount at another place, so the source decides where the target cannot.
    pub fn stats_of(&self, mount: &Mounted) -> Option<&'a NfsStats> {
        let fits = |stats: &&NfsStats| {
            stats.mount.options.is_empty() || stats.mount.options.transport() == mount.options.transport()
        };
        let exact = self.stats_by_target.get(&mount.target[..]).into_iter().flatten().copied().rfind(fits);
        exact.or_else(|| self.stats_by_source.get(&mount.source[..])?.iter().copied().find(fits))
    }
}
