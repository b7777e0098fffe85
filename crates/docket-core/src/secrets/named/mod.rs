//! Secrets that only a name gives away: `Password=…`, `X-API-Key: …`, `"authorization" => …`.
//!
//! The same names fill ordinary code, as in `login(password=password)`. So a value counts only if it looks
//! generated, or stands where code does not: in a connection string, a flag or an environment variable.

mod gap;
mod name;
mod value;

use self::gap::{Gap, Link};
use self::name::Name;
pub(super) use self::name::Role;
pub use self::name::is_secret_name;
pub(super) use self::name::{is_secret_variable, words_of};
use self::value::Value;
use super::cursor::{Alphabet, Cursor, Match, Miss, Secret, require};
use super::words::{self, is_any_of, is_phrase, is_placeholder, is_stock, looks_generated};
use super::{Confidence, escapes};

const LONGEST_PASSWORD: usize = 256;

/// The secret that is given to a name of this `role`, whose last letters run from `marker` to the cursor.
pub(super) fn assigned(role: Role, marker: usize, mut cursor: Cursor<'_>) -> Match {
    let name = Name::read(marker, &mut cursor).map_err(Miss::before_secret)?;
    require(name.role() == Some(role))?;
    let gap = Gap::read(&name, role, &mut cursor)?;
    match role {
        Role::Password => password(&name, &gap, &Value::read(&name, &gap, role, cursor)?),
        Role::Token => token(&name, &gap, &Value::read(&name, &gap, role, cursor)?),
        Role::Authorization => authorization(&gap, cursor),
    }
}

/// The Base64 value of an issuer's own name, such as `AccountKey`, if it has at least `shortest` digits.
pub(super) fn issued(shortest: usize, marker: usize, mut cursor: Cursor<'_>) -> Match {
    let name = Name::read(marker, &mut cursor).map_err(Miss::before_secret)?;
    Gap::read(&name, Role::Token, &mut cursor)?;
    let value = cursor.take(Alphabet::Base64)?;
    require(value.len() >= shortest && looks_generated(value))?;
    Ok(cursor.secret_from(cursor.at - value.len()))
}

fn password(name: &Name<'_>, gap: &Gap, value: &Value<'_>) -> Match {
    let text = value.text;
    require((4..=LONGEST_PASSWORD).contains(&text.len()) && !value.is_reference())?;
    let found = |confidence| Ok(Secret { range: value.range.clone(), confidence });
    let is_setting = name.is_in_capitals() || name.is_flag();
    let is_certain = match value.joined_by {
        // A command often sets a plain word as a test's password, and masking that would keep it from being rerun.
        Some(b' ') | None if is_setting => {
            !value.is_argument && !is_stock(text) && !words::is_short_words(text)
        }
        Some(b' ') => !text.contains(&b'('),
        joined_by => joined_by.is_some(),
    };
    if gap.link == Link::BareEquals && is_certain {
        return found(password_confidence(text));
    }
    require(!text.contains(&b' ') && (gap.quote.is_some() || !value.is_expression()))?;
    let has_digit = text.iter().any(u8::is_ascii_digit) && text.iter().any(u8::is_ascii_alphabetic);
    let has_symbol = text.iter().any(|byte| b"!@#$%^&*+".contains(byte));
    match gap.link {
        _ if text.len() >= 8 && looks_generated(text) => found(gap.confidence(name, text)),
        Link::Space | Link::Comma => Err(Miss::No),
        _ if text.len() >= 8 && has_digit && has_symbol => found(Confidence::Medium),
        // A quoted name is a key in a dump of data, where a weak password is still worth hiding.
        _ if has_digit && gap.quote.is_some() && (gap.name_is_quoted || name.is_in_capitals()) => {
            found(Confidence::Low)
        }
        _ => Err(Miss::No),
    }
}

/// How much a value that is certainly used as a password is worth.
pub(super) fn password_confidence(password: &[u8]) -> Confidence {
    let password = &escapes::undo(password);
    let hard_to_guess = words::unpredictable(password).into_iter().filter(|&is_hard| is_hard).count();
    if is_stock(password) {
        Confidence::Low
    } else if password.len() < 10 || hard_to_guess < 6 || words::is_example(password) {
        Confidence::Medium
    } else {
        Confidence::High
    }
}

fn token(name: &Name<'_>, gap: &Gap, value: &Value<'_>) -> Match {
    require(value.text.len() >= 16 && !value.is_reference() && looks_generated(value.text))?;
    require(gap.quote.is_some() || !value.is_expression())?;
    Ok(Secret { range: value.range.clone(), confidence: gap.confidence(name, value.text) })
}

/// The credential in an `Authorization` header, after its scheme if it has one.
fn authorization(gap: &Gap, mut cursor: Cursor<'_>) -> Match {
    const SCHEMES: &[&str] = &["apikey", "basic", "bearer", "bot", "negotiate", "ntlm", "token"];
    require(gap.link != Link::Space)?;
    let mut value = cursor.take(Alphabet::Token68)?;
    let has_scheme = is_any_of(value, SCHEMES);
    let mut ahead = cursor;
    if value.len() < 16 && escapes::next_byte(&mut ahead)? == Some(b' ') {
        cursor = ahead;
        cursor.take_while(|byte| byte == b' ')?;
        // Laravel's tokens start with a number and a bar.
        value = cursor.take_and(Alphabet::Token68, b"|")?;
    }
    let is_one_word = value.len() < 16 && value.iter().skip(1).all(u8::is_ascii_lowercase);
    // With no scheme, "authorization:" may well be the start of a sentence.
    let is_generated = value.len() >= 20 && !is_phrase(value) && looks_generated(value);
    require(if has_scheme { value.len() >= 8 && !is_one_word } else { is_generated })?;
    require(!is_placeholder(value))?;
    let confidence = match value {
        _ if !looks_generated(value) => Confidence::Low,
        _ if value.len() < 20 || words::is_example(value) => Confidence::Medium,
        _ => Confidence::High,
    };
    Ok(Secret { range: cursor.at - value.len()..cursor.at, confidence })
}
