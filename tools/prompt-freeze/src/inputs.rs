//! The prompt and the schema, each read once so that what is hashed is what is kept and sent.

use docket_cli::{Error, Input, PROMPT_LIMIT, Result};
use docket_core::digest::Sha256;
use docket_core::json;
use docket_core::text::{self, Encoding};

use crate::flags::Options;
use crate::record::{Frozen, Record};

docket_core::named_enum! {
    pub enum Part {
        Prompt = "prompt",
        Schema = "schema",
    }
}

impl Part {
    pub fn of(self, record: &Record) -> Option<&Frozen> {
        match self {
            Self::Prompt => record.prompt.as_ref(),
            Self::Schema => record.schema.as_ref(),
        }
    }
}

pub struct Content {
    pub part: Part,
    pub source: Input,
    pub bytes: Vec<u8>,
    pub hash: Sha256,
}

impl Content {
    pub fn read(part: Part, source: &Input) -> Result<Self> {
        let bytes = source.read(PROMPT_LIMIT)?;
        let hash = match part {
            Part::Prompt => prompt_hash(&bytes, source)?,
            Part::Schema => schema_hash(&bytes, source)?,
        };
        Ok(Self { part, source: source.clone(), bytes, hash })
    }
}

/// The inputs that the command line names.
pub struct Given {
    pub prompt: Option<Content>,
    pub schema: Option<Content>,
}

impl Given {
    pub fn read(options: &Options) -> Result<Self> {
        let read =
            |part, source: &Option<Input>| source.as_ref().map(|it| Content::read(part, it)).transpose();
        Ok(Self {
            prompt: read(Part::Prompt, &options.prompt)?,
            schema: read(Part::Schema, &options.schema)?,
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Content> {
        self.prompt.iter().chain(&self.schema)
    }

    pub fn get(&self, part: Part) -> Option<&Content> {
        self.iter().find(|content| content.part == part)
    }
}

fn prompt_hash(bytes: &[u8], source: &Input) -> Result<Sha256> {
    // `echo "$PROMPT"` prints a line even when the variable is not set.
    if text::decode(bytes).trim_start().is_empty() {
        return Err(Error::new(format!("the prompt is empty: {source}"))
            .hint("check whatever wrote it; if the text is lost, record --situation prompt-unavailable"));
    }
    Ok(Sha256::of(bytes))
}

fn schema_hash(bytes: &[u8], source: &Input) -> Result<Sha256> {
    let encoding = Encoding::of(bytes);
    let text = encoding.decode(bytes);
    // Every broken unit decodes to U+FFFD, which would give different files one hash.
    if matches!(encoding, Encoding::Utf16 { .. }) && encoding.encode(&text) != bytes {
        let place = json::Place::of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        return Err(Error::new(format!("{source}, {place}: a lone surrogate or half a unit of UTF-16"))
            .hint("save the schema as UTF-8"));
    }
    match json::parse(&text) {
        Ok(schema) => Ok(Sha256::of(schema.canonical())),
        Err(error) => Err(Error::new(format!("{source}, {error}")).hint(error.cause.remedy())),
    }
}
