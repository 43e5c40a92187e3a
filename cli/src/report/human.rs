//! Diagnostics with their source, as rustc shows them.

use std::fmt::Write;

use codespan_reporting::diagnostic::{self as codespan, LabelStyle};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config};
use gamerule_compiler::{Compilation, Diagnostic, Label, Severity};
use gamerule_runtime::text::Escaped;

use super::excerpt::Excerpts;
use super::{MAX_LABELS, summary};
use crate::output::{Stream, counted};

const MAX_SHOWN: usize = 100;

pub fn human(compilation: &Compilation, stream: Stream) -> String {
    let mut diagnostics: Vec<_> = compilation.diagnostics().iter().collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    let mut buffer = if stream.has_color() { Buffer::ansi() } else { Buffer::no_color() };
    diagnostics.iter().take(MAX_SHOWN).for_each(|diagnostic| render(&mut buffer, diagnostic));

    let mut text = String::from_utf8_lossy(buffer.as_slice()).into_owned();
    if let Some(more @ 1..) = diagnostics.len().checked_sub(MAX_SHOWN) {
        _ = writeln!(text, "… and {more} more; `--format short` lists them all");
    }
    if let Some(first) = diagnostics.first() {
        let fixable = diagnostics.iter().filter(|diagnostic| diagnostic.certain_fix().is_some());
        if let fixable @ 1.. = fixable.count() {
            _ = write!(text, "`gamerule check --fix` repairs {}. ", counted(fixable, "problem"));
        }
        _ = writeln!(text, "For examples, run `gamerule explain {}`.", first.code);
    }
    text + &summary(compilation)
}

fn render(buffer: &mut Buffer, diagnostic: &Diagnostic) {
    let shown = &diagnostic.labels[..diagnostic.labels.len().min(MAX_LABELS)];
    let has_text = |label: &&Label| !label.span.file.text().is_empty();
    let (in_text, path_only): (Vec<_>, Vec<_>) = shown.iter().partition(has_text);
    let excerpts = Excerpts::new(in_text.iter().map(|label| &label.span));

    let labels = in_text.iter().enumerate().map(|(nth, label)| {
        let style = if nth == 0 && has_text(&&shown[0]) {
            LabelStyle::Primary
        } else {
            LabelStyle::Secondary
        };
        let (file, range) = excerpts.locate(&label.span);
        codespan::Label::new(style, file, range).with_message(Escaped(&label.message))
    });
    let paths = path_only.iter().map(|Label { span, message }| match message.is_empty() {
        true => format!("at {}", Escaped(span.file.name())),
        false => format!("at {}: {}", Escaped(span.file.name()), Escaped(message)),
    });
    let more = Some(diagnostic.labels.len() - shown.len()).filter(|&more| more > 0);
    let notes = paths
        .chain(more.map(|more| format!("and {}", counted(more, "more place"))))
        .chain(diagnostic.help.iter().map(|help| format!("help: {}", Escaped(help))));
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
    };
    let rendered = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code)
        .with_message(Escaped(&diagnostic.message))
        .with_labels_iter(labels)
        .with_notes_iter(notes);
    term::emit_to_write_style(buffer, &Config::default(), &excerpts, &rendered)
        .expect("the labels lie inside the excerpts");
}
