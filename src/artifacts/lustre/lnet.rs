//! LNet: the node's own interfaces, and whether its peers answer.

use serde::Serialize;

use crate::artifacts::tokens::{after, number};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

/// A kind of LNet network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Network {
    Lo,
    Tcp,
    O2ib,
    Efa,
    /// Slingshot, Aries or BXI.
    Other,
}

impl Network {
    pub fn of_nid(nid: &str) -> Option<Network> {
        Some(match nid.rsplit_once('@')?.1.trim_end_matches(|c: char| c.is_ascii_digit()) {
            "lo" => Network::Lo,
            "tcp" => Network::Tcp,
            "o2ib" => Network::O2ib,
            "efa" => Network::Efa,
            "kfi" | "gni" | "bxi3f" | "ptlf" => Network::Other,
            _ => return None,
        })
    }

    pub fn is_rdma(self) -> bool {
        !matches!(self, Network::Lo | Network::Tcp)
    }
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Lnet {
    pub interfaces: Vec<LnetInterface>,
    /// Whether no network was left out.
    pub whole: bool,
    /// From `lnetctl stats show`.
    pub dropped: Option<Seen<u64>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct LnetInterface {
    pub nid: Seen<String>,
    pub network: Network,
    pub up: Option<Seen<bool>>,
    pub netdev: Option<String>,
}

impl Format for Lnet {
    const INFO: &'static Info = &Info {
        name: "lnet",
        title: "lnetctl net show, lnetctl stats show and lctl list_nids",
        markers: &["net type:", "msgs_alloc:", "lctl_list_nids"],
        asked_by: &["lnetctl net", "lctl list_nids"],
        probes: &[Probe::node("lnetctl net show").as_root()],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let step = Self::INFO.asking(section);
        let is_list = step.is_some_and(|step| step.has("list_nids")) || out.file_name() == "lctl_list_nids";
        let is_narrowed = section.is_filtered() || step.is_some_and(|step| step.option("--net").is_some());
        let mut lnet = Lnet::default();
        let (mut in_net, mut in_totals) = (false, false);
        for line in section.content() {
            let (key, value) = line.key_value().unwrap_or(("", line.trimmed()));
            match (key.trim_start_matches(['-', ' ']), lnet.interfaces.last_mut()) {
                ("net type", _) => in_net = true,
                ("peer" | "primary nid" | "ping", _) => in_net = false,
                ("msgs_alloc", _) => in_totals = true,
                ("drop_count", _) if std::mem::take(&mut in_totals) => {
                    lnet.dropped = number(value).map(|count| out.seen(line, count));
                }
                (key @ ("nid" | ""), _) if if key.is_empty() { is_list } else { in_net } => {
                    lnet.interfaces.extend(Network::of_nid(value).map(|network| LnetInterface {
                        nid: out.seen(line, value.to_owned()),
                        network,
                        up: None,
                        netdev: None,
                    }));
                }
                ("status", Some(last)) if in_net && matches!(value, "up" | "down") => {
                    last.up = Some(out.seen(line, value == "up"));
                }
                ("0", Some(last)) if in_net => last.netdev = Some(value.to_owned()),
                _ => {}
            }
        }
        let is_intact = !is_narrowed && !section.is_elided() && !section.is_cut();
        lnet.whole = is_intact && (is_list || lnet.has_both_ends(section));
        out.emit(lnet);
    }
}

impl Lnet {
    /// Whether a listing of `lnetctl net show` begins and ends as a whole one does. It begins with
    /// the loopback, and every network but that ends with its interfaces.
    fn has_both_ends(&self, section: &Section) -> bool {
        let (Some(first), Some(last)) = (self.interfaces.first(), self.interfaces.last()) else {
            return false;
        };
        let mut after_last = section.content().filter(|line| line.number > last.nid.span.line());
        let begins_another = after_last.any(|line| line.trimmed().starts_with('-'));
        let has_top = first.network == Network::Lo || section.content().any(|line| line.trimmed() == "net:");
        // Where it stops after the loopback, only the prompt that follows shows that it is whole.
        let has_end = match last.network {
            Network::Lo => false,
            _ => last.up.is_some() || last.netdev.is_some(),
        };
        // lnetctl prints each status, so a listing with none was shortened to its NIDs on purpose.
        let is_digest =
            last.network != Network::Lo && self.interfaces.iter().all(|interface| interface.up.is_none());
        !begins_another && (is_digest || has_top && (has_end || section.whole))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct LnetPeers {
    /// Each NID with whether it answers, where that is shown.
    pub peers: Vec<Seen<(String, Option<bool>)>>,
}

impl Format for LnetPeers {
    const INFO: &'static Info = &Info {
        name: "lnet-peers",
        title: "lnetctl peer show, lctl ping and lnetctl ping",
        markers: &["primary nid:", "failed to ping ", "12345-0@lo"],
        asked_by: &["lctl ping", "lnetctl ping", "lnetctl peer"],
        probes: &[Probe::node("lnetctl peer show").as_root()],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut peers: Vec<Seen<(String, Option<bool>)>> = Vec::new();
        let is_ping = Self::INFO.asking(section).is_some_and(|step| step.has("ping"));
        let mut in_peer = false;
        for line in section.content() {
            let text = line.trimmed().trim_start_matches(['-', ' ']);
            in_peer = text.starts_with("primary nid:") || in_peer && !text.starts_with("net type:");
            let failed = after(text, "failed to ping ").and_then(|rest| rest.split([':', ' ']).next());
            let listed = text.strip_prefix("nid: ").filter(|_| in_peer);
            let found = (failed.map(|nid| (nid, Some(false))))
                .or(text.strip_prefix("12345-").map(|nid| (nid, Some(true))))
                .or(listed.map(|nid| (nid, is_ping.then_some(true))));
            if let Some((nid, up)) = found {
                // `o2ib0` and `o2ib` are one network.
                let nid = nid.trim_start_matches("12345-");
                let nid =
                    nid.strip_suffix('0').filter(|rest| rest.ends_with(char::is_alphabetic)).unwrap_or(nid);
                if Network::of_nid(nid).is_some_and(|network| network != Network::Lo) {
                    peers.push(out.seen(line, (nid.to_owned(), up)));
                }
            } else if let (Some(state @ ("up" | "down")), Some(last)) =
                (text.strip_prefix("state: ").filter(|_| in_peer), peers.last_mut())
            {
                *last = out.seen(line, (last.0.clone(), Some(state == "up")));
            }
        }
        out.emit(LnetPeers { peers });
    }
}
