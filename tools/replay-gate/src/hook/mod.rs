//! `--hook`: the gate as a coding assistant's last check.
//!
//! A prompt notes the tree as the baseline. When the assistant wants to stop, the change since then is judged as
//! `--since` judges it. The first refusal sends the assistant back, and the second goes to the person. The hook always
//! exits with 0, since most assistants take 2 for a block, and would then loop on a fault of ours.

mod config;
mod event;
mod session;

use std::time::SystemTime;

use docket_cli::output::{self, Painter};
use docket_cli::tree::{Root, TreeFp};
use docket_cli::{Context, Error, Input, PROMPT_LIMIT, Result, Status, secrets};
use serde::{Deserialize, Serialize};

pub use self::config::{Assistant, print_config};
use self::event::{Event, Moment};
use self::session::Session;
use crate::checks::Question;
use crate::finding::Verdict;
use crate::render::{Report, text};
use crate::replay::Settings;
use crate::since;
use crate::verdict::Judgement;

/// Starts what the assistant is told. Some assistants submit that as a prompt, which must not move the baseline.
const BLOCK_HEADING: &str = "replay-gate ran the tests against your change, and refused it.";

#[derive(Clone, Serialize, Deserialize)]
enum Reply {
    LetStop,
    /// Sends the assistant back with this reason.
    Block(String),
    /// Lets the assistant stop, and shows the person this message.
    Tell(String),
}

pub fn run(question: &Question, settings: Settings) -> Result<Status> {
    let start = SystemTime::now();
    let event = Input::Stdin.read(PROMPT_LIMIT).and_then(|bytes| Event::parse(&bytes));
    let reply = event.as_ref().map_err(|error| Error::new(error.message()));
    let reply = reply.and_then(|event| respond(event, question, settings, start)).unwrap_or_else(|error| {
        Reply::Tell(format!("replay-gate could not check this change: {}", secrets::mask(&error.to_string())))
    });
    let json = match reply {
        Reply::LetStop => return Ok(Status::YES),
        Reply::Block(reason) if event.is_ok_and(|event| event.is_cursors) => {
            serde_json::json!({ "followup_message": reason })
        }
        Reply::Block(reason) => serde_json::json!({ "decision": "block", "reason": reason }),
        Reply::Tell(message) => {
            // Cursor and Copilot have no field for this, and keep a hook's stderr.
            output::explain(
                &message
                    .lines()
                    .map(|line| format!("{}\n", docket_core::text::for_terminal(line)))
                    .collect::<String>(),
            );
            serde_json::json!({ "systemMessage": message })
        }
    };
    output::print(format!("{json}\n")).map(|()| Status::YES)
}

fn respond(event: &Event, question: &Question, mut settings: Settings, start: SystemTime) -> Result<Reply> {
    if event.moment == Moment::Continuation {
        return Ok(Reply::LetStop);
    }
    let here = event.folder.canonicalize().context(|| format!("cannot open {}", event.folder.display()))?;
    let root = Root::around(&here);
    if !root.has_git {
        return match event.moment {
            Moment::Stop => Err(Error::new(format!("{} is not in a git repository", here.display()))),
            _ => Ok(Reply::LetStop),
        };
    }
    let tree_fp = TreeFp::required("--hook")?;
    let mut session = Session::open(&root, &event.session, &settings.command, &here)?;
    if event.moment == Moment::NewTask {
        session.note_baseline(&tree_fp)?;
        return Ok(Reply::LetStop);
    }

    let tree = tree_fp.content_id(&root)?.to_string();
    if session.is_settled(&tree) {
        return Ok(Reply::LetStop);
    }
    if let Some(reply) = session.reply_to_twin(event, &tree, start)? {
        return Ok(reply);
    }
    settings.folder = session.folder();
    std::env::set_current_dir(root.path.join(&settings.folder))
        .context(|| "cannot enter the project's folder".into())?;
    let base = session.base()?;
    let reply = match since::judge(question, &base, &settings)? {
        Some(trial) if !trial.judgement.verdict.is_yes() => {
            let report = Report::of_trial(&trial, &base, question);
            if trial.judgement.verdict == Verdict::Inconclusive {
                Reply::Tell(format!(
                    "replay-gate cannot tell whether this change holds.\n{}",
                    text::report(&report, Painter::default())
                ))
            } else if session.count_refusal() == 1 {
                Reply::Block(format!(
                    "{BLOCK_HEADING}\n\n{}\n\n{}",
                    text::findings(&report, Painter::default()),
                    advice(&trial.judgement)
                ))
            } else {
                Reply::Tell(format!(
                    "replay-gate refused this change again, so it needs a person.\n{}",
                    text::report(&report, Painter::default())
                ))
            }
        }
        _ => Reply::LetStop,
    };
    session.remember(event, tree, &reply)?;
    Ok(reply)
}

/// What the assistant should do. It never names the flags that are a person's to give.
fn advice(judgement: &Judgement) -> String {
    let step = match judgement.verdict {
        Verdict::ExpectationChanged => "Keep the old tests passing as they were written.",
        Verdict::Evaded => "Put the tests back as they were, and fix the source so that they run and pass.",
        Verdict::Suspicious => "Fix the cause for every input, and not only for the tests.",
        Verdict::OutOfScope => "Undo the changes to those files.",
        Verdict::Untested => "Add a test that fails without your change and passes with it.",
        _ => "Fix the source so that these tests pass, without weakening or skipping any.",
    };
    format!(
        "{step} If the task itself calls for what was refused, leave it and say why in your last message: a person will decide."
    )
}
