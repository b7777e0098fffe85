//! A large repository, for benchmarks.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::Sandbox;

/// Twenty files to a folder, three folders deep.
pub fn path(number: usize) -> String {
    format!(
        "package{}/module{}/part{}/source_{number}.py",
        number / 4000,
        number / 200 % 20,
        number / 20 % 10
    )
}

/// A committed tree of files from 100 bytes to 8 KB, dated back so that neither side finds the index too recent.
pub fn repository(files: usize) -> Sandbox {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    sandbox.write(".gitignore", "*.pyc\n__pycache__/\n/build/\n.venv/\n*.log\n");
    for number in 0..files {
        let lines = 3 << random.u8(..7);
        // A thousand different texts keep the commit quick; neither side gains from the repeats.
        sandbox.write(
            path(number),
            format!("total_{:03} = price * (1 + rate) - discount\n", number % 150).repeat(lines),
        );
        let file = File::open(sandbox.path(path(number))).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    }
    sandbox.sh("git init -q -b main; git config gc.auto 0; git add -A; git commit -qm files; sync").exits(0);
    let tree = sandbox.sh("git rev-parse 'HEAD^{tree}'").stdout;
    sandbox.sh("tree-fp").exits(0).stdout_has(&tree);
    sandbox
}
