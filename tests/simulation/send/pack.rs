//! Turns a bundle into text, and into the archive that is analysed.

use super::{Bundle, File, Order, Packing, Prompt};
use crate::render::State;
use crate::world::World;

const COLUMNS: usize = 80;

/// A path in an archive, and its content.
type Member = (String, Vec<u8>);

impl File {
    /// Its name without the extension.
    fn title(&self) -> String {
        match self.order {
            None => self.stem.clone(),
            Some(Order::Before) => format!("{}-before", self.stem),
            Some(Order::After) => format!("{}-after", self.stem),
        }
    }

    fn text(&self, world: &World) -> String {
        let prompt = match self.prompt {
            Prompt::Host => format!("root@{}:~# ", world.nodes[self.node].host),
            Prompt::Dollar => "$ ".to_owned(),
        };
        let mut text = String::new();
        for block in &self.blocks {
            if let Some(command) = &block.command {
                self.write_line(&format!("{prompt}{}", command.text), &mut text);
            }
            for line in &block.output {
                self.write_line(&line.text, &mut text);
            }
        }
        // A file that is cut in mid-line has no newline at its end.
        if self
            .blocks
            .last()
            .and_then(|block| block.output.last())
            .is_some_and(|line| line.state != State::Whole)
        {
            text.pop();
        }
        text
    }

    fn write_line(&self, mut line: &str, text: &mut String) {
        while self.wrapped && line.len() > COLUMNS {
            let (row, rest) = line.split_at(COLUMNS);
            text.extend([row, "\n"]);
            line = rest;
        }
        text.extend([line, "\n"]);
    }
}

impl Bundle {
    /// The tar archive that the customer uploads.
    pub fn archive(&self, world: &World) -> Vec<u8> {
        let mut members = Vec::new();
        match self.packing {
            Packing::Flat => members = self.members(world, None, ""),
            Packing::ArchiveBesideItself => {
                members = self.members(world, None, "case/");
                members.push(("case.tar".to_owned(), tar(&members)));
            }
            Packing::FolderPerNode => {
                for (index, node) in world.nodes.iter().enumerate() {
                    members.extend(self.members(world, Some(index), &format!("{}/", node.host)));
                }
            }
            Packing::ArchivePerNode => {
                for (index, node) in world.nodes.iter().enumerate() {
                    members.push((format!("{}.tar", node.host), tar(&self.members(world, Some(index), ""))));
                }
            }
        }
        if self.lost_node {
            members.push(("gpu-09.tar".to_owned(), Vec::new()));
        }
        tar(&members)
    }

    /// The files of one node or of all, with their copies, in `folder`.
    fn members(&self, world: &World, node: Option<usize>, folder: &str) -> Vec<Member> {
        let mut members = Vec::new();
        for file in self.files.iter().filter(|file| node.is_none_or(|node| node == file.node)) {
            let (title, text) = (file.title(), file.text(world).into_bytes());
            if file.repeated {
                members.push((format!("{folder}{title} (1).txt"), text.clone()));
            }
            members.push((format!("{folder}{title}.txt"), text));
        }
        members
    }

    /// Every file under its name, for the report of a failure.
    pub fn listing(&self, world: &World) -> String {
        let mut listing = format!("packing: {:?}, lost node: {}\n", self.packing, self.lost_node);
        for file in &self.files {
            let copy = if file.repeated { ", and a copy" } else { "" };
            let (title, host, text) = (file.title(), &world.nodes[file.node].host, file.text(world));
            listing += &format!("==> {title}.txt (of {host}{copy}) <==\n{}\n", text.trim_end_matches('\n'));
        }
        listing
    }
}

fn tar(members: &[Member]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, content) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, path, content.as_slice()).expect("the path fits in a tar header");
    }
    archive.into_inner().expect("writing to memory cannot fail")
}
