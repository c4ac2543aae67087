//! Installed packages, from dpkg -l, apt list, rpm -qa, dnf list and dkms status.

use serde::Serialize;

use crate::artifacts::tokens::after;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

/// Only packages whose name holds one of these are kept.
const RELEVANT: [&str; 12] = [
    "nvidia",
    "cufile",
    "gds-tools",
    "mlnx",
    "doca",
    "ofed",
    "rdma",
    "ibverbs",
    "lustre",
    "vastnfs",
    "dellnfs",
    "beegfs",
];
const ARCHITECTURES: [&str; 3] = [".x86_64", ".aarch64", ".noarch"];

#[derive(Debug, Clone, Serialize)]
pub struct Packages {
    pub installed: Vec<Seen<Package>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    /// The kernel that DKMS built it for.
    pub kernel: Option<String>,
}

impl Format for Packages {
    const INFO: &'static Info = &Info {
        name: "packages",
        title: "Packages: dpkg -l, apt list, rpm -qa, dnf list, dkms status",
        markers: &[
            "ii  ",
            "ii ",
            "[installed",
            "[upgradable",
            ".x86_64",
            ".aarch64",
            ".noarch",
            ": installed",
        ],
        asked_by: &["dpkg", "rpm"],
        probes: &[Probe::node(
            "{ dpkg -l || rpm -qa; } 2>/dev/null | grep -E 'nvidia|cufile|gds|mlnx|doca|ofed|lustre|nfs|beegfs'",
        )],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut installed = Vec::new();
        for line in section.content().take_while(|line| line.trimmed() != "Available Packages") {
            if line.text.starts_with("||/ Name") {
                out.span(line);
            } else if RELEVANT.iter().any(|word| line.text.contains(word)) {
                installed.extend(package(line.trimmed()).map(|package| out.seen(line, package)));
            }
        }
        out.emit(Packages { installed });
    }
}

fn package(text: &str) -> Option<Package> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let without_arch =
        |word: &'_ str| ARCHITECTURES.iter().find_map(|arch| word.strip_suffix(arch)).map(str::to_owned);
    let (name, version, kernel) = match words[..] {
        ["ii" | "hi", name, version, ..] => (name.split(':').next()?.to_owned(), version.to_owned(), None),
        [module, kernel, _, "installed", ..] => {
            let (name, version) = module.trim_end_matches(',').split_once('/')?;
            (name.to_owned(), version.to_owned(), Some(kernel.trim_end_matches(',').to_owned()))
        }
        // apt lists versions that are only available too, and names the installed one apart.
        [name, version, _, state, ..] if state.starts_with("[installed") || state == "[upgradable" => {
            let version = after(text, "from:").map_or(version, |old| old.trim_end_matches(']'));
            (name.split('/').next()?.to_owned(), version.to_owned(), None)
        }
        [name, version, repository] if repository.starts_with('@') => {
            (without_arch(name)?, version.to_owned(), None)
        }
        [full, ..] => {
            let full = without_arch(full)?;
            let mut parts = full.rsplitn(3, '-');
            let (_release, version, name) = (parts.next()?, parts.next()?, parts.next()?);
            (name.to_owned(), version.to_owned(), None)
        }
        _ => return None,
    };
    let is_relevant = RELEVANT.iter().any(|word| name.contains(word)) && !name.contains('/');
    (is_relevant && version.starts_with(|c: char| c.is_ascii_digit())).then_some(Package {
        name,
        version,
        kernel,
    })
}

#[cfg(test)]
mod tests {
    use super::package;

    #[test]
    fn only_the_installed_version_counts() {
        let version = |text| package(text).map(|package| package.version);
        assert_eq!(
            version("nvidia-fs-dkms/unknown 2.25.6-1 amd64 [upgradable from: 2.24.3-1]").unwrap(),
            "2.24.3-1"
        );
        assert_eq!(version("nvidia-fs-2.24.3-1.x86_64  Tue Jan  6 2026").unwrap(), "2.24.3");
        assert_eq!(version("nvidia-fs/2.24.3, 6.8.0-52-generic, x86_64: installed").unwrap(), "2.24.3");
        assert_eq!(version("nvidia-fs-dkms/unknown 2.25.6-1 amd64"), None);
        assert_eq!(version("rc  nvidia-fs-dkms 2.25.6-1 amd64 removed"), None);
    }
}
