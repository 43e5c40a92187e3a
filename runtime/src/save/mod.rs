//! Saving values as rows, and loading them under today's declarations.

mod index;
mod load;
mod migrate;
mod row;
mod warning;

pub(crate) use row::ROW_VERSION;
pub use row::{RowError, RowKey, SavedRow};
pub use warning::{Dormancy, Fate, LoadWarning};
