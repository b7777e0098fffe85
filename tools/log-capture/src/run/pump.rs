//! Moving the command's output through the masker to the log and the mirror.

use std::io::{ErrorKind, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use docket_cli::{Context, Result};
use docket_core::secrets::Masker;

use super::delivery::Delivery;
use crate::platform;

/// Small enough to stay in the processor's cache from reading to masking.
const PIECE: usize = 256 * 1024;
/// A silence this long means that an unfinished line is a prompt or a progress mark, and should be seen.
const PAUSE: Duration = Duration::from_millis(100);
/// Once the command has ended, how long what it started may be silent, and how long it may go on at all.
const GRACE: Duration = Duration::from_secs(1);
const GRACE_CAP: Duration = Duration::from_secs(5);

pub struct Pump<S> {
    masker: Option<Masker>,
    mirror: bool,
    store: S,
}

/// A pump that is running.
struct Flow<'a> {
    masker: Option<Masker>,
    ready: Vec<u8>,
    delivery: &'a mut Delivery,
}

pub struct Pumped {
    /// The output had not reached its end when we gave up on it.
    pub is_held_open: bool,
    pub redactions: Option<u64>,
}

impl<S: FnMut(&[u8]) -> Result<()> + Send> Pump<S> {
    pub fn new(masker: Option<Masker>, mirror: bool, store: S) -> Self {
        Self { masker, mirror, store }
    }

    /// Reads to the end of `output`, or for a grace after `link` closes, which says that the command has ended.
    pub fn drain(self, output: PipeReader, link: UnixStream) -> Result<Pumped> {
        self.run(|flow| flow.drain(output, &link))
    }

    /// Passes on `only`, for a command that never started.
    pub fn finish(self, only: &[u8]) -> Result<Pumped> {
        self.run(|flow| flow.finish(only))
    }

    fn run(self, work: impl FnOnce(Flow<'_>) -> Result<Pumped>) -> Result<Pumped> {
        let Self { masker, mirror, store } = self;
        Delivery::during(store, mirror, |delivery| work(Flow { masker, ready: Vec::new(), delivery }))
    }
}

impl Flow<'_> {
    fn drain(mut self, mut output: PipeReader, link: &UnixStream) -> Result<Pumped> {
        let mut buffer = vec![0; PIECE];
        platform::widen(&output);
        let (mut ended, mut last_heard, mut has_paused) = (None::<Instant>, Instant::now(), true);
        loop {
            let give_up = ended.map(|ended| (last_heard.max(ended) + GRACE).min(ended + GRACE_CAP));
            let deadline = (!has_paused).then(|| last_heard + PAUSE).or(give_up);
            let [has_output, has_ended] =
                platform::wait_for([Some(output.as_fd()), ended.is_none().then(|| link.as_fd())], deadline);
            if has_output {
                if self.pass_on(&mut output, &mut buffer)? == 0 {
                    return self.finish(b"");
                }
                (last_heard, has_paused) = (Instant::now(), false);
            } else if !has_paused && last_heard.elapsed() >= PAUSE {
                has_paused = true;
                self.masker.iter_mut().for_each(|masker| masker.pause(&mut self.ready));
                self.delivery.send(&mut self.ready)?;
                // A full disk must stop a command that has gone quiet, too.
                self.delivery.flush()?;
            }
            if has_ended {
                // All that the command itself wrote is in the pipe by now, however slow the mirror is.
                let mut owed = rustix::io::ioctl_fionread(&output).unwrap_or(0);
                while owed > 0 {
                    owed = owed.saturating_sub(self.pass_on(&mut output, &mut buffer)?.max(1) as u64);
                }
                ended = Some(Instant::now());
            }
            if ended
                .is_some_and(|ended| ended.elapsed() >= GRACE_CAP || last_heard.max(ended).elapsed() >= GRACE)
            {
                return Ok(Pumped { is_held_open: true, ..self.finish(b"")? });
            }
        }
    }

    fn finish(mut self, last: &[u8]) -> Result<Pumped> {
        match &mut self.masker {
            Some(masker) => masker.finish(last, &mut self.ready),
            None => self.ready.extend(last),
        }
        self.delivery.send(&mut self.ready)?;
        Ok(Pumped { is_held_open: false, redactions: self.masker.as_ref().map(Masker::redactions) })
    }

    /// Reads once, and says how much there was.
    fn pass_on(&mut self, output: &mut PipeReader, buffer: &mut [u8]) -> Result<usize> {
        let length = loop {
            match output.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result.context(|| "cannot read the command's output".into())?,
            }
        };
        match &mut self.masker {
            Some(masker) => masker.push(&buffer[..length], &mut self.ready),
            None => self.ready.extend_from_slice(&buffer[..length]),
        }
        self.delivery.send(&mut self.ready).map(|()| length)
    }
}
