use super::*;
use crate::visible::physical_lines;

const CLEAN: [(&str, &str); 13] = [
    ("docket_id", "RD-14"),
    ("patch_author", "dev.a"),
    ("failing_check", "test_gross_includes_vat"),
    ("first_command", "pytest tests/test_totals.py -q | tee out"),
    ("expected", "gross is 1.19"),
    ("actual", "AssertionError: gross is 1.00"),
    ("must_change", "apply the rate, in gross()"),
    ("must_stay", "signature of gross(net, country)"),
    ("secrets_present", "no"),
    ("practice_host", "scratch-2"),
    ("stop_rule", "one-second-pass-then-human"),
    ("clerk", "dev.b"),
    ("steward", "dev.c"),
];

/// A docket with each field in `form`, where `KEY` is `patch_author` and `TITLE` is `Patch author`.
fn written(form: &str, fields: &[(&str, &str)]) -> String {
    let lines = fields.iter().enumerate().map(|(index, (key, value))| {
        let title = key[..1].to_uppercase() + &key[1..].replace('_', " ");
        let line = form.replace("NUMBER", &(index + 1).to_string()).replace("SHOUT", &key.to_uppercase());
        line.replace("KEY", key).replace("TITLE", &title).replace("VALUE", value) + "\n"
    });
    lines.collect()
}

fn plain() -> String {
    written("KEY: VALUE", &CLEAN)
}

fn values(text: &str) -> Vec<(&'static str, String)> {
    let fields = Docket::read(text).fields.into_iter().filter(|field| !field.value.is_empty());
    fields.map(|field| (field.key.name(), field.value)).collect()
}

#[track_caller]
fn assert_reads(text: &str, fields: &[(&'static str, &str)]) {
    let wanted =
        fields.iter().filter(|(_, value)| !value.is_empty()).map(|&(key, value)| (key, value.into()));
    assert_eq!(values(text), wanted.collect::<Vec<_>>(), "in\n{text}");
}

/// The value of `key` once `lines` stand in place of its own.
fn value_with(key: Key, lines: &str) -> String {
    let (_, value) = CLEAN.iter().find(|(name, _)| *name == key.name()).unwrap();
    let docket = Docket::read(&plain().replace(&format!("{key}: {value}"), lines));
    assert_eq!(docket.fields.len(), CLEAN.len(), "{lines}");
    docket.value(key).unwrap_or("").into()
}

#[rustfmt::skip]
const FORMS: &[&str] = &[
    "KEY: VALUE", "KEY:VALUE", "  KEY :   VALUE  ", "SHOUT: VALUE", "TITLE：VALUE", "KEY = VALUE", "SHOUT=\"VALUE\"",
    "KEY: VALUE\r", "\x1b[1;31mKEY\x1b[0m: VALUE\0", "TITLE? VALUE", "KEY;VALUE;;",
    "KEY: VALUE\n", "\u{FEFF}KEY:\u{A0}VALUE\u{200B}", "KEY: VALUE<br>", "KEY: VALUE\\",
    "- KEY: VALUE", "* TITLE: VALUE", "•\tTITLE: VALUE", "o TITLE: VALUE", "- [x] KEY: VALUE", "✅ TITLE: VALUE",
    "NUMBER. KEY: VALUE", "NUMBER) **TITLE**: VALUE", "(NUMBER) KEY: VALUE", "+KEY: VALUE", ":KEY: VALUE",
    "> KEY: VALUE", ">> > - KEY: VALUE", "&gt; KEY: VALUE", "[10:42 AM] dev.a: KEY: VALUE", ":dot: *TITLE:* VALUE",
    "**TITLE:** VALUE", "**TITLE** VALUE", "__KEY__: VALUE", "_TITLE:_ VALUE", "`KEY`: `VALUE`", "**KEY: VALUE**",
    "`KEY: VALUE`", "*TITLE*: {{VALUE}}", "'''TITLE''': VALUE", "; TITLE : VALUE", "  \"KEY\": \"VALUE\",",
    "KEY: 'VALUE'  # checked", "KEY: **VALUE**", "KEY: VALUE <!-- required -->", "TITLE (required): VALUE",
    "TITLE - VALUE", "TITLE — VALUE", "KEY    VALUE", "KEY -> VALUE", "KEY\tVALUE", "KEY,\"VALUE\"", "KEY;VALUE",
    "| KEY | VALUE |", "| **TITLE** | `VALUE` |", "||TITLE|VALUE|", "│ KEY │ VALUE │", "KEY | VALUE",
    "| NUMBER | TITLE: | VALUE |", "> | KEY | VALUE |", "| KEY | `VALUE` | a note |", "KEY\t\tVALUE",
    "### TITLE\n\nVALUE\n", "## TITLE\n<!-- say which -->\nVALUE", "### TITLE\n\n```text\nVALUE\n```\n", "h3. TITLE\nVALUE",
    "== TITLE ==\nVALUE", "TITLE\n-----\nVALUE\n", "TITLE\nVALUE", "TITLE\n\nVALUE\n", "*TITLE*\nVALUE",
    "**TITLE:**\n\nVALUE\n", "TITLE\n: VALUE\n", "KEY:\n  VALUE", "KEY: >-\n  VALUE", "- KEY:\n  - VALUE", "### TITLE: VALUE",
    "<li><strong>TITLE:</strong> VALUE</li>", "<tr><th><p>TITLE</p></th><td><p><code>VALUE</code></p></td></tr>",
    "<tr>\n  <td>KEY</td>\n  <td>VALUE</td>\n</tr>", "<dt>TITLE</dt><dd>VALUE</dd>", "<b>TITLE</b>: VALUE",
];

#[test]
fn every_form_reads_the_same() {
    for form in FORMS {
        assert_reads(&written(form, &CLEAN), &CLEAN);
        assert_reads(&format!("Hi,\n\nhere it is:\n\n{}\nThanks!\n", written(form, &CLEAN)), &CLEAN);
    }
}

#[test]
fn a_blank_stays_blank_in_every_form() {
    for form in FORMS {
        for blank in 0..CLEAN.len() {
            let mut fields = CLEAN;
            fields[blank].1 = "";
            assert_reads(&written(form, &fields), &fields);
        }
    }
}

#[test]
fn a_whole_docket_may_be_wrapped() {
    for wrapper in
        ["```yaml\nX```", "~~~\nX~~~", "{code:yaml}\nX{code}", "{noformat}X", "<pre>X</pre>", "---\nX---"]
    {
        assert_reads(&wrapper.replace('X', &plain()), &CLEAN);
    }
    assert_reads(&format!("```{}```", plain().trim_end()), &CLEAN);
    assert_reads(&plain().replace('\n', "\r"), &CLEAN);
    assert_reads(&plain().replace('\n', "<br>"), &CLEAN);
    assert_reads(&written("<p>TITLE: VALUE</p>", &CLEAN).replace('\n', ""), &CLEAN);
}

#[test]
fn a_spreadsheet_may_have_more_columns() {
    assert_reads(&written("KEY\tVALUE\ta note", &CLEAN), &CLEAN);
}

#[test]
fn a_table_may_have_a_column_for_each_field() {
    for (form, end) in [("| X ", "|\n"), ("\"X\",", "\n"), ("X\t", "\n")] {
        let row = |cell| written(&form.replace('X', cell), &CLEAN).replace('\n', "") + end;
        assert_reads(&(row("TITLE") + &row("---") + &row("`VALUE`")), &CLEAN);
    }
}

#[test]
fn what_surrounds_a_docket_is_not_part_of_it() {
    for around in [
        "Status: In Progress\nFormat: text\n",
        "Clerk, please have a look.\nSteward - over to you.\nExpected it to work.\n",
        "## Expected\n\nA total with tax.\n\n## Outcome\n\nWe shall see.\n",
        "```\nExpected: 1.19\nReceived: 1\n  actual: 1\n```\n",
        "# clerk: dev.a\n// clerk: dev.a\n~~clerk: dev.a~~\n<!--\nclerk: dev.a\n-->\n",
        "clerk_notes: none\nexpected_runtime: 3s\nsee https://example.com/clerk:1\n",
        "A title\n=======\n",
        "## Clerk\n\nReads each field.\n\n- **Steward**: runs the practice host for us\n",
    ] {
        let text = format!("{around}\n{}\n{around}", plain());
        assert_reads(&text, &CLEAN);
        assert_eq!(Docket::read(&text).conflict_marker, None);
    }
}

#[test]
fn a_second_value_is_kept_however_it_is_written() {
    for added in
        ["Clerk: x", "\n- **Clerk:** x", "\n| clerk | x |", "\nexpected: x", "Actual: x", "\n### Clerk\n\nx"]
    {
        assert_eq!(values(&(plain() + added)).len(), CLEAN.len() + 1, "{added}");
    }
}

#[test]
fn a_value_may_be_below_its_key_or_run_on() {
    let long = "gross is 1.00 for each of the countries that we have tried so far,";
    for (lines, value) in [
        ("actual:\ngross is 1.00", "gross is 1.00"),
        ("actual:\nValueError: no rate", "ValueError: no rate"),
        ("actual: |\n  Expected: 1\n\n  Received: 2", "Expected: 1 Received: 2"),
        ("actual:\n```\nexpected: 1\n\ngot: 2\n```", "expected: 1 got: 2"),
        ("actual: \"gross is\n  1.00\"", "gross is 1.00"),
        (&format!("actual: {long}\nwithout tax"), &format!("{long} without tax")),
        (r#"actual: "got \"a\"""#, "got \"a\""),
        (r#"actual,"got ""a""""#, "got \"a\""),
        ("actual: gross is 1.00\nA remark.", "gross is 1.00"),
    ] {
        assert_eq!(value_with(Key::Actual, lines), value);
    }
    assert_eq!(value_with(Key::FirstCommand, "first_command: $ pytest \\\n-q"), "pytest -q");
    assert_eq!(value_with(Key::PatchAuthor, "patch_author:\n  - dev.a\n  - dev.b"), "dev.a, dev.b");
    assert_eq!(value_with(Key::SecretsPresent, "secrets_present:\n- [ ] yes\n- [x] no"), "no");
    assert_eq!(value_with(Key::SecretsPresent, "secrets_present:\n- [ ] no"), "");
}

#[test]
fn a_blank_does_not_borrow_what_follows_it() {
    for below in [
        "Thanks!",
        "\nThanks!",
        "\n  Thanks!",
        "-- \ndev.a",
        "# ask dev.c",
        "ticket: 12",
        "```\nlog\n```",
        "\n- a note",
    ] {
        assert_eq!(value_with(Key::Steward, &format!("steward:\n{below}")), "", "{below}");
    }
    for below in [
        "ticket: 12",
        "  ticket: 12",
        "\nSome words.\n",
        "(who?)\nSome words.",
        "Please fill this in before Friday.",
    ] {
        let value = value_with(Key::Clerk, &format!("clerk:\n{below}"));
        assert_eq!(value, "", "{below}");
    }
}

#[test]
fn what_only_looks_like_markup_is_kept() {
    for (key, value) in [
        (Key::FailingCheck, "InvoiceTest#roundsHalfUp"),
        (Key::FailingCheck, "Invoice #total rounds"),
        (Key::FailingCheck, "__init__"),
        (Key::FailingCheck, r"Tests\_Fees\TotalTest::testGross"),
        (Key::FirstCommand, r"pytest -k 'a # b'  tests/\*.py"),
        (Key::FailingCheck, "greets 👩\u{200D}🔧 with ❤\u{FE0F}"),
        (Key::DocketId, "#14"),
        (Key::Expected, "the # of rows in issue #12"),
        (Key::Expected, "\"a\" or \"b\""),
        (Key::Expected, "<b>x</b> &amp; more"),
        (Key::Actual, "#VALUE!"),
        (Key::Actual, "-1"),
        (Key::Actual, "[]"),
    ] {
        assert_eq!(value_with(key, &format!("{key}: {}", spell(key, value))), value);
        assert!(spell(key, value) == value || value.contains("\\_"), "{value}");
    }
}

#[test]
fn lines_keep_their_numbers() {
    let docket =
        Docket::read("a\r\n<!--\n-->\rclerk: x\n\nsteward:\n  y\nclrek: z\n# actual: 1\n>>>>>>> topic");
    assert_eq!(docket.fields.iter().map(|field| field.line).collect::<Vec<_>>(), [4, 7]);
    assert_eq!(docket.near_misses, [(Key::Clerk, 8), (Key::Actual, 9)]);
    assert_eq!(docket.conflict_marker, Some(10));
}

/// Set `FUZZ_ROUNDS` for a longer search.
#[test]
fn any_text_reads_and_any_value_is_spelled_so_that_it_reads_back() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    let mut pieces: Vec<&str> = FORMS.iter().flat_map(|form| form.split(char::is_uppercase)).collect();
    pieces.extend(Key::NAMES);
    pieces.extend([
        "é", "“", "”", "–", "\u{2028}", "~~", "```", "{code}", "-->", "[a](b)", "$ ", "\\_", "x", " ", "\n",
    ]);
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let text: String = (0..random.usize(..24)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let last_line = physical_lines(&text).count();
        for Field { key, value, line, .. } in Docket::read(&text).fields {
            assert!((1..=last_line).contains(&line), "{text:?}");
            let is_plain = !value.contains(char::is_control);
            if is_plain && key.is_required() {
                let again = Docket::read(&format!("{key}: {}", spell(key, &value)));
                assert_eq!(again.value(key).unwrap_or(""), value, "{text:?}");
            }
        }
    }
}
