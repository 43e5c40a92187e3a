//! The example client.

use clap::Parser;
use gamerule_example_host::client;

fn main() -> anyhow::Result<()> {
    client::run(&client::Args::parse())
}
