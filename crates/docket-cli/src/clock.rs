//! The time, as records spell it.

/// Now, as `2026-10-13T15:04:00Z`.
pub fn utc_now() -> String {
    let now = time::UtcDateTime::now();
    let (hour, minute, second) = now.as_hms();
    format!("{}T{hour:02}:{minute:02}:{second:02}Z", now.date())
}
