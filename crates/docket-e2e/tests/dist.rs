//! What `make dist` leaves, and each way of installing. Needs Linux, root or sudo, and the shells and mandoc.

use docket_e2e::{Outcome, Sandbox, TOOLS, checkout};

/// Runs a script with the checkout in `$CHECKOUT`, and with no tool on `PATH` that the script does not put there.
fn sh(sandbox: &Sandbox, script: &str) -> Outcome {
    let mut shell = sandbox.command("sh");
    // Cargo reaches its registry with settings that only the environment may have.
    shell.envs(std::env::vars_os().filter(|(name, _)| name != "HOME" && name != "MAKEFLAGS"));
    shell.env("CHECKOUT", checkout()).env("DIST", checkout().join("target/dist"));
    Outcome::of(shell.args([
        "-ec",
        &format!("as_root() {{ if [ $(id -u) = 0 ]; then \"$@\"; else sudo \"$@\"; fi; }}\n{script}"),
    ]))
}

/// The main job, outside the checkout, with the tools in `bin`.
fn runs_the_main_job(sandbox: &Sandbox, bin: &str) {
    let script =
        format!("PATH=\"$(cd {bin} && pwd):$PATH\"; command -v replay-gate; \"$CHECKOUT/scripts/demo.sh\"");
    let found = sandbox.path("").display().to_string();
    sh(sandbox, &script).exits(0).stdout_has(&found).stdout_has("evaded: ").stdout_has("fixed: ");
}

/// A tripwire for a careless dependency, and no target.
#[test]
fn binaries_are_small() {
    for tool in TOOLS {
        let size = checkout().join("target/dist/bin").join(tool).metadata().unwrap().len();
        // The limits are tripwires for a careless dependency. Two tools also link every test-log reader.
        let limit = if ["docket-lint", "replay-gate"].contains(&tool) { 7_000_000 } else { 5_000_000 };
        assert!(size <= limit, "{tool} has {size} bytes");
    }
}

/// A real job for each tool, in a folder that holds `bin`, `red.log`, `docket.txt` and nothing else.
const JOBS: [(&str, &str, &str); 5] = [
    ("tree-fp", "--plain bin", "tree_fingerprint=none:"),
    ("log-capture", "run bin/log-capture --version", "exit=0"),
    ("replay-gate", "red.log red.log", "\"reproduced\""),
    ("docket-lint", "docket.txt", "complete: "),
    ("prompt-freeze", "--prompt red.log --ticket RD-1 --retry-owner sam --out freeze.json", "WROTE"),
];

fn alone(tool: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let setup = format!(
        "mkdir bin; cp \"$DIST/bin/{tool}\" bin; cp \"$FIXTURES/logs/pytest/red.log\" .\n\
         cp \"$FIXTURES/formats/docket/script.txt\" docket.txt; chmod -R a+rwX .."
    );
    sh(&sandbox, &setup).exits(0);
    sandbox
}

#[test]
fn each_runs_alone_in_an_empty_root() {
    for (tool, arguments, expected) in JOBS {
        let job =
            format!("as_root env -i /usr/sbin/chroot --userspec=$(id -u):$(id -g) . /bin/{tool} {arguments}");
        sh(&alone(tool), &job).exits(0).stdout_has(expected);
    }
}

/// A static binary that looks up a user loads the host's NSS modules, and can crash in them.
#[test]
fn each_runs_as_an_unknown_user_with_no_home() {
    const STRANGER: &str = "as_root setpriv --reuid 54321 --regid 54321 --clear-groups env -i";
    for (tool, arguments, expected) in JOBS.into_iter().chain([("tree-fp", ".", "tree_fingerprint=")]) {
        let sandbox = alone(tool);
        let job = format!(
            "git init -q; git config core.excludesFile '~nobody/ignore'; trap 'as_root rm -rf ./* .retry-logs' EXIT\n\
             {STRANGER} bin/{tool} {arguments}"
        );
        sh(&sandbox, &job).exits(0).stdout_has(expected);
    }
}

#[test]
fn the_tarball_matches_its_checksums_and_works() {
    let sandbox = Sandbox::new();
    sh(&sandbox, "(cd \"$DIST\" && sha256sum -c SHA256SUMS); tar -xzf \"$DIST\"/docket-*.tar.gz").exits(0);
    runs_the_main_job(&sandbox, "docket-*/bin");
}

#[test]
fn make_install_honours_prefix() {
    let sandbox = Sandbox::new();
    sh(&sandbox, "make -C \"$CHECKOUT\" -o dist install PREFIX=\"$PWD/my tools\"").exits(0);
    sh(&sandbox, "cd 'my tools'; test -f share/man/man1/tree-fp.1; test -f include/docket.mk").exits(0);
    runs_the_main_job(&sandbox, "'my tools/bin'");
}

/// This installs the last commit. It is a debug build because that takes a fifth of the time.
#[test]
fn cargo_installs_from_git() {
    let sandbox = Sandbox::new();
    let install = "cargo install --locked --debug --root . --target-dir \"$CHECKOUT/target/install\"";
    sh(&sandbox, &format!("{install} --git \"file://$CHECKOUT\" {}", TOOLS.join(" "))).exits(0);
    runs_the_main_job(&sandbox, "bin");
}

/// Cargo verifies each crate against the others by way of a registry in the target folder, and unpacks a version
/// from one registry only once. In a folder that was used before, it would build the sources of that earlier run.
#[test]
fn the_published_crates_package_and_build() {
    let package = "cargo package --locked --allow-dirty --workspace --exclude docket-e2e";
    let script = format!("fresh=$PWD/target; cd \"$CHECKOUT\"; {package} --target-dir \"$fresh\"");
    sh(&Sandbox::new(), &script).exits(0);
}

#[test]
fn man_pages_and_completions_are_valid() {
    let sandbox = Sandbox::new();
    for tool in TOOLS {
        let check = |script: &str| {
            sh(&sandbox, &format!("cd \"$DIST/share\"; {}", script.replace("TOOL", tool))).exits(0)
        };
        check("mandoc -W error man/man1/TOOL.1 | col -b").stdout_has("EXIT STATUS");
        check("zsh -n zsh/site-functions/_TOOL");
        check("fish -c 'source fish/vendor_completions.d/TOOL.fish; complete -C \"TOOL --generate m\"'")
            .stdout_has("man");
        let function = format!("_{}", tool.replace('-', "_"));
        let press_tab = format!("COMP_WORDS=(TOOL --vers); COMP_CWORD=1; {function}; echo $COMPREPLY");
        check(&format!("bash -c '. bash-completion/completions/TOOL; {press_tab}'")).prints("--version\n");
    }
}
