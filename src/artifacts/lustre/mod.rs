//! The Lustre client and LNet.

mod layout;
mod lnet;
mod params;
mod state;
mod usage;

pub use layout::{LargeFiles, Layouts};
pub use lnet::{Lnet, LnetInterface, LnetPeers, Network};
pub use params::{LustreParams, Tunable};
pub use state::{Reach, TargetState, TargetStates};
pub use usage::{LfsDf, Resource};

/// The `fs-OST000a` in a longer name such as `osc.fs-OST000a-osc-ffff.state`.
fn target_in(text: &str) -> Option<&str> {
    let at = text.find("-OST").or_else(|| text.find("-MDT"))?;
    let start = text.get(..at)?.rfind(['.', ' ', '\'', '/', '\t', '=']).map_or(0, |before| before + 1);
    let is_index = text.get(at + 4..at + 8)?.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.get(start..at + 8).filter(|_| is_index && start < at)
}
