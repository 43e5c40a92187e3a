//! The grammar of keys: `<mod-id>:<name>`.

use core::fmt;

/// The longest key, in bytes.
pub const MAX_LEN: usize = 128;

/// Why some text is not a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyError {
    /// It is longer than [`MAX_LEN`].
    TooLong,
    /// It has no colon.
    NoNamespace,
    /// The part before the colon is not a mod id.
    BadModId,
    /// The part after the colon is not a name.
    BadName,
}

/// Checks a full key.
///
/// ```
/// use gamerule_runtime::key::{self, KeyError};
///
/// assert_eq!(key::check("example:max-wanderers"), Ok(()));
/// assert_eq!(key::check("example:MaxWanderers"), Err(KeyError::BadName));
/// ```
pub fn check(key: &str) -> Result<(), KeyError> {
    if key.len() > MAX_LEN {
        return Err(KeyError::TooLong);
    }
    let colon = colon(key.as_bytes()).ok_or(KeyError::NoNamespace)?;
    check_mod_id(&key[..colon])?;
    is_word(&key[colon + 1..], is_name_byte).then_some(()).ok_or(KeyError::BadName)
}

/// Checks a mod id, which must leave room in a key for a colon and a name.
pub fn check_mod_id(id: &str) -> Result<(), KeyError> {
    if id.len() > MAX_LEN - 2 {
        return Err(KeyError::TooLong);
    }
    is_word(id, is_mod_id_byte).then_some(()).ok_or(KeyError::BadModId)
}

/// The part before the colon, if there is one.
pub fn namespace(key: &str) -> Option<&str> {
    colon(key.as_bytes()).map(|colon| &key[..colon])
}

/// The part after the colon, or all of a bare name.
pub fn name(key: &str) -> &str {
    &key[key.len() - name_bytes(key.as_bytes()).len()..]
}

pub(crate) fn name_bytes(key: &[u8]) -> &[u8] {
    colon(key).map_or(key, |colon| &key[colon + 1..])
}

/// Whether the byte can stand somewhere in a key.
pub fn is_key_byte(byte: u8) -> bool {
    is_name_byte(byte) | (byte == b':')
}

fn is_name_byte(byte: u8) -> bool {
    is_mod_id_byte(byte) | (byte == b'.') | (byte == b'/')
}

fn is_mod_id_byte(byte: u8) -> bool {
    byte.is_ascii_lowercase() | byte.is_ascii_digit() | (byte == b'_') | (byte == b'-')
}

fn is_word(word: &str, allowed: impl Fn(u8) -> bool) -> bool {
    word.starts_with(|first: char| first.is_ascii_alphanumeric())
        && word.bytes().fold(true, |all, byte| all & allowed(byte))
}

fn colon(key: &[u8]) -> Option<usize> {
    key.iter().position(|&byte| byte == b':')
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooLong => "a key is at most 128 bytes long",
            Self::NoNamespace => "a key is written `<mod-id>:<name>`",
            Self::BadModId => "a mod id starts with a-z or 0-9, and goes on with those, `_` or `-`",
            Self::BadName => {
                "a name starts with a-z or 0-9, and goes on with those, `_`, `-`, `.` or `/`"
            }
        })
    }
}

impl core::error::Error for KeyError {}
