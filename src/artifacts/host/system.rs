//! What machine this is: uname, os-release and the kernel's command line.

use serde::Serialize;

use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;
use crate::source::Seen;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Uname {
    pub host: Option<Seen<String>>,
    pub kernel: Option<Seen<String>>,
    pub arch: Option<Seen<String>>,
}

impl Format for Uname {
    const INFO: &'static Info = &Info {
        name: "uname",
        title: "uname -a or -r, and hostname",
        markers: &["Linux "],
        asked_by: &["uname", "hostname"],
        probes: &[Probe::node("uname -a")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let is_release =
            |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && word.matches('.').count() >= 2;
        for line in section.content() {
            let words: Vec<&str> = line.trimmed().trim_start_matches("uname: ").split_whitespace().collect();
            let mut seen = |text: &str| Some(out.seen(line, text.to_owned()));
            let uname = match words[..] {
                ["Linux", host, kernel, build, ..]
                    if host != "version" && is_release(kernel) && build.contains('#') =>
                {
                    let arch = words.iter().find(|word| matches!(**word, "x86_64" | "aarch64" | "ppc64le"));
                    Uname { host: seen(host), kernel: seen(kernel), arch: arch.and_then(|arch| seen(arch)) }
                }
                [kernel] if section.step("uname").is_some() && is_release(kernel) => {
                    Uname { kernel: seen(kernel), ..Uname::default() }
                }
                [host]
                    if section.step("hostname").is_some_and(|step| !step.has("-I") && !step.has("-i"))
                        && section.content().count() == 1 =>
                {
                    Uname { host: seen(host), ..Uname::default() }
                }
                _ => continue,
            };
            out.emit(uname);
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct OsRelease {
    pub name: Seen<String>,
}

impl Format for OsRelease {
    const INFO: &'static Info = &Info {
        name: "os-release",
        title: "/etc/os-release",
        markers: &["PRETTY_NAME="],
        probes: &[Probe::node("cat /etc/os-release")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let mut named =
            section.content().filter_map(|line| Some((line, line.trimmed().strip_prefix("PRETTY_NAME=")?)));
        if let Some((line, name)) = named.next() {
            let name = out.seen(line, name.trim_matches('"').to_owned());
            out.emit(OsRelease { name });
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Cmdline {
    /// Only the parameters about the IOMMU, PCI and address randomisation. Others can be secret.
    pub parameters: Seen<Vec<String>>,
}

impl Format for Cmdline {
    const INFO: &'static Info = &Info {
        name: "cmdline",
        title: "/proc/cmdline",
        markers: &["BOOT_IMAGE="],
        asked_by: &["/proc/cmdline"],
        probes: &[Probe::node("cat /proc/cmdline")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let is_asked = Self::INFO.asking(section).is_some();
        let line = section.content().find(|line| {
            line.trimmed().starts_with("BOOT_IMAGE=")
                || is_asked && (line.text.contains("root=") || line.text.contains("iommu"))
        });
        let Some(line) = line else { return };
        let matters = |word: &&str| {
            word.contains("iommu")
                || word.starts_with("pci")
                || *word == "nokaslr"
                || word.starts_with("nvme_core.")
        };
        let parameters: Vec<String> =
            line.text.split_whitespace().filter(matters).map(str::to_owned).collect();
        let quote = if parameters.is_empty() {
            line.raw.split_whitespace().take(1).collect()
        } else {
            parameters.join(" … ")
        };
        let span = out.quote(line.number, &format!("… {quote} …"));
        out.emit(Cmdline { parameters: Seen::new(parameters, &span) });
    }
}

impl Cmdline {
    /// What the last of some settings that the kernel reads says. `read` gets each parameter's name
    /// with each item of its value, as `intel_iommu=on,sm_on` has two.
    pub fn last<T>(&self, read: impl Fn(&str, &str) -> Option<T>) -> Option<Seen<T>> {
        let pairs = self.parameters.iter().filter_map(|parameter| parameter.split_once('='));
        let items = pairs.flat_map(|(name, list)| list.split(',').map(move |item| (name, item)));
        let value = items.rev().find_map(|(name, item)| read(name, item))?;
        Some(self.parameters.with(value))
    }
}
