//! One mount and its options.

use std::fmt;

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use crate::source::{Storage, is_secret_key};

/// The port of NFS over RDMA.
pub const NFS_RDMA_PORT: u64 = 20049;

/// Sets of options of which a mount has only one.
const ALTERNATIVES: [&[&str]; 4] = [
    &["proto", "rdma", "tcp", "udp"],
    &["hard", "soft", "softerr"],
    &["vers", "nfsvers", "minorversion"],
    &["ro", "rw"],
];

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Mount {
    pub source: String,
    pub target: String,
    pub fstype: String,
    pub options: Options,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omits: Option<Omission>,
}

/// What a mount has beyond its row's source and options, and so would lose if it were made again from those.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Omission {
    /// It is a bind mount of one folder of its source.
    Folder,
    /// The row has only the file system's options, and not flags such as `nosuid`.
    Flags,
}

/// Mount options. Keys match whole, because `mountproto=tcp` is normal on an RDMA mount.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    items: Vec<(String, Option<String>)>,
    /// Whether the list is all there, so that an absent option is not set.
    pub whole: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    Rdma,
    Tcp,
    Udp,
}

impl Options {
    /// Reads a comma-separated list. Credentials are dropped here, and never reach a model.
    pub fn parse(text: &str, whole: bool) -> Options {
        let mut quoted = false;
        let items = text.split(|c| {
            quoted ^= c == '"';
            c == ',' && !quoted
        });
        let item = |item: &str| match item.split_once('=') {
            Some((key, _)) if is_secret_key(key) => (key.to_owned(), Some("…".to_owned())),
            Some((key, value)) => (key.to_owned(), Some(value.to_owned())),
            None => (item.to_owned(), None),
        };
        // A list that was wrapped has gained spaces.
        let mut items: Vec<_> =
            items.map(|text| text.replace(' ', "")).filter(|text| !text.is_empty()).collect();
        let is_elided = items.iter().any(|item| item.contains("...") || item.contains('…'));
        // ext4 has no mode that `ordered` begins with, so such a value was cut short.
        let is_cut = items
            .pop_if(|last| last.len() > 1 && last != "data=ordered" && "data=ordered".starts_with(&last[..]))
            .is_some();
        Options {
            items: items.iter().map(|text| item(text)).collect(),
            whole: whole && !is_elided && !is_cut,
        }
    }

    /// The names of the options that have a value.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.items.iter().filter(|(_, value)| value.is_some()).map(|(name, _)| &name[..])
    }

    pub fn has(&self, key: &str) -> bool {
        self.items.iter().any(|(name, _)| name == key)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.items.iter().rev().find(|(name, _)| name == key)?.1.as_deref()
    }

    pub fn number(&self, key: &str) -> Option<u64> {
        self.get(key)?.parse().ok()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Each option as it is written.
    pub fn items(&self) -> impl Iterator<Item = String> {
        self.items
            .iter()
            .map(|(key, value)| value.as_ref().map_or(key.clone(), |value| format!("{key}={value}")))
    }

    /// These options with `changes` at the end, and without those that a change overrides.
    pub fn changed(mut self, changes: &Options) -> Options {
        let is_overridden = |key: &str| {
            let alternatives = ALTERNATIVES.iter().find(|set| set.contains(&key));
            changes.has(key) || alternatives.is_some_and(|set| set.iter().any(|other| changes.has(other)))
        };
        self.items.retain(|(key, _)| !is_overridden(key));
        self.items.extend(changes.items.iter().cloned());
        self
    }

    /// The transport of an NFS mount. The bare forms occur in fstab and in volume definitions.
    pub fn transport(&self) -> Option<Transport> {
        let bare = ["rdma", "tcp", "udp"].into_iter().find(|name| self.has(name));
        match self.get("proto").or(bare)?.trim_end_matches('6') {
            "rdma" => Some(Transport::Rdma),
            "tcp" => Some(Transport::Tcp),
            "udp" => Some(Transport::Udp),
            _ => None,
        }
    }
}

crate::source::read_as!(Options => String);

impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.items().collect::<Vec<_>>().join(","))
    }
}

impl Serialize for Options {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Mount {
    /// `None` where `rdma` means something else, as it does on a cgroup.
    pub fn transport(&self) -> Option<Transport> {
        self.options.transport().filter(|_| self.storage() != Some(Storage::Other))
    }

    /// The kind of storage, as far as the mount alone tells. For md RAID it takes the members.
    pub fn storage(&self) -> Option<Storage> {
        storage_of(&self.fstype, &self.source)
    }
}

/// The storage that a file system's type and its source show. Either may be empty.
pub(super) fn storage_of(fstype: &str, source: &str) -> Option<Storage> {
    Some(match fstype {
        "nfs" | "nfs4" => Storage::Nfs,
        "lustre" => Storage::Lustre,
        "wekafs" => Storage::Weka,
        "gpfs" => Storage::Gpfs,
        "beegfs" | "beegfs_nodev" => Storage::Beegfs,
        "scatefs" => Storage::Scatefs,
        "virtiofs" => Storage::Virtiofs,
        "panfs" => Storage::Panfs,
        "ext4" | "xfs" | "" if source.starts_with("/dev/") => {
            return Storage::of_device(source);
        }
        "" if ["@o2ib", "@tcp", "@efa", "@kfi"].iter().any(|net| source.contains(net)) => Storage::Lustre,
        "" if source.contains(":/") => Storage::Nfs,
        "" if matches!(source, "overlay" | "tmpfs") => Storage::Other,
        "" | "autofs" | "auto" | "ext4" | "xfs" => return None,
        _ => Storage::Other,
    })
}

/// Whether `path` is `folder` or lies below it. `/mnt/ab` is not under `/mnt/a`.
pub fn is_under(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Undoes the kernel's octal escapes, such as `\040` for a space.
pub(super) fn unescape(field: &str) -> String {
    let escapes = [("\\040", " "), ("\\x20", " "), ("\\011", "\t"), ("\\043", "#"), ("\\134", "\\")];
    if !field.contains('\\') {
        return field.to_owned();
    }
    escapes.iter().fold(field.to_owned(), |text, (escape, plain)| text.replace(escape, plain))
}
