//! The set of messages that a scan looks for: those that build facts, and those of the rules and the catalogs.

use std::sync::OnceLock;

use super::Known;
use super::gate::Gates;
use super::pattern::Pattern;
use super::runs::Fields;
use crate::artifacts::literals::Literals;
use crate::source::{LogSource, MessageId, MessageSpec, RuleText, mask};

pub struct MessageSet {
    /// Each with the id of its first message, in that order.
    groups: Vec<(MessageId, Group)>,
    /// Every fragment of every message, and the message that each belongs to.
    fragments: OnceLock<(Literals, Vec<FragmentOwner>)>,
    pub(super) gates: Gates,
}

/// A message, and the position of a fragment among its own.
type FragmentOwner = (MessageId, usize);

/// Some messages with consecutive ids.
pub struct Group {
    count: usize,
    /// Filled from the start unless the group is deferred.
    messages: OnceLock<Vec<Message>>,
    deferred: Option<Deferred>,
}

/// Messages that are read only once a line holds a fragment of one. A small bundle has few programs' lines.
pub struct Deferred {
    /// A line for each message, with [`Deferred::SEPARATOR`] between its fragments.
    pub fragments: RuleText,
    /// Whether any of them stands for a `CUfileOpError`.
    pub has_codes: bool,
    pub read: Box<dyn Fn() -> Vec<MessageSpec> + Send + Sync>,
}

struct Message {
    spec: MessageSpec,
    pattern: Pattern,
}

impl Deferred {
    const SEPARATOR: char = '\x1f';
}

impl From<Vec<MessageSpec>> for Group {
    fn from(specs: Vec<MessageSpec>) -> Group {
        Group { count: specs.len(), messages: OnceLock::from(with_patterns(specs)), deferred: None }
    }
}

impl From<Deferred> for Group {
    fn from(deferred: Deferred) -> Group {
        Group {
            count: deferred.fragments.lines().count(),
            messages: OnceLock::new(),
            deferred: Some(deferred),
        }
    }
}

fn with_patterns(specs: Vec<MessageSpec>) -> Vec<Message> {
    specs.into_iter().map(|spec| Message { spec, pattern: Pattern::default() }).collect()
}

impl Group {
    fn messages(&self) -> &[Message] {
        let read = || self.deferred.as_ref().map(|deferred| (deferred.read)()).unwrap_or_default();
        self.messages.get_or_init(|| with_patterns(read()))
    }

    /// Each fragment, with the index of its message and its own among that message's.
    fn fragments(&self) -> Vec<(usize, usize, &str)> {
        fn numbered<'a>(
            (texts, message): (impl Iterator<Item = &'a str>, usize),
        ) -> impl Iterator<Item = (usize, usize, &'a str)> {
            texts.enumerate().map(move |(at, text)| (message, at, text))
        }
        match &self.deferred {
            Some(deferred) => {
                let lines = deferred.fragments.lines().map(|line| line.split(Deferred::SEPARATOR));
                lines.zip(0..).flat_map(numbered).collect()
            }
            None => {
                let texts = self.messages().iter().map(|message| message.spec.text.iter().map(AsRef::as_ref));
                texts.zip(0..).flat_map(numbered).collect()
            }
        }
    }
}

impl MessageSet {
    /// The id of the first message given to [`MessageSet::new`]. The others follow it.
    pub const FIRST_DECLARED: usize = Known::ALL.len();

    pub fn new(declared: Vec<Group>) -> MessageSet {
        let known = Group::from(Vec::from(Known::ALL.map(Known::spec)));
        let (mut groups, mut next) = (Vec::new(), 0);
        for group in [known].into_iter().chain(declared) {
            let first = MessageId(next);
            next += group.count;
            groups.push((first, group));
        }
        MessageSet { groups, fragments: OnceLock::new(), gates: Gates::default() }
    }

    /// The index of a message's group among those given to [`MessageSet::new`], and its own index there.
    /// `None` for one that facts are built from.
    pub fn place_of(&self, id: MessageId) -> Option<(usize, usize)> {
        let (group, at) = self.locate(id);
        Some((group.checked_sub(1)?, at))
    }

    fn locate(&self, id: MessageId) -> (usize, usize) {
        let group = self.groups.partition_point(|(first, _)| *first <= id) - 1;
        (group, id.0 - self.groups[group].0.0)
    }

    fn message(&self, id: MessageId) -> &Message {
        let (group, at) = self.locate(id);
        &self.groups[group].1.messages()[at]
    }

    pub fn spec(&self, id: MessageId) -> &MessageSpec {
        &self.message(id).spec
    }

    /// All messages, in the order of their ids. This reads those that are deferred.
    pub fn specs(&self) -> impl Iterator<Item = &MessageSpec> {
        self.groups.iter().flat_map(|(_, group)| group.messages()).map(|message| &message.spec)
    }

    /// The message that stands for a `CUfileOpError`.
    pub(super) fn with_code(&self, code: u16) -> Option<MessageId> {
        let may_have_codes =
            |group: &Group| group.deferred.as_ref().is_none_or(|deferred| deferred.has_codes);
        self.groups.iter().filter(|(_, group)| may_have_codes(group)).find_map(|(first, group)| {
            let at = group.messages().iter().position(|message| message.spec.code() == Some(code))?;
            Some(MessageId(first.0 + at))
        })
    }

    /// The fields of a message in a line that holds its text. `None` if its pattern does not match.
    pub(super) fn fields(&self, id: MessageId, line: &str) -> Option<Fields> {
        let Message { spec, pattern } = self.message(id);
        match &spec.regex {
            Some(source) => pattern.fields(source, &mask(line)),
            None => Some(Fields::new()),
        }
    }

    /// Builds the search that the first line of a scan would wait for.
    #[cfg(feature = "cli")]
    pub fn prepare(&self) {
        self.fragments();
    }

    fn fragments(&self) -> &(Literals, Vec<FragmentOwner>) {
        self.fragments.get_or_init(|| {
            let (mut texts, mut owners) = (Vec::new(), Vec::new());
            for (first, group) in &self.groups {
                for (message, at, text) in group.fragments() {
                    texts.push(text);
                    owners.push((MessageId(first.0 + message), at));
                }
            }
            (Literals::new(texts), owners)
        })
    }

    /// Each fragment that occurs in `message`, with its message and its offset. A mount's errors are
    /// matched by their parser, and not here.
    pub(super) fn find<'a>(
        &'a self,
        message: &str,
    ) -> impl Iterator<Item = (MessageId, &'a RuleText, usize)> + use<'a> {
        let (literals, owners) = self.fragments();
        literals.find(message).into_iter().filter_map(move |(index, place)| {
            let (id, at) = owners[index];
            let spec = Some(self.spec(id)).filter(|spec| spec.from != LogSource::Mount)?;
            Some((id, &spec.text[at], place.start))
        })
    }
}
