//! Which names say that their value is a secret, in text and in the environment.

use crate::secrets::cursor::{Cursor, Match, require};
use crate::secrets::words::{is_any_of, segments};
use crate::secrets::{MASK_START, scanner};

/// What a name calls its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::secrets) enum Role {
    /// Chosen by a person, so it can look like anything.
    Password,
    /// A token, key or secret, which a program generates.
    Token,
    /// The HTTP header.
    Authorization,
}

/// Words that make a key one that unlocks something.
#[rustfmt::skip]
const SECRET_KEYS: &[&str] = &[
    "access", "account", "admin", "api", "app", "application", "auth", "client", "encryption", "license", "master",
    "private", "secret", "service", "shared", "signing", "subscription",
];
/// Words that make a key or a token one that looks something up.
#[rustfmt::skip]
const LOOKUPS: &[&str] = &[
    "cache", "config", "continuation", "foreign", "idempotency", "next", "page", "pagination", "partition", "primary",
    "project", "pub", "public", "publishable", "request", "sort",
];
/// Last words that make a variable say something about a secret, as in `TOKEN_FILE`.
#[rustfmt::skip]
const ABOUT: &[&str] = &[
    "arn", "backend", "command", "dir", "enabled", "endpoint", "file", "header", "helper", "host", "id", "name",
    "path", "provider", "sock", "type", "uri", "url", "user", "username", "usr",
];

/// A name in text.
pub(super) struct Name<'a> {
    text: &'a [u8],
    /// What precedes the name on its line, as far as the scanner remembers.
    pub before: &'a [u8],
}

impl<'a> Name<'a> {
    /// The name whose last letters run from `marker` to the cursor. It may still end in a number.
    pub fn read(marker: usize, cursor: &mut Cursor<'a>) -> Match<Self> {
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
        cursor.take_up_to(2, |byte| byte.is_ascii_digit())?;
        require(!cursor.peek()?.as_ref().is_some_and(is_in_name))?;
        let remembered = &cursor.text[marker.saturating_sub(scanner::LOOK_BEHIND)..cursor.at];
        let line = &remembered[memchr::memrchr(b'\n', remembered).map_or(0, |end| end + 1)..];
        let (before, text) =
            line.split_at(line.iter().rposition(|it| !is_in_name(it)).map_or(0, |at| at + 1));
        // The last part of `a::token` or `arn:aws:…:secret:name` is given no value, and neither is a mask's kind.
        require(!before.ends_with(b":") || !(before.ends_with(b"::") || cursor.peek()? == Some(b':')))?;
        require(!before.ends_with(MASK_START.as_bytes()))?;
        Ok(Self { text, before })
    }

    pub fn role(&self) -> Option<Role> {
        let mut words = words_of(self.text);
        words.pop_if(|word| word.eq_ignore_ascii_case(b"base"));
        let last = words.pop()?;
        // In "API key" and `api.key`, the previous word is outside the name.
        let outside = || words_of(self.before.strip_suffix(b" ").or(self.before.strip_suffix(b"."))?).pop();
        let previous = words.pop().or_else(outside).unwrap_or_default();
        match role_of(last) {
            _ if words.iter().any(|word| is_any_of(word, &["public"])) => None,
            _ if is_any_of(last, &["key"]) => {
                let is_secret = is_any_of(previous, SECRET_KEYS)
                    || (self.is_vague_key() && !is_any_of(previous, LOOKUPS));
                is_secret.then_some(Role::Token)
            }
            // A compiler has passes and a test passes, but `DB_PASS` is a password.
            _ if is_any_of(last, &["pass"]) => {
                (self.is_in_capitals() || is_any_of(previous, &["db", "smtp"])).then_some(Role::Password)
            }
            Some(Role::Token) if is_any_of(previous, LOOKUPS) => None,
            role => role,
        }
    }

    pub fn is_in_capitals(&self) -> bool {
        !self.text.iter().any(u8::is_ascii_lowercase)
    }

    /// Whether this is a variable or a header like `STRIPE_KEY` or `x-functions-key`, which is often a secret.
    pub fn is_vague_key(&self) -> bool {
        match words_of(self.text)[..] {
            [ref first @ .., previous, last]
                if is_any_of(last, &["key"]) && !is_any_of(previous, SECRET_KEYS) =>
            {
                self.is_in_capitals() || first.first().is_some_and(|word| is_any_of(word, &["x"]))
            }
            _ => false,
        }
    }

    pub fn is_flag(&self) -> bool {
        self.text.starts_with(b"--") || self.text.starts_with(b"-D")
    }

    pub fn is_bearer(&self) -> bool {
        self.text.eq_ignore_ascii_case(b"bearer")
    }
}

/// Whether a key in a record, such as `apiKey`, says that its value is a secret.
pub fn is_secret_name(name: &str) -> bool {
    Name { text: name.as_bytes(), before: b"" }.role().is_some()
}

/// Whether an environment variable's name says that it holds a secret. This accepts more than
/// [`is_secret_name`], since an environment has few names and source code has many.
pub(in crate::secrets) fn is_secret_variable(name: &str) -> bool {
    let words = words_of(name.as_bytes());
    let says_secret = |(index, &word): (usize, &&[u8])| match word {
        _ if is_any_of(word, &["key"]) => index > 0 && !words.iter().any(|word| is_any_of(word, LOOKUPS)),
        _ if is_any_of(word, &["auth", "pass", "pat", "pw", "pwd"]) => index > 0 && index + 1 == words.len(),
        _ => role_of(word).is_some(),
    };
    words.iter().enumerate().any(says_secret) && !words.last().is_some_and(|word| is_any_of(word, ABOUT))
}

/// The words of a name, without its numbers and punctuation.
pub(in crate::secrets) fn words_of(name: &[u8]) -> Vec<&[u8]> {
    segments(name).map(|range| &name[range]).filter(|word| word[0].is_ascii_alphabetic()).collect()
}

/// The role of a word, which may have another glued to its front, as `PGPASSWORD` has.
fn role_of(word: &[u8]) -> Option<Role> {
    let ends_with = |endings: &[&str]| {
        endings
            .iter()
            .any(|it| word[word.len().saturating_sub(it.len())..].eq_ignore_ascii_case(it.as_bytes()))
    };
    if ends_with(&["passphrase", "passwd", "password"]) || is_any_of(word, &["psw", "pwd", "sshpass"]) {
        Some(Role::Password)
    } else if ends_with(&[
        "accesskey",
        "apikey",
        "credential",
        "credentials",
        "secret",
        "secretkey",
        "secrets",
        "token",
    ]) || is_any_of(word, &["auth", "bearer"])
    {
        Some(Role::Token)
    } else {
        ends_with(&["authorization"]).then_some(Role::Authorization)
    }
}
