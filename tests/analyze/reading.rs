//! Nothing that is unread, cut or repeated changes a verdict.

mod copies;
mod crowds;
mod damage;
mod failures;
mod hearsay;
mod history;
mod large;
mod loops;
mod nodes;

use std::collections::BTreeSet;

use gdsdoctor::Report;
use serde_json::Value;

use crate::support::{Files, run};

const RDMA_MOUNT: &str = "store.example.org:/sets on /sets type nfs (rw,relatime,vers=3,rsize=1048576,hard,proto=rdma,port=20049,addr=198.51.100.40)\n";
const RESULT: &str = "IoType: READ XferType: GPUD Threads: 4 DataSetSize: 262144/262144(KiB) IOSize: 1024(KiB) Throughput: 5.000000 GiB/sec, Avg_Latency: 781.250000 usecs ops: 256 total_time 0.050000 secs\n";
pub const FALLBACK: &str = " 02-04-2026 09:41:30:502 [pid=977 tid=977] NOTICE  cufio:293 cuFileHandleRegister GDS not supported or disabled by config, using cuFile posix read/write with compat mode enabled\n";

pub fn reads(count: u64) -> String {
    format!("Reads : n={count} ok={count} err=0 readMiB={count} io_state_err=0\n")
}

/// A session that proves direct reads on a host.
pub fn proof(host: &str) -> String {
    let (prompt, stats) = (format!("root@{host}:~#"), "grep Reads /proc/driver/nvidia-fs/stats");
    format!(
        "{prompt} mount -t nfs\n{RDMA_MOUNT}{prompt} gdscheck -p | grep NFS\n NFS : Supported\n{prompt} {stats}\n{}\
         {prompt} gdsio -f /sets/t -d 0 -w 4 -s 256M -i 1M -x 0 -I 0\n{RESULT}{prompt} {stats}\n{}",
        reads(0),
        reads(256)
    )
}

fn files<const N: usize>(named: [(&str, &[u8]); N]) -> Files {
    named.into_iter().map(|(name, content)| (name.to_owned(), content.to_vec())).collect()
}

fn scope_count(report: &Report) -> usize {
    report.paths.iter().map(|path| &path.scope).collect::<BTreeSet<_>>().len()
}

fn has_problem(report: &Report, words: &str) -> bool {
    report.problems.iter().any(|problem| problem.message.contains(words))
}

/// The artifacts of one kind in a text, as `facts` prints them.
fn artifacts(text: &str, kind: &str) -> Vec<Value> {
    let facts: Value = serde_json::from_str(&run(&["facts", "-"], text).out).unwrap_or_default();
    let all = facts["artifacts"].as_array().into_iter().flatten();
    all.filter(|artifact| artifact["kind"] == kind).cloned().collect()
}

/// Their models without line numbers, to compare two layouts of one text.
fn values(text: &str, kind: &str) -> Vec<Value> {
    let mut models: Vec<Value> =
        artifacts(text, kind).iter().map(|artifact| artifact["model"].clone()).collect();
    models.iter_mut().for_each(drop_places);
    models
}

fn drop_places(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(drop_places),
        Value::Array(items) => items.iter_mut().for_each(drop_places),
        Value::String(text) if text.starts_with("stdin:") => text.clear(),
        _ => {}
    }
}
