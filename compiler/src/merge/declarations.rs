//! Collecting the rules, or the registries, that the mods declare.

use std::sync::OnceLock;

use gamerule_runtime::key;
use gamerule_runtime::writer::OwnedKeySet;
use rayon::prelude::*;

use super::value::invalid_key;
use super::{ENGINE, ModIndex, Mods, Part, Report};
use crate::source::{Medium, Ownership};
use crate::syntax::Form;
use crate::{Certainty, Code, Diagnostic};

pub(super) struct Declared<'s> {
    pub(super) id: &'s str,
    pub(super) part: Part<'s>,
    /// An Enum's options as declared and as patched, kept here so that merged rules can borrow them.
    pub(super) option_sets: [OnceLock<Box<OwnedKeySet>>; 2],
}

/// The declarations with valid ids, sorted by id and with no repeats.
pub(super) fn collect<'s>(mods: &Mods<'s>, form: Form, report: &mut Report) -> Vec<Declared<'s>> {
    // A foreign declaration is kept so that patches find it, but yields to any other.
    let order = |a: &(&str, bool, Part), b: &(&str, bool, Part)| {
        let rank =
            |&(_, is_foreign, part): &(_, bool, Part)| (is_foreign, mods[part.author].id != ENGINE);
        a.0.cmp(b.0).then_with(|| rank(a).cmp(&rank(b)))
    };
    let of_mod = |author| {
        let (mut declared, mut problems) = (Vec::new(), Vec::new());
        for part in mods.parts_of(author, form) {
            let id = part.entry.id();
            if let Err(error) = key::check(id) {
                problems.push(invalid_key(part.entry.id_node(), error, mods[author].namespace()));
                continue;
            }
            let problem = foreign_namespace(mods, part);
            declared.push((id, problem.is_some(), part));
            problems.extend(problem);
        }
        declared.par_sort_by(order);
        (declared, problems)
    };
    let (declared, problems): (Vec<_>, Vec<_>) =
        (0..mods.iter().len()).into_par_iter().map(ModIndex).map(of_mod).unzip();
    problems.into_iter().flatten().for_each(|problem| report.error(problem));
    // Mods are in order of their ids, so little is left to sort.
    let mut all = declared.concat();
    all.sort_by(order);
    all.dedup_by(|&mut (id, is_foreign, second), &mut (first_id, _, first)| {
        if id == first_id && !is_foreign {
            report.error(duplicate(first, second, form));
        }
        id == first_id
    });
    all.into_iter()
        .map(|(id, _, part)| Declared { id, part, option_sets: Default::default() })
        .collect()
}

pub(super) fn find(declared: &[Declared], id: &str) -> Option<usize> {
    declared.binary_search_by_key(&id, |other| other.id).ok()
}

pub(super) fn is_builtin(part: Part) -> bool {
    part.entry.document.file().medium() == Medium::Builtin
}

fn foreign_namespace(mods: &Mods, part: Part) -> Option<Diagnostic> {
    let (id, author) = (part.entry.id(), &mods[part.author]);
    let namespace = key::namespace(id)?;
    let is_allowed = match author.ownership {
        Ownership::Own => namespace == author.id && (namespace != ENGINE || is_builtin(part)),
        Ownership::Dependency => [namespace, ENGINE].contains(&author.id) || namespace == ENGINE,
    };
    if is_allowed {
        return None;
    }
    let span = part.entry.id_node().span();
    let patch_hint = "to change another's rule, patch it in a file that ends in `.update.ron`";
    if author.id == ENGINE {
        let problem = Diagnostic::new(
            Code::ForeignNamespace,
            format!("`{id}` is in a namespace that only the engine can declare in"),
        );
        return Some(problem.label(span, "").help(format!(
            "use your mod's own id; {patch_hint}. \
             If this is the game's own mod, give it with `--with`"
        )));
    }
    let own = format!("{}:{}", author.id, key::name(id));
    let whose = if namespace == ENGINE {
        "the engine's namespace".into()
    } else {
        format!("the namespace `{namespace}`")
    };
    let why = if author.manifest.is_some() {
        "the mod's id"
    } else {
        "with no `mod.ron`, the mod's id is the namespace that it uses most"
    };
    Some(
        Diagnostic::new(
            Code::ForeignNamespace,
            format!("the mod `{}` cannot declare `{id}`", author.id),
        )
        .label(span.clone(), format!("this is in {whose}"))
        .label(author.id_span(), why)
        .help(format!("name it `{own}`; {patch_hint}"))
        .replace(span, format!("\"{own}\""), Certainty::Guess),
    )
}

fn duplicate(first: Part, second: Part, form: Form) -> Diagnostic {
    let (what, help) = match form {
        Form::Registries => ("registry", "remove or rename one of them"),
        _ => (
            "rule",
            "remove or rename one of them; to change a rule, \
             patch it in a file that ends in `.update.ron`",
        ),
    };
    Diagnostic::new(
        Code::DuplicateId,
        format!("the {what} `{}` is declared twice", first.entry.id()),
    )
    .label(
        second.entry.id_node().span(),
        if is_builtin(first) { "the engine has it built in" } else { "declared again here" },
    )
    .label(first.entry.id_node().span(), "first declared here")
    .help(help)
}
