//! The panel's readings of the followed beam.

use egui::{Grid, Ui};
use glam::{DVec3, Vec3};

use crate::app::follow;
use crate::app::scene::Playback;
use crate::app::window::controls::{Controls, Request};

/// A name and a value.
pub type Row = (&'static str, String);

/// As of the end of its last step. There are none if no beam is followed.
pub fn rows(playback: &Playback) -> Vec<Row> {
    let Some((name, fate)) = playback.followed_name().zip(follow::fate(playback)) else { return Vec::new() };
    let mut rows = vec![("id", name.to_string()), ("it", fate)];
    if let Some(last) = playback.followed.as_ref().and_then(|it| it.path.last()) {
        let vector = |it: DVec3| format!("({:.2}, {:.2}, {:.2})", it.x, it.y, it.z);
        let measured = |it: Vec3, unit: &str| format!("{:.1} {unit} {}", it.length(), vector(it.as_dvec3()));
        let unknown = || "known after a step".to_owned();
        rows.extend([
            ("age", format!("{:.3} s of {:.3}", last.beam.age, last.beam.lifetime)),
            ("target", last.beam.target.map_or("none", |target| playback.name_of(target)).to_owned()),
            ("position", vector(last.position)),
            ("velocity", measured(last.beam.velocity.into(), "m/s")),
            ("steering", last.steering.map_or_else(unknown, |it| measured(it, "m/s²"))),
            ("thread", last.thread.map_or_else(unknown, follow::describe_thread)),
        ]);
    }
    rows
}

pub(super) fn show(ui: &mut Ui, rows: &[Row], controls: &mut Controls) {
    ui.horizontal(|ui| {
        ui.checkbox(&mut controls.rides, "Ride with it");
        if ui.button("Let go").clicked() {
            controls.requests.push(Request::LetGo);
        }
    });
    Grid::new("followed").num_columns(2).spacing([6.0, 0.0]).min_row_height(15.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.weak(*name);
            ui.add(egui::Label::new(value).truncate());
            ui.end_row();
        }
    });
}
