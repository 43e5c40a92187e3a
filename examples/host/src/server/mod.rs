//! The server: boot, then a fixed-step loop that never waits for a disk or a client.

mod game;
mod guest;
mod network;
mod save;

use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use gamerule_runtime::console::{self, Caller, Outcome};
use gamerule_runtime::{GameRules, GameRulesBridge, Role};

use game::Game;
use network::Network;
pub use save::Meta;
use save::Saver;

/// Runs a world. Type `/gamerule …` as its owner, `status`, or `stop`.
#[derive(clap::Parser)]
pub struct Args {
    /// A folder of mods, or a `.bundle`
    #[arg(long, default_value = crate::DEFAULT_RULES)]
    rules: PathBuf,
    /// The world's save, which is created if need be
    #[arg(long, default_value = "world.redb")]
    save: PathBuf,
    /// Where to listen; port 0 picks a free one
    #[arg(long, default_value = crate::DEFAULT_ADDRESS)]
    listen: String,
    /// Ticks a second
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1000))]
    tick_rate: u32,
}

/// Lost time beyond this many ticks is dropped, and counted.
const MAX_CATCH_UP: u32 = 5;
const OWNER_LINES_PER_TICK: usize = 32;

struct Server {
    rules: GameRules<'static>,
    game: Game,
    /// All that guests see of the rules.
    mirror: Vec<u8>,
    network: Network,
    saver: Saver,
    /// One for each of this tick's changes. Merging them could take a client past its limits.
    updates: Vec<Vec<u8>>,
    dropped_ticks: u64,
}

/// Runs until `stop` or Ctrl+C, and then saves.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let decls = crate::load_rules(&args.rules)?;
    let (saver, meta, rules) = Saver::open(&args.save, decls.clone())?;
    let mut server = Server {
        game: Game::new(&decls, meta)?,
        mirror: GameRulesBridge::to_vec(&rules),
        network: Network::listen(&args.listen, &decls)?,
        updates: Vec::with_capacity(OWNER_LINES_PER_TICK),
        dropped_ticks: 0,
        rules,
        saver,
    };
    let owner = owner_lines()?;
    println!("listening on {}; data hash {}", server.network.address, decls.data_hash());

    let (step, mut next_tick) = (Duration::from_secs(1) / args.tick_rate, Instant::now());
    while server.tick(&owner) == Running::Yes {
        next_tick += step;
        while next_tick.elapsed() > step * MAX_CATCH_UP {
            next_tick += step;
            server.dropped_ticks += 1;
        }
        thread::sleep(next_tick.saturating_duration_since(Instant::now()));
    }
    server.saver.finish(&server.game.meta, &server.rules)?;
    println!("saved at tick {}", server.game.meta.tick);
    server.network.close();
    Ok(())
}

#[derive(PartialEq)]
enum Running {
    Yes,
    No,
}

impl Server {
    /// Everything from outside comes in at the start, so the rules hold still while the game runs.
    fn tick(&mut self, owner: &Receiver<String>) -> Running {
        let mut running = Running::Yes;
        for line in owner.try_iter().take(OWNER_LINES_PER_TICK) {
            match line.trim() {
                "" => {}
                "stop" => {
                    running = Running::No;
                    break;
                }
                "status" => self.print_status(),
                command => self.obey(command),
            }
        }
        if !self.updates.is_empty() {
            self.mirror = GameRulesBridge::to_vec(&self.rules);
        }
        self.network.exchange(&mut self.rules, self.updates.drain(..));

        self.game.step(&self.rules);
        self.saver.poll(&self.game.meta, &self.rules);
        running
    }

    fn obey(&mut self, command: &str) {
        let mut reply = String::new();
        let owner = Caller { role: Role::Owner, space: None };
        if let Outcome::Changed(scope) =
            console::execute(&mut self.rules, owner, command, &mut reply)
        {
            self.game.meta.rule_changes += 1;
            self.updates.push(self.rules.scope_update(scope).to_vec());
        }
        // A real engine would hand this to its log thread.
        print!("{reply}");
    }

    fn print_status(&self) {
        let Meta { tick, time_of_day, rule_changes, .. } = self.game.meta;
        let (network, saved) = (&self.network, self.saver.saved_changes);
        println!(
            "tick {tick}, time of day {time_of_day}, {rule_changes} rule changes, {saved} saved"
        );
        for (space, wanderers) in self.game.wanderers {
            println!(
                "space {space}: {wanderers} wanderers; the guest says {}",
                guest::signpost(&self.mirror, space)
            );
        }
        println!(
            "{} clients, {} overflows, {} dropped ticks",
            network.client_count(),
            network.overflows,
            self.dropped_ticks
        );
    }
}

/// Standard input, through a bounded queue. Ctrl+C types `stop`.
fn owner_lines() -> anyhow::Result<Receiver<String>> {
    let (sender, lines) = mpsc::sync_channel(256);
    let on_signal = sender.clone();
    ctrlc::set_handler(move || _ = on_signal.send("stop".into()))?;
    thread::spawn(move || {
        let lines = io::BufRead::split(io::stdin().lock(), b'\n').map_while(Result::ok);
        lines
            .map(|line| String::from_utf8_lossy(&line).into_owned())
            .try_for_each(|line| sender.send(line))
    });
    Ok(lines)
}
