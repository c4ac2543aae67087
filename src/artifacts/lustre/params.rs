//! `lctl get_param`: tunables, the version, RPC sizes and the mix of operations.

use serde::Serialize;

use crate::artifacts::tokens::number;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::{Seen, Version};

const METADATA_OPERATIONS: [&str; 8] =
    ["open", "getattr", "setattr", "readdir", "unlink", "mkdir", "rmdir", "mknod"];

#[derive(Debug, Clone, Default, Serialize)]
pub struct LustreParams {
    pub version: Option<Seen<Version>>,
    /// The lowest value of each, over all targets.
    pub tunables: Vec<Seen<(Tunable, u64)>>,
    /// Each size in pages with its number of RPCs, both directions together.
    pub rpc_sizes: Vec<Seen<(u64, u64)>>,
    /// From llite's statistics.
    pub metadata_calls: Vec<Seen<u64>>,
    pub data_bytes: Vec<Seen<u64>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tunable {
    RpcsInFlight,
    PagesPerRpc,
    DirtyMb,
    ReadAheadMb,
    ReadAheadPerFileMb,
}

impl Tunable {
    pub const ALL: [Tunable; 5] = [
        Tunable::RpcsInFlight,
        Tunable::PagesPerRpc,
        Tunable::DirtyMb,
        Tunable::ReadAheadMb,
        Tunable::ReadAheadPerFileMb,
    ];

    /// The name that `lctl set_param` takes.
    pub fn parameter(self) -> &'static str {
        match self {
            Tunable::RpcsInFlight => "osc.*.max_rpcs_in_flight",
            Tunable::PagesPerRpc => "osc.*.max_pages_per_rpc",
            Tunable::DirtyMb => "osc.*.max_dirty_mb",
            Tunable::ReadAheadMb => "llite.*.max_read_ahead_mb",
            Tunable::ReadAheadPerFileMb => "llite.*.max_read_ahead_per_file_mb",
        }
    }

    fn named(name: &str) -> Option<Tunable> {
        let is_it = |(layer, leaf): (&str, &str)| name.starts_with(layer) && name.ends_with(leaf);
        Tunable::ALL.into_iter().find(|tunable| tunable.parameter().split_once('*').is_some_and(is_it))
    }
}

impl Format for LustreParams {
    const INFO: &'static Info = &Info {
        name: "lustre-params",
        title: "lctl get_param: version, tunables, rpc_stats and llite stats",
        markers: &["osc.", "llite.", "pages per rpc"],
        asked_by: &["lctl get_param"],
        probes: &[
            Probe::node(
                "lctl get_param version 'osc.*.max_rpcs_in_flight' 'osc.*.max_pages_per_rpc' 'osc.*.max_dirty_mb' 'llite.*.max_read_ahead*'",
            ),
            Probe::node("lctl get_param 'osc.*.rpc_stats' 'llite.*.stats'").as_root(),
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut params = LustreParams::default();
        let (mut in_llite, mut in_sizes) = (false, false);
        for line in section.content().filter(|line| !line.unterminated) {
            let text = line.trimmed();
            let words: Vec<&str> = text.split_whitespace().take(9).collect();
            if let Some((name, value)) = text.split_once('=') {
                in_llite = name.starts_with("llite.") && name.ends_with(".stats");
                if name == "version" {
                    params.version = Version::parse(value).map(|version| out.seen(line, version));
                } else if let (Some(tunable), Some(value)) = (Tunable::named(name), number(value))
                    && params.tunables.iter().all(|known| known.0 != tunable || known.1 > value)
                {
                    params.tunables.retain(|known| known.0 != tunable);
                    params.tunables.push(out.seen(line, (tunable, value)));
                }
            } else if in_sizes && let [pages, read, _, _, "|", written, ..] = words[..] {
                let count = number(read).zip(number(written)).map(|(r, w)| r.saturating_add(w));
                let bucket = number(pages).zip(count).filter(|(_, count)| *count > 0);
                params.rpc_sizes.extend(bucket.map(|bucket| out.seen(line, bucket)));
                continue;
            } else if in_llite && let [name, count, "samples", ..] = words[..] {
                if METADATA_OPERATIONS.contains(&name) {
                    params.metadata_calls.extend(number(count).map(|count| out.seen(line, count)));
                } else if matches!(name, "read_bytes" | "write_bytes") {
                    params.data_bytes.extend(words.get(6).and_then(|sum| Some(out.seen(line, number(sum)?))));
                }
            }
            in_sizes = text.starts_with("pages per rpc");
            if in_sizes {
                // An idle target's histogram is recognised by its heading alone.
                out.span(line);
            }
        }
        out.emit(params);
    }
}
