//! `--shaders`: a folder of GLSL or SPIR-V files that stand in for the built-in shaders. Under RenderDoc
//! the built-in GLSL is compiled again in the same way, so that every shader can be stepped by line.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use homing_beams::Beams;

use super::glsl::{self, Compiler, Stage};
use super::shaders::{self, Build, Shaders};
use crate::app::shared::SOURCES;
use crate::app::watch::Watched;

pub struct ShaderFolder {
    folder: Option<PathBuf>,
    files: Vec<ShaderFile>,
    /// Chosen at the first load, when the GPU is known.
    compiler: Option<Compiler>,
}

struct ShaderFile {
    /// Of the shader that it stands in for.
    name: String,
    path: PathBuf,
    /// The file itself, and all that it includes.
    watched: Vec<Watched>,
    error: Option<String>,
}

impl ShaderFolder {
    pub fn new(folder: Option<&Path>) -> Result<Self> {
        if let Some(folder) = folder {
            fs::read_dir(folder).with_context(|| format!("cannot read the shader folder {}", folder.display()))?;
            if shaders_in(folder).is_empty() {
                log::warn!(
                    "{} holds no shader, such as classic.vert, draw/classic.vert or classic.vert.spv",
                    folder.display()
                );
            }
        }
        Ok(Self { folder: folder.map(Path::to_owned), files: Vec::new(), compiler: None })
    }

    /// Loads each shader that is new or has changed. When one cannot be used, `on_failure`
    /// either passes the error on or returns the text to keep in `errors`.
    pub fn load_changes(
        &mut self,
        shaders: &mut Shaders,
        beams: &mut Beams,
        on_failure: fn(Error) -> Result<String>,
    ) -> Result<()> {
        let is_first = self.compiler.is_none();
        let compiler = *self.compiler.get_or_insert_with(|| shaders.compiler());
        if is_first && compiler == Compiler::ForRenderDoc {
            load_debug_builds(shaders, beams)?;
        }
        let Some(folder) = &self.folder else { return Ok(()) };

        let found = shaders_in(folder);
        self.files.retain(|file| found.get(&file.name) == Some(&file.path));
        let new = Vec::from_iter(found.into_iter().filter(|(name, _)| self.files.iter().all(|it| it.name != *name)));
        self.files.extend(new.into_iter().map(ShaderFile::new));

        let has_changed = |file: &mut ShaderFile| file.watched.iter_mut().any(Watched::has_changed);
        let mut changed = Vec::from_iter(self.files.iter_mut().filter_map(|it| has_changed(it).then_some(it)));
        let (mut is_any_edited, mut causes) = (false, BTreeSet::new());
        for (build, file) in build_all(&mut changed, compiler).into_iter().zip(changed) {
            let is_edited = !matches!(build, Ok(Build::BuiltIn | Build::Debug(_)));
            is_any_edited |= is_edited;
            let loaded = build.and_then(|build| shaders.replace(beams, &file.name, build));
            if loaded.is_ok() && (is_edited || !is_first) {
                log::info!("loaded {}", file.path.display());
            }
            let loaded = loaded.with_context(|| format!("cannot use {}", file.path.display()));
            // A mistake in a file that several shaders include is told once.
            let error = loaded.err().filter(|error| causes.insert(error.root_cause().to_string()));
            file.error = error.map(on_failure).transpose()?;
        }
        if is_first && !is_any_edited && !self.files.is_empty() {
            log::info!("the shaders in {} are the same as the built-in ones", folder.display());
        }
        Ok(())
    }

    /// One for each mistake that is still there.
    pub fn errors(&self) -> Vec<String> {
        self.files.iter().filter_map(|file| file.error.clone()).collect()
    }
}

/// A capture is of use without them, so a shader that fails stays as it was.
fn load_debug_builds(shaders: &mut Shaders, beams: &mut Beams) -> Result<()> {
    let copy = glsl::copy_of_built_in()?;
    let mut files = Vec::from_iter(shaders_in(copy.path()).into_iter().map(ShaderFile::new));
    for (build, file) in build_all(&mut Vec::from_iter(&mut files), Compiler::ForRenderDoc).into_iter().zip(files) {
        if let Err(error) = build.and_then(|build| shaders.replace(beams, &file.name, build)) {
            log::warn!("{} cannot be stepped by line: {error:#}", file.name);
        }
    }
    Ok(())
}

/// The compilers run side by side.
fn build_all(files: &mut [&mut ShaderFile], compiler: Compiler) -> Vec<Result<Build>> {
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(files.iter_mut().map(|file| scope.spawn(move || file.build(compiler))));
        threads.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}

impl ShaderFile {
    fn new((name, path): (String, PathBuf)) -> Self {
        Self { name, watched: vec![Watched::unread(&path)], path, error: None }
    }

    fn build(&mut self, compiler: Compiler) -> Result<Build> {
        self.watched = vec![Watched::current(&self.path)];
        if is_spirv(&self.path) {
            return Ok(Build::Edited(fs::read(&self.path)?));
        }
        Ok(match Stage::read(&self.path, &mut self.watched)? {
            stage if stage.is_edited => Build::Edited(stage.compile(compiler)?),
            stage if compiler == Compiler::ForRenderDoc => Build::Debug(stage.compile(compiler)?),
            _ => Build::BuiltIn,
        })
    }
}

/// Each SPIR-V file, and each GLSL file that is named like a built-in shader, by the shader's name. They may be in
/// `folder`, or in one inside it that is named as those in `shaders` are. `folder` wins over those, and SPIR-V over GLSL.
fn shaders_in(folder: &Path) -> BTreeMap<String, PathBuf> {
    let inside = BTreeSet::from_iter(SOURCES.iter().map(|(name, ..)| folder.join(name)));
    let mut found = BTreeMap::new();
    for folder in inside.iter().map(PathBuf::as_path).chain([folder]) {
        let mut paths = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
        paths.sort_by_key(|path| is_spirv(path));
        for path in paths.into_iter().filter(|path| path.exists()) {
            let name = if is_spirv(&path) { path.file_stem() } else { path.file_name() };
            let name = name.unwrap_or_default().to_string_lossy().into_owned();
            if is_spirv(&path) || shaders::built_in(&name).is_some() {
                found.insert(name, path);
            }
        }
    }
    found
}

fn is_spirv(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "spv")
}
