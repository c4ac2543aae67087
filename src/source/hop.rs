//! The stations that data passes between storage and a GPU.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A station on the way from storage to a GPU.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HopKind {
    /// The file system and the device under it.
    Mount,
    /// The protocol by which a client reaches its server.
    Transport,
    /// The connections of an NFS mount.
    Connections,
    /// The network ports.
    #[serde(rename = "NIC")]
    Nic,
    /// The links between the storage device and the GPU.
    #[serde(rename = "PCIe")]
    Pcie,
    /// cuFile, its configuration and the drivers that carry a request.
    Route,
    /// What a container is given of its node.
    Container,
    /// The program that has to call cuFile.
    Application,
    /// The GPU.
    #[serde(rename = "GPU")]
    Gpu,
}
