//! Parses gdscheck's output, in all four generations and with `-p`, `-v`, `-V`, `-f` or `--object`.
//!
//! Pastes lose titles and whole sections, so each line is read for itself, and the generation
//! is told from each value. Its failure messages are console messages, which rules declare.

use std::sync::LazyLock;

use regex::Regex;

use super::{Gdscheck, Gpu, Row};
use crate::artifacts::log::Entry;
use crate::artifacts::tokens::{self, after, number, switch};
use crate::artifacts::{Format, Info, PciAddress, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::{LogSource, Route, Seen, Storage, Version};

const ROW_NAMES: [(&str, Storage); 17] = [
    ("NVMe P2PDMA", Storage::Nvme),
    ("NVMeOF", Storage::Nvmeof),
    ("NVMesh", Storage::Nvmesh),
    ("NVMe", Storage::Nvme),
    ("SCSI", Storage::Scsi),
    ("ScaleFlux CSD", Storage::Scaleflux),
    ("DDN EXAScaler", Storage::Lustre),
    ("FSx Lustre", Storage::Lustre),
    ("Lustre", Storage::Lustre),
    ("IBM Spectrum Scale", Storage::Gpfs),
    ("GPFS", Storage::Gpfs),
    ("NFS", Storage::Nfs),
    ("BeeGFS", Storage::Beegfs),
    ("ScaTeFS", Storage::Scatefs),
    ("VIRTIOFS", Storage::Virtiofs),
    ("PanFS", Storage::Panfs),
    ("WekaFS", Storage::Weka),
];

static ROW_START: LazyLock<Regex> = LazyLock::new(|| {
    let rows = ROW_NAMES.map(|(name, _)| name).join("|");
    let others = r"Userspace RDMA|--[A-Za-z][\w ]+?|(?:properties|fs|block|profile|execution|miscellaneous)\.[\w.]+|GDS release version|nvidia_fs version|Platform|IOMMU|Nvidia Driver Info Status|Cuda Driver Version Installed";
    Regex::new(&format!(r"(?-u)(?:{rows}|{others}) *:|GPU index \d|Found ACS|Platform verification|====+|[A-Z]+ (?:CONFIGURATION|INFO):")).expect("the pattern is fixed")
});

impl Gdscheck {
    /// Each row that is read holds one of these. A large cufile.log is searched for them, since the markers
    /// are in many of its other lines.
    pub const LOGGED_WORDS: [&str; 22] = [
        "upported",
        ": compat",
        ": nvfs",
        ": p2pdma",
        ": c2c",
        "version:",
        "support OK",
        "GPU index",
        "Found ACS",
        "_compat_mode",
        "properties.",
        " fs.",
        " block.",
        " profile.",
        " execution.",
        " miscellaneous.",
        "--rdma",
        "--Mellanox",
        "--Dma",
        "Platform",
        "IOMMU",
        "Version Installed",
    ];
}

impl Format for Gdscheck {
    const INFO: &'static Info = &Info {
        name: "gdscheck",
        title: "gdscheck -p, -v, -V, -f and --object",
        markers: &[
            "upported",
            "compat",
            "nvfs",
            "p2pdma",
            "c2c",
            "GDS re",
            "nvidia_fs ",
            "libcufile version",
            "support OK",
            "GPU index",
            "GPU Index",
            "Found ACS",
            "IOMMU",
            "Platform verification",
            "VERSION CHECK",
            "--rdma ",
            "patched",
            "properties.",
            "fs.weka",
            "fs.gpfs",
            "fs.lustre",
        ],
        asked_by: &["gdscheck", "gdscheck.py"],
        probes: &[Probe::everywhere("/usr/local/cuda/gds/tools/gdscheck -p")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let lines: Vec<Line> = section.content().flat_map(separate_rows).collect();
        let mut report = Gdscheck::default();
        let mut pid = None;
        let mut is_for_objects = false;
        for line in &lines {
            let entry = Entry::parse(&line.text);
            let text =
                entry.message.trim_start_matches(['-', '–', '—', '*', '•', ' ']).trim_start_matches("... ");
            if entry.source == Some(LogSource::Kernel) {
                continue;
            }
            is_for_objects = describes_objects(text, is_for_objects);
            if is_for_objects {
                continue;
            }
            let row = row(text);
            // A log notes each driver that it finds, and only then applies the denylist and prints its rows.
            if let Some(row) = row.as_ref().filter(|row| !row.p2pdma_only && !text.ends_with("OK")) {
                report.rows.retain(|seen| seen.storage != row.storage || !seen.span.text().ends_with("OK"));
            }
            let is_repeat = |row: &Row| {
                report
                    .rows
                    .iter()
                    .any(|seen| (seen.storage, seen.p2pdma_only) == (row.storage, row.p2pdma_only))
            };
            let restarts = text.starts_with("GDS release") && report.release.is_some()
                || row.as_ref().is_some_and(|row| {
                    row.storage != Storage::Lustre && !text.ends_with("OK") && is_repeat(row)
                });
            if restarts || entry.pid.is_some_and(|now| pid.replace(now).is_some_and(|old| old != now)) {
                out.emit(std::mem::take(&mut report).closed(section));
            }
            let is_read = match row {
                Some(row) => {
                    report.rows.push(out.seen(line, row));
                    Some(())
                }
                None => read_pair(text, line, &mut report, out)
                    .or_else(|| read_sentence(text, line, &mut report, out)),
            };
            if is_read.is_some() {
                report.logged = entry.source.is_some();
                out.time = entry.time;
            }
        }
        let file =
            Self::INFO.asking(section).and_then(|step| step.option("-f")).filter(|_| !lines.is_empty());
        if let (Some(file), Some(prompt)) = (file, &section.prompt) {
            report.file = Some(out.seen(prompt, file.to_owned()));
        }
        out.emit(report.closed(section));
    }
}

/// Whether a line is in the two sections of `--object` about cuObject. They look like cuFile's, but
/// come from cuobj.json and from another library's version, and say nothing of files.
fn describes_objects(text: &str, did_before: bool) -> bool {
    let ends = [
        "GPU INFO",
        "GPU index",
        "PLATFORM INFO",
        "GDS release",
        "ENVIRONMENT",
        "CUFILE CONFIG",
        "DRIVER CONFIG",
    ];
    text.starts_with("CUOBJECT ")
        || text.starts_with("cuObject client release")
        || did_before && !ends.iter().any(|end| text.starts_with(end)) && row(text).is_none()
}

/// Splits a line on which a paste put several rows. Two are enough where the line starts with one.
/// Elsewhere it takes four, because a sentence can quote a few.
fn separate_rows<'a>(line: &Line<'a>) -> Vec<Line<'a>> {
    let text = line.trimmed();
    let has_value = ["upported", "compat", "nvfs", "p2pdma"].iter().any(|value| text.contains(value));
    if !has_value
        || text.matches(':').count() < 2
        || text.contains("[pid=") && text.matches("upported").count() < 3
    {
        return vec![line.clone()];
    }
    // What follows an arrow is somebody's remark on the row.
    let starts_as_row =
        ROW_START.find(text).is_some_and(|row| row.start() == 0) && !text.contains(['<', '#', '←']);
    let has_many = text.matches("upported").chain(text.matches("compat")).count() > 2;
    match (starts_as_row, has_many) {
        (true, _) => tokens::unglue(line, &ROW_START, 2),
        (false, true) => tokens::unglue(line, &ROW_START, 4),
        (false, false) => vec![line.clone()],
    }
}

fn row(text: &str) -> Option<Row> {
    let (name, value) = text.split_once(':')?;
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let (label, storage) = *ROW_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name))?;
    let p2pdma_only = label.ends_with("P2PDMA");
    let usual = match storage {
        _ if p2pdma_only => Route::P2pdma,
        _ if storage.uses_userspace_rdma() => Route::Rdma,
        _ => Route::Nvfs,
    };
    let is_denylisted = value.trim_start().starts_with("Unsupported (Disabled)");
    // People point at a row with an arrow or a comment.
    let value = value.split(['<', '#', '←', '(']).next()?.trim();
    let routes = match value {
        "Supported" => vec![usual],
        "Unsupported" => Vec::new(),
        // The log says this of WEKA on every host, because the module lists it unconditionally.
        _ if value.ends_with("driver support OK") && storage != Storage::Weka => vec![usual],
        _ => {
            let modes = value.split(',').map(|mode| match mode.trim() {
                "nvfs" => Some(usual),
                "p2pdma" => Some(Route::P2pdma),
                "c2c" => Some(Route::C2c),
                "dmabuf" | "nvidia_peermem" => Some(Route::Rdma),
                "compat" => Some(Route::Compat),
                _ => None,
            });
            let modes: Vec<Option<Route>> = modes.collect();
            let direct: Vec<Route> =
                modes.iter().flatten().copied().filter(|route| *route != Route::Compat).collect();
            // Beside an unknown or cut-off mode, `compat` does not show that nothing else is offered.
            (!direct.is_empty() || !modes.contains(&None)).then_some(direct)?
        }
    };
    Some(Row { storage, routes, p2pdma_only, is_denylisted })
}

/// Reads a `key : value` line.
fn read_pair(text: &str, line: &Line, report: &mut Gdscheck, out: &mut Reader) -> Option<()> {
    let (key, value) = text.split_once(':')?;
    let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
    let mut flag = |slot: &mut Option<Seen<bool>>| switch(value).map(|on| *slot = Some(out.seen(line, on)));
    match &key[..] {
        "userspace rdma" => flag(&mut report.rdma.supported)?,
        "mellanox peerdirect" | "mofed peer direct" => flag(&mut report.rdma.peer_direct)?,
        "dmabuf support" => flag(&mut report.rdma.dmabuf)?,
        "rdma library" => flag(&mut report.rdma.library)?,
        "rdma devices" => flag(&mut report.rdma.devices)?,
        "rdma_device_status" | "rdma_dev_addr_list_status" => {
            report.rdma.addresses_up = Some(out.seen(line, number(after(value, "Up:")?)?));
        }
        "gds release version" | "gds release version (beta)" => {
            report.release = Some(out.seen(line, Version::parse(value)?));
        }
        "nvidia_fs version" => {
            let version =
                out.seen(line, Version::parse(value).filter(|_| !line.unterminated || value.contains(' '))?);
            let minimum = after(value, "version:").and_then(Version::parse).filter(|_| !line.unterminated);
            report.module_minimum = minimum.map(|minimum| version.with(minimum));
            (report.module_usable, report.module_version) = (Some(version.with(true)), Some(version));
        }
        "libcufile version" | "nvidia_fs minimum version" => {
            let minimum = out.seen(line, Version::parse(value)?);
            // Without the line above it, this may be the tail of a banner that was cut.
            if report.release.is_some() {
                report.module_usable.get_or_insert(minimum.with(false));
            }
            report.module_minimum = Some(minimum);
        }
        "platform" => match value.split_once(", Arch: ") {
            Some((machine, rest)) => {
                let machine = out.seen(line, machine.to_owned());
                let (arch, kernel) = rest.split_once("(Linux ").unwrap_or((rest, ""));
                report.kernel = kernel.strip_suffix(')').map(|kernel| machine.with(kernel.to_owned()));
                report.arch.get_or_insert(machine.with(arch.to_owned()));
                report.machine = Some(machine);
            }
            None if matches!(value, "x86_64" | "aarch64") && report.release.is_some() => {
                report.arch = Some(out.seen(line, value.to_owned()))
            }
            None => return None,
        },
        "iommu" if text.starts_with("IOMMU") => {
            let on = if value.starts_with("Pass-through") { true } else { switch(value)? };
            report.iommu = Some(out.seen(line, on));
        }
        "warn" if value.contains("iommu=on/pt") => drop(report.iommu.get_or_insert(out.seen(line, true))),
        "nvidia driver info status" if value.starts_with("Supported(Nvidia Open") => {
            report.open_driver = Some(out.seen(line, true))
        }
        "cuda driver version installed" => report.cuda = Some(out.seen(line, number(value)?)),
        "cufile_env_path_json" => report.config_path = Some(out.seen(line, value.to_owned())),
        "cufile_logging_level" => report.settings.set("logging.level", &[value], &out.span(line)),
        "gpu index" => return read_sentence(&text.replacen("Index:", "index", 1), line, report, out),
        _ => {
            let (group, name) = key.split_once('.')?;
            let is_setting =
                ["properties", "fs", "block", "profile", "execution", "miscellaneous"].contains(&group);
            (is_setting && !name.contains(' ') && !name.contains("dc_key") && !value.is_empty())
                .then_some(())?;
            // gdscheck prints this setting under a name that cufile.json does not accept.
            let key = if name == "use_compat_mode" { "properties.allow_compat_mode" } else { &key };
            report.settings.set(
                key,
                &value.split([' ', ',']).filter(|v| !v.is_empty()).collect::<Vec<_>>(),
                &out.span(line),
            );
        }
    }
    Some(())
}

/// Reads a line that is no pair.
fn read_sentence(text: &str, line: &Line, report: &mut Gdscheck, out: &mut Reader) -> Option<()> {
    if let Some(gpu) = gpu(text) {
        let gpu = out.seen(line, gpu);
        if let Some(state) = after(text, "IOMMU State:").filter(|state| state.ends_with("abled")) {
            report.iommu.get_or_insert(gpu.with(state != "Disabled"));
        }
        report.gpus.push(gpu);
    } else if let Some(bridge) = text.strip_prefix("Found ACS enabled for switch ") {
        report.acs_bridges.push(out.seen(line, PciAddress::parse(bridge.trim())?));
    } else if let Some(outcome) = text.strip_prefix("Platform verification ") {
        // A word that was cut short says neither.
        let succeeded = outcome.starts_with("succ");
        report.verified =
            Some(out.seen(line, Some(succeeded).filter(|_| succeeded || !"succ".starts_with(outcome))?));
    } else if text == "GDS register success" {
        report.file_registered = Some(out.span(line));
    } else if text == "GDS mode is enabled." || text.starts_with("nvidia_fs driver is not loaded, GDS would")
    {
        report.module_listed = Some(out.seen(line, text.starts_with("GDS")));
    } else if text.ends_with(" is loaded as required") || text.starts_with("Neither nvidia_peermem nor") {
        report.peermem = Some(out.seen(line, !text.starts_with("Neither")));
    } else {
        let (module, state) = tokens::around(text, " module is ")?;
        let storage = match module {
            "nvme" => Storage::Nvme,
            "nvme-rdma" => Storage::Nvmeof,
            "rpcrdma" => Storage::Nfs,
            "Lustre" => Storage::Lustre,
            "BeeGFS" => Storage::Beegfs,
            "GPFS" => Storage::Gpfs,
            _ => return None,
        };
        let patched = state.contains("patched").then(|| state.trim_start().starts_with("correctly"))?;
        report.patched.push(out.seen(line, (storage, patched)));
    }
    Some(())
}

fn gpu(text: &str) -> Option<Gpu> {
    let is_too_old = text.contains("does not have supported architecture");
    let rest =
        text.strip_prefix("GPU index ").or_else(|| text.strip_prefix("GPU ").filter(|_| is_too_old))?;
    let (index, rest) = rest.split_once(' ')?;
    let ends = ["bar:", ": Model", " Model Not", " does not", " ...", " supports"];
    let model = &rest[..ends.iter().filter_map(|end| rest.find(end)).min()?];
    let is_refused = is_too_old || rest.contains("Model Not Supported");
    Some(Gpu {
        index: index.parse().ok()?,
        model: model.trim().to_owned(),
        bar_mib: after(rest, "B):").and_then(number),
        bar_disabled: rest.contains("bar:disabled"),
        supported: if is_refused { Some(false) } else { rest.contains("supports GDS").then_some(true) },
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    fn routes(text: &str) -> Option<Vec<Route>> {
        row(text).map(|row| row.routes)
    }

    #[test]
    fn reads_the_rows_of_every_generation() {
        assert_eq!(routes("LUSTRE         : Supported"), Some(vec![Route::Nvfs]));
        assert_eq!(routes("NVMe P2PDMA : Supported"), Some(vec![Route::P2pdma]));
        assert_eq!(routes("NVMe : compat, p2pdma, nvfs"), Some(vec![Route::P2pdma, Route::Nvfs]));
        assert_eq!(routes("NFS : compat"), Some(vec![]));
        assert_eq!(routes("NFS : Unsupported   <-- here"), Some(vec![]));
        for undecided in ["NVMe : Un", "NVMe : compat, nv", "WekaFS: driver support OK", "NFS: is slow"] {
            assert_eq!(routes(undecided), None, "{undecided}");
        }
    }

    #[test]
    fn the_minimum_is_not_the_loaded_version() {
        let report =
            &parse_all::<Gdscheck>("GDS release version: 1.17.0\nnvidia_fs minimum version: 2.12\n")[0];
        assert_eq!(report.module_usable.as_deref(), Some(&false));
        assert!(report.module_version.is_none());
    }

    #[test]
    fn a_report_on_one_line_is_still_read() {
        let text = "GDS release version: 1.13.1.3 NVMe P2PDMA : Unsupported NVMe : Supported NFS : Unsupported Userspace RDMA : Unsupported\n";
        let offered: Vec<_> =
            parse_all::<Gdscheck>(text)[0].rows.iter().map(|row| row.routes.len()).collect();
        assert_eq!(offered, [0, 1, 0]);
    }
}
