//! Having a test here also makes `cargo test` build the binary, which the tests in `docket-e2e` run.

#[test]
fn version_names_the_tool() {
    let output =
        std::process::Command::new(env!("CARGO_BIN_EXE_log-capture")).arg("--version").output().unwrap();
    assert_eq!(output.stdout, concat!("log-capture ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
}
