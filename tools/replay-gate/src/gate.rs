//! From the command line to the printed verdict.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};

use docket_cli::output::{self, Painter};
use docket_cli::{Error, Result, Status};
use docket_core::secrets;
use docket_core::testlog::State;

use crate::checks::{Allowed, Match, Mode, Question};
use crate::finding::Verdict;
use crate::flags::{Format, Options};
use crate::noise::Sameness;
use crate::render::{json, markdown, text};
use crate::side::Side;
use crate::verdict;

pub fn run(options: Options, logs: Vec<OsString>) -> Result<Status> {
    let format =
        options.format.unwrap_or(if io::stdout().is_terminal() { Format::Text } else { Format::Json });
    match (&logs[..], options.show) {
        (_, true) if options.fixed => Err(Error::usage("--show reads one log, so it cannot go with --fixed")),
        ([log], true) => show(log, format),
        ([first, second], false) => compare(&question(options)?, [first, second], format),
        (_, true) => Err(Error::usage(format!("--show needs one log, not {}", logs.len()))),
        (_, false) => Err(Error::usage(format!("two logs are needed, not {}", logs.len()))),
    }
}

fn question(options: Options) -> Result<Question> {
    if !options.fixed && !options.allow.is_empty() {
        return Err(Error::usage("--allow limits a patch, so it needs --fixed"));
    }
    // An unset variable in a Makefile must not widen the question unseen.
    for (flag, values) in [("test", &options.tests), ("allow", &options.allow), ("mask", &options.masks)] {
        if values.iter().any(|value| value.trim().is_empty()) {
            return Err(Error::usage(format!("the value of --{flag} is empty")));
        }
    }
    Ok(Question {
        mode: if options.fixed { Mode::Fixed } else { Mode::Reproduced },
        tests: options.tests,
        matching: options.matching.unwrap_or(Match::Reason),
        sameness: Sameness::new(&options.masks)?,
        allowed: Allowed::new(&options.allow)?,
        ignored: options.ignore,
        strict: options.strict,
    })
}

fn show(log: &OsStr, format: Format) -> Result<Status> {
    let side = Side::read(log)?;
    output::print(match format {
        Format::Json => json::side(&side),
        Format::Text => text::side(&side, Painter::for_stream(&io::stdout())),
        Format::Markdown => markdown::side(&side),
    })?;
    let State::Unreadable(why) = &side.reading.state else { return Ok(Status::YES) };
    if format != Format::Text {
        output::note(format_args!("cannot tell from {}: {why}", side.name));
    }
    Ok(Status::CANNOT_TELL)
}

fn compare(question: &Question, [first, second]: [&OsStr; 2], format: Format) -> Result<Status> {
    let (first, second) = std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().spawn_scoped(scope, || Side::read(second));
        let first = Side::read(first);
        // A host that is out of threads reads one after the other.
        (first, worker.ok().and_then(|worker| worker.join().ok()).unwrap_or_else(|| Side::read(second)))
    });
    let (mut first, mut second) = (first?, second?);
    Side::align(&mut first, &mut second);
    let sides = [&first, &second];
    let judgement = verdict::judge(question, sides);
    output::print(match format {
        Format::Json => json::judgement(&judgement, question, sides),
        Format::Text => text::judgement(&judgement, sides, Painter::for_stream(&io::stdout())),
        Format::Markdown => markdown::judgement(&judgement, sides),
    })?;
    if format != Format::Text {
        output::note(secrets::mask(&judgement.headline()));
    }
    Ok(match judgement.verdict {
        Verdict::Reproduced | Verdict::Fixed => Status::YES,
        Verdict::Inconclusive => Status::CANNOT_TELL,
        _ => Status::NO,
    })
}
