//! The kinds of storage, and the routes by which data reaches the GPU.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of storage, as cuFile tells them apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Storage {
    /// A local NVMe drive, or md RAID over such drives.
    Nvme,
    /// NVMe over Fabrics.
    Nvmeof,
    /// SCSI, SATA or virtio disks.
    Scsi,
    /// ScaleFlux computational storage.
    Scaleflux,
    /// NVMesh.
    Nvmesh,
    /// Lustre, EXAScaler and FSx for Lustre.
    Lustre,
    /// IBM Storage Scale.
    Gpfs,
    /// NFS.
    Nfs,
    /// BeeGFS.
    Beegfs,
    /// ScaTeFS.
    Scatefs,
    /// virtiofs.
    Virtiofs,
    /// PanFS.
    Panfs,
    /// WEKA.
    Weka,
    /// A file system or device that cuFile has no driver for, such as overlay or LVM.
    Other,
}

impl Storage {
    /// The name that people use for it.
    pub fn label(self) -> &'static str {
        match self {
            Storage::Nvme => "NVMe",
            Storage::Nvmeof => "NVMe-oF",
            Storage::Scsi => "SCSI",
            Storage::Scaleflux => "ScaleFlux",
            Storage::Nvmesh => "NVMesh",
            Storage::Lustre => "Lustre",
            Storage::Gpfs => "Storage Scale",
            Storage::Nfs => "NFS",
            Storage::Beegfs => "BeeGFS",
            Storage::Scatefs => "ScaTeFS",
            Storage::Virtiofs => "virtiofs",
            Storage::Panfs => "PanFS",
            Storage::Weka => "WEKA",
            Storage::Other => "other storage",
        }
    }

    /// The storage that a block device's name shows. md RAID depends on its members.
    pub(crate) fn of_device(device: &str) -> Option<Storage> {
        let name = device.trim_start_matches("/dev/");
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        if starts(&["nvmesh"]) {
            Some(Storage::Nvmesh)
        } else if starts(&["nvme"]) {
            Some(Storage::Nvme)
        } else if starts(&["sfd"]) {
            Some(Storage::Scaleflux)
        } else if starts(&["sd", "vd", "xvd"]) {
            Some(Storage::Scsi)
        } else {
            starts(&["mapper/", "dm-", "loop", "rbd", "zd"]).then_some(Storage::Other)
        }
    }

    /// The storage that a kernel module serves.
    pub(crate) fn of_driver(module: &str) -> Option<Storage> {
        Some(match module {
            "nvme" | "nvme_core" => Storage::Nvme,
            "nvme_rdma" | "nvme-rdma" => Storage::Nvmeof,
            "rpcrdma" => Storage::Nfs,
            "lnet" | "lustre" => Storage::Lustre,
            "beegfs" => Storage::Beegfs,
            "mmfslinux" => Storage::Gpfs,
            "scatefs" => Storage::Scatefs,
            _ => return None,
        })
    }

    /// How GDS differs from one kind of storage to another.
    pub(crate) fn traits(self) -> Traits {
        const USUAL: Traits = Traits {
            is_parallel: false,
            uses_userspace_rdma: false,
            writes_are_opt_in: false,
            counted_by_nvfs: true,
            may_use_p2pdma: false,
        };
        const PARALLEL: Traits = Traits { is_parallel: true, ..USUAL };
        const USERSPACE: Traits = Traits { uses_userspace_rdma: true, writes_are_opt_in: true, ..PARALLEL };
        match self {
            Storage::Nvme | Storage::Nvmeof => Traits { may_use_p2pdma: true, ..USUAL },
            Storage::Virtiofs => Traits { may_use_p2pdma: true, counted_by_nvfs: false, ..USUAL },
            Storage::Lustre | Storage::Beegfs | Storage::Scatefs | Storage::Panfs => PARALLEL,
            Storage::Gpfs => USERSPACE,
            Storage::Weka => Traits { counted_by_nvfs: false, ..USERSPACE },
            Storage::Nfs | Storage::Scsi | Storage::Scaleflux | Storage::Nvmesh | Storage::Other => USUAL,
        }
    }

    pub(crate) fn uses_userspace_rdma(self) -> bool {
        self.traits().uses_userspace_rdma
    }

    pub(crate) fn is_parallel(self) -> bool {
        self.traits().is_parallel
    }
}

/// What GDS does differently on one kind of storage.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Traits {
    pub is_parallel: bool,
    /// Whether cuFile registers GPU memory with the NIC itself.
    pub uses_userspace_rdma: bool,
    /// Whether writes use POSIX, even with fallback off, until cufile.json says otherwise.
    pub writes_are_opt_in: bool,
    /// Whether the nvidia-fs counters can move for its direct I/O.
    pub counted_by_nvfs: bool,
    /// Whether P2PDMA or C2C can serve it. On the others, gdscheck's token can be an echo of the
    /// configuration.
    pub may_use_p2pdma: bool,
}

/// How data travels between storage and GPU memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Route {
    /// The kernel's own PCI peer-to-peer DMA. cuFile prefers it where both are on offer.
    P2pdma,
    /// The counterpart of P2PDMA on Grace.
    C2c,
    /// Userspace RDMA, for WEKA and Storage Scale.
    Rdma,
    /// The nvidia-fs module, with a storage driver that has its hooks.
    Nvfs,
    /// POSIX I/O through host memory: not direct.
    Compat,
}

impl Route {
    /// Whether it needs no nvidia-fs, whose counters then do not move.
    pub(crate) fn bypasses_module(self) -> bool {
        matches!(self, Route::P2pdma | Route::C2c)
    }

    /// The name that people use for it.
    pub fn label(self) -> &'static str {
        match self {
            Route::P2pdma => "P2PDMA",
            Route::C2c => "C2C",
            Route::Rdma => "userspace RDMA",
            Route::Nvfs => "nvidia-fs",
            Route::Compat => "the CPU",
        }
    }
}
