//! `--hand-back`: setting `retry_allowed` to false, and leaving every other byte as it was.

use docket_cli::files::Locked;
use docket_cli::{Error, Input, RECORD_LIMIT, Result, Status, output};
use docket_core::json::Value;
use docket_core::text::Encoding;

use super::record;
use crate::kind::is_card;

/// A card is handed back whatever its rules say, since a stopped card is the usual one to hand back.
pub fn hand_back(input: &Input) -> Result<Status> {
    let path = input.path().ok_or_else(|| Error::usage("--hand-back edits a file, so it cannot take -"))?;
    let mut file = Locked::open(path)?;
    let bytes = file.read(RECORD_LIMIT)?;
    let encoding = Encoding::of(&bytes);
    let text = encoding.decode(&bytes);

    let root = is_card(&text).then(|| record::parse(&text, &input.to_string())).transpose()?;
    // A freeze has a `retry_allowed` too.
    let root = root
        .filter(|root| ["first_refusal", "harm_if_wrong", "stops"].iter().any(|key| root.get(key).is_some()));
    let root =
        root.ok_or_else(|| Error::new(format!("--hand-back is for a card, and {input} is not one")))?;
    let edited = with_retry_off(&text, &root);
    if edited != text {
        if encoding.encode(&text) != bytes {
            return Err(Error::new(format!("{input} mixes encodings, so an edit would change other bytes"))
                .hint("save it as UTF-8"));
        }
        file.replace(&encoding.encode(&edited))?;
    }
    output::print("handed back: retry_allowed is false\n").map(|()| Status::YES)
}

fn with_retry_off(text: &str, root: &Value<'_>) -> String {
    let mut edited = text.to_owned();
    match (root.get("retry_allowed"), root.as_object().and_then(<[_]>::last)) {
        (Some(value), _) => edited.replace_range(value.span.clone(), "false"),
        (None, Some(last)) => {
            let before = &text[..last.key_offset];
            let indent = &before[before.trim_end().len()..];
            edited.insert_str(last.value.span.end, &format!(",{indent}\"retry_allowed\": false"));
        }
        (None, None) => {}
    }
    edited
}
