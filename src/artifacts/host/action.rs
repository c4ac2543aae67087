//! Commands in a transcript that change the machine, and so divide before from after.

use serde::Serialize;

use crate::artifacts::{Checked, Format, Info, Reader};
use crate::sections::{Section, Step};
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Action {
    pub change: Seen<Change>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    CountersReset,
    CountingOn,
    CountingOff,
    ModuleLoaded,
    ConfigEdited,
}

impl Format for Action {
    const INFO: &'static Info = &Info {
        name: "shell-action",
        title: "Commands in a transcript that reset counters, load nvidia-fs or edit cufile.json",
        asked_by: &[
            "echo", "printf", "modprobe", "insmod", "vi", "vim", "nano", "emacs", "sed", "cp", "mv", "jq",
            "cat", "export", "unset",
        ],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let (Some(command), Some(prompt)) = (&section.command, &section.prompt) else { return };
        let failures = ["denied", "ERROR", "FATAL", "No such file", "Read-only", "not found"];
        if section.content().any(|line| failures.iter().any(|word| line.text.contains(word))) {
            return;
        }
        for change in command.steps.iter().filter_map(change) {
            let change = out.seen(prompt, change);
            out.emit(Action { change });
        }
    }
}

fn change(step: &Step) -> Option<Change> {
    let mentions = |text| step.args().iter().any(|arg| arg.contains(text));
    match (step.program(), step.writes().unwrap_or("")) {
        (_, file) if file.ends_with("nvidia-fs/stats") => Some(Change::CountersReset),
        (_, file) if file.ends_with("/rw_stats_enabled") => {
            Some(if step.has("0") { Change::CountingOff } else { Change::CountingOn })
        }
        (_, file) if file.ends_with(".json") => Some(Change::ConfigEdited),
        ("modprobe" | "insmod", _)
            if (mentions("nvidia_fs") || mentions("nvidia-fs")) && !step.has("-r") && !step.has("-n") =>
        {
            Some(Change::ModuleLoaded)
        }
        ("vi" | "vim" | "nano" | "emacs" | "cp" | "mv", _) if mentions("cufile") => {
            Some(Change::ConfigEdited)
        }
        ("sed", _) if mentions("cufile") && step.option("-i").is_some() => Some(Change::ConfigEdited),
        ("export" | "unset", _) if mentions("CUFILE_ENV_PATH_JSON") => Some(Change::ConfigEdited),
        _ => None,
    }
}
