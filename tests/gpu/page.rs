//! A page of the docs, for tests that do what it tells a reader to do.

use std::process::Command;

use crate::support::*;

pub struct Page(String);

impl Page {
    pub fn open(name: &str) -> Self {
        Self(std::fs::read_to_string(format!("{}/docs/{name}", root())).unwrap())
    }

    /// Its first block of code in this language.
    pub fn block(&self, language: &str) -> &str {
        self.0.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
    }

    /// Its first command that starts so, on one line.
    pub fn command(&self, start: &str) -> String {
        self.0.replace("\\\n", "").lines().find(|line| line.starts_with(start)).expect(start).to_owned()
    }

    /// What it gives to `scripts/run` for this command of the program.
    pub fn arguments(&self, command: &str) -> String {
        self.command(&format!("scripts/run {command} ")).replace("scripts/run ", "")
    }
}

/// Gives the folder a copy of `shaders`, as the reader's has.
pub fn with_shaders(folder: Folder) -> Folder {
    succeed(Command::new("cp").args(["-r", &format!("{}/shaders", root())]).arg(folder.path("")));
    folder
}

/// The same, but `shaders/simulate` has only the stage that steers, which is quicker to compile.
pub fn with_steering_shader(folder: Folder) -> Folder {
    let folder = with_shaders(folder);
    for path in std::fs::read_dir(folder.path("shaders/simulate")).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().unwrap() == "comp" && !path.ends_with("fly.comp") {
            std::fs::remove_file(path).unwrap();
        }
    }
    folder
}
