//! Having a test here also makes `cargo test` build the binary, which the tests in `docket-e2e` run.

#[test]
fn version_names_the_tool() {
    let output =
        std::process::Command::new(env!("CARGO_BIN_EXE_replay-gate")).arg("--version").output().unwrap();
    assert_eq!(output.stdout, concat!("replay-gate ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
}
