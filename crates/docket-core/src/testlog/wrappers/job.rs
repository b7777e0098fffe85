//! Follows the steps of a CI job. Only the output of the step that failed is of interest.

use super::{Meaning, Notice};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Job {
    /// In a step's output, or in a log that is not a CI job's.
    #[default]
    Output,
    /// In a group of lines, which may turn out to be only the heading of a step.
    Group { is_heading: bool },
    /// In a job that prints each command before its output.
    Script,
    /// Past the last step. The exit code may be yet to come.
    CleanUp,
    /// Past a step that failed. Nothing that follows can make up for it.
    Failed,
}

pub(crate) enum JobEvent {
    StepStarts,
    Exit(i32),
}

impl Job {
    /// Whether the present lines are the output of a step that may matter.
    pub(crate) fn is_in_step(self) -> bool {
        !matches!(self, Self::CleanUp | Self::Failed)
    }

    pub(crate) fn advance(&mut self, notice: &Notice) -> Option<JobEvent> {
        /// The exit code of a process that was terminated.
        const TERMINATED: i32 = 143;
        let exit = |code| (if code == 0 { Self::CleanUp } else { Self::Failed }, Some(JobEvent::Exit(code)));
        let (next, event) = match (*self, notice.meaning) {
            (Self::Failed, _) => return None,
            (_, Meaning::JobExit) => exit(notice.exit()?),
            (_, Meaning::JobCancelled) => exit(TERMINATED),
            (_, Meaning::GroupStarts) => (Self::Group { is_heading: false }, Some(JobEvent::StepStarts)),
            (Self::Group { .. }, Meaning::ScriptQuoted) => (Self::Group { is_heading: true }, None),
            (Self::Group { is_heading }, Meaning::GroupEnds) => {
                (Self::Output, is_heading.then_some(JobEvent::StepStarts))
            }
            (_, Meaning::ScriptStarts) | (Self::Script, Meaning::Command) => {
                (Self::Script, Some(JobEvent::StepStarts))
            }
            (_, Meaning::CleanUp) => (Self::CleanUp, None),
            _ => return None,
        };
        *self = next;
        event
    }
}
