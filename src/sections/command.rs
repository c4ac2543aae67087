//! What a command line ran, once `sudo`, `sh -c` and `oc exec` are peeled off.

use std::sync::Arc;

use super::fan_out::FanOut;
use super::remote::{self, Place};
use super::shell::{self, Pipeline, Variables, assignment};

/// Programs that run the rest of their arguments, with their options that take a value.
const WRAPPERS: [(&str, &[&str]); 12] = [
    ("sshpass", &["-p", "-f"]),
    ("sudo", &["-u", "-g"]),
    ("time", &[]),
    ("env", &["-u"]),
    ("nohup", &[]),
    ("watch", &["-n"]),
    ("timeout", &["-k", "-s"]),
    ("chroot", &[]),
    ("taskset", &[]),
    ("numactl", &["-N", "-m", "-C"]),
    ("python", &[]),
    ("python3", &[]),
];
const MAX_NESTING: usize = 6;

/// One command line.
#[derive(Debug, Clone, Default)]
pub struct Command {
    pub steps: Vec<Step>,
    /// The program that ran the steps somewhere else, such as `oc`, `docker` or `pdsh`.
    pub via: Option<String>,
    /// That program's own arguments.
    pub via_args: Vec<String>,
    /// Where the steps ran, if not at the prompt.
    pub place: Option<Place>,
    /// How it reached several places, if it did.
    pub fan_out: Option<Arc<FanOut>>,
    /// The host that the prompt names.
    pub typed_on: Option<Arc<str>>,
    /// Whether it stood at a real prompt, rather than in what may be a script or instructions.
    pub typed: bool,
    /// The user that the prompt names.
    pub user: Option<Arc<str>>,
    /// The working directory that the prompt shows.
    pub directory: Option<String>,
    /// How often the shell has changed its directory, by the end of this line.
    pub moves: usize,
}

/// One pipeline of a command line.
#[derive(Debug, Clone, Default)]
pub struct Step {
    /// Variables set for this step alone.
    pub env: Vec<(String, String)>,
    /// Variables that `env -u` takes away from this step alone.
    pub unset: Vec<String>,
    pub argv: Vec<String>,
    /// The commands that its output was piped through.
    pub filters: Pipeline,
    /// The file that its output was redirected to.
    pub output: Option<String>,
    /// Whether its errors were redirected away.
    pub quiet: bool,
    /// Whether it ran in a container with no shell there to expand its globs.
    pub shell_less: bool,
}

/// Programs that print nothing, or only about a cluster, files or themselves.
const CHORES: [&str; 12] =
    ["cd", "clear", "exit", "export", "helm", "kubectl", "logout", "ls", "oc", "rsync", "scp", "vi"];

impl Command {
    /// Whether it cannot have printed a program's report, so that one below it is the author's quotation.
    pub fn is_chore(&self) -> bool {
        self.place.is_none()
            && self.via.is_none()
            && self
                .steps
                .iter()
                .all(|step| step.output.is_some() || CHORES.contains(&step.program()) && !step.has("logs"))
    }

    /// The same command line with one of its steps.
    pub fn with_only(&self, step: &Step) -> Command {
        Command { steps: vec![step.clone()], ..self.clone() }
    }

    /// The variable of each `for NAME in` on the line.
    pub fn loop_variables(&self) -> impl Iterator<Item = &String> {
        let words = self.steps.iter().flat_map(|step| step.argv.array_windows());
        words
            .filter(|[first, _, third]| first.trim_start_matches('(') == "for" && third == "in")
            .map(|[_, name, _]| name)
    }

    pub fn parse(line: &str, variables: &mut Variables) -> Command {
        let mut command = Command::default();
        command.add_line(line, &[], variables, 0);
        command
    }

    fn add_line(&mut self, line: &str, filters: &[Vec<String>], variables: &mut Variables, depth: usize) {
        for mut pipeline in shell::pipelines(line, variables) {
            let argv = pipeline.remove(0);
            pipeline.extend_from_slice(filters);
            let earlier = self.place.clone().filter(|_| depth == 0);
            self.add(Step { argv, filters: pipeline, ..Step::default() }, variables, depth);
            if earlier.zip(self.place.as_ref()).is_some_and(|(earlier, place)| earlier.is_beside(place)) {
                self.place = Some(Place::Several);
            }
        }
    }

    fn add(&mut self, mut step: Step, variables: &mut Variables, depth: usize) {
        step.take_redirections();
        step.peel_wrappers();
        step.respell_export(variables);
        if step.argv.is_empty() || step.program() == "export" {
            let exported = step.argv.iter().filter_map(|word| assignment(word));
            for (name, value) in exported.chain(step.env.iter().map(|(name, value)| (&name[..], &value[..])))
            {
                shell::assign(name, value, variables);
            }
        }
        let is_shell = matches!(step.program(), "sh" | "bash" | "dash" | "zsh");
        let script = step.argv.iter().position(|word| matches!(&word[..], "-c" | "-lc" | "-ec"));
        if depth >= MAX_NESTING || step.argv.is_empty() || is_shell && script.is_none() {
            // An interactive shell is no step: it leaves `place` for the prompts that follow.
        } else if is_shell && let Some(script) = script.and_then(|at| step.argv.get(at + 1)) {
            let first = self.steps.len();
            self.add_line(script, &step.filters, variables, depth + 1);
            for inner in &mut self.steps[first..] {
                inner.env.extend(step.env.iter().cloned());
                inner.unset.extend(step.unset.iter().cloned());
                inner.output = inner.output.take().or(step.output.clone());
            }
        } else if let Some(remote) = remote::parse(step.program(), step.args()) {
            self.via = Some(step.program().to_owned());
            self.via_args = step.args()[..step.args().len().saturating_sub(remote.argv.len())].to_vec();
            self.place = remote.place.or(self.place.take());
            if remote.has_shell {
                self.add_line(&remote.argv.join(" "), &step.filters, variables, depth + 1);
            } else {
                self.add(Step { argv: remote.argv, shell_less: true, ..step }, variables, depth + 1);
            }
        } else {
            self.steps.push(step);
        }
    }
}

impl Step {
    /// The program's name without its directory.
    pub fn program(&self) -> &str {
        self.argv.first().and_then(|path| path.rsplit('/').next()).unwrap_or("")
    }

    pub fn args(&self) -> &[String] {
        self.argv.get(1..).unwrap_or(&[])
    }

    pub fn has(&self, word: &str) -> bool {
        self.args().iter().any(|arg| arg == word)
    }

    /// The value of an option, written as `-f x`, `-fx` or `--file=x`.
    pub fn option(&self, name: &str) -> Option<&str> {
        let mut args = self.args().iter();
        while let Some(arg) = args.next() {
            match arg.strip_prefix(name) {
                Some("") => return args.next().map(String::as_str),
                Some(rest) if name.len() == 2 || rest.starts_with('=') => {
                    return Some(rest.trim_start_matches('='));
                }
                _ => {}
            }
        }
        None
    }

    /// Whether the step prints a file whose path ends in `suffix`.
    pub fn reads(&self, suffix: &str) -> bool {
        ["cat", "grep", "egrep", "head", "tail", "less", "more"].contains(&self.program())
            && self.args().iter().any(|arg| arg.ends_with(suffix))
    }

    /// The file that the step writes, through `tee` or else by redirection.
    pub fn writes(&self) -> Option<&str> {
        let mut commands = std::iter::once(&self.argv).chain(&self.filters);
        let tee = commands.find_map(|words| words.get(words.iter().position(|word| word == "tee")? + 1..));
        let file = tee.and_then(|words| words.iter().find(|word| !word.starts_with(['-', '<'])));
        file.or(self.output.as_ref()).map(String::as_str)
    }

    /// The commands that its output was piped through, each as a step without `sudo` and the like.
    pub fn filter_steps(&self) -> impl Iterator<Item = Step> {
        self.filters.iter().map(|words| {
            let mut step = Step { argv: words.clone(), ..Step::default() };
            step.peel_wrappers();
            step
        })
    }

    fn stages(&self) -> impl Iterator<Item = &Vec<String>> {
        let is_filter = ["grep", "egrep", "head", "tail", "awk", "sed"].contains(&self.program());
        let harmless = ["sort", "tee", "cat", "less", "more", "column", "uniq", "sudo"];
        let filters = self.filters.iter().filter(move |words| !harmless.contains(&&words[0][..]));
        is_filter.then_some(&self.argv).into_iter().chain(filters)
    }

    pub fn is_filtered(&self) -> bool {
        self.stages().next().is_some()
    }

    /// Whether a line that starts with `word` would survive every filter and reach the screen.
    pub fn lets_through(&self, word: &str) -> bool {
        self.output.is_none() && self.stages().all(|words| grep_matches(words, word))
    }

    fn take_redirections(&mut self) {
        for words in std::iter::once(&mut self.argv).chain(&mut self.filters) {
            while let Some(at) = words.iter().position(|word| word == ">" || word == "2>") {
                let mut taken = words.drain(at..words.len().min(at + 2));
                match taken.next().as_deref() {
                    Some(">") => self.output = self.output.take().or(taken.next()),
                    _ => self.quiet = true,
                }
            }
        }
        self.filters.retain(|words| !words.is_empty());
    }

    /// Gives `declare -x`, csh's `setenv` and a bare `export NAME` the form `export NAME=value`.
    fn respell_export(&mut self, variables: &Variables) {
        let is_option = |word: &&String| word.starts_with('-');
        let with_value = |word: &String| match variables.get(word) {
            _ if word.contains('=') => word.clone(),
            Some(value) => format!("{word}={value}"),
            None => format!("{word}=${word}"),
        };
        let exports = |args: &[String]| args.iter().filter(|word| !is_option(word)).map(with_value).collect();
        let (program, words) = match (self.program(), self.args()) {
            ("setenv", [name, value]) => ("export", vec![format!("{name}={value}")]),
            ("unsetenv", names) => ("unset", names.to_vec()),
            ("export", args) if !self.has("-n") => ("export", exports(args)),
            ("declare" | "typeset", args)
                if args.iter().filter(is_option).any(|flags| flags.contains('x')) =>
            {
                ("export", exports(args))
            }
            _ => return,
        };
        self.argv = std::iter::once(program.to_owned()).chain(words).collect();
    }

    fn peel_wrappers(&mut self) {
        for _ in 0..MAX_NESTING {
            let assigned = self.argv.iter().map_while(|word| assignment(word));
            let before = self.env.len();
            self.env.extend(assigned.map(|(name, value)| (name.to_owned(), value.to_owned())));
            self.argv.drain(..self.env.len() - before);
            let Some((name, valued)) = WRAPPERS.iter().find(|(name, _)| *name == self.program()) else {
                return;
            };
            let operands = usize::from(matches!(*name, "timeout" | "chroot" | "taskset"));
            let rest = 1 + remote::after_options(self.args(), valued) + operands;
            if rest >= self.argv.len() {
                // `env` alone is a command of its own.
                return;
            }
            let removed = self.argv[..rest].windows(2).filter(|pair| *name == "env" && pair[0] == "-u");
            self.unset.extend(removed.map(|pair| pair[1].clone()));
            self.argv.drain(..rest);
        }
    }
}

/// Whether `words` is a grep that would print a line starting with `word`.
fn grep_matches(words: &[String], word: &str) -> bool {
    let has_flag = |letters: &[char]| {
        words.iter().any(|w| w.starts_with('-') && !w.starts_with("--") && w.contains(letters))
    };
    if !words[0].ends_with("grep") || has_flag(&['v', 'c', 'q', 'l', 'o', 'm']) {
        return false;
    }
    let fold = |text: &str| if has_flag(&['i']) { text.to_lowercase() } else { text.to_owned() };
    let patterns = words[1..].iter().filter(|w| !w.starts_with('-') && !w.starts_with("/proc"));
    patterns.flat_map(|pattern| pattern.split('|')).any(|pattern| {
        let literal = pattern.trim_matches(['^', '\\', '(', ')', '*', '.']);
        !literal.is_empty() && fold(word).contains(&fold(literal))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Command {
        let mut variables = Variables::from([("POD".to_owned(), "train-0".to_owned())]);
        Command::parse(line, &mut variables)
    }

    #[test]
    fn peels_wrappers_down_to_the_program() {
        let command = parse("sudo -E A=1 timeout 5 /opt/gds/gdsio -f '/data/a b' -x0 2>&1 | tee out");
        let step = &command.steps[0];
        assert_eq!(
            (step.program(), step.option("-f"), step.option("-x")),
            ("gdsio", Some("/data/a b"), Some("0"))
        );
        assert_eq!(step.env, [("A".to_owned(), "1".to_owned())]);
        assert!(!step.is_filtered());
    }

    #[test]
    fn follows_exec_into_a_pod() {
        let command = parse(r#"oc -n ml exec "$POD" -c main -- sh -c 'ls /dev/nvidia-fs*; env' | grep GDS"#);
        let Some(Place::Pod(pod)) = &command.place else { panic!("{command:?}") };
        assert_eq!((pod.namespace.as_deref(), &pod.name[..]), (Some("ml"), "train-0"));
        assert_eq!(command.steps.iter().map(Step::program).collect::<Vec<_>>(), ["ls", "env"]);
        assert!(!command.steps[0].shell_less);
        assert!(parse("kubectl exec p -- ls /dev/nvidia-fs*").steps[0].shell_less);
    }

    #[test]
    fn knows_what_a_grep_would_have_shown() {
        let shows = |line| parse(line).steps[0].lets_through("nvidia_fs");
        assert!(shows("lsmod | grep -iE 'NVIDIA|rdma'"));
        assert!(!shows("lsmod | grep nvidia-fs"));
        assert!(!shows("lsmod | grep -v nvidia"));
        assert!(!shows("lsmod | head"));
        assert!(!shows("lsmod > out.txt"));
    }
}
