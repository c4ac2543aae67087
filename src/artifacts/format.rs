//! What a format declares about itself, and a parsed instance of one.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use serde::Serialize;

use super::Reader;
use crate::sections::{Letter, Place, Section, Step, Writer};
use crate::source::{ArtifactKind, FileName, Timestamp, is_printable_variable};

/// A kind of artifact. The implementing type is its model.
pub trait Format: Debug + Serialize + Send + Sync + 'static {
    const INFO: &'static Info;
    const KIND: ArtifactKind = Self::INFO.kind();

    /// Reads a section that holds one of the markers, or whose command asks for this format.
    /// The section may hold other things too, so lines that do not fit are passed over.
    ///
    /// Logs and Kubernetes objects keep the default, because one pass finds all their kinds.
    fn parse(_section: &Section, _out: &mut Reader) {}
}

/// How a format is recognised, collected and documented.
#[derive(Debug)]
pub struct Info {
    /// The public name, as in the JSON report's `artifacts` and `missing`.
    pub name: &'static str,
    pub title: &'static str,
    /// Literals that make a section worth parsing.
    pub markers: &'static [&'static str],
    /// Whether a marker counts in the command too, because the command itself is what is read.
    pub marked_by_command: bool,
    /// Commands that print it: a program, a program and a word (`lfs df`), or the end of a
    /// file's path (`/proc/modules`), or `*` and a part of any word, or `=` for one with a variable in front. Their output is parsed even
    /// when it is empty.
    pub asked_by: &'static [&'static str],
    /// What the collector runs. A report that lacks the artifact asks for the first.
    pub probes: &'static [Probe],
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub checked: Checked,
    /// Whether it describes a cluster or another device, and not the machine it was taken on.
    pub site_wide: bool,
}

/// What a parser has been checked against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Checked {
    RealOutput,
    SyntheticOnly,
}

/// A read-only POSIX sh command that collects an artifact.
#[derive(Debug, Clone, Copy)]
pub struct Probe {
    pub command: &'static str,
    pub needs_root: bool,
    pub on_node: bool,
    pub in_container: bool,
}

impl Probe {
    pub const fn node(command: &'static str) -> Probe {
        Probe { command, needs_root: false, on_node: true, in_container: false }
    }

    /// For what differs between a node and each container on it.
    pub const fn everywhere(command: &'static str) -> Probe {
        Probe { in_container: true, ..Probe::node(command) }
    }

    /// For a command that reports ask for and that the collector does not run on a node.
    pub const fn by_hand(command: &'static str) -> Probe {
        Probe { on_node: false, ..Probe::node(command) }
    }

    pub const fn as_root(self) -> Probe {
        Probe { needs_root: true, ..self }
    }
}

impl Info {
    pub const DEFAULT: Info = Info {
        name: "",
        title: "",
        markers: &[],
        marked_by_command: false,
        asked_by: &[],
        probes: &[],
        checked: Checked::RealOutput,
        site_wide: false,
    };

    pub const fn kind(&self) -> ArtifactKind {
        ArtifactKind::named(self.name)
    }

    pub fn is_marked(&self, text: &str) -> bool {
        self.markers.iter().any(|marker| text.contains(marker))
    }

    /// Whether a section's command holds a marker that counts there.
    pub(super) fn is_in_command(&self, section: &Section) -> bool {
        let Some(command) = section.command.as_ref().filter(|_| self.marked_by_command) else { return false };
        let variables =
            command.steps.iter().flat_map(|step| &step.env).flat_map(|(name, value)| [name, value]);
        let arguments = command.steps.iter().flat_map(|step| &step.argv);
        variables.chain(arguments).chain(&command.via_args).any(|word| self.is_marked(word))
    }

    /// The step of a section's command that asks for this format.
    pub fn asking<'a>(&self, section: &'a Section) -> Option<&'a Step> {
        let asks = |step: &Step, ran: &str, request: &str| match request.split_once(' ') {
            Some((program, word)) => ran == program && step.has(word),
            None if request.starts_with('*') => {
                let mut words = step.argv.iter().chain(step.filters.iter().flatten()).chain(&step.output);
                words.any(|word| word.contains(&request[1..]))
            }
            None if request == "=" => step.env.iter().any(|(name, _)| is_printable_variable(name)),
            None if request.contains('/') => step.reads(request),
            None => ran == request,
        };
        let mut steps = section.command.as_ref()?.steps.iter();
        steps.find(|step| {
            let ran = step.program();
            self.asked_by.iter().any(|request| asks(step, ran, request))
        })
    }
}

/// Where and when an artifact was found.
#[derive(Debug, Clone)]
pub struct Origin {
    pub file: FileName,
    pub first_line: u64,
    pub last_line: u64,
    /// How many lines its values cite, which is a measure of its size. A log does not count them.
    pub cited_lines: u32,
    /// The place that a prompt, a prefix or the command named.
    pub place: Option<Place>,
    /// The container or the rank that a prefix named.
    pub writer: Option<Writer>,
    /// The host at whose prompt the command was typed, if it ran on another or in a pod.
    pub sent_from: Option<Arc<str>>,
    /// The user that the prompt named.
    pub user: Option<Arc<str>>,
    /// The command that printed it. With one, its position in the file is its position in time.
    pub command: Option<CommandLine>,
    /// Its file's place in the manifest of `gdsdoctor collect`, which is the order of collection.
    pub collected_at: Option<ManifestRow>,
    /// The message that it stands in, where its file is a thread.
    pub letter: Letter,
    /// When it was logged, if it comes from a log.
    pub time: Option<Timestamp>,
    /// Whether its lines have syslog's header, as a service's output has.
    pub is_from_syslog: bool,
}

/// The command that printed an artifact.
#[derive(Debug, Clone, Copy)]
pub struct CommandLine {
    pub line: u64,
    /// Whether it ran through `sudo` or on another host, where the shell's exports do not follow.
    pub drops_exports: bool,
    /// Whether it ran a script or a container with settings of its own, which the shell does not show.
    pub has_own_setup: bool,
    /// Whether the prompt is root's.
    pub is_root: bool,
    /// Whether it prints no program's report, as `cd` and `kubectl get` do not.
    pub is_chore: bool,
    /// How often its shell had changed directory. While that is the same, so is a relative path.
    pub moves: usize,
}

/// A row of one collector's manifest.
#[derive(Debug, Clone, PartialEq)]
pub struct ManifestRow {
    pub manifest: FileName,
    pub row: usize,
}

#[derive(Clone)]
pub struct Artifact {
    pub info: &'static Info,
    pub origin: Origin,
    model: Arc<dyn Model>,
}

impl Artifact {
    pub fn new<F: Format>(model: F, origin: Origin) -> Artifact {
        Artifact { info: F::INFO, origin, model: Arc::new(model) }
    }

    pub fn model<F: Format>(&self) -> Option<&F> {
        (&*self.model as &dyn Any).downcast_ref()
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.model.to_json()
    }

    /// All that it holds, with what its JSON leaves out.
    pub fn describe(&self) -> String {
        format!("{} {:?} {:?}", self.info.name, self.origin, self.model)
    }
}

trait Model: Any + Debug + Send + Sync {
    fn to_json(&self) -> serde_json::Value;
}

impl<F: Format> Model for F {
    fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}
