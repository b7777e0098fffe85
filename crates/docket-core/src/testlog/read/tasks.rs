//! Telling apart the tasks that write to one log at once, as under `pnpm -r`, Turborepo or Docker Compose.
//!
//! Each label gets readers of its own. A line goes to its task first, and to the readers around that task
//! unless it turns out to be part of a run there. So a label that is no task's changes nothing.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::cues::Cues;
use super::dispatch::{Dispatcher, Fate, Found};
use super::remarks::EXITED;
use super::remarks::Remarks;
use crate::testlog::clean::{Clean, Framing, Label, REPORTS, Recent};
use crate::testlog::search::Search;
use crate::testlog::{Ending, WITHIN};

/// How many tasks are followed at once: in the log, in one of those, and so on.
const ROOM: [usize; 3] = [64, 16, 1];

/// The output of the whole log, or of one task in it.
#[derive(Default)]
pub(super) struct Output {
    pub(super) framing: Framing,
    dispatcher: Dispatcher,
    depth: usize,
    tasks: Vec<Task>,
    /// How many lines they have had.
    heard: u64,
    /// The runs of those that had to make room.
    retired: Found,
    /// A run is going on here, so what looks like a label is part of its text.
    is_in_own_run: bool,
    /// How many lines there have been since the last run here, and how many of the latest have a label.
    free: usize,
    labelled: usize,
    /// How many tasks there have been.
    opened: usize,
    has_tags: bool,
    /// The last whole line was not a task's, so whatever ran the tasks has had its say.
    has_last_word: bool,
    remarks: Remarks,
}

struct Task {
    name: String,
    /// Of the name. Tasks take turns, so most lines are held against every one.
    hash: u64,
    /// The number of its latest line, among those of all tasks.
    heard_at: u64,
    /// Nothing says when a container fails, and a service's failure need not be the tests'.
    is_a_container: bool,
    output: Box<Output>,
}

impl Task {
    fn finish(mut self, is_over: bool) -> Found {
        let mut remarks = std::mem::take(&mut self.output.remarks);
        // An unfinished run claims that line, so it is not among the remarks.
        let last = self.output.dispatcher.recent().iter().next();
        remarks.is_over = is_over || last.is_some_and(|line| line.has_any(&EXITED));
        remarks.close(self.output.dispatcher.task());
        let mut found = self.output.finish();
        remarks.has_failed &= !self.is_a_container;
        remarks.has_runs = !found.runs.is_empty();
        remarks.is_explained = found.runs.iter().any(|run| run.is_red() || run.ending == Ending::CutOff);
        found.remarks.push(remarks);
        found
    }
}

impl Output {
    pub(super) fn new(task: String, depth: usize) -> Self {
        Self { dispatcher: Dispatcher::new(task), depth, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn read(&mut self, line: &Clean<'_>, cues: &Cues) -> Fate {
        let label =
            if self.is_in_own_run { None } else { Label::of(line).or_else(|| self.lone_tag(line.text)) };
        let mut fate = Fate::default();
        self.has_last_word |= !line.text.is_empty() && !line.is_unended;
        match &label {
            Some(label) => {
                if let Some(in_task) = self.offer_to_task(line, label, cues) {
                    self.has_last_word = false;
                    if in_task.is_claimed || (line.has_known_label() && self.dispatcher.is_idle()) {
                        return in_task;
                    }
                    fate = in_task;
                }
                self.labelled += 1;
            }
            None => self.labelled = 0,
        }
        fate |= self.dispatcher.read(line, cues);
        if let Some(label) = label.as_ref().filter(|_| !fate.is_claimed) {
            self.dispatcher.read_label(label);
        }
        // A reader that goes by the end of a line can take a task's first one for its own.
        self.is_in_own_run = self.dispatcher.is_sure() && label.is_none();
        self.free = if self.is_in_own_run { 0 } else { self.free + 1 };
        fate
    }

    /// GNU parallel's tag ends in a tab, which an otherwise empty line has lost.
    #[inline(always)]
    fn lone_tag<'a>(&self, text: &'a str) -> Option<Label<'a>> {
        (self.has_tags && self.tasks.iter().any(|task| task.name == text)).then_some(Label {
            mark: text,
            name: text,
            rest: "",
        })
    }

    fn offer_to_task(&mut self, line: &Clean<'_>, label: &Label<'_>, cues: &Cues) -> Option<Fate> {
        let hash = hash_of(label.name);
        let known = self.tasks.iter().rposition(|task| task.hash == hash && task.name == label.name);
        let task = match known {
            Some(at) => &mut self.tasks[at],
            None if self.starts_task(line, label, cues) => {
                self.open(label, cues);
                self.tasks.last_mut()?
            }
            None => return None,
        };
        self.heard += 1;
        task.heard_at = self.heard;
        let mut fate = task.output.read_in_task(&line.inside(label), cues);
        if fate.is_claimed || fate.has_closed {
            self.dispatcher.dismiss_all();
        }
        // Another task's error must not be forgotten because this one happened to end later.
        fate.has_closed &= self.opened == 1;
        Some(Fate { is_a_tasks: known.is_some(), ..fate })
    }

    /// Not inlined, since `read` calls it.
    #[inline(never)]
    fn read_in_task(&mut self, line: &Clean<'_>, cues: &Cues) -> Fate {
        let Some(line) = self.framing.remove(*line) else {
            return Fate { is_claimed: true, ..Fate::default() };
        };
        let fate = self.read(&line, cues);
        if fate.has_closed {
            self.remarks.restart();
        }
        if !fate.is_claimed {
            self.remarks.push(&line.as_printed(fate.is_a_tasks));
        }
        fate
    }

    fn starts_task(&self, line: &Clean<'_>, label: &Label<'_>, cues: &Cues) -> bool {
        let mut earlier = self.dispatcher.recent().iter().take(self.labelled);
        let follows_its_tag =
            || label.is_a_tag() && self.dispatcher.recent().iter().next() == Some(label.name);
        // A table's rows look like Compose's labels, but each has another name.
        let is_task_runners = line.has_known_label()
            && (!label.is_a_containers() || cues.find(line.bare.trim_ascii_start()) != 0);
        self.depth < ROOM.len()
            && (is_task_runners
                || follows_its_tag()
                || is_whole_run(label.rest)
                || earlier.any(|it| it.starts_with(label.mark)))
    }

    #[cold]
    fn open(&mut self, label: &Label<'_>, cues: &Cues) {
        if self.tasks.len() >= ROOM[self.depth] {
            let idleness = |&at: &usize| (self.tasks[at].output.is_sure(), self.tasks[at].heard_at);
            let idlest = (0..self.tasks.len()).min_by_key(idleness).unwrap_or(0);
            self.retired.append(self.tasks.remove(idlest).finish(false));
            self.retired.remarks.retain(|remarks| remarks.has_failed);
            self.retired.remarks.truncate(ROOM[0]);
        }
        let (outer, name) = (self.dispatcher.task(), label.name);
        let path = [outer, name].join(if outer.is_empty() || name.is_empty() { "" } else { WITHIN });
        let mut output = Box::new(Self::new(path, self.depth + 1));
        let earlier: Vec<_> = self.dispatcher.recent().iter().take(self.free).collect();
        self.has_tags |= label.is_a_tag();
        for line in earlier.into_iter().rev() {
            if label.is_a_tag() && line == name {
                output.read_in_task(&Clean::new(""), cues);
            } else if let Some(label) = Label::of(&Clean::new(line)).filter(|_| line.starts_with(label.mark))
            {
                output.read_in_task(&Clean::new(label.rest), cues);
            }
        }
        let is_a_container = label.is_a_containers();
        self.tasks.push(Task { name: name.into(), hash: hash_of(name), heard_at: 0, is_a_container, output });
        self.opened += 1;
    }

    fn is_sure(&self) -> bool {
        self.dispatcher.is_sure() || self.tasks.iter().any(|task| task.output.is_sure())
    }

    /// The last lines of a task whose run has not ended, or else of the whole.
    pub(super) fn last_lines(&self) -> &Recent {
        let unfinished =
            self.tasks.iter().filter(|task| task.output.is_sure()).max_by_key(|task| task.heard_at);
        unfinished.map_or(self.dispatcher.recent(), |task| task.output.last_lines())
    }

    pub(super) fn finish(self) -> Found {
        let mut found = self.dispatcher.finish();
        found.append(self.retired);
        self.tasks.into_iter().for_each(|task| found.append(task.finish(self.has_last_word)));
        found
    }
}

#[inline(always)]
fn hash_of(name: &str) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    hasher.write(name.as_bytes());
    hasher.finish()
}

/// A JSON report, or all that `go test` prints for a package. No second line will come to confirm its label.
fn is_whole_run(line: &str) -> bool {
    // act's bar is a label within a label.
    let line = &line[line.bytes().take_while(|it| matches!(it, b' ' | b'|')).count()..];
    match line.as_bytes().first_chunk() {
        Some(b"ok  \t" | b"?   \t") => true,
        Some([b'{', ..]) => line.starts_with_any(&REPORTS),
        _ => false,
    }
}
