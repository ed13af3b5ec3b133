//! The sections of the panel that edit the scene: which keys each holds.

use egui::{CollapsingHeader, ComboBox, Id, Ui};

use super::widgets::{Rows, Spares};
use super::{WIDTH, section};
use crate::app::scene::form::{Field, Form, Value};
use crate::app::scene::{Lesson, Scene};

/// An emitter has over forty keys. These are in view from the start, and the rest are a click away.
const FIRST: [&str; 5] = ["technique", "width", "length", "color", "homing"];
const EFFECTS: [&str; 2] = ["trail", "impact"];
const SCENERY: [&str; 4] = ["fog", "sky", "ground", "bloom"];

#[derive(Default)]
pub struct Editor {
    target: usize,
    spares: Spares,
}

impl Editor {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, emitter: &mut usize) {
        let emitters = Vec::from_iter(scene.emitters.iter().map(|it| it.name.clone()));
        let targets = Vec::from_iter(scene.targets.iter().map(|it| it.name.clone()));
        let groups = scene.groups().into_iter().map(str::to_owned).collect();
        let mut rows = Rows { spares: &mut self.spares, targets, groups };
        // Where each pane has a technique of its own, the emitter's shows nowhere.
        let first = if scene.lesson == Lesson::Techniques { &FIRST[1..] } else { &FIRST };
        let mut keys = scene.fields();
        take(&mut keys, &["version"]);

        let [all_emitters, all_targets, material] =
            ["emitter", "target", "material"].map(|name| take(&mut keys, &[name]).pop());
        section(ui, "Emitter", true, |ui| {
            let Some(mut keys) = choose(ui, all_emitters, &emitters, emitter) else { return };
            let (id, effects) = (Id::new(("emitter", *emitter)), take(&mut keys, &EFFECTS));
            rows.show(ui, id, take(&mut keys, first));
            CollapsingHeader::new("trail and impact").show_unindented(ui, |ui| rows.show(ui, id, effects));
            CollapsingHeader::new("its other keys").show_unindented(ui, |ui| rows.show(ui, id, keys));
        });
        section(ui, "Target", false, |ui| {
            let keys = choose(ui, all_targets, &rows.targets, &mut self.target);
            rows.show(ui, Id::new(("target", self.target)), keys.into_iter().flatten());
        });
        section(ui, "Material", false, |ui| {
            rows.show(ui, Id::new("material"), material.into_iter().flat_map(|it| it.value.fields()))
        });
        let scenery = take(&mut keys, &SCENERY);
        section(ui, "Fog, sky, ground and bloom", false, |ui| rows.show(ui, Id::new("top"), scenery));
        section(ui, "Camera and the rest", false, |ui| rows.show(ui, Id::new("top"), keys));
    }
}

/// Takes out the keys that have these names, in this order.
fn take<'a>(keys: &mut Vec<Field<'a>>, names: &[&str]) -> Vec<Field<'a>> {
    names.iter().filter_map(|&name| Some(keys.remove(keys.iter().position(|it| it.key.name == name)?))).collect()
}

/// A list of the emitters, or of the targets. Returns the keys of the one that is chosen.
fn choose<'a>(ui: &mut Ui, tables: Option<Field<'a>>, names: &[String], chosen: &mut usize) -> Option<Vec<Field<'a>>> {
    let Field { key, value } = tables?;
    *chosen = if *chosen < names.len() { *chosen } else { 0 };
    let (Form::Tables(tables), Some(name)) = (value.form(), names.get(*chosen)) else {
        ui.label("The scene has none.");
        return None;
    };
    ComboBox::from_id_salt(key.name).width(WIDTH - 10.0).truncate().selected_text(name).show_ui(ui, |ui| {
        names.iter().enumerate().for_each(|(index, name)| drop(ui.selectable_value(chosen, index, name)));
    });
    tables.into_iter().nth(*chosen).map(Value::fields)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// Each key of a file that has a line or a place in braces.
    fn keys_in(value: &toml::Value) -> Vec<String> {
        match value {
            toml::Value::Table(table) => {
                table.iter().flat_map(|(key, it)| keys_in(it).into_iter().chain([key.clone()])).collect()
            }
            toml::Value::Array(items) => items.iter().take(1).flat_map(keys_in).collect(),
            _ => Vec::new(),
        }
    }

    fn texts_in(shape: &egui::Shape) -> Vec<String> {
        match shape {
            egui::Shape::Text(text) => vec![text.galley.text().to_lowercase()],
            egui::Shape::Vec(shapes) => shapes.iter().flat_map(texts_in).collect(),
            _ => Vec::new(),
        }
    }

    #[test]
    fn every_key_has_a_row_and_showing_it_changes_nothing() {
        for name in ["version-1.toml", "version-1-weapons.toml", "version-1-lessons.toml", "version-1-matter.toml"] {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name);
            let (scene, context) = (crate::app::scene::load(&path, &[]).unwrap(), egui::Context::default());
            let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1e3, 1e4)));
            context.memory_mut(|memory| memory.set_everything_is_visible(true));

            let mut draft = scene.clone();
            let input = egui::RawInput { screen_rect, ..Default::default() };
            let mut output = context.run_ui(input, |ui| Editor::default().show(ui, &mut draft, &mut 0));
            output.textures_delta.clear();
            assert_eq!(draft, scene);

            let texts = Vec::from_iter(output.shapes.iter().flat_map(|it| texts_in(&it.shape)));
            // A law is shown by its choices alone.
            for key in
                keys_in(&toml::Value::try_from(&scene).unwrap()).iter().filter(|it| *it != "version" && *it != "law")
            {
                assert!(texts.contains(key), "{key} of {name}");
            }
        }
    }
}
