//! Commands as text: quoting for a shell, splitting again, and telling whether two are the same.

use std::fmt::Write as _;

/// The words on one line that a shell reads back as those words.
///
/// Words with control characters or invalid UTF-8 use `$'...'`, the only one-line form that there is.
pub fn join<W: AsRef<[u8]>>(words: impl IntoIterator<Item = W>) -> String {
    let quoted: Vec<String> =
        words.into_iter().enumerate().map(|(index, word)| quote(word.as_ref(), index == 0)).collect();
    quoted.join(" ")
}

fn quote(word: &[u8], is_program: bool) -> String {
    // A bare `a=b` in first place would be an assignment, and zsh expands a leading `=`.
    let is_bare = |byte: &u8| {
        byte.is_ascii_alphanumeric() || b"_-./:,+@%".contains(byte) || (*byte == b'=' && !is_program)
    };
    match str::from_utf8(word) {
        Ok(text) if !text.is_empty() && !text.starts_with('=') && word.iter().all(is_bare) => text.to_owned(),
        Ok(text) if !text.contains(char::is_control) => format!("'{}'", text.replace('\'', r"'\''")),
        _ => {
            let mut quoted = String::from("$'");
            for &byte in word {
                match byte {
                    b'\n' => quoted.push_str(r"\n"),
                    b'\t' => quoted.push_str(r"\t"),
                    b'\'' | b'\\' => quoted.extend(['\\', char::from(byte)]),
                    b' '..=b'~' => quoted.push(char::from(byte)),
                    _ => _ = write!(quoted, "\\{byte:03o}"),
                }
            }
            quoted + "'"
        }
    }
}

/// A word of a command line.
struct Word {
    bytes: Vec<u8>,
    /// Where its first unquoted `<` or `>` is.
    redirection_at: Option<usize>,
}

/// The words of a command line, or `None` if a quote is left open. Nothing is expanded.
pub fn split(line: &str) -> Option<Vec<Vec<u8>>> {
    Some(words(line)?.into_iter().map(|word| word.bytes).collect())
}

fn words(line: &str) -> Option<Vec<Word>> {
    let mut words = Vec::new();
    let mut rest = line.as_bytes().trim_ascii_start();
    while !rest.is_empty() {
        let mut word = Word { bytes: Vec::new(), redirection_at: None };
        loop {
            rest = match rest {
                [] => break,
                [byte, ..] if byte.is_ascii_whitespace() => break,
                [b'$', b'\'', tail @ ..] => dollar_quoted(tail, &mut word.bytes)?,
                [b'\'', tail @ ..] => {
                    let end = memchr::memchr(b'\'', tail)?;
                    word.bytes.extend(&tail[..end]);
                    &tail[end + 1..]
                }
                [b'"', tail @ ..] => double_quoted(tail, &mut word.bytes)?,
                [b'\\', byte, tail @ ..] => {
                    word.bytes.push(*byte);
                    tail
                }
                [byte, tail @ ..] => {
                    if matches!(byte, b'<' | b'>') {
                        word.redirection_at.get_or_insert(word.bytes.len());
                    }
                    word.bytes.push(*byte);
                    tail
                }
            };
        }
        words.push(word);
        rest = rest.trim_ascii_start();
    }
    Some(words)
}

fn double_quoted<'a>(mut rest: &'a [u8], word: &mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        match rest {
            [] => return None,
            [b'"', tail @ ..] => return Some(tail),
            [b'\\', byte @ (b'"' | b'\\' | b'$' | b'`'), tail @ ..] | [byte, tail @ ..] => {
                word.push(*byte);
                rest = tail;
            }
        }
    }
}

fn dollar_quoted<'a>(mut rest: &'a [u8], word: &mut Vec<u8>) -> Option<&'a [u8]> {
    loop {
        let (byte, tail) = match rest {
            [b'\'', tail @ ..] => return Some(tail),
            _ => unescape(rest)?,
        };
        word.push(byte);
        rest = tail;
    }
}

/// The first byte of a C-style string and what follows it. Git quotes paths with the same escapes.
pub(crate) fn unescape(text: &[u8]) -> Option<(u8, &[u8])> {
    Some(match text {
        [] => return None,
        [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', tail @ ..] => {
            ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), tail)
        }
        [b'\\', letter, tail @ ..] => {
            (C_ESCAPES.iter().find(|(_, name)| name == letter).map_or(*letter, |(byte, _)| *byte), tail)
        }
        [byte, tail @ ..] => (*byte, tail),
    })
}

/// Control bytes and the letters that stand for them after a backslash.
pub(crate) const C_ESCAPES: [(u8, u8); 7] =
    [(7, b'a'), (8, b'b'), (9, b't'), (10, b'n'), (11, b'v'), (12, b'f'), (13, b'r')];

/// Whether two command lines run the same thing: the same shell words, without redirections,
/// the program by its base name, and `python` and `python3` alike.
pub fn same_command(left: &str, right: &str) -> bool {
    comparable(left) == comparable(right)
}

/// Like [`same_command`], where a side may have lost its quotes, as in a four-line log's `cmd=`.
pub fn same_command_unquoted(left: &str, right: &str) -> bool {
    let flatten = |line: &str| {
        let mut words = comparable(line).join(&b' ');
        words.retain(|byte| !b"'\"\\".contains(byte));
        words
    };
    flatten(left) == flatten(right)
}

fn comparable(line: &str) -> Vec<Vec<u8>> {
    let unquoted = || line.split_whitespace().map(|word| Word { bytes: word.into(), redirection_at: None });
    let mut words = words(line).unwrap_or_else(|| unquoted().collect()).into_iter();
    let mut kept = Vec::new();
    while let Some(Word { mut bytes, redirection_at }) = words.next() {
        if let Some(at) = redirection_at {
            if bytes.ends_with(b">") || bytes.ends_with(b"<") {
                words.next();
            }
            bytes.truncate(at);
            if matches!(bytes[..], [] | [b'&' | b'0'..=b'9']) {
                continue;
            }
        }
        kept.push(bytes);
    }
    if let Some(program) = kept.first_mut() {
        *program = program_name(program).to_vec();
    }
    kept
}

fn program_name(path: &[u8]) -> &[u8] {
    let name = path.rsplit(|&byte| byte == b'/').next().unwrap_or(path);
    match name.strip_suffix(b".exe").unwrap_or(name) {
        b"python3" => b"python",
        name => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_words_survive_joining_and_splitting() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet = b"ab '\"\\$=\n\t\r\x01\xff\xc3\xa9<>7";
        for _ in 0..2000 {
            let word = |random: &mut fastrand::Rng| -> Vec<u8> {
                (0..random.usize(..6)).map(|_| *random.choice(alphabet).unwrap()).collect()
            };
            let words = vec![word(&mut random), word(&mut random)];
            let line = join(&words);
            assert!(!line.contains(char::is_control), "{line:?}");
            assert_eq!(split(&line), Some(words), "{line}");
        }
    }

    #[test]
    fn quoting_is_only_added_where_needed() {
        assert_eq!(join(["pytest", "--tb=short", "-k", "not slow"]), "pytest --tb=short -k 'not slow'");
        assert_eq!(join(["a=b", "a\nb"]), r"'a=b' $'a\nb'");
    }

    #[test]
    fn commands_compare_as_words() {
        for (left, right) in [
            ("python -m pytest -q > captured.txt 2>&1", "/tmp/venv/bin/python3  -m pytest -q"),
            ("pytest -k 'a b' >out 2> err <in", "pytest -k \"a b\" &>log"),
            ("pytest -q>out", "pytest -q"),
        ] {
            assert!(same_command(left, right), "{left} and {right}");
        }
        for (left, right) in [
            ("pytest -k 'a b'", "pytest -k a b"),
            ("pytest -k '>1'", "pytest -k '>2'"),
            ("python3.11 t.py", "python3.12 t.py"),
            ("pytest a/t.py", "pytest b/t.py"),
        ] {
            assert!(!same_command(left, right), "{left} and {right}");
        }
        assert!(same_command_unquoted("pytest -k 'a b'", "pytest -k a b"));
    }
}
