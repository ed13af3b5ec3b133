//! Compiles GLSL while the program runs, by starting a compiler that the user has installed.
//! So the program itself needs no compiler library.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::app::shared::SOURCES;
use crate::app::watch::Watched;

/// One mistake can bring dozens of messages. The first are the ones that help.
const MOST_MESSAGES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Glslc,
    /// RenderDoc steps by line only with NonSemantic debug information, which glslc cannot write.
    ForRenderDoc,
}

impl Compiler {
    /// Its program, its options and its Debian package.
    fn call(self) -> [&'static str; 3] {
        match self {
            Self::Glslc => ["glslc", "-g --target-env=vulkan1.2", "glslc"],
            Self::ForRenderDoc => ["glslangValidator", "--quiet -V -gVS --target-env vulkan1.2", "glslang-tools"],
        }
    }

    fn run(self, configure: impl FnOnce(&mut Command) -> &mut Command) -> Result<Output> {
        let [program, _, package] = self.call();
        configure(&mut Command::new(program)).output().with_context(|| {
            format!("cannot start {program}; install the Vulkan SDK or the package {package}, and have it on the PATH")
        })
    }

    pub fn check_installed(self) -> Result<()> {
        self.run(|command| command.arg("--version")).map(drop)
    }
}

/// A stage, such as `classic.vert`, with all that it includes.
pub struct Stage {
    path: PathBuf,
    sources: Sources,
    /// Whether any of its files differs from the built-in one of that name.
    pub is_edited: bool,
}

impl Stage {
    /// Even if this fails, each file that it comes to is added to `watched`.
    pub fn read(path: &Path, watched: &mut Vec<Watched>) -> Result<Self> {
        let path = path.parent().unwrap_or(path).canonicalize()?.join(path.file_name().unwrap_or_default());
        let (mut sources, first) = (Sources::new(), watched.len());
        read_with_includes(&path, &mut Vec::new(), &mut sources, watched)?;
        let is_built_in = |path: &PathBuf| {
            let mut namesakes = SOURCES.iter().filter(|(_, name, _)| path.ends_with(name));
            namesakes.any(|(_, _, text)| sources.get(path) == Some(&cleaned(text.as_bytes())))
        };
        let is_edited = !watched[first..].iter().all(|file| is_built_in(&file.path));
        Ok(Self { path, sources, is_edited })
    }

    pub fn compile(mut self, compiler: Compiler) -> Result<Vec<u8>> {
        if compiler == Compiler::ForRenderDoc {
            self.sources.entry(self.path.clone()).and_modify(|text| *text = allowing_includes(text));
        }
        // The compiler reads cleaned copies in the same folder layout, so its messages name the user's files.
        let holds_all = |root: &&Path| self.sources.keys().all(|path| path.starts_with(root));
        let root = self.path.ancestors().skip(2).find(holds_all).or(self.path.parent()).unwrap_or(&self.path);
        let copies = self.sources.iter().map(|(path, text)| Ok((path.strip_prefix(root)?.to_owned(), text.as_str())));
        let scratch = scratch_folder_of(copies.collect::<Result<_>>()?)?;

        let ([program, options, _], stage) = (compiler.call(), Path::new(".").join(self.path.strip_prefix(root)?));
        let output =
            compiler.run(|it| it.current_dir(&scratch).args(options.split(' ')).args(["-o", "out.spv"]).arg(stage))?;
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let messages: Vec<&str> = printed.lines().filter(|line| !line.is_empty()).take(MOST_MESSAGES).collect();
        ensure!(output.status.success(), "{program} failed ({})\n{}", output.status, messages.join("\n"));
        messages.iter().for_each(|message| log::info!("{message}"));
        Ok(fs::read(scratch.path().join("out.spv"))?)
    }
}

/// The built-in GLSL, laid out as in `shaders`.
pub fn copy_of_built_in() -> Result<TempDir> {
    scratch_folder_of(SOURCES.iter().map(|&(folder, name, text)| (Path::new(folder).join(name), text)).collect())
}

fn scratch_folder_of(files: Vec<(PathBuf, &str)>) -> Result<TempDir> {
    let scratch = tempfile::tempdir().context("cannot make a scratch folder")?;
    for (path, text) in files {
        let copy = scratch.path().join(path);
        fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
        fs::write(copy, text)?;
    }
    Ok(scratch)
}

/// The text of each file, by its whole path.
type Sources = BTreeMap<PathBuf, String>;

/// `includers` are the files that have led to this one. The compiler reports an include that is missing.
fn read_with_includes(
    path: &Path,
    includers: &mut Vec<PathBuf>,
    sources: &mut Sources,
    watched: &mut Vec<Watched>,
) -> Result<()> {
    // glslc never returns from a circular include, and the window would freeze.
    ensure!(includers.iter().all(|it| it != path), "{} includes itself, directly or not", path.display());
    if sources.contains_key(path) {
        return Ok(());
    }
    watched.push(Watched::current(path));
    if !path.is_file() {
        return Ok(());
    }
    let text = cleaned(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
    includers.push(path.to_owned());
    for name in text.lines().filter_map(included_name) {
        read_with_includes(&beside(path, name), includers, sources, watched)?;
    }
    includers.pop();
    sources.insert(path.to_owned(), text);
    Ok(())
}

/// The compilers refuse a byte order mark, and older ones write broken SPIR-V if a comment is not ASCII.
fn cleaned(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace(|it: char| !it.is_ascii(), "?")
}

fn included_name(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.split('"').nth(1)
}

/// The path that `name` leads to from `file`, with no `..` left in it.
fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path = file.with_file_name("");
    for part in Path::new(name).components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}

/// glslangValidator has `#include` only as an extension, asked for after `#version`. A comment
/// that follows shares the line, so that the lines keep their numbers.
fn allowing_includes(text: &str) -> String {
    let version = text.find("#version").unwrap_or(0);
    let (head, rest) = text.split_at(text[version..].find('\n').map_or(0, |end| version + end + 1));
    let gap = if rest.starts_with("//") { " " } else { "\n" };
    format!("{head}#extension GL_GOOGLE_include_directive : enable{gap}{rest}")
}
