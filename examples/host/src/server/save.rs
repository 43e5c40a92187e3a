//! The save: game rules and the world's own metadata, in one transaction, on another thread.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;

use anyhow::{Context, anyhow};
use gamerule_runtime::{GameRuleDecls, GameRules, Limits, Revision};
use gamerule_store::redb::{Database, ReadableTable, TableDefinition, WriteTransaction};
use gamerule_store::{
    Flush, Rows, SaveStore, SaveTransaction, Table, redb_builder, seed_game_rules,
};
use serde::{Deserialize, Serialize};

const META: TableDefinition<&str, &str> = TableDefinition::new("world");
const AUTOSAVE_TICKS: u64 = 600;

/// What the world keeps beside its rules, as RON under the key `meta` of the table `world`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Meta {
    /// Ticks since the world began.
    pub tick: u64,
    /// Where the sun is.
    pub time_of_day: u32,
    /// How many commands have ever changed a rule.
    pub rule_changes: u64,
    /// The rules of a world that was saved before the rule table existed.
    pub game_rules_ron: Option<String>,
}

pub struct Saver {
    /// `rule_changes` as of the last commit.
    pub saved_changes: u64,
    saved: (Revision, u64),
    /// What the save that is under way will have saved.
    pending: Option<(Revision, Meta)>,
    jobs: SyncSender<(Meta, Flush<'static>)>,
    outcomes: Receiver<anyhow::Result<()>>,
    thread: thread::JoinHandle<()>,
}

impl Saver {
    /// Loads the world, before its first tick.
    pub fn open(
        path: &Path,
        decls: GameRuleDecls<'static>,
    ) -> anyhow::Result<(Self, Meta, GameRules<'static>)> {
        let database = redb_builder()
            .create(path)
            .with_context(|| format!("cannot open {}", path.display()))?;
        let view = Transaction::begin(&database)?;
        let limits = Limits { rules: decls.iter().len(), ..Limits::DEFAULT };
        let rules =
            seed_game_rules(&view, decls, limits, |warning| eprintln!("warning: {warning}"))?;
        let meta = Meta { game_rules_ron: None, ..view.meta };
        view.inner.abort()?;

        let ((jobs, queue), (done, outcomes)) = (mpsc::sync_channel(1), mpsc::sync_channel(1));
        let thread = thread::spawn(move || {
            queue.iter().for_each(|(meta, flush)| _ = done.send(write(&database, meta, &flush)));
        });
        let (saved_changes, saved) = (meta.rule_changes, (rules.revision(), meta.tick));
        Ok((Self { saved_changes, saved, pending: None, jobs, outcomes, thread }, meta, rules))
    }

    /// Starts a save if one is due and none is under way. It never waits.
    pub fn poll(&mut self, meta: &Meta, rules: &GameRules<'static>) {
        if let Ok(outcome) = self.outcomes.try_recv() {
            match (outcome, self.pending.take()) {
                // Only now is it saved. After a failure it is still due, and is tried again.
                (Ok(()), Some((revision, meta))) => {
                    (self.saved, self.saved_changes) = ((revision, meta.tick), meta.rule_changes)
                }
                (outcome, _) => _ = outcome.inspect_err(|error| eprintln!("cannot save: {error}")),
            }
        }
        let (revision, tick) = self.saved;
        let is_due = rules.revision() != revision || meta.tick >= tick + AUTOSAVE_TICKS;
        if is_due
            && self.pending.is_none()
            && self.jobs.try_send((meta.clone(), Flush::new(rules))).is_ok()
        {
            self.pending = Some((rules.revision(), meta.clone()));
        }
    }

    /// Saves once more, waits for the commit, and closes the file.
    pub fn finish(self, meta: &Meta, rules: &GameRules<'static>) -> anyhow::Result<()> {
        self.jobs.send((meta.clone(), Flush::new(rules)))?;
        drop(self.jobs);
        let outcome = self.outcomes.iter().last();
        outcome
            .filter(|_| self.thread.join().is_ok())
            .unwrap_or_else(|| Err(anyhow!("the save thread died")))
    }
}

fn write(database: &Database, meta: Meta, flush: &Flush) -> anyhow::Result<()> {
    let mut transaction = Transaction::begin(database)?;
    flush.write(&mut transaction)?;
    let meta = Meta { game_rules_ron: transaction.meta.game_rules_ron, ..meta };
    transaction.inner.open_table(META)?.insert("meta", ron::to_string(&meta)?.as_str())?;
    Ok(transaction.inner.commit()?)
}

/// Shows the store the legacy blob. A game that never had one passes redb's transaction itself.
struct Transaction {
    inner: WriteTransaction,
    meta: Meta,
}

impl Transaction {
    fn begin(database: &Database) -> anyhow::Result<Self> {
        let inner = database.begin_write()?;
        let meta = inner
            .open_table(META)?
            .get("meta")?
            .map(|text| ron::from_str(text.value()))
            .transpose()?;
        Ok(Self { inner, meta: meta.unwrap_or_default() })
    }
}

impl SaveStore for Transaction {
    type Error = gamerule_store::redb::Error;

    fn rows(&self, table: Table) -> Result<Rows, Self::Error> {
        self.inner.rows(table)
    }

    fn legacy_blob(&self) -> Result<Option<String>, Self::Error> {
        Ok(self.meta.game_rules_ron.clone())
    }
}

impl SaveTransaction for Transaction {
    fn write(
        &mut self,
        table: Table,
        remove: &[&str],
        insert: &[(&str, &[u8])],
    ) -> Result<(), Self::Error> {
        self.inner.write(table, remove, insert)
    }

    fn clear_legacy_blob(&mut self) -> Result<(), Self::Error> {
        self.meta.game_rules_ron = None;
        Ok(())
    }
}
