//! The panel: what it shows, and what its widgets change.

use std::path::{Path, PathBuf};

use egui::{CollapsingHeader, Color32, ComboBox, Grid, Slider, Ui};
use homing_beams::{Law, Technique};

use super::controls::{Controls, Request};
use super::input::{HELP, SLOWEST};
use crate::app::cli::VIEWS;
use crate::app::host::frame::Frames;
use crate::app::scene::keys::{Field, Value};
use crate::app::scene::{Emitter, Playback, Scene, builtin};
use crate::app::timing::{History, passes};
use crate::app::{output, terminal};

const WIDTH: f32 = 300.0;

#[derive(Default)]
pub struct Panel {
    /// Why the last scene, and each broken shader file, did not load.
    pub scene_error: Option<String>,
    pub shader_errors: Vec<String>,
    /// What the running scene was loaded from, and the file named on the command line.
    source: PathBuf,
    file: Option<PathBuf>,
    save_path: String,
    saving: Saving,
}

#[derive(Default)]
enum Saving {
    #[default]
    Idle,
    /// The file exists, and the user has yet to say whether to replace it.
    Asking,
    Done(String),
}

impl Panel {
    pub fn set_source(&mut self, source: &Path) {
        if self.source != source {
            let name = format!("{}-edited.toml", source.file_stem().unwrap_or_default().to_string_lossy());
            (self.save_path, self.saving) = (source.with_file_name(name).display().to_string(), Saving::Idle);
            self.source = source.to_owned();
        }
        if source.is_file() {
            self.file = Some(source.to_owned());
        }
    }

    pub fn show(
        &mut self,
        context: &egui::Context,
        controls: &mut Controls,
        playback: &mut Playback,
        frames: &Frames,
        has_second_queue: bool,
    ) {
        let frame = egui::Frame::window(&context.global_style())
            .fill(Color32::from_black_alpha(225))
            .shadow(egui::Shadow::NONE);
        if controls.shows_panel {
            egui::Area::new("panel".into()).fixed_pos([8.0, 8.0]).constrain(false).show(context, |ui| {
                frame.show(ui, |ui| {
                    ui.set_width(WIDTH);
                    let height = context.content_rect().height() - 32.0;
                    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                        self.playback(ui, controls);
                        section(ui, "Emitter", true, |ui| emitters(ui, controls, &mut playback.scene));
                        section(ui, "Study", true, |ui| study(ui, controls));
                        section(ui, "Save", true, |ui| self.save(ui, &playback.scene));
                        section(ui, "Beams", true, |ui| counts(ui, playback, controls.emitter));
                        section(ui, "Timing", true, |ui| timing(ui, controls, frames, has_second_queue));
                        section(ui, "Keys", false, keys);
                    });
                });
            });
        }
        // Errors show even with the panel hidden.
        if self.scene_error.is_some() || !self.shader_errors.is_empty() {
            egui::Area::new("errors".into())
                .order(egui::Order::Foreground)
                .anchor(egui::Align2::RIGHT_TOP, [-8.0, 8.0])
                .show(context, |ui| {
                    frame.show(ui, |ui| {
                        ui.set_width((context.content_rect().width() - 32.0).clamp(1.0, 560.0));
                        for error in self.scene_error.iter().chain(&self.shader_errors) {
                            ui.colored_label(Color32::LIGHT_RED, error);
                        }
                        ui.label("The last one that loaded is still running.");
                    });
                });
        }
    }

    fn playback(&self, ui: &mut Ui, controls: &mut Controls) {
        ui.horizontal(|ui| {
            let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            ComboBox::from_id_salt("scene").width(110.0).truncate().selected_text(name(&self.source)).show_ui(
                ui,
                |ui| {
                    for source in builtin::names().map(Path::new).into_iter().chain(self.file.as_deref()) {
                        if ui.selectable_label(source == self.source, name(source)).clicked() {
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

    fn save(&mut self, ui: &mut Ui, scene: &Scene) {
        let mut write = false;
        ui.horizontal(|ui| {
            if ui.add(egui::TextEdit::singleline(&mut self.save_path).desired_width(210.0)).changed() {
                self.saving = Saving::Idle;
            }
            if ui.button("Save").clicked() {
                write = Path::new(&self.save_path).symlink_metadata().is_err();
                self.saving = Saving::Asking;
            }
        });
        match &self.saving {
            Saving::Asking if !write => {
                ui.horizontal(|ui| {
                    ui.label("That file exists.");
                    write = ui.button("Replace it").clicked();
                    if ui.button("Keep it").clicked() {
                        self.saving = Saving::Idle;
                    }
                });
            }
            Saving::Done(message) => drop(ui.label(message)),
            _ => {}
        }
        if write {
            let path = Path::new(&self.save_path);
            let text = output::check(None, scene, [Some(path)]).and_then(|()| scene.to_toml(path));
            let saved = text.and_then(|text| output::write(path, text.as_bytes()));
            let message = saved.map_or_else(|error| format!("{error:#}"), |()| format!("saved {}", path.display()));
            log::info!("{message}");
            self.saving = Saving::Done(message);
        }
    }
}

fn section(ui: &mut Ui, title: &str, open: bool, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(open).show_unindented(ui, contents);
}

fn emitters(ui: &mut Ui, controls: &mut Controls, scene: &mut Scene) {
    let Some(chosen) = scene.emitters.get(controls.emitter) else { return drop(ui.label("The scene has none.")) };
    ComboBox::from_id_salt("emitter").width(WIDTH - 10.0).truncate().selected_text(&chosen.name).show_ui(ui, |ui| {
        for (index, emitter) in scene.emitters.iter().enumerate() {
            ui.selectable_value(&mut controls.emitter, index, &emitter.name);
        }
    });
    let emitter = &mut scene.emitters[controls.emitter];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for &technique in Technique::ALL {
            ui.selectable_value(&mut emitter.technique, technique, technique.name());
        }
    });
    ui.add_enabled_ui(!emitter.targets.is_empty(), |ui| law(ui, emitter))
        .response
        .on_disabled_hover_text("It has no target.");

    // Only an edit is clamped, so that merely showing a slider changes nothing.
    let numbers = emitter.fields().into_iter().filter_map(Field::into_typed::<f64>);
    for (key, value) in numbers.filter(|(key, _)| ["width", "length"].contains(&key.name)) {
        let limit = format!("{} to {} {}", key.limit.start(), key.limit.end(), key.unit);
        let useful = key.limit.start().max(0.01)..=key.limit.end().min(50.0);
        let slider = Slider::new(value, useful).logarithmic(true).clamping(egui::SliderClamping::Edits);
        ui.add(slider.text(key.name)).on_hover_text(format!("A scene file can have {limit}."));
    }
    ui.horizontal(|ui| {
        // A colour picker stops at 1, so brightness has a slider of its own.
        let mut brightness = emitter.color.truncate().max_element();
        let mut hue =
            if brightness > 0.0 { (emitter.color.truncate() / brightness).as_vec3().to_array() } else { [1.0; 3] };
        let slid = ui.add(
            Slider::new(&mut brightness, 0.01..=100.0)
                .logarithmic(true)
                .clamping(egui::SliderClamping::Edits)
                .text("colour"),
        );
        if slid.changed() | ui.color_edit_button_rgb(&mut hue).changed() {
            let hue = glam::Vec3::from(hue).as_dvec3();
            emitter.color = (hue / hue.max_element().max(1e-6) * brightness).extend(emitter.color.w);
        }
    });
}

fn law(ui: &mut Ui, emitter: &mut Emitter) {
    let name = |law: Option<Law>| law.map_or("none", Law::name);
    let current = name(emitter.homing.map(|homing| homing.law));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for law in [None].into_iter().chain(Law::ALL.iter().copied().map(Some)) {
            if ui.selectable_label(name(law) == current, name(law)).clicked() && name(law) != current {
                emitter.set_law(law);
            }
        }
    });
}

fn study(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal(|ui| {
        for (name, study) in VIEWS {
            ui.selectable_value(&mut controls.study, study, name);
        }
    });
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

fn keys(ui: &mut Ui) {
    Grid::new("keys").min_row_height(15.0).show(ui, |ui| {
        for (keys, effect) in HELP {
            ui.weak(keys);
            ui.label(effect);
            ui.end_row();
        }
    });
}
