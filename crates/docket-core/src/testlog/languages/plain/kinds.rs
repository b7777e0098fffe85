//! The lines that say little or nothing of a failure. When in doubt, a line is not one of these.

use super::pattern;

pattern! {
    /// The commands and the progress of a build, which come and go with its state. This sees the line's indentation.
    BUILD_STEP = r"^(?:cc|gcc|g\+\+|c\+\+|clang|clang\+\+|ld|ar|rm|mkdir) (?:.* )?-[a-zA-Z]"
        r"|^ *(?:CC|CXX|CCLD|LD|AR)   "
        r"|^\./[^ .:]+(?:\.sh|\.py)?$"
        r"|^\[[ \d/]+%?\] (?:Buil|Link|Compiling)"
        r"|^ +(?:Compiling|Checking|Downloaded) [^ ]+ v\d|^ +Finished .* target\(s\) in "
}

pattern! {
    /// A compiler's warning, which only a fresh build prints.
    WARNING = r"^[^ ]+:\d+(?::\d+)?: (?:warning|note): |^[^ ]+: In function |^In file included from "
}

pattern! {
    /// A stack frame in a library or a runtime. Which of them are shown depends on their versions.
    LIBRARY_FRAME = r#"^(?:at|from|File) .*(?:node:|node_modules|-packages/|/lib/python|/gems/|/rustc/|java\.base/|org\.junit|<Jasmine>)"#
}

pattern! {
    /// A line that only says what a program is doing, and that it prints when it is verbose.
    PROGRESS = r"^[\[=>\- ]*(?i-u:(run|running|checking|test|testing|starting|loading|debug|info|trace|verbose))\b|^(\+)+ [a-z./\[]"
}

pattern! {
    /// A linter's `fees.py:6:5: F841 unused variable`, or the `3c3` that starts a hunk of `diff`.
    FINDING = r"^[^ :]+\.[a-z]+:\d+:\d+: [^ ]|^[\d,]+[acd][\d,]+$"
}

pattern! {
    /// The seed that shuffled the tests, or a row of the memory that a sanitizer dumps.
    CHANCE = r"^(?:Randomized|Run options|Started with|Using|Random|Shuffl).* -*[Ss]eed[ =:]+\d|^(?:=>)?0x[0-9a-f]{8,}: [0-9a-f]{2}[ \[]"
}

/// Whether a line is left out of an excerpt. `below` is the line that follows it.
pub(super) fn is_dropped(line: &str, below: &str) -> bool {
    let (text, below) = (line.trim(), below.trim());
    // A compiler quotes code with its line number, and puts carets under it.
    let is_quoted_code = below.starts_with('|') && below.contains(['^', '~']);
    is_drawing(text)
        || is_quoted_code
        || BUILD_STEP.is_match(line)
        || LIBRARY_FRAME.is_match(text)
        || CHANCE.is_match(text)
}

pub(super) fn is_warning(line: &str) -> bool {
    WARNING.is_match(line)
}

/// Whether a line is a rule, or has a dot or a letter for each test. `[]` and `""` are values.
fn is_drawing(line: &str) -> bool {
    let is_value = line.len() == 1 || line.len() <= 4 && line.contains(['[', '{', '(', '"', '\'']);
    let is_dots = line.contains('.') && line.chars().all(|it| ".FESOP*".contains(it));
    is_dots || !(is_value || line.contains(char::is_alphanumeric))
}

/// Returns a line without the progress marks that other tests left in front of it.
pub(super) fn without_dots(line: &str) -> &str {
    let marks = &line[..line.bytes().take_while(|it| b".FES*".contains(it)).count()];
    marks.rfind('.').filter(|_| marks.len() > 2).map_or(line, |at| &line[at + 1..])
}

/// Returns the word with which a line says what a program is doing.
pub(super) fn progress_word(line: &str) -> Option<String> {
    let groups = PROGRESS.captures(line)?;
    Some(groups.get(1).or(groups.get(2))?.as_str().to_ascii_lowercase())
}

/// Whether a line is an error by its form, though it may have no word of error.
pub(super) fn is_finding(line: &str) -> bool {
    FINDING.is_match(line)
}
