//! The four people who answer for a freeze.

use crate::names;

docket_core::named_enum! {
    /// Each is spelled as its flag is.
    pub enum Role {
        PromptOwner = "prompt-owner",
        RetryOwner = "retry-owner",
        SchemaOwner = "schema-owner",
        Scribe = "scribe",
    }
}

impl Role {
    pub fn title(self) -> String {
        self.name().replace('-', " ")
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roles {
    pub prompt_owner: Option<String>,
    pub retry_owner: Option<String>,
    pub schema_owner: Option<String>,
    pub scribe: Option<String>,
}

impl Roles {
    pub fn get(&self, role: Role) -> Option<&str> {
        match role {
            Role::PromptOwner => self.prompt_owner.as_deref(),
            Role::RetryOwner => self.retry_owner.as_deref(),
            Role::SchemaOwner => self.schema_owner.as_deref(),
            Role::Scribe => self.scribe.as_deref(),
        }
    }

    pub fn slot(&mut self, role: Role) -> &mut Option<String> {
        match role {
            Role::PromptOwner => &mut self.prompt_owner,
            Role::RetryOwner => &mut self.retry_owner,
            Role::SchemaOwner => &mut self.schema_owner,
            Role::Scribe => &mut self.scribe,
        }
    }

    /// "the retry owner (sam)", or the title alone while nobody is named.
    pub fn who(&self, role: Role) -> String {
        match self.get(role).filter(|name| names::is_real(name)) {
            Some(name) => format!("the {} ({name})", role.title()),
            None => format!("the {}", role.title()),
        }
    }
}
