//! A no: its reason, its row of the decision table, and who acts next.

use docket_cli::output;
use docket_core::text::for_terminal;

use crate::record::Roles;
use crate::situation::Situation;

#[derive(Debug)]
pub struct Refusal {
    reason: String,
    details: Vec<String>,
    row: Option<Situation>,
    next_step: String,
}

impl Refusal {
    /// A refusal that the table has no step for. `row` is the one that the freeze records.
    pub fn new(reason: impl Into<String>, row: Option<Situation>, next_step: String) -> Self {
        Self { reason: reason.into(), details: Vec::new(), row, next_step }
    }

    pub fn by_table(reason: impl Into<String>, row: Situation, roles: &Roles) -> Self {
        Self::new(reason, Some(row), row.next_step(roles))
    }

    /// A refusal that upholds the one row with a send in it: the retry owner's, and only once.
    pub fn of_send(reason: impl Into<String>, next_step: String) -> Self {
        Self::new(reason, Some(Situation::TransportError), next_step)
    }

    /// Adds lines to show under the reason.
    pub fn with(mut self, details: Vec<String>) -> Self {
        self.details.extend(details);
        self
    }

    pub fn print(&self) {
        output::note(format_args!("refused: {}", self.reason));
        let details = self.details.iter().map(|line| format!("  {}\n", for_terminal(line)));
        output::explain(&details.collect::<String>());
        let row = self.row.map(|row| format!(" ({row})")).unwrap_or_default();
        output::note(format_args!("next{row}: {}", self.next_step));
    }
}
