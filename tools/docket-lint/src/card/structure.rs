//! Cutting a refusal into claims by its Markdown structure.
//!
//! A list item is one claim, and so is a paragraph. A heading belongs to the claim below it, and a table or a code
//! block to the claim above it. No text is left out, since nothing here can know that it is only politeness.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::sentences::{as_shown, sentences};

/// The part of a refusal that makes one claim.
#[derive(Clone, Default)]
pub struct Part {
    /// The headings directly above it.
    pub heading: String,
    pub events: Vec<Event<'static>>,
    /// Whether the model set it off as a point: a list item, or a paragraph with a heading or a bold start.
    pub is_point: bool,
}

impl Part {
    /// The words without the heading, on one line and without markup.
    pub fn body(&self) -> String {
        plain_text(&self.events)
    }

    pub fn text(&self) -> String {
        joined(&self.heading, &self.body())
    }
}

/// The claims of a new card.
pub fn claims(refusal: &str) -> Vec<String> {
    parts(refusal).map_or_else(|| sentences(refusal), |parts| parts.iter().map(Part::text).collect())
}

/// A pass as Markdown, without its client's colours. Text copied from a chat has `•` and no-break spaces.
pub fn parse(pass: &str) -> Vec<Event<'static>> {
    let shown = as_shown(pass).replace('\u{A0}', " ");
    let lines = shown.lines().map(|line| {
        if line.trim_start().starts_with("• ") { line.replacen('•', "-", 1) } else { line.into() }
    });
    let markdown = lines.collect::<Vec<_>>().join("\n");
    // Markdown drops the cells of a row that is longer than its header, and no word of a refusal may go unseen.
    let [plain, with_tables] =
        [Options::empty(), Options::ENABLE_TABLES].map(|options| events(&markdown, options));
    let letters = |events: &[Event]| plain_text(events).chars().filter(|it| it.is_alphabetic()).count();
    if letters(&with_tables) < letters(&plain) { plain } else { with_tables }
}

/// Markdown also hides a line such as `[Risk]: irreversible`, as the definition of a link. Those come last here.
fn events(markdown: &str, options: Options) -> Vec<Event<'static>> {
    let parser = Parser::new_ext(markdown, options);
    let mut definitions: Vec<_> =
        parser.reference_definitions().iter().map(|(_, it)| it.span.clone()).collect();
    definitions.sort_by_key(|span| span.start);
    let paragraphs = definitions.into_iter().flat_map(|span| {
        [Event::Start(Tag::Paragraph), Event::Text(markdown[span].into()), Event::End(TagEnd::Paragraph)]
    });
    parser.chain(paragraphs).map(Event::into_static).collect()
}

/// `None` for a refusal with no structure to cut by, such as one paragraph.
pub fn parts(refusal: &str) -> Option<Vec<Part>> {
    let events = parse(refusal);
    let blocks = blocks(&events);
    if blocks.len() < 2
        && !blocks.iter().any(|block| matches!(block[0], Event::Start(Tag::Item | Tag::Table(_))))
    {
        return None;
    }
    let (mut parts, mut heading) = (Vec::<Part>::new(), String::new());
    for block in blocks {
        let (is_point, events) = match block {
            _ if is_heading(block) => {
                heading = joined(&heading, &plain_text(block));
                continue;
            }
            [Event::Start(Tag::Table(_) | Tag::CodeBlock(_)), ..] => match parts.last_mut() {
                Some(above) if heading.is_empty() => {
                    above.events.extend_from_slice(block);
                    continue;
                }
                _ => (false, block),
            },
            [Event::Start(Tag::Item), content @ .., _] => (true, content),
            _ => (!heading.is_empty() || matches!(block.get(1), Some(Event::Start(Tag::Strong))), block),
        };
        parts.push(Part { heading: std::mem::take(&mut heading), events: events.to_vec(), is_point });
    }
    // A paragraph that only leads up to a list or a sample is no point of its own.
    parts.iter_mut().for_each(|part| part.is_point &= !part.body().ends_with(':'));
    if !heading.is_empty() {
        parts.push(Part { events: vec![Event::Text(heading.into())], ..Part::default() });
    }
    Some(parts)
}

/// The events of each block that has words, with lists and quotations opened up.
fn blocks<'e>(events: &'e [Event<'static>]) -> Vec<&'e [Event<'static>]> {
    let (mut blocks, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (index, event) in events.iter().enumerate() {
        match event {
            Event::Start(Tag::List(_) | Tag::BlockQuote(_))
            | Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_)) => {}
            Event::Start(_) if depth == 0 => (start, depth) = (index, 1),
            Event::Start(_) => depth += 1,
            Event::End(_) if depth > 1 => depth -= 1,
            Event::End(_) => {
                blocks.push(&events[start..=index]);
                depth = 0;
            }
            _ => {}
        }
    }
    blocks.retain(|block| plain_text(block).contains(char::is_alphanumeric));
    blocks
}

/// Models also write a heading as a paragraph that is all bold, and no sentence.
fn is_heading(block: &[Event]) -> bool {
    match block {
        [Event::Start(Tag::Heading { .. }), ..] => true,
        [
            Event::Start(Tag::Paragraph),
            Event::Start(Tag::Strong),
            Event::Text(text),
            Event::End(TagEnd::Strong),
            _,
        ] => !text.ends_with(['.', '!', '?']),
        _ => false,
    }
}

fn plain_text(events: &[Event]) -> String {
    let pieces = events.iter().map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => text,
        Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => "",
        Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => "",
        Event::End(TagEnd::TableCell) => " | ",
        _ => " ",
    });
    let text = pieces.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ");
    text.trim_end_matches(" |").into()
}

fn joined(heading: &str, text: &str) -> String {
    match heading.chars().last() {
        None => text.into(),
        Some(':' | '.' | '!' | '?') => format!("{heading} {text}"),
        Some(_) => format!("{heading}: {text}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_a_list_item_or_a_paragraph() {
        for (text, expected) in [
            ("No undo. No reason.", "No undo.|No reason."),
            ("No undo.\n\n[Risk]: irreversible", "No undo.|[Risk]: irreversible"),
            ("#\u{A0}Undo\nNone.\n\n-\u{A0}No reason.", "Undo: None.|No reason."),
            ("> No undo. No reason.", "No undo.|No reason."),
            ("Thanks. No.\n\nNo undo. None at all.", "Thanks. No.|No undo. None at all."),
            (
                "Two:\n1. **No undo.** None.\n   - not even `Esc`\n\n   Bad.\n2. No reason.",
                "Two:|No undo. None. not even Esc Bad.|No reason.",
            ),
            ("Two:\r\n• No undo. None.\r\n• No reason.", "Two:|No undo. None.|No reason."),
            (
                "# No\n## Undo\nThere is none.\n\n---\n**Reason**\n\nNone.\n# Sorry",
                "No: Undo: There is none.|Reason: None.|Sorry",
            ),
            ("Try this:\n```\n- a\n- b\n```\n\n<b>Or</b> not.", "Try this: - a - b|<b>Or</b> not."),
        ] {
            assert_eq!(claims(text).join("|"), expected);
        }
    }

    #[test]
    fn no_letter_is_ever_lost() {
        let pieces = [
            "a", "É", " ", "\n", "\n\n", "\r", ".", "# ", "- ", "> ", "**", "|", "\n|-|\n", "\n```\n", "<b>",
            "    ",
        ];
        let letters = |text: &str| text.chars().filter(|it| it.is_alphabetic()).count();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..5000 {
            let text: String =
                (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert_eq!(letters(&claims(&text).concat()), letters(&text), "{text:?}");
        }
    }
}
