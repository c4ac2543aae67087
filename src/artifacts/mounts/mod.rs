//! What is mounted, what was meant to be, and what failed to.

mod failure;
mod findmnt;
mod fstab;
mod mount;
mod table;

pub use failure::MountFailure;
pub use fstab::Fstab;
pub use mount::{Mount, NFS_RDMA_PORT, Options, Transport, is_under};
pub use table::{Form, MountTable};
