//! Hearing of changes on disk, for `--watch` and the language server.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use notify::event::{EventKind, ModifyKind};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::Failure;

pub struct Watcher {
    inner: RecommendedWatcher,
    /// Real paths, each watched with all that is below it.
    folders: HashSet<PathBuf>,
}

pub struct Change {
    pub paths: Vec<PathBuf>,
    /// Whether files were only written to, and none came or went.
    pub is_edit: bool,
}

impl Watcher {
    pub fn new(on_change: impl Fn(Change) + Send + 'static) -> Result<Self, Failure> {
        let handler = move |event: notify::Result<Event>| {
            // After an error, or a queue that overflowed, anything may have changed.
            let Event { kind, paths, .. } = event.unwrap_or_default();
            let is_noise = |path: &PathBuf| {
                path.components().any(|part| part == Component::Normal(".git".as_ref()))
            };
            if paths.is_empty() || !paths.iter().all(is_noise) {
                on_change(Change {
                    paths,
                    is_edit: matches!(kind, EventKind::Modify(ModifyKind::Data(_))),
                });
            }
        };
        // Our own reads are no change, and a link in a pack could lead anywhere.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        Ok(Self { inner: RecommendedWatcher::new(handler, config)?, folders: HashSet::new() })
    }

    /// Watches a path or, while it is missing, the folder in which it would appear.
    pub fn add(&mut self, path: &Path) -> Result<(), Failure> {
        let real_path = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        let nearest = || path.ancestors().find_map(|path| Some((path, real_path(path)?)));
        let Some((found, real)) = nearest() else { return Ok(()) };
        if real.ancestors().any(|folder| self.folders.contains(folder)) {
            return Ok(());
        } else if found != path {
            self.inner.watch(&real, RecursiveMode::NonRecursive)?;
            // Some of it may have appeared just before that took effect.
            let has_appeared = nearest().is_some_and(|(now, _)| now != found);
            return if has_appeared { self.add(path) } else { Ok(()) };
        }
        match real.parent().filter(|_| !real.is_dir()) {
            // Editors save a file by replacing it, which only its folder hears of.
            Some(folder) => self.inner.watch(folder, RecursiveMode::NonRecursive)?,
            None => self.inner.watch(&real, RecursiveMode::Recursive)?,
        }
        self.folders.insert(real);
        Ok(())
    }

    /// A watch stays with a folder that is moved or deleted, so such a path has to be added again.
    pub fn forget_gone(&mut self, change: &Change) {
        for path in change.paths.iter().filter(|_| !change.is_edit) {
            if self.folders.remove(path) {
                self.folders.retain(|other| !other.starts_with(path));
                _ = self.inner.unwatch(path);
            }
        }
    }
}
