//! Workflow commands, which GitHub Actions shows on the lines of a pull request.

use docket_cli::secrets::mask;
use docket_core::text::{for_github, for_github_property};

use super::{MOST_ITEMS, Report, line, quoted_lines};
use crate::finding::{Finding, Place};

pub fn report(report: &Report<'_>) -> String {
    let judgement = report.judgement;
    let level = if judgement.verdict.is_yes() { "notice" } else { "error" };
    let annotation = |(at, finding): (usize, &Finding)| {
        let place = match &finding.place {
            Some(Place { path, line }) => {
                format!("file={},line={},", for_github_property(&mask(path)), line.unwrap_or(1))
            }
            None => String::new(),
        };
        let mut lines = vec![format!("{}: {}", finding.verdict, line(&finding.text))];
        for (label, quote) in report.labels(finding).iter().zip(quoted_lines(&finding.quotes)) {
            lines.extend(quote.iter().map(|text| format!("{label} | {text}")));
        }
        if at == 0 {
            lines.extend(report.details().iter().map(|(label, text)| format!("{label}{}", line(text))));
        }
        lines.extend(finding.hint.iter().map(|hint| format!("hint: {}", mask(hint))));
        format!("::{level} {place}title=replay-gate::{}\n", for_github(&lines.join("\n")))
    };
    judgement.findings.iter().take(MOST_ITEMS).enumerate().map(annotation).collect()
}
