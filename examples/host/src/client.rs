//! The client: it shakes hands, then keeps a copy of the server's rules.

use std::io::{self, BufReader, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::thread;

use anyhow::{Context, bail};
use gamerule_runtime::text::Escaped;
use gamerule_runtime::{GameRuleDecls, GameRules, Limits, Revision, RuleScope};

use crate::protocol::{self, MAX_FRAME_TO_CLIENT, ToClient, ToServer};

/// Joins the example server, and prints its rules as they change. Type `/gamerule` to ask it.
#[derive(clap::Parser)]
pub struct Args {
    /// A folder of mods, or a `.bundle`
    #[arg(long, default_value = crate::DEFAULT_RULES)]
    rules: PathBuf,
    /// The server's address
    #[arg(long, default_value = crate::DEFAULT_ADDRESS)]
    connect: String,
}

/// Runs until the server hangs up.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let (mut client, mut commands) =
        Client::connect(&args.connect, crate::load_rules(&args.rules)?)?;
    println!("joined; data hash {}", client.rules.decls().data_hash());
    client.print_changes(Revision::default());
    thread::spawn(move || io::stdin().lines().try_for_each(|line| commands.send(line?)));
    loop {
        let before = client.rules.revision();
        match client.receive()? {
            Received::Rules => client.print_changes(before),
            Received::Reply(text) => text.lines().for_each(|line| println!("{}", Escaped(line))),
            Received::Goodbye => {
                println!("the server has stopped");
                return Ok(());
            }
        }
    }
}

/// A connection that has been let in.
pub struct Client {
    /// The server's values, over this side's own declarations.
    pub rules: GameRules<'static>,
    stream: BufReader<TcpStream>,
}

/// Sends `/gamerule` commands, from any thread.
pub struct Commands(TcpStream);

/// What one message from the server was.
#[derive(Debug, PartialEq)]
pub enum Received {
    /// Values, which have been applied.
    Rules,
    /// The answer to a command.
    Reply(String),
    /// The end of the connection.
    Goodbye,
}

impl Client {
    /// Shakes hands and takes the snapshot. If the server refuses, the error says why.
    pub fn connect(
        address: &str,
        decls: GameRuleDecls<'static>,
    ) -> anyhow::Result<(Self, Commands)> {
        let mut stream =
            TcpStream::connect(address).with_context(|| format!("cannot reach {address}"))?;
        stream.write_all(&protocol::frame(&ToServer::Hello(decls.data_hash().0)))?;
        let commands = Commands(stream.try_clone()?);
        let limits = Limits { rules: decls.iter().len(), ..Limits::DEFAULT };
        let mut client =
            Self { rules: GameRules::new(decls, limits)?, stream: BufReader::new(stream) };
        match client.receive()? {
            Received::Rules => Ok((client, commands)),
            _ => bail!("the server hung up; it may be full"),
        }
    }

    /// Waits for one message. A real game would apply it at its next tick boundary.
    pub fn receive(&mut self) -> anyhow::Result<Received> {
        match protocol::read(&mut self.stream, MAX_FRAME_TO_CLIENT) {
            Ok(ToClient::Snapshot(payload)) => self.rules.apply_snapshot(&payload)?,
            Ok(ToClient::ScopeUpdate(payload)) => self.rules.apply_scope_update(&payload)?,
            Ok(ToClient::Reply(text)) => return Ok(Received::Reply(text)),
            Ok(ToClient::Refused(bundle)) => {
                bail!(explain(self.rules.decls(), &GameRuleDecls::from_bytes(&bundle)?))
            }
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                return Ok(Received::Goodbye);
            }
            Err(error) => return Err(error.into()),
        };
        Ok(Received::Rules)
    }

    fn print_changes(&self, since: Revision) {
        for rule in self.rules.changed_since(since) {
            let overrides = self.rules.spaces().filter_map(|space| {
                let value = self.rules.explicit(space, rule.id()).ok()??;
                Some(format!(", {value} in space {space}"))
            });
            if let Ok((value, _)) = self.rules.get(RuleScope::World, rule.id()) {
                println!("{} = {value}{}", rule.id(), overrides.collect::<String>());
            }
        }
    }
}

impl Commands {
    /// Sends one command, whose answer comes as a [`Received::Reply`].
    pub fn send(&mut self, line: impl Into<String>) -> io::Result<()> {
        self.0.write_all(&protocol::frame(&ToServer::Command(line.into())))
    }
}

fn explain(ours: &GameRuleDecls, theirs: &GameRuleDecls) -> String {
    let lines = ours.differences(theirs).take(20).map(|difference| format!("\n  {difference}"));
    format!(
        "the server's game rules differ from yours (yours -> the server's):{}",
        lines.collect::<String>()
    )
}
