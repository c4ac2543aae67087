//! Splits a shell command line into words. Nothing is ever run.

use std::collections::BTreeMap;
use std::mem::take;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::{anychar, char, one_of, space1};
use nom::combinator::{opt, recognize, rest, value};
use nom::multi::{fold_many0, fold_many1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

/// The variables that a transcript has assigned so far.
pub type Variables = BTreeMap<String, String>;

/// Commands joined by `|`, each a list of words.
pub type Pipeline = Vec<Vec<String>>;

/// Keeps `A=$A$A`, repeated, from growing without bound.
const MAX_WORD: usize = 4096;
/// A traced script can make up names without end.
const MAX_VARIABLES: usize = 4096;
/// What does not stand for itself outside quotes.
const SPECIAL: &str = " \t;&|>$\\'\"‘“";

/// Splits at `;`, `&&`, `||` and `|`, honouring quotes and expanding known variables.
/// `>` and `>>` come out as the word `>`.
pub fn pipelines(line: &str, variables: &Variables) -> Vec<Pipeline> {
    let (mut pipelines, mut pipeline, mut words) = (Vec::new(), Pipeline::new(), Vec::new());
    let mut rest = line;
    let tokens = std::iter::from_fn(|| {
        let (after, token) = token(rest, variables).ok()?;
        rest = after;
        Some(token)
    });
    for token in tokens.chain([Token::End]) {
        match token {
            Token::Word(word) => words.push(word),
            Token::Nothing => {}
            Token::Pipe | Token::End => {
                pipeline.extend(Some(take(&mut words)).filter(|words| !words.is_empty()));
                if token == Token::End && !pipeline.is_empty() {
                    pipelines.push(take(&mut pipeline));
                }
            }
        }
    }
    pipelines
}

/// Sets a variable. If there is no room, its neighbour by name is forgotten, since made-up names begin alike.
pub fn assign(name: &str, value: &str, variables: &mut Variables) {
    if variables.len() >= MAX_VARIABLES && !variables.contains_key(name) {
        let before = variables.range(..name.to_owned()).next_back();
        let neighbours = before.into_iter().chain(variables.range(name.to_owned()..).next());
        let shared = |other: &&String| other.bytes().zip(name.bytes()).take_while(|(a, b)| a == b).count();
        if let Some(nearest) = neighbours.map(|(other, _)| other).max_by_key(shared).cloned() {
            variables.remove(&nearest);
        }
    }
    variables.insert(name.to_owned(), value.to_owned());
}

/// The name and value of a `NAME=value` word.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

#[derive(Clone, PartialEq)]
enum Token {
    Word(String),
    Pipe,
    /// What ends a pipeline.
    End,
    /// Space, a comment, or a redirection of one stream to another.
    Nothing,
}

fn token<'t>(text: &'t str, variables: &Variables) -> IResult<&'t str, Token> {
    alt((
        value(Token::Nothing, alt((space1, preceded(char('#'), rest)))),
        redirection,
        value(Token::End, tag("||")),
        value(Token::Pipe, (char('|'), opt(char('&')))),
        value(Token::End, one_of(";&")),
        fold_many1(|text| piece(text, variables), String::new, appended).map(Token::Word),
    ))
    .parse(text)
}

/// `>`, `>>`, `&>`, `2>` and `2>&1`.
fn redirection(text: &str) -> IResult<&str, Token> {
    let to_stream = opt((char('&'), opt(anychar)));
    let (rest, (from, _, _, to_stream)) =
        (opt(one_of("2&")), char('>'), opt(char('>')), to_stream).parse(text)?;
    let word = if from == Some('2') { "2>" } else { ">" };
    Ok((rest, if to_stream.is_some() { Token::Nothing } else { Token::Word(word.to_owned()) }))
}

/// A part of a word. A paste may be cut inside quotes, and a word processor makes them curly.
fn piece<'t>(text: &'t str, variables: &Variables) -> IResult<&'t str, String> {
    let expansion = |text| expansion(text, variables);
    let quoted = |open, close| delimited(char(open), take_till(move |c| c == close), opt(char(close)));
    let expanded = fold_many0(alt((expansion, is_not("\"$").map(str::to_owned))), String::new, appended);
    let escaped = preceded(char('\\'), recognize(opt(anychar)));
    let literal = alt((quoted('\'', '\''), quoted('‘', '’'), quoted('“', '”'), escaped, is_not(SPECIAL)));
    alt((expansion, delimited(char('"'), expanded, opt(char('"'))), literal.map(str::to_owned))).parse(text)
}

/// `$NAME` or `${NAME}`. One that the transcript has not assigned stays `$NAME`.
fn expansion<'t>(text: &'t str, variables: &Variables) -> IResult<&'t str, String> {
    let name = || take_while(|c: char| c.is_alphanumeric() || c == '_');
    let (rest, name) =
        preceded(char('$'), alt((delimited(char('{'), name(), opt(char('}'))), name()))).parse(text)?;
    Ok((rest, variables.get(name).cloned().unwrap_or_else(|| format!("${name}"))))
}

fn appended(mut word: String, piece: String) -> String {
    word.push_str(&piece[..piece.floor_char_boundary(MAX_WORD - word.len())]);
    word
}

#[cfg(test)]
mod tests {
    use super::{MAX_VARIABLES, Variables, assign, pipelines};

    /// Words are parted by commas, commands by bars, and pipelines by semicolons.
    fn outline(line: &str) -> String {
        let commands = |pipeline: &Vec<Vec<String>>| {
            Vec::from_iter(pipeline.iter().map(|words| words.join(","))).join("|")
        };
        Vec::from_iter(pipelines(line, &Variables::from([("P".into(), "a b".into())])).iter().map(commands))
            .join(";")
    }

    #[test]
    fn a_flood_of_names_pushes_out_neither_an_earlier_one_nor_a_later() {
        let mut variables = Variables::new();
        let made_up = (0..2 * MAX_VARIABLES).map(|n| format!("JOB{n}"));
        for name in ["DATA".to_owned()].into_iter().chain(made_up).chain(["OUT".to_owned()]) {
            assign(&name, "/x", &mut variables);
        }
        assert_eq!(pipelines("ls $DATA $OUT", &variables), [[["ls", "/x", "/x"]]]);
        assert_eq!(variables.len(), MAX_VARIABLES);
    }

    #[test]
    fn reads_what_a_shell_would() {
        for (line, expected) in [
            ("lsmod |& grep x && id || true; ls &", "lsmod|grep,x;id;true;ls"),
            (r#"echo $P "${P}!" '$P' $Q a\ b "" c#d # e"#, "echo,a b,a b!,$P,$Q,a b,,c#d"),
            ("run >>out 2>err 2>&1 &>all x2>y", "run,>,out,2>,err,>,all,x2,>,y"),
            ("sh -c ‘ls; id’ “a b” 'cut | short", "sh,-c,ls; id,a b,cut | short"),
        ] {
            assert_eq!(outline(line), expected);
        }
    }
}
