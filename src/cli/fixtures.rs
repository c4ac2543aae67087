//! `gdsdoctor test`: the inline tests of rule files, and captured bundles with their expectations.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::fixture::{self, SUFFIX};
use super::inputs::{Loaded, Setup};
use super::tally::{Suite, Tally};
use super::{destination, exit, output};
use crate::analyze::{Error, read_text, selftest};
use crate::report::Format;

#[derive(clap::Args)]
#[command(
    after_help = "A fixture is a folder NAME, an archive NAME.tar.gz or one file such as NAME.yaml, beside a file\nNAME.expected.toml. To add one, create that file empty and run with --update."
)]
pub struct Args {
    /// Rule files, message catalogs, fixtures, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write what each bundle gives now into its expectation file
    #[arg(long)]
    update: bool,
    /// [default: junit for -o FILE.xml, and otherwise text]
    #[arg(long)]
    format: Option<Results>,
    /// Write the results to a file as well
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

/// The formats of the results.
#[derive(Clone, Copy, ValueEnum)]
enum Results {
    Text,
    Junit,
}

pub fn run(args: &Args) -> Result<u8, Error> {
    let format = choose_format(args)?;
    let (mut rule_files, mut fixtures) = (Vec::new(), Vec::new());
    for path in &args.paths {
        find(path, &mut rule_files, &mut fixtures)?;
    }
    // Of two names for one file the later stays, so `is_from` below finds the rule.
    let team = [&args.setup.rules[..], &rule_files].concat();
    let setup = Setup { rules: team, config: args.setup.config.clone() };
    let loaded = setup.load_quietly()?;
    let file = args.output.as_deref().filter(|path| *path != Path::new("-"));
    if let Some(path) = file {
        let bundles = Vec::from_iter(fixtures.iter().flat_map(|file| fixture::bundle_of(file)));
        destination::protect(path, setup.files(&loaded).chain(&fixtures).chain(&bundles))?;
    }
    let mut tally = Tally::default();
    test_rules(&rule_files, &loaded, &mut tally)?;
    test_catalogs(&rule_files, &loaded, &mut tally);
    for file in &fixtures {
        let faults = fixture::check(file, &loaded, args.update)
            .unwrap_or_else(|error| vec![output::describe_error(&error, false)]);
        tally.add(Suite::Fixtures, &file.to_string_lossy(), faults);
    }
    if tally.is_empty() {
        return Err(Error::usage(
            "there is nothing to test there",
            format!("a rule is a .yaml file, and a fixture is a bundle NAME beside a file NAME{SUFFIX}"),
        ));
    }
    output::emit(file, &if format == Format::Junit { tally.junit() } else { tally.text() })?;
    if file.is_some() {
        output::print(&tally.text())?;
    }
    Ok(tally.reason().inspect(|reason| output::print_note(reason)).map_or(0, |_| exit::FINDINGS))
}

fn choose_format(args: &Args) -> Result<Format, Error> {
    let asked = args.format.map(|format| match format {
        Results::Text => Format::Text,
        Results::Junit => Format::Junit,
    });
    match &args.output {
        Some(path) => destination::format_for(path, asked, &[Format::Text, Format::Junit]),
        None => Ok(asked.unwrap_or(Format::Text)),
    }
}

/// Runs the inline tests of the rules that come from `files`.
fn test_rules(files: &[PathBuf], loaded: &Loaded, tally: &mut Tally) -> Result<(), Error> {
    // One that only `--rules` or the config names fails too: fixtures would pass without it.
    for aside in &loaded.rules.set_aside {
        let fault = output::describe_error(&aside.fault.clone().into(), false);
        tally.add(Suite::Rules, &aside.rule.file.id, vec![fault]);
    }
    for rule in loaded.rules.rules.iter().filter(|rule| files.iter().any(|file| rule.is_from(file))) {
        let tests = rule.tests()?;
        if tests.is_empty() {
            tally.add(Suite::Rules, &rule.file.id, vec!["it has no tests".to_owned()]);
        }
        for test in tests {
            let fault = selftest::run(rule, &test, &loaded.rules)
                .unwrap_or_else(|error| Some(output::describe_error(&error, false)));
            tally.add(Suite::Rules, &format!("{}: {}", rule.file.id, test.name), Vec::from_iter(fault));
        }
    }
    Ok(())
}

/// Tries each entry of the message catalogs that come from `files`.
fn test_catalogs(files: &[PathBuf], loaded: &Loaded, tally: &mut Tally) {
    for catalog in
        loaded.rules.catalogs.iter().filter(|catalog| files.iter().any(|file| catalog.is_from(file)))
    {
        for entry in &catalog.file().messages {
            let fault = selftest::try_entry(entry, &loaded.rules)
                .unwrap_or_else(|error| Some(output::describe_error(&error, false)));
            let name = format!("{}: {}", catalog.emitter(), entry.text.join(", "));
            tally.add(Suite::Messages, &name, Vec::from_iter(fault));
        }
    }
}

/// Walks a folder without entering its bundles, whose YAML files are no rules.
fn find(path: &Path, rule_files: &mut Vec<PathBuf>, fixtures: &mut Vec<PathBuf>) -> Result<(), Error> {
    path.metadata().map_err(|error| Error::unreadable(path, error))?;
    fixtures.extend(fixture::expectation_of(path));
    for entry in walkdir::WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| fixture::expectation_of(entry.path()).is_none())
        .flatten()
    {
        let name = entry.file_name().to_string_lossy();
        if name.ends_with(SUFFIX) {
            fixtures.push(entry.into_path());
        } else if (name.ends_with(".yaml") || name.ends_with(".yml"))
            && read_text(entry.path())?
                .lines()
                .any(|line| line.starts_with("id:") || line.starts_with("emitter:"))
        {
            rule_files.push(entry.into_path());
        }
    }
    Ok(())
}
