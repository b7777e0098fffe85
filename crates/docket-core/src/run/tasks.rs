//! Telling apart the tasks that write to one log at once, as under `pnpm -r`, Turborepo or Docker Compose.
//!
//! Each label gets readers of its own. A line goes to its task first, and to the readers around that task
//! unless it turns out to be part of a run there. So a label that is no task's changes nothing.

use super::WITHIN;
use super::cues::Cues;
use super::dispatch::{Dispatcher, Fate, Found};
use super::lines::{Clean, Label, REPORTS, Recent, behind_labels};
use super::search::Search;

/// How many tasks are followed at once: in the log, in one of those, and so on.
const ROOM: [usize; 3] = [64, 16, 1];

/// The output of the whole log, or of one task in it.
#[derive(Default)]
pub(super) struct Output {
    dispatcher: Dispatcher,
    depth: usize,
    /// The one that was heard from last comes last.
    tasks: Vec<Task>,
    /// The runs of those that had to make room.
    retired: Found,
    /// A run is going on here, so what looks like a label is part of its text.
    is_in_own_run: bool,
    /// How many lines there have been since the last run here, and how many of the latest have a label.
    free: usize,
    labelled: usize,
    /// For how many more of them a label is looked for among the others, since one could start a run.
    curiosity: usize,
    speakers: Speakers,
}

/// Whose labels have been seen, whether or not a reader knows what they printed.
#[derive(Default)]
enum Speakers {
    #[default]
    None,
    One(String),
    Several,
}

struct Task {
    name: String,
    output: Box<Output>,
}

impl Output {
    pub(super) fn new(task: String, depth: usize) -> Self {
        Self { dispatcher: Dispatcher::new(task), depth, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, line: &Clean<'_>, cues: &Cues) -> Fate {
        let label = if self.is_in_own_run { None } else { Label::of(line.text) };
        let mut fate = Fate::default();
        match &label {
            Some(label) => {
                fate = self.offer_to_task(line, label, cues);
                if fate.is_claimed {
                    return fate;
                }
                self.labelled += 1;
            }
            None => self.labelled = 0,
        }
        fate |= self.dispatcher.read(line, cues);
        // A reader that goes by the end of a line can take a task's first one for its own.
        self.is_in_own_run = self.dispatcher.is_sure() && !label.is_some_and(|label| label.is_plausible());
        self.free = if self.is_in_own_run { 0 } else { self.free + 1 };
        fate
    }

    fn offer_to_task(&mut self, line: &Clean<'_>, label: &Label<'_>, cues: &Cues) -> Fate {
        let name = label.name();
        self.note_speaker(line, label);
        match self.tasks.iter().rposition(|task| task.name == name) {
            Some(at) => self.tasks[at..].rotate_left(1),
            None if self.starts_task(line, label, cues) => self.open(label, cues),
            None => return Fate::default(),
        }
        let Some(task) = self.tasks.last_mut() else { return Fate::default() };
        let mut fate = task.output.read_in_task(&line.inside(label), cues);
        if fate.is_claimed || fate.has_closed {
            self.dispatcher.dismiss_all();
        }
        // Another task's error must not be forgotten because this one happened to end later.
        fate.has_closed &= !matches!(self.speakers, Speakers::Several);
        fate
    }

    fn note_speaker(&mut self, line: &Clean<'_>, label: &Label<'_>) {
        let is_open = !matches!(self.speakers, Speakers::Several);
        let is_repeated =
            || self.dispatcher.recent().iter().next().is_some_and(|it| it.starts_with(label.mark));
        if is_open && (line.has_known_label() || is_repeated()) && label.is_plausible() {
            self.add_speaker(label.name());
        }
    }

    fn add_speaker(&mut self, name: &str) {
        self.speakers = match &self.speakers {
            Speakers::None => Speakers::One(name.into()),
            Speakers::One(only) if only == name => return,
            _ => Speakers::Several,
        };
    }

    /// Keeps `read` from being inlined into itself.
    #[inline(never)]
    fn read_in_task(&mut self, line: &Clean<'_>, cues: &Cues) -> Fate {
        self.read(line, cues)
    }

    /// A build's output is full of lines like `a.c:3: note`, so a task is only opened where it may hold a run.
    fn starts_task(&mut self, line: &Clean<'_>, label: &Label<'_>, cues: &Cues) -> bool {
        let is_cued = behind_labels(label.rest).any(|text| cues.find(text.trim_ascii_start()) != 0);
        self.curiosity = if is_cued { Recent::LINES } else { self.curiosity.saturating_sub(1) };
        let is_repeated =
            || self.dispatcher.recent().iter().take(self.labelled).any(|it| it.starts_with(label.mark));
        self.curiosity > 0
            && self.depth < ROOM.len()
            && label.is_plausible()
            && (line.has_known_label() || is_repeated() || behind_labels(label.rest).any(is_whole_run))
    }

    #[cold]
    fn open(&mut self, label: &Label<'_>, cues: &Cues) {
        if self.tasks.len() >= ROOM[self.depth] {
            let idlest = self.tasks.iter().position(|task| !task.output.is_sure()).unwrap_or(0);
            self.retired.append(self.tasks.remove(idlest).output.finish());
        }
        let (outer, name) = (self.dispatcher.task(), label.name());
        let path = [outer, name].join(if outer.is_empty() || name.is_empty() { "" } else { WITHIN });
        let mut output = Box::new(Self::new(path, self.depth + 1));
        let earlier: Vec<_> = self.dispatcher.recent().iter().take(self.free).collect();
        for line in earlier.into_iter().rev().filter(|line| line.starts_with(label.mark)) {
            if let Some(label) = Label::of(line) {
                output.read_in_task(&Clean::new(label.rest), cues);
            }
        }
        self.tasks.push(Task { name: name.into(), output });
        self.add_speaker(name);
    }

    fn is_sure(&self) -> bool {
        self.dispatcher.is_sure() || self.tasks.iter().any(|task| task.output.is_sure())
    }

    /// The last lines of a task whose run has not ended, or else of the whole.
    pub(super) fn last_lines(&self) -> &Recent {
        let unfinished = self.tasks.iter().rfind(|task| task.output.is_sure());
        unfinished.map_or(self.dispatcher.recent(), |task| task.output.last_lines())
    }

    pub(super) fn finish(self) -> Found {
        let mut found = self.dispatcher.finish();
        found.append(self.retired);
        self.tasks.into_iter().for_each(|task| found.append(task.output.finish()));
        found
    }
}

/// A JSON report, or all that `go test` prints for a package. No second line will come to confirm its label.
fn is_whole_run(line: &str) -> bool {
    line.starts_with_any(&REPORTS) || line.starts_with_any(&["ok  \t", "?   \t"])
}
