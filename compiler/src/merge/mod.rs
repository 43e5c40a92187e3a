//! From every mod's entries to merged rules: order, declarations, registries, patches and lints.

mod declarations;
mod files;
mod kind;
mod migration;
mod mods;
mod options;
mod order;
mod patches;
mod registries;
mod report;
mod rule;
mod settle;
mod value;

use std::ops::Range;
use std::sync::Arc;

use gamerule_runtime::GameRuleDecls;
use gamerule_runtime::writer::{Index, Tables, write_bundle};
use rayon::prelude::*;

use crate::compilation::ModInfo;
use crate::syntax::{Document, Entry, Form};
use crate::{Code, Compilation, Contribution, Diagnostic, Field, Sources};
use declarations::Declared;
use mods::{ModIndex, Mods};
use order::Order;
use patches::Patches;
use registries::Registries;
use report::Report;

/// The id of the engine's own mod, and its namespace.
pub(crate) const ENGINE: &str = "manifold";

const BUILTIN: &str = r#"(
    id: "manifold:do-daylight-cycle",
    kind: Bool,
    default: true,
    description: "Whether the sun moves.",
)"#;

const MAX_RULES: usize = 1_000_000;
/// Of one rule's options, or one registry's members.
const MAX_KEYS: usize = 1_000_000;
/// Of all options, members and map entries together, which keeps a bundle's offsets in 32 bits.
const MAX_KEYS_IN_ALL: usize = 8_000_000;

/// How many rules a thread merges at a time.
const BATCH: usize = 32;

/// An entry, and the mod that it is in.
#[derive(Clone, Copy)]
struct Part<'s> {
    entry: Entry<'s>,
    author: ModIndex,
}

/// What merging one rule reads.
struct Pack<'s> {
    mods: &'s Mods<'s>,
    order: &'s Order,
    registries: &'s Registries<'s>,
}

pub(crate) fn compile(sources: &Sources) -> Compilation {
    let builtin = Arc::new(Document::builtin(BUILTIN));
    let mut early = Report::new(&sources.stage.levels);
    let mut mods = Mods::identify(sources, &builtin, &mut early);
    let order = Order::new(&mut mods, &mut early);
    let rules = declarations::collect(&mods, Form::Declarations, &mut early);
    let registries = Registries::load(sources, &mods, &rules, &mut early);
    let mut diagnostics = early.finish();

    let mut report = Report::new(&sources.stage.levels);
    files::check(sources, &registries, &mut report);
    let patches = Patches::attach(&mods, &order, &rules, &mut report);
    let pack = Pack { mods: &mods, order: &order, registries: &registries };
    let infos: Vec<Arc<ModInfo>> = mods.iter().map(|(_, one)| Arc::new(one.info())).collect();
    let contribution = |part: &Part| Contribution {
        document: part.entry.document.clone(),
        index: part.entry.index,
        author: infos[part.author.0].clone(),
    };
    let (draft, (histories, contributions)) = rayon::join(
        || {
            check_size(sources, &rules, &patches, &registries)
                .and_then(|()| merge_rules(&pack, &rules, &patches, &mut report))
        },
        || histories(&rules, &patches, contribution),
    );
    diagnostics.extend(report.finish());
    let draft = draft.unwrap_or_else(|too_much| {
        // Whatever else was found comes from a part of the input.
        diagnostics = vec![Diagnostic::new(Code::LimitExceeded, too_much)];
        GameRuleDecls::builtin()
    });
    diagnostics.sort_by_cached_key(Diagnostic::sort_key);
    Compilation {
        rules: histories,
        contributions,
        registries: registries.declarations().map(contribution).collect(),
        skipped_patches: patches.skipped,
        levels: sources.stage.levels.clone(),
        mods: infos,
        diagnostics,
        draft,
    }
}

/// Each rule's declaration followed by its patches, and the range that each rule has among them.
fn histories(
    rules: &[Declared],
    patches: &Patches,
    contribution: impl Fn(&Part) -> Contribution,
) -> (Vec<Range<usize>>, Vec<Contribution>) {
    let mut all = Vec::with_capacity(rules.len());
    let ranges = rules.iter().enumerate().map(|(index, rule)| {
        let start = all.len();
        all.extend([&rule.part].into_iter().chain(patches.of(index)).map(&contribution));
        start..all.len()
    });
    (ranges.collect(), all)
}

fn check_size(
    sources: &Sources,
    rules: &[Declared],
    patches: &Patches,
    registries: &Registries,
) -> Result<(), &'static str> {
    let parts = rules.par_iter().map(|rule| &rule.part).chain(patches.all()).with_min_len(1024);
    let lists = parts.flat_map_iter(|part| {
        [Field::Options, Field::Add, Field::Replaces].map(|field| part.entry.get(field))
    });
    let keys = registries.member_count
        + lists.flatten_iter().map(|list| list.descendant_count()).sum::<usize>();
    if sources.is_too_large() {
        Err("the mods' files come to more than 1 GiB")
    } else if rules.len() > MAX_RULES + 1 {
        Err("the mods declare more than 1,000,000 rules")
    } else if keys > MAX_KEYS_IN_ALL {
        Err("the mods have more than 8,000,000 options, registry members and mapped values in all")
    } else {
        Ok(())
    }
}

fn merge_rules<'s>(
    pack: &Pack<'s>,
    rules: &'s [Declared<'s>],
    patches: &Patches<'s>,
    report: &mut Report<'s>,
) -> Result<GameRuleDecls<'static>, &'static str> {
    let levels = report.levels;
    let merge_batch = |(nth, batch): (usize, &'s [Declared<'s>])| {
        prefetch(batch);
        let (mut drafts, mut report) = (Vec::with_capacity(BATCH), Report::new(levels));
        for (rule, index) in batch.iter().zip(nth * BATCH..) {
            drafts.extend(rule::merge(pack, rule, patches.of(index), &mut report));
        }
        (drafts, report)
    };
    let (batches, findings): (Vec<_>, Vec<_>) =
        rules.par_chunks(BATCH).enumerate().map(merge_batch).unzip();
    findings.into_iter().for_each(|findings| report.append(findings));
    let drafts: Vec<_> = batches.iter().flatten().collect();
    let (index, tables) = rayon::join(|| Index::new(&drafts), || Tables::new(&drafts));
    write_bundle(&index, tables).map_err(|_| "the rules do not fit in one bundle")
}

/// Rules in order of id lie all over memory. A loop this short waits for many of them at once.
fn prefetch(rules: &[Declared]) {
    for field in [Field::Default, Field::Description] {
        let values = rules.iter().filter_map(|rule| rule.part.entry.get(field)?.string());
        std::hint::black_box(values.count());
    }
}
