//! `--watch`.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;

use super::Args;
use crate::Failure;
use crate::commands::Status;
use crate::input::is_named_like_source;
use crate::output::{self, Pipe};
use crate::watcher::Watcher;

/// Editors save in several steps.
const SETTLE: Duration = Duration::from_millis(50);

pub fn watch(args: &Args) -> Result<Status, Failure> {
    let (sender, changes) = mpsc::channel();
    let mut watcher = Watcher::new(move |change| _ = sender.send(change))?;
    let (mut last, mut is_source_changed) = (None, false);
    loop {
        let others = args.against.iter().chain(&args.policy).map(|path| path.as_path());
        let watched =
            args.compile.paths(&args.paths).chain(others).try_for_each(|path| watcher.add(path));
        // Later on, a folder that vanishes as it is added fails too, and its going wakes us again.
        if last.is_none() {
            watched?;
        }
        let checked = args.check();
        let report = match &checked {
            Ok((sources, compilation)) => {
                // A path can stand for the whole mod around it.
                sources.roots().for_each(|root| _ = watcher.add(root));
                args.format.render(compilation)
            }
            Err(_) if last.is_none() => return checked.map(|_| Status::Findings),
            Err(failure) => failure.to_string(),
        };
        // The report itself may be going to a file in a watched folder.
        if last.as_ref() != Some(&report) || is_source_changed {
            if io::stdout().is_terminal() {
                output::print("\x1b[2J\x1b[H")?;
            }
            match &checked {
                Ok((_, compilation)) => {
                    if let (status, Pipe::Closed) = args.show(compilation, &report)? {
                        return Ok(status);
                    }
                }
                Err(failure) => failure.report(),
            }
            output::note("watching for changes; Ctrl+C stops");
        }
        last = Some(report);
        drop(checked);

        let burst =
            changes.iter().take(1).chain(std::iter::from_fn(|| changes.recv_timeout(SETTLE).ok()));
        is_source_changed = burst
            .inspect(|change| watcher.forget_gone(change))
            .flat_map(|change| change.paths)
            .filter(|path| is_named_like_source(path))
            .count()
            > 0;
    }
}
