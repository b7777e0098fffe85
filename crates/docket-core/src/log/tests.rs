use std::time::Duration;

use super::*;
use crate::digest::Sha256;
use crate::manifest::{Change, ChangeKind, Fingerprint, ObjectId, TreePath};
use crate::text::Encoding;

const OUTPUT: &str = "\nexit=0\ncafé\r50%\n1 failed";
const MANIFEST: &str = "tree_fingerprint=none:4b825dc642cb6eb9a060e54bf8d69288fbee4904\n";

/// A header with every key in use.
fn header() -> Header {
    let (path, id) = (TreePath(b"a b/\xff\t".to_vec()), ObjectId::Sha1([7; 20]));
    let record = Record {
        tree_error: Some("tree-fp failed:\nwhy".into()),
        ignored_tests: Some([(path.clone(), Sha256::of("rig"))].into()),
        packages: [("a b/node_modules".into(), Packages { sizes: 1, times: 2, oldest: u64::MAX })].into(),
        contents: [(ObjectId::Sha1([7; 20]), "\"a\"\n\nb = 1\n".into())].into(),
        duration: Some(Duration::from_millis(1001)),
        utc_millis: Some(7),
        signal: Some("TERM".into()),
        interrupted: Some("INT".into()),
        timeout: Some(Duration::from_secs(90)),
        timed_out: true,
        leftover_process: true,
        host: "box".into(),
        system: "Linux 6.8 x86_64".into(),
        cwd: "/a\n\nexit=0".into(),
        folder: Some(path.clone()),
        tree_dir: Some("../tree".into()),
        program: "\"quoted\"".into(),
        clean_env: true,
        kept_env: vec!["CI".into()],
        masked_env: vec!["PIN".into()],
        env_names: vec!["CI".into(), "PATH".into()],
        tree: Fingerprint::parse(MANIFEST),
        manifest_sha256: Some(Sha256::of(MANIFEST)),
        left_out: [(path.clone(), id)].into(),
        run_changes: vec![
            Change { kind: ChangeKind::Added, path: path.clone() },
            Change { kind: ChangeKind::Deleted, path: TreePath(b"gone".to_vec()) },
        ],
        run_results: [(path.clone(), id)].into(),
        run_changes_partial: true,
        locks: [(path, Sha256::of("lock"))].into(),
        probes: vec![Probe { command: "a\nb".into(), output: "c\r\nd".into() }],
        output_bytes: Some(OUTPUT.len() as u64),
        output_sha256: Some(Sha256::of(OUTPUT)),
        redactions: Some(2),
    };
    let (label, utc, cmd) = ("before".into(), "2026-10-13T15:04:00Z".into(), "sh -c 'exit 1'".into());
    Header { label, utc, cmd, exit: Some(124), record: Some(record) }
}

fn log() -> String {
    format!("{}\n{OUTPUT}", header())
}

fn open(bytes: impl AsRef<[u8]>) -> (Contents, Vec<u8>) {
    let mut output = Vec::new();
    (read(bytes.as_ref(), |piece| output.extend(piece)).unwrap(), output)
}

#[test]
fn a_log_reads_back_however_it_was_saved() {
    let with_manifest = log() + MANIFEST;
    for text in [&with_manifest, &with_manifest.replace('\n', "\r\n"), &format!("{with_manifest}\n")] {
        for encoding in [
            Encoding::Utf8 { bom: false },
            Encoding::Utf8 { bom: true },
            Encoding::Utf16 { big_endian: false, bom: true },
            Encoding::Utf16 { big_endian: true, bom: false },
        ] {
            let (contents, output) = open(encoding.encode(text));
            assert_eq!((contents.header, contents.damage), (Some(header()), None));
            assert_eq!((output, contents.attached_manifest), (OUTPUT.into(), Some(MANIFEST.into())));
        }
    }
}

#[test]
fn no_prefix_of_a_log_reads_as_complete() {
    for text in [log(), log().replace('\n', "\r\n")] {
        let four_lines: usize = text.split_inclusive('\n').take(4).map(str::len).sum();
        for length in 1..text.len() {
            let (contents, output) = open(&text.as_bytes()[..length]);
            // This one prefix is, byte for byte, the four-line log of a command that printed nothing.
            assert!(contents.damage.is_some() || (length == four_lines && output.is_empty()), "{length}");
        }
    }
}

#[test]
fn a_cut_off_manifest_is_damage() {
    for length in 1..MANIFEST.len() - 1 {
        assert_eq!(open(log() + &MANIFEST[..length]).0.damage, Some(Damage::Altered));
    }
}

#[test]
fn edits_are_noticed() {
    assert_eq!(open(log().replace("1 failed", "1 passed")).0.damage, Some(Damage::Altered));
    assert_eq!(open(log() + "\n2 passed\n").0.damage, Some(Damage::Altered));
    assert_eq!(open(log().replace("duration=", "duration=x")).0.damage, Some(Damage::BadHeader { line: 6 }));
    assert_eq!(open(log().replace("capture/1", "capture/2")).0.damage, Some(Damage::NewerFormat("2".into())));
    assert_eq!(open(log().replace("host=", "later_key=1\nhost=")).0.header, Some(header()));
}

#[test]
fn an_unfinished_log_says_so_and_gives_its_output() {
    let header = Header { exit: None, record: Some(Record::default()), ..header() };
    let (contents, output) = open(format!("{header}\nso far"));
    assert_eq!(contents.header.unwrap().cut_short().unwrap(), "the capture never finished");
    assert_eq!(output, b"so far");
}

#[test]
fn four_line_logs_and_plain_output_lose_no_byte() {
    let (contents, output) = open("label=a\nutc=b\ncmd=sh -c x\ny\nexit=1\nformat me\n");
    let header = contents.header.unwrap();
    assert_eq!((&*header.cmd, header.exit, header.record), ("sh -c x\ny", Some(1), None));
    assert_eq!(output, b"format me\n");
    for text in ["", "ok\n", "label=a\nother\n", "lab\n"] {
        let (contents, output) = open(text);
        assert_eq!((contents.header, contents.damage, output), (None, None, text.into()));
    }
}
