//! Everything that stops a run, with what to do about it.

use std::io;
use std::path::PathBuf;

use gamerule_compiler::FindError;
use gamerule_runtime::text::Escaped;
use gamerule_runtime::{BundleError, LimitsError};
use gamerule_store::redb;
use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, MietteDiagnostic};

use crate::output::{self, Stream};

#[derive(Debug, thiserror::Error, Diagnostic)]
pub enum Failure {
    /// The diagnostics have been shown. This alone ends with status 1.
    #[error("the rules have errors")]
    RulesHaveErrors,

    #[error("`{0}` has errors, so it cannot be compared")]
    #[diagnostic(
        code(cannot_compare),
        help("repair them, or give a bundle that was built from it")
    )]
    CannotCompare(PathBuf),

    #[error("cannot read `{0}`: {1}")]
    #[diagnostic(code(cannot_read), help("check the path's spelling, and that you may read it"))]
    Read(PathBuf, io::Error),

    #[error("cannot write `{0}`: {1}")]
    #[diagnostic(
        code(cannot_write),
        help("check that you may write there, and that the disk has room")
    )]
    Write(PathBuf, io::Error),

    #[error("found no mod in `{0}`")]
    #[diagnostic(
        code(no_mod),
        help(
            "a mod is a folder with `mod.ron` or `data/game-rules`, \
             or a zip of one; `gamerule init` starts one"
        )
    )]
    NoMod(PathBuf),

    #[error("`{0}` is not a bundle, a mod, a `.ron` file or a `.zip`")]
    #[diagnostic(
        code(not_rules),
        help("if it was a bundle, it is damaged; build it again with `gamerule build`")
    )]
    NotRules(PathBuf),

    #[error("cannot load `{0}`: {1}")]
    #[diagnostic(
        code(bad_bundle),
        help("build it again with `gamerule build`, or use the release that built it")
    )]
    Bundle(PathBuf, BundleError),

    #[error("`{0}` is a built bundle, which cannot be checked again or merged with more mods")]
    #[diagnostic(code(not_sources), help("give the mods that it was built from"))]
    NotSources(PathBuf),

    #[error("`{0}` is named like a mod's source, so no bundle is written there")]
    #[diagnostic(code(bad_output), help("choose a name such as `rules.bundle`"))]
    OutputIsSource(PathBuf),

    #[error("{0}: this policy cannot be used: {1}")]
    #[diagnostic(
        code(bad_policy),
        help(
            "a policy is a JSON Schema, in one file, for one rule of `gamerule list --format json`"
        )
    )]
    Policy(String, String),

    #[error("`{0}` exists already")]
    #[diagnostic(
        code(exists),
        help("nothing was changed; name a new folder, as in `gamerule init my-mod`")
    )]
    Exists(PathBuf),

    #[error("cannot watch for changes: {0}")]
    #[diagnostic(code(cannot_watch), help("name fewer folders, or run without `--watch`"))]
    Watch(#[from] notify::Error),

    #[error("there is no save `{0}`")]
    #[diagnostic(code(no_save), help("check the path, or add `--create` to start a new save"))]
    NoSave(PathBuf),

    #[error("`{0}` has no game-rule table yet")]
    #[diagnostic(
        code(no_rule_table),
        help(
            "run the world once, so that its server imports any legacy rules; \
             `--create` adds the table without them"
        )
    )]
    NoRuleTable(PathBuf),

    #[error("another program is using `{0}`")]
    #[diagnostic(
        code(save_in_use),
        help("stop the server first, or type `/gamerule` at its own console")
    )]
    SaveInUse(PathBuf),

    #[error("cannot use the save `{0}`: {1}")]
    #[diagnostic(
        code(bad_save),
        help("check that it is a world's redb file; if it is damaged, restore a backup")
    )]
    Save(PathBuf, Box<redb::Error>),

    #[error("the save is too large to load: {0}")]
    #[diagnostic(
        code(save_too_large),
        help("it takes 8 bytes of memory for each rule in each space that holds values")
    )]
    Limits(#[from] LimitsError),

    #[error("{0}")]
    #[diagnostic(
        code(cannot_restore),
        help("`gamerule save status` lists the set-aside rows and their ids")
    )]
    Restore(String),
}

impl Failure {
    pub fn report(&self) {
        let escaped = MietteDiagnostic {
            code: self.code().map(|code| format!("Error: gamerule::{code}")),
            help: self.help().map(|help| help.to_string()),
            ..MietteDiagnostic::new(Escaped(self).to_string())
        };
        let theme = match Stream::Stderr.has_color() {
            true => GraphicalTheme::unicode(),
            false => GraphicalTheme::unicode_nocolor(),
        };
        let mut text = String::new();
        _ = GraphicalReportHandler::new_themed(theme)
            .with_wrap_lines(false)
            .render_report(&mut text, &escaped);
        output::note(text.trim_end());
    }
}

impl From<FindError> for Failure {
    fn from(error: FindError) -> Self {
        match error {
            FindError::Unreadable(path, error) => Self::Read(path, error),
            FindError::NoMod(path) if crate::input::is_bundle(&path) => Self::NotSources(path),
            FindError::NoMod(path) => Self::NoMod(path),
        }
    }
}
