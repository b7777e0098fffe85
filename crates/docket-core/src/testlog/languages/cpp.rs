//! How GoogleTest marks its own lines and words a failure.

use crate::testlog::Reason;

/// The three parts of `output[       OK ] Ring.Wraps (0 ms)`. A test may leave its last line unfinished.
pub(crate) fn tagged(text: &str) -> Option<(&str, &str, &str)> {
    memchr::memchr_iter(b'[', text.as_bytes()).find_map(|at| {
        let (tag, rest) = text[at..].split_at_checked("[ RUN      ] ".len())?;
        let tag = match tag {
            "[ RUN      ] " => "RUN",
            "[       OK ] " => "OK",
            "[  FAILED  ] " => "FAILED",
            "[  SKIPPED ] " => "SKIPPED",
            "[  PASSED  ] " => "PASSED",
            "[==========] " | "[----------] " => "",
            _ => return None,
        };
        Some((&text[..at], tag, rest))
    })
}

/// What follows `fee_test.cc:8: Failure`, or Visual C++'s `fee_test.cc(8): error: `, on the same line.
pub(crate) fn failure(text: &str) -> Option<&str> {
    let is_place = |place: &str| {
        place.ends_with("unknown file")
            || place.trim_end_matches(')').ends_with(|it: char| it.is_ascii_digit())
    };
    match text.strip_suffix(": Failure") {
        Some(place) => is_place(place).then_some(""),
        None if text.contains(": error:") => {
            let (place, message) = text.split_once(": error:")?;
            (is_place(place) && place.ends_with([')', 'e'])).then_some(message)
        }
        None => None,
    }
}

/// Returns the failures in the output of a GoogleTest binary, sorted because its cases may be shuffled.
pub(crate) fn failures_in(output: &str) -> Option<Reason> {
    let lines: Vec<_> = output.lines().collect();
    let mut failures = Vec::new();
    for case in lines.split_inclusive(|line| tagged(line).is_some()) {
        if let Some((last, printed)) = case.split_last()
            && let Some((_, "FAILED", result)) = tagged(last)
            && let Some(start) = printed.iter().position(|line| failure(line).is_some())
        {
            let message = printed[start..].iter().map(|line| failure(line).unwrap_or(line));
            failures.push(result.split([' ', ',']).take(1).chain(message).collect::<Vec<_>>());
        }
    }
    failures.sort_unstable();
    Some(failures.concat().into_iter().collect()).filter(|reason: &Reason| !reason.is_empty())
}
