//! Passwords in the user part of a URL.

use super::cursor::{Cursor, Match, Miss, Secret, require};
use super::named::password_confidence;
use super::words::is_placeholder;

/// The password in `scheme://user:password@host`, where the cursor stands after the slashes.
/// Oracle's JDBC URLs have `user/password@host`, so the caller names the `divider`.
pub(super) fn password(divider: u8, mut cursor: Cursor<'_>) -> Match {
    let start = cursor.at;
    let is_in_authority = |byte: u8| byte.is_ascii_graphic() && !b"/\\\"'`<>[]{}".contains(&byte);
    let authority = cursor.take_while(|byte| byte == divider || is_in_authority(byte))?;
    let colon = memchr::memchr(divider, authority).ok_or(Miss::No)?;
    let at_sign = memchr::memrchr(b'@', authority).filter(|&at_sign| at_sign > colon).ok_or(Miss::No)?;
    let (user, password, host) = (&authority[..colon], &authority[colon + 1..at_sign], &authority[at_sign..]);
    // In `host:8080?to=a@b` and `image:tag@sha256:...`, what looks like a password is none.
    let ends_host = |byte: &u8| b"?#,;".contains(byte);
    let digits = password.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_port = digits > 1 && password.get(digits).is_some_and(|byte| b"?,;".contains(byte));
    require(!is_port && !user.iter().any(ends_host) && !host.starts_with(b"@sha256:"))?;
    require(!is_placeholder(password))?;
    Ok(Secret { range: start + colon + 1..start + at_sign, confidence: password_confidence(password) })
}
