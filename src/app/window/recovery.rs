//! The copy of a scene that keeps its edits, when they go unsaved and nobody can be asked.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::app::scene::edit::{self, Change};
use crate::app::scene::{Scene, save};

/// Writes `scene`, which was read from the `text` of `source`, and a `note` as a comment. The file is a new one,
/// beside `source` or else among the system's temporary files.
pub fn write(source: &Path, text: &str, scene: &Scene, note: &str) -> Result<PathBuf> {
    let name = format!("{}-unsaved-", source.file_stem().unwrap_or_default().to_string_lossy());
    let write_in = |folder: &Path| -> Result<PathBuf> {
        let mut file =
            tempfile::Builder::new().prefix(&name).suffix(".toml").make_in(folder, |it| File::create_new(it))?;
        // If the edits do not go into the text, its comments are the lesser loss.
        let text = save::rewrite(text, scene, file.path()).or_else(|_| toml::to_string(scene))?;
        file.write_all(text.as_bytes())?;
        if !note.is_empty() {
            write!(file, "\n{}", save::as_comment(note))?;
        }
        Ok(file.keep()?.1)
    };
    write_in(&source.with_file_name("")).or_else(|_| write_in(&std::env::temp_dir()))
}

/// A line for each key that differs, such as `emitter.width = 0.77 in "e"`.
pub fn list(old: &Scene, new: &Scene) -> String {
    let line = |Change { key, owner, value }| {
        let value = value.map_or("is off".to_owned(), |value| format!("= {value}"));
        format!("\n{key} {value}{}", owner.map_or(String::new(), |name| format!(" in {name:?}")))
    };
    edit::changes(old, new).into_iter().map(line).collect()
}
