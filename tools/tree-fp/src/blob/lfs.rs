//! The pointer that Git LFS stores in place of a file.

use std::io;

use docket_core::digest::{Hasher, Sha256};

use super::Content;

const VERSION: &str = "version https://git-lfs.github.com/spec/v1";
/// The format keeps every pointer below this size.
const POINTER_LIMIT: u64 = 1024;

/// Nothing for content that is stored as it stands: an empty file, or a pointer that was never fetched.
pub fn pointer_to(content: &Content) -> io::Result<Option<Content>> {
    let size = content.size();
    if size == 0 || size < POINTER_LIMIT && is_pointer(&content.to_vec()?) {
        return Ok(None);
    }
    let mut hasher = Hasher::default();
    content.for_each(|chunk| hasher.update(chunk))?;
    let pointer = format!("{VERSION}\noid sha256:{}\nsize {size}\n", hasher.finish());
    Ok(Some(Content::Bytes(pointer.into())))
}

fn is_pointer(bytes: &[u8]) -> bool {
    let text = str::from_utf8(bytes).unwrap_or_default();
    let lines: Vec<_> =
        text.trim().lines().filter(|line| !line.is_empty() && !line.starts_with("ext-")).collect();
    let [VERSION, oid, size] = lines[..] else { return false };
    oid.strip_prefix("oid sha256:").and_then(Sha256::from_hex).is_some()
        && size.strip_prefix("size ").is_some_and(|size| size.parse::<u64>().is_ok())
}
