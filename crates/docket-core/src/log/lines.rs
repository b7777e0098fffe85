//! How a header is spelled as `key=value` lines, in both directions.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::time::Duration;

use super::{Header, Packages, Probe, Record};
use crate::digest::Sha256;
use crate::manifest::{Change, ChangeKind, Fingerprint, ObjectId, TreePath};

pub(super) const FORMAT_KEY: &str = "format=log-capture/";
pub(super) const VERSION: &str = "1";

/// Every line of the header, without the blank one that ends it.
impl Display for Header {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { label, utc, cmd, exit, record } = self;
        let exit = exit.map_or("unfinished".into(), |exit| exit.to_string());
        writeln!(formatter, "label={label}\nutc={utc}\ncmd={cmd}\nexit={exit}")?;
        let Some(record) = record else { return Ok(()) };
        writeln!(formatter, "{FORMAT_KEY}{VERSION}")?;
        record.write(&mut Lines(formatter), self.exit.is_some())
    }
}

struct Lines<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl Lines<'_, '_> {
    /// A line for each of `values`, of which there may be none.
    fn put(&mut self, key: &str, values: impl IntoIterator<Item = impl Display>) -> fmt::Result {
        values.into_iter().try_for_each(|value| writeln!(self.0, "{key}={value}"))
    }

    fn flag(&mut self, key: &str, is_set: bool) -> fmt::Result {
        self.put(key, is_set.then_some("yes"))
    }

    fn names(&mut self, key: &str, names: &[String]) -> fmt::Result {
        let is_unsafe = |character: char| character.is_whitespace() || character.is_control();
        let names: Vec<_> = names.iter().map(|name| name.replace(is_unsafe, "?")).collect();
        self.put(key, (!names.is_empty()).then(|| names.join(" ")))
    }
}

impl Record {
    fn write(&self, lines: &mut Lines<'_, '_>, is_finished: bool) -> fmt::Result {
        let seconds = |duration: Duration| match duration.subsec_millis() {
            0 => format!("{}s", duration.as_secs()),
            millis => format!("{}.{}s", duration.as_secs(), format!("{millis:03}").trim_end_matches('0')),
        };
        lines.put("duration", self.duration.map(seconds))?;
        lines.put("utc_millis", self.utc_millis)?;
        lines.put("signal", &self.signal)?;
        lines.put("interrupted", &self.interrupted)?;
        lines.put("timeout", self.timeout.map(seconds))?;
        lines.flag("timed_out", self.timed_out)?;
        lines.flag("leftover_process", self.leftover_process)?;
        lines.put("host", [quote(&self.host)])?;
        lines.put("system", [quote(&self.system)])?;
        lines.put("cwd", [quote(&self.cwd)])?;
        lines.put("folder", &self.folder)?;
        lines.put("tree_dir", self.tree_dir.as_deref().map(quote))?;
        lines.put("program", [quote(&self.program)])?;
        lines.flag("clean_env", self.clean_env)?;
        lines.names("keep", &self.kept_env)?;
        lines.names("mask_env", &self.masked_env)?;
        lines.names("env", &self.env_names)?;
        lines.put("tree_fingerprint", [self.tree.map_or("unrecorded".into(), |tree| tree.to_string())])?;
        lines.put("tree_error", self.tree_error.as_deref().map(quote))?;
        lines.put("manifest_sha256", self.manifest_sha256)?;
        lines.put("left_out", self.left_out.iter().map(|(path, id)| format!("{path}\t{id}")))?;
        let change = |Change { kind, path }: &Change| match self.run_results.get(path) {
            Some(id) => format!("{kind} {path}\t{id}"),
            None => format!("{kind} {path}"),
        };
        lines.put("run_changed", self.run_changes.iter().map(change))?;
        lines.flag("run_changes_partial", self.run_changes_partial)?;
        lines.put("lock", self.locks.iter().map(|(path, hash)| format!("{hash} {path}")))?;
        lines.put("ignored_tests", self.ignored_tests.as_ref().map(BTreeMap::len))?;
        lines.put(
            "ignored_test",
            self.ignored_tests.iter().flatten().map(|(path, hash)| format!("{hash} {path}")),
        )?;
        for (path, Packages { sizes, times, oldest }) in &self.packages {
            lines.put("packages", [format!("{sizes:016x} {times:016x} {oldest:016x} {}", quote(path))])?;
        }
        lines.put("content", self.contents.iter().map(|(id, text)| format!("{id} {}", quote(text))))?;
        for Probe { command, output } in &self.probes {
            lines.put("probe", [quote(command)])?;
            lines.put("probe_output", [quote(output)])?;
        }
        lines.put("output_bytes", self.output_bytes)?;
        lines.put("output_sha256", self.output_sha256)?;
        let redactions = self.redactions.map_or("off".into(), |count| count.to_string());
        lines.put("redactions", is_finished.then_some(redactions))
    }

    /// Takes in one header line, or returns `None` if its value is malformed. Unknown keys are passed over.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Option<()> {
        let seconds = || {
            let number = value.strip_suffix('s')?;
            let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
            let millis = format!("{whole}{fraction:0<3.3}").parse().ok()?;
            Some(Duration::from_millis(millis))
        };
        let names = || value.split_whitespace().map(String::from).collect();
        match key {
            "duration" => self.duration = Some(seconds()?),
            "utc_millis" => self.utc_millis = Some(value.parse().ok()?),
            "signal" => self.signal = Some(value.into()),
            "interrupted" => self.interrupted = Some(value.into()),
            "timeout" => self.timeout = Some(seconds()?),
            "timed_out" => self.timed_out = true,
            "leftover_process" => self.leftover_process = true,
            "host" => self.host = unquote(value)?,
            "system" => self.system = unquote(value)?,
            "cwd" => self.cwd = unquote(value)?,
            "folder" => self.folder = Some(TreePath::parse(value)?),
            "tree_dir" => self.tree_dir = Some(unquote(value)?),
            "program" => self.program = unquote(value)?,
            "clean_env" => self.clean_env = true,
            "keep" => self.kept_env = names(),
            "mask_env" => self.masked_env = names(),
            "env" => self.env_names = names(),
            "tree_fingerprint" if value == "unrecorded" => {}
            "tree_fingerprint" => self.tree = Some(Fingerprint::parse(value)?),
            "tree_error" => self.tree_error = Some(unquote(value)?),
            "manifest_sha256" => self.manifest_sha256 = Some(Sha256::from_hex(value)?),
            "left_out" => {
                let (path, id) = value.split_once('\t')?;
                self.left_out.insert(TreePath::parse(path)?, ObjectId::from_hex(id)?);
            }
            "run_changed" => {
                let (kind, rest) = value.split_once(' ')?;
                let mut fields = rest.split('\t');
                let path = TreePath::parse(fields.next()?)?;
                if let Some(id) = fields.next() {
                    self.run_results.insert(path.clone(), ObjectId::from_hex(id)?);
                }
                self.run_changes.push(Change { kind: ChangeKind::from_name(kind)?, path });
            }
            "run_changes_partial" => self.run_changes_partial = true,
            "lock" | "ignored_test" => {
                let (hash, path) = value.split_once(' ')?;
                let list =
                    if key == "lock" { &mut self.locks } else { self.ignored_tests.get_or_insert_default() };
                list.insert(TreePath::parse(path)?, Sha256::from_hex(hash)?);
            }
            "ignored_tests" => _ = self.ignored_tests.get_or_insert_default(),
            "packages" => {
                let mut fields = value.splitn(4, ' ');
                let mut number = || u64::from_str_radix(fields.next()?, 16).ok();
                let packages = Packages { sizes: number()?, times: number()?, oldest: number()? };
                self.packages.insert(unquote(fields.next()?)?, packages);
            }
            "content" => {
                let (id, text) = value.split_once(' ')?;
                self.contents.insert(ObjectId::from_hex(id)?, unquote(text)?);
            }
            "probe" => self.probes.push(Probe { command: unquote(value)?, output: String::new() }),
            "probe_output" => self.probes.last_mut()?.output = unquote(value)?,
            "output_bytes" => self.output_bytes = Some(value.parse().ok()?),
            "output_sha256" => self.output_sha256 = Some(Sha256::from_hex(value)?),
            "redactions" if value == "off" => {}
            "redactions" => self.redactions = Some(value.parse().ok()?),
            _ => {}
        }
        Some(())
    }
}

/// Text as it stands, or as a JSON string if it would not stay on its line or would be taken for one.
fn quote(text: &str) -> Cow<'_, str> {
    if text.starts_with('"') || text.contains(char::is_control) {
        serde_json::Value::from(text).to_string().into()
    } else {
        text.into()
    }
}

fn unquote(value: &str) -> Option<String> {
    if value.starts_with('"') { serde_json::from_str(value).ok() } else { Some(value.into()) }
}
