//! What is true of each scope: its driver, configuration, mounts, storage, fabric and cluster,
//! and the order in which things were observed.
//!
//! Invariant: this module does no I/O, decides no verdict and words no message.

mod application_settings;
mod applications;
mod builds;
pub mod config;
mod config_file;
mod container;
mod counters;
mod definitions;
mod devices;
mod driver;
mod drives;
pub mod fleet;
mod gds_diag;
mod gds_tests;
mod gpu_fault;
pub mod history;
mod hypervisor;
mod in_force;
mod injection;
mod iommu;
mod journals;
mod kernel_log;
mod moment;
mod mounted;
mod mounted_config;
mod mounts;
mod operators;
mod p2pdma;
mod patches;
mod path;
mod platform;
pub mod readings;
mod recipe;
mod routes;
mod scc;
mod scope;
pub mod stack;
mod survey;
pub mod targets;
mod tuning;
mod volumes;
mod window;

pub use container::{ContainerFacts, Delivery};
pub use counters::Counters;
pub use gds_tests::{GdsTest, Memory, writer_of};
pub use history::{Logged, Occurrence};
pub use in_force::Fallback;
pub use injection::Mode;
pub use moment::{Moment, Order, Timing};
pub use path::{PathFacts, RouteInUse};
pub use platform::NoGpu;
pub use scope::{Scope, Weighed, pod_exec};
pub use survey::{SiteWide, Survey};
pub use targets::{Interest, Target};
pub use window::{Age, CountedFault, Rise, TestPlace, Window};
