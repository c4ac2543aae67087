//! Splits a shell command line into words. Nothing is ever run.

use std::collections::BTreeMap;

/// The variables that a transcript has assigned so far.
pub type Variables = BTreeMap<String, String>;

/// Commands joined by `|`, each a list of words.
pub type Pipeline = Vec<Vec<String>>;

/// Keeps `A=$A$A`, repeated, from growing without bound.
const MAX_WORD: usize = 4096;

/// Splits at `;`, `&&`, `||` and `|`, honouring quotes and expanding known variables.
/// `>` and `>>` come out as the word `>`.
pub fn pipelines(line: &str, variables: &Variables) -> Vec<Pipeline> {
    let mut lexer = Lexer { pipelines: vec![vec![vec![]]], word: None };
    let mut chars = line.chars().peekable();
    let mut quote = None;
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (None | Some('"'), '$') => {
                let braced = chars.next_if_eq(&'{').is_some();
                let name: String =
                    std::iter::from_fn(|| chars.next_if(|c| c.is_alphanumeric() || *c == '_')).collect();
                chars.next_if(|c| braced && *c == '}');
                match variables.get(&name) {
                    Some(value) => lexer.push(value),
                    None => lexer.push(&format!("${name}")),
                }
            }
            (None, '\'' | '"' | '‘' | '“') => {
                quote = Some(match c {
                    '‘' => '’',
                    '“' => '”',
                    plain => plain,
                });
                lexer.push("");
            }
            (None, '\\') => lexer.push(&chars.next().map(String::from).unwrap_or_default()),
            (None, '#') if lexer.word.is_none() => break,
            (None, ' ' | '\t') => lexer.end_word(),
            (None, '|') if chars.next_if_eq(&'|').is_none() => {
                chars.next_if_eq(&'&');
                lexer.end_command();
            }
            (None, '>') => {
                let is_stderr = lexer.word.take_if(|word| word == "2").is_some();
                lexer.end_word();
                chars.next_if_eq(&'>');
                if chars.next_if_eq(&'&').is_some() {
                    chars.next();
                } else {
                    lexer.push(if is_stderr { "2>" } else { ">" });
                    lexer.end_word();
                }
            }
            (None, '&') if chars.peek() == Some(&'>') => lexer.end_word(),
            (None, ';' | '&' | '|') => lexer.end_pipeline(),
            _ => lexer.push(c.encode_utf8(&mut [0; 4])),
        }
    }
    lexer.end_word();
    for pipeline in &mut lexer.pipelines {
        pipeline.retain(|words| !words.is_empty());
    }
    lexer.pipelines.retain(|pipeline| !pipeline.is_empty());
    lexer.pipelines
}

/// The name and value of a `NAME=value` word.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

struct Lexer {
    pipelines: Vec<Pipeline>,
    word: Option<String>,
}

impl Lexer {
    fn push(&mut self, text: &str) {
        let word = self.word.get_or_insert_default();
        if word.len() + text.len() <= MAX_WORD {
            word.push_str(text);
        }
    }

    fn end_word(&mut self) {
        let command = self.pipelines.last_mut().and_then(|pipeline| pipeline.last_mut());
        if let Some(command) = command {
            command.extend(self.word.take());
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        if let Some(pipeline) = self.pipelines.last_mut() {
            pipeline.push(Vec::new());
        }
    }

    fn end_pipeline(&mut self) {
        self.end_word();
        self.pipelines.push(vec![vec![]]);
    }
}
