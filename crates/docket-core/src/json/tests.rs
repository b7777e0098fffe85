use super::*;

#[test]
fn values_keep_their_places_and_order() {
    let text = "{\r\n  \"é\": [1, \"x\\n\"],\r\n  \"a\": true\r\n}";
    let value = parse(text).unwrap();
    let keys: Vec<_> = value.as_object().unwrap().iter().map(|member| &member.key).collect();
    assert_eq!(keys, ["é", "a"]);
    let item = &value.get("é").unwrap().as_array().unwrap()[1];
    assert_eq!((item.as_str(), &text[item.span.clone()]), (Some("x\n"), "\"x\\n\""));
    assert_eq!((item.line, item.place(text)), (2, Place { line: 2, column: 12 }));
    assert_eq!(value.canonical(), r#"{"a":true,"é":[1,"x\n"]}"#);
}

#[test]
fn a_mistake_is_named_and_placed() {
    let repeated = |key: &str| Cause::RepeatedKey { key: key.into(), first_line: 1 };
    for (text, line, column, cause) in [
        (" \n", 1, 1, Cause::Empty),
        ("{\"a\": [1,", 1, 10, Cause::CutOff),
        ("\"abc", 1, 5, Cause::CutOff),
        ("{\"a\": 1,\n \"\\u0061\": 1}", 2, 2, repeated("a")),
        ("{\n  // why\n}", 2, 3, Cause::Comment),
        ("[1 /* one */]", 1, 4, Cause::Comment),
        ("# tools\n{}", 1, 1, Cause::Comment),
        ("{“a”: 1}", 1, 2, Cause::SmartQuote),
        ("{\"a\": \"b”,\n}", 1, 9, Cause::SmartQuote),
        ("{'a': 1}", 1, 2, Cause::SingleQuote),
        ("[1,\n]", 1, 3, Cause::TrailingComma),
        ("{\"a\":1,}", 1, 7, Cause::TrailingComma),
        ("[NaN]", 1, 2, Cause::NotFinite),
        ("[-Infinity]", 1, 2, Cause::NotFinite),
        ("[-1e309]", 1, 2, Cause::Overflow),
        ("[01]", 1, 2, Cause::MalformedNumber),
        ("[1.]", 1, 2, Cause::MalformedNumber),
        ("[1e+]", 1, 2, Cause::MalformedNumber),
        (r#""a\ud800""#, 1, 3, Cause::LoneSurrogate),
        (r#""\ud800\u0041""#, 1, 2, Cause::LoneSurrogate),
        (r#""\udc00\ud800""#, 1, 2, Cause::LoneSurrogate),
        (r#""C:\Users""#, 1, 4, Cause::UnknownEscape),
        (r#""\u+123""#, 1, 2, Cause::UnknownEscape),
        (r#""\u123é""#, 1, 2, Cause::UnknownEscape),
        ("[\"a\nb\"]", 1, 2, Cause::UnclosedString),
        ("\"a\tb\"", 1, 3, Cause::ControlCharacter),
        ("[\u{a0}1]", 1, 2, Cause::InvisibleCharacter('\u{a0}')),
        ("[True]", 1, 2, Cause::PythonLiteral),
        ("name: lookup\ntype: object\n", 1, 1, Cause::Yaml),
        ("# tools\n- name: lookup\n", 1, 1, Cause::Yaml),
        ("---\n{}", 1, 1, Cause::Yaml),
        ("```json\n{}\n```", 1, 1, Cause::CodeFence),
        ("{\n<<<<<<< HEAD\n}", 2, 1, Cause::ConflictMarker),
        ("{}\n{}", 2, 1, Cause::TrailingText),
        ("[1 2]", 1, 4, Cause::Expected("',' or ']'")),
        ("{a: 1}", 1, 2, Cause::Expected("a key in double quotes")),
    ] {
        assert_eq!(parse(text).unwrap_err(), Error { place: Place { line, column }, cause }, "{text}");
    }
}

#[test]
fn a_repeat_is_found_in_a_large_object() {
    let members: String = (0..100).map(|number| format!("\"k{number}\": 0,\n")).collect();
    let error = parse(&format!("{{{members}\"k7\": 0}}")).unwrap_err();
    assert_eq!(error.to_string(), "line 101, column 1: repeated key \"k7\", first given on line 8");
}

#[test]
fn a_repeated_key_that_is_a_secret_is_not_shown() {
    let token = format!("ghp_{}", "aB3xZ9qLm2Kd".repeat(3));
    let error = parse(&format!("{{\"{token}\": 1, \"{token}\": 2}}")).unwrap_err();
    assert!(!error.to_string().contains("aB3x"), "{error}");
}

#[test]
fn nesting_stops_at_the_limit() {
    for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
        let nested = |depth| format!("{}0{}", open.repeat(depth), close.repeat(depth));
        assert_eq!(parse(&nested(NESTING_LIMIT)).unwrap().canonical(), nested(NESTING_LIMIT));
        assert_eq!(parse(&nested(NESTING_LIMIT + 1)).unwrap_err().cause, Cause::TooDeep);
    }
    assert!(parse(&format!("[{}[]]", "[],".repeat(2 * NESTING_LIMIT))).is_ok());
}

/// `FUZZ_ROUNDS` makes this run for longer.
#[test]
fn damaged_documents_are_judged_as_serde_json_judges_them() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(5000, |rounds| rounds.parse().unwrap());
    let whole =
        "{\"a\": [0, -1.5e+3, true, null, {}],\r\n \"é\": {\"b\": \"x\\n\\u00e9\\ud83d\\ude00\", \"c\": []}}";
    let pieces: Vec<_> =
        "\" \\ \\u \\ud800 { } [ ] , : \"a\": - 0 9 e . e999 é 😀 ” \n \r \0 // - NaN".split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1000);
    for _ in 0..rounds {
        let mut text = whole.to_owned();
        for _ in 0..random.usize(1..5) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let longest = if random.u8(..8) == 0 { text.len() } else { 2 };
            let end = text.floor_char_boundary(start + random.usize(..=longest));
            text.replace_range(
                start..end,
                if random.bool() { pieces[random.usize(..pieces.len())] } else { "" },
            );
        }
        match (parse(&text), serde_json::from_str::<serde_json::Value>(&text)) {
            (Ok(ours), Ok(_)) => {
                assert_eq!(&text[ours.span.clone()], text.trim());
                assert_eq!(parse(&ours.canonical()).unwrap().canonical(), ours.canonical(), "{text}");
            }
            (Err(Error { cause: Cause::RepeatedKey { .. }, .. }), _) => {}
            (Err(error), Err(_)) => assert!(error.place.line <= text.split('\n').count(), "{text}"),
            (ours, theirs) => panic!("{text:?}: {ours:?}, but serde_json: {theirs:?}"),
        }
    }
}
