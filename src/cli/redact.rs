//! `gdsdoctor redact`

use std::path::PathBuf;

use super::destination::{self, Named};
use super::inputs::Setup;
use super::{exit, output, progress, signals};
use crate::Error;

#[derive(clap::Args)]
pub struct Args {
    /// An archive, a directory or a file
    input: PathBuf,
    /// A directory to make, or a new file that ends in .tar.gz
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: &Args) -> Result<u8, Error> {
    let (input, out) = (&args.input, &args.output);
    if Named::by(out).is_some_and(|named| named != Named::GzippedTar) {
        return Err(destination::not_written(out, "name a directory, or a file that ends in .tar.gz"));
    }
    let analysis = args.setup.load()?.base;
    signals::watch();
    let copy = progress::shown(analysis, [input], |analysis| analysis.write_redacted_copy(input, out))?;
    let (files, left_out) = (copy.files, copy.left_out);
    let say = output::print_note;
    say(&format!("Wrote {}. Files kept: {files}. Not recognised and left out: {left_out}.", out.display()));
    say("Read it before you share it: numbers and ordinary words stay in the lines that were understood.");
    Ok(if !copy.is_faithful {
        say("The copy does not give the same verdicts and rules as the input. Compare the two reports.");
        exit::FINDINGS
    } else if copy.partial {
        say("The input is damaged, and the copy has only what could be read.");
        exit::PARTIAL
    } else {
        0
    })
}
