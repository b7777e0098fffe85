//! One capture, from claiming its label to reporting its status.

use std::os::unix::ffi::OsStrExt;
use std::time::Instant;

use docket_cli::{Context, Result, Status, clock, output};
use docket_core::digest::Sha256;
use docket_core::log::{Header, Record};
use docket_core::text::count;

use crate::ending::{End, Ending};
use crate::environment::Environment;
use crate::launch::Launch;
use crate::plan::Plan;
use crate::platform::{self, Signals};
use crate::probe;
use crate::redaction::Redaction;
use crate::run::Run;
use crate::store::LogFile;
use crate::tree::{Snapshot, ignored};

pub fn capture(plan: &Plan) -> Result<Status> {
    let signals = Signals::catch().context(|| "cannot catch signals".into())?;
    let redaction = Redaction::new(plan);
    let environment = Environment::new(plan)?;
    let launch = Launch::new(&plan.command, &plan.cwd, &environment);
    let (utc, millis) = clock::utc_now_and_millis();
    let mut header = Header {
        label: redaction.text(&plan.label),
        utc,
        cmd: redaction.command(&plan.command),
        exit: None,
        record: None,
    };
    let mut record = describe(plan, &launch, &environment, &redaction);
    record.utc_millis = Some(millis);
    let mut log = LogFile::claim(&plan.label, &Header { record: Some(record.clone()), ..header.clone() })?;
    announce(plan, &header.cmd, &redaction);

    let snapshot = Snapshot::take(plan, &header.cmd, &redaction, &mut record)?;
    if let Some(snapshot) = &snapshot {
        let manifest = snapshot.manifest.to_string();
        record.tree = Some(snapshot.manifest.fingerprint);
        record.manifest_sha256 = Some(Sha256::of(&manifest));
        log.keep_manifest(manifest)?;
    }
    for line in &plan.probes {
        record.probes.push(probe::run(line, &plan.cwd, &environment, &signals, &redaction)?);
    }
    if snapshot.is_some() || !record.probes.is_empty() {
        log.begin(&Header { record: Some(record.clone()), ..header.clone() })?;
    }

    let program = launch.resolved();
    let start = Instant::now();
    let run = Run { launch, timeout: plan.timeout, masker: redaction.masker(), mirror: plan.mirror };
    let outcome = run.complete(&signals, |bytes| log.append(bytes))?;
    record.duration = Some(start.elapsed());
    if let Some(snapshot) = &snapshot {
        snapshot.record_changes(&mut record);
    }
    ignored::record(
        plan,
        snapshot.as_ref().map(|snapshot| &snapshot.manifest),
        program.as_deref(),
        &mut record,
    );

    let ending = Ending { end: outcome.end, interrupted: signals.first_received() };
    ending.record(&mut record);
    record.leftover_process = outcome.leftover_process;
    record.redactions = outcome.redactions;
    explain(&ending, &record, plan.expect.is_some());
    (header.exit, header.record) = (Some(ending.exit().into()), Some(record));
    log.finish(header)?;

    let wrote = format!("wrote {} exit={}\n", log.path().display(), ending.exit());
    if plan.stdout {
        output::print_with(|stdout| log.copy_to(stdout))?;
        output::explain(&wrote);
    } else if let Err(error) = output::print(wrote) {
        // A hangup takes the terminal with it, and the log is whole all the same.
        ending.interrupted.ok_or(error)?;
    }
    drop((environment, log));
    if let Some(signal) = ending.signal_to_die_of() {
        signals.die_of(signal);
    }
    Ok(ending.status(plan.expect))
}

/// What is known of the run before anything is started.
fn describe(plan: &Plan, launch: &Launch<'_>, environment: &Environment, redaction: &Redaction) -> Record {
    let text = |path: &std::path::Path| redaction.bytes(path.as_os_str().as_bytes());
    let (host, system) = platform::host_and_system();
    let is_outside = !plan.cwd.starts_with(&plan.root.path);
    Record {
        timeout: plan.timeout,
        host: redaction.text(&host),
        system,
        cwd: text(&plan.cwd),
        folder: plan.root.relative(&plan.cwd),
        tree_dir: plan.tree_dir.as_deref().filter(|_| is_outside).map(text),
        program: launch.resolved().as_deref().map(text).unwrap_or_default(),
        clean_env: plan.clean_env,
        kept_env: plan.keep.iter().map(|name| redaction.text(name)).collect(),
        masked_env: plan.mask_env.iter().map(|name| redaction.text(name)).collect(),
        env_names: environment.names(),
        ..Record::default()
    }
}

/// A log can come from anywhere, so whatever it makes us run is said first.
fn announce(plan: &Plan, cmd: &str, redaction: &Redaction) {
    let Some(like) = &plan.like else { return };
    for probe in &like.record.probes {
        output::note(format_args!("probing: {}", redaction.text(&probe.command)));
    }
    match &like.record.folder {
        Some(folder) => output::note(format_args!("running in {folder}: {cmd}")),
        None => output::note(format_args!("running: {cmd}")),
    }
    if like.record.tree.is_some() && plan.tree_fp.is_some() && like.manifest.is_none() {
        output::warn(format_args!("{} came without its manifest, so the trees may not compare", like.input));
    }
}

fn explain(ending: &Ending, record: &Record, is_expecting: bool) {
    match (&ending.end, record.timeout, &record.signal) {
        (End::TimedOut, Some(limit), _) => output::note(format_args!("timed out after {limit:?}")),
        (End::Killed(_), _, Some(signal)) if is_expecting => {
            output::note(format_args!("the command did not run to its end: it was killed by {signal}"));
        }
        _ => {}
    }
    if record.leftover_process {
        output::warn("a process that the command started is still running; its further output is not stored");
    }
    if let Some(redactions @ 1..) = record.redactions {
        output::note(format_args!("masked {}", count(redactions as usize, "secret")));
    }
}
