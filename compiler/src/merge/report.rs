//! Collects findings, applying lint levels and rationing the search for closest names.

use gamerule_runtime::text::closest;

use crate::source::{Medium, Ownership};
use crate::{Certainty, Code, Diagnostic, Levels, Span};

/// Each search reads every candidate, so doing all of them would be quadratic.
const MAX_SEARCHES: usize = 100;

type Search<'s> = Box<dyn FnOnce() -> Option<&'s str> + Send + 's>;

pub(super) struct Report<'s> {
    pub(super) levels: &'s Levels,
    done: Vec<Diagnostic>,
    waiting: Vec<(Diagnostic, Span, Search<'s>)>,
}

impl<'s> Report<'s> {
    pub(super) fn new(levels: &'s Levels) -> Self {
        Self { levels, done: Vec::new(), waiting: Vec::new() }
    }

    pub(super) fn error(&mut self, problem: Diagnostic) {
        self.done.push(problem);
    }

    /// Reports a lint at its level, and says whether that made it an error.
    pub(super) fn lint(
        &mut self,
        code: Code,
        ownership: Ownership,
        problem: impl FnOnce() -> Diagnostic,
    ) -> bool {
        let severity = self.levels.severity(code, ownership);
        self.done.extend(severity.map(|severity| Diagnostic { severity, ..problem() }));
        severity == Some(crate::Severity::Error)
    }

    /// Reports a string at `span` that names nothing. If a candidate is close, that becomes the help.
    pub(super) fn misspelled(
        &mut self,
        problem: Diagnostic,
        span: Span,
        typed: &'s str,
        candidates: impl Iterator<Item = &'s str> + Send + 's,
    ) {
        self.waiting.push((
            problem,
            span,
            Box::new(move || Some(closest(typed, candidates)?.name)),
        ));
    }

    pub(super) fn append(&mut self, other: Self) {
        self.done.extend(other.done);
        self.waiting.extend(other.waiting);
    }

    pub(super) fn finish(mut self) -> Vec<Diagnostic> {
        use rayon::prelude::*;
        self.waiting.sort_by_cached_key(|(problem, ..)| problem.sort_key());
        self.done.par_extend(self.waiting.into_par_iter().enumerate().map(
            |(nth, (problem, span, search))| match (nth < MAX_SEARCHES).then(search).flatten() {
                Some(meant) => {
                    let other_help =
                        problem.help.as_deref().filter(|_| problem.code == Code::MissingMod);
                    let help = format!(
                        "did you mean `{meant}`?{}",
                        other_help.map_or(String::new(), |help| format!(" If not, {help}"))
                    );
                    problem.help(help).replace(span, format!("\"{meant}\""), Certainty::Guess)
                }
                None => problem,
            },
        ));
        for problem in &mut self.done {
            problem.labels.retain(|label| label.span.file.medium() != Medium::Builtin);
        }
        self.done
    }
}
