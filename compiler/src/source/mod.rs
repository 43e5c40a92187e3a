//! Finding mods and their files, on disk, in archives and in memory.

mod contents;
mod file;
mod find;
pub(crate) mod names;
mod packed;
mod volume;

pub(crate) use contents::{Contents, DataFolder, Listed};
pub(crate) use file::Medium;
pub use file::{Position, SourceFile, Span};
pub use find::FindError;
pub(crate) use find::{Found, NamedFile, Place, Root, Search, unreadable};
pub(crate) use packed::Packed;
pub(crate) use volume::{Disk, Volume};

/// The longest file, in bytes.
pub(crate) const MAX_FILE_LEN: u64 = 32 << 20;

/// Whose a mod is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ownership {
    /// The user's: it is warned about and fixed.
    Own,
    /// Needed, but someone else's.
    Dependency,
}
