//! `--out`: making a freeze, or adding to one that holds the same inputs.

use std::path::Path;

use docket_cli::files::{self, Locked};
use docket_cli::{Input, RECORD_LIMIT, Result, Status, output};
use docket_core::text::for_terminal;

use crate::amend::amend;
use crate::flags::Options;
use crate::inputs::{Given, Part};
use crate::record::{Frozen, Record, Role, State};
use crate::refusal::Refusal;
use crate::situation::Situation;
use crate::{copies, diff, screen};

pub fn run(out: &Path, options: &Options) -> Result<Status> {
    let given = Given::read(options)?;
    let older = options.supersedes.as_ref().map(Record::read).transpose()?;
    let job = Job { out, options, given, older };
    let refusals = match job.create()? {
        Some(refusals) => refusals,
        None => job.update()?,
    };
    if !refusals.is_empty() {
        return Ok(refuse(&refusals));
    }
    if let Some(older) = job.older.filter(|older| older.state() == State::Allowed) {
        output::warn(format_args!("the superseded freeze, {}, still has its own send", older.id));
        output::hint("withdraw it by freezing its inputs over it again, without --allow-retry");
    }
    announce(out, options.allow_retry)
}

/// Says why a record was not written.
pub fn refuse(refusals: &[Refusal]) -> Status {
    refusals.iter().for_each(Refusal::print);
    output::note("nothing was written");
    Status::NO
}

/// Says that a record was written, in freeze_prompt.py's words.
pub fn announce(out: &Path, has_permit: bool) -> Result<Status> {
    let flag = if has_permit { "RETRY_FLAG_SET\n" } else { "" };
    output::print(format!("WROTE {}\n{flag}", for_terminal(&out.to_string_lossy())))?;
    Ok(Status::YES)
}

struct Job<'a> {
    out: &'a Path,
    options: &'a Options,
    given: Given,
    /// The freeze that `--supersedes` names.
    older: Option<Record>,
}

impl Job<'_> {
    /// Writes a new record unless it is refused. Gives nothing if there is a file there already.
    fn create(&self) -> Result<Option<Vec<Refusal>>> {
        if self.out.symlink_metadata().is_ok() {
            return Ok(None);
        }
        let mut record = self.new_record();
        let refusals = self.apply(&mut record, true);
        if !refusals.is_empty() {
            return Ok(Some(refusals));
        }
        // The copies go first, so that no record ever names one that is not there.
        self.keep_copies(&mut record)?;
        Ok(files::create(self.out, record.to_json().as_bytes(), files::SHARED)?.then(Vec::new))
    }

    fn update(&self) -> Result<Vec<Refusal>> {
        let mut file = Locked::open(self.out)?;
        let before = Record::parse(&file.read(RECORD_LIMIT)?, &self.out.display())
            .map_err(|error| error.hint("--out overwrites nothing else, so choose another name"))?;
        let mut record = before.clone();
        let mut refusals = self.differences(&before);
        if refusals.is_empty() {
            refusals = self.apply(&mut record, false);
        }
        if !refusals.is_empty() {
            return Ok(refusals);
        }
        self.keep_copies(&mut record)?;
        if record != before {
            file.replace(record.to_json().as_bytes())?;
        }
        self.remark_on(&before, &record);
        Ok(refusals)
    }

    fn new_record(&self) -> Record {
        let frozen = |part| self.given.get(part).map(Frozen::of);
        let mut record =
            Record { prompt: frozen(Part::Prompt), schema: frozen(Part::Schema), ..Record::default() };
        let mut detail = None;
        if let Some((older, file)) = self.older.as_ref().zip(self.options.supersedes.as_ref()) {
            let is_same = |part: Part| match (part.of(older), self.given.get(part)) {
                (Some(frozen), Some(given)) => given.matches(frozen, file),
                (frozen, given) => frozen.is_none() && given.is_none(),
            };
            let same_prompt = is_same(Part::Prompt);
            record.supersedes = Some(older.id.clone());
            record.new_experiment = !same_prompt || !is_same(Part::Schema);
            // A new id does not make a barred text sendable, nor one that has had all its sends.
            record.situation = older.situation.filter(|situation| match situation {
                Situation::WrongToolCall => same_prompt,
                Situation::Secrets => !record.new_experiment,
                _ => false,
            });
            record.earlier_sends = if record.new_experiment { 0 } else { older.sends() };
            let label = if record.new_experiment { "a new experiment" } else { "the same inputs" };
            detail = Some(format!("supersedes {}: {label}", older.id));
        }
        record.open(detail);
        record
    }

    fn apply(&self, record: &mut Record, is_new: bool) -> Vec<Refusal> {
        let allowed = [&record.allowed_secrets[..], &self.options.allowed_secrets].concat();
        let mut leaks = screen::inputs(self.given.iter());
        leaks.extend(screen::values(self.options));
        let roles = if is_new { &self.options.roles } else { &record.roles };
        match screen::refusal(leaks, &allowed, roles) {
            Some(refusal) => vec![refusal],
            None => amend(record, self.options, is_new),
        }
    }

    /// How the command line would make an existing freeze another one.
    fn differences(&self, record: &Record) -> Vec<Refusal> {
        let refuse = |reason: String| {
            let who = record.roles.who(Role::PromptOwner);
            let next_step =
                format!("{who} makes a new freeze, with --supersedes {} and a new --out", self.out.display());
            Refusal::new(format!("{reason}, and a freeze does not change"), record.situation, next_step)
        };
        let freeze = Input::File(self.out.into());
        let mut refusals = Vec::new();
        for &part in Part::ALL {
            let (frozen, given) = (part.of(record), self.given.get(part));
            let out = self.out.display();
            refusals.extend(match (frozen, given) {
                // Nobody should have to handle a secret again in order to report it.
                (_, None) if self.options.situation == Some(Situation::Secrets) => None,
                (None, None) => None,
                (Some(_), None) => Some(refuse(format!("{out} holds a {part} but there is no --{part}"))),
                (None, Some(_)) => Some(refuse(format!("{out} holds no {part}"))),
                (Some(frozen), Some(given)) => (!given.matches(frozen, &freeze)).then(|| {
                    let changes = diff::explain(frozen, given, &freeze);
                    refuse(format!("{out} holds another {part}")).with(changes)
                }),
            });
        }
        if self.older.as_ref().is_some_and(|older| record.supersedes.as_ref() != Some(&older.id)) {
            refusals.push(refuse(format!("{} is taken by {}", self.out.display(), record.id)));
        }
        refusals
    }

    /// Makes the copies that are missing, and records where the originals are.
    fn keep_copies(&self, record: &mut Record) -> Result<()> {
        if record.situation == Some(Situation::Secrets) {
            return Ok(());
        }
        let freeze = Input::File(self.out.into());
        for (frozen, content) in
            [(&mut record.prompt, &self.given.prompt), (&mut record.schema, &self.given.schema)]
        {
            let (Some(frozen), Some(content)) = (frozen, content) else { continue };
            // Another reply of the same MCP server matches, but is no copy.
            if content.hash == frozen.hash && !copies::path_of(frozen, &freeze).is_some_and(|it| it.exists())
            {
                frozen.copy = Some(copies::keep(content, self.out)?);
            }
            if copies::original_of(frozen, &freeze).is_none() {
                let path = content.source.path().and_then(|file| copies::relative_path(file, self.out));
                frozen.path = path.or(frozen.path.take());
            }
        }
        Ok(())
    }

    /// Says what `WROTE` alone would hide.
    fn remark_on(&self, before: &Record, after: &Record) {
        if before.state() == State::Allowed && after.state() != State::Allowed {
            output::warn("the retry was allowed, and is now withdrawn");
        } else if after.state() == State::Spent {
            output::warn(format_args!("{} stays spent", after.id));
        }
        if after.situation == Some(Situation::Secrets) {
            let freeze = Input::File(self.out.into());
            let kept = Part::ALL.iter().filter_map(|part| copies::path_of(part.of(after)?, &freeze));
            for path in kept.filter(|path| path.exists()) {
                output::warn(format_args!(
                    "{} still holds the text; include it in the review",
                    path.display()
                ));
            }
        }
    }
}
