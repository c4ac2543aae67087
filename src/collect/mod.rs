//! Generates the collection script.
//!
//! Invariant: the commands come from the formats' probes and the allow-lists from the code that
//! masks, so that what is collected, what is parsed and what a report asks for cannot drift apart.

use crate::artifacts::log::GDSCHECK_LOG;
use crate::artifacts::manifest::{MANIFEST_HEADER, MANIFEST_VERSION};
use crate::artifacts::{FORMATS, Probe};
use crate::redact;
use crate::source::{PRINTABLE_VARIABLES, shell};

/// The script finds NVIDIA's tools itself, because their folder varies with the CUDA release.
const TOOLS: &str = "/usr/local/cuda/gds/tools/";

/// The keys of annotations, labels and CSI attributes that parsers read, as an extended regular
/// expression.
const KEPT_KEYS: &str = "^(openshift[.]io/(required-)?scc|gpu-(fraction|memory)|nvidia[.]com/g(pu|ds)[.][a-z.]*|pod-security[.]kubernetes[.]io/enforce|app[.]kubernetes[.]io/version|mount[Oo]ptions)$";

/// Fields of which nothing is kept, in lower case.
const DROPPED_FIELDS: &str = "args arguments cmd command entrypoint healthcheck httpheaders lifecycle liveness \
    livenessprobe managedfields readiness readinessprobe startup startupprobe";
/// Maps of which the keys are kept.
const MAP_FIELDS: &str =
    "annotations binarydata data labels options parameters stringdata volumeattributes Environment";

/// The words in a probe that the script fills in, each with its variable.
const PLACEHOLDERS: [(&str, &str); 4] = [
    ("NAMESPACE", "\"$namespace\""),
    ("OPERATOR_NAMESPACE", "\"$namespace\""),
    ("POD", "\"$pod\""),
    ("SCC", "\"$scc\""),
];

/// The function of the script that runs a probe.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Machine,
    Pod,
    Scc,
    Operator,
    Cluster,
}

/// The POSIX sh script that makes a bundle on a node or from a cluster, without gdsdoctor.
pub fn script() -> String {
    let words = |list: &str| list.split_whitespace().collect::<Vec<_>>().join(" ");
    let program = |source: &str| format!("\n{source}");
    let parts = [
        (": @MACHINE_PROBES@", calls(Part::Machine)),
        (": @POD_OBJECTS@", calls(Part::Pod)),
        (": @SCC_OBJECTS@", calls(Part::Scc)),
        (": @OPERATOR_OBJECTS@", calls(Part::Operator)),
        (": @CLUSTER_OBJECTS@", calls(Part::Cluster)),
        ("@VERSION@", env!("CARGO_PKG_VERSION").to_owned()),
        ("@MANIFEST_HEADER@", format!("{MANIFEST_HEADER}{MANIFEST_VERSION}")),
        ("@GDSCHECK_LOG@", GDSCHECK_LOG.to_owned()),
        ("@KEPT_VARIABLES@", PRINTABLE_VARIABLES.join(" ")),
        ("@KEPT_PARAMETERS@", redact::KEPT_KERNEL_PARAMETERS.to_owned()),
        ("@KEPT_KEYS@", KEPT_KEYS.to_owned()),
        ("@COMMAND_LINE@", redact::KERNEL_COMMAND_LINE.to_owned()),
        ("@DROPPED_FIELDS@", words(DROPPED_FIELDS)),
        ("@MAP_FIELDS@", words(MAP_FIELDS)),
        ("@objects.awk@", program(include_str!("objects.awk"))),
        ("@text.awk@", program(include_str!("text.awk"))),
        ("@config.awk@", program(include_str!("config.awk"))),
    ];
    let template = include_str!("collect.sh").to_owned();
    parts.iter().fold(template, |script, (mark, text)| script.replace(mark, text))
}

/// The body of one function.
fn calls(part: Part) -> String {
    let mut lines = Vec::new();
    for info in FORMATS.iter().map(|entry| entry.info) {
        for (at, probe) in info.probes.iter().enumerate() {
            let name = if at == 0 { info.name.to_owned() } else { format!("{}-{}", info.name, at + 1) };
            lines.extend(call(&name, probe).filter(|(item, _)| *item == part).map(|(_, line)| line));
        }
    }
    if lines.is_empty() { ":".to_owned() } else { lines.join("\n    ") }
}

/// `None` for a probe that only a person can run, such as a benchmark or a switch's command.
fn call(name: &str, probe: &Probe) -> Option<(Part, String)> {
    if probe.on_node {
        let place = if probe.in_container { "everywhere" } else { "node" };
        let who = if probe.needs_root { "root" } else { "anyone" };
        let command = shell::word(&probe.command.replace(TOOLS, ""));
        return Some((Part::Machine, format!("probe {name} {place} {who} {command}")));
    }
    let arguments = probe.command.strip_prefix("kubectl ").or(probe.command.strip_prefix("oc "))?;
    let words = shlex::split(arguments)?;
    let has = |word: &str| words.iter().any(|item| item == word);
    let part = match () {
        // This one lists all the cluster's volumes. The script follows the pod's own claims.
        () if has("pvc,pv") => return None,
        () if has("OPERATOR_NAMESPACE") => Part::Operator,
        () if has("SCC") => Part::Scc,
        () if has("NAMESPACE") => Part::Pod,
        () => Part::Cluster,
    };
    let fill = |word: &String| match PLACEHOLDERS.iter().find(|(mark, _)| mark == word) {
        Some((_, variable)) => Some((*variable).to_owned()),
        None if word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') => None,
        None => Some(shell::word(word)),
    };
    let words: Vec<String> = words.iter().map(fill).collect::<Option<_>>()?;
    Some((part, format!("object {name} {}", words.join(" "))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_probe_is_in_the_script_as_one_word() {
        let lines = calls(Part::Machine);
        let found: Vec<String> = lines.lines().filter_map(|line| shlex::split(line)?.pop()).collect();
        let probes = FORMATS.iter().flat_map(|entry| entry.info.probes).filter(|probe| probe.on_node);
        assert_eq!(found, probes.map(|probe| probe.command.replace(TOOLS, "")).collect::<Vec<_>>());
    }

    #[test]
    fn no_mark_is_left() {
        let mark = regex::Regex::new("@[A-Za-z_.]+@").unwrap();
        assert_eq!(mark.find(&script()).map(|found| found.as_str()), None);
    }
}
