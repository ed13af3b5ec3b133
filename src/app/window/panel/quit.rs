//! The question that comes before quitting with unsaved edits.

use egui::{Event, Key};

use super::save::Save;
use crate::app::camera::Camera;
use crate::app::window::document::Document;

/// Returns whether the user has cancelled. After either other answer, the document has no unsaved edits.
pub fn ask(context: &egui::Context, document: &mut Document, save: &mut Save, camera: &Camera) -> bool {
    let modal = egui::Modal::new("quit".into()).show(context, |ui| {
        ui.set_width((context.content_rect().width() - 32.0).clamp(160.0, 360.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading("Save before quitting?");
        ui.label(format!("Quitting would lose {}. Save them as:", document.name_edits()));
        save.path_field(ui, f32::INFINITY);
        let buttons = ui.horizontal(|ui| [save.button(ui), ui.button("Discard"), ui.button("Cancel")]);
        save.follow_up(ui, document, camera);

        let [save, discard, cancel] = buttons.inner;
        // So Enter saves.
        if ui.memory(|memory| memory.focused().is_none()) {
            save.request_focus();
        }
        if discard.clicked() {
            document.discard();
        }
        cancel.clicked()
    });
    // The Esc that asked may still be down, and repeating.
    let is_escape = |event: &Event| matches!(event, Event::Key { key: Key::Escape, pressed: true, repeat: false, .. });
    modal.inner || context.input(|input| input.events.iter().any(is_escape))
}
