//! Takes secrets out of a line that has to stay readable to the parsers.
//!
//! Evidence is masked with `…`. Here that would read as a cut, or break a JSON document.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::pattern;
use crate::source::{is_printable_variable, is_secret_key, mask};

pub const MASKED: &str = "masked";

/// The kernel parameters whose values are kept, as an extended regular expression for the name.
pub const KEPT_KERNEL_PARAMETERS: &str =
    "iommu|^pci|^nvme|^nvidia|^mlx|^ib_|^sunrpc|^rpcrdma|^numa|hugepage|^BOOT_IMAGE$|^memmap$|^mem_encrypt$";

/// A line that holds kernel parameters. The kernel also logs, one a line, those that it gives to init.
pub const KERNEL_COMMAND_LINE: &str =
    "BOOT_IMAGE=|[Cc]ommand line(:| parameters)|(^| )(root|initrd)=|^[^ ]* *[0-9.]+[]]     [^ =]+=[^ ]*$";

/// Names before a `=` that are fields of os-release, fstab, lsblk and findmnt, and no variables.
const FIELDS: &str = "BOOT_IMAGE FSTYPE ID ID_LIKE LABEL MOUNTPOINT NAME OPENSHIFT_VERSION OPTIONS PARTUUID \
    PRETTY_NAME RHEL_VERSION SOURCE TARGET UUID VERSION VERSION_CODENAME VERSION_ID";

/// Characters from the private use area, which hide `=`, `:` and `…` from the mask.
const EQUALS: &str = "\u{e000}";
const COLON: &str = "\u{e001}";
const ELLIPSIS: &str = "\u{e002}";

/// The variables that a transcript's commands use, such as `$POD`, without which they say nothing.
#[derive(Default)]
pub struct Referenced(BTreeSet<String>);

impl Referenced {
    pub fn add_line(&mut self, line: &str) {
        static USE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{?([A-Z][A-Z0-9_]*)"));
        let places =
            ["POD", "NS", "NAMESPACE", "NODE", "HOST", "DIR", "FILE", "LOG", "TOOL", "MOUNT", "CONTAINER"];
        let names = USE.captures_iter(line).map(|found| found[1].to_owned());
        self.0.extend(
            names.filter(|name| places.iter().any(|word| name.contains(word)) && !is_secret_key(name)),
        );
    }

    fn keeps(&self, name: &str) -> bool {
        is_printable_variable(name) || self.0.contains(name) || FIELDS.split(' ').any(|field| field == name)
    }
}

pub fn without_secrets(line: &str, referenced: &Referenced) -> String {
    static LISTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"^([ \t]*(?:declare -x |\++ )?)([A-Z][A-Z0-9_]+)=.*|"([A-Z][A-Z0-9_]+)=(?:[^"\\]|\\.)*""#)
    });
    static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| pattern(r"([A-Z][A-Z0-9_]*)="));
    static AT_PROMPT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"([$#] [A-Z][A-Z0-9]+)=(?:"[^"]*"|'[^']*'|[^ \t]+)"#));
    static LOGIN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"([ \t,(](?:key|user|username|password2))=[^ \t,)"]+"#));
    static HARMLESS: LazyLock<Regex> = LazyLock::new(|| pattern(r":([ \t]*(?:[\[{|>]|true|false|null))"));
    let line = without_kernel_secrets(line).replace('…', ELLIPSIS);
    // These are in the command that collects fstab, whose quotes would be lost with them.
    let line =
        line.replace("=[^, ]*/", &format!("{EQUALS}[^, ]*/")).replace("=.../'", &format!("{EQUALS}.../'"));
    let line = ASSIGNED.replace_all(&line, |found: &Captures| {
        format!("{}{}", &found[1], if referenced.keeps(&found[1]) { EQUALS } else { "=" })
    });
    let line = LISTED.replace_all(&line, |found: &Captures| match found.get(3) {
        Some(name) => format!("\"{}{EQUALS}{MASKED}\"", name.as_str()),
        None => format!("{}{}{EQUALS}{MASKED}", &found[1], &found[2]),
    });
    let line = AT_PROMPT.replace_all(&line, format!("${{1}}{EQUALS}{MASKED}"));
    let line = LOGIN.replace_all(&line, format!("${{1}}{EQUALS}{MASKED}"));
    let line = HARMLESS.replace_all(&line, format!("{COLON}${{1}}"));
    let masked = mask(&line);
    let mut parts = masked.split('…');
    let mut clean = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let key = clean.trim_end().strip_suffix(':').map(str::trim_end).filter(|key| key.ends_with('"'));
        let value = match key {
            Some(key) if key.ends_with("dc_key\"") => "\"0x00000000\"".to_owned(),
            Some(_) => format!("\"{MASKED}\""),
            None => MASKED.to_owned(),
        };
        clean.extend([&value, part]);
    }
    clean.replace(EQUALS, "=").replace(COLON, ":").replace(ELLIPSIS, "…")
}

/// A kernel command line can hold disk keys, iSCSI logins and provisioning tokens under any name.
pub fn without_kernel_secrets(line: &str) -> Cow<'_, str> {
    static KEPT: LazyLock<Regex> = LazyLock::new(|| pattern(KEPT_KERNEL_PARAMETERS));
    static PARAMETER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"([^ \t=]+)=(?:"[^"]*"|[^ \t"])+"#));
    static SIGN: LazyLock<Regex> = LazyLock::new(|| pattern(KERNEL_COMMAND_LINE));
    if !SIGN.is_match(line) {
        return Cow::Borrowed(line);
    }
    PARAMETER.replace_all(line, |found: &Captures| {
        let name = found[1].trim_start_matches(['`', '"']);
        if KEPT.is_match(name) { found[0].to_owned() } else { format!("{}={MASKED}", &found[1]) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_still_parses() {
        let mut referenced = Referenced::default();
        referenced.add_line("oc exec $MY_POD -- curl -H $API_TOKEN");
        for (line, clean) in [
            ("$ MY_POD=a API_TOKEN=b", "$ MY_POD=a API_TOKEN=masked"),
            ("GREETING=two words", "GREETING=masked"),
            (r#"  "APP=a b", "NVIDIA_GDS=enabled","#, r#"  "APP=masked", "NVIDIA_GDS=enabled","#),
            (r#""rdma_dc_key": "0xffee","#, r#""rdma_dc_key": "0x00000000","#),
            (
                r#""stream_memops_bypass": false, "secret": {"#,
                r#""stream_memops_bypass": false, "secret": {"#,
            ),
            ("BOOT_IMAGE=/vmlinuz ds=a;s=b iommu=pt ro", "BOOT_IMAGE=/vmlinuz ds=masked iommu=pt ro"),
        ] {
            assert_eq!(without_secrets(line, &referenced), clean);
        }
    }
}
