//! Whether the client reaches each target: `lfs check`, and the `state` and `import` parameters.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Network, target_in};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

/// `lctl get_param -n` prints no names.
const UNNAMED: &str = "a target";

#[derive(Debug, Clone, Default, Serialize)]
pub struct TargetStates {
    pub targets: Vec<Seen<TargetState>>,
    /// The target of each eviction in a state history.
    pub evictions: Vec<Seen<String>>,
    /// Each target with the network on which it is connected.
    pub connections: Vec<Seen<(String, Network)>>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct TargetState {
    /// The target's name.
    pub target: String,
    /// Whether the client can reach it.
    pub reach: Reach,
    /// The tool's own word for it.
    pub state: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    Reachable,
    /// Deactivated, which an administrator may have done on purpose.
    Inactive,
    Unreachable,
}

impl Format for TargetStates {
    const INFO: &'static Info = &Info {
        name: "lustre-state",
        title: "lfs check, and lctl get_param of state and import",
        markers: &["current_state:", "current_connection:", "-osc-", "-mdc-"],
        asked_by: &["lfs check"],
        probes: &[
            Probe::node("lctl get_param 'osc.*.state' 'mdc.*.state'"),
            Probe::node("lctl get_param 'osc.*.import' | grep -E 'import|name:|state:|current_connection:'"),
        ],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut states = TargetStates::default();
        let (mut target, mut in_import) = (UNNAMED, false);
        for line in section.content() {
            let text = line.trimmed();
            let first = text.split([' ', '\t']).next().unwrap_or_default();
            in_import |= first == "import:";
            if first.contains('=') || first == "name:" {
                target = target_in(text).unwrap_or(if text.contains("MGC") { "MGS" } else { UNNAMED });
            }
            let last = text.rsplit([' ', '\t']).next().unwrap_or_default();
            let state = match first {
                "current_state:" => connection_state(target, last),
                "state:" if in_import => connection_state(target, last),
                _ if first.contains("_server_uuid=") => connection_state(target, last),
                _ => checked(text),
            };
            states.targets.extend(state.filter(|_| !line.unterminated).map(|state| out.seen(line, state)));
            if first == "-" && text.ends_with("EVICTED ]") {
                states.evictions.push(out.seen(line, target.to_owned()));
            } else if first == "current_connection:"
                && let Some(network) = Network::of_nid(last.trim_matches('"'))
            {
                states.connections.push(out.seen(line, (target.to_owned(), network)));
            }
        }
        out.emit(states);
    }
}

fn connection_state(target: &str, state: &str) -> Option<TargetState> {
    let reach = match state {
        // An unused connection is dropped, and comes back with the next request.
        "FULL" | "IDLE" => Reach::Reachable,
        "DEACTIVATED" | "CLOSED" | "NEW" => Reach::Inactive,
        "DISCONN" | "CONNECTING" | "EVICTED" | "RECOVER" => Reach::Unreachable,
        _ if state.starts_with("REPLAY") => Reach::Unreachable,
        _ => return None,
    };
    Some(TargetState { target: target.to_owned(), reach, state: state.to_owned() })
}

/// A line of `lfs check`.
fn checked(text: &str) -> Option<TargetState> {
    let (reach, state) = match text.split_once(' ')? {
        (_, "active." | "active") => (Reach::Reachable, "active"),
        (_, "inactive." | "inactive") => (Reach::Inactive, "inactive"),
        _ if text.contains("error: check '") => (Reach::Unreachable, text.rsplit(['\'', ':']).next()?.trim()),
        _ => return None,
    };
    Some(TargetState { target: target_in(text)?.to_owned(), reach, state: state.chars().take(60).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::artifacts::parse_all;

    #[test]
    fn inactive_is_not_active() {
        let text = "a-OST0000-osc-ff active.\na-OST0001-osc-ff inactive.\nlfs check: error: check 'a-OST0002-osc-ff': Input/output error (5)\n";
        let found: Vec<_> = parse_all::<TargetStates>(text)[0].targets.iter().map(|one| one.reach).collect();
        assert_eq!(found, [Reach::Reachable, Reach::Inactive, Reach::Unreachable]);
    }
}
