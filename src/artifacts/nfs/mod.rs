//! The NFS client, the vendors' multipath builds of it, and what arrays say of their clients.

mod intent;
mod mountstats;
mod multipath;
mod onefs;
mod summaries;
mod transports;

pub use intent::{Fsmounts, MountCommand};
pub use mountstats::{Mountstats, NfsStats};
pub use multipath::{Connection, Connections, MultipathClient};
pub use onefs::OneFs;
pub use transports::{RpcLink, RpcTransports};
