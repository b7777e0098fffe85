//! What CI systems and task runners put in front of every line.
//!
//! Known limits: A clock time at the very start of a line is always taken for such a prefix. A counter, such as a line
//! number, never is.

/// Takes off a line's prefixes, which can be stacked: a container's name inside a CI job's timestamp.
///
/// Returns the line from the first prefix that names a task, the length of that prefix, and the line without any.
#[inline(always)]
pub(super) fn strip(mut line: &str) -> (&str, usize, &str) {
    let mut labelled = None;
    while let Some(prefix) = strip_one(line) {
        line = match prefix {
            After::Stamp(rest) => rest,
            After::Label(rest) => {
                labelled.get_or_insert((line, line.len() - rest.len()));
                rest
            }
        };
    }
    let (text, label_length) = labelled.unwrap_or((line, 0));
    (text, label_length, line)
}

/// What follows a prefix of each kind.
enum After<'a> {
    /// A time, or the like.
    Stamp(&'a str),
    /// A task's name, in a form that nothing else has.
    Label(&'a str),
}

#[inline(always)]
fn strip_one(line: &str) -> Option<After<'_>> {
    let rest = match line.as_bytes() {
        [b'0'..=b'9', ..] => timed(line),
        // kubectl's `[pod/NAME/CONTAINER] `.
        [b'[', b'p', b'o', b'd', b'/', ..] => return after_space(line.split_once(']')?.1).map(After::Label),
        [b'[', ..] => bracketed(line),
        // syslog's, and that of `ts`.
        [b'A'..=b'Z', b'a'..=b'z', b'a'..=b'z', b' ', _, b'0'..=b'9', b' ', ..] => {
            timestamp(&line[7..]).and_then(after_space)
        }
        [b'#', ..] => github_command(line).or_else(|| docker_build(line)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'@', ..] => return labelled(line),
        // GitHub starts each part of a download with a byte order mark.
        [0xEF, ..] => line.strip_prefix('\u{FEFF}'),
        _ => None,
    };
    rest.map(After::Stamp)
}

/// What follows a start that fits `pattern`, where `0` is any digit.
#[inline(always)]
fn shaped<'a>(line: &'a str, pattern: &[u8]) -> Option<&'a str> {
    let start = line.as_bytes().get(..pattern.len())?;
    let fits =
        |(byte, wanted): (&u8, &u8)| if *wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
    start.iter().zip(pattern).all(fits).then(|| &line[pattern.len()..])
}

#[inline(always)]
fn digits(line: &str) -> Option<&str> {
    let length = line.bytes().take_while(u8::is_ascii_digit).count();
    (length > 0).then(|| &line[length..])
}

/// A prefix ends with one space, which an otherwise empty line has lost.
#[inline(always)]
pub(crate) fn after_space(rest: &str) -> Option<&str> {
    match rest.as_bytes() {
        [] => Some(rest),
        [b' ', ..] => Some(&rest[1..]),
        _ => None,
    }
}

fn timed(line: &str) -> Option<&str> {
    let rest = after_space(timestamp(line)?)?;
    Some(gitlab_stream(rest).unwrap_or(rest))
}

/// `2026-10-13T15:04:05.123Z`, the same with a space or an offset, or a time alone.
fn timestamp(line: &str) -> Option<&str> {
    // This is on every line of a download, and the separators alone are proof enough.
    let length = match line.as_bytes() {
        [_, _, _, _, b'-', _, _, b'-', _, _, b'T' | b' ', _, _, b':', _, _, b':', _, b'0'..=b'9', ..] => 19,
        [b'0'..=b'9', b'0'..=b'9', b':', b'0'..=b'9', _, b':', _, b'0'..=b'9', ..] => 8,
        _ => return None,
    };
    let rest = &line[length..];
    // GitHub's fraction, without a loop.
    if let [b'.', _, _, _, b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'Z', ..] = rest.as_bytes() {
        return Some(&rest[9..]);
    }
    let rest =
        if matches!(rest.as_bytes(), [b'.' | b',', b'0'..=b'9', ..]) { digits(&rest[1..])? } else { rest };
    let offset =
        || rest.strip_prefix(['+', '-']).and_then(|it| shaped(it, b"00:00").or_else(|| shaped(it, b"0000")));
    Some(if let [b'Z', ..] = rest.as_bytes() { &rest[1..] } else { offset().unwrap_or(rest) })
}

/// `01O ` or `01E+`, after GitLab's timestamp.
fn gitlab_stream(rest: &str) -> Option<&str> {
    let [b'0'..=b'9', b'0'..=b'9', b'O' | b'E', ..] = rest.as_bytes() else { return None };
    let rest = &rest[3..];
    after_space(rest).or_else(|| rest.strip_prefix('+'))
}

/// Jenkins's and TeamCity's `[TIME] `.
fn bracketed(line: &str) -> Option<&str> {
    let rest = timestamp(&line[1..])?.strip_prefix(']')?;
    let teamcity = || {
        let rest = rest
            .strip_prefix([' ', 'i', 'W', 'E', 'F'])
            .unwrap_or(rest)
            .strip_prefix(':')?
            .trim_start_matches('\t');
        after_space(
            rest.strip_prefix(" [").and_then(|step| step.split_once(']')).map_or(rest, |(_, rest)| rest),
        )
    };
    teamcity().or_else(|| after_space(rest))
}

/// The mark that GitHub and Azure put on a line that a problem matcher recognised.
fn github_command(line: &str) -> Option<&str> {
    ["##[error]", "##[warning]"].iter().find_map(|mark| line.strip_prefix(mark))
}

/// A message that GitHub marks as an error. Only its first line has the mark, and a timestamp.
#[derive(Default)]
pub(super) struct Annotation {
    /// Prefixes shorter than this lack the timestamp. It is 0 outside an annotation.
    timed_length: usize,
}

impl Annotation {
    /// Whether the next line, which has these prefixes, is part of one.
    #[inline(always)]
    pub(super) fn covers(&mut self, [outer, inner]: [&str; 2]) -> bool {
        let length = outer.len() + inner.len();
        let is_marked = |prefixes: &str| prefixes.as_bytes().last_chunk() == Some(b"Z ##[error]");
        if is_marked(outer) || is_marked(inner) {
            self.timed_length = length.saturating_sub("15:04:05.1234567Z ##[error]".len());
        } else if length >= self.timed_length {
            self.timed_length = 0;
        }
        self.timed_length > 0
    }
}

/// `#12 0.310 `, from `docker build`.
fn docker_build(line: &str) -> Option<&str> {
    let seconds = digits(&line[1..])?.strip_prefix(' ')?;
    after_space(digits(digits(seconds)?.strip_prefix('.')?)?)
}

/// Prefixes that start with a name.
#[inline(always)]
fn labelled(line: &str) -> Option<After<'_>> {
    // Each has one of these three near its start, and a colon is beside the word `test`. Most lines end here.
    let start = &line.as_bytes()[..line.len().min(96)];
    let at = memchr::memchr3(b'|', b'\t', b':', start)?;
    let is_beside_test = || start[..at].last() == Some(&b't') || start.get(at + 1) == Some(&b't');
    if start[at] == b':' && !is_beside_test() { None } else { after_label(line, at) }
}

fn after_label(line: &str, at: usize) -> Option<After<'_>> {
    let (label, rest) = (&line[..at], &line[at + 1..]);
    let rest = match line.as_bytes()[at] {
        // `app-1  | `, from Docker Compose.
        // Vitest's `stdout | FILE` only looks like it.
        b'|' if matches!(label, "stdout " | "stderr ") => None,
        b'|' => after_space(rest).filter(|_| label.ends_with(' ') && is_name(label.trim_ascii_end())),
        // `JOB<TAB>STEP<TAB>TIME `, from `gh run view --log`.
        b'\t' => {
            let rest = rest.split_once('\t')?.1.trim_start_matches('\u{FEFF}');
            return shaped(rest, b"0000-00-00T").map(|_| After::Stamp(rest));
        }
        // `packages/web test: ` from pnpm, and `web:test: ` from Turborepo.
        _ if label.as_bytes().last_chunk() == Some(b" test") => {
            let package = &label[..at - " test".len()];
            after_space(rest).filter(|_| package.contains('/') && is_name(package))
        }
        _ if rest.as_bytes().first_chunk() == Some(b"test:") => {
            after_space(&rest["test:".len()..]).filter(|_| is_name(label))
        }
        _ => None,
    };
    rest.map(After::Label)
}

/// Whether this can be the name of a package or a container.
fn is_name(name: &str) -> bool {
    name.len() > 1
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'/' | b'@'))
}

#[cfg(test)]
mod tests {
    fn strip(line: &str) -> &str {
        crate::testlog::clean::Clean::new(line).bare
    }

    #[test]
    fn prefixes_go_and_indentation_stays() {
        for prefix in [
            "2026-10-13T15:04:05.1234560Z ",
            "\u{FEFF}2026-10-13T15:04:05.1234560Z ##[error]",
            "2026-10-13T15:04:05.123456Z 01O ",
            "2026-10-13 15:04:05+02:00 ",
            "15:04:05 ",
            "[2026-10-13T15:04:05.023Z] app-1  | ",
            "[15:04:05] :\t [Step 1/2] ",
            "[pod/tests-x1/main] ",
            "#12 0.310 ",
            "Oct  3 15:04:05 ",
            "unit (3.12)\tRun tests\t2026-10-13T15:04:05.1234560Z ",
            "@shop/web:test: ",
            "packages/web test: ",
        ] {
            assert_eq!(strip(&format!("{prefix}  ok 1")), "  ok 1", "{prefix:?}");
            assert_eq!(strip(prefix.trim_end()), "", "{prefix:?}");
        }
    }

    #[test]
    fn a_table_keeps_its_bar_behind_a_time() {
        assert_eq!(strip("2026-10-13T15:04:05.1234567Z | fee | 3 |"), "| fee | 3 |");
    }

    #[test]
    fn runners_own_lines_are_left_alone() {
        for line in [
            "E   | ValueError",
            "12 | let x",
            "[INFO] x",
            "Oct 13 is due",
            "# 1 test",
            "ok  \tpkg\t0.1s",
            "2026-10-13 is due",
        ] {
            assert_eq!(strip(line), line);
        }
    }
}
