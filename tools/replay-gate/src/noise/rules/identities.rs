//! Numbers and names that identify an object, a process or a request in one run.

use super::{Rule, always};
use crate::noise::difference::Difference;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    // An address has 9 to 12 digits. Fewer make a 32-bit value, and more a 64-bit hash.
    Rule {
        name: "address",
        pattern: r"\b0x0*[1-9a-fA-F][0-9a-fA-F]{8,11}\b",
        is_noise: are_addresses,
        is_in_names: true,
        example: "<object at «0x7fb3436c5680|0x7f8b5ea6d680»> is lost",
        counterexample: "left: «0xcbf29ce484222325|0xcbf29ce484222326»",
    },
    Rule {
        name: "labelled address",
        pattern: r"(?i)\b(?:at|addr|address|pointer|ptr|handle|pc|sp|fp|bp)[ =:]+(0x[0-9a-f]{5,})\b",
        is_noise: always,
        is_in_names: false,
        example: "freed at «0x1c3e2a0|0x20f12a0»",
        counterexample: "left: «0xdeadbeef|0xdeadbeee»",
    },
    // `\u{FDD0}` marks where a runner cut the text short.
    Rule {
        name: "part of an address",
        pattern: "0x[0-9a-f]*\u{FDD0}[0-9a-f]*|\u{FDD0}[0-9a-fx]{1,14}>|@ (1[234][0-9]{1,13})\u{FDD0}",
        is_noise: always,
        is_in_names: true,
        example: "assert <shop.Cart o…«7f8b5ea6d680|7fb3436c5680»> is None",
        counterexample: "assert 'ab…«5|15»' == 1",
    },
    Rule {
        name: "UUID",
        pattern: r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        is_noise: are_random_uuids,
        is_in_names: true,
        example: "batch «8b101ad2-10e7-44e1-bb3e-1bd493d3c1d0|f54925fa-5c38-4f3e-8dc4-3be830994d72»",
        counterexample: "got 6fa459ea-ee8a-«4|5»ca4-894e-db77e160355e",
    },
    // This is how Java, Python, Erlang and PHP print an object's identity.
    Rule {
        name: "object id",
        pattern: r"[\w;\]$]@([0-9a-f]{5,8})(?:[^\w.]|\.?$|\.\s)|\$\$Lambda([$/][\w/$@]+)|hashCode: (\d+)|Mock[^>]* id='(\d+)'|#(?:PID|Reference|Port|Function)<([\d.]+)|Object [#&](\w+)|(?:@ ?|\bat )((?:1[234]|9)\d{13})>",
        is_noise: always,
        is_in_names: true,
        example: "expected: <Doc@«1a2b3c4d|6d06d69»> but was: <null>",
        counterexample: "no user ann@«abcdef|fedcba».com",
    },
    Rule {
        name: "process id or seed",
        pattern: r"(?i)\bseed[ =:]{1,3}(-?\d+|0x[0-9a-f]+)\b|\b(?:p?pid|tid|process id|thread(?: ?id)?|goroutine|seed)[ =:#(-]{1,3}(\d+)\b",
        is_noise: |it| (it.left.len().max(it.right.len()) > 2 || !it.is_in_comparison()) && !it.is_near_miss(),
        is_in_names: false,
        example: "lock held by pid «13306|9513»",
        counterexample: r#"Expected: "seed 1234"¶Received: "seed «1235|1243»""#,
    },
    Rule {
        name: "thread or process number",
        pattern: r"(?i)\b(?:started|stopped) (?:daemon )?(\d{9,})|\bparent=(\d+) (?:started|stopped|initial)|\bthread '[^']*' \((\d+)\)|\bprocess[ =:#(-]{1,3}(\d{3,})\b|\bgw(\d+)\b|==(\d+)==|\(node:(\d+)\)|\bpool-(\d+-thread-\d+)|\[#?(\d{4,7})\]:",
        is_noise: always,
        is_in_names: false,
        example: "thread 'main' («24536|9603») panicked",
        counterexample: "could not process «3|4» orders",
    },
    // A logger adds these to a line of JSON. They count if a test of that logger says what it expects.
    Rule {
        name: "log field",
        pattern: r#""(?:ts|time|@?timestamp|pid)": ?("[^"]*\d:\d\d:\d\d[^"]*"|[\d.]+)"#,
        is_noise: |it| it.line.starts_with('{') && it.line.contains("\"level\"") && it.expectations.is_empty(),
        is_in_names: false,
        example: r#"{"level":"warn","pid":«4242|5151»,"msg":"no fee"}"#,
        counterexample: r#"{"order":7,"ts":«4242|5151»}"#,
    },
    // These are the process in a line of Ruby's Logger, the stamp in one of glog's, and the time in npm's log's name.
    Rule {
        name: "log prefix",
        pattern: r"\d #(\d+)\] +[A-Z]+ -- |^[IWEF](\d{4,8} [\d:.]{15} +\d+) |_logs.(\d[\dT_-]+)Z-debug",
        is_noise: always,
        is_in_names: false,
        example: "F«1227 13:04:06.510439   28843|1228 09:00:01.000217 1128899» no ledger",
        counterexample: "order #«28843|9899»] is lost",
    },
    Rule {
        name: "worker",
        pattern: r"(?i)\bworker[ #-]{1,2}(\d+)\b|^Running .* using (\d+ workers?)$",
        is_noise: |it| !it.is_in_comparison(),
        is_in_names: false,
        example: "worker «1|3» crashed",
        counterexample: "expected worker «1|3»",
    },
    // A port that the system chose is high. A low one is configuration, and may be the very thing asserted.
    Rule {
        name: "port",
        pattern: r"(?i)(?:localhost|\b\d+\.\d+\.\d+\.\d+|\[?::1?\]?|\bport)(?:[:= ]|: |', )(\d{4,5})\b",
        is_noise: |it| (it.left.len() == 5 && it.right.len() == 5 && !it.is_near_miss()) || !it.is_in_comparison(),
        is_in_names: false,
        example: "connect ECONNREFUSED 127.0.0.1:«43121|39877»",
        counterexample: "expected port 8080, got port «8081|8082»",
    },
    // These are the arguments and the offset of a frame, in a goroutine's stack that a message quotes.
    Rule {
        name: "frame arguments",
        pattern: r"\w\(([{ ]*0x[0-9a-fx?{},. ]+)\)$|\.go:\d+ \+(0x[0-9a-f]+)$",
        is_noise: |it| it.text.contains("goroutine "),
        is_in_names: false,
        example: "goroutine 7 [select]:¶shop.poll(«0xc18c58?|0x0?»)",
        counterexample: "bad frame¶crc(«0xbeef|0xbee0»)",
    },
    // This is a request's id, or the hash in the name of a build product.
    Rule {
        name: "hexadecimal id",
        pattern: r"(?:\b|_|::h)([0-9a-f]{7,64})\b",
        is_noise: are_hexadecimal_ids,
        is_in_names: false,
        example: "request «5f3a9c1b2e|0be47d11aa» failed",
        counterexample: "checksum «5f3a9c1b2e|0be47d11aa» is wrong",
    },
];

fn are_addresses(it: &Difference<'_>) -> bool {
    let are_round = it.left.ends_with("000") && it.right.ends_with("000");
    // Go's heap starts at one address in every run, and other heaps start within a narrow range.
    let is_in_a_heap = ["0xc0", "0x7f", "0x55", "0x56"].iter().any(|start| it.left.starts_with(start));
    !(are_round && it.is_in_comparison() || !is_in_a_heap && it.is_near_miss())
}

/// Fresh UUIDs differ in many digits, even those made from the time. Versions 3 and 5 are hashes of a name.
fn are_random_uuids(it: &Difference<'_>) -> bool {
    let is_hash =
        |uuid: &str| uuid[14..].starts_with(['3', '5']) && uuid[19..].starts_with(['8', '9', 'a', 'b']);
    it.differing_bytes() > 3 && !(is_hash(it.left) && is_hash(it.right))
}

fn are_hexadecimal_ids(it: &Difference<'_>) -> bool {
    let is_mixed = |text: &str| text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
    it.left.len() == it.right.len() && (is_mixed(it.left) || is_mixed(it.right)) && !it.is_in_comparison()
}
