//! Removes secrets from a line before it can be quoted.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The only environment variables whose values are ever kept. There is no `NVIDIA_` or
/// `CUFILE_` wildcard, because those prefixes also cover API keys and the RDMA key.
pub const PRINTABLE_VARIABLES: &[&str] = &[
    "CRIO_CONFIG_MODE",
    "CUFILE_ALLOW_COMPAT_MODE",
    "CUFILE_ENV_EXPERIMENTAL_FS",
    "CUFILE_ENV_PATH_JSON",
    "CUFILE_FORCE_COMPAT_MODE",
    "CUFILE_LOGFILE_PATH",
    "CUFILE_LOGGING_LEVEL",
    "CUFILE_NVTX",
    "CUFILE_SKIP_TOPOLOGY_DETECTION",
    "CUFILE_USE_PCIP2PDMA",
    "DEVICE_LIST_STRATEGY",
    "DYN_KVBM_DISK_CACHE_DIR",
    "DYN_KVBM_DISK_DISABLE_O_DIRECT",
    "ENABLE_NFSRDMA",
    "ENROOT_RESTRICT_DEV",
    "FLEXKV_ENABLE_GDS",
    "FLEXKV_SSD_CACHE_DIR",
    "GDS_ENABLED",
    "INSTANTTENSOR_BACKEND",
    "INSTANTTENSOR_USE_CUFILE",
    "KVIKIO_COMPAT_MODE",
    "LIBCUDF_CUFILE_POLICY",
    "LIBCUDF_MMAP_ENABLED",
    "LMCACHE_GDS_PATH",
    "LMCACHE_USE_GDS",
    "MOFED_ENABLED",
    "NVIDIA_CONTAINER_RUNTIME_MODE",
    "NVIDIA_GDS",
    "NVIDIA_MOFED",
    "UNLOAD_STORAGE_MODULES",
];

const SECRET_WORDS: &str = r"pass|passwd|password|passphrase|secret|token|credentials?|auth|authorization|(?:api|access|secret|private|license|account|dc)[_-]?key";

pub fn is_printable_variable(name: &str) -> bool {
    PRINTABLE_VARIABLES.contains(&name)
}

/// Whether a mount option or configuration key holds a credential.
pub fn is_secret_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    ["pass", "secret", "token", "credential", "key", "user"].iter().any(|word| key.contains(word))
}

/// Replaces credentials, and the values of variables outside the allow-list, with `…`.
pub fn mask(line: &str) -> Cow<'_, str> {
    let mut line = Cow::Borrowed(line);
    if may_assign_variable(&line) {
        line = Cow::Owned(mask_variables(&line));
    }
    if may_hold_credential(&line) {
        line = Cow::Owned(mask_credentials(&line));
    }
    line
}

// The two pre-checks keep the regexes from being compiled for an ordinary bundle.
fn may_assign_variable(line: &str) -> bool {
    let bytes = line.as_bytes();
    memchr::memchr_iter(b'=', bytes).any(|at| {
        let name = bytes[..at].iter().rev().take_while(|b| b.is_ascii_alphanumeric() || **b == b'_');
        let name = &bytes[at - name.count()..at];
        name.len() > 2 && !name.iter().any(u8::is_ascii_lowercase)
    })
}

fn may_hold_credential(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    let words = ["pass", "secret", "token", "credential", "auth", "key", "://", "bearer", "user", "sig"];
    words.iter().any(|word| line.contains(word))
}

fn mask_variables(line: &str) -> String {
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(^|^\++ |export |env |-e ?|--env[ =]|[ \t"',=])([A-Z][A-Z0-9_]{2,})=("[^"]*"|'[^']*'|[^ \t]+)"#)
            .expect("the pattern is fixed")
    });
    let masked = ASSIGNMENT.replace_all(line, |found: &Captures| {
        let (lead, name) = (&found[1], &found[2]);
        // In the middle of a line, a word such as `IOPS=` or `UUID=` is a field and no variable.
        let is_field = lead.len() == 1 && !name.contains('_');
        if is_field || is_printable_variable(name) {
            found[0].to_owned()
        } else {
            format!("{lead}{name}=…")
        }
    });
    masked.into_owned()
}

fn mask_credentials(line: &str) -> String {
    static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
        let value = r#"(?:"[^"]*"|'[^']*'|[^ \t,)]+)"#;
        let keyed = format!(
            r#"((?i-u:{SECRET_WORDS})["']?[ \t]*[=:][ \t]*(?:(?i-u:bearer|basic) )?|--[a-z0-9_-]*(?:{SECRET_WORDS}|key)(?:[ =]+|["'], *)|[?&](?i-u:[a-z-]*signature|sig)=|(?i-u:bearer) |(?:^|[,( \t])(?:user(?:name)?|key)=){value}"#
        );
        Regex::new(&format!(r"{keyed}|(://)[^/@ \t]+@")).expect("the pattern is fixed")
    });
    let masked = CREDENTIAL.replace_all(line, |found: &Captures| match found.get(1) {
        Some(key) => format!("{}…", key.as_str()),
        None => "://…@".to_owned(),
    });
    masked.into_owned()
}

#[cfg(test)]
mod tests {
    use super::mask;

    #[test]
    fn hides_secrets_and_keeps_the_rest() {
        for (line, masked) in [
            ("run --hf_token abc1 -v", "run --hf_token … -v"),
            ("['--api-key', 'abc1', '-v']", "['--api-key', …, '-v']"),
            ("get /m?X-Amz-Signature=abc1 failed", "get /m?X-Amz-Signature=… failed"),
            ("$ HF_TOKEN=abc NVIDIA_GDS=enabled gdsio", "$ HF_TOKEN=… NVIDIA_GDS=enabled gdsio"),
            ("docker run -e APP='a b' img", "docker run -e APP=… img"),
            ("//s/x on /m type cifs (rw,password=p,vers=3)", "//s/x on /m type cifs (rw,password=…,vers=3)"),
            ("//s/x /m cifs username=u,vers=3 0 0", "//s/x /m cifs username=…,vers=3 0 0"),
            ("m:/ /c ceph name=a,key=AQB== 0 0", "m:/ /c ceph name=a,key=… 0 0"),
            (r#""rdma_dc_key": "0xffee""#, r#""rdma_dc_key": …"#),
            ("get https://me:pw@host/x", "get https://…@host/x"),
            ("oc --token abc exec p", "oc --token … exec p"),
            ("Authorization: Bearer abc", "Authorization: Bearer …"),
        ] {
            assert_eq!(mask(line), masked);
        }
    }

    #[test]
    fn leaves_diagnostic_fields_alone() {
        for line in [
            "read: IOPS=41.0k, BW=40.0GiB/s",
            "IOMMU: Pass-through or enabled",
            "Registered_MiB=0 Cache_MiB=0",
            "ro iommu.passthrough=1",
        ] {
            assert_eq!(mask(line), line);
        }
    }
}
