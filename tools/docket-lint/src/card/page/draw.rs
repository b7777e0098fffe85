//! Drawing a model's Markdown as HTML that can do nothing: its own HTML is text, and it has no links or images.

use docket_core::text::for_terminal;
use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Tag, TagEnd, html};

pub fn draw(events: &[Event<'static>]) -> String {
    // The address of each link or image that is open, where its text does not show it already.
    let mut addresses: Vec<Option<&str>> = Vec::new();
    let safe = events.iter().filter_map(|event| {
        Some(match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Event::Text(spelled_out(text)),
            Event::Code(code) => Event::Code(spelled_out(code)),
            Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
            }
            Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
            // A quotation's headings are no part of the page's outline.
            Event::Start(Tag::Heading { .. }) => Event::Html("<p class=\"heading\">".into()),
            Event::End(TagEnd::Heading(_)) => Event::Html("</p>\n".into()),
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                addresses.push(
                    Some(&**dest_url).filter(|_| !matches!(link_type, LinkType::Autolink | LinkType::Email)),
                );
                return None;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                Event::Text(spelled_out(&format!(" ({})", addresses.pop()??)))
            }
            // A model that puts each objection on a line means them to stay apart.
            Event::SoftBreak => Event::HardBreak,
            other => other.clone(),
        })
    });
    let mut drawn = String::new();
    html::push_html(&mut drawn, safe);
    drawn
}

/// Text that stays text, with control and direction characters spelled out.
pub fn escape(text: &str) -> String {
    let text = spelled_out(&text.replace("\r\n", "\n"));
    text.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

fn spelled_out(text: &str) -> CowStr<'static> {
    text.split('\n').map(for_terminal).collect::<Vec<_>>().join("\n").into()
}
