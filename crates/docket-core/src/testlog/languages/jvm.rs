//! What the JVM and its compilers print, whichever build tool relays it.
//!
//! Known limit: Blank lines and indentation inside a value of several lines are not compared.

use super::origin::Origin;
use crate::testlog::{Detail, ErrorKind, Map, Name, Reason, Run};
use crate::text::AnyOf;

/// Picks the exception and its causes out of a stack trace, line by line.
#[derive(Default)]
pub(crate) struct Trace {
    reason: Reason,
    part: Part,
    origin: Origin,
}

#[derive(Default, PartialEq)]
enum Part {
    #[default]
    Message,
    Frames,
    /// Another exception, which goes into the detail of this kind.
    Other(Detail),
}

impl Trace {
    pub(crate) fn read(&mut self, line: &str) {
        let line = line.trim_ascii_start();
        if is_frame(line) {
            self.part = Part::Frames;
            if self.reason.details().is_empty() {
                add_frame(&mut self.origin, line);
            }
        } else if let Some((kind, label, exception)) = other_exception(line) {
            self.part = Part::Other(kind);
            self.reason.push_detail(kind, label);
            self.reason.push_detail(kind, &with_colon(exception.trim_ascii_start()));
        } else if let Part::Other(kind) = self.part {
            self.reason.push_detail(kind, &with_colon(line));
        } else if self.part == Part::Message
            || (starts_soft_failure(line) && self.reason.details().is_empty())
        {
            self.part = Part::Message;
            // This one of JUnit 4 leaves its name out of a trace, and Surefire puts it back as it trims one.
            let line = line.strip_prefix("org.junit.internal.ArrayComparisonFailure: ").unwrap_or(line);
            self.reason.push(&with_colon(line));
        }
    }

    pub(crate) fn is_in_frames(&self) -> bool {
        self.part == Part::Frames
    }

    pub(crate) fn finish(mut self) -> Reason {
        self.origin.add_to(&mut self.reason);
        self.reason.or_unseen()
    }
}

fn other_exception(line: &str) -> Option<(Detail, &'static str, &str)> {
    let cause = line.strip_prefix("Caused by:").map(|rest| (Detail::Cause, "caused by", rest));
    cause.or_else(|| Some((Detail::Suppressed, "suppressed", line.strip_prefix("Suppressed:")?)))
}

/// AssertJ lists soft assertions in one message, each with a frame under it: `-- failure 2 --`, or `2) `.
fn starts_soft_failure(line: &str) -> bool {
    let after_number = line.trim_start_matches(|it: char| it.is_ascii_digit());
    line.starts_with("-- failure ") || (after_number.len() < line.len() && after_number.starts_with(')'))
}

/// Takes `at shop.Cart.total(Cart.java:12)`, unless it is the platform's or a test framework's.
pub(crate) fn add_frame(origin: &mut Origin, frame: &str) {
    const FRAMEWORKS: &str = "java. javax. jdk. sun. com.sun. kotlin. kotlinx. scala. groovy. junit. worker. org.junit. \
        org.testng. org.hamcrest. org.assertj. org.opentest4j. org.mockito. org.spockframework. org.gradle. \
        org.apache.maven. org.codehaus.groovy. org.springframework. com.google.common.truth.";
    let Some((method, place)) = frame.strip_prefix("at ").and_then(|call| call.rsplit_once('(')) else {
        return;
    };
    // A class loader or a module can come first.
    let method = method.rsplit_once('/').map_or(method, |(_, method)| method);
    if let Some(((file, _), (class, name))) = place.split_once(':').zip(method.rsplit_once('.'))
        && !FRAMEWORKS.split(' ').any(|package| method.starts_with(package))
    {
        // Compilers number lambdas each in their own way.
        let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '$');
        // Surefire 2 names the tests of nested classes after the outer one.
        match class.rsplit_once('$').filter(|(_, nested)| nested.starts_with(char::is_uppercase)) {
            Some((_, nested)) if !class.contains("$$") && !nested.contains(char::is_numeric) => {
                origin.add_outer(file, &[nested, ".", name].concat())
            }
            _ => origin.add_outer(file, name),
        }
    }
}

/// An exception with no message is printed without a colon, which a message that was left out must match.
fn with_colon(line: &str) -> String {
    let is_bare = is_class_name(line) && (line.ends_with("Error") || line.ends_with("Exception"));
    [line, if is_bare { ":" } else { "" }].concat()
}

/// `at shop.Cart.total(Cart.java:12)` or `... 4 more`, without indentation.
pub(crate) fn is_frame(line: &str) -> bool {
    if let Some(rest) = line.strip_prefix("... ") {
        return rest.starts_with(|it: char| it.is_ascii_digit())
            && rest.ends_with_any(&[" more", " omitted", " trimmed"]);
    }
    let call = line.strip_prefix("at ").and_then(|rest| rest.rsplit_once('('));
    call.and_then(|(method, rest)| Some((method, rest.split_once(')')?.0))).is_some_and(|(method, place)| {
        // Kotlin and Spock have spaces in the names of methods, but not of classes.
        method.split(' ').next().is_some_and(|class| class.contains('.'))
            && (place.contains(['.', ':'])
                || place.contains("Source")
                || place.contains("Native")
                || place.starts_with('<'))
    })
}

pub(crate) fn is_class_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || matches!(it, '.' | '_' | '$'))
}

/// The package is the scope, since some reporters and versions leave it out.
pub(crate) fn test_name(class: &str, separator: &str, method: &str) -> Name {
    match class.rsplit_once('.').filter(|_| is_class_name(class)) {
        Some((package, class)) => Name::within(package, ".", &[class, separator, method].concat()),
        None => Name::new(&[class, separator, method].concat()),
    }
}

/// The made-up tests under which JUnit and Gradle report a failure of the class itself.
pub(crate) fn class_failure(method: &str) -> Option<ErrorKind> {
    match method {
        "initializationError" | "classMethod" => Some(ErrorKind::Load),
        "executionError" => Some(ErrorKind::Other),
        _ => None,
    }
}

/// The errors of javac, kotlinc, scalac and groovyc.
#[derive(Default)]
pub(crate) struct Diagnostics {
    /// By the file's base name, since its folder differs from host to host.
    errors: Map<String, Reason>,
    /// The file of the error that the last few lines were about.
    latest: Option<String>,
}

impl Diagnostics {
    /// Takes in a line that the build tool presents as an error, or as part of one.
    pub(crate) fn read(&mut self, line: &str) {
        const NOTES: [&str; 5] = ["symbol", "location:", "required:", "found", "reason:"];
        if let Some((file, message)) = diagnostic(line) {
            let is_kept = !message.starts_with("warning");
            self.latest = is_kept.then(|| file.into());
            if is_kept {
                self.errors.entry(file.into()).or_default().push(message.trim_start_matches("error: "));
            }
        } else if let Some(reason) = self.latest.as_ref().and_then(|file| self.errors.get_mut(file))
            && NOTES.iter().any(|note| line.trim_ascii_start().starts_with(note))
        {
            reason.push(line);
        }
    }

    /// What follows is not about the last error.
    pub(crate) fn end_error(&mut self) {
        self.latest = None;
    }

    pub(crate) fn is_in_error(&self) -> bool {
        self.latest.is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    pub(crate) fn add_to(self, run: &mut Run) {
        self.errors.into_iter().for_each(|(file, reason)| run.add_error(ErrorKind::Load, &file, reason));
    }
}

/// The file and the message of `src/Cart.java:[2,22] message`, `Cart.java:2: message` or `Cart.kt: (2, 22): message`.
fn diagnostic(line: &str) -> Option<(&str, &str)> {
    let end =
        [".java:", ".kt:", ".scala:", ".groovy:"].iter().find_map(|it| Some(line.find(it)? + it.len()))?;
    let rest = line[end..].trim_ascii_start();
    let position =
        rest.strip_prefix(['[', '(']).map_or_else(|| rest.split_once(' '), |it| it.split_once([']', ')']));
    let (_, message) = position.filter(|(numbers, _)| numbers.starts_with(|it: char| it.is_ascii_digit()))?;
    let file = line[..end - 1].rsplit(['/', '\\', ' ']).next()?;
    Some((file, message.trim_start_matches([':', ' '])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_told_from_messages() {
        for (line, expected) in [
            ("at app//shop.Cart.total(Cart.java:12)", true),
            ("at java.base@17/java.lang.Thread.sleep(Native Method)", true),
            ("at shop.CartSpec.adds (two) items(CartSpec.groovy:9) ~[test/:?]", true),
            ("... 23 more", true),
            ("at least 3 (was 2.5)", false),
            ("... and 3 others", false),
        ] {
            assert_eq!(is_frame(line), expected, "{line}");
        }
    }

    #[test]
    fn soft_failures_and_suppressed_exceptions_count() {
        let mut trace = Trace::default();
        let text = "a.Failures: 2\n-- failure 1 --got 1\nat A.b(A.java:3)\n-- failure 2 --got 2\nat A.b(A.java:4)\n\
            \tSuppressed: a.Closed: db\n\t\t... 4 more\nprinted";
        text.lines().for_each(|line| trace.read(line));
        let reason = "a.Failures: 2\n-- failure 1 --got 1\n-- failure 2 --got 2\nsuppressed\na.Closed: db\n> A.java: b";
        assert_eq!(trace.finish().to_string(), reason);
    }

    #[test]
    fn a_diagnostic_loses_its_folder_and_position() {
        for line in [
            "/a/Cart.kt:[2,22] 3 is odd",
            "e: file:///a/Cart.kt:2:22 3 is odd",
            "e: C:\\a\\Cart.kt: (2, 22): 3 is odd",
        ] {
            assert_eq!(diagnostic(line), Some(("Cart.kt", "3 is odd")), "{line}");
        }
    }
}
