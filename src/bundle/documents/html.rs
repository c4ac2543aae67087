//! The text of a saved web page or of an HTML mail, as a browser would show it.

use std::io;

use encoding_rs::{Encoding, WINDOWS_1252};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::flow::Flow;
use super::styles::Styles;
use super::{Document, kind, mime};
use crate::bundle::Unreadable;

/// Elements that begin and end a line.
const BLOCKS: &str = "address article aside blockquote body caption center dd details div dl dt fieldset \
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html li listing main nav ol p pre section \
    summary table textarea ul xmp";
/// Elements that have no end tag.
const VOID: &str = "area base br col embed hr img input link meta param source track wbr";
/// Elements whose text is not part of the page. A button's label would stick to the code beside it.
const UNSHOWN: &str = "button iframe noscript script select style svg template title";
/// An end tag is looked for among the open elements, so their number bounds the time for each.
const MAX_OPEN: usize = 256;

/// What a page shows.
pub struct Page {
    pub title: String,
    pub text: String,
    /// Whether it embeds a picture that may show output.
    pub has_screenshot: bool,
}

/// Reads a file that is a web page.
pub(super) fn read(document: &Document, bytes: &[u8]) -> io::Result<()> {
    let page = parse(&decode(bytes), Styles::default());
    if page.has_screenshot {
        document.name_unread(document.nest.name, Unreadable::Picture);
    }
    document.titled_body(&page.title, &page.text)
}

/// Decodes a page by its byte order mark, as UTF-8, or else by the character set that it names.
pub fn decode(bytes: &[u8]) -> String {
    let declared = || {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
        let label = head.split_once("charset=")?.1.trim_start_matches(['"', '\'']);
        let label = label.split(['"', '\'', '>', ' ', ';', '/']).next()?;
        Some(Encoding::for_label(label.as_bytes())?.output_encoding())
    };
    let encoding = if str::from_utf8(bytes).is_ok() { Some(encoding_rs::UTF_8) } else { declared() };
    encoding.unwrap_or(WINDOWS_1252).decode(bytes).0.into_owned()
}

/// Lays out a page. `styles` holds what its separate style sheets say.
pub fn parse(html: &str, styles: Styles) -> Page {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut layout = Layout { styles, ..Layout::default() };
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => layout.start(&tag),
            Token::EndTag(tag) => layout.close(&String::from_utf8_lossy(&tag.name), ""),
            Token::String(text) => layout.text(&String::from_utf8_lossy(&text.value)),
            _ => {}
        }
    }
    layout.close_from(0);
    Page { title: layout.title, text: layout.flow.finish(), has_screenshot: layout.has_screenshot }
}

struct Element {
    name: String,
    keeps_space: bool,
    is_shown: bool,
}

#[derive(Default)]
struct Layout {
    flow: Flow,
    open: Vec<Element>,
    styles: Styles,
    title: String,
    has_screenshot: bool,
    /// Whether white space waits to become one space, should the line go on.
    has_gap: bool,
    /// Whether a tag has just broken the line, so that a line feed after it only formats the source.
    is_after_break: bool,
}

impl Layout {
    fn start(&mut self, tag: &StartTag<()>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |name: &str| {
            tag.attributes
                .get(name.as_bytes())
                .map(|value| String::from_utf8_lossy(&value.value))
                .unwrap_or_default()
        };
        let parent = self.open.last();
        let is_shown = parent.is_none_or(|parent| parent.is_shown) && !is_among(UNSHOWN, &name);
        // A tag that is left open ends where the next of its kind begins.
        match &name[..] {
            "tr" => self.close("tr", "table"),
            "td" | "th" => ["td", "th"].iter().for_each(|cell| self.close(cell, "tr")),
            "p" | "li" if parent.is_some_and(|parent| parent.name == name) => self.close(&name, ""),
            _ => {}
        }
        let is_pushed = !tag.self_closing && !is_among(VOID, &name) && self.open.len() < MAX_OPEN;
        match &name[..] {
            _ if !is_shown => {}
            "br" => self.flow.push("\n"),
            "img" => self.has_screenshot |= embeds_screenshot(&attribute("src")),
            "blockquote" if is_pushed => self.flow.open_quote(),
            "table" => self.flow.open_table(),
            "tr" if is_pushed => self.flow.open_row(),
            "td" | "th" => self.flow.open_cell(),
            _ if is_among(BLOCKS, &name) => self.flow.end_line(),
            _ => {}
        }
        self.is_after_break = name == "br" || is_among(BLOCKS, &name);
        if is_pushed {
            let own = self.styles.keeps_space(&name, &attribute("class"), &attribute("style"));
            let keeps_space = own.unwrap_or(self.open.last().is_some_and(|parent| parent.keeps_space));
            self.open.push(Element { name, keeps_space, is_shown });
        }
    }

    /// Closes the innermost element called `name`, unless one called `boundary` is further in.
    fn close(&mut self, name: &str, boundary: &str) {
        let found = self.open.iter().rposition(|element| element.name == name || element.name == boundary);
        match found.filter(|at| self.open[*at].name == name) {
            Some(at) => self.close_from(at),
            None if is_among(BLOCKS, name) => self.flow.end_line(),
            None => {}
        }
        self.is_after_break = is_among(BLOCKS, name);
    }

    fn close_from(&mut self, depth: usize) {
        for element in self.open.drain(depth..).rev().filter(|element| element.is_shown) {
            match &element.name[..] {
                "blockquote" => self.flow.close_quote(),
                "tr" => self.flow.close_row(),
                name if is_among(BLOCKS, name) => self.flow.end_line(),
                _ => {}
            }
        }
    }

    fn text(&mut self, text: &str) {
        let is_after_break = std::mem::take(&mut self.is_after_break);
        match self.open.last() {
            Some(element) if element.name == "style" => self.styles.learn(text),
            Some(element) if element.name == "title" && self.title.is_empty() => self.title = text.to_owned(),
            Some(element) if !element.is_shown => {}
            Some(element) if !element.keeps_space => self.collapse(text),
            // Text outside every element keeps its lines, since it may be output that follows a page.
            _ => self.show(text.strip_prefix('\n').filter(|_| is_after_break).unwrap_or(text)),
        }
    }

    /// Adds text in which any run of white space is one space.
    fn collapse(&mut self, text: &str) {
        for (at, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            self.has_gap |= at > 0;
            if !word.is_empty() {
                self.show(word);
            }
        }
    }

    fn show(&mut self, text: &str) {
        if std::mem::take(&mut self.has_gap) && !self.flow.is_at_line_start() {
            self.flow.push(" ");
        }
        self.flow.push(text);
    }
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// Whether the address of a picture is the picture itself, and that may show output.
fn embeds_screenshot(address: &str) -> bool {
    let data = address.strip_prefix("data:image/").and_then(|rest| rest.split_once(";base64,"));
    data.is_some_and(|(format, data)| {
        !format.starts_with("svg") && kind::may_be_screenshot(&mime::base64(data.as_bytes()))
    })
}
