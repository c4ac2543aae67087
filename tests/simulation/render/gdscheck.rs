//! The report of `gdscheck -p`, in the words of each release.

use super::{Block, Line, Mark, plain};
use crate::machine::Setup;
use crate::world::{ConfigFile, Fault, Filesystem, Mount, Release};

/// The report, for a shell that selects `config`.
pub fn report(setup: &Setup, mounts: &[Mount], config: ConfigFile) -> Block {
    let mut lines: Vec<Line> = plain(match setup.release {
        Release::V1_13 => " GDS release version: 1.13.1.3\n nvidia_fs version:  2.24 libcufile version: 2.12",
        Release::V1_17 => {
            " GDS release version: 1.17.0.44\n nvidia_fs version:  2.28 nvidia_fs minimum version: 2.12"
        }
    })
    .collect();
    lines.push(Line::new(" Platform: x86_64"));
    lines.extend(title("ENVIRONMENT"));
    if config == ConfigFile::Other {
        lines.push(Line::new(format!(" CUFILE_ENV_PATH_JSON : {}", config.path())));
    }
    lines.extend(title("DRIVER CONFIGURATION"));
    lines.extend(drivers(setup, mounts, config));
    lines.extend(userspace_rdma(mounts));
    lines.extend(title("CUFILE CONFIGURATION"));
    lines.extend(settings(setup, mounts, config));
    lines.extend(title("GPU INFO"));
    lines.push(Line::new(
        " GPU index 0 NVIDIA L40S bar:1 bar size (MiB):65536 supports GDS, IOMMU State: Disabled",
    ));
    lines.extend(title("PLATFORM INFO"));
    lines.extend(plain(" IOMMU: disabled\n Platform verification succeeded"));
    Block::new(Line::new("gdscheck -p"), lines)
}

fn title(name: &str) -> [Line; 3] {
    let rule = Line::new(format!(" {}", "=".repeat(name.len() + 1)));
    [rule.clone(), Line::new(format!(" {name}:")), rule]
}

/// The name of the row that speaks for a mount.
fn row_of(mount: &Mount, release: Release) -> Option<&'static str> {
    match mount.filesystem {
        _ if mount.p2pdma && release == Release::V1_13 => Some("NVMe P2PDMA"),
        Filesystem::Ext4 | Filesystem::Xfs => Some("NVMe"),
        Filesystem::Nfs => Some("NFS"),
        Filesystem::Lustre => Some("DDN EXAScaler"),
        Filesystem::Weka => Some("WekaFS"),
        Filesystem::Tmpfs => None,
    }
}

/// The storage rows. They show whether a driver has its hooks, and nothing of how a mount is made.
fn drivers(setup: &Setup, mounts: &[Mount], config: ConfigFile) -> Vec<Line> {
    const ROWS: [&str; 9] = [
        "NVMe P2PDMA",
        "NVMe",
        "NVMeOF",
        "SCSI",
        "DDN EXAScaler",
        "IBM Spectrum Scale",
        "NFS",
        "BeeGFS",
        "WekaFS",
    ];
    let fallback = setup.fallback[config as usize];
    let mut lines = Vec::new();
    for name in &ROWS[usize::from(setup.release == Release::V1_17)..] {
        let served = mounts.iter().position(|mount| row_of(mount, setup.release) == Some(name));
        let route = served.filter(|_| !fallback.is_forced()).and_then(|id| route(&mounts[id]));
        let value = match (setup.release, route, fallback.is_off()) {
            (Release::V1_13, Some(_), _) => "Supported".to_owned(),
            (Release::V1_13, None, _) | (Release::V1_17, None, true) => "Unsupported".to_owned(),
            (Release::V1_17, Some(route), true) => route.to_owned(),
            (Release::V1_17, Some(route), false) => format!("{route}, compat"),
            (Release::V1_17, None, false) => "compat".to_owned(),
        };
        let line = Line::new(format!(" {name:<19}: {value}"));
        lines.push(Line { marks: served.map(Mark::Route).into_iter().collect(), ..line });
    }
    lines
}

/// The word of 1.17 for the mount's direct route, if it has one.
fn route(mount: &Mount) -> Option<&'static str> {
    match mount.filesystem {
        _ if mount.fault == Some(Fault::NoHooks) => None,
        _ if mount.p2pdma => Some("p2pdma"),
        Filesystem::Weka => Some("nvidia_peermem"),
        _ => Some("nvfs"),
    }
}

fn userspace_rdma(mounts: &[Mount]) -> [Line; 5] {
    let (support, peer, library, devices, up) =
        if mounts.iter().any(|mount| mount.filesystem == Filesystem::Weka) {
            ("Supported", "Enabled", "Loaded", "Configured", 1)
        } else {
            ("Unsupported", "Disabled", "Not Loaded", "Not configured", 0)
        };
    [
        format!(" Userspace RDMA     : {support}"),
        format!(" --Mellanox PeerDirect : {peer}"),
        format!(" --rdma library        : {library} (libcufile_rdma.so)"),
        format!(" --rdma devices        : {devices}"),
        format!(" --rdma_device_status  : Up: {up} Down: 0"),
    ]
    .map(Line::new)
}

fn settings(setup: &Setup, mounts: &[Mount], config: ConfigFile) -> [Line; 5] {
    let fallback = setup.fallback[config as usize];
    [
        Line::new(format!(" properties.use_pci_p2pdma : {}", mounts.iter().any(|mount| mount.p2pdma))),
        Line::new(format!(" properties.use_compat_mode : {}", !fallback.is_off()))
            .marked_if(fallback.is_off(), Mark::FallbackOff(config)),
        Line::new(format!(" properties.force_compat_mode : {}", fallback.is_forced()))
            .marked_if(fallback.is_forced(), Mark::FallbackForced),
        Line::new(" properties.gds_rdma_write_support : true"),
        Line::new(format!(" fs.weka.rdma_write_support: {}", setup.weka_writes)),
    ]
}
