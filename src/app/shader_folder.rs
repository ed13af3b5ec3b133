//! `--shaders`: a folder of SPIR-V files that stand in for the built-in shaders.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::watch::Watched;
use crate::gpu::Pipelines;

pub struct ShaderFolder {
    folder: PathBuf,
    files: Vec<Watched>,
}

impl ShaderFolder {
    pub fn new(folder: &Path) -> Result<Self> {
        fs::read_dir(folder).with_context(|| format!("cannot read the shader folder {}", folder.display()))?;
        Ok(Self { folder: folder.to_owned(), files: Vec::new() })
    }

    /// Loads each `.spv` file that is new or has changed, and says how each went. Removing one
    /// counts as a change that went well, so that an error about it can be taken down.
    pub fn load_changes(&mut self, pipelines: &Pipelines) -> Vec<Result<()>> {
        let removed = self.files.extract_if(.., |file| !file.path.exists()).count();
        for path in fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.extension().is_some_and(|it| it == "spv") && !self.files.iter().any(|file| file.path == path) {
                self.files.push(Watched::unread(&path));
            }
        }
        let changed = self.files.iter_mut().filter_map(|file| file.has_changed().then_some(&file.path));
        let loaded =
            changed.map(|path| load(pipelines, path).with_context(|| format!("cannot use {}", path.display())));
        loaded.chain((0..removed).map(|_| Ok(()))).collect()
    }
}

fn load(pipelines: &Pipelines, path: &Path) -> Result<()> {
    pipelines.replace_shader(&path.file_stem().unwrap_or_default().to_string_lossy(), &fs::read(path)?)?;
    log::info!("loaded {}", path.display());
    Ok(())
}
