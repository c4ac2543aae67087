//! Whether fallback was off for one test.
//!
//! A strict setting somewhere in the bundle is not enough. It has to be in the file that the test
//! read, as that file stood at the time, with no variable overriding it.

use super::config::{self, CONFIG_VARIABLE};
use super::config_file::{is_same_file, is_same_system, is_variant};
use super::gds_tests::GdsTest;
use super::moment::{Moment, Order, without_outdated};
use crate::artifacts::Origin;
use crate::artifacts::gds::{CufileJson, Gdscheck, Settings};
use crate::artifacts::host::{Action, Change, Environment, Variable};
use crate::artifacts::k8s::Container;
use crate::placement::{Observations, Observed};
use crate::source::{Seen, Span};

/// What the bundle shows about fallback during a test.
pub enum Fallback {
    /// It was off, as this line shows.
    Off(Span),
    /// This line turns it off, and is not shown to have been in force.
    OffElsewhere(Span),
    /// Nothing in the scope turns it off.
    Possible,
}

/// A variable's value for one command.
#[derive(Debug, Clone, PartialEq)]
enum Value {
    /// It is shown to be unset, or nothing in the scope mentions it.
    Unset,
    Is(String),
    /// The scope sets it somewhere, and whether that reached this command is not shown.
    Unclear,
}

/// One sight of cuFile's settings.
struct Sighting<'a> {
    moment: Moment,
    origin: &'a Origin,
    settings: &'a Settings,
    /// The file that they come from, where `Unset` is the default one.
    file: Value,
    /// Whether these are gdscheck's effective values, which beat the text of a file.
    is_effective: bool,
}

/// The settings that a scope shows, and all that can change them.
pub struct ConfigHistory<'a> {
    local: &'a Observations<'a>,
    spec: Option<&'a Container>,
    sightings: Vec<Sighting<'a>>,
    edits: Vec<Moment>,
}

impl<'a> ConfigHistory<'a> {
    pub fn new(local: &'a Observations<'a>, spec: Option<&'a Container>) -> ConfigHistory<'a> {
        let mut history =
            ConfigHistory { local, spec, sightings: Vec::new(), edits: config::file_edits(local) };
        let reports =
            local.all::<Gdscheck>().filter(|report| !report.logged && report.settings.allow_compat.is_some());
        // Up to 1.16 gdscheck shows the effect of CUFILE_ALLOW_COMPAT_MODE, which later releases ignore.
        let reports =
            reports.filter(|report| history.variable("CUFILE_ALLOW_COMPAT_MODE", report) == Value::Unset);
        let effective = reports.map(|report| Sighting {
            moment: report.moment(),
            origin: report.origin,
            settings: &report.model.settings,
            file: report
                .config_path
                .as_ref()
                .map_or_else(|| history.config_file(&report), |path| file_named(path)),
            is_effective: true,
        });
        let files = local.all::<CufileJson>().filter(|file| file.whole.is_some() && file.faults.is_empty());
        let written = files.map(|file| Sighting {
            moment: file.moment(),
            origin: file.origin,
            settings: &file.model.settings,
            file: history.file_printed(&file),
            is_effective: false,
        });
        history.sightings = effective.chain(written).collect();
        history
    }

    pub fn fallback_for(&self, test: &GdsTest) -> Fallback {
        let Some(somewhere) = self.sightings.iter().find_map(|seen| fallback_off(seen.settings)) else {
            return Fallback::Possible;
        };
        let in_force = self.in_force(test);
        let is_strict =
            in_force.iter().all(|settings| fallback_off(settings).is_some() && !permits_posix(settings));
        match in_force.first().and_then(|settings| fallback_off(settings)) {
            Some(line) if is_strict && !self.is_overridden(test) => Fallback::Off(line.clone()),
            _ => Fallback::OffElsewhere(somewhere.clone()),
        }
    }

    /// The sights of the file that a test read, as it stood then.
    fn in_force(&self, test: &GdsTest) -> Vec<&'a Settings> {
        let file = self.config_file(&test.run);
        let path = if let Value::Is(path) = &file { Some(path) } else { None };
        let same_file = self.sightings.iter().filter(|seen| file != Value::Unclear && seen.file == file);
        let mut seen: Vec<&Sighting> = same_file
            .filter(|seen| {
                is_same_system(seen.origin, test.run.origin)
                    && path.is_none_or(|path| is_same_file(path, seen.origin, test.run.origin))
                    && self.is_unchanged(&seen.moment, &test.moment)
            })
            .collect();
        if seen.iter().any(|seen| seen.is_effective) {
            seen.retain(|seen| seen.is_effective);
        }
        // The last sight before the test and the first after it have to agree, since the file can
        // be edited from another terminal. Later sights are kept too, which is only stricter.
        let (earlier, others): (Vec<_>, Vec<_>) =
            seen.into_iter().partition(|seen| seen.moment.is_before(&test.moment));
        let mut settings =
            without_outdated(earlier.iter().map(|seen| (seen.moment.clone(), seen.settings)).collect());
        settings.extend(others.iter().map(|seen| seen.settings));
        settings
    }

    /// Whether no edit can lie between a sight of the settings and a test. A file that was attached
    /// with no date is taken to be the final one, so it fits a test that follows every edit.
    fn is_unchanged(&self, seen: &Moment, test: &Moment) -> bool {
        let is_same_side = |edit: &Moment| match edit.order(test) {
            Order::Before => edit.order(seen) != Order::After,
            Order::After => edit.order(seen) == Order::After,
            Order::Unordered => false,
        };
        let has_other_label =
            seen.file != test.file && seen.labels().iter().zip(test.labels()).any(|(a, b)| a != b);
        seen.round == test.round && !has_other_label && self.edits.iter().all(is_same_side)
    }

    /// Whether a variable may have brought fallback back.
    fn is_overridden(&self, test: &GdsTest) -> bool {
        ["CUFILE_FORCE_COMPAT_MODE", "CUFILE_ALLOW_COMPAT_MODE"].iter().any(|name| {
            match self.variable(name, &test.run) {
                Value::Unset => false,
                Value::Is(value) => value.eq_ignore_ascii_case("true"),
                Value::Unclear => true,
            }
        })
    }

    /// The configuration file that a command read.
    fn config_file<F>(&self, command: &Observed<F>) -> Value {
        let moment = command.moment();
        // An export at a prompt that may be a line of a script has no value, and is still an action.
        let mut exports =
            self.local.all::<Action>().filter(|action| action.change.value == Change::ConfigChosen);
        let is_unread = |action: &Observed<Action>| {
            self.variables(CONFIG_VARIABLE).all(|(_, seen)| seen.span != action.change.span)
        };
        match self.variable(CONFIG_VARIABLE, command) {
            Value::Is(path) => file_named(&path),
            Value::Unset
                if exports.any(|action| !moment.is_before(&action.moment()) && is_unread(&action)) =>
            {
                Value::Unclear
            }
            other => other,
        }
    }

    /// The file whose text was printed. One that was attached is taken for the default, unless its
    /// name marks it as a variant.
    fn file_printed(&self, file: &Observed<CufileJson>) -> Value {
        match &file.path {
            Some(path) if !path.contains(CONFIG_VARIABLE) => file_named(path),
            None if file.origin.command.is_none() && is_variant(&file.origin.file) => Value::Unclear,
            None if file.origin.command.is_none() => Value::Unset,
            _ => self.config_file(file),
        }
    }

    /// Each export and each listing of a variable.
    fn variables(
        &self,
        name: &'static str,
    ) -> impl Iterator<Item = (Observed<'a, Environment>, &'a Seen<Variable>)> {
        let environments = self.local.all::<Environment>();
        environments.filter_map(move |env| {
            Some((env, env.model.variables.iter().rfind(|variable| variable.name == name)?))
        })
    }

    /// A variable's value for a command: as set in front of it, or else in its shell, or else in
    /// the container's manifest.
    fn variable<F>(&self, name: &'static str, command: &Observed<F>) -> Value {
        let prompt = command.origin.command;
        let mut inline = self
            .local
            .all::<Environment>()
            .flat_map(|env| &env.model.for_command)
            .filter(|variable| variable.name == name);
        let is_in_front = |variable: &&Seen<Variable>| {
            *variable.span.file() == command.origin.file
                && Some(variable.span.line()) == prompt.map(|prompt| prompt.line)
        };
        if let Some(variable) = inline.rfind(is_in_front) {
            return value_of(variable);
        }
        let moment = command.moment();
        let (mut earlier, mut others) = (Vec::new(), Vec::new());
        for (env, variable) in self.variables(name) {
            let is_export = variable.value.value.is_some()
                && env.origin.command.is_some_and(|typed| typed.line == variable.span.line());
            let seen = env.moment();
            let is_other_user = env.origin.command.zip(prompt).is_some_and(|(a, b)| a.is_root != b.is_root);
            let is_lost = is_export
                && (is_other_user
                    || !self.reaches(&seen, &moment, prompt.is_some_and(|prompt| prompt.drops_exports)));
            let value = if is_lost { Value::Unclear } else { value_of(variable) };
            match seen.order(&moment) {
                Order::Before => earlier.push((seen, value)),
                // A later listing may show what was set all along, and a later export cannot.
                Order::After if is_export || seen.round != moment.round || value == Value::Unset => {}
                Order::After | Order::Unordered => others.push(value),
            }
        }
        others.extend(without_outdated(earlier));
        match &others[..] {
            [] => {
                self.spec.and_then(|spec| spec.variable(name)).map_or(Value::Unset, |set| match set.value() {
                    Some(value) => value.clone().map_or(Value::Unset, Value::Is),
                    None => Value::Unclear,
                })
            }
            [first, rest @ ..] if rest.iter().all(|other| other == first) => first.clone(),
            _ => Value::Unclear,
        }
    }

    /// Whether an export is known to hold for a command: earlier in the same shell.
    fn reaches(&self, export: &Moment, command: &Moment, drops_exports: bool) -> bool {
        let leaves = self.local.all::<Action>().filter(|action| action.change.value == Change::ShellLeft);
        let mut leaves = leaves.map(|action| action.moment());
        export.file == command.file
            && export.is_before(command)
            && !drops_exports
            && !leaves.any(|left| export.is_before(&left) && left.is_before(command))
    }
}

fn value_of(variable: &Variable) -> Value {
    match &variable.value {
        None => Value::Unset,
        Some(value) if value.contains('$') => Value::Unclear,
        Some(value) => Value::Is(value.clone()),
    }
}

fn file_named(path: &str) -> Value {
    if config::is_default_config(path) {
        Value::Unset
    } else {
        Value::Is(path.trim_start_matches("./").to_owned())
    }
}

/// The line that turns fallback off, if one does.
fn fallback_off(settings: &Settings) -> Option<&Span> {
    settings.allow_compat.as_ref().filter(|allowed| !allowed.value).map(|allowed| &allowed.span)
}

/// Whether a setting sends I/O through the CPU even with fallback off.
fn permits_posix(settings: &Settings) -> bool {
    [&settings.force_compat, &settings.posix_permitted, &settings.dynamic_routing]
        .into_iter()
        .flatten()
        .any(|flag| flag.value)
}
