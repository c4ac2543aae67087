//! `gdsdoctor generate`: files that are derived from the program itself.

use std::fmt::Write;

use clap::{CommandFactory, Subcommand, ValueEnum};
use schemars::schema_for;

use super::{Cli, messages, output};
use crate::analyze::{Error, load_rules};
use crate::artifacts::{Checked, FORMATS};
use crate::model::Report;
use crate::policy::ConfigFile;
use crate::rules::{CatalogFile, RuleFile};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    /// Completions for a shell
    Completions { shell: clap_complete::Shell },
    /// The man page, in roff
    Man,
    /// A JSON Schema
    Schema { of: Schema },
    /// The table of supported artifacts, in Markdown
    Artifacts,
    /// The reference of the facts that rules read, in Markdown
    Facts,
    /// The reference of the known messages, in Markdown
    Messages,
}

#[derive(Clone, Copy, ValueEnum)]
enum Schema {
    Report,
    Rule,
    Catalog,
    Config,
}

pub fn run(args: &Args) -> Result<u8, Error> {
    let mut bytes = Vec::new();
    match args.what {
        What::Completions { shell } => {
            clap_complete::generate(shell, &mut Cli::command(), "gdsdoctor", &mut bytes)
        }
        What::Man => {
            man_page(&mut bytes).map_err(|error| Error::usage(error.to_string(), "this is a bug"))?
        }
        What::Schema { of } => {
            let schema = match of {
                Schema::Report => schema_for!(Report),
                Schema::Rule => schema_for!(RuleFile),
                Schema::Catalog => schema_for!(CatalogFile),
                Schema::Config => schema_for!(ConfigFile),
            };
            bytes = format!("{:#}\n", schema.as_value()).into_bytes();
        }
        What::Facts => bytes = crate::engine::fact_reference().into_bytes(),
        What::Messages => bytes = messages::reference(&load_rules(&[])?).into_bytes(),
        What::Artifacts => bytes = artifact_table().into_bytes(),
    }
    output::print(&String::from_utf8_lossy(&bytes)).map(|()| 0)
}

/// One page, with each command's options in a section of its own.
fn man_page(out: &mut Vec<u8>) -> std::io::Result<()> {
    let cli = Cli::command();
    let page = clap_mangen::Man::new(cli.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    for command in cli.get_subcommands() {
        let mut options = Vec::new();
        let own_page =
            clap_mangen::Man::new(command.clone().bin_name(format!("gdsdoctor {}", command.get_name())));
        own_page.render_synopsis_section(&mut options)?;
        own_page.render_options_section(&mut options)?;
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        let options = String::from_utf8_lossy(&options).replace(".SH ", ".SS ");
        out.extend(
            format!(".SH \"GDSDOCTOR {}\"\n{about}.\n{options}", command.get_name().to_uppercase()).bytes(),
        );
    }
    out.extend(format!(".SH NOTES\n.nf\n{}\n.fi\n", super::AFTER_HELP.replace('-', "\\-")).bytes());
    Ok(())
}

fn artifact_table() -> String {
    let mut text = "# Supported artifacts\n\n\
        This page is the output of `gdsdoctor generate artifacts`. Each artifact is recognised by its\n\
        content, under any file name. \"Synthetic only\" marks a parser that has not been checked against\n\
        output from a real system.\n\n\
        | Artifact | What it is | Command | Checked against |\n|---|---|---|---|\n"
        .to_owned();
    for info in FORMATS.iter().map(|entry| entry.info) {
        let command = info
            .probes
            .first()
            .map_or(String::new(), |probe| format!("`{}`", probe.command.replace('|', "\\|")));
        let checked = if info.checked == Checked::RealOutput { "real output" } else { "**synthetic only**" };
        let _ = writeln!(
            text,
            "| `{}` | {} | {command} | {checked} |",
            info.name,
            info.title.replace('*', "\\*")
        );
    }
    text
}
