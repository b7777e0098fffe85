//! The canonical form of seeded random documents, byte for byte.

use docket_core::json;
use docket_e2e::{Outcome, Sandbox, checkout};

/// `FUZZ_ROUNDS` makes this run for longer.
#[test]
fn random_documents_have_pythons_canonical_form() {
    let rounds = std::env::var("FUZZ_ROUNDS").unwrap_or("10000".into());
    let generator = checkout().join("crates/docket-e2e/tests/python/canonical.py");
    let cases = Outcome::of(Sandbox::new().command("python3").arg(generator).arg(&rounds)).exits(0).stdout;
    assert_eq!(cases.lines().count().to_string(), rounds);
    for case in cases.lines() {
        let (text, canonical): (String, String) = serde_json::from_str(case).unwrap();
        assert_eq!(json::parse(&text).unwrap().canonical(), canonical, "{text}");
    }
}
