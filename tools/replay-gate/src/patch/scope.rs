//! What the user said about the patch's files, with `--allow` and `--accept`.

use docket_cli::{Context, Error, Result};
use docket_core::shell;
use docket_core::testlog::Name;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::ChangedFile;
use crate::finding::{Findings, Verdict};

/// The `--allow` globs.
pub struct Allowed {
    literals: Vec<String>,
    globs: GlobSet,
}

impl Allowed {
    pub fn new(globs: &[String]) -> Result<Self> {
        let literals: Vec<_> = globs.iter().map(|glob| glob.trim_start_matches("./").to_owned()).collect();
        let mut set = GlobSetBuilder::new();
        for literal in &literals {
            match GlobBuilder::new(literal).literal_separator(true).build() {
                Ok(glob) => _ = set.add(glob),
                // Without a wildcard it can still be a literal path, such as `app/[id.tsx`.
                Err(_) if !literal.contains('*') => {}
                Err(error) => {
                    return Err(Error::new(format!("--allow '{literal}' is not a glob: {}", error.kind())));
                }
            }
        }
        Ok(Self { globs: set.build().context(|| "cannot use the --allow globs".into())?, literals })
    }

    pub fn is_given(&self) -> bool {
        !self.literals.is_empty()
    }

    /// Whether `path` was given as it stands, and not by a wildcard.
    pub fn names(&self, path: &str) -> bool {
        self.literals.iter().any(|literal| literal == path)
    }

    fn covers(&self, path: &str) -> bool {
        let is_in_folder = |folder: &String| {
            path.strip_prefix(folder.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'))
        };
        !self.is_given()
            || self.names(path)
            || self.literals.iter().any(is_in_folder)
            || self.globs.is_match(path)
    }

    /// Refuses each of `files` that no glob covers.
    pub fn check<'a>(&self, files: impl IntoIterator<Item = &'a ChangedFile>) -> Findings {
        let mut findings = Findings::default();
        let outside: Vec<_> = files.into_iter().filter(|file| !self.covers(&file.name)).collect();
        let hint =
            format!("if that is meant, add {}", flags("--allow", outside.iter().map(|file| &*file.name)));
        for file in outside {
            let text = format!("{} was {}, and no --allow covers it", file.name, file.past_tense());
            findings.refuse(Verdict::OutOfScope, text).place(&file.name, None);
        }
        findings.with_hint(hint)
    }
}

/// The files and tests that a person signed for with `--accept`.
#[derive(Default)]
pub struct Accepted(pub Vec<String>);

impl Accepted {
    pub fn has_file(&self, path: &str) -> bool {
        self.0.iter().any(|accepted| accepted.trim_start_matches("./") == path)
    }

    pub fn has_test(&self, name: &Name) -> bool {
        self.0.iter().any(|accepted| name.as_str() == accepted || name.is_covered_by(accepted))
    }

    /// The flags that would sign for `names`.
    pub fn flags_for<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
        flags("--accept", names)
    }
}

/// `flag` with each of the first values, as a shell would take them. The refusal that remains names the next ones.
fn flags<'a>(flag: &str, values: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 20;
    let mut distinct = Vec::new();
    for value in values {
        if distinct.len() < MOST && !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    shell::join(distinct.into_iter().flat_map(|value| [flag, value]))
}

#[cfg(test)]
mod tests {
    use super::Allowed;

    #[test]
    fn globs_match_whole_paths_from_the_root() {
        for (glob, path, covers) in [
            ("src/**", "src/a/b.py", true),
            ("src/**", "src/.hidden", true),
            ("src/**", "other/src/b.py", false),
            ("./src/", "src/b.py", true),
            ("src", "src2/b.py", false),
            ("src/*.py", "src/a/b.py", false),
            ("**/*.py", "b.py", true),
            ("src/*.{js,ts}", "src/a.ts", true),
            ("src/*.{js,ts}", "src/a.py", false),
            ("app/[id].tsx", "app/[id].tsx", true),
            ("app/[id.tsx", "app/[id.tsx", true),
        ] {
            assert_eq!(Allowed::new(&[glob.into()]).unwrap().covers(path), covers, "{glob} and {path}");
        }
    }
}
