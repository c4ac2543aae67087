//! The manifest that `gdsdoctor collect` writes: each file's scope, exit status and command.

use serde::Serialize;

use super::{Format, Info, Reader};
use crate::sections::Section;

/// The first line, followed by the format's version.
pub const MANIFEST_HEADER: &str = "gdsdoctor-manifest ";
pub const MANIFEST_VERSION: u32 = 1;

#[derive(Debug, Clone, Serialize)]
pub struct Manifest {
    pub version: u32,
    pub files: Vec<ManifestEntry>,
}

/// A row of tab-separated `FILE SCOPE STATUS COMMAND`. Later versions may only add columns.
#[derive(Debug, Clone, Serialize)]
pub struct ManifestEntry {
    /// Relative to the manifest's folder.
    pub file: String,
    /// `-` for a cluster object.
    pub scope: String,
    pub status: Option<u8>,
}

impl Format for Manifest {
    const INFO: &'static Info = &Info {
        name: "manifest",
        title: "The manifest of gdsdoctor collect",
        markers: &[MANIFEST_HEADER],
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut lines = section.content();
        let Some(header) = lines.next() else { return };
        let Some(version) = header.trimmed().strip_prefix(MANIFEST_HEADER).and_then(|text| text.parse().ok())
        else {
            return;
        };
        out.span(header);
        if version > MANIFEST_VERSION {
            out.problem(
                header.number,
                "written by a newer gdsdoctor; only the columns that this one knows were read",
            );
        }
        let entry = |text: &str| {
            let mut cells = text.split('\t');
            Some(ManifestEntry {
                file: cells.next()?.to_owned(),
                scope: cells.next()?.to_owned(),
                status: cells.next()?.parse().ok(),
            })
        };
        let files = lines
            .filter(|line| !line.text.starts_with('#'))
            .filter_map(|line| Some(out.seen(line, entry(&line.text)?).value))
            .collect();
        out.emit(Manifest { version, files });
    }
}
