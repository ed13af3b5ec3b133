//! Captures a frame, and looks at it as RenderDoc replays it.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::page::Page;
use crate::support::*;

const BEAM: Beam = Beam { centre: dvec3(1.0, 0.5, -8.0), axis: dvec3(0.6, 0.0, -0.8), width: 1.0, length: 6.0 };

/// It does without `--validate`, with which an old lavapipe gets no debug information.
fn capture(folder: &Folder, arguments: &str, screen: &Screen) -> Value {
    capture_with(Command::new(program()).args(arguments.split_whitespace()), folder, screen)
}

/// `printed` is added to what the replay finds.
fn capture_with(command: &mut Command, folder: &Folder, screen: &Screen) -> Value {
    let printed =
        fail(0, command.current_dir(folder.path("")).env("DISPLAY", &screen.display).env_remove("WAYLAND_DISPLAY"));
    let file = folder.files().into_iter().find(|name| name.ends_with(".rdc")).expect("a capture");

    // The distribution's RenderDoc module is built for the distribution's Python.
    let mut replay = Command::new("/usr/bin/python3");
    succeed(
        replay.arg(format!("{}/tests/gpu/replay.py", root())).args([folder.path(&file), folder.path("replay.json")]),
    );
    let mut replay = folder.json("replay.json");
    replay["printed"] = printed.into();
    let events = replay["events"].as_array().unwrap();
    for event in ["simulate/step/fly", "simulate/step/compact", "write instances", "scenery", "composite", "tone map"] {
        assert!(events.iter().any(|it| it == event), "{event} is not in {events:?}");
    }
    assert!(events.iter().all(|it| it != ""), "a draw or a dispatch has no label");
    assert!(replay["steps_by_line"].as_array().unwrap().iter().all(|it| it == true), "{}", replay["printed"]);
    // RenderDoc makes the baked ones itself, and version 1.24 crashes if either of the others is given a name.
    let is_excused = |name: &Value| {
        ["Baked ", "Instance ", "Physical Device "].iter().any(|it| name.as_str().unwrap().starts_with(it))
    };
    assert!(replay["unnamed"].as_array().unwrap().iter().all(is_excused), "{}", replay["unnamed"]);
    replay
}

#[test]
fn a_capture_has_labels_names_source_and_the_right_vertices() {
    let folder = Folder::with(&(BEAM.scene("classic") + "[sky]"));
    let mut command = Command::new("renderdoccmd");
    command.args(["capture", "--wait-for-exit", "--capture-file", "frame", "--working-dir", ".", &program()]);
    command.args("render scene.toml --time 1 --size 480x270 --out a.png --capture".split(' '));
    let replay = capture_with(&mut command, &folder, &Screen::new());
    assert!(folder.path("frame_capture.rdc").exists(), "whoever starts RenderDoc names the file");
    let classic = &replay["classic"];
    assert_eq!(classic["attributes"], serde_json::json!(["position", "velocity", "size", "color"]));
    assert_mentions(
        &replay["names"].to_string(),
        &["\"beam motions\"", "\"instances ", "\"light image\"", "\"simulated\"", "\"classic\""],
    );
    assert_mentions(classic["source"].as_str().unwrap(), &["// Start here.", "vec3 P = c - a * (l - w) / 2.0;"]);

    let tail = BEAM.centre - BEAM.axis * 2.5;
    let u = BEAM.axis.cross(tail).normalize();
    let v = u.cross(tail).normalize();
    let vertices: [[f64; 4]; 4] = serde_json::from_value(classic["vertices"].clone()).unwrap();
    for ([x, y, _, w], (s, t)) in vertices.into_iter().zip([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]) {
        let corner = tail + u * (s - 0.5) + v * (t - 0.5) + BEAM.axis * 5.0 * (1.0 - t);
        let unprojected = dvec3(x * PIXEL * 240.0, -y * PIXEL * 135.0, -w);
        assert!(unprojected.distance(corner) < 1e-3, "{unprojected}, not {corner}");
    }
}

#[test]
fn the_pages_command_captures_a_shader_that_steps_by_glsl_line() {
    let (command, folder) = (Page::open("renderdoc.md").arguments("render docs/one-beam.toml"), Folder::new());
    std::fs::create_dir(folder.path("docs")).unwrap();
    std::fs::copy(format!("{}/docs/one-beam.toml", root()), folder.path("docs/one-beam.toml")).unwrap();
    let replay = capture(&folder, &command, &Screen::new())["classic"].take();

    let mut steps = replay["debugger_steps"].as_array().unwrap().iter();
    for (path, code) in [
        ("draw/classic.vert", "vec3 c = position"),
        ("common/view.glsl", "vec3 axis_of("),
        ("draw/classic.vert", "quad = classic_quad("),
        ("lib/classic.glsl", "vec3 P = "),
        ("lib/classic.glsl", "U = normalize(U)"),
        ("lib/classic.glsl", "return quad.P + "),
        ("draw/classic.vert", "gl_Position = "),
    ] {
        let source = std::fs::read_to_string(format!("{}/shaders/{path}", root())).unwrap();
        let (number, text) = (1..).zip(source.lines()).find(|(_, text)| text.contains(code)).unwrap();
        let wanted = format!("{}:{number}: {}", path.split('/').next_back().unwrap(), text.trim());
        assert!(steps.any(|step| *step == wanted), "{wanted} is not next in {}", replay["debugger_steps"]);
    }
}

#[test]
fn the_window_captures_the_frame_that_is_asked_for() {
    let folder =
        Folder::with(&format!("{CAMERA}[sky]\n{}", BEAM.emitter("e", "technique = 'classic'; lifetime = 1000")));
    let replay = capture(&folder, "run scene.toml --size 480x270 --frames 4 --capture-frame 3", &Screen::new());
    assert_mentions(&replay["events"].to_string(), &["panel"]);
}

#[test]
fn a_capture_makes_no_folder_for_a_mistyped_path() {
    let folder = Folder::new();
    assert_mentions(&folder.refuse(1, "render --out no/such/a.png --capture"), &["cannot write"]);
    assert!(folder.files().is_empty());
}

#[test]
fn the_game_is_captured_in_its_window_and_without_one() {
    for options in ["--frames 4 --capture-frame 3", "--out a.png --capture"] {
        let replay = capture(
            &Folder::new(),
            &format!("play --demo --time 4 --size 320x180 --view quads {options}"),
            &Screen::new(),
        );
        assert_mentions(&replay["events"].to_string(), &["study", "draw trails", "panel"]);
    }
}

fn vector(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
fn the_thread_that_a_capture_names_gives_the_velocity_of_the_path() {
    let (page, folder) = (Page::open("renderdoc.md"), Folder::new());
    folder.run(&page.arguments("simulate"));
    let path = folder.csv("path.csv");
    for (command, pass, row) in [("--time 0.18", "emit", &path[0]), ("--time 1", "fly", &path[49])] {
        let command = page.arguments(&format!("render lock-on --follow lasers:7 {command}"));
        let replay = capture(&Folder::new(), &command, &Screen::new());
        let (followed, notes) = (&replay["followed"], replay["notes"].as_str().unwrap());
        assert_mentions(
            replay["printed"].as_str().unwrap(),
            &[notes.lines().find(|it| it.contains(&format!("{pass}, group"))).unwrap()],
        );
        let debugged = vector(&followed["step"]["debugged"]);
        assert!(debugged.distance(row.velocity()) < 1e-4, "the debugger got {debugged}, and the path has {row:?}");
        if pass == "fly" {
            assert_eq!(vector(&followed["step"]["after"]).as_vec3(), row.velocity().as_vec3());
            // The path is its tip's, and the origin is at the emitter.
            let centre = row.position() - 0.75 * row.velocity().normalize() - dvec3(0.0, -1.5, 2.0);
            assert!(vector(&followed["position"]).distance(centre) < 1e-4 && followed["instances"] == 1, "{followed}");
            assert!(vector(&followed["added"][0]).z > 10.0, "{followed}");
        }
    }
}

#[test]
fn a_beam_of_a_crowd_is_found_too_and_each_pass_has_the_name_that_a_trace_gives_it() {
    let keys = "position = [0, 0, -60]; rate = 30000; radius = 25; lifetime = [0.1, 2]; width = 0.3; length = 0.9; target = 't'";
    let gun = emitter("e", &format!("{keys}; homing.law = 'rotation'; trail = {{}}; impact = {{}}; light = 1"));
    let folder = Folder::with(&format!("{CAMERA}[sky]\n[bloom]\n{}{gun}", target("t", dvec3(9.0, 20.0, -90.0), 1.0)));
    folder.run("simulate scene.toml --time 0.5 --follow e:14000 --path path.csv");
    let replay = capture(
        &folder,
        "render scene.toml --time 0.5 --size 320x180 --follow e:14000 --out a.png --capture",
        &Screen::new(),
    );
    let (followed, velocity) = (&replay["followed"], folder.csv("path.csv").pop().unwrap().velocity());
    assert!(vector(&followed["step"]["debugged"]).distance(velocity) < 1e-4, "{followed}");
    assert!(followed["instances"] == 1 && vector(&followed["added"][0]).z > 0.0, "{followed}");

    folder.run("bench scene.toml --time 0.5 --frames 1 --size 320x180 --trace trace.json");
    let trace = folder.json("trace.json");
    let on_gpu = trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["ph"] == "X" && it["tid"] != 1);
    let timed = BTreeSet::from_iter(on_gpu.map(|it| it["name"].as_str().unwrap()).chain(["panel"]));
    let labels = replay["events"].as_array().unwrap().iter().filter_map(|it| it.as_str()?.split('/').next());
    assert!(timed.contains("shade tiles") && timed.contains("draw trails"));
    assert_eq!(BTreeSet::from_iter(labels), timed);
}

#[test]
fn a_beam_reads_as_named_fields_and_debugging_fly_gives_what_the_gpu_did() {
    let homing = "technique = 'classic'; lifetime = 4; target = 't'; homing.law = 'intercept'";
    let folder = Folder::with(&format!(
        "{CAMERA}[sky]\n{}{}",
        target("t", dvec3(-9.0, 20.0, -30.0), 1.0),
        BEAM.emitter("e", homing)
    ));
    let replay = capture(&folder, "render scene.toml --time 1 --size 480x270 --out a.png --capture", &Screen::new());
    assert_eq!(replay["fly"]["fields"], serde_json::json!(["position", "age_in_steps", "velocity", "lifetime"]));
    assert_eq!(replay["misread"], serde_json::json!([]));

    let velocity = |key: &str| vector(&replay["fly"][key]);
    let (before, after, debugged) = (velocity("before"), velocity("after"), velocity("debugged"));
    assert!(before.distance(after) > 0.01, "the law did nothing");
    assert!(debugged.distance(after) < 1e-4, "the debugger got {debugged}, and the GPU {after}");
}
