//! What the names of files and folders mean.

use std::ffi::OsStr;
use std::path::Path;

use gamerule_runtime::text::closest;

pub(crate) const MANIFEST: &str = "mod.ron";
pub(crate) const DATA: &str = "data";
pub(crate) const RULES: &str = "game-rules";
pub(crate) const REGISTRIES: &str = "registries";
pub(crate) const MODS: &str = "mods";

pub(super) fn has_ending(name: impl AsRef<OsStr>, ending: &str) -> bool {
    let name = name.as_ref().as_encoded_bytes();
    name[name.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
}

pub(super) fn is_ron(name: impl AsRef<OsStr>) -> bool {
    has_ending(name, ".ron")
}

pub(crate) fn is_patch(path: &Path) -> bool {
    has_ending(path, ".update.ron")
}

pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// Whether a name is `wanted`, but for case, separators and one slip.
pub(super) fn is_spelled_like(name: impl AsRef<OsStr>, wanted: &str) -> bool {
    let name = name.as_ref();
    name == wanted
        || closest(&name.to_string_lossy(), [wanted]).is_some_and(|closest| closest.slips <= 1)
}

pub(crate) fn fold_case_and_separators(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_ascii_lowercase()
}
