//! What a command line may add to a record: blanks can be filled, and the permit given or withdrawn.

use crate::flags::Options;
use crate::names;
use crate::record::{Record, Role, State};
use crate::refusal::Refusal;

/// Changes `record` as `options` ask. If there are refusals, the record must not be saved.
pub fn amend(record: &mut Record, options: &Options, is_new: bool) -> Vec<Refusal> {
    let was_allowed = record.state() == State::Allowed;
    let mut blanks = Blanks::default();
    blanks.fill("ticket", &mut record.ticket, options.ticket.as_deref(), names::same);
    for &role in Role::ALL {
        blanks.fill(role.name(), record.roles.slot(role), options.roles.get(role), names::same);
    }
    blanks.fill("tree", &mut record.tree, options.tree.as_deref(), names::same_tree);
    let Blanks { mut filled, conflicts } = blanks;

    let next_step = format!(
        "{} makes a new freeze, with --supersedes and a new --out",
        record.roles.who(Role::PromptOwner)
    );
    let mut refusals: Vec<_> = conflicts
        .into_iter()
        .map(|reason| Refusal::new(reason, record.situation, next_step.clone()))
        .collect();
    match (record.situation, options.situation) {
        (recorded, Some(given)) if recorded == Some(given) => {}
        // A stop can be added at any time, but not talked away.
        (Some(recorded), Some(given)) if recorded.forbids_retry() => {
            let reason = format!("this text is recorded as {recorded}, which cannot become {given}");
            refusals.push(Refusal::by_table(reason, recorded, &record.roles));
        }
        (_, Some(given)) => {
            record.situation = Some(given);
            filled.push(format!("situation {given}"));
        }
        (_, None) => {}
    }
    if !is_new && !filled.is_empty() {
        record.log("amended", Some(filled.join(", ")));
    }

    record.allow_secrets(&options.allowed_secrets);

    if options.allow_retry && refusals.is_empty() {
        refusals.extend(record.dead_end().or_else(|| record.incomplete(options.strict)));
    }
    // As with freeze_prompt.py, the flag is what the latest command line says.
    record.retry_allowed = options.allow_retry;
    if options.allow_retry != was_allowed {
        record.log(if was_allowed { "withdrawn" } else { "allowed" }, None);
    }
    refusals
}

#[derive(Default)]
struct Blanks {
    filled: Vec<String>,
    conflicts: Vec<String>,
}

impl Blanks {
    fn fill(
        &mut self,
        flag: &str,
        slot: &mut Option<String>,
        given: Option<&str>,
        same: fn(&str, &str) -> bool,
    ) {
        let Some(given) = given.map(str::trim) else { return };
        match slot.as_deref() {
            Some(recorded) if same(recorded, given) => {}
            Some(recorded) if names::is_real(recorded) => {
                let conflict = format!("--{flag} is recorded as '{recorded}', not '{given}'");
                self.conflicts.push(format!("{conflict}, and a freeze does not change"));
            }
            _ => {
                *slot = Some(given.into());
                self.filled.push(format!("{flag} {given}"));
            }
        }
    }
}
