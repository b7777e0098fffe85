//! `replay-gate`: is it the same failure, and is it really fixed?

mod flags;
mod gate;
mod judge;
mod render;
mod sameness;
mod side;

fn main() -> std::process::ExitCode {
    flags::TOOL.main(gate::run)
}
