//! The panel without a window or a GPU. Each widget is found by its label.

use std::fs;

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::app::camera::Camera;
use crate::app::cli::Run;
use crate::app::scene::{self, Scene};
use crate::app::timing::{FrameTimes, History, Span, passes};

const SCENE: &str = "# mine
camera = { position = [0, 0, 0], look_at = [0, 0, -1] }
material.texture = 'beam.png'
target = [{ name = 't', position = [0, 0, 9], radius = 1 }]

[[emitter]]
name = 'e'
position = [0, 0, -10]
direction = [0, 0, -1]
speed = 10
lifetime = 5
rate = 5
width = 0.5
length = 1000.25
color = [1, 1, 1]
target = 't'
homing = { law = 'rotation', turn_rate = 1 }
";

fn load(source: &Path) -> Document {
    Document::load(source, &<Run as clap::Parser>::parse_from(["run"]).scene).unwrap()
}

fn folder_with_scene() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
    image::RgbaImage::new(2, 2).save(folder.path().join("beam.png")).unwrap();
    folder
}

fn copies_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_string_lossy().contains("scene-unsaved-")).collect()
}

struct User {
    harness: Harness<'static, Option<Panel>>,
    folder: tempfile::TempDir,
}

impl User {
    fn new() -> Self {
        let folder = folder_with_scene();
        let document = load(&folder.path().join("scene.toml"));
        let mut controls = Controls::new(Camera::new(&document.accepted.camera), None);
        let show = move |ui: &mut Ui, panel: &mut Option<Panel>| {
            panel.iter_mut().for_each(|panel| panel.show(ui.ctx(), &mut controls, |_, _| {}));
        };
        let mut harness = Harness::new_ui_state(show, None);
        *harness.state_mut() = Some(Panel::new(document, &harness.ctx));
        harness.run_steps(3);
        Self { harness, folder }
    }

    fn panel(&mut self) -> &mut Panel {
        self.harness.state_mut().as_mut().unwrap()
    }

    /// "Save" is a section's title first, and then its button.
    fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().unwrap().click();
        self.harness.run_steps(3);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(3);
    }

    /// Clicks the number beside a key's name, and types without pressing Enter.
    fn type_into(&mut self, key: &str, text: &str) {
        let row = self.harness.get_by_label(key).rect().center().y;
        self.harness.get_all_by_role(Role::SpinButton).find(|it| it.rect().y_range().contains(row)).unwrap().click();
        self.harness.run_steps(3);
        text.chars().for_each(|letter| self.harness.event(egui::Event::Text(letter.into())));
        self.harness.run_steps(3);
    }

    fn edit(&mut self, key: &str, text: &str) {
        self.type_into(key, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn reload(&mut self) {
        let document = load(&self.folder.path().join("scene.toml"));
        self.panel().open(document);
        self.harness.run_steps(3);
    }

    fn quit(&mut self) {
        self.panel().is_quitting = true;
        self.harness.run_steps(3);
    }

    fn has_quit(&mut self) -> bool {
        self.panel().is_quitting && !self.panel().has_unsaved_edits()
    }

    fn saved(&self) -> String {
        fs::read_to_string(self.folder.path().join("scene-edited.toml")).unwrap()
    }

    /// Ends the run, and opens the copies that it leaves.
    fn end(mut self) -> Vec<Scene> {
        *self.harness.state_mut() = None;
        copies_in(self.folder.path()).iter().map(|path| scene::load(path, &[]).unwrap()).collect()
    }
}

#[test]
fn a_followed_beam_has_a_section_while_there_is_one() {
    let mut user = User::new();
    assert!(user.harness.query_by_label("Ride with it").is_none());
    user.panel().followed = vec![("id", "e:7".to_owned())];
    user.harness.run_steps(3);
    assert!(user.harness.query_by_label("e:7").is_some() && user.harness.query_by_label("Ride with it").is_some());
}

#[test]
fn the_profiler_lists_each_pass_by_its_label_with_the_sum_of_its_spans() {
    let span = |pass, start, end| Span { pass, start, end };
    let graphics = vec![
        span(passes::SHADE_TRAILS, 1.0, 3.0),
        span(passes::DRAW_TRAILS, 3.0, 52.0),
        span(passes::SHADE_TRAILS, 52.0, 55.0),
    ];
    let mut history = History::default();
    history.push(FrameTimes {
        compute: vec![span(passes::WRITE_TRAILS, 0.0, 0.45)],
        graphics,
        is_drawn: true,
        ..FrameTimes::default()
    });
    let mut harness = Harness::new_ui(|ui| profiler::show(ui, &history));
    harness.run_steps(3);
    for (label, ms) in [("write trails", "0.45"), ("draw trails", "49.00"), ("shade trails", "5.00")] {
        let (name, value) = (harness.get_by_label(label).rect(), harness.get_by_label(ms).rect());
        assert!(
            name.y_range().contains(value.center().y) && (0.0..40.0).contains(&(value.left() - name.right())),
            "{label}"
        );
    }
    assert!(harness.query_by_label("trails").is_none());
}

#[test]
fn save_and_replace_write_a_number_that_is_still_being_typed() {
    let mut user = User::new();
    user.type_into("width", "0.77");
    user.click("Save");
    assert_eq!(user.saved(), SCENE.replace("0.5", "0.77"));

    user.click("Save");
    user.type_into("width", "0.88");
    user.click("Replace it");
    assert_eq!(user.saved(), SCENE.replace("0.5", "0.88"));
}

#[test]
fn a_typed_number_outlasts_whatever_takes_its_field_away() {
    for there_and_back in [["homing", "homing"], ["acceleration", "rotation"], ["Emitter", "Emitter"]] {
        let mut user = User::new();
        user.type_into("turn_rate", "7");
        there_and_back.into_iter().for_each(|label| user.click(label));
        user.click("Save");
        assert_eq!(user.saved(), SCENE.replace("turn_rate = 1", "turn_rate = 7.0"), "{there_and_back:?}");
    }
}

#[test]
fn a_key_that_leaves_a_field_keeps_what_was_typed() {
    for (modifiers, key) in [(Modifiers::NONE, Key::Tab), (Modifiers::SHIFT, Key::Tab), (Modifiers::NONE, Key::Escape)]
    {
        let mut user = User::new();
        user.type_into("width", "0.77");
        user.press(modifiers, key);
        assert_eq!(user.panel().document.accepted.emitters[0].width, 0.77, "{modifiers:?} {key:?}");
    }
}

#[test]
fn a_number_is_rounded_as_its_field_shows_it_only_if_that_is_typed() {
    let mut user = User::new();
    for (typed, wanted) in [("", 1000.25), ("1000", 1000.0)] {
        user.edit("length", typed);
        assert_eq!(user.panel().document.accepted.emitters[0].length, wanted);
    }
}

#[test]
fn quitting_asks_whether_to_save_discard_or_cancel() {
    for (answer, quits, saves, copies) in
        [("Save", true, true, 0), ("Discard", true, false, 0), ("Cancel", false, false, 1)]
    {
        let mut user = User::new();
        user.edit("width", "0.77");
        user.quit();
        assert!(!user.has_quit());
        user.click(answer);
        assert_eq!((user.has_quit(), user.panel().is_quitting), (quits, quits), "{answer}");
        let saved = fs::read_to_string(user.folder.path().join("scene-edited.toml")).ok();
        assert_eq!(saved, saves.then(|| SCENE.replace("0.5", "0.77")), "{answer}");
        assert_eq!(user.end().len(), copies, "{answer}");
    }
}

#[test]
fn a_save_that_fails_does_not_quit() {
    let mut user = User::new();
    fs::create_dir(user.folder.path().join("scene-edited.toml")).unwrap();
    user.edit("width", "0.77");
    user.quit();
    user.click("Save");
    user.click("Replace it");
    user.harness.get_by_label_contains("cannot write");
    assert!(!user.has_quit());
}

#[test]
fn quitting_asks_about_edits_that_were_set_aside_too() {
    let mut user = User::new();
    user.edit("width", "0.77");
    user.reload();
    user.edit("length", "4");
    user.quit();
    user.harness.get_by_label_contains("(emitter.width)");
    user.click("Save");
    assert_eq!(user.saved(), SCENE.replace("0.5", "0.77"));

    user.harness.get_by_label_contains("(emitter.length)");
    assert!(!user.has_quit());
    user.click("Discard");
    assert!(user.has_quit() && user.end().is_empty());
}

#[test]
fn each_unsaved_document_leaves_a_copy_of_its_own_unless_it_was_forgotten() {
    let mut user = User::new();
    for width in ["1", "2", "3"] {
        user.edit("width", width);
        user.reload();
    }
    user.click("Forget them");
    user.edit("width", "4");
    let mut widths = Vec::from_iter(user.end().iter().map(|scene| scene.emitters[0].width));
    widths.sort_by(f64::total_cmp);
    assert_eq!(widths, [1.0, 2.0, 4.0]);
}

#[test]
fn a_copy_has_refused_edits_as_a_comment_and_still_opens() {
    let folder = folder_with_scene();
    let [mut document, mut reloaded] = [(); 2].map(|()| load(&folder.path().join("scene.toml")));
    document.draft.emitters[0].width = 0.77;
    document.check();
    (document.draft.emitters[0].targets, document.draft.emitters[0].length) = (Vec::new(), 4.0);
    document.check();
    // Bringing the edits back leaves the refused ones behind.
    reloaded.redo(&mut document).unwrap();
    assert_eq!(reloaded.accepted.emitters[0].width, 0.77);
    reloaded.discard();
    drop((document, reloaded));

    let [copy] = &copies_in(folder.path())[..] else { panic!() };
    let text = fs::read_to_string(copy).unwrap();
    assert!(
        text.starts_with(&SCENE.replace("0.5", "0.77")) && text.contains("# emitter.length = 4.0 in \"e\""),
        "{text}"
    );
    scene::load(copy, &[]).unwrap();
}
