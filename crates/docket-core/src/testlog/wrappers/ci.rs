//! Where the steps of a CI job begin and end. Only the one that failed is of interest.

use crate::testlog::search::Search;

pub(crate) const GITHUB_STEP: &str = "##[group]Run ";
pub(crate) const GITHUB_FAILURE: &str = "Process completed with exit code ";
pub(crate) const GITHUB_CLEAN_UP: &str = "Post job cleanup.";
pub(crate) const GITLAB_SCRIPT: &str = "Executing \"step_script\" stage";
/// What CI systems say of a job that they stopped.
pub(crate) const STOPPED: [&str; 6] = [
    "The operation was canceled.",
    "The build has been terminated",
    "The job exceeded the maximum ",
    "ERROR: Job failed: execution took longer",
    "ERROR: Job failed: canceled",
    "Finished: ABORTED",
];
pub(crate) const TRAVIS_START: &str = "Build system information";

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Stage {
    /// In a step's output, or in a log that is no CI job's.
    #[default]
    Output,
    /// In a group that GitHub opened. If it names a shell it only quotes the step's script and variables.
    Group { is_heading: bool },
    /// In a job whose steps start with `$ COMMAND`.
    Script,
    /// Past the last step. The exit code may be yet to come.
    CleanUp,
    /// Past the exit code of a step that failed.
    Failed,
}

/// What a line of the CI system's own says.
pub(crate) enum Event {
    StepStarts,
    StepsEnd,
    Exit(i32),
}

impl Stage {
    /// Whether the next event may be in a line that raises no alarm.
    pub(crate) fn needs_every_line(self) -> bool {
        matches!(self, Self::Group { .. } | Self::Script)
    }

    pub(crate) fn advance(&mut self, line: &str) -> Option<Event> {
        const GITLAB_CLEAN_UP: &[&str] = &[
            "Running after_script",
            "Uploading artifacts for ",
            "Saving cache for ",
            "Cleaning up project dir",
        ];
        let (next, event) = match (*self, exit_code(line)) {
            (_, Some(exit)) => {
                (if exit == 0 { Self::CleanUp } else { Self::Failed }, Some(Event::Exit(exit)))
            }
            _ if line.starts_with(GITHUB_STEP) => {
                (Self::Group { is_heading: false }, Some(Event::StepStarts))
            }
            _ if line.starts_with_any(&[GITLAB_SCRIPT, TRAVIS_START]) => {
                (Self::Script, Some(Event::StepStarts))
            }
            (Self::CleanUp, _) => return None,
            _ if line == GITHUB_CLEAN_UP => (Self::CleanUp, Some(Event::StepsEnd)),
            (Self::Group { .. }, _) if line.starts_with("shell: ") => {
                (Self::Group { is_heading: true }, None)
            }
            (Self::Group { is_heading }, _) if line == "##[endgroup]" => {
                (Self::Output, is_heading.then_some(Event::StepStarts))
            }
            (Self::Script, _) if line.starts_with("$ ") => (Self::Script, Some(Event::StepStarts)),
            (Self::Script, _) if line.starts_with_any(GITLAB_CLEAN_UP) => {
                (Self::CleanUp, Some(Event::StepsEnd))
            }
            _ => return None,
        };
        *self = next;
        event
    }
}

/// The exit code in a CI system's line about a step or job.
pub(crate) fn exit_code(line: &str) -> Option<i32> {
    if line.starts_with_any(&STOPPED) {
        // That of a process that was terminated.
        return Some(143);
    }
    let rest = match line.as_bytes().first()? {
        b'P' => line.strip_prefix(GITHUB_FAILURE),
        b'B' => line.strip_prefix("Bash exited with code '"),
        b'D' => line.strip_prefix("Done. Your build exited with "),
        b'T' if line.starts_with("The command \"") => {
            line.cut_last(" exited with ").map(|(_, rest)| rest).filter(|rest| *rest != "0.")
        }
        // `docker build`.
        b'#' if line.has(" ERROR: ") => line.cut_last(": exit code: ").map(|(_, rest)| rest),
        b'E' => [
            "ERROR: Job failed: exit code ",
            "ERROR: script returned exit code ",
            "Exited with code exit status ",
            "Error: Process completed with exit code ",
        ]
        .iter()
        .find_map(|start| line.strip_prefix(start)),
        _ => None,
    }?;
    rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
