//! The `crabbot` command.

fn main() -> std::process::ExitCode {
    crabbot::run_command_line()
}
