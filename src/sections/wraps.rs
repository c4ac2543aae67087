//! Rejoins lines that a terminal or a mail program broke at a fixed column.
//!
//! Where a whole text or one command's output was folded, the widths of its lines show it. Where only a line or two were,
//! widths show nothing, and the only evidence is that the two halves make one record.

use super::{Line, header, prompt, seams};

/// The widths at which terminals and mail programs commonly break lines.
const COMMON_WIDTHS: [usize; 7] = [72, 76, 78, 80, 100, 120, 132];
/// Widths that are too rare to fold a whole text by, and that still vouch for a single seam.
const RARER_WIDTHS: [usize; 7] = [60, 64, 70, 74, 75, 79, 160];
/// Nothing folds narrower than this, so a shorter line ended by itself.
const MIN_WIDTH: usize = 40;
/// One line can fill its row by chance.
const MIN_BROKEN: usize = 2;
/// So can a few, in one of many outputs. A wider line in another speaks against a fold, too.
const MIN_BROKEN_IN_OUTPUT: usize = 8;
/// No record is longer, and the bound keeps the joining linear.
const MAX_RECORD: usize = 4096;

/// Rejoins broken lines, in the middle of a word or a number if need be.
pub fn rejoin(lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    rejoin_records(match fold_of(&lines, MIN_BROKEN) {
        Some(fold) => rejoin_at(fold, lines),
        None => rejoin_each_output(lines),
    })
}

/// The column at which some lines were folded, with how their width was measured.
type Fold = (usize, Measure);

fn fold_of(lines: &[Line], min_broken: usize) -> Option<Fold> {
    let has_prefixes = lines.iter().any(|line| line.prefix_length > 0);
    let measures: &[Measure] = if has_prefixes { &[without_prefix, with_prefix] } else { &[without_prefix] };
    measures.iter().find_map(|measure| Some((folding_width(lines, *measure, min_broken)?, *measure)))
}

/// Rejoins the outputs that were folded, in a text that was put together from several windows. A large file
/// is read one output at a time, and must give the same.
fn rejoin_each_output(lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let may_be_full = |line: &&Line| {
        [without_prefix(line), with_prefix(line)].iter().any(|width| COMMON_WIDTHS.contains(width))
    };
    if lines.iter().filter(may_be_full).count() < MIN_BROKEN_IN_OUTPUT {
        return lines;
    }
    let opens =
        |at: &usize| prompt::parse(&lines[*at].text).is_some() || header::parse(&lines[*at..]).is_some();
    let bounds = Vec::from_iter([0].into_iter().chain((1..lines.len()).filter(opens)).chain([lines.len()]));
    let outputs = Vec::from_iter(
        bounds
            .array_windows()
            .map(|[start, end]| (end - start, fold_of(&lines[*start..*end], MIN_BROKEN_IN_OUTPUT))),
    );
    if outputs.iter().all(|(_, fold)| fold.is_none()) {
        return lines;
    }
    let (mut joined, mut rest) = (Vec::with_capacity(lines.len()), lines.into_iter());
    for (length, fold) in outputs {
        let output = rest.by_ref().take(length);
        match fold {
            Some(fold) => joined.append(&mut rejoin_at(fold, output.collect())),
            None => joined.extend(output),
        }
    }
    joined
}

/// The column at which some text may have been folded, going by the lengths of its lines alone.
pub fn likely_fold(lengths: impl Iterator<Item = usize>) -> Option<usize> {
    lengths.max().filter(|widest| COMMON_WIDTHS.contains(widest))
}

/// How wide a line was when it was folded, which may have been before or after it got its prefix.
type Measure = fn(&Line) -> usize;

fn without_prefix(line: &Line) -> usize {
    line.raw.len()
}

fn with_prefix(line: &Line) -> usize {
    line.prefix_length + line.raw.len()
}

/// The column at which all output in a text was folded. What its author typed around the output
/// was often not folded, and so does not count.
fn folding_width(lines: &[Line], measure: Measure, min_broken: usize) -> Option<usize> {
    let mut width = 0;
    for line in lines {
        if measure(line) > width && (COMMON_WIDTHS.contains(&measure(line)) || !is_typed(line)) {
            width = measure(line);
        }
    }
    if !COMMON_WIDTHS.contains(&width) {
        return None;
    }
    // The rest of a line that was folded with its prefix has none of its own.
    let is_full = |line: &Line, next: &Line| {
        measure(line) == width && measure(next) == next.raw.len() && next.number <= line.number + 1
    };
    let broken = lines
        .array_windows()
        .filter(|[line, next]| is_full(line, next) && looks_broken(line, next, width))
        .count();
    let full = lines.iter().filter(|line| measure(line) == width).count();
    (broken >= min_broken && broken * 2 > full).then_some(width)
}

/// Whether a line is a command at a prompt, or a sentence.
fn is_typed(line: &Line) -> bool {
    let words = line.text.split_whitespace();
    let plain =
        words.clone().filter(|word| word.trim_end_matches([',', '.']).chars().all(char::is_alphabetic));
    is_prompt(line) || !line.text.starts_with(' ') && plain.count() * 4 > words.count().max(8) * 3
}

fn is_prompt(line: &Line) -> bool {
    prompt::parse(&line.text).is_some_and(|prompt| prompt.certain)
}

/// Whether a line is the output of a command that happened to fill its row. Arguments have no `: `.
fn is_answer(line: &Line, next: &Line) -> bool {
    next.text.contains(": ") && is_prompt(line)
}

/// The rows of a table are all as wide as the widest, and each begins like the one before.
fn looks_broken(line: &Line, next: &Line, width: usize) -> bool {
    !next.text.is_empty()
        && !is_answer(line, next)
        && !line.text.ends_with(['|', '+', ')', '=', '-'])
        && !is_end_of_rule(line, next)
        && !line.text.ends_with(" 0 0")
        && (!opening(line).eq(opening(next)) || next.text.len() < width / 2)
}

/// Whether a line ends in a rule, such as `####`, that the next does not go on with. Scripts draw those to
/// just the widths that terminals have.
fn is_end_of_rule(line: &Line, next: &Line) -> bool {
    let [.., a, b, c, last] = *line.text.as_bytes() else { return false };
    last.is_ascii_punctuation()
        && [a, b, c] == [last; 3]
        && !next.text.starts_with([char::from(last), '+', '|'])
}

/// A line's first characters, with all digits and punctuation alike.
fn opening<'a>(line: &'a Line) -> impl Iterator<Item = u8> + 'a {
    line.text.bytes().take(3).map(|byte| byte.max(b'9'))
}

fn rejoin_at((width, measure): Fold, lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    let mut joined: Vec<Line> = Vec::with_capacity(lines.len());
    // The number of the line before, if it filled its row. Of a log, not every line is here.
    let mut full = None;
    for line in lines {
        let continues = full.is_some_and(|number| line.number <= number + 1);
        full = (measure(&line) == width).then_some(line.number);
        match joined.last_mut() {
            // A line that happened to fill the row may be followed by a prompt.
            Some(open)
                if continues
                    && is_same_writer(open, &line)
                    && !is_prompt(&line)
                    && !is_end_of_rule(open, &line)
                    && !is_answer(open, &line) =>
            {
                append(open, "", &line)
            }
            _ => joined.push(line),
        }
    }
    joined
}

fn rejoin_records(mut lines: Vec<Line<'_>>) -> Vec<Line<'_>> {
    // The number of the line before, its width, and the width at which a line was last rejoined.
    let mut before = lines.first().map_or((0, 0), |line| (line.number, width_of(line)));
    let mut column = None;
    lines.dedup_by(|line, open| {
        let (number, width) = std::mem::replace(&mut before, (line.number, width_of(line)));
        if width < MIN_WIDTH
            || number + 1 != line.number
            || open.text.len() > MAX_RECORD
            || !is_same_writer(open, line)
        {
            return false;
        }
        let is_at_column = column == Some(width)
            || [width, without_prefix(open), with_prefix(open)].into_iter().any(is_usual_width);
        let Some(glue) = seams::glue(&open.text, &line.text, is_at_column) else { return false };
        append(open, glue, line);
        column = Some(width);
        true
    });
    lines
}

fn is_same_writer(open: &Line, next: &Line) -> bool {
    next.writer.is_none() || next.writer == open.writer
}

fn is_usual_width(width: usize) -> bool {
    COMMON_WIDTHS.contains(&width) || RARER_WIDTHS.contains(&width)
}

/// The columns that a line takes on a terminal, where a tab goes on to a multiple of eight.
fn width_of(line: &Line) -> usize {
    let mut cells = line.text.split('\t');
    let first = cells.next().map_or(0, str::len);
    cells.fold(first, |column, cell| column / 8 * 8 + 8 + cell.len())
}

fn append(open: &mut Line, glue: &str, line: &Line) {
    open.text.to_mut().extend([glue, &line.text]);
    open.unterminated = line.unterminated;
}
