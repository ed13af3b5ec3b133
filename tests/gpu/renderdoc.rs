//! Captures a frame, and looks at it as RenderDoc replays it.

use std::process::Command;

use serde_json::Value;

use crate::page::{Page, with_shaders};
use crate::support::*;

const BEAM: Beam = Beam { centre: dvec3(1.0, 0.5, -8.0), axis: dvec3(0.6, 0.0, -0.8), width: 1.0, length: 6.0 };

fn capture(folder: &Folder, arguments: &str, screen: &Screen) -> Value {
    let mut capture = Command::new("renderdoccmd");
    capture.args(["capture", "--wait-for-exit", "--capture-file", "frame", "--working-dir", ".", &program()]);
    capture_with(capture.args(arguments.split(' ')), folder, screen)
}

fn capture_with(command: &mut Command, folder: &Folder, screen: &Screen) -> Value {
    succeed(command.current_dir(folder.path("")).env("DISPLAY", &screen.display).env_remove("WAYLAND_DISPLAY"));
    let file = folder.files().into_iter().find(|name| name.ends_with(".rdc")).expect("a capture");

    // The distribution's RenderDoc module is built for the distribution's Python.
    let mut replay = Command::new("/usr/bin/python3");
    succeed(
        replay.arg(format!("{}/tests/gpu/replay.py", root())).args([folder.path(&file), folder.path("replay.json")]),
    );
    let replay = folder.json("replay.json");
    let events = replay["events"].as_array().unwrap();
    for event in ["simulate/step/fly", "simulate/step/compact", "write instances", "scenery", "composite", "tone map"] {
        assert!(events.iter().any(|it| it == event), "{event} is not in {events:?}");
    }
    assert!(events.iter().all(|it| it != ""), "a draw or a dispatch has no label");
    replay
}

#[test]
fn a_capture_has_labels_names_source_and_the_right_vertices() {
    let folder = Folder::with(&(BEAM.scene("classic") + "[sky]"));
    let replay = capture(&folder, "render scene.toml --time 1 --size 480x270 --out a.png --capture", &Screen::new());
    assert_eq!(replay["attributes"], serde_json::json!(["position", "velocity", "size", "color"]));
    assert_mentions(
        &replay["names"].to_string(),
        &["\"beam motions\"", "\"instances ", "\"light image\"", "\"simulated\"", "\"classic\""],
    );
    assert_eq!(replay["unnamed"], serde_json::json!([]));
    assert_mentions(replay["source"].as_str().unwrap(), &["// Start here.", "vec3 P = c - a * (l - w) / 2.0;"]);
    assert!(replay["debugger_steps"].as_array().unwrap().len() > 50);
    assert_eq!(replay["has_source_debugging"], false, "docs/renderdoc.md says that this takes --shaders");

    let tail = BEAM.centre - BEAM.axis * 2.5;
    let u = BEAM.axis.cross(tail).normalize();
    let v = u.cross(tail).normalize();
    let vertices: [[f64; 4]; 4] = serde_json::from_value(replay["vertices"].clone()).unwrap();
    for ([x, y, _, w], (s, t)) in vertices.into_iter().zip([(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]) {
        let corner = tail + u * (s - 0.5) + v * (t - 0.5) + BEAM.axis * 5.0 * (1.0 - t);
        let unprojected = dvec3(x * PIXEL * 240.0, -y * PIXEL * 135.0, -w);
        assert!(unprojected.distance(corner) < 1e-3, "{unprojected}, not {corner}");
    }
}

#[test]
fn the_pages_command_captures_a_shader_that_steps_by_glsl_line() {
    let command =
        Page::open("renderdoc.md").command("renderdoccmd ").replace("target/release/homing-beams", &program());
    let folder = with_shaders(Folder::new());
    std::fs::create_dir(folder.path("docs")).unwrap();
    std::fs::copy(format!("{}/docs/one-beam.toml", root()), folder.path("docs/one-beam.toml")).unwrap();
    let replay = capture_with(Command::new("sh").args(["-c", &command]), &folder, &Screen::new());
    assert_eq!(replay["has_source_debugging"], true);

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
        let source = folder.read(&format!("shaders/{path}"));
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

    let velocity = |key: &str| serde_json::from_value::<DVec3>(replay["fly"][key].clone()).unwrap();
    let (before, after, debugged) = (velocity("before"), velocity("after"), velocity("debugged"));
    assert!(before.distance(after) > 0.01, "the law did nothing");
    assert!(debugged.distance(after) < 1e-4, "the debugger got {debugged}, and the GPU {after}");
}
