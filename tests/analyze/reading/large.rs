//! Files that are too large to hold.

use gdsdoctor::Verdict;

use super::{FALLBACK, artifacts, has_problem, proof, values};
use crate::support::{TCP_MOUNT, analyze, analyze_files, conclusions, logged, nfs_mount, verdict_of};

const ROUTINE: &str = " 02-04-2026 09:41:30:7 [pid=977 tid=977] DEBUG  cufio:471 cuFileRead invoked\n";

fn megabytes(line: &str) -> String {
    line.repeat(2_200_000 / line.len())
}

fn dump(pid: u32, posix: u32) -> String {
    format!(
        " 02-04-2026 09:41:31:0 [pid={pid} tid={pid}] INFO   cufio_core:118 cuFile STATS VERSION : 8\nGLOBAL STATS:\n\
         Read: ok = 4 err = 0\nHandleRegister: ok = 1 err = 0\nBatchSubmit: ok = 8 err = 0\n\
         PosixBatchEnqueued: ok = {posix} err = 0\nPER_GPU STATS:\n\
         GPU 0(UUID: 5d1e) Read: bw=1 util(%)=3 n=4 posix={posix} unalign=0 dr=0 err=0 MiB=4\n"
    )
}

#[test]
fn commands_are_read_before_between_and_after_logs() {
    let (log, journal) = (megabytes(ROUTINE), megabytes("[  812.004318] eth0: renamed from veth1\n"));
    let text = format!(
        "{journal}root@elm-03:~# uname -r\n6.8.0-57-generic\nroot@elm-04:~# true\nroot@elm-05:~# cat cufile.log\n\
         {log}{FALLBACK}{log}$ mount -t nfs\n{TCP_MOUNT}"
    );
    let report = analyze(&text);
    let scope_of =
        |kind: &str| report.artifacts.iter().find(|found| found.kind == kind).unwrap().scope.clone();
    assert_eq!(scope_of("uname").as_deref(), Some("node/elm-03"));
    assert_eq!(scope_of("cufile-log").as_deref(), Some("node/elm-05"));
    let finding = report.findings.iter().find(|finding| finding.rule == "nfs-not-rdma").unwrap();
    assert_eq!((&finding.scope[..], finding.evidence[0].line), ("node/elm-05", text.lines().count() as u64));
    assert!(report.findings.iter().any(|finding| finding.rule == "file-fell-back"));
}

#[test]
fn output_without_a_prompt_is_read_in_any_log() {
    for line in [ROUTINE, "Apr  2 09:41:30 elm-03 cron[5]: tick\n", "step 17 of type warm-up, loss 0.31\n"] {
        let log = megabytes(line);
        let report = analyze(format!("{log}{TCP_MOUNT}{log}"));
        assert_eq!(report.summary.cause.as_deref(), Some("nfs-not-rdma"), "{line}");
        assert!(report.problems.is_empty(), "{line}");
    }
}

#[test]
fn a_long_log_inside_a_proof_leaves_it_whole() {
    let noise = format!("root@elm-03:~# cat train.log\n{}root@elm-03:~# gdsio", megabytes("epoch 3 done\n"));
    assert_eq!(
        analyze(proof("elm-03").replace("root@elm-03:~# gdsio", &noise)).summary.verdict,
        Verdict::Proven
    );
}

#[test]
fn a_failure_is_found_in_every_spelling() {
    let failures = [
        "panic: CuFileError(5016)",
        "ERROR: Cufile ring is stuck",
        "ERROR: CUFILE ring is stuck",
        "packer: GPU Direct Storage setup failed",
        "packer: GPU-Direct Storage setup failed",
        "ERROR: gpuDirect ring is stuck",
        "ERROR: store._gds is stuck",
        "packer: write failed: access beyond maximum pinned size",
    ];
    let log = megabytes("[2026-04-02 09:41:30,007] INFO epoch 3 done\n");
    for failure in failures {
        let report = analyze_files(&[
            ("session.txt", &proof("elm-03")),
            ("job.log", &format!("{log}{failure}\n{log}")),
        ]);
        let mut quoted = report.findings.iter().flat_map(|finding| &finding.evidence);
        assert!(quoted.any(|line| line.text == failure), "{failure}");
        assert_ne!(report.summary.verdict, Verdict::Proven, "{failure}");
    }
}

#[test]
fn statistics_are_the_same_in_a_streamed_log() {
    let (log, dump) = (megabytes(ROUTINE), dump(977, 4));
    let small = values(&format!("{ROUTINE}{dump}"), "gds-stats");
    assert_eq!(small.len(), 1);
    assert_eq!(values(&format!("{log}{dump}{log}"), "gds-stats"), small);
}

#[test]
fn clean_statistics_do_not_push_out_fallback() {
    let later: String = (1000..1600).map(|pid| dump(pid, 0)).collect();
    let text = format!("{}{}{later}", megabytes(ROUTINE), dump(977, 4));
    let report = analyze(&text);
    assert!(report.findings.iter().any(|finding| finding.rule == "posix-io-observed"));
    assert!(has_problem(&report, "only the latest were read"));
}

#[test]
fn a_table_of_symbols_shows_an_absence_only_if_it_reaches_the_modules() {
    let kernel = format!("0000000000000000 T _stext\n{}", megabytes("0000000000000000 t tick_once\n"));
    assert!(values(&kernel, "kallsyms").is_empty());
    let whole = values(&format!("{kernel}0000000000000000 t xfs_iget\t[xfs]\n"), "kallsyms");
    assert_eq!(whole[0]["p2pdma"]["value"], false);
}

#[test]
fn a_streamed_journal_keeps_its_boot() {
    let journal = megabytes("Apr  2 09:41:30 elm-03 kernel: eth0: renamed from veth1\n");
    let logs = artifacts(&format!("$ journalctl -k -b -1\n{journal}"), "kernel-log");
    assert_eq!(logs[0]["model"]["earlier_boot"], true);
}

#[test]
fn a_wrapped_message_is_rejoined_in_a_streamed_log() {
    for (at, rest) in [("not supported or", "not\nsupported or"), ("Register GDS", "Regis\nter GDS")] {
        let wrapped = FALLBACK.replace(at, rest);
        let [small, large] =
            [ROUTINE.to_owned(), megabytes(ROUTINE)].map(|log| analyze(format!("{log}{wrapped}{log}")));
        assert!(large.findings.iter().any(|finding| finding.rule == "file-fell-back"), "{wrapped}");
        assert_eq!(conclusions(&large), conclusions(&small));
    }
}

#[test]
fn a_streamed_log_that_was_folded_at_a_column_names_whole_files() {
    let fold = |line: &str| {
        let rows = line.trim_end().as_bytes().chunks(76).map(|row| String::from_utf8_lossy(row) + "\n");
        rows.collect::<String>()
    };
    let refusal = "cuFileHandleRegister error: GPUDirect Storage not supported on current file filename";
    let refusal = logged("09:41:31", 977, "ERROR", &format!("{refusal} :/mnt/research/second/part.bin"));
    let log = megabytes(&fold(&ROUTINE.replace("invoked", "invoked for descriptor 17"))) + &fold(&refusal);
    let mounts = nfs_mount("/mnt/research/first", "rdma") + &nfs_mount("/mnt/research/second", "rdma");
    let report = analyze_files(&[("mounts", &mounts), ("cufile.log", &log)]);
    assert_eq!(verdict_of(&report, "/mnt/research/second"), Verdict::Blocked);
    assert_ne!(verdict_of(&report, "/mnt/research/first"), Verdict::Blocked);
}

#[test]
fn each_row_of_gdscheck_is_found_in_a_streamed_log() {
    let rows = include_str!("../../formats/gdscheck.txt").lines().filter(|row| !row.contains("gdscheck"));
    let report: String = rows.map(|row| logged("09:41:30", 977, "INFO", row)).collect();
    let (small, log) = (values(&report, "gdscheck"), megabytes(ROUTINE));
    assert_eq!(small.len(), 1);
    assert_eq!(values(&format!("{log}{report}{log}"), "gdscheck"), small);
}

#[test]
fn one_folded_output_is_rejoined_beside_a_wider_one() {
    let fold = |line: &str| -> String {
        line.as_bytes().chunks(80).map(|row| String::from_utf8_lossy(row) + "\n").collect()
    };
    let warning = "/srv/env/fastsafetensors/copier/gds.py:88: UserWarning: GDS device node /dev/nvidia-fs0 not found; \
                   falling back to nogds copier, which reads each tensor through the host's memory";
    let step = fold(&format!("epoch 3 done, {}", "norm=1.25 ".repeat(9)));
    let wide = format!("$ mount -t nfs\n{}", nfs_mount("/mnt/research/with/a/long/name", "rdma"));
    let [small, large] = [step.repeat(5), megabytes(&step)]
        .map(|log| analyze(format!("{wide}$ python load.py\n{log}{}{log}", fold(warning))));
    assert_eq!(small.summary.cause.as_deref(), Some("application-bypasses-cufile"));
    assert_eq!(conclusions(&large), conclusions(&small));
}

#[test]
fn folded_text_with_no_time_stamp_is_rejoined_in_a_streamed_log() {
    let warning = "/srv/env/fastsafetensors/copier/gds.py:88: UserWarning: GDS device node /dev/nvidia-fs0 not found; \
                   falling back to nogds copier, which reads each tensor through the host's memory";
    let folded: String =
        warning.as_bytes().chunks(72).map(|row| String::from_utf8_lossy(row) + "\n").collect();
    let [small, large] = ["epoch 3 done\n".to_owned(), megabytes("epoch 3 done\n")]
        .map(|log| analyze(format!("{log}{folded}{log}")));
    assert_eq!(small.summary.verdict, Verdict::Blocked);
    assert_eq!(conclusions(&large), conclusions(&small));
}
