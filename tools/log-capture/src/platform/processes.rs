//! Finding the processes that a command started, where it has no process group to itself.

use rustix::process::{Pid, getpgrp, getpid};

struct Process {
    pid: i32,
    parent: i32,
    group: i32,
}

/// Keeps a process among our descendants when its parent ends, where the system allows.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
}

/// Our descendants in our process group or in one that `leader` made, parents first.
pub fn our_descendants(leader: Pid) -> Vec<Pid> {
    let mut others = all();
    if others.is_empty() {
        return vec![leader];
    }
    let groups = [getpgrp().as_raw_pid(), leader.as_raw_pid()];
    let (mut parents, mut found) = (vec![getpid().as_raw_pid()], Vec::new());
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent) {
            parents.push(child.pid);
            found.extend(Pid::from_raw(child.pid).filter(|_| groups.contains(&child.group)));
        }
    }
    found
}

#[cfg(target_os = "linux")]
fn all() -> Vec<Process> {
    let process = |entry: std::fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        // The name, which may hold anything, ends at the last parenthesis. The state follows it.
        let fields = str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?;
        let mut numbers = fields.split_whitespace().skip(1).map(|field| field.parse().ok());
        Some(Process { pid, parent: numbers.next()??, group: numbers.next()?? })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(process).collect()
}

#[cfg(not(target_os = "linux"))]
fn all() -> Vec<Process> {
    let process = |line: &str| {
        let mut numbers = line.split_whitespace().map(|field| field.parse().ok());
        Some(Process { pid: numbers.next()??, parent: numbers.next()??, group: numbers.next()?? })
    };
    let listing = std::process::Command::new("/bin/ps")
        .args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="])
        .output();
    String::from_utf8_lossy(&listing.map(|it| it.stdout).unwrap_or_default())
        .lines()
        .filter_map(process)
        .collect()
}
