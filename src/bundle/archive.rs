//! Walks tar and zip archives, and the archives inside them.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek};

use zip::result::ZipError;

use super::codec::{self, Shape};
use super::forward::Forward;
use super::meter::{Meter, Watched};
use super::{Unreadable, Visitor, documents};
use crate::source::Problem;

pub const MAX_DEPTH: usize = 4;
const MAX_CODECS: usize = 4;
/// A zip's index is at its end, so one that cannot seek has to be held in memory.
const MAX_BUFFERED_ZIP: u64 = 256 << 20;
/// The tar crate buffers long names and PAX records whole, so their size needs a bound.
const MAX_TAR_HEADER: u64 = 4 << 20;
const TAR_BUFFER: usize = 128 << 10;

pub struct Walker<'a> {
    pub visitor: &'a dyn Visitor,
    pub meter: &'a Meter,
}

/// A stream's place among nested archives.
#[derive(Clone, Copy)]
pub struct Nest<'a> {
    pub name: &'a str,
    /// What the names of its members start with, should it be an archive.
    prefix: &'a str,
    pub depth: usize,
}

impl Walker<'_> {
    /// Reads a file on disk.
    pub fn file(&self, mut file: File, name: &str, prefix: &str) {
        let size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        let head = codec::head_of(&mut file);
        match (head, size) {
            (Ok(head), Some(size)) if codec::shape_of(&head) == Shape::Zip => {
                self.meter.add_packed(size);
                let read = self.zip(BufReader::new(file), Nest { name, prefix, depth: 0 });
                self.visitor.progress(size);
                self.report(name, read);
            }
            (Ok(head), _) => self.input(&mut head.as_slice().chain(file), name, prefix),
            (Err(error), _) => self.report(name, Err(error)),
        }
    }

    /// Reads bytes that come from outside, and so count as packed.
    pub fn input(&self, stream: &mut dyn Read, name: &str, prefix: &str) {
        let mut counted = Watched(stream, |bytes| {
            self.meter.add_packed(bytes);
            self.visitor.progress(bytes);
            Ok(())
        });
        self.report(name, self.stream(&mut counted, Nest { name, prefix, depth: 0 }, 0));
    }

    fn stream(&self, stream: &mut dyn Read, nest: Nest, codecs: usize) -> io::Result<()> {
        let head = codec::head_of(stream)?;
        let mut stream = head.as_slice().chain(stream);
        match codec::shape_of(&head) {
            Shape::Plain => documents::read(self, head.clone(), stream.into_inner().1, nest),
            Shape::Foreign(format) => {
                Err(refusal(format!("{format} archives are not read; unpack it first")))
            }
            Shape::Compressed(_) if codecs >= MAX_CODECS => {
                Err(refusal("it is compressed more than 4 times over"))
            }
            Shape::Compressed(codec) => {
                let decoder = codec::decompress(codec, stream);
                let mut metered = Watched(decoder, |bytes| self.meter.add_unpacked(bytes));
                self.stream(&mut metered, nest, codecs + 1)
            }
            _ if nest.depth > MAX_DEPTH => Err(refusal("archives are nested more than 4 deep")),
            Shape::Tar => self.tar(&mut stream, nest),
            Shape::Zip => {
                let mut bytes = Vec::new();
                // A cut-off outer archive still leaves the zip's first members readable.
                let read = stream.take(MAX_BUFFERED_ZIP + 1).read_to_end(&mut bytes);
                if bytes.len() as u64 > MAX_BUFFERED_ZIP {
                    return Err(refusal("a zip over 256 MiB has to be given as a file of its own"));
                }
                self.zip(Cursor::new(bytes), nest).and(read.map(drop))
            }
        }
    }

    fn tar(&self, stream: &mut dyn Read, nest: Nest) -> io::Result<()> {
        let (allowance, ended) = (Cell::new(MAX_TAR_HEADER), Cell::new(false));
        let watched = Watched(stream, |bytes| {
            ended.set(bytes == 0);
            let left = allowance.get().checked_sub(bytes);
            allowance.set(left.ok_or_else(|| io::Error::other("a header is larger than 4 MiB"))?);
            Ok(())
        });
        let mut archive = tar::Archive::new(Forward::new(BufReader::with_capacity(TAR_BUFFER, watched)));
        let mut members = 0;
        let read = archive.entries_with_seek().and_then(|entries| {
            for entry in entries {
                let mut entry = entry?;
                self.meter.add_member()?;
                allowance.set(entry.size().saturating_add(MAX_TAR_HEADER));
                let name = member_name(nest.prefix, &entry.path_bytes());
                let kind = entry.header().entry_type();
                if let Some(target) = entry.link_name_bytes().filter(|_| !kind.is_file()) {
                    let base = if kind.is_symlink() { &name } else { nest.prefix };
                    self.visitor.link(&name, &resolve(base, &String::from_utf8_lossy(&target)));
                } else if kind.is_dir() {
                    self.folder(&name);
                } else if kind.is_file() || kind.is_contiguous() {
                    self.member(&mut entry, &name, nest)?;
                    members += 1;
                }
                if kind.is_file() {
                    io::copy(&mut entry, &mut io::sink())?;
                    allowance.set(MAX_TAR_HEADER);
                }
            }
            Ok(())
        });
        if members == 0 {
            self.visitor.folder(&format!("{}!/", nest.name));
        }
        // A whole archive ends in zero blocks, so meeting the end of the stream means a cut.
        let read = if ended.get() { Err(ErrorKind::UnexpectedEof.into()) } else { read };
        allowance.set(u64::MAX);
        // The checksum of the compression comes after those blocks.
        let read = read.and_then(|()| io::copy(&mut archive.into_inner(), &mut io::sink()));
        read.map(drop).map_err(|error| after_members(&error, members))
    }

    fn zip(&self, mut stream: impl Read + Seek, nest: Nest) -> io::Result<()> {
        let Ok(mut archive) = zip::ZipArchive::new(&mut stream) else {
            stream.rewind()?;
            let is_document = documents::starts_as_package(&codec::head_of(&mut stream)?);
            stream.rewind()?;
            if is_document {
                return documents::salvage_package(self, stream, nest);
            }
            return self.zip_without_index(stream, nest);
        };
        if documents::is_package(&archive) {
            return documents::read_package(self, &mut archive, nest);
        }
        if archive.file_names().flatten().all(|name| name.ends_with('/')) {
            self.visitor.folder(&format!("{}!/", nest.name));
        }
        for index in 0..archive.len() {
            self.meter.add_member()?;
            let name = archive.name_for_index(index).and_then(Result::ok).unwrap_or_default();
            let name = member_name(nest.prefix, name.replace('\\', "/").as_bytes());
            if name.ends_with('/') {
                self.folder(&name);
                continue;
            } else if !self.visitor.wants(&name) {
                continue;
            }
            match archive.by_index(index) {
                Ok(member) if member.is_symlink() => {
                    let mut target = String::new();
                    let _ = member.take(4096).read_to_string(&mut target);
                    self.visitor.link(&name, &resolve(&name, &target));
                }
                Ok(member) => self.zip_member(member, &name, nest)?,
                Err(error) => {
                    if matches!(error, ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED)) {
                        self.visitor.unreadable(nest.name, Unreadable::Encrypted);
                    }
                    self.report(&name, Err(refusal(error.to_string())));
                }
            }
        }
        Ok(())
    }

    /// Salvages a cut-off zip from the headers in front of its members.
    fn zip_without_index(&self, mut stream: impl Read, nest: Nest) -> io::Result<()> {
        let mut members = 0;
        while let Ok(Some(member)) = zip::read::read_zipfile_from_stream(&mut stream) {
            self.meter.add_member()?;
            let name = member_name(nest.prefix, member.name().unwrap_or_default().as_bytes());
            if member.is_file() {
                self.zip_member(member, &name, nest)?;
                members += 1;
            }
        }
        Err(after_members(&ErrorKind::UnexpectedEof.into(), members))
    }

    fn zip_member(&self, member: impl Read, name: &str, nest: Nest) -> io::Result<()> {
        self.member(&mut Watched(member, |bytes| self.meter.add_unpacked(bytes)), name, nest)
    }

    /// Reads one member. Its damage is its own, and only a limit stops the walk.
    pub fn member(&self, content: &mut dyn Read, name: &str, parent: Nest) -> io::Result<()> {
        if !self.visitor.wants(name) {
            return Ok(());
        }
        let nest = Nest { name, prefix: &format!("{name}!/"), depth: parent.depth + 1 };
        match self.stream(content, nest, 0) {
            Err(error) if self.meter.is_tripped() => return Err(error),
            read => self.report(name, read),
        }
        Ok(())
    }

    /// Announces a folder. Whether it stays empty is known only once all members are read.
    pub fn folder(&self, name: &str) {
        let name = name.trim_end_matches('/');
        if !name.is_empty() && !name.ends_with('!') {
            self.visitor.folder(&format!("{name}/"));
        }
    }

    pub fn report(&self, name: &str, read: io::Result<()>) {
        if let Err(error) = read {
            self.visitor.problem(Problem::lost(name, describe(&error)));
            self.visitor.folder(&format!("{name}!/"));
        }
    }
}

/// An error whose text is already fit for the report.
pub fn refusal(reason: impl AsRef<str>) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, format!("skipped: {}", reason.as_ref()))
}

fn after_members(error: &io::Error, members: usize) -> io::Error {
    if error.kind() == ErrorKind::Unsupported {
        return io::Error::new(ErrorKind::Unsupported, error.to_string());
    }
    let count = if members == 1 { "1 member was".into() } else { format!("{members} members were") };
    io::Error::new(ErrorKind::Unsupported, format!("archive {}; {count} read", describe(error)))
}

/// What the report says of a file that an error ended.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    match error.kind() {
        ErrorKind::Unsupported => text,
        ErrorKind::UnexpectedEof => "ends early".to_owned(),
        ErrorKind::QuotaExceeded => format!("was abandoned because {text}"),
        ErrorKind::OutOfMemory => "asks for over 256 MiB to decompress".to_owned(),
        // The tar crate's errors quote the bytes of a damaged header, which may be anything.
        _ if text.contains("when getting") || text.contains("numeric field") => {
            "is damaged (a member's header is not valid)".to_owned()
        }
        _ if error.raw_os_error().is_some() => format!("cannot be read: {text}"),
        _ => format!("is damaged ({text})"),
    }
}

pub fn member_name(prefix: &str, path: &[u8]) -> String {
    let path = super::decode_line(path);
    let path = path.trim_start_matches("./").trim_start_matches('/');
    if path.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        return [prefix, path].concat();
    }
    let printable = path.chars().map(|c| if c.is_control() { '?' } else { c });
    prefix.chars().chain(printable).collect()
}

/// Joins a link's target to the link's folder, as text. A target outside the bundle keeps its
/// leading `/` or `..`.
pub fn resolve(link: &str, target: &str) -> String {
    if target.starts_with('/') {
        return target.to_owned();
    }
    let mut parts: Vec<&str> = link.split('/').collect();
    parts.pop();
    for part in target.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(last) if part == ".." && *last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
