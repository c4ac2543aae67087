//! `rdma -j link`.

use serde::Deserialize;

use super::{LinkLayer, PortState, RdmaPort};
use crate::artifacts::{Reader, json};
use crate::sections::Line;

#[derive(Deserialize)]
struct Link {
    ifname: String,
    port: u64,
    state: String,
    netdev: Option<String>,
    sm_lid: Option<serde::de::IgnoredAny>,
}

/// The ports in some lines, each citing the line of its state.
pub fn ports(lines: &[Line], out: &mut Reader) -> Vec<RdmaPort> {
    let Some(links) = json::document::<Vec<Link>>(lines, "ifname") else { return Vec::new() };
    let mut places = json::Places::of("state", lines);
    let port = |link: Link| {
        let line = places.take(&link.state)?;
        Some(RdmaPort {
            // Some releases repeat the port in the name.
            device: link.ifname.split('/').next()?.to_owned(),
            number: link.port,
            state: Some(out.seen(line, PortState::parse(&link.state)?)),
            link_layer: LinkLayer::of_link(link.sm_lid.is_some(), link.netdev.is_some()),
            netdev: link.netdev,
            ..RdmaPort::default()
        })
    };
    links.into_iter().filter_map(port).collect()
}
