//! `--hosts`: the practice host must still exist.

use crate::docket::record::Record;
use crate::docket::syntax::Field;
use crate::rule::{Finding, Rule, Severity, quote};
use crate::source::Source;
use crate::visible::physical_lines;
use crate::words::words;

pub static HOST_NOT_LISTED: Rule = Rule {
    name: "host-not-listed",
    severity: Severity::Error,
    summary: "the practice host is not a live one",
    explanation: "\
Scratch hosts come and go, and a docket that names one that has gone cannot be replayed. The file given to \
--hosts has a host at the start of each line, or several with commas between them. A line is left out if it \
starts with # or calls its host down, retired, offline, dead, gone, removed or vanished.",
    wrong: "practice_host: scratch-1    (the list has scratch-2 and scratch-12)",
    right: "practice_host: scratch-2",
};

const NOT_LIVE: &[&str] = &["down", "retired", "offline", "dead", "gone", "removed", "vanished"];

pub fn check(record: &Record, host: &Field, list: &Source) -> Option<Finding> {
    let named = |entry: &str| {
        entry.eq_ignore_ascii_case(&host.value)
            || first_word(entry).eq_ignore_ascii_case(first_word(&host.value)) && !is_phrase(&host.value)
    };
    if physical_lines(&list.text).flat_map(live_entries).any(named) {
        return None;
    }
    let message = format!("{} is not among the live hosts in {}", quote(&host.value), list.name);
    Some(record.finding(&HOST_NOT_LISTED, host, message, "name a host from that list"))
}

fn live_entries(line: &str) -> impl Iterator<Item = &str> {
    let line = line.split('#').next().unwrap_or("").trim_start_matches([' ', '\t', '-', '*', '•', '|']);
    let remark = words(line.split_once([' ', '\t', ',', ':']).map_or("", |(_, remark)| remark));
    let is_live = !remark.split(' ').any(|word| NOT_LIVE.contains(&word));
    let entries = line.split('(').next().unwrap_or("").split(',');
    entries.map(str::trim).filter(move |entry| is_live && !entry.is_empty())
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or("").trim_matches(['`', '"', '\'', ':'])
}

/// `free server lane` is one name, where `scratch-2 (eu)` is a name and a note.
fn is_phrase(host: &str) -> bool {
    host.split('(').next().is_some_and(|name| name.trim().contains(' '))
}
