//! What the name after `-o` asks for, and what it must not replace.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::analyze::{self, Error, Input};
use crate::api::copy::is_gzipped_tar;
use crate::artifacts::log::Entry;
use crate::bundle;
use crate::report::Format;
use crate::sections::{parse_prompt, syslog_prefix};

/// What a file's extension says that it holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Named {
    Report(Format),
    /// A kind of text that only a template can write.
    OtherText,
    /// What an office program or a viewer opens.
    Document,
    GzippedTar,
    OtherArchive,
}

impl Named {
    /// `None` for an extension that names no format.
    pub fn by(path: &Path) -> Option<Named> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        Some(match name.rsplit_once('.')? {
            (_, "md" | "markdown") => Named::Report(Format::Markdown),
            (_, "txt") => Named::Report(Format::Text),
            (_, "json") => Named::Report(Format::Json),
            (_, "html" | "htm") => Named::Report(Format::Html),
            (_, "xml") => Named::Report(Format::Junit),
            (_, "csv") => Named::Report(Format::Csv),
            (_, "sarif") => Named::Report(Format::Sarif),
            (_, "yaml" | "yml" | "toml" | "tsv" | "jsonl" | "ndjson" | "rtf" | "svg" | "eml") => {
                Named::OtherText
            }
            (
                _,
                "pdf" | "doc" | "docx" | "odt" | "xls" | "xlsx" | "ods" | "pptx" | "png" | "jpg" | "jpeg",
            ) => Named::Document,
            _ if is_gzipped_tar(path) => Named::GzippedTar,
            (_, "tar" | "zip" | "gz" | "xz" | "txz" | "zst" | "tzst" | "bz2" | "tbz2" | "7z" | "rar") => {
                Named::OtherArchive
            }
            _ => return None,
        })
    }
}

/// The format of a report that goes to `path`: the one `asked` for, or else the one that the
/// extension names. It is an error if the two differ, if that one is not `offered`, or if the file
/// holds evidence.
pub fn format_for(path: &Path, asked: Option<Format>, offered: &[Format]) -> Result<Format, Error> {
    let format = named_format(path, asked, offered)?;
    spare_evidence(path, |_| true).map(|()| format)
}

fn named_format(path: &Path, asked: Option<Format>, offered: &[Format]) -> Result<Format, Error> {
    match (Named::by(path), asked) {
        (None, _) => Ok(asked.unwrap_or(Format::Markdown)),
        // Every format is text, and some ticket systems take no other extension.
        (Some(Named::Report(Format::Text)), Some(asked)) => Ok(asked),
        (Some(Named::Report(Format::Json)), Some(Format::Sarif)) => Ok(Format::Sarif),
        (Some(Named::Report(named)), Some(asked)) if named != asked => Err(Error::usage(
            format!("{} is named as {}, and --format asks for {}", path.display(), name(named), name(asked)),
            "leave out --format, or change the extension",
        )),
        (Some(Named::Report(named)), _) if offered.contains(&named) => Ok(named),
        (Some(_), _) => {
            let names: Vec<String> = offered.iter().map(|format| name(*format)).collect();
            Err(not_written(path, &format!("-o names the file to write, as one of: {}", names.join(", "))))
        }
    }
}

/// A template decides its own format, and that can only be text. Its earlier output may quote evidence and
/// bears no mark of gdsdoctor, so a file counts as evidence only if it also begins as a session or a log does.
pub fn check_for_template(path: &Path) -> Result<(), Error> {
    match Named::by(path) {
        None | Some(Named::Report(_) | Named::OtherText) => spare_evidence(path, begins_as_evidence),
        Some(_) => Err(not_written(path, "a template writes text; change the extension")),
    }
}

/// Refuses to replace a text file in which something is recognised, as the first of `-o *.txt` would be.
/// The parsers pass over gdsdoctor's own reports. `is_suspect` is given the start of the file.
fn spare_evidence(path: &Path, is_suspect: fn(&str) -> bool) -> Result<(), Error> {
    if path == Path::new("-") || !path.is_file() || !head_of(path).is_some_and(|head| is_suspect(&head)) {
        return Ok(());
    }
    let read = analyze::read_only(Input::path(path), &analyze::load_rules(&[])?);
    if read.is_ok_and(|ingested| !ingested.artifacts.is_empty()) {
        return Err(Error::usage(
            format!("{} holds output that gdsdoctor reads, and would be overwritten", path.display()),
            "-o names the report to write; give it a new name",
        ));
    }
    Ok(())
}

/// The start of a text file that is not blank.
fn head_of(path: &Path) -> Option<String> {
    let (mut file, mut head) = (File::open(path).ok()?, Vec::new());
    bundle::open_text(&mut file).ok()??.take(64 << 10).read_to_end(&mut head).ok()?;
    Some(bundle::decode(head)).filter(|head| !head.trim().is_empty())
}

fn begins_as_evidence(head: &str) -> bool {
    head.lines().find(|line| !line.trim().is_empty()).is_some_and(|line| {
        parse_prompt(line).is_some_and(|prompt| prompt.certain)
            || Entry::parse(line).source.is_some()
            || syslog_prefix(line).is_some()
    })
}

pub fn not_written(path: &Path, help: &str) -> Error {
    Error::usage(format!("{} is named after a format that this command does not write", path.display()), help)
}

fn name(format: Format) -> String {
    format.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Refuses to replace an archive, or anything that the run reads. Either may be the only copy of
/// what a customer sent, and `-o *.tar.gz` is an easy slip.
pub fn protect<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Error> {
    let Some(target) = output.canonicalize().ok().filter(|target| target.is_file()) else { return Ok(()) };
    if let Some(input) = inputs.into_iter().find(|input| holds(input, &target)) {
        Err(Error::usage(
            format!("{} would overwrite a part of the input {}", output.display(), input.display()),
            "choose a place outside the input",
        ))
    } else if File::open(&target).is_ok_and(|mut file| bundle::is_packed(&mut file)) {
        Err(Error::usage(
            format!("{} is an archive, and would be overwritten", output.display()),
            "-o names the report to write; give it a new name",
        ))
    } else {
        Ok(())
    }
}

/// Whether an input is the file `target`, or a folder above it.
fn holds(input: &Path, target: &Path) -> bool {
    // This leads to the file that standard input is redirected from, if it is.
    let input = if input == Path::new("-") { Path::new("/dev/stdin") } else { input };
    input.canonicalize().is_ok_and(|input| target.starts_with(input))
}
