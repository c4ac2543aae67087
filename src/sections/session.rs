//! Follows a session from prompt to prompt, to know where each command ran.

use std::sync::Arc;

use super::fan_out::FanOut;
use super::header::{self, Header};
use super::host_names::series;
use super::prompt::{self, Prompt};
use super::shell::Variables;
use super::titles::{self, Meaning, Title};
use super::turns::{self, Progress};
use super::{
    Command, Line, Place, Runtime, Section, Writer, block, continued, is_stock_name, may_start_command,
};

/// A section without its output, and the number of lines that open it.
type Opening<'a> = (usize, Section<'a>);

/// What the prompts so far have established.
#[derive(Clone, Default)]
pub struct Session {
    variables: Variables,
    /// The host of the last prompt that named one.
    host: Option<String>,
    /// Whether a title named that host, which a prompt with a stock name does not overrule.
    is_titled: bool,
    /// The place that an interactive `oc rsh` or `docker run -it` entered.
    inside: Option<Place>,
    /// The prompt at which it was entered. Seeing that again means that it was left.
    outside: (Option<String>, Option<String>),
    /// Whether the container that was entered has its node's name, so that only `exit` shows its end.
    keeps_host_name: bool,
    last_command: Option<Command>,
    /// Where the last command ran.
    last_place: Option<Place>,
    /// The titles that it printed so far, if it is a loop over hosts.
    progress: Progress,
    /// How often the shell has changed its directory.
    moves: usize,
}

impl Session {
    /// The section that these lines open. `title` is what the first line means, if it is a title.
    pub fn opening<'a>(&mut self, lines: &[Line<'a>], title: Option<Meaning>) -> Option<Opening<'a>> {
        let header = header::parse(lines);
        if header.as_ref().is_some_and(|header| header.place.is_some()) {
            self.progress = Progress::Untitled;
        } else if let Some(opening) = self.turn_of_loop(&lines[0]) {
            return Some(opening);
        }
        title
            .and_then(|meaning| self.titled(lines, meaning))
            .or_else(|| header.map(|header| self.headed(lines, header)))
            .or_else(|| self.prompted(lines))
    }

    fn headed<'a>(&mut self, lines: &[Line<'a>], header: Header) -> Opening<'a> {
        // A saved session has prompts of its own, which may name no host.
        if let (Some(_), Some(Place::Host(host))) = (&header.command, &header.place) {
            (self.host, self.is_titled, self.inside) = (Some(host.clone()), true, None);
        }
        let command = match header.command {
            Some(command) => Some(Command::parse(&command, &mut self.variables)),
            None if header.place.is_some() => self.last_command.clone().filter(prints_for_each_host),
            None => None,
        };
        let prompt = Some(lines[header.title].clone());
        (header.length, Section { command, prompt, place: header.place, ..Section::default() })
    }

    /// One host's part of the last command's output, if a line is the title that the loop gives it.
    fn turn_of_loop<'a>(&mut self, line: &Line<'a>) -> Option<Opening<'a>> {
        let last = self.last_command.as_ref()?;
        let fan_out = last.fan_out.as_ref()?;
        prompt::parse(&line.text).is_none_or(|prompt| !prompt.certain).then_some(())?;
        let name = self.progress.title(&line.text, fan_out)?;
        let command = match fan_out.command_for(name, &self.variables) {
            Some(Command { steps, place, .. }) => Command { steps, place, fan_out: None, ..last.clone() },
            None => Command { fan_out: None, ..last.clone() },
        };
        let place = command.place.clone().filter(|place| matches!(place, Place::Pod(_)));
        let place = place.or_else(|| Some(fan_out.place_of(name)));
        let section =
            Section { command: Some(command), prompt: Some(line.clone()), place, ..Section::default() };
        Some((usize::from(!turns::is_uname(&line.text)), section))
    }

    /// The block under a title that a script printed or a person wrote.
    fn titled<'a>(&mut self, lines: &[Line<'a>], meaning: Meaning) -> Option<Opening<'a>> {
        let title = Title::parse(&lines[0].text)?;
        let name = title.name;
        let is_sibling = || self.host.as_deref().is_some_and(|host| series(host) == series(name));
        let meaning = match meaning {
            Meaning::Sibling if is_sibling() => Meaning::Machine,
            // Its fellows may be in other messages, which placement sees.
            Meaning::Sibling if self.last_command.is_none() && name.starts_with(char::is_lowercase) => {
                Meaning::Unsure
            }
            Meaning::Sibling => return None,
            other => other,
        };
        // What `hostname` printed is evidence, which placement reads.
        let is_answer =
            |command: &Command| matches!(&command.steps[..], [only] if only.program() == "hostname");
        (!title.is_bare() || !self.last_command.as_ref().is_some_and(is_answer)).then_some(())?;
        let next = titles::first_output(&lines[1..]).and_then(|line| prompt::parse(&line.text));
        let is_in_output = title.is_bare() && self.last_command.as_ref().is_some_and(prints_names);
        let section = Section { prompt: Some(lines[0].clone()), ..Section::default() };
        match (meaning, next) {
            (Meaning::Machine | Meaning::Sibling, Some(_)) => {
                (self.host, self.is_titled, self.inside) = (Some(name.to_owned()), true, None);
                Some((1, section))
            }
            (Meaning::Unsure, Some(_)) => None,
            (_, None) if is_in_output || matches!(self.progress, Progress::Titled(_)) => None,
            (Meaning::Machine | Meaning::Sibling, None) => {
                Some((1, Section { place: Some(Place::Host(name.to_owned())), ..section }))
            }
            (Meaning::Unsure, None) => {
                let (command, place) = (self.last_command.clone(), self.last_place.clone());
                Some((1, Section { command, place, writer: Some(Writer::Title(name.into())), ..section }))
            }
        }
    }

    fn prompted<'a>(&mut self, lines: &[Line<'a>]) -> Option<Opening<'a>> {
        let prompt = prompt::parse(&lines[0].text)?;
        let (mut length, text) = continued::whole_command(prompt.command, lines);
        let mut command = Command::parse(&text, &mut self.variables);
        command.fan_out = FanOut::of(&text, &command, &self.variables).map(Arc::new);
        if let Some(each) = command.fan_out.as_ref().and_then(|all| all.command_for("each", &self.variables))
        {
            command = Command { fan_out: command.fan_out, place: None, ..each };
        }
        if command.fan_out.is_none() && (prompt.certain || command.place.is_some()) {
            length += block::extend(&mut command, &text, &lines[length..], &mut self.variables);
        }
        command.directory = prompt.directory.map(str::to_owned);
        command.user = prompt.user.map(Into::into);
        command.typed_on = prompt.host.map(Into::into);
        command.typed = prompt.certain;
        self.moves +=
            command.steps.iter().filter(|step| matches!(step.program(), "cd" | "pushd" | "popd")).count();
        command.moves = self.moves;
        let mut place = self.follow(&prompt, &command);
        let whole = prompt.certain || lines[0].trimmed().starts_with(['#', '+']);
        if let Some(fan_out) = &command.fan_out {
            let is_plain =
                lines.get(length).is_some_and(|line| Progress::Start.title(&line.text, fan_out).is_none())
                    && header::parse(&lines[length..]).is_none();
            place = fan_out.only_place().filter(|_| is_plain).or(Some(Place::Several));
        }
        (self.last_command, self.last_place, self.progress) =
            (Some(command.clone()), place.clone(), Progress::Start);
        let (command, prompt) = (Some(command), Some(lines[0].clone()));
        Some((length, Section { command, prompt, place, whole, ..Section::default() }))
    }

    /// Returns the place where a command ran, and notes a session that it enters or leaves.
    fn follow(&mut self, prompt: &Prompt, command: &Command) -> Option<Place> {
        let identity = (prompt.host.map(str::to_owned), prompt.shell.map(str::to_owned));
        let is_bare = identity == (None, None);
        if !is_bare && identity == self.outside && !self.keeps_host_name || command.place.is_some() && is_bare
        {
            self.inside = None;
        }
        if self.inside.is_none() && prompt.host.is_some_and(|host| !self.is_titled || !is_stock_name(host)) {
            (self.host, self.is_titled) = (identity.0.clone(), false);
        }
        let here = match (&self.inside, prompt.host, prompt.shell) {
            // Two machines may both call themselves `ubuntu`, and ssh was given a name for each.
            (Some(inside @ Place::Host(_)), Some(host), _) if is_stock_name(host) => Some(inside.clone()),
            // After ssh, the new prompt names the host better than the address did.
            (Some(Place::Host(_) | Place::Task(_)), Some(host), _) => Some(place_of_host(host)),
            (Some(inside), ..) => Some(inside.clone()),
            (None, None, Some("Apptainer" | "Singularity")) => {
                Some(Place::Container { name: None, runtime: Runtime::Apptainer })
            }
            (None, None, Some(_)) => None,
            (None, ..) => self.host.as_deref().map(place_of_host),
        };
        let is_detached = command.via_args.iter().any(|arg| arg == "-d" || arg == "--detach");
        if command.place.is_some() && command.steps.is_empty() && !is_detached && command.fan_out.is_none() {
            (self.inside, self.outside) = (command.place.clone(), identity);
            let may_be_namesake =
                command.via.as_deref() == Some("ssh") && prompt.host.is_some_and(is_stock_name);
            self.keeps_host_name = may_be_namesake || keeps_host_name(command);
        } else if command.steps.iter().any(|step| matches!(step.program(), "exit" | "logout")) {
            self.inside = None;
        }
        command.place.clone().or(here)
    }
}

/// Whether a command enters a container that shares its node's host name.
fn keeps_host_name(command: &Command) -> bool {
    let options = command.via_args.join("=");
    command.via.as_deref() == Some("enroot")
        || ["--net=host", "--network=host", "--uts=host"].iter().any(|option| options.contains(option))
}

/// Docker names a container's host after the first twelve digits of its id.
fn place_of_host(host: &str) -> Place {
    if host.len() == 12 && host.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        Place::Container { name: Some(host.to_owned()), runtime: Runtime::Docker }
    } else {
        Place::Host(host.to_owned())
    }
}

/// Whether a bare name in a command's output is no title. A known program prints names of its own, such
/// as those of its servers, and a loop that did not begin with a name may print each after the output.
fn prints_names(command: &Command) -> bool {
    let is_known =
        |program: &str| may_start_command(program) && !matches!(program, "cat" | "echo" | "export");
    command.fan_out.is_some() || command.steps.iter().any(|step| is_known(step.program()))
}

/// Whether a command's output follows the line that announces each host. pssh keeps it unless asked.
fn prints_for_each_host(command: &Command) -> bool {
    let prints =
        |arg: &String| arg.starts_with("--inline") || arg.starts_with('-') && arg.contains(['i', 'P']);
    !matches!(command.via.as_deref(), Some("pssh" | "parallel-ssh")) || command.via_args.iter().any(prints)
}
