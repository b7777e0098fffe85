//! `log-capture` beside a shell script that only spools and copies, and beside `timeout`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use docket_e2e::bench::{measure, race, report_memory, report_ratio};
use docket_e2e::{Sandbox, binary, checkout, fixture};

const GIB: usize = 1 << 30;

fn main() {
    start_up();
    let logs: Vec<u8> = logs_under(&fixture("logs")).iter().flat_map(|log| fs::read(log).unwrap()).collect();
    assert!(!logs.is_empty(), "there are no logs in the fixtures");
    flood("1 GiB of test output", logs, 7, Some(1.0));
    flood("one line of 1 GiB", vec![b'x'; 1 << 20], 3, None);
}

fn start_up() {
    let sandbox = Sandbox::new();
    // Finding a program on PATH is not what is being timed.
    let [timeout, nothing] = ["timeout", "true"].map(|name| {
        let folders = std::env::var_os("PATH").unwrap();
        std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file()).unwrap()
    });
    let costs = race(
        500,
        || measure(sandbox.command(binary("log-capture")).arg("run").arg(&nothing), 0),
        || measure(sandbox.command(&timeout).arg("9").arg(&nothing), 0),
    );
    report_ratio("log-capture: around true, against timeout 9 true", costs, Some(2.0));
}

/// Captures a `cat` of `sample` repeated to 1 GiB.
fn flood(case: &str, sample: Vec<u8>, rounds: usize, target: Option<f64>) {
    let sandbox = Sandbox::new();
    let mut input = File::create(sandbox.path("output")).unwrap();
    (0..GIB.div_ceil(sample.len())).for_each(|_| input.write_all(&sample).unwrap());
    // Writing it back to disk must not fall on either side's clock.
    input.sync_all().unwrap();
    drop(sample);
    let script = checkout().join("crates/docket-e2e/baselines/capture.sh");
    let costs = race(
        rounds,
        || {
            let mut command = sandbox.command(binary("log-capture"));
            let cost =
                measure(command.args(["run", "cat", "output"]).env("API_TOKEN", "a value to look for"), 0);
            remove_whole(&sandbox.path(".retry-logs/run.log"));
            cost
        },
        || {
            let cost = measure(sandbox.command("sh").arg(&script).args(["run.log", "cat", "output"]), 0);
            remove_whole(&sandbox.path("run.log"));
            cost
        },
    );
    report_ratio(&format!("log-capture: {case}, against spool and copy"), costs, target);
    report_memory(&format!("log-capture: {case}, peak memory"), costs.0, Some(16.0));
}

fn remove_whole(log: &Path) {
    assert!(log.metadata().unwrap().len() > GIB as u64, "{} is cut short", log.display());
    fs::remove_file(log).unwrap();
}

fn logs_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let logs = paths.into_iter().flat_map(|path| if path.is_dir() { logs_under(&path) } else { vec![path] });
    logs.filter(|path| path.extension().is_some_and(|extension| extension == "log")).collect()
}
