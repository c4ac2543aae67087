//! mdtest.

use serde::Serialize;

use super::{Results, Run, errors, ratio};
use crate::artifacts::tokens::{after, number};
use crate::artifacts::units::real;
use crate::artifacts::{Format, Info, Probe, Reader};
use crate::sections::Section;

#[derive(Debug, Clone, Serialize)]
pub struct Mdtest(pub Results);

impl Format for Mdtest {
    const INFO: &'static Info = &Info {
        name: "mdtest",
        title: "mdtest",
        markers: &[" total task(s) on ", "SUMMARY rate"],
        probes: &[Probe::by_hand("mpirun mdtest -n 10000 -i 3 -u -d DIR")],
        ..Info::DEFAULT
    };

    fn parse(section: &Section, out: &mut Reader) {
        let (mut job, mut runs, mut in_rates) = (Run::default(), Vec::new(), false);
        for line in section.content() {
            let text = line.trimmed();
            if let Some(rest) = after(text, " was launched with ") {
                job = Run {
                    threads: number(rest),
                    nodes: after(rest, " on ").and_then(number),
                    ..Run::default()
                };
            } else if let Some(("Path", path)) = line.key_value() {
                job.path = Some(path.to_owned());
            } else if text.starts_with("SUMMARY") {
                // Some builds label the table of times `ops/sec` too.
                in_rates = !text.starts_with("SUMMARY time");
            } else if in_rates && let Some(run) = row(text, &job) {
                runs.push(out.seen(line, run));
            }
        }
        let is_error =
            |text: &str| text.contains("FAILED in ") || text.starts_with("ERROR: ") && text.contains(".c:");
        let errors = errors(section, is_error, out);
        out.emit(Mdtest(Results { runs, errors }));
    }
}

/// `File creation [:] MAX MIN MEAN DEVIATION`. A mean of 0 is a phase that did not run.
fn row(text: &str, job: &Run) -> Option<Run> {
    let words: Vec<&str> = text.split([' ', '\t', ':']).filter(|word| !word.is_empty()).take(7).collect();
    let [object @ ("File" | "Directory"), action, _, _, mean, deviation] = words[..] else { return None };
    let mean = real(mean).filter(|mean| *mean > 0.0)?;
    Some(Run {
        operation: Some(format!("{} {action}", object.to_ascii_lowercase())),
        ops_per_second: Some(mean),
        spread: ratio(real(deviation), Some(mean)).map(|share| 100.0 * share),
        ..job.clone()
    })
}
