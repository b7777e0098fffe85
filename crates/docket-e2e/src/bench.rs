//! Timing a tool beside a peer, in the same run.

#![expect(clippy::print_stdout, reason = "the report is what a benchmark is for")]

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Sandbox;

#[derive(Clone, Copy, Debug)]
pub struct Cost {
    pub wall: Duration,
    /// Never less than the benchmark's own peak, which a child inherits. Keep inputs out of memory.
    pub peak_mib: f64,
}

/// Runs a command once with its output discarded. Timing a run that went wrong would be a lie,
/// so it must exit with `status`.
#[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
pub fn measure(command: &mut Command, status: i32) -> Cost {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let child = child.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let (mut raw_status, mut usage) = (0, std::mem::MaybeUninit::<libc::rusage>::zeroed());
    #[expect(unsafe_code, reason = "std does not report a child's memory")]
    // SAFETY: both pointers are to live locals, and all zeroes is a valid `rusage`.
    let usage = unsafe {
        assert!(libc::wait4(child.id().cast_signed(), &mut raw_status, 0, usage.as_mut_ptr()) > 0);
        usage.assume_init()
    };
    let wall = start.elapsed();
    assert!(libc::WIFEXITED(raw_status), "{command:?} was killed");
    assert_eq!(libc::WEXITSTATUS(raw_status), status, "exit status of {command:?}");
    let units_per_mib = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
    Cost { wall, peak_mib: usage.ru_maxrss as f64 / f64::from(units_per_mib) }
}

/// Makes commands that run one of `baselines/`. A version manager's shim would be timed along with Python,
/// so the interpreter is started by its real path.
pub fn python(sandbox: &Sandbox, baseline: &str) -> impl Fn() -> Command {
    let interpreter = sandbox.sh("python3 -c 'import sys; print(sys.executable)'").exits(0).stdout;
    move || {
        let mut command = sandbox.command(interpreter.trim());
        command.arg(crate::checkout().join("crates/docket-e2e/baselines").join(baseline));
        command
    }
}

/// The median time and highest peak of each side. They take turns, after one unmeasured round,
/// so that a busy moment or a cold cache hits both.
pub fn race(rounds: usize, mut ours: impl FnMut() -> Cost, mut peer: impl FnMut() -> Cost) -> (Cost, Cost) {
    let (ours, peer): (Vec<_>, Vec<_>) = (0..=rounds).map(|_| (ours(), peer())).collect();
    let summary = |costs: &[Cost]| {
        let mut walls: Vec<_> = costs.iter().map(|cost| cost.wall).collect();
        walls.sort();
        Cost {
            wall: walls[walls.len() / 2],
            peak_mib: costs.iter().map(|cost| cost.peak_mib).fold(0.0, f64::max),
        }
    };
    (summary(&ours[1..]), summary(&peer[1..]))
}

/// Prints our time as a ratio of the peer's, and whether it is at most `target`.
pub fn report_ratio(case: &str, (ours, peer): (Cost, Cost), target: Option<f64>) {
    let ratio = ours.wall.as_secs_f64() / peer.wall.as_secs_f64();
    report(case, &format!("{ratio:.3}x ({:.1?} / {:.1?})", ours.wall, peer.wall), ratio, target);
}

/// Prints our peak memory, and whether it is at most `target_mib`.
pub fn report_memory(case: &str, cost: Cost, target_mib: Option<f64>) {
    report(case, &format!("{:.1} MiB", cost.peak_mib), cost.peak_mib, target_mib);
}

fn report(case: &str, figure: &str, value: f64, target: Option<f64>) {
    let judge = |target: f64| {
        format!(
            "target {}: {}",
            (target * 1000.0).round() / 1000.0,
            if value <= target { "met" } else { "MISSED" }
        )
    };
    println!("{case:<72} {figure:<32} {}", target.map(judge).unwrap_or_default());
}
