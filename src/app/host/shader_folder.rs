//! `--shaders`: a folder of SPIR-V files that stand in for the built-in shaders.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use homing_beams::Beams;

use super::shaders::Shaders;
use crate::app::watch::Watched;

pub struct ShaderFolder {
    folder: PathBuf,
    files: Vec<ShaderFile>,
}

struct ShaderFile {
    watched: Watched,
    error: Option<String>,
}

impl ShaderFolder {
    pub fn new(folder: &Path) -> Result<Self> {
        fs::read_dir(folder).with_context(|| format!("cannot read the shader folder {}", folder.display()))?;
        Ok(Self { folder: folder.to_owned(), files: Vec::new() })
    }

    /// Loads each `.spv` file that is new or has changed. When one cannot be used, `on_failure`
    /// either passes the error on or returns the text to keep in `errors`.
    pub fn load_changes(
        &mut self,
        shaders: &mut Shaders,
        beams: &mut Beams,
        on_failure: fn(Error) -> Result<String>,
    ) -> Result<()> {
        self.files.retain(|file| file.watched.path.exists());
        for path in fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            let is_new = self.files.iter().all(|file| file.watched.path != path);
            if is_new && path.extension().is_some_and(|it| it == "spv") {
                self.files.push(ShaderFile { watched: Watched::unread(&path), error: None });
            }
        }
        for ShaderFile { watched, error } in &mut self.files {
            if watched.has_changed() {
                let path = &watched.path;
                let loaded = load(shaders, beams, path).with_context(|| format!("cannot use {}", path.display()));
                *error = loaded.err().map(on_failure).transpose()?;
            }
        }
        Ok(())
    }

    /// One for each file that is still broken.
    pub fn errors(&self) -> Vec<String> {
        self.files.iter().filter_map(|file| file.error.clone()).collect()
    }
}

fn load(shaders: &mut Shaders, beams: &mut Beams, path: &Path) -> Result<()> {
    shaders.replace(beams, &path.file_stem().unwrap_or_default().to_string_lossy(), &fs::read(path)?)?;
    log::info!("loaded {}", path.display());
    Ok(())
}
