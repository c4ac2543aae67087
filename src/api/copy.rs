//! Writes a redacted copy of a bundle, whole or not at all, and checks that it says the same.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Analysis, Examination, staging};
use crate::analyze::{Error, Input, Plan};
use crate::model::Report;
use crate::redact::{Destination, write_copy};

/// What [`Analysis::write_redacted_copy`] wrote.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RedactedCopy {
    /// How many files were kept.
    pub files: usize,
    /// How many files were not recognised, and were left out.
    pub left_out: usize,
    /// Whether the copy gives the same verdicts and rules as the input.
    pub is_faithful: bool,
    /// Whether the input is damaged, so that the copy has only what could be read.
    pub partial: bool,
}

impl Analysis {
    /// Writes a copy of the archive, folder or file `input`, with stand-ins for names and without secrets.
    /// `output` must be new. It is made an archive if it ends in `.tar.gz` or `.tgz`, and else a folder.
    ///
    /// This analysis gives the rules and the configuration. Its inputs, targets and scopes play no part.
    /// Numbers and ordinary words stay in the lines that were understood, so read a copy before sharing it.
    ///
    /// # Errors
    ///
    /// As [`run`](Analysis::run), and when `input` is a pipe, or `output` exists, is inside `input` or
    /// cannot be written. Nothing is left at `output` then.
    pub fn write_redacted_copy(
        &self,
        input: impl AsRef<Path>,
        output: impl AsRef<Path>,
    ) -> Result<RedactedCopy, Error> {
        let (input, out) = (input.as_ref(), output.as_ref());
        check_places(input, out)?;
        let mut analysis = self.clone().load_rules()?;
        let Examination { examined, rules, .. } = analysis.examine_alone(input)?;
        let failed = |error: io::Error| Error::unwritable(out, &error);
        let stage = staging::folder_in(staging::folder_of(out)).map_err(failed)?;
        let copy = stage.path().join("copy");
        let spool = staging::undisturbed(|| tempfile::tempfile_in(stage.path())).map_err(failed)?;
        let to = Destination { spool, create: &|name| create(&copy.join(name)) };
        let files = write_copy(input, &examined, &rules, to).map_err(failed)?;
        let before = examined.report(&rules);
        analysis.progress = None;
        let after = analysis.examine_alone(&copy).ok().map(|copy| conclusions(&copy.examined.report(&rules)));
        if is_gzipped_tar(out) {
            staging::write_file(out, |file| pack(&copy, file))?;
        } else {
            staging::undisturbed(|| fs::rename(&copy, out)).map_err(failed)?;
        }
        Ok(RedactedCopy {
            files,
            left_out: examined.ingested.unrecognised().len(),
            is_faithful: after == Some(conclusions(&before)),
            partial: before.summary.partial,
        })
    }

    /// Examines a path in place of the inputs, and without what was said about those.
    fn examine_alone(&self, path: &Path) -> Result<Examination, Error> {
        let mut alone = self.clone();
        (alone.plan, alone.scopes) = (Plan::of([Input::path(path)]), Vec::new());
        Examination::new(alone)
    }
}

/// Whether a file is named as a tar archive that gzip has compressed.
pub fn is_gzipped_tar(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".tar.gz") || name.ends_with(".tgz")
}

fn create(path: &Path) -> io::Result<File> {
    staging::undisturbed(|| fs::create_dir_all(staging::folder_of(path)).and_then(|()| File::create(path)))
}

fn check_places(input: &Path, out: &Path) -> Result<(), Error> {
    let parent = staging::folder_of(out);
    let real = |path: &Path| path.canonicalize().ok();
    let is_stream = input.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir());
    if input == Path::new("-") || is_stream {
        Err(Error::usage(
            "redact reads its input more than once, so it cannot be a pipe",
            "save it to a file",
        ))
    } else if out.symlink_metadata().is_ok() {
        Err(Error::usage(
            format!("{} already exists", out.display()),
            "redact overwrites nothing; choose a new name",
        ))
    } else if real(parent).zip(real(input)).is_some_and(|(parent, input)| parent.starts_with(input)) {
        Err(Error::usage(
            format!("{} is inside the input", out.display()),
            "choose a place outside the input",
        ))
    } else {
        Ok(())
    }
}

/// What a copy has to keep, without the names that it changes.
fn conclusions(report: &Report) -> Vec<String> {
    let paths = report.paths.iter().map(|path| format!("{:?}", (path.verdict, path.route, &path.cause)));
    let findings = report.findings.iter().map(|finding| format!("{} {:?}", finding.rule, finding.severity));
    let mut all: Vec<String> = paths.chain(findings).collect();
    all.sort();
    all.push(format!("{:?}", (report.summary.verdict, &report.summary.cause)));
    all
}

/// Owners and times are left out, because they identify too.
fn pack(folder: &Path, file: &mut dyn Write) -> io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(file, Compression::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            archive.append_path_with_name(entry.path(), name)?;
        }
    }
    archive.into_inner()?.finish().map(drop)
}
