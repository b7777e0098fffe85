//! What must hold for every runner's logs, however they are dressed up, cut or garbled.

use docket_core::testlog::{self, State};
use docket_core::text::Encoding;
use docket_e2e::Sandbox;
use fastrand::Rng;

use crate::corpus::{Form, fault, folders, judge};
use crate::libraries;

const BUILD_NOISE: &str = "\
    Cloning into 'shop'...\n\
    Get:1 stable/main amd64 libgpg-error0 amd64 1.46-1 [76.9 kB]\n\
    Collecting six\n\
    src/ring.c:4:9: warning: unused variable 'n' [-Wunused-variable]\n\
    Running setup.py install for six ... done\n\
    ✓ built in 312ms\n\
    12 packages are looking for funding\n\
    ======== set-up done ========\n\n";

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.split_terminator('\n').enumerate().map(|(number, line)| change(number, line) + "\n").collect()
}

type AddNoise = fn(&str) -> String;

/// Each kind of noise that the manual says does not count, and that can be added to any log.
const NOISE: [(&str, AddNoise); 11] = [
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("colour", |text| each_line(text, |_, line| format!("\x1b[1;32m{line}\x1b[0m"))),
    ("colour spelled out", |text| text.replace("\x1b[0m", "^[[0m").replace("\x1b[1;32m", "^[[1;32m")),
    ("trailing space", |text| each_line(text, |_, line| format!("{}  ", line.trim_end_matches('\r')))),
    ("GitHub", |text| each_line(text, |n, line| format!("2026-10-13T15:04:{:02}.{n:07}Z {line}", n % 60))),
    ("Jenkins", |text| each_line(text, |n, line| format!("[2026-10-13T15:04:05.{:03}Z] {line}", n % 1000))),
    // GitHub adds its marks to what a container has printed, so no label is ever outside them.
    ("Compose", |text| match text.contains("Z ##[error]") {
        true => text.into(),
        false => each_line(text, |_, line| format!("tests-1  | {line}")),
    }),
    ("BuildKit", |text| each_line(text, |n, line| format!("#9 {n}.120 {line}"))),
    ("another home", |text| text.replace("/home/dev/", "/Users/sam/")),
    ("another temporary folder", |text| text.replace(" /tmp/", " /var/tmp/")),
    ("a build before it", |text| format!("{}{text}", BUILD_NOISE.repeat(20))),
];

#[test]
fn noise_leaves_the_verdict_alone() {
    let (sandbox, mut random, mut faults) = (Sandbox::new(), Rng::with_seed(4), Vec::new());
    for folder in folders().iter().filter(|folder| !folder.is_report()) {
        for pair in &folder.pairs {
            let form = *random.choice(folder.forms(pair)).unwrap();
            let mut added = Vec::new();
            let [a, b] = [&pair["a"], &pair["b"]].map(|file| {
                let mut text = String::from_utf8_lossy(&folder.output(file)).into_owned();
                // A build's output would change what a script printed, or the fact that a run printed nothing.
                let takes_a_build = !folder.name().starts_with("script-") && !text.trim().is_empty();
                // Colour goes on before a prefix does, so the kinds are applied in their order.
                let kinds = if takes_a_build { &NOISE[..] } else { &NOISE[..10] };
                for (name, add) in kinds.iter().filter(|_| random.u8(..4) == 0) {
                    text = add(&text);
                    added.push(*name);
                }
                let encodings =
                    [Encoding::Utf8 { bom: true }, Encoding::Utf16 { big_endian: false, bom: true }];
                let encoding = encodings.get(random.usize(..8)).unwrap_or(&Encoding::Utf8 { bom: false });
                encoding.encode(str::from_utf8(&folder.log(file, form, text.as_bytes())).unwrap())
            });
            let outcome = judge(&sandbox, &pair["mode"], &a, &b);
            faults
                .extend(fault(folder, pair, &outcome).map(|fault| format!("{fault} ({form:?}, {added:?})")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_recorded_run_that_was_cut_short_is_never_fixed() {
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(5));
    for folder in folders() {
        let pair = folder.fix();
        for (label, file) in [("red", &pair["a"]), ("green", &pair["b"])] {
            sandbox.write(format!("{label}.txt"), folder.output(file));
        }
        let capture = |label: &str, output: &str, exit: &str| {
            sandbox
                .sh(&format!("cp {output} out; EXIT={exit} log-capture {label} sh -c 'cat out; exit $EXIT'"));
            std::fs::read(sandbox.path(format!(".retry-logs/{label}.log"))).unwrap()
        };
        let red_exit = &folder.runs.iter().find(|run| run["file"] == pair["a"]).unwrap()["exit"];
        let (before, after) = (capture("before", "red.txt", red_exit), capture("after", "green.txt", "0"));
        let status = if pair["verdict"] == "fixed" { 0 } else { 2 };
        judge(&sandbox, "fixed", &before, &after).exits(status);
        // Only the line breaks at the end, which a paste loses, may be missing.
        let whole = after.trim_ascii_end().len();
        judge(&sandbox, "fixed", &before, after.strip_suffix(b"\n").unwrap_or(&after)).exits(status);
        for length in (0..6).map(|_| random.usize(..whole)).chain([whole - 1]) {
            judge(&sandbox, "fixed", &before, &after[..length]).exits(2);
        }
        judge(&sandbox, "fixed", &before, &capture("after", "green.txt", "137")).exits(2);
    }
}

#[test]
fn a_red_log_that_is_cut_anywhere_never_reads_as_a_whole_green_one() {
    for folder in folders() {
        let red = &folder.fix()["a"];
        let output = folder.output(red);
        let passed = |bytes: &[u8]| {
            let reading = testlog::read(bytes).unwrap();
            let totals = reading.runs.iter().filter_map(|run| run.totals());
            (reading.state, totals.map(|totals| totals.judged()).sum::<u32>())
        };
        let (_, all) = passed(&output);
        for end in (0..output.len()).filter(|&end| output[end] == b'\n' || end % 97 == 0) {
            let (state, some) = passed(&output[..end]);
            assert!(state != State::Green || some < all, "{}/{red} cut at {end}", folder.name());
        }
    }
}

#[test]
fn a_log_that_is_cut_inside_its_last_lines_hides_no_skip() {
    let read = |bytes: &[u8]| {
        let reading = testlog::read(bytes).unwrap();
        let totals = reading.runs.iter().filter_map(|run| run.totals());
        (reading.state, reading.runs.len(), totals.map(|totals| totals.passed).sum::<u32>())
    };
    for folder in folders() {
        for pair in folder.pairs.iter().filter(|pair| pair["verdict"] == "evaded") {
            let output = folder.output(&pair["b"]);
            let (_, runs, passed) = read(&output);
            for end in output.len().saturating_sub(80)..output.len() {
                let cut = read(&output[..end]);
                let is_flattered = cut.0 == State::Green && cut.1 == runs && cut.2 > passed;
                assert!(!is_flattered, "{}/{} cut at {end}", folder.name(), pair["b"]);
            }
        }
    }
}

#[test]
fn a_fix_is_one_without_its_last_line_break() {
    let (sandbox, mut faults) = (Sandbox::new(), Vec::new());
    for folder in folders() {
        for pair in folder.pairs.iter().filter(|pair| pair["verdict"] == "fixed") {
            let form = folder.forms(pair)[0];
            let [a, b] = [&pair["a"], &pair["b"]]
                .map(|file| folder.log(file, form, folder.output(file).trim_ascii_end()));
            faults.extend(fault(&folder, pair, &judge(&sandbox, "fixed", &a, &b)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A seeded fuzzer. `FUZZ_ROUNDS` and `FUZZ_SEED` make it a long one.
#[test]
fn no_garbled_log_panics() {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let mut random = Rng::with_seed(setting("FUZZ_SEED", 6));
    let logs: Vec<Vec<u8>> = folders()
        .iter()
        .flat_map(|folder| {
            folder.runs.iter().map(|run| folder.log(&run["file"], Form::Plain, &folder.output(&run["file"])))
        })
        .chain(libraries::folders().iter().map(|folder| std::fs::read(folder.join("again.log")).unwrap()))
        .collect();
    let oddities: [&[u8]; 12] = [
        b"\n",
        b"\r",
        b"\x1b[",
        "é".as_bytes(),
        "✓".as_bytes(),
        b"\xff",
        b"4294967295",
        b"0",
        b" ",
        b"::",
        b"(",
        b"\"",
    ];
    for round in 0..setting("FUZZ_ROUNDS", 3000) {
        let mut log = random.choice(&logs).unwrap().clone();
        for _ in 0..random.usize(1..12) {
            let at = random.usize(..=log.len());
            let end = log.len().min(at + [0, 1, 4, 60][random.usize(..4)]);
            let other = random.choice(&logs).unwrap();
            let from = random.usize(..=other.len());
            let piece = match random.u8(..3) {
                0 => &other[from..other.len().min(from + random.usize(..300))],
                1 => random.choice(oddities).unwrap(),
                _ => &[],
            };
            log.splice(at..end, piece.iter().copied());
        }
        let read = std::panic::catch_unwind(|| testlog::read(&log[..]).unwrap().failures().len());
        assert!(read.is_ok(), "round {round}: {}", log.escape_ascii());
    }
}
