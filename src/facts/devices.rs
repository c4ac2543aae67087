//! The device nodes that a node or container can see.

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::host::DeviceListing;
use crate::placement::Observations;
use crate::source::{Fact, Seen};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Devices {
    /// Whether a listing shows /dev/nvidia-fs*.
    pub present: Fact<bool>,
    /// How many of them it shows.
    pub count: Fact<usize>,
    /// Whether one of them refused to open.
    pub denied: Fact<bool>,
    /// Whether the GPU Operator's driver root on the node holds them.
    pub in_driver_root: Fact<bool>,
    /// Whether a listing shows /dev/infiniband/uverbs*.
    pub verbs: Fact<bool>,
    /// Whether a listing shows /run/udev.
    pub udev: Fact<bool>,
}

impl Devices {
    pub fn new(local: &Observations, host: &Observations) -> Devices {
        Devices {
            present: local.latest(|listing: &DeviceListing| {
                listing.gds_nodes.as_ref().map(|count| count.with(count.value > 0))
            }),
            count: local.latest(|listing: &DeviceListing| listing.gds_nodes.clone()),
            denied: local.latest(|listing: &DeviceListing| Some(Seen::new(true, listing.denied.as_ref()?))),
            in_driver_root: host.latest(|listing: &DeviceListing| listing.in_driver_root.clone()),
            verbs: local.latest(|listing: &DeviceListing| listing.verbs.clone()),
            udev: local.latest(|listing: &DeviceListing| listing.udev.clone()),
        }
    }
}
