//! Source code, and gdsdoctor's reports, beside real evidence.

use gdsdoctor::Verdict;

use super::{FALLBACK, files, has_problem, proof};
use crate::support::{TCP_MOUNT, analyze, conclusions, run, tar, try_analyze};

const PROGRAM: &str = r#"/* Prints, when it fails:
cuFile driver open error: nvidia-fs driver is not loaded
*/
#include <cufile.h>
static const char *WHY =
    "nvidia-fs driver is not loaded";
int main(void) {
    return cuFileDriverOpen().err == CU_FILE_DRIVER_NOT_INITIALIZED;
}
"#;

fn script() -> String {
    format!(
        "#!/bin/sh\nCUFILE_FORCE_COMPAT_MODE=true\ncat >expected <<'END'\n{FALLBACK}{TCP_MOUNT}END\n\
         usage=\"\n NFS : Unsupported\n\"\ndie nvidia-fs driver is not loaded\n"
    )
}

#[test]
fn code_raises_nothing_and_is_noted() {
    let healthy = proof("elm-03");
    for code in [PROGRAM.to_owned(), script()] {
        assert!(try_analyze(&code).unwrap_err().to_string().contains("source code"), "{code}");
        let report = analyze(format!("root@elm-03:~# cat test\n{code}{healthy}"));
        assert_eq!(conclusions(&report), conclusions(&analyze(&healthy)), "{code}");
        assert!(has_problem(&report, "source code"));
    }
}

#[test]
fn evidence_beside_code_is_read() {
    for code in [PROGRAM.to_owned(), script()] {
        for (evidence, cause) in [(FALLBACK, "file-fell-back"), (TCP_MOUNT, "nfs-not-rdma")] {
            for text in [format!("{code}{evidence}"), format!("{evidence}\n{code}")] {
                assert_eq!(analyze(&text).summary.cause.as_deref(), Some(cause), "{text}");
            }
        }
    }
}

/// Each kind of output, about a node that is blocked.
fn reports() -> Vec<String> {
    let sample = "samples/silent-fallback";
    let formats = ["markdown", "text", "json", "html", "junit", "csv"];
    let mut commands = formats.map(|format| vec!["analyze", sample, "--format", format]).to_vec();
    commands.extend([
        vec!["facts", sample],
        vec!["explain", "file-fell-back"],
        vec!["explain", "file-fell-back", sample],
        vec!["diff", "samples/two-pods"],
        vec!["diff", "samples/two-pods", "--format", "json"],
        vec!["rules", "--format", "markdown"],
        vec!["rules", "--format", "json"],
    ]);
    commands.iter().map(|args| run(args, "").out).collect()
}

#[test]
fn a_report_is_no_evidence_and_hides_none() {
    let healthy = proof("elm-03");
    let expected = conclusions(&analyze(&healthy));
    for report in reports() {
        let beside = tar(&files([("a", healthy.as_bytes()), ("b", report.as_bytes())]));
        assert_eq!(conclusions(&analyze(beside)), expected, "{report}");
        let pasted = format!("root@elm-03:~# gdsdoctor analyze old\n{report}{healthy}");
        assert_eq!(conclusions(&analyze(pasted)), expected, "{report}");
        let ticket = analyze(format!("Last week:\n\n{report}\nToday the log has:\n\n{FALLBACK}"));
        assert_eq!(ticket.summary.cause.as_deref(), Some("file-fell-back"), "{report}");
    }
}

#[test]
fn a_quote_from_a_report_is_no_evidence() {
    let text = format!("It said:\n\n    cufile.log:2 {FALLBACK}\n{}", proof("elm-03"));
    assert_eq!(analyze(text).summary.verdict, Verdict::Proven);
}
