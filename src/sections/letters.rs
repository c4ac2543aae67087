//! Takes apart a text that holds several messages of a thread: a reply with the mail that it quotes,
//! or a ticket with its comments.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::dates::written_date;
use super::{Line, prompt};
use crate::source::Timestamp;

/// How a client says who wrote what follows, in English, German, French, Spanish and Italian.
const WROTE: [&str; 5] = ["wrote", "schrieb", "a écrit", "escribió", "ha scritto"];
/// The fields of a copied header in those languages, and in Dutch, Portuguese, Chinese, Japanese and Korean.
const FROM: &str = "From,Von,De,Da,Van,发件人,寄件者,差出人,보낸 사람";
const SENT: &str = "Sent,Date,Gesendet,Datum,Envoyé,Enviado el,Fecha,Inviato,Verzonden,Enviado,Enviada em,\
    发送时间,寄件日期,送信日時,보낸 날짜";
/// No line with a comment's author and date is longer.
const MAX_BYLINE: usize = 100;
/// No field's name is longer, in bytes.
const MAX_FIELD: usize = 20;
/// How far below `From:` a copied header gives the date.
const HEADER_LINES: usize = 5;
/// Quotation marks past this many are not counted, which bounds the work for each line.
const MAX_DEPTH: usize = 64;

/// Which message of its file some lines belong to.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Letter {
    /// How many messages of the file are newer. A file that is no thread is one letter, of age 0.
    pub age: usize,
    /// The date that stands above it.
    pub sent: Option<Timestamp>,
    /// Whether a caption says that this part of it is from an earlier time.
    pub is_past: bool,
    /// A name for the other machine that a caption says this part is from.
    pub elsewhere: Option<&'static str>,
    /// Whether a caption says that it is sent for comparison.
    pub is_comparison: bool,
}

/// A line that begins another message.
#[derive(Clone, Copy)]
struct Heading {
    kind: HeadingKind,
    sent: Option<Timestamp>,
}

#[derive(Clone, Copy, PartialEq)]
enum HeadingKind {
    /// `On Monday, Support wrote:`
    Attribution,
    /// Outlook's `From:` and `Sent:`.
    Header,
    /// A ticket system's line above a comment.
    Comment,
}

/// A message's place in the layout: for each depth of quoting down to its own, how many headings
/// have stood at that depth. A reply stands above what it answers, so a greater place is older.
type Layout = Vec<usize>;

#[derive(Default)]
struct Page<'a> {
    sent: Option<Timestamp>,
    lines: Vec<Line<'a>>,
}

/// The messages among some lines, each with its own lines, from the oldest to the newest.
pub fn letters(lines: Vec<Line<'_>>) -> Vec<(Letter, Vec<Line<'_>>)> {
    let headings: Vec<Option<Heading>> = (0..lines.len()).map(|at| heading(&lines, at)).collect();
    let depths = depths(&lines, &headings);
    if headings.iter().all(Option::is_none) && depths.iter().all(|depth| *depth == 0) {
        return vec![(Letter::default(), lines)];
    }
    let mut pages: BTreeMap<Layout, Page> = BTreeMap::new();
    let (mut layout, mut introduced) = (vec![0], None);
    for (at, line) in lines.iter().enumerate() {
        // A blank line inside a quotation often loses its marks.
        if line.trimmed().is_empty() {
            pages.entry(layout.clone()).or_default().lines.push(line.clone());
            continue;
        }
        layout.resize(depths[at] + 1, 0);
        let next_depth = || next_filled(&lines, at).map(|next| depths[next]);
        match headings[at] {
            Some(Heading { kind: HeadingKind::Attribution, sent }) if next_depth() > Some(depths[at]) => {
                introduced = sent;
            }
            Some(Heading { sent, .. }) => {
                layout[depths[at]] += 1;
                pages.entry(layout.clone()).or_default().sent = sent;
            }
            None => {}
        }
        // Whoever answers between the quoted lines puts the output under the command that was asked for.
        let answer = Some(line).filter(|line| is_command(line)).and_then(|_| next_depth());
        let own = &layout[..=answer.map_or(depths[at], |depth| depth.min(depths[at]))];
        let page = pages.entry(own.to_vec()).or_default();
        if headings[at].is_none() && page.sent.is_none() && depths[at] > 0 {
            page.sent = introduced.take();
        }
        page.lines.push(line.clone());
    }
    let has_comments = headings.iter().flatten().any(|heading| heading.kind == HeadingKind::Comment);
    let oldest_first = newest_first(pages, has_comments).into_iter().enumerate().rev();
    oldest_first
        .map(|(age, page)| (Letter { age, sent: page.sent, ..Letter::default() }, page.lines))
        .collect()
}

/// The first line that surely begins another message, in a text that follows `lines_before` lines. It asks more
/// than [`letters`] does, since among a job's output some lines have a date and a name, or say what a rank wrote.
pub fn first_other_message(text: &str, lines_before: u64) -> Option<u64> {
    // Few texts have such a line, and the others are spared the repairs.
    let mut rows = text.lines().map(str::trim_end);
    rows.find(|row| {
        row.starts_with('>') || may_be_attribution(row) || has_field(row, FROM) || is_of_ticket(row)
    })?;
    let lines = super::lines(text, lines_before);
    let is_sure = |at: &usize| {
        let (line, text) = (&lines[*at], lines[*at].trimmed());
        match heading(&lines, *at).map(|heading| heading.kind) {
            Some(HeadingKind::Attribution) => {
                text.contains('@') || text.starts_with("On ") && text.ends_with(" wrote:")
            }
            Some(HeadingKind::Header) => !text.contains(": /"),
            Some(HeadingKind::Comment) => is_of_ticket(text),
            None => quotation_marks(&line.raw) > 0 && names_host(line),
        }
    };
    (0..lines.len()).find(is_sure).map(|at| lines[at].number)
}

/// Ticket systems list comments in either direction, and so do people who paste mails one under
/// another. There the dates decide, and what has none is the description that the case began with.
fn newest_first(pages: BTreeMap<Layout, Page>, has_comments: bool) -> Vec<Page> {
    let unquoted = pages.iter().filter(|(layout, _)| layout.len() == 1);
    let dates: BTreeMap<usize, Timestamp> =
        unquoted.filter_map(|(layout, page)| Some((layout[0], page.sent?))).collect();
    let runs_forward = dates.values().next() < dates.values().next_back();
    let mut pages = Vec::from_iter(pages);
    if has_comments || runs_forward {
        pages.sort_by_key(|(layout, _)| Reverse((dates.get(&layout[0]), layout[0])));
    }
    let has_text = |page: &Page| page.lines.iter().any(|line| !line.trimmed().is_empty());
    pages.into_iter().map(|(_, page)| page).filter(has_text).collect()
}

fn next_filled(lines: &[Line], at: usize) -> Option<usize> {
    (at + 1..lines.len()).find(|next| !lines[*next].trimmed().is_empty())
}

fn is_command(line: &Line) -> bool {
    prompt::parse(&line.text).is_some_and(|prompt| !prompt.command.is_empty())
}

/// How deeply each line is quoted. `>` is also a shell's second prompt, diff's mark and Markdown's way
/// to set text off, so it counts only under an attribution, or before a session with its prompts.
fn depths(lines: &[Line], headings: &[Option<Heading>]) -> Vec<usize> {
    let marks: Vec<usize> = lines.iter().map(|line| quotation_marks(&line.raw)).collect();
    let mut depths: Vec<usize> = Vec::with_capacity(lines.len());
    let (mut is_mail, mut marks_above, mut depth_above) = (false, 0, 0);
    for at in 0..lines.len() {
        if lines[at].trimmed().is_empty() {
            depths.push(depth_above);
            continue;
        }
        let is_quotation = || {
            let block = (at..lines.len()).take_while(|next| marks[*next] > depth_above);
            let goes_on_with_command = at > 0 && is_command(&lines[at - 1]);
            !goes_on_with_command && (is_mail || shows_session(block.map(|next| &lines[next])))
        };
        let is_deeper = marks[at] > marks_above && is_quotation();
        depth_above = if is_deeper { marks[at] } else { depth_above.min(marks[at]) };
        marks_above = marks[at];
        depths.push(depth_above);
        is_mail |= headings[at].is_some();
    }
    depths
}

/// Whether some lines have a prompt that names its host, and something under it.
fn shows_session<'a>(block: impl Iterator<Item = &'a Line<'a>>) -> bool {
    block.skip_while(|line| !names_host(line)).any(|line| !names_host(line) && !line.trimmed().is_empty())
}

fn names_host(line: &Line) -> bool {
    prompt::parse(&line.text).is_some_and(|prompt| prompt.host.is_some())
}

fn quotation_marks(raw: &str) -> usize {
    let mut rest = raw;
    let next_mark = || {
        rest = rest.trim_start();
        rest = rest.strip_prefix('>').or_else(|| rest.strip_prefix("&gt;"))?;
        Some(())
    };
    std::iter::from_fn(next_mark).take(MAX_DEPTH).count()
}

fn heading(lines: &[Line], at: usize) -> Option<Heading> {
    let text = lines[at].trimmed();
    if may_be_attribution(text) {
        // A long attribution is folded.
        let above = at.checked_sub(1).map_or("", |above| lines[above].trimmed());
        let whole = if text.contains(|c: char| c.is_ascii_digit()) {
            text.to_owned()
        } else {
            format!("{above} {text}")
        };
        let sent = written_date(&whole);
        let is_by_client = sent.is_some()
            || whole.contains('@')
            || [text, above].iter().any(|start| start.starts_with("On "));
        return is_by_client.then_some(Heading { kind: HeadingKind::Attribution, sent });
    }
    if has_field(text, FROM) {
        let mut header = lines[at + 1..].iter().take(HEADER_LINES).map(Line::trimmed);
        let date = header.find(|text| has_field(text, SENT))?;
        return Some(Heading { kind: HeadingKind::Header, sent: written_date(date) });
    }
    // Salesforce lists the newest first, and writes its dates in the reader's own order.
    if is_of_salesforce(text) {
        return Some(Heading { kind: HeadingKind::Header, sent: written_date(text) });
    }
    // The first row of a folded attribution has the shape of a byline.
    let is_folded = || {
        lines.get(at + 1).is_some_and(|next| {
            may_be_attribution(next.trimmed()) && !next.text.contains(|c: char| c.is_ascii_digit())
        })
    };
    let is_comment = is_of_ticket(text) || is_byline(text) && !is_folded();
    let sent = is_comment.then(|| written_date(text)).flatten()?;
    Some(Heading { kind: HeadingKind::Comment, sent: Some(sent) })
}

fn is_of_salesforce(text: &str) -> bool {
    text.starts_with("Created By: ") && text.ends_with(')')
}

/// Whether a line heads a comment in the words of Salesforce, ServiceNow or Jira.
fn is_of_ticket(text: &str) -> bool {
    is_of_salesforce(text)
        || text.ends_with(" (Additional comments)")
        || text.ends_with(" (Work notes)")
        || text.ends_with(['M', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'])
            && text.contains(" added a comment - ")
}

fn may_be_attribution(text: &str) -> bool {
    text.ends_with(':') && WROTE.iter().any(|verb| text.contains(verb))
}

/// Whether a line is one of some fields of a header. Plain text shows bold type between asterisks.
fn has_field(text: &str, names: &str) -> bool {
    let start = text.trim_start_matches('*');
    let start = &start[..start.floor_char_boundary(MAX_FIELD)];
    let Some((field, _)) = start.split_once([':', '：']) else { return false };
    names.contains(field.trim_end()) && names.split(',').any(|name| name == field.trim_end())
}

/// Whether a line has the shape of `Customer, Nov 3, 2026, 09:12 UTC`, as portals head a comment. A
/// program gives a time with its seconds, or after a label and a colon.
fn is_byline(text: &str) -> bool {
    text.len() <= MAX_BYLINE
        && text.starts_with(char::is_uppercase)
        && text.matches(':').count() == 1
        && !text.contains("  ")
        && !text.contains(['/', '=', '\t'])
        && text.rsplit(' ').take(3).any(|word| word.contains(':') && !word.ends_with(':'))
}

#[cfg(test)]
mod tests {
    use super::{first_other_message, letters};
    use crate::sections::lines;

    /// The lines that end in a full stop, for each letter from the oldest on.
    fn outline(text: &str) -> Vec<String> {
        let marked = letters(lines(text, 0)).into_iter().map(|(_, lines)| {
            lines.iter().filter_map(|line| line.trimmed().strip_suffix('.')).collect::<Vec<_>>().join(" ")
        });
        marked.filter(|text| !text.is_empty()).collect()
    }

    #[test]
    fn what_is_quoted_is_older_wherever_the_reply_stands() {
        let quoted = "On 3 Nov 2026 at 09:00, Support wrote:\n> b.\n> On Monday, Customer wrote:\n> > a.\n";
        assert_eq!(outline(&format!("c.\n{quoted}")), ["a", "b", "c"]);
        assert_eq!(outline(&format!("{quoted}\nc.\n")), ["a", "b", "c"]);
    }

    #[test]
    fn a_folded_attribution_is_no_byline() {
        let mail = "b.\nOn Mon, 3 Nov 2026 at 09:00, Support <gds@example.com>\nwrote:\n> a.\n";
        assert_eq!(outline(mail), ["a", "b"]);
    }

    #[test]
    fn a_job_does_not_surely_begin_a_message() {
        let is_sure =
            |line: &str| first_other_message(&format!("done\n{line}\nDate: 2026-11-03\n"), 5) == Some(7);
        let of_people = [
            "On 3 Nov 2026 at 09:00, Support wrote:",
            "From: Support",
            "Support added a comment - 03/Nov/26 9:12 AM",
            "Created By: Support (11/3/2026 9:12 AM)",
            "> root@elm-03:~# lsmod",
        ];
        assert_eq!(of_people.map(is_sure), [true; 5]);
        let of_jobs = [
            "At 2026-11-03 09:00:00, rank 0 wrote:",
            "From: /sets/a",
            "Started Nov 3, 2026 09:12",
            "> ls -l",
        ];
        assert_eq!(of_jobs.map(is_sure), [false; 4]);
    }

    #[test]
    fn headers_run_backwards_unless_their_dates_say_otherwise() {
        let mail =
            |day: u8, text: &str| format!("From: Customer\nSent: {day} November 2026 09:00\n\n{text}.\n");
        assert_eq!(outline(&format!("c.\n{}{}", mail(3, "b"), mail(2, "a"))), ["a", "b", "c"]);
        assert_eq!(outline(&format!("a.\n{}{}", mail(2, "b"), mail(3, "c"))), ["a", "b", "c"]);
    }

    #[test]
    fn a_command_goes_with_the_answer_under_it() {
        assert_eq!(
            outline("On Monday, Support wrote:\n> run.\n> $ ls a.\n\nb.\n> thanks.\n"),
            ["run thanks", "$ ls a b"]
        );
    }

    #[test]
    fn other_uses_of_the_mark_make_no_thread() {
        assert_eq!(outline("a.\n> b.\n> c.\n"), ["a b c"]);
        assert_eq!(outline("On Monday, Support wrote:\n> a.\n$ cat <<E\n> b.\n> E\n"), ["a", "b"]);
    }
}
