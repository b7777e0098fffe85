//! Days, as records spell them.

/// Today in UTC, as `2026-10-13`.
pub fn today() -> String {
    let now = docket_cli::clock::utc_now();
    day(&now).unwrap_or(&now).into()
}

/// The `2026-10-13` that a date or a time starts with.
pub fn day(value: &str) -> Option<&str> {
    let (day, rest) = value.split_at_checked(10)?;
    let numbers: Vec<u16> = day.split('-').map_while(|part| part.parse().ok()).collect();
    let is_date = matches!(numbers[..], [1000..=9999, 1..=12, 1..=31])
        && !rest.starts_with(|it: char| it.is_ascii_digit());
    is_date.then_some(day)
}
