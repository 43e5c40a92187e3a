//! The example server.

use clap::Parser;
use gamerule_example_host::server;

fn main() -> anyhow::Result<()> {
    server::run(&server::Args::parse())
}
