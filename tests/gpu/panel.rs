//! The panel, driven with real clicks and keys. Places are in pixels from the window's corner.

use std::os::unix::process::ExitStatusExt;

use crate::support::*;

const SCENE_LIST: (u32, u32) = (60, 24);
const SECOND_SCENE: (u32, u32) = (60, 70);
const PAUSE: (u32, u32) = (154, 24);
const STEP: (u32, u32) = (200, 24);
const RESTART: (u32, u32) = (250, 24);
const SPEED: (u32, u32) = (18, 45);
const OVERDRAW: (u32, u32) = (195, 87);
const SAVE: (u32, u32) = (275, 150);
const WITH_VIEW: (u32, u32) = (22, 172);
const REPLACE: (u32, u32) = (135, 193);
const EMITTER: (u32, u32) = (55, 193);
const CLASSIC: (u32, u32) = (220, 256);
const WIDTH_BOX: (u32, u32) = (146, 277);
const LENGTH_BOX: (u32, u32) = (146, 298);
const COLOUR: (u32, u32) = (146, 319);
const BRIGHTNESS: (u32, u32) = (200, 319);
const HOMING: (u32, u32) = (22, 340);
const ACCELERATION: (u32, u32) = (55, 361);
const ROTATION: (u32, u32) = (190, 361);
const LAWS_FIRST_KEY: (u32, u32) = (164, 403);
/// Without homing.
const EFFECTS: (u32, u32) = (70, 361);
const TRAIL: (u32, u32) = (22, 382);
/// With the emitter's section closed.
const TARGET: (u32, u32) = (55, 214);
const RADIUS: (u32, u32) = (146, 277);
const MATERIAL: (u32, u32) = (55, 235);
const FOCUS: (u32, u32) = (146, 361);
const SECOND_QUEUE: (u32, u32) = (22, 389);
/// Beside the panel.
const BRING_BACK: (u32, u32) = (395, 24);

/// The keys that quit, and answer the question about unsaved edits.
const DISCARD: &str = "Escape Tab Return";

const SIZE: &str = "--size 800x600";

fn scene(keys: &str) -> String {
    let beam = "burst = 1; speed = 1e-6; lifetime = 10000; position = [2, 0, -8]; target = 't'";
    format!("{CAMERA}{}{}", target("t", dvec3(0.0, 0.0, 50.0), 1.0), emitter("e", &format!("{beam}; {keys}")))
}

impl Window {
    fn type_into(&self, place: (u32, u32), keys: &str) {
        self.click(place);
        self.send(&format!("key ctrl+a sleep 0.2 key {keys} sleep 0.2 key Return sleep 0.2"));
    }

    /// Returns once the program has had the keys, with the field still open.
    fn start_typing(&self, place: (u32, u32), keys: &str) {
        self.click(place);
        self.send(&format!("key ctrl+a {keys}"));
        self.wait_a_while();
    }

    /// The text of the one copy that the log names, once the program has ended.
    fn copy(&mut self) -> String {
        eventually(|| self.program.0.try_wait().unwrap());
        let log = self.log();
        let paths = Vec::from_iter(log.lines().filter_map(|line| Some(line.split_once(" are kept in ")?.1)));
        assert_eq!(paths.len(), 1, "{log}");
        self.folder.run(&format!("simulate {} --time 0", paths[0]));
        self.folder.read(paths[0])
    }

    /// It slides open or shut.
    fn fold(&self, section: (u32, u32)) {
        self.click(section);
        self.wait_a_while();
    }

    fn wait_a_while(&self) {
        let seconds = self.reading("s");
        wait_until(|| self.reading("s") > seconds + 1.0);
    }

    fn save(&self) -> String {
        self.click(SAVE);
        wait_until(|| self.log().contains("saved scene-edited.toml"));
        self.folder.read("scene-edited.toml")
    }

    /// Hides the panel, and waits to look as `render` draws this scene.
    fn wait_to_be(&self, scene: &str, options: &str) {
        self.folder.write("wanted.toml", scene);
        self.folder.run(&format!("render wanted.toml {SIZE} {options} --out wanted.png"));
        self.send("key h");
        self.wait_to_show(&Picture::open(&self.folder.path("wanted.png")));
    }
}

#[test]
fn buttons_pause_step_restart_slow_down_and_change_scene() {
    let window = Window::open(Folder::with(&scene("burst = 0; rate = 60")), &format!("{SIZE} --csv frames.csv"));
    window.click(PAUSE);
    wait_until(|| window.title().contains("paused"));
    window.click(RESTART);
    wait_until(|| window.reading("beams") == 0.0);
    window.click(STEP);
    wait_until(|| window.reading("beams") == 1.0);

    // At 1/64 speed a frame holds no step, or one.
    window.click(SPEED);
    window.click(PAUSE);
    wait_until(|| window.reading("beams") >= 3.0);
    window.click(SCENE_LIST);
    window.click(SECOND_SCENE);
    wait_until(|| window.title().contains("compare"));
    let frames = window.quit().csv("frames.csv");
    assert!(frames.iter().rev().take(10).map(|frame| frame.number("steps")).sum::<f64>() <= 3.0);
}

#[test]
fn every_click_and_key_of_one_slow_frame_counts() {
    let window = Window::open(Folder::with(&scene("burst = 0; rate = 60")), SIZE);
    window.in_one_frame(|| {
        [PAUSE, RESTART, STEP, STEP, STEP].into_iter().for_each(|place| window.click(place));
        window.send("key s s");
        [CLASSIC, LENGTH_BOX].into_iter().for_each(|place| window.click(place));
        window.send("key ctrl+a 4 Return");
        window.click(SAVE);
    });
    wait_until(|| window.title().contains("paused") && window.reading("beams") == 5.0);
    assert_mentions(&window.quit().read("scene-edited.toml"), &["technique = \"classic\"", "length = 4.0"]);
}

#[test]
fn edits_show_at_once_and_save_to_a_file_that_loads_back() {
    let window = Window::open(Folder::with(&scene("")), SIZE);
    window.click(CLASSIC);
    window.send(&format!("mousemove {} {} mousedown 1 sleep 0.3", WIDTH_BOX.0, WIDTH_BOX.1));
    window.send("mousemove_relative 20 0 sleep 0.3 mousemove_relative 120 0 sleep 0.3 mouseup 1");
    window.type_into(LENGTH_BOX, "4");
    window.type_into(BRIGHTNESS, "3");
    window.click(HOMING);
    window.click(ROTATION);

    let saved: toml::Table = window.save().parse().unwrap();
    let edited = &saved["emitter"][0];
    assert_eq!((edited["technique"].as_str(), edited["homing"]["law"].as_str()), (Some("classic"), Some("rotation")));
    assert_eq!(edited["length"].as_float(), Some(4.0));
    assert!(edited["width"].as_float() > Some(1.0) && edited["color"][0].as_float() > Some(2.0), "{edited}");

    // The law has turned the beam away by now; restarting paused, and one step, brings it back.
    window.pause();
    window.send("key r sleep 0.2 key s");
    window.wait_to_be(&window.folder.read("scene-edited.toml"), &format!("--time {}", 1.0 / 60.0));
    assert_eq!(window.quit().read("scene.toml"), scene(""));
}

#[test]
fn a_law_that_the_scene_did_not_have_steers_its_beams() {
    let window = Window::open(Folder::with(&scene("")), SIZE);
    window.in_one_frame(|| [HOMING, ROTATION].into_iter().for_each(|place| window.click(place)));
    // By then the beam has turned to face its target, and turns no more.
    window.wait_to_be(&scene("homing = { law = 'rotation' }"), "--time 2");
    window.quit_by(DISCARD);
}

#[test]
fn a_law_keeps_its_values_while_another_is_chosen_and_the_file_its_comments() {
    let text = format!("# mine\n{}# slowly\nhoming = {{ law = 'rotation', turn_rate = 1 }} # for now\n", scene(""));
    // The flags are no edits.
    let window = Window::open(Folder::with(&text), &format!("{SIZE} --technique crossed --seed 7"));
    window.type_into(LAWS_FIRST_KEY, "7");
    [ACCELERATION, HOMING, HOMING, ROTATION].into_iter().for_each(|place| window.click(place));
    assert_eq!(window.save(), text.replace("turn_rate = 1", "turn_rate = 7.0"));
    assert!(!window.quit().read("log").contains("unsaved"));
}

#[test]
fn the_target_and_the_material_change_without_a_restart() {
    let with = |radius: f64, material: &str| {
        let beam = emitter("e", "burst = 1; speed = 1e-6; lifetime = 10000; position = [2, 0, -8]; width = 2");
        format!("{material}\n{CAMERA}{}{beam}", target("t", dvec3(3.0, 3.0, -12.0), radius))
    };
    let window = Window::open(Folder::with(&with(1.0, "")), SIZE);
    [EMITTER, MATERIAL].into_iter().for_each(|place| window.fold(place));
    window.type_into(FOCUS, "9");
    window.fold(TARGET);
    window.pause();
    window.type_into(RADIUS, "2");
    // A restart would leave the paused window without a beam.
    window.wait_to_be(&with(2.0, "material.focus = 9"), "");
    window.quit_by(DISCARD);
}

#[test]
fn a_trail_that_the_scene_had_no_room_for_is_drawn() {
    let stream = "burst = 0; rate = 60; speed = 4; lifetime = 0.5; width = 0.3; length = 0";
    let window = Window::open(Folder::with(&scene(stream)), SIZE);
    window.fold(EFFECTS);
    window.pause();
    window.click(TRAIL);
    wait_until(|| window.reading("s") == 0.0);
    window.send("key --repeat 20 s");
    window.wait_to_be(&scene(&format!("{stream}; trail = {{}}")), &format!("--time {}", 20.0 / 60.0));
    window.quit_by(DISCARD);
}

#[test]
fn an_edit_that_breaks_a_rule_is_neither_run_nor_saved() {
    let window = Window::open(Folder::with(&scene("target = []")), SIZE);
    [HOMING, SAVE].into_iter().for_each(|place| window.click(place));
    wait_until(|| window.log().contains("not saved, because of `emitter.homing`: there is nothing to home on"));
    assert_eq!(window.quit_by(DISCARD).files(), ["log", "scene.toml"]);
}

#[test]
fn a_reload_sets_unsaved_edits_aside_and_they_can_be_brought_back() {
    let window = Window::open(Folder::with(&scene("")), SIZE);
    window.type_into(LENGTH_BOX, "4");
    for (reloads, width) in [(1, "1"), (2, "1.5")] {
        window.folder.write("new.toml", scene(&format!("width = {width}")));
        std::fs::rename(window.folder.path("new.toml"), window.folder.path("scene.toml")).unwrap();
        wait_until(|| window.log().matches("loaded").count() == reloads && window.reading("beams") == 1.0);
    }
    assert_eq!(window.log().matches("set aside your unsaved edits to scene.toml (emitter.length)").count(), 1);
    window.click(BRING_BACK);
    window.wait_to_be(&scene("width = 1.5; length = 4"), "");
    assert!(!window.quit_by(DISCARD).read("log").contains("are kept in"));
}

#[test]
fn save_can_keep_the_present_view() {
    let window = Window::open(Folder::with(&scene("position = [0, 0, -1]; width = 0.1; length = 0.4")), SIZE);
    window.send("mousemove 500 300 mousedown 1 mousemove 600 360 mouseup 1 click 5");
    // egui spreads a turn of the wheel over several frames, and would scroll the panel with the rest.
    window.wait_a_while();
    window.click(WITH_VIEW);
    let saved = window.save();
    assert!(!saved.contains("position = [0, 0, 0]"));
    window.wait_to_be(&saved, "");
    window.quit();
}

#[test]
fn escape_closes_a_list_or_the_colour_picker_without_quitting() {
    let window = Window::open(Folder::with(&scene("")), SIZE);
    for place in [SCENE_LIST, COLOUR] {
        window.click(place);
        window.send("key Escape sleep 0.3");
    }
    window.pause();
    window.quit();
}

#[test]
fn save_asks_before_it_replaces_a_file() {
    let window = Window::open(Folder::with(&scene("")), SIZE);
    window.folder.write("scene-edited.toml", "precious");
    window.click(SAVE);
    window.click(SAVE);
    assert_eq!(window.folder.read("scene-edited.toml"), "precious");
    window.click(REPLACE);
    wait_until(|| window.folder.read("scene-edited.toml").contains("[[emitter]]"));
    window.quit();
}

#[test]
fn a_study_view_and_the_queues_can_be_switched() {
    let folder = Folder::with(&scene("")).on_two_queues(Hold::Compute);
    folder.run(&format!("render scene.toml {SIZE} --view overdraw --out overdraw.png"));
    let window = Window::open(folder, &format!("{SIZE} --queues single --json a.json"));
    window.fold(EMITTER);
    for place in [SECOND_QUEUE, SECOND_QUEUE, SECOND_QUEUE, OVERDRAW] {
        window.click(place);
    }
    window.send("key h");
    window.wait_to_show(&Picture::open(&window.folder.path("overdraw.png")));
    assert_eq!(window.quit().json("a.json")["queues"]["count"], 2);
}

/// The scene with `width = 0.5`, and the keys and the text that make it 0.77.
fn width_edit() -> (Folder, &'static str, String) {
    (Folder::with(&scene("width = 0.5")), "0 period 7 7", scene("width = 0.77"))
}

#[test]
fn save_writes_a_number_that_is_still_being_typed() {
    let (folder, keys, edited) = width_edit();
    let window = Window::open(folder, SIZE);
    window.start_typing(WIDTH_BOX, keys);
    assert_eq!(window.save(), edited);
    window.quit();
}

#[test]
fn escape_asks_about_unsaved_edits_and_escape_again_cancels() {
    let (folder, keys, edited) = width_edit();
    let window = Window::open(folder, SIZE);
    window.type_into(WIDTH_BOX, keys);
    window.send("key h Escape Escape");
    window.pause();
    // Held down, it repeats, which is no answer. Nor does a key reach the scene meanwhile.
    window.send("keydown Escape sleep 1.5 keyup Escape key 2");
    let folder = window.quit_by("Return");
    assert_eq!(folder.read("scene-edited.toml"), edited);
    assert!(!folder.read("log").contains("loaded"));
}

#[test]
fn closing_the_window_asks_even_about_a_number_that_is_still_being_typed() {
    let (folder, keys, edited) = width_edit();
    let window = Window::open(folder, SIZE);
    window.start_typing(WIDTH_BOX, keys);
    window.close();
    window.wait_a_while();
    assert_eq!(window.quit_by("Return").read("scene-edited.toml"), edited);
}

#[test]
fn a_signal_leaves_a_copy_with_the_edits() {
    // If these tests run under `nohup`, the program must not inherit that.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Default::default()).unwrap();
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1)] {
        let (folder, keys, edited) = width_edit();
        let mut window = Window::open(folder, SIZE);
        window.start_typing(WIDTH_BOX, keys);
        window.program.signal(name);
        assert_eq!(window.copy(), edited);
        assert_eq!(window.program.0.wait().unwrap().signal(), Some(number));
        assert_eq!(window.folder.read("scene.toml"), scene("width = 0.5"));
    }
}

#[test]
fn a_reload_sets_aside_a_number_that_is_still_being_typed() {
    let (folder, keys, edited) = width_edit();
    let mut window = Window::open(folder, SIZE);
    window.start_typing(WIDTH_BOX, keys);
    window.folder.write("scene.toml", scene("width = 2"));
    wait_until(|| window.log().contains("set aside your unsaved edits to scene.toml (emitter.width)"));
    window.program.signal("INT");
    assert_eq!(window.copy(), edited);
}

#[test]
fn a_window_that_is_destroyed_leaves_a_copy_of_a_built_in_scene() {
    let mut window = Window::start(Folder::new(), &format!("run anatomy {SIZE}"));
    window.start_typing(WIDTH_BOX, "0 period 7 7");
    window.send("windowclose WINDOW");
    assert_mentions(&window.copy(), &["width = 0.77", "lesson = \"anatomy\""]);
}

#[test]
fn a_copy_that_cannot_go_beside_its_scene_still_finds_the_texture() {
    let folder = Folder::new();
    let temporary = folder.path("temporary");
    let folder = folder.with_variable("TMPDIR", temporary.to_str().unwrap());
    [&temporary, &folder.path("gone")].into_iter().for_each(|path| std::fs::create_dir(path).unwrap());
    image::RgbaImage::new(2, 2).save(folder.path("beam.png")).unwrap();
    folder.write("gone/scene.toml", format!("material.texture = '../beam.png'\n{}", scene("")));
    let mut window = Window::start(folder, &format!("run gone/scene.toml {SIZE}"));
    window.start_typing(LENGTH_BOX, "4");
    std::fs::remove_dir_all(window.folder.path("gone")).unwrap();
    window.program.signal("INT");
    assert_mentions(&window.copy(), &["length = 4.0", "beam.png"]);
    assert_mentions(&window.log(), &["temporary/scene-unsaved-"]);
}
