//! What a mount was meant to be, and where the mount that exists differs.

use std::collections::BTreeMap;

use crate::artifacts::Format;
use crate::artifacts::mounts::{Fstab, Mount, Options};
use crate::artifacts::nfs::{Fsmounts, MountCommand};
use crate::facts::mounted::Mounted;
use crate::facts::path::PathFacts;
use crate::placement::Observations;
use crate::source::{Fact, Seen, Storage};

/// Mounts that fstab, Base Command Manager or a typed command asks for, the most specific last.
pub fn declared<'a>(local: &Observations<'a>, site: &Observations<'a>) -> Vec<&'a Seen<Mount>> {
    let managed = site.all::<Fsmounts>().flat_map(|list| &list.model.mounts);
    let listed = local.current::<Fstab>().into_iter().flat_map(|list| &list.model.mounts);
    let typed = local.all::<MountCommand>().map(|command| &command.model.mount);
    managed.chain(listed).chain(typed).filter(|mount| mount.options.whole).collect()
}

/// Declared mounts by their mount point, each in its order.
pub type ByPoint<'a> = BTreeMap<&'a str, Vec<&'a Seen<Mount>>>;

pub fn by_point<'a>(declared: &[&'a Seen<Mount>]) -> ByPoint<'a> {
    let mut by_point = ByPoint::new();
    for mount in declared {
        by_point.entry(mount.target.trim_end_matches('/')).or_default().push(mount);
    }
    by_point
}

/// The options that were asked for a path.
pub fn of(path: &PathFacts, declared: &ByPoint) -> Vec<Seen<Options>> {
    let own = path.target.as_deref().and_then(|point| declared.get(point)).into_iter().flatten();
    let volume =
        path.intent.iter().filter_map(|mount| Some(Seen::new(mount.options.clone(), mount.spans.first()?)));
    own.map(|mount| mount.with(mount.options.clone())).chain(volume).collect()
}

/// Each difference as `asked, actual`. Connection counts and multipath have rules of their own.
pub fn differences(mount: Option<&Mounted>, intents: &[Seen<Options>]) -> Fact<Vec<Seen<(String, String)>>> {
    let Some(mount) = mount.filter(|mount| mount.options.whole && !mount.is_intent && !intents.is_empty())
    else {
        return Fact::Unknown(Fstab::KIND);
    };
    let actual = settings(&mount.options, mount.storage);
    let mut found: Vec<Seen<(String, String)>> = Vec::new();
    for intent in intents {
        for (asked, actual) in settings(intent, mount.storage).into_iter().zip(&actual) {
            // `vers=4` lets the two sides settle on any minor version.
            if let (Some(asked), Some(actual)) = (asked, actual)
                && asked != *actual
                && !actual.starts_with(&format!("{asked}."))
                && !asked.starts_with(&format!("{actual}."))
                && found.iter().all(|known| known.0 != asked)
            {
                found.push(intent.with((asked, actual.clone())));
            }
        }
    }
    Fact::known(found, mount.spans.clone())
}

/// The comparable options, always in the same order and spelled as the kernel prints them.
fn settings(options: &Options, storage: Option<Storage>) -> Vec<Option<String>> {
    let valued = |key: &str| options.get(key).map(|value| format!("{key}={value}"));
    let one_of = |keys: &[&str]| keys.iter().find(|key| options.has(key)).map(|key| (*key).to_owned());
    // The kernel rounds a size down to a power of two, and to at most 1 MiB.
    let size = |key: &str| Some(format!("{key}={}", 1u64 << options.number(key)?.checked_ilog2()?.min(20)));
    match storage {
        Some(Storage::Nfs) => vec![
            options.transport().map(|transport| format!("proto={transport:?}").to_ascii_lowercase()),
            options.get("vers").or(options.get("nfsvers")).map(|version| format!("vers={version}")),
            one_of(&["soft", "softerr", "hard"]),
            size("rsize"),
            size("wsize"),
        ],
        Some(Storage::Lustre) => vec![one_of(&["flock", "localflock", "noflock"])],
        Some(Storage::Weka) => vec![one_of(&["writecache", "readcache", "forcedirect"])],
        _ => vec![valued("data")],
    }
}
