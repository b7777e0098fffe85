//! Which environment variables hold secrets.

/// Anything shorter turns up in ordinary output.
const SHORTEST: usize = 8;

/// Whether a variable's name says that it is secret, and its value does not say otherwise.
pub fn is_secret_variable(name: &str, value: &[u8]) -> bool {
    const ENDINGS: [&str; 9] = [
        "APIKEY",
        "CREDENTIAL",
        "CREDENTIALS",
        "PASSPHRASE",
        "PASSWD",
        "PASSWORD",
        "SECRET",
        "SECRETS",
        "TOKEN",
    ];
    /// Last words that make a variable say something about a secret, as in `TOKEN_FILE`.
    const ABOUT: [&str; 20] = [
        "ARN", "BACKEND", "COMMAND", "DIR", "ENABLED", "ENDPOINT", "FILE", "HEADER", "HELPER", "HOST", "ID",
        "NAME", "PATH", "PROVIDER", "SOCK", "TYPE", "URI", "URL", "USER", "USERNAME",
    ];
    /// Keys that look things up rather than unlock them.
    const PLAIN_KEYS: [&str; 10] = [
        "CACHE",
        "CONFIG",
        "FOREIGN",
        "PARTITION",
        "PRIMARY",
        "PROJECT",
        "PUB",
        "PUBLIC",
        "PUBLISHABLE",
        "SORT",
    ];
    let name = name.to_ascii_uppercase();
    let words: Vec<&str> = name.split(|character: char| !character.is_ascii_alphanumeric()).collect();
    let says_secret = |(index, word): (usize, &&str)| match *word {
        "KEY" => index > 0 && !words.iter().any(|word| PLAIN_KEYS.contains(word)),
        "PASS" | "PWD" | "PAT" | "AUTH" => index > 0 && index + 1 == words.len(),
        word => ENDINGS.iter().any(|ending| word.ends_with(ending)),
    };
    value.len() >= SHORTEST
        && words.iter().enumerate().any(says_secret)
        && !words.last().is_some_and(|word| ABOUT.contains(word))
        && !is_path(value)
}

/// A Base64 secret can start with a slash too, but does not go on in lower-case words.
fn is_path(value: &[u8]) -> bool {
    let below = [&b"/"[..], b"./", b"../", b"~/"].iter().find_map(|start| value.strip_prefix(*start));
    let top = below.and_then(|below| Some(&below[..memchr::memchr(b'/', below)?]));
    top.is_some_and(|top| {
        top == b"Users" || (top.len() > 2 && top.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'.')))
    })
}

/// What to look for in output to hide `value`: all of it, and each telling line of it, since a
/// program may indent or escape the lines. The braces of a JSON value are not telling.
pub fn values_to_mask(value: &[u8]) -> Vec<Vec<u8>> {
    let value = value.trim_ascii();
    let mut values = vec![value.to_vec()];
    if value.contains(&b'\n') {
        let lines = value.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        values.extend(lines.filter(|line| line.len() >= SHORTEST).map(<[u8]>::to_vec));
    }
    values
}
