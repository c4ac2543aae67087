//! Nothing that is unread, cut or repeated changes a verdict.

mod damage;

use serde_json::Value;

use crate::support::run;

const RDMA_MOUNT: &str = "store.example.org:/sets on /sets type nfs (rw,relatime,vers=3,rsize=1048576,hard,proto=rdma,port=20049,addr=198.51.100.40)\n";
const RESULT: &str = "IoType: READ XferType: GPUD Threads: 4 DataSetSize: 262144/262144(KiB) IOSize: 1024(KiB) Throughput: 5.000000 GiB/sec, Avg_Latency: 781.250000 usecs ops: 256 total_time 0.050000 secs\n";

fn reads(count: u64) -> String {
    format!("Reads : n={count} ok={count} err=0 readMiB={count} io_state_err=0\n")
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
