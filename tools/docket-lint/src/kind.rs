//! The kinds of record, and what differs between them.

use std::path::Path;

use docket_cli::{Error, Result};
use docket_core::named_enum;

use crate::flags::Options;
use crate::rule::Rule;
use crate::source::Source;
use crate::{card, docket};

named_enum! {
    pub enum Kind {
        Docket = "docket",
        Card = "card",
    }
}

/// A value for `--get`, or why the record has none.
pub type Lookup = Result<String, String>;

impl Kind {
    pub fn of(source: &Source) -> Self {
        if card::is_card(&source.text) { Self::Card } else { Self::Docket }
    }

    /// Every rule that can stop this kind of record. Two kinds may share one.
    pub fn rules(self) -> &'static [&'static Rule] {
        match self {
            Self::Docket => docket::RULES,
            Self::Card => card::RULES,
        }
    }

    pub fn new_record(self, from: Option<&Path>) -> Result<String> {
        match self {
            Self::Docket => docket::new(from),
            Self::Card => card::new(from),
        }
    }

    pub fn get(self, source: &Source, key: &str) -> Result<Lookup> {
        match self {
            Self::Docket => docket::get(source, key),
            Self::Card => card::get(source, key),
        }
    }

    /// The first flag given that only this kind of record has a use for.
    pub fn own_flag(self, options: &Options) -> Option<&'static str> {
        let flags: &[(&str, bool)] = match self {
            Self::Docket => &[
                ("--log", options.log.is_some()),
                ("--wiki", options.wiki.is_some()),
                ("--prompt", options.prompt.is_some()),
                ("--hosts", options.hosts.is_some()),
                ("--verdict", options.verdict.is_some()),
                ("--close", options.close),
                ("--checkout-removed", options.checkout_removed),
            ],
            Self::Card => &[("--second-pass", options.second_pass.is_some())],
        };
        flags.iter().find_map(|&(flag, is_given)| is_given.then_some(flag))
    }

    pub fn refuse_foreign_flags(self, source: &Source, options: &Options) -> Result<()> {
        let mut others = Self::ALL.iter().filter(|&&other| other != self);
        match others.find_map(|other| Some((other, other.own_flag(options)?))) {
            Some((other, flag)) => {
                Err(Error::new(format!("{flag} is for a {other}, and {} is a {self}", source.name)))
            }
            None => Ok(()),
        }
    }
}
