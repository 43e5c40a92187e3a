//! Problems of whole files: those that do not read or parse, and those that are never read.

use std::collections::HashSet;
use std::fs;

use super::{Registries, Report};
use crate::source::{NamedFile, Ownership};
use crate::{Code, Diagnostic, Sources, Span};

pub(super) fn check(sources: &Sources, registries: &Registries, report: &mut Report) {
    let is_needed = |folder: &str| registries.needs_folder(folder);
    let mut problems = sources.problems.clone();
    for source in &sources.mods {
        let unread =
            source.folders.iter().filter(|(folder, _)| !registries.has_folder(folder.name()));
        let misspelled = unread.filter_map(|(folder, _)| {
            folder.misspelling(registries.needed_folder_like(folder.name()))
        });
        let in_files =
            source.documents_with(is_needed).flat_map(|document| document.problems.iter().cloned());
        let all = source.misplaced.iter().cloned().chain(misspelled).chain(in_files);
        problems.extend(all.map(|problem| (problem, source.ownership)));
    }

    if !sources.named_files.is_empty() {
        let unread = unread_files(sources, registries, &problems);
        problems.extend(unread.into_iter().map(|named| (never_read(named), named.ownership)));
    }
    for (problem, ownership) in problems {
        report.lint(problem.code, ownership, || problem);
    }
}

/// The files that were named, and that are neither read nor reported already.
fn unread_files<'s>(
    sources: &'s Sources,
    registries: &Registries,
    problems: &[(Diagnostic, Ownership)],
) -> Vec<&'s NamedFile> {
    // Real paths cost system calls, so only files with the name of a named one are looked up.
    let names: HashSet<_> =
        sources.named_files.iter().map(|named| named.path.file_name()).collect();
    let read = (sources.mods.iter())
        .flat_map(|source| source.documents_with(|folder| registries.needs_folder(folder)))
        .map(|document| document.file().path())
        .filter(|path| names.contains(&path.file_name()));
    let reported = problems.iter().filter_map(|(problem, _)| Some(problem.span()?.file.path()));
    let known: HashSet<_> = read.chain(reported).flat_map(fs::canonicalize).collect();
    let is_known = |named: &NamedFile| named.real.ancestors().any(|path| known.contains(path));
    sources.named_files.iter().filter(|named| !is_known(named)).collect()
}

fn never_read(named: &NamedFile) -> Diagnostic {
    Diagnostic::new(Code::MisplacedFile, "this file was named, but its mod never reads it")
        .label(Span::of_path(&named.path), "")
        .help(
            "rules go in `data/game-rules`, in files that are not hidden; \
             other folders are read only for a Key rule's registry",
        )
}
