//! Making a freeze, and failing to change one.

use crate::*;

#[test]
fn allowing_a_retry_keeps_the_id_and_the_time() {
    let sandbox = with_inputs();
    sandbox.sh(FREEZE).exits(0).prints("WROTE freeze.json\n");
    sandbox.sh(CHECK).exits(1).prints(NOT_ALLOWED).stderr_has("the retry owner (sam)");
    let frozen_at = record(&sandbox, "freeze.json")["frozen_at"].as_str().unwrap().to_owned();
    sandbox.write("freeze.json", sandbox.read("freeze.json").replace(&frozen_at, "2020-01-01T00:00:00Z"));
    let before = record(&sandbox, "freeze.json");

    sandbox.sh(&format!("{FREEZE} --allow-retry")).exits(0).prints("WROTE freeze.json\nRETRY_FLAG_SET\n");
    sandbox.sh(CHECK).exits(0).prints("MATCH\n");
    let after = record(&sandbox, "freeze.json");
    assert_eq!((&after["freeze_id"], &after["frozen_at"]), (&before["freeze_id"], &before["frozen_at"]));
    assert_eq!(events(&sandbox), ["frozen", "allowed"]);
}

#[test]
fn freezing_again_without_the_flag_withdraws_the_permit() {
    let sandbox = with_permit();
    sandbox.sh(FREEZE).exits(0).stderr_has("withdrawn");
    sandbox.sh(CHECK).exits(1).prints(NOT_ALLOWED);
}

#[test]
fn nothing_else_is_written_over_a_freeze() {
    let sandbox = with_permit();
    let before = sandbox.read("freeze.json");
    sandbox.write("other.txt", "Be brief.\n").write("other.json", "{}");
    for (from, to, reason) in [
        ("prompt.txt", "other.txt", "+ line 1: Be brief."),
        ("tools.json", "other.json", "removed $.name"),
        ("--schema tools.json", "", "there is no --schema"),
        ("RD-14", "RD-15", "--ticket is recorded as 'RD-14'"),
        ("sam", "dev.b", "--retry-owner is recorded as 'sam'"),
        ("--out", "--supersedes freeze.json --out", "is taken by fz-"),
    ] {
        let command = format!("{} --allow-retry", FREEZE.replace(from, to));
        sandbox.sh(&command).exits(1).prints("").stderr_has(reason).stderr_has("--supersedes");
        assert_eq!(sandbox.read("freeze.json"), before);
    }
}

#[test]
fn a_file_that_is_not_a_freeze_is_left_alone() {
    let sandbox = with_inputs();
    for text in ["", "notes\n", "{\"ticket\": \"RD-14\"}", "[]"] {
        sandbox.write("freeze.json", text).sh(FREEZE).exits(2).stderr_has("freeze.json is not a freeze");
        assert_eq!(sandbox.read("freeze.json"), text);
    }
    sandbox.sh("ls -A").prints("freeze.json\nprompt.txt\ntools.json\n");
}

#[test]
fn a_retry_needs_a_real_ticket_and_owner() {
    let sandbox = with_inputs();
    let freeze = "prompt-freeze --prompt prompt.txt --out freeze.json";
    sandbox.sh(&format!("{freeze} --allow-retry")).exits(1).stderr_has("--ticket, --retry-owner");
    sandbox.sh("ls -A").prints("prompt.txt\ntools.json\n");
    sandbox.sh(&format!("{freeze} --ticket TBD")).exits(0);
    sandbox.sh(&format!("{freeze} --retry-owner sam --allow-retry")).exits(1).stderr_has("for --ticket\n");
    sandbox.sh(&format!("{freeze} --ticket RD-14 --retry-owner sam --allow-retry")).exits(0);
    assert_eq!(events(&sandbox), ["frozen", "amended", "allowed"]);
}

#[test]
fn strict_needs_every_role_and_a_situation() {
    let sandbox = with_inputs();
    let strict = format!("{FREEZE} --allow-retry --strict --prompt-owner dev.a --scribe dev.a");
    sandbox.sh(&strict).exits(1).stderr_has("for --schema-owner, --situation\n");
    sandbox.sh(&format!("{strict} --schema-owner dev.b --situation transport-error")).exits(0);
    sandbox.sh(&format!("{CHECK} --strict")).exits(0);
    with_permit().sh(&format!("{CHECK} --strict")).exits(1).prints(NOT_ALLOWED);
}

#[test]
fn a_successor_has_its_own_id_and_says_whether_it_is_a_new_experiment() {
    let sandbox = with_permit();
    let first = record(&sandbox, "freeze.json");
    let successor = |name| format!("{} --supersedes freeze.json", FREEZE.replace("freeze.json", name));
    sandbox.sh(&successor("same.json")).exits(0).stderr_has("still has its own send");
    sandbox.write("prompt.txt", "Be brief.\n").sh(&successor("new.json")).exits(0);
    for (name, is_new) in [("same.json", false), ("new.json", true)] {
        let next = record(&sandbox, name);
        assert_ne!(next["freeze_id"], first["freeze_id"]);
        assert_eq!((&next["supersedes"], &next["new_experiment"]), (&first["freeze_id"], &is_new.into()));
    }
    sandbox.sh("prompt-freeze --show new.json").stdout_has("**new experiment**");
    assert_eq!(record(&sandbox, "freeze.json"), first);
}

#[test]
fn a_prompt_from_a_pipe_is_kept_and_every_copy_is_private() {
    let sandbox = with_inputs();
    sandbox.sh("umask 022; printf 'built in memory' | prompt-freeze --prompt - --out piped.json").exits(0);
    sandbox.sh("cat piped.*.prompt.txt").prints("built in memory");
    let listing = sandbox.sh(&format!("umask 022; {FREEZE}; ls -l *.*.prompt.txt *.*.schema.json")).stdout;
    assert_eq!(listing.matches("-r--------").count(), 3, "{listing}");
}

#[test]
fn empty_or_broken_input_writes_nothing() {
    let sandbox = with_inputs();
    sandbox.sh("true | prompt-freeze --prompt - --out freeze.json").exits(2).stderr_has("prompt is empty");
    sandbox.sh("echo | prompt-freeze --prompt - --out freeze.json").exits(2).stderr_has("prompt is empty");
    sandbox.sh(&format!("{FREEZE} --tree \"$(false)\"")).exits(2).stderr_has("--tree is empty");
    sandbox.write("tools.json", "{\"a\": 1,\n \"a\": 2}");
    sandbox.sh(FREEZE).exits(2).stderr_has("tools.json, line 2, column 2: repeated key \"a\"");
    sandbox.write("tools.json", b"\xFF\xFE\"\0\0\xD8\"\0").sh(FREEZE).exits(2).stderr_has("lone surrogate");
    std::fs::File::create(sandbox.path("prompt.txt")).unwrap().set_len((256 << 20) + 1).unwrap();
    sandbox.sh(FREEZE).exits(2).stderr_has("limit of 256 MiB");
    sandbox.sh("ls -A").prints("prompt.txt\ntools.json\n");
}
