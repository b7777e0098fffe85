//! PHP's stack frames.

use super::origin::Origin;
use crate::testlog::clean::counted;
use crate::text::AnyOf;

/// Takes a line that may be a frame of the project's.
pub(crate) fn add_frame(origin: &mut Origin, line: &str) {
    const LIBRARIES: &[&str] = &["/vendor/", "\\vendor\\", "phar://", "/share/php", "/lib/php"];
    let path = line.rsplit_once(':').map_or(line, |(path, _)| path);
    if path.ends_with(".php") && is_frame(line) && !line.starts_with('#') && !path.contains_any(LIBRARIES) {
        origin.add_outer(path, "");
    }
}

/// `/src/Cart.php:10`, or a line of PHP's own traces. It has no indentation.
pub(crate) fn is_frame(line: &str) -> bool {
    let is_path = line.starts_with('/')
        || line.get(1..3) == Some(":\\")
        || line.starts_with("phar://")
        || line.starts_with("phpvfs");
    let is_place = is_path
        && line
            .rsplit_once(':')
            .is_some_and(|(file, number)| number.parse::<u32>().is_ok() && file.contains("php"));
    let call = line.strip_prefix('#').and_then(counted).map(|(_, call)| call);
    is_place
        || line == "Stack trace:"
        || call.is_some_and(|it| it == "{main}" || it.contains("): ") || it.starts_with("[internal"))
}
