//! The decision table: what went wrong with the first call, and who acts next.

use crate::record::{Role, Roles};

docket_core::named_enum! {
    pub enum Situation {
        TransportError = "transport-error",
        WrongToolCall = "wrong-tool-call",
        SchemaDiffers = "schema-differs",
        PromptUnavailable = "prompt-unavailable",
        Secrets = "secrets",
    }
}

impl Situation {
    /// Only a call that never got its answer is worth making again unchanged.
    pub fn forbids_retry(self) -> bool {
        self != Self::TransportError
    }

    pub fn next_step(self, roles: &Roles) -> String {
        match self {
            Self::TransportError => {
                format!("{} sends once, then a person reads", roles.who(Role::RetryOwner))
            }
            Self::WrongToolCall => {
                format!("this text is never resent; {} makes a new freeze", roles.who(Role::PromptOwner))
            }
            Self::SchemaDiffers => {
                format!("{} repairs the file; nobody retries", roles.who(Role::SchemaOwner))
            }
            Self::PromptUnavailable => format!(
                "nothing can be allowed; {} marks the ticket, until {} recovers the exact text",
                roles.who(Role::Scribe),
                roles.who(Role::PromptOwner)
            ),
            Self::Secrets => {
                format!(
                    "stop; redaction is a separate review, which {} asks for",
                    roles.who(Role::PromptOwner)
                )
            }
        }
    }
}
