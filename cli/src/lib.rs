//! The `gamerule` and `gamerule-check` commands. This library exists only for the two to share.

mod commands;
mod describe;
mod failure;
mod files;
mod input;
mod json;
mod lsp;
mod markdown;
mod output;
mod preset;
mod report;
mod watcher;
mod world;

use std::process::ExitCode;

use clap::{ColorChoice, Parser};

use commands::{Command, Status, check};
use failure::Failure;

/// Parsing many small files on several threads is slow with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Checks, builds and inspects mods' game rules, and edits them in saved worlds
#[derive(Parser)]
#[command(
    name = "gamerule",
    version,
    after_help = "\
Exit status: 0 fine (warnings included), 1 findings or a refused value, 2 could not run.

Examples:
  gamerule init my-mod                     Start a mod
  gamerule check my-mod                    Find its mistakes
  gamerule build my-mod -o rules.bundle    Compile it for a host
  gamerule console --rules my-mod --save world.redb --create
                                           Set its rules in a world"
)]
struct Gamerule {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    color: Color,
}

#[derive(Parser)]
#[command(name = "gamerule-check", version, about = check::ABOUT)]
#[command(after_help = check::examples("gamerule-check"))]
struct GameruleCheck {
    #[command(flatten)]
    check: check::Args,
    #[command(flatten)]
    color: Color,
}

#[derive(clap::Args)]
struct Color {
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: ColorChoice,
}

/// Runs `gamerule`.
pub fn gamerule() -> ExitCode {
    let Gamerule { command, color } = Gamerule::parse();
    output::set_color(color.color);
    exit_code(command.run())
}

/// Runs `gamerule-check`.
pub fn gamerule_check() -> ExitCode {
    let GameruleCheck { check, color } = GameruleCheck::parse();
    output::set_color(color.color);
    exit_code(check.run())
}

fn exit_code(outcome: Result<Status, Failure>) -> ExitCode {
    match outcome {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Findings) | Err(Failure::RulesHaveErrors) => ExitCode::from(1),
        Err(failure) => {
            failure.report();
            ExitCode::from(2)
        }
    }
}
