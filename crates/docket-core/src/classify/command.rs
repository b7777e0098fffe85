//! Which files a test command runs.
//!
//! Every word of the command itself counts. Inside `sh -c` and inside a task of make, just or npm, only scripts
//! count, because a task also names the sources that it compiles or lints. Scripts are not followed further: what a
//! check script runs is the code under test.

use std::collections::HashSet;

use crate::shell;

const SHELLS: &[&str] = &["sh", "bash", "dash", "zsh", "ksh"];
const INTERPRETERS: &[&str] =
    &[".", "source", "python", "node", "tsx", "ts-node", "ruby", "perl", "php", "lua", "bats", "Rscript"];
const PACKAGE_MANAGERS: &[&str] = &["npm", "pnpm", "yarn", "bun"];

/// Returns paths from the tree's root. They need not exist.
pub(super) fn files_run_by(
    command: &[String],
    folder: &str,
    read: &dyn Fn(&str) -> Option<String>,
) -> HashSet<String> {
    let mut search = Search { read, files: HashSet::new(), visited_tasks: HashSet::new() };
    // A test's id, such as `checks.py::fee`, starts with its file.
    let words = command.iter().filter_map(|word| word.split("::").next());
    search.files.extend(words.filter_map(|word| resolve(folder, word)));
    search.command(command, folder);
    search.files
}

/// `path` as seen from the tree's root, without `.` and `..`. `None` if it is absolute or leads out of the tree.
pub(super) fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            part => parts.push(part),
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}

struct Search<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    files: HashSet<String>,
    /// Each task file and task that has been looked into, since tasks can call each other.
    visited_tasks: HashSet<(String, String)>,
}

impl Search<'_> {
    /// Looks into one simple command. Any word may be the program, as wrappers such as `timeout 60` come before it.
    fn command(&mut self, words: &[String], folder: &str) {
        for (at, word) in words.iter().enumerate() {
            let arguments = &words[at + 1..];
            let program = word.rsplit('/').next().unwrap_or_default();
            let program = if program.starts_with("python") { "python" } else { program };
            let first_operand = arguments.iter().find(|it| !it.starts_with('-'));
            let is_shell = SHELLS.contains(&program);
            let has_inline_code =
                arguments.iter().take_while(|it| it.starts_with('-')).any(|it| it.ends_with('c'));
            match (program, first_operand) {
                (_, Some(code)) if is_shell && has_inline_code => self.script(code, folder),
                (_, Some(script)) if is_shell || INTERPRETERS.contains(&program) => {
                    self.files.extend(resolve(folder, script));
                }
                ("make" | "gmake" | "$(MAKE)", _) => {
                    self.recipes(&["GNUmakefile", "makefile", "Makefile"], arguments, folder);
                }
                ("just", _) => self.recipes(&["justfile", "Justfile", ".justfile"], arguments, folder),
                _ if PACKAGE_MANAGERS.contains(&program) => self.package_scripts(arguments, folder),
                _ if word.contains('/') && words[..at].iter().all(|it| it.contains('=')) => {
                    self.files.extend(resolve(folder, word));
                }
                _ => {}
            }
        }
    }

    /// Looks into shell code, and follows its `cd`.
    fn script(&mut self, code: &str, folder: &str) {
        let mut folder = folder.to_owned();
        for command in code.split(['\n', ';', '&', '|']) {
            let words =
                shell::split(command.trim().trim_start_matches(['@', '-', '+', '('])).unwrap_or_default();
            let words: Vec<_> = words.iter().map(|word| String::from_utf8_lossy(word).into_owned()).collect();
            match &words[..] {
                [cd, target] if cd == "cd" => folder = resolve(&folder, target).unwrap_or(folder),
                words => self.command(words, &folder),
            }
        }
    }

    /// Looks into the recipes that make or just is asked for, or else its first.
    fn recipes(&mut self, default_files: &[&str], arguments: &[String], folder: &str) {
        let (mut folder, mut files, mut targets) = (folder.to_owned(), default_files.to_vec(), Vec::new());
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            match argument {
                "-C" => folder = arguments.next().and_then(|it| resolve(&folder, it)).unwrap_or(folder),
                "-f" | "--justfile" => files = arguments.next().into_iter().collect(),
                _ if argument.starts_with('-') || argument.contains('=') => {}
                target => targets.push(target),
            }
        }
        let mut paths = files.into_iter().filter_map(|file| resolve(&folder, file));
        let Some((text, path)) = paths.find_map(|path| Some(((self.read)(&path)?, path))) else { return };
        let rules = rules_in(&text);
        if targets.is_empty() {
            targets
                .extend(rules.iter().flat_map(|rule| &rule.targets).find(|target| !target.starts_with('.')));
        }
        while let Some(target) = targets.pop() {
            if self.visited_tasks.insert((path.clone(), target.into())) {
                for rule in rules.iter().filter(|rule| rule.targets.contains(&target)) {
                    targets.extend(&rule.prerequisites);
                    rule.recipe.iter().for_each(|line| self.script(line, &folder));
                }
            }
        }
        self.files.insert(path);
    }

    /// Looks into the scripts of `package.json` that are among the arguments, and their `pre` and `post` scripts.
    fn package_scripts(&mut self, arguments: &[String], folder: &str) {
        let Some(path) = resolve(folder, "package.json") else { return };
        let package =
            (self.read)(&path).and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok());
        let Some(package) = package else { return };
        for name in
            arguments.iter().flat_map(|name| ["pre", "", "post"].map(|stage| format!("{stage}{name}")))
        {
            if let Some(code) = package["scripts"][&name].as_str()
                && self.visited_tasks.insert((path.clone(), name))
            {
                self.script(code, folder);
            }
        }
    }
}

/// `targets: prerequisites` and the indented lines below it, which make and just have in common.
struct Rule<'a> {
    targets: Vec<&'a str>,
    prerequisites: Vec<&'a str>,
    recipe: Vec<&'a str>,
}

fn rules_in(text: &str) -> Vec<Rule<'_>> {
    let mut rules: Vec<Rule<'_>> = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with([' ', '\t']) {
            if let Some(rule) = rules.last_mut() {
                rule.recipe.push(line);
            }
        } else if let Some((targets, rest)) = line.split_once(':').filter(|(_, rest)| !rest.starts_with('='))
        {
            let (prerequisites, recipe) = rest.split_once(';').unwrap_or((rest, ""));
            rules.push(Rule {
                targets: targets.trim_start_matches('@').split_whitespace().collect(),
                prerequisites: prerequisites.split_whitespace().collect(),
                recipe: vec![recipe],
            });
        }
    }
    rules
}
