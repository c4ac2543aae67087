//! Reads from a customer's prose what it is that fails: a pod, a container, a node or a mount.
//!
//! Invariant: this is no evidence, and changes no verdict. It only keeps a report from answering a
//! question that was not asked.

use super::Reader;
use super::hearsay;
use crate::bundle::BODY;
use crate::sections::{Letter, Line, has_machine_word, is_host_like, parse_prompt};
use crate::source::is_listed;

/// A message says what is wrong before its output, or after it.
const LINES_AT_EACH_END: usize = 40;
const MIN_WORDS: usize = 4;
/// With a capital and a full stop, as in "Still slow."
const MIN_SENTENCE_WORDS: usize = 2;
/// Logs have sentences too. A person's have one of these, or the name of what this is all about.
const PERSONAL: &str = "i we our my us you please gds gpudirect cufile gdscheck";
/// So has a message that opens with one of these.
const GREETINGS: &str = "hi hello hey dear team";
const TROUBLE: &str = "fail fails failed failing slow slower unsupported broken cannot can't doesn't don't isn't aren't \
    won't not no error errors fallback falls falling fell compat compatibility crash crashes hangs stuck missing \
    unable bound poor low worse slowly stalls issue issues problem problems trouble";
/// The part of those that cannot be meant otherwise, unless a word of the next list stands with it.
const AILING: &str = "fail fails failing slow slower broken crashes hangs stuck";
const RECOVERED: &str =
    "no not nothing none isn't aren't doesn't don't never fixed solved resolved gone thanks";
/// After `no`, these say that all is well.
const DENIED: &str = "error errors problem problems issue issues fallback trouble";
/// People bring up a pod because something is wrong in it, unless they say one of these of it.
const EXCUSED: &str =
    "works work working worked fine ok okay good healthy proven fixed supported outside without bare no";
const ENCLOSURES: &str = "pod pods container containers";
const POD_WORDS: &str = "pod pods run:ai runai kubernetes k8s openshift kubeflow";
const CONTAINER_WORDS: &str = "container containers docker enroot apptainer singularity";
const NODE_WORDS: &str = "node host server machine";
/// Words that set what works against what does not.
const CONTRASTS: [&str; 6] = [" but ", " while ", " whereas ", " however", " although ", "; "];
/// Paths under these are programs, devices and settings, and no storage.
const SYSTEM_FOLDERS: [&str; 9] = ["/dev", "/proc", "/sys", "/etc", "/usr", "/var", "/tmp", "/run", "/opt"];

/// What the writer says is failing, with its name where they give one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    Pod {
        namespace: Option<String>,
        name: Option<String>,
    },
    /// A container of any kind, which may be a pod's.
    Container,
    Node(String),
    Path(String),
    /// Whatever it is, it is said after the last output was sent.
    Relapse,
}

impl Concern {
    /// Those that a mail's subject names.
    pub fn in_subject(subject: &str) -> Vec<Concern> {
        in_paragraph(&format!("{subject} "))
    }
}

/// Notes the concerns of one message.
pub(super) fn read(letter: Letter, lines: &[Line], out: &mut Reader) {
    let is_near_end = |at: &usize| *at < LINES_AT_EACH_END || at + LINES_AT_EACH_END >= lines.len();
    let first = opening_sentence(lines, out.file_name() == BODY);
    let is_wanted = |at: &usize| first == Some(*at) || is_prose(lines, *at);
    let mut prose: Vec<usize> = (0..lines.len()).filter(is_near_end).filter(is_wanted).collect();
    let opening = lines.iter().take(LINES_AT_EACH_END).filter_map(|line| line.text.split([' ', ',']).next());
    let is_greeted = has_any(&Vec::from_iter(opening), GREETINGS);
    if !is_greeted
        && first.is_none()
        && !prose.iter().any(|at| has_any(&words_of(&lines[*at].text), PERSONAL))
    {
        return;
    }
    let passages = hearsay::passages(lines, out);
    prose.retain(|at| !hearsay::covers(&passages, lines[*at].number));
    for paragraph in prose.chunk_by(|a, b| a + 1 == *b) {
        let text: Vec<&str> = paragraph.iter().map(|at| lines[*at].trimmed()).collect();
        let text = text.join(" ") + " ";
        out.add_concerns(in_paragraph(&text));
        if clauses(&text).iter().any(|clause| is_complaint(&words_of(clause))) {
            out.add_complaint(letter);
        }
    }
}

/// The first line of a text, if it is a person's. In a mail or a chat, a sentence may begin with a host or a path.
fn opening_sentence(lines: &[Line], is_message: bool) -> Option<usize> {
    let at = lines.iter().position(|line| !line.trimmed().is_empty())?;
    let text = lines[at].trimmed();
    let is_sentence = match text.ends_with('.') {
        true if is_message => text.contains(' ') && !text.contains(['=', '[', '{', '|', '\t', '$', '#']),
        true => text.starts_with(char::is_uppercase) && is_prose(lines, at),
        false => is_message && is_prose(lines, at),
    };
    (is_sentence && !text.contains(": ")).then_some(at)
}

/// Whether a clause says plainly that something fails or is slow now.
fn is_complaint(words: &[&str]) -> bool {
    let denies_working = words.array_windows().any(|[not, verb]| {
        is_listed("not doesn't isn't stopped longer", not) && is_listed("work works working", verb)
    });
    let is_hedged = has_any(words, "if should unless when whether was were");
    let recurs = has_any(words, "problem issue error trouble happening happened")
        && has_any(words, "back again returned");
    let persists = words
        .array_windows()
        .any(|[no, change]| is_listed("no", no) && is_listed("improvement better", change))
        || has_any(words, "still") && has_any(words, "same");
    !is_hedged
        && (denies_working
            || persists
            || recurs && !has_any(words, RECOVERED)
            || has_any(words, AILING) && !has_any(words, RECOVERED))
}

/// Whether a line is a sentence or a part of one. The last line of a paragraph can be a single word.
fn is_prose(lines: &[Line], at: usize) -> bool {
    let is_worded = |line: &Line, least: usize| {
        line.text.starts_with(char::is_alphabetic)
            && !line.text.contains(['=', '[', '{', '|', '\t'])
            && !line.text.contains("   ")
            && line.text.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).count() >= least
            && parse_prompt(&line.text).is_none()
    };
    let is_sentence = lines[at].trimmed().ends_with('.') && lines[at].text.starts_with(char::is_uppercase);
    is_worded(&lines[at], if is_sentence { MIN_SENTENCE_WORDS } else { MIN_WORDS })
        || at > 0 && is_worded(&lines[at], 1) && is_worded(&lines[at - 1], MIN_WORDS)
}

fn words_of(text: &str) -> Vec<&str> {
    let bare = text.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '/'));
    bare.filter(|word| !word.is_empty()).collect()
}

fn has_any(words: &[&str], list: &str) -> bool {
    words.iter().any(|word| is_listed(list, word))
}

fn clauses(text: &str) -> Vec<String> {
    let mut marked = text.replace('’', "'").replace("? ", ". ").replace("! ", ". ");
    for contrast in CONTRASTS {
        marked = marked.replace(contrast, ". ");
    }
    marked.split(". ").map(str::to_owned).collect()
}

fn in_paragraph(text: &str) -> Vec<Concern> {
    let clauses = clauses(text);
    let troubled = clauses.iter().map(|clause| words_of(clause)).filter(|words| tells_of_trouble(words));
    troubled.flat_map(|words| in_clause(&words)).collect()
}

/// A condition is a support engineer's, as in "if the pod fails, send its log".
fn tells_of_trouble(words: &[&str]) -> bool {
    let is_denial = |at: usize| match words[at..] {
        [first, second, ..] => is_listed("no without", first) && is_listed(DENIED, second),
        _ => false,
    };
    let is_trouble =
        |at: usize| is_listed(TROUBLE, words[at]) && !is_denial(at) && !(at > 0 && is_denial(at - 1));
    let disowns = words
        .array_windows()
        .any(|[not, verb]| is_listed("not don't", not) && is_listed("use using run", verb));
    let is_condition = words.first().is_some_and(|word| is_listed("if should", word));
    let is_enclosed = has_any(words, ENCLOSURES) && !has_any(words, EXCUSED);
    let falls_short = words
        .array_windows()
        .any(|[only, verb]| is_listed("only", only) && is_listed("get gets reach see", verb));
    let has_none = disowns && has_any(words, "we i");
    !is_condition && !has_none && (is_enclosed || falls_short || (0..words.len()).any(is_trouble))
}

fn in_clause(words: &[&str]) -> Vec<Concern> {
    let mut concerns = Vec::new();
    let name_after = |list| {
        words
            .array_windows()
            .find(|[kind, name]| is_listed(list, kind) && is_name(name))
            .map(|[_, name]| *name)
    };
    if has_any(words, POD_WORDS) {
        let (namespace, name) =
            match name_after("pod called named").map(|name| name.split_once('/').ok_or(name)) {
                Some(Ok((namespace, name))) => (Some(namespace), Some(name)),
                Some(Err(name)) => (None, Some(name)),
                None => (None, None),
            };
        let spoken =
            words.array_windows().find(|[word, name]| is_listed("namespace", word) && is_namespace(name));
        let namespace = namespace.or(spoken.map(|[_, name]| *name).filter(|_| name.is_some()));
        concerns
            .push(Concern::Pod { namespace: namespace.map(str::to_owned), name: name.map(str::to_owned) });
    } else if has_any(words, CONTAINER_WORDS) {
        concerns.push(Concern::Container);
    } else {
        let host = name_after(NODE_WORDS).filter(|name| name.contains(|c: char| c.is_ascii_digit()));
        let is_evident = |word: &&&str| {
            is_name(word) && is_host_like(word) && has_machine_word(word) && !word.contains("server")
        };
        concerns.extend(
            host.or(words.iter().find(is_evident).copied()).map(|name| Concern::Node(name.to_owned())),
        );
    }
    concerns
        .extend(words.iter().filter(|word| is_data_path(word)).map(|path| Concern::Path((*path).to_owned())));
    concerns
}

/// Whether a word is a host's or a pod's name, and could not be an ordinary word.
fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && word.len() < 64
        && word.contains(|c: char| c.is_ascii_digit() || c == '-')
        && word.matches('/').count() < 2
        && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-./".contains(c))
}

fn is_namespace(word: &str) -> bool {
    !is_listed("is has and of does cannot", word)
        && word.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}

fn is_data_path(word: &str) -> bool {
    word.len() > 1
        && word.starts_with('/')
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "/-_".contains(c))
        && !SYSTEM_FOLDERS.iter().any(|folder| {
            word.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
}

#[cfg(test)]
mod tests {
    use super::{Concern, in_paragraph};

    #[test]
    fn only_what_fails_is_a_concern() {
        let pod = |name: Option<&str>| Concern::Pod { namespace: None, name: name.map(str::to_owned) };
        for (text, concerns) in [
            ("GDS works on node ash-01 but not in our Run:ai jobs. ", vec![pod(None)]),
            ("Pod by-hand is fine, while pod train-0 says Unsupported. ", vec![pod(Some("train-0"))]),
            ("The pods show no errors. Node ash-04 is slow. ", vec![Concern::Node("ash-04".into())]),
            ("GDS fails on gpu07. ", vec![Concern::Node("gpu07".into())]),
            ("In Docker we only get 2 GB/s. ", vec![Concern::Container]),
            ("We are unable to get it going under Run:ai. ", vec![pod(None)]),
            (
                "The pod train-0 in namespace ml cannot use GDS. ",
                vec![Concern::Pod { namespace: Some("ml".into()), name: Some("train-0".into()) }],
            ),
            ("Reads from /scratch are slow. ", vec![Concern::Path("/scratch".into())]),
            ("There is no /dev/nvidia-fs0 under Docker. ", vec![Concern::Container]),
            ("Inside the pod gdscheck prints this ", vec![pod(None)]),
            ("We do not use containers. This is bare metal, outside any pod. ", vec![]),
            ("If the pod fails, send its log. Our pods work. ", vec![]),
        ] {
            assert_eq!(in_paragraph(text), concerns, "{text}");
        }
    }
}
