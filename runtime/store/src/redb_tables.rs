//! The tables, inside a host's own redb transactions.

use redb::{
    Builder, Error, ReadTransaction, ReadableTable, TableDefinition, TableError, WriteTransaction,
};

use crate::{Rows, SaveStore, SaveTransaction, Table};

/// A builder that checks a save as it opens it. Unchecked, one damaged byte can abort the process.
pub fn redb_builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_check_integrity_on_open(true);
    builder
}

impl SaveStore for ReadTransaction {
    type Error = Error;

    fn rows(&self, table: Table) -> Result<Rows, Error> {
        match self.open_table(definition(table)) {
            Err(TableError::TableDoesNotExist(_)) => Ok(Rows::new()),
            table => read(&table?),
        }
    }
}

impl SaveStore for WriteTransaction {
    type Error = Error;

    fn rows(&self, table: Table) -> Result<Rows, Error> {
        read(&self.open_table(definition(table))?)
    }
}

impl SaveTransaction for WriteTransaction {
    fn write(
        &mut self,
        table: Table,
        remove: &[&str],
        insert: &[(&str, &[u8])],
    ) -> Result<(), Error> {
        let mut table = self.open_table(definition(table))?;
        remove.iter().try_for_each(|key| table.remove(key).map(drop))?;
        Ok(insert.iter().try_for_each(|(key, bytes)| table.insert(key, bytes).map(drop))?)
    }
}

fn definition(table: Table) -> TableDefinition<'static, &'static str, &'static [u8]> {
    TableDefinition::new(table.name())
}

fn read(table: &impl ReadableTable<&'static str, &'static [u8]>) -> Result<Rows, Error> {
    let rows =
        table.iter()?.map(|row| row.map(|(key, bytes)| (key.value().into(), bytes.value().into())));
    Ok(rows.collect::<Result<_, _>>()?)
}
