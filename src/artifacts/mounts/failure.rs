//! A mount that failed, at a prompt or as kubelet, a CSI driver or Ansible passes the error on.

use std::collections::BTreeMap;

use serde::Serialize;

use super::kubelet::{self, PodVolume};
use super::mount::storage_of;
use super::said::{LUSTRE_HINTS, Said, Speaker};
use crate::artifacts::log::{MessageSet, is_in_sentence};
use crate::artifacts::tokens::after;
use crate::artifacts::{Format, Info, Reader};
use crate::sections::{Line, Section, Step};
use crate::source::{MessageId, Seen, Storage, mask};

/// The first thing that `mount.nfs -v` prints for a mount.
const OPENING: &str = "timeout set";

#[derive(Debug, Clone, Serialize)]
pub struct MountFailure {
    /// Only a pod's volume can be of a storage that the lines do not show.
    pub storage: Option<Storage>,
    pub target: Option<String>,
    pub volume: Option<PodVolume>,
    /// Whether the command asked for RDMA, so that a later mount without it mends nothing.
    pub asks_for_rdma: bool,
    /// Whether it is of home directories, which nobody asked to have on RDMA.
    pub is_home: bool,
    pub reason: Seen<String>,
    /// The catalog's entry for the reason.
    #[serde(skip)]
    pub message: Option<MessageId>,
}

impl Format for MountFailure {
    const INFO: &'static Info = &Info {
        name: "mount-failure",
        title: "Errors of mount, mount.nfs and mount.lustre, also from kubelet, CSI drivers and Ansible",
        markers: &[
            "mount.lustre: ",
            "mount.nfs: ",
            "mount.nfs4: ",
            "mount: /",
            "unknown filesystem type",
            "wrong fs type",
            "Could not mount",
            "desc = mount volume",
            " failed for volume ",
            LUSTRE_HINTS[0],
            LUSTRE_HINTS[1],
            LUSTRE_HINTS[2],
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let printed = section
            .lines
            .iter()
            .enumerate()
            .filter(|(at, line)| !line.trimmed().is_empty() && !is_in_sentence(&section.lines, *at));
        let lines: Vec<&Line> = printed.map(|(_, line)| line).collect();
        let others = read_volumes(&lines, out);
        read_command(&others, section.step("mount"), out);
    }
}

impl MountFailure {
    /// Reads the message of a Kubernetes Event about a pod. `lines` are those that it is folded over.
    pub fn read_event(
        message: &str,
        (namespace, pod): (Option<String>, Option<String>),
        lines: &[&Line],
        out: &mut Reader,
    ) {
        let Some((volume, first)) = PodVolume::named_in(message).zip(lines.first()) else { return };
        let parts: Vec<Line> = message.lines().map(|text| Line::new(first.number, text)).collect();
        let Some((_, said)) = last_failure(&Vec::from_iter(&parts), false, out.messages) else { return };
        let line = lines.iter().find(|line| line.text.contains(said.reason())).unwrap_or(first);
        emit_volume((line, said), PodVolume { namespace, pod, ..volume }, kubelet::storage_in(message), out);
    }

    fn new((line, said): Spoken, storage: Option<Storage>, out: &mut Reader) -> MountFailure {
        MountFailure {
            storage,
            target: None,
            volume: None,
            asks_for_rdma: false,
            is_home: false,
            reason: out.seen(line, mask(said.reason()).into_owned()),
            message: said.message(out.messages),
        }
    }
}

/// The catalog's entry for a line, if a mounting program speaks in it.
#[cfg(feature = "cli")]
pub fn recognise(line: &str, messages: &MessageSet) -> Option<MessageId> {
    Said::in_line(line.trim())?.message(messages)
}

type Spoken<'a> = (&'a Line<'a>, Said<'a>);

/// Emits the failure with which each pod's volume was left, and returns the lines that are about none.
fn read_volumes<'a>(lines: &'a [&'a Line<'a>], out: &mut Reader) -> Vec<&'a Line<'a>> {
    let mut failures: BTreeMap<_, (Spoken, PodVolume, Option<Storage>)> = BTreeMap::new();
    let (mut others, mut described, mut rest) = (Vec::new(), None, lines);
    while let Some(line) = rest.first() {
        described = kubelet::described_at(rest).or(described);
        let report = kubelet::report_at(rest).unwrap_or(&rest[..1]);
        let is_success = line.text.contains(" succeeded");
        let text = (is_success || kubelet::report_at(rest).is_some())
            .then(|| report.iter().map(|line| line.trimmed()).collect::<Vec<_>>().join(" "));
        rest = &rest[report.len()..];
        let Some((mut volume, text)) = text.as_deref().and_then(PodVolume::named_in).zip(text) else {
            others.extend(report);
            continue;
        };
        if let Some((pod, namespace)) = described.filter(|_| volume.pod.is_none()) {
            (volume.pod, volume.namespace) = (Some(pod.to_owned()), Some(namespace.to_owned()));
        }
        if is_success {
            failures.remove(&volume.identity());
        } else if let Some(spoken) = last_failure(report, false, out.messages) {
            // While a mount is retried, kubelet's time-outs alternate with the error that causes them.
            let is_vague = |(_, said): &Spoken| said.speaker == Speaker::Kubelet;
            if !is_vague(&spoken)
                || failures.get(&volume.identity()).is_none_or(|(known, ..)| is_vague(known))
            {
                failures.insert(volume.identity(), (spoken, volume, kubelet::storage_in(&text)));
            }
        }
    }
    failures.into_values().for_each(|(spoken, volume, storage)| emit_volume(spoken, volume, storage, out));
    others
}

fn emit_volume(spoken: Spoken, volume: PodVolume, asked: Option<Storage>, out: &mut Reader) {
    let failure = MountFailure::new(spoken, spoken.1.storage().or(asked).filter(can_go_direct), out);
    out.emit(MountFailure { volume: Some(volume), ..failure });
}

/// Emits the failure with which the last mount among some lines ended. `step` is its command.
fn read_command(lines: &[&Line], step: Option<&Step>, out: &mut Reader) {
    let Some((line, said)) = last_failure(lines, step.is_some(), out.messages) else { return };
    if is_made_good(line, lines) {
        return;
    }
    let args = step.map_or(&[][..], Step::args);
    let source = args.iter().find(|arg| arg.contains(":/") || arg.starts_with("/dev/"));
    let asked =
        storage_of(step.and_then(|step| step.option("-t")).unwrap_or(""), source.map_or("", |arg| arg));
    let Some(storage) = said.storage().or(asked).filter(can_go_direct) else { return };
    let target = target_in(line, &said).or(args.iter().map(String::as_str).rfind(|arg| arg.starts_with('/')));
    let (volume, asks_for_rdma) =
        (PodVolume::named_in(&line.text), args.iter().any(|arg| arg.contains("rdma")));
    let is_home = storage == Storage::Nfs
        && volume.is_none()
        && !asks_for_rdma
        && is_home(target, source.map(String::as_str).or(export_in(said.text)));
    let failure = MountFailure::new((line, said), Some(storage), out);
    out.emit(MountFailure {
        // kubelet's directory for a volume means nothing to the pod's owner.
        target: target.filter(|path| !path.contains("/kubelet/")).map(str::to_owned),
        volume,
        asks_for_rdma,
        is_home,
        ..failure
    });
    // In a journal, the last failure must not hide an earlier one of the data.
    if is_home && step.is_none() {
        read_command(&of_other_places(lines), None, out);
    }
}

/// The mount point that a line names, in the program's words or in Ansible's.
fn target_in<'a>(line: &'a Line, said: &Said<'a>) -> Option<&'a str> {
    said.target().or_else(|| after(&line.text, "Error mounting ")?.split(": ").next())
}

/// The `server:/export` that some words name.
fn export_in(text: &str) -> Option<&str> {
    text.split(' ').find(|word| word.contains(":/"))
}

/// Whether a mount is of home directories, by its mount point or else by its export.
fn is_home(target: Option<&str>, export: Option<&str>) -> bool {
    let is_named = |folder: &str| matches!(folder, "home" | "homes");
    match target {
        Some(target) => target.split('/').nth(1).is_some_and(is_named),
        None => export.is_some_and(|export| export.split('/').skip(1).any(is_named)),
    }
}

/// The lines that are left when only those mounts may speak that name a place other than home directories.
fn of_other_places<'a>(lines: &[&'a Line<'a>]) -> Vec<&'a Line<'a>> {
    let is_other = |line: &&Line| {
        Said::in_line(line.trimmed()).is_none_or(|said| {
            let (target, export) = (target_in(line, &said), export_in(said.text));
            target.or(export).is_some() && !is_home(target, export)
        })
    };
    lines.iter().copied().filter(is_other).collect()
}

/// Whether systemd gave up on a mount after an error, and later made that mount. At boot the first
/// try often comes before the network is up.
fn is_made_good(error: &Line, lines: &[&Line]) -> bool {
    let mut later = lines.iter().skip_while(|line| line.number <= error.number);
    let unit = later.find_map(|line| after(&line.text, "Failed to mount "));
    unit.is_some() && later.any(|line| after(&line.text, "Mounted ") == unit)
}

/// A stick or a share that does not mount is no concern of GDS.
fn can_go_direct(storage: &Storage) -> bool {
    !matches!(storage, Storage::Other | Storage::Scsi)
}

/// The error with which the last mount among some lines ended.
///
/// Through a pipe the narration is buffered and the errors are not, so a mount's opening line can
/// follow its own error. It belongs to another mount only if this one has had its own, or may not
/// have been verbose.
fn last_failure<'a>(lines: &[&'a Line<'a>], has_command: bool, messages: &MessageSet) -> Option<Spoken<'a>> {
    let mut spoken: Vec<Spoken> =
        lines.iter().filter_map(|line| Some((*line, Said::in_line(line.trimmed())?))).collect();
    // A helper knows more than mount, which ran it, and both know more than kubelet.
    let is_failure = |(_, said): &Spoken| said.is_failure(messages);
    let depth = |(_, said): &Spoken| match said.speaker {
        Speaker::Nfs | Speaker::Lustre => 2,
        Speaker::Mount => 1,
        Speaker::Kubelet => 0,
    };
    let deepest = spoken.iter().filter(|said| is_failure(said)).map(depth).max()?;
    spoken.retain(|said| depth(said) == deepest);
    let last = spoken.iter().rposition(is_failure)?;
    let opens = |spoken: &[Spoken]| spoken.iter().any(|(_, said)| said.text.contains(OPENING));
    let is_verbose = last > 0 || has_command;
    let is_retried = opens(&spoken[last..]) && (opens(&spoken[..last]) || !is_verbose);
    (!is_retried).then(|| before_hints(&spoken[..=last]))
}

/// The error that some lines end with. Advice follows it, and after its advice mount.nfs may add a
/// stock error that hides the real one.
fn before_hints<'a>(spoken: &[Spoken<'a>]) -> Spoken<'a> {
    let told = match spoken {
        [before @ .., (_, hint), _] if hint.is_hint() && hint.speaker == Speaker::Nfs => before,
        all => all,
    };
    *told.iter().rfind(|(_, said)| !said.is_hint()).unwrap_or(&spoken[spoken.len() - 1])
}
