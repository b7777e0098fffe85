//! The including Makefile behaves as it did.

use crate::project::{Project, STEPS};

#[test]
fn the_default_goal_and_shell_stay_the_makefiles_own() {
    let project = Project::new();
    let rule = "first:\n\t@echo first $(SHELL)\n";
    for makefile in [
        format!("include docket.mk\n{rule}"),
        format!("{rule}include docket.mk\nsecond:\n"),
        format!("include docket.mk\n.DEFAULT_GOAL := first\nsecond:\n{rule}"),
    ] {
        project.write("Makefile", makefile);
        project.make("--warn-undefined-variables").exits(0).prints("first /bin/sh\n").never_says("warning");
    }
}

#[test]
fn a_makefile_that_exports_everything_gets_nothing_of_ours() {
    let project = Project::new();
    project.write("Makefile", "export\ninclude docket.mk\nall:\n\t@env\n");
    project.make("").exits(0).never_says("docket_");
}

#[test]
fn the_steps_work_under_the_makefiles_special_targets() {
    let project = Project::new();
    project.append("Makefile", ".ONESHELL:\n.EXPORT_ALL_VARIABLES:\n.SECONDEXPANSION:\n.SHELLFLAGS = -euc\n");
    project.reach("rerun");
}

#[test]
fn the_test_command_may_be_make() {
    let project = Project::new();
    project.append("Makefile", "DOCKET_TEST = make test\ntest:\n\tsh tests/rate.sh\n");
    // If it were passed on, `-i` would turn the red run green.
    project.make("-i -j2 docket-capture").stdout_has("reproduced");
    project.reach("rerun");
}

#[test]
fn a_dry_run_does_nothing_and_help_names_every_step() {
    let project = Project::new();
    project.make("-n docket-capture").exits(0);
    let help = project.make("docket-help").exits(0).stdout;
    for step in STEPS.iter().chain(&["resend", "close", "abandon", "remove", "pack", "unpack"]) {
        assert!(help.contains(&format!("  docket-{step} ")), "{step}");
    }
    assert!(!project.path(".retry-logs").exists());
}
