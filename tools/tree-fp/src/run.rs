//! One run: read what is expected, take the snapshot, compare, print.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use docket_cli::{Context, Error, Input, PROMPT_LIMIT, Result, Status, files, output};
use docket_core::manifest::{FINGERPRINT_KEY, Manifest};

use crate::expectation::{self, Expectation};
use crate::flags::{MISMATCH, Options};
use crate::ignore::Includes;
use crate::paths::{self, PathSet};
use crate::repository::Repository;
use crate::snapshot::{Request, Snapshot};
use crate::{report, script_form};

pub fn run(options: Options, operands: Vec<OsString>) -> Result<Status> {
    refuse_conflicts(&options)?;

    let (folder, expected) = read_operands(&options, operands)?;
    let manifest_input = options.against.as_ref().or(options.like.as_ref());
    let manifest = manifest_input.map(expectation::read_manifest).transpose()?;

    let repository = if options.plain { None } else { Repository::find(&folder)? };
    let root = repository.as_ref().map_or(&*folder, |repository| &repository.root);
    let expected_tree = match &expected {
        Some(Expectation::Content(fingerprint)) => Some(fingerprint.tree),
        _ => None,
    };
    let snapshot = Snapshot::take(&Request {
        root,
        start: &paths::within(root, &folder).unwrap_or_default(),
        repository: repository.as_ref(),
        like: manifest.as_ref(),
        id_like: manifest.as_ref().map(|manifest| manifest.fingerprint.tree).or(expected_tree),
        includes: Includes::new(&options.include)?,
        own_files: own_files(&options, root, manifest_input.zip(manifest.as_ref())),
        omitted: options.omit.as_ref().map(read_omitted).transpose()?.unwrap_or_default(),
        rehash: options.rehash,
        for_manifest: options.manifest,
        mark_untracked: options.mark_untracked,
        mark_modified: options.mark_modified,
    })?;
    report::caveats(&snapshot, options.verbose);

    let against = manifest.as_ref().filter(|_| options.against.is_some());
    let changes = against.map(|manifest| expectation::changes_since(manifest, &snapshot)).unwrap_or_default();
    let mut differences = Vec::new();
    match &expected {
        Some(Expectation::Content(expected)) => {
            differences.extend(report::compare(expected, &snapshot.fingerprint));
            if expected.tree != snapshot.fingerprint.tree && against.is_none() {
                differences.extend(report::changes_from_head(
                    repository.as_ref(),
                    &snapshot,
                    options.verbose,
                ));
            }
        }
        Some(Expectation::Script(expected)) => {
            differences.extend(script_form::compare(expected, repository.as_ref(), &snapshot)?);
        }
        None => {}
    }
    if let Some(manifest) = against {
        differences.extend(report::compare(&manifest.fingerprint, &snapshot.fingerprint));
        differences.extend(report::summarise(&changes, options.manifest || options.files));
    }

    let matches = differences.is_empty();
    let line = format!("{FINGERPRINT_KEY}{}\n", snapshot.fingerprint);
    match &options.save {
        Some(path) if matches => files::replace(path, line.as_bytes(), files::SHARED)?,
        // Saving over the expectation would make a second try pass.
        Some(path) => differences.push(format!("{} was not written", path.display())),
        None => {}
    }
    if options.manifest {
        output::print_with(|stdout| write!(stdout, "{}", snapshot.manifest()))?;
    } else if !options.files {
        output::print(line + &report::name_status(&changes))?;
    } else if matches {
        // A pipe to tar hides our status, so a tree that does not match lists nothing.
        report::print_files(&snapshot, options.null)?;
    }
    if matches {
        return Ok(Status::YES);
    }
    output::explain("refuse: notes do not match this tree\n");
    differences.iter().for_each(output::note);
    Ok(MISMATCH)
}

fn refuse_conflicts(options: &Options) -> Result<()> {
    let conflicts = [
        (options.manifest && options.files, "--manifest cannot go with --files or -z"),
        (options.against.is_some() && options.like.is_some(), "--against cannot go with --like"),
        (options.mark_untracked && !options.manifest, "--mark-untracked needs --manifest"),
        (options.mark_modified && !options.manifest, "--mark-modified needs --manifest"),
        (options.save.as_deref() == Some(Path::new("-")), "--save needs a file; stdout has the line anyway"),
    ];
    conflicts.iter().find(|(applies, _)| *applies).map_or(Ok(()), |&(_, message)| Err(Error::usage(message)))
}

/// The folder, with its links resolved, and what is expected of it.
fn read_operands(options: &Options, operands: Vec<OsString>) -> Result<(PathBuf, Option<Expectation>)> {
    let is_expectation =
        |operand: &OsString| !Path::new(operand).exists() && Expectation::from_argument(operand).is_ok();
    let (folder, expected) = match operands.as_slice() {
        [] => (Path::new("."), None),
        [expected] if is_expectation(expected) => (Path::new("."), Some(expected)),
        [folder] => (Path::new(folder), None),
        [folder, expected] => (Path::new(folder), Some(expected)),
        [_, _, extra, ..] => return Err(Error::usage(format!("unexpected argument '{}'", extra.display()))),
    };
    let expected = match (expected, &options.expect_file) {
        (Some(_), Some(_)) => return Err(Error::usage("EXPECTED cannot go with --expect-file")),
        (Some(argument), None) => Some(Expectation::from_argument(argument)?),
        (None, file) => file.as_ref().map(Expectation::read).transpose()?,
    };
    if folder.as_os_str().is_empty() {
        return Err(Error::usage("DIR is empty"));
    }
    let resolved = folder.canonicalize().context(|| format!("cannot open {}", folder.display()))?;
    if !resolved.is_dir() {
        return Err(Error::new(format!("{} is not a folder", folder.display()))
            .hint("to read an expectation from a file, use --expect-file"));
    }
    Ok((resolved, expected))
}

/// The files that hold this tree's fingerprint, and so cannot be part of it.
fn own_files(options: &Options, root: &Path, manifest: Option<(&Input, &Manifest)>) -> PathSet {
    let notes = [options.save.as_deref(), options.expect_file.as_ref().and_then(Input::path)];
    let notes = notes.into_iter().flatten().filter_map(|path| paths::within(root, path));
    let manifest = manifest.and_then(|(input, manifest)| {
        // One that was saved over an older, counted manifest has to show as a change.
        paths::within(root, input.path()?).filter(|path| !manifest.files.keys().any(|it| it.0 == *path))
    });
    notes.chain(manifest).collect()
}

fn read_omitted(input: &Input) -> Result<PathSet> {
    Ok(input.read(PROMPT_LIMIT)?.split(|&byte| byte == 0).map(<[u8]>::to_vec).collect())
}
