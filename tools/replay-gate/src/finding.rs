//! The verdicts, and what a check returns.

use std::collections::BTreeSet;

use docket_core::named_enum;

named_enum! {
    /// In order of precedence: where findings call for several, the first is given.
    pub enum Verdict {
        ContextDiffers = "context-differs",
        Inconclusive = "inconclusive",
        NothingToCompare = "nothing-to-compare",
        NotReproduced = "not-reproduced",
        StillFailing = "still-failing",
        DifferentFailure = "different-failure",
        Regressed = "regressed",
        Evaded = "evaded",
        ExpectationChanged = "expectation-changed",
        OutOfScope = "out-of-scope",
        Suspicious = "suspicious",
        Unexplained = "unexplained",
        Untested = "untested",
        Reproduced = "reproduced",
        Fixed = "fixed",
        Unbroken = "unbroken",
    }
}

impl Verdict {
    pub fn is_yes(self) -> bool {
        matches!(self, Self::Reproduced | Self::Fixed | Self::Unbroken)
    }
}

/// One reason for a verdict.
pub struct Finding {
    pub verdict: Verdict,
    pub text: String,
    /// What the first log and the second log say about it.
    pub quotes: [Option<String>; 2],
    /// What to call the two quotes, if not by their logs' names.
    pub labels: Option<[&'static str; 2]>,
    /// A next step for the user.
    pub hint: Option<String>,
    pub place: Option<Place>,
}

/// Where in the new tree a person should look.
pub struct Place {
    pub path: String,
    pub line: Option<usize>,
}

impl Finding {
    pub fn new(verdict: Verdict, text: impl Into<String>) -> Self {
        Self { verdict, text: text.into(), quotes: [None, None], labels: None, hint: None, place: None }
    }

    pub fn hint(&mut self, hint: impl Into<String>) -> &mut Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn quote(&mut self, first: Option<String>, second: Option<String>) -> &mut Self {
        self.quotes = [first, second];
        self
    }

    pub fn label_quotes(&mut self, first: &'static str, second: &'static str) -> &mut Self {
        self.labels = Some([first, second]);
        self
    }

    pub fn place(&mut self, path: &str, line: Option<usize>) -> &mut Self {
        self.place = Some(Place { path: path.into(), line });
        self
    }
}

/// All that one or more checks have found.
#[derive(Default)]
#[must_use]
pub struct Findings {
    /// The reasons not to say yes, in the order in which they were found.
    pub refusals: Vec<Finding>,
    /// What could not be checked. `--strict` refuses a yes that has any of these.
    pub not_checked: Vec<String>,
    /// What the user chose not to have checked.
    pub waived: Vec<String>,
    /// The files and tests that would have been refused without `--accept`.
    pub accepted: Vec<String>,
    /// Two failures were taken for the same although a runner left out part of their reasons.
    pub has_unseen_reasons: bool,
    /// The names of the noise rules that joined two failures.
    pub noise: BTreeSet<&'static str>,
}

impl Findings {
    /// Returns findings that consist of one refusal.
    pub fn refusal(verdict: Verdict, text: impl Into<String>) -> Self {
        Self { refusals: vec![Finding::new(verdict, text)], ..Self::default() }
    }

    /// Returns findings that consist of one thing that could not be checked.
    pub fn gap(what: impl Into<String>) -> Self {
        Self { not_checked: vec![what.into()], ..Self::default() }
    }

    /// Gives each refusal these quotes.
    pub fn with_quotes(mut self, quotes: [Option<String>; 2]) -> Self {
        self.refusals.iter_mut().for_each(|finding| finding.quotes.clone_from(&quotes));
        self
    }

    /// Adds a refusal, and returns it so that the caller can add quotes and a hint.
    pub fn refuse(&mut self, verdict: Verdict, text: impl Into<String>) -> &mut Finding {
        self.refusals.push_mut(Finding::new(verdict, text))
    }

    /// Gives the refusals one next step that answers them all.
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        if let Some(first) = self.refusals.iter_mut().min_by_key(|refusal| refusal.verdict) {
            first.hint(hint);
        }
        self
    }

    /// Records something that could not be checked.
    pub fn skip(&mut self, what: impl Into<String>) {
        self.not_checked.push(what.into());
    }

    /// Records something that the user chose not to have checked.
    pub fn waive(&mut self, what: impl Into<String>) {
        self.waived.push(what.into());
    }

    /// Records a file or test that the user signed for.
    pub fn accept(&mut self, name: &str) {
        self.accepted.push(name.into());
    }

    /// Returns the findings of both.
    pub fn and(mut self, mut other: Self) -> Self {
        self.refusals.append(&mut other.refusals);
        self.not_checked.append(&mut other.not_checked);
        self.waived.append(&mut other.waived);
        self.accepted.append(&mut other.accepted);
        self.noise.append(&mut other.noise);
        self.has_unseen_reasons |= other.has_unseen_reasons;
        self
    }

    /// Adds the findings of `next`, unless there is a refusal already.
    pub fn and_then(self, next: impl FnOnce() -> Self) -> Self {
        if self.refusals.is_empty() { self.and(next()) } else { self }
    }
}

impl FromIterator<Self> for Findings {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        all.into_iter().fold(Self::default(), Self::and)
    }
}

/// Lists the first few items: "a, b, c, d, e and 4 more".
pub fn some_of<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 5;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
