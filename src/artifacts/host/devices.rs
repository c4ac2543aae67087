//! Listings of /dev and /run/udev. Only these show whether a container received the devices.

use serde::Serialize;

use crate::artifacts::mounts::is_under;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::{Line, Section};
use crate::source::{Seen, Span};

const DRIVER_ROOT: &str = "/run/nvidia/driver/dev";
/// Why a node that exists does not open: its mode, the device cgroup, or no driver behind its number.
const REFUSALS: [&str; 4] =
    ["Permission denied", "Operation not permitted", "No such device", "No such device or address"];

#[derive(Debug, Clone, Default, Serialize)]
pub struct DeviceListing {
    /// How many /dev/nvidia-fs* nodes there are.
    pub gds_nodes: Option<Seen<usize>>,
    /// Whether the command would have listed every one of them, and its output is all here.
    pub lists_all: bool,
    /// Whether the GPU Operator's driver root holds them. The container toolkit looks there.
    pub in_driver_root: Option<Seen<bool>>,
    /// A line that shows one of them refusing to open.
    pub denied: Option<Span>,
    /// A line that shows one of them opening.
    pub opened: Option<Span>,
    pub gpu: Option<Span>,
    pub verbs: Option<Seen<bool>>,
    pub udev: Option<Seen<bool>>,
}

impl Format for DeviceListing {
    const INFO: &'static Info = &Info {
        name: "device-listing",
        title: "ls of /dev/nvidia-fs*, /dev/infiniband and /run/udev",
        markers: &["nvidia-fs", "nvidiactl", "/dev/infiniband", "uverbs", "/run/udev"],
        asked_by: &["ls /dev", "ls /dev/", "ls /run/udev/data", "ls /run/udev"],
        probes: &[
            Probe::everywhere("ls -l /dev/nvidia-fs*"),
            Probe::everywhere("ls -ld /dev/nvidiactl /dev/infiniband/uverbs* /run/udev/data"),
            Probe::everywhere(
                r#"for d in /dev/nvidia-fs[0-9]*; do [ -e "$d" ] && true <>"$d" && echo "$d opens"; done"#,
            ),
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let step = section.step("ls");
        // Without a shell the `*` reaches ls as it is, and ls says the same as for no devices.
        let is_unexpanded =
            step.is_some_and(|step| step.shell_less && step.args().iter().any(|arg| arg.contains('*')));
        let mut listing = DeviceListing::default();
        let mut nodes = Vec::new();
        // What cuFile logs of a device is about one run, which a later one can make history.
        for line in section.content().filter(|line| !line.text.contains(" open failed. error: ")) {
            let text = line.trimmed();
            let is_error = ["ls: ", "stat: ", "zsh: no matches"].iter().any(|tool| text.starts_with(tool));
            if is_error && (text.contains("No such file") || text.starts_with("zsh")) && !is_unexpanded {
                listing.read_missing(line, out);
            } else if text.contains("/dev/nvidia-fs") && REFUSALS.iter().any(|reason| text.ends_with(reason))
            {
                listing.denied = Some(out.span(line));
            } else if text
                .strip_suffix(" opens")
                .is_some_and(|path| path.contains("/dev/nvidia-fs") && !path.contains(' '))
            {
                listing.opened = Some(out.span(line));
            } else if !is_error {
                for path in entries(text) {
                    let name = path.rsplit('/').next().unwrap_or(path);
                    let is_node =
                        name.strip_prefix("nvidia-fs").is_some_and(|index| index.parse::<u8>().is_ok());
                    match name {
                        _ if is_node => nodes.push((path.starts_with(DRIVER_ROOT), out.span(line))),
                        "nvidiactl" => listing.gpu = Some(out.span(line)),
                        _ if name.starts_with("uverbs") => listing.verbs = Some(out.seen(line, true)),
                        _ if is_under(path, "/run/udev") && step.is_some() => {
                            listing.udev = Some(out.seen(line, true))
                        }
                        _ => {}
                    }
                }
            }
        }
        let is_driver_root = section.lines.iter().any(|line| line.text.contains(DRIVER_ROOT));
        let shown = match nodes.first() {
            Some((_, span)) => Some(Seen::new(nodes.len(), span)),
            None => lacks_nodes(section, &listing, out),
        };
        if is_driver_root {
            listing.in_driver_root =
                shown.map(|count| count.with(count.value > 0)).or(listing.in_driver_root);
        } else {
            listing.gds_nodes = shown.or(listing.gds_nodes);
            listing.lists_all = lists_all_nodes(section);
        }
        out.emit(listing);
    }
}

impl DeviceListing {
    fn read_missing(&mut self, line: &Line, out: &mut Reader) {
        let path =
            line.text.split([' ', '\'', '‘', '’', '"', ':']).find(|word| word.starts_with('/')).unwrap_or("");
        if path.starts_with(DRIVER_ROOT) {
            self.in_driver_root = Some(out.seen(line, false));
        } else if matches!(
            path,
            "/dev/nvidia-fs*" | "/dev/nvidia-fs0" | "/dev/nvidia-f*" | "/dev/nvidia-fs[0-9]*"
        ) {
            self.gds_nodes = Some(out.seen(line, 0));
        } else if path.starts_with("/dev/infiniband") {
            self.verbs = Some(out.seen(line, false));
        } else if is_under(path, "/run/udev") {
            self.udev = Some(out.seen(line, false));
        }
    }
}

/// The paths in a line of `ls -l` or of plain `ls`. A sentence has none.
fn entries(text: &str) -> Vec<&str> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_long = words.len() >= 8
        && words[0].len() >= 10
        && words[0].starts_with(['c', 'd'])
        && words[0].contains("rw");
    let is_name = |word: &&str| {
        word.starts_with("/dev/")
            || word.starts_with("/run/")
            || word.starts_with("nvidia")
            || word.starts_with("uverbs")
    };
    match words.last() {
        Some(last) if is_long => vec![last],
        // Plain `ls /dev` sets its columns two or more spaces apart.
        _ if words.iter().all(is_name)
            || words.len() > 2
                && text
                    .split("  ")
                    .flat_map(|cell| cell.split('\t'))
                    .all(|cell| !cell.trim().contains(' ')) =>
        {
            words
        }
        _ => Vec::new(),
    }
}

/// Whether a listing of one name to a line stops at the very place of the nodes. In most locales
/// they come straight after nvidiactl, and before nvidia-modeset and nvidia-uvm.
fn may_stop_before_nodes(section: &Section) -> bool {
    let has_later_name = section
        .lines
        .iter()
        .any(|line| line.text.contains("nvidia-uvm") || line.text.contains("nvidia-modeset"));
    let mut rest = section.content().skip_while(|line| !line.text.contains("nvidiactl"));
    let is_one_to_a_line = rest.next().is_some_and(|line| entries(line.trimmed()).len() == 1);
    !section.whole && !has_later_name && is_one_to_a_line && rest.count() < 2
}

fn lists_all_nodes(section: &Section) -> bool {
    let covers = |arg: &String| {
        matches!(&arg[..], "/dev" | "/dev/")
            || arg.strip_suffix('*').is_some_and(|start| "/dev/nvidia-fs".starts_with(start))
    };
    section.whole
        && section.step("ls").is_some_and(|step| {
            step.args().iter().any(covers)
                && ["nvidia-fs0", "nvidia-fs15"].iter().all(|name| section.would_show(step, name))
        })
}

/// The evidence that a listing which would have shown the nodes does not.
fn lacks_nodes(section: &Section, listing: &DeviceListing, out: &mut Reader) -> Option<Seen<usize>> {
    let covers = |arg: &String| {
        matches!(
            arg.trim_start_matches("/run/nvidia/driver"),
            "/dev" | "/dev/" | "/dev/*" | "/dev/nv*" | "/dev/nvidia*"
        )
    };
    match section.step("ls") {
        Some(step) => {
            let is_answer = listing.gpu.is_some() || step.is_filtered() && section.content().next().is_none();
            let is_listed = step.args().iter().any(covers) && section.would_show(step, "nvidia-fs0");
            (is_answer && is_listed && !may_stop_before_nodes(section))
                .then(|| out.prompt(section))
                .flatten()
                .map(|span| Seen::new(0, &span))
        }
        // A listing that has the nodes which sort on either side of them would have them too.
        None => {
            let has = |name| section.lines.iter().any(|line| line.text.contains(name));
            listing
                .gpu
                .as_ref()
                .filter(|_| {
                    has("nvidia-uvm")
                        && has("nvidia0")
                        && !section.is_elided()
                        && !section.is_cut()
                        && !has("COMMAND")
                })
                .map(|span| Seen::new(0, span))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    fn nodes(text: &str) -> Option<usize> {
        parse_all::<DeviceListing>(text).first()?.gds_nodes.as_deref().copied()
    }

    #[test]
    fn tells_missing_from_cannot_tell() {
        let error = "ls: cannot access '/dev/nvidia-fs*': No such file or directory\n";
        assert_eq!(nodes(&format!("$ oc exec p -- sh -c 'ls /dev/nvidia-fs*'\n{error}")), Some(0));
        assert_eq!(nodes(&format!("$ oc exec p -- ls /dev/nvidia-fs*\n{error}")), None);
        assert_eq!(nodes("$ ls /dev/nvidia*\n/dev/nvidia0  /dev/nvidiactl\n"), Some(0));
        assert_eq!(nodes("$ ls /dev/nvidia*\n/dev/nvidia-fs0  /dev/nvidia-fs1  /dev/nvidiactl\n"), Some(2));
        assert_eq!(nodes("We passed /dev/nvidia-fs0 to the container.\n"), None);
    }
}
