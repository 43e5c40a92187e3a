use std::path::PathBuf;

use gamerule_runtime::text::Escaped;

use super::Status;
use crate::input::{Compile, is_named_like_source};
use crate::{Failure, files, output};

/// Compile mods into a bundle for a host, if they have no errors
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gamerule build -o rules.bundle                    The mod or pack in this folder
  gamerule build my-mod --with base -o rules.bundle")]
pub struct Args {
    /// Mods, packs of mods, zips or `.ron` files
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Where to write the bundle
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    compile: Compile,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        if is_named_like_source(&self.output) {
            return Err(Failure::OutputIsSource(self.output));
        }
        let decls = self.compile.sources(&self.paths)?.decls;
        files::write_atomically(&self.output, decls.as_bytes())?;
        output::note(format_args!(
            "wrote {}; data hash {}",
            Escaped(self.output.display()),
            decls.data_hash()
        ));
        Ok(Status::Fine)
    }
}
