//! The list of formats, and the dispatch of a file's sections to their parsers.

use std::ops::Range;
use std::sync::LazyLock;

use super::literals::Literals;
use super::{
    Format, Info, Reader, applications, bench, clients, gds, glued, host, k8s, log, lustre, manifest, mounts,
    net, nfs, pci,
};
use crate::sections::Section;
use crate::source::ArtifactKind;

pub struct Registered {
    pub info: &'static Info,
    parse: fn(&Section, &mut Reader),
}

const fn entry<F: Format>() -> Registered {
    Registered { info: F::INFO, parse: F::parse }
}

/// Every format. The collector and the documentation follow this order.
pub static FORMATS: &[Registered] = &[
    entry::<manifest::Manifest>(),
    entry::<host::Uname>(),
    entry::<host::OsRelease>(),
    entry::<host::Cmdline>(),
    entry::<host::IommuState>(),
    entry::<host::Modules>(),
    entry::<host::Modinfo>(),
    entry::<host::Kallsyms>(),
    entry::<host::KernelConfig>(),
    entry::<host::GpuDriver>(),
    entry::<host::Packages>(),
    entry::<host::DkmsBuild>(),
    entry::<host::BlockDevices>(),
    entry::<host::DeviceListing>(),
    entry::<host::Environment>(),
    entry::<host::Action>(),
    entry::<host::Access>(),
    entry::<host::FailedCommand>(),
    entry::<host::AbsentObject>(),
    entry::<mounts::MountTable>(),
    entry::<mounts::Fstab>(),
    entry::<mounts::MountFailure>(),
    entry::<gds::CufileJson>(),
    entry::<gds::CuobjJson>(),
    entry::<log::CufileLog>(),
    entry::<log::GdscheckLog>(),
    entry::<log::KernelLog>(),
    entry::<log::ConsoleLog>(),
    entry::<gds::NvfsStats>(),
    entry::<gds::NvfsFiles>(),
    entry::<gds::PeerAffinity>(),
    entry::<gds::PeerDistance>(),
    entry::<gds::GdsStats>(),
    entry::<gds::Gdscheck>(),
    entry::<gds::Gdsio>(),
    entry::<gds::GdsDiag>(),
    entry::<applications::ApplicationSettings>(),
    entry::<applications::ApplicationVersions>(),
    entry::<nfs::Mountstats>(),
    entry::<nfs::RpcTransports>(),
    entry::<nfs::MultipathClient>(),
    entry::<nfs::Connections>(),
    entry::<nfs::MountCommand>(),
    entry::<nfs::Fsmounts>(),
    entry::<nfs::OneFs>(),
    entry::<lustre::Lnet>(),
    entry::<lustre::LnetPeers>(),
    entry::<lustre::TargetStates>(),
    entry::<lustre::LfsDf>(),
    entry::<lustre::LustreParams>(),
    entry::<lustre::Layouts>(),
    entry::<lustre::LargeFiles>(),
    entry::<clients::WekaProcesses>(),
    entry::<clients::HugePages>(),
    entry::<clients::Mmlsconfig>(),
    entry::<clients::Mmdiag>(),
    entry::<clients::Beegfs>(),
    entry::<clients::NvmeSubsystems>(),
    entry::<clients::NvmeNamespaces>(),
    entry::<clients::NvmeTunables>(),
    entry::<clients::Ext4Options>(),
    entry::<net::RdmaPorts>(),
    entry::<net::Interfaces>(),
    entry::<net::IpRoutes>(),
    entry::<net::FlowControl>(),
    entry::<net::NicCounters>(),
    entry::<net::NicDetails>(),
    entry::<net::Ofed>(),
    entry::<net::Switch>(),
    entry::<pci::Lspci>(),
    entry::<pci::NvidiaSmi>(),
    entry::<pci::Topology>(),
    entry::<bench::Fio>(),
    entry::<bench::Ior>(),
    entry::<bench::Mdtest>(),
    entry::<bench::Elbencho>(),
    entry::<k8s::Workload>(),
    entry::<k8s::PodDescription>(),
    entry::<k8s::PodList>(),
    entry::<k8s::ContainerLaunch>(),
    entry::<k8s::Scc>(),
    entry::<k8s::Rejection>(),
    entry::<k8s::Claim>(),
    entry::<k8s::PersistentVolume>(),
    entry::<k8s::StorageClass>(),
    entry::<k8s::ClusterNode>(),
    entry::<k8s::Namespace>(),
    entry::<k8s::ConfigMap>(),
    entry::<k8s::GpuOperator>(),
    entry::<k8s::GpuCluster>(),
    entry::<k8s::NetworkOperator>(),
    entry::<k8s::OperatorLog>(),
];

/// All markers, with the index of each one's format.
static MARKERS: LazyLock<(Literals, Vec<usize>)> = LazyLock::new(|| {
    let markers = FORMATS.iter().enumerate();
    let markers = markers.flat_map(|(at, entry)| entry.info.markers.iter().map(move |m| (*m, at)));
    let (literals, owners): (Vec<&str>, Vec<usize>) = markers.unzip();
    (Literals::new(literals), owners)
});

pub fn info_of(kind: ArtifactKind) -> Option<&'static Info> {
    FORMATS.iter().map(|entry| entry.info).find(|info| info.kind() == kind)
}

/// Whether a line holds any format's marker.
pub(super) fn has_marker(line: &str) -> bool {
    !MARKERS.0.find(line).is_empty()
}

/// The lines of some text that hold any format's marker.
pub(super) fn marked_lines(bytes: &[u8]) -> Vec<Range<usize>> {
    MARKERS.0.lines_in(bytes)
}

/// Runs the parser of each format that the section may hold. Logs are read apart.
pub(super) fn read_section(section: &Section, out: &mut Reader) {
    let separated = glued::separate(section);
    let section = separated.as_ref().unwrap_or(section);
    let (literals, owners) = &*MARKERS;
    let mut marked = vec![false; FORMATS.len()];
    // The file's name is searched too, for the few files that are just a number or empty.
    let name = format!("/{}\n", out.file());
    let texts = section.lines.iter().map(|line| &*line.text).chain([&name[..]]);
    for (index, _) in texts.flat_map(|text| literals.find(text)) {
        marked[owners[index]] = true;
    }
    for (entry, marked) in FORMATS.iter().zip(marked) {
        if marked || entry.info.is_in_command(section) || entry.info.asking(section).is_some() {
            out.begin(section);
            (entry.parse)(section, out);
        }
    }
}

/// The models of one format in a text.
#[cfg(test)]
pub fn parse_all<F: Format + Clone>(text: &str) -> Vec<F> {
    let messages = log::MessageSet::new(Vec::new());
    let mut out = Reader::new(&"input".into(), &messages);
    super::read_text(text, &mut out);
    out.finish().artifacts.iter().filter_map(|artifact| artifact.model::<F>().cloned()).collect()
}
