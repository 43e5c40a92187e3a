//! The `gamerule-check` command, which is `gamerule check`.

fn main() -> std::process::ExitCode {
    gamerule_cli::gamerule_check()
}
