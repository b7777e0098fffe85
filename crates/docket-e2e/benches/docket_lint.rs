//! docket-lint beside a minimal Python check on one docket, and beside itself on many.

use std::fs;

use docket_e2e::bench::{measure, python, race, report_memory, report_ratio};
use docket_e2e::{Sandbox, binary, fixture};

const MANY: usize = 10_000;

fn main() {
    let sandbox = Sandbox::new();
    let lint = |files: &[String], status| measure(sandbox.command(binary("docket-lint")).args(files), status);

    let baseline = python(&sandbox, "docket_check.py");
    let one = [fixture("dockets/accepted/clean.txt").display().to_string()];
    let python = || measure(baseline().args(&one), 0);
    report_ratio("docket-lint, one docket / Python", race(101, || lint(&one, 0), python), Some(1.0 / 15.0));

    let folders =
        ["accepted", "rejected"].map(|folder| fs::read_dir(fixture(&format!("dockets/{folder}"))).unwrap());
    let samples: Vec<_> =
        folders.into_iter().flatten().map(|it| fs::read(it.unwrap().path()).unwrap()).collect();
    let files: Vec<String> = (0..MANY).map(|number| format!("RD-{number}.txt")).collect();
    for (file, sample) in files.iter().zip(samples.iter().cycle()) {
        sandbox.write(file, sample);
    }
    let costs = race(7, || lint(&files, 1), || lint(&files[..MANY / 10], 1));
    // Linear is 10 and quadratic 100. The margin is for noise.
    report_ratio("docket-lint, 10,000 pasted dockets / 1,000", costs, Some(12.0));
    report_memory("docket-lint, 10,000 pasted dockets", costs.0, Some(64.0));
}
