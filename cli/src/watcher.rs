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

    pub fn add(&mut self, path: &Path) -> Result<(), Failure> {
        let or_dot = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let real = or_dot.canonicalize().map_err(|error| Failure::Read(path.into(), error))?;
        if real.ancestors().any(|folder| self.folders.contains(folder)) {
            return Ok(());
        }
        match real.parent().filter(|_| !real.is_dir()) {
            // Editors save a file by replacing it, which only its folder hears of.
            Some(folder) => self.inner.watch(folder, RecursiveMode::NonRecursive)?,
            None => self.inner.watch(&real, RecursiveMode::Recursive)?,
        }
        self.folders.insert(real);
        Ok(())
    }
}
