//! The panel's counts of beams, and its timings.

use egui::{Grid, Ui};

use super::{profiler, section};
use crate::app::host::frame::Frames;
use crate::app::scene::Playback;
use crate::app::terminal;
use crate::app::window::controls::{Controls, Request};

pub fn show(ui: &mut Ui, controls: &mut Controls, playback: &Playback, frames: &Frames, has_second_queue: bool) {
    section(ui, "Beams", true, |ui| counts(ui, playback, controls.emitter));
    section(ui, "Timing", true, |ui| timing(ui, controls, frames, has_second_queue));
}

fn counts(ui: &mut Ui, playback: &Playback, chosen: usize) {
    let all = playback.counts();
    let total = std::array::from_fn(|column| all.iter().map(|counts| terminal::count_values(counts)[column]).sum());
    Grid::new("counts").spacing([8.0, 0.0]).min_row_height(15.0).show(ui, |ui| {
        [""].iter().chain(&terminal::COUNT_NAMES).for_each(|name| drop(ui.weak(*name)));
        ui.end_row();
        for (name, values) in all
            .get(chosen)
            .map(|counts| ("emitter", terminal::count_values(counts)))
            .into_iter()
            .chain([("all", total)])
        {
            ui.weak(name);
            values.iter().for_each(|value| drop(ui.label(value.to_string())));
            ui.end_row();
        }
    });
}

fn timing(ui: &mut Ui, controls: &mut Controls, frames: &Frames, has_second_queue: bool) {
    let mut two_queues = frames.has_two_queues();
    let switch = ui.add_enabled(has_second_queue, egui::Checkbox::new(&mut two_queues, "Simulate on a second queue"));
    if switch.on_disabled_hover_text("This GPU has one queue.").changed() {
        controls.requests.push(Request::SecondQueue(two_queues));
    }
    profiler::show(ui, &frames.history);
}
