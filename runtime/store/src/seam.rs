//! All that game rules ask of a database.

use std::collections::BTreeMap;

/// The content of a table.
pub type Rows = BTreeMap<String, Vec<u8>>;

/// The tables that game rules keep in a save. Each maps text to bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Table {
    /// One row for each scope that holds values.
    Rules,
    /// Copies of what a flush or a restore replaced.
    SetAside,
    /// The keys of the rows that the latest lossy flush set aside.
    LastSetAside,
}

impl Table {
    /// The table's name in a database.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rules => "game_rules",
            Self::SetAside => "game_rules_set_aside",
            Self::LastSetAside => "game_rules_last_set_aside",
        }
    }
}

/// A consistent view of a save.
pub trait SaveStore {
    /// The database's error.
    type Error;

    /// A whole table. One that does not exist yet is empty.
    fn rows(&self, table: Table) -> Result<Rows, Self::Error>;

    /// The `game_rules_ron` text in the metadata of a world that was saved before the tables.
    fn legacy_blob(&self) -> Result<Option<String>, Self::Error> {
        Ok(None)
    }
}

/// A write transaction, which the host commits whole or not at all.
pub trait SaveTransaction: SaveStore {
    /// Creates the table if need be, removes some rows, and then inserts or replaces others.
    fn write(
        &mut self,
        table: Table,
        remove: &[&str],
        insert: &[(&str, &[u8])],
    ) -> Result<(), Self::Error>;

    /// Removes the [legacy blob](SaveStore::legacy_blob), which has just been set aside.
    fn clear_legacy_blob(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

pub(crate) fn borrowed(rows: &Rows) -> impl Iterator<Item = (&str, &[u8])> + Clone {
    rows.iter().map(|(key, bytes)| (key.as_str(), bytes.as_slice()))
}

/// Turns a table that holds `old` into one that holds `new`, writing only what differs.
pub(crate) fn replace<T: SaveTransaction>(
    transaction: &mut T,
    table: Table,
    old: &Rows,
    new: &Rows,
) -> Result<(), T::Error> {
    let remove = old.keys().filter(|&key| !new.contains_key(key)).map(String::as_str);
    let insert = borrowed(new).filter(|&(key, bytes)| old.get(key).is_none_or(|old| old != bytes));
    transaction.write(table, &remove.collect::<Vec<_>>(), &insert.collect::<Vec<_>>())
}
