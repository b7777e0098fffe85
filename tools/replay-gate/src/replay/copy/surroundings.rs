//! What lies around the checkout, such as a sibling crate or a `node_modules` two folders up.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::replay::cache::remove;

/// Makes each folder above `checkout` again under `mirror`, with a link to each of its other entries.
pub(super) fn link(checkout: &Path, mirror: &Path) -> io::Result<()> {
    let (mut real, mut mirrored) = (Path::new("/").to_owned(), mirror.to_owned());
    for step in checkout.iter().skip(1) {
        fs::create_dir_all(&mirrored)?;
        // A folder that cannot be listed has nothing that a run could find by looking either.
        let mut wanted: HashSet<_> =
            fs::read_dir(&real).into_iter().flatten().flatten().map(|it| it.file_name()).collect();
        // Through a link to another repository, a run's git commands could write to it.
        wanted.retain(|name| name != step && name != ".git");
        for entry in fs::read_dir(&mirrored)? {
            let entry = entry?;
            let is_right = if entry.file_type()?.is_symlink() {
                wanted.remove(&entry.file_name())
            } else {
                entry.file_name() == step
            };
            if !is_right {
                remove(&entry.path())?;
            }
        }
        wanted.iter().try_for_each(|name| symlink(real.join(name), mirrored.join(name)))?;
        real.push(step);
        mirrored.push(step);
    }
    fs::create_dir_all(mirrored)
}
