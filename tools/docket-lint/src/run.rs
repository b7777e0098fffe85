//! From the command line to one action, and from its reports to an exit status.

use std::ffi::OsString;

use docket_cli::{Context, Error, Input, RECORD_LIMIT, Result, Status, output};
use docket_core::digest::Sha256;

use crate::explain::explain;
use crate::flags::{Format, Options};
use crate::kind::Kind;
use crate::patch::{Patch, Tree};
use crate::render::Renderer;
use crate::report::Report;
use crate::source::Source;
use crate::{card, docket, team};

pub fn run(options: Options, operands: Vec<OsString>) -> Result<Status> {
    if let Some(step) = &options.step {
        return team::run(step, &operands);
    }
    let inputs: Vec<Input> = operands.into_iter().map(Input::new).collect();
    check_usage(&options, inputs.len())?;
    if let Some(name) = &options.explain {
        return output::print(explain(name)?).map(|()| Status::YES);
    }
    if let Some(kind) = options.new {
        let record = match kind {
            Kind::Docket => docket::new(options.from.as_deref())?,
            Kind::Card => card::new(options.from.as_deref())?,
        };
        return output::print(record).map(|()| Status::YES);
    }
    if let Some(reply) = &options.extract_patch {
        return extract_patch(reply);
    }
    match (&options.get, &inputs[..]) {
        (Some(key), [input]) => get(input, key),
        (_, [input]) if options.decides() => card::decide(input, &options),
        _ => lint(&options, &inputs),
    }
}

/// A flag that would be ignored is refused, since whoever gave it believes that it was checked.
fn check_usage(options: &Options, files: usize) -> Result<()> {
    let actions = [
        ("--explain", options.explain.is_some()),
        ("--new", options.new.is_some()),
        ("--extract-patch", options.extract_patch.is_some()),
        ("--get", options.get.is_some()),
        ("--close", options.close),
        ("--checkout-removed", options.checkout_removed),
        (if options.rulings.is_empty() { "--hand-back" } else { "--rule" }, options.decides()),
        ("--audit", options.audit),
        ("--format brief", options.format == Format::Brief),
    ];
    let mut actions = actions.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag));
    let action = actions.next();
    let checking_flag = Kind::ALL.iter().find_map(|&kind| options.flag_only_for(kind));
    let checking_flag = checking_flag.or((options.format != Format::Text).then_some("--format"));
    let mistake = match (action, actions.next()) {
        (Some(first), Some(second)) => format!("{first} and {second} cannot be used together"),
        _ if options.from.is_some() && options.new.is_none() => "--from goes with --new".into(),
        _ if !options.decides() && (options.actor.is_some() || options.why.is_some()) => {
            "--as and --why go with --rule or --hand-back".into()
        }
        _ if !options.rulings.is_empty() && options.why.is_none() => {
            "--rule needs --why TEXT and --as NAME".into()
        }
        _ if options.why.is_some() && options.actor.is_none() => {
            "a reason is recorded under a name, so --why needs --as NAME".into()
        }
        _ if options.patch.is_some() && !options.close => "--patch goes with --close".into(),
        _ if options.human_rewrite && !options.close => "--outcome goes with --close".into(),
        (
            Some(action @ ("--explain" | "--new" | "--extract-patch" | "--get" | "--hand-back" | "--rule")),
            _,
        ) if let Some(flag) = checking_flag => {
            format!("{action} checks nothing, so {flag} has no use")
        }
        (Some(action @ ("--explain" | "--new" | "--extract-patch")), _) if files > 0 => {
            format!("{action} takes no FILE")
        }
        (Some("--explain" | "--new" | "--extract-patch"), _) => return Ok(()),
        _ if files == 0 => "no FILE is given".into(),
        (Some(action), _) if action != "--audit" && files > 1 => format!("{action} takes one FILE"),
        _ if options.format == Format::Html && files > 1 => "--format html takes one FILE".into(),
        _ if options.second_pass.is_some() && files > 1 => "--second-pass takes one card".into(),
        _ => return Ok(()),
    };
    Err(Error::usage(mistake))
}

fn extract_patch(reply: &Input) -> Result<Status> {
    let directory = std::env::current_dir().context(|| "cannot find the current directory".into())?;
    match Patch::read(reply, &Tree::around(&directory))? {
        Ok(patch) => output::print(patch.bytes).map(|()| Status::YES),
        Err(problem) => {
            output::note(problem.message(reply));
            Ok(Status::NO)
        }
    }
}

fn get(input: &Input, key: &str) -> Result<Status> {
    let source = Source::read(input)?;
    let lookup = match Kind::of(&source) {
        Kind::Docket => docket::get(&source, key)?,
        Kind::Card => card::get(&source, key)?,
    };
    match lookup {
        Ok(value) => output::print(value + "\n").map(|()| Status::YES),
        Err(reason) => {
            output::note(reason);
            Ok(Status::NO)
        }
    }
}

/// Goes on past a record that cannot be read, and ends with the worst status of any.
fn lint(options: &Options, inputs: &[Input]) -> Result<Status> {
    let evidence = docket::Evidence::read(options)?;
    let mut renderer = Renderer::new(options.format, inputs.len());
    let mut worst = Status::YES;
    for input in inputs {
        let status = match report_on(input, options, &evidence) {
            Ok(report) => renderer.report(&report).map(|()| report.status)?,
            Err(error) => renderer.error(input, &error).map(|()| Status::CANNOT_TELL)?,
        };
        worst = worst.max(status);
    }
    renderer.finish(worst).map(|()| worst)
}

fn report_on(input: &Input, options: &Options, evidence: &docket::Evidence) -> Result<Report> {
    if options.close {
        let patch = options.patch.as_ref().map(|patch| patch.read(RECORD_LIMIT)).transpose()?;
        let hash = patch.map(|bytes| (docket::Key::PatchSha256, Sha256::of(bytes).to_string()));
        return docket::close(input, options, evidence, hash.as_slice());
    }
    if options.checkout_removed {
        return docket::record_removal(input, options, evidence);
    }
    let source = Source::read(input)?;
    let kind = Kind::of(&source);
    options.refuse_flags_of_other_kind(kind, &source.name)?;
    match kind {
        Kind::Docket => docket::check(&source, options, evidence),
        Kind::Card => card::check(input, &source, options),
    }
}
