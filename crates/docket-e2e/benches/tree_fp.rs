//! `tree-fp` beside `git status` and `sha256sum`, warm, in the same run.

use std::fs::{self, File};
use std::io::Write;

use docket_e2e::bench::{Cost, measure, race, report_memory, report_ratio};
use docket_e2e::large::{path, repository};
use docket_e2e::{Sandbox, binary};

const STATUS: &[&str] = &["status", "--porcelain", "-uall"];
const SHA256SUM: &str = "find . -name .git -prune -o -type f -print0 | xargs -0 sha256sum";

fn main() {
    small_repository();
    large_repository();
    large_file();
}

fn small_repository() {
    let sandbox = repository(1_000);
    beside_status(&sandbox, "1,000 files, clean", 101, Some(0.8));
    edit(&sandbox, 1_000);
    beside_status(&sandbox, "1,000 files, 100 edits", 101, Some(0.8));
}

fn large_repository() {
    let sandbox = repository(100_000);
    beside_status(&sandbox, "100,000 files, clean", 15, Some(0.65));
    edit(&sandbox, 100_000);
    beside_status(&sandbox, "100,000 files, 100 edits", 15, Some(0.65));

    let manifest = race(7, || tree_fp(&sandbox, &["--manifest"]), || tree_fp(&sandbox, &[]));
    report_ratio("tree-fp --manifest, 100,000 files / tree-fp", manifest, None);
    report_memory("tree-fp, 100,000 files", manifest.1, Some(128.0));
    report_memory("tree-fp --manifest, 100,000 files", manifest.0, Some(128.0));

    sandbox.sh("git config core.untrackedCache true; git status; git status").exits(0);
    // Git uses the cache for -uall only if that is also the configured way.
    sandbox.sh("git config status.showUntrackedFiles all; git status").exits(0);
    beside_status(&sandbox, "100,000 files, 100 edits, core.untrackedCache", 9, None);

    fs::rename(sandbox.path(".git"), sandbox.path("../git")).unwrap();
    let plain =
        race(3, || tree_fp(&sandbox, &[]), || measure(sandbox.command("sh").args(["-c", SHA256SUM]), 0));
    report_ratio("tree-fp, 100,000 files, no .git / find | xargs sha256sum", plain, Some(0.25));
}

/// The file is one hole, so this measures memory without needing the disk.
fn large_file() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("large")).unwrap().set_len(10 << 30).unwrap();
    report_memory("tree-fp, one file of 10 GiB", tree_fp(&sandbox, &[]), Some(128.0));
}

fn beside_status(sandbox: &Sandbox, case: &str, rounds: usize, target: Option<f64>) {
    let costs = race(rounds, || tree_fp(sandbox, &[]), || measure(sandbox.command("git").args(STATUS), 0));
    report_ratio(&format!("tree-fp, {case} / git status"), costs, target);
}

fn tree_fp(sandbox: &Sandbox, arguments: &[&str]) -> Cost {
    measure(sandbox.command(binary("tree-fp")).args(arguments), 0)
}

fn edit(sandbox: &Sandbox, files: usize) {
    for number in (0..files).step_by(files / 100) {
        let mut file = File::options().append(true).open(sandbox.path(path(number))).unwrap();
        file.write_all(b"edited = True\n").unwrap();
    }
}
