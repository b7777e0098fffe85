//! Imports go one way, as `docs/architecture.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use docket_e2e::checkout;
use regex::Regex;

/// Each module's path under `src`, such as `card/page`, and the modules that it uses.
type Imports = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

const TEST_LOG: [&str; 6] = ["model", "clean", "languages", "readers", "wrappers", "read"];
#[rustfmt::skip]
const GATE: [&str; 13] = [
    "side", "finding", "noise", "align", "patch", "checks", "verdict", "replay", "since", "render", "hook", "flags", "gate",
];

#[test]
fn the_modules_that_read_a_log_use_only_earlier_ones() {
    assert_order(&between_children(&imports("crates/docket-core"), "testlog"), &TEST_LOG);
}

#[test]
fn the_gates_modules_use_only_earlier_ones() {
    let mut imports = between_children(&imports("tools/replay-gate"), "");
    imports.retain(|module, _| !["lib", "main"].map(Path::new).contains(&module.as_path()));
    assert_order(&imports, &GATE);
}

#[test]
fn no_reader_imports_another() {
    let shared = ["report", "runs"].map(Path::new);
    let readers = between_children(&imports("crates/docket-core"), "testlog/readers");
    assert!(readers[Path::new("trx")].contains(Path::new("report")), "no imports were found");
    for (reader, used) in readers {
        assert!(used.iter().all(|used| shared.contains(&used.as_path())), "{reader:?} uses {used:?}");
    }
}

#[test]
fn docket_lint_has_no_cycles() {
    let files = imports("tools/docket-lint");
    let modules = between_children(&files, "");
    assert!(modules[Path::new("docket")].contains(Path::new("rule")), "no imports were found");
    assert!(!modules[Path::new("docket")].contains(Path::new("card")));
    assert!(!modules[Path::new("card")].contains(Path::new("docket")));
    assert_eq!(in_cycles(modules), Imports::new());
    assert_eq!(in_cycles(files), Imports::new());
}

#[test]
fn a_cycle_is_found() {
    let sources =
        [("a", "use b::Thing;"), ("a/b", "use super::{Other, c};"), ("a/c", "use crate::d;"), ("d", "")];
    let sources = sources.map(|(module, code)| (module.into(), code.into())).into();
    assert_eq!(in_cycles(imports_of(&sources)).into_keys().collect::<Vec<_>>(), ["a", "a/b"].map(Path::new));
}

fn assert_order(imports: &Imports, order: &[&str]) {
    let rank = |module: &Path| {
        order
            .iter()
            .position(|name| module == *name)
            .unwrap_or_else(|| panic!("{module:?} has no place in the order"))
    };
    assert!(imports.values().any(|used| !used.is_empty()), "no imports were found");
    for (module, used) in imports {
        let later: Vec<_> = used.iter().filter(|used| rank(used) > rank(module)).collect();
        assert!(later.is_empty(), "{module:?} uses {later:?}");
    }
}

/// Merges each child of the module `parent` with its submodules, and keeps the imports between those children.
fn between_children(imports: &Imports, parent: &str) -> Imports {
    let child = |module: &PathBuf| module.strip_prefix(parent).ok()?.iter().next().map(PathBuf::from);
    let mut merged = Imports::new();
    for (module, used) in imports {
        let Some(module) = child(module) else { continue };
        let others: Vec<_> = used.iter().filter_map(child).filter(|used| *used != module).collect();
        merged.entry(module).or_default().extend(others);
    }
    merged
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

fn imports(package: &str) -> Imports {
    let mut sources = BTreeMap::new();
    read_modules(&checkout().join(package).join("src"), Path::new(""), &mut sources);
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
