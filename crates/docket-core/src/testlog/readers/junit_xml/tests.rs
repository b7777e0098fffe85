use super::*;
use crate::testlog::readers::report::{Progress, Report, Xml};

/// Reads `xml` in pieces of every size, which must all give the same.
fn read(xml: impl AsRef<[u8]>) -> Result<Option<Run>, String> {
    let xml = xml.as_ref();
    let in_pieces = |size| {
        let mut report = Box::<Xml<JunitXml>>::default();
        xml.chunks(size).for_each(|piece| report.feed(piece, &mut |_| {}));
        matches!(report.progress(), Progress::Open | Progress::Over).then(|| report.finish()).transpose()
    };
    let whole = in_pieces(xml.len());
    (1..20).for_each(|size| assert_eq!(in_pieces(size), whole, "in pieces of {size}"));
    whole
}

fn reason(failure: &str) -> String {
    let run =
        read(format!("<testsuite><testcase name='a'>{failure}</testcase></testsuite>")).unwrap().unwrap();
    run.tests[0].reasons[0].to_string()
}

#[test]
fn text_is_unescaped_and_cdata_is_not() {
    let failure =
        "<failure>1 &lt; &#50;&#xE9;<!-- no > --> <![CDATA[&lt; a[b[0]] ]> ]]]]><![CDATA[>]]></failure>";
    assert_eq!(reason(failure), "1 < 2é &lt; a[b[0]] ]> ]]>");
}

#[test]
fn declared_entities_are_not_expanded() {
    let xml = r#"<?xml version="1.0"?><!DOCTYPE t [<!ENTITY a "<b>"> <!ENTITY b "&a;&a;">]>
        <testsuite><testcase name="&b;"><failure>&b;</failure></testcase></testsuite>"#;
    let run = read(xml).unwrap().unwrap();
    let (name, test) = run.failing().next().unwrap();
    assert_eq!((name.as_str(), test.reasons[0].message()), ("&b;", "&b;"));
}

#[test]
fn latin_1_is_read() {
    let xml = b"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='caf\xE9'/></testsuite>";
    assert_eq!(read(xml).unwrap().unwrap().tests.keys().next().unwrap().as_str(), "café");
}

#[test]
fn a_report_that_is_cut_anywhere_is_no_run() {
    let xml = "<testsuites><testsuite tests='1'><testcase name='a'/></testsuite></testsuites>";
    (1..xml.len()).for_each(|end| assert!(!matches!(read(&xml[..end]), Ok(Some(_))), "{}", &xml[..end]));
    assert_eq!(read(format!("{xml}<?xml version")), Err("its XML is cut off at line 1".into()));
}

#[test]
fn malformed_and_deep_reports_are_refused() {
    for xml in [
        "<testsuite><testcase></testsuite>",
        "<testsuite><testcase name=a/></testsuite>",
        "<testsuite>1 < 2</testsuite>",
    ] {
        assert!(read(xml).unwrap_err().contains("malformed"), "{xml}");
    }
    let nested = |depth| read("<testsuite>".repeat(depth) + &"</testsuite>".repeat(depth));
    assert!(nested(1000).is_ok());
    assert_eq!(nested(1001), Err("its XML nests elements more than 1000 deep at line 1".into()));
}

#[test]
fn other_output_is_left_alone() {
    for output in ["<project><testsuite/></project>", "wrote <testsuite/>", "<?php echo 1;"] {
        assert_eq!(read(output), Ok(None));
    }
}

#[test]
fn reports_in_a_row_are_one_run() {
    let report = |inside| {
        format!(
            "\u{FEFF}<?xml version='1.0'?>\n<testsuite><testcase name='a'>{inside}</testcase></testsuite>\n"
        )
    };
    let xml = report("<flakyFailure><error/></flakyFailure>") + &report("<error/>") + &report("<skipped/>");
    let counts = read(xml.trim_start_matches('\u{FEFF}')).unwrap().unwrap().counts.unwrap();
    assert_eq!((counts.passed, counts.passed_on_retry, counts.failed, counts.skipped), (1, 1, 1, 1));
}

#[test]
fn frames_and_code_go_and_values_stay() {
    for (failure, expected) in [
        (
            "<error type='a.B' message='no'>a.B: no\n\tat a.C.d(C.java:1)\nCaused by: a.E: 7\n\t... 3 more</error>",
            "a.B: no\nCaused by: a.E: 7\n> C.java: d",
        ),
        (
            "<failure>TypeError: no\n> 1 | f()\n    | ^\n    at f (/a/b.js:1:2)\n- 1\n+ 2</failure>",
            "no\n- 1\n+ 2\n(TypeError)\n> f()\n> b.js",
        ),
        (
            "<failure message='Failed'>due\n  at 12:30\nhost.com:443</failure>",
            "Failed\ndue\nat 12:30\nhost.com:443",
        ),
        (
            "<failure>=== RUN   TestA\npanic: due\n\ngoroutine 7 [running]:\nshop.Fee()</failure>",
            "panic: due\n> shop.Fee",
        ),
        ("<failure>wrong file:\nmodel.h5\ncart.h:5</failure>", "wrong file:\nmodel.h5"),
        ("<failure message='Failed'>fee_test.go:9: got 4</failure>", "got 4"),
        ("<failure message='got 2'>./spec/a_spec.rb:3:in `block'\n/a/T.php:8</failure>", "got 2\n> T.php"),
        (
            "<failure>thread 'a' (7) panicked at a.rs:1:2:\nleft: 1\nstack backtrace:\n 0: f</failure>",
            "left: 1\n> a.rs",
        ),
    ] {
        assert_eq!(reason(failure), expected);
    }
}

#[test]
fn a_writers_stock_words_are_no_part_of_a_reason() {
    let captured = "-------------------- >> begin captured stdout ";
    for (failure, expected) in [
        (
            "<failure type='cancelledByParent' message='test did not finish'/>".to_owned(),
            "(the log does not say why)",
        ),
        ("<failure type='testCodeFailure' message='test failed'/>".into(), "(the log does not say why)"),
        ("<failure>unknown file\nC++ exception</failure>".into(), "C++ exception"),
        (format!("<error message='bad&#10;{captured}&#10;pid 7'>bad\n{captured}\npid 7</error>"), "bad"),
    ] {
        assert_eq!(reason(&failure), expected);
    }
}
