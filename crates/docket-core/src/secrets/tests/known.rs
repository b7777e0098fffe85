//! Secrets that are known by value.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};

use super::*;

fn environment(variables: &[(&str, &str)]) -> Known {
    let variables = Vec::from_iter(variables.iter().map(|&(name, value)| (name.into(), value.into())));
    Known::of_variables(&variables, &["PIN".into()])
}

#[track_caller]
fn assert_value_masks(value: &str, texts: &[&str]) {
    let known = environment(&[("DB_PASSWORD", value)]);
    texts.iter().for_each(|marked| assert_masks(&known, "env", marked));
}

#[test]
fn a_long_enough_piece_is_the_value() {
    let value = generate("{32}", &mut Rng::with_seed(1));
    let piece = |range: std::ops::Range<usize>| &value[range];
    assert_value_masks(
        &value,
        &[
            &format!("assert '«{}»...«{}»' == 'x'", piece(0..12), piece(19..32)),
            &format!("«{}»\n«{}»", piece(0..20), piece(20..32)),
            &format!("a«{}»a", piece(9..17)),
            &format!("{} {}", piece(0..7), piece(25..32)),
        ],
    );
}

#[test]
fn a_piece_is_found_at_every_place_in_a_long_text() {
    let value = generate("{32}", &mut Rng::with_seed(5));
    let known = environment(&[("API_TOKEN", &value)]);
    for place in (0..200).chain(32_700..32_800) {
        let text = format!("{:place$}{}{:200}", "", &value[place % 20..][..8], "");
        assert_eq!(known.find(text.as_bytes())[0].range, place..place + 8);
    }
}

#[test]
fn the_words_and_runs_in_a_value_are_no_piece_of_it() {
    assert_value_masks("my-password-x7Kq", &["wrong my-password", "«my-password-x7Kq»"]);
    assert_value_masks("integration-tests-shop", &["tests/integration-tests/a.py"]);
    assert_value_masks("MySecretPassword2024", &["SecretPassword"]);
    assert_value_masks("0123456789abcdefQ7xkR2mP9zLw", &["0123456789abcdef"]);
    assert_value_masks(&generate("sk-ant-api03-{95}", &mut Rng::with_seed(2)), &["sk-ant-api03-..."]);
}

#[test]
fn a_passphrase_is_recognised_where_it_is_cut() {
    assert_value_masks(
        "correct-horse-battery-staple",
        &[
            "'«correct-hors»...«attery-staple»'",
            "'«correct-ho»[8 chars]«ery-staple»'",
            "«correct-horse-batter»",
            "battery-staple",
        ],
    );
}

#[test]
fn escapes_do_not_hide_a_value() {
    assert_value_masks(
        r#"p'a"s\s/w<&> é😀$"#,
        &[
            r#"'«p'\''a"s\s/w<&> é😀$»'"#,
            r#"'«p'"'"'a"s\s/w<&> é😀$»'"#,
            r#"«p\'a\"s\\s/w\<\&\>\ é😀\$»"#,
            r#"$'«p\'a"s\\s/w<&> \303\251\360\237\230\200$»'"#,
            r#"b'«p\'a"s\\s/w<&> \xc3\xa9\xf0\x9f\x98\x80$»'"#,
            r#""«p'a\"s\\s\/w\u003c\u0026\u003e \u00e9\ud83d\ude00$»""#,
            r#"\"«p'a\\\"s\\\\s/w<&> \u{e9}😀$»\""#,
            r#"'«p''a"s\s/w<&> é😀$»'"#,
            r"«p&#39;a&quot;s\s/w&lt;&amp;&gt; &#xE9;😀$»",
            "?q=«p%27a%22s%5Cs/w%3C%26%3E%20%C3%A9%F0%9F%98%80%24»",
            "?q=«p'a%22s%5cs%2fw%3c%26%3e+%c3%a9%f0%9f%98%80$»",
        ],
    );
}

#[test]
fn a_value_can_hold_escapes_of_its_own() {
    assert_value_masks(r"a%41b\nc&lt;", &[r"«a%41b\nc&lt;»", r"«a%41b\\nc&lt;»", "«a%2541b%5Cnc%26lt%3B»"]);
    assert_value_masks(r"x7Kq2mP9\", &[r#""«x7Kq2mP9»\\""#]);
}

#[test]
fn base64_and_hex_do_not_hide_a_value() {
    let value = generate("?>~{13}", &mut Rng::with_seed(3));
    assert_value_masks(
        &value,
        &[&format!("«{}»", STANDARD.encode(&value)), &format!("«{}»", hex::encode(&value))],
    );
    for (engine, user) in
        [STANDARD, URL_SAFE].iter().flat_map(|it| ["ab:", "abc:", "abcd:"].map(|user| (it, user)))
    {
        let text = engine.encode(format!("{user}{value}\n"));
        let known = environment(&[("DB_PASSWORD", &value)]);
        let found = known.find(text.as_bytes()).pop().unwrap().range;
        assert!(found.len() >= value.len() * 4 / 3 - 1, "{text}");
        assert_masks(
            &known,
            "env",
            &format!("{}«{}»{}", &text[..found.start], &text[found.clone()], &text[found.end..]),
        );
    }
}

#[test]
fn any_value_is_found_after_any_mix_of_escapes() {
    let mut random = Rng::with_seed(4);
    for _ in 0..100 {
        let value =
            Vec::from_iter((0..random.usize(1..20)).map(|_| random.char('!'..='~')).filter(|&it| it != '\\'));
        let escape = |&character: &char| match (random.u8(..4), u32::from(character)) {
            _ if character.is_alphanumeric() => character.to_string(),
            (0, code) => format!("%{code:02X}"),
            (1, code) => format!("\\u{code:04x}"),
            (2, code) => format!("&#{code};"),
            _ => format!("\\{character}"),
        };
        let text: String = value.iter().map(escape).collect();
        let known = Known::of_values([String::from_iter(&value).into_bytes()]);
        let masked = stream(text.as_bytes().chunks(random.usize(1..9)), &known);
        assert!(masked.replace("[redacted:env]", "").is_empty(), "{text} is {masked}");
    }
}

#[test]
fn a_stock_password_is_no_secret_and_another_word_is_one_only_alone() {
    for variables in [
        &[("DB_PASSWORD", "postgres")][..],
        &[("COCKROACH_PASSWORD", "cockroach")],
        &[("DB_PASSWORD", "inventory"), ("DB_USER", "inventory")],
    ] {
        assert_masks(&environment(variables), "", "postgres cockroach inventory");
    }
    assert_value_masks(
        "inventory",
        &[
            "using «inventory».",
            "'«inventory»'",
            "tests/inventory/test_inventory.py inventory.py inventory::add",
        ],
    );
}

#[test]
fn names_say_which_variables_are_secret() {
    let is_secret = |name, value| environment(&[(name, value)]).mask(value) != value;
    for name in
        ["GITHUB_TOKEN", "PGPASSWORD", "db_pass", "STRIPE_KEY", "SECRET_KEY_BASE", "MYSQL_PWD", "DEPLOY_PSW"]
    {
        assert!(is_secret(name, "12345678"), "{name}");
        assert!(!is_secret(name, "1234567") && !is_secret(name, "/run/secrets/a"), "{name}");
    }
    for name in
        ["PWD", "OLDPWD", "TOKEN_FILE", "SSH_AUTH_SOCK", "GIT_AUTHOR_NAME", "TOKENIZERS", "GIT_CONFIG_KEY_0"]
    {
        assert!(!is_secret(name, "12345678"), "{name}");
    }
    assert!(is_secret("PIN", "7"));
}

#[test]
fn a_password_inside_another_variable_is_known() {
    let known = environment(&[("DATABASE_URL", "postgres://app:x7%40Kq2mP9@db/shop")]);
    assert_masks(&known, "env", "cannot log in to db/shop with «x7@Kq2mP9»");
}

#[test]
fn the_lines_of_a_value_are_masked_but_not_its_braces() {
    assert_value_masks("{\n  \"key\": \"open sesame\"\n}\n", &["{\n> «\"key\": \"open sesame\"»"]);
}
