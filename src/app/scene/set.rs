//! Loads a scene as it would be if its file said what `--set KEY=VALUE` does.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use toml::{Table, Value};

use super::Scene;
use super::form::Value as _;
use super::keys::names;
use super::parse::{self, Pictures};

/// Loads a scene file or, where no such file exists, the built-in scene of that name.
///
/// A key is as in the file, such as `camera.fov`. `emitter.width`, or just `width`, is that of every emitter, and
/// `emitter.lasers.width` that of one. Targets are alike.
pub fn load(source: &Path, settings: &[(String, String)]) -> Result<Scene> {
    let text = parse::text_of(source)?;
    let scene = parse::parse(&text, source)?;
    if settings.is_empty() {
        return Ok(scene);
    }
    let mut file: Table = text.parse()?;
    for (key, value) in settings {
        let is_whole = names(&Scene::default().fields()).iter().any(|name| key.split('.').next() == Some(name));
        let path = if is_whole { key.clone() } else { format!("emitter.{key}") };
        // A name needs no quotes here.
        let value = value.parse().unwrap_or_else(|_| Value::from(value.as_str()));
        set(&mut file, &path, &value)
            .with_context(|| format!("cannot set `{key}`: the scene has nothing with such a key"))?;
    }
    parse::read(&file.to_string(), source, Pictures::Load(Vec::new())).map_err(|problem| {
        let settings = Vec::from_iter(settings.iter().map(|(key, value)| format!("{key}={value}")));
        anyhow!("cannot set {} in {}: {}", settings.join(" and "), source.display(), problem.message)
    })
}

fn set(table: &mut Table, path: &str, value: &Value) -> Option<()> {
    let Some((first, rest)) = path.split_once('.') else {
        table.insert(path.to_owned(), value.clone());
        return Some(());
    };
    let mut owners = match table.entry(first).or_insert(Table::new().into()) {
        Value::Array(items) => items.iter_mut().map(Value::as_table_mut).collect::<Option<Vec<_>>>()?,
        other => vec![other.as_table_mut()?],
    };
    let after_name = |owner: &Table| rest.strip_prefix(owner.get("name")?.as_str()?)?.strip_prefix('.');
    if let Some((rest, owner)) = owners.iter_mut().find_map(|owner| Some((after_name(owner)?, owner))) {
        return set(owner, rest, value);
    }
    // `emitter.trail.width` gives no emitter a trail, unless none has one.
    let has_table = |owner: &Table| rest.split_once('.').is_none_or(|(name, _)| owner.contains_key(name));
    let has_any = owners.iter().any(|owner| has_table(owner));
    owners.retain(|owner| has_table(owner) || !has_any);
    owners.first()?;
    owners.into_iter().try_for_each(|owner| set(owner, rest, value))
}
