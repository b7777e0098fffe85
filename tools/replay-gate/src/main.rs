//! `replay-gate`: is it the same failure, and is it really fixed?

fn main() -> std::process::ExitCode {
    replay_gate::flags::TOOL.main(replay_gate::gate::run)
}
