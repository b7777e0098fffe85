//! From a package's output, and the way that it ended, to a run.

use std::collections::HashSet;

use super::{Crash, Log, Package, last_words};
use crate::testlog::clean::Recent;
use crate::testlog::languages::go::compiler::Diagnostics;
use crate::testlog::languages::go::line::{self, Status, Trailer};
use crate::testlog::{Detail, Ending, ErrorKind, Name, Outcome, Reason, Run};

impl Package {
    pub(crate) fn into_run(
        mut self,
        trailer: &Trailer<'_>,
        diagnostics: &Diagnostics,
        recent: &Recent,
    ) -> Run {
        // Outside a module, a package is named after its absolute path.
        let folder = trailer.package.strip_prefix("_/").and_then(|path| path.rsplit('/').next());
        self.run.target = folder.unwrap_or(trailer.package).into();
        self.run.ending = Ending::Finished;
        match trailer.status {
            Status::Failed => self.explain_death(recent),
            Status::NotBuilt => {
                let reason = Some(diagnostics.explain(trailer.package)).filter(|it| !it.is_empty());
                let reason = reason.unwrap_or_else(|| last_line_or("the build failed", recent));
                self.run.add_error(ErrorKind::Load, &self.run.target.clone(), reason);
            }
            Status::Cached => self.run.ending = Ending::Cached,
            Status::NotRun(why) if self.run.tests.is_empty() => self.run.ending = Ending::NotRun(why),
            Status::Passed if !self.has_started && recent.iter().next().is_some_and(line::is_bare_name) => {
                self.run.ending = Ending::NotRun("its tests were only listed");
            }
            Status::NotRun(_) | Status::Passed => {}
        }
        // `ok` alone would not do: a `TestMain` can throw away the status of tests that did fail.
        if self.has_passed == Some(true) {
            self.failures.clear();
        }
        self.finish()
    }

    /// A test binary that is run by hand ends on its own last word.
    pub(crate) fn without_trailer(mut self) -> Run {
        if self.has_passed.is_some() || self.crash.as_ref().is_some_and(Crash::has_frames) {
            if self.has_passed != Some(true) {
                self.explain_death(&Recent::default());
            }
            if self.run.ending == Ending::CutOff {
                self.run.ending = Ending::Unconfirmed;
            }
        }
        self.finish()
    }

    pub(crate) fn cut_off(self) -> Run {
        self.finish()
    }

    /// Accounts for a failed binary that did not end by reporting failed tests.
    fn explain_death(&mut self, recent: &Recent) {
        let crash = self.crash.take().filter(|crash| crash.has_frames() || self.has_passed != Some(false));
        if crash.is_none() && self.has_passed == Some(false) && !self.failures.is_empty() {
            return;
        }
        self.run.ending = Ending::StoppedEarly;
        let mut reason = match (crash, self.failures.last_mut()) {
            (Some(crash), Some((_, log))) if crash.was_caught => return log.add_crash(&crash),
            (Some(crash), _) if !crash.overdue.is_empty() => {
                let parents = parents(crash.overdue.iter().map(String::as_str));
                for name in crash.overdue.iter().filter(|name| !parents.contains(name.as_str())) {
                    let mut log = Log::default();
                    log.start(crash.reason.message());
                    self.failures.push((Name::new(name), log));
                }
                return;
            }
            (Some(crash), _) => crash.reason,
            (None, _) => {
                let mut reason = last_line_or("the test binary failed, and no test did", recent);
                let words = last_words(recent);
                let earlier = words.split_last().map_or(&[][..], |(_, earlier)| earlier);
                earlier
                    .iter()
                    .filter(|_| self.is_verbose)
                    .for_each(|text| reason.push_detail(Detail::Output, text));
                reason
            }
        };
        // Only `-v` shows which test was running, so the failure is the package's under either reporter.
        if let Some((name, _)) = self.speaker.and_then(|test| self.run.tests.get_index(test)) {
            reason.push_detail(Detail::RunningTest, name.as_str());
            self.run.running = Some(name.clone());
        }
        self.run.add_error(ErrorKind::Other, &self.run.target.clone(), reason);
    }

    fn finish(self) -> Run {
        let Self { mut run, failures, running, is_verbose, .. } = self;
        // Many packages have a `TestNew`.
        let package = run.target.clone();
        let scoped = |name: &Name| Name::within(&package, ".", name.as_str());
        let judged = run.tests.into_iter().filter(|(_, test)| test.counts.total() > 0);
        run.tests = judged.map(|(name, test)| (scoped(&name), test)).collect();
        let parents = parents(failures.iter().map(|(name, _)| name.as_str()));
        for (name, log) in &failures {
            if log.is_empty() && parents.contains(name.as_str()) {
                continue;
            }
            run.fail(scoped(name), log.reason(is_verbose));
        }
        if is_verbose {
            let mut counts = run.named_counts();
            if !run.errors.is_empty() {
                // The tests that died must come back too.
                counts.add(Outcome::Failed, running.try_into().unwrap_or(u32::MAX));
            }
            run.counts = Some(counts);
        }
        run
    }
}

/// Every test that one of these is a subtest of.
pub(crate) fn parents<'a>(names: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
    const DEEPEST: usize = 64;
    names.flat_map(|name| name.match_indices('/').take(DEEPEST).map(|(at, _)| &name[..at])).collect()
}

fn last_line_or(otherwise: &str, recent: &Recent) -> Reason {
    Reason::new(last_words(recent).pop().unwrap_or(otherwise))
}
