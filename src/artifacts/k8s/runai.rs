//! Run:ai's workload kinds, which wrap most fields in `value` and keep lists as maps.

use super::tree::{Citer, Node};
use super::{Container, Form, Volume, VolumeMount, VolumeSource, Workload};

pub fn read(object: &Node, kind: &str, citer: &mut Citer) {
    let Some(spec) = object
        .child("spec")
        .filter(|_| object.text("apiVersion").is_some_and(|group| group.starts_with("run.ai/")))
    else {
        return;
    };
    let gpu = ["gpu.value", "gpuDevices.value", "gpuMemory.value"]
        .into_iter()
        .find_map(|path| spec.at(path).filter(|node| node.value() != "0"));
    let is_fraction =
        spec.at("gpuMemory.value").is_some() || gpu.is_some_and(|gpu| gpu.value().starts_with("0."));
    let mut container = Container {
        at: object.at("metadata.name").map(|name| citer.span(name)),
        image: citer.string(spec, "image.value"),
        gpu: gpu.map(|gpu| citer.span(gpu)),
        ..Container::default()
    };
    for variable in spec.list("environment.items") {
        match variable.child("value").filter(|value| !value.value().starts_with("SECRET:")) {
            Some(value) => container.add_variable(variable.key(), value.value(), || {
                vec![citer.span(variable), citer.span(value)]
            }),
            None => container.variables_from.extend((variable.key() == "NVIDIA_GDS").then_some(None)),
        }
    }
    let mut volumes = Vec::new();
    for claim in spec.list("pvcs.items") {
        if let (Some(name), Some(path)) =
            (citer.string(claim, "value.claimName"), citer.string(claim, "value.path"))
        {
            volumes.push(name.with(Volume {
                name: claim.key().to_owned(),
                source: VolumeSource::Claim(name.value.clone()),
            }));
            container
                .mounts
                .push(path.with(VolumeMount { path: path.value.clone(), volume: claim.key().to_owned() }));
        }
    }
    let workload = Workload {
        kind: kind.to_owned(),
        form: if spec.child("baseWorkload").is_some() { Form::Fragment } else { Form::Intent },
        namespace: object.string("metadata.namespace"),
        name: object.string("metadata.name").unwrap_or_default(),
        runai: true,
        fractional_gpu: container.gpu.clone().filter(|_| is_fraction),
        host_network: citer.parsed(spec, "hostNetwork.value"),
        host_ipc: citer.parsed(spec, "hostIpc.value"),
        containers: vec![container],
        volumes,
        ..Workload::default()
    };
    citer.out.emit(workload);
}
