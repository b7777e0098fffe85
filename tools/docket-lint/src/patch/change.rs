//! What a reply asks for, whichever form it was written in.

/// A change to one file.
pub struct Change<'a> {
    /// Where it starts in the reply. The first line is 1.
    pub line: usize,
    /// As the reply spells it, which may be with a prefix. Empty if the reply names no file.
    pub path: String,
    pub action: Action<'a>,
    /// Whether the file is to be executable, if the reply says.
    pub executable: Option<bool>,
}

pub enum Action<'a> {
    Edit(Vec<Hunk<'a>>),
    Create(String),
    Delete,
    /// Gives the file this new path.
    Rename(String),
    /// A code block that may be the file's whole new content, or only a quotation from it.
    Block {
        text: String,
        intent: Intent,
    },
}

/// What the words above a code block say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    /// They only mention a file: "You can call `fees.py` like so".
    Mention,
    /// They ask for some change to it: "Add this to `fees.py`".
    Edit,
    /// They present the block as the file: its path alone, or "The complete `fees.py`".
    Content,
}

impl<'a> Change<'a> {
    pub fn new(line: usize, path: &str, action: Action<'a>) -> Self {
        Self { line, path: path.into(), action, executable: None }
    }
}

/// Lines to find in a file, and what to make of them.
#[derive(Clone, Default)]
pub struct Hunk<'a> {
    /// Where it starts in the reply.
    pub line: usize,
    pub lines: Vec<(Sign, &'a str)>,
    pub place: Place<'a>,
    /// Whether the file is to end with a line break, if the hunk changes that.
    pub final_newline: Option<bool>,
    /// Whether it is a search-and-replace block, which may match part of a line.
    pub is_search: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Context,
    Removed,
    Added,
}

/// What a reply says of a hunk's place. Models often get it wrong, so it only chooses among real matches.
#[derive(Clone, Default)]
pub struct Place<'a> {
    /// The index of the first line in the file.
    pub start: Option<usize>,
    /// Lines that come before it in the file, outermost first, as in `@@ class Cart:`.
    pub headings: Vec<&'a str>,
    /// Whether it comes after the hunk before it, as the hunks of one diff do.
    pub follows_previous: bool,
    pub is_at_end: bool,
}

impl<'a> Hunk<'a> {
    /// A hunk that replaces `old` with `new`. Lines that both start or end with are its context.
    pub fn replacing(line: usize, old: &[&'a str], new: &[&'a str]) -> Self {
        let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let pairs_from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = pairs_from_end.take_while(|(old, new)| old == new).count();
        let parts = [
            (Sign::Context, &old[..head]),
            (Sign::Removed, &old[head..old.len() - tail]),
            (Sign::Added, &new[head..new.len() - tail]),
            (Sign::Context, &old[old.len() - tail..]),
        ];
        let lines = parts.into_iter().flat_map(|(sign, lines)| lines.iter().map(move |&text| (sign, text)));
        let place = Place { is_at_end: old.is_empty(), ..Place::default() };
        Self { line, lines: lines.collect(), place, final_newline: None, is_search: true }
    }

    pub fn old_lines(&self) -> impl Iterator<Item = &'a str> {
        self.lines_without(Sign::Added)
    }

    pub fn new_lines(&self) -> impl Iterator<Item = &'a str> {
        self.lines_without(Sign::Removed)
    }

    fn lines_without(&self, left_out: Sign) -> impl Iterator<Item = &'a str> {
        self.lines.iter().filter(move |(sign, _)| *sign != left_out).map(|&(_, text)| text)
    }

    pub fn changes_something(&self) -> bool {
        self.lines.iter().any(|(sign, _)| *sign != Sign::Context)
    }

    /// The hunk without blank context at either end, which models add where a file has none.
    pub fn without_blank_edges(&self) -> Self {
        let is_blank = |line: &&(Sign, &str)| line.0 == Sign::Context && line.1.trim().is_empty();
        let head = self.lines.iter().take_while(is_blank).count();
        let tail = self.lines[head..].iter().rev().take_while(is_blank).count();
        let lines = self.lines[head..self.lines.len() - tail].to_vec();
        // With no line left to find, the number alone would place the hunk, and the number has just proved wrong.
        let has_old_lines = lines.iter().any(|(sign, _)| *sign != Sign::Added);
        let start = self.place.start.filter(|_| has_old_lines).map(|start| start.saturating_add(head));
        Self { lines, place: Place { start, ..self.place.clone() }, ..*self }
    }
}

/// The white space that a line starts with.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The content of a file with these lines.
pub fn file_of<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}
