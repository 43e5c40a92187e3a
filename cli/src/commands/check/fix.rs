//! `--fix`: applies the certain edits, keeping every other byte, until none is left.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use gamerule_compiler::{Compilation, Diagnostic, Fix, Sources};

use crate::output::{self, counted};
use crate::{Failure, files};

/// A syntax error hides the rest of its file, so a file can take a round for each.
const MAX_ROUNDS: usize = 1000;

pub fn repair(sources: &mut Sources, mut compilation: Compilation) -> Result<Compilation, Failure> {
    let (mut repaired, mut changed_files) = (0, BTreeSet::new());
    for _ in 0..MAX_ROUNDS {
        let mut by_file = BTreeMap::<&Path, Vec<&Fix>>::new();
        for fix in compilation.diagnostics().iter().filter_map(Diagnostic::certain_fix) {
            by_file.entry(fix.edits[0].span.file.path()).or_default().push(fix);
        }
        let before = repaired;
        for (path, fixes) in by_file {
            let bytes = fs::read(path).map_err(|error| Failure::Read(path.into(), error))?;
            if let Some((text, count)) = apply(&bytes, fixes) {
                files::write_atomically(path, text.as_bytes())?;
                changed_files.insert(path.to_owned());
                repaired += count;
            }
        }
        if repaired == before {
            break;
        }
        sources.reload()?;
        compilation = sources.compile();
    }
    if repaired > 0 {
        output::note(format_args!(
            "repaired {} in {}",
            counted(repaired, "problem"),
            counted(changed_files.len(), "file")
        ));
    }
    Ok(compilation)
}

/// The new text and the number of fixes in it, unless the file is not UTF-8 or has just changed.
fn apply(bytes: &[u8], mut fixes: Vec<&Fix>) -> Option<(String, usize)> {
    let whole = str::from_utf8(bytes).ok()?;
    let old = whole.strip_prefix('\u{feff}').unwrap_or(whole);
    let checked = fixes[0].edits[0].span.file.text();
    if old.replace('\r', "\n") != checked.replace('\r', "\n") {
        return None;
    }
    fixes.sort_by_key(|fix| fix.edits[0].span.range.start);
    let (mut new, mut done, mut count) = (whole[..whole.len() - old.len()].to_owned(), 0, 0);
    for fix in fixes {
        // One that touches the fix before it waits for the next round.
        if count == 0 || fix.edits[0].span.range.start > done {
            for edit in &fix.edits {
                new.extend([&old[done..edit.span.range.start], &edit.text]);
                done = edit.span.range.end;
            }
            count += 1;
        }
    }
    Some((new + &old[done..], count))
}
