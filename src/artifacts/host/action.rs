//! Commands in a transcript that change the machine, and so divide before from after.

use serde::Serialize;

use super::edits::edited_files;
use crate::artifacts::{Checked, Format, Info, Reader};
use crate::sections::{Section, Step};
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Action {
    pub change: Seen<Change>,
    /// The file that a `ConfigEdited` wrote, moved or removed.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// By a write to the statistics, by unloading nvidia-fs, or by a reboot.
    CountersReset,
    CountingOn,
    CountingOff,
    ModuleLoaded,
    ModuleUnloaded,
    /// A command to load nvidia-fs ended in an error.
    ModuleRefused,
    /// A file that may be cuFile's configuration was changed. Whether it is depends on what else
    /// the scope shows.
    ConfigEdited,
    /// `CUFILE_ENV_PATH_JSON` was exported or unset.
    ConfigChosen,
    /// A file system was mounted or remounted.
    Mounted,
    Unmounted,
    /// A pod or a container was removed or restarted, and its successor may have other files.
    ContainerReplaced,
    /// What follows runs in another shell, without this one's exports.
    ShellLeft,
}

impl Format for Action {
    const INFO: &'static Info = &Info {
        name: "shell-action",
        title: "Commands in a transcript that reset counters, load nvidia-fs, mount, reboot or edit cufile.json",
        asked_by: &[
            "echo",
            "printf",
            "kubectl",
            "oc",
            "docker",
            "modprobe",
            "insmod",
            "*.json",
            "*CUFILE_ENV_PATH_JSON",
            "cat",
            "export",
            "unset",
            "tee",
            "rmmod",
            "reboot",
            "systemctl",
            "mount",
            "umount",
            "exit",
            "logout",
            "su",
            "sudo",
        ],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let (Some(command), Some(prompt)) = (&section.command, &section.prompt) else { return };
        let says =
            |words: &[&str]| section.content().any(|line| words.iter().any(|word| line.text.contains(word)));
        let has_failed = says(&["denied", "ERROR", "FATAL", "No such file", "Read-only", "not found"]);
        // One line often takes a thing away and puts it back, and an error may be of either step.
        let is_refused = says(&["could not insert", "not found in directory"]) && !says(&["File exists"]);
        let outcome = |change: &Change| match change {
            Change::Unmounted => (!says(&["umount: ", "umount.", "sudo: "])).then_some(*change),
            Change::ModuleUnloaded if is_refused => (!says(&NOT_UNLOADED)).then_some(*change),
            Change::ModuleLoaded if is_refused => Some(Change::ModuleRefused),
            _ => (!has_failed).then_some(*change),
        };
        for step in &command.steps {
            let edits = edited_files(step).into_iter().filter(|_| !has_failed);
            let edits = edits.map(|file| (Change::ConfigEdited, Some(file)));
            for (change, file) in
                changes(step).iter().filter_map(outcome).map(|change| (change, None)).chain(edits)
            {
                let change = out.seen(prompt, change);
                out.emit(Action { change, file });
            }
        }
    }
}

/// How rmmod and modprobe say that a module stays loaded.
const NOT_UNLOADED: [&str; 3] = ["is in use", "could not remove", "not permitted"];

/// The verbs of kubectl and docker after which a name stands for a new container.
const REPLACING: [&str; 4] = ["delete", "replace", "restart", "rm"];

/// What a step changes, apart from files.
fn changes(step: &Step) -> &'static [Change] {
    let mentions = |text| step.args().iter().any(|arg| arg.contains(text));
    let names_module = (mentions("nvidia_fs") || mentions("nvidia-fs")) && !step.has("-n");
    match (step.program(), step.writes().unwrap_or("")) {
        (_, file) if file.ends_with("nvidia-fs/stats") => &[Change::CountersReset],
        (_, file) if file.ends_with("/rw_stats_enabled") && step.has("0") => &[Change::CountingOff],
        (_, file) if file.ends_with("/rw_stats_enabled") => &[Change::CountingOn],
        ("rmmod", _) if names_module => &[Change::CountersReset, Change::ModuleUnloaded],
        ("modprobe", _) if names_module && step.has("-r") => &[Change::CountersReset, Change::ModuleUnloaded],
        ("modprobe" | "insmod", _) if names_module => &[Change::ModuleLoaded],
        ("export" | "unset", _) if mentions("CUFILE_ENV_PATH_JSON") => &[Change::ConfigChosen],
        ("mount", _) if step.args().iter().any(|arg| arg.starts_with('/') || arg == "-a") => {
            &[Change::Mounted]
        }
        ("umount", _) => &[Change::Unmounted],
        ("reboot", _) => &[Change::CountersReset, Change::ShellLeft],
        ("systemctl", _) if step.has("reboot") => &[Change::CountersReset, Change::ShellLeft],
        ("kubectl" | "oc" | "docker", _) if REPLACING.iter().any(|verb| step.has(verb)) => {
            &[Change::ContainerReplaced]
        }
        ("exit" | "logout" | "su" | "sudo", _) => &[Change::ShellLeft],
        _ => &[],
    }
}
