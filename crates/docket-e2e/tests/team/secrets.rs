//! What may leave the machine, and who may read what stays.

use crate::project::Project;

fn token() -> String {
    format!("ghp_{}", "aB3dE6gH9".repeat(4))
}

#[test]
fn only_their_owner_can_read_the_records() {
    let project = Project::new();
    project.write("../reply", format!("{}--- /dev/null\n+++ b/src/new\n+1\n", crate::project::HONEST));
    project.append("Makefile", "DOCKET_SETUP = umask\n").reach("rerun").hand_over("work", "dev.b");
    project
        .sh("find .retry-logs ../dev.b/.retry-logs -type f -perm /077 ! -name .gitignore")
        .exits(0)
        .prints("");
    let users_umask = project.sh("umask").stdout;
    assert!(project.read(".retry-logs/setup.log").contains(&format!("\n\n{users_umask}")));
}

#[test]
fn a_secret_in_the_tree_is_neither_replayed_nor_packed() {
    let project = Project::new();
    project.write("src/client", format!("url = 1\nkey = '{}'\n", token())).reach("check");
    for step in ["docket-replay", "docket-pack"] {
        let refusal = project.refuses(step, "src/client, line 2: github-token");
        refusal.stderr_has("DOCKET_ALLOW_SECRETS").never_says(&token());
    }
    assert!(!project.path(".retry-logs/handover.tar.gz").exists());
    assert_eq!(project.checkouts_in("../tmp"), 0);

    project.make("docket-pack DOCKET_ALLOW_SECRETS=src/client").exits(0);
    project.make_as("dev.c", "docket-unpack FROM=../work/.retry-logs/handover.tar.gz").exits(0);
    project.make_as("dev.c", "docket-replay").exits(2).stderr_has("src/client, line 2");
    project.make_as("dev.c", "docket-replay DOCKET_ALLOW_SECRETS=src/client").exits(0);
}

#[test]
fn a_secret_in_the_evidence_is_not_packed() {
    let project = Project::new();
    project.append("../reply", "\nThe password is correct-horse-battery.\n").reach("send");
    let pack = project.sh("DB_PASSWORD=correct-horse-battery make docket-pack").exits(2);
    pack.stderr_has(".retry-logs/reply.txt, line 7").never_says("correct-horse");
}

#[test]
fn a_clients_error_is_masked() {
    let project = Project::new();
    project.write("../client", format!("echo 'bad key {}' >&2; exit 1", token()));
    project
        .reach("freeze")
        .refuses("docket-send DOCKET_CLIENT='sh ../client'", "bad key")
        .never_says(&token());
    project.make("docket-resend").exits(0);
    project.sh(&format!("grep -r {} .retry-logs", token())).exits(1);
}
