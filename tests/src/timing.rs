//! Interleaved runs and medians, so that a busy moment falls on both sides of a comparison.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::sandbox::Run;

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// The median seconds of each piece of work, taking turns.
pub fn race<const N: usize>(rounds: usize, mut works: [&mut dyn FnMut(); N]) -> [f64; N] {
    let rounds: Vec<_> = (0..rounds).map(|_| works.each_mut().map(seconds)).collect();
    std::array::from_fn(|nth| median(rounds.iter().map(|round| round[nth]).collect()))
}

/// Runs a command that must end with this status.
pub fn run(command: &mut Command, status: i32) {
    let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert_eq!(ended.code(), Some(status), "{command:?}");
}

/// The most memory that a command uses, in megabytes, through the program `peak-memory`.
pub fn peak_memory(meter: &str, command: &Command) -> f64 {
    let mut metered = Command::new(meter);
    metered
        .arg(command.get_program())
        .args(command.get_args())
        .current_dir(command.get_current_dir().unwrap());
    Run::of(&mut metered).expecting(0).stdout.trim().parse::<f64>().unwrap() / 1e6
}
