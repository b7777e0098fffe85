use docket_core::json::parse;

use super::*;

fn between(old: &str, new: &str) -> Vec<String> {
    compare(&parse(old).unwrap(), &parse(new).unwrap()).changes
}

#[test]
fn each_change_has_its_path() {
    assert_eq!(
        between(
            r#"{"a":{"n":1,"s":"x","gone":0},"b":[true]}"#,
            r#"{"b":[null],"a":{"s":"y","n":1.0,"a b":0}}"#
        ),
        [
            "changed $.a.n from 1 to 1.0 (line 1)",
            "changed $.a.s (line 1)",
            "  - line 1: x",
            "  + line 1: y",
            "removed $.a.gone",
            "added $.a[\"a b\"] (line 1)",
            "changed $.b[0] from true to null (line 1)",
        ]
    );
}

#[test]
fn an_inserted_item_is_one_change() {
    assert_eq!(between(r#"[{"a":1},{"a":2}]"#, r#"[{"a":0},{"a":1},{"a":2}]"#), ["added $[0] (line 1)"]);
}

#[test]
fn tools_are_paired_by_name() {
    let tool =
        |name, limit| format!(r#"{{"type":"function","function":{{"name":"{name}","limit":{limit}}}}}"#);
    assert_eq!(
        between(
            &format!("[{},{},{}]", tool("fee", 1), tool("tax", 1), tool("old", 1)),
            &format!("[{},{},{}]", tool("new", 1), tool("tax", 2), tool("fee", 1)),
        ),
        [
            r#"changed $[name="tax"].function.limit from 1 to 2 (line 1)"#,
            r#"removed $[name="old"]"#,
            r#"added $[name="new"] (line 1)"#,
            "reordered $",
        ]
    );
}

#[test]
fn items_that_share_a_name_are_paired_by_place() {
    assert_eq!(
        between(r#"[{"name":"a","n":1},{"name":"a","n":2}]"#, r#"[{"name":"a","n":3},{"name":"a","n":2}]"#),
        ["changed $[0].n from 1 to 3 (line 1)"]
    );
}

#[test]
fn the_text_under_a_secret_key_is_not_shown() {
    assert_eq!(between(r#"{"password":"a"}"#, r#"{"password":"b"}"#), ["changed $.password (line 1)"]);
}

#[test]
fn many_changes_are_all_listed_up_to_the_limit() {
    let list = |text| format!("[{}]", vec![text; LISTED + 2].join(","));
    let changes = between(&list("\"a\""), &list("\"b\""));
    assert_eq!(changes.iter().filter(|line| line.starts_with("changed")).count(), LISTED);
    assert_eq!(changes.last().unwrap(), "… and 2 more changes");
}

#[test]
fn the_deepest_schemas_can_be_compared() {
    let nested = |leaf| format!("{}{leaf}{}", "[".repeat(1000), "]".repeat(1000));
    assert_eq!(between(&nested(1), &nested(2)).len(), 1);
}
