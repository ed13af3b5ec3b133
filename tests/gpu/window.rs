//! The real window, without the panel.

use std::time::Duration;

use crate::support::*;

/// A beam that is so slow that every frame looks the same.
fn still(keys: &str) -> String {
    let beam = "burst = 1; speed = 1e-6; lifetime = 10000; position = [0, 0, -8]; width = 1; length = 6; color = [2, 0.5, 0.1]";
    format!("[camera]\nposition = [0, 0, 0]\nlook_at = [0, 0, -8]\n{}", emitter("e", &format!("{beam}; {keys}")))
}

fn stream() -> String {
    format!("{CAMERA}{}", emitter("e", "rate = 60; position = [0, 0, 9]; lifetime = 100"))
}

fn is_error_text(pixel: DVec3) -> bool {
    pixel.x > 0.8 && pixel.y < 0.6 && (pixel.y - pixel.z).abs() < 0.02
}

#[test]
fn the_window_shows_what_render_writes() {
    let scene = still("") + "[sky]\n[bloom]\n";
    let window =
        Window::small(Folder::with(&scene), "--json a.json --csv a.csv --trace trace.json --present-mode immediate");
    window.wait_to_show(&shown(&scene, ""));
    wait_until(|| window.reading("ms") > 0.0 && window.reading("beams") == 1.0);
    let folder = window.quit();
    assert_eq!(folder.json("a.json")["frames"], folder.csv("a.csv").len());
    assert!(folder.read("trace.json").contains("\"present\""));
}

#[test]
fn keys_pause_step_and_restart() {
    let window = Window::small(Folder::with(&stream()), "");
    wait_until(|| window.reading("beams") > 20.0);
    window.pause();
    window.send("key r");
    wait_until(|| window.reading("beams") == 0.0 && window.reading("s") == 0.0);
    for steps in [1.0, 2.0, 3.0] {
        window.send("key s");
        wait_until(|| window.reading("beams") == steps);
    }
    window.quit();
}

#[test]
fn the_mouse_orbits_and_zooms_and_a_frozen_eye_stays_behind() {
    let window = Window::small(Folder::with(&still("technique = 'billboard'")), "");
    let home = shown(&still("technique = 'billboard'"), "");
    window.wait_to_show(&home);
    window.send("mousemove 100 100 click --repeat 4 4");
    wait_until(|| window.screenshot().total() > 2.0 * home.total());
    window.send("key c");
    window.wait_to_show(&home);

    // From 60° round, the quad that faces the frozen eye is half as wide.
    window.send("key f mousedown 1 sleep 0.1 mousemove 194 100 sleep 0.1 mouseup 1");
    wait_until(|| (window.screenshot().total() / home.total() - 0.5).abs() < 0.03);
    window.send("key f");
    window.wait_to_show(&home);
    window.quit();
}

#[test]
fn a_key_puts_the_camera_on_the_line_of_fire() {
    let window = Window::small(Folder::with(&still("")), "");
    window.wait_to_show(&shown(&still(""), ""));
    window.send("key l");
    wait_until(|| Some(window.screenshot().extent()).is_some_and(|(width, height)| width == height && width > 10.0));
    window.quit();
}

#[test]
fn a_click_fires_a_volley_at_the_target_under_it() {
    let (muzzle, left, right) = (dvec3(0.0, -3.0, -8.0), dvec3(-4.0, 0.0, -8.0), dvec3(4.0, 0.0, -8.0));
    let scene = |keys: &str| {
        let gun = emitter("e", &format!("position = {muzzle}; speed = 1.5; lifetime = 1000; {keys}"));
        format!("step_rate = 1\n{CAMERA}{}{}{gun}", target("left", left, 1.0), target("right", right, 1.0))
    };
    let window = Window::small(Folder::with(&scene("")), "");
    window.pause();
    let step = || {
        let then = window.reading("s");
        window.send("key s");
        wait_until(|| window.reading("s") > then);
    };
    for (target, pixel) in [(right, (357, 135)), (left, (123, 135))] {
        // A volley from this click on nothing would still be in flight in the picture below.
        window.click((240, 30));
        step();
        window.click(pixel);
        step();
        window.wait_to_show(&shown(&scene(&format!("burst = 16; direction = {}", target - muzzle)), ""));
        wait_until(|| window.reading("beams") == 16.0);

        // A beam can hit only its own target, whose surface is 4 m from the muzzle.
        step();
        step();
        wait_until(|| window.reading("beams") == 0.0);
    }
    window.quit();
}

#[test]
fn it_survives_200_resizes_and_being_hidden() {
    let scene = still("") + "[bloom]\n";
    let window = Window::small(Folder::with(&scene), "--small-beams compute");
    for turn in 0..200 {
        let (width, height) = if turn % 10 == 9 { (1, 1) } else { (1 + turn * 97 % 400, 1 + turn * 61 % 300) };
        window.send(&format!("windowsize WINDOW {width} {height} sleep 0.01"));
    }
    window.send(&format!(
        "windowunmap --sync WINDOW sleep 0.3 windowmap --sync WINDOW windowsize WINDOW {WIDTH} {HEIGHT}"
    ));
    window.wait_to_show(&shown(&scene, ""));
    window.quit();
}

#[test]
fn a_stopped_process_does_not_catch_up() {
    let window = Window::small(Folder::with(&stream()), "--csv frames.csv");
    wait_until(|| window.reading("beams") > 10.0);
    window.program.signal("STOP");
    std::thread::sleep(Duration::from_secs(3));
    let before = window.reading("beams");
    window.program.signal("CONT");
    wait_until(|| window.reading("beams") > before + 60.0);

    let frames = window.quit().csv("frames.csv");
    assert!(frames.iter().any(|frame| frame.number("frame_ms") > 2900.0));
    assert!(frames.iter().all(|frame| frame.number("steps") <= 15.0));
}

#[test]
fn a_window_that_cannot_keep_up_says_so_once() {
    // A frame holds at most 64 steps, so this would take 157 frames a second.
    let window = Window::small(Folder::with(&format!("step_rate = 10000\n{}", stream())), "");
    wait_until(|| window.title().contains("slow"));
    window.pause();
    assert_eq!(window.quit().read("log").matches("cannot keep up with 10000 steps a second").count(), 1);
}

#[test]
fn a_saved_scene_reloads_and_a_broken_one_leaves_the_old_running() {
    let window = Window::small(Folder::with(&still("")), "");
    window.folder.write("scene.toml", still("burst = 5"));
    wait_until(|| window.reading("beams") == 5.0);

    window.folder.write("scene.toml", still("brust = 7"));
    wait_until(|| window.log().contains("did you mean `burst`"));
    wait_until(|| window.screenshot().count(is_error_text) > 100);
    let then = window.reading("s");
    wait_until(|| window.reading("s") > then && window.reading("beams") == 5.0);

    // A restart does not mend the file, so the error stays.
    window.pause();
    window.send("key r");
    wait_until(|| window.reading("s") == 0.0);
    window.send("key space");
    wait_until(|| window.reading("s") > 0.3);
    assert!(window.screenshot().count(is_error_text) > 100);

    window.folder.write("scene.toml", still("color = [0, 1, 0]"));
    window.wait_to_show(&shown(&still("color = [0, 1, 0]"), ""));
    window.quit();
}

#[test]
fn a_changed_shader_reloads_and_a_broken_one_leaves_the_old_running() {
    let folder = Folder::with(&still(""));
    std::fs::create_dir(folder.path("spv")).unwrap();
    let window = Window::small(folder, "--shaders spv");
    window.folder.edit_shader("draw/exact.frag", "light_of(glow, seen.whole, share)", "vec4(0, 0, seen.glow, 0)");
    window.wait_to_show(&shown(&still("color = [0, 0, 1]"), ""));

    let logged = window.log().len();
    window.folder.write("spv/exact.frag.spv", "broken");
    wait_until(|| window.log()[logged..].contains("cannot use"));
    window.send("key c sleep 0.3");
    assert!(window.screenshot().at(240, 140).z > 0.7);

    // The error stays while another file loads, and goes with its own file.
    window.folder.edit_shader("draw/study.frag", "ink, 1", "ink, 0");
    wait_until(|| window.log().contains("loaded spv/study.frag.spv"));
    let then = window.reading("s");
    wait_until(|| window.reading("s") > then + 0.5);
    assert!(window.screenshot().count(is_error_text) > 100);
    std::fs::remove_file(window.folder.path("spv/exact.frag.spv")).unwrap();
    window.wait_to_show(&shown(&still("color = [0, 0, 1]"), ""));
    window.quit();
}

#[test]
fn it_runs_on_wayland() {
    let compositor = Compositor::new("");
    let folder = compositor.serve(Folder::with(&stream()));
    folder.run("run scene.toml --frames 20 --size 320x200 --json a.json");
    assert_eq!(folder.json("a.json")["frames"], 20);
    assert_eq!(folder.json("a.json")["size"], serde_json::json!([320, 200]));
}

#[test]
fn on_wayland_only_the_fifo_modes_wait_for_the_compositor() {
    let compositor = Compositor::new("");
    let folder = compositor.serve(Folder::with(&stream())).with_variable("WAYLAND_DEBUG", "client");
    for (mode, waits) in [("fifo", true), ("fifo-relaxed", true), ("mailbox", false), ("immediate", false)] {
        let protocol = folder.warnings(&format!("run scene.toml --frames 20 --size 320x200 --present-mode {mode}"));
        // With `wl_surface.frame`, winit or the driver asks to be told when to draw again.
        let asked = protocol.matches(".frame(").count();
        assert!(if waits { asked >= 20 } else { asked == 0 }, "{mode} asked {asked} times");
    }
}

#[test]
fn the_default_size_grows_with_the_scale_factor_up_to_the_monitors_and_a_given_one_is_in_pixels() {
    for (monitor, scale_factor, arguments, wanted) in [
        ("2560x1440", 2.0, "run scene.toml", "2560x1440"),
        ("2560x1440", 1.25, "play", "1600x900"),
        ("1600x1000", 1.5, "run scene.toml", "1600x1000"),
        ("1024x768", 1.0, "run scene.toml", "1024x720"),
        ("2560x1440", 2.0, "run scene.toml --size 1280x720", "1280x720"),
        ("2560x1440", 2.0, "play --size 320x180", "320x180"),
    ] {
        let window = Window::start_on(Screen::of(monitor, scale_factor), Folder::with(&still("")), arguments);
        assert_mentions(&window.send("getwindowgeometry WINDOW"), &[&format!("Geometry: {wanted}\n")]);
    }
}

#[test]
fn on_a_dense_wayland_display_too_only_the_default_size_grows() {
    let compositor = Compositor::new("--width=1280 --height=720 --scale=2");
    let folder = compositor.serve(Folder::with(&still("")));
    for (size, wanted) in [("", [2560, 1440]), ("--size 640x400", [640, 400])] {
        folder.run(&format!("run scene.toml --frames 5 --json a.json {size}"));
        assert_eq!(folder.json("a.json")["size"], serde_json::json!(wanted));
    }
}

#[test]
fn a_panel_that_takes_over_half_of_the_window_hides_none_of_a_lesson() {
    // At this scale factor the panel reaches to 652 pixels.
    let folder = Folder::with(&format!("lesson = 'anatomy'\n{}", still("direction = [1, 0, 0]")));
    folder.run("render scene.toml --size 628x720 --out wanted.png");
    let wanted = Picture::open(&folder.path("wanted.png"));
    let window = Window::start_on(Screen::of("1280x720", 2.0), folder, "run scene.toml");
    wait_until(|| {
        let shot = window.screenshot();
        let beside = (0..720).flat_map(|y| (0..628).map(move |x| (x, y)));
        let wrong: f64 = beside.map(|(x, y)| (shot.at(652 + x, y) - wanted.at(x, y)).abs().element_sum()).sum();
        wrong < 0.1 * wanted.total()
    });
    window.quit();
}
