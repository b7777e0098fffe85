//! A report in XML, or several of one kind in a row.

use super::{Progress, Report};
use crate::testlog::Run;
use crate::testlog::clean::Cue;
use crate::testlog::languages::xml::{Event, Scanner};

/// Gives meaning to the elements of one kind of report. An error completes the sentence "its XML ...".
pub(crate) trait Elements {
    /// The names that its outermost element can have.
    const ROOTS: &[&str];
    /// How its first line looks.
    const CUES: &[Cue];

    fn read(&mut self, event: Event<'_>) -> Result<(), String>;

    fn into_run(self) -> Run;
}

#[derive(Default)]
pub(crate) struct Xml<E> {
    scanner: Scanner,
    elements: E,
    has_root: bool,
    /// Why reading stopped. Before the first root, it only means that the output is something else.
    fault: Option<String>,
}

impl<E: Elements> Report for Xml<E> {
    fn cues(&self) -> &'static [Cue] {
        E::CUES
    }

    fn feed(&mut self, piece: &[u8], on_other: &mut dyn FnMut(&[u8])) {
        if self.fault.is_some() {
            return;
        }
        let mut on_event = |event: Event<'_>| match event {
            Event::Stray(text) if self.has_root => {
                on_other(text);
                Ok(())
            }
            // `]>` closes a DOCTYPE.
            Event::Stray(text) if text.iter().all(|byte| b" \t\r\n]>".contains(byte)) => Ok(()),
            Event::Stray(_) => Err("does not start the output".into()),
            Event::Start(tag) if tag.is_root && !E::ROOTS.contains(&tag.name) => {
                Err(format!("has <{}> outside <{}>", tag.name, E::ROOTS[0]))
            }
            event => {
                self.has_root = true;
                self.elements.read(event)
            }
        };
        self.fault = self.scanner.feed(piece, &mut on_event).err();
    }

    fn progress(&self) -> Progress {
        match (self.has_root, &self.fault) {
            (false, None) => Progress::Undecided,
            (false, Some(_)) => Progress::Foreign,
            (true, None) if !self.scanner.is_whole() => Progress::Open,
            (true, _) => Progress::Over,
        }
    }

    fn finish(self: Box<Self>) -> Result<Run, String> {
        match self.fault.or_else(|| (!self.scanner.is_whole()).then(|| "is cut off".into())) {
            Some(fault) => Err(format!("its XML {fault} at line {}", self.scanner.line())),
            None => Ok(self.elements.into_run()),
        }
    }
}
