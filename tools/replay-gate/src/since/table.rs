//! What one test's outcomes in the four trees mean.

/// What became of a test in one tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    /// It did not fail, in a run that names only its failures. The run's totals are checked separately.
    Unnamed,
    Failed,
    /// It both failed and passed.
    Flaky,
    Skipped,
    Absent,
    /// The run did not get that far, or was not made.
    Unreached,
}

/// A test's outcome in each tree.
#[derive(Clone, Copy, Debug)]
pub struct Outcomes {
    pub all_old: Outcome,
    pub new_tests: Outcome,
    pub new_source: Outcome,
    pub all_new: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It fails without the change and passes with it.
    Proof,
    Regressed,
    /// It is new or edited, and fails.
    StillFailing,
    /// It fails with the new source as it was written, and was rewritten or removed.
    ExpectationChanged,
    /// It failed, and was changed instead of the source.
    ChangedInsteadOfSource,
    KeptFromRunning,
    OldFailure,
    /// It was renamed, skipped or removed, although it holds.
    Dropped,
    Flaky,
    Unremarkable,
}

pub fn fate(outcomes: Outcomes) -> Fate {
    use Outcome::{Absent, Failed, Flaky, Passed, Skipped, Unnamed, Unreached};
    let Outcomes { all_old, new_tests, new_source, all_new } = outcomes;
    match (all_old, new_tests, new_source, all_new) {
        // Retries that were added to the test do not excuse its failure as it was written.
        (Passed | Unnamed, _, Failed, Flaky) => Fate::ExpectationChanged,
        (Failed, _, Failed, Flaky) => Fate::ChangedInsteadOfSource,
        _ if [all_old, new_tests, new_source, all_new].contains(&Flaky) => Fate::Flaky,

        (Failed, _, Failed | Unreached, Failed) => Fate::OldFailure,
        (Passed, _, _, Failed) | (Unnamed, _, Failed, Failed) => Fate::Regressed,
        (_, _, _, Failed) => Fate::StillFailing,

        (Failed, Failed | Unreached, Failed, Passed | Unnamed) => Fate::ExpectationChanged,
        (Failed, _, Failed, _) => Fate::ChangedInsteadOfSource,
        (_, _, Failed, _) => Fate::ExpectationChanged,

        (Passed | Failed, _, Skipped | Absent, _) | (_, Passed | Failed, _, Skipped | Absent) => {
            Fate::KeptFromRunning
        }
        (_, Failed, _, Passed | Unnamed) | (Failed, Unreached, Passed | Unnamed, Passed | Unnamed) => {
            Fate::Proof
        }
        (_, _, Passed, Skipped | Absent) => Fate::Dropped,
        _ => Fate::Unremarkable,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Letters stand for outcomes: pass, unnamed (quiet), fail, flaky (both), skip, absent and unreached (?).
    fn all_fates(pattern: [&str; 4]) -> Vec<Fate> {
        let outcomes = |letters: &str| {
            let all = [
                ('p', Outcome::Passed),
                ('q', Outcome::Unnamed),
                ('f', Outcome::Failed),
                ('b', Outcome::Flaky),
                ('s', Outcome::Skipped),
                ('a', Outcome::Absent),
                ('?', Outcome::Unreached),
            ];
            all.into_iter().filter(|(letter, _)| letters.contains(*letter)).map(|it| it.1).collect::<Vec<_>>()
        };
        let mut fates = Vec::new();
        for all_old in outcomes(pattern[0]) {
            for new_tests in outcomes(pattern[1]) {
                for new_source in outcomes(pattern[2]) {
                    let fate = |all_new| fate(Outcomes { all_old, new_tests, new_source, all_new });
                    fates.extend(outcomes(pattern[3]).into_iter().map(fate));
                }
            }
        }
        fates
    }

    #[test]
    fn each_row_of_the_table_holds() {
        for (pattern, expected) in [
            (["pqfsa?", "f", "pq", "pq"], Fate::Proof),
            (["a?", "f", "a", "p"], Fate::Proof),
            (["p", "pfsa?", "pfsa?", "f"], Fate::Regressed),
            (["a", "pfsa?", "a", "f"], Fate::StillFailing),
            (["pq", "pqfsa?", "f", "pqsa"], Fate::ExpectationChanged),
            (["f", "f", "f", "pq"], Fate::ExpectationChanged),
            (["f", "pqsa", "f", "pqsa"], Fate::ChangedInsteadOfSource),
            (["pf", "pfsa", "sa", "psa"], Fate::KeptFromRunning),
            (["f", "pfsa", "f", "f"], Fate::OldFailure),
            (["p", "sa", "p", "sa"], Fate::Dropped),
            (["pfb", "b", "p", "pf"], Fate::Flaky),
            (["pq", "pq", "pq", "pq"], Fate::Unremarkable),
        ] {
            assert!(all_fates(pattern).iter().all(|fate| *fate == expected), "{pattern:?}");
        }
    }

    #[test]
    fn a_proof_passes_in_the_new_tree_and_does_not_fail_as_it_was_written() {
        let any = "pqfbsa?";
        for pattern in [[any, any, any, "fbsa?"], [any, any, "fb", any], [any, "pqbsa", any, any]] {
            assert!(!all_fates(pattern).contains(&Fate::Proof), "{pattern:?}");
        }
    }
}
