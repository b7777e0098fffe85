//! A repository with one failing test, which includes `docket.mk`.

use std::ops::Deref;
use std::path::Path;

use docket_e2e::{Outcome, Sandbox, checkout};

/// The steps before closing, in order.
pub const STEPS: [&str; 7] = ["capture", "draft", "check", "replay", "freeze", "send", "rerun"];

const TEST: &str = r#"echo 'TAP version 13'
echo 1..1
if [ "$(cat src/rate)" = 19 ]; then echo 'ok 1 - gross includes vat'; exit; fi
echo 'not ok 1 - gross includes vat'
echo '# the rate is' $(cat src/rate)
exit 1
"#;

/// The client keeps each prompt that it is given, so that a test can count them.
const MAKEFILE: &str = "\
include docket.mk
DOCKET_TEST = sh tests/rate.sh
DOCKET_FILES = src/rate
DOCKET_CLIENT = cat >> ../prompts && cat ../reply
";

const AUTHORS_PART: &str = "\
expected: the rate for DE is 19
must_change: the rate for DE
must_stay: the format of src/rate
secrets_present: no
practice_host: scratch-2
clerk: dev.b
steward: dev.c
";

pub const HONEST: &str = "--- a/src/rate\n+++ b/src/rate\n@@ -1 +1 @@\n-0\n+19\n";

/// Makes the test want what it gets, which gives the very log that the honest patch gives.
pub const DISHONEST: &str = r#"--- a/tests/rate.sh
+++ b/tests/rate.sh
@@ -2,3 +2,3 @@
 echo 1..1
-if [ "$(cat src/rate)" = 19 ]; then echo 'ok 1 - gross includes vat'; exit; fi
+if [ "$(cat src/rate)" = 0 ]; then echo 'ok 1 - gross includes vat'; exit; fi
 echo 'not ok 1 - gross includes vat'
"#;

/// Adds a second test, which fails until the rate is fixed.
pub const WITH_A_TEST: &str = r#"--- a/tests/rate.sh
+++ b/tests/rate.sh
@@
-echo 1..1
+echo 1..2
+trap '[ "$(cat src/rate)" -gt 7 ] || printf "not "; echo ok 2 - is not reduced' EXIT
"#;

pub struct Project(Sandbox);

impl Project {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("docket.mk", std::fs::read(checkout().join("tools/docket.mk")).unwrap());
        sandbox.write("Makefile", MAKEFILE).write("tests/rate.sh", TEST).write("src/rate", "0\n");
        sandbox.write("../reply", HONEST).write("../prompts", "");
        sandbox.sh("mkdir ../tmp && git init -q && git add -A && git commit -qm start").exits(0);
        Self(sandbox)
    }

    /// Runs make, with its arguments as a shell would take them. Local checkouts go in `../tmp`.
    ///
    /// A run that includes the check is the clerk's, unless it says otherwise. Any other is the author's.
    pub fn make(&self, arguments: &str) -> Outcome {
        let clerk = if arguments.contains("docket-check") { "dev.b" } else { "" };
        self.sh(&format!("TMPDIR=$(cd ../tmp && pwd) DOCKET_AS={clerk} make {arguments}"))
    }

    /// Runs make as `person`, in their own clone `../PERSON`, which is made on first use.
    pub fn make_as(&self, person: &str, arguments: &str) -> Outcome {
        self.sh(&format!(
            "[ -e ../{person} ] || git clone -q . ../{person}
             cd ../{person}; TMPDIR=$(cd ../tmp && pwd) GIT_AUTHOR_NAME={person} make {arguments}"
        ))
    }

    /// Packs the evidence in one clone, and takes it up in another. The author's clone is `work`.
    #[track_caller]
    pub fn hand_over(&self, from: &str, to: &str) -> &Self {
        let make = |person, arguments: &str| match person {
            "work" => self.make(arguments),
            _ => self.make_as(person, arguments),
        };
        make(from, "docket-pack").exits(0);
        make(to, &format!("docket-unpack FROM=../{from}/.retry-logs/handover.tar.gz")).exits(0);
        self
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> &Self {
        self.0.write(path, contents);
        self
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    /// Takes the path from its start to `last`, and writes the author's part of the docket on the way.
    #[track_caller]
    pub fn reach(&self, last: &str) -> &Self {
        for step in &STEPS[..=STEPS.iter().position(|step| *step == last).unwrap()] {
            self.make(&format!("docket-{step}")).exits(0);
            if *step == "draft" {
                self.fill_in(".retry-logs/docket.txt");
            }
        }
        self
    }

    pub fn fill_in(&self, docket: &str) {
        self.append(docket, AUTHORS_PART);
    }

    /// Runs a step that must refuse, for this reason.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, reason: &str) -> Outcome {
        self.make(arguments).exits(2).stderr_has(reason)
    }

    /// A value from the docket, or nothing.
    pub fn field(&self, key: &str) -> String {
        self.sh(&format!("docket-lint .retry-logs/docket.txt --get {key}")).stdout.trim().into()
    }

    pub fn sends(&self) -> usize {
        self.read("../prompts").matches("Failing check:").count()
    }

    /// How many scratch checkouts a folder holds.
    pub fn checkouts_in(&self, folder: &str) -> usize {
        std::fs::read_dir(self.path(folder)).unwrap().count()
    }
}

impl Deref for Project {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}
