//! The example server again, since Cargo builds only a package's own programs for its tests.

use clap::Parser;
use gamerule_example_host::server;

fn main() -> anyhow::Result<()> {
    server::run(&server::Args::parse())
}
