//! The text under a failed example, or under an error outside the examples.

use crate::testlog::clean::Line;
use crate::testlog::languages::origin::Origin;
use crate::testlog::{Detail, Place, Reason};

pub(super) struct Failure {
    reason: Reason,
    /// An example's text is indented. An error's is not, and ends with its backtrace.
    is_example: bool,
    is_recognised: bool,
    /// The indentation of a bare `Failure/Error:`, while the deeper lines of its code last.
    code_under: Option<usize>,
    in_backtrace: bool,
    origin: Origin,
    has_text: bool,
    /// The lines of the example's description after the first.
    description: Reason,
}

impl Failure {
    pub(super) fn new(is_example: bool) -> Self {
        Self {
            reason: Reason::default(),
            is_example,
            is_recognised: false,
            code_under: None,
            in_backtrace: false,
            origin: Origin::default(),
            has_text: false,
            description: Reason::default(),
        }
    }

    /// Says whether the line belongs here.
    pub(super) fn read(&mut self, line: &Line<'_>) -> bool {
        let text = without_number(line.trimmed);
        let is_code = text.starts_with("Failure/Error:");
        let belongs = match self.is_example {
            true => line.indent() > 2 || text.is_empty(),
            false if self.in_backtrace => line.text.starts_with('#'),
            false => {
                line.indent() > 0 || text.is_empty() || is_code || text.starts_with('#') || is_class(text)
            }
        };
        if !belongs {
            return false;
        }
        self.has_text = true;
        self.code_under = self.code_under.filter(|&indent| line.indent() > indent);
        if let Some(code) = text.strip_prefix("Failure/Error:") {
            // Mamba copies the label, and puts a Python file's name after it.
            self.is_recognised = !code.split(' ').nth(1).is_some_and(|word| word.ends_with(".py"));
            self.code_under = code.is_empty().then(|| line.indent());
            // The code is missing where RSpec cannot find the source, but tells two like assertions apart.
            if !code.starts_with(" Unable to ") {
                self.reason.push_detail(Detail::Source, code);
            }
        } else if self.code_under.is_some() {
            self.reason.push_detail(Detail::Source, text);
        } else if is_frame(text) {
            self.in_backtrace = true;
            self.is_recognised |= text.contains(".rb:");
            let in_project = text.strip_prefix("# ./").filter(|path| !path.contains("/gems/"));
            if let Some((path, _)) = in_project.and_then(|frame| frame.split_once(':')) {
                self.origin.add_outer(path, "");
            }
        } else if text.starts_with("from ") && (self.in_backtrace || text.contains(".cr:")) {
            // A frame of Crystal's.
            (self.in_backtrace, self.is_recognised) = (true, true);
        } else if let Some(cause) = text.strip_prefix("# ").filter(|_| self.in_backtrace) {
            self.reason.push_detail(Detail::Cause, cause.trim_matches(['-', ' ']));
        } else if !text.starts_with("Shared Example Group: ") && !text.starts_with("[Screenshot") {
            self.in_backtrace &= text.is_empty();
            self.reason.push(text);
        }
        true
    }

    /// Says whether the line, which comes before any of the failure's own, goes on with the description.
    pub(super) fn read_description(&mut self, line: &Line<'_>) -> bool {
        let goes_on = self.is_example && !self.has_text && line.indent() <= 2 && !line.text.is_empty();
        if goes_on {
            self.description.push(line.text);
        }
        goes_on
    }

    /// Whether it has a line that only RSpec prints.
    pub(super) fn is_recognised(&self) -> bool {
        self.is_recognised
    }

    pub(super) fn finish(mut self) -> Reason {
        self.origin.add_to(&mut self.reason);
        self.reason.push_place(Place::RestOfTitle, self.description.message());
        self.reason.or_unseen()
    }
}

/// `aggregate_failures` numbers its parts `3.1) `.
fn without_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    rest.strip_prefix(") ").filter(|_| text[..text.len() - rest.len()].contains('.')).unwrap_or(text)
}

fn is_class(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && text.ends_with(':') && !text.contains(' ') && text != "Failures:"
}

/// `# ./spec/loan_spec.rb:9:in 'block'`. Inside `aggregate_failures` a frame can lack its `#`.
pub(super) fn is_frame(text: &str) -> bool {
    let has_line = |place: &str| place.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
    match (text.strip_prefix("# "), text.split_once(":in ")) {
        (Some(_), Some((place, _))) => has_line(place),
        (Some(place), None) => has_line(place) && place.contains(['/', '.']),
        (None, Some((place, _))) => has_line(place) && !place.contains(' '),
        (None, None) => false,
    }
}
