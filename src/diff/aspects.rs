//! The facts by which two scopes are compared, each as a name and a value in words.

use serde::Serialize;

use crate::facts::{ContainerFacts, Delivery, Interest, Mode, Scope};
use crate::source::{Fact, Span};

const DEVICES_MISSING: &str = "gds-devices-missing";

pub struct Aspect {
    pub name: String,
    pub value: String,
    pub spans: Vec<Span>,
    pub bearing: Bearing,
    /// A rule whose finding this fact lies behind, although the finding does not cite it.
    pub behind: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Bearing {
    Relevant(Option<&'static str>),
    NotAFactor(&'static str),
    None,
}

const PLAIN: Bearing = Bearing::Relevant(None);

#[derive(Default)]
struct Aspects(Vec<Aspect>);

impl Aspects {
    /// Adds a fact if it is known.
    fn worded<T>(
        &mut self,
        name: &str,
        fact: &Fact<T>,
        bearing: Bearing,
        word: impl FnOnce(&T) -> String,
    ) -> Option<&mut Aspect> {
        self.0.push(Aspect {
            name: name.to_owned(),
            value: word(fact.value()?),
            spans: fact.spans().to_vec(),
            bearing,
            behind: None,
        });
        self.0.last_mut()
    }

    fn add<T: Serialize>(&mut self, name: &str, fact: &Fact<T>, bearing: Bearing) {
        self.worded(name, fact, bearing, |value| match serde_json::to_value(value).unwrap_or_default() {
            serde_json::Value::String(text) => text,
            serde_json::Value::Bool(flag) => if flag { "yes" } else { "no" }.to_owned(),
            serde_json::Value::Null => "not set".to_owned(),
            other => other.to_string(),
        });
    }
}

/// In the order in which differences are shown: the nearest causes first.
pub fn of(scope: &Scope) -> Vec<Aspect> {
    let mut aspects = Aspects::default();
    let reason = Bearing::Relevant(Some("cuFile reaches nvidia-fs only through these devices."));
    aspects.worded("/dev/nvidia-fs*", &scope.devices.count, reason, |count| {
        if *count == 0 { "missing".into() } else { format!("{count} devices") }
    });
    if let Some(container) = scope.container() {
        of_container(&mut aspects, container, scope);
    }
    let node = scope.node.as_ref().and_then(|node| node.name());
    node.inspect(|name| aspects.add("node", &Fact::plain(name), PLAIN));
    aspects.add("nvidia-fs loaded", &scope.driver.loaded, PLAIN);
    aspects.add("compat mode forced", &scope.config.forced, PLAIN);
    let deciding: Vec<_> = scope.paths.iter().filter(|path| path.interest != Interest::Other).collect();
    for path in &deciding {
        // A lone target is compared with the other side's even if it is mounted elsewhere.
        let name = |what: &str| {
            if deciding.len() == 1 { what.to_owned() } else { format!("{what} of {}", path.name) }
        };
        if let Some(mount) = path.mount.value() {
            aspects.add(&name("transport"), &mount.transport, PLAIN);
            aspects.add(
                &name("mount"),
                &path.mount.map(|mount| format!("{} on {}", mount.source, mount.target)),
                PLAIN,
            );
            for key in ["vers", "rsize", "wsize", "nconnect", "data"]
                .into_iter()
                .filter(|key| mount.options.whole && (*key == "data") == (mount.fstype == "ext4"))
            {
                aspects.add(
                    &name(&format!("mount option {key}")),
                    &path.mount.map(|mount| mount.options.get(key).map(str::to_owned)),
                    if mount.fstype == "ext4" { PLAIN } else { Bearing::None },
                );
            }
        }
        aspects.add(&name("driver hooks"), &path.hooks, PLAIN);
        aspects.worded(&name("denylist entry"), &path.denied_by, PLAIN, |entry| {
            entry.as_ref().map_or("none".into(), |entry| entry.name.clone())
        });
        aspects.worded(&name("direct routes"), &path.routes, PLAIN, |routes| {
            if routes.is_empty() {
                "none".into()
            } else {
                routes.iter().map(|route| route.label()).collect::<Vec<_>>().join(", ")
            }
        });
    }
    aspects.add("/run/udev", &scope.devices.udev, PLAIN);
    aspects.add("P2PDMA wanted", &scope.config.p2pdma_wanted, Bearing::None);
    aspects.add("fallback allowed", &scope.config.fallback_allowed, PLAIN);
    aspects.add("libcufile", &scope.platform.gds_release, PLAIN);
    aspects.add("nvidia-fs version", &scope.driver.version, PLAIN);
    aspects.add("GPU driver", &scope.driver.gpu_version, PLAIN);
    aspects.add("open GPU modules", &scope.driver.gpu_open, PLAIN);
    aspects.add("kernel", &scope.platform.kernel, PLAIN);
    aspects.add("IOMMU", &scope.platform.iommu, PLAIN);
    aspects.add(
        "userspace RDMA",
        &scope.gdscheck.userspace_rdma,
        if uses_userspace_rdma(scope) { PLAIN } else { Bearing::None },
    );
    aspects.add("log level", &scope.config.log_level, Bearing::None);
    aspects.add("machine", &scope.platform.machine, Bearing::None);
    aspects.add("OS", &scope.platform.os, Bearing::None);
    for (name, value, span) in &scope.stack.traits {
        aspects.add(name, &Fact::known(value, [span.clone()]), PLAIN);
    }
    aspects.0
}

fn uses_userspace_rdma(scope: &Scope) -> bool {
    scope.storages.iter().any(|storage| storage.uses_userspace_rdma())
}

fn of_container(aspects: &mut Aspects, container: &ContainerFacts, scope: &Scope) {
    let reason = Bearing::Relevant(Some(
        "A privileged container gets every host device. Any other gets only those that are injected.",
    ));
    let delivery = aspects.worded("how the devices arrive", &container.delivery, reason, |delivery| {
        let words = match delivery {
            None => "not asked for",
            Some(Delivery::Privileged) => "privileged",
            Some(Delivery::Devices) => "passed explicitly",
            Some(Delivery::DevicePlugin) => "by the device plugin",
            Some(Delivery::Variable) if container.mode.is(Mode::Hook) || container.mode.is(Mode::Cdi) => {
                "NVIDIA_GDS, which is not read here"
            }
            Some(Delivery::Variable) => "by NVIDIA_GDS=enabled",
            Some(Delivery::HostPath) => "bind mount",
        };
        words.to_owned()
    });
    if let Some(delivery) = delivery {
        delivery.behind = Some(DEVICES_MISSING);
    }
    aspects.add("NVIDIA_GDS", &container.gds_variable, PLAIN);
    aspects.add(
        "GPU fraction",
        &container.fractional_gpu,
        if container.fractional_gpu.is(true) { PLAIN } else { Bearing::None },
    );
    aspects.add("image", &container.image, PLAIN);
    let unless_rdma = |why| if uses_userspace_rdma(scope) { PLAIN } else { Bearing::NotAFactor(why) };
    aspects.add("hostNetwork", &container.host_network, unless_rdma("The node's kernel owns the mount."));
    aspects.add("IPC_LOCK", &container.ipc_lock, unless_rdma("nvidia-fs checks no capability."));
    aspects.add("SCC", &container.scc, Bearing::NotAFactor("An SCC does not control injected devices."));
    aspects.add("user", &container.user, Bearing::NotAFactor("The devices are open to every user."));
    for name in &container.other_variables {
        aspects.add(&format!("variable {name}"), &Fact::plain("set"), Bearing::None);
    }
}
