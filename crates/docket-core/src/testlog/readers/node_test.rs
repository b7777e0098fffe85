//! The spec and dot reporters of `node --test`. Its TAP goes to the TAP reader, which shares `results`.
//!
//! Known limit: Up to Node 18.12 at least, `node --test` reports only whole files.

use std::collections::{HashMap, VecDeque};

use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::languages::block::Block;
use crate::testlog::languages::javascript::inspected::{inspected, is_unfinished};
use crate::testlog::languages::javascript::node_test::{Death, RUNNER, Results};
use crate::testlog::languages::javascript::{Outline, split_duration};
use crate::testlog::{Ending, Name, Outcome, Place, Reason, Run};

const CLOSING_LIST: &str = "✖ failing tests:";

#[derive(Default)]
pub(super) struct NodeTest(Option<Session>);

struct Session {
    run: Run,
    results: Results,
    is_sure: bool,
    outline: Outline,
    /// The indentation of the latest failure, while a parent of it may be still to come.
    failed_at: Option<usize>,
    failures: Vec<Failure>,
    /// Which failure the present lines explain, and the indentation of its title.
    reading: Option<(usize, usize)>,
    /// The failure's title has not ended with a duration, so it may span lines.
    is_in_title: bool,
    /// After the summary or the dots: by title, the failures that the closing list has not come to yet.
    unlisted: Option<HashMap<String, VecDeque<usize>>>,
    /// How many failures the closing list has shown, once it has begun.
    listed: Option<usize>,
    /// How many failures the dot reporter has shown.
    crosses: Option<usize>,
}

struct Failure {
    name: Name,
    /// A parent of a failed test has an error only if something else went wrong too.
    is_parent: bool,
    error: Block,
    rest_of_title: Reason,
    death: Death,
}

impl Failure {
    fn new(name: Name, is_parent: bool, death: Death) -> Self {
        Self { name, is_parent, error: Block::default(), rest_of_title: Reason::default(), death }
    }
}

impl Reader for NodeTest {
    fn cues(&self) -> &'static [Cue] {
        use Cue::Start;
        &[
            Start("▶ "),
            Start("✔ "),
            Start("✖ "),
            Start("﹣ "),
            Start("ℹ "),
            Start("Failed tests:"),
            Start("^"),
        ]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        // A green run is followed by a list of its failing to-dos, perhaps after its coverage.
        self.0.take_if(|session| !session.is_sure && line.text == CLOSING_LIST);
        if self.0.is_none() && !could_open(line) {
            return Claim::None;
        }
        let session = self.0.get_or_insert_with(Session::new);
        if !session.read(line) {
            self.0.take().into_iter().for_each(|session| runs.close_before_line(session.into_run()));
            return self.read(line, runs);
        }
        if session.run.ending == Ending::Finished && session.failures.is_empty() {
            self.finish(runs);
            return Claim::None;
        }
        if session.is_sure { Claim::Sure } else { Claim::Maybe }
    }

    fn finish(&mut self, runs: &mut Runs) {
        if let Some(session) = self.0.take().filter(|session| session.is_sure) {
            if session.is_amid_closing_list() {
                runs.await_more(&RUNNER);
            }
            runs.close(session.into_run());
        }
    }
}

impl Session {
    fn new() -> Self {
        Self {
            run: Run::new(&RUNNER),
            results: Results::default(),
            is_sure: false,
            outline: Outline::default(),
            failed_at: None,
            failures: Vec::new(),
            reading: None,
            is_in_title: false,
            unlisted: None,
            listed: None,
            crosses: None,
        }
    }

    /// Says whether the line is still part of the run.
    fn read(&mut self, line: &Line<'_>) -> bool {
        if let Some((index, indent)) = self.reading {
            if self.is_in_title && self.read_title(line, index, indent) {
                return true;
            }
            if line.text.is_empty() || line.indent() >= indent + 2 {
                self.failures.get_mut(index).into_iter().for_each(|failure| failure.error.push(line.text));
                return true;
            }
            self.reading = None;
        }
        self.is_in_title = line.trimmed.strip_prefix("✖ ").is_some_and(|rest| result("✖", rest).1.is_none());
        if self.unlisted.is_some() {
            return self.read_closing_list(line);
        }
        if let Some((mark, rest)) = marked(line.trimmed) {
            self.read_result(line, mark, rest);
        } else if let Some(note) = line.text.strip_prefix("ℹ ") {
            if let Some(counts) = self.results.read_note(note) {
                (self.run.counts, self.run.ending) = (Some(counts), Ending::Finished);
                self.start_closing_list();
            }
        } else if let Some(crosses) = crosses_before(line).filter(|_| !self.is_sure) {
            *self = Self { crosses: Some(crosses), ..Self::new() };
            self.start_closing_list();
        } else {
            self.results.crash.read(line.text, line.recent);
        }
        true
    }

    fn read_result(&mut self, line: &Line<'_>, mark: &str, rest: &str) {
        let (indent, (title, duration, outcome)) = (line.indent(), result(mark, rest));
        // No other runner times its tests to a fraction of a microsecond.
        self.is_sure |=
            duration.and_then(|it| it.split_once('.')).is_some_and(|(_, it)| it.len() > "000ms".len());
        // Up to Node 20.14, a parent has the same mark at its end as at its start.
        if mark == "▶" && duration.is_none() {
            return self.outline.enter(indent, " > ", Results::suite_title(title));
        }
        let name = Name::within(self.outline.around(indent), " > ", title);
        let is_parent = self.failed_at.is_some_and(|failed_at| failed_at > indent);
        if outcome == Outcome::Failed || (mark == "▶" && is_parent) {
            let is_output = |text: &&str| !text.starts_with(' ') && marked(text).is_none();
            let death = self.results.take_death(line.recent.iter().next().filter(is_output));
            self.reading = Some((self.failures.len(), indent));
            self.failures.push(Failure::new(name, is_parent, death));
            self.failed_at = Some(indent);
        } else {
            // The error of a failing to-do is read and dropped.
            self.reading = (mark == "✖").then_some((usize::MAX, indent));
            self.failed_at = self.failed_at.filter(|_| !is_parent);
            self.results.record(name, outcome, &mut self.run);
        }
    }

    fn start_closing_list(&mut self) {
        let unlisted = self.unlisted.insert(HashMap::new());
        for (index, failure) in self.failures.iter().enumerate() {
            unlisted.entry(failure.name.title().into()).or_default().push_back(index);
        }
        self.is_sure = true;
    }

    /// The closing list has every error, but not the parents' names. From Node 22 on, only it has them.
    fn read_closing_list(&mut self, line: &Line<'_>) -> bool {
        let Some((mark, rest)) = marked(line.text).filter(|(mark, _)| matches!(*mark, "✖" | "⚠")) else {
            // A coverage report may come first.
            return line.text.is_empty() || line.text.starts_with("test at ") || line.text.starts_with("ℹ ");
        };
        *self.listed.get_or_insert(0) += usize::from(line.text != CLOSING_LIST);
        let (title, _, outcome) = result(mark, rest);
        let mut index = self.unlisted.as_mut().and_then(|it| it.get_mut(title)?.pop_front());
        if let Some(crosses) = &mut self.crosses {
            *crosses = crosses.saturating_sub(1);
            if outcome == Outcome::Failed {
                index = Some(self.failures.len());
                self.failures.push(Failure::new(Name::new(title), false, Death::Exit(String::new())));
            }
        }
        let index = index.unwrap_or(usize::MAX);
        self.failures
            .get_mut(index)
            .into_iter()
            .for_each(|failure| (failure.error, failure.rest_of_title) = Default::default());
        self.reading = Some((index, 0));
        true
    }

    /// No line ends that list, so only what it lacks shows a cut.
    fn is_amid_closing_list(&self) -> bool {
        let last = self.reading.and_then(|(index, _)| self.failures.get(index));
        self.listed.is_some_and(|listed| listed < self.failures.iter().filter(|it| !it.is_parent).count())
            || last.is_some_and(|failure| is_unfinished(&failure.error))
    }

    /// Says whether the line goes on with the title of the failure that is being read.
    fn read_title(&mut self, line: &Line<'_>, index: usize, indent: usize) -> bool {
        if line.text.is_empty() || marked(line.trimmed).is_some() || line.text.starts_with("ℹ ") {
            self.is_in_title = false;
            return false;
        }
        let (words, duration) = split_duration(line.text);
        if duration.is_none() && line.indent() >= indent + 2 {
            return false;
        }
        self.is_in_title = duration.is_none();
        if let Some(failure) = self.failures.get_mut(index) {
            failure.rest_of_title.push(words);
        }
        true
    }

    fn into_run(mut self) -> Run {
        let mut is_whole = true;
        for Failure { name, is_parent, error, rest_of_title, death } in self.failures {
            let mut reason = error.reason(inspected);
            reason.push_place(Place::RestOfTitle, rest_of_title.message());
            let only_counts = reason.message().ends_with(" failed") && reason.message().contains(" subtest");
            if reason.is_empty() {
                is_whole &= is_parent;
            } else if !only_counts {
                self.results.fail(name, reason, death, &mut self.run);
            }
        }
        // The dots of a green run hide skipped tests, so they never count as a whole run.
        if self.crosses == Some(0) && self.run.is_red() {
            self.run.ending = Ending::Finished;
        }
        if !is_whole {
            self.run.ending = Ending::CutOff;
        }
        self.results.finish(&mut self.run.counts).into_iter().for_each(|crash| self.run.crash(crash));
        self.run
    }
}

fn could_open(line: &Line<'_>) -> bool {
    match marked(line.text) {
        Some((mark, rest)) => {
            let is_failed_todo = matches!(mark, "✖" | "⚠") && rest.contains(") # ");
            mark == "▶" || result(mark, rest).1.is_some() && !is_failed_todo
        }
        None => {
            line.text.starts_with("ℹ ") || line.trimmed.starts_with('^') || crosses_before(line).is_some()
        }
    }
}

fn marked(line: &str) -> Option<(&str, &str)> {
    let (mark, rest) = line.split_at_checked('✔'.len_utf8())?;
    Some((mark, rest.strip_prefix(' ')?)).filter(|_| matches!(mark, "✔" | "✖" | "▶" | "﹣" | "⚠"))
}

/// The title, duration and outcome in `adds (1.2ms)` or `adds (1.2ms) # SKIP`. A reason can replace the word.
fn result<'a>(mark: &str, rest: &'a str) -> (&'a str, Option<&'a str>, Outcome) {
    let (title, duration) = split_duration(rest);
    let noted = duration.is_none().then(|| rest.find("ms) # ")).flatten();
    let (title, duration) = noted.map_or((title, duration), |at| split_duration(&rest[..at + "ms)".len()]));
    let outcome = match mark {
        "﹣" => Outcome::Skipped,
        _ if noted.is_some() && rest.ends_with("# SKIP") => Outcome::Skipped,
        _ if noted.is_some() || mark == "⚠" => Outcome::ExpectedFailure,
        "✖" => Outcome::Failed,
        _ => Outcome::Passed,
    };
    (title, duration, outcome)
}

/// At the dot reporter's `Failed tests:`, the number of failures in the lines of dots above.
fn crosses_before(line: &Line<'_>) -> Option<usize> {
    let earlier = (line.text == "Failed tests:").then(|| line.recent.iter())?.skip_while(|it| it.is_empty());
    let mut dots =
        earlier.take_while(|it| !it.is_empty() && it.bytes().all(|it| b".X".contains(&it))).peekable();
    dots.peek()?;
    // LuaUnit has the same heading, but straight below its dots.
    let is_set_off = line.recent.iter().next() == Some("");
    Some(dots.map(|it| it.matches('X').count()).sum()).filter(|&crosses| crosses > 0 || is_set_off)
}
