//! The panel's section for saving.

use std::path::Path;

use egui::Ui;

use crate::app::camera::Camera;
use crate::app::window::document::Document;

#[derive(Default)]
pub struct Save {
    path: String,
    keeps_view: bool,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    /// The file exists, and the user has yet to say whether to replace it.
    Asking,
    /// The file is written later in the same pass.
    Writing,
    Saved,
    Failed(String),
}

impl Save {
    pub fn beside(source: &Path) -> Self {
        let name = format!("{}-edited.toml", source.file_stem().unwrap_or_default().to_string_lossy());
        Self { path: source.with_file_name(name).display().to_string(), ..Self::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, camera: &Camera) {
        ui.horizontal(|ui| {
            self.path_field(ui, 235.0);
            self.button(ui);
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.keeps_view, "with the present view");
            if document.is_edited() {
                ui.colored_label(ui.visuals().warn_fg_color, "unsaved edits");
            } else if matches!(self.state, State::Saved) {
                ui.colored_label(egui::Color32::LIGHT_GREEN, "saved");
            }
        });
        self.follow_up(ui, document, camera);
    }

    pub fn path_field(&mut self, ui: &mut Ui, width: f32) {
        if ui.add(egui::TextEdit::singleline(&mut self.path).desired_width(width)).changed() {
            self.state = State::Idle;
        }
    }

    pub fn button(&mut self, ui: &mut Ui) -> egui::Response {
        let button = ui.button("Save");
        if button.clicked() {
            self.state = if Path::new(&self.path).symlink_metadata().is_ok() { State::Asking } else { State::Writing };
        }
        button
    }

    /// What comes of the button: a question, the writing, or why that failed.
    pub fn follow_up(&mut self, ui: &mut Ui, document: &mut Document, camera: &Camera) {
        match &self.state {
            State::Asking => {
                ui.horizontal(|ui| {
                    ui.label("That file exists.");
                    if ui.button("Replace it").clicked() {
                        self.state = State::Writing;
                    }
                    if ui.button("Keep it").clicked() {
                        self.state = State::Idle;
                    }
                });
            }
            State::Failed(message) => drop(ui.colored_label(egui::Color32::LIGHT_RED, message)),
            _ => {}
        }
        if matches!(self.state, State::Writing) {
            let saved = document.save(Path::new(&self.path), self.keeps_view.then_some(camera));
            self.state = saved.map_or_else(|error| State::Failed(format!("{error:#}")), |()| State::Saved);
            match &self.state {
                State::Failed(message) => log::warn!("{message}"),
                _ => log::info!("saved {}", self.path),
            }
        }
    }
}
