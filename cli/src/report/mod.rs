//! The formats of `check`. Each reads the same diagnostics.

mod excerpt;
mod github;
mod human;
mod junit;
mod sarif;

use std::fmt::Write;

use gamerule_compiler::{Compilation, Diagnostic, Severity};
use gamerule_runtime::text::Escaped;

use crate::json;
use crate::output::{self, Stream, counted, defused};
pub use human::human;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Human,
    Short,
    Json,
    Github,
    Sarif,
    Junit,
}

impl Format {
    pub fn render(self, compilation: &Compilation) -> String {
        match self {
            Self::Human => defused(&human(compilation, Stream::Stdout)),
            Self::Short => defused(&short(compilation)),
            Self::Json => output::json(&json::Report::new(compilation)),
            Self::Github => github::render(compilation),
            Self::Sarif => sarif::render(compilation),
            Self::Junit => junit::render(compilation),
        }
    }
}

fn short(compilation: &Compilation) -> String {
    let mut text = String::new();
    compilation.diagnostics().iter().for_each(|diagnostic| _ = writeln!(text, "{diagnostic}"));
    text + &summary(compilation)
}

/// The line that ends a report.
fn summary(compilation: &Compilation) -> String {
    let mut line = format!(
        "checked {}, {}: {}, {}",
        counted(compilation.mods().count(), "mod"),
        counted(compilation.rule_count(), "rule"),
        counted(compilation.count(Severity::Error), "error"),
        counted(compilation.count(Severity::Warning), "warning"),
    );
    if compilation.skipped_patches() > 0 {
        _ = write!(line, ", {}", counted(compilation.skipped_patches(), "skipped patch"));
    }
    if let Some(decls) = compilation.decls() {
        _ = write!(line, "; data hash {}", decls.data_hash());
    }
    line + "\n"
}

/// The message, the labels' remarks and the help, for formats that have room for only one text.
fn details(diagnostic: &Diagnostic) -> String {
    let mut text = Escaped(&diagnostic.message).to_string();
    for label in diagnostic.labels.iter().filter(|label| !label.message.is_empty()).take(MAX_LABELS)
    {
        _ = write!(text, "\n{}: {}", label.span, Escaped(&label.message));
    }
    if let Some(help) = &diagnostic.help {
        _ = write!(text, "\nhelp: {}", Escaped(help));
    }
    text
}

/// More places than this are no help to a person.
const MAX_LABELS: usize = 20;
