//! What a PowerScale array shows of its interfaces, its NFS settings and its clients.

use std::net::IpAddr;

use serde::Serialize;

use crate::artifacts::tokens::{number, switch};
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Default, Serialize)]
pub struct OneFs {
    pub rdma_enabled: Option<Seen<bool>>,
    pub interfaces: Vec<ArrayInterface>,
    pub clients: Vec<Seen<Client>>,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct ArrayInterface {
    pub name: String,
    pub addresses: Vec<IpAddr>,
    pub mtu: Option<Seen<u64>>,
    /// What the hardware can do, which does not show that RDMA is on.
    pub rdma_capable: Option<Seen<bool>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Client {
    pub address: IpAddr,
    pub rdma: bool,
}

impl Format for OneFs {
    const INFO: &'static Info = &Info {
        name: "onefs",
        title: "OneFS: interfaces, global NFS settings and isi_nfs4mgmt",
        markers: &["NIC Name:", "RDMA Enabled:", "O-Owners"],
        probes: &[Probe::by_hand("isi nfs settings global view; isi network interfaces list -v")],
        site_wide: true,
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut array = OneFs::default();
        let has = |word| section.content().any(|line| line.text.contains(word));
        let (has_interfaces, has_clients) = (has("NIC Name:"), has("O-Owners"));
        for line in section.content() {
            if has_clients && let Some(client) = client(&line.text) {
                array.clients.push(out.seen(line, client));
            }
            let Some((key, value)) = line.key_value() else { continue };
            match (key, array.interfaces.last_mut()) {
                ("NFSv3 RDMA Enabled" | "NFS RDMA Enabled", _) => {
                    array.rdma_enabled = switch(value).map(|on| out.seen(line, on));
                }
                ("IP Addresses", _) if has_interfaces => {
                    let addresses = value.split([',', ' ', '-']).filter_map(|one| one.parse().ok()).collect();
                    array.interfaces.push(ArrayInterface { addresses, ..ArrayInterface::default() });
                }
                ("Name", Some(interface)) => value.clone_into(&mut interface.name),
                ("MTU", Some(interface)) => interface.mtu = number(value).map(|mtu| out.seen(line, mtu)),
                ("Flags", Some(interface)) => {
                    interface.rdma_capable = Some(out.seen(line, value.contains("SUPPORTS_RDMA")));
                }
                _ => {}
            }
        }
        out.emit(array);
    }
}

/// `[NODE:] ID VERSION TRANSPORT SESSION ADDRESS PORT ...`
fn client(text: &str) -> Option<Client> {
    let mut words = text.split_whitespace().skip_while(|word| !matches!(*word, "rdma" | "tcp"));
    let rdma = words.next()? == "rdma";
    Some(Client { address: words.nth(1)?.parse().ok()?, rdma })
}
