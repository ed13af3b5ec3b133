//! Where the time goes: the latest frames as a line, one frame's passes as bars, and each pass's mean.

use egui::{Color32, Grid, RichText, Ui};
use egui_plot::{Bar, BarChart, GridInput, GridMark, Line, Plot, PlotPoints};

use super::WIDTH;
use crate::app::overlay::color_of;
use crate::app::timing::{FrameTimes, History, Pass, passes};

const FRAMES_IN_THE_LINE: usize = 150;

pub fn show(ui: &mut Ui, history: &History) {
    let mean = |measure: fn(&FrameTimes) -> f64| history.recent(|frame| Some(measure(frame))).unwrap_or(0.0);
    ui.label(format!(
        "{:.2} ms a frame, {:.2} of it on the CPU",
        mean(FrameTimes::frame_ms),
        mean(FrameTimes::busy_ms)
    ));
    line(ui, history);
    history.sample.iter().for_each(|frame| bars(ui, frame));
    means(ui, history);
}

/// The wheel is left to scroll the panel.
fn plot(name: &str, height: f32) -> Plot<'static> {
    let fixed = Plot::new(name).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    fixed.width(WIDTH - 10.0).height(height).show_crosshair(false).y_axis_min_width(52.0)
}

/// The newest is at the right.
fn line(ui: &mut Ui, history: &History) {
    let times = (0..).zip(history.frames.iter().rev().take(FRAMES_IN_THE_LINE));
    let points: PlotPoints = times.map(|(age, frame)| [-f64::from(age), frame.frame_ms()]).collect();
    let top = 2_f64.powf(points.points().iter().map(|point| 1.2 * point.y).fold(0.5, f64::max).log2().ceil());
    plot("frame times", 48.0)
        .show_axes([false, true])
        .show_grid([false, true])
        .y_grid_spacer(move |_| vec![GridMark { value: top / 2.0, step_size: 100.0 * top }])
        .y_axis_formatter(|mark, _| format!("{} ms", mark.value))
        .show(ui, |plot| {
            plot.set_plot_bounds_x(-(FRAMES_IN_THE_LINE as f64)..=0.0);
            plot.set_plot_bounds_y(0.0..=top);
            plot.line(Line::new("frame", points).color(Color32::from_rgb(90, 190, 255)));
        });
}

/// A track for the CPU and for each queue, in milliseconds since the CPU began the frame.
fn bars(ui: &mut Ui, frame: &FrameTimes) {
    const TRACKS: [&str; 3] = ["CPU", "compute", "graphics"];
    let bars = (0..).zip(frame.tracks()).flat_map(|(track, spans)| {
        spans.iter().map(move |span| {
            let bar = Bar::new(-f64::from(track), span.end - span.start).base_offset(span.start - frame.start);
            bar.name(span.pass.label).fill(color(span.pass)).stroke((0.5, color(span.pass))).width(0.8)
        })
    });
    let hover = |bar: &Bar, _: &BarChart| format!("{}, {:.3} ms", bar.name, bar.value);
    let chart = BarChart::new("passes", bars.collect()).horizontal().element_formatter(Box::new(hover));
    plot("one frame", 86.0)
        .show_grid([true, false])
        .x_grid_spacer(|GridInput { bounds: (_, end), .. }| {
            let step = 2_f64.powf((end / 4.0).log2().ceil());
            (0..4).map(|nth| GridMark { value: f64::from(nth) * step, step_size: step * 2.0 }).collect()
        })
        .x_axis_formatter(|mark, _| format!("{} ms", mark.value))
        .y_grid_spacer(|_| [0.0, -1.0, -2.0].map(|value| GridMark { value, step_size: 10.0 }).into())
        .y_axis_formatter(|mark, _| TRACKS[-mark.value as usize].to_owned())
        .include_y(-2.4)
        .show(ui, |plot| plot.bar_chart(chart));
}

/// It is the bars' legend too.
fn means(ui: &mut Ui, history: &History) {
    let timed = |pass: Pass| Some((pass, history.recent(|frame| frame.pass_ms(pass.label))?));
    let rows = Vec::from_iter(passes::ON_CPU.into_iter().chain(passes::on_gpu()).filter_map(timed));
    let (left, right) = rows.split_at(rows.len().div_ceil(2));
    Grid::new("passes").spacing([6.0, 0.0]).min_row_height(15.0).show(ui, |ui| {
        for (nth, first) in left.iter().enumerate() {
            for &(pass, ms) in [first].into_iter().chain(right.get(nth)) {
                ui.label(RichText::new(pass.label).color(color(pass)));
                ui.label(format!("{ms:.2}"));
            }
            ui.end_row();
        }
    });
}

fn color(pass: Pass) -> Color32 {
    let siblings = passes::on_gpu().filter(|it| it.group == pass.group);
    let nth = passes::ON_CPU.into_iter().position(|it| it.label == pass.label);
    color_of(pass.group, nth.unwrap_or_else(|| siblings.take_while(|it| it.label != pass.label).count()))
}
