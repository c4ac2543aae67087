//! Gathers what one input holds. Small members are parsed by any idle thread while the archive is unpacked further.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::member::{self, Contents, Taken};
use super::relapse::Complaint;
use super::{Error, Ingested, Input, Progress, Source};
use crate::artifacts::log::MessageSet;
use crate::artifacts::{Concern, layout};
use crate::bundle::{self, Naming, Unreadable, Visitor};
use crate::placement::{Member, Placed};
use crate::source::{FileName, Problem, Timestamp};

/// Past this many bytes that wait to be parsed, the thread that unpacks parses too.
const MAX_WAITING: usize = 2 << 20;
/// About what a waiting member costs beside its text.
const OVERHEAD: usize = 512;

/// What the threads share.
struct Gathered<'a> {
    round: u32,
    naming: Naming<'a>,
    messages: &'a MessageSet,
    progress: Progress<'a>,
    found: Mutex<Ingested>,
    /// Each file with its place in the input. A tar can hold two of one name, and their order must not depend on timing.
    files: Mutex<Vec<(usize, FileName, Box<Contents>)>>,
    taken: AtomicUsize,
    waiting: AtomicUsize,
}

struct Sink<'a, 'g> {
    gathered: &'g Gathered<'g>,
    tasks: &'a rayon::Scope<'g>,
}

/// Reads one input of some round.
pub fn read(
    input: &Input,
    round: u32,
    naming: Naming,
    messages: &MessageSet,
    progress: Progress,
) -> Result<Ingested, Error> {
    let found = Mutex::new(Ingested { is_blank: true, ..Ingested::default() });
    let (files, taken, waiting) = Default::default();
    let gathered = Gathered { round, naming, messages, progress, found, files, taken, waiting };
    rayon::in_place_scope(|tasks| {
        let sink = Sink { gathered: &gathered, tasks };
        match &input.source {
            Source::Path(path) => {
                bundle::read_path(path, naming, &sink).map_err(|error| Error::unreadable(path, error))?
            }
            Source::Bytes(bytes) => bundle::read_stream(&mut &bytes[..], naming, &sink),
            Source::Stdin => bundle::read_stream(&mut io::stdin().lock(), naming, &sink),
        }
        Ok::<(), Error>(())
    })?;
    Ok(gathered.finish())
}

impl Gathered<'_> {
    fn member(&self, path: FileName, has_content: bool) -> Member {
        Member { path, round: self.round, prefixed: self.naming.prefixed, has_content }
    }

    fn add(&self, change: impl FnOnce(&mut Ingested)) {
        change(&mut self.found.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn add_file(&self, place: usize, path: FileName, mut contents: Contents) {
        // A bundle can have a log for each of thousands of processes, and each has one artifact.
        contents.parsed.artifacts.shrink_to_fit();
        self.files.lock().unwrap_or_else(PoisonError::into_inner).push((place, path, Box::new(contents)));
    }

    fn finish(mut self) -> Ingested {
        let mut found = std::mem::take(self.found.get_mut().unwrap_or_else(PoisonError::into_inner));
        let mut files = std::mem::take(self.files.get_mut().unwrap_or_else(PoisonError::into_inner));
        files.sort_unstable_by_key(|(place, ..)| *place);
        found
            .artifacts
            .reserve_exact(files.iter().map(|(.., contents)| contents.parsed.artifacts.len()).sum());
        let round = self.round;
        found.members.reserve_exact(files.len());
        for (_, path, contents) in files {
            let Contents { parsed, is_whole_text, is_blank, fingerprint } = *contents;
            let placed = |artifact| Placed { artifact, round, earliest_round: round };
            let complaint = |letter| Complaint { round, file: path.clone(), letter };
            found.artifacts.extend(parsed.artifacts.into_iter().map(placed));
            found.concerns.extend(parsed.concerns);
            found.complaints.extend(parsed.complaints.into_iter().map(complaint));
            found.problems.extend(parsed.problems);
            found.fingerprints.insert(path.clone(), fingerprint);
            found.members.push(self.member(path, is_whole_text));
            found.is_blank &= is_blank;
        }
        found
    }
}

impl Visitor for Sink<'_, '_> {
    fn wants(&self, path: &str) -> bool {
        layout::is_wanted(path)
    }

    fn file(&self, path: &str, content: &mut dyn Read) -> io::Result<()> {
        let (path, gathered) = (FileName::from(path), self.gathered);
        let place = gathered.taken.fetch_add(1, Relaxed);
        let (taken, error) = member::take(&path, content, gathered.messages);
        match taken {
            Taken::Read(contents) => gathered.add_file(place, path, contents),
            Taken::Held(held) => {
                let size = held.size() + OVERHEAD;
                let has_room = gathered.waiting.fetch_add(size, Relaxed) + size <= MAX_WAITING;
                let parse = move || {
                    let contents = held.parse(&path, gathered.messages);
                    gathered.waiting.fetch_sub(size, Relaxed);
                    gathered.add_file(place, path, contents);
                };
                if has_room { self.tasks.spawn(|_| parse()) } else { parse() }
            }
        }
        error.map_or(Ok(()), Err)
    }

    fn link(&self, path: &str, target: &str) {
        if self.wants(path) {
            self.gathered.add(|found| found.links.push((path.to_owned(), target.to_owned())));
        }
    }

    fn folder(&self, path: &str) {
        // The members of the only input do not start with its name, so it is no sibling of theirs.
        let is_input =
            !self.gathered.naming.prefixed && path.strip_suffix("!/") == Some(self.gathered.naming.name);
        if !is_input && self.wants(path) {
            self.gathered.add(|found| found.members.push(self.gathered.member(path.into(), false)));
        }
    }

    fn message(&self, prefix: &str, sent: Option<i64>, subject: &str) {
        self.gathered.add(|found| {
            found.concerns.extend(Concern::in_subject(subject));
            found.mails.extend(sent.map(|sent| (prefix.to_owned(), Timestamp::from_unix(sent))))
        });
    }

    fn unreadable(&self, path: &str, _why: Unreadable) {
        self.gathered.add(|found| _ = found.unreadable.insert(path.to_owned()));
    }

    fn problem(&self, problem: Problem) {
        self.gathered.add(|found| found.problems.push(problem));
    }

    fn progress(&self, bytes: u64) {
        (self.gathered.progress)(bytes);
    }
}
