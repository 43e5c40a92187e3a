//! GitHub Actions workflow commands, which become annotations on a pull request.

use std::fmt::Write;

use gamerule_compiler::Compilation;
use gamerule_runtime::text::Escaped;

use super::{details, summary};

pub fn render(compilation: &Compilation) -> String {
    let mut text = String::new();
    for diagnostic in compilation.diagnostics() {
        _ = write!(text, "::{} ", diagnostic.severity.as_str());
        let mut message = details(diagnostic);
        if let Some(span) = diagnostic.span() {
            let (start, end) = (span.start(), span.end());
            let file = property(&Escaped(span.file.name()).to_string());
            _ = write!(text, "file={file},line={},endLine={},", start.line, end.line);
            // GitHub refuses columns on an annotation of several lines.
            if start.line == end.line {
                _ = write!(text, "col={},endColumn={},", start.column, end.column);
            }
            // The job's log shows only the message.
            message = format!("{span}: {message}");
        }
        _ = writeln!(text, "title={}::{}", diagnostic.code, data(&message));
    }
    text.replace("##[", "##\\[") + &summary(compilation)
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
