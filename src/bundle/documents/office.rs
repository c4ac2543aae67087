//! The files of word processors: Word's .docx and OpenDocument's .odt, which are zips of XML.

use std::io::{self, BufReader, Read, Seek};

use quick_xml::events::{BytesRef, BytesStart, Event};
use zip::ZipArchive;

use super::flow::Flow;
use super::{Document, MAX_DOCUMENT, damage};
use crate::bundle::Unreadable;
use crate::bundle::archive::refusal;
use crate::bundle::meter::Watched;

/// The folders of the pictures and the files that were put into a document.
const ENCLOSURES: [&str; 3] = ["word/media/", "word/embeddings/", "Pictures/"];
/// Elements whose text is not shown: deleted and moved text, comments, settings, and the second
/// form in which Word saves each text box.
const UNSHOWN: [&str; 8] =
    ["del", "moveFrom", "Fallback", "pPr", "tracked-changes", "annotation", "note", "desc"];
/// One element stands for any number of spaces, and no output is indented further than this.
const MAX_SPACES: usize = 256;
/// The XML reader and the tables keep something for each open element.
const MAX_NESTING: usize = 1024;

/// Whether a zip is an office suite's document, and not an archive of files.
pub fn is_package(archive: &ZipArchive<impl Read + Seek>) -> bool {
    let has = |name: &str| archive.index_for_name(name).is_some();
    has("[Content_Types].xml") || has("word/document.xml") || has("mimetype") && has("content.xml")
}

/// Whether the first member of a zip is one with which an office suite begins a document.
pub fn starts_as_package(head: &[u8]) -> bool {
    let name = head.get(30..).unwrap_or_default();
    ["[Content_Types].xml", "_rels/", "word/", "docProps/", "mimetypeapplication/vnd.oasis"]
        .iter()
        .any(|first| name.starts_with(first.as_bytes()))
}

/// Reads a whole document.
pub(super) fn read(document: &mut Document, archive: &mut ZipArchive<impl Read + Seek>) -> io::Result<()> {
    let names: Vec<String> = archive.file_names().flatten().map(|name| name.to_string()).collect();
    let Some(main) = names.iter().find(|name| Dialect::of(name).is_some()) else {
        return document.decline(Unreadable::OtherFormat);
    };
    if is_encrypted(archive) {
        return document.decline(Unreadable::Encrypted);
    }
    let mut outcome = Ok(());
    for name in std::iter::once(main).chain(names.iter().filter(|name| is_enclosure(name))) {
        document.walker.meter.add_member()?;
        let part = archive.by_name(name).map_err(|_| damage("a part of it cannot be unpacked"));
        outcome = outcome.and(part.and_then(|part| read_part(document, name, part)));
    }
    outcome
}

/// Reads the text of a document that lost the index at its end, if the text came before the cut.
pub(super) fn salvage(document: &mut Document, mut stream: impl Read) -> io::Result<()> {
    while let Ok(Some(part)) = zip::read::read_zipfile_from_stream(&mut stream) {
        document.walker.meter.add_member()?;
        let name = part.name().unwrap_or_default().to_string();
        if Dialect::of(&name).is_some() {
            read_part(document, &name, part)?;
            break;
        }
    }
    Err(io::ErrorKind::UnexpectedEof.into())
}

fn is_enclosure(name: &str) -> bool {
    ENCLOSURES.iter().any(|folder| name.starts_with(folder)) && !name.ends_with('/')
}

/// OpenDocument encrypts each part by itself, and says so in its manifest.
fn is_encrypted(archive: &mut ZipArchive<impl Read + Seek>) -> bool {
    let mut manifest = String::new();
    let part = archive.by_name("META-INF/manifest.xml");
    part.is_ok_and(|part| part.take(1 << 20).read_to_string(&mut manifest).is_ok())
        && manifest.contains("encryption-data")
}

fn read_part(document: &mut Document, name: &str, part: impl Read) -> io::Result<()> {
    let meter = document.walker.meter;
    let mut metered = Watched(part, |bytes| meter.add_unpacked(bytes));
    let Some(dialect) = Dialect::of(name) else { return document.enclose(name, &mut metered) };
    let mut text =
        Text { dialect, flow: Flow::default(), depth: 0, hidden_from: None, in_text: 0, spaces: 0 };
    let mut limited = metered.take(MAX_DOCUMENT);
    let read = text.read(&mut limited);
    document.body(&text.flow.finish())?;
    if limited.limit() == 0 { Err(refusal("the text of a document past 256 MiB is not read")) } else { read }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Word,
    OpenDocument,
}

impl Dialect {
    /// The dialect of the part that holds a document's text, given its name.
    fn of(name: &str) -> Option<Dialect> {
        // Word on the web calls it `document2.xml`.
        let is_word = name.starts_with("word/document") && name.ends_with(".xml");
        is_word.then_some(Dialect::Word).or((name == "content.xml").then_some(Dialect::OpenDocument))
    }

    /// Whether the characters in an element are text. Elsewhere they are settings and field codes.
    fn holds_text(self, element: &str) -> bool {
        matches!((self, element), (Dialect::Word, "t") | (Dialect::OpenDocument, "p" | "h"))
    }
}

struct Text {
    dialect: Dialect,
    flow: Flow,
    depth: usize,
    /// The depth of the outermost open element that is not shown.
    hidden_from: Option<usize>,
    /// How many elements that hold text are open.
    in_text: usize,
    /// How many spaces were written for elements that count them.
    spaces: usize,
}

impl Text {
    fn read(&mut self, xml: impl Read) -> io::Result<()> {
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(xml));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        while self.depth <= MAX_NESTING && self.spaces as u64 <= MAX_DOCUMENT {
            match reader.read_event_into(&mut buffer).map_err(|_| damage("its XML is not valid"))? {
                Event::Start(element) => self.start(&element),
                Event::End(element) => self.end(element.local_name().as_ref()),
                Event::Text(text) => self.characters(&text),
                Event::CData(text) => self.characters(&text),
                Event::GeneralRef(reference) => self.characters(&resolve(&reference)),
                Event::Eof if self.depth == 0 => return Ok(()),
                Event::Eof => return Err(io::ErrorKind::UnexpectedEof.into()),
                _ => {}
            }
            buffer.clear();
        }
        Err(damage("its XML nests or repeats without measure"))
    }

    fn start(&mut self, element: &BytesStart) {
        let name = element.local_name();
        self.depth += 1;
        match name.as_ref() {
            _ if self.hidden_from.is_some() => return,
            name if UNSHOWN.contains(&name) => return self.hidden_from = Some(self.depth),
            // A text box stands inside the paragraph that anchors it.
            "p" | "h" => self.flow.end_line(),
            "br" | "cr" | "line-break" => self.flow.push("\n"),
            "tab" => self.flow.push("\t"),
            "noBreakHyphen" => self.flow.push("-"),
            "s" => {
                let count = element.try_get_attribute("text:c").ok().flatten();
                let count = count.and_then(|count| count.value.parse().ok()).unwrap_or(1).min(MAX_SPACES);
                self.spaces += count;
                self.flow.push(&" ".repeat(count));
            }
            "tbl" | "table" => self.flow.open_table(),
            "tr" | "table-row" => self.flow.open_row(),
            "tc" | "table-cell" => self.flow.open_cell(),
            _ => {}
        }
        self.in_text += usize::from(self.dialect.holds_text(name.as_ref()));
    }

    fn end(&mut self, name: &str) {
        if self.hidden_from.is_none() {
            self.in_text = self.in_text.saturating_sub(usize::from(self.dialect.holds_text(name)));
            match name {
                "p" | "h" => self.flow.push("\n"),
                "tr" | "table-row" => self.flow.close_row(),
                _ => {}
            }
        }
        self.hidden_from.take_if(|depth| *depth == self.depth);
        self.depth = self.depth.saturating_sub(1);
    }

    fn characters(&mut self, text: &str) {
        if self.in_text > 0 && self.hidden_from.is_none() {
            self.flow.push(text);
        }
    }
}

/// The text of `&lt;` or `&#9;`. Entities that a document defines are not expanded.
fn resolve(reference: &BytesRef) -> String {
    match reference.resolve_char_ref() {
        Ok(Some(c)) => c.to_string(),
        _ => quick_xml::escape::resolve_xml_entity(reference).unwrap_or_default().to_owned(),
    }
}
