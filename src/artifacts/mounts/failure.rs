//! A mount that failed, at a prompt or as kubelet, a CSI driver or Ansible passes the error on.

use serde::Serialize;

use crate::artifacts::{Format, Info, Reader};
use crate::sections::{Line, Section};
use crate::source::{Seen, Storage};

/// The first thing that `mount.nfs -v` prints for a mount.
const OPENING: &str = "timeout set";
/// What `mount.nfs -v` says of attempts that a later one may make good.
const NARRATION: [&str; 7] =
    [OPENING, "is already mounted", "trying", "prog ", "mount(2)", "portmap query", "busy or already"];

#[derive(Debug, Clone, Serialize)]
pub struct MountFailure {
    pub storage: Storage,
    pub target: Option<String>,
    pub reason: Seen<String>,
}

impl Format for MountFailure {
    const INFO: &'static Info = &Info {
        name: "mount-failure",
        title: "Errors of mount, mount.nfs and mount.lustre, also from kubelet, CSI drivers and Ansible",
        markers: &[
            "mount.lustre: ",
            "mount.nfs: ",
            "mount.nfs4: ",
            "unknown filesystem type",
            "wrong fs type",
            "Could not mount",
            "desc = mount volume",
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let asked =
            section.step("mount").and_then(|step| step.args().iter().rfind(|arg| arg.starts_with('/')));
        let of_helper = last_failure(section).map(|(line, helper, text)| {
            let storage = if helper == "mount.lustre" { Storage::Lustre } else { Storage::Nfs };
            let named = text.split_once(" at ").and_then(|(_, rest)| rest.split(' ').next());
            (line, (storage, named, text.rsplit("failed: ").next().unwrap_or(text)))
        });
        let of_others =
            || section.content().filter_map(|line| Some((line, without_helper(line.trimmed())?))).last();
        let Some((line, (storage, named, reason))) = of_helper.or_else(of_others) else { return };
        // kubelet's directory for a volume means nothing to the pod's owner.
        let target = named.or(asked.map(String::as_str)).filter(|path| !path.contains("/kubelet/"));
        let reason = out.seen(line, crate::source::mask(reason.trim_end_matches('.')).into_owned());
        out.emit(MountFailure { storage, target: target.map(str::to_owned), reason });
    }
}

/// The storage, the target and the reason in an error of mount itself or of a CSI driver. File
/// systems that GDS cannot use are passed over.
fn without_helper(text: &str) -> Option<(Storage, Option<&str>, &str)> {
    if let Some((_, rest)) =
        text.split_once("Could not mount \"").or_else(|| text.split_once("desc = mount volume "))
    {
        let source = rest.split(['"', ' ']).next()?;
        let storage = if source.contains('@') {
            Storage::Lustre
        } else {
            source.contains(":/").then_some(Storage::Nfs)?
        };
        let reason =
            rest.find("timeout after").map_or_else(|| rest.rsplit("\": ").next(), |at| rest.get(at..))?;
        return Some((storage, None, reason));
    }
    let (target, reason) =
        text.split_once("mount: ")?.1.split_once(": ").filter(|(target, _)| target.starts_with('/'))?;
    let storage = match reason.strip_prefix("unknown filesystem type '") {
        Some(name) => match name.split('\'').next()? {
            "lustre" => Storage::Lustre,
            "beegfs" => Storage::Beegfs,
            "wekafs" => Storage::Weka,
            "gpfs" => Storage::Gpfs,
            "nfs" | "nfs4" => Storage::Nfs,
            _ => return None,
        },
        None => {
            (reason.starts_with("wrong fs type") && reason.contains("/dev/nvme")).then_some(Storage::Nvme)?
        }
    };
    Some((storage, Some(target), reason))
}

/// The mount helper that a line quotes, and what it said. It stands at the start of the line, or
/// after the label that kubelet, systemd or Ansible puts in front.
fn helper_in(text: &str) -> Option<(&str, &str)> {
    let (at, helper) = ["mount.nfs: ", "mount.nfs4: ", "mount.lustre: "]
        .iter()
        .find_map(|helper| text.rmatch_indices(helper).next())?;
    let lead = &text[..at];
    let is_quoted =
        lead.is_empty() || lead.ends_with(": ") || lead.ends_with(": \"") || lead.ends_with("\\n");
    let said = text[at + helper.len()..].split("\\n").next()?.split("\", \"").next()?;
    is_quoted.then_some((helper.trim_end_matches(": "), said.trim_end_matches(['"', '}'])))
}

/// The error with which the last mount in a section ended, as its line, its helper and its text.
///
/// Through a pipe the narration is buffered and the errors are not, so a mount's opening line can
/// follow its own error. It belongs to another mount only if this one has had its own, or may not
/// have been verbose.
fn last_failure<'a>(section: &'a Section) -> Option<(&'a Line<'a>, &'a str, &'a str)> {
    let said: Vec<_> = section
        .content()
        .filter_map(|line| helper_in(line.trimmed()).map(|(helper, text)| (line, helper, text)))
        .collect();
    let at = said.iter().rposition(|(.., text)| !NARRATION.iter().any(|word| text.contains(word)))?;
    let opens = |lines: &[(&Line, &str, &str)]| lines.iter().any(|(.., text)| text.contains(OPENING));
    let is_verbose = at > 0 || section.step("mount").is_some();
    let is_retried = opens(&said[at..]) && (opens(&said[..at]) || !is_verbose);
    (!is_retried).then_some(said[at])
}
