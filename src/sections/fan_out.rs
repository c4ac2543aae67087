//! Commands that run on several machines: a shell's loop, and tools such as pdsh and Ansible.

use super::host_names::{is_host_character, is_host_like, members};
use super::shell::{self, Variables};
use super::{Command, Place};

/// Tools that put a host's name before each line.
const LABELLERS: [&str; 3] = ["pdsh", "clush", "xdsh"];
/// Tools that print each host's output under a header.
const OTHER_TOOLS: [&str; 4] = ["ansible", "pssh", "parallel-ssh", "salt"];
/// Stands for a loop's variable, to find out whether the place depends on it.
const PROBE: &str = "each-of-them";

/// How a command reaches several machines or containers.
#[derive(Debug, Clone)]
pub struct FanOut {
    kind: Kind,
    /// The names that the command lists. Empty where they come from a file or a group.
    listed: Vec<String>,
    /// A loop's values, in the order of `listed`, where each is only a part of a name and is printed first.
    echoed: Vec<String>,
}

#[derive(Debug, Clone)]
enum Kind {
    /// A tool that labels each line.
    Labelled,
    /// Any other tool.
    Tool,
    /// A loop, with the commands that it runs for each value of its variable.
    Loop { variable: String, body: String, is_parallel: bool },
}

impl FanOut {
    /// The fan-out of a command line, which was parsed as `command`.
    pub fn of(line: &str, command: &Command, variables: &Variables) -> Option<FanOut> {
        shell_loop(line, variables).or_else(|| xargs(line, variables)).or_else(|| tool(command))
    }

    /// Whether the command is known to put a label before each line.
    pub fn labels_lines(&self) -> bool {
        matches!(self.kind, Kind::Labelled)
    }

    /// Whether the output of one host ends before that of the next begins.
    pub fn is_in_turn(&self) -> bool {
        !matches!(self.kind, Kind::Labelled | Kind::Loop { is_parallel: true, .. })
    }

    /// Whether the command lists this name, with or without its domain.
    pub fn lists(&self, name: &str) -> bool {
        let is_qualified =
            |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('.'));
        self.echoed.iter().any(|value| value == name)
            || self
                .listed
                .iter()
                .any(|listed| listed == name || is_qualified(listed, name) || is_qualified(name, listed))
    }

    /// Whether this may be one of the names that it runs for.
    pub fn may_reach(&self, name: &str) -> bool {
        self.lists(name) || is_host_like(name)
    }

    /// The one place that it reaches, if it lists no more.
    pub fn only_place(&self) -> Option<Place> {
        if let [only] = &self.listed[..] { Some(self.place_of(only)) } else { None }
    }

    /// The machine or pod that a name in its output stands for.
    pub fn place_of(&self, name: &str) -> Place {
        let place = self.command_for(name, &Variables::new()).and_then(|command| command.place);
        let host = self.echoed.iter().position(|value| value == name).map_or(name, |at| &self.listed[at]);
        place.filter(|place| !matches!(place, Place::Host(_))).unwrap_or_else(|| Place::Host(host.to_owned()))
    }

    /// What a loop runs for one name.
    pub fn command_for(&self, name: &str, variables: &Variables) -> Option<Command> {
        let Kind::Loop { variable, body, .. } = &self.kind else { return None };
        let mut variables = variables.clone();
        // `oc get nodes -o name` gives `node/NAME`, which the body then uses as it is.
        let is_whole_target = body.contains("debug ") && !body.contains("node/");
        variables
            .insert(variable.clone(), if is_whole_target { format!("node/{name}") } else { name.to_owned() });
        let mut command = Command::parse(body, &mut variables);
        command.steps.retain(|step| {
            step.output.is_some() || !matches!(step.program(), "echo" | "printf") || step.writes().is_some()
        });
        Some(command)
    }

    /// Itself, if it is a loop whose variable says where its body runs.
    fn if_remote(self, variables: &Variables) -> Option<FanOut> {
        let place = self.command_for(PROBE, variables)?.place?;
        let name = match &place {
            Place::Host(host) => host,
            Place::Pod(pod) => &pod.name,
            Place::Container { name, .. } => name.as_ref()?,
            Place::Task(_) | Place::Several => return None,
        };
        name.contains(PROBE).then_some(self)
    }
}

/// `for h in a b; do …; done` and `while read h; do …; done`.
fn shell_loop(line: &str, variables: &Variables) -> Option<FanOut> {
    let (head, rest) = line.split_once("; do ").or_else(|| line.split_once(";do "))?;
    let body = rest.rsplit_once("done")?.0;
    let words = shell::pipelines(head, variables).pop()?.pop()?;
    let (variable, listed) = match &Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["for", variable, "in", values @ ..] => ((*variable).to_owned(), listed_hosts(values)),
        ["while", .., variable] if words.iter().any(|word| word == "read") => ((*variable).to_owned(), None),
        _ => return None,
    };
    let is_parallel = body.trim_end().ends_with('&');
    let first = body.split([';', '&']).next().unwrap_or_default();
    let echoes_value = ["echo ", "printf "].iter().any(|start| first.starts_with(start))
        && first.replace('{', "").contains(&format!("${variable}"));
    let kind = Kind::Loop { variable, body: body.to_owned(), is_parallel };
    let mut fan_out =
        FanOut { kind, listed: listed.unwrap_or_default(), echoed: Vec::new() }.if_remote(variables)?;
    // In `for i in 1 2; do ssh gpu0$i`, the values are only a part of each name.
    let hosts = fan_out.listed.iter().map(|value| match fan_out.command_for(value, variables)?.place? {
        Place::Host(host) => Some(host),
        _ => None,
    });
    if let Some(hosts) = hosts.collect() {
        let values = std::mem::replace(&mut fan_out.listed, hosts);
        fan_out.echoed = if echoes_value { values } else { Vec::new() };
    }
    Some(fan_out)
}

/// The words of a loop, unless a command or a variable supplies some.
fn listed_hosts(values: &[&str]) -> Option<Vec<String>> {
    /// Each is parsed with the loop's body, so their number is bounded.
    const MAX_LISTED: usize = 256;
    let as_set = |value: &str| value.replace("..", "-").replace('{', "[").replace('}', "]");
    let words = values.iter().flat_map(|value| value.split(' ')).filter_map(|word| word.rsplit('@').next());
    let sets: Option<Vec<Vec<String>>> =
        words.take(MAX_LISTED + 1).map(|word| members(&as_set(word))).collect();
    Some(sets?.concat()).filter(|hosts| hosts.len() <= MAX_LISTED)
}

/// `xargs -I{} ssh {} …` and `parallel ssh {} …`.
fn xargs(line: &str, variables: &Variables) -> Option<FanOut> {
    let (head, rest) = line.split_once(" ssh ")?;
    let runner = head.rsplit('|').next()?.split_whitespace().next()?;
    matches!(runner, "xargs" | "parallel").then_some(())?;
    let body =
        format!("ssh {}", rest.split(" :::").next()?.replace("{}", "${host}").replace("% ", "${host} "));
    let kind = Kind::Loop { variable: "host".to_owned(), body, is_parallel: head.contains(" -P") };
    FanOut { kind, listed: Vec::new(), echoed: Vec::new() }.if_remote(variables)
}

fn tool(command: &Command) -> Option<FanOut> {
    let (via, args) = (command.via.as_deref()?, &command.via_args);
    let value = |names: &[&str]| {
        let joined = args.iter().find_map(|arg| names.iter().find_map(|name| arg.strip_prefix(name)));
        let next = || args.iter().skip_while(|arg| !names.contains(&&arg[..])).nth(1).map(String::as_str);
        joined.map(|value| value.trim_start_matches('=')).filter(|value| !value.is_empty()).or_else(next)
    };
    let listed = value(&["-w", "--nodelist"]).and_then(members).unwrap_or_default();
    let spans_nodes = listed.len() > 1 || value(&["-N", "--nodes"]).is_some_and(|count| count != "1");
    // A job on several nodes is one run. Only a command that looks at its node prints for each.
    let looks_at_nodes = command.steps.iter().any(|step| super::may_start_command(step.program()))
        && !command.steps.iter().any(|step| matches!(step.program(), "ior" | "mdtest" | "elbencho"));
    let kind = match via {
        _ if LABELLERS.contains(&via) && !args.iter().any(|arg| arg == "-N") => Kind::Labelled,
        _ if LABELLERS.contains(&via) || OTHER_TOOLS.contains(&via) => Kind::Tool,
        "srun" if spans_nodes && looks_at_nodes => Kind::Tool,
        _ => return None,
    };
    Some(FanOut { kind, listed, echoed: Vec::new() })
}

/// The words of a line that could be a host's name, each with its offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = text.split(|c| !is_host_character(c)).map(|part| part.trim_matches(['-', '.', '_']));
    parts
        .filter(|word| !word.is_empty())
        .map(move |word| (word.as_ptr() as usize - text.as_ptr() as usize, word))
}
