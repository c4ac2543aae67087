//! The step of a reply that asks for evidence: once, for everything, and by the collector where it can.

use super::draft::{Need, Part};
use crate::artifacts::host::CommandFailure;
use crate::model::{Collection, Missing, Report, fold_scopes};
use crate::report::view::View;

/// More runs than these are a project, and no next step.
const MAX_RUNS: usize = 3;
/// The places for which commands are spelled out.
const MAX_PLACES: usize = 2;
/// The stand-ins that a command can have, with what each stands for.
const STAND_INS: [(&str, &str); 4] = [
    ("NAMESPACE", "the pod's namespace"),
    ("POD", "a pod that fails"),
    ("CONTAINER", "its name in `docker ps`"),
    ("DATA_DIRECTORY", "a directory on the storage that the job uses"),
];

pub fn parts(report: &Report, view: &View) -> Vec<Part> {
    let runs = &report.collector[..report.collector.len().min(MAX_RUNS)];
    let lead = format!("Next step, for {}:", admins(report.missing.iter().map(|missing| &missing.scope[..])));
    let mut parts = Vec::new();
    if runs.is_empty() {
        let opening = format!("{lead} run these commands, and send us the whole terminal with its prompts.");
        let commands: Vec<&str> = report.missing.iter().map(|missing| &missing.command[..]).collect();
        parts.push(Part::new(Need::Essential, opening + &explained(&commands.join(" "))));
        parts.extend(pasted(view, |_| true, Need::Important));
        return parts;
    }
    let effect = match runs.iter().any(|run| run.proves) {
        true => "It writes and removes a 64 MiB test file, and otherwise only reads.",
        false => "It only reads.",
    };
    let commands: Vec<&str> = runs.iter().map(|run| &run.command[..]).collect();
    let opening =
        format!("{lead} run the attached collect.sh, and send us the archive that it writes. {effect}");
    parts.push(Part::new(Need::Essential, opening + &explained(&commands.join(" "))));
    for run in runs {
        parts.push(Part::continuing(Need::Essential, where_to_run(run)).with_commands(&run.command));
    }
    // A test that the collector does not run can wait for the next round, and is the longest request.
    let is_besides = |missing: &Missing| !missing.by_collector && !is_test(missing);
    parts.extend(introduced("Send the output of this too.", pasted(view, is_besides, Need::Important)));
    let instead = "If you cannot run the script, paste these into a shell and send us the whole terminal.";
    parts.extend(introduced(instead, pasted(view, |missing| missing.by_collector, Need::Useful)));
    parts
}

pub fn is_test(missing: &Missing) -> bool {
    missing.command.contains('\n')
}

fn introduced(opening: &str, parts: Vec<Part>) -> Vec<Part> {
    let mut parts = parts.into_iter();
    parts.next().map(|first| first.opened_by(opening)).into_iter().chain(parts).collect()
}

/// The commands of some requests, under the place that each is for.
fn pasted(view: &View, is_wanted: impl Fn(&Missing) -> bool, need: Need) -> Vec<Part> {
    let mut parts = Vec::new();
    for request in view.requests.iter().take(MAX_PLACES) {
        let wanted = request.item.iter().filter(|missing| is_wanted(missing));
        for (at, missing) in wanted.enumerate() {
            let place = if at == 0 && view.requests.len() > 1 {
                format!("For {}:", request.place)
            } else {
                String::new()
            };
            let hint = hint_for(missing);
            let part = Part::continuing(need, place).with_commands(&format!("{}{hint}", missing.command));
            parts.push(if at == 0 { part.heading() } else { part });
        }
    }
    parts
}

/// A comment for the end of a command that may not work as it stands.
fn hint_for(missing: &Missing) -> &'static str {
    let was_not_found =
        missing.tried.as_ref().is_some_and(|tried| tried.ends_with(CommandFailure::NotFound.describe()));
    match &missing.artifact[..] {
        "cufile-log" => "  # where the application ran",
        "gdscheck" if was_not_found => "  # first install NVIDIA's gds-tools package",
        _ => "",
    }
}

fn admins<'a>(scopes: impl Iterator<Item = &'a str> + Clone) -> &'static str {
    let is_pod = |scope: &str| scope.starts_with("pod");
    match (scopes.clone().any(is_pod), scopes.clone().all(is_pod)) {
        (true, true) => "your cluster admin",
        (true, false) => "your cluster and node admins",
        (false, _) => "your node admin",
    }
}

fn where_to_run(run: &Collection) -> String {
    match run.scopes.first().map(String::as_str) {
        Some(scope) if scope.starts_with("pod") => "On a machine that can reach the cluster:".to_owned(),
        Some(scope) if scope.starts_with("container") => "On the container's host:".to_owned(),
        Some("node") if run.scopes.len() == 1 => "On the GPU node where the job runs:".to_owned(),
        _ => format!("On {}:", fold_scopes(run.scopes.iter().map(String::as_str))),
    }
}

/// Says what the stand-ins among some commands are, after a space.
fn explained(commands: &str) -> String {
    let has = |word: &str| commands.split([' ', '/']).any(|other| other == word);
    let used = STAND_INS.iter().filter(|(word, _)| has(word));
    let meanings: Vec<String> = used.map(|(word, meaning)| format!("{word} is {meaning}")).collect();
    if meanings.is_empty() { String::new() } else { format!(" {}.", meanings.join(", and ")) }
}
