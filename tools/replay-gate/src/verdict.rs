//! The verdict: which checks run, in which order, and which finding prevails.

use std::collections::HashSet;

use docket_core::manifest::Change;
use docket_core::text::count;

use crate::checks::{
    Case, Match, Mode, Question, context, currency, evasion, gone, inputs, namesakes, retries, same, scope,
    tasks,
};
use crate::finding::{Finding, Findings, Verdict, some_of};
use crate::patch::Trees;
use crate::side::Side;

pub struct Judgement {
    pub verdict: Verdict,
    /// The reasons for the verdict. The first is the main one.
    pub findings: Vec<Finding>,
    /// What else a person should know, such as how the hosts differ.
    pub notes: Vec<String>,
    pub not_checked: Vec<String>,
    /// The files and tests that would have been refused without `--accept`.
    pub accepted: Vec<String>,
    /// The patch, where both trees are known.
    pub changed: Option<Vec<Change>>,
}

/// Answers a question about two logs.
pub fn judge(question: &Question, sides: [&Side; 2], trees: Option<&Trees>) -> Judgement {
    let case = Case::new(question, sides, trees);
    let findings = run_checks(&case);
    let yes = acceptance(&case, &findings);
    let mut judgement = Judgement::new(findings, question.strict, yes);
    if !judgement.verdict.is_yes() {
        judgement.notes.extend(context::differences_between_hosts(&case));
    }
    Judgement { changed: case.changed, ..judgement }
}

/// A check that follows `and_then` is pointless once an earlier one has refused.
fn run_checks(case: &Case<'_>) -> Findings {
    context::check(case)
        .and(inputs::check_readable(case))
        .and_then(|| inputs::check_first_is_red(case))
        .and_then(|| tasks::check_stopped(case))
        .and_then(|| match case.question.mode {
            Mode::Reproduced => same::check(case).and_then(|| namesakes::check(case)),
            Mode::Fixed => gone::check(case)
                .and_then(|| retries::check(case))
                .and_then(|| evasion::check(case).and(scope::check(case)))
                .and_then(|| currency::check(case)),
        })
}

impl Judgement {
    /// The refusal that comes first in the order of [`Verdict`] prevails. With no refusal, the answer is `yes`.
    pub fn new(findings: Findings, is_strict: bool, yes: Finding) -> Self {
        let Findings { refusals: mut findings, mut not_checked, mut waived, mut accepted, noise, .. } =
            findings;
        let mut seen = HashSet::new();
        not_checked.retain(|gap| seen.insert(gap.clone()));
        accepted.retain(|name| seen.insert(name.clone()));
        if findings.is_empty() && is_strict {
            let refusal =
                |gap| Finding::new(Verdict::Inconclusive, format!("--strict, and not checked: {gap}"));
            findings.extend(not_checked.iter().map(refusal));
        }
        if findings.is_empty() {
            findings.push(yes);
        }
        findings.sort_by_key(|finding| finding.verdict);
        not_checked.append(&mut waived);
        let notes =
            (!noise.is_empty()).then(|| format!("taken for noise: {}", Vec::from_iter(noise).join(", ")));
        Self {
            verdict: findings[0].verdict,
            findings,
            notes: notes.into_iter().collect(),
            not_checked,
            accepted,
            changed: None,
        }
    }

    /// Lets one verdict prevail over another that usually comes before it.
    pub fn put_first(&mut self, verdict: Verdict, other: Verdict) {
        self.findings.sort_by_key(|it| if it.verdict == verdict { (other, 0) } else { (it.verdict, 1) });
        self.verdict = self.findings[0].verdict;
    }

    /// The verdict and its main reason, on one line.
    pub fn headline(&self) -> String {
        let reason = self.findings.first().map_or("", |finding| &finding.text);
        match self.findings.len() {
            0 | 1 => format!("{}: {reason}", self.verdict),
            all => format!("{}: {reason} (and {} more)", self.verdict, all - 1),
        }
    }
}

/// Returns the finding that is given if no check refuses.
fn acceptance(case: &Case<'_>, findings: &Findings) -> Finding {
    let asked = case.asked_failures();
    let tests = asked.iter().filter(|failure| failure.error.is_none()).count();
    let subject = match &asked[..] {
        [only] if tests == 1 => only.name.to_string(),
        _ => count(tests, "test"),
    };
    let text = match (case.question.mode, case.question.matching, tests) {
        (Mode::Fixed, _, 0) => "what failed now passes".into(),
        (Mode::Fixed, _, 1) if asked.len() == 1 => format!("{subject} now passes"),
        (Mode::Fixed, ..) => {
            let names =
                some_of(asked.iter().filter(|failure| failure.error.is_none()).map(|failure| &failure.name));
            format!("the {subject} that failed now pass{}: {names}", if tests == 1 { "es" } else { "" })
        }
        (_, Match::Any, _) => "both runs failed".into(),
        (_, Match::Test, 0) => "both runs failed outside their tests".into(),
        (_, Match::Test, _) => format!("{subject} failed in both runs"),
        (_, Match::Reason, 0) => "both runs failed with the same error".into(),
        (_, Match::Reason, 1) => format!("{subject} failed again, for the same reason"),
        (_, Match::Reason, _) => format!("the same {subject} failed again, each for the same reason"),
    };
    let text = text + if findings.has_unseen_reasons { " as far as the logs show" } else { "" };
    Finding::new(if case.question.mode == Mode::Fixed { Verdict::Fixed } else { Verdict::Reproduced }, text)
}
