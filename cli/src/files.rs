//! Reading and writing the files that users name.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::Failure;

pub const NOT_TEXT: &str =
    "it is not valid UTF-8; it may be in an older encoding, such as Windows-1252";

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark, unless it is in neither.
pub fn read_text(path: &Path) -> Result<Option<String>, Failure> {
    let bytes = fs::read(path).map_err(|error| Failure::Read(path.into(), error))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    Ok((!is_malformed).then(|| text.into_owned()))
}

/// Replaces a file all at once, keeping its permissions and any link to it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes).map_err(|error| Failure::Write(path.into(), error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let path = match &old {
        // Renaming over a device or a pipe would remove it.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // The default would be readable by its owner alone.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}
