//! What the compiler and `go vet` say of a package, which can come long before its `[build failed]`.

use crate::testlog::{Map, Reason};

#[derive(Default)]
pub(crate) struct Diagnostics {
    by_package: Map<String, Reason>,
    /// The package of the latest `# package` heading, and whether a diagnostic has followed it.
    heading: Option<(String, bool)>,
}

impl Diagnostics {
    /// Says whether the line was the compiler's.
    pub(crate) fn read(&mut self, text: &str) -> bool {
        if let Some(package) = heading(text) {
            self.heading = Some((package.into(), false));
            return true;
        }
        let Some((package, has_started)) = &mut self.heading else { return false };
        let diagnostic = match text.split_once(".go:") {
            // The path is relative to wherever the command ran.
            Some((path, rest)) if !text.starts_with([' ', '\t']) => {
                let file = path.rsplit(['/', '\\', ' ']).next().unwrap_or(path);
                format!("{file}.go: {}", rest.split_once(": ").map_or(rest, |(_, message)| message))
            }
            _ if text.starts_with("package ") || (*has_started && text.starts_with([' ', '\t'])) => {
                text.into()
            }
            _ => {
                self.end();
                return false;
            }
        };
        let reason = self.by_package.entry(package.clone()).or_default();
        // A package is compiled with and without its tests, and may be reported for each.
        if !std::mem::replace(has_started, true) {
            *reason = Reason::default();
        }
        reason.push(&diagnostic);
        true
    }

    pub(crate) fn is_open(&self) -> bool {
        self.heading.is_some()
    }

    pub(crate) fn end(&mut self) {
        self.heading = None;
    }

    /// A package with no diagnostics of its own failed in one that it imports.
    pub(crate) fn explain(&self, package: &str) -> Reason {
        let all = || {
            // Packages are compiled side by side, so their order in the log varies.
            let mut messages: Vec<_> = self.by_package.values().map(Reason::message).collect();
            messages.sort_unstable();
            messages.into_iter().flat_map(str::lines).collect()
        };
        self.by_package.get(package).cloned().unwrap_or_else(all)
    }
}

/// The package in `# example.com/shop_test [example.com/shop.test]`, and in vet's `# [example.com/shop]`.
fn heading(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("# ")?;
    let package = rest.split_once(" [").map_or(rest, |(package, _)| package).trim_matches(['[', ']']);
    (!package.contains(' ')).then(|| package.trim_end_matches("_test"))
}
