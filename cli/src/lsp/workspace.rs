//! The editor's folders and unsaved files, and what the compiler makes of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use gamerule_compiler::{Compilation, Cursor, DataStage, FindError, Sources};
use gen_lsp_types::{TextDocumentContentChangeEvent, TextDocumentPositionParams};
use url::Url;

use super::text::{Document, Lines};
use crate::output;
use crate::watcher::{Change, Watcher};

pub struct Workspace {
    pub documents: BTreeMap<PathBuf, Document>,
    pub sources: Sources,
    pub compilation: Compilation,
    folders: Vec<PathBuf>,
    with: Vec<PathBuf>,
    /// It is absent where the system has no watches left; the editor's own notices still count.
    watcher: Option<Watcher>,
    /// Files whose text has changed since the last compilation.
    edited: BTreeSet<PathBuf>,
    /// Whether files have come or gone since then.
    must_search: bool,
}

/// A place in an open file.
pub struct Place<'w> {
    pub cursor: Cursor,
    pub document: &'w Document,
    pub lines: Lines,
}

/// Past this many changed files, reading them all at once is quicker than finding each.
const MAX_EDITED: usize = 64;

impl Workspace {
    pub fn new(
        folders: Vec<PathBuf>,
        with: Vec<PathBuf>,
        on_change: impl Fn(Change) + Send + 'static,
    ) -> Self {
        let sources = DataStage::new().load().expect("there is no path to fail");
        Self {
            documents: BTreeMap::new(),
            compilation: sources.compile(),
            sources,
            folders,
            with,
            watcher: Watcher::new(on_change).inspect_err(|failure| output::note(failure)).ok(),
            edited: BTreeSet::new(),
            must_search: true,
        }
    }

    pub fn open(&mut self, document: Document) {
        if let Ok(path) = document.uri.to_file_path() {
            self.must_search |= self.is_stray(&path);
            self.edited.insert(path.clone());
            self.documents.insert(path, document);
        }
    }

    pub fn edit(&mut self, uri: &Url, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let path = uri.to_file_path().unwrap_or_default();
        if let Some(document) = self.documents.get_mut(&path) {
            document.version = version;
            changes.into_iter().for_each(|change| document.apply(change));
            self.edited.insert(path);
        }
    }

    pub fn close(&mut self, uri: &Url) {
        if let Some((path, _)) =
            uri.to_file_path().ok().and_then(|path| self.documents.remove_entry(&path))
        {
            self.must_search |= self.is_stray(&path);
            self.edited.insert(path);
        }
    }

    pub fn change_folders(&mut self, added: Vec<PathBuf>, removed: &[PathBuf]) {
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(added);
        self.must_search = true;
    }

    pub fn changed_on_disk(&mut self, change: Change) {
        self.watcher.iter_mut().for_each(|watcher| watcher.forget_gone(&change));
        let Change { paths, is_edit } = change;
        self.must_search |= paths.is_empty();
        for path in paths {
            let is_ron = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("ron"));
            // Behind a link, the watcher spells a file's path in a way that only a search resolves.
            let is_known = || self.sources.roots().any(|root| path.starts_with(root));
            match self.is_ignored(&path) {
                true => {}
                false if is_edit && is_ron && is_known() => _ = self.edited.insert(path),
                false => self.must_search |= !is_edit || crate::input::is_named_like_source(&path),
            }
        }
    }

    /// Compiles again if anything has changed, and then returns the files whose text did.
    pub fn refresh(&mut self) -> Option<BTreeSet<PathBuf>> {
        if !self.must_search && self.edited.is_empty() {
            return None;
        }
        let edited = std::mem::take(&mut self.edited);
        let must_search = std::mem::take(&mut self.must_search) || edited.len() > MAX_EDITED;
        if must_search || edited.iter().any(|path| self.pass_on(path).is_err()) {
            self.search();
        }
        self.compilation = self.sources.compile();
        Some(edited)
    }

    pub fn place(&self, at: &TextDocumentPositionParams) -> Option<Place<'_>> {
        let (path, document) =
            self.documents.get_key_value(&at.text_document.uri.to_file_path().ok()?)?;
        let lines = Lines::new(&document.text);
        let cursor = Cursor::at(path, &document.text, lines.offset(at.position));
        // Editors send us every RON file, and most projects have others.
        looks_like_ours(path).then_some(Place { cursor, document, lines })
    }

    fn pass_on(&mut self, path: &Path) -> Result<(), FindError> {
        self.sources.set_text(path, self.documents.get(path).map(|document| document.text.clone()))
    }

    /// Finds the mods afresh. A folder with none in it is no error here: it may get one yet.
    fn search(&mut self) {
        let strays = self.documents.keys().filter(|path| self.is_stray(path));
        let mut own: Vec<_> = self.folders.iter().chain(strays).cloned().collect();
        let mut with = self.with.clone();
        self.watch(own.iter().chain(&with));
        self.sources = loop {
            let stage = with.iter().fold(
                own.iter().fold(DataStage::new(), DataStage::add_path),
                DataStage::add_dependency,
            );
            let unsaved =
                self.documents.iter().map(|(path, document)| (path.clone(), document.text.clone()));
            match stage.load_with(unsaved) {
                Ok(sources) => break sources,
                Err(FindError::NoMod(path) | FindError::Unreadable(path, _)) => {
                    [&mut own, &mut with]
                        .into_iter()
                        .for_each(|paths| paths.retain(|other| *other != path));
                }
            }
        };
        self.watch(self.sources.roots().map(PathBuf::from).collect::<Vec<_>>().iter());
    }

    fn watch<'p>(&mut self, paths: impl Iterator<Item = &'p PathBuf>) {
        for path in paths {
            _ = self.watcher.as_mut().map(|watcher| watcher.add(path));
        }
    }

    /// Whether it is a mod's file that no folder of the editor's leads to.
    fn is_stray(&self, path: &Path) -> bool {
        looks_like_ours(path)
            && !self.folders.iter().chain(&self.with).any(|folder| path.starts_with(folder))
    }

    /// Editors' swap files and builds' output change often, and are never read.
    fn is_ignored(&self, path: &Path) -> bool {
        let below = self.folders.iter().find_map(|folder| path.strip_prefix(folder).ok());
        let mut names = below.into_iter().flatten().map(|name| name.as_encoded_bytes());
        !looks_like_ours(path) && names.any(|name| name.starts_with(b".") || name == b"target")
    }
}

impl Place<'_> {
    /// The word or string at the cursor, without its quotes.
    pub fn word(&self) -> &str {
        self.document.text[self.cursor.token.clone()].trim_matches('"')
    }
}

fn looks_like_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let is_in_our_folder = path.iter().any(|part| part == "game-rules" || part == "registries");
    name == "mod.ron" || name.ends_with(".update.ron") || name.ends_with(".ron") && is_in_our_folder
}

/// Joins two paths, leaving no `..`, since editors name files without any.
pub fn resolve(base: &Path, path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in base.join(path).components() {
        if part != Component::ParentDir || !resolved.pop() {
            resolved.push(part);
        }
    }
    resolved
}
