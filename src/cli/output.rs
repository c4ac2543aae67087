//! Writing results and errors.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use miette::{GraphicalReportHandler, GraphicalTheme};

use super::signals;
use crate::api::staging;
use crate::source::show_bidi_controls;
use crate::{Error, ErrorKind, Renderer};

fn wants_colour(stream: &impl IsTerminal) -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    stream.is_terminal() && !is_set("NO_COLOR") && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Renders for standard output. In a pipe it has a fixed width, so that the bytes do not vary.
pub fn renderer() -> Renderer {
    let size = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    Renderer::new().width(size.unwrap_or(100).min(120)).colour(wants_colour(&io::stdout()))
}

pub fn describe_error(error: &Error, colour: bool) -> String {
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut text = String::new();
    // Wrapping would break the paths in a message.
    let _ = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).render_report(&mut text, error);
    show_bidi_controls(text)
}

pub fn print_error(error: &Error) {
    let _ = write!(io::stderr(), "{}", describe_error(error, wants_colour(&io::stderr())));
}

/// Writes a line to standard error.
pub fn print_note(note: &str) {
    let _ = writeln!(io::stderr(), "{}", show_bidi_controls(Cow::from(note)));
}

/// A reader that has closed the pipe has seen all that it wants.
pub fn print(text: &str) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(show_bidi_controls(Cow::from(text)).as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(
            ErrorKind::Unwritable,
            format!("cannot write to standard output: {error}"),
            "check where it is redirected to",
        )),
        _ => Ok(()),
    }
}

/// Writes to a file, or to standard output if there is none or it is `-`.
pub fn emit(path: Option<&Path>, text: &str) -> Result<(), Error> {
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => {
            signals::watch();
            staging::write_file(path, |file| file.write_all(show_bidi_controls(Cow::from(text)).as_bytes()))
        }
        None => print(text),
    }
}
