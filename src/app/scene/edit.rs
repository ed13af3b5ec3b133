//! An edit that was made in the panel passes the same checks as a file, by being written out and read again.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Result, anyhow};
use glam::DVec3;
use toml::Value;

use super::parse::{self, Pictures};
use super::{Fog, FogMode, Scene};

/// The scene that `draft` asks for, or what is wrong with it. `before` is the last one that passed. A new
/// texture is looked for beside `file`.
pub fn check(draft: &Scene, before: &Scene, displaced: &mut Displaced, file: &Path) -> Result<Scene, String> {
    let mut draft = draft.clone();
    follow_renames(&mut draft, before);
    displaced.make_way(&mut draft, before);
    if before.capacity.is_none() && draft.capacity == Some(0) {
        draft.capacity = Some(before.capacity());
    }
    let text = toml::to_string(&draft).map_err(|error| error.to_string())?;
    parse::read(&text, file, Pictures::Load(before.textures().cloned().collect())).map_err(|problem| problem.message)
}

/// Emitters keep their targets, under any new names.
fn follow_renames(scene: &mut Scene, before: &Scene) {
    let new_names: HashMap<_, _> =
        before.targets.iter().zip(&scene.targets).map(|(old, new)| (&old.name, &new.name)).collect();
    for (emitter, old) in scene.emitters.iter_mut().zip(&before.emitters) {
        for name in emitter.targets.iter_mut().filter(|name| old.targets.contains(name)) {
            *name = new_names.get(name).map_or(name.clone(), |&new| new.clone());
        }
    }
}

/// Some keys rule each other out, such as `radius` and `size`. This keeps the last value of each.
#[derive(Default)]
pub struct Displaced {
    shapes: HashMap<usize, (Option<f64>, Option<DVec3>)>,
    lens: (Option<f64>, Option<f64>),
    linear_fog: Option<Fog>,
    density: Option<f64>,
}

impl Displaced {
    /// Where one of such keys has been switched on or off, switches the other.
    fn make_way(&mut self, scene: &mut Scene, before: &Scene) {
        for (index, (target, old)) in scene.targets.iter_mut().zip(&before.targets).enumerate() {
            if target.radius.is_some() == target.size.is_some() {
                let (radius, size) = self.shapes.insert(index, (old.radius, old.size)).unwrap_or_default();
                target.radius = old.size.map(|old| radius.unwrap_or((old.max_element() / 2.0).max(1e-4)));
                target.size = old.radius.map(|old| size.unwrap_or(DVec3::splat((2.0 * old).min(1e4))));
            }
            // A capsule is no lower than it is wide, and a box has no `height`.
            let height = target.height.zip(target.radius).map(|(height, radius)| height.max(2.0 * radius));
            target.height = height.filter(|&height| height <= 1e4);
        }
        let (camera, old) = (&mut scene.camera, before.camera);
        if camera.fov.is_some() == camera.height.is_some() {
            let (fov, height) = std::mem::replace(&mut self.lens, (old.fov, old.height));
            (camera.fov, camera.height) = (old.height.and(fov.or(Some(60.0))), old.fov.and(height.or(Some(20.0))));
        }
        self.linear_fog = before.fog.filter(|old| old.mode == FogMode::Linear).or(self.linear_fog);
        self.density = before.fog.and_then(|old| old.density).or(self.density);
        if let Some(fog) = scene.fog.as_mut().filter(|fog| Some(fog.mode) != before.fog.map(|old| old.mode)) {
            *fog = match fog.mode {
                FogMode::Linear => self.linear_fog.unwrap_or(Fog { end: Some(200.0), ..Fog::default() }),
                mode => Fog { mode, density: self.density.or(Some(0.005)), ..Fog::default() },
            };
        }
    }
}

/// Makes in `onto` the changes that lead from `old` to `new`. Emitters and targets are matched by name.
pub fn redo(old: &Scene, new: &Scene, onto: &Scene, file: &Path) -> Result<Scene> {
    fn merge(old: &Value, new: &Value, onto: &mut Value) {
        match (old, new, onto) {
            _ if old == new => {}
            // Under another law, the same keys mean other things.
            (Value::Table(old), Value::Table(new), Value::Table(onto))
                if [old, new].iter().all(|it| it.get("law") == onto.get("law")) =>
            {
                onto.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
                for (key, new) in new.iter().filter(|&(key, new)| old.get(key) != Some(new)) {
                    match old.get(key).zip(onto.get_mut(key)) {
                        Some((old, onto)) => merge(old, new, onto),
                        None => drop(onto.insert(key.clone(), new.clone())),
                    }
                }
            }
            (Value::Array(old), Value::Array(new), Value::Array(onto)) if old.iter().any(Value::is_table) => {
                for (old, new) in old.iter().zip(new).filter(|(old, new)| old != new) {
                    match onto.iter_mut().find(|it| it.get("name") == old.get("name")) {
                        Some(onto) => merge(old, new, onto),
                        None => onto.push(new.clone()),
                    }
                }
            }
            (_, new, onto) => *onto = new.clone(),
        }
    }
    let mut merged = Value::try_from(onto)?;
    merge(&Value::try_from(old)?, &Value::try_from(new)?, &mut merged);
    parse::read(&toml::to_string(&merged)?, file, Pictures::Load(Vec::new()))
        .map_err(|problem| anyhow!(problem.message))
}

/// A key whose value differs between two scenes.
pub struct Change {
    /// Such as `emitter.width`.
    pub key: String,
    /// The name of the emitter or the target that has the key, if one does.
    pub owner: Option<String>,
    /// The new value, unless the key is switched off.
    pub value: Option<Value>,
}

pub fn changes(old: &Scene, new: &Scene) -> Vec<Change> {
    fn walk(path: &str, owner: Option<&str>, old: Option<&Value>, new: Option<&Value>, found: &mut Vec<Change>) {
        match (old, new) {
            _ if old == new => {}
            (Some(Value::Table(old)), Some(Value::Table(new))) => {
                let owner = old.get("name").and_then(Value::as_str).or(owner);
                for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
                    walk(&format!("{path}.{key}"), owner, old.get(key), new.get(key), found);
                }
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) if old.iter().any(Value::is_table) => {
                old.iter().zip(new).for_each(|(old, new)| walk(path, owner, Some(old), Some(new), found));
            }
            _ => {
                let key = path.trim_start_matches('.').to_owned();
                found.push(Change { key, owner: owner.map(str::to_owned), value: new.cloned() });
            }
        }
    }
    let ([old, new], mut found) = ([old, new].map(|scene| Value::try_from(scene).ok()), Vec::new());
    walk("", None, old.as_ref(), new.as_ref(), &mut found);
    found
}

/// The keys whose values differ, each once.
pub fn changed_keys(old: &Scene, new: &Scene) -> Vec<String> {
    Vec::from_iter(BTreeSet::from_iter(changes(old, new).into_iter().map(|change| change.key)))
}
