//! YAML and JSON as a tree of text that remembers its lines.
//!
//! The tree is built from parser events rather than through serde, so that a document which is
//! cut off still yields what came before the cut, and a list of 5,000 pods is handed over one
//! pod at a time.

use std::collections::HashMap;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

use crate::artifacts::Reader;
use crate::sections::Line;
use crate::source::{Seen, Span};

const MAX_DEPTH: usize = 128;
/// How many nodes aliases may add to one document.
const ALIAS_BUDGET: usize = 100_000;

#[derive(Debug, Clone, Default)]
pub struct Node {
    key: String,
    /// An index into the lines that were parsed.
    line: usize,
    /// Empty for a collection and for null.
    text: String,
    children: Vec<Node>,
}

/// Why a document was not read to its end.
pub enum Stop {
    Syntax { line: usize },
    Limit { line: usize, reason: &'static str },
}

struct Frame {
    node: Node,
    is_map: bool,
    next_key: Option<(String, usize)>,
    anchor: usize,
}

/// Calls `visit` with each item of a list document, and then with the document less its items.
/// The flag is false for an object that was cut off.
pub fn parse(text: &str, mut visit: impl FnMut(&Node, bool)) -> Result<(), Stop> {
    let mut stack: Vec<Frame> = Vec::new();
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let mut budget = ALIAS_BUDGET;
    let mut line = 0;
    for event in Parser::new_from_str(text) {
        let Ok((event, span)) = event else {
            while let Some(frame) = stack.pop() {
                attach(&mut stack, frame.node, &mut |node| visit(node, false));
            }
            let is_deep = event.is_err_and(|error| {
                error.to_string().contains("recursion") || error.to_string().contains("nesting")
            });
            return Err(if is_deep {
                Stop::Limit { line, reason: "it is nested more than 128 deep" }
            } else {
                Stop::Syntax { line }
            });
        };
        line = span.start.line().saturating_sub(1);
        let is_map = matches!(event, Event::MappingStart { .. });
        let (mut node, anchor) = match event {
            Event::MappingStart { anchor_id: anchor, .. }
            | Event::SequenceStart { anchor_id: anchor, .. } => {
                if stack.len() >= MAX_DEPTH {
                    return Err(Stop::Limit { line, reason: "it is nested more than 128 deep" });
                }
                let (key, line) =
                    stack.last_mut().and_then(|frame| frame.next_key.take()).unwrap_or((String::new(), line));
                stack.push(Frame {
                    node: Node { key, line, ..Node::default() },
                    is_map,
                    next_key: None,
                    anchor,
                });
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => match stack.pop() {
                Some(frame) => (frame.node, frame.anchor),
                None => continue,
            },
            Event::Scalar { value, style, anchor_id, .. } => {
                if let Some(frame) = stack.last_mut().filter(|frame| frame.is_map && frame.next_key.is_none())
                {
                    frame.next_key = Some((value.into_owned(), line));
                    continue;
                }
                let is_null = matches!(style, ScalarStyle::Plain { .. }) && matches!(&*value, "null" | "~");
                (
                    Node {
                        line,
                        text: if is_null { String::new() } else { value.into_owned() },
                        ..Node::default()
                    },
                    anchor_id,
                )
            }
            Event::Alias { anchor_id, .. } => {
                (anchors.get(&anchor_id).cloned().unwrap_or_default(), usize::MAX)
            }
            _ => continue,
        };
        if let Some((key, _)) = stack.last_mut().and_then(|frame| frame.next_key.take()) {
            node.key = key;
        }
        if anchor != 0 {
            budget = budget
                .checked_sub(node.size())
                .ok_or(Stop::Limit { line, reason: "its aliases expand too far" })?;
            anchors.insert(anchor, node.clone());
        }
        attach(&mut stack, node, &mut |node| visit(node, true));
    }
    Ok(())
}

fn attach(stack: &mut [Frame], node: Node, visit: &mut dyn FnMut(&Node)) {
    match stack {
        [] | [Frame { is_map: false, .. }] => visit(&node),
        [_, list] if list.node.key == "items" => visit(&node),
        // Its keys repeat the names of variables.
        _ if node.key == "managedFields" => {}
        [.., parent] if node.key == "<<" => parent.node.children.extend(node.children),
        [.., parent] => parent.node.children.push(node),
    }
}

impl Node {
    fn size(&self) -> usize {
        1 + self.text.len() / 64 + self.children.iter().map(Node::size).sum::<usize>()
    }

    /// The child with this exact key, which may hold dots.
    pub fn child(&self, key: &str) -> Option<&Node> {
        self.children.iter().rev().find(|child| child.key == key)
    }

    /// The node at a dotted path.
    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, Node::child)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn children(&self) -> &[Node] {
        &self.children
    }

    pub fn list(&self, path: &str) -> &[Node] {
        self.at(path).map_or(&[], Node::children)
    }

    pub fn value(&self) -> &str {
        &self.text
    }

    /// The text at a path, unless it is empty or was masked by a collector.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.at(path).map(Node::value).filter(|text| !text.is_empty() && *text != "***HIDDEN***")
    }

    pub fn string(&self, path: &str) -> Option<String> {
        self.text(path).map(str::to_owned)
    }
}

/// Turns nodes into evidence.
pub struct Citer<'a, 'r> {
    pub lines: &'a [&'a Line<'a>],
    pub out: &'a mut Reader<'r>,
}

impl<'a> Citer<'a, '_> {
    /// The line on which a node starts, and those after it.
    pub fn lines_from(&self, node: &Node) -> &'a [&'a Line<'a>] {
        &self.lines[node.line.min(self.lines.len() - 1)..]
    }

    /// Cites a node's key and value, and nothing else that shares their line.
    pub fn span(&mut self, node: &Node) -> Span {
        let line = self.lines[node.line.min(self.lines.len() - 1)];
        let (key, value) = (&node.key[..], &node.text[..]);
        let quote = if line.raw.len()
            <= key.len() + value.len() + 8 + (line.raw.len() - line.raw.trim_start().len())
        {
            line.raw.to_string()
        } else {
            // Searching a minified document once for each value would take quadratic time.
            let head = &line.raw[..line.raw.floor_char_boundary(64 << 10)];
            let after_key = head.find(key).map(|at| &head[at + key.len()..]);
            let shown = [
                Some(key).filter(|_| after_key.is_some()),
                Some(value).filter(|_| after_key.unwrap_or(head).contains(value)),
            ];
            let shown: Vec<&str> = shown.into_iter().flatten().filter(|part| !part.is_empty()).collect();
            format!(
                "… {} …",
                if shown.is_empty() {
                    head.trim_start().get(..1).unwrap_or("").to_owned()
                } else {
                    shown.join(" … ")
                }
            )
        };
        self.out.quote(line.number, &quote)
    }

    pub fn seen<T>(&mut self, node: &Node, value: T) -> Seen<T> {
        Seen { value, span: self.span(node) }
    }

    pub fn string(&mut self, node: &Node, path: &str) -> Option<Seen<String>> {
        Some(self.seen(node.at(path)?, node.string(path)?))
    }

    pub fn parsed<T: std::str::FromStr>(&mut self, node: &Node, path: &str) -> Option<Seen<T>> {
        let value = node.text(path)?.to_ascii_lowercase().parse().ok()?;
        Some(self.seen(node.at(path)?, value))
    }

    pub fn strings(&mut self, node: &Node, path: &str) -> Vec<Seen<String>> {
        node.list(path).iter().map(|item| self.seen(item, item.text.clone())).collect()
    }
}
