//! Whether two absolute paths are the same place in two checkouts, or in two temporary folders.

use docket_core::testlog::CUT;

/// Where people and CI systems keep checkouts. Elsewhere, a path may be a URL's or the system's.
const HOMES: &[&str] = &[
    "home",
    "Users",
    "root",
    "srv",
    "opt",
    "mnt",
    "media",
    "builds",
    "build",
    "workspace",
    "workspaces",
    "work",
    "github",
    "__w",
    "app",
    "src",
    "code",
    "repo",
    "project",
    "runner",
    "ci",
    "drone",
    "scratch",
    "checkout",
    "go",
    "nix",
];

pub(super) fn same_place(left: &str, right: &str, folders: Option<[&str; 2]>, is_asserted: bool) -> bool {
    if let Some([Some(left), Some(right)]) =
        folders.map(|[first, second]| [within(left, first), within(right, second)])
    {
        return left == right;
    }
    if left.contains(CUT) || right.contains(CUT) {
        return same_ends(left, right);
    }
    let (mut left, mut right) = (Path::new(left), Path::new(right));
    if left.in_a_ci_checkout().is_some_and(|names| Some(names) == right.in_a_ci_checkout()) {
        return true;
    }
    // A made-up folder can have a `tmp` of its own, as shunit2's has.
    if is_asserted && [&left, &right].iter().all(|path| path.ends_in_an_inner_temporary()) {
        (_, _) = (left.names.pop(), right.names.pop());
    }
    match (left.in_temporary(), right.in_temporary()) {
        (Some(left), Some(right)) => same_temporary(left, right, is_asserted),
        _ => same_in_checkouts(&left, &right, is_asserted),
    }
}

fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder).filter(|rest| folder.len() > 1 && (rest.is_empty() || rest.starts_with('/')))
}

/// A path that the runner cut short can be judged only by its last name.
fn same_ends(left: &str, right: &str) -> bool {
    let [left, right] = [left, right].map(|path| path.rsplit([CUT, '/']).next().unwrap_or(path));
    left.ends_with(right) || right.ends_with(left)
}

struct Path<'a> {
    names: Vec<&'a str>,
}

impl<'a> Path<'a> {
    fn new(text: &'a str) -> Self {
        // A path can end a sentence.
        Self {
            names: text.trim_end_matches('.').split(['/', '\\']).filter(|name| !name.is_empty()).collect(),
        }
    }

    /// The names below the temporary folder.
    fn in_temporary(&self) -> Option<&[&'a str]> {
        // With a fresh TMPDIR inside another temporary folder, it is the inner one that counts.
        Some(&self.names[self.names.iter().rposition(is_temporary)? + 1..])
    }

    /// The names below a checkout that a CI system made, which it names after the owner, the branch or the job.
    fn in_a_ci_checkout(&self) -> Option<&[&'a str]> {
        match &self.names[..] {
            ["home", "circleci", "project" | "repo" | "app", names @ ..]
            | ["home", "travis", "build", _, _, names @ ..]
            | ["home", "jenkins", "agent", "workspace", _, names @ ..]
            | ["var", "lib", "jenkins", "workspace", _, names @ ..]
            | ["var", "jenkins_home", "workspace", _, names @ ..] => Some(names),
            _ => None,
        }
    }

    fn ends_in_an_inner_temporary(&self) -> bool {
        self.names
            .split_last()
            .is_some_and(|(last, above)| is_temporary(last) && above.iter().any(is_temporary))
    }

    fn is_in_a_home(&self) -> bool {
        matches!(
            self.names[..],
            ["var", "lib", "jenkins" | "buildkite-agent", ..] | ["var", "jenkins_home", ..]
        ) || matches!(self.names[..], ["usr", "src" | "lib" | "local", ..])
            || self.in_temporary().is_some()
            || self.names.first().is_some_and(|first| HOMES.contains(first) || first.ends_with(':'))
    }

    /// Whether the path is short enough to be a checkout's root: `/home/dev/shop`, `/home/dev/src/shop`, `/workspace`.
    fn may_be_a_checkout(&self) -> bool {
        match self.names[..] {
            ["home" | "Users", _, folder, _] => {
                ["src", "work", "code", "projects", "dev", "git", "repos"].contains(&folder)
            }
            ["home" | "Users", _, _] | ["home", "runner", "work", _, _] | ["root" | "tmp", _] => true,
            ["builds" | "__w", _, _] | ["workspace" | "app" | "src" | "code"] => true,
            _ => false,
        }
    }

    fn is_a_file(&self) -> bool {
        self.names.last().is_some_and(|name| name.trim_start_matches('.').contains('.'))
    }
}

fn is_temporary(name: &&str) -> bool {
    ["tmp", "temp", "Temp", "_temp", "T"].contains(name)
}

fn same_in_checkouts(left: &Path<'_>, right: &Path<'_>, is_asserted: bool) -> bool {
    let shared_start = left.names.iter().zip(&right.names).take_while(|(left, right)| left == right).count();
    let shared_end = left
        .names
        .iter()
        .rev()
        .zip(right.names.iter().rev())
        .take_while(|(left, right)| left == right)
        .count();
    if shared_start == left.names.len().min(right.names.len()) {
        return left.names.len() == right.names.len();
    }
    if !left.is_in_a_home() && !right.is_in_a_home() {
        return shared_start == 0 && shared_end >= 2 && left.is_a_file();
    }
    let is_the_systems =
        |path: &Path<'_>| matches!(path.names[..], ["etc" | "usr", ..]) && !path.is_in_a_home();
    if is_asserted && (is_the_systems(left) || is_the_systems(right)) {
        return false;
    }
    // An asserted `/app/users/list` is not `/app/orders/list`. Only a home folder is apt to be named by a word.
    let is_below_a_home = matches!(left.names[..], ["home" | "Users", _, _, _, ..]) && shared_start == 1;
    let parts_at_a_word = [left, right].iter().all(|path| is_word(path.names[shared_start]));
    if is_asserted
        && shared_start > 0
        && left.names.len() == right.names.len()
        && parts_at_a_word
        && !is_below_a_home
    {
        return false;
    }
    // Two paths that start with the same checkout and then part are two places in it.
    let prefix = Path { names: left.names[..shared_start].into() };
    let parts_at_a_number =
        [left, right].iter().all(|path| path.names[shared_start].contains(char::is_numeric));
    let is_one_checkout = (shared_start >= 3 || prefix.may_be_a_checkout()) && !parts_at_a_number;
    if shared_end > 0 {
        let parent = |path: &Path<'_>| Path { names: path.names[..=shared_start].into() }.may_be_a_checkout();
        return !is_one_checkout || (parent(left) && parent(right));
    }
    let are_folders = !left.is_a_file() && !right.is_a_file() && left.is_in_a_home() && right.is_in_a_home();
    are_folders
        && !is_asserted
        && (left.may_be_a_checkout()
            || right.may_be_a_checkout()
            || parts_at_a_number && !is_leaf(left, shared_start))
}

fn is_leaf(path: &Path<'_>, index: usize) -> bool {
    index + 1 == path.names.len()
}

/// Folders below the temporary one are made up for the run. So is a name directly in it, if it looks random.
fn same_temporary(left: &[&str], right: &[&str], is_asserted: bool) -> bool {
    match (left, right) {
        ([], []) => !is_asserted,
        _ if part_inside_a_project(left, right) => false,
        // Nothing makes up a folder's name from a plain word.
        ([.., left, _], [.., right, _])
            if is_asserted && left != right && is_word(left) && is_word(right) =>
        {
            false
        }
        ([.., left], [.., right]) if left == right => true,
        ([left], [right]) => differ_at_random(left, right),
        ([.., left], [.., right]) if left.trim_start_matches('.').starts_with("tmp") || ends_in_hex(left) => {
            differ_at_random(left, right)
        }
        ([.., left], [.., right]) if fill_one_template(left, right) => true,
        _ => false,
    }
}

/// A checkout can be in the temporary folder. Two paths that enter its `src` together and then part are two places.
fn part_inside_a_project(left: &[&str], right: &[&str]) -> bool {
    const FOLDERS: [&str; 8] =
        ["src", "test", "tests", "spec", "vendor", "node_modules", "fixtures", "testdata"];
    let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    let is_chosen = |names: &[&str]| {
        names
            .get(shared)
            .is_some_and(|name| is_word(&name.replace(['-', '_'], "")) && shared + 1 < names.len())
    };
    left[..shared].iter().skip(1).any(|name| FOLDERS.contains(name)) && is_chosen(left) && is_chosen(right)
}

fn ends_in_hex(name: &str) -> bool {
    let digits = &name[name.trim_end_matches(|it: char| it.is_ascii_hexdigit()).len()..];
    digits.len() >= 10 && digits.contains(char::is_alphabetic) && digits.contains(char::is_numeric)
}

/// `mkstemp` and its like end a name with six letters and digits of either case.
fn fill_one_template(left: &str, right: &str) -> bool {
    let start = left.len().saturating_sub(6);
    let Some((left, right)) = left.split_at_checked(start).zip(right.split_at_checked(start)) else {
        return false;
    };
    let is_filled = |end: &str| end.len() == 6 && end.bytes().all(|it| it.is_ascii_alphanumeric());
    let differences = left.1.bytes().zip(right.1.bytes()).filter(|(left, right)| left != right).count();
    let capitals = [left.1, right.1].concat().matches(char::is_uppercase).count();
    left.0 == right.0 && is_filled(left.1) && is_filled(right.1) && differences > 4 && capitals > 2
}

fn is_word(name: &str) -> bool {
    name.len() > 2 && name.bytes().all(|it| it.is_ascii_lowercase()) && !name.starts_with("tmp")
}

fn differ_at_random(left: &str, right: &str) -> bool {
    let words = |name| str::split(name, ['-', '.']).collect::<Vec<_>>();
    let is_random = |word: &str| {
        let is_mixed_case = word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
        let digits = word.matches(char::is_numeric).count();
        (digits == word.len() && digits >= 3)
            || (word.len() >= 6 && (digits > 0 || is_mixed_case || word.starts_with("tmp")))
    };
    // `data1.csv` and `data2.csv` are two files, though each has a digit.
    let differ_widely = |left: &str, right: &str| {
        let shared = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
        left.len().max(right.len()) - shared > 2
            || left[left.floor_char_boundary(shared.saturating_sub(2))..]
                .bytes()
                .all(|it| it.is_ascii_digit())
    };
    let (left, right) = (words(left), words(right));
    left.len() == right.len()
        && left.iter().zip(&right).all(|(left, right)| {
            left == right || ((is_random(left) || is_random(right)) && differ_widely(left, right))
        })
}
