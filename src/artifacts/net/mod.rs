//! RDMA ports, network interfaces and the switch in front of them.

mod ethtool;
mod ip;
mod ofed;
mod ports;
mod rdma_json;
mod routes;
mod switch;

pub use ethtool::{FlowControl, NicCounters, NicDetails};
pub use ip::{Interface, Interfaces};
pub use ofed::Ofed;
pub use ports::{LinkLayer, PortState, RdmaPort, RdmaPorts};
pub use routes::{IpRoute, IpRoutes};
pub use switch::Switch;
