//! Secrets that only their surroundings give away.

use super::cursor::{Alphabet, Cursor, Match, Miss, require};
use super::token::is_phrase;

/// The value in `name = value`, where the cursor stands after the name.
pub(super) fn named(shortest: usize, mut cursor: Cursor<'_>) -> Match {
    skip_assignment(&mut cursor)?;
    let start = cursor.at;
    let value = cursor.take(Alphabet::Base64)?;
    require(value.len() >= shortest && !is_phrase(value))?;
    Ok(start..cursor.at)
}

/// The credential in an `Authorization` header, as HTTP, JSON or a program's dump of a map spells it.
pub(super) fn authorization(mut cursor: Cursor<'_>) -> Match {
    const SCHEMES: [&str; 7] = ["apikey", "basic", "bearer", "bot", "negotiate", "ntlm", "token"];
    skip_assignment(&mut cursor)?;
    let mut value = cursor.take(Alphabet::Token68)?;
    let has_scheme = SCHEMES.iter().any(|scheme| value.eq_ignore_ascii_case(scheme.as_bytes()));
    if has_scheme || (value.len() < 16 && cursor.peek()? == Some(b' ')) {
        cursor.take_while(|byte| byte == b' ')?;
        value = cursor.take(Alphabet::Token68)?;
    }
    let is_one_word = value.len() < 16 && value.iter().skip(1).all(u8::is_ascii_lowercase);
    // With no scheme, "authorization:" may well be the start of a sentence.
    let looks_generated = value.len() >= 20 && value.iter().any(u8::is_ascii_digit) && !is_phrase(value);
    require(if has_scheme { value.len() >= 8 && !is_one_word } else { looks_generated })?;
    require(!is_placeholder(value))?;
    Ok(cursor.at - value.len()..cursor.at)
}

fn skip_assignment(cursor: &mut Cursor<'_>) -> Match<()> {
    let between = cursor.take_while(|byte| b" \t\"'\\:=>[],".contains(&byte))?;
    let assigns = between.iter().any(|byte| b":=".contains(byte)) || between.windows(2).any(|it| it == b"',");
    require(assigns && !between.starts_with(b"::"))
}

/// The password in `scheme://user:password@host`, where the cursor stands after the slashes.
pub(super) fn url_password(mut cursor: Cursor<'_>) -> Match {
    let start = cursor.at;
    let authority = cursor.take_while(|byte| byte.is_ascii_graphic() && !b"/\\\"'`<>[]{}".contains(&byte))?;
    let colon = memchr::memchr(b':', authority).ok_or(Miss::No)?;
    let at_sign = memchr::memrchr(b'@', authority).filter(|&at_sign| at_sign > colon).ok_or(Miss::No)?;
    let (user, password, host) = (&authority[..colon], &authority[colon + 1..at_sign], &authority[at_sign..]);
    // In `host:8080?to=a@b` and `image:tag@sha256:...`, what looks like a password is none.
    let ends_host = |byte: &u8| b"?#,;".contains(byte);
    let digits = password.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_port = digits > 1 && password.get(digits).is_some_and(|byte| b"?,".contains(byte));
    require(!is_port && !user.iter().any(ends_host) && !host.starts_with(b"@sha256:"))?;
    require(!is_placeholder(password))?;
    Ok(start + colon + 1..start + at_sign)
}

/// Whether a value stands for a secret rather than being one.
fn is_placeholder(value: &[u8]) -> bool {
    const STAND_INS: [&str; 9] =
        ["%s", "masked", "pass", "passwd", "password", "pwd", "redacted", "token", "x-oauth-basic"];
    let name = value.strip_prefix(b"$").unwrap_or(value);
    let is_variable = name.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_')
        && (name.len() < value.len() || name.contains(&b'_'));
    is_variable
        || value.iter().all(|byte| b"*.".contains(byte))
        || (value.len() < 16 && value.iter().all(|byte| b"xX".contains(byte)))
        || value.get(..4).is_some_and(|start| start.eq_ignore_ascii_case(b"your") && is_phrase(value))
        || STAND_INS.iter().any(|word| value.eq_ignore_ascii_case(word.as_bytes()))
}

/// The dashes that precede a PEM block's `BEGIN`.
pub(super) const DASHES: &[u8] = b"-----";

/// A PEM block that holds a private key, where the cursor stands after `BEGIN `.
///
/// Its lines may be quoted, indented or prefixed by a test runner. If its end never comes, the match stops
/// with the key's digits, so that the rest of the output is kept.
pub(super) fn private_key(marker: usize, mut cursor: Cursor<'_>) -> Match {
    /// How far past the last of the key's digits its end line, or more digits, may be.
    const PATIENCE: usize = 256;
    let is_label = |byte: u8| byte == b' ' || Alphabet::Capitals.has(byte);
    require(cursor.text[..marker].ends_with(DASHES))?;
    let label = cursor.take_while(is_label)?;
    require(memchr::memmem::find(label, b"PRIVATE KEY").is_some() && cursor.eat(DASHES)?)?;
    let start = marker - DASHES.len();
    let ends_line = |cursor: &Cursor<'_>| Ok(matches!(cursor.peek()?, None | Some(b'\r' | b'\n' | b'\\')));
    // A first line in the middle of a sentence is only talk of a key, unless digits follow.
    let (mut is_key, mut end, mut lines_since) = (ends_line(&cursor)?, cursor.at, 0);
    while cursor.at - end < PATIENCE && lines_since <= 4 {
        if cursor.eat(b"-----END ")? {
            cursor.take_while(is_label)?;
            cursor.eat(DASHES)?;
            end = cursor.at;
            break;
        }
        let starts_line = cursor.behind().ends_with(b"\n");
        let digits = cursor.take(Alphabet::Base64)?;
        let is_next = cursor.at - digits.len() - end <= 2;
        let is_dense = digits.len() >= 48 || (digits.len() >= 16 && is_next);
        let is_last_line = starts_line && is_next && digits.len() % 4 == 0 && digits.ends_with(b"=");
        if (is_dense || is_last_line) && digits.iter().any(u8::is_ascii_alphanumeric) && !is_phrase(digits) {
            (is_key, end, lines_since) = (true, cursor.at, 0);
        } else if digits.is_empty() {
            let Some(byte) = cursor.peek()? else { break };
            lines_since += usize::from(byte == b'\n');
            cursor.at += 1;
        }
    }
    require(is_key)?;
    Ok(start..end)
}
