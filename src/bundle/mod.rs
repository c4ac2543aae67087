//! Streams the members of archives, directories, mail and documents, within limits.
//!
//! Invariant: this module knows no diagnostic format, writes nothing to disk, and follows no
//! link inside a bundle.

mod archive;
mod codec;
mod directory;
mod documents;
mod forward;
mod meter;
mod text;
mod xz;
mod zstd;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::source::Problem;
use archive::Walker;
pub use documents::{BODY, POSTMARK, postmark};
use meter::Meter;
pub use text::{Chunk, Chunks, decode, decode_line, open_text};

/// Receives what a bundle holds. Members of a directory arrive on several threads.
pub trait Visitor: Sync {
    /// Whether a member is worth opening. An unwanted one costs only its decompression.
    fn wants(&self, path: &str) -> bool;
    /// A plain file's bytes, decompressed.
    fn file(&self, path: &str, content: &mut dyn Read) -> io::Result<()>;
    /// A symbolic or hard link, with its target relative to the input, which is not followed.
    fn link(&self, path: &str, target: &str);
    /// A folder, or an archive or a file that was damaged or held no file, which may give nothing
    /// else. `path` is what the names of its members start with, and so ends in `/`.
    fn folder(&self, _path: &str) {}
    /// A mail or a chat message. The names of its members start with `prefix`, which ends in `/`, and
    /// its text is the member [`BODY`]. `sent` is in seconds since 1970.
    fn message(&self, _prefix: &str, _sent: Option<i64>, _subject: &str) {}
    /// A file that may hold evidence in a form that is not read. A problem names it as well.
    fn unreadable(&self, _path: &str, _why: Unreadable) {}
    fn problem(&self, problem: Problem);
    /// Bytes taken from the input itself, for a progress display.
    fn progress(&self, bytes: u64);
}

/// Why a file has to be sent again as text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unreadable {
    /// A screenshot or a photo.
    Picture,
    /// A PDF with pages that are pictures, or whose letters cannot be told from their shapes.
    Scan,
    /// It needs a password or a key.
    Encrypted,
    /// A kind of document that is not read, such as Outlook's .msg.
    OtherFormat,
}

/// How the members of one input are named.
#[derive(Debug, Clone, Copy)]
pub struct Naming<'a> {
    /// The input's own name, which a lone file keeps.
    pub name: &'a str,
    /// Whether members start with that name, as they must when there are several inputs.
    pub prefixed: bool,
}

/// Reads a directory, an archive or a single file. Damage inside the input goes to the visitor,
/// and only an input that cannot be opened is an error.
pub fn read_path(path: &Path, naming: Naming, visitor: &dyn Visitor) -> io::Result<()> {
    let meter = Meter::default();
    let walker = Walker { visitor, meter: &meter };
    if path.metadata()?.is_dir() {
        path.read_dir()?;
        let prefix = if naming.prefixed { format!("{}/", naming.name) } else { String::new() };
        walker.folder(&prefix);
        directory::walk(path, &prefix, &walker);
    } else {
        walker.file(File::open(path)?, naming.name, &member_prefix(naming));
    }
    Ok(())
}

/// Reads an archive or a single file that cannot seek, such as standard input.
pub fn read_stream(stream: &mut dyn Read, naming: Naming, visitor: &dyn Visitor) {
    let meter = Meter::default();
    Walker { visitor, meter: &meter }.input(stream, naming.name, &member_prefix(naming));
}

/// Whether a stream starts as an archive or a compressed file does.
#[cfg(feature = "cli")]
pub fn is_packed(stream: &mut dyn Read) -> bool {
    codec::head_of(stream).is_ok_and(|head| codec::shape_of(&head) != codec::Shape::Plain)
}

fn member_prefix(naming: Naming) -> String {
    if naming.prefixed { format!("{}!/", naming.name) } else { String::new() }
}
