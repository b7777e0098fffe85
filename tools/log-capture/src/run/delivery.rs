//! Handing masked output to the log and the mirror, on a thread of its own.
//!
//! Writing and hashing a piece takes about as long as reading and masking it, so the two halves overlap.

use std::io::{self, Write};
use std::mem;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use docket_cli::{Context, Result};

const PIECES_IN_FLIGHT: usize = 4;

pub struct Delivery {
    pieces: Sender<Vec<u8>>,
    /// Each piece comes back empty, to be filled again, unless it could not be stored.
    returned: Receiver<Result<Vec<u8>>>,
    in_flight: usize,
}

impl Delivery {
    /// Calls `produce`, and returns once all that it sent has been delivered.
    pub fn during<T>(
        mut store: impl FnMut(&[u8]) -> Result<()> + Send,
        mut mirror: bool,
        produce: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let ((pieces, waiting), (give_back, returned)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let deliver = move || {
            for mut piece in waiting {
                // The log comes first, since the mirror can stall.
                if let Err(error) = store(&piece) {
                    let _ = give_back.send(Err(error));
                    return;
                }
                // Losing the audience is no reason to lose the evidence.
                mirror = mirror && io::stderr().write_all(&piece).is_ok();
                piece.clear();
                let _ = give_back.send(Ok(piece));
            }
        };
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, deliver).context(|| "cannot start a thread".into())?;
            let mut delivery = Self { pieces, returned, in_flight: 0 };
            let result = produce(&mut delivery)?;
            delivery.flush().map(|()| result)
        })
    }

    /// Takes what is in `piece`, and leaves it empty. An error is that of an earlier piece.
    pub fn send(&mut self, piece: &mut Vec<u8>) -> Result<()> {
        if piece.is_empty() {
            return Ok(());
        }
        let spare = if self.in_flight == PIECES_IN_FLIGHT { self.wait_for_one()? } else { Vec::new() };
        // If the thread has stopped, its error is already waiting for us.
        let _ = self.pieces.send(mem::replace(piece, spare));
        self.in_flight += 1;
        Ok(())
    }

    /// Waits until all that was sent has been delivered.
    pub fn flush(&mut self) -> Result<()> {
        (0..self.in_flight).try_for_each(|_| self.wait_for_one().map(drop))
    }

    fn wait_for_one(&mut self) -> Result<Vec<u8>> {
        self.in_flight -= 1;
        self.returned.recv().context(|| "cannot store the command's output".into())?
    }
}
