//! From the paths that a user names to the mods that they stand for.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::contents::misspelled;
use super::names::{
    DATA, MANIFEST, MODS, REGISTRIES, RULES, has_ending, is_hidden, is_ron, is_spelled_like,
};
use super::volume::{Entry, Kind};
use super::{Ownership, Packed, Span, Volume};
use crate::{Code, Diagnostic};

/// Why a path stands for no mod, so that nothing could be checked.
#[derive(Debug, thiserror::Error)]
pub enum FindError {
    /// The path does not exist, or cannot be opened.
    #[error("cannot open `{}`", .0.display())]
    Unreadable(PathBuf, #[source] io::Error),
    /// There is no mod at or below the path.
    #[error("found no mod in `{}`", .0.display())]
    NoMod(PathBuf),
}

/// A file or folder of some volume.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) volume: Arc<dyn Volume>,
    /// As reached from the arguments.
    pub(crate) path: PathBuf,
    /// With no links, so that each folder has one.
    pub(crate) real: PathBuf,
    pub(super) kind: Kind,
}

/// What a mod consists of.
pub(crate) enum Root {
    /// A mod's folder, its entries, and those of its `data` folder.
    Mod(Place, Vec<Entry>, Vec<Entry>),
    /// A `game-rules` folder outside any mod.
    Rules(Place),
    /// A `.ron` file outside any mod.
    File(Place),
}

pub(crate) struct Found {
    pub(crate) root: Root,
    pub(crate) ownership: Ownership,
}

pub(crate) struct NamedFile {
    pub(crate) path: PathBuf,
    pub(crate) real: PathBuf,
    pub(crate) ownership: Ownership,
}

#[derive(Default)]
pub(crate) struct Search {
    pub(crate) found: Vec<Found>,
    pub(crate) problems: Vec<(Diagnostic, Ownership)>,
    /// The `.ron` files that were named, and that stand for a whole mod.
    pub(crate) named_files: Vec<NamedFile>,
    visited: HashSet<PathBuf>,
}

/// What one place turned out to be.
#[derive(Default)]
struct Visit {
    root: Option<Root>,
    below: Vec<Place>,
    problem: Option<Diagnostic>,
}

impl Search {
    pub(crate) fn paths(
        &mut self,
        disk: &Arc<dyn Volume>,
        paths: &[(PathBuf, Ownership)],
    ) -> Result<(), FindError> {
        let mut starts = Vec::new();
        for (path, ownership) in paths {
            let named = Place::on_disk(
                disk,
                path.components().filter(|&part| part != Component::CurDir).collect(),
            )
            .map_err(|error| FindError::Unreadable(path.clone(), error))?;
            let start = named.enclosing_mod();
            if start.is_some() && named.kind != Kind::Folder && is_ron(path) {
                let (path, real) = (named.path.clone(), named.real.clone());
                self.named_files.push(NamedFile { path, real, ownership: *ownership });
            }
            starts.push((start.unwrap_or(named), *ownership, path));
        }
        // The first to reach a mod says whose it is: the narrowest path, and of equals the user's.
        starts.sort_by_key(|(start, ownership, _)| {
            (Reverse(start.real.components().count()), *ownership)
        });
        starts.into_iter().try_for_each(|(start, ownership, path)| {
            self.descend(start, ownership)
                .then_some(())
                .ok_or_else(|| FindError::NoMod(path.clone()))
        })
    }

    /// Searches files in memory, which are rooted at `name`.
    pub(crate) fn files(
        &mut self,
        name: &str,
        files: Vec<(String, Vec<u8>)>,
        ownership: Ownership,
    ) -> Result<(), FindError> {
        let path = PathBuf::from(name);
        let volume = Packed::in_memory(&path, files)
            .map_err(|error| FindError::Unreadable(path.clone(), error))?;
        // Nothing on disk or in another set of files is the same place.
        self.visited.clear();
        let start = Place {
            volume: Arc::new(volume),
            path: path.clone(),
            real: path.clone(),
            kind: Kind::Folder,
        };
        self.descend(start, ownership).then_some(()).ok_or(FindError::NoMod(path))
    }

    /// Searches level by level, and says whether there was anything.
    fn descend(&mut self, start: Place, ownership: Ownership) -> bool {
        let (mut level, mut any) = (vec![start], false);
        while !level.is_empty() {
            // A mod is known by its own path rather than by a link's.
            level.sort_by_key(|place| place.kind == Kind::Link);
            let visits: Vec<_> = level.into_par_iter().filter_map(Place::visit).collect();
            level = Vec::new();
            for (real, visit) in visits {
                let is_new = self.visited.insert(real);
                any |= !is_new || visit.root.is_some() || visit.problem.is_some();
                if is_new {
                    self.found.extend(visit.root.map(|root| Found { root, ownership }));
                    self.problems.extend(visit.problem.map(|problem| (problem, ownership)));
                    level.extend(visit.below);
                }
            }
        }
        any
    }
}

impl Place {
    fn on_disk(disk: &Arc<dyn Volume>, path: PathBuf) -> io::Result<Self> {
        let (real, kind) = disk.follow(&path)?;
        Ok(Self { volume: disk.clone(), path, real, kind })
    }

    pub(super) fn child(&self, entry: &Entry) -> Self {
        let (path, real) = (self.path.join(&entry.name), self.real.join(&entry.name));
        Self { volume: self.volume.clone(), path, real, kind: entry.kind }
    }

    pub(super) fn parent(&self) -> Option<Self> {
        let path = match self.path.file_name() {
            Some(_) => self.path.parent()?.to_owned(),
            None => self.real.parent().map(|_| self.path.join(".."))?,
        };
        let real = match self.volume.is_disk() {
            true => self.volume.follow(&path).ok()?.0,
            false => self.real.parent()?.to_owned(),
        };
        Some(Self { volume: self.volume.clone(), path, real, kind: Kind::Folder })
    }

    pub(super) fn name(&self) -> &OsStr {
        self.path.file_name().or(self.real.file_name()).unwrap_or_default()
    }

    /// The mod, or the `game-rules` folder outside any, that this is a part of.
    fn enclosing_mod(&self) -> Option<Self> {
        if self.kind == Kind::Folder && self.is_mod() {
            return None;
        } else if self.name().eq_ignore_ascii_case(MANIFEST) {
            return self.parent();
        }
        let lineage = std::iter::successors(Some(self.clone()), Self::parent);
        let mut data_folders = lineage.clone().filter(|place| is_spelled_like(place.name(), DATA));
        // Far above what was typed, a folder of that name is more likely a checkout of something else.
        let typed = self.path.components().count().max(2);
        data_folders.find_map(|data| data.parent().filter(Self::is_mod)).or_else(|| {
            lineage
                .take(typed)
                .find(|place| place.name() == RULES)
                .filter(|_| self.kind != Kind::Folder && is_ron(&self.path))
        })
    }

    fn is_mod(&self) -> bool {
        self.volume.list(&self.path).is_ok_and(|entries| self.mod_data(&entries).is_some())
    }

    /// If a folder with these entries is a mod, the entries of its `data` folder.
    fn mod_data(&self, entries: &[Entry]) -> Option<Vec<Entry>> {
        let mut is_mod = entries.iter().any(|entry| entry.name.eq_ignore_ascii_case(MANIFEST));
        let mut own_data = Vec::new();
        for entry in entries
            .iter()
            .filter(|entry| entry.kind != Kind::File && is_spelled_like(&entry.name, DATA))
        {
            let data = self.volume.list(&self.path.join(&entry.name)).unwrap_or_default();
            is_mod |= data
                .iter()
                .any(|entry| entry.name == REGISTRIES || is_spelled_like(&entry.name, RULES));
            if entry.name == DATA {
                own_data = data;
            }
        }
        is_mod.then_some(own_data)
    }

    fn visit(mut self) -> Option<(PathBuf, Visit)> {
        let is_link = self.kind == Kind::Link;
        if is_link {
            (self.real, self.kind) = self.volume.follow(&self.path).ok()?;
        }
        let (real, is_archive) = (self.real.clone(), has_ending(&self.path, ".zip"));
        let visit = match self.kind {
            Kind::Folder => self.visit_folder(),
            Kind::File if is_archive => self.visit_archive(),
            Kind::File if is_ron(&self.path) && !is_link => {
                Visit { root: Some(Root::File(self)), ..Visit::default() }
            }
            _ => return None,
        };
        // A link could lead anywhere, so it is never searched: it counts only if it is itself a mod.
        (!is_link || is_archive || visit.root.is_some()).then_some((real, visit))
    }

    fn visit_folder(self) -> Visit {
        let entries = match self.volume.list(&self.path) {
            Ok(entries) => entries,
            Err(error) => {
                return Visit::failed(unreadable(&self.path, "cannot read this folder", &error));
            }
        };
        if let Some(data) = self.mod_data(&entries) {
            let mods =
                entries.iter().find(|entry| entry.name == MODS && entry.kind == Kind::Folder);
            let below = mods.map(|mods| self.child(mods)).into_iter().collect();
            let problem = self.misspelled_mods(&entries);
            return Visit { root: Some(Root::Mod(self, entries, data)), below, problem };
        } else if self.name() == RULES {
            return Visit { root: Some(Root::Rules(self)), ..Visit::default() };
        }
        let may_hold_mods = |entry: &&Entry| match entry.kind {
            _ if is_hidden(&entry.name) || entry.name == "target" => false,
            Kind::File => has_ending(&entry.name, ".zip"),
            kind => kind != Kind::Special,
        };
        let holds_rules =
            || entries.iter().any(|entry| is_ron(&entry.name) && !is_hidden(&entry.name));
        Visit {
            root: None,
            below: entries.iter().filter(may_hold_mods).map(|entry| self.child(entry)).collect(),
            problem: (holds_rules() && is_spelled_like(self.name(), RULES))
                .then(|| misspelled(&self, RULES)),
        }
    }

    /// The problem, if a mod has other mods in `Mods`.
    fn misspelled_mods(&self, entries: &[Entry]) -> Option<Diagnostic> {
        let is_misspelled =
            |entry: &&Entry| entry.name != MODS && entry.name.eq_ignore_ascii_case(MODS);
        let folder = self
            .child(entries.iter().find(is_misspelled).filter(|entry| entry.kind == Kind::Folder)?);
        let inside = folder.volume.list(&folder.path).ok()?;
        let holds_a_mod = inside
            .iter()
            .any(|entry| has_ending(&entry.name, ".zip") || folder.child(entry).is_mod());
        holds_a_mod.then(|| misspelled(&folder, MODS))
    }

    fn visit_archive(self) -> Visit {
        if !self.volume.is_disk() {
            let problem = Diagnostic::new(
                Code::MisplacedFile,
                "an archive inside an archive is never opened",
            );
            return Visit::failed(
                problem
                    .label(Span::of_path(self.path), "")
                    .help("unpack it, or put it beside the outer archive"),
            );
        }
        match Packed::open_archive(&self.path) {
            Ok(archive) => {
                Self { volume: Arc::new(archive), kind: Kind::Folder, ..self }.visit_folder()
            }
            Err(error) => Visit::failed(
                unreadable(&self.path, "cannot read this archive", &error)
                    .help("download or pack it again, as a plain zip; or move it out of the pack"),
            ),
        }
    }
}

impl Visit {
    fn failed(problem: Diagnostic) -> Self {
        Self { problem: Some(problem), ..Self::default() }
    }
}

impl Root {
    pub(crate) fn place(&self) -> &Place {
        let (Self::Mod(place, ..) | Self::Rules(place) | Self::File(place)) = self;
        place
    }

    /// What the mod is known by if nothing in it gives an id: the name of its folder, archive or file.
    pub(super) fn name(&self) -> String {
        let name: OsString = match self {
            Self::Rules(rules) => rules.parent().unwrap_or_else(|| rules.clone()).name().into(),
            _ => self.place().name().into(),
        };
        let name = name.to_string_lossy();
        let ending =
            [".zip", ".update.ron", ".ron"].into_iter().find(|ending| has_ending(&*name, ending));
        name[..name.len() - ending.map_or(0, str::len)].to_owned()
    }
}

pub(crate) fn unreadable(path: &Path, what: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::new(Code::Unreadable, format!("{what}: {error}")).label(Span::of_path(path), "")
}
