//! Commands in a transcript that change the machine, and so divide before from after.

use serde::Serialize;

use crate::artifacts::{Checked, Format, Info, Reader};
use crate::sections::{Section, Step};
use crate::source::Seen;

#[derive(Debug, Clone, Serialize)]
pub struct Action {
    pub change: Seen<Change>,
    /// The file that a `ConfigEdited` wrote, moved or removed.
    pub file: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// By a write to the statistics, by unloading nvidia-fs, or by a reboot.
    CountersReset,
    CountingOn,
    CountingOff,
    ModuleLoaded,
    /// A file that may be cuFile's configuration was changed. Whether it is depends on what else
    /// the scope shows.
    ConfigEdited,
    /// `CUFILE_ENV_PATH_JSON` was exported or unset.
    ConfigChosen,
    /// A file system was mounted or remounted.
    Mounted,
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
            "modprobe",
            "insmod",
            "vi",
            "vim",
            "nano",
            "emacs",
            "sed",
            "cp",
            "mv",
            "jq",
            "cat",
            "export",
            "unset",
            "rm",
            "ln",
            "install",
            "tee",
            "rmmod",
            "reboot",
            "systemctl",
            "mount",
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
        let failures = ["denied", "ERROR", "FATAL", "No such file", "Read-only", "not found"];
        if section.content().any(|line| failures.iter().any(|word| line.text.contains(word))) {
            return;
        }
        for step in &command.steps {
            let edits = edited_files(step).into_iter().map(|file| (Change::ConfigEdited, Some(file)));
            for (change, file) in changes(step).iter().map(|change| (*change, None)).chain(edits) {
                let change = out.seen(prompt, change);
                out.emit(Action { change, file });
            }
        }
    }
}

/// What a step changes, apart from files.
fn changes(step: &Step) -> &'static [Change] {
    let mentions = |text| step.args().iter().any(|arg| arg.contains(text));
    let names_module = (mentions("nvidia_fs") || mentions("nvidia-fs")) && !step.has("-n");
    match (step.program(), step.writes().unwrap_or("")) {
        (_, file) if file.ends_with("nvidia-fs/stats") => &[Change::CountersReset],
        (_, file) if file.ends_with("/rw_stats_enabled") && step.has("0") => &[Change::CountingOff],
        (_, file) if file.ends_with("/rw_stats_enabled") => &[Change::CountingOn],
        ("rmmod", _) if names_module => &[Change::CountersReset],
        ("modprobe", _) if names_module && step.has("-r") => &[Change::CountersReset],
        ("modprobe" | "insmod", _) if names_module => &[Change::ModuleLoaded],
        ("export" | "unset", _) if mentions("CUFILE_ENV_PATH_JSON") => &[Change::ConfigChosen],
        ("mount", _) if step.args().iter().any(|arg| arg.starts_with('/') || arg == "-a") => {
            &[Change::Mounted]
        }
        ("reboot", _) => &[Change::CountersReset, Change::ShellLeft],
        ("systemctl", _) if step.has("reboot") => &[Change::CountersReset, Change::ShellLeft],
        ("exit" | "logout" | "su" | "sudo", _) => &[Change::ShellLeft],
        _ => &[],
    }
}

/// The JSON files that a step writes, moves or removes. The source of a copy is only read.
fn edited_files(step: &Step) -> Vec<String> {
    let operands: Vec<&str> =
        step.args().iter().map(String::as_str).filter(|arg| !arg.starts_with('-')).collect();
    let is_in_place = step.args().iter().any(|arg| arg.starts_with("-i") || arg.starts_with("--in-place"));
    let mut files: Vec<String> = match (step.program(), &operands[..]) {
        ("cp" | "ln" | "install", [sources @ .., to]) => {
            sources.iter().map(|from| destination(from, to)).collect()
        }
        ("mv", [sources @ .., to]) => {
            sources.iter().flat_map(|from| [(*from).to_owned(), destination(from, to)]).collect()
        }
        ("vi" | "vim" | "nano" | "emacs" | "rm" | "tee", files) => {
            files.iter().map(|file| (*file).to_owned()).collect()
        }
        ("sed", files) if is_in_place => files.iter().map(|file| (*file).to_owned()).collect(),
        _ => Vec::new(),
    };
    files.extend(step.writes().map(str::to_owned));
    files.retain(|file| file.ends_with(".json") || file.contains("CUFILE_ENV_PATH_JSON"));
    files
}

/// Where a copy ends up. An operand with no extension is taken for a folder.
fn destination(from: &str, to: &str) -> String {
    let name_of = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
    if name_of(to).trim_matches('.').contains('.') || to.contains('$') {
        to.to_owned()
    } else {
        format!("{}/{}", to.trim_end_matches('/'), name_of(from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    fn edited(command: &str) -> Vec<String> {
        parse_all::<Action>(&format!("$ {command}\n")).into_iter().filter_map(|action| action.file).collect()
    }

    #[test]
    fn a_copy_edits_only_its_destination() {
        assert_eq!(edited("cp strict.json /etc/cufile.json"), ["/etc/cufile.json"]);
        assert_eq!(edited("sudo cp cufile.json /etc"), ["/etc/cufile.json"]);
        assert_eq!(edited("cp /etc/cufile.json /tmp/"), ["/tmp/cufile.json"]);
        for harmless in ["cp /var/log/cufile.log /tmp/", "cp /etc/cufile.json c.json.bak", "vi cufile.log"] {
            assert_eq!(edited(harmless), [""; 0], "{harmless}");
        }
    }
}
