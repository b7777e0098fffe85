//! The time, as records spell it.

/// Now, as `2026-10-13T15:04:00Z`.
pub fn utc_now() -> String {
    utc_now_and_millis().0
}

/// The same, and the milliseconds that it leaves out.
pub fn utc_now_and_millis() -> (String, u16) {
    let now = time::UtcDateTime::now();
    let (hour, minute, second, millis) = now.as_hms_milli();
    (format!("{}T{hour:02}:{minute:02}:{second:02}Z", now.date()), millis)
}
