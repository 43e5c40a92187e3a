//! The language server: a thin layer that asks the compiler, and translates places.

mod completion;
mod diagnostics;
mod navigation;
mod text;
mod transport;
mod workspace;

use std::path::PathBuf;
use std::sync::mpsc;

use gen_lsp_types::{
    self as lsp, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    FileChangeType, WorkspaceFolder,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::watcher::Change;
use diagnostics::Publisher;
use transport::Event;
use workspace::Workspace;

#[derive(PartialEq)]
pub enum Ending {
    /// The editor asked for it first.
    ShutDown,
    Abrupt,
}

enum State {
    New,
    Running(Box<Workspace>),
    ShutDown,
}

type Refusal = (ErrorCode, String);

pub fn serve() -> Ending {
    let (sender, events) = mpsc::channel();
    transport::listen(sender.clone());
    let (mut state, mut publisher) = (State::New, Publisher::default());
    loop {
        // Edits that are already waiting make the diagnostics of earlier ones pointless.
        let event = events.try_recv().ok().or_else(|| {
            if let State::Running(workspace) = &mut state {
                publisher.publish(workspace);
            }
            events.recv().ok()
        });
        match (event.unwrap_or(Event::Closed), &mut state) {
            (Event::Message(Message::Request(Request { id, method, params })), _) => {
                if let State::Running(workspace) = &mut state {
                    publisher.publish(workspace);
                }
                transport::send(match answer(&mut state, &method, params, &sender) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                });
            }
            (Event::Message(Message::Notification(Notification { method, .. })), _)
                if method == "exit" =>
            {
                break;
            }
            (Event::Message(Message::Notification(notification)), State::Running(workspace)) => {
                if let Err((_, why)) = hear(workspace, notification) {
                    crate::output::note(why);
                }
            }
            (Event::Disk(change), State::Running(workspace)) => workspace.changed_on_disk(change),
            (Event::Closed, _) => break,
            _ => {}
        }
    }
    if matches!(state, State::ShutDown) { Ending::ShutDown } else { Ending::Abrupt }
}

fn answer(
    state: &mut State,
    method: &str,
    params: Value,
    events: &mpsc::Sender<Event>,
) -> Result<Value, Refusal> {
    fn with<P: DeserializeOwned, R: Serialize>(
        params: Value,
        handler: impl FnOnce(P) -> R,
    ) -> Result<Value, Refusal> {
        Ok(json!(handler(parse(params)?)))
    }
    match (&mut *state, method) {
        (State::New, "initialize") => {
            let (folders, with) = parse::<Start>(params)?.paths();
            let events = events.clone();
            *state = State::Running(Box::new(Workspace::new(folders, with, move |change| {
                _ = events.send(Event::Disk(change))
            })));
            Ok(capabilities())
        }
        (State::New, _) => {
            Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".into()))
        }
        (State::ShutDown, _) | (_, "initialize") => {
            Err((ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
        }
        (State::Running(_), "shutdown") => {
            *state = State::ShutDown;
            Ok(Value::Null)
        }
        (State::Running(workspace), _) => match method {
            "textDocument/completion" => with(params, |at| completion::complete(workspace, &at)),
            "textDocument/hover" => with(params, |at| navigation::hover(workspace, &at)),
            "textDocument/definition" => with(params, |at| navigation::definition(workspace, &at)),
            "textDocument/references" => with(params, |at| navigation::references(workspace, &at)),
            "textDocument/codeAction" => with(params, |at| diagnostics::actions(workspace, &at)),
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        },
    }
}

fn hear(
    workspace: &mut Workspace,
    Notification { method, params }: Notification,
) -> Result<(), Refusal> {
    match method.as_str() {
        "textDocument/didOpen" => {
            let lsp::TextDocumentItem { uri, version, text, .. } =
                parse::<DidOpenTextDocumentParams>(params)?.text_document;
            workspace.open(text::Document { uri, version, text });
        }
        "textDocument/didChange" => {
            let DidChangeTextDocumentParams { text_document, content_changes } = parse(params)?;
            workspace.edit(
                &text_document.text_document_identifier.uri,
                text_document.version,
                content_changes,
            );
        }
        "textDocument/didClose" => {
            workspace.close(&parse::<DidCloseTextDocumentParams>(params)?.text_document.uri)
        }
        "workspace/didChangeWatchedFiles" => {
            let DidChangeWatchedFilesParams { changes } = parse(params)?;
            let paths =
                changes.iter().filter_map(|change| change.uri.to_file_path().ok()).collect();
            workspace.changed_on_disk(Change {
                paths,
                is_edit: changes.iter().all(|change| change.kind == FileChangeType::Changed),
            });
        }
        "workspace/didChangeWorkspaceFolders" => {
            let event = parse::<DidChangeWorkspaceFoldersParams>(params)?.event;
            workspace.change_folders(folder_paths(&event.added), &folder_paths(&event.removed));
        }
        _ => {}
    }
    Ok(())
}

fn parse<P: DeserializeOwned>(params: Value) -> Result<P, Refusal> {
    serde_json::from_value(params)
        .map_err(|error| (ErrorCode::InvalidParams, format!("bad parameters: {error}")))
}

fn folder_paths(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| folder.uri.to_file_path().ok()).collect()
}

/// The part of `initialize` that matters here. An oddity in the rest must not stop the server.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Start {
    root_uri: Option<Url>,
    workspace_folders: Option<Vec<WorkspaceFolder>>,
    initialization_options: Option<Options>,
}

#[derive(Deserialize)]
struct Options {
    /// As `--with`, relative to the first folder.
    with: Option<Vec<PathBuf>>,
}

impl Start {
    fn paths(self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let mut folders = folder_paths(&self.workspace_folders.unwrap_or_default());
        if folders.is_empty() {
            folders.extend(self.root_uri.and_then(|uri| uri.to_file_path().ok()));
        }
        let with =
            self.initialization_options.and_then(|options| options.with).into_iter().flatten();
        let base = folders.first().cloned().unwrap_or_default();
        (folders, with.map(|path| workspace::resolve(&base, &path)).collect())
    }
}

fn capabilities() -> Value {
    json!({
        "serverInfo": {"name": "gamerule", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::Incremental},
            "completionProvider": {"triggerCharacters": ["\"", ":", "("]},
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
        },
    })
}
