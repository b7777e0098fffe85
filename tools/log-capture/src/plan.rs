//! What to run and record: the command line, filled in from the log that `--like` names.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::IsTerminal;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::time::Duration;

use docket_cli::tree::{Root, TreeFp};
use docket_cli::{Context, Error, Result, output};
use docket_core::log::Record;
use docket_core::manifest::TreePath;
use docket_core::secrets::MASK_START;
use docket_core::shell;

use crate::flags::{Expect, Options};
use crate::stored::StoredLog;

pub struct Plan {
    pub label: String,
    /// Never empty.
    pub command: Vec<OsString>,
    pub like: Option<StoredLog>,
    pub root: Root,
    /// Where the command runs.
    pub cwd: PathBuf,
    /// `None` if the tree goes unrecorded.
    pub tree_fp: Option<TreeFp>,
    /// The tree that was asked for by name, and so must be recorded.
    pub tree_dir: Option<PathBuf>,
    pub records_packages: bool,
    pub expect: Option<Expect>,
    pub timeout: Option<Duration>,
    pub clean_env: bool,
    pub keep: Vec<String>,
    pub mask_env: Vec<String>,
    pub redact: bool,
    pub locks: Vec<TreePath>,
    pub probes: Vec<String>,
    pub stdout: bool,
    pub mirror: bool,
}

impl Plan {
    pub fn new(options: Options, operands: Vec<OsString>) -> Result<Self> {
        let mut operands = operands.into_iter();
        let label = label(operands.next().ok_or_else(|| Error::usage("a label and a command are needed"))?)?;
        let given: Vec<_> = operands.collect();
        refuse_conflicts(&options, &label, &given)?;
        let like = options.like.as_deref().map(StoredLog::open).transpose()?;
        let nothing = Record::default();
        let earlier = like.as_ref().map_or(&nothing, |log| &log.record);

        let here = std::env::current_dir().context(|| "cannot find the working folder".into())?;
        let tree_dir = options.tree.or_else(|| earlier.tree_dir.as_ref().map(PathBuf::from));
        let tree_dir = tree_dir.filter(|_| !options.no_tree);
        let root = match (&tree_dir, &like) {
            (Some(folder), _) => Root::named(folder)?,
            (None, Some(log)) => Root::of_copy(log.manifest.as_ref(), &here),
            (None, None) => Root::around(&here),
        };
        let wants_tree = if like.is_some() { earlier.tree.is_some() } else { root.has_git };
        let tree_fp = match &tree_dir {
            Some(_) => Some(TreeFp::required("--tree")?),
            None => (wants_tree && !options.no_tree).then(TreeFp::find).flatten(),
        };
        let clean_env = options.clean_env || earlier.clean_env;
        if !options.keep.is_empty() && !clean_env {
            return Err(Error::usage("--keep needs --clean-env; without it, every variable is kept"));
        }
        let timeout = options.timeout.as_deref().map(duration).transpose()?.or(earlier.timeout);
        let earlier_probes: Vec<_> = earlier.probes.iter().map(|probe| probe.command.clone()).collect();
        Ok(Self {
            label,
            command: like.as_ref().map_or(Ok(given), command_of)?,
            cwd: match &like {
                Some(log) if earlier.tree_dir.is_none() => folder_of(log, &root)?,
                _ => here,
            },
            tree_fp,
            tree_dir,
            records_packages: !options.no_packages,
            expect: options.expect,
            timeout: timeout.filter(|limit| !limit.is_zero()),
            clean_env,
            keep: union(&earlier.kept_env, variable_names("keep", options.keep)?),
            mask_env: union(&earlier.masked_env, variable_names("mask-env", options.mask_env)?),
            redact: !options.no_redact,
            locks: options.locks.iter().map(|file| lock_path(file, &root)).collect::<Result<_>>()?,
            probes: union(&earlier_probes, options.probes),
            stdout: options.stdout,
            mirror: options.mirror.unwrap_or_else(|| std::io::stderr().is_terminal()),
            root,
            like,
        })
    }
}

fn label(operand: OsString) -> Result<String> {
    let is_file_name = |label: &str| {
        !matches!(label, "" | ".")
            && !label.contains("..")
            && !label.contains('/')
            && !label.contains(char::is_control)
    };
    operand.to_str().filter(|label| is_file_name(label)).map(String::from).ok_or_else(|| {
        Error::usage(format!("'{}' cannot be a label", operand.display())).hint(
            "a label names the log, as 'before' does; it comes before the command and has no '/' or '..'",
        )
    })
}

fn refuse_conflicts(options: &Options, label: &str, command: &[OsString]) -> Result<()> {
    Err(Error::usage(match (&options.like, command) {
        (None, []) => format!("there is no command after the label '{label}'"),
        (Some(_), [_, ..]) => "--like takes the command from its log, so give no other".into(),
        _ if options.tree.is_some() && options.no_tree => "--tree and --no-tree contradict each other".into(),
        _ => return Ok(()),
    }))
}

fn command_of(log: &StoredLog) -> Result<Vec<OsString>> {
    let refuse = |why: &str| {
        Error::new(format!("cannot repeat {}: {why}", log.input))
            .hint("give the command itself instead of --like")
    };
    if log.cmd.contains(MASK_START) {
        return Err(refuse("a secret in its command was redacted"));
    }
    if log.record.probes.iter().any(|probe| probe.command.contains(MASK_START)) {
        return Err(refuse("a secret in one of its probes was redacted"));
    }
    let words = shell::split(&log.cmd).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| refuse("its cmd= line is not a command"))?;
    if log.has_four_lines {
        if shell::join(&words) != log.cmd {
            return Err(refuse("a four-line log does not keep its command's quotes"));
        }
        output::warn(format_args!(
            "{} does not keep quotes, so its command is split at every space",
            log.input
        ));
    }
    Ok(words.into_iter().map(OsString::from_vec).collect())
}

fn folder_of(log: &StoredLog, root: &Root) -> Result<PathBuf> {
    let Some(folder) = &log.record.folder else { return Ok(root.path.clone()) };
    let path = root.join(folder);
    if !path.is_dir() {
        return Err(Error::new(format!(
            "{} ran in {folder}, and there is no folder {}",
            log.input,
            path.display()
        )));
    }
    Ok(path)
}

/// Seconds, or a number with a unit, as `timeout` takes it.
fn duration(text: &str) -> Result<Duration> {
    const UNITS: [(&str, f64); 6] =
        [("", 1.0), ("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0)];
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = UNITS.iter().find(|(name, _)| *name == &text[number.len()..]);
    let seconds = unit.zip(number.parse::<f64>().ok()).map(|((_, scale), number)| number * scale);
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or_else(|| {
        Error::usage(format!("--timeout takes a duration such as 90, 500ms, 5m or 1h, not '{text}'"))
    })
}

fn variable_names(flag: &str, names: Vec<String>) -> Result<Vec<String>> {
    // The argument is not repeated, since what follows an `=` may be the very secret.
    if names.iter().any(|name| name.is_empty() || name.contains(|it: char| it == '=' || it.is_whitespace())) {
        return Err(Error::usage(format!("--{flag} takes one variable's name, without its value")));
    }
    Ok(names)
}

fn lock_path(file: &std::path::Path, root: &Root) -> Result<TreePath> {
    root.locate(file).ok_or_else(|| {
        Error::new(format!("--lock {} is not inside {}", file.display(), root.path.display()))
            .hint("record a file from elsewhere with --probe 'cksum FILE'")
    })
}

/// Both lists in order, with nothing twice.
fn union(earlier: &[String], given: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    earlier.iter().cloned().chain(given).filter(|item| seen.insert(item.clone())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_take_units() {
        for (text, milliseconds) in
            [("2", 2000), ("0.5", 500), ("250ms", 250), ("1.5m", 90_000), ("1h", 3_600_000)]
        {
            assert_eq!(duration(text).unwrap().as_millis(), milliseconds, "{text}");
        }
        for text in ["", "s", "-1", "1x", "inf", "NaN", "1e99", "1m30s", "1é"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
