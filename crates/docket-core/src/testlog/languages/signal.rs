//! The signals that a bug raises, and how a shell reports them.

/// macOS numbers a bus error 10.
const SIGNALS: [(i32, &str); 6] = [
    (4, "Illegal instruction"),
    (6, "Aborted"),
    (7, "Bus error"),
    (8, "Floating point exception"),
    (10, "Bus error"),
    (11, "Segmentation fault"),
];

/// Returns the name of the signal that a shell reports with this exit code.
pub(crate) fn behind_exit(exit: i32) -> Option<&'static str> {
    SIGNALS.iter().find(|(number, _)| number + 128 == exit).map(|(_, name)| *name)
}

/// Returns the signal that a shell or `make` names at the end of a line, or that bash names before the command.
pub(crate) fn reported_by_shell(line: &str) -> Option<&'static str> {
    let line = line.trim_end_matches(" (core dumped)");
    SIGNALS.iter().map(|(_, name)| *name).find(|name| {
        let Some((before, after)) = line.split_once(name) else { return false };
        // The dead program may have left its line unended. Of these names, only `Aborted` is also an ordinary word.
        let is_report = *name != "Aborted"
            || before.contains(": line ")
            || before.contains(": *** [")
            || before.ends_with("... ")
            || before.bytes().all(|it| b".FEs".contains(&it));
        is_report && (after.is_empty() || after.starts_with("  ") || after.starts_with(" (core dumped)"))
    })
}
