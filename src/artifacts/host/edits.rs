//! The JSON files that a command may have changed.
//!
//! An edit that is missed lets an old setting prove a new test. So a command that names such a
//! file has changed it, unless the command is known only to read it.

use crate::sections::Step;

const VARIABLE: &str = "CUFILE_ENV_PATH_JSON";
/// Programs that change no file which they are given. What the container tools copy into a
/// container arrives here as `cp`.
const READERS: &str = "[ bat cat cksum cmp column cut diff docker dpkg du echo egrep env export fgrep file \
    gdscheck gdscheck.py gdsio gdsio_verify grep head jq json.tool json_pp k kubectl less ll ls md5sum more \
    nl oc podman printenv printf readlink realpath rg rpm sha1sum sha256sum sort stat strace tail test unset \
    view wc zgrep zip";

/// The JSON files that a step writes, moves or removes, or may have.
pub fn edited_files(step: &Step) -> Vec<String> {
    let piped = step.filter_steps().flat_map(|filter| touched(&filter));
    let mut files: Vec<String> = touched(step).into_iter().chain(piped).chain(step.output.clone()).collect();
    files.retain(|file| file.ends_with(".json") || file.contains(VARIABLE));
    files.sort();
    files.dedup();
    files
}

/// What one program may change. The source of a copy is only read.
fn touched(step: &Step) -> Vec<String> {
    let operands: Vec<String> =
        step.args().iter().filter(|arg| !arg.starts_with('-')).flat_map(|arg| expand_braces(arg)).collect();
    match (step.program(), &operands[..]) {
        ("cp" | "ln" | "install" | "scp" | "rsync", [sources @ .., to]) => {
            let to = step.option("-t").filter(|_| step.program() != "rsync").unwrap_or(to);
            let sources = if step.has("-t") { &operands[..] } else { sources };
            sources.iter().map(|from| destination(from, to)).collect()
        }
        ("mv", [sources @ .., to]) => {
            sources.iter().flat_map(|from| [from.clone(), destination(from, to)]).collect()
        }
        _ if only_reads(step) => Vec::new(),
        // The name may be inside a word: `of=FILE`, or a script for `python -c`.
        _ => step.argv.iter().flat_map(|word| expand_braces(word)).flat_map(|word| paths_in(&word)).collect(),
    }
}

/// Whether a program is known to leave its files as they are.
fn only_reads(step: &Step) -> bool {
    let has_flag = |letter| {
        step.args().iter().any(|arg| arg.starts_with('-') && !arg.starts_with("--") && arg.contains(letter))
    };
    match step.program() {
        "sed" | "awk" | "gawk" | "yq" => {
            !has_flag('i') && !step.args().iter().any(|arg| arg.starts_with("--in"))
        }
        "find" => !step.has("-delete") && !step.has("-exec"),
        "tar" => step.args().first().is_some_and(|mode| mode.contains('c') && !mode.contains('x')),
        program => READERS.split(' ').any(|reader| reader == program),
    }
}

fn paths_in(word: &str) -> Vec<String> {
    word.split(|c: char| c.is_whitespace() || "=,;:()<'\"".contains(c)).map(str::to_owned).collect()
}

/// The words that the shell makes of `a{b,c}d`.
fn expand_braces(word: &str) -> Vec<String> {
    let parts = word.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
    match parts {
        Some((start, (choices, end))) if choices.contains(',') => {
            choices.split(',').take(16).map(|choice| format!("{start}{choice}{end}")).collect()
        }
        _ => vec![word.to_owned()],
    }
}

/// Where a copy ends up. An operand with no extension is taken for a folder.
fn destination(from: &str, to: &str) -> String {
    let name_of = |path: &'_ str| path.rsplit(['/', ':']).next().unwrap_or_default().to_owned();
    if name_of(to).trim_matches('.').contains('.') || to.contains('$') {
        to.to_owned()
    } else {
        format!("{}/{}", to.trim_end_matches('/'), name_of(from))
    }
}

#[cfg(test)]
mod tests {
    use crate::artifacts::host::Action;
    use crate::artifacts::parse_all;

    fn edited(command: &str) -> Vec<String> {
        parse_all::<Action>(&format!("$ {command}\n")).into_iter().filter_map(|action| action.file).collect()
    }

    #[test]
    fn a_copy_edits_only_its_destination() {
        assert_eq!(edited("cp strict.json /etc/cufile.json"), ["/etc/cufile.json"]);
        assert_eq!(edited("sudo cp cufile.json /etc"), ["/etc/cufile.json"]);
        assert_eq!(edited("rsync -a elm-03:cufile.json /etc/"), ["/etc/cufile.json"]);
        assert_eq!(edited("cp /etc/cufile.json /tmp/"), ["/tmp/cufile.json"]);
        for harmless in ["cp /var/log/cufile.log /tmp/", "cp /etc/cufile.json{,.bak}", "vi cufile.log"] {
            assert_eq!(edited(harmless), [""; 0], "{harmless}");
        }
    }

    #[test]
    fn any_program_but_a_reader_edits() {
        for command in [
            "micro FILE",
            "sed -ri.old s/a/b/ FILE",
            "cat new | sudo tee FILE >/dev/null",
            "jq . FILE | sudo sponge FILE",
            "dd if=new of=FILE",
            "cp FILE{.orig,}",
            r#"python3 -c "open('FILE', 'w')""#,
        ] {
            assert_eq!(
                edited(&command.replace("FILE", "/etc/cufile.json")),
                ["/etc/cufile.json"],
                "{command}"
            );
        }
        for command in
            ["sed -n /compat/p FILE", "sudo jq . FILE | less", "python3 -m json.tool FILE", "ls -l FILE"]
        {
            assert_eq!(edited(&command.replace("FILE", "/etc/cufile.json")), [""; 0], "{command}");
        }
    }
}
