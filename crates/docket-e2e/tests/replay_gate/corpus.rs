//! The labelled logs in `fixtures/logs/`, found by folder.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use docket_e2e::{Outcome, Sandbox, binary, fixture};

pub struct Folder {
    path: PathBuf,
    /// The rows of `runs.tsv`.
    pub runs: Vec<Row>,
    /// The rows of `pairs.tsv`.
    pub pairs: Vec<Row>,
}

pub type Row = HashMap<String, String>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Plain,
    WithExitCode,
}

/// Returns the paths in a directory, sorted.
pub fn entries(directory: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn folders() -> Vec<Folder> {
    let load = |path: PathBuf| Folder {
        runs: rows(&path.join("runs.tsv")),
        pairs: rows(&path.join("pairs.tsv")),
        path,
    };
    entries(&fixture("logs")).into_iter().filter(|path| path.is_dir()).map(load).collect()
}

fn rows(path: &Path) -> Vec<Row> {
    let text = fs::read_to_string(path).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let columns: Vec<_> = lines.next().unwrap().collect();
    let rows: Vec<Row> = lines.map(|cells| columns.iter().cloned().zip(cells).collect()).collect();
    assert!(!rows.is_empty(), "{} has no rows", path.display());
    rows
}

impl Folder {
    pub fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether no reader knows these logs, so that they can be judged only with their exit codes.
    pub fn is_generic(&self) -> bool {
        self.path.join("GENERIC").exists()
    }

    /// Whether these are report files, which a runner writes apart from its output.
    pub fn is_report(&self) -> bool {
        matches!(self.name(), "junit-xml" | "trx" | "ctrf")
    }

    /// The forms in which a pair's label holds.
    pub fn forms(&self, pair: &Row) -> &'static [Form] {
        if self.is_generic() || pair["why"].starts_with("With the exit code") {
            &[Form::WithExitCode]
        } else if self.is_report() {
            &[Form::Plain]
        } else {
            &[Form::Plain, Form::WithExitCode]
        }
    }

    /// Returns a pair whose second log is a true fix of the first. Two plain logs may not be able to prove that.
    pub fn fix(&self) -> &Row {
        let is_unproven_fix = |pair: &&Row| pair["mode"] == "fixed" && pair["b"] == "green.log";
        let fix = self.pairs.iter().find(|pair| pair["verdict"] == "fixed");
        fix.or_else(|| self.pairs.iter().find(is_unproven_fix)).expect("each folder has a fix")
    }

    pub fn output(&self, file: &str) -> Vec<u8> {
        fs::read(self.path.join(file)).unwrap()
    }

    /// `output` as a log of the run that `file` came from.
    pub fn log(&self, file: &str, form: Form, output: &[u8]) -> Vec<u8> {
        let run = self
            .runs
            .iter()
            .find(|run| run["file"] == file)
            .unwrap_or_else(|| panic!("{file} is not in runs.tsv"));
        match form {
            Form::Plain => output.into(),
            Form::WithExitCode => [four_lines(&run["exit"]).as_bytes(), output].concat(),
        }
    }
}

pub fn four_lines(exit: &str) -> String {
    format!("label=run\nutc=2026-10-13T15:04:00Z\ncmd=run-tests\nexit={exit}\n")
}

/// Judges two logs under names that tell the gate nothing.
pub fn judge(sandbox: &Sandbox, mode: &str, first: &[u8], second: &[u8]) -> Outcome {
    sandbox.write("1.log", first).write("2.log", second);
    let mode = (mode == "fixed").then_some("--fixed");
    Outcome::of(sandbox.command(binary("replay-gate")).args(mode).args(["1.log", "2.log"]))
}

/// What is wrong with the answer to a labelled pair, if anything.
pub fn fault(folder: &Folder, pair: &Row, outcome: &Outcome) -> Option<String> {
    let wanted = &pair["verdict"];
    let status = if pair["pass"] == "yes" { 0 } else { 1 + i32::from(wanted == "inconclusive") };
    let is_right = outcome.status == status && outcome.stdout.contains(&format!("\"verdict\": \"{wanted}\""));
    let (mode, a, b) = (&pair["mode"], &pair["a"], &pair["b"]);
    (!is_right)
        .then(|| format!("{} {mode} {a} {b}: wanted {wanted}; {}", folder.name(), outcome.stderr.trim()))
}

/// Like `fault`, for logs with other runs added, whose passes can turn one kind of no into another.
pub fn wrong_answer(folder: &Folder, pair: &Row, outcome: &Outcome) -> Option<String> {
    fault(folder, pair, outcome).filter(|_| outcome.status == 0 || pair["pass"] == "yes")
}

/// The text of a fixture such as `pytest/red`.
pub fn log(path: &str) -> String {
    std::fs::read_to_string(fixture(&format!("logs/{path}.log"))).unwrap()
}
