//! The docket as a wiki or pull-request page, which reads back as the same docket.

use docket_core::text::{for_markdown, markdown_code};

use super::record::Record;
use super::syntax::Key;
use crate::render::markdown;
use crate::report::Report;

pub fn markdown(record: &Record, report: &Report) -> String {
    let title = format!("# Retry docket {}", for_markdown(record.text(Key::DocketId)));
    let mut page = format!("{}\n\n{}", title.trim_end(), markdown::verdict(report));
    let differ_only_in_quotes = record.text(Key::Expected) == record.text(Key::Actual);
    for &key in Key::ALL {
        let mut fields: Vec<_> = record.fields().filter(|field| field.key == key).collect();
        // A page that showed only one of two values would pass where its docket does not.
        fields.extend(record.contradiction(key).map(|(_, second)| second));
        if fields.is_empty() && key.is_required() {
            page.push_str(&format!("- **{key}**:\n"));
        }
        for field in fields {
            // In a code span nothing is markup, a link or a mention.
            let quote = if field.quoted && differ_only_in_quotes { "\"" } else { "" };
            page.push_str(&format!("- **{key}**: {quote}{}{quote}\n", markdown_code(&field.value)));
        }
    }
    page
}
