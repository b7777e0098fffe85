//! `docket-pack` and `docket-unpack`, between people with a clone each.

use crate::project::{HONEST, Project};

const PACK: &str = ".retry-logs/handover.tar.gz";

#[test]
fn uncommitted_work_travels_and_nobodys_files_change() {
    let project = Project::new();
    // The clerk and the steward have commits, edits and settings of their own.
    let own_work = "echo 19 > src/rate; git commit -qam other; rm tests/rate.sh; echo mine > notes.txt
        echo 'DOCKET_TEST = true' >> Makefile";
    for person in ["dev.b", "dev.c"] {
        project.sh(&format!("git clone -q . ../{person}; cd ../{person}; {own_work}")).exits(0);
    }
    let fingerprints = || project.sh("tree-fp ../dev.b; tree-fp ../dev.c").exits(0).stdout;
    let before = fingerprints();
    project.write("src/rate", "7\n").write("../reply", HONEST.replace("-0", "-7"));
    project.sh("git rm -q --cached tests/rate.sh; ln -s rate src/link; chmod +x tests/rate.sh").exits(0);

    project.reach("draft").hand_over("work", "dev.b").make_as("dev.b", "docket-check").exits(0);
    project.hand_over("dev.b", "dev.c").make_as("dev.c", "docket-replay").exits(0).never_says("warning");
    project.write("src/rate", "the author has moved on\n");
    project.hand_over("dev.c", "work").make("docket-freeze docket-send").exits(0);
    project.hand_over("work", "dev.c").make_as("dev.c", "docket-rerun").exits(0);
    project.hand_over("dev.c", "dev.b").make_as("dev.b", "docket-close").exits(0);
    project.hand_over("dev.b", "dev.c").make_as("dev.c", "docket-remove").exits(0);
    project.hand_over("dev.c", "work");

    assert!(project.read("../prompts").ends_with("==> src/rate <==\n7\n"));
    assert_eq!((&*project.field("outcome"), &*project.field("removed_by")), ("fixed", "dev.c"));
    assert_eq!((fingerprints(), project.checkouts_in("../tmp")), (before, 0));
    project.sh("find ../dev.b/.retry-logs -name rate.sh").prints("");
}

#[test]
fn a_damaged_pack_changes_nothing() {
    let project = Project::new();
    project.reach("draft").make("docket-pack").exits(0);
    let whole = std::fs::read(project.path(PACK)).unwrap();
    let flipped = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    let mut packs = vec![Vec::new(), b"text".into(), flipped(whole.len() / 2), flipped(whole.len() - 6)];
    packs.extend([whole[..whole.len() / 2].into(), whole[..whole.len() - 1].into()]);
    for edit in ["echo 19 > work/src/rate", "rm evidence/before.log", "touch evidence/other", "ln -s .. up"] {
        let repack =
            format!("rm -rf ../x; mkdir ../x; tar -xzf {PACK} -C ../x; cd ../x; {edit}; tar -czf ../bad .");
        project.sh(&repack).exits(0);
        packs.push(std::fs::read(project.path("../bad")).unwrap());
    }
    for pack in packs {
        project
            .write("../bad", pack)
            .make_as("dev.b", "docket-unpack FROM=../bad")
            .exits(2)
            .stderr_has("is damaged");
        project.sh("cd ../dev.b/.retry-logs; find . -type f").prints("./.gitignore\n");
    }
    project.make_as("dev.b", "docket-unpack").exits(2).stderr_has("FROM=FILE");
}

#[test]
fn a_pack_that_is_older_than_the_evidence_is_refused() {
    let project = Project::new();
    project.reach("draft").hand_over("work", "dev.b").sh(&format!("cp {PACK} ../first")).exits(0);
    let first = "docket-unpack FROM=../first";
    project.make_as("dev.b", first).exits(0);

    project.append(".retry-logs/docket.txt", "may_change: src/**\n").refuses(first, "it lacks an edit");
    project.hand_over("work", "dev.b").make_as("dev.b", first).exits(2).stderr_has("is older");

    // Packing again adds nothing to a pack that lacks the check.
    project.make_as("dev.b", "docket-check").exits(0);
    project.make("docket-pack").exits(0);
    let again = project.make_as("dev.b", &format!("docket-unpack FROM=../work/{PACK}"));
    again.exits(2).stderr_has("it lacks docket-check by dev.b");

    // A later edit does, and the check must then be made again.
    project.append(".retry-logs/docket.txt", "status: complete\n").hand_over("work", "dev.b");
    project.make_as("dev.b", "docket-replay").exits(2).stderr_has("docket-check has not passed");
}

#[test]
fn no_pack_gives_a_send_back() {
    let project = Project::new();
    project.reach("freeze").hand_over("work", "dev.c").make("docket-send").exits(0);
    project.make_as("dev.c", "docket-replay docket-pack").exits(0);
    project.refuses(&format!("docket-unpack FROM=../dev.c/{PACK}"), "it lacks docket-send");
}

#[test]
fn another_docket_is_kept_whole_and_can_go_on() {
    let project = Project::new();
    project.make_as("dev.b", "docket-capture docket-draft").exits(0);
    project.write("../dev.b/.retry-logs/mine.log", "mine\n").fill_in("../dev.b/.retry-logs/docket.txt");
    let theirs = project.read("../dev.b/.retry-logs/docket.txt");
    project.reach("draft").hand_over("work", "dev.b").make_as("dev.b", "docket-check").exits(0);
    assert_eq!(project.read("../dev.b/.retry-logs/earlier/1/docket.txt"), theirs);
    assert_eq!(project.read("../dev.b/.retry-logs/mine.log"), "mine\n");
    project.make_as("dev.b", "docket-pack RETRY_LOGS_DIR=.retry-logs/earlier/1").exits(0);
}

#[test]
fn a_stored_pack_opens_and_goes_on() {
    let project = Project::new();
    project
        .make_as(
            "dev.b",
            "docket-unpack FROM=$FIXTURES/formats/handover/v1.tar.gz docket-check docket-replay",
        )
        .exits(0);
}
