//! The model of something that runs containers: a pod, a pod template or a `docker run`.

use serde::Serialize;

use super::files::MountedMap;
use super::{Claim, Provision};
use crate::artifacts::applications::Setting;
use crate::artifacts::host::Variable;
use crate::artifacts::{Format, Info, Probe};
use crate::sections::Runtime;
use crate::source::{Fact, Seen, Span};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Workload {
    pub kind: String,
    pub form: Form,
    /// What runs it, where that is not Kubernetes.
    pub runtime: Option<Runtime>,
    /// Whether Docker runs it through the `nvidia` runtime, the only way that reads `NVIDIA_GDS`.
    pub nvidia_runtime: Option<Seen<bool>>,
    pub namespace: Option<String>,
    pub name: String,
    pub uid: Option<String>,
    /// The controller that made it. Its replicas share this.
    pub owner: Option<String>,
    /// Whether that controller is a DaemonSet, which keeps one pod on each node.
    #[serde(skip)]
    pub is_daemon: bool,
    pub node: Option<Seen<String>>,
    pub engine: Option<Seen<Engine>>,
    /// Whether kubelet has got as far as its containers, and so has mounted its volumes.
    #[serde(skip)]
    pub has_started: bool,
    pub scc: Option<Seen<String>>,
    pub required_scc: Option<Seen<String>>,
    pub runai: bool,
    /// A GPU fraction, which bypasses the device plugin.
    pub fractional_gpu: Option<Span>,
    pub host_network: Option<Seen<bool>>,
    pub host_ipc: Option<Seen<bool>>,
    pub host_pid: Option<Seen<bool>>,
    pub containers: Vec<Container>,
    pub volumes: Vec<Seen<Volume>>,
    /// The claims that are made for it: a StatefulSet's, and those of its ephemeral volumes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub claim_templates: Vec<Claim>,
    /// What each of its `nfs` and `csi` volumes asks for, by the volume's name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inline_volumes: Vec<(String, Provision)>,
}

/// How much a description shows. Later forms show more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// A part of a manifest, or one that inherits from a template. An absent field is unknown.
    #[default]
    Fragment,
    /// `describe` text, which leaves out the security context and the host namespaces.
    Described,
    /// A template, or a pod as it was submitted.
    Intent,
    /// An object that the server or the runtime rendered.
    Rendered,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Engine {
    CriO,
    Containerd,
    Docker,
}

/// What a container gets by dynamic resource allocation.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Claimed {
    Gpu,
    /// The claims' names do not say.
    Unknown,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Container {
    pub name: String,
    /// The line that stands for the container, cited for what its description lacks.
    pub at: Option<Span>,
    pub image: Option<Seen<String>>,
    pub gpu: Option<Span>,
    /// What its `resources.claims` are for, if it has any.
    pub claimed: Option<Claimed>,
    pub variables: Vec<Fact<Variable>>,
    /// The names, and never the values, of the variables that are not on the allow-list.
    pub other_variables: Vec<String>,
    /// ConfigMaps that variables come from. `None` stands for a source that cannot be followed.
    pub variables_from: Vec<Option<String>>,
    /// An application's settings among its arguments. The others are never kept.
    pub settings: Vec<Seen<Setting>>,
    /// The ConfigMaps that it mounts, which can hold cufile.json or an application's configuration.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub config_maps: Vec<MountedMap>,
    pub privileged: Option<Seen<bool>>,
    pub capabilities: Vec<Seen<String>>,
    pub user: Option<Seen<u64>>,
    pub mounts: Vec<Seen<VolumeMount>>,
    /// Device nodes that are passed explicitly.
    pub devices: Vec<Seen<String>>,
    /// Why it is not running, such as `CrashLoopBackOff`.
    pub trouble: Option<Seen<String>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct VolumeMount {
    pub path: String,
    pub volume: String,
}

#[derive(Debug, Clone, Serialize)]
pub struct Volume {
    pub name: String,
    pub source: VolumeSource,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum VolumeSource {
    Claim(String),
    HostPath(String),
    Nfs,
    Csi,
    /// Any other volume type, by the name of its field.
    Other(String),
}

impl Format for Workload {
    const INFO: &'static Info = &Info {
        name: "pod",
        title: "Pods, and the templates in Jobs, Deployments, Kubeflow jobs and Run:ai workloads",
        probes: &[Probe::by_hand("kubectl -n NAMESPACE get pod POD -o yaml")],
        site_wide: true,
        ..Info::DEFAULT
    };
}

impl Engine {
    /// Reads the scheme of a container id or of a node's runtime version.
    pub fn of(text: &str) -> Option<Engine> {
        match text.split(':').next()? {
            "cri-o" | "crio" => Some(Engine::CriO),
            "containerd" => Some(Engine::Containerd),
            "docker" => Some(Engine::Docker),
            _ => None,
        }
    }
}

impl Container {
    /// Adds a variable. `cite` is called only for a name on the allow-list.
    pub fn add_variable(&mut self, name: &str, value: &str, cite: impl FnOnce() -> Vec<Span>) {
        match Variable::new(name, Some(value)) {
            Some(variable) => self.variables.push(Fact::known(variable, cite())),
            None => self.other_variables.push(name.to_owned()),
        }
    }

    /// A variable's literal value. Of duplicates the last wins.
    pub fn variable(&self, name: &str) -> Option<Fact<Option<String>>> {
        let found =
            self.variables.iter().rfind(|fact| fact.value().is_some_and(|variable| variable.name == name));
        found.map(|fact| fact.map(|variable| variable.value.clone()))
    }
}

impl Workload {
    /// Whether it is part of NVIDIA's operators or a debug pod, whose view is that of its node.
    pub fn is_infrastructure(name: &str) -> bool {
        let prefixes = [
            "nvidia-driver-",
            "nvidia-gpu-driver",
            "nvidia-device-plugin",
            "nvidia-container-toolkit",
            "nvidia-operator-",
            "nvidia-cuda-validator",
            "nvidia-dcgm",
            "nvidia-mig-",
            "gpu-operator",
            "gpu-feature-",
            "mofed-",
        ];
        prefixes.iter().any(|prefix| name.starts_with(prefix)) || name.ends_with("-debug")
    }

    pub fn uses_gpu(&self, container: &Container) -> bool {
        let is_first = self.containers.first().is_some_and(|first| first.name == container.name);
        let asks = container.gpu.is_some()
            || container.variable("NVIDIA_GDS").is_some()
            || is_first && self.fractional_gpu.is_some();
        asks && !Workload::is_infrastructure(&self.name)
    }
}
