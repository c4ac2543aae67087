//! One scope's mounts, merged from all its tables, and the devices under them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::moment::{settle, without_outdated};
use crate::artifacts::Format;
use crate::artifacts::host::{BlockDevice, BlockDevices, DeviceKind};
use crate::artifacts::mounts::{Mount, MountTable, Options, Transport, is_under};
use crate::placement::{Observations, Observed};
use crate::source::{Fact, Seen, Span, Storage};

const SYSTEM_FOLDERS: [&str; 13] = [
    "/boot", "/dev", "/etc", "/home", "/opt", "/proc", "/root", "/run", "/snap", "/sys", "/tmp", "/usr",
    "/var",
];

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
    /// What about the block device rules out a direct route, or none. Only a `raid` has a `level`.
    pub device_fault: Fact<Option<DeviceFault>>,
    /// Whether this comes from a PersistentVolume, which states intent, and not from a table.
    pub is_intent: bool,
    #[serde(skip)]
    pub spans: Vec<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case", tag = "kind", content = "level")]
pub enum DeviceFault {
    DeviceMapper,
    NotNvme,
    Raid(u8),
}

#[derive(Default)]
pub struct Mounts {
    pub by_target: BTreeMap<String, Mounted>,
    /// Whether some table has all rows.
    pub whole: bool,
    /// Paths that `df PATH` was asked about, each with the mount point that it answered.
    answers: BTreeMap<String, String>,
}

impl Mounted {
    pub fn new(mount: &Seen<Mount>, devices: &[&Seen<BlockDevice>]) -> Mounted {
        let fault = |fault| Fact::known(fault, [mount.span.clone()]);
        let (storage, device_fault) = match mount.storage() {
            _ if !mount.source.starts_with("/dev/") || !matches!(&mount.fstype[..], "ext4" | "xfs" | "") => {
                (mount.storage(), fault(None))
            }
            Some(Storage::Other) => (Some(Storage::Other), fault(Some(DeviceFault::DeviceMapper))),
            Some(Storage::Scsi) => (Some(Storage::Scsi), fault(Some(DeviceFault::NotNvme))),
            known => stacked(&mount.source[5..], known, devices),
        };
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
            device_fault,
            is_intent: false,
            spans: vec![mount.span.clone()],
        }
    }

    /// Whether it is mounted over RDMA or is a parallel file system, as only data storage is.
    pub fn is_high_speed(&self) -> bool {
        self.transport.is(Transport::Rdma)
            || self.storage.is_some_and(|storage| storage.is_parallel() || storage == Storage::Nvmeof)
    }

    /// Whether it could hold a dataset that cuFile reads directly.
    pub fn is_data(&self) -> bool {
        let is_volume = self.target.contains("/volumes/kubernetes.io~");
        let is_system =
            self.target == "/" || SYSTEM_FOLDERS.iter().any(|folder| is_under(&self.target, folder));
        let is_capable = matches!(self.storage, Some(Storage::Nfs | Storage::Nvme))
            || self.storage.is_none() && self.source.starts_with("/dev/md");
        self.is_high_speed() || is_capable && (is_volume || !is_system)
    }
}

/// Looks through md RAID to its members, and tells a local namespace from a remote one.
fn stacked(
    name: &str,
    known: Option<Storage>,
    devices: &[&Seen<BlockDevice>],
) -> (Option<Storage>, Fact<Option<DeviceFault>>) {
    let rows: Vec<_> = devices
        .iter()
        .filter(|device| {
            device.name == name || name.strip_prefix(&device.name).is_some_and(|rest| rest.starts_with('p'))
        })
        .collect();
    let Some((array, level)) = rows
        .iter()
        .find_map(|row| if let DeviceKind::Raid(level) = row.kind { Some((row, level)) } else { None })
    else {
        let storage = if rows.iter().any(|row| row.remote) { Some(Storage::Nvmeof) } else { known };
        return (
            storage,
            if known.is_some() { Fact::plain(None) } else { Fact::Unknown(BlockDevices::KIND) },
        );
    };
    let members = rows.iter().filter(|row| row.name == array.name).flat_map(|row| &row.members);
    let is_nvme = members.clone().all(|member| Storage::of_device(member) == Some(Storage::Nvme));
    let fault =
        if is_nvme { (level != 0).then_some(DeviceFault::Raid(level)) } else { Some(DeviceFault::NotNvme) };
    (Some(if is_nvme { Storage::Nvme } else { Storage::Other }), Fact::known(fault, [array.span.clone()]))
}

impl Mounts {
    /// `host` supplies the block devices, which a container shares with its node.
    pub fn new(local: &Observations, host: &Observations) -> Mounts {
        let devices: Vec<_> = host.all::<BlockDevices>().flat_map(|list| &list.model.devices).collect();
        let tables: Vec<_> = local.all::<MountTable>().collect();
        let is_replaced = |table: &&Observed<MountTable>| {
            tables.iter().any(|later| later.whole && table.moment().is_before(&later.moment()))
        };
        let mut rows: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        let mut mounts = Mounts { whole: tables.iter().any(|table| table.whole), ..Mounts::default() };
        for table in tables.iter().filter(|table| !is_replaced(table)) {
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
                let mounted = Mounted::new(best, &devices);
                let transport =
                    if transport.is_disputed() { transport } else { mounted.transport.clone().or(transport) };
                mounts.by_target.insert(target.to_owned(), Mounted { transport, ..mounted });
            }
        }
        mounts
    }

    /// The mount that holds a path. `/` counts only where no row can be missing.
    pub fn resolve(&self, path: &str) -> Option<&Mounted> {
        let ancestors = || std::path::Path::new(path).ancestors().filter_map(|folder| folder.to_str());
        let answered = ancestors().find_map(|folder| self.answers.get(folder));
        let nearest = ancestors().find_map(|folder| self.by_target.get(folder));
        nearest.filter(|mount| mount.target != "/" || self.whole || answered == Some(&mount.target))
    }

    pub fn of_device(&self, device: &str) -> Option<&Mounted> {
        let is_it =
            |mount: &&Mounted| mount.source.strip_prefix("/dev/") == Some(device.trim_start_matches("/dev/"));
        self.by_target.values().filter(is_it).min_by_key(|mount| (!mount.is_data(), mount.target.len()))
    }
}
