//! Finding the tests in a Rust file: items that exist only under `cargo test`, and examples in doc comments.

use std::ops::Range;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::inline::{Keys, Slot, SlotKind};
use super::{Kind, Token, skip_group};

/// Modules that are nested deeper are not looked into, which bounds the recursion.
const DEEPEST_MODULE: usize = 32;

/// `None` if the text is not valid Rust.
pub(super) fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let code = text.trim_start_matches('\u{FEFF}');
    let offset = text.len() - code.len();
    let token =
        |kind, range: Range<usize>| Some(Token { kind, start: offset + range.start, text: code.get(range)? });
    let mut tokens: Vec<Token<'_>> = Vec::new();
    // The groups that are open, each with its remaining trees and its closing bracket.
    let mut open = vec![(code.parse::<TokenStream>().ok()?.into_iter(), None)];
    while let Some((trees, closing)) = open.last_mut() {
        let Some(tree) = trees.next() else {
            tokens.extend(closing.take());
            open.pop();
            continue;
        };
        let whole = token(Kind::Doc, tree.span().byte_range())?;
        let kind = match tree {
            // A doc comment comes as the several trees of an attribute, each with the span of the whole comment.
            _ if tokens.last() == Some(&whole) => continue,
            _ if whole.text.starts_with("//") || whole.text.starts_with("/*") => Kind::Doc,
            TokenTree::Group(group) if group.delimiter() != Delimiter::None => {
                tokens.push(token(Kind::Symbol, group.span_open().byte_range())?);
                open.push((group.stream().into_iter(), token(Kind::Symbol, group.span_close().byte_range())));
                continue;
            }
            TokenTree::Ident(_) => Kind::Word,
            TokenTree::Literal(_) if whole.text.starts_with(|first: char| first.is_ascii_digit()) => {
                Kind::Number
            }
            TokenTree::Literal(_) => Kind::Text,
            TokenTree::Punct(_) | TokenTree::Group(_) => Kind::Symbol,
        };
        tokens.push(Token { kind, ..whole });
    }
    Some(tokens)
}

pub(super) fn slots(text: &str, tokens: &[Token<'_>]) -> Vec<Slot> {
    let mut outline = Outline::default();
    let start = text.len() - text.trim_start_matches('\u{FEFF}').len();
    outline.module("", tokens, start..text.len(), 0);
    outline.slots
}

#[derive(Default)]
struct Outline {
    slots: Vec<Slot>,
    keys: Keys,
}

impl Outline {
    /// Adds the slots of a file, or of the inside of a `mod`, `impl` or `trait`, which covers the bytes `extent`.
    fn module(&mut self, key: &str, mut tokens: &[Token<'_>], extent: Range<usize>, depth: usize) {
        let header;
        (header, tokens) = tokens.split_at(attributes_length(tokens, Style::Inner));
        let end_key = format!("{key}/end");
        if has_test_attribute(header) {
            self.test_items(end_key, key, &[header, tokens].concat(), extent.end);
            return;
        }
        self.documentation(format!("{key}/inner docs"), header, extent.start);

        // The test items since the last item of code.
        let mut tests: Vec<Token<'_>> = Vec::new();
        while let Some(first) = tokens.first() {
            let item;
            (item, tokens) = tokens.split_at(item_length(tokens));
            let (attributes, declaration) = item.split_at(attributes_length(item, Style::Outer));
            if has_test_attribute(attributes) {
                tests.extend(item);
                continue;
            }
            let item_key = self.keys.unique(format!("{key}/{}", name_of(declaration)));
            self.test_items(format!("{item_key}/before"), key, &std::mem::take(&mut tests), first.start);
            self.documentation(format!("{item_key}/docs"), attributes, first.start);
            if let Some([open, inside @ .., close]) =
                body_of_module(declaration).filter(|_| depth < DEEPEST_MODULE)
            {
                self.module(&item_key, inside, open.end()..close.start, depth + 1);
            }
        }
        self.test_items(end_key, key, &tests, extent.end);
    }

    /// `offset` is where the slot is if there are no `tokens`.
    fn test_items(&mut self, key: String, module: &str, tokens: &[Token<'_>], offset: usize) {
        let words = tokens.iter().filter(|token| token.kind != Kind::Doc).map(|token| token.text.into());
        let kind = SlotKind::Items { module: module.into() };
        self.slots.push(Slot { key, range: extent_of(tokens, offset), tests: words.collect(), kind });
    }

    fn documentation(&mut self, key: String, attributes: &[Token<'_>], offset: usize) {
        let comments: Vec<_> = attributes.iter().copied().filter(|token| token.kind == Kind::Doc).collect();
        let kind = SlotKind::Documentation { separator: "\n".into(), blank: "" };
        self.slots.push(Slot { key, range: extent_of(&comments, offset), tests: examples(&comments), kind });
    }
}

fn extent_of(tokens: &[Token<'_>], offset: usize) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(offset..offset, |(first, last)| first.start..last.end())
}

/// Whether an attribute or a doc comment applies to what follows it, or to what holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Outer,
    Inner,
}

/// How many tokens the attributes and doc comments at the start take.
fn attributes_length(tokens: &[Token<'_>], style: Style) -> usize {
    let mut at = 0;
    loop {
        at = match (&tokens[at..], style) {
            ([doc, ..], _)
                if doc.kind == Kind::Doc && doc.text[2..].starts_with('!') == (style == Style::Inner) =>
            {
                at + 1
            }
            ([Token { text: "#", .. }, Token { text: "[", .. }, ..], Style::Outer) => {
                skip_group(tokens, at + 1)
            }
            ([Token { text: "#", .. }, Token { text: "!", .. }, ..], Style::Inner) => {
                skip_group(tokens, at + 2)
            }
            _ => return at,
        };
    }
}

/// An item ends with a `;`, or with a block that does not go on as an expression.
fn item_length(tokens: &[Token<'_>]) -> usize {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at = skip_group(tokens, at);
        let goes_on = tokens.get(at).is_some_and(|next| matches!(next.text, ";" | "." | "else" | ">" | ","));
        if token.text == ";" || (token.text == "{" && !goes_on) {
            break;
        }
    }
    at
}

/// `#[test]`, `#[tokio::test]`, `#[cfg(test)]` and `#[cfg(all(test, unix))]` are, and `#[cfg(any(test, unix))]` is not.
fn has_test_attribute(attributes: &[Token<'_>]) -> bool {
    attributes.split(|token| token.text == "#").any(|attribute| {
        let words: Vec<_> =
            attribute.iter().map(|token| token.text).skip_while(|word| *word != "[").collect();
        let is_test = |word: &str| matches!(word, "test" | "doctest");
        match words[..] {
            ["[", "cfg", "(", "all", "(", ref conditions @ ..] => {
                conditions.first().is_some_and(|first| is_test(first))
                    || conditions.windows(2).any(|pair| pair[0] == "," && is_test(pair[1]))
            }
            ["[", "cfg", "(", condition, ")", ..] => is_test(condition),
            _ => {
                let name = words.iter().skip(1).take_while(|word| !matches!(**word, "(" | "]" | "=")).last();
                name.is_some_and(|name| matches!(*name, "test" | "rstest" | "test_case" | "bench"))
            }
        }
    })
}

/// What an item is known by in another version of the file: `fn fee`, or all of `impl Display for Fee`.
fn name_of(declaration: &[Token<'_>]) -> String {
    const KEYWORDS: &[&str] = &["fn", "struct", "enum", "union", "trait", "type", "mod"];
    let heading =
        declaration.iter().map(|token| token.text).take_while(|word| !matches!(*word, "{" | "=" | ";"));
    let heading: Vec<_> = heading.collect();
    match heading.windows(2).find(|pair| KEYWORDS.contains(&pair[0])) {
        Some(pair) => pair.join(" "),
        None => heading.join(" "),
    }
}

/// The block of a `mod`, `impl` or `trait`, with its braces.
fn body_of_module<'a, 'b>(declaration: &'a [Token<'b>]) -> Option<&'a [Token<'b>]> {
    let open = declaration.iter().position(|token| token.text == "{")?;
    let keyword = declaration[..open]
        .iter()
        .find(|token| matches!(token.text, "mod" | "impl" | "trait" | "fn" | "="))?;
    (!matches!(keyword.text, "fn" | "=")).then(|| &declaration[open..skip_group(declaration, open)])
}

/// The lines of the code blocks in doc comments, with the opening fences, which can say `no_run` or `ignore`.
fn examples(comments: &[Token<'_>]) -> Vec<String> {
    let lines = comments.iter().flat_map(|comment| comment.text[3..].split('\n'));
    let (mut examples, mut fence, mut may_start_indented_block) = (Vec::new(), None, true);
    for line in lines {
        let words = line.trim().trim_start_matches("* ");
        let is_fence = words.starts_with("```") || words.starts_with("~~~");
        let is_indented_code = may_start_indented_block && line.starts_with("     ");
        if is_fence {
            fence = fence.xor(Some(words));
        }
        if fence.map_or(is_indented_code, |opening| !opening.ends_with("text")) && !words.is_empty() {
            examples.push(words.into());
        }
        may_start_indented_block = is_indented_code || words.is_empty();
    }
    examples
}
