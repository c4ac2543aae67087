//! What is mounted, what was meant to be, and what failed to.

mod failure;
mod findmnt;
mod fstab;
mod kubelet;
mod mount;
mod said;
mod table;

pub use failure::MountFailure;
#[cfg(feature = "cli")]
pub use failure::recognise;
pub use fstab::Fstab;
pub use kubelet::PodVolume;
pub use mount::{Mount, NFS_RDMA_PORT, Omission, Options, Transport, is_under};
pub use table::{Form, MountTable};
