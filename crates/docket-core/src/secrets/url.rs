//! Passwords that follow a user name, as in a URL.

use super::cursor::{Cursor, Match, Miss, Secret, require};
use super::named::password_confidence;
use super::scanner::LOOK_BEHIND;
use super::words::{is_placeholder, looks_generated};

/// The password in `scheme://user:password@host`, where the cursor stands after the slashes.
/// Oracle's JDBC URLs have `user/password@host`, so the caller names the `divider`.
pub(super) fn password(divider: u8, mut cursor: Cursor<'_>) -> Match {
    let start = cursor.at;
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

/// The password in `user:password@tcp(host)`, as Go's MySQL driver takes it. The `@` is at `marker`.
pub(super) fn password_before(marker: usize, cursor: Cursor<'_>) -> Match {
    let before = cursor.text[..marker].iter().rev().take(LOOK_BEHIND);
    let login = &cursor.text[marker - before.take_while(|&&byte| is_in_authority(byte)).count()..marker];
    let password = &login[memchr::memrchr(b':', login).ok_or(Miss::No)? + 1..];
    require(!is_placeholder(password))?;
    Ok(Secret { range: marker - password.len()..marker, confidence: password_confidence(password) })
}

/// The password in curl's `-u user:password`. Other programs take `-u uid:gid`, so it must look generated.
pub(super) fn user_option(marker: usize, mut cursor: Cursor<'_>) -> Match {
    require(cursor.text[..marker].ends_with(b" "))?;
    cursor.take_up_to(1, |byte| b"\"'".contains(&byte))?;
    cursor.take_while(|byte| is_in_authority(byte) && byte != b':')?;
    require(cursor.eat(b":")?)?;
    let password = cursor.take_while(is_in_authority)?;
    require(
        looks_generated(password) && !is_placeholder(password) && !password.iter().all(u8::is_ascii_digit),
    )?;
    Ok(Secret { range: cursor.at - password.len()..cursor.at, confidence: password_confidence(password) })
}

fn is_in_authority(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"/\\\"'`<>[]{}".contains(&byte)
}
