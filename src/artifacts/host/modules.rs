//! Loaded kernel modules, from lsmod or /proc/modules, whole or grepped.

use std::collections::BTreeSet;

use nom::Parser;
use nom::bytes::complete::take_while1;
use nom::character::complete::{digit1, space1};
use nom::combinator::{opt, verify};
use nom::sequence::preceded;
use serde::Serialize;

use crate::artifacts::tokens::word;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::Seen;

/// The modules that bear on GDS. A listing's other rows are not kept.
pub const WATCHED: [&str; 19] = [
    "nvidia_fs",
    "nvidia",
    "nvidia_peermem",
    "nv_peer_mem",
    "nvme",
    "nvme_core",
    "nvme_rdma",
    "rpcrdma",
    "nfs",
    "sunrpc",
    "lustre",
    "lnet",
    "ko2iblnd",
    "beegfs",
    "mmfslinux",
    "wekafsio",
    "mlx_compat",
    "mlx5_core",
    "ib_core",
];

/// Modules that are loaded early in the boot, to find the root file system or by systemd.
const LOADED_AT_BOOT: &str = "ahci autofs4 btrfs dm_mod efivarfs ext4 fuse ip_tables libata megaraid_sas mpt3sas \
    nvme_core scsi_mod sd_mod virtio_blk virtio_net virtio_scsi wmi x_tables xfs";
/// Modules with one that they need, and that is therefore loaded before them.
const NEEDS: [(&str, &str); 9] = [
    ("nvidia_fs", "nvidia"),
    ("nvidia_peermem", "nvidia"),
    ("nv_peer_mem", "nvidia"),
    ("rpcrdma", "sunrpc"),
    ("nfs", "sunrpc"),
    ("nvme_rdma", "rdma_cm"),
    ("lustre", "lnet"),
    ("ko2iblnd", "lnet"),
    ("beegfs", "rdma_cm"),
];

#[derive(Debug, Clone, Default, Serialize)]
pub struct Modules {
    pub loaded: Vec<Seen<&'static str>>,
    /// Modules that this listing would have shown, each citing the listing that lacks it.
    pub absent: Vec<Seen<&'static str>>,
}

impl Format for Modules {
    const INFO: &'static Info = &Info {
        name: "lsmod",
        title: "lsmod and /proc/modules",
        markers: &["Used by", " Live 0x", "nvidia_fs ", "nvidia_uvm", "rpcrdma ", "nvme_core", "mlx_compat"],
        asked_by: &["lsmod", "/proc/modules"],
        probes: &[Probe::node("cat /proc/modules")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut modules = Modules::default();
        let mut rows = Vec::new();
        for line in section.content() {
            let Some((name, users)) = row(line.trimmed()) else { continue };
            rows.push(line);
            for name in std::iter::once(name).chain(users.split(',')) {
                let watched =
                    WATCHED.iter().find(|watched| **watched == name && modules.state(name).is_none());
                modules.loaded.extend(watched.map(|name| out.seen(line, *name)));
            }
        }
        let header =
            section.content().find(|line| line.text.split_whitespace().eq(["Module", "Size", "Used", "by"]));
        let step = Self::INFO.asking(section);
        // Anything else that the command printed is an error, and then nothing was listed.
        let is_answer = !rows.is_empty()
            || section.content().next().is_none() && step.is_some_and(|step| step.is_filtered());
        let is_unfiltered = (header.is_some() && rows.len() > 3
            || rows.len() > 40 && lists_every_user(&rows))
            && !section.is_elided()
            && !section.is_cut();
        let listing = section.prompt.as_ref().filter(|_| step.is_some()).or(header).or(rows.first().copied());
        for name in WATCHED {
            let is_far_enough = section.whole || section.is_filtered() || reaches_below(&rows, name);
            let would_show =
                is_far_enough && step.map_or(is_unfiltered, |step| section.would_show(step, name));
            if let Some(listing) =
                listing.filter(|_| is_answer && would_show && modules.state(name).is_none())
            {
                let earlier = modules.absent.first().map(|earlier| earlier.with(name));
                modules.absent.push(earlier.unwrap_or_else(|| out.seen(listing, name)));
            }
        }
        out.emit(modules);
    }
}

impl Modules {
    /// Whether a watched module is loaded, if this listing shows either way.
    pub fn state(&self, name: &str) -> Option<Seen<bool>> {
        let find = |list: &[Seen<&str>], state| {
            list.iter().find(|seen| seen.value == name).map(|seen| seen.with(state))
        };
        find(&self.loaded, true).or_else(|| find(&self.absent, false))
    }
}

/// Whether a listing goes on past the place where `module` would be. The latest module comes
/// first, so a listing that lost its end shows nothing about those that were loaded earlier.
fn reaches_below(rows: &[&Line], module: &str) -> bool {
    let mut names = rows.iter().filter_map(|line| row(line.trimmed())).map(|(name, _)| name);
    names.any(|name| NEEDS.contains(&(module, name)) || LOADED_AT_BOOT.split(' ').any(|early| early == name))
}

/// Whether each module that uses another has a row. One that has none was cut from the top.
fn lists_every_user(rows: &[&Line]) -> bool {
    let rows: Vec<(&str, &str)> = rows.iter().filter_map(|line| row(line.trimmed())).collect();
    let names: BTreeSet<&str> = rows.iter().map(|(name, _)| *name).collect();
    let mut users = rows.iter().flat_map(|(_, users)| users.split(','));
    users.all(|user| !user.starts_with(char::is_alphabetic) || names.contains(user))
}

/// `NAME SIZE USES [USERS]`.
fn row(text: &str) -> Option<(&str, &str)> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let size = verify(digit1, |size: &str| size.len() > 3);
    let (rest, (name, _, _, _, _, users)) =
        (name, space1, size, space1, digit1, opt(preceded(space1, word))).parse(text).ok()?;
    let users = users.unwrap_or("");
    let is_row = name.starts_with(|c: char| c.is_ascii_lowercase())
        && !users.starts_with(|c: char| c.is_ascii_digit());
    (is_row && (rest.is_empty() || rest.starts_with(" Live"))).then_some((name, users))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    fn nvidia_fs(text: &str) -> Option<bool> {
        parse_all::<Modules>(text).first()?.state("nvidia_fs").map(|seen| seen.value)
    }

    #[test]
    fn absence_needs_a_listing_that_would_have_shown_it() {
        assert_eq!(nvidia_fs("[a@b ~]$ lsmod | grep nvidia_fs\n[a@b ~]$ \n"), Some(false));
        assert_eq!(nvidia_fs("$ lsmod | grep uvm\nnvidia 1160396 2 nvidia_uvm,nvidia_fs\n"), Some(true));
        assert_eq!(nvidia_fs("$ lsmod | grep nvme\nnvme_core 200704 1 nvme\n"), None);
        assert_eq!(nvidia_fs("[a@b ~]$ lsmod | grep nvidia_fs\n"), None);
        assert_eq!(nvidia_fs("[a@b ~]$ lsmod | grep nvidia\nsh: lsmod: not found\n[a@b ~]$ \n"), None);
        assert_eq!(nvidia_fs("$ lsmod | grep nvidia_fs\n$ modprobe nvidia_fs\n"), None);
    }
}
