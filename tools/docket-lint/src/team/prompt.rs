//! What docket-freeze adds to the brief: the patch that failed last time, and the files of `DOCKET_FILES`.

use std::ffi::OsString;
use std::path::Path;

use docket_cli::{Input, PROMPT_LIMIT, RECORD_LIMIT};
use docket_core::text::{decode, markdown_fence};

use super::captured;
use super::draft::FAILED_PATCH;
use super::session::Session;
use super::stop::{Result, refuse};
use crate::docket::Key;

pub fn attachments(session: &Session, files: &[OsString]) -> Result<Vec<u8>> {
    let (tree, docket) = (captured::tree(session)?, session.docket()?);
    let mut text = Vec::new();
    if !tree.folder.is_empty() {
        text.extend(
            format!(
                "The command ran in {}/. Paths in the diff start at the root of the repository.\n",
                tree.folder
            )
            .bytes(),
        );
    }
    let earlier = docket.get(Key::Supersedes);
    if !earlier.is_empty() && session.folder.has(FAILED_PATCH) {
        let patch = markdown_fence("diff", &decode(&session.folder.input(FAILED_PATCH).read(RECORD_LIMIT)?));
        text.extend(
            format!("\nThis patch was tried on docket {earlier}, and was not accepted as a fix:\n\n{patch}")
                .bytes(),
        );
    }
    for file in files.iter().map(Path::new) {
        let from_root = Path::new(&tree.folder).join(file);
        // A file that is outside the tree, or that git ignores, was not captured.
        let Some(path) = [tree.root.join(&from_root), file.into()].into_iter().find(|path| path.is_file())
        else {
            return refuse(format!("there is no file {}", file.display()), "check DOCKET_FILES");
        };
        text.extend(format!("\n==> {} <==\n", from_root.display()).bytes());
        text.extend(Input::File(path).read(PROMPT_LIMIT)?);
    }
    Ok(text)
}
