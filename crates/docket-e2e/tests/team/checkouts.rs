//! Making, preparing and removing the scratch checkout.

use crate::project::{HONEST, Project};

#[test]
fn only_a_folder_that_we_made_is_removed() {
    let project = Project::new();
    project.reach("replay").make("docket-abandon").exits(0);
    project
        .sh("cd ../tmp; name=$(ls); echo $name > ../name; mv $name ../moved; mkdir $name; touch $name/theirs")
        .exits(0);
    project.refuses("docket-remove", "is not the folder that docket-replay made");
    project.sh("cd ../tmp; rm */theirs; rmdir *; ln -s ../moved $(cat ../name)").exits(0);
    project.refuses("docket-remove", "is not the folder that docket-replay made");
    assert!(project.path("../moved/work/src/rate").exists());
    assert_eq!(project.field("checkout_removed"), "");

    project.sh("rm ../tmp/*").exits(0);
    project.make("docket-remove").exits(0).stdout_has("checkout_removed: 2");
}

#[test]
fn a_folder_as_scratch_holds_one_checkout_and_keeps_its_own_files() {
    let project = Project::new();
    project.write("../a $b's/theirs", "");
    let replay = r#"docket-replay SCRATCH="$(cd ../a*s && pwd)""#;
    project.reach("check").make(replay).exits(0);
    project.make(&format!("{replay} DOCKET_SETUP='mkdir -p cache/a; chmod -R a-w cache'")).exits(0);
    assert_eq!(project.checkouts_in("../a $b's"), 2);
    project.make("docket-freeze docket-send docket-rerun docket-close docket-remove").exits(0);
    project.sh("ls ../a*s").prints("theirs\n");
}

#[test]
fn a_scratch_that_is_no_host_is_refused_before_ssh_starts() {
    let project = Project::new();
    project.reach("check");
    for scratch in ["-V", "build/tmp", "two words", "$(shell touch ../run)"] {
        project
            .refuses(&format!("docket-replay DOCKET_SSH=false SCRATCH='{scratch}'"), "neither user@host nor");
    }
    assert!(!project.path("../run").exists());
    project
        .refuses(
            "docket-replay DOCKET_SSH=false SCRATCH=ci@scratch-3",
            "cannot make a folder on ci@scratch-3",
        )
        .stderr_has("the docket names scratch-2, not ci@scratch-3");
}

#[test]
fn a_lost_checkout_is_made_again_with_no_new_send() {
    let project = Project::new();
    project.reach("send").sh("rm -r ../tmp/*").exits(0);
    project.refuses("docket-rerun", "make docket-replay");
    project.make("docket-replay docket-rerun docket-close").exits(0);
}

#[test]
fn the_path_that_the_set_up_command_sets_finds_the_runner() {
    let project = Project::new();
    project.write(".gitignore", "env/\n");
    project.write(
        "install.sh",
        r#"mkdir env; echo "cd '$PWD' && sh tests/rate.sh" > env/runner; chmod +x env/runner"#,
    );
    project.append("Makefile", "DOCKET_TEST = runner\n").sh("sh install.sh").exits(0);
    let with_runner =
        |arguments| project.sh(&format!("PATH=$PWD/env:$PATH TMPDIR=$PWD/../tmp make {arguments}"));
    with_runner("docket-capture docket-draft").exits(0);
    project.fill_in(".retry-logs/docket.txt");
    // The author's runner would test the author's tree, whatever the patch did.
    with_runner("docket-check docket-replay DOCKET_AS=dev.b")
        .exits(2)
        .stderr_has("does not show the same failure");
    project.make("docket-replay DOCKET_SETUP='sh install.sh && PATH=$PWD/env:$PATH'").exits(0);
    project.make("docket-freeze docket-send docket-rerun").exits(0);
}

#[test]
fn ignored_files_stay_behind_and_an_untracked_secret_stops_the_replay() {
    let project = Project::new();
    project.write(".env", "A=1\n");
    project.make("docket-capture").exits(0).stderr_has("will refuse this tree");
    project.reach("check").refuses("docket-replay", ".env");
    project.sh("rm .retry-logs/docket.txt").exits(0);
    project.write(".gitignore", ".env\n").write("line\nbreak", "");
    project
        .reach("replay")
        .sh("cd ../tmp/*/work; test -e line*break; test ! -e .env; test ! -e .retry-logs")
        .exits(0);
}

#[test]
fn the_makefile_may_be_in_a_subfolder_and_the_evidence_elsewhere() {
    let project = Project::new();
    project.sh("mkdir 'my app' && git mv Makefile docket.mk src tests 'my app'").exits(0);
    project.write("prompts", "").write(".gitignore", "/prompts\n");
    project.write("reply", HONEST.replace("/src/rate", "/my app/src/rate"));
    let make =
        |steps| project.make(&format!(r#"-C 'my app' RETRY_LOGS_DIR="$PWD/../my logs" {steps}"#)).exits(0);
    make("docket-capture docket-draft");
    project.fill_in("../my logs/docket.txt");
    make("docket-check docket-replay docket-freeze docket-send docket-rerun").stdout_has("M my app/src/rate");
    assert!(project.read("prompts").contains("==> my app/src/rate <=="));
}

#[test]
fn the_project_need_not_be_a_repository() {
    let project = Project::new();
    project.sh("rm -rf .git").exits(0);
    project.reach("rerun").make("docket-close").exits(0);
}

#[test]
fn a_checkout_inside_another_repository_is_still_patched() {
    let project = Project::new();
    project.write("../reply", format!("diff --git a/src/rate b/src/rate\n{HONEST}"));
    project.sh("git init -q ../tmp").exits(0);
    project.reach("rerun");
}
