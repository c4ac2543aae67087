//! The small files under /proc/driver/nvidia-fs: version, devcount, modules and bridges.

use serde::Serialize;

use crate::artifacts::{Checked, Format, Info, PciAddress, Probe, Reader};
use crate::sections::Section;
use crate::source::{Seen, Storage, Version};

#[derive(Debug, Clone, Default, Serialize)]
pub struct NvfsFiles {
    /// Whether the directory exists, which it does exactly while the module is loaded.
    pub present: Option<Seen<bool>>,
    pub version: Option<Seen<Version>>,
    /// Device nodes, not GPUs.
    pub devcount: Option<Seen<u64>>,
    /// Drivers are registered only while a cuFile process runs, so a missing row shows nothing.
    pub registered: Vec<Seen<Storage>>,
    /// Bridges with any ACS control set, redirecting or not.
    pub bridges: Vec<Seen<PciAddress>>,
}

impl Format for NvfsFiles {
    const INFO: &'static Info = &Info {
        name: "nvidia-fs-files",
        title: "/proc/driver/nvidia-fs/version, devcount, modules and bridges",
        markers: &[
            "version: 2.",
            "wekafsio: 1",
            ": (null)",
            "/proc/driver/nvidia-fs",
            "/devcount\n",
            "/bridges\n",
            "nvidia_fs/version\n",
        ],
        asked_by: &[
            "nvidia-fs/version",
            "nvidia-fs/devcount",
            "nvidia-fs/modules",
            "nvidia-fs/bridges",
            "nvidia_fs/version",
        ],
        probes: &[
            Probe::everywhere("cat /proc/driver/nvidia-fs/version"),
            Probe::node("cat /proc/driver/nvidia-fs/modules"),
            Probe::node("cat /proc/driver/nvidia-fs/bridges"),
        ],
        checked: Checked::SyntheticOnly,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let file = out.file().clone();
        let is = |name: &str| {
            section.step_reading(name).is_some() || section.command.is_none() && file.ends_with(name)
        };
        let is_alone = section.command.is_none() && section.content().count() == 1;
        let mut files = NvfsFiles::default();
        for line in section.content() {
            let text = line.trimmed();
            let is_error = ["cat: ", "ls: ", "grep: ", "head: "].iter().any(|tool| text.starts_with(tool));
            let is_missing = is_error && text.ends_with("No such file or directory");
            let missing = text
                .split_once("/proc/driver/nvidia-fs")
                .filter(|_| is_missing)
                .map(|(_, rest)| rest.trim_start_matches('/'));
            match line.key_value() {
                // A misspelt file is missing from a loaded module's directory too.
                _ if missing.is_some_and(|name| {
                    ["stats", "version", "devcount", "modules", ":", "'", "*"]
                        .iter()
                        .any(|known| name.starts_with(known))
                }) =>
                {
                    files.present = Some(out.seen(line, false));
                }
                Some(("version", value)) if is("nvidia-fs/version") || is_alone && value.len() < 5 => {
                    files.version = Version::parse(value).map(|version| out.seen(line, version));
                }
                Some(("wekafsio", "1")) => files.present = Some(out.seen(line, true)),
                Some((driver, "(null)")) => {
                    files.registered.extend(Storage::of_driver(driver).map(|storage| out.seen(line, storage)))
                }
                _ if is("bridges") => {
                    files.bridges.extend(PciAddress::parse(text).map(|bridge| out.seen(line, bridge)))
                }
                _ if is("devcount") => files.devcount = text.parse().ok().map(|count| out.seen(line, count)),
                _ if is("nvidia_fs/version") => {
                    files.version = Version::parse(text).map(|version| out.seen(line, version))
                }
                _ => {}
            }
        }
        let shown = files
            .version
            .as_ref()
            .map(|seen| seen.with(true))
            .or(files.devcount.as_ref().map(|seen| seen.with(true)));
        files.present = shown.or(files.present);
        out.emit(files);
    }
}
