//! One line in which a mounting program speaks, and what the catalog says of it.
//!
//! Its words, such as `Connection refused`, mean a failed mount only after that program's name. The
//! log scanner therefore leaves these entries alone, and they are looked up from here.

use super::mount::storage_of;
use crate::artifacts::k8s::storage_of_driver;
use crate::artifacts::log::MessageSet;
use crate::artifacts::tokens::after;
use crate::source::{LogSource, MessageClass, MessageId, Storage};

/// The questions that mount.lustre adds on lines of their own, without its name.
pub const LUSTRE_HINTS: [&str; 3] =
    ["Are the lustre modules loaded?", "Is the MGS specification correct?", "Is the MGS running?"];
/// What mount.nfs adds to its complaint about statd.
const STATD_HINT: &str = "Either use '-o nolock'";
/// What stands between a wrapper's own words and the output that it passes on.
const LEADS: [&str; 6] = [": ", ": \"", "\\n", "[\"", "utput \"", "stderr="];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Nfs,
    Lustre,
    Mount,
    /// kubelet or a CSI driver, in its own words.
    Kubelet,
}

impl Speaker {
    /// The `driver` of its entries in the catalog.
    fn name(self) -> &'static str {
        match self {
            Speaker::Nfs => "mount.nfs",
            Speaker::Lustre => "mount.lustre",
            Speaker::Mount => "mount",
            Speaker::Kubelet => "kubelet",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Said<'a> {
    pub speaker: Speaker,
    /// Its words, without its name or a wrapper's.
    pub text: &'a str,
}

impl<'a> Said<'a> {
    /// The innermost speaker of a line: a helper's words come before those of what ran it.
    pub fn in_line(line: &'a str) -> Option<Said<'a>> {
        let names = [
            ("mount.nfs: ", Speaker::Nfs),
            ("mount.nfs4: ", Speaker::Nfs),
            ("mount.lustre: ", Speaker::Lustre),
            ("mount: ", Speaker::Mount),
        ];
        let named = names
            .iter()
            .find_map(|(name, speaker)| Some(Said { speaker: *speaker, text: quoted(line, name)? }));
        let hint = LUSTRE_HINTS.iter().find(|hint| line.strip_suffix(**hint).is_some_and(is_lead));
        named
            .or(hint.map(|text| Said { speaker: Speaker::Lustre, text }))
            .or_else(|| Some(Said { speaker: Speaker::Kubelet, text: of_kubelet(line)? }))
    }

    /// Its entry in the catalog: a harmless one, or else the one with the longest fragment.
    pub fn message(&self, messages: &MessageSet) -> Option<MessageId> {
        let own = messages.specs().enumerate().filter(|(_, spec)| {
            spec.from == LogSource::Mount
                && spec.driver.as_deref().is_none_or(|name| name == self.speaker.name())
        });
        let matches = own.filter_map(|(id, spec)| {
            let held = spec.text.iter().filter(|text| self.text.contains(&text[..]));
            let longest = held.map(|text| text.len()).max()?;
            Some((spec.class() == Some(MessageClass::Harmless), longest, MessageId(id)))
        });
        matches.max().map(|(.., message)| message)
    }

    /// mount itself says much that is no failure, so of its lines only the catalogued ones count.
    pub fn is_failure(&self, messages: &MessageSet) -> bool {
        match self.message(messages) {
            Some(message) => messages.spec(message).class() != Some(MessageClass::Harmless),
            None => self.speaker != Speaker::Mount,
        }
    }

    /// Whether it only adds advice to the error before it.
    pub fn is_hint(&self) -> bool {
        LUSTRE_HINTS.contains(&self.text) || self.text.starts_with(STATD_HINT)
    }

    /// The mount point that it names.
    pub fn target(&self) -> Option<&'a str> {
        if self.speaker == Speaker::Mount {
            return self
                .text
                .split_once(": ")
                .map(|(target, _)| target)
                .filter(|target| target.starts_with('/'));
        }
        let words: Vec<&str> = self.text.split(' ').collect();
        let is_named =
            |pair: &&[&str]| ["at", "for", "on", "point"].contains(&pair[0]) && pair[1].starts_with('/');
        words.windows(2).rfind(is_named).map(|pair| pair[1].trim_end_matches('.'))
    }

    /// Why the mount failed, without the source and the mount point where they only frame that.
    pub fn reason(&self) -> &'a str {
        let text = self.text.trim_end_matches('.');
        match (self.speaker, self.target()) {
            (Speaker::Mount, Some(target)) => text.get(target.len() + 2..).unwrap_or(text),
            (Speaker::Mount, None) => text,
            (Speaker::Nfs, Some(target)) if text.ends_with(target) => {
                text.split(" for ").next().unwrap_or(text)
            }
            (Speaker::Nfs | Speaker::Lustre, _) => text.rsplit("failed: ").next().unwrap_or(text),
            (Speaker::Kubelet, _) => match text.find("timeout after").or_else(|| text.find("driver name ")) {
                Some(at) => &text[at..],
                None => text.rsplit("\": ").next().unwrap_or(text),
            },
        }
    }

    /// The storage that the speaker, or a type, a source or a driver in its words, shows.
    pub fn storage(&self) -> Option<Storage> {
        let word_after =
            |label| after(self.text, label)?.split(['\'', '"', '\\', ' ']).find(|word| !word.is_empty());
        match self.speaker {
            Speaker::Nfs => Some(Storage::Nfs),
            Speaker::Lustre => Some(Storage::Lustre),
            Speaker::Mount => match word_after("unknown filesystem type '") {
                Some(fstype) => storage_of(fstype, ""),
                None => storage_of("", self.reason().split(' ').find(|word| word.starts_with("/dev/"))?),
            },
            Speaker::Kubelet => match word_after("Could not mount ").or(word_after("mount volume ")) {
                Some(source) => storage_of("", source),
                None => storage_of_driver(word_after("driver name ")?),
            },
        }
    }
}

fn is_lead(lead: &str) -> bool {
    lead.is_empty() || LEADS.iter().any(|end| lead.ends_with(end))
}

/// What follows a program's name, where that starts the line or follows the label that kubelet,
/// systemd or Ansible puts in front. JSON holds several lines in one, and the last is taken.
fn quoted<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (at, _) = line.rmatch_indices(name).find(|(at, _)| is_lead(&line[..*at]))?;
    let text = line[at + name.len()..].split("\\n").next()?.split("\", \"").next()?;
    Some(text.split("\"]").next()?.trim_end_matches(['"', '}']))
}

/// What kubelet or a CSI driver gives as the reason that a volume was not mounted.
fn of_kubelet(line: &str) -> Option<&str> {
    let of_driver = ["Could not mount \"", "Could not mount \\\""].iter().find_map(|start| line.find(start));
    let of_driver = of_driver.or_else(|| Some(line.find("desc = mount volume ")? + "desc = ".len()));
    let text = match of_driver {
        Some(at) => &line[at..],
        None => {
            let (_, reason) = after(after(line, "MountVolume.")?, "failed for volume")?.split_once(" : ")?;
            reason.rsplit("desc = ").next()?
        }
    };
    text.split("\\n").next()
}
