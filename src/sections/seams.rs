//! Tells whether two lines are the halves of one record, and what stood between them.
//!
//! A fold can fall anywhere, and mail drops a space that ends up at the end of a line. So each
//! shape of record says both whether the second line goes on with it, and whether the seam is
//! inside a word. A rest that could stand by itself, such as a bare number, is taken only when the
//! first half ends at a column where lines are folded.

/// The words of a gdsio result that are not values.
const RESULT_WORDS: [&str; 13] = [
    "IoType:",
    "XferType:",
    "Threads:",
    "IoDepth:",
    "DataSetSize:",
    "IOSize:",
    "Throughput:",
    "GiB/sec,",
    "Avg_Latency:",
    "usecs",
    "ops:",
    "total_time",
    "secs",
];
/// The words that stand between the counters of one GPU's row in cuFile's statistics.
const COUNTER_WORDS: [&str; 4] = ["Read:", "Write:", "BufRegister:", "pcie"];
/// The counters that end a row. A fold inside a row's last name leaves no other sign of itself.
const LAST_COUNTERS: [&str; 3] = ["io_state_err=", "pg-cache-eio=", "MiB="];

/// What to put between `open` and `next` to make them one line again, if they were one.
pub fn glue(open: &str, next: &str, is_at_column: bool) -> Option<&'static str> {
    let (left, right) = (open.split_whitespace().next_back()?, next.split_whitespace().next()?);
    let seam = Seam {
        left,
        right,
        rest: &next.trim_start()[right.len()..],
        has_space: open.ends_with([' ', '\t']) || next.starts_with([' ', '\t']),
        is_at_column,
    };
    if open.trim_start().starts_with("IoType:") {
        seam.in_result().filter(|_| left != "secs")
    } else if !open.contains(['=', ',', '/']) {
        None
    } else if is_counter_row(open) {
        seam.in_counters()
    } else {
        seam.in_mount_options(open).or_else(|| in_mount_head(open, next))
    }
}

struct Seam<'a> {
    /// The words on either side of the line break.
    left: &'a str,
    right: &'a str,
    /// What follows `right`.
    rest: &'a str,
    has_space: bool,
    is_at_column: bool,
}

impl Seam<'_> {
    /// The glue for a seam between two words, which may have kept its space.
    fn between_words(&self) -> &'static str {
        if self.has_space { "" } else { " " }
    }

    fn in_counters(&self) -> Option<&'static str> {
        let mut rest = self.rest.split_whitespace();
        // The last word may be broken in its turn, and two words of prose are not that.
        let last = rest.next_back();
        let has_counter = self.rest.split_whitespace().any(is_counter);
        if !rest.all(is_counter_word) || last.is_some_and(|word| !is_start_of_counter(word)) {
            return None;
        }
        let word = format!("{}{}", self.left, self.right);
        if !self.has_space && is_counter_word(&word) && !COUNTER_WORDS.contains(&self.left) {
            let is_evident = has_counter || !is_counter(self.left) && last.is_none();
            return (is_evident || self.is_at_column).then_some("");
        }
        // `Read:` opens a row, and a single `name=1` may be a variable or a line of a job file.
        let is_known = LAST_COUNTERS.iter().any(|name| self.right.starts_with(name));
        let goes_on = is_counter_word(self.right) && self.right != "Read:" && (has_counter || is_known);
        (goes_on && (is_counter_word(self.left) || self.left == ":")).then(|| self.between_words())
    }

    fn in_result(&self) -> Option<&'static str> {
        let mut rest = self.rest.split_whitespace();
        let last = rest.next_back();
        if self.right == "IoType:" || !rest.all(is_result_word) {
            return None;
        }
        let has_word =
            self.rest.split_whitespace().chain([self.right]).any(|word| RESULT_WORDS.contains(&word));
        let word = format!("{}{}", self.left, self.right);
        let is_one_word = !self.has_space
            && !RESULT_WORDS.contains(&self.left)
            && (!RESULT_WORDS.contains(&self.right) || RESULT_WORDS.contains(&&word[..]))
            && is_result_word(&word);
        if is_one_word {
            (has_word || last.is_none() && RESULT_WORDS.contains(&&word[..])).then_some("")
        } else {
            (has_word && is_result_word(self.left) && is_result_word(self.right))
                .then(|| self.between_words())
        }
    }

    /// A seam in a mount's list of options, which holds no spaces.
    fn in_mount_options(&self, open: &str) -> Option<&'static str> {
        let is_list = is_option_list(self.left.trim_start_matches('('));
        let is_printed_by_mount =
            self.left.starts_with('(') && open.contains(" on /") && open.contains(" type ");
        if self.has_space || self.left.ends_with(')') || !(is_list || is_printed_by_mount) {
            return None;
        }
        let is_end = if is_printed_by_mount { self.right.ends_with(')') } else { self.rest.trim() == "0 0" };
        let is_alone = self.rest.trim().is_empty() || !is_printed_by_mount && is_end;
        let is_options =
            self.right.contains(',') && self.right.contains('=') && !self.right.contains(['"', '{']);
        let is_fragment = self.is_at_column
            && (self.left.ends_with([',', '='])
                || self.right.starts_with([',', '='])
                || self.right.contains([',', '=']) && !self.right.starts_with(char::is_uppercase));
        let in_address = self.is_at_column
            && self
                .left
                .rsplit(',')
                .next()
                .is_some_and(|last| last.starts_with("addr=") && last.matches('.').count() < 3)
            && self.right.chars().all(|c| c.is_ascii_digit() || c == '.');
        (is_alone && (in_address || is_end || is_options || is_fragment)).then_some("")
    }
}

/// The glue for a seam before a mount's options, as a long source or target brings about.
fn in_mount_head(open: &str, next: &str) -> Option<&'static str> {
    let has_options = next.contains(',') || next.contains("(r");
    let has_mode = || ["rw", "ro", "(r"].iter().any(|mode| open.contains(mode) || next.contains(mode));
    if !has_options
        || !(has_mode() || open.ends_with(['r', '(']))
        || reaches_mount_options(open)
        || reaches_mount_options(next)
    {
        return None;
    }
    ["", " "].into_iter().find(|glue| reaches_mount_options(&format!("{open}{glue}{next}")))
}

/// Whether a line is a row of `mount`, /proc/mounts or mountinfo, as far as its first option.
fn reaches_mount_options(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().take(16).collect();
    match words[..] {
        [_, "on", target, "type", _, options, ..] => target.starts_with('/') && options.starts_with("(r"),
        [id, _, _, _, .., "-", _, _, options] => id.parse::<u32>().is_ok() && is_option_list(options),
        [_, target, _, options] | [_, target, _, options, "0", "0"] => {
            target.starts_with('/') && is_option_list(options)
        }
        _ => false,
    }
}

fn is_option_list(word: &str) -> bool {
    word.starts_with("rw,") || word.starts_with("ro,")
}

/// Whether a line is a row of nvidia-fs's or cuFile's statistics, as in `Reads : n=8 ok=8`.
fn is_counter_row(text: &str) -> bool {
    let Some((label, fields)) = text.split_once(':') else { return false };
    let is_labelled = label.trim_start().starts_with(char::is_uppercase) && label.len() < 40;
    is_labelled && fields.split_whitespace().any(is_counter) && !fields.contains([',', '['])
}

/// `name=12` or `bw=1.5`.
fn is_counter(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, value)| {
        is_counter_name(name) && !value.is_empty() && value.bytes().all(|b| b.is_ascii_digit() || b == b'.')
    })
}

/// A digit is allowed only as in `p2pdma`, so that `n=1` and `err=0` never make a name together.
fn is_counter_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_ascii_alphabetic() || "2_-()%/".contains(c))
}

fn is_counter_word(word: &str) -> bool {
    is_counter(word) || COUNTER_WORDS.contains(&word)
}

fn is_start_of_counter(word: &str) -> bool {
    is_counter_word(word) || is_counter_name(word.trim_end_matches('='))
}

fn is_result_word(word: &str) -> bool {
    let number = word.trim_end_matches("(KiB)");
    RESULT_WORDS.contains(&word)
        || !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || "./-".contains(c))
        || word.chars().all(|c| c.is_ascii_uppercase() || c == '_')
}
