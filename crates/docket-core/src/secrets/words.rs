//! Telling text that a person wrote from text that a program generated.

use std::ops::Range;

/// Default passwords of development databases, and other values that a variable holds in place of a secret.
#[rustfmt::skip]
const STOCK: &[&str] = &[
    "admin", "changeit", "changeme", "database", "default", "development", "disabled", "elastic", "example", "guest",
    "keycloak", "localhost", "localstack", "mariadb", "minioadmin", "mongo", "mongodb", "mysql", "oracle", "password",
    "postgres", "postgresql", "production", "rabbitmq", "redacted", "redis", "required", "root", "secret", "test",
    "testing", "undefined", "user",
];

pub(super) fn is_stock(value: &[u8]) -> bool {
    is_any_of(value, STOCK)
}

pub(super) fn is_any_of(word: &[u8], list: &[&str]) -> bool {
    list.iter().any(|listed| word.eq_ignore_ascii_case(listed.as_bytes()))
}

/// Whether a value stands for a secret rather than being one, like `$TOKEN`, `***` or `your-token-here`.
pub(super) fn is_placeholder(value: &[u8]) -> bool {
    #[rustfmt::skip]
    const STAND_INS: &[&str] = &[
        "%s", "false", "filtered", "hidden", "masked", "none", "null", "pass", "passwd", "password", "pwd",
        "redacted", "token", "true", "undefined", "x-oauth-basic",
    ];
    let is_name = |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_variable = match value {
        [b'$', name @ ..] => is_name(name) || is_words(name),
        name => is_name(name) && name.contains(&b'_'),
    };
    is_variable
        || value.iter().all(|byte| b"*.".contains(byte))
        || (value.len() < 16 && value.iter().all(|byte| b"xX".contains(byte)))
        || value.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"your") && is_phrase(value))
        || is_any_of(value, STAND_INS)
}

/// A Base64 secret can start with a slash too, but does not go on in lower-case words.
pub(super) fn is_path(value: &[u8]) -> bool {
    let Some(below) = [&b"/"[..], b"./", b"../", b"~/"].iter().find_map(|start| value.strip_prefix(*start))
    else {
        return matches!(value, [drive, b':', b'\\', ..] if drive.is_ascii_uppercase());
    };
    let top = below.split(|&byte| byte == b'/').next().unwrap_or_default();
    top == b"Users" || (top.len() > 2 && top.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'.' | b'_')))
}

/// Whether a token is of the sort that documentation shows, like `ghp_xxxx…` or AWS's `…EXAMPLE`.
pub(super) fn is_example(token: &[u8]) -> bool {
    let has = |text: &str| token.windows(text.len()).any(|it| it.eq_ignore_ascii_case(text.as_bytes()));
    has("example") || has("xxxxxxxx") || has("00000000000")
}

/// Whether this is several short words, like a test's name or `your-token-here`, which no issuer generates.
pub(super) fn is_phrase(text: &[u8]) -> bool {
    let is_short_word = |part: &[u8]| {
        let letters = &part[..part.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
        let in_one_case =
            letters.iter().skip(1).all(u8::is_ascii_lowercase) || letters.iter().all(u8::is_ascii_uppercase);
        part.len() < 16 && in_one_case && part[letters.len()..].iter().all(u8::is_ascii_digit)
    };
    let is_spelled = |part: &&[u8]| part.len() > 1 && part.iter().all(u8::is_ascii_alphabetic);
    parts(text).all(is_short_word) && parts(text).filter(is_spelled).count() >= 2
}

/// Whether this could as well name a folder or a test: it is only words, and too short for a passphrase.
pub(super) fn is_short_words(text: &[u8]) -> bool {
    text.len() < 16 && is_words(text)
}

/// Whether this is only words, perhaps with separators, like `postgres`, `dbPassword` or `correct horse`.
fn is_words(text: &[u8]) -> bool {
    let is_plain = |segment: &[u8]| match segment {
        [single] => is_separator(*single),
        [_, _] => segment.iter().all(u8::is_ascii_alphabetic),
        _ => is_word(segment),
    };
    segments(text).all(|range| is_plain(&text[range])) && segments(text).any(|range| is_word(&text[range]))
}

/// Whether this has a run of letters and digits that nobody would choose as a name.
pub(super) fn looks_generated(text: &[u8]) -> bool {
    // A name made of abbreviations is short, has no digits among its letters, and seldom changes case.
    let is_irregular = |part: &[u8]| {
        part.len() >= 14 || part.iter().any(u8::is_ascii_digit) || segments(part).count() * 3 > part.len()
    };
    parts(text).any(|part| part.len() >= 8 && is_irregular(part) && !is_mostly_words(part))
}

/// For each byte, whether it would be hard to guess. Words, separators and runs such as `1234` are easy.
pub(super) fn unpredictable(text: &[u8]) -> Vec<bool> {
    let mut flags: Vec<_> = text.iter().map(|&byte| !is_separator(byte)).collect();
    let mut start = 0;
    for part in parts(text) {
        if is_mostly_words(part) {
            for word in segments(part).filter(|range| is_word(&part[range.clone()])) {
                flags[start + word.start..start + word.end].fill(false);
            }
        }
        start += part.len() + 1;
    }
    for (index, three) in text.windows(3).enumerate() {
        let steps = [three[1].wrapping_sub(three[0]), three[2].wrapping_sub(three[1])];
        if steps == [0, 0] || steps == [1, 1] {
            flags[index + 1..index + 3].fill(false);
        }
    }
    flags
}

/// The words and numbers of a name, and each other byte alone: `X-APIKey2` is `X`, `-`, `API`, `Key` and `2`.
pub(super) fn segments(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let run =
            |from: usize, is_in: fn(&u8) -> bool| rest[from..].iter().take_while(|it| is_in(it)).count();
        let capitals = run(0, u8::is_ascii_uppercase);
        let length = match (capitals, run(capitals, u8::is_ascii_lowercase)) {
            (0, 0) => run(0, u8::is_ascii_digit).max(1),
            (0 | 1, small) | (_, small @ 0) => capitals + small,
            // The last capital starts the next word.
            _ => capitals - 1,
        };
        start += length;
        Some(start - length..start)
    })
}

fn parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric())
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || b"-_./:,\"".contains(&byte)
}

/// Whether a run of letters and digits reads as a name, like `oauth2ClientSecret`.
fn is_mostly_words(part: &[u8]) -> bool {
    let segments = || segments(part).map(|range| &part[range]);
    let in_words: usize = segments().filter(|segment| is_word(segment)).map(<[u8]>::len).sum();
    let numbers = segments().filter(|segment| segment[0].is_ascii_digit()).count();
    let letters = part.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
    // Random letters change case every other step, so long segments make up for abbreviations such as `HTTP`.
    let has_long_segments = segments().count() * 7 <= part.len() * 2;
    numbers <= 1 && in_words * 2 >= part.len() && (in_words * 4 >= letters * 3 || has_long_segments)
}

/// Whether a segment could be pronounced. A dictionary would not know the names in a project.
fn is_word(segment: &[u8]) -> bool {
    let is_in = |letters: &[u8], byte: &u8| letters.contains(&byte.to_ascii_lowercase());
    let is_vowel = |byte: &u8| is_in(b"aeiouy", byte);
    segment.len() >= 3
        && segment.iter().filter(|byte| is_vowel(byte)).count() * 6 >= segment.len()
        && segment.split(is_vowel).all(|run| run.iter().filter(|byte| !is_in(b"h", byte)).count() <= 4)
        && segment.iter().filter(|byte| is_in(b"jqxz", byte)).count() <= 1
}
