//! `go test -json`: the text of `-v`, in pieces that name their package, with packages mixed.

use std::borrow::Cow;

use serde::Deserialize;

use super::package::Package;
use crate::testlog::Map;
use crate::testlog::clean::{Recent, drawn};
use crate::testlog::languages::go::compiler::Diagnostics;
use crate::testlog::languages::go::line::{Status, Trailer};
use crate::testlog::readers::Runs;

#[derive(Default)]
pub(super) struct Events {
    streams: Map<String, Stream>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event<'a> {
    action: &'a str,
    #[serde(default)]
    package: &'a str,
    #[serde(default, borrow)]
    test: Cow<'a, str>,
    #[serde(default, borrow)]
    output: Cow<'a, str>,
}

#[derive(Default)]
struct Stream {
    package: Package,
    /// A long line comes in several events.
    partial: String,
    recent: Recent,
    status: Option<Status>,
}

impl Events {
    /// Says whether the line was an event.
    pub(super) fn read(&mut self, text: &str, diagnostics: &mut Diagnostics, runs: &mut Runs) -> bool {
        let Ok(event) = serde_json::from_str::<Event<'_>>(text) else { return false };
        match event.action {
            "start" => _ = self.streams.insert(event.package.into(), Stream::default()),
            "output" => match self.streams.get_mut(event.package) {
                Some(stream) => stream.read(&event),
                None if event.output.is_empty() => return false,
                None => self.streams.entry(event.package.into()).or_default().read(&event),
            },
            "build-output" => event.output.lines().for_each(|line| _ = diagnostics.read(line)),
            "build-fail" => diagnostics.end(),
            "pass" | "fail" | "skip" if event.test.is_empty() => {
                let Some(Stream { package, recent, status, .. }) = self.streams.swap_remove(event.package)
                else {
                    return false;
                };
                let status = match (event.action, status) {
                    ("fail", Some(Status::NotBuilt)) => Status::NotBuilt,
                    ("fail", _) => Status::Failed,
                    // Events name every test, so a `TestMain` has returned without running any.
                    (_, Some(Status::Passed)) if !package.has_started() => Status::NotRun("no test started"),
                    (_, Some(status)) => status,
                    ("skip", None) => Status::NotRun("no test files"),
                    _ => Status::Passed,
                };
                runs.close(package.into_run(
                    &Trailer { package: event.package, status },
                    diagnostics,
                    &recent,
                ));
            }
            // Old versions put the last event of a package that died down to the test that was running.
            "pass" | "fail" if self.streams.get(event.package).is_some_and(Stream::has_died) => {
                let Stream { package, recent, .. } =
                    self.streams.swap_remove(event.package).unwrap_or_default();
                let trailer = Trailer { package: event.package, status: Status::Failed };
                runs.close(package.into_run(&trailer, diagnostics, &recent));
            }
            // The other events repeat what the output says.
            _ => {}
        }
        true
    }

    pub(super) fn is_open(&self) -> bool {
        !self.streams.is_empty()
    }

    pub(super) fn finish(&mut self, runs: &mut Runs) {
        for stream in std::mem::take(&mut self.streams).into_values() {
            runs.add(stream.package.cut_off());
        }
    }
}

impl Stream {
    fn read(&mut self, event: &Event<'_>) {
        const LONGEST_LINE: usize = 256 * 1024;
        self.partial.push_str(&event.output);
        if !self.partial.ends_with('\n') && self.partial.len() < LONGEST_LINE {
            return;
        }
        // Ginkgo colours its output even in a pipe.
        if self.partial.contains('\x1b') {
            self.partial = drawn(&self.partial);
        }
        for text in self.partial.lines().map(str::trim_ascii_end) {
            if let Some(trailer) = Trailer::parse(text).filter(|trailer| trailer.package == event.package) {
                self.status = Some(trailer.status);
                continue;
            }
            self.status = None;
            if text.starts_with([' ', '\t']) {
                self.package.listen_to(&event.test);
            }
            self.package.read(text, &self.recent);
            self.recent.push(text);
        }
        self.partial.clear();
    }

    fn has_died(&self) -> bool {
        self.status == Some(Status::Failed)
    }
}
