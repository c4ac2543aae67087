//! What mail, terminals and copying by hand do to a file.

use super::File;
use crate::dice::Dice;
use crate::render::{Line, State};

/// How many characters of a line's start are enough to tell what kind of line it is.
const RECOGNISABLE: usize = 14;

#[derive(Clone, Copy)]
enum Cut {
    /// The file starts late, as when the terminal's scrollback ran out.
    Head,
    /// The file ends early.
    Tail,
    /// One command's output ends early, and the session goes on.
    Output,
}

/// Damages about a third of the files. With `keep_a_prompt`, a command is always left.
pub fn maybe(file: &mut File, keep_a_prompt: bool, dice: &mut Dice) {
    file.wrapped = dice.chance(12);
    if file.blocks.is_empty() || !dice.chance(25) {
        return;
    }
    let block = dice.below(file.blocks.len());
    match dice.pick(&[Cut::Head, Cut::Tail, Cut::Output]) {
        Cut::Head if keep_a_prompt && block + 1 == file.blocks.len() => {}
        Cut::Head => {
            file.blocks.drain(..block);
            file.blocks[0].command = None;
            lose_start(&mut file.blocks[0].output, dice);
        }
        Cut::Tail => {
            file.blocks.truncate(block + 1);
            lose_end(&mut file.blocks[block].output, dice);
        }
        Cut::Output => lose_end(&mut file.blocks[block].output, dice),
    }
}

/// Where to cut. Half of the cuts aim at a marked line, since most others would change nothing.
fn victim(lines: &[Line], dice: &mut Dice) -> Option<usize> {
    let aim = lines.iter().any(|line| !line.marks.is_empty()) && dice.chance(50);
    let candidates: Vec<usize> = (0..lines.len()).filter(|&at| !aim || !lines[at].marks.is_empty()).collect();
    (!candidates.is_empty()).then(|| dice.pick(&candidates))
}

/// A place inside a line, if it is to be cut at all. Half are inside a number, because what is left of
/// a number still reads as one. All rendered text is ASCII, so any offset is a character boundary.
fn offset(text: &str, dice: &mut Dice) -> Option<usize> {
    if text.len() < 2 || dice.chance(35) {
        return None;
    }
    let in_numbers: Vec<usize> =
        (1..text.len()).filter(|&at| text.as_bytes()[at - 1..=at].iter().all(u8::is_ascii_digit)).collect();
    Some(if !in_numbers.is_empty() && dice.chance(50) {
        dice.pick(&in_numbers)
    } else {
        1 + dice.below(text.len() - 1)
    })
}

fn lose_start(lines: &mut Vec<Line>, dice: &mut Dice) {
    let Some(first) = victim(lines, dice) else { return };
    lines.drain(..first);
    if let Some(at) = offset(&lines[0].text, dice) {
        lines[0].text.drain(..at);
        lines[0].state = State::Scrap;
    }
}

fn lose_end(lines: &mut Vec<Line>, dice: &mut Dice) {
    let Some(last) = victim(lines, dice) else { return };
    lines.truncate(last + 1);
    if let Some(at) = offset(&lines[last].text, dice) {
        lines[last].text.truncate(at);
        lines[last].state = if at >= RECOGNISABLE { State::Beginning } else { State::Scrap };
    }
}
