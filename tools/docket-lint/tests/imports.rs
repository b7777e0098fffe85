//! Imports go one way, between files and between the top-level modules.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Each module's path under `src`, such as `card/page`, and the modules that it uses.
type Imports = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

#[test]
fn no_files_import_each_other() {
    assert_eq!(in_cycles(imports()), Imports::new());
}

#[test]
fn no_top_level_modules_import_each_other() {
    let top = |module: &Path| module.iter().take(1).collect::<PathBuf>();
    let mut merged = Imports::new();
    for (module, used) in imports() {
        let others = used.iter().map(|used| top(used)).filter(|used| *used != top(&module));
        merged.entry(top(&module)).or_default().extend(others);
    }
    assert!(merged[Path::new("docket")].contains(Path::new("rule")), "no imports were found");
    assert!(!merged[Path::new("docket")].contains(Path::new("card")));
    assert!(!merged[Path::new("card")].contains(Path::new("docket")));
    assert_eq!(in_cycles(merged), Imports::new());
}

#[test]
fn a_cycle_is_found() {
    let sources =
        [("a", "use b::Thing;"), ("a/b", "use super::{Other, c};"), ("a/c", "use crate::d;"), ("d", "")];
    let sources = sources.map(|(module, code)| (module.into(), code.into())).into();
    assert_eq!(in_cycles(imports_of(&sources)).into_keys().collect::<Vec<_>>(), ["a", "a/b"].map(Path::new));
}

/// Strips modules that use nothing, or that nothing uses, until only the cycles are left.
fn in_cycles(mut imports: Imports) -> Imports {
    loop {
        let before = imports.clone();
        imports.retain(|module, used| {
            used.retain(|used| before.contains_key(used));
            !used.is_empty() && before.values().any(|used| used.contains(module))
        });
        if imports == before {
            return imports;
        }
    }
}

fn imports() -> Imports {
    let mut sources = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Path::new(""), &mut sources);
    imports_of(&sources)
}

/// Reads the code of each module in a directory, without its unit tests.
fn read_modules(directory: &Path, parent: &Path, sources: &mut BTreeMap<PathBuf, String>) {
    for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap();
        if path.is_dir() {
            read_modules(&path, &parent.join(name), sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") && name != "tests" {
            let module = if name == "mod" { parent.into() } else { parent.join(name) };
            let code = fs::read_to_string(&path).unwrap();
            sources.insert(module, code.split("#[cfg(test)]\nmod tests {").next().unwrap().into());
        }
    }
}

fn imports_of(sources: &BTreeMap<PathBuf, String>) -> Imports {
    let paths = Regex::new(r"((?:\w+::)+)(\w+|\*|\{[^}]*\})").unwrap();
    let used_by = |module: &Path, code: &str| {
        let mut used = BTreeSet::new();
        for (_, [prefix, names]) in paths.captures_iter(code).map(|path| path.extract()) {
            for name in names.trim_matches(['{', '}']).split(',').map(str::trim).filter(|it| !it.is_empty()) {
                let path = resolve(module, &format!("{prefix}{name}"));
                used.extend(path.ancestors().find(|path| sources.contains_key(*path)).map(PathBuf::from));
            }
        }
        used.remove(module);
        used
    };
    sources.iter().map(|(module, code)| (module.clone(), used_by(module, code))).collect()
}

/// Makes a Rust path that is written in `module` start from the crate's root.
fn resolve(module: &Path, path: &str) -> PathBuf {
    path.split("::").fold(module.into(), |resolved: PathBuf, segment| match segment {
        "crate" => PathBuf::new(),
        "super" => resolved.parent().unwrap().into(),
        name => resolved.join(name),
    })
}
