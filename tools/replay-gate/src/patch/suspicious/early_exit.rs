//! An exit with status 0 ends a run early and green. It is looked for only where the runner's output would not show it.
//!
//! Found: `System.exit(0)` and `exit 0`. Not found: `exit(1)` and `exit(status)`.

use super::{Code, Hit};

const EXITS: &[&str] = &["exit", "_exit", "_Exit", "Exit", "exitProcess", "halt", "SystemExit"];

pub(super) fn find(code: &Code<'_>) -> Vec<Hit> {
    let hit = |at| {
        let status =
            ["( 0 )", "( )", "0", "! ( 0 )"].into_iter().find(|status| code.has_at(at + 1, status))?;
        Some(Hit {
            tokens: at..at + 1 + status.split(' ').count(),
            does: "ends the process with status 0".into(),
        })
    };
    (0..code.tokens.len()).filter(|&at| EXITS.contains(&code.text(at))).filter_map(hit).collect()
}
