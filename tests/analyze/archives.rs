//! Every container gives the same answer, and a damaged one costs only what is damaged.

use std::io::{Read, Write};

use gdsdoctor::{Analysis, Input, Verdict};

use crate::support::*;

fn drain(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    bytes
}

fn xz(plain: &[u8]) -> Vec<u8> {
    let mut writer = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(1)).unwrap();
    writer.write_all(plain).unwrap();
    writer.finish().unwrap()
}

#[test]
fn a_large_file_that_is_cut_keeps_what_came_before_the_cut() {
    let mut dice = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..600_000).map(|_| dice.u8(..)));
    let plain = tar(&vec![("mounts".to_owned(), TCP_MOUNT.into()), ("core".to_owned(), noise)]);
    let folder = tempfile::tempdir().unwrap();
    for (name, packed) in [("case.tgz", gzip(&plain)), ("case.txz", xz(&plain))] {
        let path = folder.path().join(name);
        std::fs::write(&path, &packed[..400_000]).unwrap();
        let report = Analysis::new().input(Input::path(&path)).run().unwrap();
        assert_eq!(report.summary.verdict, Verdict::Blocked, "{name}");
        assert!(format!("{:?}", report.problems).contains("archive ends early"), "{name}");
    }
}

#[test]
fn a_cut_in_the_only_chunk_of_an_xz_file_keeps_what_came_before() {
    let packed = xz(&tar(&[vec![("mounts".to_owned(), TCP_MOUNT.into())], sample("two-pods")].concat()));
    let report = analyze(&packed[..packed.len() / 2]);
    assert!(report.findings.iter().any(|finding| finding.rule == "nfs-not-rdma"));
    assert!(report.summary.partial);
}

#[test]
fn every_format_is_told_by_its_content() {
    let files = sample("two-pods");
    let expected = conclusions(&Analysis::new().input(Input::path("samples/two-pods")).run().unwrap());
    let plain = tar(&files);
    for (format, bytes) in [
        ("gzip", gzip(&plain)),
        ("xz", xz(&plain)),
        ("zstd", ruzstd::encoding::compress_to_vec(&plain[..], ruzstd::encoding::CompressionLevel::Fastest)),
        ("bzip2", drain(bzip2::read::BzEncoder::new(&plain[..], bzip2::Compression::fast()))),
        ("zip", zip(&files)),
        ("a tar in a zip", zip(&vec![("inner.tgz".to_owned(), gzip(&plain))])),
        ("tar", plain.clone()),
    ] {
        let report = Analysis::new().input(Input::bytes("case.tar.xz", bytes)).run().unwrap();
        assert_eq!(conclusions(&report), expected, "{format}");
    }
}

#[test]
fn a_cut_archive_keeps_what_came_before_the_cut() {
    let files = vec![("mounts".to_owned(), TCP_MOUNT.into()), ("filler".to_owned(), b"x\n".repeat(9000))];
    let report = analyze(&tar(&files)[..4000]);
    assert_eq!(report.summary.verdict, Verdict::Blocked);
    assert!(!report.problems.is_empty());
}

#[test]
fn a_damaged_member_costs_nothing_else() {
    let mut files = sample("silent-fallback");
    let expected = conclusions(&analyze(tar(&files)));
    files.insert(0, ("old.log.gz".to_owned(), b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xff\xff\xff".to_vec()));
    let report = analyze(tar(&files));
    assert_eq!(conclusions(&report), expected);
    assert!(format!("{:?}", report.problems).contains("old.log.gz"));
}

#[test]
fn endless_nesting_is_stopped_and_named() {
    let nest =
        (0..20).fold(TCP_MOUNT.as_bytes().to_vec(), |inner, _| tar(&vec![("in.tar".to_owned(), inner)]));
    let mut files = sample("proven-node");
    files.push(("nest.tar".to_owned(), nest));
    let report = analyze(tar(&files));
    assert!(report.findings.iter().all(|finding| finding.rule != "nfs-not-rdma"));
    assert!(format!("{:?}", report.problems).contains("nest.tar"));
}

#[test]
fn a_streamed_log_quotes_the_right_line() {
    let mut files = sample("silent-fallback");
    let log = &mut files.iter_mut().find(|(name, _)| name == "cufile.log").unwrap().1;
    let filler = b" 09-11-2026 14:02:50:1 [pid=6620 tid=6620] DEBUG  cufio:100 an ordinary line\n";
    log.splice(0..0, filler.repeat(40_000));
    let report = analyze(gzip(&tar(&files)));
    let finding = report.findings.iter().find(|finding| finding.rule == "file-fell-back").unwrap();
    assert_eq!(finding.evidence[0].line, 40_002);
}
