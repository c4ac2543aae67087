//! Builds lines of text from paragraphs, quotations and tables, whichever format marks them.

/// Deeper quotations get no more marks, so that the text cannot outgrow its source by much.
const MAX_QUOTES: usize = 16;
/// A longer cell holds a whole line of output, and not one column of it.
const MAX_CELL: usize = 80;
/// No row of a command's output is longer. The bound keeps nested tables linear.
const MAX_ROW: usize = 1024;
/// Nobody sets more outputs side by side, or inside more tables.
const MAX_TITLED: usize = 16;

/// The text of a document so far.
#[derive(Default)]
pub struct Flow {
    text: String,
    quotes: usize,
    /// For each open row of a table, where its cells begin in `text`.
    rows: Vec<Vec<usize>>,
    /// The cells of the latest table's first row. A long one is left empty.
    headings: Option<Vec<String>>,
}

impl Flow {
    /// Adds some text, in which a line feed breaks the line.
    pub fn push(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            if self.is_at_line_start() {
                self.text.push_str(&self.quote_marks());
            }
            self.text.push_str(piece);
        }
    }

    /// Whether the present line is still empty.
    pub fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    /// Ends the present line, unless it is empty.
    pub fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.text.push('\n');
        }
    }

    /// Starts a quotation, whose lines are marked as in plain mail.
    pub fn open_quote(&mut self) {
        self.end_line();
        self.quotes += 1;
    }

    /// Ends the innermost quotation.
    pub fn close_quote(&mut self) {
        self.end_line();
        self.quotes = self.quotes.saturating_sub(1);
    }

    /// Starts a table.
    pub fn open_table(&mut self) {
        self.end_line();
        self.headings = None;
    }

    /// Starts a row of a table.
    pub fn open_row(&mut self) {
        self.end_line();
        self.rows.push(Vec::new());
    }

    /// Starts the next cell of the innermost row.
    pub fn open_cell(&mut self) {
        self.end_line();
        if let Some(cells) = self.rows.last_mut() {
            cells.push(self.text.len());
        }
    }

    /// Ends a row. Short cells are the columns of one line, and are joined by tabs. Any other table
    /// only frames or labels some output, whose lines must stay as they are.
    pub fn close_row(&mut self) {
        self.end_line();
        let Some(mut bounds) = self.rows.pop() else { return };
        let Some(start) = bounds.first().copied() else { return };
        bounds.push(self.text.len());
        if self.title_cells(&bounds) || self.text.len() - start > MAX_ROW {
            self.headings.get_or_insert_default();
            return;
        }
        let marks = self.quote_marks();
        self.headings.get_or_insert_with(|| {
            let cells = bounds.array_windows().map(|[start, end]| self.text[*start..*end].trim());
            let heading = |cell: &str| {
                if is_column(cell) { cell.trim_start_matches(['>', ' ']) } else { "" }.to_owned()
            };
            cells.map(heading).collect()
        });
        let cells = bounds.array_windows().map(|[start, end]| self.text[*start..*end].trim_end());
        let cells: Vec<&str> = cells
            .filter(|cell| *cell != marks.trim_end() && !cell.is_empty())
            .map(|cell| cell.strip_prefix(&marks).unwrap_or(cell))
            .collect();
        let line = match cells[..] {
            [] | [_] => return,
            // A viewer of logs shows each line beside its number.
            [number, line] if number.trim().parse::<u64>().is_ok() => line.to_owned(),
            _ if cells.iter().all(|cell| is_column(cell)) => cells.join("\t"),
            _ => return,
        };
        self.text.truncate(start);
        self.push(&line);
        self.end_line();
    }

    /// Puts its column's heading above each cell that holds output, where several stand side by side. They
    /// follow each other in the text, and the headings may be the names of machines. Returns whether it did.
    fn title_cells(&mut self, bounds: &[usize]) -> bool {
        // Each title moves the text after it, so a table that is wide or deep inside others gets none.
        let is_small = bounds.len().max(self.rows.len()) <= MAX_TITLED;
        let Some(headings) = self.headings.take_if(|all| is_small && all.len() + 1 == bounds.len()) else {
            return false;
        };
        let cells = bounds.array_windows().zip(&headings).filter(|([start, end], heading)| {
            !heading.is_empty() && !is_column(self.text[*start..*end].trim_end())
        });
        let titles = Vec::from_iter(cells.map(|([start, _], heading)| (*start, heading)));
        let are_several = titles.len() > 1;
        let marks = self.quote_marks();
        for (start, heading) in titles.into_iter().rev().filter(|_| are_several) {
            // A name is set off as a script would, and a description reads as a caption.
            let title = match heading.trim_end_matches(':') {
                name if name.contains(|c: char| c.is_ascii_digit()) => format!("== {name} =="),
                description => format!("{description}:"),
            };
            self.text.insert_str(start, &format!("{marks}\n{marks}{title}\n"));
        }
        self.headings = Some(headings);
        are_several
    }

    /// The whole text.
    pub fn finish(self) -> String {
        self.text
    }

    fn quote_marks(&self) -> String {
        "> ".repeat(self.quotes.min(MAX_QUOTES))
    }
}

/// Whether a cell may be one value of a row. A command at a prompt and a mount are lines of their own.
fn is_column(cell: &str) -> bool {
    cell.len() <= MAX_CELL && !["\n", "$ ", "# ", " on /"].iter().any(|sign| cell.contains(sign))
}
