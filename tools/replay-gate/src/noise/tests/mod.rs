use docket_core::testlog::{CUT, Detail, Reason};

use super::*;

/// Returns the two texts of a case, which is written as the rules' examples are.
fn texts(case: &str) -> [String; 2] {
    [0, 1].map(|side| {
        let pieces = case.split(['«', '»']).enumerate();
        let text: String =
            pieces.map(|(n, it)| if n % 2 == 0 { it } else { it.split('|').nth(side).unwrap() }).collect();
        text.replace('…', &CUT.to_string()).replace('¶', "\n")
    })
}

/// Returns the rules that join the texts of a case. That must not depend on which text comes first.
fn noise_in(case: &str) -> Option<Noise> {
    let (sameness, [left, right]) = (Sameness::new(&[]).unwrap(), texts(case));
    let noise = sameness.between(None).noise_between(&left, &right);
    assert_eq!(noise.is_some(), sameness.between(None).same_text(&right, &left), "{case}");
    noise
}

#[test]
fn each_rule_joins_its_example_and_not_its_counterexample() {
    let sameness = Sameness::new(&[]).unwrap();
    let joins_names = |case| {
        texts(case)
            .map(|name| sameness.between(None).name_without_noise(&name))
            .windows(2)
            .all(|it| it[0] == it[1])
    };
    for rule in MATCHERS.iter().map(|matcher| matcher.rule) {
        let is_reported = noise_in(rule.example).is_some_and(|noise| noise.contains(rule.name));
        assert!(
            if rule.is_in_names { joins_names(rule.example) } else { is_reported },
            "{}: {:?}",
            rule.name,
            noise_in(rule.example)
        );
        assert!(
            noise_in(rule.counterexample).is_none() || rule.is_in_names && !joins_names(rule.counterexample),
            "{}",
            rule.name
        );
    }
}

#[test]
fn noise_does_not_count() {
    let wrong: Vec<_> = include_str!("same.txt").lines().filter(|case| noise_in(case).is_none()).collect();
    assert!(wrong.is_empty(), "these should be the same: {wrong:#?}");
}

#[test]
fn asserted_values_count() {
    let wrong: Vec<_> =
        include_str!("different.txt").lines().filter(|case| noise_in(case).is_some()).collect();
    assert!(wrong.is_empty(), "these should differ: {wrong:#?}");
}

#[test]
fn recorded_checkouts_are_compared_exactly() {
    let sameness = Sameness::new(&[]).unwrap();
    let comparer = sameness.between(Some(["/a/one", "/b"]));
    assert!(comparer.same_text("no config in /a/one", "no config in /b"));
    assert!(!comparer.same_text("open /a/one/data/x.csv", "open /b/conf/x.csv"));
}

#[test]
fn a_string_that_was_cut_may_have_other_quotes() {
    let sameness = Sameness::new(&[]).unwrap();
    let same = |left: &str, right: &str| {
        let [left, right] = [left, right].map(|it| Reason::new(&it.replace('…', &CUT.to_string())));
        sameness.between(None).same_reason(&left, &right)
    };
    assert!(same("assert 'Try … help.' == ''", r#"assert "Try 'cmd' for help." == ''"#));
    assert!(same(r#"assert "It's … now" == ''"#, r#"assert 'It\'s "due" now' == ''"#));
    assert!(!same("assert 'Try … help.' == ''", r#"assert "Try 'cmd' for more." == ''"#));
    assert!(!same(r#"assert '"a" … z' == ''"#, r#"assert "'a' to z" == ''"#));
}

#[test]
fn masks_hide_a_projects_own_noise() {
    let sameness = Sameness::new(&[r"order \d+".into()]).unwrap();
    assert!(sameness.between(None).same_text("order 1 gave 404", "order 22 gave 404"));
    assert!(!sameness.between(None).same_text("order 1 gave 404", "order 22 gave 500"));
}

#[test]
fn no_pair_of_texts_panics_or_hangs() {
    let sameness = Sameness::new(&[]).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let cut = CUT.to_string();
    let pieces = [
        "/tmp/",
        "/home/",
        "é",
        "0x7f8b5ea6d680",
        "10:37:20",
        " ",
        "\n",
        &cut,
        "1",
        "pid ",
        "{",
        "}",
        "a.py:",
        "/",
    ];
    for _ in 0..500 {
        let mut text =
            || -> String { (0..random.usize(..8)).map(|_| *random.choice(&pieces).unwrap()).collect() };
        let (start, left, right) = (text(), text(), text());
        let (left, right) = (format!("{start}{left}"), format!("{start}{right}"));
        // Whatever the answer, a word that only one side has must spoil it, unless the other is cut there.
        sameness.between(None).same_text(&left, &right);
        assert!(!sameness.between(None).same_text(&format!("{left} yes"), &format!("{right} no")));
    }
}

#[test]
fn printed_output_does_not_make_up_for_a_cut_message() {
    let with = |kind| {
        let mut reason = Reason::new(&format!("assert 'ab{CUT}yz' == ''"));
        reason.push_detail(kind, "+ m");
        reason
    };
    assert!(!is_partly_unseen(&with(Detail::Diff), &with(Detail::Diff)));
    assert!(is_partly_unseen(&with(Detail::LoggedException), &with(Detail::LoggedException)));
}
