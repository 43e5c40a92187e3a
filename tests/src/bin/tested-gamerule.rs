//! `gamerule` again, since Cargo builds only a package's own programs for its tests.

fn main() -> std::process::ExitCode {
    gamerule_cli::gamerule()
}
