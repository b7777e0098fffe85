//! Paths and line numbers.

use super::Rule;
use crate::noise::difference::Difference;
use crate::noise::paths;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    Rule {
        name: "checkout or temporary directory",
        pattern: r#"(?:file://|^[-+]?|[\s'"`(\[<{=,:])((?:/|[A-Za-z]:[\\/])[^\s'"`()\[\]<>{},;:|/][^\s'"`()\[\]<>{},;:|]*)"#,
        is_noise: |it| paths::same_place(it.left, it.right, it.checkouts, it.is_asserted_path()),
        is_in_names: false,
        example: "open '«/home/dev/shop|/srv/ci/7/web»/data/rates.csv'",
        counterexample: "open /home/dev/shop/«data|conf»/a.csv",
    },
    // A task runner says where it ran a command. A checkout can have any name.
    Rule {
        name: "working directory",
        pattern: r" seconds\) (\S+)> |^npm (?:error|ERR!) +(?:path|(?:at )?location:?) (/.*)|^> \S+@\S* \S+ (/\S+)$|command \((/[^)]+)\) /",
        is_noise: |it| !it.left.contains("/node_modules/") && !it.right.contains("/node_modules/"),
        is_in_names: false,
        example: "npm error path «/tank/shop|/srv/checkout»",
        counterexample: "npm error path /shop/node_modules/«sharp|bcrypt»",
    },
    // The tests of a parser or a linter assert the line numbers in its messages, so those in a value count.
    Rule {
        name: "line number",
        pattern: r#"(?:\.(?:py|rs|go|[cm]?[jt]sx?|rb|php|java|kts?|scala|groovy|gradle|exs?|erl|[ch](?:c|pp|xx)?|cs|swift|lua|p[lm]|t|sh|bash|bats|zig|mk|vue|dart|ml|hs|R|cr|clj|jl|feature|robot|mm?|fs|vb|ps1|svelte|cmake)|[Mm]akefile)"?(?:(?::|\(|[:,]? (?:on |at )?line |:line )(\d+(?:[:,]\d+)?)\b|: (\d+):)"#,
        is_noise: |it| !it.is_in_a_value(),
        is_in_names: false,
        example: "rate_test.go:«17|19»: got 12.00, want 12.50",
        counterexample: "assert 'fee.py:«3|4»: unused' == ''",
    },
    Rule {
        name: "temporary name",
        pattern: r"\btmp[._-]?(\w{6,10})\b",
        is_noise: are_temporary_names,
        is_in_names: false,
        example: "cannot lock tmp«a8x_3kq1|0zzt7b2m».db",
        counterexample: "no such table: tmp_«people|things»",
    },
    // In a reason, the first rule has decided on such a path. This one is for the names of tests.
    Rule {
        name: "temporary directory in a name",
        pattern: r"/tmp/([^/\s]*[A-Z\d][^/\s]*)/",
        is_noise: |_| false,
        is_in_names: true,
        example: "reads /tmp/«tmpa8x3kq1|pytest-77»/a.csv",
        counterexample: "reads /tmp/«cache|uploads»/a.csv",
    },
    // Go and Java make up this number for a temporary file, wherever that is.
    Rule {
        name: "temporary number",
        pattern: r"[a-z_-](\d{9,19})\.[a-z]{2,4}\b",
        is_noise: |it| it.differing_bytes() > 5 && !it.is_in_comparison(),
        is_in_names: false,
        example: "cannot open cache/shop-test-«3346601737|917254088».db",
        counterexample: "cannot open invoice-«202603011|202603022».pdf",
    },
];

fn are_temporary_names(it: &Difference<'_>) -> bool {
    let are_words = [it.left, it.right].iter().all(|name| name.bytes().all(|byte| byte.is_ascii_lowercase()));
    it.left.len() == it.right.len() && !(are_words && it.before.ends_with('_'))
}
