//! Finding and running other programs.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::{Context, Error, Result};

/// Jest, Vitest and Bun take any of these for a sign of a coding assistant, and then leave passing tests unnamed.
pub const ASSISTANT_VARIABLES: [&str; 16] = [
    "AGENT",
    "AI_AGENT",
    "AUGMENT_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE",
    "CODEX_SANDBOX",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "GOOSE_PROVIDER",
    "JUNIE_DATA",
    "JUNIE_SHIM_PATH",
    "OPENCODE",
    "REPL_ID",
];

/// Another of the Docket tools. One beside this program comes before one on `PATH`, since it is of the same release.
pub fn find_tool(name: &str) -> Option<PathBuf> {
    let beside = std::env::current_exe().ok().map(|path| path.with_file_name(name));
    let on_path = || search(name.as_ref(), &std::env::var_os("PATH")?, Path::new("."));
    beside.filter(|path| path.is_file()).or_else(on_path)
}

/// Like [`find_tool`], for the sake of `flag`, which cannot do without it.
pub fn require_tool(name: &str, flag: &str) -> Result<PathBuf> {
    find_tool(name).ok_or_else(|| {
        Error::new(format!("{flag} needs {name}, which is neither beside this program nor on PATH"))
            .hint(format!("install {name} in the same folder as this program"))
    })
}

/// The first executable file of this name on `search_path`, or failing that the first that is not.
pub fn search(name: &OsStr, search_path: &OsStr, cwd: &Path) -> Option<PathBuf> {
    let mut unusable = None;
    for path in std::env::split_paths(search_path).map(|folder| cwd.join(folder).join(name)) {
        match path.metadata() {
            Ok(metadata) if metadata.is_file() && metadata.permissions().mode() & 0o111 != 0 => {
                return Some(path);
            }
            Ok(metadata) if metadata.is_file() => _ = unusable.get_or_insert(path),
            _ => {}
        }
    }
    unusable
}

/// Runs a program with `input` on its stdin. If it fails, the error quotes its stderr.
pub fn output(command: &mut Command, input: &[u8]) -> Result<Output> {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().display().to_string();
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.context(|| format!("cannot run {program}"))?;
    let stdin = child.stdin.take().filter(|_| !input.is_empty());
    let output = std::thread::scope(|scope| {
        // If the program stops reading, its status says why.
        stdin.map(|mut stdin| scope.spawn(move || stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.context(|| format!("cannot run {program}"))?;
    if output.status.success() {
        return Ok(output);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    let why = stderr.lines().find_map(|line| line.split_once("fatal: ").or(line.split_once("error: ")));
    Err(Error::new(format!("{program} failed: {}", why.map_or(output.status.to_string(), |it| it.1.into()))))
}
