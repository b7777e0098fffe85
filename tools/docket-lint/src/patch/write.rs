//! Writing the difference between two versions of a file, in the form that `git apply` and `patch -p1` both take.

use std::ops::Range;

use docket_core::manifest::TreePath;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::tree::File;

const CONTEXT_LINES: usize = 3;

/// `None` is no file.
pub fn diff(path: &str, old: Option<&File>, new: Option<&File>) -> Vec<u8> {
    let name = |prefix: &str| TreePath(format!("{prefix}/{path}").into_bytes()).to_string();
    let mode = |file: &File| if file.is_executable { "100755" } else { "100644" };
    let modes = match (old.map(mode), new.map(mode)) {
        (None, Some(new)) => format!("new file mode {new}\n"),
        (Some(old), None) => format!("deleted file mode {old}\n"),
        (Some(old), Some(new)) if old != new => format!("old mode {old}\nnew mode {new}\n"),
        _ => String::new(),
    };
    let mut patch = format!("diff --git {} {}\n{modes}", name("a"), name("b")).into_bytes();

    let [old_bytes, new_bytes] = [old, new].map(|file| file.map(File::bytes).unwrap_or_default());
    if old_bytes != new_bytes {
        // `patch` reads a name up to a space, unless a tab ends it.
        let tab = if path.contains(' ') { "\t" } else { "" };
        let side = |file: Option<&File>, prefix| file.map_or("/dev/null".into(), |_| name(prefix) + tab);
        patch.extend(format!("--- {}\n+++ {}\n", side(old, "a"), side(new, "b")).bytes());
        let [old, new]: [Vec<&[u8]>; 2] =
            [&old_bytes, &new_bytes].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect());
        for operations in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES) {
            write_hunk(&mut patch, &operations, &old, &new);
        }
    }
    patch
}

fn write_hunk(patch: &mut Vec<u8>, operations: &[DiffOp], old: &[&[u8]], new: &[&[u8]]) {
    let numbers = |side: fn(&DiffOp) -> Range<usize>| {
        let start =
            operations.iter().map(side).find(|range| !range.is_empty()).map_or(0, |range| range.start + 1);
        format!("{start},{}", operations.iter().map(|operation| side(operation).len()).sum::<usize>())
    };
    patch.extend(format!("@@ -{} +{} @@\n", numbers(DiffOp::old_range), numbers(DiffOp::new_range)).bytes());
    let mut write_lines = |sign: u8, lines: &[&[u8]]| {
        for &line in lines {
            patch.push(sign);
            patch.extend(line);
            if !line.ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    };
    for operation in operations {
        if operation.tag() == DiffTag::Equal {
            write_lines(b' ', &old[operation.old_range()]);
        } else {
            write_lines(b'-', &old[operation.old_range()]);
            write_lines(b'+', &new[operation.new_range()]);
        }
    }
}
