//! An application's flags and keys, in a command line, a script, a configuration file or a log.

use std::collections::BTreeSet;

use serde::Serialize;

use super::table::SETTINGS;
use crate::artifacts::{Checked, Format, Info, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Default, Serialize)]
pub struct ApplicationSettings {
    pub settings: Vec<Seen<Setting>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Setting {
    /// Its row in the table of settings.
    #[serde(skip)]
    pub row: usize,
    pub name: &'static str,
    pub value: String,
}

impl Format for ApplicationSettings {
    const INFO: &'static Info = &Info {
        name: "application-settings",
        title: "An application's flags and configuration, where they decide whether it calls cuFile",
        markers: &[
            "_gds",
            "gds_",
            "nogds",
            "--gds-",
            "use_cufile",
            "nvme_path",
            "nixl_backend",
            "--load",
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
        ],
        asked_by: &["*--load", "*gds_", "*_gds", "*--gds-"],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        // A command that goes on over several lines has only its first in the prompt.
        let steps = section.command.iter().flat_map(|command| &command.steps);
        let command: Vec<&str> = steps
            .filter(|step| !READERS.contains(&step.program()))
            .flat_map(|step| &step.argv)
            .map(String::as_str)
            .collect();
        let command = command.join(" ");
        let around =
            [&command[..], out.file()].into_iter().chain(section.lines.iter().map(|line| &*line.text));
        let around = around.collect::<Vec<_>>().join("\n").to_ascii_lowercase();
        let mut settings = Vec::new();
        if let Some(prompt) = &section.prompt {
            for (setting, _) in settings_in(&command, &around) {
                let first_word = prompt.text.split_whitespace().find(|word| command.starts_with(word));
                let words = settings_in(&prompt.text, &around).into_iter().find(|(same, _)| *same == setting);
                let quote = words.map(|(_, words)| words).or(first_word).unwrap_or("$");
                settings
                    .push(Seen { value: setting, span: out.quote(prompt.number, &format!("…{quote}…")) });
            }
        }
        for line in section.content().filter(|line| !is_remark(line.trimmed())) {
            for (setting, words) in settings_in(&line.text, &around) {
                // The rest of the line can hold a token or a key.
                let quote = if words == line.trimmed() { words.to_owned() } else { format!("…{words}…") };
                settings.push(Seen { value: setting, span: out.quote(line.number, &quote) });
            }
        }
        // In a history or a log, the last value is the one in force.
        settings.reverse();
        let mut rows = BTreeSet::new();
        settings.retain(|setting| rows.insert(setting.row));
        settings.reverse();
        out.emit(ApplicationSettings { settings });
    }
}

/// Programs whose arguments are patterns or text, and set nothing.
const READERS: [&str; 6] = ["grep", "egrep", "rg", "sed", "awk", "echo"];

/// Whether a line is a comment, or a person's sentence about a setting.
fn is_remark(text: &str) -> bool {
    const WORDS: [&str; 12] =
        ["I", "we", "We", "you", "You", "should", "try", "Try", "tried", "Please", "if", "If"];
    text.starts_with(['#', '>'])
        || text.starts_with("//")
        || text.ends_with('?')
        || text.split(' ').any(|word| WORDS.contains(&word))
}

/// The flags and keys that a text sets, each with the words that set it. `around` is all the text
/// that it stands in, in lower case.
pub fn settings_in<'a>(text: &'a str, around: &str) -> Vec<(Setting, &'a str)> {
    let mut found: Vec<(Setting, &str)> = Vec::new();
    for (row, known) in SETTINGS.iter().enumerate() {
        for name in known.names.iter().filter(|name| !name.starts_with(char::is_uppercase)) {
            let Some((value, words)) =
                text.match_indices(name).filter_map(|(at, _)| assignment(text, at, name)).last()
            else {
                continue;
            };
            let fits = known.context.is_empty() || known.context.iter().any(|word| around.contains(word));
            if fits && found.iter().all(|(other, _)| other.name != *name) {
                found.push((Setting { row, name, value: value.chars().take(200).collect() }, words));
            }
        }
    }
    found
}

/// The value that `name` is given at an offset, and the words from the name to the value.
///
/// A key counts where a file or a program would put it: at the start of its line, in quotes, or
/// in a list of arguments. Anywhere else it is a word in a sentence.
fn assignment<'a>(text: &'a str, at: usize, name: &str) -> Option<(&'a str, &'a str)> {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let (before, after) = (&text[..at], &text[at + name.len()..]);
    let rest = if name.starts_with('-') {
        let is_word = before.is_empty() || before.ends_with([' ', '\t', '"', '\'']);
        after.trim_start_matches(QUOTES).strip_prefix(['=', ' ', ',']).filter(|_| is_word)?
    } else {
        let is_key = before.trim_start_matches([' ', '\t', '-']).is_empty()
            || before.ends_with(QUOTES)
            || before.trim_end().ends_with(['{', '(', ',']);
        after.trim_start_matches(QUOTES).trim_start().strip_prefix([':', '=']).filter(|_| is_key)?
    };
    let start = rest.trim_start().trim_start_matches(QUOTES);
    let is_list_of_paths = start.starts_with('/');
    let length = start.find(|c: char| {
        c.is_whitespace() || QUOTES.contains(&c) || "})];".contains(c) || c == ',' && !is_list_of_paths
    });
    let value = &start[..length.unwrap_or(start.len())];
    let end = text.len() - start.len() + value.len();
    let value = value.trim_end_matches(',');
    let is_value = !["", "None", "null"].contains(&value)
        && !value.contains(['$', '<', '{', '['])
        && !value.starts_with('-');
    let is_placeholder =
        name.starts_with('-') && value.starts_with(char::is_uppercase) && !value.contains(char::is_lowercase);
    (is_value && !is_placeholder).then(|| (value, &text[at..end]))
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
