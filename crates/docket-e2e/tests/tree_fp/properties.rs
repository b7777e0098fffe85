//! Random repositories, configurations and edits. `DOCKET_SEEDS=2000` runs more of them.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use docket_e2e::Sandbox;
use fastrand::Rng;

use crate::{REFEREE, Session};

const NAMES: &[&str] =
    &["a", "a.b", "a-b", "a0", "b.txt", "c.log", "d.LOG", "e f", "g\nh", "日", "[i]", "build"];
/// None can lead to itself: git keeps a tracked file that has gone behind a loop of links.
const LINK_TARGETS: &[&str] = &["nowhere", ".", "../$Id: 1 $\r\n"];
const PIECES: &[&str] = &["text", "\n", "\r\n", "\r\n", "\r", "\0", "\x01", "\x1a", "$Id$", "$Id: 1 $"];
const PATTERNS: &[&str] = &[
    "*.log",
    "a",
    "/a",
    "a/",
    "a*",
    "*/b.txt",
    "**/a0",
    "a/**",
    "build/",
    "?.*",
    "[a-c].txt",
    r"\[i]",
    "a/**/a",
];
const ATTRIBUTES: &[&str] = &["text", "-text", "text=auto", "!text", "eol=crlf", "eol=lf", "binary", "ident"];
const SETTINGS: &[&str] = &[
    "core.autocrlf true",
    "core.autocrlf input",
    "core.eol crlf",
    "core.fileMode false",
    "core.ignoreCase true",
    "core.splitIndex true",
    "core.symlinks false",
    "core.untrackedCache true",
    "index.version 4",
];
const COMMANDS: &[&str] = &[
    "git add -A",
    "git add -Af",
    "git add -N .",
    "git add -A; git commit -q --allow-empty -m step",
    "git rm -qrf --cached --ignore-unmatch a",
];

/// What there is to know when the two disagree.
const EXPLAIN: &str = "set +e; tree-fp --manifest | diff ../git -; git ls-files -s; git config --local -l
    find . -name '.git?*' -exec grep -H '' {} +; grep -v '#' .git/info/exclude; ls -lR";

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("DOCKET_SEEDS").map_or(20, |count| count.parse().unwrap())
}

#[test]
fn the_tree_is_always_gits_and_a_copy_always_matches() {
    for seed in seeds() {
        let mut repository = RandomRepository::new(seed);
        for step in 0..4 {
            repository.stir();
            let (ours, gits) = (repository.sandbox.tree("tree-fp"), repository.sandbox.output(REFEREE));
            let explain = format!("git ls-tree -r {gits} > ../git; {EXPLAIN}");
            assert!(
                ours == gits,
                "seed {seed}, step {step}:
{}",
                repository.sandbox.sh(&explain).stdout
            );
        }
        // Git's id for a file that it has not read since the attributes changed can follow from no rule in force.
        repository.sandbox.output(
            "find . -name .git -prune -o -type f -exec touch {} +; tree-fp --manifest > ../manifest
             rm -rf .git",
        );
        let outcome = repository.sandbox.sh("tree-fp --against ../manifest");
        let only_additions = outcome.stdout.lines().skip(1).all(|line| line.starts_with("A\t"));
        assert!(
            outcome.status == 0 || repository.has_local_rules && only_additions,
            "seed {seed}: {outcome:#?}"
        );
    }
}

#[test]
fn any_change_to_a_counted_file_changes_the_tree() {
    for seed in seeds() {
        let mut repository = RandomRepository::new(seed);
        repository.stir();
        let (sandbox, random) = (&repository.sandbox, &mut repository.random);
        sandbox.output("git config core.fileMode true; git config core.symlinks true; git add -A");
        let hide = pick(random, &["--assume-unchanged", "--skip-worktree", "--no-skip-worktree"]);
        sandbox.output(&format!("git ls-files -z | git update-index -z {hide} --stdin"));

        let list = sandbox.sh("tree-fp -z").exits(0).stdout;
        let mut paths: Vec<_> = list.split_terminator('\0').filter(|path| !path.contains(".git")).collect();
        random.shuffle(&mut paths);
        let mut before = sandbox.tree("tree-fp");
        for path in paths.iter().take(5).map(|path| sandbox.path(path)) {
            let metadata = path.symlink_metadata().unwrap();
            match random.u8(..3) {
                0 if metadata.is_file() && metadata.len() > 0 => {
                    // The quietest edit there is: one byte, with the size, the inode and the time kept.
                    let mut bytes = fs::read(&path).unwrap();
                    bytes[0] = b'#';
                    fs::write(&path, bytes).unwrap();
                    File::open(&path).unwrap().set_modified(metadata.modified().unwrap()).unwrap();
                }
                1 if metadata.is_file() => {
                    let mode = metadata.permissions().mode() ^ 0o100;
                    fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
                }
                _ => fs::remove_file(&path).unwrap(),
            }
            let after = sandbox.tree("tree-fp");
            assert_ne!(after, before, "seed {seed}: {}", path.display());
            before = after;
        }
    }
}

struct RandomRepository {
    sandbox: Sandbox,
    random: Rng,
    has_local_rules: bool,
    /// Each write gets a second of its own, long ago, so that the index can vouch for files and git misses none.
    clock: SystemTime,
}

impl RandomRepository {
    fn new(seed: u64) -> Self {
        let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(seed));
        let format = pick(&mut random, &["sha1", "sha1", "sha256"]);
        let settings = SETTINGS.iter().filter(|_| random.u8(..4) == 0);
        let settings: String = settings.map(|setting| format!("git config {setting}\n")).collect();
        sandbox.output(&format!("git init -q -b main --object-format={format}\n{settings}"));
        Self {
            sandbox,
            random,
            has_local_rules: false,
            clock: SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30),
        }
    }

    /// Some edits, a git command, and some more edits.
    fn stir(&mut self) {
        (0..self.random.u8(4..16)).for_each(|_| self.edit());
        self.sandbox.output(pick(&mut self.random, COMMANDS));
        (0..self.random.u8(..8)).for_each(|_| self.edit());
    }

    fn edit(&mut self) {
        let folder: PathBuf = (0..self.random.u8(..3)).map(|_| pick(&mut self.random, &NAMES[..3])).collect();
        let path = folder.join(pick(&mut self.random, NAMES));
        match self.random.u8(..20) {
            0..2 => self.clear(&path),
            2 => {
                self.clear(&path);
                symlink(pick(&mut self.random, LINK_TARGETS), self.sandbox.path(path)).unwrap();
            }
            3..6 => {
                let lines = self
                    .lines(|random| format!("{}{}", pick(random, &["", "", "!"]), pick(random, PATTERNS)));
                let is_local = self.random.u8(..5) == 0;
                self.has_local_rules |= is_local;
                self.write(
                    if is_local { ".git/info/exclude".into() } else { folder.join(".gitignore") },
                    lines,
                );
            }
            6..8 => {
                let lines = self.lines(|random| {
                    format!("{} {}", pick(random, &["*", "a*", "*.txt", "a/*"]), pick(random, ATTRIBUTES))
                });
                self.write(folder.join(".gitattributes"), lines);
            }
            _ => {
                let text = (0..self.random.u8(..6)).map(|_| pick(&mut self.random, PIECES)).collect();
                self.write(path, text);
            }
        }
    }

    fn lines(&mut self, line: impl Fn(&mut Rng) -> String) -> String {
        (0..self.random.u8(1..4)).map(|_| line(&mut self.random) + "\n").collect()
    }

    fn write(&mut self, path: PathBuf, text: String) {
        self.clear(&path);
        self.clock += Duration::from_secs(1);
        let file = File::open(self.sandbox.write(&path, text).path(&path)).unwrap();
        file.set_modified(self.clock).unwrap();
        file.set_permissions(PermissionsExt::from_mode([0o644, 0o644, 0o755, 0o654][self.random.usize(..4)]))
            .unwrap();
    }

    /// Removes what is at `path`, and makes the folders above it, in place of any file or link.
    fn clear(&self, path: &std::path::Path) {
        let mut reached = self.sandbox.path("");
        for folder in path.parent().unwrap() {
            reached.push(folder);
            if !reached.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) {
                let _ = fs::remove_file(&reached);
                fs::create_dir(&reached).unwrap();
            }
        }
        let path = self.sandbox.path(path);
        let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    }
}

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}
