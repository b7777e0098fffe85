//! What holds for the five tools together.

use docket_e2e::{Outcome, Sandbox, TOOLS, checkout};

#[test]
fn only_tree_fp_links_gix_and_no_tool_links_another() {
    for tool in TOOLS {
        let arguments = ["tree", "--locked", "--edges", "normal", "--prefix", "none", "-p", tool];
        let tree =
            Outcome::of(std::process::Command::new(env!("CARGO")).args(arguments).current_dir(checkout()))
                .exits(0);
        let linked: Vec<_> = tree.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(linked.iter().any(|name| name.starts_with("gix")), tool == "tree-fp", "{tool}");
        assert!(linked.iter().all(|name| *name == tool || !TOOLS.contains(name)), "{tool}");
    }
}

#[test]
fn help_has_examples_and_exit_statuses() {
    for tool in TOOLS {
        Sandbox::new()
            .sh(&format!("{tool} --help"))
            .exits(0)
            .stdout_has("Examples:\n  #")
            .stdout_has("Exit status:\n  ");
    }
}

#[test]
fn bad_usage_gives_each_tools_cannot_tell_status() {
    for (tool, status) in TOOLS.into_iter().zip([2, 125, 2, 2, 3]) {
        let outcome = Sandbox::new().sh(&format!("{tool} --nonsense")).exits(status).prints("");
        outcome.stderr_has(&format!("{tool}: error: invalid option '--nonsense'")).stderr_has("usage: ");
    }
}

#[test]
fn the_demo_refuses_two_patches_and_accepts_the_third() {
    let demo = Outcome::of(&mut Sandbox::new().command(checkout().join("scripts/demo.sh")));
    demo.exits(0)
        .stdout_has("evaded: two_days_are_free still fails as it was written")
        .stdout_has("suspicious: src/lib.rs:")
        .stdout_has("fixed: two_days_are_free fails without the change");
}
