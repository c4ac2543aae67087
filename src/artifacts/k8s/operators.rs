//! The policies of NVIDIA's GPU Operator and Network Operator.

use serde::Serialize;

use super::Engine;
use super::tree::{Citer, Node};
use crate::artifacts::{Checked, Format, Info, Probe};
use crate::source::{Seen, Span, Version};

/// A ClusterPolicy, an NVIDIADriver, or the Helm values that become one.
#[derive(Debug, Clone, Serialize)]
pub struct GpuOperator {
    pub name: Option<String>,
    /// Whether it is an NVIDIADriver, which replaces the policy's driver on some nodes.
    pub is_driver_only: bool,
    pub at: Span,
    pub version: Option<Seen<Version>>,
    pub gds: Option<Seen<bool>>,
    pub manages_driver: Option<Seen<bool>>,
    pub uses_driver_objects: Option<Seen<bool>>,
    pub proprietary_modules: Option<Span>,
    pub toolkit: Option<Seen<bool>>,
    pub cdi: Option<Seen<bool>>,
    pub cdi_default: Option<Seen<bool>>,
    pub engine: Option<Seen<Engine>>,
    pub crio_mode: Option<Seen<String>>,
    /// `GDS_ENABLED` in the device plugin's own `env`, which overrides `gds`.
    pub plugin_gds: Option<Seen<bool>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct NetworkOperator {
    /// Whether its driver is built with NFS over RDMA. `None` where it builds no driver.
    pub nfsrdma: Option<Seen<bool>>,
}

impl Format for GpuOperator {
    const INFO: &'static Info = &Info {
        name: "cluster-policy",
        title: "The GPU Operator's ClusterPolicy, NVIDIADriver or Helm values",
        probes: &[Probe::by_hand("kubectl get clusterpolicies.nvidia.com -o yaml")],
        checked: Checked::SyntheticOnly,
        site_wide: true,
        ..Info::DEFAULT
    };
}

impl Format for NetworkOperator {
    const INFO: &'static Info = &Info {
        name: "nic-cluster-policy",
        title: "The Network Operator's NicClusterPolicy",
        probes: &[Probe::by_hand("kubectl get nicclusterpolicies -o yaml")],
        checked: Checked::SyntheticOnly,
        site_wide: true,
        ..Info::DEFAULT
    };
}

fn variable<'a>(spec: &'a Node, list: &str, name: &str) -> Option<&'a Node> {
    spec.list(list).iter().rfind(|item| item.text("name") == Some(name))
}

pub fn read_gpu(object: &Node, whole: bool, citer: &mut Citer) {
    let spec = object.child("spec").unwrap_or(object);
    let label = object.at("metadata.labels").and_then(|labels| labels.child("app.kubernetes.io/version"));
    let version = label
        .into_iter()
        .chain(spec.at("validator.version"))
        .find_map(|node| Some((node, Version::parse(node.value())?)));
    let module_type = spec.at("driver.kernelModuleType").or(spec.child("kernelModuleType"));
    let at = citer.span(object.child("kind").or(spec.child("gds")).unwrap_or(spec));
    let policy = GpuOperator {
        name: object.string("metadata.name"),
        is_driver_only: object.text("kind") == Some("NVIDIADriver"),
        version: version.map(|(node, version)| citer.seen(node, version)),
        // It is off by default, but a policy that breaks off may have set it further down.
        gds: citer.parsed(spec, "gds.enabled").or(whole.then(|| Seen::new(false, &at))),
        at,
        manages_driver: citer.parsed(spec, "driver.enabled"),
        uses_driver_objects: citer.parsed(spec, "driver.useNvidiaDriverCRD"),
        proprietary_modules: module_type
            .filter(|node| node.value() == "proprietary")
            .map(|node| citer.span(node)),
        toolkit: citer.parsed(spec, "toolkit.enabled"),
        cdi: citer.parsed(spec, "cdi.enabled"),
        cdi_default: citer.parsed(spec, "cdi.default"),
        engine: citer
            .string(spec, "operator.defaultRuntime")
            .and_then(|text| Some(text.with(Engine::of(&text)?))),
        crio_mode: variable(spec, "toolkit.env", "CRIO_CONFIG_MODE")
            .and_then(|item| citer.string(item, "value")),
        plugin_gds: variable(spec, "devicePlugin.env", "GDS_ENABLED")
            .and_then(|item| citer.parsed(item, "value")),
    };
    citer.out.emit(policy);
}

pub fn read_network(object: &Node, citer: &mut Citer) {
    citer.span(object.child("kind").unwrap_or(object));
    let nfsrdma = object.at("spec.ofedDriver").map(|driver| {
        let set = variable(driver, "env", "ENABLE_NFSRDMA").and_then(|item| citer.parsed(item, "value"));
        set.unwrap_or_else(|| citer.seen(driver, false))
    });
    citer.out.emit(NetworkOperator { nfsrdma });
}
