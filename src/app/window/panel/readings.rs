//! The panel's counts of beams, and its timings.

use egui::{Color32, Grid, Ui};

use super::{WIDTH, section};
use crate::app::host::frame::Frames;
use crate::app::scene::Playback;
use crate::app::terminal;
use crate::app::timing::{History, passes};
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
    let history = &frames.history;
    graph(ui, history);
    let cpu = [
        ("frame", history.recent(|frame| Some(frame.frame_ms()))),
        ("CPU", history.recent(|frame| Some(frame.busy_ms()))),
    ];
    let groups = passes::GROUPS.into_iter().chain([passes::DRAW_LIGHT.group]);
    let gpu = groups.map(|group| (group, history.recent(|frame| frame.gpu_ms(group))));
    Grid::new("passes").spacing([8.0, 0.0]).min_col_width(64.0).min_row_height(15.0).show(ui, |ui| {
        for (index, (name, ms)) in cpu.into_iter().chain(gpu).filter_map(|(name, ms)| Some((name, ms?))).enumerate() {
            ui.weak(name);
            ui.label(format!("{ms:.2} ms"));
            if index % 2 == 1 {
                ui.end_row();
            }
        }
    });
    let mut times_layers = frames.times_layers;
    let help =
        "Beams, trails and impacts are drawn in one render pass, which is timed as \"light\". This gives each its own.";
    if ui
        .add_enabled(!frames.is_timed, egui::Checkbox::new(&mut times_layers, "Time each layer"))
        .on_hover_text(help)
        .changed()
    {
        controls.requests.push(Request::TimeLayers(times_layers));
    }
}

/// The latest frame times, newest at the right.
fn graph(ui: &mut Ui, history: &History) {
    const FRAMES: usize = 150;
    let (response, painter) = ui.allocate_painter(egui::vec2(WIDTH - 10.0, 48.0), egui::Sense::hover());
    let area = response.rect;
    let times = history.frames.iter().rev().take(FRAMES).map(|frame| frame.frame_ms() as f32);
    let top = 2.0_f32.powf((1.2 * times.clone().fold(0.5, f32::max)).log2().ceil());
    let point = |(age, ms): (usize, f32)| area.lerp_inside([1.0 - age as f32 / FRAMES as f32, 1.0 - ms / top]);
    painter.rect_filled(area, 2.0, Color32::from_gray(18));
    painter.line(times.enumerate().map(point).collect(), (1.0, Color32::from_rgb(90, 190, 255)));
    painter.text(
        area.left_top(),
        egui::Align2::LEFT_TOP,
        format!(" {top} ms"),
        egui::TextStyle::Small.resolve(ui.style()),
        Color32::GRAY,
    );
}
