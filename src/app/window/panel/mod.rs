//! The panel, and the notices beside it.

mod editor;
mod events;
pub mod followed;
pub mod profiler;
mod quit;
pub mod readings;
mod save;
#[cfg(test)]
mod tests;
mod widgets;

use std::path::{Path, PathBuf};

use egui::{CollapsingHeader, Color32, ComboBox, Grid, Slider, Ui};
use homing_beams::Layer;

use super::controls::{Controls, Request};
use super::document::Document;
use super::input::{HELP, SLOWEST};
use crate::app::cli::VIEWS;
use crate::app::scene::{Lesson, builtin};
use editor::Editor;
pub use events::PanelEvents;
use save::Save;

const WIDTH: f32 = 300.0;

/// From the window's left edge to the panel's right one, in egui's points.
pub const REACH: f32 = WIDTH + 26.0;

pub struct Panel {
    pub document: Document,
    /// Why the last scene, and each broken shader file, did not load.
    pub scene_error: Option<String>,
    pub shader_errors: Vec<String>,
    pub followed: Vec<followed::Row>,
    /// The user wants to quit, and is asked about each document that has unsaved edits.
    pub is_quitting: bool,
    set_aside: Vec<SetAside>,
    /// The scene file that was named on the command line.
    file: Option<PathBuf>,
    editor: Editor,
    save: Save,
}

/// A document that was replaced while it had unsaved edits.
struct SetAside {
    document: Document,
    /// The name of those edits.
    edits: String,
    save: Save,
}

impl Panel {
    pub fn new(document: Document, context: &egui::Context) -> Self {
        // A typed number counts once its field loses the focus. A press comes before the click that it makes,
        // so the number is in the scene before any button acts.
        context.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
        Self {
            file: Some(document.source.clone()).filter(|source| source.is_file()),
            save: Save::beside(&document.source),
            document,
            scene_error: None,
            shader_errors: Vec::new(),
            followed: Vec::new(),
            is_quitting: false,
            set_aside: Vec::new(),
            editor: Editor::default(),
        }
    }

    /// Unsaved edits to the old one are set aside, where the user can get them back.
    pub fn open(&mut self, document: Document) {
        if document.source != self.document.source {
            (self.save, self.editor) = (Save::beside(&document.source), Editor::default());
        }
        let old = std::mem::replace(&mut self.document, document);
        self.set_aside(old);
        self.scene_error = None;
    }

    pub fn set_aside(&mut self, document: Document) {
        if document.is_edited() {
            let edits = document.name_edits();
            log::warn!("set aside {edits}; the window can bring them back");
            self.set_aside.push(SetAside { save: Save::beside(&document.source), document, edits });
        }
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.document.is_edited() || !self.set_aside.is_empty()
    }

    /// `readings` adds the sections that tell of the running scene.
    pub fn show(
        &mut self,
        context: &egui::Context,
        controls: &mut Controls,
        readings: impl FnOnce(&mut Ui, &mut Controls),
    ) {
        if self.is_quitting && self.has_unsaved_edits() {
            return self.ask_before_quitting(context, controls);
        }
        if controls.shows_panel {
            at_the_left(context, |ui| {
                self.playback(ui, controls);
                if !self.followed.is_empty() {
                    section(ui, "Followed beam", true, |ui| followed::show(ui, &self.followed, controls));
                }
                section(ui, "Study", true, |ui| study(ui, controls));
                section(ui, "Save", true, |ui| self.save.show(ui, &mut self.document, &controls.camera));
                self.editor.show(ui, &mut self.document.draft, &mut controls.emitter);
                readings(ui, controls);
                section(ui, "Keys", false, keys);
            });
            self.document.check();
        }
        // Notices show even with the panel hidden.
        if self.errors().next().is_some() || !self.set_aside.is_empty() {
            let area = egui::Area::new("notices".into()).order(egui::Order::Foreground);
            // The hit rates are at the top.
            let is_low = self.document.accepted.lesson == Lesson::HitRates;
            let (corner, down) =
                if is_low { (egui::Align2::RIGHT_BOTTOM, -8.0) } else { (egui::Align2::RIGHT_TOP, 8.0) };
            area.anchor(corner, [-8.0, down]).show(context, |ui| {
                let beside_panel =
                    context.content_rect().width() - 32.0 - if controls.shows_panel { REACH } else { 0.0 };
                backdrop(context).show(ui, |ui| {
                    ui.set_width(beside_panel.clamp(200.0, 560.0));
                    self.notices(ui, controls);
                });
            });
        }
    }

    /// The running scene comes last, so that its edits are still there after any Cancel.
    fn ask_before_quitting(&mut self, context: &egui::Context, controls: &Controls) {
        let (document, save) = match self.set_aside.last_mut() {
            Some(it) => (&mut it.document, &mut it.save),
            None => (&mut self.document, &mut self.save),
        };
        self.is_quitting = !quit::ask(context, document, save, &controls.camera);
        self.set_aside.pop_if(|it| !it.document.is_edited());
    }

    fn errors(&self) -> impl Iterator<Item = &String> {
        self.document.problem.iter().chain(&self.scene_error).chain(&self.shader_errors)
    }

    fn notices(&mut self, ui: &mut Ui, controls: &mut Controls) {
        if let Some(SetAside { edits, .. }) = self.set_aside.last() {
            let notice = format!("A scene has been loaded, so {edits} are set aside.");
            let buttons = ui.horizontal(|ui| ["Bring them back", "Forget them"].map(|text| ui.button(text).clicked()));
            ui.colored_label(ui.visuals().warn_fg_color, notice);
            let [restore, forget] = buttons.inner;
            match self.set_aside.pop_if(|_| restore || forget) {
                Some(it) if restore => controls.requests.push(Request::Restore(Box::new(it.document))),
                Some(mut it) => it.document.discard(),
                None => {}
            }
        }
        if self.errors().map(|error| ui.colored_label(Color32::LIGHT_RED, error)).count() > 0 {
            ui.label("The last one that worked is still running.");
        }
    }

    fn playback(&self, ui: &mut Ui, controls: &mut Controls) {
        ui.horizontal(|ui| {
            let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            ComboBox::from_id_salt("scene").width(110.0).truncate().selected_text(name(&self.document.source)).show_ui(
                ui,
                |ui| {
                    for source in builtin::names().map(Path::new).into_iter().chain(self.file.as_deref()) {
                        if ui.selectable_label(source == self.document.source, name(source)).clicked() {
                            controls.requests.push(Request::Open(source.to_owned()));
                        }
                    }
                },
            );
            ui.toggle_value(&mut controls.clock.paused, "Pause");
            if ui.button("Step").clicked() {
                controls.step();
            }
            if ui.button("Restart").clicked() {
                controls.requests.push(Request::Restart);
            }
        });
        ui.add(Slider::new(&mut controls.clock.speed, SLOWEST..=1.0).logarithmic(true).text("speed"));
    }
}

fn backdrop(context: &egui::Context) -> egui::Frame {
    egui::Frame::window(&context.global_style()).fill(Color32::from_black_alpha(225)).shadow(egui::Shadow::NONE)
}

/// The panel's own place, which scrolls.
pub fn at_the_left(context: &egui::Context, contents: impl FnOnce(&mut Ui)) {
    egui::Area::new("panel".into()).fixed_pos([8.0, 8.0]).constrain(false).show(context, |ui| {
        backdrop(context).show(ui, |ui| {
            ui.set_width(WIDTH);
            let height = context.content_rect().height() - 32.0;
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
        });
    });
}

fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(open).show_unindented(ui, contents);
}

pub fn choose_view(ui: &mut Ui, chosen: &mut Option<Layer>) {
    ui.horizontal(|ui| {
        for (name, study) in VIEWS {
            ui.selectable_value(chosen, study, name);
        }
    });
}

fn study(ui: &mut Ui, controls: &mut Controls) {
    choose_view(ui, &mut controls.study);
    ui.horizontal(|ui| {
        if ui.button("Line of fire").clicked() {
            controls.requests.push(Request::LineOfFire);
        }
        if ui.button("Home").clicked() {
            controls.requests.push(Request::HomeCamera);
        }
        let mut frozen = controls.camera.is_frozen();
        if ui
            .checkbox(&mut frozen, "Freeze the eye")
            .on_hover_text("Then orbit, to see the quads from outside.")
            .changed()
        {
            controls.camera.set_frozen(frozen);
        }
    });
}

fn keys(ui: &mut Ui) {
    Grid::new("keys").min_row_height(15.0).show(ui, |ui| {
        for (keys, effect) in HELP {
            ui.weak(keys);
            ui.label(effect);
            ui.end_row();
        }
    });
}
