//! Who runs each step, and what the closed docket says of it.

use docket_core::digest::Sha256;

use crate::project::Project;

#[test]
fn the_author_cannot_check_their_own_docket() {
    let project = Project::new();
    project.reach("draft");
    for name in ["", "dev.a", "@Dev.A"] {
        project.refuses(&format!("docket-check DOCKET_AS={name}"), "cannot be its clerk");
    }
    project.refuses("docket-check DOCKET_AS=TBD", "cannot tell who");
    project.sh("unset GIT_AUTHOR_NAME; make docket-check").exits(2).stderr_has("cannot tell who");
    // Nor does it help to write another author's name.
    let docket = project.read(".retry-logs/docket.txt").replace("patch_author: dev.a", "patch_author: dev.z");
    project.write(".retry-logs/docket.txt", docket).refuses("docket-check DOCKET_AS=", "cannot be its clerk");
    project.refuses("docket-check DOCKET_AS=dev.z", "cannot be its clerk");
    project.make("docket-check DOCKET_AS=dev.d").exits(0).stderr_has("the docket's clerk is dev.b");
}

#[test]
fn a_closed_docket_names_the_patch_and_who_ran_each_step() {
    let project = Project::new();
    project.reach("check").make("docket-replay DOCKET_AS='Cy *C* Dev'").exits(0);
    project.make("docket-freeze docket-send").exits(0);
    project.make("docket-rerun DOCKET_AS=dev.c").exits(0);
    project.make("docket-close DOCKET_AS=dev.b").exits(0);
    project.make("docket-remove DOCKET_AS=dev.c").exits(0);
    let keys = ["captured", "checked", "replayed", "frozen", "sent", "rerun", "closed", "removed"];
    let names = keys.map(|key| project.field(&format!("{key}_by")));
    assert_eq!(names, ["dev.a", "dev.b", "Cy *C* Dev", "dev.a", "dev.a", "dev.c", "dev.b", "dev.c"]);
    assert_eq!(project.field("patch_sha256"), Sha256::of(project.read(".retry-logs/fix.patch")).to_string());
    assert_eq!(project.field("patch_is_model_reply"), "yes");
    project.sh("docket-lint --audit .retry-logs/docket.txt").exits(0);
}

#[test]
fn a_checkout_that_cannot_be_seen_is_not_recorded_as_removed() {
    let project = Project::new();
    project
        .reach("check")
        .hand_over("work", "dev.c")
        .make_as("dev.c", "docket-replay docket-abandon")
        .exits(0);
    // To the clerk, the steward's temporary folder is on another machine.
    project.hand_over("dev.c", "dev.b").sh("mkdir ../elsewhere; mv ../tmp/* ../elsewhere").exits(0);
    for name in ["dev.b", "dev.c"] {
        let remove = project.make_as("dev.b", &format!("docket-remove DOCKET_AS={name}"));
        remove.exits(2).stderr_has("dev.c may still have it");
    }
    assert!(!project.read("../dev.b/.retry-logs/docket.txt").contains("checkout_removed"));

    // The author never heard of the checkout, and cannot say that there was none.
    project.make("docket-abandon docket-remove").exits(0).stderr_has("nothing is written");
    project.sh("docket-lint --audit .retry-logs/docket.txt").exits(1);

    project.sh("mv ../elsewhere/* ../tmp").exits(0);
    project.make_as("dev.c", "docket-remove").exits(0).stdout_has("checkout_removed: 2");
}

#[test]
fn a_docket_with_no_checkout_says_so() {
    let project = Project::new();
    project.reach("check").make("docket-abandon docket-remove").exits(0);
    assert_eq!(
        (&*project.field("checkout_removed"), &*project.field("scratch_checkout")),
        ("", "never-made")
    );
    project.sh("docket-lint --audit .retry-logs/docket.txt").exits(0);
    project.make("docket-capture").exits(0);
}

#[test]
fn scratch_may_not_be_production() {
    let project = Project::new();
    project.reach("check");
    for scratch in ["ci@prod-eu-1", "ssh://db.prod2.example.com", "/srv/production/tmp"] {
        project.refuses(
            &format!("docket-replay DOCKET_SSH=false SCRATCH={scratch}"),
            "SCRATCH names production",
        );
    }
    project.refuses("docket-replay DOCKET_SSH=false SCRATCH=ci@non-prod", "cannot make a folder");
}
