//! Reads a Pod, or the pod templates inside any other object.

use super::settings::{self, EXTRA_CONFIG};
use super::tree::{Citer, Node};
use super::{
    Claimed, Container, Engine, Form, Provision, Volume, VolumeMount, VolumeSource, Workload, files, storage,
};
use crate::artifacts::applications::Setting;
use crate::source::Seen;

pub fn read(object: &Node, kind: &str, whole: bool, citer: &mut Citer) {
    let mut templates = Vec::new();
    if kind == "Pod" {
        templates.push((None, object));
    } else if let Some(spec) = object.child("spec") {
        find_templates(spec, 0, &mut templates);
    }
    for (role, template) in templates {
        let spec = template.child("spec").unwrap_or(template);
        let name = ["metadata.name", "metadata.generateName"]
            .into_iter()
            .find_map(|path| object.text(path))
            .unwrap_or_default();
        let is_rendered = kind == "Pod" && object.at("metadata.uid").is_some();
        let annotation = |key| template.at("metadata.annotations")?.child(key);
        let mut workload = Workload {
            kind: kind.to_owned(),
            form: match () {
                () if !whole || name.is_empty() => Form::Fragment,
                () if is_rendered => Form::Rendered,
                () => Form::Intent,
            },
            namespace: object.string("metadata.namespace"),
            name: role.map_or(name.to_owned(), |role: &str| format!("{name}-{}", role.to_lowercase())),
            uid: object.string("metadata.uid").filter(|_| is_rendered),
            owner: object.list("metadata.ownerReferences").first().and_then(|owner| owner.string("name")),
            is_daemon: object
                .list("metadata.ownerReferences")
                .iter()
                .any(|owner| owner.text("kind") == Some("DaemonSet")),
            node: citer.string(spec, "nodeName"),
            scc: annotation("openshift.io/scc").map(|node| citer.seen(node, node.value().to_owned())),
            required_scc: annotation("openshift.io/required-scc")
                .map(|node| citer.seen(node, node.value().to_owned())),
            runai: spec.text("schedulerName") == Some("runai-scheduler"),
            fractional_gpu: annotation("gpu-fraction")
                .or(annotation("gpu-memory"))
                .map(|node| citer.span(node)),
            host_network: citer.parsed(spec, "hostNetwork"),
            host_ipc: citer.parsed(spec, "hostIPC"),
            host_pid: citer.parsed(spec, "hostPID"),
            ..Workload::default()
        };
        for group in ["containers", "initContainers", "ephemeralContainers"] {
            for node in spec.list(group) {
                let mut container = container(node, spec, citer);
                container.user = container.user.or_else(|| citer.parsed(spec, "securityContext.runAsUser"));
                workload.containers.push(container);
            }
        }
        workload.volumes = spec.list("volumes").iter().filter_map(|node| volume(node, name, citer)).collect();
        read_own_volumes(object, spec, name, &mut workload, citer);
        read_status(object, &mut workload, citer);
        citer.out.emit(workload);
    }
}

/// Looks for `template.spec.containers` at any depth, which covers CronJobs and the replica
/// specs of every Kubeflow kind. A replica spec's key, such as `Worker`, is the template's role.
fn find_templates<'a>(node: &'a Node, depth: usize, found: &mut Vec<(Option<&'a str>, &'a Node)>) {
    if let Some(template) = node.child("template").filter(|template| template.at("spec.containers").is_some())
    {
        found.push((Some(node.key()).filter(|key| key.starts_with(char::is_uppercase)), template));
    } else if let Some(role) =
        node.key().strip_suffix("Template").filter(|_| node.at("spec.containers").is_some())
    {
        // A LeaderWorkerSet's `leaderTemplate` and `workerTemplate`.
        found.push((Some(role), node));
    } else if depth < 4 {
        node.children().iter().for_each(|child| find_templates(child, depth + 1, found));
    }
}

fn container(node: &Node, pod: &Node, citer: &mut Citer) -> Container {
    let is_gpu = |resource: &&Node| {
        (resource.key().starts_with("nvidia.com/gpu") || resource.key().starts_with("nvidia.com/mig"))
            && resource.value() != "0"
    };
    let gpu = node.list("resources.limits").iter().chain(node.list("resources.requests")).find(is_gpu);
    let claim = node
        .list("resources.claims")
        .iter()
        .find_map(|claim| gpu_claim(claim, pod))
        .filter(|_| gpu.is_none());
    let mut container = Container {
        name: node.string("name").unwrap_or_default(),
        at: node.child("name").or(node.child("image")).map(|name| citer.span(name)),
        image: citer.string(node, "image"),
        gpu: gpu.or(claim).map(|resource| citer.span(resource)),
        claimed: claim
            .map(|_| Claimed::Gpu)
            .or(node.list("resources.claims").first().map(|_| Claimed::Unknown)),
        privileged: citer.parsed(node, "securityContext.privileged"),
        capabilities: citer.strings(node, "securityContext.capabilities.add"),
        settings: application_settings(node, citer),
        config_maps: files::mounted_maps(node, pod),
        user: citer.parsed(node, "securityContext.runAsUser"),
        ..Container::default()
    };
    for variable in node.list("env") {
        let Some(name) = variable.child("name") else { continue };
        let is_literal = variable.child("valueFrom").is_none()
            && variable
                .child("value")
                .is_none_or(|value| !value.value().contains("$(") && value.value() != "***HIDDEN***");
        if is_literal {
            let cite = || {
                [Some(name), variable.child("value")]
                    .into_iter()
                    .flatten()
                    .map(|node| citer.span(node))
                    .collect()
            };
            container.add_variable(name.value(), variable.text("value").unwrap_or(""), cite);
        } else {
            container.other_variables.push(name.value().to_owned());
            container.variables_from.extend((name.value() == "NVIDIA_GDS").then_some(None));
        }
    }
    let config_map =
        |source: &Node| source.string("configMapRef.name").filter(|_| source.child("prefix").is_none());
    container.variables_from.extend(node.list("envFrom").iter().map(config_map));
    for mount in node.list("volumeMounts") {
        if let (Some(path), Some(volume)) = (citer.string(mount, "mountPath"), mount.string("name")) {
            container
                .mounts
                .push(path.with(VolumeMount { path: path.trim_end_matches('/').to_owned(), volume }));
        }
    }
    container
}

/// The name of a container's claim, if that is for a GPU. Its class is in another object, so the only
/// signs are the names that its author chose: its own, and that of the claim or template that the pod gives it.
fn gpu_claim<'a>(claim: &'a Node, pod: &Node) -> Option<&'a Node> {
    let name = claim.child("name")?;
    let source = pod.list("resourceClaims").iter().find(|source| source.text("name") == Some(name.value()));
    let mut names = source.iter().flat_map(|source| source.children()).chain([name]);
    names.any(|name| name.value().contains("gpu") || name.value().contains("mig")).then_some(name)
}

/// The settings in a container's arguments and in LMCache's variable.
fn application_settings(container: &Node, citer: &mut Citer) -> Vec<Seen<Setting>> {
    let arguments: Vec<&Node> = container.list("command").iter().chain(container.list("args")).collect();
    let mut found = settings::in_arguments(&arguments, container.text("image").unwrap_or_default(), citer);
    let extra = container.list("env").iter().rfind(|variable| variable.text("name") == Some(EXTRA_CONFIG));
    let extra = Vec::from_iter(extra.and_then(|variable| variable.child("value")));
    found.extend(settings::in_arguments(&extra, EXTRA_CONFIG, citer));
    found
}

/// Adds the volumes that a workload defines itself: inline ones, and templates of claims.
fn read_own_volumes(object: &Node, pod: &Node, owner: &str, workload: &mut Workload, citer: &mut Citer) {
    for node in pod.list("volumes") {
        let Some(name) = node.string("name") else { continue };
        if let Some(template) = node.at("ephemeral.volumeClaimTemplate") {
            workload.claim_templates.push(storage::claim_template(
                template,
                format!("{owner}-{name}"),
                citer,
            ));
        } else if node.child("nfs").or(node.child("csi")).is_some() {
            workload
                .inline_volumes
                .push((name, Provision::of_volume(node, workload.form > Form::Fragment, citer)));
        }
    }
    for template in object.list("spec.volumeClaimTemplates") {
        let Some(name) = template.string("metadata.name") else { continue };
        // The first replica's claim stands for those of the others.
        let claim = storage::claim_template(template, format!("{name}-{owner}-0"), citer);
        let source = VolumeSource::Claim(claim.name.value.clone());
        workload.volumes.push(claim.name.with(Volume { name, source }));
        workload.claim_templates.push(claim);
    }
}

fn volume(node: &Node, pod: &str, citer: &mut Citer) -> Option<Seen<Volume>> {
    let name = node.string("name")?;
    let typed = node.children().iter().find(|child| child.key() != "name")?;
    let source = match typed.key() {
        "persistentVolumeClaim" => VolumeSource::Claim(typed.string("claimName")?),
        "ephemeral" => VolumeSource::Claim(format!("{pod}-{name}")),
        "hostPath" => VolumeSource::HostPath(typed.string("path")?),
        "nfs" => VolumeSource::Nfs,
        "csi" => VolumeSource::Csi,
        other => VolumeSource::Other(other.to_owned()),
    };
    Some(
        citer
            .seen(typed.child("claimName").or(typed.child("path")).unwrap_or(typed), Volume { name, source }),
    )
}

fn read_status(object: &Node, workload: &mut Workload, citer: &mut Citer) {
    for status in
        object.list("status.containerStatuses").iter().chain(object.list("status.initContainerStatuses"))
    {
        if let Some((id, engine)) =
            status.child("containerID").and_then(|id| Some((id, Engine::of(id.value())?)))
        {
            workload.engine.get_or_insert_with(|| citer.seen(id, engine));
        }
        let is_trouble = |reason: &str| reason.contains("BackOff") || reason.contains("Err");
        let path = ["state.waiting.reason", "state.terminated.reason"]
            .into_iter()
            .find(|path| status.text(path).is_some_and(is_trouble));
        workload.has_started |= path.is_some()
            || status.at("state.running").is_some()
            || status.text("state.terminated.reason") == Some("Completed");
        if let Some(container) =
            workload.containers.iter_mut().find(|item| status.text("name") == Some(&item.name))
        {
            container.trouble = path.and_then(|path| citer.string(status, path));
        }
    }
}
