//! The files of one mod: those that load, and those that were plainly meant to and would not.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::find::{Place, unreadable};
use super::names::{
    DATA, MANIFEST, MODS, REGISTRIES, RULES, has_ending, is_hidden, is_patch, is_ron,
    is_spelled_like,
};
use super::volume::{Entry, Kind};
use super::{Root, Span};
use crate::diagnostic::quote;
use crate::{Code, Diagnostic};

/// A file to read, or why one cannot be.
pub(crate) type Listed = Result<PathBuf, Diagnostic>;

#[derive(Default)]
pub(crate) struct Contents {
    /// The name of its folder, archive or file.
    pub(crate) name: String,
    pub(crate) manifest: Option<Listed>,
    pub(crate) rules: Vec<Listed>,
    pub(crate) registries: Vec<Listed>,
    /// The other folders in `data`, which are read only if a registry needs them.
    pub(crate) folders: Vec<DataFolder>,
    pub(crate) misplaced: Vec<Diagnostic>,
}

pub(crate) struct DataFolder {
    pub(crate) place: Place,
    /// The real folder that links must stay in.
    boundary: PathBuf,
}

impl Contents {
    pub(crate) fn of(root: &Root) -> Self {
        let mut contents = Self { name: root.name(), ..Self::default() };
        match root {
            Root::Mod(folder, entries, data) => {
                entries.iter().for_each(|entry| contents.add_top(folder, entry, data))
            }
            Root::File(file) => contents.rules.push(Ok(file.path.clone())),
            Root::Rules(rules) => {
                contents.rules = contents
                    .walk(&DataFolder { place: rules.clone(), boundary: rules.real.clone() });
                // The folder above serves as `data`, but is no mod, so links may not wander in it.
                for data in rules.parent().iter() {
                    let entries = data.volume.list(&data.path).unwrap_or_default();
                    for entry in entries
                        .iter()
                        .filter(|entry| entry.kind == Kind::Folder && entry.name != RULES)
                    {
                        contents.add_data(data.child(entry), &data.real.join(&entry.name));
                    }
                }
            }
        }
        contents
    }

    fn add_top(&mut self, root: &Place, entry: &Entry, data: &[Entry]) {
        let (name, is_file) = (&entry.name, entry.kind == Kind::File);
        let resolved = || resolve(root.child(entry), &root.real);
        if name.eq_ignore_ascii_case(MANIFEST) && self.manifest.is_none() {
            self.manifest = Some(resolved().and_then(regular_file));
        } else if name.eq_ignore_ascii_case(MANIFEST) || name.eq_ignore_ascii_case("mod.ron.txt") {
            self.misplace(
                &root.path.join(name),
                "this file is not read as the manifest",
                "a mod has one, named `mod.ron`",
            );
        } else if is_file && is_patch(name.as_ref()) && !is_hidden(name) {
            self.misplace_patch(&root.path.join(name));
        } else if name == DATA {
            match resolved() {
                Ok(folder) => {
                    data.iter().for_each(|entry| self.add_data(folder.child(entry), &root.real))
                }
                Err(problem) => self.rules.push(Err(problem)),
            }
        } else if name == MODS && entry.kind == Kind::Link {
            let problem =
                Diagnostic::new(Code::Unreadable, "`mods` is a link, so it is not searched");
            let help = "make it a real folder; the mods inside it may be links";
            self.rules.push(Err(problem.label(Span::of_path(root.path.join(name)), "").help(help)));
        } else if !is_file && is_spelled_like(name, RULES) {
            self.misplace(
                &root.path.join(name),
                "rules beside `data` are never read",
                "move this folder to `data/game-rules`",
            );
        } else if !is_file && is_spelled_like(name, DATA) {
            let inside = root.volume.list(&root.path.join(name)).unwrap_or_default();
            if inside
                .iter()
                .any(|entry| entry.name == REGISTRIES || is_spelled_like(&entry.name, RULES))
            {
                self.misplaced.push(misspelled(&root.child(entry), DATA));
            }
        }
    }

    fn add_data(&mut self, place: Place, boundary: &Path) {
        let folder = DataFolder { place, boundary: boundary.into() };
        let name = folder.place.name();
        if folder.place.kind == Kind::File {
            if is_ron(name)
                && is_spelled_like(Path::new(name).file_stem().unwrap_or_default(), RULES)
            {
                self.misplace(
                    &folder.place.path,
                    "this file is never read",
                    "`game-rules` is a folder; move the file into it",
                );
            } else if name.eq_ignore_ascii_case(MANIFEST) {
                self.misplace(
                    &folder.place.path,
                    "this file is not read as the manifest",
                    "move it up, beside `data`",
                );
            } else if is_patch(name.as_ref()) && !is_hidden(name) {
                self.misplace_patch(&folder.place.path);
            }
        } else if name == RULES {
            let files = self.walk(&folder);
            self.rules.extend(files);
        } else if name == REGISTRIES {
            for file in self.walk(&folder) {
                match file {
                    Ok(path) if is_patch(&path) => {
                        let help = "add members by putting entries in the registry's folder";
                        self.misplace(
                            &path,
                            "registries cannot be patched, so this file is never read",
                            help,
                        );
                    }
                    file => self.registries.push(file),
                }
            }
        } else if !is_hidden(name) {
            // Minecraft's packs have a folder for the namespace in between.
            let nested = folder.place.path.join(RULES);
            if *name == *self.name
                && folder
                    .place
                    .volume
                    .list(&nested)
                    .is_ok_and(|entries| entries.iter().any(|entry| is_ron(&entry.name)))
            {
                self.misplace(
                    &nested,
                    "rules in this folder are never read",
                    "move it up, to `data/game-rules`",
                );
            }
            self.folders.push(folder);
        }
    }

    fn walk(&mut self, folder: &DataFolder) -> Vec<Listed> {
        folder.walk(&mut |path| {
            if has_ending(path, ".ron.txt") {
                self.misplaced.push(ends_in_txt(path));
            } else if has_ending(path, ".json") {
                self.misplace(
                    path,
                    "JSON files are never read",
                    "write it in RON, in a `.ron` file: \
                     `(id: \"my-mod:my-rule\", kind: Bool, default: true)`",
                );
            }
        })
    }

    fn misplace_patch(&mut self, path: &Path) {
        self.misplace(
            path,
            "a patch in this folder is never read",
            "move it into `data/game-rules`",
        );
    }

    fn misplace(&mut self, path: &Path, message: &str, help: &str) {
        self.misplaced.push(
            Diagnostic::new(Code::MisplacedFile, message).label(Span::of_path(path), "").help(help),
        );
    }
}

impl DataFolder {
    pub(crate) fn name(&self) -> &str {
        self.place.name().to_str().unwrap_or_default()
    }

    /// The `.ron` files that are not patches, and the problems of files that were meant to be some.
    pub(crate) fn entries(&self) -> (Vec<Listed>, Vec<Diagnostic>) {
        let mut misplaced = Vec::new();
        let mut files = self.walk(&mut |path| {
            misplaced.extend(has_ending(path, ".ron.txt").then(|| ends_in_txt(path)))
        });
        files.retain(|file| !file.as_ref().is_ok_and(|path| is_patch(path)));
        (files, misplaced)
    }

    pub(crate) fn is_misspelled_rules(&self) -> bool {
        is_spelled_like(self.name(), RULES)
    }

    /// The problem, if this was meant to be a folder that is always read, or a registry's folder.
    pub(crate) fn misspelling(&self, registry_folder: Option<&str>) -> Option<Diagnostic> {
        if self.is_misspelled_rules() {
            return Some(misspelled(&self.place, RULES));
        }
        let is_registries =
            [REGISTRIES, "registry"].iter().any(|meant| is_spelled_like(self.name(), meant));
        let meant = registry_folder.or(is_registries.then_some(REGISTRIES))?;
        (!self.entries().0.is_empty()).then(|| misspelled(&self.place, meant))
    }

    /// Lists the `.ron` files below, and shows `passed_over` the other files.
    fn walk(&self, passed_over: &mut dyn FnMut(&Path)) -> Vec<Listed> {
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        // Links wait until every real folder is seen, so that they add only what is not there already.
        let (mut folders, mut links) = (vec![self.place.clone()], Vec::new());
        while let Some(place) = folders.pop().or_else(|| links.pop()) {
            let (is_top, named_ron) = (place.path == self.place.path, is_ron(&place.path));
            let leads_to_folder = |place: &Place| {
                place.volume.follow(&place.path).is_ok_and(|(_, kind)| kind == Kind::Folder)
            };
            if place.kind == Kind::Link && !is_top && !named_ron && !leads_to_folder(&place) {
                passed_over(&place.path);
                continue;
            }
            let place = match resolve(place, &self.boundary) {
                Ok(place) => place,
                Err(problem) => {
                    files.push(Err(problem));
                    continue;
                }
            };
            let is_listed = is_ron(&place.real)
                && place.kind == Kind::File
                && place.real.parent().is_some_and(|folder| seen.contains(folder));
            if is_listed || !seen.insert(place.real.clone()) {
                continue;
            } else if named_ron {
                files.push(regular_file(place));
                continue;
            }
            let entries = place.volume.list(&place.path).unwrap_or_else(|error| {
                files.push(Err(unreadable(&place.path, "cannot read this folder", &error)));
                Vec::new()
            });
            for entry in entries.iter().filter(|entry| !is_hidden(&entry.name)) {
                match (entry.kind, is_ron(&entry.name)) {
                    (Kind::File, true) => files.push(Ok(place.path.join(&entry.name))),
                    (Kind::File | Kind::Special, false) => {
                        passed_over(&place.path.join(&entry.name))
                    }
                    (Kind::Link, _) => links.push(place.child(entry)),
                    (Kind::Folder | Kind::Special, _) => folders.push(place.child(entry)),
                }
            }
        }
        files
    }
}

/// What a place really is, unless it is a link that leaves the mod.
fn resolve(place: Place, boundary: &Path) -> Result<Place, Diagnostic> {
    if place.kind != Kind::Link {
        return Ok(place);
    }
    match place.volume.follow(&place.path) {
        Ok((real, kind)) if real.starts_with(boundary) => Ok(Place { real, kind, ..place }),
        Ok(_) => Err(Diagnostic::new(
            Code::Unreadable,
            "this link leads outside the mod, so it is not followed",
        )
        .label(Span::of_path(place.path), "")
        .help("put a copy here instead: a mod has to work on other people's machines")),
        Err(error) => Err(unreadable(&place.path, "cannot follow this link", &error)),
    }
}

fn regular_file(place: Place) -> Listed {
    match place.kind {
        Kind::File => Ok(place.path),
        _ => Err(Diagnostic::new(
            Code::Unreadable,
            "this is named like a RON file, but is not a regular file",
        )
        .label(Span::of_path(place.path), "")
        .help("rename or remove it")),
    }
}

fn ends_in_txt(path: &Path) -> Diagnostic {
    Diagnostic::new(Code::MisplacedFile, "this file is never read, since it ends in `.txt`")
        .label(Span::of_path(path), "")
        .help("remove `.txt` from its name; Windows may be hiding it")
}

pub(super) fn misspelled(folder: &Place, meant: &str) -> Diagnostic {
    Diagnostic::new(
        Code::MisplacedFile,
        format!("the folder {} is never read", quote(&folder.name().to_string_lossy())),
    )
    .label(Span::of_path(&folder.path), "")
    .help(format!("rename it to `{meant}`; letter case matters"))
}
