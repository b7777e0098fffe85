//! The steps of `docket.mk`, and what each one rests on.

use docket_core::named_enum;

named_enum! {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Step {
        Help = "help",
        Unpack = "unpack",
        Capture = "capture",
        Draft = "draft",
        Check = "check",
        Replay = "replay",
        Freeze = "freeze",
        Send = "send",
        Resend = "resend",
        Rerun = "rerun",
        Close = "close",
        Abandon = "abandon",
        Remove = "remove",
        Pack = "pack",
    }
}

impl Step {
    /// The steps that must have passed before this one, on the files as they are now.
    pub fn needs(self) -> &'static [Self] {
        use Step::*;
        match self {
            Help | Unpack | Capture | Abandon | Remove | Pack => &[],
            Draft | Check => &[Capture],
            Replay => &[Capture, Check],
            Freeze => &[Capture, Check, Replay],
            Send => &[Capture, Check, Replay, Freeze],
            Resend | Rerun => &[Capture, Check, Replay, Send],
            Close => &[Capture, Check, Replay, Send, Rerun],
        }
    }

    /// The files of the evidence folder whose change makes this step stale.
    pub fn files(self) -> &'static [&'static str] {
        match self {
            Self::Capture => &["before.log", "again.log"],
            Self::Check => &["before.log", "docket.txt"],
            Self::Replay => &["before.log", "replay.log", "replay.json"],
            Self::Freeze => &["before.log", "docket.txt", "replay.log", "prompt.txt", "freeze.json"],
            // The same tree may be captured and replayed again after the send.
            Self::Send => &["docket.txt", "prompt.txt"],
            Self::Rerun => &["replay.log", "fix.patch", "after.log", "after.json"],
            _ => &[],
        }
    }

    /// The variables whose change makes this step stale.
    pub fn settings(self) -> &'static [&'static str] {
        match self {
            Self::Capture => &["DOCKET_TEST", "DOCKET_CAPTURE_FLAGS"],
            Self::Replay => &["DOCKET_SETUP", "SCRATCH"],
            Self::Freeze => &["DOCKET_FILES"],
            Self::Rerun => &["DOCKET_GATE_FLAGS"],
            _ => &[],
        }
    }
}
