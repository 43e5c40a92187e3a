//! From arguments to compiled rules.

mod lint_flags;

use std::fs::File;
use std::io::Read;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use gamerule_compiler::{Compilation, DataStage, FindError, Severity, Sources};
use gamerule_runtime::GameRuleDecls;

use crate::output::{self, Stream};
use crate::{Failure, report};
use lint_flags::LintFlags;
pub use lint_flags::parse_code;

/// The options of every command that compiles.
#[derive(clap::Args)]
pub struct Compile {
    /// Mods that yours need but that are not yours: compiled in, never warned about or fixed
    #[arg(long, value_name = "PATH", display_order = 50)]
    with: Vec<PathBuf>,
    #[command(flatten)]
    lints: LintFlags,
}

/// `RULES` as the last arguments.
#[derive(clap::Args)]
pub struct RulesArgs {
    /// A bundle, or mods, packs of mods, zips or `.ron` files
    #[arg(value_name = "RULES", default_value = ".")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    compile: Compile,
}

/// `RULES` as an option.
#[derive(clap::Args)]
pub struct RulesOption {
    /// The world's rules: a bundle, or mods; repeat it for several
    #[arg(long = "rules", value_name = "RULES", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    compile: Compile,
}

/// Rules that have no errors.
pub struct Rules {
    pub decls: GameRuleDecls<'static>,
    /// Where they were written, unless they came as a bundle.
    pub compilation: Option<ManuallyDrop<Compilation>>,
}

impl RulesArgs {
    pub fn load(&self) -> Result<Rules, Failure> {
        self.compile.rules(&self.paths)
    }
}

impl RulesOption {
    pub fn load(&self) -> Result<GameRuleDecls<'static>, Failure> {
        Ok(self.compile.rules(&self.paths)?.decls)
    }
}

impl Compile {
    pub fn load(&self, paths: &[PathBuf]) -> Result<Sources, FindError> {
        let stage = paths.iter().fold(DataStage::new(), DataStage::add_path);
        self.with.iter().fold(stage, DataStage::add_dependency).levels(self.lints.0.clone()).load()
    }

    /// Every path that compiling starts from.
    pub fn paths<'a>(&'a self, paths: &'a [PathBuf]) -> impl Iterator<Item = &'a Path> {
        paths.iter().chain(&self.with).map(PathBuf::as_path)
    }

    /// Compiles mods, with any diagnostics on standard error.
    pub fn sources(&self, paths: &[PathBuf]) -> Result<Rules, Failure> {
        let compilation = output::with_progress("compiling", || {
            // Freeing every file would take a good part of the run, which is about to end.
            self.load(paths).map(|sources| ManuallyDrop::new(ManuallyDrop::new(sources).compile()))
        })?;
        if !compilation.diagnostics().is_empty() {
            output::note(report::human(&compilation, Stream::Stderr).trim_end());
        }
        let decls = compilation.decls().ok_or(Failure::RulesHaveErrors)?.clone();
        Ok(Rules { decls, compilation: Some(compilation) })
    }

    /// Loads one bundle, or compiles mods.
    fn rules(&self, paths: &[PathBuf]) -> Result<Rules, Failure> {
        if let [path] = paths
            && let Some(decls) = read_bundle(path)?
        {
            return match self.with.is_empty() {
                true => Ok(Rules { decls, compilation: None }),
                false => Err(Failure::NotSources(path.clone())),
            };
        }
        self.sources(paths).map_err(not_rules)
    }

    /// One side of a comparison. Its warnings are not this run's business.
    pub fn release(&self, path: &Path) -> Result<GameRuleDecls<'static>, Failure> {
        if let Some(decls) = read_bundle(path)? {
            return Ok(decls);
        }
        let lenient = Self { with: self.with.clone(), lints: self.lints.without_new_errors() };
        let compilation =
            lenient.load(&[path.into()]).map_err(|error| not_rules(error.into()))?.compile();
        if compilation.count(Severity::Error) > 0 {
            output::note(report::human(&compilation, Stream::Stderr).trim_end());
        }
        compilation.into_decls().map_err(|_| Failure::CannotCompare(path.into()))
    }
}

pub fn is_bundle(path: &Path) -> bool {
    path.is_file() && open_bundle(path).is_some()
}

/// Whether the compiler would read a file of this name.
pub fn is_named_like_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["ron", "zip"].iter().any(|ours| ending.eq_ignore_ascii_case(ours)))
}

/// The rest of a file that starts as a bundle does. It may be a pipe, so it is opened only once.
fn open_bundle(path: &Path) -> Option<File> {
    let mut file = File::open(Some(path).filter(|path| !is_named_like_source(path))?).ok()?;
    let mut magic = [0; GameRuleDecls::MAGIC.len()];
    file.read_exact(&mut magic).ok()?;
    (magic == GameRuleDecls::MAGIC).then_some(file)
}

fn read_bundle(path: &Path) -> Result<Option<GameRuleDecls<'static>>, Failure> {
    let Some(mut file) = open_bundle(path) else { return Ok(None) };
    let mut bytes = GameRuleDecls::MAGIC.to_vec();
    file.read_to_end(&mut bytes).map_err(|error| Failure::Read(path.into(), error))?;
    GameRuleDecls::from_owned(bytes).map(Some).map_err(|error| Failure::Bundle(path.into(), error))
}

fn not_rules(failure: Failure) -> Failure {
    match failure {
        Failure::NoMod(path) if !path.is_dir() && !is_named_like_source(&path) => {
            Failure::NotRules(path)
        }
        failure => failure,
    }
}
