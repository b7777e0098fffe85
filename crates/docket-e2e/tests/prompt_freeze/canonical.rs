//! The schema's hash is the one that Python computes.

use docket_core::digest::Sha256;
use docket_core::json;

#[test]
fn every_vector_has_pythons_form_and_hash() {
    let vectors = std::fs::read_to_string(docket_e2e::fixture("canonical-json.jsonl")).unwrap();
    assert_eq!(vectors.lines().count(), 150);
    for line in vectors.lines() {
        let vector: serde_json::Value = serde_json::from_str(line).unwrap();
        let canonical = json::parse(vector["input"].as_str().unwrap()).unwrap().canonical();
        assert_eq!(vector["canonical"], canonical, "{}", vector["name"]);
        assert_eq!(vector["sha256"], Sha256::of(canonical).to_string(), "{}", vector["name"]);
    }
}
