//! A temporary folder in which to run `gamerule`.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::Files;

pub struct Sandbox {
    folder: TempDir,
    program: &'static str,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(program: &'static str, files: Files) -> Self {
        let sandbox = Self { folder: TempDir::new().unwrap(), program };
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn write_zip(&self, path: &str, files: &Files) {
        let mut zip = ZipWriter::new(File::create(self.path(path)).unwrap());
        for (name, text) in files {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.program);
        command.args(arguments.split_whitespace()).current_dir(self.root()).stdin(Stdio::null());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs a command that must end with this status.
    #[track_caller]
    pub fn run(&self, status: i32, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments)).expecting(status)
    }

    #[track_caller]
    pub fn run_with_input(&self, status: i32, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        self.write(".input", input);
        Run::of(self.command(arguments).stdin(File::open(self.path(".input")).unwrap()))
            .expecting(status)
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn expecting(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Standard error, then standard output.
    pub fn both(&self) -> String {
        format!("{}{}", self.stderr, self.stdout)
    }
}
