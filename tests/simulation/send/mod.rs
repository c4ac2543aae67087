//! What the customer makes of the sessions: which parts go into which files, and under what names.

mod damage;
pub mod disguise;
mod pack;

use crate::dice::Dice;
use crate::render::{Block, Mark};
use crate::world::{Node, Plot, World};

#[derive(Clone)]
pub struct Bundle {
    pub files: Vec<File>,
    pub packing: Packing,
    /// A further node whose collection failed, and left an archive of no bytes.
    pub lost_node: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Flat,
    FolderPerNode,
    ArchivePerNode,
    /// A folder, and beside it the archive that it was unpacked from.
    ArchiveBesideItself,
}

#[derive(Clone)]
pub struct File {
    /// An index into the world's nodes.
    pub node: usize,
    /// The part of the name that means nothing.
    pub stem: String,
    pub order: Option<Order>,
    /// Files of a node with the same number are in a known order. Nothing orders the others.
    pub timeline: usize,
    pub prompt: Prompt,
    pub blocks: Vec<Block>,
    pub wrapped: bool,
    /// Whether it is also there as `NAME (1).txt`.
    pub repeated: bool,
}

/// A word in a file's name that gives an order. The customer never lies with it.
#[derive(Clone, Copy)]
pub enum Order {
    Before,
    After,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    Host,
    Dollar,
}

#[derive(Clone, Copy)]
enum Layout {
    Transcript,
    /// Two stretches of the session, with nothing to say which came first.
    Unordered,
    BeforeAndAfter,
    FilePerCommand,
}

/// The bundle that the customer sends. A whole proof is sent whole.
pub fn bundle(world: &World, dice: &mut Dice) -> Bundle {
    let whole = world.plot == Plot::WholeProof;
    // Only the prompts tell nodes apart, so with several nodes every file keeps one that names its host.
    let several = world.nodes.len() > 1;
    let mut files = Vec::new();
    for (index, node) in world.nodes.iter().enumerate() {
        let prompt = if several || dice.chance(50) { Prompt::Host } else { Prompt::Dollar };
        let blank = File {
            node: index,
            stem: String::new(),
            order: None,
            timeline: 0,
            prompt,
            blocks: Vec::new(),
            wrapped: false,
            repeated: false,
        };
        files.extend(files_of(node, &blank, whole, several, dice));
    }
    for file in &mut files {
        if !whole {
            damage::maybe(file, several, dice);
        }
        file.repeated = dice.chance(6);
    }
    let per_node = if several { 4 } else { 1 };
    let packing = dice.weighted(&[
        (8, Packing::Flat),
        (per_node, Packing::FolderPerNode),
        (per_node, Packing::ArchivePerNode),
        (1, Packing::ArchiveBesideItself),
    ]);
    let lost_node = !whole && packing == Packing::ArchivePerNode && dice.chance(25);
    disguise::renamed(&Bundle { files, packing, lost_node }, dice)
}

/// Divides what is sent of one node's session among files that start as `blank`.
fn files_of(node: &Node, blank: &File, whole: bool, several: bool, dice: &mut Dice) -> Vec<File> {
    let forgotten = if whole { 0 } else { dice.pick(&[0, 0, 10, 30]) };
    let blocks: Vec<Block> = node.session.iter().filter(|_| !dice.chance(forgotten)).cloned().collect();
    let in_two = usize::from(!whole && blocks.len() > 1);
    let layout = dice.weighted(&[
        (11, Layout::Transcript),
        (3 * in_two, Layout::Unordered),
        (2 * in_two, Layout::BeforeAndAfter),
        (5 * usize::from(!whole || node.separable), Layout::FilePerCommand),
    ]);
    match layout {
        Layout::Transcript => vec![File { blocks, ..blank.clone() }],
        Layout::Unordered => {
            let [first, second] = split(blocks, blank, dice);
            vec![first, File { timeline: 1, ..second }]
        }
        Layout::BeforeAndAfter => {
            let [first, second] = split(blocks, blank, dice);
            vec![File { order: Some(Order::Before), ..first }, File { order: Some(Order::After), ..second }]
        }
        Layout::FilePerCommand => {
            let ordered = brackets_every_run(&blocks) && (whole || dice.chance(70));
            file_per_command(blocks, blank, ordered, !several && !whole && dice.chance(40))
        }
    }
}

fn split(mut blocks: Vec<Block>, blank: &File, dice: &mut Dice) -> [File; 2] {
    let rest = blocks.split_off(1 + dice.below(blocks.len() - 1));
    [blocks, rest].map(|blocks| File { blocks, ..blank.clone() })
}

fn is_reading(block: &Block) -> bool {
    block.has(|mark| matches!(mark, Mark::Counts(..)))
}

/// Whether two readings could honestly be called "before" and "after": they are the only two, every
/// run lies between them, and nothing else touches the counters.
fn brackets_every_run(blocks: &[Block]) -> bool {
    let readings: Vec<&Block> = blocks.iter().filter(|block| is_reading(block)).collect();
    let [before, after] = readings[..] else { return false };
    blocks.iter().all(|block| {
        let outside = !(before.tick..after.tick).contains(&block.tick);
        !block.has(|mark| match mark {
            Mark::Reset | Mark::CountingSwitched => true,
            Mark::Launch(_) => outside,
            _ => false,
        })
    })
}

/// A file for each command. With `ordered` the two readings are named "before" and "after", which
/// puts the tests between them. With `redirected` a file holds the output alone.
fn file_per_command(blocks: Vec<Block>, blank: &File, ordered: bool, redirected: bool) -> Vec<File> {
    let mut orders = [Order::Before, Order::After].into_iter();
    let mut files = Vec::new();
    for (index, mut block) in blocks.into_iter().enumerate() {
        let order = if ordered && is_reading(&block) { orders.next() } else { None };
        let bracketed = order.is_some() || (ordered && block.has(|mark| matches!(mark, Mark::Result(_))));
        if redirected {
            block.command = None;
        }
        if block.lines().next().is_some() {
            files.push(File {
                order,
                timeline: if bracketed { 0 } else { index + 1 },
                blocks: vec![block],
                ..blank.clone()
            });
        }
    }
    files
}
