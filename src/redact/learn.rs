//! Finds what has to be replaced: in the parsed artifacts, and by the look of the text.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use super::names::Kind;
use super::{addresses, identifiers, names, pattern, words};
use crate::analyze::Examined;
use crate::artifacts::host::Uname;
use crate::artifacts::k8s::{
    Claim, ClusterNode, Namespace, PersistentVolume, PodDescription, PodList, Workload,
};
use crate::artifacts::layout::collector_host;
use crate::artifacts::log::KernelLog;
use crate::artifacts::mounts::{Mount, MountTable};
use crate::artifacts::{Artifact, Concern};
use crate::placement::ScopeId;
use crate::rules::RuleSet;
use crate::sections::{Line, Place, Writer, peel_alone, syslog_prefix};
use crate::source::Storage;

/// Places where a name stands. The group's name says what it is, and `~` is a name's character.
const CONTEXTS: [&str; 14] = [
    r"(?:^|[ \[])(?<user>[A-Za-z]~*|[0-9]{4,})@(?<host>~+)(?:\]|[ :][^ ]* ?[\]$#%])",
    r"(?:ssh|scp) (?:.* )?(?<user>~+)@(?<host>~+)",
    r"(?:nfs|NFS|lockd): server (?<host>~+) (?:not responding|OK|still trying|timed out|error:)",
    r"(?<person>[A-Za-z]~*)@(?<domain>~+\.[a-z]{2,})(?:$|[^0-9A-Za-z_])",
    r"(?:^|[ \t=\x22'(])(?<server>[A-Za-z]~*):(?<path>/[^/ \t][^ \t,\x22']*)",
    r"(?:,domain=|://|(?:^|[ \t])//)(?:[^/@ \t]*@)?(?<domain>~+)",
    r"(?<domain>(?:[0-9A-Za-z-]+\.)+(?:com|net|org|edu|gov|io|corp|lan|local|internal|intra))(?:$|[^0-9A-Za-z_])",
    r"/(?:home|[Uu]sers)/(?<user>~+)",
    r"[ug]id=[0-9]+\((?<user>~+)\)",
    r"^[-bcdl][-rwxsStT]{9}[.+]? +[0-9]+ (?<user>[a-z]~*) +(?<other>~+)",
    r"(?:(?:oc|kubectl) (?:.* )?(?:-n|--namespace)[ =]|serviceaccount:|[Nn]amespace\x22?: +\x22?)(?<namespace>[a-z]~*)",
    r"(?:nodeName|[Hh]ostname|server)\x22?: +\x22?(?<server>[A-Za-z]~*)",
    r"(?:[ \x22](?:name|generateName|claimName|secretName|serviceAccount|serviceAccountName|subPath|volumeHandle|[Ii]mage|imageID|repository))\x22?: +\x22?(?<other>[a-z][^ \x22]*)",
    r"(?:[ \x22](?:path|mountPath|workingDir)\x22?: +\x22?|gdsio .*-[fD] ['\x22]?)(?<path>/[^ \x22]*)",
];

/// Folders of every machine. An export below one is not replaced where it is whole.
const SYSTEM_FOLDERS: [&str; 10] = ["dev", "etc", "home", "opt", "proc", "run", "sys", "tmp", "usr", "var"];

#[derive(Default)]
pub struct Learned {
    pub names: names::Found,
    pub addresses: addresses::Found,
    pub identifiers: identifiers::Found,
    pub words: words::Found,
}

impl Learned {
    /// What a team's own rules and catalogs match and say has to stay, as the built-in ones' does.
    pub fn new(rules: &RuleSet) -> Learned {
        let mut learned = Learned::default();
        let own_rules = rules.rules.iter().filter(|rule| !rule.built_in).map(|rule| rule.text());
        let own_catalogs =
            rules.catalogs.iter().filter(|catalog| !catalog.is_built_in()).map(|catalog| catalog.text());
        own_rules.chain(own_catalogs).for_each(|text| learned.words.allow(text));
        learned
    }

    pub fn add_line(&mut self, line: &str) {
        static PATTERNS: LazyLock<(RegexSet, Vec<Regex>)> = LazyLock::new(|| {
            let sources = CONTEXTS.map(|context| context.replace('~', "[0-9A-Za-z._-]"));
            let any = RegexSet::new(&sources).expect("the patterns are fixed");
            (any, sources.iter().map(|source| pattern(source)).collect())
        });
        self.words.add_line(line);
        self.addresses.add_line(line);
        self.identifiers.add_line(line);
        let mut peeled = Line::new(0, line);
        peel_alone(&mut peeled);
        if let Some(Writer::Pod(name) | Writer::Service(name)) = &peeled.writer {
            self.add_pod(None, name.split('/').next().unwrap_or_default());
        }
        if let Some(prefix) = syslog_prefix(&peeled.text) {
            self.names.add_host(prefix.host);
        }
        let (any, each) = &*PATTERNS;
        for found in any.matches(line).iter().flat_map(|at| each[at].captures_iter(line)) {
            let group = |name| found.name(name).map_or("", |part| part.as_str());
            self.names.add(Kind::User, group("user"));
            self.names.add_host(group("host"));
            self.add_namespace(group("namespace"));
            let loose = [
                (Kind::User, "person"),
                (Kind::Host, "server"),
                (Kind::Domain, "domain"),
                (Kind::Path, "path"),
                (Kind::Other, "other"),
            ];
            for (kind, name) in loose {
                self.names.add_words(kind, group(name).split('.').next().unwrap_or_default());
                self.names.add_words(kind.max(Kind::Domain), group(name));
            }
        }
    }

    pub fn add_examined(&mut self, examined: &Examined) {
        for id in examined.site.scopes.iter().flat_map(|scope| scope.node.iter().chain([&scope.id])) {
            self.add_scope(id);
        }
        examined.site.replaced.keys().for_each(|id| self.add_scope(id));
        for concern in &examined.ingested.concerns {
            match concern {
                Concern::Pod { namespace, name } => {
                    self.add_pod(namespace.as_deref(), name.as_deref().unwrap_or_default())
                }
                Concern::Node(name) => self.names.add_host(name),
                Concern::Path(path) => _ = self.names.add_words(Kind::Path, path),
                Concern::Container | Concern::Relapse => {}
            }
        }
        for file in &examined.ingested.unreadable {
            self.names.add_words(Kind::Path, file);
        }
        examined.ingested.artifacts.iter().for_each(|placed| self.add_artifact(&placed.artifact));
        for member in &examined.ingested.members {
            self.add_line(&member.path);
            member.path.split('/').filter_map(collector_host).for_each(|host| self.names.add_host(host));
            // A ticket's folder is often named after the customer.
            self.names.add_words(Kind::Path, member.path.rsplit_once('/').map_or("", |(folders, _)| folders));
        }
        let mut folders: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for path in examined.ingested.members.iter().map(|member| &*member.path) {
            for above in path.match_indices('/').map(|(end, _)| &path[..end]) {
                let (parent, name) = above.rsplit_once('/').unwrap_or(("", above));
                folders.entry(parent).or_default().insert(name);
            }
        }
        folders.into_values().for_each(|siblings| self.names.keep_order(siblings));
        for input in examined.ingested.inputs.iter().filter(|input| input.files > 1) {
            self.names.add_words(Kind::Path, &input.name);
        }
    }

    pub fn add_scope(&mut self, id: &ScopeId) {
        match id {
            ScopeId::Node(name) => name.iter().for_each(|name| self.names.add_host(name)),
            ScopeId::Container(name) => name.iter().for_each(|name| self.add_pod(None, name)),
            ScopeId::Pod { namespace, name, container } => {
                let (name, variant) = crate::placement::split_variant(name.as_deref().unwrap_or_default());
                self.add_pod(namespace.as_deref(), name);
                self.names.add_words(Kind::Path, variant.unwrap_or_default());
                self.names.add_words(Kind::Other, container.as_deref().unwrap_or_default());
            }
        }
    }

    fn add_artifact(&mut self, artifact: &Artifact) {
        self.names.add(Kind::User, artifact.origin.user.as_deref().unwrap_or_default());
        match &artifact.origin.place {
            Some(Place::Host(host)) => self.names.add_host(host),
            Some(Place::Pod(pod)) => self.add_pod(pod.namespace.as_deref(), &pod.name),
            _ => {}
        }
        let described = artifact.model::<PodDescription>().map(|description| &description.0);
        if let Some(workload) = artifact.model::<Workload>().or(described) {
            self.add_workload(workload);
        } else if let Some(table) = artifact.model::<MountTable>() {
            table.mounts.iter().for_each(|mount| self.add_mount(mount));
        } else if let Some(KernelLog(log)) = artifact.model() {
            // A report can name a server without quoting the line that does.
            let hits = log.runs.iter().flat_map(|run| &run.hits);
            let servers = hits.filter_map(|hits| hits.fields.get("server"));
            servers.for_each(|server| self.names.add_host(server));
        } else if let Some(host) = artifact.model::<Uname>().and_then(|uname| uname.host.as_ref()) {
            self.names.add_host(host);
        } else if let Some(list) = artifact.model::<PodList>() {
            list.running.iter().for_each(|name| self.add_pod(None, name));
        } else if let Some(node) = artifact.model::<ClusterNode>() {
            self.names.add_host(&node.name);
        } else if let Some(namespace) = artifact.model::<Namespace>() {
            self.add_namespace(&namespace.name);
        } else if let Some(claim) = artifact.model::<Claim>() {
            self.add_namespace(claim.namespace.as_deref().unwrap_or_default());
            self.names.add_words(Kind::Other, &claim.name);
        } else if let Some(volume) = artifact.model::<PersistentVolume>() {
            self.names.add_words(Kind::Other, &volume.name);
        }
    }

    fn add_workload(&mut self, workload: &Workload) {
        self.add_pod(workload.namespace.as_deref(), &workload.name);
        workload.owner.iter().for_each(|owner| self.add_pod(None, owner));
        workload.node.iter().for_each(|node| self.names.add_host(node));
        for container in &workload.containers {
            let images = container.image.iter().map(|image| &image.value);
            for name in images.chain([&container.name]) {
                self.names.add_words(Kind::Other, name);
            }
            for mount in &container.mounts {
                self.names.add_words(Kind::Path, &mount.path);
            }
        }
    }

    fn add_pod(&mut self, namespace: Option<&str>, name: &str) {
        self.add_namespace(namespace.unwrap_or_default());
        // The operators' pods are recognised by their names, which are the same at every site.
        if !Workload::is_infrastructure(name) {
            self.names.add(Kind::Pod, name);
        }
    }

    fn add_namespace(&mut self, name: &str) {
        let is_stock = ["kube-", "openshift-", "nvidia-"].iter().any(|start| name.starts_with(start));
        if is_stock || name.ends_with("-operator") {
            self.names.add_words(Kind::Namespace, name);
        } else {
            self.names.add(Kind::Namespace, name);
        }
    }

    /// The hosts in a mount's source, and the user that sshfs logs in as.
    fn add_servers(&mut self, mount: &Mount) {
        let source = &*mount.source;
        if let Some(share) = source.strip_prefix("//") {
            let login = share.split('/').next().unwrap_or_default();
            self.names.add_host(login.rsplit('@').next().unwrap_or_default());
        } else if mount.fstype.contains("sshfs") || source.starts_with("sshfs#") {
            let login = source.trim_start_matches("sshfs#").split(':').next().unwrap_or_default();
            let (user, host) = login.rsplit_once('@').unwrap_or(("", login));
            self.names.add(Kind::User, user);
            if !host.starts_with('[') {
                self.names.add_host(host);
            }
        } else if let Some((servers, _)) = source.rsplit_once(":/").filter(|_| !source.starts_with('[')) {
            // Lustre's servers are written as ADDRESS@NETWORK.
            for server in servers.split([':', ',']) {
                self.names.add_host(server.split('@').next().unwrap_or_default());
            }
        }
    }

    fn add_mount(&mut self, mount: &Mount) {
        // The kernel chose these words, and a vendor will want them whether or not a rule does.
        self.words.allow(&mount.fstype);
        mount.options.keys().for_each(|name| self.words.allow(name));
        self.add_servers(mount);
        if let Some((_, export)) = mount.source.rsplit_once(":/") {
            let is_own = export.split_once('/').is_some_and(|(top, _)| !SYSTEM_FOLDERS.contains(&top));
            if is_own {
                self.names.add(Kind::Path, &format!("/{export}"));
            }
        }
        if mount.source.starts_with("//") || mount.storage().is_some_and(|storage| storage != Storage::Other)
        {
            // A device's name tells what kind of device it is.
            if !mount.source.starts_with("/dev/") {
                self.names.add_words(Kind::Path, &mount.source);
            }
            self.names.add_words(Kind::Path, &mount.target);
        }
    }
}
