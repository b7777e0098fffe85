//! A whole log, read in one pass.

pub(crate) mod crash;
mod cues;
mod dispatch;
mod packages;
mod remarks;
mod state;
mod tasks;
mod text_hash;

use std::cell::Cell;
use std::collections::HashSet;
use std::io::{self, Read};
use std::sync::Arc;

use self::cues::Cues;
use self::dispatch::Found;
pub(crate) use self::dispatch::Runs;
use self::remarks::Remarks;
pub use self::state::State;
use self::tasks::Output;
use self::text_hash::TextHasher;
use crate::digest::Sha256;
use crate::log::{self, Contents, Header, Record};
use crate::testlog::clean::{Clean, Splitter};
use crate::testlog::languages::last_words;
use crate::testlog::readers::generic::Backlog;
use crate::testlog::readers::{JUNIT_XML, Report};
use crate::testlog::wrappers::without_retries;
use crate::testlog::{ErrorKind, Excerpt, Name, Reason, Run};
use crate::testlog::{Evidence, Totals};
use crate::text::Unmarked;

#[derive(Debug)]
pub struct Reading {
    pub contents: Contents,
    /// Of the file's text, with line ends as `\n`.
    pub sha256: Sha256,
    pub state: State,
    /// In order, task by task. Runs that are alike are one allocation.
    pub runs: Vec<Arc<Run>>,
    /// What stands out after the last run, or in the whole output if there is none.
    pub excerpt: Excerpt,
    /// The tasks that the excerpt is narrowed to, if it is.
    pub focus: Vec<String>,
    remarks: Vec<Remarks>,
}

/// A failing test, or an error outside the tests.
#[derive(Clone, Debug)]
pub struct Failure {
    pub name: Name,
    /// That of its run.
    pub task: String,
    /// `None` for a test.
    pub error: Option<ErrorKind>,
    /// At least one.
    pub reasons: Vec<Reason>,
}

/// Reads a log of any kind and size in one pass.
pub fn read(mut source: impl Read) -> io::Result<Reading> {
    read_pieces(&mut source, &mut |_| {})
}

/// Like [`read`], and shows `watch` each line of the output, without colour, redraws or CI prefixes.
pub fn read_with(mut source: impl Read, mut watch: impl FnMut(&str)) -> io::Result<Reading> {
    let (mut splitter, mut watch) = (Splitter::default(), |line: Clean<'_>| watch(line.bare));
    let reading = read_pieces(&mut source, &mut |piece| splitter.feed(piece, &mut watch))?;
    splitter.finish(&mut watch);
    Ok(reading)
}

/// Not generic, so that the loop is compiled with this crate's settings and not with those of a tool built for size.
fn read_pieces(source: &mut dyn Read, watch: &mut dyn FnMut(&[u8])) -> io::Result<Reading> {
    let mut source = TextHasher::new(Unmarked::new(source)?);
    let (mut report, mut splitter, mut unclaimed) = (Report::new(), Splitter::default(), Backlog::default());
    let (mut output, cues) = (Output::new(String::new(), 0), Cues::of_all_readers());
    let (mut is_blank, has_ended) = (true, Cell::new(false));
    let mut on_line = |line: Clean<'_>| {
        is_blank &= line.bare.is_empty();
        let Some(line) = output.framing.remove(line) else { return };
        let fate = output.read(&Clean { is_unended: has_ended.get(), ..line }, &cues);
        if fate.has_closed {
            unclaimed.restart();
        }
        if !fate.is_claimed {
            unclaimed.push(&line.as_printed(fate.is_a_tasks));
        }
    };
    let contents = log::read(&mut source, |piece| {
        watch(piece);
        report.feed(piece, &mut |text| splitter.feed(text, &mut on_line));
    })?;
    has_ended.set(true);
    splitter.finish(&mut on_line);
    let last_words = last_words::at_end(output.last_lines()).unwrap_or_default().to_owned();
    let (Found { mut runs, mut remarks, awaited }, mut excerpt) = (output.finish(), unclaimed.finish());
    Remarks::doubt_a_lone_exit(&mut remarks);
    excerpt.has_surrendered |= remarks.iter().any(|task| task.has_failed);
    // A job that prints its report has shown those tests already.
    if runs.iter().any(|run| run.runner != &JUNIT_XML) {
        runs.retain(|run| run.runner != &JUNIT_XML);
    }
    let report = report.finish().map(|run| runs.extend(run.map(Arc::new)));

    let mut reading = Reading {
        contents,
        sha256: source.finish(),
        state: State::Green,
        runs,
        excerpt,
        focus: Vec::new(),
        remarks,
    };
    reading.settle_unfinished_runs(&last_words);
    if reading.has_given_up() && !reading.distinct_runs().any(Run::is_red) {
        reading.excerpt.include_failed_steps();
        reading.focus_on(Remarks::has_failed_outside_tests);
    }
    let state = report.and_then(|()| reading.assess(awaited, is_blank, splitter.saw_nul));
    reading.state = state.unwrap_or_else(State::Unreadable);
    Ok(reading)
}

impl Reading {
    pub fn header(&self) -> Option<&Header> {
        self.contents.header.as_ref()
    }

    pub fn record(&self) -> Option<&Record> {
        self.header()?.record.as_ref()
    }

    /// The exit code that was recorded, or else one that the text reports.
    pub fn exit(&self) -> Option<i32> {
        self.header().map_or(self.excerpt.reported_exit, |header| header.exit)
    }

    fn has_given_up(&self) -> bool {
        self.exit().map_or(self.excerpt.has_surrendered, |exit| exit != 0)
    }

    pub fn is_xml(&self) -> bool {
        self.runs.last().is_some_and(|run| run.runner == &JUNIT_XML)
    }

    /// What the log shows of its tests. It has names or totals only if every run that tested something has them.
    pub fn evidence(&self) -> Evidence {
        let has_end = !matches!(self.state, State::Unreadable(_));
        let mut runs = self.distinct_runs().filter(|run| run.has_tested()).map(Run::evidence).peekable();
        if runs.peek().is_none() {
            let has_totals = !self.runs.is_empty() || Totals::of(&self.excerpt).tests.is_some();
            return Evidence { has_names: false, has_totals, has_end };
        }
        runs.fold(Evidence { has_names: true, has_totals: true, has_end }, |all, run| Evidence {
            has_names: all.has_names && run.has_names,
            has_totals: all.has_totals && run.has_totals,
            has_end,
        })
    }

    /// `None` where the log cannot tell.
    pub fn failed(&self) -> Option<bool> {
        match self.state {
            State::Green => Some(false),
            State::TestsFailed | State::CommandFailed => Some(true),
            State::Unreadable(_) => None,
        }
    }

    /// Each run once, however often the log repeats it.
    pub fn distinct_runs(&self) -> impl Iterator<Item = &Run> {
        let mut seen = HashSet::new();
        self.runs.iter().filter(move |run| seen.insert(Arc::as_ptr(run))).map(Arc::as_ref)
    }

    /// The runs, but for those that only repeat a step which failed.
    pub fn first_attempts(&self) -> Vec<&Run> {
        without_retries(&self.runs)
    }

    /// What the test runners report as failed, each name once for each task, in the order of the log.
    pub fn failures(&self) -> Vec<Failure> {
        let mut failures = indexmap::IndexMap::<_, Vec<Reason>, foldhash::fast::FixedState>::default();
        for run in self.distinct_runs() {
            for (name, test) in run.failing() {
                failures
                    .entry((name.clone(), &*run.task, None))
                    .or_default()
                    .extend(test.reasons.iter().cloned());
            }
            for error in &run.errors {
                let subject =
                    [&error.subject, &run.target, run.runner.name].into_iter().find(|it| !it.is_empty());
                let name = Name::new(subject.unwrap_or_default());
                failures.entry((name, &*run.task, Some(error.kind))).or_default().push(error.reason.clone());
            }
        }
        let finish = |((name, task, error), mut reasons): ((_, &str, _), Vec<Reason>)| {
            reasons.sort_unstable();
            reasons.dedup();
            reasons.resize_with(reasons.len().max(1), Reason::unseen);
            Failure { name, task: task.into(), error, reasons }
        };
        failures.into_iter().map(finish).collect()
    }

    /// The tasks that failed, though none of their tests did.
    pub fn failed_tasks(&self) -> impl Iterator<Item = &str> {
        let failed = self.remarks.iter().filter(|it| it.has_failed_outside_tests() && self.exit() != Some(0));
        failed.map(|remarks| &*remarks.task)
    }

    /// Takes a green log's excerpt from where `other` failed, so that like is compared with like.
    pub fn follow(&mut self, other: &Self) {
        if self.state == State::Green {
            if other.excerpt.has_earlier {
                self.excerpt.include_earlier();
            }
            self.focus_on(|remarks| !remarks.has_runs && other.focus.contains(&remarks.task));
        }
    }

    fn focus_on(&mut self, is_wanted: impl Fn(&Remarks) -> bool) {
        // In the order of their names, since that in which they ended is chance.
        let mut tasks: Vec<&Remarks> = Vec::new();
        for remarks in self.remarks.iter().filter(|remarks| is_wanted(remarks)) {
            tasks.insert(tasks.partition_point(|it| it.task < remarks.task), remarks);
        }
        if !tasks.is_empty() {
            let Excerpt { reported_exit, has_surrendered, .. } = self.excerpt;
            self.excerpt = Excerpt { reported_exit, has_surrendered, ..Remarks::excerpt(&tasks) };
            self.focus = tasks.iter().map(|remarks| remarks.task.clone()).collect();
        }
    }
}
