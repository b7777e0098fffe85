//! `prove` relays a script's results late, so Perl's diagnostics on stderr come before the stream.

use std::collections::{HashMap, VecDeque};

use super::diagnostics::{Diagnostics, Form};

#[derive(Default)]
pub(super) struct EarlyDiagnostics {
    by_title: HashMap<String, VecDeque<Diagnostics>>,
    /// The title that the present comments are about.
    title: Option<String>,
}

impl EarlyDiagnostics {
    /// Says whether the line is one of them.
    pub(super) fn read(&mut self, line: &str) -> bool {
        let Some(comment) = line.strip_prefix('#') else {
            self.title = None;
            return false;
        };
        if let Some(rest) = comment.strip_prefix("   Failed test ") {
            let title = rest.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or_default();
            self.by_title.entry(title.into()).or_default().push_back(Diagnostics::default());
            self.title = Some(title.into());
        }
        let diagnostics = self.title.as_ref().and_then(|title| self.by_title.get_mut(title)?.back_mut());
        diagnostics.map(|diagnostics| diagnostics.push(Form::Comments, comment)).is_some()
    }

    pub(super) fn take(&mut self, title: &str) -> Diagnostics {
        self.by_title.get_mut(title).and_then(VecDeque::pop_front).unwrap_or_default()
    }
}
