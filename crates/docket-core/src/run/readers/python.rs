//! Python's own traceback, as unittest and `pytest --tb=native` print it.

use crate::run::Reason;

/// Picks the exception out of a traceback, line by line.
#[derive(Default)]
pub(super) struct Traceback {
    reason: Reason,
    in_frames: bool,
    /// The members of a set, which come in another order in every process.
    members: Option<Vec<String>>,
}

impl Traceback {
    pub(super) fn is_start(line: &str) -> bool {
        line.ends_with("Traceback (most recent call last):")
    }

    pub(super) fn read(&mut self, line: &str) {
        // An exception group draws a gutter beside its tracebacks.
        let in_group = line.trim_start().strip_prefix("| ").filter(|_| line.starts_with("  "));
        let line = in_group.unwrap_or(line);
        if is_chain_link(line) {
            let cause = std::mem::take(self).finish();
            self.reason = caused_by(&cause);
        } else if Self::is_start(line) || line.starts_with("  File \"") {
            self.in_frames = true;
        } else if !(self.in_frames && line.starts_with(' ')) {
            self.in_frames = false;
            self.read_message(line);
        }
    }

    fn read_message(&mut self, line: &str) {
        if line.ends_with("set but not the second:") || line.ends_with("set but not the first:") {
            self.flush_members();
            self.reason.push(line);
            self.members = Some(Vec::new());
        } else if let Some(members) = self.members.as_mut().filter(|members| members.len() < 1000) {
            members.push(line.into());
        } else if !line.starts_with("? ") {
            self.reason.push(line);
        }
    }

    fn flush_members(&mut self) {
        let mut members = self.members.take().unwrap_or_default();
        members.sort();
        members.iter().for_each(|member| self.reason.push(member));
    }

    pub(super) fn finish(mut self) -> Reason {
        self.flush_members();
        self.reason
    }
}

/// The sentence between an exception and the one that it led to.
pub(super) fn is_chain_link(line: &str) -> bool {
    line.starts_with("During handling of the above exception")
        || line.starts_with("The above exception was the direct")
}

/// An empty reason that remembers the exceptions behind it.
pub(super) fn caused_by(cause: &Reason) -> Reason {
    let mut reason = Reason::default();
    let earlier = cause.details().iter().filter(|(kind, _)| *kind == "cause");
    earlier.for_each(|(_, text)| reason.push_detail("cause", text));
    reason.push_detail("cause", &format!("caused by {}", cause.message()));
    reason
}
