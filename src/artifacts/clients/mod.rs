//! The clients of WEKA, Storage Scale, BeeGFS and NVMe over Fabrics.

mod beegfs;
mod nvme;
mod scale;
mod weka;

pub use beegfs::Beegfs;
pub use nvme::{NvmeSubsystems, NvmeTransport};
pub use scale::{Mmdiag, Mmlsconfig, ScaleKey, ScaleSetting};
pub use weka::{HugePages, WekaProcesses};
