//! One file for each command.

mod build;
pub mod check;
mod completions;
mod console;
mod diff;
mod explain;
mod hash;
mod init;
mod list;
mod preset;
mod save;
mod show;

use crate::Failure;

/// How a command that could run turned out.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Fine,
    /// Errors, differences, or a refused value.
    Findings,
}

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(about = check::ABOUT, after_help = check::examples("gamerule check"))]
    Check(check::Args),
    Build(build::Args),
    Hash(hash::Args),
    List(list::Args),
    Show(show::Args),
    Diff(diff::Args),
    Explain(explain::Args),
    Init(init::Args),
    Console(console::Args),
    #[command(subcommand)]
    Preset(preset::Command),
    #[command(subcommand)]
    Save(save::Command),
    /// Run the language server, on standard input and output
    #[command(after_help = "\
An editor starts this, and it finds mods in the editor's folders as `check` does.

Examples:
  gamerule lsp    The command to give your editor for `.ron` files")]
    Lsp {
        /// Has no effect; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<Status, Failure> {
        match self {
            Self::Check(args) => args.run(),
            Self::Build(args) => args.run(),
            Self::Hash(args) => args.run(),
            Self::List(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Diff(args) => args.run(),
            Self::Explain(args) => args.run(),
            Self::Init(args) => args.run(),
            Self::Console(args) => args.run(),
            Self::Preset(command) => command.run(),
            Self::Save(command) => command.run(),
            Self::Lsp { .. } => {
                Ok(Status::fine_if(crate::lsp::serve() == crate::lsp::Ending::ShutDown))
            }
            Self::Completions(args) => args.run(),
        }
    }
}

impl Status {
    fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::Findings }
    }
}
