//! Recognises the lines that a wrapper prints, by the rows of its table.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::table::WRAPPERS;
use crate::testlog::clean::{Cue, Cues};

/// What a wrapper's line says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// Nothing that matters, and it comes and goes with the host or a cache.
    Chatter,
    /// A step failed. The wrapper may go on to others, but will fail in the end.
    StepFailed,
    /// The command failed. This counts only after the last run of tests, since a test could print it too.
    Failed,
    /// As `Failed`, for a line that says nothing of the cause and is left out of the excerpt.
    Trailer,
    /// As `Trailer`, from a wrapper that goes on after a step has failed. The cause may come before the tests.
    Summary,
    /// The value names the package, environment or job whose turn it is.
    Heading,
    /// The value is a directory.
    EntersDirectory,
    LeavesDirectory,
    /// The value is the exit code of a CI job, or of its step that failed.
    JobExit,
    JobCancelled,
    /// A job starts whose steps are each announced by a `Command`.
    ScriptStarts,
    Command,
    /// A group of lines starts. It is the heading of a step if it has a `ScriptQuoted`.
    GroupStarts,
    ScriptQuoted,
    GroupEnds,
    /// The job has run its last step.
    CleanUp,
}

/// A meaning, how such a line starts, and a regular expression for the rest. Its groups are the value.
pub(super) struct Rule(pub(super) Meaning, pub(super) &'static str, pub(super) &'static str);

/// A line that a wrapper printed.
pub(crate) struct Notice {
    pub(crate) meaning: Meaning,
    pub(crate) value: String,
}

/// Each expression is compiled when a line first starts as its rule says.
static RULES: LazyLock<Vec<(&Rule, OnceLock<Regex>)>> = LazyLock::new(|| {
    WRAPPERS.iter().flat_map(|(_, rules)| *rules).map(|rule| (rule, OnceLock::new())).collect()
});

static CUES: LazyLock<Cues<usize>> =
    LazyLock::new(|| Cues::new(RULES.iter().map(|(Rule(_, start, _), _)| Cue::Start(start)).zip(0..)));

impl Notice {
    /// Returns what the first rule that fits says of the line.
    #[inline(always)]
    pub(crate) fn of(line: &str) -> Option<Self> {
        let (line, mut first) = (line.trim_start(), None::<(usize, Self)>);
        CUES.find(line, |index| {
            if first.as_ref().is_none_or(|(earlier, _)| index < *earlier)
                && let Some(notice) = Self::by_rule(index, line)
            {
                first = Some((index, notice));
            }
        });
        first.map(|(_, notice)| notice)
    }

    #[inline(never)]
    fn by_rule(index: usize, line: &str) -> Option<Self> {
        let (Rule(meaning, start, pattern), compiled) = &RULES[index];
        let compile = || Regex::new(&format!("^(?:{pattern})")).expect("a test compiles every pattern");
        let groups = compiled.get_or_init(compile).captures(&line[start.len()..])?;
        let values: Vec<_> = groups.iter().skip(1).flatten().map(|group| group.as_str()).collect();
        Some(Self { meaning: *meaning, value: values.join(" ") })
    }

    /// Whether the wrapper says that something has failed.
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self.meaning, Meaning::StepFailed | Meaning::Failed | Meaning::Trailer | Meaning::Summary)
            || (self.meaning == Meaning::JobExit && self.exit() != Some(0))
    }

    /// Returns the exit code that the line reports. Python's -11 for a signal is a shell's 139.
    pub(crate) fn exit(&self) -> Option<i32> {
        let code: i32 = self.value.parse().ok()?;
        Some(if code < 0 { 128_i32.saturating_sub(code) } else { code })
    }
}

/// Whether a line says that a step is being retried. pip's `Retry(total=4` is about a download.
pub(crate) fn announces_retry(line: &str) -> bool {
    static RETRY: LazyLock<Regex> = LazyLock::new(|| {
        let pattern =
            r"[Rr]etrying|[Tt]rying again|[Aa]ttempt (?:[2-9]|1[0-9]|1 .*failed)|(?-u:\b)[Rr]etry [1-9]";
        Regex::new(pattern).expect("the pattern is valid")
    });
    // The first test spares most logs the cost of compiling the pattern.
    (line.contains("ry") || line.contains("ttempt")) && RETRY.is_match(line) && !line.contains("Retry(")
}

/// Reads the line with which concurrently, Docker Compose or Bun ends a task: `jest exited with code 1`.
/// A task that was stopped by a signal has no exit code.
pub(crate) fn task_exit(line: &str) -> Option<Option<i32>> {
    let (_, status) =
        line.split_once("xited with code ").or_else(|| line.split_once("exited (exit code "))?;
    let code = status.split(')').next()?.parse().ok();
    Some(code.filter(|code| ![130, 137, 143].contains(code)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for (wrapper, rules) in WRAPPERS {
            rules
                .iter()
                .for_each(|Rule(.., pattern)| assert!(Regex::new(pattern).is_ok(), "{wrapper}: {pattern}"));
        }
    }
}
