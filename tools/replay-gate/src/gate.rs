//! From the command line to the printed verdict.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::os::unix::ffi::OsStringExt;

use docket_cli::output::{self, Painter};
use docket_cli::{Context, Error, Result, Status, secrets};
use docket_core::secrets::MASK_START;
use docket_core::shell;
use docket_core::testlog::State;

use crate::checks::{Match, Mode, Question};
use crate::finding::Verdict;
use crate::flags::{Format, Job, Options};
use crate::noise::Sameness;
use crate::patch::{Accepted, Allowed, Trees};
use crate::render::{Report, github, json, markdown, text};
use crate::replay::{Base, Settings};
use crate::side::Side;
use crate::{hook, since, verdict};

pub fn run(options: Options, operands: Vec<OsString>) -> Result<Status> {
    let format =
        options.format.unwrap_or(if io::stdout().is_terminal() { Format::Text } else { Format::Json });
    let job = options.job()?;
    let question = question(&options)?;
    let settings = Settings { command: operands.clone(), ..options.settings.clone() };
    match (job, &operands[..]) {
        (Job::Show, [log]) => show(log, format),
        (Job::Show, _) => Err(Error::usage(format!("--show needs one log, not {}", operands.len()))),
        (Job::Compare, [first, second]) => compare(&question, [first, second], format),
        (Job::Compare, _) => Err(Error::usage(format!("two logs are needed, not {}", operands.len()))
            .hint("to judge a change by running its tests, use: replay-gate --since REV COMMAND")),
        (Job::Since(start), _) => judge_change(&question, start.as_os_str(), settings, format),
        (Job::Hook | Job::HookConfig(_), []) => {
            Err(Error::usage("the hook needs a test command, such as: pytest -q"))
        }
        (Job::Hook, _) => hook::run(&question, settings),
        (Job::HookConfig(assistant), _) => {
            hook::print_config(assistant, std::env::args_os().skip(1).collect())
        }
    }
}

fn question(options: &Options) -> Result<Question> {
    Ok(Question {
        mode: if options.fixed { Mode::Fixed } else { Mode::Reproduced },
        tests: options.tests.clone(),
        matching: options.matching.unwrap_or(Match::Reason),
        sameness: Sameness::new(&options.masks)?,
        allowed: Allowed::new(&options.allow)?,
        accepted: Accepted(options.accept.clone()),
        ignored: options.ignore.clone(),
        strict: options.strict,
    })
}

fn show(log: &OsStr, format: Format) -> Result<Status> {
    let side = Side::read(log)?;
    output::print(match format {
        Format::Json => json::side(&side),
        Format::Text => text::side(&side, Painter::for_stream(&io::stdout())),
        Format::Markdown => markdown::side(&side),
        Format::Github => {
            return Err(Error::usage("--format github annotates a verdict, so it cannot go with --show"));
        }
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
    let (first, second) = (first?, second?);
    let sides = [&first, &second];
    let trees = (question.mode == Mode::Fixed).then(|| Trees::between(&first, &second)).flatten();
    let judgement = verdict::judge(question, sides, trees.as_ref());
    print(&Report { judgement: &judgement, question, sides, trial: None }, format)
}

fn judge_change(question: &Question, start: &OsStr, settings: Settings, format: Format) -> Result<Status> {
    let here = std::env::current_dir().context(|| "cannot find the working folder".into())?;
    let base = Base::find(start, &here)?;
    let folder = here.strip_prefix(&base.root.path).map(Into::into).unwrap_or_default();
    let settings = with_defaults_of_log(Settings { folder, ..settings }, &base)?;
    match since::judge(question, &base, &settings)? {
        Some(trial) => print(&Report::of_trial(&trial, &base, question), format),
        None => Err(Error::new(format!("nothing has changed since {}", base.name))
            .hint("name the branch or commit that the change starts from, such as main or HEAD~1")),
    }
}

/// With no command, the runs are made as the log that `--since` names was.
fn with_defaults_of_log(mut settings: Settings, base: &Base) -> Result<Settings> {
    let record = base.record();
    settings.mask_env.clone_from(&record.masked_env);
    if !settings.command.is_empty() {
        return Ok(settings);
    }
    let header = base.log.as_ref().and_then(|log| log.reading.header());
    let header = header
        .ok_or_else(|| Error::usage("--since needs a test command after the revision, such as: pytest -q"))?;
    let words =
        shell::split(&header.cmd).filter(|words| !words.is_empty() && !header.cmd.contains(MASK_START));
    let words = words.ok_or_else(|| {
        Error::new(format!("cannot repeat the command of {}", base.name)).hint("give the command")
    })?;
    settings.command = words.into_iter().map(OsString::from_vec).collect();
    settings.folder = record.folder.as_ref().map(|folder| folder.as_ref().into()).unwrap_or_default();
    settings.timeout = settings.timeout.or(record.timeout.map(|limit| limit.as_secs_f64().to_string()));
    settings.clean_env |= record.clean_env;
    settings.keep.extend(record.kept_env.iter().cloned());
    Ok(settings)
}

fn print(report: &Report<'_>, format: Format) -> Result<Status> {
    output::print(match format {
        Format::Json => json::report(report),
        Format::Text => text::report(report, Painter::for_stream(&io::stdout())),
        Format::Markdown => markdown::report(report),
        Format::Github => github::report(report),
    })?;
    if !matches!(format, Format::Text | Format::Github) {
        output::note(secrets::mask(&report.judgement.headline()));
    }
    Ok(match report.judgement.verdict {
        verdict if verdict.is_yes() => Status::YES,
        Verdict::Inconclusive => Status::CANNOT_TELL,
        _ => Status::NO,
    })
}
