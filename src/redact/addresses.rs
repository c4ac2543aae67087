//! Stand-ins for IP addresses. Two addresses share a subnet afterwards only if they did before.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Edit, pattern, stands_alone};

const LINK_LOCAL: u64 = 0xfe80 << 48;
const DOCUMENTATION: u64 = 0x2001_0db8 << 32;

#[derive(Default)]
pub struct Found {
    /// The lowest second octet under each first one.
    lowest: BTreeMap<u8, u8>,
    /// The upper and lower halves of IPv6 addresses.
    halves: BTreeSet<u64>,
}

pub struct Table {
    /// By the first octet: its stand-in, and the bits to flip in the second.
    networks: BTreeMap<u8, (u8, u8)>,
    halves: BTreeMap<u64, u64>,
}

fn find(text: &str) -> Vec<(Range<usize>, IpAddr)> {
    static V4: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+(?:\.[0-9]+){3,}"));
    static V6: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:[0-9a-fA-F]{1,4}::?){2,}[0-9a-fA-F]{0,4}|[0-9a-fA-F]{4}::[0-9a-fA-F]{1,4}")
    });
    let mut found: Vec<(Range<usize>, IpAddr)> = Vec::new();
    for dotted in V4.find_iter(text) {
        let ends_range = found.last().is_some_and(|(last, _)| last.end + 1 == dotted.start());
        if let Ok(address) = dotted.as_str().parse::<Ipv4Addr>()
            && !matches!(address.octets()[0], 0 | 127 | 255)
            && (ends_range || !is_version(address, &text[..dotted.start()], &text[dotted.end()..]))
        {
            found.push((dotted.range(), address.into()));
        }
    }
    for hex in V6.find_iter(text).filter(|hex| stands_alone(text, &hex.range())) {
        // Eight pairs of digits are a hardware address.
        let has_long_group = hex.as_str().split(':').any(|group| group.len() == 4);
        if let Ok(address) = hex.as_str().parse::<Ipv6Addr>()
            && has_long_group
            && !address.is_unspecified()
        {
            found.push((hex.range(), address.into()));
        }
    }
    found
}

/// Releases of GDS, OFED and most storage systems have four numbers too.
fn is_version(address: Ipv4Addr, before: &str, after: &str) -> bool {
    let lead = before[before.floor_char_boundary(before.len().saturating_sub(24))..].to_ascii_lowercase();
    let is_labelled = ["addr=", "inet ", "ports=", "ip: "].iter().any(|label| lead.ends_with(label))
        || after.starts_with('@')
        || after.starts_with(":/");
    let looks_like_one = address.octets()[0] < 10
        || lead.ends_with(|c: char| c.is_ascii_alphabetic() || "-_".contains(c))
        || ["version", "release"].iter().any(|word| lead.contains(word));
    looks_like_one && !is_labelled && !address.is_private()
}

fn halves(address: Ipv6Addr) -> [u64; 2] {
    [(address.to_bits() >> 64) as u64, address.to_bits() as u64]
}

/// Whether half of an IPv6 address is too common to tell one site from another.
fn is_common(half: u64) -> bool {
    half == LINK_LOCAL || half <= 0xffff
}

impl Found {
    pub fn add_line(&mut self, line: &str) {
        for (_, address) in find(line) {
            match address.to_canonical() {
                IpAddr::V4(address) => {
                    let [first, second, ..] = address.octets();
                    let lowest = self.lowest.entry(first).or_insert(second);
                    *lowest = second.min(*lowest);
                }
                IpAddr::V6(address) => {
                    self.halves.extend(halves(address).into_iter().filter(|half| !is_common(*half)))
                }
            }
        }
    }

    pub fn number(self) -> Table {
        // 240.0.0.0/4 is reserved, so a stand-in is nobody's address until those run out.
        let firsts = (240..=254).chain(128..240).chain(10..127).chain(1..10);
        let networks = self.lowest.into_iter().zip(firsts);
        Table {
            networks: networks.map(|((first, lowest), stand_in)| (first, (stand_in, lowest))).collect(),
            halves: self.halves.into_iter().zip(1..).collect(),
        }
    }
}

impl Table {
    pub fn edit(&self, text: &str, edits: &mut Vec<Edit>) {
        for (range, address) in find(text) {
            let stand_in = match address {
                IpAddr::V4(address) => self.v4(address).to_string(),
                // A GID is written in full, and its parser expects that.
                IpAddr::V6(address) if range.len() == 39 => {
                    self.v6(address).segments().map(|group| format!("{group:04x}")).join(":")
                }
                IpAddr::V6(address) => self.v6(address).to_string(),
            };
            edits.push((range, stand_in));
        }
    }

    /// Flipping the same bits in every address keeps the length of every common prefix.
    fn v4(&self, address: Ipv4Addr) -> Ipv4Addr {
        let [first, second, third, fourth] = address.octets();
        let (first, flipped) = self.networks.get(&first).copied().unwrap_or((254, second));
        Ipv4Addr::new(first, second ^ flipped, third, fourth)
    }

    fn v6(&self, address: Ipv6Addr) -> Ipv6Addr {
        if let Some(mapped) = address.to_ipv4_mapped() {
            return self.v4(mapped).to_ipv6_mapped();
        }
        let swap = |half: u64, base: u64| {
            let number = self.halves.get(&half).copied().unwrap_or(0);
            u128::from(if is_common(half) { half } else { base | number })
        };
        let [network, host] = halves(address);
        Ipv6Addr::from_bits(swap(network, DOCUMENTATION) << 64 | swap(host, 0xa << 60))
    }
}
