//! The `gamerule` command.

fn main() -> std::process::ExitCode {
    gamerule_cli::gamerule()
}
