mod terminal;

use std::io::{self, BufRead, BufReader, IsTerminal};

use gamerule_runtime::console::{self, Caller, Outcome};
use gamerule_runtime::{GameRules, Role, RuleKind};

use super::Status;
use crate::output::{self, defused};
use crate::world::{self, Save, SaveArgs};
use crate::{Failure, files};

/// Run `/gamerule` on a stopped world's save
#[derive(clap::Args)]
#[command(after_help = "\
Commands:
  list [in <space>]             Every value, marking those that are set
  <rule> [in <space>]           One rule in detail
  <rule> <value> [in <space>]   Set a value, for the world or for one space (a hex id)
  reset <rule> [in <space>]     Clear it

Examples:
  gamerule console --rules my-pack --save world.redb --create max-creatures 12
  gamerule console --rules my-pack --save world.redb max-creatures 2 in 2a
  gamerule console --rules new-pack --save world.redb list    Preview an update; writes nothing
  gamerule console --rules my-pack --save world.redb          Type commands")]
pub struct Args {
    #[command(flatten)]
    save: SaveArgs,
    /// One command; with none, commands are read from standard input
    #[arg(value_name = "WORD", allow_negative_numbers = true)]
    words: Vec<String>,
}

const CALLER: Caller = Caller { role: Role::Owner, space: None };

struct Session {
    save: Save,
    rules: GameRules<'static>,
    status: Status,
    /// Replies wait until what they report is saved.
    replies: String,
    is_unsaved: bool,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let (save, rules) = self.save.load()?;
        let mut session = Session {
            save,
            rules,
            status: Status::Fine,
            replies: String::new(),
            is_unsaved: false,
        };
        if !self.words.is_empty() {
            let quote =
                |word: &String| format!("\"{}\" ", word.replace('\\', r"\\").replace('"', "\\\""));
            session.execute(&self.words.iter().map(quote).collect::<String>())?;
        } else if io::stdin().is_terminal() {
            return terminal::converse(session);
        } else {
            session.read_script()?;
        }
        session.settle()?;
        Ok(session.status)
    }
}

impl Session {
    fn read_script(&mut self) -> Result<(), Failure> {
        let (mut input, mut line) =
            (BufReader::with_capacity(1 << 20, io::stdin().lock()), Vec::new());
        let unreadable = |error| Failure::Read("standard input".into(), error);
        while input.read_until(b'\n', &mut line).map_err(unreadable)? > 0 {
            match encoding_rs::UTF_8.decode_with_bom_removal(&line) {
                (text, false) => text.split('\r').try_for_each(|command| self.execute(command))?,
                (_, true) => self.refuse(&format!("a line was skipped: {}", files::NOT_TEXT))?,
            }
            line.clear();
            // Commands that arrived together share a commit; none stays unsaved while we wait.
            if !input.buffer().contains(&b'\n') {
                self.settle()?;
            }
        }
        Ok(())
    }

    fn execute(&mut self, line: &str) -> Result<(), Failure> {
        if line.trim().is_empty() {
            return Ok(());
        }
        world::reserve(&mut self.rules, 1, RuleKind::MAX_TEXT_LEN)?;
        let mut reply = String::new();
        match console::execute(&mut self.rules, CALLER, line, &mut reply) {
            Outcome::Refused => return self.refuse(reply.trim_end()),
            Outcome::Changed(_) => self.is_unsaved = true,
            Outcome::Answered => {}
        }
        self.replies += &reply;
        Ok(())
    }

    fn refuse(&mut self, why: &str) -> Result<(), Failure> {
        // On a terminal, replies and refusals should come in the order of their commands.
        if io::stdout().is_terminal() {
            self.settle()?;
        }
        self.status = Status::Findings;
        output::note(format_args!("error: {why}"));
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Failure> {
        if std::mem::take(&mut self.is_unsaved) {
            self.save.flush(&self.rules)?;
        }
        output::print(defused(&std::mem::take(&mut self.replies))).map(drop)
    }
}
