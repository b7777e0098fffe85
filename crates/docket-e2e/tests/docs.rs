//! The commands that the docs show, run as they stand.
//!
//! The `console` blocks of a page are one shell session. It starts in an empty folder, or in a repository made
//! from the fixture that `<!-- starts in fixtures/NAME -->` names. `...` in the output stands for any text.

use std::fs;
use std::path::{Path, PathBuf};

use docket_e2e::{Outcome, Sandbox, TOOLS, checkout};

/// The docs show what a person sees, and on a terminal that is text.
const PRELUDE: &str = r#"set +e
replay-gate() {
  case "$*" in
    *--hook*) command replay-gate "$@" ;;
    *--format*) command replay-gate "$@" ;;
    *) if [ /dev/fd/1 -ef /dev/fd/9 ]; then command replay-gate --format text "$@"; else command replay-gate "$@"; fi ;;
  esac
}
"#;

#[derive(Default)]
struct Step {
    command: String,
    output: String,
}

fn pages() -> Vec<PathBuf> {
    let in_folder =
        |folder| fs::read_dir(checkout().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let all = in_folder("").chain(in_folder("docs")).chain(in_folder("docs/formats"));
    all.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

fn steps(page: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        let mut lines = block.lines().take_while(|line| *line != "```");
        while let Some(line) = lines.next() {
            let Some(command) = line.strip_prefix("$ ") else {
                steps.last_mut().expect("a block starts with a command").output.extend([line, "\n"]);
                continue;
            };
            let mut command = command.to_owned();
            while command.ends_with(['\\', '|']) || command.ends_with("&&") {
                command.extend(["\n", lines.next().expect("the command goes on")]);
            }
            if let Some((_, rest)) = command.clone().split_once("<<") {
                let end = rest.split_whitespace().next().unwrap().trim_matches('\'');
                lines.by_ref().take_while(|line| *line != end).for_each(|line| command.extend(["\n", line]));
                command.extend(["\n", end]);
            }
            steps.push(Step { command, ..Step::default() });
        }
    }
    steps
}

fn fits(shown: &str, actual: &str) -> bool {
    // Editors trim trailing space, and a line of `...` can also stand for no lines.
    let tidy = |text: &str| text.lines().map(|line| format!("{}\n", line.trim_end())).collect::<String>();
    let (shown, actual) =
        (format!("\n{}", tidy(shown)).replace("\n...\n", "\n..."), format!("\n{}", tidy(actual)));
    let mut pieces = shown.split("...").collect::<Vec<_>>().into_iter();
    let Some(mut rest) = actual.strip_prefix(pieces.next().unwrap()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces.all(|piece| rest.split_once(piece).map(|(_, after)| rest = after).is_some())
        && rest.ends_with(last)
}

fn faults_in(path: &Path) -> Vec<String> {
    let (page, sandbox) = (fs::read_to_string(path).unwrap(), Sandbox::new());
    if let Some((_, rest)) = page.split_once("<!-- starts in fixtures/") {
        let name = rest.split_whitespace().next().unwrap();
        sandbox
            .sh(&format!(
                "cp -R \"$FIXTURES/{name}/.\" .; git init -q -b main; git add -A; git commit -qm start"
            ))
            .exits(0);
    }
    let steps = steps(&page);
    let screen = |number: usize| sandbox.path(format!("../screen-{number}"));
    let mut script = PRELUDE.to_owned();
    for (number, step) in steps.iter().enumerate() {
        script += &format!("{{ {}\n}} > '{}' 2>&1 9>&1\n", step.command, screen(number).display());
    }
    let include = format!("--no-print-directory -I {}", checkout().join("tools").display());
    // A session edits a file within the second, which Python's bytecode cache would not notice.
    let environment = [("MAKEFLAGS", &*include), ("PYTHONDONTWRITEBYTECODE", "1")];
    sandbox.command("bash").args(["-c", &script]).envs(environment).status().unwrap();
    let fault = |(number, Step { command, output }): (usize, &Step)| {
        let actual = sandbox.read(screen(number));
        (!fits(output, &actual))
            .then(|| format!("{}\n$ {command}\n{output}--- but it printed\n{actual}", path.display()))
    };
    steps.iter().enumerate().filter_map(fault).collect()
}

#[test]
fn every_session_prints_what_its_page_shows() {
    let faults: Vec<_> = pages().iter().flat_map(|page| faults_in(page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn only_dots_stand_for_other_text() {
    assert!(fits("a ...\n...\nz\n", "a 1\nz\n"));
    assert!(!fits("a ...\nz\n", "a 1\nz\nmore\n"));
    assert!(!fits("", "error\n"));
}

#[test]
fn each_tools_page_has_a_session_and_every_flag() {
    for tool in TOOLS {
        let read = |name: &str| fs::read_to_string(checkout().join(format!("docs/{name}.md"))).unwrap();
        let more: &[_] = match tool {
            "docket-lint" => &["review-card"],
            "replay-gate" => &["since", "hook"],
            _ => &[],
        };
        let page = read(tool) + &more.iter().map(|name| read(name)).collect::<String>();
        assert!(!steps(&page).is_empty(), "{tool}");
        let help = Sandbox::new().sh(&format!("{tool} --help")).exits(0).stdout;
        let flags = help.lines().filter(|line| line.starts_with("  -"));
        for flag in flags.filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--"))) {
            assert!(
                ["--help", "--version", "--generate"].contains(&flag) || page.contains(flag),
                "{tool} {flag}"
            );
        }
    }
}

/// The anchor that GitHub gives each heading of a page.
fn anchors(page: &str) -> Vec<String> {
    let headings =
        page.lines().filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_kept = |character: char| character.is_alphanumeric() || " -_".contains(character);
    headings.map(|heading| heading.to_lowercase().replace(|it| !is_kept(it), "").replace(' ', "-")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|it| it == anchor);
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor()),
                "{} links to {link}",
                path.display()
            );
        }
    }
}

/// The shell steps of the CI recipes, in order: GitHub's, GitLab's, and the one with labels.
fn ci_steps() -> [String; 3] {
    let page = fs::read_to_string(checkout().join("docs/recipes.md")).unwrap();
    let blocks = page.split("```yaml\n").skip(1).filter_map(|block| block.split("```").next());
    let steps = blocks.filter_map(|block| block.split_once("run: ").or(block.split_once("script: ")));
    steps.map(|(_, step)| step.trim_start_matches('|').to_owned()).collect::<Vec<_>>().try_into().unwrap()
}

#[test]
fn the_ci_steps_judge_a_merge_commit_in_a_shallow_clone() {
    let [github, gitlab, with_labels] = ci_steps();
    let run = |patch: &str, step: &str, labels: &str| {
        let sandbox = Sandbox::new();
        let clone = format!(
            "cp -R \"$FIXTURES/fees/.\" .; git init -q -b main; git add -A; git commit -qm start\n\
             git checkout -qb topic; git apply {patch}; git commit -qam change\n\
             git checkout -q main; git commit -q --allow-empty -m later; git merge -q --no-ff -m merge topic\n\
             git clone -q --depth 2 \"file://$PWD\" ../job; git rev-parse HEAD^1"
        );
        let base = sandbox.sh(&clone).exits(0).stdout;
        let variables = [("LABELS", labels), ("CI_MERGE_REQUEST_DIFF_BASE_SHA", base.trim())];
        Outcome::of(
            sandbox.command("bash").args(["-ec", step]).current_dir(sandbox.path("../job")).envs(variables),
        )
    };
    run("second-try.patch", &github, "").exits(0).stdout_has("::notice title=replay-gate::fixed: ");
    run("first-try.patch", &github, "").exits(1).stdout_has("::error file=tests/test_fees.py,line=9,");
    run("second-try.patch", &gitlab, "").exits(0).stdout_has("fixed: ");
    run("first-try.patch", &with_labels, "bug").exits(1);
    run("first-try.patch", &with_labels, "bug,accept:test_two_days_are_free")
        .exits(0)
        .stdout_has("accepted: ");
}
