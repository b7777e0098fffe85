//! The prompt and the schema, each read once so that what is hashed is what is kept and sent.

use docket_cli::{Error, Input, PROMPT_LIMIT, Result};
use docket_core::digest::Sha256;
use docket_core::json;
use docket_core::text::{self, Encoding};

use crate::flags::Options;
use crate::record::{Frozen, Record};
use crate::{copies, tools};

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
    /// For a schema that is an MCP server's reply, the hash of its tools alone.
    pub tools_hash: Option<Sha256>,
}

impl Content {
    pub fn read(part: Part, source: &Input) -> Result<Self> {
        let bytes = source.read(PROMPT_LIMIT)?;
        let (hash, tools_hash) = match part {
            Part::Prompt => (prompt_hash(&bytes, source)?, None),
            Part::Schema => schema_hashes(&bytes, source)?,
        };
        Ok(Self { part, source: source.clone(), bytes, hash, tools_hash })
    }

    /// Whether this is the input that `freeze` holds, or another reply of the same MCP server.
    pub fn matches(&self, frozen: &Frozen, freeze: &Input) -> bool {
        // A record need not have the second hash, since its copy can give it.
        let frozen_tools =
            || frozen.tools_hash.or_else(|| copies::intact(frozen, self.part, freeze)?.tools_hash);
        self.hash == frozen.hash || (self.tools_hash.is_some() && self.tools_hash == frozen_tools())
    }
}

impl Frozen {
    pub fn of(content: &Content) -> Self {
        Self { hash: content.hash, tools_hash: content.tools_hash, copy: None, path: None }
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

fn schema_hashes(bytes: &[u8], source: &Input) -> Result<(Sha256, Option<Sha256>)> {
    let encoding = Encoding::of(bytes);
    let text = encoding.decode(bytes);
    // Every broken unit decodes to U+FFFD, which would give different files one hash.
    if matches!(encoding, Encoding::Utf16 { .. }) && encoding.encode(&text) != bytes {
        let place = json::Place::of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        return Err(Error::new(format!("{source}, {place}: a lone surrogate or half a unit of UTF-16"))
            .hint("save the schema as UTF-8"));
    }
    match json::parse(&text) {
        Ok(schema) => {
            Ok((Sha256::of(schema.canonical()), tools::Reply::of(&schema).map(|reply| reply.hash())))
        }
        Err(error) => Err(Error::new(format!("{source}, {error}")).hint(error.cause.remedy())),
    }
}
