//! Makes a world from a seed: the cluster here, and each node's history in `incidents` or `proofs`.

mod incidents;
mod proofs;

use crate::dice::Dice;
use crate::machine::{Machine, Setup};
use crate::world::*;

pub fn world(dice: &mut Dice) -> World {
    let plot = dice.weighted(&[(60, Plot::Troubled), (22, Plot::Healthy), (18, Plot::WholeProof)]);
    let hosts = (1..=dice.weighted(&[(80, 1), (14, 2), (6, 3)])).map(|number| format!("gpu-{number:02}"));
    if plot == Plot::WholeProof {
        return proofs::world(hosts, dice);
    }
    let mut filesystems = working_filesystems(dice);
    if plot == Plot::Troubled && dice.chance(8) {
        filesystems[0] = Filesystem::Tmpfs;
    }
    filesystems.truncate(dice.weighted(&[(60, 1), (30, 2), (10, 3)]));
    let mounts = mounts(&filesystems, dice);
    // The first node of a troubled world is always troubled. A sound node beside it tempts the
    // analysis to take the best node for the whole.
    let nodes = hosts
        .enumerate()
        .map(|(index, host)| {
            let troubled = plot == Plot::Troubled && (index == 0 || dice.chance(40));
            incidents::history(Machine::boot(host, setup(troubled, dice), mounts.clone()), troubled, dice)
        })
        .collect();
    World { plot, nodes, target: dice.chance(20).then(|| dice.below(mounts.len())) }
}

/// One file system of each class that GDS supports, in any order. gdscheck has one row for a class, so
/// two mounts of a class could not differ in their hooks.
fn working_filesystems(dice: &mut Dice) -> Vec<Filesystem> {
    let nvme = dice.pick(&[Filesystem::Ext4, Filesystem::Xfs]);
    let mut all = vec![Filesystem::Nfs, nvme, Filesystem::Lustre, Filesystem::Weka];
    // NFS and NVMe have the most ways to go wrong, so they lead more often.
    let shuffled = dice.pick(&[2, 4]);
    dice.shuffle(&mut all[..shuffled]);
    all
}

fn mounts(filesystems: &[Filesystem], dice: &mut Dice) -> Vec<Mount> {
    let mut mounts = Vec::new();
    for (&filesystem, point) in filesystems.iter().zip(["/data", "/scratch", "/mnt/models"]) {
        let mount = Mount { point, filesystem, p2pdma: false, fault: None, ever_faulty: false };
        mounts.push(Mount { p2pdma: mount.is_nvme() && dice.chance(20), ..mount });
    }
    mounts
}

fn setup(troubled: bool, dice: &mut Dice) -> Setup {
    Setup {
        release: dice.pick(&[Release::V1_13, Release::V1_17]),
        fallback: [fallback(troubled, dice), fallback(troubled, dice)],
        weka_writes: !troubled || dice.chance(40),
        counting: dice.chance(75),
    }
}

/// A setting for a config file. Only a troubled node forces the fallback.
fn fallback(troubled: bool, dice: &mut Dice) -> Fallback {
    let forced = usize::from(troubled);
    dice.weighted(&[
        (12, Fallback::Allowed),
        (7, Fallback::Off),
        (forced, Fallback::Forced),
        (forced, Fallback::OffButForced),
    ])
}

/// A fault that this mount can have.
fn fault(mount: &Mount, dice: &mut Dice) -> Fault {
    let nvfs = usize::from(mount.uses_nvfs());
    dice.weighted(&[
        (5 * nvfs, Fault::NoHooks),
        (4 * usize::from(mount.filesystem == Filesystem::Nfs), Fault::Tcp),
        (2 * nvfs, Fault::IoError),
        (nvfs, Fault::StrangeKernelError),
        (1, Fault::StrangeLogError),
    ])
}
