//! Source files as tokens, and the tests that Rust and Python keep inside them.

mod inline;
mod lexer;
mod python;
mod rust;
#[cfg(test)]
mod tests;

use self::inline::Slot;
use self::lexer::Comments;

/// Languages are told apart only as far as their comments and strings differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    /// With `//` and `/* */` comments.
    CLike,
    /// With `#` comments.
    ShellLike,
    /// TOML, YAML and INI, which also have `#` comments.
    Settings,
}

impl Language {
    /// Whether a file's name says that it is a program's source, and not settings or data.
    pub fn is_code(path: &str) -> bool {
        Self::of(path).is_some_and(|language| language != Self::Settings)
    }

    /// `None` for data, and for a language that is not known here.
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "rs" => Self::Rust,
            "py" | "pyi" | "pyx" => Self::Python,
            "c" | "cc" | "cjs" | "cpp" | "cs" | "cts" | "cxx" | "dart" | "go" | "groovy" | "h" | "hpp"
            | "java" | "js" | "jsx" | "kt" | "kts" | "mjs" | "mts" | "php" | "scala" | "svelte" | "swift"
            | "ts" | "tsx" | "vue" | "zig" => Self::CLike,
            "bash" | "bats" | "ex" | "exs" | "jl" | "mk" | "pl" | "pm" | "R" | "rb" | "sh" | "zsh" => {
                Self::ShellLike
            }
            "cfg" | "ini" | "toml" | "yaml" | "yml" => Self::Settings,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// A string or character literal, with its quotes.
    Text,
    /// One character of punctuation.
    Symbol,
    /// A Rust doc comment. Other comments yield no token.
    Doc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The byte offset in the file.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The index just past the bracket that closes `tokens[open]`, or past that token if it opens none.
pub fn skip_group(tokens: &[Token<'_>], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token<'_>| {
        depth += token.nesting();
        depth <= 0
    };
    tokens.iter().skip(open).position(closes).map_or(tokens.len(), |length| open + length + 1)
}

/// A source file, divided into its code and the tests inside it.
pub struct SourceFile<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// In the order of the text.
    slots: Vec<Slot>,
}

impl<'a> SourceFile<'a> {
    /// Any text can be read. Rust that is not valid is read as if it were C, and has no tests inside.
    pub fn new(language: Language, text: &'a str) -> Self {
        let rust_tokens = (language == Language::Rust).then(|| rust::tokens(text)).flatten();
        let (slots, tokens) = match (language, rust_tokens) {
            (_, Some(tokens)) => (rust::slots(text, &tokens), tokens),
            (Language::Python, _) => {
                let tokens = lexer::tokens(text, Comments::Hash);
                (python::slots(text, &tokens), tokens)
            }
            (Language::ShellLike | Language::Settings, _) => {
                (Vec::new(), lexer::tokens(text, Comments::HashAfterSpace))
            }
            (Language::CLike | Language::Rust, _) => (Vec::new(), lexer::tokens(text, Comments::Slashes)),
        };
        Self { text, tokens, slots }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The tokens outside comments, documentation and inline tests.
    pub fn code(&self) -> Vec<Token<'a>> {
        let mut holes = self.slots.iter().map(|slot| &slot.range).peekable();
        let is_code = |token: &Token<'a>| {
            while holes.next_if(|hole| hole.end <= token.start).is_some() {}
            token.kind != Kind::Doc && !holes.peek().is_some_and(|hole| hole.contains(&token.start))
        };
        self.tokens.iter().copied().filter(is_code).collect()
    }

    /// Whether the two differ in nothing but comments, documentation, blank lines and inline tests.
    pub fn has_same_code(&self, other: &Self) -> bool {
        self.spaced_code().eq(other.spaced_code())
    }

    /// Each token of code, with the space before it and whether it starts a line. Both can have a meaning.
    fn spaced_code(&self) -> impl Iterator<Item = (bool, &str, &str)> {
        self.code().into_iter().map(|token| {
            let before = &self.text[..token.start];
            let unspaced = before.trim_end_matches([' ', '\t']);
            (unspaced.is_empty() || unspaced.ends_with('\n'), &before[unspaced.len()..], token.text)
        })
    }

    /// The number of the line that holds this byte offset, from 1.
    pub fn line_number(&self, offset: usize) -> usize {
        memchr::memchr_iter(b'\n', &self.text.as_bytes()[..offset]).count() + 1
    }
}
