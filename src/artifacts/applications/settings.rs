//! An application's flags, keys and variables, in a command line, a script, a configuration file or a log.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Release;
use super::assignment::{READERS, Setting, is_variable, settings_in, settings_on_line};
use crate::artifacts::{Checked, Format, Info, Reader};
use crate::sections::{Command, Line, Place, Section, parse_prompt};
use crate::source::{Seen, Span};

#[derive(Debug, Clone, Serialize)]
pub struct ApplicationSettings {
    pub shown_in: ShownIn,
    pub settings: Vec<Seen<Setting>>,
    /// The release of the image that they are given to.
    pub release: Option<Seen<Release>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShownIn {
    /// A command at a prompt.
    Command,
    /// A command at no prompt, which may be advice that nobody followed.
    Instruction,
    /// A shell script, a Dockerfile or a Compose file. Its branches, stages or services can differ, so each value counts.
    Script,
    /// Any other file or output. In a history or a log, the last value is the one in force.
    Output,
}

impl Format for ApplicationSettings {
    const INFO: &'static Info = &Info {
        name: "application-settings",
        title: "An application's flags, configuration and variables, where they decide whether it calls cuFile",
        markers: &[
            // A shorter marker for these five would be found in every report of gdscheck.
            "enable_gds",
            "use_gds",
            "gds_mode",
            "gds_mt",
            "gds_path",
            "nogds",
            "--gds-",
            "use_cufile",
            "nvme_path",
            "nixl_backend",
            "load-format",
            "load_format",
            "-parallel-size",
            "_parallel_size",
            " -tp ",
            " -pp ",
            "root_dir",
            "copier_type",
            "shared_storage_path",
            "ssd_cache_dir",
            "use_gpu_direct",
            "pg_strom.",
            "KVIKIO_COMPAT",
            "LIBCUDF_CUFILE",
            "LIBCUDF_MMAP",
            "LMCACHE_GDS",
            "LMCACHE_USE",
            "DYN_KVBM_DISK",
            "FLEXKV_ENABLE",
            "FLEXKV_SSD_",
            "INSTANTTENSOR_",
        ],
        marked_by_command: true,
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let words = section.command.as_ref().map(words_of).unwrap_or_default();
        let around = around(&words, &section.lines, out);
        if let (Some(command), Some(prompt)) = (&section.command, &section.prompt) {
            read_command(command, prompt, settings_in(&words, &around), out);
        }
        let has_line = |text| section.lines.iter().any(|line| line.trimmed() == text);
        let is_dockerfile = section.lines.iter().any(|line| line.text.starts_with("FROM "));
        let shown_in = if has_line("services:") || is_dockerfile { ShownIn::Script } else { ShownIn::Output };
        // In `kubectl describe`, each variable belongs to its pod, and is read with that.
        let describes_pods = has_line("Containers:");
        read_lines(&section.lines, shown_in, &around, |name| !describes_pods || !is_variable(name), out);
    }
}

impl ApplicationSettings {
    /// Reads a shell script, which no other parser sees.
    pub fn read_script(lines: &[Line], out: &mut Reader) {
        if lines.iter().any(|line| Self::INFO.is_marked(&line.text)) {
            read_lines(lines, ShownIn::Script, &around("", lines, out), |_| true, out);
        }
    }
}

/// All that a command gives to its programs, with a line for each variable in front, the launcher and each step.
/// A command that goes on over several lines has only its first in the prompt.
fn words_of(command: &Command) -> String {
    let steps = command.steps.iter().filter(|step| !READERS.contains(&step.program()));
    let variables =
        steps.clone().flat_map(|step| &step.env).map(|(name, value)| format!("env {name}={value}\n "));
    let launcher = command.via_args.join(" ") + "\n ";
    variables.chain([launcher]).chain(steps.map(|step| step.argv.join(" ") + "\n ")).collect()
}

fn around(command: &str, lines: &[Line], out: &Reader) -> String {
    let texts = [command, out.file()].into_iter().chain(lines.iter().map(|line| &*line.text));
    texts.collect::<Vec<_>>().join("\n").to_ascii_lowercase()
}

fn read_command(command: &Command, prompt: &Line, found: Vec<(Setting, &str)>, out: &mut Reader) {
    // At no certain prompt, this is as likely a comment as a command of root's.
    let is_comment = !command.typed && prompt.trimmed().starts_with('#');
    let found =
        Vec::from_iter(found.into_iter().filter(|(setting, _)| !is_comment || !is_variable(setting.name)));
    if found.is_empty() {
        return;
    }
    let program = command.via.as_deref().or(command.steps.first().map(|step| step.program()));
    let cite = |texts: &[&str], out: &mut Reader| {
        let mut texts = texts.iter().copied().chain(program);
        let words = texts.find(|words| prompt.text.contains(words)).unwrap_or("$");
        out.quote(prompt.number, &format!("…{words}…"))
    };
    let mut settings = Vec::new();
    for (setting, words) in found {
        // The shell has taken the quotes out of `words`.
        let quoted = ['"', '\''].map(|mark| format!("{}={mark}{}{mark}", setting.name, setting.value));
        let span = cite(&[words, &quoted[0], &quoted[1], setting.name], out);
        settings.push(Seen { value: setting, span });
    }
    let release = command.via_args.iter().find_map(|word| {
        let release = Release::of_image(word)?;
        Some(Seen { value: release, span: cite(&[word], out) })
    });
    // The host of a Slurm task is not shown, and what it is given is known where it was started.
    let started_on = || parse_prompt(&prompt.text)?.host.map(|host| Place::Host(host.to_owned()));
    let place = if matches!(out.place, Some(Place::Task(_))) { started_on() } else { out.place.clone() };
    let place = std::mem::replace(&mut out.place, place);
    let shown_in = if command.typed { ShownIn::Command } else { ShownIn::Instruction };
    out.emit(ApplicationSettings { shown_in, settings, release });
    out.place = place;
}

fn read_lines(
    lines: &[Line],
    shown_in: ShownIn,
    around: &str,
    wants: impl Fn(&str) -> bool,
    out: &mut Reader,
) {
    let mut settings = Vec::new();
    for line in lines {
        for (setting, words) in settings_on_line(&line.text, around) {
            if wants(setting.name) {
                settings.push(Seen { value: setting, span: quote(line, words, out) });
            }
        }
    }
    let mut kept = BTreeSet::new();
    settings.reverse();
    settings.retain(|seen| {
        kept.insert((seen.row, (shown_in == ShownIn::Script).then(|| seen.value.value.clone())))
    });
    settings.reverse();
    let has_images = shown_in == ShownIn::Script && !settings.is_empty();
    let release =
        lines.iter().filter(|line| has_images && !line.trimmed().starts_with('#')).find_map(|line| {
            let mut words = line.text.split([' ', '"', '\'']);
            let (word, release) = words.find_map(|word| Some((word, Release::of_image(word)?)))?;
            Some(Seen { value: release, span: quote(line, word, out) })
        });
    out.emit(ApplicationSettings { shown_in, settings, release });
}

/// Cites some words alone, because the rest of their line can hold a token or a key.
fn quote(line: &Line, words: &str, out: &mut Reader) -> Span {
    let text = if words == line.trimmed() { words.to_owned() } else { format!("…{words}…") };
    out.quote(line.number, &text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    fn read(text: &str) -> Vec<String> {
        let all = parse_all::<ApplicationSettings>(text).into_iter().flat_map(|found| found.settings);
        all.map(|setting| format!("{}={}", setting.name, setting.value.value)).collect()
    }

    #[test]
    fn reads_flags_and_keys_in_each_syntax() {
        assert_eq!(read("gds_path: \"/a,/b\"\nuse_gds: false\n"), ["gds_path=/a,/b", "use_gds=false"]);
        assert_eq!(read("{\"aio\": {\"use_gds\":false}, \"device\": \"nvme\"}\n"), ["use_gds=false"]);
        assert_eq!(read("$ vllm serve m --load-format=auto \\\n  -tp 4\n"), ["--load-format=auto", "-tp=4"]);
        assert_eq!(read("pg_strom.gpudirect_enabled = off  # for now\n"), ["pg_strom.gpudirect_enabled=off"]);
    }

    #[test]
    fn a_mention_sets_nothing() {
        for text in [
            "gds_path: None\n",
            "usage: vllm serve --load-format LOAD_FORMAT\n",
            "# gds_mode: disabled\n",
            "The default is gds_mode: disabled\n",
            "use_gds: false\n",
            "$ grep -- '--load-format auto' vllm.sh\n",
            "Should we run vllm with --load-format auto there?\n",
        ] {
            assert_eq!(read(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn only_the_setting_is_quoted() {
        let found = &parse_all::<ApplicationSettings>("$ vllm serve m --load-format pt -k s3cr3t\n")[0];
        assert_eq!(found.settings[0].span.text(), "…--load-format pt…");
    }
}
