//! OpenShift's SecurityContextConstraints. No field of one concerns variables or injected devices.

use serde::Serialize;

use super::tree::{Citer, Node};
use crate::artifacts::{Checked, Format, Info, Probe};
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Scc {
    pub name: Seen<String>,
    pub privileged: Option<Seen<bool>>,
    pub host_path: Option<Seen<bool>>,
    pub host_network: Option<Seen<bool>>,
    pub host_ipc: Option<Seen<bool>>,
    pub host_pid: Option<Seen<bool>>,
    /// Those that may be added, or that are added by default. `*` allows any.
    pub capabilities: Option<Seen<Vec<String>>>,
    pub volumes: Option<Seen<Vec<String>>>,
    pub user: Option<Seen<UserRule>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum UserRule {
    Any,
    /// A fixed id, a range, or anything but root. None of these admits root.
    NotRoot,
}

impl Format for Scc {
    const INFO: &'static Info = &Info {
        name: "scc",
        title: "OpenShift SecurityContextConstraints",
        probes: &[Probe::by_hand("oc get scc SCC -o yaml")],
        checked: Checked::SyntheticOnly,
        site_wide: true,
        ..Info::DEFAULT
    };
}

pub fn read(object: &Node, citer: &mut Citer) {
    let Some(name) = citer.string(object, "metadata.name") else { return };
    let mut names = |paths: &[&str]| {
        let values = paths.iter().flat_map(|path| object.list(path)).map(|item| item.value().to_owned());
        Some(citer.seen(object.child(paths[0])?, values.collect()))
    };
    let (capabilities, volumes) =
        (names(&["allowedCapabilities", "defaultAddCapabilities"]), names(&["volumes"]));
    let allows_root = |rule: &str| {
        rule == "RunAsAny"
            || [object.text("runAsUser.uid"), object.text("runAsUser.uidRangeMin")].contains(&Some("0"))
    };
    let scc = Scc {
        name,
        privileged: citer.parsed(object, "allowPrivilegedContainer"),
        host_path: citer.parsed(object, "allowHostDirVolumePlugin"),
        host_network: citer.parsed(object, "allowHostNetwork"),
        host_ipc: citer.parsed(object, "allowHostIPC"),
        host_pid: citer.parsed(object, "allowHostPID"),
        capabilities,
        volumes,
        user: citer
            .string(object, "runAsUser.type")
            .map(|rule| rule.with(if allows_root(&rule) { UserRule::Any } else { UserRule::NotRoot })),
    };
    citer.out.emit(scc);
}
