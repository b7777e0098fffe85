//! `--hook-config`: the settings that make each assistant call `--hook`.

use std::ffi::OsString;

use docket_cli::{Result, Status, output};
use docket_core::{named_enum, shell};
use serde_json::json;

named_enum! {
    pub enum Assistant {
        Claude = "claude",
        Codex = "codex",
        Copilot = "copilot",
        Cursor = "cursor",
        Gemini = "gemini",
    }
}

/// The tests run up to five times, and most assistants would give up after a minute or less.
const TIMEOUT_SECONDS: u32 = 1800;

/// `arguments` are this program's own. The hook gets the same, with `--hook` in place of `--hook-config`.
pub fn print_config(assistant: Assistant, mut arguments: Vec<OsString>) -> Result<Status> {
    if let Some(at) = arguments.iter().position(|word| word.as_encoded_bytes().starts_with(b"--hook-config"))
    {
        let length = if arguments[at] == "--hook-config" { 2 } else { 1 };
        arguments.drain(at..at + length);
    }
    let words = ["replay-gate", "--hook"].into_iter().map(str::as_bytes);
    let command = shell::join(words.chain(arguments.iter().map(|word| word.as_encoded_bytes())));

    let nested =
        |timeout: u32| json!([{ "hooks": [{ "type": "command", "command": command, "timeout": timeout }] }]);
    let (file, settings) = match assistant {
        Assistant::Claude | Assistant::Codex => {
            let file =
                if assistant == Assistant::Claude { ".claude/settings.json" } else { ".codex/hooks.json" };
            (
                file,
                json!({ "hooks": { "UserPromptSubmit": nested(TIMEOUT_SECONDS), "Stop": nested(TIMEOUT_SECONDS) } }),
            )
        }
        Assistant::Gemini => {
            let hook = nested(TIMEOUT_SECONDS * 1000);
            (".gemini/settings.json", json!({ "hooks": { "BeforeAgent": hook, "AfterAgent": hook } }))
        }
        Assistant::Cursor => {
            let hook = json!([{ "command": command, "timeout": TIMEOUT_SECONDS }]);
            (
                ".cursor/hooks.json",
                json!({ "version": 1, "hooks": { "beforeSubmitPrompt": hook, "stop": hook } }),
            )
        }
        Assistant::Copilot => {
            let hook = json!([{ "type": "command", "bash": command, "timeoutSec": TIMEOUT_SECONDS }]);
            (
                ".github/hooks/replay-gate.json",
                json!({ "version": 1, "hooks": { "userPromptSubmitted": hook, "agentStop": hook } }),
            )
        }
    };
    output::print(format!("{settings:#}\n"))?;
    output::note(format_args!("save this as {file} in your project, or merge it into that file"));
    if assistant == Assistant::Codex {
        output::note("Codex skips a hook until you have trusted it, with /hooks");
    }
    Ok(Status::YES)
}
