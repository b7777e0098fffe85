//! Which secrets stop a text from being sent.

use super::*;

fn refuses(origin: Origin, known: &Known, text: &str) -> bool {
    let (mut search, mut count) = (Search::new(known.clone(), origin), 0);
    search.push(text.as_bytes(), |_, _| count += 1);
    search.finish(|_, _| count += 1);
    count > 0
}

#[test]
fn a_tracked_file_is_given_more_doubt() {
    let origins = [("contest.py", false), ("contest.py", true), ("pkg/db_test.go", true)]
        .map(|(path, is_tracked)| Origin::of_file(path, is_tracked));
    for (template, refused) in [
        ("npm_{36}", [true, true, true]),
        ("password = 'Plum7q{12}'", [true, true, false]),
        ("-----BEGIN {3u} PRIVATE KEY-----\n{64}\n", [true, true, false]),
        ("postgres://app:hunter2@db AKIA{9u}EXAMPLE", [true, false, false]),
        ("postgres://app:postgres@db {'password': 'hunter2'}", [false, false, false]),
        ("HEADER = '-----BEGIN {3u} PRIVATE KEY-----\\n'", [false, false, false]),
    ] {
        let text = generate(template, &mut Rng::with_seed(1));
        assert_ne!(mask(&text), text);
        assert_eq!(origins.map(|origin| refuses(origin, &Known::default(), &text)), refused, "{template}");
    }
}

#[test]
fn a_known_value_is_refused_anywhere_but_the_header_of_a_long_one_is_not() {
    let value = generate("{300}", &mut Rng::with_seed(2));
    let known = Known::of_values([value.clone().into_bytes()]);
    assert!(refuses(Origin::TrackedSample, &known, &format!("https://app:{value}@db")));
    assert!(!refuses(Origin::New, &known, &value[..36]));
}

#[test]
fn a_census_gives_kinds_and_lines() {
    let template =
        "a\n-----BEGIN {3u} PRIVATE KEY-----\n{64}\n-----END RSA PRIVATE KEY-----\nnpm_{36}\ntoken=npm_{36}";
    let mut census = Census::default();
    generate(template, &mut Rng::with_seed(7)).as_bytes().chunks(7).for_each(|piece| census.push(piece));
    let sighting = |kind, line, count| Sighting { kind, line, count };
    assert_eq!(census.finish(), [sighting("private-key", 2, 1), sighting("npm-token", 5, 2)]);
}
