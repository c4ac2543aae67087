//! The text of `kubectl describe pod`.

use serde::Serialize;

use super::{Container, Engine, Form, Volume, VolumeMount, VolumeSource, Workload};
use crate::artifacts::{Format, Info, Reader};
use crate::sections::{Line, Section};
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct PodDescription(pub Workload);

impl Format for PodDescription {
    const INFO: &'static Info = &Info {
        name: "pod-description",
        title: "kubectl describe pod",
        markers: &["Containers:"],
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let lines: Vec<&Line> =
            section.content().skip_while(|line| !line.trimmed().starts_with("Name:")).collect();
        let Some(base) = lines.first().map(|line| line.indent()) else { return };
        for pod in lines.chunk_by(|_, next| !(next.indent() == base && next.trimmed().starts_with("Name:"))) {
            // Controllers and nodes are described with the same words, and have no `Node:`.
            if pod.iter().any(|line| line.indent() == base && line.trimmed().starts_with("Node:")) {
                let workload = read_pod(pod, out);
                out.emit(PodDescription(workload));
            }
        }
    }
}

/// Each line at the first line's depth, with the deeper lines under it.
fn blocks<'a, 'l>(lines: &'a [&'a Line<'l>]) -> impl Iterator<Item = (&'a Line<'l>, &'a [&'a Line<'l>])> {
    let depth = lines.first().map_or(0, |line| line.indent());
    lines.chunk_by(move |_, next| next.indent() > depth).map(|block| (block[0], &block[1..]))
}

fn read_pod(lines: &[&Line], out: &mut Reader) -> Workload {
    let mut pod = Workload { kind: "Pod".into(), form: Form::Described, ..Workload::default() };
    for (head, body) in blocks(lines) {
        let Some((key, value)) = head.key_value() else { continue };
        match key {
            "Name" => pod.name = out.seen(head, value.to_owned()).value,
            "Namespace" => pod.namespace = Some(value.to_owned()),
            "Node" => pod.node = value.split_once('/').map(|(name, _)| out.seen(head, name.to_owned())),
            "Controlled By" => {
                pod.owner = value.split_once('/').map(|(_, name)| name.to_owned());
                pod.is_daemon = value.starts_with("DaemonSet/");
            }
            "Labels" | "Annotations" => {
                for line in std::iter::once(&head).chain(body) {
                    let item = line.trimmed().trim_start_matches(key).trim_start_matches(':').trim();
                    pod.runai |= item.starts_with("run.ai/");
                    match item.split_once(": ") {
                        Some(("openshift.io/scc", name)) => pod.scc = Some(out.seen(line, name.to_owned())),
                        Some(("gpu-fraction" | "gpu-memory", _)) => pod.fractional_gpu = Some(out.span(line)),
                        _ => {}
                    }
                }
            }
            "Containers" | "Init Containers" => {
                let containers: Vec<_> =
                    blocks(body).map(|(head, body)| read_container(head, body, &mut pod, out)).collect();
                // Init containers are printed first, and the main container has to come first.
                pod.containers.splice(..0, containers);
            }
            "Volumes" => {
                pod.volumes = blocks(body).filter_map(|(head, body)| read_volume(head, body, out)).collect()
            }
            _ => {}
        }
    }
    pod
}

fn read_container(head: &Line, body: &[&Line], pod: &mut Workload, out: &mut Reader) -> Container {
    let name = head.trimmed().trim_end_matches(':').to_owned();
    let mut container = Container { name, at: Some(out.span(head)), ..Container::default() };
    for (head, body) in blocks(body) {
        let pairs = blocks(body).filter_map(|(line, _)| Some((line, line.key_value()?)));
        match head.key_value() {
            Some(("Image", image)) => container.image = Some(out.seen(head, image.to_owned())),
            Some(("Container ID", id)) => {
                pod.engine = Engine::of(id).map(|engine| out.seen(head, engine)).or(pod.engine.take())
            }
            Some(("State", "Running")) => pod.has_started = true,
            Some(("State", "Waiting" | "Terminated")) => {
                let mut reasons = pairs.filter(|(_, (key, why))| {
                    *key == "Reason" && (why.contains("BackOff") || why.contains("Err"))
                });
                container.trouble = reasons.next().map(|(line, (_, why))| out.seen(line, why.to_owned()));
                pod.has_started |= container.trouble.is_some()
                    || body.iter().any(|line| line.key_value() == Some(("Reason", "Completed")));
            }
            Some(("Limits", _)) => {
                let mut gpus =
                    pairs.filter(|(_, (key, count))| key.starts_with("nvidia.com/") && *count != "0");
                container.gpu = gpus.next().map(|(line, _)| out.span(line));
            }
            Some(("Environment Variables from", _)) => container.variables_from.push(None),
            Some(("Environment", _)) => {
                for (line, (name, value)) in pairs {
                    if value.starts_with("<set to") {
                        container.variables_from.extend((name == "NVIDIA_GDS").then_some(None));
                    } else {
                        container.add_variable(name, value, || vec![out.span(line)]);
                    }
                }
            }
            Some(("Mounts", _)) => {
                for line in body {
                    if let [path, "from", volume, ..] = line.text.split_whitespace().collect::<Vec<_>>()[..] {
                        container.mounts.push(
                            out.seen(line, VolumeMount { path: path.to_owned(), volume: volume.to_owned() }),
                        );
                    }
                }
            }
            _ => {}
        }
    }
    container
}

fn read_volume(head: &Line, body: &[&Line], out: &mut Reader) -> Option<Seen<Volume>> {
    let field = |name| {
        body.iter().find_map(|line| Some((*line, line.key_value().filter(|(key, _)| *key == name)?.1)))
    };
    let (typed, kind) = field("Type")?;
    let (line, source) = match kind.split(' ').next()? {
        "PersistentVolumeClaim" => {
            field("ClaimName").map(|(line, name)| (line, VolumeSource::Claim(name.to_owned())))?
        }
        "HostPath" => field("Path").map(|(line, path)| (line, VolumeSource::HostPath(path.to_owned())))?,
        "NFS" => (typed, VolumeSource::Nfs),
        "CSI" => (typed, VolumeSource::Csi),
        _ => return None,
    };
    Some(out.seen(line, Volume { name: head.trimmed().trim_end_matches(':').to_owned(), source }))
}
