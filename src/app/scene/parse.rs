//! From a file to a valid [`Scene`], or to one message with the file, line, key and fix.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use toml::de::DeTable;

use super::form::Value;
use super::keys::{names, read_fields};
use super::reader::{Parsed, Problem, Table, suggest};
use super::syntax::{line_of, syntax_problem};
use super::texture::TextureFile;
use super::{Scene, VERSION, builtin, limits, rules};

pub fn text_of(source: &Path) -> Result<String> {
    let name = source.to_string_lossy();
    if !source.is_file()
        && let Some(text) = builtin::text(&name)
    {
        return Ok(text.to_owned());
    }
    if !source.exists() {
        bail!("{name} is neither a file nor a built-in scene; {}", suggest(&name, &builtin::names()));
    }
    let mut bytes = Vec::new();
    File::open(source)
        .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limits::FILE_BYTES, "{name} is over 1 MiB, the limit for a scene file; shorten it");
    String::from_utf8(bytes).map_err(|_| anyhow!("{name} is not UTF-8 text; save it again as UTF-8"))
}

/// `file` names the text in messages, and is where a texture is looked for.
pub fn parse(text: &str, file: &Path) -> Result<Scene> {
    read(text, file, Pictures::Load(Vec::new())).map_err(|Problem { offset, message }| {
        let line = line_of(text, offset);
        let quoted: String = text.lines().nth(line).unwrap_or("").trim().chars().take(120).collect();
        anyhow!("{}:{}: {message}\n  {} | {quoted}", file.display(), line + 1, line + 1)
    })
}

pub enum Pictures {
    /// These have been read already.
    Load(Vec<TextureFile>),
    /// A texture gets only its path, as it is written.
    Skip,
}

pub(super) fn read(text: &str, file: &Path, pictures: Pictures) -> Parsed<Scene> {
    let document = DeTable::parse(text).map_err(|error| syntax_problem(text, &error))?;
    let top = Table::root(document.get_ref());
    let mut scene = read_scene(&top)?;
    if let Pictures::Load(known) = pictures {
        scene.load_textures(&top, file.parent().unwrap_or(Path::new("")), known)?;
    }
    Ok(scene)
}

fn read_scene(top: &Table) -> Parsed<Scene> {
    // The version comes first: a newer file's unknown keys are not the user's mistake.
    let key = top.get("version");
    let version = if key.is_given() { key.count(u32::MAX)? } else { VERSION };
    key.require(version <= VERSION, format!("{version} is newer than this program's {VERSION}; update homing-beams"))?;
    key.require(version > 0, format!("there is no version 0; write {VERSION}"))?;

    let mut scene = Scene::default();
    top.allow(&names(&scene.fields()))?;
    read_fields(top, scene.fields())?;
    rules::check(&scene, top)?;
    Ok(scene)
}
