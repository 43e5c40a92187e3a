use std::fmt::Write;

use gamerule_compiler::{Code, Level};

use super::Status;
use crate::input::parse_code;
use crate::{Failure, output};

/// Explain a diagnostic's code, with a wrong and a right example
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gamerule explain                   Every code, in a line each
  gamerule explain patch-conflict")]
pub struct Args {
    /// The word in brackets after `error` or `warning`
    #[arg(value_parser = parse_code)]
    code: Option<Code>,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let mut text = String::new();
        match self.code {
            Some(code) => text = format!("{code} ({})\n\n{}", level(code), code.explanation()),
            None => Code::ALL.iter().for_each(|&code| {
                _ = writeln!(text, "{code:20} {:12} {}", level(code), code.summary())
            }),
        }
        output::print(text)?;
        Ok(Status::Fine)
    }
}

fn level(code: Code) -> &'static str {
    match code.lint_level() {
        None => "error",
        Some(Level::Deny) => "lint, deny",
        Some(Level::Warn) => "lint, warn",
        Some(Level::Allow) => "lint, allow",
    }
}
