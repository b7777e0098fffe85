//! Line ends, `ident`, encodings and filters.

use crate::{COMMIT, Session, is_quiet, project};

#[test]
fn line_ends_are_converted_as_git_does() {
    let long = |end: &str| format!("{}\r\n{}{end}", "x".repeat((96 << 10) - 1), "line\r\n".repeat(40_000));
    let contents = [
        "a\r\nb\r\n".into(),
        "a\r\nb\n".into(),
        "a\rb\r\n".into(),
        "a\r\r\n\r".into(),
        "a\0\r\n".into(),
        "a\x01\r\n".into(),
        "a\r\n\x1a".into(),
        "x".repeat(128) + "\x01\r\n",
        "x".repeat(127) + "\x01\r\n",
        // A large file is read in pieces, and these have a CR at the end of the first.
        long(""),
        long("\0"),
        long("\r").replacen("\r\n", "\rx", 1),
    ];
    let attributes =
        ["", "text", "-text", "text=auto", "eol=crlf", "text=auto eol=lf", "binary", "crlf", "crlf=input"];
    let sandbox = project("");
    for (folder, attribute) in attributes.iter().enumerate() {
        sandbox.write(format!("{folder}/.gitattributes"), format!("* {attribute}\n"));
        for (name, content) in contents.iter().enumerate() {
            sandbox.write(format!("{folder}/{name}"), content);
        }
    }
    let plain = sandbox.agrees_after("true");
    assert_eq!(sandbox.tree("tree-fp --plain"), plain);
    assert_ne!(sandbox.agrees_after("git config core.autocrlf true"), plain);
    assert_ne!(sandbox.agrees_after("git config core.autocrlf input"), plain);
}

#[test]
fn a_file_committed_with_crlf_stays_so_under_text_auto() {
    let sandbox = project(r"printf 'a\r\n' > old.txt");
    sandbox.agrees_after("echo '* text=auto' > .gitattributes; touch old.txt");
    sandbox.agrees_after(r"printf 'b\r\n' >> old.txt; cp old.txt new.txt");
}

#[test]
fn attributes_have_gits_precedence_and_macros() {
    let sandbox = project("mkdir -p ~/.config/git; echo '*.a text' > ~/.config/git/attributes");
    sandbox.write(".gitattributes", "[attr]source text ident\n*.b source\n*.c source -text\n*.d text\n");
    sandbox.write("src/.gitattributes", "[attr]source -text\n*.a !text\n*.c source\n*.d binary\n");
    sandbox.write(".git/info/attributes", "src/*.d text\n");
    for name in ["x.a", "x.b", "x.c", "x.d", "src/x.a", "src/x.b", "src/x.c", "src/x.d"] {
        sandbox.write(name, "$Id: 123 $ and $Id: cut\r\noff $\r\n");
    }
    sandbox.agrees_after("true");
}

#[test]
fn a_working_tree_encoding_is_undone() {
    let sandbox = project("echo '*.ps1 text working-tree-encoding=UTF-16' > .gitattributes");
    sandbox.write("a.ps1", b"\xFF\xFE\xE9\0\r\0\n\0").agrees_after("true");
    sandbox.write("a.ps1", "é\n").sh("tree-fp").exits(3).stderr_has("a.ps1: it is not in UTF-16");
}

#[test]
fn a_copy_of_a_file_in_a_legacy_encoding_matches_its_source() {
    // Shift-JIS and CP932 give these same bytes different characters.
    let japanese = b"\x93\xFA\x96\x7B \\ \x81\x60\n";
    for (encoding, bytes) in [
        ("CP1252", &b"caf\xE9 \x80\n"[..]),
        ("Shift-JIS", japanese),
        ("CP932", japanese),
        ("GBK", b"\xD6\xD0\xCE\xC4\n"),
        ("EUC-KR", b"\xC7\xD1\xB1\xDB\n"),
        ("KOI8-R", b"\xC4\xC1\n"),
    ] {
        let sandbox = project(&format!("echo '*.txt working-tree-encoding={encoding}' > .gitattributes"));
        let tree = sandbox.write("a.txt", bytes).agrees_after("true");
        is_quiet(
            sandbox.sh(&format!("{COMMIT}; cp -R . ../copy; rm -rf ../copy/.git; tree-fp ../copy {tree}")),
        );
    }
}

#[test]
fn an_lfs_file_is_its_pointer_whether_fetched_or_not() {
    let sandbox = project("echo '*.bin filter=lfs -text' > .gitattributes; : > empty.bin");
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    sandbox.write(
        "model.bin",
        format!("version https://git-lfs.github.com/spec/v1\noid sha256:{abc}\nsize 3\n"),
    );
    let tree = sandbox.agrees_after(COMMIT);
    assert_eq!(sandbox.tree("tree-fp --plain"), tree);

    is_quiet(sandbox.write("model.bin", "abc").sh("tree-fp").stdout_has(&tree));
    assert_eq!(sandbox.tree("tree-fp --plain"), tree);
    assert_ne!(sandbox.write("model.bin", "abd").tree("tree-fp"), tree);
}

#[test]
fn no_command_from_the_configuration_is_run() {
    let sandbox = project("echo '*.py filter=tidy' > .gitattributes");
    let old_form = sandbox.output("git rev-parse HEAD") + ":e3b0c44298fc";
    sandbox.output(
        "for key in filter.tidy.clean filter.tidy.process core.fsmonitor; do git config $key 'touch ~/ran; cat'; done
         git config filter.tidy.required true; touch src/fees.py",
    );
    is_quiet(sandbox.sh("tree-fp"));
    sandbox.sh(&format!("tree-fp . {old_form}")).exits(0);

    let raw = sandbox.write("src/fees.py", "RATE = 2\n").output("git hash-object --no-filters src/fees.py");
    let outcome = sandbox.sh("tree-fp --manifest").exits(0).stdout_has(&format!("{raw}\tsrc/fees.py"));
    outcome.stderr_has("warning: src/fees.py is hashed raw: tree-fp does not apply filter=tidy");
    assert!(!sandbox.path("../home/ran").exists());
}
