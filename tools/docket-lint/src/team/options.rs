//! Options for the other tools that come from the docket, and quoting them for a shell.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use docket_core::manifest::Manifest;
use globset::Glob;

use super::session::Session;
use super::stop::Result;
use crate::docket::Key;

/// The words as any POSIX shell reads them back, each followed by a space.
pub fn quoted(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<u8> {
    let quote = |word: &OsStr| {
        let parts: Vec<&[u8]> = word.as_bytes().split(|&byte| byte == b'\'').collect();
        [&b"'"[..], &parts.join(&br"'\''"[..]), b"' "].concat()
    };
    words.into_iter().flat_map(|word| quote(word.as_ref())).collect()
}

pub fn for_freeze(session: &Session) -> Result<Vec<String>> {
    let docket = session.docket()?;
    let tree = session.captured_tree_id()?.map(|tree| format!("--tree={tree}"));
    let fields = [("ticket", Key::DocketId), ("retry-owner", Key::PatchAuthor)];
    Ok(fields.iter().map(|&(flag, key)| format!("--{flag}={}", docket.get(key))).chain(tree).collect())
}

/// `may_change`, as replay-gate's `--allow` options.
pub fn allowed_globs(session: &Session) -> Result<Vec<String>> {
    let (docket, manifest) = (session.docket()?, session.folder.manifest("before.tree")?);
    let globs = split_globs(&docket.get(Key::MayChange).replace(['`', '"'], ""), &manifest);
    Ok(globs.iter().map(|glob| format!("--allow={glob}")).collect())
}

/// Commas divide globs, outside braces. So do spaces, unless the glob matches a file with them.
fn split_globs(value: &str, manifest: &Manifest) -> Vec<String> {
    let mut in_braces = false;
    let parts = value.split(|character| {
        in_braces = character == '{' || (in_braces && character != '}');
        character == ',' && !in_braces
    });
    let matches_a_file = |glob: &str| {
        let Ok(matcher) = Glob::new(glob).map(|glob| glob.compile_matcher()) else { return false };
        manifest
            .files
            .keys()
            .any(|path| Path::new(&*path.to_text()).ancestors().any(|it| matcher.is_match(it)))
    };
    let globs = parts.map(str::trim).flat_map(|part| match part.contains(' ') && matches_a_file(part) {
        true => vec![part],
        false => part.split_whitespace().collect(),
    });
    globs.map(str::to_owned).collect()
}
