//! Nodes whose collection gave nothing.

use gdsdoctor::{Analysis, Input, Report, Verdict};

use super::{files, proof, scope_count};
use crate::support::{Files, analyze, gzip, tar, zip};

/// Two proven nodes, each named by putting its host into `pattern`.
fn fleet(pattern: &str, hosts: [&str; 2]) -> Files {
    let pack = |host: &str| {
        let inside = files([("session.txt", proof(host).as_bytes())]);
        match pattern.rsplit('.').next() {
            Some("gz") => gzip(&tar(&inside)),
            Some("zip") => zip(&inside),
            _ => proof(host).into_bytes(),
        }
    };
    hosts.into_iter().map(|host| (pattern.replace('*', host), pack(host))).collect()
}

fn unknown(report: &Report) -> Vec<&str> {
    report.paths.iter().filter(|path| path.verdict == Verdict::Unknown).map(|path| &path.scope[..]).collect()
}

#[test]
fn a_node_that_gave_nothing_is_unknown() {
    let (empty_tar, empty_zip) = (gzip(&tar(&Files::new())), zip(&Files::new()));
    let nothing: [&[u8]; 5] = [
        b"",
        &empty_tar[..14],
        &empty_tar,
        &empty_zip,
        b"ssh: connect to host x port 22: No route to host\n",
    ];
    for pattern in
        ["*.tar.gz", "*.zip", "*.txt", "gds-*.txt", "*/out.txt", "gdsdoctor-*-20260402081500.tar.gz"]
    {
        for [first, second, failed] in [["elm-03", "elm-04", "elm-11"], ["birch", "cedar", "larch"]] {
            for content in nothing {
                let bundle =
                    [fleet(pattern, [first, second]), files([(&pattern.replace('*', failed), content)])];
                let report = analyze(tar(&bundle.concat()));
                assert_eq!(unknown(&report), [format!("node/{failed}")], "{pattern} {content:?}");
                assert_eq!(report.summary.verdict, Verdict::Unknown);
            }
        }
    }
}

#[test]
fn so_is_a_separate_input_or_an_empty_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("elm-11")).unwrap();
    let (name, content) = fleet("*.tar.gz", ["elm-03", "elm-04"]).remove(0);
    for failed in [Input::bytes("elm-11.tar.gz", ""), Input::path(folder.path().join("elm-11"))] {
        let report = Analysis::new().input(Input::bytes(&name, &content)).input(failed).run().unwrap();
        assert_eq!(unknown(&report), ["node/elm-11"]);
    }
}

#[test]
fn what_people_add_is_no_node() {
    let picture = b"\x89PNG\r\n\x1a\n\0\0\0\0\0\0\0\0";
    let added = files([
        ("README.txt", b"Both nodes are attached.\n"),
        ("question.txt", b"Is it working?\n"),
        ("notes.txt", b""),
        ("ibstat.txt", b""),
        ("questions/first.txt", b"Why?\n"),
        ("elm-09.png", picture),
        ("screenshots/1.png", picture),
        ("grafana.zip", &zip(&files([("panel.png", picture)]))),
        ("elm-03.tar.gz.sha256", b"00ff  elm-03.tar.gz\n"),
    ]);
    for pattern in ["*.tar.gz", "*.txt", "*/out.txt"] {
        for hosts in [["elm-03", "elm-04"], ["birch", "cedar"]] {
            let report = analyze(tar(&[fleet(pattern, hosts), added.clone()].concat()));
            assert_eq!((report.summary.verdict, scope_count(&report)), (Verdict::Proven, 2), "{pattern}");
        }
    }
}
