//! From text to entries whose fields are known and of the right types.
//!
//! `ron` does all the parsing, in one pass over each file. Spans are worked out only for files in
//! which something has to be pointed at.

mod cursor;
mod document;
mod field;
mod mismatch;
mod read;
mod slips;
mod spans;
mod tokens;
mod tree;

pub use cursor::{Cursor, Expected};
pub(crate) use document::{Document, Entry, Form};
pub use field::Field;
pub(crate) use field::Type;
pub(crate) use mismatch::{is_huge_integer, wrong_type};
pub(crate) use tree::Node;
