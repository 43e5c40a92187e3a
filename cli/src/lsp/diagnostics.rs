//! Diagnostics, and their suggested edits as code actions.

use std::collections::{BTreeMap, HashMap};

use gamerule_compiler::{self as compiler, Certainty, Fix, Severity};
use gamerule_runtime::text::Escaped;
use gen_lsp_types::{
    self as lsp, CodeAction, CodeActionKind, CodeActionParams, DiagnosticRelatedInformation,
    DiagnosticSeverity, MessageType, Position, PublishDiagnosticsParams, ShowMessageParams,
    TextEdit, WorkspaceEdit,
};
use lsp_server::Notification;
use url::Url;

use super::text::Locator;
use super::transport;
use super::workspace::Workspace;

/// Remembers what the editor shows, to send only what differs.
#[derive(Default)]
pub struct Publisher {
    by_file: BTreeMap<Url, Vec<lsp::Diagnostic>>,
    /// Problems of the whole run, which have no file to be shown in.
    general: Vec<String>,
}

impl Publisher {
    pub fn publish(&mut self, workspace: &mut Workspace) {
        let Some(edited) = workspace.refresh() else { return };
        let (mut by_file, mut general) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let mut locator = Locator::new(workspace);
        for diagnostic in workspace.compilation.diagnostics() {
            match translate(diagnostic, &mut locator) {
                Some((uri, diagnostic)) => by_file.entry(uri).or_default().push(diagnostic),
                None => general.push(diagnostic.to_string()),
            }
        }
        let versions: HashMap<_, _> =
            workspace.documents.values().map(|open| (&open.uri, open.version)).collect();
        let edited = edited.iter().filter_map(|path| Some(&workspace.documents.get(path)?.uri));
        let differing = self
            .by_file
            .keys()
            .chain(by_file.keys())
            .filter(|uri| self.by_file.get(uri) != by_file.get(uri));
        for uri in edited.chain(differing).collect::<std::collections::BTreeSet<_>>() {
            let diagnostics = by_file.get(uri).cloned().unwrap_or_default();
            let params = PublishDiagnosticsParams {
                uri: uri.clone(),
                version: versions.get(uri).copied(),
                diagnostics,
            };
            transport::send(Notification::new("textDocument/publishDiagnostics".into(), params));
        }
        for message in general.iter().filter(|message| !self.general.contains(message)) {
            let params = ShowMessageParams { kind: MessageType::Error, message: message.clone() };
            transport::send(Notification::new("window/showMessage".into(), params));
        }
        *self = Self { by_file, general };
    }
}

fn translate<'w>(
    diagnostic: &'w compiler::Diagnostic,
    locator: &mut Locator<'w>,
) -> Option<(Url, lsp::Diagnostic)> {
    let place = locator.locate(diagnostic.span()?)?;
    let related = diagnostic.labels[1..].iter().filter_map(|label| {
        let message = if label.message.is_empty() { "also here" } else { &label.message };
        Some(DiagnosticRelatedInformation {
            location: locator.locate(&label.span)?,
            message: Escaped(message).to_string(),
        })
    });
    let help =
        diagnostic.help.as_ref().map_or(String::new(), |help| format!("\nhelp: {}", Escaped(help)));
    let translated = lsp::Diagnostic {
        range: place.range,
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        }),
        code: Some(lsp::Code::String(diagnostic.code.to_string())),
        source: Some("gamerule".into()),
        message: lsp::Message::String(format!("{}{help}", Escaped(&diagnostic.message))),
        related_information: Some(related.collect::<Vec<_>>())
            .filter(|related| !related.is_empty()),
        ..Default::default()
    };
    Some((place.uri, translated))
}

/// The fixes of the diagnostics on the lines of a selection.
pub fn actions(workspace: &Workspace, params: &CodeActionParams) -> Vec<CodeAction> {
    let (path, mut locator) =
        (params.text_document.uri.to_file_path().unwrap_or_default(), Locator::new(workspace));
    let in_file = workspace.compilation.diagnostics().iter().filter(|diagnostic| {
        diagnostic.span().is_some_and(|span| span.file.path() == path && span.file.is_editable())
    });
    let actions = in_file.filter_map(|diagnostic| {
        let (fix, (_, shown)) = (diagnostic.fix.as_ref()?, translate(diagnostic, &mut locator)?);
        let is_after = |a: Position, b: Position| a.line > b.line;
        if is_after(shown.range.start, params.range.end)
            || is_after(params.range.start, shown.range.end)
        {
            return None;
        }
        let mut changes = HashMap::<_, Vec<_>>::new();
        for edit in &fix.edits {
            let place = locator.locate(&edit.span)?;
            changes
                .entry(place.uri)
                .or_default()
                .push(TextEdit { range: place.range, new_text: edit.text.clone() });
        }
        Some(CodeAction {
            title: title(fix, diagnostic),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![shown]),
            is_preferred: Some(fix.certainty == Certainty::Certain),
            edit: Some(WorkspaceEdit { changes: Some(changes), ..Default::default() }),
            ..Default::default()
        })
    });
    actions.collect()
}

fn title(fix: &Fix, diagnostic: &compiler::Diagnostic) -> String {
    let title = match &fix.edits[..] {
        [edit] if edit.text.is_empty() => format!("Remove `{}`", edit.span.text()),
        [edit] if edit.span.range.is_empty() => format!("Insert `{}`", edit.text),
        [edit] => format!("Change to `{}`", edit.text),
        _ => format!("Fix: {}", diagnostic.message),
    };
    Escaped(title).to_string()
}
