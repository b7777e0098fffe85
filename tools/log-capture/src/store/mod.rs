//! The log on disk, which never looks complete until it is.
//!
//! The header comes first but is known last. So the file starts with an unfinished header, padded to leave
//! room, and the output is written once, straight to its place behind that.

mod claim;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::mem;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use docket_cli::{Context, Result, evidence};
use docket_core::digest::Hasher;
use docket_core::log::Header;

/// What the header may grow by while the command runs, before the output has to be copied.
const ROOM: usize = 16 * 1024;
/// Output up to this long is moved up to its finished header, and so its log has no padding.
const MOVABLE: u64 = 4 << 20;
const PADDING_KEY: &str = "padding=";

pub struct LogFile {
    path: PathBuf,
    /// Locked for as long as it is open, which is what keeps a second run off the label.
    file: File,
    output_start: u64,
    output_bytes: u64,
    hasher: Hasher,
    manifest: Option<String>,
}

impl LogFile {
    /// Takes the label, and puts an unfinished log under it.
    pub fn claim(label: &str, header: &Header) -> Result<Self> {
        let path = evidence::log_path(label.as_ref());
        let file = claim::claim(&path)?;
        let mut log =
            Self { path, file, output_start: 0, output_bytes: 0, hasher: Hasher::default(), manifest: None };
        log.begin(header)?;
        Ok(log)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the unfinished header again, while there is still no output.
    pub fn begin(&mut self, header: &Header) -> Result<()> {
        let text = header.to_string();
        let size = (text.len() + ROOM).max(self.output_start as usize);
        self.output_start = size as u64;
        self.file.write_all_at(padded(text, size).as_bytes(), 0).context(|| self.cannot_write())
    }

    pub fn keep_manifest(&mut self, manifest: String) -> Result<()> {
        self.manifest = Some(manifest);
        self.write_manifest()
    }

    /// Stores the next of the output.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .write_all_at(bytes, self.output_start + self.output_bytes)
            .context(|| self.cannot_write())?;
        self.output_bytes += bytes.len() as u64;
        self.hasher.update(bytes);
        Ok(())
    }

    /// Puts the finished header in place, with the output's length and hash.
    pub fn finish(&mut self, mut header: Header) -> Result<()> {
        let record = header.record.get_or_insert_default();
        record.output_bytes = Some(self.output_bytes);
        record.output_sha256 = Some(mem::take(&mut self.hasher).finish());
        let text = header.to_string();
        // The command may have cleaned the evidence folder away, as `git clean -x` does.
        let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
        let is_in_place = self.path.metadata().map(identity).ok() == self.file.metadata().map(identity).ok();
        if !is_in_place {
            claim::make_folder(&evidence::folder())?;
            self.write_manifest()?;
        }
        let fits = text.len() + PADDING_KEY.len() + 2 <= self.output_start as usize;
        let result =
            if is_in_place && fits { self.finish_in_place(text) } else { self.finish_in_copy(&text) };
        result.context(|| self.cannot_write())
    }

    fn finish_in_place(&self, text: String) -> io::Result<()> {
        let is_moved = self.output_bytes <= MOVABLE;
        let text = if is_moved { text + "\n" } else { padded(text, self.output_start as usize) };
        // The status goes in last, so that a fault on the way leaves `exit=?`.
        let start = text.find("\nexit=").expect("a header has a status") + "\nexit=".len();
        let status = text[start..].lines().next().unwrap_or_default();
        let mut bytes = text.as_bytes().to_vec();
        bytes[start..start + status.len()].fill(b'?');
        if is_moved {
            bytes.resize(text.len() + self.output_bytes as usize, 0);
            self.file.read_exact_at(&mut bytes[text.len()..], self.output_start)?;
        }
        self.file.write_all_at(&bytes, 0)?;
        if is_moved {
            self.file.set_len(bytes.len() as u64)?;
        }
        self.file.write_all_at(status.as_bytes(), start as u64)
    }

    fn finish_in_copy(&mut self, text: &str) -> io::Result<()> {
        let mut copy = tempfile::NamedTempFile::new_in(evidence::folder())?;
        writeln!(copy, "{text}")?;
        self.file.seek(SeekFrom::Start(self.output_start))?;
        io::copy(&mut (&self.file).take(self.output_bytes), copy.as_file_mut())?;
        self.file = copy.persist(&self.path)?;
        Ok(())
    }

    /// The finished log, and its manifest straight after it.
    pub fn copy_to(&mut self, destination: &mut dyn Write) -> io::Result<()> {
        self.file.rewind()?;
        io::copy(&mut self.file, destination)?;
        destination.write_all(self.manifest.as_deref().unwrap_or_default().as_bytes())
    }

    fn write_manifest(&self) -> Result<()> {
        let Some(manifest) = &self.manifest else { return Ok(()) };
        let path = evidence::manifest_path(&self.path);
        let _ = fs::remove_file(&path);
        let written = claim::create_private(&path).and_then(|mut file| file.write_all(manifest.as_bytes()));
        written.context(|| format!("cannot write {}", path.display()))
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}, which stays unfinished", self.path.display())
    }
}

/// The header's lines and the blank one that ends them, in exactly `size` bytes.
fn padded(text: String, size: usize) -> String {
    let spaces = " ".repeat(size - text.len() - PADDING_KEY.len() - 2);
    text + PADDING_KEY + &spaces + "\n\n"
}
