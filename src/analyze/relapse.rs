//! Finds a complaint that is later than all the output of a case. That output then shows only how things were.

use std::collections::BTreeMap;

use super::rounds::of_envelope;
use crate::placement::Placed;
use crate::sections::Letter;
use crate::source::{FileName, Timestamp};

/// A message whose prose says that something fails or is slow.
pub struct Complaint {
    /// The round that the user gave its input.
    pub round: u32,
    pub file: FileName,
    pub letter: Letter,
}

/// Whether any complaint is known to be later than every artifact. The artifacts' rounds must still be those that
/// the user gave. `mails` has the time of each mail by the prefix of its members.
pub fn is_reported(
    complaints: &[Complaint],
    artifacts: &[Placed],
    mails: &BTreeMap<String, Timestamp>,
) -> bool {
    let sent = |file: &str, letter: Letter| {
        letter.sent.or_else(|| of_envelope(file, mails).filter(|_| letter.age == 0))
    };
    let follows = |complaint: &Complaint, placed: &Placed| {
        let origin = &placed.artifact.origin;
        if complaint.round != placed.round {
            complaint.round > placed.round
        } else if complaint.file == origin.file {
            (complaint.letter.age, false) < (origin.letter.age, origin.letter.is_past)
        } else {
            let seen = sent(&origin.file, origin.letter).or_else(|| of_envelope(&origin.file, mails));
            seen.is_some() && sent(&complaint.file, complaint.letter) > seen
        }
    };
    let is_latest = |complaint| artifacts.iter().all(|placed| follows(complaint, placed));
    !artifacts.is_empty() && complaints.iter().any(is_latest)
}
