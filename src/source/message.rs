//! The description of a log message. Rules and parsers declare these, and one scanner finds them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{RuleText, Storage};

/// A message's index in the set that a scan used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct MessageId(pub usize);

/// Who writes a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LogSource {
    /// libcufile, in cufile.log.
    Cufile,
    /// The kernel, in dmesg, the journal or syslog.
    Kernel,
    /// A tool or an application, on its console or in its own log or cufile.log.
    Console,
    /// The program that `driver` names, as it mounts: `mount`, `mount.nfs`, `mount.lustre` or `kubelet`.
    Mount,
}

/// How far a run has got when it can log a message. Only a later run that gets as far makes
/// the message history.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// While the library or the module starts.
    #[default]
    Startup,
    /// While a file is registered.
    File,
    /// While a buffer is mapped. A later run that submits a request has got past it.
    Buffer,
    /// While data moves. Only later I/O that succeeds makes it history.
    Io,
    /// At any time while the machine is up. Only a reboot makes it history.
    Uptime,
}

/// A log message to look for.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MessageSpec {
    /// Who writes the message.
    pub from: LogSource,
    /// Literal fragments. The line must hold one of them.
    pub text: Vec<RuleText>,
    /// A regular expression that the message must match too. Its named groups become fields.
    /// A group named `file` or `device` also marks that file or device as used by cuFile.
    pub regex: Option<RuleText>,
    /// The driver's name, where the line holds it and `text` does not. It speeds up large logs.
    pub driver: Option<RuleText>,
    /// When the message can be logged, which decides what makes it history.
    #[serde(default)]
    pub stage: Stage,
    /// The storage that the message shows cuFile using.
    pub touches: Option<Storage>,
    /// Whether cuFile logs it only at INFO, DEBUG or TRACE.
    #[serde(default)]
    pub verbose: bool,
    /// Whether a process that started with no direct route logs it of any file. It is then history as
    /// soon as a start succeeds, whatever its stage.
    #[serde(default)]
    pub echoes_start: bool,
    /// What its entry says, if it comes from the catalog and not from a rule.
    #[serde(skip)]
    pub catalogued: Option<Catalogued>,
}

impl MessageSpec {
    pub fn class(&self) -> Option<MessageClass> {
        self.catalogued.as_ref().map(|entry| entry.class)
    }

    /// Whether it counts in a line of cuFile's at INFO, DEBUG or TRACE. At those levels a healthy start logs the
    /// failure of many things that it only tries, and names the calls that a console's messages are found by.
    pub fn counts_when_verbose(&self) -> bool {
        match self.class() {
            _ if self.verbose => true,
            Some(MessageClass::Harmless) => true,
            Some(MessageClass::Failure) => false,
            _ => self.from == LogSource::Cufile,
        }
    }

    pub fn code(&self) -> Option<u16> {
        self.catalogued.as_ref()?.code
    }

    pub fn application(&self) -> Option<&str> {
        self.catalogued.as_ref()?.application.as_deref()
    }
}

/// What scanning and ordering need to know of a catalog's entry.
#[derive(Debug, Clone)]
pub struct Catalogued {
    pub class: MessageClass,
    /// The number of the `CUfileOpError` that it stands for.
    pub code: Option<u16>,
    /// Whether its program carries on after it, so that its finding is less than an error.
    pub is_survived: bool,
    /// The application that prints it.
    pub application: Option<String>,
}

/// What a catalogued message tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MessageClass {
    /// Something failed.
    Failure,
    /// cuFile sends I/O through the CPU.
    Fallback,
    /// The application does not call cuFile, or fell back by itself.
    Bypass,
    /// It comes after a failure, and gives no reason. Alone it is an unexplained failure.
    FollowOn,
    /// It reports nothing, and shows which application runs, or which directory that uses.
    Notice,
    /// It reports nothing, whatever else matches the line.
    Harmless,
}

impl MessageClass {
    /// Whether such a message fires a rule.
    pub fn is_reported(self) -> bool {
        matches!(self, MessageClass::Failure | MessageClass::Fallback | MessageClass::Bypass)
    }
}
