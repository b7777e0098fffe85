//! The end of a docket's life. Lines are only ever added, under a lock, and once.

use docket_cli::files::Locked;
use docket_cli::{Error, Input, RECORD_LIMIT, Result, Status, clock};
use docket_core::text::{Encoding, decode};

use super::check::{judge, present};
use super::evidence::{Evidence, names_test};
use super::record::{Purpose, Record};
use super::syntax::{Docket, Key, Outcome, spell};
use crate::dates::today;
use crate::flags::Options;
use crate::kind::Kind;
use crate::report::Report;
use crate::source::Source;
use crate::visible::physical_lines;

/// `--close`. `more_lines` are written along with the outcome.
pub fn close(
    input: &Input,
    options: &Options,
    evidence: &Evidence,
    more_lines: &[(Key, String)],
) -> Result<Report> {
    let mut file = DocketFile::open(input, options)?;
    let record = Record::read(&file.source, Purpose::Close)?;
    let outcome = outcome(options, evidence, record.text(Key::FailingCheck))?;
    let mut report = judge(&record, options, evidence);
    if report.passes() {
        let mut lines = vec![(Key::Outcome, outcome.to_string()), (Key::ClosedAt, clock::utc_now())];
        let (verdict, log) = (evidence.verdict.as_ref(), evidence.log.as_ref());
        let hashes = [
            (Key::BeforeSha256, verdict.and_then(|it| it.captured.sha256).or(log.map(|it| it.sha256))),
            (Key::AfterSha256, verdict.and_then(|it| it.replay.sha256)),
            (Key::VerdictSha256, verdict.map(|it| it.sha256)),
            (Key::PromptSha256, evidence.prompt.as_ref().map(|(_, hash)| *hash)),
        ];
        lines.extend(hashes.into_iter().filter_map(|(key, hash)| Some((key, hash?.to_string()))));
        lines.extend_from_slice(more_lines);
        file.append(input, &lines)?;
        report.verdict = vec![outcome.to_string()];
        report.status = if outcome == Outcome::Fixed { Status::YES } else { Status::NO };
    }
    present(&mut report, &Record::read(&file.source, Purpose::Close)?, options.format, evidence)?;
    Ok(report)
}

fn outcome(options: &Options, evidence: &Evidence, check: &str) -> Result<Outcome> {
    let Some(verdict) = &evidence.verdict else {
        let mistake = || Error::usage("--close needs --verdict FILE, or --outcome human-rewrite");
        return options.human_rewrite.then_some(Outcome::HumanRewrite).ok_or_else(mistake);
    };
    let refusal = |why: String| Error::new(format!("the docket stays open: {why}"));
    match &*verdict.answer {
        _ if !verdict.is_about_fix => Err(refusal("the verdict is not about a fix".into())
            .hint("close it with the output of: replay-gate --fixed BEFORE AFTER")),
        _ if options.human_rewrite => Ok(Outcome::HumanRewrite),
        // `--since` calls a change a fix if any test proves it, even while the docket's own goes on failing.
        "fixed"
            if verdict.is_since && verdict.replay.failing.iter().any(|it| names_test(check, &it.name)) =>
        {
            Ok(Outcome::StillFailing)
        }
        "fixed" => Ok(Outcome::Fixed),
        "still-failing" | "regressed" | "evaded" | "different-failure" => Ok(Outcome::StillFailing),
        _ => Err(refusal(format!("the verdict is {}", verdict.summary())).hint(
            "if the run was at fault, run it again; if the patch was, close with --outcome human-rewrite",
        )),
    }
}

/// `--checkout-removed`: adds today's date, unless there is one, and audits the result.
pub fn record_removal(input: &Input, options: &Options, evidence: &Evidence) -> Result<Report> {
    let mut file = DocketFile::open(input, options)?;
    let record = Record::read(&file.source, Purpose::Audit)?;
    if record.closing_field().is_none() {
        return Err(Error::new(format!("{input} is not closed")).hint("close it first, with --close"));
    }
    if record.written(Key::CheckoutRemoved).is_none() {
        file.append(input, &[(Key::CheckoutRemoved, today())])?;
    }
    let record = Record::read(&file.source, Purpose::Audit)?;
    let mut report = judge(&record, options, evidence);
    present(&mut report, &record, options.format, evidence)?;
    Ok(report)
}

/// Adds fields to the end of a docket.
pub fn append(input: &Input, lines: &[(Key, String)]) -> Result<()> {
    DocketFile::open(input, &Options::default())?.append(input, lines)
}

struct DocketFile {
    lock: Locked,
    bytes: Vec<u8>,
    source: Source,
}

impl DocketFile {
    fn open(input: &Input, options: &Options) -> Result<Self> {
        let path =
            input.path().ok_or_else(|| Error::usage("a docket on standard input cannot be written to"))?;
        let mut lock = Locked::open(path)?;
        let bytes = lock.read(RECORD_LIMIT)?;
        let source = Source::new(input, &decode(&bytes));
        options.refuse_flags_of_other_kind(Kind::of(&source), &source.name)?;
        Ok(Self { lock, bytes, source })
    }

    /// Adds lines in the file's own encoding and line ends. Every byte that was there stays.
    fn append(&mut self, input: &Input, lines: &[(Key, String)]) -> Result<()> {
        let text = &self.source.text;
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
        let mut added = if text.ends_with(['\n', '\r']) { String::new() } else { line_end.into() };
        // Markdown would run our lines into a table, a list or a quotation above them.
        let last_line = physical_lines(text).last().unwrap_or("");
        if !last_line.is_empty() && !Key::split_from(last_line).is_some_and(|(_, rest)| rest.starts_with(':'))
        {
            added.push_str(line_end);
        }
        added.extend(lines.iter().map(|(key, value)| format!("{key}: {}{line_end}", spell(*key, value))));

        let encoding = Encoding::of(&self.bytes);
        let byte_order_mark = encoding.encode("").len();
        self.bytes.extend(&encoding.encode(&added)[byte_order_mark..]);
        let source = Source::new(input, &decode(&self.bytes));
        // A docket that did not read as closed afterwards would buy a second pass again.
        let docket = Docket::read(&source.text);
        if !lines.iter().all(|(key, value)| docket.all(*key).any(|field| field.value == *value)) {
            return Err(Error::new(format!("lines added to {input} would not read back, so none were"))
                .hint("save it again as UTF-8 text"));
        }
        self.source = source;
        self.lock.replace(&self.bytes)
    }
}
