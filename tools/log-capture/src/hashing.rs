//! Hashing the output, on a second core once there is enough of it.

use std::mem;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use docket_core::digest::{Hasher, Sha256};

/// A piece this large means that the command prints faster than one core can store.
const FLOOD: usize = 64 * 1024;
const PIECES_IN_FLIGHT: usize = 8;

#[derive(Default)]
pub struct Hashing {
    hasher: Hasher,
    worker: Option<Worker>,
}

struct Worker {
    full: SyncSender<Vec<u8>>,
    spent: Receiver<Vec<u8>>,
    thread: JoinHandle<Hasher>,
}

impl Hashing {
    /// Hashes `piece`, and may leave another buffer in its place rather than copy it.
    pub fn take(&mut self, piece: &mut Vec<u8>) {
        if self.worker.is_none() && piece.len() >= FLOOD {
            self.worker = Worker::start(self.hasher.clone());
        }
        match &self.worker {
            Some(worker) => {
                let spare = worker.spent.try_recv().unwrap_or_default();
                worker.full.send(mem::replace(piece, spare)).expect("the worker outlives its sender");
            }
            None => self.hasher.update(piece),
        }
    }

    pub fn finish(self) -> Sha256 {
        let Some(Worker { full, thread, .. }) = self.worker else { return self.hasher.finish() };
        drop(full);
        thread.join().expect("hashing does not panic").finish()
    }
}

impl Worker {
    fn start(mut hasher: Hasher) -> Option<Self> {
        let (full, pieces) = mpsc::sync_channel::<Vec<u8>>(PIECES_IN_FLIGHT);
        let (give_back, spent) = mpsc::channel();
        let work = move || {
            for piece in pieces {
                hasher.update(&piece);
                let _ = give_back.send(piece);
            }
            hasher
        };
        Some(Self { full, spent, thread: thread::Builder::new().spawn(work).ok()? })
    }
}
