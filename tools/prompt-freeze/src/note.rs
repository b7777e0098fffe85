//! `--note`: the one sentence on what a send did differently.

use std::path::Path;

use docket_cli::files::Locked;
use docket_cli::secrets::mask;
use docket_cli::{RECORD_LIMIT, Result, Status};
use docket_core::text::shorten;

use crate::flags::Options;
use crate::freeze;
use crate::record::{NOTED, Record, Role};
use crate::refusal::Refusal;

/// How many characters of a note or a transport error are kept.
pub const LONGEST: usize = 1000;

pub fn run(freeze: &Path, sentence: &str, options: &Options) -> Result<Status> {
    let mut file = Locked::open(freeze)?;
    let mut record = Record::parse(&file.read(RECORD_LIMIT)?, &freeze.display())?;
    if record.sends() == 0 {
        let reason = format!("{} has not been sent, so there is nothing to compare", record.id);
        let next_step = format!("{} sends it, then adds the note", record.roles.who(Role::RetryOwner));
        return Ok(freeze::refuse(&[Refusal::of_send(reason, next_step)]));
    }
    add(&mut record, sentence, options);
    file.replace(record.to_json().as_bytes())?;
    freeze::announce(freeze, false)
}

/// Appends to the history, so that a later note never replaces an earlier one.
pub fn add(record: &mut Record, sentence: &str, options: &Options) {
    let author = options.caller.as_deref().map(|name| format!(" ({})", one_line(name)));
    record.log(NOTED, Some(one_line(sentence) + &author.unwrap_or_default()));
}

/// Free text as the record stores it. A client's error message often quotes its key, so it is masked first.
pub fn one_line(text: &str) -> String {
    shorten(&mask(text).split_whitespace().collect::<Vec<_>>().join(" "), LONGEST).into_owned()
}
