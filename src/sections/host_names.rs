//! What a word's spelling says about whether it names a machine.

use std::net::Ipv4Addr;

use crate::source::is_listed;

/// Words that are numbered and are no machines: runs, devices, and versions.
const NO_HOSTS: &str = "attempt batch bond br case check ch core cpu cuda day dev disk dm docker em eno enp ens \
    epoch eth ex ext fig fio gds gdsio gen ib ibp ibs ipv iter iteration job loop lun md mdt mlx mount nfs nfsv nic \
    numa nvidia nvme option ost part pass phase pid port python q rank read rhel round run sample sd socket stage \
    step task test thread trial try ubuntu v veth vlan vol week write \
    bs config io mode mtu nconnect qd rdma size tcp xfer";
/// Words that only machines are named after.
const MACHINES: [&str; 9] = ["node", "host", "dgx", "hgx", "worker", "server", "compute", "client", "gpu"];
/// The names that installers and images give every machine.
const STOCK: &str = "localhost ubuntu ubuntu-server ubuntuserver debian centos rocky rockylinux almalinux fedora \
    rhel redhat sles opensuse linux archlinux dgx host hostname node server machine computer vm";
/// No set of hosts in a paste is larger.
const MAX_MEMBERS: usize = 4096;

pub fn is_host_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_')
}

/// Whether many machines have this name, so that it tells none from another.
pub fn is_stock_name(host: &str) -> bool {
    let short = host.split('.').next().unwrap_or(host).to_ascii_lowercase();
    let is_release = short.strip_prefix("ubuntu").is_some_and(|rest| {
        let digits = rest.replace('-', "");
        digits.len() == 4 && digits.ends_with("04")
    });
    is_release || is_listed(STOCK, &short)
}

/// Whether a word is an address, or is numbered as hosts are.
pub fn is_host_like(word: &str) -> bool {
    let short = word.split('.').next().unwrap_or(word);
    let letters = short.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    // A name has no dot or a whole domain, and a file has one extension.
    let is_named = !letters.is_empty()
        && short.len() > 2
        && word.chars().all(|c| is_host_character(c) && c != '_')
        && (word.matches('.').count() != 1 || word.ends_with(".local") || word.ends_with(".cluster"))
        && short.contains(|c: char| c.is_ascii_digit());
    let is_gpu_index = letters.eq_ignore_ascii_case("gpu") && word.len() == 4;
    let is_other_thing = || is_listed(NO_HOSTS, letters);
    is_named && !is_gpu_index && (has_machine_word(short) && letters != "nvidia" || !is_other_thing())
        || word.parse::<Ipv4Addr>().is_ok()
}

/// The machine that a saved output or its folder is named after, as in `out/gpu01.txt`.
pub fn host_in_path(path: &str) -> Option<&str> {
    /// Files are numbered too, and a job's number is longer than a host's.
    const FILES: &str = "log logs out output file syslog messages dmesg cufile stats slurm lspci result";
    const MAX_DIGITS: usize = 4;
    let is_host = |name: &&str| {
        let letters = name.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_file = FILES.split(' ').any(|file| file == letters);
        let is_numbered =
            name.ends_with(|c: char| c.is_ascii_digit()) && name.len() - series(name).len() <= MAX_DIGITS;
        is_host_like(name) && is_numbered && !is_file
    };
    let is_saved = !path.starts_with('/') || path.starts_with("/tmp/");
    path.split('/').filter_map(|part| part.split('.').next()).find(is_host).filter(|_| is_saved)
}

/// Whether a name has a word such as `node` in it.
pub fn has_machine_word(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    MACHINES.iter().any(|word| lower.contains(word))
}

/// A name without its digits, which the machines of one series share.
pub fn series(name: &str) -> String {
    name.chars().filter(|c| !c.is_ascii_digit()).collect()
}

/// The hosts in a set such as `gpu[01-03,07],login1`.
pub fn members(set: &str) -> Option<Vec<String>> {
    let mut depth = 0i32;
    let is_separator = move |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == ',' && depth == 0
    };
    let mut hosts = Vec::new();
    for pattern in set.split(is_separator) {
        hosts.extend(expanded(pattern)?);
        (hosts.len() <= MAX_MEMBERS).then_some(())?;
    }
    hosts.iter().all(|host| !host.is_empty() && host.chars().all(is_host_character)).then_some(hosts)
}

/// The names that one pattern stands for. It may have several ranges, as `r[1-2]n[1-8]` has.
fn expanded(pattern: &str) -> Option<Vec<String>> {
    /// The longest name that DNS allows, with room for the ranges.
    const MAX_PATTERN: usize = 512;
    (pattern.len() <= MAX_PATTERN).then_some(())?;
    let mut parts = pattern.split('[');
    let mut names = vec![parts.next()?.to_owned()];
    for part in parts {
        let (ranges, after) = part.split_once(']')?;
        let mut longer = Vec::new();
        for range in ranges.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            for number in first.parse::<u32>().ok()?..=last.parse().ok()? {
                longer.extend(
                    names.iter().map(|name| format!("{name}{number:0width$}{after}", width = first.len())),
                );
                (longer.len() <= MAX_MEMBERS).then_some(())?;
            }
        }
        names = Some(longer).filter(|names| !names.is_empty())?;
    }
    Some(names)
}
