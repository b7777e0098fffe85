//! A Rust build that failed before any test could run, under `cargo test` or nextest.

use super::{Claim, Reader, Runs};
use crate::testlog::clean::{Cue, Line};
use crate::testlog::languages::rust::label;
use crate::testlog::{Detail, Ending, ErrorKind, Reason, Run, Runner, RunnerKind};
use crate::text::AnyOf;

const RUNNER: Runner = Runner { kind: RunnerKind::Compiler, ..Runner::new("rustc", "") };

#[derive(Default)]
pub(super) struct Rustc {
    /// Each diagnostic's file and message. Any program can print `error:`; only rustc points at a file.
    errors: Vec<(Option<String>, Reason)>,
    in_error: bool,
    /// Lines since the last that was part of a diagnostic.
    distance: usize,
    /// An error had one of rustc's codes, and neither it nor Cargo has summed up since.
    is_unfinished: bool,
}

impl Reader for Rustc {
    fn cues(&self) -> &'static [Cue] {
        &[Cue::Start("error[E"), Cue::Start("error:")]
    }

    fn read(&mut self, line: &Line<'_>, runs: &mut Runs) -> Claim {
        const FAREWELLS: [&str; 2] = ["error: could not compile `", "error: Could not compile `"];
        if line.text.starts_with_any(&FAREWELLS) {
            let mut run = Run { ending: Ending::Finished, ..Run::new(&RUNNER) };
            for (file, reason) in std::mem::take(self).errors {
                file.into_iter().for_each(|file| run.add_error(ErrorKind::Load, &file, reason.clone()));
            }
            if run.is_red() {
                runs.add(run);
            }
            return Claim::None;
        }
        if line.text.starts_with("error[E") || line.text.starts_with("error: ") {
            self.errors.pop_if(|(file, _)| file.is_none());
            self.errors.push((None, Reason::new(line.text)));
            (self.in_error, self.distance) = (true, 0);
            self.is_unfinished |= line.text.starts_with("error[E");
            self.is_unfinished &= !line.text.starts_with("error: aborting due to ");
        } else if let Some((file, reason)) = self.errors.last_mut().filter(|_| self.in_error) {
            match (line.trimmed.strip_prefix("--> "), label(line.trimmed)) {
                (Some(place), _) => {
                    _ = file.get_or_insert_with(|| place.split(':').next().unwrap_or(place).into())
                }
                (_, Some(label)) => reason.push_detail(Detail::Explanation, label),
                _ => self.in_error = !line.text.is_empty() && file.is_some(),
            }
        }
        self.distance += 1;
        let is_pending = self.in_error || self.errors.first().is_some_and(|(file, _)| file.is_some());
        if is_pending && self.distance < 10_000 && self.errors.len() < 10_000 {
            return Claim::Maybe;
        }
        *self = Self::default();
        Claim::None
    }

    fn finish(&mut self, runs: &mut Runs) {
        if self.is_unfinished {
            runs.await_more(&RUNNER);
        }
    }
}
