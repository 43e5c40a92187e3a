//! A stopped world's save, opened as a host opens it.

use std::path::PathBuf;
use std::{fs, io};

use gamerule_runtime::text::Escaped;
use gamerule_runtime::{GameRuleDecls, GameRules, Limits, LimitsError};
use gamerule_store::redb::{
    self, DatabaseError, ReadTransaction, ReadableDatabase, TableHandle, WriteTransaction,
};
use gamerule_store::{Flush, Rows, SaveStore, SaveTransaction, Table, redb_builder};

use crate::Failure;
use crate::input::RulesOption;
use crate::output::{self, counted};

/// The options of every command that opens a save.
#[derive(clap::Args)]
pub struct SaveArgs {
    #[command(flatten)]
    rules: RulesOption,
    /// The world's redb file
    #[arg(long, value_name = "FILE")]
    save: PathBuf,
    /// Start the save, or its rule table, if there is none
    #[arg(long)]
    create: bool,
}

/// A save that stays locked against servers for as long as this lives.
pub struct Save {
    path: PathBuf,
    handle: Handle,
    /// The rule table as this process last saw it.
    rows: Rows,
}

/// Opening for writing changes the file, so that waits until there is something to write.
enum Handle {
    Reading(redb::ReadOnlyDatabase),
    Writing(redb::Database),
    Closed,
}

impl SaveArgs {
    pub fn open(&self) -> Result<(Save, GameRuleDecls<'static>), Failure> {
        let decls = self.rules.load()?;
        let mut save = Save { path: self.save.clone(), handle: Handle::Closed, rows: Rows::new() };
        let is_new = match self.save.metadata() {
            Ok(file) => self.create && file.len() == 0,
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(Failure::Read(save.path, error));
            }
            Err(_) if self.create => true,
            Err(_) => return Err(Failure::NoSave(save.path)),
        };
        if is_new && let Some(folder) = self.save.parent() {
            fs::create_dir_all(folder).map_err(|error| Failure::Write(folder.into(), error))?;
        }
        let opened = output::with_progress("opening the save", || match is_new {
            true => redb_builder().create(&self.save).map(Handle::Writing),
            false => match redb_builder().open_read_only(&self.save) {
                // After a crash, only opening for writing repairs it.
                Err(DatabaseError::RepairAborted) => {
                    redb_builder().open(&self.save).map(Handle::Writing)
                }
                opened => opened.map(Handle::Reading),
            },
        });
        save.handle = opened.map_err(|error| save.failure(error))?;
        if is_new {
            save.write(|transaction| transaction.write(Table::Rules, &[], &[]))?;
        }
        let has_table = save.read(|view| {
            Ok(view.list_tables()?.any(|table| table.name() == Table::Rules.name()))
        })?;
        if !has_table && !self.create {
            return Err(Failure::NoRuleTable(save.path));
        }
        save.rows = save.read(|view| view.rows(Table::Rules))?;
        Ok((save, decls))
    }

    /// Opens the save and loads its rules, with any warnings on standard error.
    pub fn load(&self) -> Result<(Save, GameRules<'static>), Failure> {
        let (save, decls) = self.open()?;
        let mut warnings = String::new();
        let rules = load(decls, &save.rows, NOTHING, |warning| {
            warnings += &format!("warning: {warning}\n")
        })?;
        if !warnings.is_empty() {
            output::note(warnings.trim_end());
        }
        Ok((save, rules))
    }
}

impl Save {
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    pub fn read<T>(
        &self,
        read: impl FnOnce(&ReadTransaction) -> Result<T, redb::Error>,
    ) -> Result<T, Failure> {
        let view = match &self.handle {
            Handle::Reading(database) => database.begin_read(),
            Handle::Writing(database) => database.begin_read(),
            Handle::Closed => return Err(Failure::SaveInUse(self.path.clone())),
        };
        view.map_err(Into::into).and_then(|view| read(&view)).map_err(|error| self.failure(error))
    }

    /// Commits one transaction.
    pub fn write<T>(
        &mut self,
        write: impl FnOnce(&mut WriteTransaction) -> Result<T, redb::Error>,
    ) -> Result<T, Failure> {
        if let Handle::Writing(database) = &self.handle {
            let committed =
                database.begin_write().map_err(Into::into).and_then(|mut transaction| {
                    let outcome = write(&mut transaction)?;
                    transaction.commit()?;
                    Ok(outcome)
                });
            return committed.map_err(|error: redb::Error| self.failure(error));
        }
        self.handle = Handle::Closed;
        self.handle =
            Handle::Writing(redb_builder().open(&self.path).map_err(|error| self.failure(error))?);
        // The lock lapsed for a moment, and what another program wrote then must not be lost.
        if self.read(|view| view.rows(Table::Rules))? != self.rows {
            return Err(Failure::SaveInUse(self.path.clone()));
        }
        self.write(write)
    }

    pub fn flush(&mut self, rules: &GameRules) -> Result<(), Failure> {
        let set_aside = self.write(|transaction| Flush::new(rules).write(transaction))?;
        if !set_aside.is_empty() {
            output::note(format_args!(
                "note: kept the old form of {} in {}; `gamerule save restore --last` puts it back",
                counted(set_aside.len(), "row"),
                Escaped(self.path.display()),
            ));
        }
        Ok(())
    }

    fn failure(&self, error: impl Into<redb::Error>) -> Failure {
        match error.into() {
            redb::Error::DatabaseAlreadyOpen => Failure::SaveInUse(self.path.clone()),
            error => Failure::Save(self.path.clone(), Box::new(error)),
        }
    }
}

pub const NOTHING: Limits = Limits { rules: 0, spaces: 0, text_bytes: 0, dormant_bytes: 0 };

/// Makes sure that so many more spaces and bytes of text fit.
pub fn reserve(
    rules: &mut GameRules<'static>,
    spaces: usize,
    text_bytes: usize,
) -> Result<(), Failure> {
    let (used, limits) = (rules.usage(), rules.limits());
    if used.spaces + spaces > limits.spaces || used.text_bytes + text_bytes > limits.text_bytes {
        let rows = rules.rows().map(|(key, row)| (key.to_string(), row.to_vec())).collect();
        let spaces = (used.spaces * 3 / 2).min(Limits::MAX.spaces).max(used.spaces + spaces);
        let text_bytes = ((used.text_bytes + text_bytes) * 2).min(Limits::MAX.text_bytes);
        *rules = load(rules.decls().clone(), &rows, Limits { spaces, text_bytes, ..used }, |_| {})?;
    }
    Ok(())
}

/// Loads within these limits, raised as far as the rows need.
pub fn load(
    decls: GameRuleDecls<'static>,
    rows: &Rows,
    limits: Limits,
    mut warn: impl FnMut(gamerule_runtime::LoadWarning),
) -> Result<GameRules<'static>, Failure> {
    let rows = rows.iter().map(|(key, bytes)| (key.as_str(), bytes.as_slice()));
    Ok(match GameRules::load(decls.clone(), limits, rows.clone(), &mut warn) {
        Err(LimitsError::TooLow { needed }) => GameRules::load(decls, needed, rows, warn),
        loaded => loaded,
    }?)
}
