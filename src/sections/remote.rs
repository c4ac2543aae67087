//! Commands that run another command somewhere else: in a pod, a container or on another host.

use schemars::JsonSchema;
use serde::Serialize;

/// Where some output was produced, as far as the text around it says.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    Host(String),
    Pod(PodRef),
    Container {
        name: Option<String>,
        runtime: Runtime,
    },
    /// A Slurm task, whose host is not shown.
    Task(u32),
    /// Several machines, with nothing to show which line is whose.
    Several,
}

impl Place {
    /// Whether output from here and from `other` would be that of two hosts or two pods.
    pub fn is_beside(&self, other: &Place) -> bool {
        match (self, other) {
            (Place::Host(one), Place::Host(other)) => one != other,
            (Place::Pod(one), Place::Pod(other)) => one.name != other.name,
            (one, _) => *one == Place::Several,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PodRef {
    pub namespace: Option<String>,
    pub name: String,
    pub container: Option<String>,
}

/// What started a container. The way to give it devices differs for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    Kubernetes,
    Docker,
    Enroot,
    Apptainer,
}

pub struct Remote {
    pub place: Option<Place>,
    /// What runs there. Empty for an interactive session.
    pub argv: Vec<String>,
    /// Whether the far side passes `argv` to a shell.
    pub has_shell: bool,
}

const KUBECTL_VALUED: &[&str] =
    &["-n", "--namespace", "-c", "--container", "--context", "--kubeconfig", "--token", "--image"];
/// Docker has too many options with a value to list, so these are the ones without.
const DOCKER_FLAGS: &[&str] =
    &["--rm", "--privileged", "--init", "--tty", "--interactive", "--detach", "--read-only"];

/// The index of the first word that is neither an option nor the value of one in `valued`.
pub fn after_options(args: &[String], valued: &[&str]) -> usize {
    skip_options(args, |option| valued.contains(&option))
}

fn skip_options(args: &[String], takes_value: impl Fn(&str) -> bool) -> usize {
    let mut at = 0;
    while let Some(option) = args.get(at).filter(|arg| arg.starts_with('-')) {
        at += 1 + usize::from(takes_value(option));
    }
    at.min(args.len())
}

/// The value of an option, written as `-n x` or `--namespace=x`.
fn value_of(args: &[String], names: &[&str]) -> Option<String> {
    let options = args.split(|arg| arg == "--").next().unwrap_or(args);
    options.iter().enumerate().find_map(|(at, arg)| match arg.split_once('=') {
        Some((name, value)) if names.contains(&name) => Some(value.to_owned()),
        _ if names.contains(&&arg[..]) => options.get(at + 1).cloned(),
        _ => None,
    })
}

pub fn parse(program: &str, args: &[String]) -> Option<Remote> {
    let remote = |place, argv: &[String], has_shell| Some(Remote { place, argv: argv.to_vec(), has_shell });
    let container = |name: Option<&String>, runtime| {
        Some(Place::Container { name: name.map(|name| image_name(name)), runtime })
    };
    if let Some(copy) = config_copy(program, args) {
        return Some(copy);
    }
    let verb = args.first().map_or("", String::as_str);
    match (program, verb) {
        ("oc" | "kubectl" | "k", _) => kubectl(args),
        ("docker" | "podman" | "nerdctl", "run" | "exec") => {
            let takes_value = |option: &str| {
                let is_flags = option.len() > 1 && option[1..].chars().all(|c| "itdP".contains(c));
                !is_flags && !option.contains('=') && !DOCKER_FLAGS.contains(&option)
            };
            let (options, rest) = args[1..].split_at(skip_options(&args[1..], takes_value));
            let name = value_of(options, &["--name"]).or(rest.first().cloned())?;
            remote(container(Some(&name), Runtime::Docker), rest.get(1..)?, false)
        }
        ("apptainer" | "singularity", "exec" | "shell" | "run") => {
            let rest = &args[1 + after_options(&args[1..], &["-B", "--bind", "--env", "--pwd"])..];
            remote(container(rest.first(), Runtime::Apptainer), rest.get(1..)?, true)
        }
        ("enroot", "start") => {
            let rest = &args[1 + after_options(&args[1..], &["-m", "--mount", "-e", "--env"])..];
            remote(container(rest.first(), Runtime::Enroot), rest.get(1..)?, true)
        }
        ("srun", _) => {
            let valued = ["-N", "-n", "-p", "-w", "-G", "-t", "-A", "-c", "--container-image"];
            let (options, rest) = args.split_at(after_options(args, &valued));
            let image =
                value_of(options, &["--container-name"]).or(value_of(options, &["--container-image"]));
            let host = value_of(options, &["-w", "--nodelist"]).filter(|list| !list.contains([',', '[']));
            let elsewhere = host.map_or(Place::Task(0), Place::Host);
            let place = image.and_then(|image| container(Some(&image), Runtime::Enroot));
            remote(place.or(Some(elsewhere)), rest, true)
        }
        ("ssh", _) => {
            let rest = &args[after_options(args, &["-i", "-p", "-l", "-o", "-J", "-F"])..];
            let host = rest.first()?.rsplit('@').next()?;
            remote(Some(Place::Host(host.to_owned())), &rest[1..], true)
        }
        ("pdsh" | "clush", _) => remote(
            None,
            &args[after_options(args, &["-w", "-g", "-x", "-R", "-l", "-f", "-t", "-u"])..],
            true,
        ),
        ("pssh" | "parallel-ssh", _) => {
            let valued = ["-h", "-H", "-l", "-p", "-o", "-e", "-t", "-O", "-x", "-X", "-g"];
            remote(None, &args[after_options(args, &valued)..], true)
        }
        ("salt", _) => remote(None, args.get(args.iter().position(|arg| arg == "cmd.run")? + 1..)?, true),
        ("ansible", _) => {
            let module = value_of(args, &["-m", "--module-name"]).unwrap_or_default();
            let is_command = matches!(module.rsplit('.').next(), Some("" | "command" | "shell" | "raw"));
            remote(None, &[value_of(args, &["-a", "--args"]).filter(|_| is_command)?], true)
        }
        _ => None,
    }
}

/// A copy of a JSON file into a pod, a container or another host, as a `cp` that ran there.
fn config_copy(program: &str, args: &[String]) -> Option<Remote> {
    let at = args.iter().rposition(|arg| arg.contains(':') && !arg.starts_with('-'))?;
    let (owner, path) = args[at].split_once(':')?;
    let is_json = |word: &&String| word.ends_with(".json");
    let source = args[..at].last().filter(|source| is_json(source) || path.ends_with(".json"))?;
    let is_copy = args[..at].iter().any(|arg| arg == "cp") && source != "cp";
    // With an operand after it, the remote path is the source.
    if after_options(&args[at + 1..], KUBECTL_VALUED) < args.len() - at - 1 {
        return None;
    }
    let place = match program {
        "oc" | "kubectl" | "k" if is_copy => {
            let (namespace, name) =
                owner.split_once('/').map_or((None, owner), |(space, name)| (Some(space), name));
            Place::Pod(PodRef {
                namespace: namespace.map(str::to_owned).or(value_of(args, &["-n", "--namespace"])),
                name: name.to_owned(),
                container: value_of(args, &["-c", "--container"]),
            })
        }
        "docker" | "podman" | "nerdctl" if is_copy => {
            Place::Container { name: Some(owner.to_owned()), runtime: Runtime::Docker }
        }
        "scp" | "rsync" if path.starts_with("/etc") => Place::Host(owner.rsplit('@').next()?.to_owned()),
        _ => return None,
    };
    let argv = ["cp", source, path].map(str::to_owned).to_vec();
    Some(Remote { place: Some(place), argv, has_shell: false })
}

fn kubectl(args: &[String]) -> Option<Remote> {
    let verb_at = after_options(args, KUBECTL_VALUED);
    let (verb, rest) = args[verb_at..].split_first()?;
    let skip = |words| {
        let options = <[String]>::split(words, |word| word == "--").next().unwrap_or(words);
        after_options(options, KUBECTL_VALUED)
    };
    let (target, rest) = rest[skip(rest)..].split_first()?;
    let rest = &rest[skip(rest)..];
    let options = &args[..args.len() - rest.len()];
    let argv = rest.strip_prefix(&["--".to_owned()]).unwrap_or(rest).to_vec();
    let place = match (&verb[..], target.split_once('/')) {
        ("debug", Some(("node" | "nodes" | "no", node))) => Place::Host(node.to_owned()),
        ("exec" | "rsh" | "logs", named) => Place::Pod(PodRef {
            namespace: value_of(options, &["-n", "--namespace"]).filter(|name| !name.starts_with('$')),
            name: named.map_or(&target[..], |(_, name)| name).to_owned(),
            container: value_of(options, &["-c", "--container"]),
        }),
        _ => return None,
    };
    // `logs` takes no command, and must not read as the start of an interactive session.
    let argv = if verb == "logs" { vec!["logs".to_owned()] } else { argv };
    Some(Remote { place: Some(place), argv, has_shell: false })
}

/// `trainer` for `registry.example.com/ml/trainer:25.03` or `/images/trainer.sif`.
fn image_name(image: &str) -> String {
    let name = image.rsplit(['/', '#']).next().unwrap_or(image);
    let name = name.split([':', '@']).next().unwrap_or(name);
    name.trim_end_matches(".sif").trim_end_matches(".sqsh").to_owned()
}
