//! Renders the report model.
//!
//! Invariant: no format decides anything, and in every format text from a bundle stays text.

mod audit;
mod changes;
mod csv;
mod html;
mod junit;
mod markdown;
mod quote;
mod reply;
mod sarif;
mod snippet;
mod text;
mod view;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};

#[cfg(feature = "cli")]
pub use junit::{Outcome, Suites, TestCase, document as junit_document};
pub use markdown::comparison as comparison_markdown;
#[cfg(feature = "cli")]
pub use markdown::{prepare as prepare_markdown, rule_page};
pub use sarif::Whereabouts;
pub use text::Terminal;

use crate::model::Report;
use crate::source::show_bidi_controls;

/// The formats in which a report can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// For a ticket. It reads well as plain text too.
    Markdown,
    /// For a terminal.
    Text,
    /// For programs.
    Json,
    /// One self-contained page, which prints well.
    Html,
    /// For CI systems. A rule that could not be checked is a skipped test.
    Junit,
    /// One row for each scope and target.
    Csv,
    /// For the customer: what was found and the next step, in at most 250 words of plain text.
    Reply,
    /// For code scanning. Each error and warning has its file and line.
    Sarif,
}

/// Writes a report in a format. `terminal` is for `Text`, and `locate` for `Sarif`.
pub fn render(report: &Report, format: Format, terminal: Terminal, locate: sarif::Locate) -> String {
    show_bidi_controls(match format {
        Format::Markdown => markdown::render(report),
        Format::Text => text::render(report, terminal),
        Format::Json => report.clone().into_json(),
        Format::Html => html::render(report),
        Format::Junit => junit::render(report, &report.failures()),
        Format::Sarif => sarif::render(report, &report.failures(), locate),
        Format::Csv => csv::render(report),
        Format::Reply => reply::render(report),
    })
}

impl Report {
    /// Writes the report in a format. `Text` is 100 columns wide and has no colour. A
    /// [`Renderer`](crate::Renderer) has more choices.
    pub fn render(&self, format: Format) -> String {
        render(self, format, Terminal::PLAIN, &Whereabouts::as_named)
    }

    /// Whether its [reply](Format::Reply) has the customer run the
    /// [collection script](crate::collection_script), which must then be attached.
    pub fn reply_needs_script(&self) -> bool {
        reply::needs_script(self)
    }

    /// Renders a firm's own template. Its name's extension decides how values are escaped.
    pub(crate) fn render_template(&self, name: &str, source: &str) -> Result<String, minijinja::Error> {
        let mut environment = if name.contains(".htm") || name.contains(".xml") {
            html::environment()
        } else {
            markdown::environment()
        };
        environment.set_debug(true);
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.set_fuel(Some(200_000_000));
        environment.render_named_str(name, source, context(self)).map(show_bidi_controls)
    }

    /// Its JSON, which has no lines of context. It takes the report, since a copy of a large one is megabytes.
    pub(crate) fn into_json(self) -> String {
        let mut lean = self;
        let compared = lean
            .comparison
            .iter_mut()
            .flat_map(|all| all.explaining.iter_mut().chain(&mut all.relevant).chain(&mut all.not_factors));
        let quoted = lean
            .findings
            .iter_mut()
            .flat_map(|finding| &mut finding.evidence)
            .chain(compared.flat_map(|difference| &mut difference.evidence));
        let quoted = quoted
            .chain(lean.timeline.iter_mut().map(|event| &mut event.evidence))
            .chain(lean.benchmarks.iter_mut().map(|run| &mut run.evidence));
        quoted.for_each(|evidence| evidence.context.clear());
        serde_json::to_string_pretty(&lean).unwrap_or_default() + "\n"
    }
}

/// What a template sees: the model as `report`, and its grouping for readers as `view`. A fleet
/// also has `audit`.
fn context(report: &Report) -> Value {
    let view = view::View::new(report);
    let audit = report.is_fleet().then(|| audit::Audit::new(report, &view));
    minijinja::context! { report => Value::from(Serde(report)), view => Value::from(Serde(view)), audit => Value::from(Serde(audit)) }
}

/// The same for a built-in template. Those read the long lists only through `view` and `audit`, and
/// as values they would take more memory than all the rest of a large analysis.
fn built_in_context(report: &Report) -> Value {
    let view = view::View::new(report);
    let audit = report.is_fleet().then(|| audit::Audit::new(report, &view));
    let Report {
        summary,
        problems,
        assumptions,
        comparison,
        inputs,
        letterhead,
        timeline,
        tool_version,
        unrecognised,
        scopes,
        benchmarks,
        ..
    } = report;
    let report = minijinja::context! {
        summary => Value::from(Serde(summary)),
        problems => Value::from(Serde(problems)),
        assumptions => Value::from(Serde(assumptions)),
        comparison => Value::from(Serde(comparison)),
        inputs => Value::from(Serde(inputs)),
        letterhead => Value::from(Serde(letterhead)),
        timeline => Value::from(Serde(timeline)),
        tool_version => tool_version,
        unrecognised => Value::from(Serde(unrecognised)),
        scopes => Value::from(Serde(audit.is_none().then_some(scopes))),
        benchmarks => Value::from(Serde(audit.is_none().then_some(benchmarks))),
    };
    minijinja::context! { report, view => Value::from(Serde(view)), audit => Value::from(Serde(audit)) }
}

/// The settings that all templates share.
fn base_environment() -> Environment<'static> {
    let mut environment = Environment::new();
    let syntax = minijinja::syntax::SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.unwrap_or_default());
    environment.add_filter("scope_label", |scope: &str| crate::model::scope_label(scope));
    environment.add_filter("label", crate::rules::label);
    environment.add_filter("rate", view::rate);
    environment.add_filter("shortened", quote::shortened);
    environment.add_filter("short_name", quote::short_name);
    environment.add_filter("grouped", crate::rules::grouped);
    environment.add_test("address", is_address);
    environment
}

/// Whether a rule's reference can be a link. A team's rule or a stored report may hold any text there.
fn is_address(reference: &str) -> bool {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "/.-_~:#?=&%+@".contains(c);
    reference.starts_with("https://") && reference.chars().all(is_safe)
}

/// Renders a built-in template. These are covered by snapshot tests, so a failure is a bug.
fn render_built_in(environment: &Environment, name: &str, context: Value) -> String {
    let rendered = environment.get_template(name).and_then(|template| template.render(context));
    rendered.unwrap_or_else(|error| format!("gdsdoctor could not render {name}, which is a bug: {error}\n"))
}
