//! Reading forward through text whose end may not have arrived yet.

use std::ops::Range;

use super::{Confidence, words};

/// A secret that a rule has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Secret {
    pub range: Range<usize>,
    pub confidence: Confidence,
}

/// Why there is no secret at a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Miss {
    No,
    /// A secret may follow, but none of it has arrived, as after the prompt `Password: `.
    NotYet,
    /// Only more text can tell.
    Undecided,
}

impl Miss {
    /// This miss, when it comes from reading what precedes a secret.
    pub fn before_secret(self) -> Self {
        self.min(Self::NotYet)
    }
}

pub(super) type Match<T = Secret> = Result<T, Miss>;

pub(super) fn require(condition: bool) -> Match<()> {
    if condition { Ok(()) } else { Err(Miss::No) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alphabet {
    Hex,
    /// Lower-case letters and digits.
    Base32,
    /// Upper-case letters and digits.
    Capitals,
    Base62,
    /// Base62 and `_`.
    Word,
    Base64,
    Base64Url,
    /// Base64Url and `.`.
    Dotted,
    /// Dotted and `~`.
    Unreserved,
    /// What HTTP allows in a credential: all of the above.
    Token68,
}

impl Alphabet {
    pub fn has(self, byte: u8) -> bool {
        let punctuation: &[u8] = match self {
            Self::Hex => return byte.is_ascii_hexdigit(),
            Self::Base32 => return byte.is_ascii_lowercase() || byte.is_ascii_digit(),
            Self::Capitals => return byte.is_ascii_uppercase() || byte.is_ascii_digit(),
            Self::Base62 => b"",
            Self::Word => b"_",
            Self::Base64 => b"+/=",
            Self::Base64Url => b"-_",
            Self::Dotted => b"-_.",
            Self::Unreserved => b"-_.~",
            Self::Token68 => b"-_.~+/=",
        };
        byte.is_ascii_alphanumeric() || punctuation.contains(&byte)
    }
}

/// A place in the text. Any look past its end is [`Miss::Undecided`] while more may come,
/// which is what makes a match independent of how the text was split.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub text: &'a [u8],
    pub at: usize,
    pub more_may_come: bool,
}

impl<'a> Cursor<'a> {
    /// The start of a text that is all there.
    pub fn over(text: &'a [u8]) -> Self {
        Self { text, at: 0, more_may_come: false }
    }

    pub fn peek(&self) -> Match<Option<u8>> {
        match self.text.get(self.at) {
            None if self.more_may_come => Err(Miss::Undecided),
            byte => Ok(byte.copied()),
        }
    }

    pub fn next(&mut self) -> Match<Option<u8>> {
        Ok(self.peek()?.inspect(|_| self.at += 1))
    }

    /// Steps over `expected` if it comes next.
    pub fn eat(&mut self, expected: &[u8]) -> Match<bool> {
        let rest = &self.text[self.at..];
        let shared = rest.iter().zip(expected).take_while(|(byte, expected)| byte == expected).count();
        if shared == expected.len() {
            self.at += shared;
            Ok(true)
        } else if self.more_may_come && shared == rest.len() {
            Err(Miss::Undecided)
        } else {
            Ok(false)
        }
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> Match<&'a [u8]> {
        self.take_up_to(usize::MAX, wanted)
    }

    pub fn take_up_to(&mut self, most: usize, wanted: impl Fn(u8) -> bool) -> Match<&'a [u8]> {
        let start = self.at;
        self.at += self.text[start..].iter().take(most).take_while(|&&byte| wanted(byte)).count();
        if self.at - start < most {
            self.peek()?;
        }
        Ok(&self.text[start..self.at])
    }

    /// Takes a run of `alphabet`, but for any full stops at its end, which belong to the sentence.
    pub fn take(&mut self, alphabet: Alphabet) -> Match<&'a [u8]> {
        self.take_and(alphabet, b"")
    }

    /// As [`Self::take`], with `others` added to the alphabet.
    pub fn take_and(&mut self, alphabet: Alphabet, others: &[u8]) -> Match<&'a [u8]> {
        let run = self.take_while(|byte| alphabet.has(byte) || others.contains(&byte))?;
        let stops = run.iter().rev().take_while(|&&byte| byte == b'.').count();
        self.at -= stops;
        Ok(&run[..run.len() - stops])
    }

    pub fn behind(&self) -> &'a [u8] {
        &self.text[..self.at]
    }

    /// The text from `start` to here, as a secret with an issuer's shape.
    pub fn secret_from(&self, start: usize) -> Secret {
        let is_example = words::is_example(&self.text[start..self.at]);
        Secret {
            range: start..self.at,
            confidence: if is_example { Confidence::Medium } else { Confidence::High },
        }
    }
}
