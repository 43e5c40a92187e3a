//! SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use gamerule_compiler::{Code, Compilation, Diagnostic, Fix, Label, Severity, SourceFile, Span};
use gamerule_runtime::text::Escaped;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif::{self, ArtifactLocation, Location, Message, Region, ResultLevel};
use url::Url;

use crate::output;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(compilation: &Compilation) -> String {
    let codes: BTreeSet<_> =
        compilation.diagnostics().iter().map(|diagnostic| diagnostic.code).collect();
    let driver = sarif::ToolComponent::builder()
        .name("gamerule")
        .version(env!("CARGO_PKG_VERSION"))
        .rules(codes.into_iter().map(descriptor).collect::<Vec<_>>())
        .build();
    let run = sarif::Run::builder()
        .tool(sarif::Tool::builder().driver(driver).build())
        .column_kind("unicodeCodePoints")
        .results(compilation.diagnostics().iter().map(result).collect::<Vec<_>>())
        .build();
    output::json(
        &sarif::Sarif::builder().schema(sarif::SCHEMA_URL).version("2.1.0").runs(vec![run]).build(),
    )
}

fn descriptor(code: Code) -> sarif::ReportingDescriptor {
    let text = |text: &str| sarif::MultiformatMessageString::builder().text(text).build();
    let help = sarif::MultiformatMessageString {
        markdown: Some(code.explanation().into()),
        ..text(code.summary())
    };
    sarif::ReportingDescriptor::builder()
        .id(code.as_str())
        .short_description(text(code.summary()))
        .help(help)
        .build()
}

fn result(diagnostic: &Diagnostic) -> sarif::Result {
    let help = diagnostic.help.as_ref().map_or(String::new(), |help| format!("; help: {help}"));
    let mut locations = diagnostic.labels.iter().zip(0..).map(|(label, id)| location(label, id));
    let mut result = sarif::Result::builder()
        .rule_id(diagnostic.code.as_str())
        .level(if diagnostic.severity == Severity::Error {
            ResultLevel::Error
        } else {
            ResultLevel::Warning
        })
        .message(message(&format!("{}{help}", diagnostic.message)))
        .locations(Vec::from_iter(locations.next()))
        .build();
    result.related_locations =
        Some(locations.collect::<Vec<_>>()).filter(|related| !related.is_empty());
    result.fixes = diagnostic.fix.as_deref().and_then(fix).map(|fix| vec![fix]);
    result
}

fn location(Label { span, message: remark }: &Label, id: i64) -> Location {
    let place = sarif::PhysicalLocation::builder()
        .artifact_location(artifact(&span.file))
        .region(region(span));
    let mut location = Location::builder().id(id).physical_location(place.build()).build();
    location.message = (!remark.is_empty()).then(|| message(remark));
    location
}

fn fix(fix: &Fix) -> Option<sarif::Fix> {
    let replacements = fix.edits.iter().map(|edit| {
        let content = sarif::ArtifactContent::builder().text(&edit.text).build();
        sarif::Replacement::builder()
            .deleted_region(region(&edit.span))
            .inserted_content(content)
            .build()
    });
    let change = sarif::ArtifactChange::builder()
        .artifact_location(artifact(&fix.edits.first()?.span.file))
        .replacements(replacements.collect::<Vec<_>>());
    Some(sarif::Fix::builder().artifact_changes(vec![change.build()]).build())
}

fn artifact(file: &SourceFile) -> ArtifactLocation {
    let relative = |()| utf8_percent_encode(&file.name(), RESERVED).to_string();
    let uri = Url::from_file_path(file.path()).map_or_else(relative, String::from);
    ArtifactLocation::builder().uri(uri).build()
}

fn region(span: &Span) -> Region {
    let (start, end) = (span.start(), span.end());
    Region::builder()
        .start_line(start.line as i64)
        .start_column(start.column as i64)
        .end_line(end.line as i64)
        .end_column(end.column as i64)
        .build()
}

/// In a message, `[text](target)` is a link.
fn message(text: &str) -> Message {
    Message::builder().text(Escaped(text).to_string().replace("](", "] (")).build()
}
