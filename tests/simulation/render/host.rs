//! The mount table, cufile.json, and the commands that mend a fault.

use super::{Block, Line, Mark, plain};
use crate::machine::Setup;
use crate::world::{ConfigFile, Fault, Filesystem, Mount};

/// The output of `mount`. It leaves out the root file system, because a table that is cut after that
/// line looks exactly like the table of a node with no storage for GDS.
pub fn mount_table(mounts: &[Mount]) -> Block {
    let mut lines: Vec<Line> = plain("proc on /proc type proc (rw,nosuid,nodev,noexec,relatime)").collect();
    lines
        .extend(mounts.iter().enumerate().map(|(id, mount)| Line::new(entry(mount)).marked(Mark::Mount(id))));
    Block::new(Line::new("mount"), lines)
}

fn entry(mount: &Mount) -> String {
    let (source, kind, options) = match mount.filesystem {
        Filesystem::Nfs if mount.fault == Some(Fault::Tcp) => {
            ("filer.example.com:/vol", "nfs", "vers=3,hard,proto=tcp,mountproto=tcp,addr=192.0.2.40")
        }
        Filesystem::Nfs => (
            "filer.example.com:/vol",
            "nfs",
            "vers=3,hard,proto=rdma,port=20049,mountproto=tcp,addr=192.0.2.40",
        ),
        Filesystem::Ext4 => ("/dev/nvme1n1", "ext4", "data=ordered"),
        Filesystem::Xfs => ("/dev/nvme1n1", "xfs", "attr2,inode64,noquota"),
        Filesystem::Lustre => ("198.51.100.5@o2ib:/pool", "lustre", "flock,lazystatfs"),
        Filesystem::Weka => ("weka.example.com/main", "wekafs", "writecache,inode_bits=auto"),
        Filesystem::Tmpfs => ("tmpfs", "tmpfs", "size=67108864k,inode64"),
    };
    format!("{source} on {} type {kind} (rw,relatime,{options})", mount.point)
}

/// A config file, as `cat` prints it.
pub fn config(setup: &Setup, mounts: &[Mount], file: ConfigFile) -> Block {
    let fallback = setup.fallback[file as usize];
    let weka = mounts.iter().any(|mount| mount.filesystem == Filesystem::Weka);
    let p2pdma = mounts.iter().any(|mount| mount.p2pdma);
    let lines = vec![
        Line::new("{"),
        Line::new(r#"  "profile": { "cufile_stats": 3 },"#),
        Line::new(r#"  "properties": {"#),
        Line::new(format!(r#"    "allow_compat_mode": {},"#, !fallback.is_off()))
            .marked_if(fallback.is_off(), Mark::FallbackOff(file)),
        Line::new(format!(r#"    "force_compat_mode": {},"#, fallback.is_forced()))
            .marked_if(fallback.is_forced(), Mark::FallbackForced),
        Line::new(format!(r#"    "use_pci_p2pdma": {p2pdma},"#)),
        Line::new(format!(r#"    "rdma_dev_addr_list": [{}]"#, if weka { r#""203.0.113.7""# } else { "" })),
        Line::new("  },"),
        Line::new(format!(r#"  "block": {{ "nvme": {{ "use_pci_p2pdma": {p2pdma} }} }},"#)),
        Line::new(format!(r#"  "fs": {{ "weka": {{ "rdma_write_support": {} }} }}"#, setup.weka_writes)),
        Line::new("}"),
    ];
    Block::new(Line::new(format!("cat {}", file.path())).marked(Mark::ConfigNamed), lines)
}

/// What an administrator types to mend a fault.
pub fn repair(mount: &Mount, fault: Fault) -> String {
    let point = mount.point;
    match (fault, mount.filesystem) {
        (Fault::NoHooks, Filesystem::Nfs) => "apt-get install -y mlnx-nfsrdma-dkms".to_owned(),
        (Fault::NoHooks, Filesystem::Lustre) => "apt-get install -y lustre-client-modules-dkms".to_owned(),
        (Fault::NoHooks, _) => "apt-get install -y mlnx-nvme-dkms".to_owned(),
        (Fault::Tcp, _) => {
            format!("umount {point} && mount -o rdma,port=20049 filer.example.com:/vol {point}")
        }
        _ => format!("umount {point} && mount {point}"),
    }
}
