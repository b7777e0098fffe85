//! What may differ between two runs of the same failure.

use super::pair::Pair;
use super::paths;

pub(super) struct Noise {
    /// Its first group, or else all of it, is what may differ. `\u{FDD0}` marks cut text.
    pub(super) pattern: &'static str,
    pub(super) is_noise: fn(&Pair<'_>) -> bool,
    /// Parametrised tests are named after their arguments, which can be objects or fresh ids.
    pub(super) occurs_in_names: bool,
}

impl Noise {
    const fn always(pattern: &'static str) -> Self {
        Self::when(pattern, |_| true)
    }

    const fn when(pattern: &'static str, is_noise: fn(&Pair<'_>) -> bool) -> Self {
        Self { pattern, is_noise, occurs_in_names: false }
    }

    const fn also_in_names(self) -> Self {
        Self { occurs_in_names: true, ..self }
    }
}

pub(super) const NOISE: [Noise; 39] = [
    // An address has 9 to 12 digits. Fewer is a 32-bit value and more a 64-bit hash, unless the words say otherwise.
    Noise::when(r"\b0x0*[1-9a-fA-F][0-9a-fA-F]{8,11}\b", |pair| {
        let is_round = pair.left.ends_with("000") && pair.right.ends_with("000");
        // Go's heap starts at one address in every run, and the others' within a narrow range.
        let is_heaps = ["0xc0", "0x7f", "0x55", "0x56"].iter().any(|start| pair.left.starts_with(start));
        !(is_round && pair.is_comparison() || !is_heaps && pair.is_near_miss())
    })
    .also_in_names(),
    Noise::always(r"(?i)\b(?:at|addr|address|pointer|ptr|handle|pc|sp|fp|bp)[ =:]+(0x[0-9a-f]{5,})\b"),
    Noise::always("0x[0-9a-f]*\u{FDD0}[0-9a-f]*|\u{FDD0}[0-9a-fx]{1,14}>|@ (1[234][0-9]{1,13})\u{FDD0}").also_in_names(),
    // Fresh UUIDs differ in many digits, even those made from the time. Versions 3 and 5 are hashes of a name.
    Noise::when(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", |pair| {
        pair.differences() > 3 && ![pair.left, pair.right].iter().all(|uuid| uuid[14..].starts_with(['3', '5']) && uuid[19..].starts_with(['8', '9', 'a', 'b']))
    })
    .also_in_names(),
    // How Java, Python's mocks, Erlang, PHP and Lisp print an object's identity.
    Noise::always(
        r"[\w;\]$]@([0-9a-f]{5,8})(?:[^\w.]|\.?$|\.\s)|\$\$Lambda([$/][\w/$@]+)|hashCode: (\d+)|Mock[^>]* id='(\d+)'|#(?:PID|Reference|Port|Function)<([\d.]+)|Object [#&](\w+)| \{(1[0-9A-F]{9})\}>|(?:@ ?|\bat )((?:1[234]|9)\d{13})>",
    )
    .also_in_names(),
    Noise::when(
        r#"(?:file://|^[-+]?|[\s'"`(\[<{=,:])((?:/|[A-Za-z]:[\\/])[^\s'"`()\[\]<>{},;:|/][^\s'"`()\[\]<>{},;:|]*)"#,
        |pair| paths::same_place(pair.left, pair.right, pair.folders, pair.is_asserted_path()),
    ),
    // Where tox, npm, pnpm and Turborepo say that they ran a command. A checkout can have any name.
    Noise::when(
        r" seconds\) (\S+)> |^npm (?:error|ERR!) +(?:path|(?:at )?location:?) (/.*)|^> \S+@\S* \S+ (/\S+)$|command \((/[^)]+)\) /",
        |pair| !pair.left.contains("/node_modules/") && !pair.right.contains("/node_modules/"),
    ),
    // How long a task took, as gulp and Lefthook print it.
    Noise::always(r"^(?:'.*' errored after|✗ .* ·) ([\d.]+ ?(?:[μm]?s|min))$"),
    // A line number, after a source file's name. The tests of a parser or a linter assert those in its messages.
    Noise::when(
        r#"(?:\.(?:py|rs|go|[cm]?[jt]sx?|rb|php|java|kts?|scala|groovy|gradle|exs?|erl|[ch](?:c|pp|xx)?|cs|swift|lua|p[lm]|t|sh|bash|bats|tcl|test|zig|mk|vue|dart|ml|hs|R|el|nim|cr|clj[sc]?|jl|feature|robot|d|rkt|scm|lisp|pas|pp|mm?|[fF]90|ad[bs]|fsx?|vb|ps1|sol|gd|elm|hx|cu|svelte|cmake)|[Mm]akefile)"?(?:(?::|\(| @ |[:,]? (?:on |at )?line |:line )(\d+(?:[:,]\d+)?)\b|: (\d+):)|RUN: at line (\d+)"#,
        |pair| !pair.is_in_a_value(),
    ),
    Noise::when(r"(?i)\bseed[ =:]{1,3}(-?\d+|0x[0-9a-f]+)\b|\b(?:p?pid|tid|process id|thread(?: ?id)?|goroutine|seed)[ =:#(-]{1,3}(\d+)\b", |pair| {
        (pair.left.len().max(pair.right.len()) > 2 || !pair.is_comparison()) && !pair.is_near_miss()
    }),
    Noise::always(
        r"(?i)\b(?:started|stopped) (?:daemon )?(\d{9,})|\bparent=(\d+) (?:started|stopped|initial)|\bthread '[^']*' \((\d+)\)|\bprocess[ =:#(-]{1,3}(\d{3,})\b|\bgw(\d+)\b|==(\d+)==|\(node:(\d+)\)|\bpool-(\d+-thread-\d+)|\[#?(\d{4,7})\]:|:(\d{3,7})\): [\w-]+ \*\*:",
    ),
    // What a logger adds to a line of JSON, unless a test of that logger says what it expects.
    Noise::when(r#""(?:ts|time|@?timestamp|pid)": ?("[^"]*\d:\d\d:\d\d[^"]*"|[\d.]+)"#, |pair| {
        pair.line.starts_with('{') && pair.line.contains("\"level\"") && pair.expectations.is_empty()
    }),
    // The process in a line of Ruby's Logger, the day, time and thread in one of glog's, and the time in npm's log's name.
    Noise::always(r"\d #(\d+)\] +[A-Z]+ -- |^[IWEF](\d{4,8} [\d:.]{15} +\d+) |_logs.(\d[\dT_-]+)Z-debug"),
    Noise::when(r"(?i)\bworker[ #-]{1,2}(\d+)\b|^Running .* using (\d+ workers?)$", |pair| !pair.is_comparison()),
    // A port that the system chose is high. A low one is configuration, and may be the very thing asserted.
    Noise::when(r"(?i)(?:localhost|\b\d+\.\d+\.\d+\.\d+|\[?::1?\]?|\bport)(?:[:= ]|: |', )(\d{4,5})\b", |pair| {
        (pair.left.len() == 5 && pair.right.len() == 5 && !pair.is_near_miss()) || !pair.is_comparison()
    }),
    Noise::when(
        r"(?:\d{4}[-/]\d\d[-/]\d\d[T _]|\d\d?[./]\w{1,3}[./]\d{4}(?:,? |:)|(?:[A-Z][a-z]{2},? )?(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) |\\n|\b)\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d)?(?: [AP]M\b)?(?: [A-Z]{3,4}\b)?(?: m=\+[\d.]+)?",
        are_clock_readings,
    ),
    // A time in a report's name.
    Noise::when(r"[/_-](20\d\d-?[01]\d-?[0-3]\d[-_T]?[0-2]\d-?[0-5]\d-?[0-5]\d)[./_-]", |pair| {
        !pair.is_comparison() && ![pair.left, pair.right].iter().all(|time| time.ends_with("00"))
    }),
    Noise::always(r"datetime\((\d{4}(?:, \d\d?){5}, \d{3,6})\b|\btv_sec: ((?:1[5-9]|2[01])\d{8}, tv_nsec: \d*[1-9]\d?\d?)\b|\bInstant \{ tv_sec: (\d+, tv_nsec: \d+)"),
    // How Go spells out a time. One that a test makes up has a round number of nanoseconds, and no monotonic reading.
    Noise::when(
        r"time\.Date\((\d{4}, time\.\w+(?:, \d\d?){4}, \d{4,9}), |\{(?:wall: ?)?((?:0x[89a-f][0-9a-f]{15}|1[345]\d{18}),? (?:ext: ?)?\d+,? [\w:.*()]+)\}",
        |pair| ![pair.left, pair.right].iter().any(|time| time.ends_with("000000") || time.ends_with("999999")),
    ),
    // The arguments and the offset of a frame, in a goroutine's stack that a message quotes.
    Noise::when(r"\w\(([{ ]*0x[0-9a-fx?{},. ]+)\)$|\.go:\d+ \+(0x[0-9a-f]+)$", |pair| pair.text.contains("goroutine ")),
    // GoogleMock adds the length of a string that it has just shown whole, noise and all.
    Noise::always(r#"", whose size is (\d+)"#),
    // How a property test came by its counterexample: fast-check's, then testing/quick's.
    Noise::always(
        r#"Property failed after (\d+) tests|^\{ seed: (-?\d+, path: "[\d:]*")|^Shrunk (\d+) time|#(\d+): failed on input "#,
    ),
    // Seconds, milliseconds or nanoseconds since 1970.
    Noise::when(r"(?:\b|_)((?:1[5-9]|2[01])\d{8}(?:\d{3}){0,3}(?:\.\d+)?)(?:\b|_)", |pair| {
        let has_fraction = pair.left.contains('.') && !pair.left.ends_with(".0");
        !pair.is_comparison() || (has_fraction || are_fine_readings(pair)) && !pair.is_near_miss()
    }),
    // A duration, where the words say that it was measured.
    Noise::when(
        r"(?i)\b(?:took|elapsed|waited|ran for|exceeded timeout of \d+ ms by|runtime|(?:finished|completed|done|failed|passed|ran|tests?) in)[ :=]{1,3}((?:\d+[hm:] ?)*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|(?:milli)?seconds?)\b|\d+(?:[:.]\d+)+)",
        |pair| !(pair.is_in_a_value() && pair.has_a_rival()),
    ),
    Noise::when(
        r"(?i)(?:\b(?:after|in|time|duration)[ :=]{1,3}|[(\[] ?)((?:\d+[hm] ?)*\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|(?:milli)?seconds?))\b|\b(?:time|duration|seconds)(?: taken| elapsed)?[ :=]+(\d+\.\d+)",
        |pair| !(pair.is_comparison() || is_a_setting(pair.left) && is_a_setting(pair.right)),
    ),
    Noise::when(r"(?i)[|│]( +\d+\.\d+ ?m?s) [|│]|\b(?:\d+[hm])*\d+\.\d+ ?(?:[nuµm]?s|secs?|seconds?|\w+/s)\b", |pair| !pair.is_comparison() && !pair.line.contains(&format!(" is {}", pair.left))),
    // How long a test took and when it finished, on its own result line, whatever words its name has.
    Noise::when(
        r"(?:^(?:\(fail\)|[✗✘✖×✕❌]|not ok|\[?FAIL)|\.\.\. FAILED| (?:FAIL|ERROR|TIMEOUT))(?:.* [(\[]([\d.]+ ?(?:[nuµm]?s|sec|(?:milli)?seconds?))[)\]]$| {2,}([\d.]+s)|( {2,}\d+ ms)$)|^(?:\[-\]|×) .* ([\d.]+m?s)$",
        |pair| !(pair.line.starts_with("FAIL") && [" got ", " actual"].iter().any(|it| pair.before.contains(it))),
    ),
    Noise::always(r"^(\d+)/\d+ .* (?:FAIL|ERROR|TIMEOUT)  |^\((\d+)/\d+\) FAIL|^\[( *\d+)%\] FAIL|^FAIL .*?( {3,}\d+%)$|( +)\| FAIL \|$"),
    // A rule that fills the terminal's width.
    Noise::when("={6,}|-{6,}|_{6,}|─{6,}|━{6,}|═{6,}|―{6,}", |pair| !pair.is_comparison()),
    // What a run cost, as tox and the harnesses of Perl and PHP print it.
    Noise::when(r"\b\d+ wallclock secs? \([^)]*\)|Memory: [\d.]+ ?[kKMG]i?B|Time: [\d:.]+|[\d.]+=setup\[[\d.]+\]\+cmd\[[\d.,]+\]", |pair| !pair.is_comparison()),
    Noise::when(r"(?i)\b(?:tests?|checks?|passed|failed|filtered out), (\d+ ?m?s)\)?$| - (\d+) ms$|\[((?:< )?\d+ m?s)\]$|^(\d\d:\d\d) \+\d", |pair| !pair.is_comparison()),
    // What Node.js and Bash add when a process dies: the one's version, the other's process id.
    Noise::always(r"^Node\.js v([\d.]+)$|: line \d+: ( *\d+) (?:Segmentation|Aborted|Bus error|Killed|Floating|Illegal)"),
    // A terminal gets the prettier sign.
    Noise::when(r"->|→|^\(fail\)|^✗", |pair| pair.before.is_empty() || !pair.is_comparison()),
    // Without a terminal to colour it, a place is put in quotes.
    Noise::when(r"^(?:Failure|Error) \(('?[\w.-]+:[\d:]+'?)\): ", |pair| {
        pair.left.trim_start_matches('\'').split(':').next() == pair.right.trim_start_matches('\'').split(':').next()
    }),
    // A request id, or the hash in a build product's name.
    Noise::when(r"(?:\b|_|::h)([0-9a-f]{7,64})\b", |pair| {
        let is_mixed = |text: &str| text.contains(char::is_alphabetic) && text.contains(char::is_numeric);
        pair.left.len() == pair.right.len() && (is_mixed(pair.left) || is_mixed(pair.right)) && !pair.is_comparison()
    }),
    // The name of a temporary file, without its folder.
    Noise::when(r"\btmp[._-]?(\w{6,10})\b", |pair| {
        let are_words = [pair.left, pair.right].iter().all(|name| name.bytes().all(|it| it.is_ascii_lowercase()));
        pair.left.len() == pair.right.len() && !(are_words && pair.before.ends_with('_'))
    }),
    // The number that Go and Java make up for a temporary file, wherever that is.
    Noise::when(r"[a-z_-](\d{9,19})\.[a-z]{2,4}\b", |pair| pair.differences() > 5 && !pair.is_comparison()),
    // A temporary folder in a test's name. Elsewhere, the rule for paths sees to it.
    Noise::when(r"/tmp/([^/\s]*[A-Z\d][^/\s]*)/", |_| false).also_in_names(),
    // The number of a failure in a list, which follows the order of the tests.
    Noise::when(r"^(?:not ok |\[|[✗✘✖] )?(\d+)(?:\) | - |/\d+\] )|^[A-Z]{4,}: .* :: .* \((\d+) of \d+\)$|^✘ +(\d+) .* › |^FAILED +(\d+)/\d+ | FAILED \[(\d+)\]$", |pair| !pair.line.contains(" = ")),
];

/// `30s` and `5000ms` are what someone chose. A measurement is seldom so round.
fn is_a_setting(duration: &str) -> bool {
    let (number, unit) = duration.split_at(duration.bytes().take_while(u8::is_ascii_digit).count());
    let unit = unit.strip_prefix(".0").unwrap_or(unit);
    number.len() > 1
        && !unit.starts_with(|it: char| it == '.' || it.is_ascii_digit())
        && if unit.trim_start().starts_with('s') {
            number.ends_with(['0', '5'])
        } else {
            number.ends_with("00")
        }
}

/// Milliseconds or finer, as a clock gives them. Those that a test makes up are round, or a round step apart.
fn are_fine_readings(pair: &Pair<'_>) -> bool {
    let fine = |text: &str| text.get(10..13)?.parse::<u16>().ok().filter(|_| !text[..13].contains("000"));
    fine(pair.left).zip(fine(pair.right)).is_some_and(|(left, right)| left.abs_diff(right) > 1)
}

/// A clock hardly ever shows a round time, or the same time on two days.
fn are_clock_readings(pair: &Pair<'_>) -> bool {
    let (Some(left), Some(right)) = (TimeOfDay::of(pair.left), TimeOfDay::of(pair.right)) else {
        return false;
    };
    if left == right {
        false
    } else if pair.is_comparison() {
        left.has_fraction() && right.has_fraction() && left.fraction != right.fraction && !pair.is_near_miss()
    } else {
        !(left.is_round() && right.is_round())
    }
}

#[derive(PartialEq)]
struct TimeOfDay<'a> {
    time: &'a str,
    fraction: &'a str,
}

impl<'a> TimeOfDay<'a> {
    fn of(timestamp: &'a str) -> Option<Self> {
        let (time, rest) = timestamp.get(timestamp.find(':')?.checked_sub(2)?..)?.split_at_checked(8)?;
        let fraction =
            rest.strip_prefix(['.', ',']).and_then(|rest| rest.split(|it: char| !it.is_ascii_digit()).next());
        Some(Self { time, fraction: fraction.unwrap_or_default() })
    }

    fn has_fraction(&self) -> bool {
        self.fraction.contains(|digit| digit != '0') && !self.fraction.starts_with("999")
    }

    fn is_round(&self) -> bool {
        !self.has_fraction() && (self.time.ends_with(":00") || self.time.ends_with(":59:59"))
    }
}

/// A pytest assertion with every string between single quotes, and none escaped. Python picks the quotes by
/// what a string holds, which is less once pytest has cut it short.
pub(super) fn with_plain_quotes(assertion: &str) -> String {
    let (mut plain, mut open, mut characters) = (String::new(), None, assertion.chars());
    while let Some(mut character) = characters.next() {
        if character == '\\' {
            let escaped = characters.next();
            plain.extend((escaped != Some('\'')).then_some(character).into_iter().chain(escaped));
            continue;
        }
        if open.map_or(matches!(character, '\'' | '"'), |quote| quote == character) {
            open = open.xor(Some(character));
            character = '\'';
        }
        plain.push(character);
    }
    plain
}

/// The text with the entries of each innermost `{key: value, ...}` or `{"a", "b"}` in order, if it has any.
/// Hash maps and sets print in an order that depends on a seed. `{ 1, 2 }` can be a C array, and stays.
pub(super) fn with_sorted_maps(text: &str) -> Option<String> {
    let mut sorted = String::new();
    // Rust has no other use for numbers between braces. In Elixir they are a tuple.
    let is_rust = text.contains("`left == right`") || text.contains("`(left == right)`");
    for piece in text.split_inclusive('}') {
        let split = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
        let Some((before, inside)) = split else {
            sorted.push_str(piece);
            continue;
        };
        let mut entries: Vec<_> = inside.split(", ").collect();
        let is_entry = |entry: &&str| entry.contains([':', '=']) || entry.starts_with(['"', '\'', '<']);
        // In Python, one string is enough to shuffle a set.
        let is_python = text.starts_with("assert ") && entries.iter().any(is_entry);
        if (is_rust || is_python || entries.iter().all(is_entry))
            && !inside.starts_with(' ')
            && !inside.contains(['[', '('])
        {
            entries.sort_unstable();
        }
        sorted.extend([before, "{", &entries.join(", "), "}"]);
    }
    text.contains('{').then_some(sorted)
}
