//! `lfs getstripe` and `lfs getdirstripe`, and the file sizes that a layout is judged by.

use serde::Serialize;

use crate::artifacts::units::{GIB, bytes};
use crate::artifacts::{Checked, Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::Seen;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Layouts {
    pub files: Vec<Seen<Layout>>,
    /// Each directory with the number of MDTs that it is spread over.
    pub directories: Vec<Seen<(String, u64)>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Layout {
    pub path: String,
    /// Of the last component, which holds the bulk of a large file. -1 means every OST.
    pub stripes: i64,
    pub components: u64,
    pub data_on_mdt: bool,
    /// Whether it is a directory's default for new files.
    pub is_default: bool,
}

impl Format for Layouts {
    const INFO: &'static Info = &Info {
        name: "lfs-getstripe",
        title: "lfs getstripe (plain, PFL, DoM) and lfs getdirstripe",
        markers: &["stripe_count:"],
        asked_by: &["lfs getstripe", "lfs getdirstripe"],
        probes: &[Probe::by_hand("lfs getstripe FILE")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let asked = Self::INFO.asking(section).and_then(|step| step.args().last());
        let is_path = |line: &Line| line.text.starts_with(['/', '.']);
        let mut layouts = Layouts::default();
        for record in section.lines.chunk_by(|_, next| !is_path(next)) {
            let named = record.first().filter(|line| is_path(line)).map(Line::trimmed);
            let path = named.or(asked.map(String::as_str)).unwrap_or("a file").to_owned();
            let counts = || record.iter().filter_map(|line| Some((line, stripe_count(&line.text)?)));
            match counts().next_back() {
                Some((line, ("lmv_", count))) => {
                    layouts.directories.push(out.seen(line, (path, count.unsigned_abs())));
                }
                Some((line, (prefix, stripes))) => {
                    let layout = Layout {
                        path,
                        stripes,
                        components: counts().count() as u64,
                        data_on_mdt: record
                            .iter()
                            .any(|l| l.text.contains("pattern:") && l.text.contains(" mdt")),
                        is_default: prefix.is_empty(),
                    };
                    layouts.files.push(out.seen(line, layout));
                }
                None => {}
            }
        }
        out.emit(layouts);
    }
}

fn stripe_count(text: &str) -> Option<(&str, i64)> {
    let (prefix, rest) = text.trim_start().split_once("stripe_count:")?;
    ["", "lmm_", "lmv_"].contains(&prefix).then_some((prefix, rest.split_whitespace().next()?.parse().ok()?))
}

#[derive(Debug, Clone, Serialize)]
pub struct LargeFiles {
    /// Each name as listed, with its size in GiB.
    pub files: Vec<Seen<(String, f64)>>,
}

impl Format for LargeFiles {
    const INFO: &'static Info = &Info {
        name: "large-files",
        title: "ls -l of files of 1 GiB or more",
        markers: &["-rw-", "-r--r"],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let file = |text: &str| {
            let mut words = text.strip_prefix("-r")?.split_whitespace();
            let gib = Some(bytes(words.nth(4)?)? / GIB).filter(|gib| *gib >= 1.0)?;
            Some((words.last()?.to_owned(), gib))
        };
        let files =
            section.content().filter_map(|line| Some(out.seen(line, file(line.trimmed())?))).collect();
        out.emit(LargeFiles { files });
    }
}
