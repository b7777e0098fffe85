//! Clock readings and measured durations.

use super::{Rule, always};
use crate::noise::difference::Difference;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "clock time",
        pattern: r"(?:\d{4}[-/]\d\d[-/]\d\d[T _]|\d\d?[./]\w{1,3}[./]\d{4}(?:,? |:)|(?:[A-Z][a-z]{2},? )?(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) |\\n|\b)\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?(?: [AP]M\b)?(?: [A-Z]{3,4}\b)?(?: m=\+[\d.]+)?",
        is_noise: are_clock_readings,
        is_in_names: false,
        example: "expired at «2026-12-25T10:32:32.470Z|2026-12-26T08:01:00.000Z»",
        counterexample: "late since 2026-03-«01|02» 10:30:15",
    },
    Rule {
        name: "time in a file name",
        pattern: r"[/_-](20\d\d-?[01]\d-?[0-3]\d[-_T]?[0-2]\d-?[0-5]\d-?[0-5]\d)[./_-]",
        is_noise: |it| !(it.is_in_comparison() || it.left.ends_with("00") && it.right.ends_with("00")),
        is_in_names: false,
        example: "see out/test-«2026-12-28_10-11-12|2026-12-29_03-01-55».log",
        counterexample: "no such file: out/fees-«20261228|20261229»000000.csv",
    },
    // This is how Python and Rust spell out a time.
    Rule {
        name: "time object",
        pattern: r"datetime\((\d{4}(?:, \d\d?){5}, \d{3,6})\b|\btv_sec: ((?:1[5-9]|2[01])\d{8}, tv_nsec: \d*[1-9]\d?\d?)\b|\bInstant \{ tv_sec: (\d+, tv_nsec: \d+)",
        is_noise: always,
        is_in_names: false,
        example: "datetime(2026, 12, 25, 10, «37, 20, 123456|38, 1, 99812»)",
        counterexample: "left: SystemTime { tv_sec: 0, tv_nsec: «120661156|118749998» }",
    },
    // A time that a test makes up has a round number of nanoseconds, and no monotonic reading.
    Rule {
        name: "Go's time object",
        pattern: r"time\.Date\((\d{4}, time\.\w+(?:, \d\d?){4}, \d{4,9}), |\{(?:wall: ?)?((?:0x[89a-f][0-9a-f]{15}|1[345]\d{18}),? (?:ext: ?)?\d+,? [\w:.*()]+)\}",
        is_noise: |it| ![it.left, it.right].iter().any(|time| time.ends_with("000000") || time.ends_with("999999")),
        is_in_names: false,
        example: "time.Date(2026, time.May, 9, 3, 53, «36, 65342075|39, 310304822», time.Local)",
        counterexample: "time.Date(2026, time.May, 1, 9, 0, 0, «250|500»000000, time.UTC)",
    },
    // These are seconds, milliseconds or nanoseconds since 1970.
    Rule {
        name: "Unix time",
        pattern: r"(?:\b|_)((?:1[5-9]|2[01])\d{8}(?:\d{3}){0,3}(?:\.\d+)?)(?:\b|_)",
        is_noise: are_unix_clock_readings,
        is_in_names: false,
        example: "job «1766659200123|1766659204567» was lost",
        counterexample: "expected «1766659200|1766745600»",
    },
    // The words say that this duration was measured.
    Rule {
        name: "measured duration",
        pattern: r"(?i)\b(?:took|elapsed|waited|ran for|exceeded timeout of \d+ ms by|runtime|(?:finished|completed|done|failed|passed|ran|tests?) in)[ :=]{1,3}((?:\d+[hm:] ?)*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|(?:milli)?seconds?)\b|\d+(?:[:.]\d+)+)",
        is_noise: |it| !(it.is_in_a_value() && it.is_worded_like_another_number()),
        is_in_names: false,
        example: "expected under 100ms but took «153ms|1.2s»",
        counterexample: r#"expected "took 9.5s", got "took «1.5|2.5»s""#,
    },
    Rule {
        name: "duration",
        pattern: r"(?i)(?:\b(?:after|in|time|duration)[ :=]{1,3}|[(\[] ?)((?:\d+[hm] ?)*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|(?:milli)?seconds?))\b|\b(?:time|duration|seconds)(?: taken| elapsed)?[ :=]+(\d+\.\d+)",
        is_noise: |it| !(it.is_in_comparison() || is_a_setting(it.left) && is_a_setting(it.right)),
        is_in_names: false,
        example: "gave up after «5003|5011» ms",
        counterexample: "timed out after «2000|5000»ms",
    },
    Rule {
        name: "fractional duration",
        pattern: r"(?i)[|│]( +\d+\.\d+ ?m?s) [|│]|\b(?:\d+[hm])*\d+\.\d+ ?(?:[nuµm]?s|secs?|seconds?|\w+/s)\b",
        is_noise: |it| !it.is_in_comparison() && !it.before.ends_with(" is "),
        is_in_names: false,
        example: "step 2: «0.02|0.03»s",
        counterexample: "the timeout is «1.5|2.5»s",
    },
    // A result line says how long its test took, whatever words the test's name has.
    Rule {
        name: "duration of a test",
        pattern: r"(?:^(?:\(fail\)|[✗✘✖×✕❌]|not ok|\[?FAIL)|\.\.\. FAILED| (?:FAIL|ERROR|TIMEOUT))(?:.* [(\[]([\d.]+ ?(?:[nuµm]?s|sec|(?:milli)?seconds?))[)\]]$| {2,}([\d.]+s))",
        is_noise: |it| !(it.line.starts_with("FAIL") && it.before.contains(" got ")),
        is_in_names: false,
        example: "✗ should be due [«18.62|4.60»ms]",
        counterexample: "FAIL wait: got [«18.62|4.60»ms]",
    },
    // Task runners and harnesses end with the time and memory that a run took.
    Rule {
        name: "cost of a run",
        pattern: r"\b\d+ wallclock secs? \([^)]*\)|Memory: [\d.]+ ?[kKMG]i?B|Time: [\d:.]+|[\d.]+=setup\[[\d.]+\]\+cmd\[[\d.,]+\]|(?:[Tt]ests?|checks?|passed|failed|filtered out), (\d+ ?m?s)\)?$|^(\d\d:\d\d) \+\d",
        is_noise: |it| !it.is_in_comparison(),
        is_in_names: false,
        example: "3 checks, «12|15» ms",
        counterexample: "expected Time: «10:30|11:45»",
    },
];

/// Whether a duration is one that someone chose, such as `30s` or `5000ms`. A measurement is seldom so round.
fn is_a_setting(duration: &str) -> bool {
    let (number, unit) = duration.split_at(duration.bytes().take_while(u8::is_ascii_digit).count());
    let unit = unit.strip_prefix(".0").unwrap_or(unit);
    number.len() > 1
        && !unit.starts_with(|it: char| it == '.' || it.is_ascii_digit())
        && if unit.trim_start().starts_with('s') {
            number.ends_with(['0', '5'])
        } else {
            number.ends_with("00")
        }
}

fn are_unix_clock_readings(it: &Difference<'_>) -> bool {
    let has_fraction = it.left.contains('.') && !it.left.ends_with(".0");
    // Milliseconds that a test makes up are round, or a round step apart.
    let milliseconds =
        |text: &str| text.get(10..13)?.parse::<u16>().ok().filter(|_| !text[..13].contains("000"));
    let are_fine = milliseconds(it.left).zip(milliseconds(it.right)).is_some_and(|(a, b)| a.abs_diff(b) > 1);
    !it.is_in_comparison() || (has_fraction || are_fine) && !it.is_near_miss()
}

/// A clock hardly ever shows a round time, or the same time on two days.
fn are_clock_readings(it: &Difference<'_>) -> bool {
    let (Some(left), Some(right)) = (TimeOfDay::of(it.left), TimeOfDay::of(it.right)) else {
        return false;
    };
    if left == right {
        false
    } else if it.is_in_comparison() {
        left.has_fraction() && right.has_fraction() && left.fraction != right.fraction && !it.is_near_miss()
    } else {
        !(left.is_round() && right.is_round())
    }
}

#[derive(PartialEq)]
struct TimeOfDay<'a> {
    time: &'a str,
    fraction: &'a str,
}

impl<'a> TimeOfDay<'a> {
    fn of(timestamp: &'a str) -> Option<Self> {
        let (time, rest) = timestamp.get(timestamp.find(':')?.checked_sub(2)?..)?.split_at_checked(8)?;
        let fraction =
            rest.strip_prefix(['.', ',']).and_then(|rest| rest.split(|it: char| !it.is_ascii_digit()).next());
        Some(Self { time, fraction: fraction.unwrap_or_default() })
    }

    fn has_fraction(&self) -> bool {
        self.fraction.contains(|digit| digit != '0') && !self.fraction.starts_with("999")
    }

    fn is_round(&self) -> bool {
        !self.has_fraction() && (self.time.ends_with(":00") || self.time.ends_with(":59:59"))
    }
}
