//! Reads several commands that were pasted into a shell at once.
//!
//! A shell with bracketed paste shows one prompt, then every command, and only then all their output. Taken
//! line by line, the first commands would seem to have printed nothing, and the last to have printed it all.

use super::shell::Variables;
use super::{Command, Line, Place, Step, prompt};

/// Nobody pastes more commands at once.
const MAX_COMMANDS: usize = 32;
/// Programs that show a file, which may be a script whose lines look like commands.
const VIEWERS: [&str; 6] = ["cat", "less", "more", "head", "tail", "grep"];

/// Adds to `first` the commands at the start of `lines` that have no prompt of their own, as if `;` stood
/// between them. Returns how many there are. `text` is the line of the first.
pub fn extend(first: &mut Command, text: &str, lines: &[Line], variables: &mut Variables) -> usize {
    let enters_shell = first.place.is_some() && first.steps.is_empty();
    if enters_shell || text.contains("<<") || first.steps.iter().any(may_show_script) {
        return 0;
    }
    let rest = lines.iter().take(MAX_COMMANDS).map(Line::trimmed).take_while(|line| is_bare_command(line));
    rest.map(|line| append(first, Command::parse(line, variables))).count()
}

fn may_show_script(step: &Step) -> bool {
    let is_of_system =
        |arg: &String| ["/proc/", "/sys/", "cufile.json", "cufile.log"].iter().any(|part| arg.contains(part));
    VIEWERS.contains(&step.program()) && !step.args().iter().any(is_of_system)
}

/// Whether a line is one whole command with no sign before it. A program's name alone may be what `which` printed.
fn is_bare_command(line: &str) -> bool {
    let runs_elsewhere = || {
        let command = Command::parse(line, &mut Variables::new());
        command.place.is_some() && !command.steps.is_empty()
    };
    let is_known = prompt::parse(line).is_some_and(|prompt| !prompt.certain && prompt.command == line);
    (is_known || line.starts_with("ssh ") && runs_elsewhere())
        && line.contains(' ')
        && !line.ends_with('\\')
        && !prompt::is_fan_out(line)
        && !line.starts_with("pdsh ")
}

/// A question to the cluster is answered alike from anywhere. Any other command that runs in a different
/// place from the rest leaves their output mixed.
fn append(block: &mut Command, next: Command) {
    let is_placeless = |command: &Command| {
        command.place.is_none() && command.steps.iter().all(|step| matches!(step.program(), "kubectl" | "oc"))
    };
    if is_placeless(block) {
        (block.place, block.via, block.via_args) = (next.place, next.via, next.via_args);
    } else if !is_placeless(&next) && block.place != next.place {
        block.place = Some(Place::Several);
    }
    block.steps.extend(next.steps);
}
