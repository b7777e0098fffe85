//! Indenting added lines as the file does, where a reply has shifted its code or turned tabs into spaces.

use std::collections::HashMap;

use super::change::indentation;

/// How the reply's indentation maps to the file's, as the lines that they share show it.
pub struct Indents<'a>(HashMap<&'a str, &'a str>);

impl<'a> Indents<'a> {
    /// `None` if one indentation in the reply stands for two in the file.
    pub fn learn(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        let mut map = HashMap::new();
        let mut pairs = pairs.filter(|(reply, _)| !reply.trim().is_empty());
        pairs
            .all(|(reply, file)| {
                *map.entry(indentation(reply)).or_insert(indentation(file)) == indentation(file)
            })
            .then_some(Self(map))
    }

    /// `None` if the line is at a new depth, and the known ones are not all shifted alike.
    pub fn translate(&self, line: &str) -> Option<String> {
        let (indent, text) = line.split_at(indentation(line).len());
        if text.is_empty() || self.0.iter().all(|(reply, file)| reply == file) {
            return Some(line.into());
        }
        if let Some(known) = self.0.get(indent) {
            return Some(format!("{known}{text}"));
        }
        let mut shifted = self.0.iter().map(|(reply, file)| match file.strip_suffix(reply) {
            Some(gained) => Some(format!("{gained}{line}")),
            None => line.strip_prefix(reply.strip_suffix(file)?).map(str::to_owned),
        });
        let first = shifted.next()??;
        shifted.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }
}
