//! A row for each key of a table, made from the parser's description of that key. No key is named here,
//! but for those whose choices come from the scene.

use std::any::Any;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use egui::{ComboBox, DragValue, Event, Id, TextEdit, Ui};
use homing_beams::Law;

use crate::app::scene::form::{Choose, Description, Field, Form, Optional, Value, fields_of};
use crate::app::scene::{Emitter, limits};

const NAME_WIDTH: f32 = 112.0;

/// The values of keys that are switched off and of laws that are not chosen, until they are wanted again.
pub type Spares = HashMap<Id, Option<Box<dyn Any>>>;

pub struct Rows<'a> {
    pub spares: &'a mut Spares,
    pub targets: Vec<String>,
    pub groups: Vec<String>,
}

impl Rows<'_> {
    /// `table` tells these keys from those of any other table.
    pub fn show<'a>(&mut self, ui: &mut Ui, table: Id, fields: impl IntoIterator<Item = Field<'a>>) {
        for Field { key, value } in fields {
            let id = table.with(key.name);
            ui.scope_builder(egui::UiBuilder::new().id(id), |ui| self.row(ui, id, &key, value.form()));
        }
    }

    fn row(&mut self, ui: &mut Ui, id: Id, key: &Description, form: Form) {
        let below = ui.horizontal(|ui| {
            let form = name_column(ui, |ui| match form {
                Form::Optional(optional) => self.switch(ui, id, key, optional),
                other => {
                    ui.label(key.name).on_hover_text(hint(key));
                    Some(other)
                }
            });
            self.beside(ui, key, form?)
        });
        if let Some(form) = below.inner {
            self.below(ui, id, key, form);
        }
    }

    fn switch<'a>(
        &mut self,
        ui: &mut Ui,
        id: Id,
        key: &Description,
        optional: &'a mut dyn Optional,
    ) -> Option<Form<'a>> {
        if ui.checkbox(&mut optional.given().is_some(), key.name).on_hover_text(hint(key)).changed() {
            optional.switch(self.spares.entry(id).or_default(), key);
        }
        optional.given().map(Value::form)
    }

    /// Shows what fits beside the key's name, and returns what needs rows of its own.
    fn beside<'a>(&mut self, ui: &mut Ui, key: &Description, form: Form<'a>) -> Option<Form<'a>> {
        match form {
            Form::Numbers(channels) if channels.len() >= 3 && key.limit == limits::COLOR => color(ui, channels),
            Form::Numbers([value]) => _ = number(ui, value, &key.limit, key.unit),
            Form::Numbers(values) => values.iter_mut().for_each(|value| _ = number(ui, value, &key.limit, "")),
            Form::Span(span) => {
                // The ends move together while they are equal, and never cross.
                let was_one = span.min == span.max;
                if number(ui, &mut span.min, &key.limit, "") && (was_one || span.min > span.max) {
                    span.max = span.min;
                }
                ui.weak("to");
                number(ui, &mut span.max, &key.limit, key.unit);
                span.min = span.min.min(span.max);
            }
            Form::Count(count) => drop(ui.add(drag(count, &key.limit, key.unit))),
            Form::Seed(seed) => {
                // As text, for a float cannot hold every seed.
                let mut text = seed.to_string();
                if ui.add(TextEdit::singleline(&mut text)).changed() {
                    *seed = if text.is_empty() { 0 } else { text.parse().unwrap_or(*seed) };
                }
            }
            Form::Flag(flag) => drop(ui.checkbox(flag, "")),
            Form::Text(text) => drop(ui.add(TextEdit::singleline(text))),
            Form::Path(path) => {
                let mut text = path.display().to_string();
                if ui.add(TextEdit::singleline(&mut text)).changed() {
                    *path = text.into();
                }
            }
            Form::Names(chosen) => {
                names(ui, chosen, if Emitter::GROUP_KEYS.contains(&key.name) { &self.groups } else { &self.targets })
            }
            Form::Curve(points) => return Some(Form::Curve(resize(ui, points))),
            Form::ColorCurve(points) => return Some(Form::ColorCurve(resize(ui, points))),
            Form::Choice(choice) if choice.words().iter().map(|(word, _)| word.len() + 2).sum::<usize>() < 26 => {
                words(ui, choice)
            }
            other => return Some(other),
        }
        None
    }

    fn below(&mut self, ui: &mut Ui, id: Id, key: &Description, form: Form) {
        match form {
            Form::Choice(choice) => drop(ui.horizontal_wrapped(|ui| words(ui, choice))),
            Form::Homing(law, rest) => self.homing(ui, id, law, rest),
            Form::Table(fields) => drop(ui.indent(id, |ui| self.show(ui, id, fields))),
            Form::Curve(points) => {
                ui.horizontal_wrapped(|ui| points.iter_mut().for_each(|it| _ = number(ui, it, &key.limit, "")));
            }
            Form::ColorCurve(points) => {
                ui.indent(id, |ui| points.iter_mut().for_each(|it| drop(ui.horizontal(|ui| color(ui, it.as_mut())))));
            }
            _ => {}
        }
    }

    fn homing(&mut self, ui: &mut Ui, id: Id, chosen: &mut Law, rest: Vec<Field>) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for &law in Law::ALL {
                if ui.selectable_label(law.name() == chosen.name(), law.name()).clicked() {
                    self.spares.insert(id.with(chosen.name()), Some(Box::new(*chosen)));
                    let spare = self.spares.get(&id.with(law.name())).and_then(|it| it.as_ref()?.downcast_ref());
                    *chosen = spare.copied().unwrap_or(law);
                }
            }
        });
        ui.indent(id, |ui| {
            // A cap that is infinite by default is a key that a file leaves out.
            let mut defaults = Law::ALL.iter().copied().find(|it| it.name() == chosen.name()).unwrap_or(*chosen);
            let caps =
                Vec::from_iter(defaults.parameters().iter().filter(|it| it.value.is_infinite()).map(|it| it.name));
            for Field { key, value } in fields_of(chosen).chain(rest) {
                match value.form() {
                    Form::Numbers([cap]) if caps.contains(&key.name) => {
                        let mut given = cap.is_finite().then_some(*cap);
                        self.show(ui, id.with("cap"), [Field { key, value: &mut given }]);
                        *cap = given.unwrap_or(f64::INFINITY);
                    }
                    _ => self.show(ui, id, [Field { key, value }]),
                }
            }
        });
    }
}

fn name_column<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let left = ui.cursor().left();
    ui.spacing_mut().item_spacing.x = 3.0;
    let result = contents(ui);
    ui.add_space((left + NAME_WIDTH - ui.cursor().left()).max(0.0));
    result
}

fn hint(Description { name, unit, limit, .. }: &Description) -> String {
    let range = if limit.start() < limit.end() {
        format!(": {} to {} {unit}", limit.start(), limit.end())
    } else {
        String::new()
    };
    format!("{name}{range}\ndocs/scenes.md explains each key.")
}

/// Drag it, or click and type. It moves by a share of itself, so one widget serves a millimetre and a kilometre.
fn drag<'a, N: egui::emath::Numeric>(value: &'a mut N, limit: &RangeInclusive<f64>, unit: &str) -> DragValue<'a> {
    let least = if N::INTEGRAL {
        10.0
    } else if *limit.start() < 0.0 {
        2.0
    } else {
        0.05
    };
    let speed = 0.01 * if value.to_f64() == 0.0 { f64::max(least, 1.0) } else { value.to_f64().abs().max(least) };
    let space = if unit.is_empty() || unit.starts_with('°') { "" } else { " " };
    let drag = DragValue::new(value).speed(speed).range(limit.clone()).suffix(format!("{space}{unit}"));
    drag.clamp_existing_to_range(false).update_while_editing(false)
}

/// Returns whether it was changed.
fn number(ui: &mut Ui, value: &mut f64, limit: &RangeInclusive<f64>, unit: &str) -> bool {
    // The field shows a rounded number. Clicking in and out again keeps the exact one, and typing replaces it.
    let (exact, id) = (*value, ui.next_auto_id());
    let was_typed = ui.data(|data| data.get_temp(id.with("typed"))).unwrap_or(false);
    let parse = move |text: &str| match was_typed || text != short(exact) {
        true => text.trim().parse().ok().filter(|it: &f64| !it.is_nan()),
        false => Some(exact),
    };
    let response = ui.add(drag(value, limit, unit).custom_formatter(|value, _| short(value)).custom_parser(parse));
    let is_typed = was_typed || ui.input(|input| input.events.iter().any(|it| matches!(it, Event::Text(_))));
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    ui.data_mut(|data| data.insert_temp(id.with("typed"), has_focus && is_typed));
    response.on_hover_text(format!("{exact:?} {unit}")).changed()
}

/// To four digits, or to a whole number, so that three fit in a row.
fn short(value: f64) -> String {
    let rounded = if value.abs() < 1e3 { four_digits(value) } else { value.round() };
    if rounded == 0.0 || (1e-3..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{:e}", four_digits(value))
    }
}

fn four_digits(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

/// A colour picker stops at 1, so the brightest channel has a number of its own. Then comes any alpha.
fn color(ui: &mut Ui, channels: &mut [f64]) {
    let mut brightness = channels[..3].iter().copied().fold(0.0, f64::max);
    // Black has no hue, so it keeps the last one.
    let id = ui.next_auto_id().with("hue");
    let mut hue = match brightness > 0.0 {
        true => [0, 1, 2].map(|index| (channels[index] / brightness) as f32),
        false => ui.data(|data| data.get_temp(id)).unwrap_or([1.0; 3]),
    };
    ui.data_mut(|data| data.insert_temp(id, hue));
    let is_picked = ui.color_edit_button_rgb(&mut hue).changed();
    ui.weak("×");
    if number(ui, &mut brightness, &limits::COLOR, "") || is_picked {
        let top = hue.into_iter().fold(1e-6, f32::max);
        for (channel, share) in channels.iter_mut().zip(hue) {
            // The brightest stays as it was typed, and the others get four digits.
            *channel = if share == top { brightness } else { four_digits(f64::from(share / top) * brightness) };
        }
    }
    if let Some(alpha) = channels.get_mut(3) {
        ui.weak("alpha");
        number(ui, alpha, &limits::COLOR, "");
    }
}

fn words(ui: &mut Ui, choice: &mut dyn Choose) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (word, is_chosen) in choice.words() {
        if ui.selectable_label(is_chosen, word).clicked() {
            choice.choose(word);
        }
    }
}

/// They are listed in the order in which they are ticked.
fn names(ui: &mut Ui, chosen: &mut Vec<String>, known: &[String]) {
    let list = ComboBox::from_id_salt("names").width(ui.available_width() - 10.0).truncate();
    let list = list.selected_text(chosen.join(", ")).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let gone = Vec::from_iter(chosen.iter().filter(|name| !known.contains(name)).cloned());
    list.show_ui(ui, |ui| {
        for name in known.iter().chain(&gone) {
            let mut is_chosen = chosen.contains(name);
            if ui.checkbox(&mut is_chosen, name).changed() {
                chosen.retain(|it| it != name);
                chosen.extend(is_chosen.then(|| name.clone()));
            }
        }
    });
}

fn resize<'a, T: Copy>(ui: &mut Ui, points: &'a mut Vec<T>) -> &'a mut Vec<T> {
    if ui.add_enabled(points.len() > 1, egui::Button::new("fewer")).clicked() {
        points.pop();
    }
    if ui.add_enabled(points.len() < limits::CURVE_POINTS, egui::Button::new("more")).clicked() {
        points.extend(points.last().copied());
    }
    points
}
