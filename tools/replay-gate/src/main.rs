//! `replay-gate`: does this change hold, and does it really fix anything?

use docket_cli::{Status, Tool};
use replay_gate::flags::TOOL;

fn main() -> std::process::ExitCode {
    // Most assistants take a hook's exit status 2 for a block, and would loop on a mistake in its flags.
    let is_hook = std::env::args_os().take_while(|word| word != "--").any(|word| word == "--hook");
    Tool { cannot_tell: if is_hook { Status::NO } else { TOOL.cannot_tell }, ..TOOL }
        .main(replay_gate::gate::run)
}
