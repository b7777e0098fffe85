//! RSpec, and Crystal's copy of it. Nothing marks the start of its run, and every formatter ends with the same report.
//!
//! Known limits: An `abort` in an example ends the run with a summary of no failures, which only an exit code
//! contradicts. RSpec joins group and title with a space, so `--test` needs the whole name.

mod documentation;
mod failure;
mod json;

use self::documentation::Outline;
use self::failure::Failure;
use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line, counted};
use crate::testlog::{Counts, EarlyStop, Ending, Error, ErrorKind, Name, Outcome, Reason, Run, Runner};

const RUNNER: Runner =
    Runner { early_stop: EarlyStop::Silent, ..Runner::new("RSpec", "--format documentation") };

#[derive(Default)]
pub(super) struct RSpec {
    outline: Outline,
    section: Section,
    /// The numbered entry or the error that is being read.
    entry: Option<(Subject, Failure)>,
    pending: Vec<Name>,
    failures: Vec<(Name, Reason)>,
    errors: Vec<Error>,
    is_sure: bool,
    was_interrupted: bool,
    /// The line before was a summary, and this is the outline that it closed.
    closed: Option<Outline>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Running,
    Pending,
    Failures,
}

enum Subject {
    Example(Name),
    Outside(ErrorKind, String),
}

impl Reader for RSpec {
    fn cues(&self) -> &'static [Cue] {
        &[
            // An outline is plain prose, and starts after an empty line.
            Cue::Empty,
            Cue::Start("0 exam"),
            Cue::Start("00 exa"),
            Cue::Start("000 ex"),
            Cue::Start("0000 e"),
            Cue::Start("00000 "),
            Cue::Start("1) "),
            Cue::Start("An error occurred"),
            Cue::Start("RSpec is shutting down"),
            Cue::Start(json::START),
        ]
    }

    fn one_line_runs(&self) -> &'static [&'static str] {
        &[json::START]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        // A summary ends with an empty line. If the run goes on instead, an example printed it.
        if let Some(outline) = self.closed.take().filter(|_| line.indent() > 0 || is_progress(line.text)) {
            runs.reopen_if(|run| {
                run.runner == &RUNNER && run.errors.is_empty() && run.failing().next().is_none()
            });
            self.outline = outline;
        }
        if let Some((_, failure)) = &mut self.entry {
            if failure.read(line) || self.section == Section::Failures && failure.read_description(line) {
                self.is_sure |= failure.is_recognised();
                return self.claim();
            }
            self.end_entry();
        }
        // Most lines of most logs come this way, and their first byte rules out the rest.
        if !matches!(line.trimmed.bytes().next(), Some(b'0'..=b'9' | b'A' | b'F' | b'P' | b'R' | b'W' | b'{'))
        {
            self.read_outline(line);
        } else if let Some(section) = heading(line) {
            self.section = section;
            self.failures.clear();
            // The claim on the outline was a guess that may go back into other programs' output.
            // Dropping it here makes the run begin with the report.
            return if self.is_sure { Claim::Sure } else { Claim::None };
        } else if let Some(subject) = subject(line) {
            let failure = Failure::new(matches!(subject, Subject::Example(_)));
            self.entry = Some((subject, failure));
        } else if is_timing(line.text) && !self.is_sure {
            return Claim::None;
        } else if let Some((counts, errors)) = summary(line) {
            // Hspec ends with the same two lines, but loads no files and words its failures otherwise.
            let has_loaded_files = line.previous().contains("files took");
            if counts.failed > 0 && !self.is_sure && !has_loaded_files {
                *self = Self::default();
                return Claim::None;
            }
            let pending = self.pending.len().max(usize::from(self.section == Section::Pending));
            let counts_too_few = pending > counts.skipped as usize || self.errors.len() > errors as usize;
            if line.is_unended && counts_too_few {
                self.is_sure = true;
                return Claim::Sure;
            }
            let mut report = std::mem::take(self);
            // An error in a file given to `--require` is summed up again by each formatter.
            let is_echo = counts.total() == 0 && errors > 0 && report.errors.is_empty();
            let first = runs.reopen_if(|run| is_echo && could_be_echoed(run, Some(counts)));
            runs.close(first.unwrap_or_else(|| report.take_run(counts, errors)));
            self.closed = Some(report.outline);
            return Claim::Maybe;
        } else if let Some(run) = json::read(line.text) {
            *self = Self::default();
            // An error in a file given to `--require` is printed as text, and the report only counts it.
            let is_echo = run.tests.is_empty() && run.errors.iter().any(|it| it.reason.is_unseen());
            let text = runs.reopen_if(|text| is_echo && could_be_echoed(text, run.counts));
            runs.add(text.unwrap_or(run));
        } else if line.text.starts_with("RSpec is shutting down") {
            (self.was_interrupted, self.is_sure) = (true, true);
        } else {
            self.read_outline(line);
        }
        self.claim()
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.is_sure {
            runs.close(Run::new(&RUNNER));
        }
    }
}

impl RSpec {
    fn claim(&self) -> Claim {
        if self.is_sure {
            Claim::Sure
        } else if self.entry.is_some() || !self.pending.is_empty() || self.outline.is_open() {
            Claim::Maybe
        } else {
            Claim::None
        }
    }

    fn read_outline(&mut self, line: &Line<'_>) {
        if self.section == Section::Running || !self.is_sure && self.pending.is_empty() {
            self.outline.read(line);
        }
    }

    fn end_entry(&mut self) {
        match self.entry.take() {
            Some((Subject::Example(name), _)) if self.section == Section::Pending => self.pending.push(name),
            // Other runners number their failures too.
            Some((_, failure)) if !failure.is_recognised() && !self.is_sure => {}
            Some((Subject::Example(name), failure)) => self.failures.push((name, failure.finish())),
            Some((Subject::Outside(kind, subject), failure)) => {
                self.errors.push(Error { kind, subject, reason: failure.finish() });
            }
            None => {}
        }
    }

    fn take_run(&mut self, counts: Counts, errors: u32) -> Run {
        let ending = if self.was_interrupted { Ending::CutOff } else { Ending::Finished };
        let mut run = Run { counts: Some(counts), ending, ..Run::new(&RUNNER) };
        // The report comes last, so any entries beyond its totals were printed by examples before it.
        let surplus = self.failures.len().saturating_sub(counts.failed as usize);
        for (name, reason) in self.failures.drain(..).skip(surplus) {
            run.fail(name, reason);
        }
        self.pending.drain(..).for_each(|name| run.record(name, Outcome::Skipped));
        self.outline.record_passes(&mut run);
        if errors > 0 {
            if self.errors.is_empty() {
                run.add_error(ErrorKind::Other, "", Reason::unseen());
            }
            run.errors.append(&mut self.errors);
        }
        run
    }
}

/// An example's full description. RSpec joins `#method` to a class without a space, and to a string with one.
/// An outline shows the two alike, so both lose it.
fn example_name(description: &str) -> Name {
    // Only some formatters put its place in the file where it has no description.
    let place = description.contains("./").then(|| description.find(" example at ./")).flatten();
    let description = &description[..place.unwrap_or(description.len())];
    let mut name = String::with_capacity(description.len());
    let mut follows_constant = false;
    for word in description.split_ascii_whitespace() {
        let is_member = word.starts_with(['#', '.']) || word.starts_with("::");
        if !(name.is_empty() || follows_constant && is_member) {
            name.push(' ');
        }
        name.push_str(word);
        follows_constant = word.starts_with(char::is_uppercase);
    }
    Name::new(&name)
}

/// An example without a description takes its matcher's. If it raises before the matcher has run, it goes by
/// its group's alone. So a pass that may be such an example is recorded under both.
fn record_pass(run: &mut Run, group: &str, description: &str) {
    if ["is expected ", "should "].iter().any(|start| description.trim_start().starts_with(start)) {
        run.record(example_name(group), Outcome::Passed);
    }
    run.record(example_name(&[group, description].concat()), Outcome::Passed);
}

fn is_progress(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| b".F*".contains(&it))
}

fn follows_empty_line(line: &Line<'_>) -> bool {
    line.previous().is_empty()
}

/// Whether a later summary with these totals may only be counting this run's errors again.
fn could_be_echoed(run: &Run, counts: Option<Counts>) -> bool {
    run.runner == &RUNNER && run.counts == counts && !run.errors.is_empty()
}

fn heading(line: &Line<'_>) -> Option<Section> {
    let section = match line.text {
        "Failures:" => Section::Failures,
        text if text == "Pending:" || text.starts_with("Pending: (Failures listed") => Section::Pending,
        _ => return None,
    };
    follows_empty_line(line).then_some(section)
}

/// What `  1) Loan#due is late` or `An error occurred while loading ./spec/loan_spec.rb.` is about.
fn subject(line: &Line<'_>) -> Option<Subject> {
    if line.indent() == 2 && line.trimmed.starts_with(|it: char| it.is_ascii_digit()) {
        let (number, description) = line.trimmed.split_once(") ")?;
        let name = example_name(description.strip_suffix(" FIXED").unwrap_or(description));
        return (number.parse::<u32>().is_ok() && follows_empty_line(line)).then_some(Subject::Example(name));
    }
    outside(line.text)
}

fn outside(text: &str) -> Option<Subject> {
    let (kind, subject) = if let Some(file) = text.strip_prefix("An error occurred while loading ") {
        (ErrorKind::Load, file.split(". ").next()?.trim_end_matches('.'))
    } else if let Some(rest) = text.strip_prefix("While loading ") {
        (ErrorKind::Load, rest.split_once(" a")?.0)
    } else {
        let hook = text.strip_prefix("An error occurred in a")?.split('`').nth(1)?;
        (if hook.starts_with("before") { ErrorKind::Load } else { ErrorKind::Other }, hook)
    };
    Some(Subject::Outside(kind, subject.trim_start_matches("./").into()))
}

/// `Finished in 1 minute 2.5 seconds (files took 0.86 seconds to load)`.
fn is_timing(text: &str) -> bool {
    text.starts_with("Finished in ") && text.contains("second")
}

/// The totals, and the number of errors, in `6 examples, 1 failure, 1 error occurred outside of examples`.
fn summary(line: &Line<'_>) -> Option<(Counts, u32)> {
    let (total, _) = line.text.starts_with(|it: char| it.is_ascii_digit()).then(|| counted(line.text))??;
    let mut before = line.recent.iter();
    if !line.text.contains(" example")
        || !is_timing(before.next()?)
        || !before.next().is_none_or(str::is_empty)
    {
        return None;
    }
    let number = |kind: &str| {
        line.text.split(',').filter_map(counted).find(|(_, words)| words.starts_with(kind)).map(|it| it.0)
    };
    let (mut failed, skipped) = (number("failure")?, number("pending").unwrap_or(0));
    let mut errors = number("error").unwrap_or(0);
    if !line.text.contains(" outside of ") {
        // Crystal counts the examples that raised as errors.
        failed = failed.saturating_add(std::mem::take(&mut errors));
    }
    let passed = total.saturating_sub(failed).saturating_sub(skipped);
    Some((Counts { passed, failed, skipped, ..Counts::default() }, errors))
}
