//! `bench --plot`: a sweep as a picture, with a bar for each value.

use std::path::Path;

use anyhow::Result;
use ash::vk;
use egui::{Color32, Ui};
use egui_plot::{Bar, BarChart, Corner, GridMark, Legend, Plot};
use homing_beams::SmallBeams;

use crate::app::cli::DeviceOptions;
use crate::app::host::offscreen::{Goal, OUTPUT_FORMAT, Offscreen};
use crate::app::overlay::{Overlay, color_of};
use crate::app::{output, scene};

const SIZE: vk::Extent2D = vk::Extent2D { width: 1200, height: 675 };
const ZOOM: f32 = 1.5;

/// A group of passes, and its milliseconds for each value.
type Group = (&'static str, Vec<Option<f64>>);

/// egui draws it, over a frame of an empty scene.
pub fn png(device: &DeviceOptions, title: &str, name: &str, values: &[String], groups: &[Group]) -> Result<Vec<u8>> {
    let empty = scene::parse("camera = { position = [0, 0, 0], look_at = [0, 0, -1] }", Path::new("the plot"))?;
    let mut offscreen = Offscreen::of_scene(&device.open()?, empty, 0.0, SIZE, SmallBeams::Quads, Goal::Picture)?;
    let mut overlay = Overlay::new(&offscreen.shaders, OUTPUT_FORMAT)?;
    overlay.find_letters_for(values.iter().map(String::as_str).chain([name]));
    // The first times round, egui is still measuring.
    for _ in 0..3 {
        overlay.run_without_input(SIZE, ZOOM, |context| {
            let page = context.content_rect().shrink(12.0);
            egui::Area::new("plot".into()).fixed_pos(page.min).fade_in(false).show(context, |ui| {
                ui.set_min_size(page.size());
                ui.set_max_size(page.size());
                ui.visuals_mut().override_text_color = Some(Color32::from_gray(225));
                ui.label(title);
                bars(ui, name, values, groups);
            });
        });
    }
    offscreen.draw(0, 0.0, Some(&mut overlay.painter))?;
    offscreen.finish()?;
    output::png(&offscreen.read_picture()?)
}

fn bars(ui: &mut Ui, name: &str, values: &[String], groups: &[Group]) {
    let mut tops = vec![0.0; values.len()];
    let charts = Vec::from_iter(groups.iter().map(|(group, times)| {
        let bars = tops.iter_mut().zip(times).enumerate().map(|(place, (top, ms))| {
            let (base, ms) = (*top, ms.unwrap_or(0.0));
            *top += ms;
            Bar::new(place as f64, ms).base_offset(base).width(0.7).fill(color_of(group, 0))
        });
        BarChart::new(*group, bars.collect()).color(color_of(group, 0))
    }));
    let count = values.len() as f64;
    Plot::new("sweep")
        .legend(Legend::default().position(Corner::RightTop).follow_insertion_order(true))
        .x_axis_label(name)
        .y_axis_label("ms of the GPU's time in a frame")
        .x_grid_spacer(|_| (0..values.len()).map(|place| GridMark { value: place as f64, step_size: count }).collect())
        .x_axis_formatter(|mark, _| values[mark.value as usize].clone())
        .show_grid([false, true])
        // The room at the right is for the legend.
        .include_x(1.2 * count - 0.5)
        .show(ui, |plot| charts.into_iter().for_each(|chart| plot.bar_chart(chart)));
}
