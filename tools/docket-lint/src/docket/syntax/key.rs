//! A docket's keys, the ways that people spell them, and the values that two of them may take.

use docket_core::named_enum;

named_enum! {
    /// In the order that a docket is written.
    pub enum Key {
        DocketId = "docket_id",
        PatchAuthor = "patch_author",
        FailingCheck = "failing_check",
        FirstCommand = "first_command",
        Expected = "expected",
        Actual = "actual",
        MustChange = "must_change",
        MustStay = "must_stay",
        SecretsPresent = "secrets_present",
        PracticeHost = "practice_host",
        StopRule = "stop_rule",
        Clerk = "clerk",
        Steward = "steward",
        Status = "status",
        MayChange = "may_change",
        TreeFingerprint = "tree_fingerprint",
        Supersedes = "supersedes",
        RewritePlan = "rewrite_plan",
        Format = "format",
        Outcome = "outcome",
        ClosedAt = "closed_at",
        BeforeSha256 = "before_sha256",
        AfterSha256 = "after_sha256",
        VerdictSha256 = "verdict_sha256",
        PromptSha256 = "prompt_sha256",
        PatchSha256 = "patch_sha256",
        PatchIsModelReply = "patch_is_model_reply",
        CheckoutRemoved = "checkout_removed",
        ScratchCheckout = "scratch_checkout",
        CapturedBy = "captured_by",
        CheckedBy = "checked_by",
        ReplayedBy = "replayed_by",
        FrozenBy = "frozen_by",
        SentBy = "sent_by",
        ResentBy = "resent_by",
        RerunBy = "rerun_by",
        ClosedBy = "closed_by",
        RemovedBy = "removed_by",
    }
}

named_enum! {
    /// What `status` may be.
    pub enum Stage {
        Draft = "draft",
        Complete = "complete",
        Closed = "closed",
    }
}

named_enum! {
    pub enum Outcome {
        Fixed = "fixed",
        StillFailing = "still-failing",
        HumanRewrite = "human-rewrite",
    }
}

/// What forms and wiki pages call the fields.
const LONGER_NAMES: &[(&str, Key)] = &[
    ("failing_check_name", Key::FailingCheck),
    ("first_failing_command", Key::FirstCommand),
    ("expected_result", Key::Expected),
    ("expected_behavior", Key::Expected),
    ("expected_behaviour", Key::Expected),
    ("actual_result", Key::Actual),
    ("actual_behavior", Key::Actual),
    ("actual_behaviour", Key::Actual),
    ("what_must_change", Key::MustChange),
    ("what_must_stay", Key::MustStay),
    ("what_must_stay_unchanged", Key::MustStay),
    ("must_stay_unchanged", Key::MustStay),
    ("docket_clerk", Key::Clerk),
    ("host_steward", Key::Steward),
];

impl Key {
    pub fn required() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|key| key.is_required())
    }

    pub fn is_required(self) -> bool {
        self <= Self::Steward
    }

    /// Whether the value is who ran one of docket.mk's steps.
    pub fn is_signature(self) -> bool {
        self >= Self::CapturedBy
    }

    /// Whether the value is a sentence of the author's own.
    pub fn holds_prose(self) -> bool {
        matches!(self, Self::Expected | Self::Actual | Self::MustChange | Self::MustStay | Self::RewritePlan)
    }

    /// Whether the value is for a shell or a test runner, where `*`, `_` and `\` are not markup.
    pub fn holds_code(self) -> bool {
        matches!(self, Self::FailingCheck | Self::FirstCommand | Self::MayChange)
    }

    /// Whether test output and issue trackers use the word as a label too.
    pub(super) fn is_everyday_word(self) -> bool {
        matches!(self, Self::Expected | Self::Actual | Self::Status | Self::Outcome | Self::Format)
    }

    /// The key that `text` starts with, as `patch_author`, `Patch Author` or `patchAuthor`, and the rest.
    pub fn split_from(text: &str) -> Option<(Self, &str)> {
        // `Checked by: Ann` and `Sent by ...` are ordinary words on a page, so these keys have only one spelling.
        let keys = Self::ALL.iter().filter(|key| !key.is_signature() || text.starts_with(key.name()));
        let names = keys.map(|&key| (key.name(), key)).chain(LONGER_NAMES.iter().copied());
        let initial = text.bytes().next()?.to_ascii_lowercase();
        names
            .filter(|(name, _)| name.as_bytes()[0] == initial)
            .filter_map(|(name, key)| Some((key, after_name(text, name)?)))
            .min_by_key(|(_, rest)| rest.len())
    }

    /// The required key that `word` is one slip of the fingers away from.
    pub(super) fn nearest(word: &str) -> Option<Self> {
        let word = word.to_ascii_lowercase().replace([' ', '-'], "_");
        Self::required().find(|key| {
            let (word, name) = (word.as_bytes(), key.name().as_bytes());
            let start = word.iter().zip(name).take_while(|(a, b)| a == b).count();
            let (word, name) = (&word[start..], &name[start..]);
            let end = word.iter().rev().zip(name.iter().rev()).take_while(|(a, b)| a == b).count();
            match (&word[..word.len() - end], &name[..name.len() - end]) {
                ([a, b], [c, d]) => a == d && b == c,
                (word, name) => word.len().max(name.len()) == 1,
            }
        })
    }
}

fn after_name<'a>(mut text: &'a str, name: &str) -> Option<&'a str> {
    for (index, word) in name.split('_').enumerate() {
        if index > 0 {
            text = text.trim_start_matches(['_', '\\', ' ', '-', '\u{2010}', '\u{2011}', '–']);
        }
        text = text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word))?.1;
    }
    // `clerk_notes` and `clerk-2` are other keys.
    let goes_on = text.trim_start_matches(['_', '-', '\\']).starts_with(char::is_alphanumeric);
    (!goes_on).then_some(text)
}

impl Stage {
    /// Reads `Draft`, `completed` or `draft (waiting for a clerk)`.
    pub fn read(value: &str) -> Option<Self> {
        let word = value.split(|it: char| !it.is_alphabetic()).find(|word| !word.is_empty())?.to_lowercase();
        Self::from_name(if word == "completed" { "complete" } else { &word })
    }
}

impl Outcome {
    /// Reads `still-failing` or `Still failing.`
    pub fn read(value: &str) -> Option<Self> {
        Self::from_name(&value.trim_end_matches('.').to_lowercase().replace([' ', '_'], "-"))
    }
}
