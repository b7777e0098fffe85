//! Every value here is made when the test runs, so that no scanner takes this file for a leak.

use fastrand::Rng;

use super::*;

/// `template` with each `{N}` as N random letters and digits; `{Nx}` is hex, `{Nu}` upper and `{Nl}` lower case.
fn generate(template: &str, random: &mut Rng) -> String {
    let mut parts = template.split(['{', '}']);
    let mut text = parts.next().unwrap().to_owned();
    while let (Some(hole), Some(literal)) = (parts.next(), parts.next()) {
        let length: usize = hole.trim_end_matches(char::is_alphabetic).parse().unwrap();
        text.extend((0..length).map(|_| match hole.chars().last() {
            Some('x') => random.digit(16),
            Some('u') => random.uppercase(),
            Some('l') => random.lowercase(),
            _ => random.alphanumeric(),
        }));
        text.push_str(literal);
    }
    text
}

/// The kind, and a template in which `«»` enclose the secret if it is not the whole.
const SECRETS: &[(&str, &str)] = &[
    ("age-key", "AGE-SECRET-KEY-1{58u}"),
    ("anthropic-key", "sk-ant-api03-{40}-{50}_{3}"),
    ("auth-header", "Authorization: Bearer «{32}»"),
    ("auth-header", "'authorization': 'Basic «{14}==»'"),
    ("auth-header", "Proxy-Authorization: «{40x}»"),
    ("aws-access-key", "AKIA{16u}"),
    ("aws-secret-key", "aws_secret_access_key = «{20}/{19}»"),
    ("aws-secret-key", "\"SecretAccessKey\": \"«{20}+{19}»\""),
    ("azure-key", "AccountKey=«{86}==»;"),
    ("azure-key", "{40}/{35}+ASt{6}=="),
    ("azure-key", "{52}JQQJ99{18}AZDO{4}"),
    ("cargo-token", "cio{32}"),
    ("cloudflare-token", "cfut_{40}{8x}"),
    ("digitalocean-token", "dop_v1_{64x}"),
    ("entra-secret", "{3}8Q~{10}.{10}~{12}"),
    ("github-token", "ghp_{36}"),
    ("github-token", "github_pat_{22}_{59}"),
    ("github-token", "ghs_12345_eyJ{33}.{300}-{90}.{86}"),
    ("github-token", "https://«ghp_{36}»:x-oauth-basic@example.com"),
    ("github-token", "Authorization: token «ghp_{36}»"),
    ("gitlab-token", "glpat-{27}.{9}"),
    ("google-api-key", "AIza{20}-{14}"),
    ("huggingface-token", "hf_{34}"),
    ("jwt", "eyJ{17}.eyJ{40}.{43}"),
    ("npm-token", "npm_{36}"),
    ("nuget-key", "oy2{43l}"),
    ("openai-key", "sk-proj-{60}_{70}"),
    ("openai-key", "sk-{48}"),
    ("private-key", "-----BEGIN {3u} PRIVATE KEY-----\n{64}\n{64}\n{6}==\n-----END RSA PRIVATE KEY-----"),
    ("private-key", "-----BEGIN {3u} PRIVATE KEY-----\\n{64}\\n{8}\\n-----END PRIVATE KEY-----"),
    (
        "private-key",
        "-----BEGIN {2u} PRIVATE KEY-----\r\nE   {64}\r\nE   {4}\r\nE   -----END EC PRIVATE KEY-----",
    ),
    ("private-key", "«-----BEGIN {3u} PRIVATE KEY-----\n{64}\n{64}»\nFAILED test_cut\n1 failed"),
    ("pypi-token", "pypi-{90}"),
    ("sendgrid-key", "SG.{22}.{43}"),
    ("sentry-token", "sntrys_{60}=_{43}"),
    ("shopify-token", "shpat_{32x}"),
    ("slack-token", "xoxb-1234567890-1234567890123-{24}"),
    ("slack-webhook", "https://«hooks.slack.com/services/T{8u}/B{10u}/{24}»"),
    ("stripe-key", "sk_live_{24}"),
    ("supabase-key", "sb_secret_{22}_{8}"),
    ("twilio-key", "SK{32x}"),
    ("url-password", "postgres://app:«{6}@#{6}»@db.example.com:5432/app"),
    ("url-password", "redis://:«{12}»@cache"),
    ("vault-token", "hvs.{95}"),
];

const ORDINARY: &[&str] = &[
    "commit {40x} sha256:{64x} {8x}-{4x}-{4x}-{4x}-{12x}",
    "the password is wrong; reset your token",
    "test_highs_and_lows_are_computed_for_every_single_day ghs_are_not_what_this_test_is_all_about",
    "task-{48} npm_config_registry_is_a_long_variable_name hf_hub_download",
    "pk_live_{24} sb_publishable_{30} AIDA{16u} AROA{16u} ASIAN",
    "xoxb-your-token-goes-here ghp_<your token> sk-ant-...",
    "Authorization: Bearer <token>, Authorization: Bearer $API_TOKEN, Authorization: Bearer YOUR_API_TOKEN",
    "Authorization: Bearer undefined; authorization: required for this endpoint",
    "test authorization::tests::rejects_an_expired_session_2 ... ok",
    "https://user:password@example.com https://user:***@example.com https://ci:$TOKEN@example.com",
    "http://localhost:8080/a@b http://localhost:8080?to=a@b ssh://git@example.com:22/x",
    "docker://alpine:3.20@sha256:{64x}",
    "-----BEGIN CERTIFICATE-----\n{64}\n-----END CERTIFICATE-----",
    "expected '-----BEGIN PRIVATE KEY-----' at the start of the file",
    "{10}/cio{32}+{10} eyJ{60}",
];

fn stream(pieces: &[&[u8]], mut masker: Masker) -> String {
    let mut masked = Vec::new();
    pieces.iter().for_each(|piece| masker.push(piece, &mut masked));
    masker.finish(b"", &mut masked);
    String::from_utf8(masked).unwrap()
}

/// Each secret in a line of output, and that line as it should be stored.
fn examples(random: &mut Rng) -> impl Iterator<Item = (String, String)> {
    SECRETS.iter().map(|(kind, template)| {
        let text = generate(template, random);
        let (before, rest) = text.split_once('«').unwrap_or(("", &text));
        let (secret, after) = rest.split_once('»').unwrap_or((rest, ""));
        (format!("got {before}{secret}{after}, é\n"), format!("got {before}[redacted:{kind}]{after}, é\n"))
    })
}

#[test]
fn every_kind_has_an_example() {
    let mut kinds: Vec<_> = SECRETS.iter().map(|(kind, _)| *kind).collect();
    kinds.dedup();
    assert_eq!(kinds, KINDS);
}

#[test]
fn a_secret_split_at_any_byte_is_masked_once_and_for_all() {
    for (text, masked) in examples(&mut Rng::with_seed(1)) {
        assert_eq!(mask(&text), masked);
        assert_eq!(find(masked.as_bytes()), [], "{masked}");
        for at in 0..text.len() {
            let (head, tail) = text.as_bytes().split_at(at);
            assert_eq!(stream(&[head, tail], Masker::default()), masked, "split at {at}");
        }
        assert_eq!(stream(&text.as_bytes().chunks(1).collect::<Vec<_>>(), Masker::default()), masked);
    }
}

#[test]
fn ordinary_text_is_untouched() {
    let mut random = Rng::with_seed(2);
    for template in ORDINARY {
        let text = generate(template, &mut random);
        assert_eq!(mask(&text), text);
        assert_eq!(stream(&text.as_bytes().chunks(1).collect::<Vec<_>>(), Masker::default()), text);
    }
}

#[test]
fn output_with_no_secret_is_copied_byte_for_byte() {
    let mut random = Rng::with_seed(3);
    let markers: Vec<_> = shapes::SHAPES.iter().flat_map(|shape| shape.markers).collect();
    let mut text = Vec::new();
    for _ in 0..20_000 {
        let marker = random.choice(&markers).unwrap().as_bytes();
        text.extend(&marker[..random.usize(..=marker.len())]);
        text.extend((0..random.usize(..8)).map(|_| random.u8(..)));
        text.push(b'\n');
    }
    let (mut masker, mut masked, mut rest) = (Masker::default(), Vec::new(), &text[..]);
    while !rest.is_empty() {
        masker.push(rest.split_off(..random.usize(..300).min(rest.len())).unwrap(), &mut masked);
        if random.bool() {
            masker.pause(&mut masked);
        }
    }
    masker.finish(b"", &mut masked);
    assert!(masked == text);
}

#[test]
fn secrets_that_touch_and_overlap_are_masked_alike_however_they_arrive() {
    let mut random = Rng::with_seed(4);
    for _ in 0..300 {
        let mut text = String::new();
        for _ in 0..6 {
            text += &generate(random.choice(SECRETS).unwrap().1, &mut random).replace(['«', '»'], "");
            text += random.choice(["", "", " ", ".", "\n", "="]).unwrap();
        }
        let start = random.usize(..text.len() - 20);
        let masker = || Masker::with_values([text.as_bytes()[start..start + 20].to_vec()]);
        let pieces: Vec<_> = text.as_bytes().chunks(random.usize(1..90)).collect();
        assert_eq!(stream(&pieces, masker()), stream(&[text.as_bytes()], masker()), "{text}");
    }
}

#[test]
fn a_token_of_any_length_leaves_no_tail() {
    let text = generate("a ghp_{200000} b", &mut Rng::with_seed(5));
    let pieces: Vec<_> = text.as_bytes().chunks(5000).collect();
    assert_eq!(stream(&pieces, Masker::default()), "a [redacted:github-token] b");
    assert_eq!(find(text.as_bytes()), [Found { kind: "github-token", range: 2..text.len() - 2 }]);
}

#[test]
fn escapes_and_colours_do_not_hide_a_token() {
    for before in ["\\n", "%3D", "\x1b[32m", "KEY_"] {
        let text = generate(&format!("{before}npm_{{36}}."), &mut Rng::with_seed(6));
        assert_eq!(mask(&text), format!("{before}[redacted:npm-token]."));
    }
}

#[test]
fn a_pause_lets_a_prompt_through_but_not_the_start_of_a_secret() {
    for (text, shown) in
        [("Continue", "Continue"), ("....F", "....F"), ("is ghp_Ab", "is "), ("is corr", "is ")]
    {
        let (mut masker, mut masked) = (Masker::with_values([b"correct horse".to_vec()]), Vec::new());
        masker.push(text.as_bytes(), &mut masked);
        masker.pause(&mut masked);
        assert_eq!(str::from_utf8(&masked), Ok(shown));
    }
}

#[test]
fn a_census_gives_kinds_and_lines() {
    let template =
        "a\n-----BEGIN {3u} PRIVATE KEY-----\n{64}\n-----END RSA PRIVATE KEY-----\nnpm_{36}\nnpm_{36}";
    let mut census = Census::default();
    generate(template, &mut Rng::with_seed(7)).as_bytes().chunks(7).for_each(|piece| census.push(piece));
    let sighting = |kind, line, count| Sighting { kind, line, count };
    assert_eq!(census.finish(), [sighting("private-key", 2, 1), sighting("npm-token", 5, 2)]);
}

#[test]
fn names_say_which_variables_are_secret() {
    for name in ["GITHUB_TOKEN", "PGPASSWORD", "db_pass", "STRIPE_API_KEY", "SECRET_KEY_BASE", "MYSQL_PWD"] {
        assert!(is_secret_variable(name, b"12345678"), "{name}");
        assert!(
            !is_secret_variable(name, b"1234567") && !is_secret_variable(name, b"/run/secrets/a"),
            "{name}"
        );
    }
    for name in
        ["PWD", "OLDPWD", "TOKEN_FILE", "SSH_AUTH_SOCK", "GIT_AUTHOR_NAME", "TOKENIZERS", "GIT_CONFIG_KEY_0"]
    {
        assert!(!is_secret_variable(name, b"12345678"), "{name}");
    }
}

#[test]
fn the_lines_of_a_value_are_masked_but_not_its_braces() {
    let masker = Masker::with_values(values_to_mask(b"{\n  \"key\": \"open sesame\"\n}\n"));
    assert_eq!(stream(&[b"{\n> \"key\": \"open sesame\"\n}"], masker), "{\n> [redacted:env]\n}");
}
