//! Changes to a bundle that mean nothing, and so must change no verdict.

use super::Bundle;
use crate::dice::Dice;
use crate::render::{Block, Line, hour_and_minute, plain};
use crate::world::Tick;

/// Words that name no artifact, no machine and no order.
const STEMS: [&str; 10] =
    ["a", "zz", "out", "paste", "notes", "untitled", "capture", "misc", "Document", "attachment"];

/// One disguise or the other, with its name for the report of a failure.
pub fn any(bundle: &Bundle, dice: &mut Dice) -> (&'static str, Bundle) {
    let has_a_command =
        bundle.files.iter().flat_map(|file| &file.blocks).any(|block| block.command.is_some());
    let weight_of_renaming = if bundle.files.len() > 1 { 60 } else { 15 };
    if !has_a_command || dice.chance(weight_of_renaming) {
        ("renamed", renamed(bundle, dice))
    } else {
        ("with harmless commands", with_harmless_commands(bundle, dice))
    }
}

/// The same files in another order, under other names. "Before" and "after" stay, for they mean something.
pub fn renamed(bundle: &Bundle, dice: &mut Dice) -> Bundle {
    let mut bundle = bundle.clone();
    dice.shuffle(&mut bundle.files);
    let shared = dice.pick(&STEMS);
    for (index, file) in bundle.files.iter_mut().enumerate() {
        // Letters keep the names distinct. Numbers would too, but might be read as an order.
        let letters = [index % 26, index / 26].map(|digit| char::from(b'a' + digit as u8));
        file.stem = match file.order {
            Some(_) => format!("{shared}_q{}", char::from(b'a' + file.node as u8)),
            None => format!("{}_x{}{}", dice.pick(&STEMS), letters[0], letters[1]),
        };
    }
    bundle
}

/// The same sessions with idle commands in them. Each goes right before another command: anywhere
/// else it would claim output that has lost its own command, or hide that a file ends in mid-line.
fn with_harmless_commands(bundle: &Bundle, dice: &mut Dice) -> Bundle {
    let mut bundle = bundle.clone();
    for file in &mut bundle.files {
        for at in (0..file.blocks.len()).rev() {
            if file.blocks[at].command.is_some() && dice.chance(40) {
                file.blocks.insert(at, harmless(file.blocks[at].tick, dice));
            }
        }
    }
    bundle
}

fn harmless(tick: Tick, dice: &mut Dice) -> Block {
    let uptime = format!(" {}:00 up  3:12,  2 users,  load average: 0.41, 0.37, 0.30", hour_and_minute(tick));
    let (command, output) = dice.pick(&[
        ("uptime", uptime.as_str()),
        ("ls", "cufile.log  results  trainer"),
        ("pwd", "/root"),
        ("whoami", "root"),
        ("cp cufile.log /tmp/", ""),
        ("cp /etc/cufile.json /tmp/cufile.json.bak", ""),
        ("mkdir -p results", ""),
        ("sleep 5", ""),
    ]);
    Block { tick, ..Block::new(Line::new(command), plain(output).collect()) }
}
