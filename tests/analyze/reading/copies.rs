//! Copies, and equal files that are none.

use gdsdoctor::{Analysis, Input, Verdict};

use super::{RDMA_MOUNT, RESULT, files, proof, reads, scope_count};
use crate::support::{Files, analyze, gzip, tar, write, zip};

/// A proof in several files, whose counters would cover only half of a test that ran twice.
fn bundle(folder: &str) -> Files {
    let test = format!("$ gdsio -f /sets/t -d 0 -w 4 -s 256M -i 1M -x 0 -I 0\n{RESULT}");
    let named = [
        ("gdsio.txt", test),
        ("mounts.txt", RDMA_MOUNT.to_owned()),
        ("stats-before.txt", reads(0)),
        ("stats-after.txt", reads(256)),
    ];
    named.into_iter().map(|(name, text)| (format!("{folder}{name}"), text.into_bytes())).collect()
}

fn count(bundle: &Files, kind: &str) -> usize {
    analyze(tar(bundle)).artifacts.iter().filter(|artifact| artifact.kind == kind).count()
}

#[test]
fn a_copy_is_counted_once() {
    let test = bundle("").remove(0).1;
    for (folder, copies) in [
        ("", files([("gdsio (1).txt", &test)])),
        ("", files([("gdsio - Copy.txt", &test), ("gdsio copy 2.txt", &test), ("gdsio.txt.bak", &test)])),
        ("", files([("gdsio.txt.gz", &gzip(&test))])),
        ("", files([("sent.zip", &zip(&bundle("")))])),
        ("job/", files([("job.tar.gz", &gzip(&tar(&bundle("job/"))))])),
        ("job/", files([("sent.zip", &zip(&bundle("job/")))])),
        ("unpacked/job/", files([("job.zip", &zip(&bundle("")))])),
        ("job/", bundle("job (1)/")),
    ] {
        let name = copies[0].0.clone();
        let report = analyze(tar(&[bundle(folder), copies].concat()));
        assert_eq!((report.summary.verdict, scope_count(&report)), (Verdict::Proven, 1), "{name}");
        assert_eq!(report.artifacts.len(), analyze(tar(&bundle(folder))).artifacts.len(), "{name}");
    }
}

#[test]
fn equal_readings_and_equal_nodes_stay_two() {
    let idle = reads(7).into_bytes();
    for names in [["stats-before.txt", "stats-after.txt"], ["a1", "a2"], ["stats.before", "stats.after"]] {
        assert_eq!(count(&files(names.map(|name| (name, &idle[..]))), "nvidia-fs-stats"), 2, "{names:?}");
    }
    let node = zip(&bundle("logs/"));
    assert_eq!(scope_count(&analyze(tar(&files([("elm-03.zip", &node), ("elm-04.zip", &node)])))), 2);
}

#[test]
fn a_second_download_with_other_content_keeps_all_its_files() {
    let mut other = bundle("job (1)/");
    other[3].1 = reads(0).into_bytes();
    assert_eq!(count(&[bundle("job/"), other].concat(), "gdsio"), 2);
}

#[test]
fn an_input_that_is_given_twice_is_read_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&folder, "session.txt", &proof("elm-03"));
    let once = Analysis::new().input(Input::path(folder.path()));
    for again in [folder.path().join("."), file.into()] {
        let report = once.clone().input(Input::path(again)).run().unwrap();
        assert_eq!(report.artifacts.len(), once.run().unwrap().artifacts.len());
    }
}
