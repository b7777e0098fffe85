//! What a program prints around a failure, and that changes with the terminal or the order of the tests.

use super::{Rule, always};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    // A rule fills the terminal's width.
    Rule {
        name: "width of a rule",
        pattern: "={6,}|-{6,}|_{6,}|─{6,}|━{6,}|═{6,}|―{6,}",
        is_noise: |it| !it.is_in_comparison(),
        is_in_names: false,
        example: "══ Results ══════«══|»",
        counterexample: "expected '------«--|»'",
    },
    Rule {
        name: "number in a list",
        pattern: r"^(?:not ok |\[|[✗✘✖] )?(\d+)(?:\) | - |/\d+\] )|^(\d+)/\d+ .* (?:FAIL|ERROR|TIMEOUT)  |^\[( *\d+)%\] FAIL|( +)\| FAIL \|$",
        is_noise: |it| !it.line.contains(" = "),
        is_in_names: false,
        example: "✖ «7|3») unknown route",
        counterexample: "«1|3»/5 checks FAILED",
    },
    // A mock library adds the length of a string that it has just shown whole, with its noise.
    Rule {
        name: "length of a string",
        pattern: r#"", whose size is (\d+)"#,
        is_noise: always,
        is_in_names: false,
        example: r#"Actual: "spool", whose size is «34|43»"#,
        counterexample: "Actual: { 1, 2, ... }, whose size is «40|41»",
    },
    // A property test says how it came by its counterexample.
    Rule {
        name: "search for a counterexample",
        pattern: r#"Property failed after (\d+) tests|^\{ seed: (-?\d+, path: "[\d:]*")|^Shrunk (\d+) time|#(\d+): failed on input "#,
        is_noise: always,
        is_in_names: false,
        example: "Property failed after «2|14» tests",
        counterexample: "Property failed after 2 tests¶Counterexample: [«100|101»]",
    },
    // When a process dies, Node.js adds its version and Bash adds the process id.
    Rule {
        name: "report of a death",
        pattern: r"^Node\.js v([\d.]+)$|: line \d+: ( *\d+) (?:Segmentation|Aborted|Bus error|Killed|Floating|Illegal)",
        is_noise: always,
        is_in_names: false,
        example: "t.sh: line 3: «12345|  998» Segmentation fault",
        counterexample: "needs Node.js v«20.1.0|22.3.0»",
    },
];
