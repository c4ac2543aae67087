//! The effective mount table: mount, /proc/mounts, mountinfo, findmnt, nfsstat -m and df.

use std::collections::BTreeSet;

use nom::Parser;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::{char, digit1, space1};
use nom::sequence::{preceded, terminated};
use serde::Serialize;

use super::mount::{is_under, unescape};
use super::{Mount, Omission, Options, findmnt, fstab};
use crate::artifacts::tokens::{self, word};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::{Seen, Storage};

#[derive(Debug, Clone, Serialize)]
pub struct MountTable {
    pub form: Form,
    /// In the order of mounting, so that a later row hides an earlier one.
    pub mounts: Vec<Seen<Mount>>,
    /// Whether no row was left out, so that a path under no other mount is on `/`.
    pub whole: bool,
    /// Whether no storage was left out. That holds for a whole df too, which omits the kernel's own mounts.
    pub has_all_storage: bool,
    /// The path that `df PATH` or `findmnt -T PATH` asked about.
    pub asked_path: Option<String>,
}

/// Later forms are trusted more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    Df,
    Nfsstat,
    Findmnt,
    Mount,
    ProcMounts,
    Mountinfo,
}

impl Format for MountTable {
    const INFO: &'static Info = &Info {
        name: "mount-table",
        title: "Mount table: mountinfo, /proc/mounts, mount, findmnt (also -J and -P), nfsstat -m, df",
        markers: &[
            " type ",
            " rw,",
            " ro,",
            " rw ",
            "FSTYPE",
            "\"filesystems\"",
            "Flags:",
            "Mounted on",
            "%  /",
            "% /",
        ],
        asked_by: &["findmnt", "/proc/mounts", "/mountinfo"],
        probes: &[Probe::everywhere("cat /proc/self/mountinfo")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        if fstab::is_fstab(section, out.file_name()) {
            return;
        }
        let steps = || section.command.iter().flat_map(|command| &command.steps);
        let asked =
            steps().filter(|step| matches!(step.program(), "df" | "findmnt")).flat_map(|step| step.args());
        let asked_path = asked.rev().find(|arg| arg.starts_with('/')).cloned();
        let is_narrowed = steps().any(|step| step.has("-t")) || asked_path.is_some() || section.is_filtered();
        let hides_types = steps().any(|step| step.has("-l") || step.has("-x"));
        let lines = tokens::rejoin(&section.lines, is_continuation);
        let mut tables: Vec<MountTable> = Vec::new();
        let mut add = |form, mount: Seen<Mount>| match tables.last_mut() {
            Some(table) if table.form == form => table.mounts.push(mount),
            _ => tables.push(MountTable {
                form,
                mounts: vec![mount],
                whole: false,
                has_all_storage: false,
                asked_path: asked_path.clone(),
            }),
        };
        for (line, mount) in findmnt::rows(&section.lines) {
            add(Form::Findmnt, out.seen(&line, mount));
        }
        let has_df_header = lines.iter().any(|line| line.trimmed().starts_with("Filesystem"));
        for line in &lines {
            let text = line.trimmed();
            let found = (mount(text).map(|mount| (Form::Mount, mount)))
                .or_else(|| mountinfo(text, line.unterminated).map(|mount| (Form::Mountinfo, mount)))
                .or_else(|| proc_mounts(text).map(|mount| (Form::ProcMounts, mount)))
                .or_else(|| nfsstat(text).map(|mount| (Form::Nfsstat, mount)))
                .or_else(|| {
                    df(text)
                        .filter(|_| has_df_header || section.step("df").is_some())
                        .map(|mount| (Form::Df, mount))
                });
            if let Some((form, mount)) = found {
                add(form, out.seen(line, mount));
            }
        }
        for mut table in tables {
            let has = |target| table.mounts.iter().any(|mount| mount.target == target);
            let is_uncut = has("/") && !is_narrowed && !section.is_elided() && !section.is_cut();
            table.whole = table.form > Form::Nfsstat
                && is_uncut
                && has("/proc")
                && (section.whole || !stops_early(&table, &lines));
            table.has_all_storage =
                table.whole || table.form == Form::Df && is_uncut && section.whole && !hides_types;
            let (first, last) =
                (table.mounts[0].span.line(), table.mounts[table.mounts.len() - 1].span.line());
            out.link_cited();
            if !table.mounts.iter().all(|mount| is_plumbing(mount)) {
                table.mounts.retain(|mount| !is_plumbing(mount));
            }
            drop_repeated_rows(&mut table.mounts);
            table.mounts.shrink_to_fit();
            out.emit_lines(table, first, last);
        }
    }
}

/// Keeps the last of each row, where a loop printed one table many times.
fn drop_repeated_rows(mounts: &mut Vec<Seen<Mount>>) {
    /// With fewer rows for each mount point, the repeats cost little and may be mounts on top of each other.
    const MAX_STACKED: usize = 16;
    let targets: BTreeSet<&str> = mounts.iter().map(|mount| &mount.target[..]).collect();
    if mounts.len() > MAX_STACKED * targets.len() {
        let mut seen = BTreeSet::new();
        mounts.reverse();
        mounts.retain(|mount| seen.insert(serde_json::to_string(&mount.value).unwrap_or_default()));
        mounts.reverse();
    }
}

/// Whether a row is a pod's token or a container's own root, of which a node has thousands. None holds data.
fn is_plumbing(mount: &Mount) -> bool {
    const OF_RUNTIMES: [&str; 5] =
        ["/run/containerd", "/run/netns", "/run/docker", "/run/containers", "/var/lib/containers"];
    const OF_KUBELET: [&str; 3] =
        ["kubernetes.io~projected/", "kubernetes.io~secret/", "kubernetes.io~downward-api/"];
    matches!(&mount.fstype[..], "tmpfs" | "overlay" | "nsfs")
        && (OF_RUNTIMES.iter().any(|folder| is_under(&mount.target, folder))
            || OF_KUBELET.iter().any(|folder| mount.target.contains(folder)))
}

/// Whether a table stops inside a row, even though an editor then put a line feed after it, or among
/// the kernel's file systems, which a node mounts before /run and before any storage.
fn stops_early(table: &MountTable, lines: &[Line]) -> bool {
    let Some(last) = table.mounts.last() else { return false };
    let rest = &lines[lines.partition_point(|line| line.number <= last.span.line())..];
    let is_start_of_row = |line: &Line| {
        let words: Vec<&str> = line.text.split_whitespace().collect();
        matches!(words[..], [_] | [_, "o" | "on", ..]) || words.iter().take(5).any(|word| word.contains('/'))
    };
    let is_node_before_run =
        !table.mounts.iter().any(|mount| mount.target == "/run" || mount.fstype == "overlay");
    let is_kernels = ["/sys", "/dev"].iter().any(|folder| is_under(&last.target, folder));
    is_kernels && is_node_before_run
        || table.form != Form::Findmnt && !last.options.whole
        || matches!(rest, [only] if is_start_of_row(only))
}

fn is_continuation(open: &str, next: &str) -> bool {
    let is_mount = open.contains(" on /") && !open.contains(')') && !open.starts_with("device ");
    let is_options = !next.contains(" on /")
        && (next.starts_with(['(', ','])
            || next.starts_with("type ")
            || next.contains(',') && !next.contains(' ')
            || next.ends_with(')') && next.contains(','));
    // nfsstat prints the options on a second line, and old df wraps after a long source.
    is_mount && is_options
        || next.starts_with("Flags:") && open.contains(" from ")
        || !open.contains(' ') && open.contains(":/") && next.contains("% /")
}

fn row(source: &str, target: &str, fstype: &str, options: Options) -> Option<Mount> {
    let is_type = fstype.bytes().all(|b| b.is_ascii_alphanumeric() || b"._-".contains(&b));
    (target.starts_with('/') && is_type).then(|| Mount {
        source: unescape(source),
        target: unescape(target),
        fstype: fstype.to_owned(),
        options,
        omits: None,
    })
}

/// `SOURCE on TARGET type FSTYPE (OPTIONS)`, where the target may hold spaces.
fn mount(text: &str) -> Option<Mount> {
    let mut fields =
        (terminated(word, (space1, tag("on"), space1)), take_until(" type "), preceded(tag(" type "), word));
    let (rest, (source, target, fstype)) = fields.parse(text).ok()?;
    let options = match rest.trim_start().strip_prefix('(') {
        Some(options) => options
            .rsplit_once(')')
            .map_or_else(|| cut_options(options), |(all, _)| Options::parse(all, true)),
        // The type itself may have been cut, and a sentence goes on with other words.
        None => {
            return row(source, target, fstype, Options::default())
                .filter(|row| rest.len() < 5 && row.storage().is_some_and(|s| s != Storage::Other));
        }
    };
    row(source, target.trim_end(), fstype, options)
}

/// Options whose last one may have lost its end.
fn cut_options(text: &str) -> Options {
    Options::parse(text.rsplit_once(',').map_or("", |(whole, _)| whole), false)
}

/// `ID PARENT MAJ:MIN ROOT TARGET OPTIONS [TAGS] - FSTYPE SOURCE OPTIONS`
fn mountinfo(text: &str, may_be_cut: bool) -> Option<Mount> {
    let ids = (digit1, space1, digit1, space1, digit1, char(':'), digit1, space1);
    let field = || preceded(space1, word);
    let separator = (take_until(" - "), tag(" -"));
    let (rest, (_, root, target, per_mount, _, fstype, source)) =
        (ids, word, field(), field(), separator, field(), field()).parse(text).ok()?;
    let all = format!("{per_mount},{}", rest.trim());
    // Nothing closes this list. The kernel always names an NFS server's address in it, and nearly last.
    let is_cut =
        rest.trim().is_empty() || fstype.starts_with("nfs") && fstype != "nfsd" && !all.contains(",addr=");
    let options = Options::parse(&all, !may_be_cut && !is_cut);
    Some(Mount { omits: (root != "/").then_some(Omission::Folder), ..row(source, target, fstype, options)? })
}

/// `SOURCE TARGET FSTYPE OPTIONS 0 0`
fn proc_mounts(text: &str) -> Option<Mount> {
    let fields: Vec<&str> = text.split_whitespace().take(7).collect();
    let is_effective = |options: &str| matches!(options.split(',').next(), Some("rw" | "ro"));
    match fields[..] {
        [source, target, fstype, options, "0", "0"] if is_effective(options) => {
            row(source, target, fstype, Options::parse(options, true))
        }
        [source, target, fstype, options]
            if is_effective(options) && !source.starts_with(['/', '|', '`', '├', '└']) =>
        {
            row(source, target, fstype, cut_options(options))
        }
        _ => None,
    }
}

/// `TARGET from SOURCE Flags: OPTIONS`, once its two lines are joined.
fn nfsstat(text: &str) -> Option<Mount> {
    let (target, rest) = text.split_once(" from ")?;
    let (source, options) = rest.split_once("Flags:")?;
    row(source.trim(), target, "nfs", Options::parse(options.trim(), true))
}

/// `SOURCE [TYPE] SIZE USED FREE USE% TARGET`
fn df(text: &str) -> Option<Mount> {
    let (head, target) = text
        .split_once("% ")
        .or_else(|| text.split_once(" - /").map(|(head, _)| (head, &text[head.len() + 3..])))?;
    let is_size = |field: &str| field.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let fields: Vec<&str> = head.split_whitespace().collect();
    let fstype = Some(*fields.get(1)?).filter(|field| !is_size(field)).unwrap_or("");
    // `lfs df` has the same shape.
    (fields.len() >= 4 && !target.contains('[') && !fields[0].starts_with("filesystem")).then_some(())?;
    row(fields[0], target.trim(), fstype, Options::default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::mounts::Transport;
    use crate::artifacts::parse_all;

    #[test]
    fn every_form_gives_the_same_mount() {
        let options = "rw,vers=3,proto=rdma,mountproto=tcp,addr=192.0.2.9";
        for text in [
            format!("nas:/x on /my data type nfs ({options})\n"),
            format!("nas:/x on /my data type nfs\n  (rw,vers=3,\n   {})\n", &options[10..]),
            format!("nas:/x /my\\040data nfs {options} 0 0\n"),
            format!("91 30 0:52 / /my\\040data rw shared:7 - nfs nas:/x {options}\n"),
            format!("/my data from nas:/x\n Flags:\t{options}\n"),
            format!("TARGET=\"/my data\" SOURCE=\"nas:/x\" FSTYPE=\"nfs\" OPTIONS=\"{options}\"\n"),
            format!("TARGET     SOURCE FSTYPE OPTIONS\n└─/my data nas:/x nfs    {options}\n"),
            format!(
                r#"{{"filesystems": [{{"target": "/my data", "source": "nas:/x", "fstype": "nfs", "options": "{options}"}}]}}"#
            ),
        ] {
            let tables = parse_all::<MountTable>(&text);
            let [MountTable { mounts, .. }] = &tables[..] else { panic!("{text}") };
            let found: Vec<_> =
                mounts.iter().map(|m| (&m.source[..], &m.target[..], m.options.transport())).collect();
            assert_eq!(found, [("nas:/x", "/my data", Some(Transport::Rdma))], "{text}");
        }
    }

    #[test]
    fn a_cut_line_shows_only_whole_options() {
        let cut = mount("/dev/nvme0n1 on /d type ext4 (rw,data=orde").unwrap();
        assert!(!cut.options.whole && !cut.options.has("data"));
    }
}
