//! Tells apart the tasks that write to one log at once, as under `pnpm -r`, Turborepo or Docker Compose.
//!
//! Each label gets readers of its own. A line goes to its task first, and then to the readers outside that task
//! unless it was part of a run there. So a label that turns out not to be a task's changes nothing.

use std::sync::LazyLock;

use super::dispatch::{self, Dispatcher, Fate, Found};
use super::task_end::TaskEnd;
use super::unclaimed::Unclaimed;
use crate::testlog::clean::{Clean, Cue, Cues, Recent, abridged};
use crate::testlog::readers::READERS;
use crate::testlog::wrappers::{Framing, Label, Notice};
use crate::testlog::{Map, WITHIN};

/// How many tasks are followed at once: in the log, in one of its tasks, and in one of those.
const MOST_TASKS: [usize; 3] = [64, 16, 1];
/// How many bytes are kept of the end of the unclaimed output, for the whole log and for a task.
const KEPT_OF_LOG: usize = 128 * 1024;
const KEPT_OF_TASK: usize = 16 * 1024;

/// The output of the whole log, or of one task in it.
pub(super) struct Output {
    framing: Framing,
    dispatcher: Dispatcher,
    unclaimed: Unclaimed,
    /// How many tasks this one is inside.
    depth: usize,
    /// By the names in their labels.
    tasks: Map<String, Task>,
    /// The tasks that had to make room for others.
    ended: Ended,
    /// How many tasks there have been, and how many lines they have had.
    task_count: usize,
    task_lines: u64,
    /// A run is going on here, so what looks like a label is part of its text.
    is_in_own_run: bool,
    /// How many lines there have been since the last run here.
    lines_since_run: usize,
    /// How many of the latest lines in a row have a label.
    labelled_lines: usize,
    /// The last whole line was not a task's, so the task runner has printed its closing lines.
    ends_outside_tasks: bool,
}

struct Task {
    /// The number of its latest line, among the lines of all tasks.
    last_line: u64,
    is_container: bool,
    ends_in_tab: bool,
    output: Box<Output>,
}

/// All that was found in an output and in its tasks.
#[derive(Default)]
pub(super) struct Ended {
    pub(super) found: Found,
    pub(super) tasks: Vec<TaskEnd>,
}

impl Ended {
    fn append(&mut self, mut other: Self) {
        self.found.runs.append(&mut other.found.runs);
        self.found.awaited = self.found.awaited.or(other.found.awaited);
        self.found.report_fault = self.found.report_fault.take().or(other.found.report_fault);
        self.tasks.append(&mut other.tasks);
    }
}

impl Task {
    /// `has_log_gone_on` says that the log goes on past the end of this task.
    fn finish(self, has_log_gone_on: bool) -> Ended {
        let dispatcher = &self.output.dispatcher;
        let last_lines: Vec<_> =
            dispatcher.recent().iter().filter(|line| !line.is_empty()).map(String::from).collect();
        let name = dispatcher.task().to_owned();
        let (mut ended, unclaimed) = self.output.finish();
        let mut end = TaskEnd::new(name, &last_lines, &ended.found.runs, unclaimed);
        end.is_over |= has_log_gone_on;
        // A container may be a service, whose failure is not the command's.
        end.has_failed &= !self.is_container;
        ended.tasks.push(end);
        ended
    }
}

impl Output {
    pub(super) fn new(task: String, depth: usize) -> Self {
        Self {
            framing: Framing::default(),
            dispatcher: Dispatcher::new(task),
            unclaimed: Unclaimed::new(if depth == 0 { KEPT_OF_LOG } else { KEPT_OF_TASK }),
            depth,
            tasks: Map::default(),
            ended: Ended::default(),
            task_count: 0,
            task_lines: 0,
            is_in_own_run: false,
            lines_since_run: 0,
            labelled_lines: 0,
            ends_outside_tasks: false,
        }
    }

    pub(super) fn read(&mut self, line: Clean<'_>) -> Fate {
        let Some(line) = self.framing.remove(line) else { return Fate { is_claimed: true, ends_run: false } };
        let label =
            if self.is_in_own_run { None } else { Label::of(&line).or_else(|| self.label_alone(line.text)) };
        self.ends_outside_tasks |= !line.text.is_empty() && !line.is_unended;
        let in_task = label.as_ref().and_then(|label| self.offer_to_task(&line, label));
        let mut fate = in_task.unwrap_or_default();
        let belongs_only_to_task =
            in_task.is_some() && (fate.is_claimed || (line.has_known_label() && self.dispatcher.is_idle()));
        if !belongs_only_to_task {
            let own = self.offer_to_own_readers(&line, label.as_ref());
            fate = Fate { is_claimed: own.is_claimed, ends_run: own.ends_run || fate.ends_run };
        }
        if fate.ends_run {
            self.unclaimed.end_run();
        }
        if !fate.is_claimed {
            let text = label.map_or(line.bare, |label| label.text_to_keep(&line));
            let notice = Notice::of(text);
            self.unclaimed.push(&abridged(text), notice.as_ref());
            if !belongs_only_to_task {
                // A notice behind a label is about that task's runs, and not about those here.
                let has_label = text.len() < line.text.len();
                self.dispatcher.read_unclaimed(line.text, notice.as_ref().filter(|_| !has_label));
            }
        }
        fate
    }

    /// An empty line has lost the tab that ends a label of GNU parallel.
    fn label_alone<'a>(&self, text: &'a str) -> Option<Label<'a>> {
        let is_task = self.tasks.iter().any(|(name, task)| task.ends_in_tab && name == text);
        is_task.then_some(Label { mark: text, name: text, rest: "" })
    }

    fn offer_to_own_readers(&mut self, line: &Clean<'_>, label: Option<&Label<'_>>) -> Fate {
        let fate = self.dispatcher.read(line);
        if let Some(label) = label.filter(|_| !fate.is_claimed) {
            self.dispatcher.read_label(label);
        }
        self.labelled_lines = if label.is_some() { self.labelled_lines + 1 } else { 0 };
        // A reader whose cue is the end of a line can mistake a task's first line for its own.
        self.is_in_own_run = self.dispatcher.is_sure() && label.is_none();
        self.lines_since_run = if self.is_in_own_run { 0 } else { self.lines_since_run + 1 };
        fate
    }

    /// Returns `None` if the label is not known to be a task's.
    fn offer_to_task(&mut self, line: &Clean<'_>, label: &Label<'_>) -> Option<Fate> {
        let task = match self.tasks.get_index_of(label.name) {
            Some(at) => &mut self.tasks[at],
            None if self.starts_task(line, label) => {
                self.open_task(label);
                self.tasks.last_mut()?.1
            }
            None => return None,
        };
        (self.task_lines, self.ends_outside_tasks) = (self.task_lines + 1, false);
        task.last_line = self.task_lines;
        let fate = task.output.read(line.with_text(label.rest));
        if (fate.is_claimed || fate.ends_run) && !self.dispatcher.is_idle() {
            self.dispatcher.dismiss_all();
        }
        // Another task's error must not be set aside because this task's run happened to end later.
        Some(Fate { ends_run: fate.ends_run && self.task_count == 1, ..fate })
    }

    /// Any line can start like a label, so it takes a well-known form, a second such line or a whole run to show one.
    fn starts_task(&self, line: &Clean<'_>, label: &Label<'_>) -> bool {
        static ONE_LINE_RUNS: LazyLock<Cues<()>> = LazyLock::new(|| {
            let starts = READERS.iter().flat_map(|row| (row.new_reader)().one_line_runs());
            Cues::new(starts.map(|start| (Cue::Start(start), ())))
        });
        let mut earlier = self.dispatcher.recent().iter().take(self.labelled_lines);
        let is_well_known = line.has_known_label() && (!label.may_be_a_cell() || dispatch::is_cue(line.bare));
        self.depth < MOST_TASKS.len()
            && (is_well_known
                || earlier.any(|it| it.starts_with(label.mark))
                || ONE_LINE_RUNS.is_match(label.rest.trim_start_matches([' ', '|'])))
    }

    #[cold]
    fn open_task(&mut self, label: &Label<'_>) {
        let activity = |&at: &usize| (self.tasks[at].output.is_in_run(), self.tasks[at].last_line);
        if self.tasks.len() >= MOST_TASKS[self.depth]
            && let Some(at) = (0..self.tasks.len()).min_by_key(activity)
            && let Some((_, idlest)) = self.tasks.shift_remove_index(at)
        {
            let mut ended = idlest.finish(false);
            ended.tasks.retain(|task| task.has_failed);
            self.ended.append(ended);
        }
        let (outer, name) = (self.dispatcher.task(), label.name);
        let path = [outer, name].join(if outer.is_empty() || name.is_empty() { "" } else { WITHIN });
        let mut output = Box::new(Self::new(path, self.depth + 1));
        // The task's first lines went by before its label was known to be one.
        let earlier: Vec<_> = self.dispatcher.recent().iter().take(self.lines_since_run).collect();
        for line in earlier
            .into_iter()
            .rev()
            .filter(|line| line.starts_with(label.mark) || *line == label.mark.trim_end())
        {
            output.read(Clean::new(Label::of(&Clean::new(line)).map_or("", |label| label.rest)));
        }
        let task = Task {
            last_line: 0,
            is_container: label.is_container(),
            ends_in_tab: label.mark.ends_with('\t'),
            output,
        };
        self.tasks.insert(name.into(), task);
        self.task_count += 1;
    }

    fn is_in_run(&self) -> bool {
        self.dispatcher.is_sure() || self.tasks.values().any(|task| task.output.is_in_run())
    }

    /// Returns the last lines of a task whose run has not ended, or else those of the whole output.
    pub(super) fn last_lines(&self) -> &Recent {
        let unfinished =
            self.tasks.values().filter(|task| task.output.is_in_run()).max_by_key(|task| task.last_line);
        unfinished.map_or(self.dispatcher.recent(), |task| task.output.last_lines())
    }

    pub(super) fn finish(self) -> (Ended, Unclaimed) {
        let mut ended = Ended { found: self.dispatcher.finish(), tasks: Vec::new() };
        ended.append(self.ended);
        self.tasks.into_values().for_each(|task| ended.append(task.finish(self.ends_outside_tasks)));
        (ended, self.unclaimed)
    }
}
