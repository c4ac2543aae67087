//! The mode that each ext4 file system really runs in.

use std::collections::BTreeMap;

use super::kernel_log::kernel_hits;
use crate::artifacts::clients::{Ext4Options, Journal};
use crate::artifacts::log::Known;
use crate::placement::Observations;
use crate::source::Seen;

/// Each device's mode by its options in /proc, or else as the kernel logged it at its last mount.
pub fn by_device<'a>(host: &Observations<'a>) -> BTreeMap<&'a str, Seen<Journal>> {
    let mut mountings = kernel_hits(host, Known::Ext4Mounted);
    mountings.sort_by_key(|hits| hits.last.line());
    let logged = mountings.into_iter().filter_map(|hits| {
        // Past a limit, the lines of further devices are counted with another's.
        let device =
            hits.fields.get("volume").filter(|name| hits.last.text().contains(&format!("({name})")))?;
        let mode = hits.fields.get("mode")?;
        let mode = if mode.is_empty() { Journal::Absent } else { Journal::parse(mode)? };
        Some((&device[..], Seen::new(mode, &hits.last)))
    });
    let volumes = host.all::<Ext4Options>().flat_map(|options| &options.model.volumes);
    let listed =
        volumes.filter_map(|volume| Some((volume.value.device.as_deref()?, volume.with(volume.journal))));
    logged.chain(listed).collect()
}
