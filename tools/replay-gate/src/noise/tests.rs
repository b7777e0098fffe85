use super::*;

/// Each line is a text with `«left|right»` where the two sides differ, `…` where one is cut, and `¶`
/// for a line break.
#[track_caller]
fn check(expected: bool, cases: &str) {
    let sameness = Sameness::new(&[]).unwrap();
    let mut wrong = Vec::new();
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let side = |side: usize| -> String {
            let pieces = case.split(['«', '»']).enumerate();
            let text: String = pieces
                .map(|(n, it)| if n % 2 == 0 { it } else { it.split('|').nth(side).unwrap() })
                .collect();
            text.replace('…', &CUT.to_string()).replace('¶', "\n")
        };
        let comparer = sameness.between(None);
        if [comparer.same_text(&side(0), &side(1)), comparer.same_text(&side(1), &side(0))] != [expected; 2] {
            wrong.push(case);
        }
    }
    assert!(
        wrong.is_empty(),
        "should be {}:\n{}",
        if expected { "the same" } else { "different" },
        wrong.join("\n")
    );
}

#[test]
fn every_pattern_compiles() {
    for noise in NOISE {
        Regex::new(noise.pattern).unwrap();
    }
}

#[test]
fn noise_does_not_count() {
    check(
        true,
        r#"
        {"level":"warn","ts":"«Dec 31 10:19:35|Dec 31 10:19:36»","pid":«4242|5151»,"msg":"no fee"}
        «12/28/2026 10:11:12 AM|12/29/2026 03:01:55 PM» ERROR no fee
        [«28/Dec/2026:10:11:12|29/Dec/2026:03:01:55» +0000] no fee
        see out/test-«2026-12-28_10-11-12|2026-12-29_03-01-55».log
        Seed: «0x1f2e3d4c|0x99aa0b12»
        using seed «1234|-99871»
        [FAIL] should add («12|45» ms)
        («1|3»/5) FAIL fee
        [ «20|60»%] FAIL fee
        no table in /home/travis/build/«acme|jlind»/freight
        no table in /«var/lib/jenkins/workspace/shop_main|home/jenkins/agent/workspace/shop_PR-2»
        fee_test.d(«13|16»): failed
        FAILED  1/8  due-in-two-weeks (0.000«231|135» sec)
        FAIL: loans :: dues.test («4|3» of 8)
        ✖ «7|3») unknown route
        Time:00.00«4|3» N:8
        took too long (100.«5|7»ms)
        ** (./test-dues:«4729|4986»): ERROR **: closed
        #<SIMPLE-ERROR "no fee" {«100244F603|1002457BC3»}>
        /tmp/«dev/loans|ci/44/checkout»/fee_test.zig:7:5: in test.should add
        diff /tmp/«dev/loans|ci/44/checkout»/expected.txt out.txt
        (load "/home/«dev/loans/fee.e|runner/work/loa»...")
        table <object at «0x7fb3436c5680|0x7f8b5ea6d680»> missing from «/tmp/tmpabcdefgh|/var/tmp/tmp7mqz2s6n»
        printer «0xc000012345|0xc0000a2000» is busy: «/tmp/TestLabel375044/001|/srv/ci/5/tmp/TestLabel151175/001»/a.pdf
        lint: FAIL code 1 («0.73=setup[0.65]+cmd[0.08,1.20]|2.10=setup[0.02]+cmd[0.09,1.99]» seconds)
        unit: exit 1 («0.04|1.34» seconds) «/home/dev/shop|/srv/checkout»> sh run.sh pid=«14362|14396»
        > shop@1.0.0 test «/home/dev/shop|/srv/checkout»
        npm error path «/home/dev/shop|/srv/checkout»
        'default' errored after «71 ms|1.38 s»
        freed at «0x1c3e2a0|0x20f12a0»
        thread 'main' («24536|9603») panicked at build.rs:1:11:
        <Thread(Thread-1, stopped «139794557433536|139927956223680»)> <Process pid=«2815|2836» parent=«2813|2834» stopped>
        E, [2026-12-27T13:04:«06.510439 #28843|07.166638 #9899»] ERROR -- : no ledger
        F«1227 13:04:06.510439   28843|1228 09:00:01.000217 1128899» fee.cc:12] no ledger
        npm error A complete log of this run can be found in: /home/dev/.npm/_logs/2026-12-27T13_04_«08_076|10_170»Z-debug-0.log
        batch «8b101ad2-10e7-44e1-bb3e-1bd493d3c1d0|f54925fa-5c38-4f3e-8dc4-3be830994d72» is lost
        expected: <Doc@«1a2b3c4d|6d06d69»> but was: <null>
        assert <MagicMock id='«140230001|139887002»'> == 1
        left: {:error, #PID<0.«183|182».0>, #Reference<0.«14527.4026.89017|19125.2415.244850»>}
        lock «/tmp/tmp.zAXGzTmlgT|/srv/ci/4745/tmp/tmp.0bUFwwUM9w» held by pid «13306|9513»
        spool «/tmp/till-10728|/srv/ci/5/tmp/till-10750» is locked
        Cannot lock «/tmp/carto1m2Ms|/srv/ci/5095/tmp/cartqsz5kK».
        «/tmp/loans20261225-5095-nxctfg|/tmp/loans20261226-5184-8mg1j3»/loans.csv is held
        open '«/home/dev/shop|/srv/ci/7/web»/data/rates.csv'
        open '«/home/dev/shop|/home/dev/shop-copy»/data/rates.csv'
        open '«/home/dev/shop|/tmp/tmp.Ab3dE9/w»/data/rates.csv'
        open '«/home/dev/shop|/tank/jobs/9»/rates.csv'
        open «C:\Users\dev\shop\data\|/home/runner/work/shop/shop/data/»rates.csv
        from file://«/home/dev/shop|/builds/team/shop»/a.mjs
        checking «/home/dev/docs-site|/srv/ci/5/site» at 2026-12-25 «10|19»:37:20
        checking «/srv/ci/6/site-retry|/srv/ci/5/site»
        rate_test.go:«17|19»: got 12.00, want 12.50
        check.sh: «4|12»: lint: not found
        Failure «->|→» shop_spec.lua @ «7|9»
        process «4312|977» holds the lock
        Total time: «0.11|0.27»
        Node.js v«20.1.0|22.3.0»
        t.sh: line 3: «12345|  998» Segmentation fault      ./a
        3 checks, «12|15» ms
        Failed Shop.Fee [«12|< 1» ms]
        00:0«1|3» +4 -1: Some tests failed.
        at t/a.t line «7|9».
        connect ECONNREFUSED 127.0.0.1:«43121|39877»
        expected a reply from localhost:«43121|39877»
        cannot bind port «8123|9200»
        expired at «2026-12-25T10:32:32.470Z|2026-12-26T08:01:00.000Z»
        Received: «2026-12-25T10:32:32.470Z|2026-12-25T10:32:37.820Z»
        started «Fri Dec 25 10:37:20 UTC|Sat Dec 26 09:01:02 JST» 2026
        assert datetime.datetime(2026, 12, 25, 10, «37, 20, 123456|38, 1, 99812») is None
        job «1766659200123|1766659204567» was lost
        expected under 100ms but took «153ms|1.2s»
        gave up after «5003|5011» ms
        gave up after «5000|5011» ms
        adds («10|20» ms)
        Finished in «0.0012s, 4807.1|0.0009s, 6211.9» runs/s
        request «5f3a9c1b2e|0be47d11aa» failed
        left: {«"a": 1, "b": 2|"b": 2, "a": 1»}
        assert [1, 2«…|, 3, 4»] == 'abc«…|defuvw»xyz'
        assert '«ab…yz|abcd…wxyz»' == 5
        RuntimeError: rate tab«…|le is missing»
        assert <shop.Cart o…«7f8b5ea6d680|7fb3436c5680»> is None
        «…|anything»
        -«/home/dev/shop|/srv/ci/7/web»/a
        cannot lock /tmp/«Rtmp9j9cZJ/file5e5546fd5a88|RtmpPKlIoP/file5f1e7c817840»
        <Thread(MainThread, started «139694273117056|140079817915264»)>
        left: SystemTime { tv_sec: «1798211687, tv_nsec: 610610973|1798211699, tv_nsec: 42» }
        assert <cp311-any @ «140608162082752|140270003366976»> == 1
        assert 1 in [<any @ «139927753|140123529»…]
        assert 1 in {«<py3>, <py2>|<py2>, <py3>»}
        left: Instant { tv_sec: «4211, tv_nsec: 610610973|97, tv_nsec: 42» }
        assertion `left == right` failed: {«2, 5, 1|1, 2, 5»}
        ✗ should be due [«18.62|4.60»ms]
        «1|2»/10 shop:limit  FAIL      «0.00|0.02»s   exit status 1
        ══ Results ══════«══|»
        «(fail)|✗» should be due
        [-] should be due «37|43»ms
        Actual: "no room in «/tmp/spool.mErtnL|/srv/ci/7/tmp/spool.8WExk9»: full", whose size is «34|43»
        work dir «/tmp/shunit.3BZQNe|/tmp/shunit.2tAeJY»/tmp, pid 7
        newest in /tmp/shunit.«TiCgSp|bJ6XGC»/tmp expected:<1.10.0> but was:<1.9.0>
        cannot open /tmp/src/«alice|bob»/rates.csv
        actual  : O{At:time.Date(2026, time.December, 29, 3, 53, «36, 65342075|39, 310304822», time.Local)}
        got {2 {«14034600796108331189 229020700|14034600799327160909 232325681» 0xfe1920} <nil>}
        left:  "\n04:19:«30.087|31.556» [error] no rate\n"
        Property failed after «2|14» tests¶{ seed: «940906566, path: "1:1:0"|-16097, path: "0:3"», endOnFailure: true }
        goroutine 7 [select]:¶shop.poll(«0xc18c58?|0x0?»)¶/src/shop/poll.go:14 +«0x31|0x2c»
        -> at shop.CartTest.adds(CartTest.java:«35|36»)
        expected no Exception, got #<Stale: at «2026-12-25 18:57:04 +0000|2026-12-26 03:57:34 +0900»>
        cannot write /tmp/«a/hold4O3FfS|b/holdQSjfxW»
        execution exceeded timeout of 5 ms by «25|59» ms
        but was: <Mock for Repo, hashCode: «557197074|1299327689»>
        but was: <Cup$$Lambda$«646/0x00007f844132cb10@44a6a68e|651/0x00007f1c2132d000@1a2b3c»>
        3: shop::fee::h«6bfa65e4a0f076ef|1c2d3e4f5a6b7c8d»
        cannot open cache/shop-test-«3346601737|917254088».db
        expected 1, got «1798211900146|1798211900603»
        File "fee.py", line «3|4»: expected a number
        didn't get it at fee.py:«3|4», expected 1
        --> src/fee.rs:«3|4»:5
        assert 'the job took «12|15»ms' == 'done'
        AssertionError: 'ok' not found in 'request «5f3a9c1b2e|0be47d11aa» failed at «10:15:31|11:02:09»'
        Failed asserting that 'failed after «0.12|0.31»s' contains "ok".
        session "«5f3a9c1b2e|0be47d11aa»" not found in shard "77aa01bc3d"
        Expected: "2026-01-01T10:15:31.250Z"¶Received: "«2026-10-13T15:04:05.123|2026-12-28T08:01:44.871»Z"
        2026/10/13 «15:04:05|15:09:41» starting¶due = nil, want 2026/03/01 10:15:31
        step 1: 0.01s¶step 2: «0.02|0.03»s¶got 1, want 2
        want localhost:27017, got localhost:«43121|39877»
        got 0xc0000«12345|a2010», want 0xc000012340
        "#,
    );
}

#[test]
fn asserted_values_count() {
    check(
        false,
        r#"
        got:¶{"level":"warn","ts":"2026-05-01T«09|10»:00:00Z"}¶want: {"level":"warn","ts":"2026-05-01T08:00:00Z"}
        due on «28|29».12.2026 10:00:00
        expected out/fees-«20261228101112|20261229030155».csv
        no such file: out/fees-«20261228|20261229»000000.csv
        FAIL: expected a retry in «30|60»s
        «1|3»/5 checks FAILED
        no child: pid=«-1|123»
        no table in /home/travis/build/acme/freight/«rates|taxes»
        FAIL: page («4|3» of 8)
        retry in «30|60».0s, expected 5
        expected /app/«users|orders»/list.js:3
        /app/«users|orders»/list, expected /app/home
        got "/home/dev/«fee|tax»..."
        assert «1.00|1.02» == 1.19
        «404|500» !== 301
        assert <Bid @ «120|140»> == 1
        left: SystemTime { tv_sec: 0, tv_nsec: «120661156|118749998» }
        invoice is due «2026-03-01|2026-03-02»
        late since 2026-03-«01|02» 10:30:15
        Expected: 2026-03-01T«00|01»:00:00.000Z
        assert '2026-03-01 10:30:«15|45»' == x
        opens at «09:00:00|10:30:00» today
        expected «1766659200|1766745600»
        expected 30s, got «45|60»s
        got «1.5|2.5»s, want 1s
        app.js: «2140|2210» bytes
        the upload took «3|5» attempts
        could not process «3|4» orders
        expected Time: «10:30|11:45»
        the timeout is «1.5|2.5»s
        the cache lives «30|60»s
        retry in «30|60»s
        timed out after «2000|5000»ms
        expected port 8080, got port «8081|8082»
        left: «0xdeadbeef|0xdeadbeee»
        left: «0xcbf29ce484222325|0xcbf29ce484222326»
        checksum «5f3a9c1b2e|0be47d11aa» is wrong
        order «10000001|10000002» is lost
        no user ann@«abcdef|fedcba».com
        GET /api/«v1|v2»/users failed
        GET /users/«1|2» failed
        cannot read /etc/«app|other»/a.conf
        open /home/dev/shop/«data|conf»/a.csv
        open «/home/dev/shop/a|/srv/ci/7/web/b».csv
        no folder «/home/dev/shop/cache|/srv/ci/7/web/logs»
        open /tmp/«alpha|gamma»
        open /tmp/report«1|2».csv
        open /tmp/«tmpab12cd34/invoice-1001|tmpzz99yy88/invoice-1002».pdf
        unexpected token at line «3|4» column 5
        no route to example.com:«8080|9090»
        Which is: { «1, 2|2, 1» }
        'a« |  »b' != 'ab'
        waiting... got «5|15»
        assert [1, 2«…|, 3»] == «5|6»
        assert 'ab…«5|15»' == 1
        lock held by pid «1|2» since «boot|noon»
        a«|b»
        «é|è»
        MD5: got «a3ba6105-6695-398d-b4a7-0c1d2e3f4a5b|8253aed9-8071-38c2-9f10-aabbccddeeff»
        retry in «30|45»s
        got 6fa459ea-ee8a-«4|5»ca4-894e-db77e160355e
        got: "reply in thread «1|2»"
        assert '/app/«users|orders»/list' == 'ok'
        got: "/srv/«old|new»/conf/app.yml"
        got: "/tmp/«cache|uploads»/a.png"
        got: "/tmp/«cache|uploads»/tmp"
        left: {«1, 2|2, 1»}
        «1|2»/10 checks failed
        expected '------«--|»'
        err = "input.go:«1|2»: bad token", want line 9
        assert 'fee.py:«3|4»: unused' == ''
        + fee.py:«3|4»:1: E501
        expected: </etc/app.conf> but was: <«/usr|/opt»/app/app.conf>
        cannot write /tmp/a/report«Monday|August»
        execution exceeded timeout of «5|9» ms by 25 ms
        cannot open invoice-«202603011|202603022».pdf
        base = «0xc000001000|0xc000002000», want 0
        expected "took 9.5s", got "took «1.5|2.5»s"
        got «1709294400123|1709298000123»
        got «1709294411123|1709294411124»
        got «1700000000123|1700000000999»
        AssertionError: '2026-03-01 10:15:31' not found in ['2026-03-01 «11|12»:15:31']
        AssertionError: 'retry in 2s' not found in ['retry in «4|8»s']
        AssertionError: '«60303ae22b998861|fd61a03af4f77d87»' is not None
        First has 1, Second has 0:  '«2.5|3.5»s'
        Failed asserting that 'localhost:«5433|6432»' starts with "localhost:5432".
        Expected: is "/srv/data/in/a.csv"¶but: was "/srv/data/«out|old»/a.csv"
        Expected: is <1772360131L>¶but: item 0: was <«1772363731|1772367331»>
        Expecting:¶<["«ff8801ff|ff9900ff»"]>¶to be empty
        have: «01:02:04|01:02:13»¶want: 01:02:03
        rate() =¶speed «2.5|3.5» MB/s¶want¶speed 1.5 MB/s
        result is "«2.5|3.5»s", not "1.5s"
        got 2026-03-01T«11|12»:15:31.250Z
        assert '00:01:02.«346|355»' == '00:01:02.345'
        assert 'localhost:«27018|27019»' == 'localhost:27017'
        assert «1772363731250|1772367331375» == 1772360131250
        assert '0x001b44113«ab8|bb7»' == '0x001b44113ab7'
        Expected: "seed 1234"¶Received: "seed «1235|1243»"
        no such table: tmp_«people|things»
        "#,
    );
}

#[test]
fn recorded_checkouts_are_compared_exactly() {
    let sameness = Sameness::new(&[]).unwrap();
    let comparer = sameness.between(Some(["/a/one", "/b"]));
    assert!(comparer.same_text("no config in /a/one", "no config in /b"));
    assert!(!comparer.same_text("open /a/one/data/x.csv", "open /b/conf/x.csv"));
}

#[test]
fn testdox_pairs_with_any_spelling_of_a_method() {
    let sameness = Sameness::new(&[]).unwrap();
    let key = |name| sameness.between(None).name_key(name);
    assert_eq!(key("CartTest::test_adds_up"), key("CartTest::testAddsUp"));
    assert_eq!(key("CartTest::adds_up with data set #1"), key("CartTest::testAddsUp with data set #1"));
    assert_ne!(key("CartTest::testAdds with data set \"a\""), key("CartTest::testAdds with data set \"A\""));
    assert_ne!(key("t.py::CartTest::test_a_b"), key("t.py::CartTest::test_ab"));
}

#[test]
fn a_report_and_a_console_may_join_a_name_differently() {
    let sameness = Sameness::new(&[]).unwrap();
    let key = |name| Comparer { spans_formats: true, ..sameness.between(None) }.name_key(name);
    assert_eq!(key("tests/test_a.py::Fees::test_b[1.5]"), key("tests.test_a.Fees.test_b[1.5]"));
    assert_ne!(key("test_a.py::test_b[1.5]"), key("test_a.test_b[1/5]"));
}

#[test]
fn a_string_that_pytest_cut_may_have_other_quotes() {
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
fn what_libraries_print_beside_their_noise_counts() {
    check(
        false,
        r#"
        actual  : time.Date(2026, time.May, «1|2», 9, 0, 0, 0, time.UTC)
        actual  : time.Date(2026, time.May, «1|2», 23, 59, 59, 999999999, time.UTC)
        actual  : time.Date(2026, time.May, 1, 9, 0, 0, «250|500»000000, time.UTC)
        got {wall:0x0, ext:«63713433600|63713520000», loc:(*time.Location)(nil)}
        Property failed after 2 tests¶Counterexample: [«100|101»]
        #«1|5»: failed on input «3|4»
        Actual: { 1, 2, ... }, whose size is «40|41»
        Could not find /tmp/ci/shop/test/vendor/«bats-support|bats-file»/load.bash
        assert '«/var|/home/dev»/tmp' == '/tmp'
        bad frame¶crc(«0xbeef|0xbee0»)
        goroutine 7 [select]:¶shop.«poll|send»(0x0?)
        "#,
    );
}

#[test]
fn printed_output_does_not_make_up_for_a_cut_message() {
    let with = |kind| {
        let mut reason = Reason::new(&format!("assert 'ab{CUT}yz' == ''"));
        reason.push_detail(kind, "+ m");
        reason
    };
    assert!(!is_partly_unseen(&with("changes"), &with("changes")));
    assert!(is_partly_unseen(&with("caught"), &with("caught")));
}
