mod fix;
mod policy;
mod watch;

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use gamerule_compiler::{Compilation, Sources};
use gamerule_runtime::DataHash;

use super::Status;
use crate::Failure;
use crate::input::Compile;
use crate::output::{self, Pipe};
use crate::report::Format;
use policy::Policy;

pub const ABOUT: &str = "Report every problem in some mods, or their data hash";

#[derive(clap::Args)]
pub struct Args {
    /// Mods, packs of mods, zips or `.ron` files
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// How to report
    #[arg(long, default_value = "human")]
    format: Format,
    /// Repair the mistakes that have only one reading
    #[arg(long)]
    fix: bool,
    /// Check again on each change
    #[arg(long)]
    watch: bool,
    /// Fail unless the data hash is this one
    #[arg(long, value_name = "HEX", value_parser = parse_hash)]
    expect_hash: Option<DataHash>,
    /// Report what would happen to worlds saved under this release: its bundle, or its mods
    #[arg(long, value_name = "RULES")]
    against: Option<PathBuf>,
    /// A JSON Schema that each of your rules, as `list --format json` shows it, must meet
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    compile: Compile,
}

pub fn examples(command: &str) -> String {
    format!(
        "\
Exit status: 0 fine (warnings included), 1 errors, 2 could not run.

Examples:
  {command}                               The mod or pack in this folder
  {command} my-mod --with ../base         A mod that patches another
  {command} --fix --watch                 While you write
  {command} --format github -D warnings   In CI
  {command} --against v1.bundle           Before a release"
    )
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        if self.watch {
            return watch::watch(&self);
        }
        // Freeing every file would take a good part of the run, which is about to end.
        let checked = ManuallyDrop::new(self.check()?);
        let (_, compilation) = &*checked;
        Ok(self.show(compilation, &self.format.render(compilation))?.0)
    }

    fn check(&self) -> Result<(Sources, Compilation), Failure> {
        let policy = self.policy.as_deref().map(Policy::read).transpose()?;
        let release = self.against.as_deref().map(|path| self.compile.release(path)).transpose()?;
        let (mut compilation, mut sources) = output::with_progress("checking", || {
            self.compile.load(&self.paths).map(|sources| (sources.compile(), sources))
        })?;
        if self.fix {
            compilation = fix::repair(&mut sources, compilation)?;
        }
        if let Some(release) = release {
            compilation.check_against(&release);
        }
        if let Some(policy) = policy {
            compilation.add_lints(policy.violations(&compilation));
        }
        Ok((sources, compilation))
    }

    fn show(&self, compilation: &Compilation, report: &str) -> Result<(Status, Pipe), Failure> {
        let pipe = output::print(report)?;
        let status = match (compilation.decls().map(|decls| decls.data_hash()), self.expect_hash) {
            (None, _) => Status::Findings,
            (Some(hash), Some(expected)) if hash != expected => {
                output::note(format_args!(
                    "error: the data hash is {hash}\n          but expected {expected}\n\
                     help: `gamerule diff OLD NEW` shows what differs"
                ));
                Status::Findings
            }
            _ => Status::Fine,
        };
        Ok((status, pipe))
    }
}

fn parse_hash(hex: &str) -> Result<DataHash, &'static str> {
    DataHash::from_hex(hex.trim()).ok_or("a data hash is 64 hex digits, as `gamerule hash` prints")
}
