//! lsblk's tree, its inverse, its list, its pairs and its JSON.

use serde::Deserialize;

use super::{BlockDevice, DeviceKind};
use crate::artifacts::clients::NvmeTransport;
use crate::artifacts::pairs::Pairs;
use crate::artifacts::{Reader, json};
use crate::sections::{Line, Section};
use crate::source::Seen;

/// The values of FSTYPE that bear on GDS. In a table, an empty cell leaves no other way to find it.
const FSTYPES: [&str; 5] = ["ext4", "xfs", "btrfs", "f2fs", RAID_MEMBER];
const RAID_MEMBER: &str = "linux_raid_member";

/// The cells of one row, and in JSON the rows below it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Cells {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    pkname: Option<String>,
    tran: Option<String>,
    fstype: Option<String>,
    mountpoint: Option<String>,
    mountpoints: Vec<Option<String>>,
    #[serde(alias = "blockdevices")]
    children: Vec<Cells>,
}

/// A device, with how far it is indented.
type Row = (usize, Seen<BlockDevice>);

/// The devices in a section, each with those directly under it.
pub fn devices(section: &Section, out: &mut Reader) -> Vec<Seen<BlockDevice>> {
    let mut rows = json_rows(&section.lines, out).unwrap_or_default();
    let mut in_table = false;
    for line in section.content() {
        let text = line.trimmed();
        if text.split_whitespace().next() == Some("NAME") {
            in_table = text.contains("TYPE")
                && (text.contains("MOUNTPOINT")
                    || text.contains("MAJ:MIN")
                    || section.step("lsblk").is_some());
            in_table.then(|| out.span(line));
        }
        let row =
            pairs_row(text).map(|cells| (0, cells)).or_else(|| table_row(&line.text).filter(|_| in_table));
        rows.extend(row.and_then(|(depth, cells)| Some((depth, out.seen(line, cells.device()?)))));
    }
    link_tree(&mut rows);
    let mut devices: Vec<_> = rows.into_iter().map(|(_, device)| device).collect();
    fill_only_array(&mut devices);
    devices
}

impl Cells {
    fn device(&self) -> Option<BlockDevice> {
        let shown = |cell: &Option<String>| cell.clone().filter(|text| !text.is_empty());
        let bare = |name: &str| name.rsplit('/').next().unwrap_or(name).to_owned();
        let mut points = self.mountpoints.iter().chain([&self.mountpoint]).flatten();
        Some(BlockDevice {
            name: bare(&self.name),
            kind: DeviceKind::parse(&self.kind)?,
            members: Vec::from_iter(shown(&self.pkname).as_deref().map(bare)),
            fstype: shown(&self.fstype),
            mount_point: points.find(|point| point.starts_with('/')).cloned(),
            fabric: self
                .tran
                .as_deref()
                .filter(|_| self.name.contains("nvme"))
                .and_then(NvmeTransport::of_fabric),
        })
    }
}

/// A row, with the column at which its name starts in the tree.
fn table_row(text: &str) -> Option<(usize, Cells)> {
    let named = text.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    // A mount point comes last, and may hold spaces.
    let (head, point) = named.find(" /").map_or((named, None), |at| (&named[..at], Some(named[at..].trim())));
    let (name, rest) = head.split_once([' ', '\t'])?;
    let cell = |fits: fn(&str) -> bool| rest.split_whitespace().find(|word| fits(word)).map(str::to_owned);
    let cells = Cells {
        name: name.to_owned(),
        kind: cell(|word| DeviceKind::parse(word).is_some())?,
        tran: cell(|word| matches!(word, "rdma" | "tcp" | "fc")),
        fstype: cell(|word| FSTYPES.contains(&word)),
        mountpoint: point.and_then(|point| point.split("  ").next()).map(str::to_owned),
        ..Cells::default()
    };
    Some((text.chars().count() - named.chars().count(), cells))
}

fn pairs_row(text: &str) -> Option<Cells> {
    let pairs = Pairs::parse(text);
    let cell = |key| pairs.get(key).map(str::to_owned);
    Some(Cells {
        name: cell("NAME")?,
        kind: cell("TYPE")?,
        pkname: cell("PKNAME"),
        tran: cell("TRAN"),
        fstype: cell("FSTYPE"),
        mountpoint: cell("MOUNTPOINT").or(cell("MOUNTPOINTS")),
        ..Cells::default()
    })
}

fn json_rows(lines: &[Line], out: &mut Reader) -> Option<Vec<Row>> {
    let top = json::document::<Cells>(lines, "blockdevices")?;
    let mut places = json::Places::of("name", lines);
    let mut pending: Vec<(usize, &Cells)> = top.children.iter().rev().map(|cells| (0, cells)).collect();
    let mut rows = Vec::new();
    while let Some((depth, cells)) = pending.pop() {
        pending.extend(cells.children.iter().rev().map(|child| (depth + 1, child)));
        let line = places.take(&cells.name)?;
        rows.extend(cells.device().map(|device| (depth, out.seen(line, device))));
    }
    Some(rows)
}

/// Gives each device the members that the tree shows. A disk is under nothing, so a tree in which
/// one is indented was printed with `-s`, and has the members as the branches.
fn link_tree(rows: &mut [Row]) {
    let mut edges = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (at, (depth, _)) in rows.iter().enumerate() {
        while open.pop_if(|above| rows[*above].0 >= *depth).is_some() {}
        edges.extend(open.last().map(|trunk| (*trunk, at)));
        open.push(at);
    }
    let is_inverse = edges.iter().any(|(_, branch)| rows[*branch].1.kind == DeviceKind::Disk);
    for (trunk, branch) in edges {
        let (holder, member) = if is_inverse { (trunk, branch) } else { (branch, trunk) };
        let name = rows[member].1.name.clone();
        let members = &mut rows[holder].1.value.members;
        if members.last() != Some(&name) {
            members.push(name);
        }
    }
}

/// A list does not show what an array is made of. Where it has only one, every member is that one's.
fn fill_only_array(devices: &mut [Seen<BlockDevice>]) {
    let marked = devices.iter().filter(|device| device.fstype.as_deref() == Some(RAID_MEMBER));
    let members: Vec<String> = marked.map(|device| device.name.clone()).collect();
    let mut arrays = devices.iter_mut().filter(|device| matches!(device.kind, DeviceKind::Raid(_)));
    let Some(first) = arrays.next() else { return };
    if first.members.is_empty() && arrays.all(|other| other.name == first.name) {
        first.value.members = members;
    }
}
