//! The JSON that an assistant sends its hooks, in each assistant's spelling.

use std::path::PathBuf;

use docket_cli::{Error, Result};
use docket_core::digest::Sha256;
use serde_json::Value;

use super::BLOCK_HEADING;

pub(super) struct Event {
    pub(super) moment: Moment,
    pub(super) session: String,
    pub(super) folder: PathBuf,
    pub(super) is_cursors: bool,
    /// The same for both calls of a hook that is installed twice. `None` if the event says that a hook has already
    /// sent the assistant back, since two such events can be alike.
    pub(super) identity: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    /// The person submits a prompt, or a new session starts.
    NewTask,
    /// A session is resumed or compacted, or a prompt is not the person's: our own refusal, or a notification.
    Continuation,
    Stop,
}

impl Event {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self> {
        let text = docket_core::text::decode(bytes);
        let json: Value = serde_json::from_str(&text)
            .map_err(|error| Error::new(format!("the event is not JSON: {error}")))?;
        let field = |names: &[&str]| {
            names.iter().find_map(|name| json[name].as_str()).filter(|value| !value.is_empty())
        };
        // Copilot does not name its events.
        let implied = [
            ("stopReason", "agentStop"),
            ("prompt", "userPromptSubmitted"),
            ("source", "sessionStart"),
            ("transcriptPath", "agentStop"),
        ];
        let implied = implied.into_iter().find(|(key, _)| json.get(key).is_some()).map(|(_, name)| name);
        let name = field(&["hook_event_name", "hookEventName"]).or(implied);
        let name = name.ok_or_else(|| Error::new("the event does not say what happened"))?;
        let moment = match name {
            "Stop" | "stop" | "AfterAgent" | "agentStop" => Moment::Stop,
            "UserPromptSubmit" | "beforeSubmitPrompt" | "BeforeAgent" | "userPromptSubmitted" => {
                let is_ours = field(&["prompt"]).is_some_and(|prompt| prompt.contains(BLOCK_HEADING));
                let is_automatic = matches!(field(&["source"]), Some("system" | "poll_event"));
                if is_ours || is_automatic { Moment::Continuation } else { Moment::NewTask }
            }
            "SessionStart" | "sessionStart" => match field(&["source"]) {
                Some("resume" | "compact" | "compress") => Moment::Continuation,
                _ => Moment::NewTask,
            },
            other => {
                return Err(Error::new(format!(
                    "it is set up for the event {other}, which it has no use for"
                )));
            }
        };
        if let Some(status) =
            field(&["status"]).filter(|status| moment == Moment::Stop && *status != "completed")
        {
            return Err(Error::new(format!("the assistant's turn ended with the status '{status}'")));
        }

        let was_sent_back = json["stop_hook_active"] == true
            || json["stopHookActive"] == true
            || json["loop_count"].as_u64().is_some_and(|count| count > 0);
        let transcript =
            field(&["transcript_path", "transcriptPath"]).and_then(|path| std::fs::metadata(path).ok());
        let identity = format!("{} {:?}", Sha256::of(bytes), transcript.map(|metadata| metadata.len()));
        Ok(Self {
            moment,
            session: field(&["session_id", "sessionId", "conversation_id"]).unwrap_or_default().into(),
            folder: field(&["cwd"]).or(json["workspace_roots"][0].as_str()).unwrap_or(".").into(),
            is_cursors: name == "stop",
            identity: (!was_sent_back).then_some(identity),
        })
    }
}
