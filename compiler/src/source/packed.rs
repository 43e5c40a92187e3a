//! Volumes that come as a flat list of paths: zip archives, and files in memory.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;

use super::volume::{Entry, Kind, Volume, read_bounded};

/// Deeper paths would cost time and memory with the square of their length.
const MAX_DEPTH: usize = 64;

pub(crate) struct Packed {
    folders: HashMap<PathBuf, BTreeMap<OsString, Kind>>,
    files: HashMap<PathBuf, usize>,
    content: Content,
}

enum Content {
    Archive(Mutex<ZipArchive<BufReader<File>>>),
    Memory(Vec<Vec<u8>>),
}

impl Packed {
    /// The archive's entries, as if it were a folder of the same name.
    pub(super) fn open_archive(path: &Path) -> io::Result<Self> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        if archive.has_duplicate_names() {
            return Err(io::Error::other("two of its entries have the same name"));
        }
        let mut entries = Vec::with_capacity(archive.len());
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            entries.push((
                entry.name()?.into_owned(),
                if entry.is_symlink() { Kind::Link } else { Kind::File },
            ));
        }
        Self::new(path, entries, Content::Archive(Mutex::new(archive)))
    }

    /// Files whose paths are relative to `root`.
    pub(crate) fn in_memory(root: &Path, files: Vec<(String, Vec<u8>)>) -> io::Result<Self> {
        let (entries, bytes) =
            files.into_iter().map(|(name, bytes)| ((name, Kind::File), bytes)).unzip();
        Self::new(root, entries, Content::Memory(bytes))
    }

    fn new(root: &Path, entries: Vec<(String, Kind)>, content: Content) -> io::Result<Self> {
        let mut packed = Self {
            folders: HashMap::from([(root.into(), BTreeMap::new())]),
            files: HashMap::new(),
            content,
        };
        for (index, (name, kind)) in entries.into_iter().enumerate() {
            let refuse = |why| {
                io::Error::other(format!("the entry {} {why}", crate::diagnostic::quote(&name)))
            };
            let parts: Vec<&str> =
                name.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
            if parts.contains(&"..") {
                return Err(refuse("leads outside it"));
            } else if parts.len() > MAX_DEPTH {
                return Err(refuse("is more than 64 folders deep"));
            }
            let (mut path, is_folder) = (root.to_path_buf(), name.ends_with(['/', '\\']));
            for (nth, part) in parts.iter().enumerate() {
                let kind = if nth + 1 < parts.len() || is_folder { Kind::Folder } else { kind };
                let earlier =
                    packed.folders.entry(path.clone()).or_default().insert(part.into(), kind);
                if earlier.is_some_and(|earlier| (earlier, kind) != (Kind::Folder, Kind::Folder)) {
                    return Err(refuse("has the same path as another"));
                }
                path.push(part);
            }
            packed.files.insert(path, index);
        }
        Ok(packed)
    }
}

impl Volume for Packed {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entries = self.folders.get(folder).into_iter().flatten();
        Ok(entries.map(|(name, &kind)| Entry { name: name.clone(), kind }).collect())
    }

    fn read(&self, file: &Path, bytes: &mut Vec<u8>) -> io::Result<()> {
        let &index = self.files.get(file).ok_or(io::ErrorKind::NotFound)?;
        match &self.content {
            Content::Memory(files) => read_bounded(&files[index][..], bytes),
            Content::Archive(archive) => read_bounded(
                archive.lock().unwrap_or_else(PoisonError::into_inner).by_index(index)?,
                bytes,
            ),
        }
    }

    fn follow(&self, _: &Path) -> io::Result<(PathBuf, Kind)> {
        Err(io::Error::other("links in archives are not followed"))
    }

    fn is_disk(&self) -> bool {
        false
    }
}
