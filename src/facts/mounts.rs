//! One scope's mounts, merged from all its tables, and the devices under them.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::drives::{Backing, DeviceFault, Drives, NvmeDrives};
use super::moment::{settle, without_outdated};
use crate::artifacts::Format;
use crate::artifacts::clients::{Journal, NvmeNamespaces};
use crate::artifacts::host::{BlockDevices, DeviceKind};
use crate::artifacts::mounts::{Mount, MountTable, Options, Transport, is_under};
use crate::placement::{Observations, Observed};
use crate::source::{Fact, Seen, Span, Storage};

const SYSTEM_FOLDERS: [&str; 13] = [
    "/boot", "/dev", "/etc", "/home", "/opt", "/proc", "/root", "/run", "/snap", "/sys", "/tmp", "/usr",
    "/var",
];
/// File systems on local disks that people keep data on.
const ON_DISKS: [&str; 6] = ["ext4", "xfs", "ext3", "btrfs", "f2fs", "zfs"];

/// A mount as rules read it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Mounted {
    /// The device or the export that is mounted.
    pub source: String,
    /// The mount point.
    pub target: String,
    /// The type of file system, as the table names it.
    pub fstype: String,
    /// The options that are shown, with commas between.
    pub options: Options,
    /// The kind of storage.
    pub storage: Option<Storage>,
    /// The NFS version.
    pub version: Option<String>,
    /// The transport of an NFS mount.
    pub transport: Fact<Transport>,
    /// ext4's `data=` option, where the options are all shown.
    pub journal: Fact<Option<String>>,
    /// The mode that ext4 runs in. The table does not show one that the superblock sets.
    pub journal_in_effect: Fact<Journal>,
    /// Whether an NVMe namespace under it has metadata beside each block.
    pub has_metadata: Fact<bool>,
    /// What about the block device rules out a direct route, or none. Only a `raid` has a `level`.
    pub device_fault: Fact<Option<DeviceFault>>,
    /// Whether this comes from a PersistentVolume, which states intent, and not from a table.
    pub is_intent: bool,
    #[serde(skip)]
    pub nvme: Option<NvmeDrives>,
    #[serde(skip)]
    pub spans: Vec<Span>,
}

#[derive(Default)]
pub struct Mounts {
    pub by_target: BTreeMap<String, Mounted>,
    /// Whether some table has all rows.
    pub whole: bool,
    /// Whether some table has all that can hold data.
    has_all_storage: bool,
    /// Where the automounter mounts something on its first use.
    on_demand: BTreeSet<String>,
    /// The mounts that only lsblk shows. It lists no network mounts, so these count for a path that
    /// is named, and not as the machine's storage.
    on_disks: BTreeMap<String, Mounted>,
    /// Paths that `df PATH` was asked about, each with the mount point that it answered.
    answers: BTreeMap<String, String>,
}

impl Mounted {
    pub fn new(mount: &Seen<Mount>, drives: &Drives) -> Mounted {
        let bare = |storage, fault: Option<DeviceFault>| Backing {
            storage,
            fault: mount.with(fault).into(),
            nvme: None,
        };
        let device =
            mount.source.strip_prefix("/dev/").filter(|_| matches!(&mount.fstype[..], "ext4" | "xfs" | ""));
        let Backing { storage, fault: device_fault, nvme } = match (device, mount.storage()) {
            (None, storage) => bare(storage, None),
            (_, storage @ Some(Storage::Other)) => bare(storage, Some(DeviceFault::DeviceMapper)),
            (_, storage @ Some(Storage::Scsi)) => bare(storage, Some(DeviceFault::NotNvme)),
            (Some(device), _) => drives.backing(device),
        };
        let spelled_out = mount.options.get("data").and_then(Journal::parse).map(|mode| mount.with(mode));
        let journal = mount.options.get("data").map(str::to_owned);
        Mounted {
            source: mount.source.clone(),
            target: mount.target.clone(),
            fstype: mount.fstype.clone(),
            options: mount.options.clone(),
            storage,
            version: mount.options.get("vers").or(mount.options.get("nfsvers")).map(str::to_owned),
            transport: Fact::of(mount.transport().map(|transport| mount.with(transport)), MountTable::KIND),
            journal: Fact::of(
                (journal.is_some() || mount.options.whole).then(|| mount.with(journal)),
                MountTable::KIND,
            ),
            journal_in_effect: spelled_out
                .map_or_else(|| drives.journal(device.unwrap_or_default()), Fact::from),
            has_metadata: nvme
                .as_ref()
                .map_or(Fact::Unknown(NvmeNamespaces::KIND), |nvme| nvme.has_metadata.clone()),
            device_fault,
            nvme,
            is_intent: false,
            spans: vec![mount.span.clone()],
        }
    }

    /// Whether it is mounted over RDMA or is a parallel file system, as only data storage is.
    pub fn is_high_speed(&self) -> bool {
        self.transport.is(Transport::Rdma)
            || self.may_be_nvme_over_rdma()
            || self.storage.is_some_and(Storage::is_parallel)
    }

    /// Whether it is on NVMe-oF, over a fabric that is not shown to be another than RDMA.
    pub fn may_be_nvme_over_rdma(&self) -> bool {
        let transport = self.nvme.as_ref().and_then(|nvme| nvme.transport.value());
        self.storage == Some(Storage::Nvmeof) && transport.is_none_or(|transport| transport.can_be_direct())
    }

    /// Whether it could hold a dataset that cuFile reads directly.
    pub fn is_data(&self) -> bool {
        let is_volume = self.target.contains("/volumes/kubernetes.io~");
        let is_capable = matches!(self.storage, Some(Storage::Nfs | Storage::Nvme | Storage::Nvmeof))
            || self.storage.is_none() && self.source.starts_with("/dev/md");
        self.is_high_speed() || is_capable && (is_volume || !is_system(&self.target))
    }
}

/// Whether a mount point belongs to the operating system or to home directories.
pub fn is_system(point: &str) -> bool {
    point == "/" || SYSTEM_FOLDERS.iter().any(|folder| is_under(point, folder))
}

/// The mounts in lsblk's listings, apart from the root.
fn on_disks(local: &Observations, drives: &Drives) -> BTreeMap<String, Mounted> {
    let devices = local.current::<BlockDevices>().into_iter().flat_map(|list| &list.model.devices);
    let mounts = devices.filter_map(|device| {
        let target = device.mount_point.clone().filter(|point| point != "/")?;
        let folder = if device.kind == DeviceKind::DeviceMapper { "/dev/mapper" } else { "/dev" };
        let (source, fstype) =
            (format!("{folder}/{}", device.name), device.fstype.clone().unwrap_or_default());
        Some(device.with(Mount { source, target, fstype, options: Options::default() }))
    });
    mounts.map(|mount| (mount.target.clone(), Mounted::new(&mount, drives))).collect()
}

impl Mounts {
    /// `host` supplies the block devices, which a container shares with its node.
    pub fn new(local: &Observations, host: &Observations) -> Mounts {
        let drives = Drives::new(host);
        let tables: Vec<_> = local.all::<MountTable>().collect();
        let is_replaced = |table: &&Observed<MountTable>| {
            tables.iter().any(|later| later.whole && table.moment().is_before(&later.moment()))
        };
        let mut rows: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        let mut mounts = Mounts { whole: tables.iter().any(|table| table.whole), ..Mounts::default() };
        for table in tables.iter().filter(|table| !is_replaced(table)) {
            mounts.has_all_storage |= table.has_all_storage;
            let automatic = table.mounts.iter().filter(|mount| mount.fstype == "autofs");
            mounts.on_demand.extend(automatic.map(|mount| mount.target.clone()));
            let last_of_each: BTreeMap<&str, &Seen<Mount>> = table
                .model
                .mounts
                .iter()
                .filter(|mount| mount.fstype != "autofs")
                .map(|mount| (&mount.target[..], mount))
                .collect();
            for (target, mount) in last_of_each {
                rows.entry(target).or_default().push((table.moment(), (table.form, mount)));
            }
            if let (Some(path), [answer]) = (&table.asked_path, &table.mounts[..]) {
                mounts.answers.insert(path.clone(), answer.target.clone());
            }
        }
        for (target, mut rows) in rows {
            // df shows no options, so a later df does not replace what mount showed.
            if rows.iter().any(|(_, (_, mount))| !mount.options.is_empty()) {
                rows.retain(|(_, (_, mount))| !mount.options.is_empty());
            }
            let transports = rows
                .iter()
                .filter_map(|(moment, (_, mount))| Some((moment.clone(), mount.with(mount.transport()?))));
            let transport = settle(transports.collect(), MountTable::KIND);
            if let Some((_, best)) =
                without_outdated(rows).into_iter().max_by_key(|(form, mount)| (mount.options.whole, *form))
            {
                let mounted = Mounted::new(best, &drives);
                let transport =
                    if transport.is_disputed() { transport } else { mounted.transport.clone().or(transport) };
                mounts.by_target.insert(target.to_owned(), Mounted { transport, ..mounted });
            }
        }
        if !mounts.whole {
            mounts.on_disks = on_disks(local, &drives);
        }
        mounts
    }

    /// The mount that holds a path. `/` counts only where no row can be missing, and nothing is known
    /// of a path that the automounter has yet to mount.
    pub fn resolve(&self, path: &str) -> Option<&Mounted> {
        let ancestors = || std::path::Path::new(path).ancestors().filter_map(|folder| folder.to_str());
        let answered = ancestors().find_map(|folder| self.answers.get(folder));
        let at = |folder: &str| self.by_target.get(folder).or(self.on_disks.get(folder));
        let nearest = ancestors().find(|folder| at(folder).is_some() || self.on_demand.contains(*folder));
        at(nearest?).filter(|mount| mount.target != "/" || self.whole || answered == Some(&mount.target))
    }

    /// Whether a folder is shown to be no mount point, and not one for the automounter either.
    pub fn lacks(&self, point: &str) -> bool {
        let is_answered =
            self.answers.iter().any(|(path, answer)| is_under(path, point) && !is_under(answer, point));
        (self.whole || is_answered) && !self.by_target.contains_key(point) && !self.on_demand.contains(point)
    }

    /// The local file systems outside the operating system's, where they are shown to be all the room
    /// that there is for data.
    pub fn only_disks(&self) -> impl Iterator<Item = &Mounted> {
        let is_all = self.has_all_storage && self.on_demand.iter().all(|point| is_system(point));
        let of_system = self.by_target.values().filter(|mount| is_system(&mount.target));
        let mut sources: BTreeSet<&str> = of_system.map(|mount| &mount.source[..]).collect();
        self.by_target.values().filter(move |mount| {
            let is_disk = ON_DISKS.contains(&&mount.fstype[..])
                || mount.fstype.is_empty() && mount.source.starts_with("/dev/");
            is_all && is_disk && !mount.source.starts_with("/dev/loop") && sources.insert(&mount.source)
        })
    }

    pub fn of_device(&self, device: &str) -> Option<&Mounted> {
        let is_it =
            |mount: &&Mounted| mount.source.strip_prefix("/dev/") == Some(device.trim_start_matches("/dev/"));
        self.by_target.values().filter(is_it).min_by_key(|mount| (!mount.is_data(), mount.target.len()))
    }
}
