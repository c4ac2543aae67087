//! Output of NVIDIA's GDS tools, library and kernel module.

mod cufile_json;
mod cufile_keys;
mod cufile_tables;
mod cuobj_json;
mod diag;
mod gds_stats;
mod gdscheck;
mod gdscheck_model;
mod gdsio;
mod gdsio_ending;
mod gdsio_loop;
mod gdsio_runs;
mod nvfs_files;
mod nvfs_stats;
mod peers;
mod settings;
mod tuning;

pub use cufile_json::{CufileJson, Fault, IgnoredKey};
pub use cuobj_json::CuobjJson;
pub use diag::{Complaint, GdsDiag};
pub(super) use diag::{drop_advised_commands, read_reports};
pub use gds_stats::{Call, GdsStats, GpuRequests};
pub use gdscheck_model::{Gdscheck, Gpu, Row, UserspaceRdma};
pub use gdsio::{Direction, Gdsio, GdsioResult, Transfer};
pub use gdsio_loop::LATEST_RESULTS;
pub(super) use gdsio_runs::is_failure as may_be_gdsio_failure;
pub use nvfs_files::NvfsFiles;
pub use nvfs_stats::{IoCounters, NvfsStats};
pub use peers::{PeerAffinity, PeerClass, PeerDistance};
pub use settings::{DenyEntry, DenyKind, P2pdmaKey, Settings};
pub use tuning::{RdmaItem, Tuning};
