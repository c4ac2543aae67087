//! A message for the customer, to send as it is: what was found, the one next step, and who takes it.

mod draft;
mod request;

use draft::{Need, Part};

use super::changes;
use super::quote::short_name;
use super::view::{Group, View};
use crate::model::{Action, Change, ChangeState, Changes, Finding, Question, Report};
use crate::rules::Severity;
use crate::verdict::Verdict;

const MAX_WORDS: usize = 250;
/// A finding that is longer than this gives way to its title, so that the step has room.
const MAX_FINDING_WORDS: usize = 90;
const MAX_FILES: usize = 3;

/// The one thing that a reply asks of the customer.
enum Step<'a> {
    Fix(&'a Action),
    /// Send what is missing.
    Collect,
    /// GDS works, and this lowers a risk.
    Improve(&'a Group<'a>),
    Nothing,
}

pub fn render(report: &Report) -> String {
    let view = View::new(report);
    let (question, step) = (question(report, &view), step(report, &view));
    let title = question.map_or(view.title.clone(), |question| {
        format!("{} {}", question.verdict.to_string().to_uppercase(), question.place)
    });
    let mut parts = vec![Part::new(Need::Frame, format!("GDS diagnosis: {title}"))];
    parts.extend(found(report, &view, question));
    parts.extend(progress(report));
    parts.extend(
        report.replacements.first().map(|assumed| {
            Part::new(Need::Useful, format!("{assumed} Tell us if the earlier one still runs."))
        }),
    );
    match step {
        Step::Fix(action) => parts.extend(fix(action)),
        Step::Collect => parts.extend(request::parts(report, &view)),
        Step::Improve(risk) => {
            parts.push(Part::new(Need::Important, format!("One risk remains. {}", risk.first.message)));
            parts.extend(risk.action.into_iter().flat_map(fix));
        }
        Step::Nothing
            if question.map_or(report.summary.verdict, |question| question.verdict) == Verdict::Proven =>
        {
            let rest = "What you sent calls for no change. If a job is still slow or fails, send us the cufile.log of that run.";
            parts.push(Part::new(Need::Essential, rest));
        }
        Step::Nothing => {
            let ours = "Next step, for us: an engineer will go through what you sent, and write again.";
            parts.push(Part::new(Need::Essential, ours));
        }
    }
    parts.extend(unread(report));
    parts.push(Part::new(Need::Frame, format!("Checked with gdsdoctor {}.", report.tool_version)));
    draft::fit(parts, MAX_WORDS)
}

/// Whether the reply has the customer run the collection script, which then has to go with it.
pub fn needs_script(report: &Report) -> bool {
    matches!(step(report, &View::new(report)), Step::Collect) && !report.collector.is_empty()
}

/// The complaint that the reply leads with, in place of the verdict. A fault that is found and
/// understood leads all the same, since it may well be what the customer suffers from.
fn question<'a>(report: &'a Report, view: &View) -> Option<&'a Question> {
    report.questions.first().filter(|_| settled_cause(report, view).is_none())
}

/// The action for the first error, unless evidence that is still missing could change it.
fn settled_cause<'a>(report: &Report, view: &View<'a>) -> Option<&'a Action> {
    let cause = view.causes.first()?.first;
    if report.missing.iter().any(|missing| cause.scopes().any(|scope| scope == missing.settles)) {
        return None;
    }
    view.reasons.iter().chain(&view.causes).find_map(|group| group.action)
}

fn step<'a>(report: &'a Report, view: &'a View<'a>) -> Step<'a> {
    let of_question =
        report.questions.first().and_then(|question| cause_of(question, report)?.action.as_ref());
    // A warning that leads the headline is the best guess there is, once only a test is left to collect.
    let leading =
        view.warnings.iter().filter(|group| report.summary.headline.starts_with(&group.first.message));
    let of_doubt = leading
        .filter(|_| !report.missing.iter().any(|missing| missing.by_collector && !request::is_test(missing)))
        .find_map(|group| group.action);
    match settled_cause(report, view).or(of_question).or(of_doubt) {
        Some(action) => Step::Fix(action),
        None if !report.missing.is_empty() => Step::Collect,
        None => {
            view.warnings.iter().find(|group| group.action.is_some()).map_or(Step::Nothing, Step::Improve)
        }
    }
}

fn cause_of<'a>(question: &Question, report: &'a Report) -> Option<&'a Finding> {
    let of_rule = report.findings.iter().filter(|finding| Some(&finding.rule) == question.cause.as_ref());
    of_rule.min_by_key(|finding| (finding.subject != question.target, finding.severity))
}

fn found(report: &Report, view: &View, question: Option<&Question>) -> Vec<Part> {
    let opening = |text: &str| Part::new(Need::Essential, format!("What we found: {}", for_customer(text)));
    if let Some(question) = question {
        let place = &question.place;
        let mut parts = vec![match cause_of(question, report) {
            Some(cause) => opening(&format!("GDS is blocked {place}. {}", cause.message)),
            None => opening(&match question.verdict {
                Verdict::Proven => {
                    format!("GDS is proven {place}. Data went straight between storage and GPU.")
                }
                Verdict::Ready => {
                    format!("GDS is available {place}. No I/O is shown to have gone through it yet.")
                }
                _ => format!("We cannot tell yet whether GDS works {place}. That takes output from there."),
            }),
        }];
        let symptom = view.causes.first().map(|cause| for_customer(&cause.first.message));
        parts.extend(
            symptom.map(|message| Part::continuing(Need::Useful, format!("So far we see this: {message}"))),
        );
        return parts;
    }
    let headline = &report.summary.headline;
    let first = match view.causes.first() {
        _ if report.artifacts.is_empty() => {
            opening("We cannot tell yet whether GDS works. That takes output from the machine.")
        }
        _ if headline.split_whitespace().count() <= MAX_FINDING_WORDS => opening(headline),
        Some(cause) => opening(&format!("GDS is blocked. {}.", cause.first.title)),
        None => opening(&format!("The verdict on GDS is `{}`.", report.summary.verdict)),
    };
    let details =
        report.summary.details.iter().map(|detail| Part::continuing(Need::Useful, for_customer(detail)));
    std::iter::once(first).chain(details).collect()
}

/// What became of the faults that the customer was told of. A first fault is the finding itself, and
/// warnings that remain are for the report.
fn progress(report: &Report) -> Vec<Part> {
    let is_told = |change: &Change| change.severity == Severity::Error || change.state == ChangeState::Fixed;
    let has_news = |all: &&Changes| {
        all.findings.iter().any(|change| is_told(change) && change.state != ChangeState::New)
    };
    let Some(all) = report.changes.as_ref().filter(has_news) else { return Vec::new() };
    let part = |(at, sentence)| {
        if at == 0 { Part::new(Need::Useful, sentence) } else { Part::continuing(Need::Optional, sentence) }
    };
    changes::sentences(all, report.scopes.len() > 1, is_told).into_iter().enumerate().map(part).collect()
}

/// A customer has sent mail and files, and knows of no bundle.
fn for_customer(text: &str) -> String {
    text.replace("The bundle", "What you sent").replace("the bundle", "what you sent")
}

/// An action with its caution, without which it is not given at all.
fn fix(action: &Action) -> Vec<Part> {
    let lead = action
        .who
        .as_ref()
        .map_or("Next step".to_owned(), |who| format!("Next step, for your {}", uncapitalised(who)));
    let caution = action.caution.as_ref().map_or(String::new(), |caution| format!(" Caution: {caution}"));
    let what = Part::new(Need::Essential, for_customer(&format!("{lead}: {}{caution}", action.what)));
    let mut parts =
        vec![what.or_else(
            "Next step, for us: we will send you the procedure, which is too long for this message.",
        )];
    parts.extend(action.run.iter().map(|run| {
        Part::continuing(Need::Important, "")
            .with_commands(run)
            .or_else("We will send you the commands separately.")
    }));
    parts.extend(action.check.iter().map(|check| {
        Part::continuing(
            Need::Important,
            format!("To check it: {check} Send us that output with its prompt."),
        )
    }));
    parts
}

/// `Node admin` inside a sentence. An abbreviation stays as it is.
fn uncapitalised(who: &str) -> String {
    let mut letters = who.chars();
    match letters.next() {
        Some(first) if letters.as_str().starts_with(char::is_lowercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => who.to_owned(),
    }
}

/// Asks again for what arrived and could not be read.
fn unread(report: &Report) -> Vec<Part> {
    let mut damaged: Vec<&String> =
        report.problems.iter().filter(|problem| problem.partial).map(|problem| &problem.file).collect();
    damaged.dedup();
    damaged.retain(|file| !report.unreadable.contains(file));
    let asks = [
        (Vec::from_iter(&report.unreadable), "We could not read", "Please send the same as plain text."),
        (damaged, "We could not read all of", "Please send that again."),
    ];
    let sentence = |(files, opening, ask): (Vec<&String>, &str, &str)| {
        let names: Vec<String> = files
            .iter()
            .take(MAX_FILES)
            .map(|file| short_name(file.rsplit('/').next().unwrap_or(file)))
            .collect();
        let more = if files.len() > MAX_FILES {
            format!(" and {} more", files.len() - MAX_FILES)
        } else {
            String::new()
        };
        (!files.is_empty())
            .then(|| Part::new(Need::Essential, format!("{opening} {}{more}. {ask}", names.join(", "))))
    };
    asks.into_iter().filter_map(sentence).collect()
}
