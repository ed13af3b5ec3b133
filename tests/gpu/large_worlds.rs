//! Scenes that lie far from the origin, or travel far.

use toml::Value;

use crate::against_model::{assert_paths, assert_picture};
use crate::support::*;

const FAR_PLACES: [DVec3; 2] = [dvec3(10_000.0, 0.0, 0.0), dvec3(-900_000.0, 654_321.987, 999_000.0)];

/// Adds `amount` to these keys of the camera, each target and each emitter.
pub fn add_to_all(scene: &str, keys: &[&str], amount: DVec3) -> String {
    let mut scene: toml::Table = scene.parse().unwrap();
    for (name, value) in &mut scene {
        let tables = match (name.as_str(), value) {
            ("target" | "emitter", Value::Array(tables)) => &mut tables[..],
            ("camera", camera) => std::slice::from_mut(camera),
            ("ground", Value::Table(ground)) if keys.contains(&"position") => {
                let height = ground.get("height").map_or(0.0, |it| it.clone().try_into().unwrap());
                ground.insert("height".into(), (height + amount.y).into());
                ground.insert("spacing".into(), 4.into());
                continue;
            }
            _ => continue,
        };
        for table in tables.iter_mut().filter_map(Value::as_table_mut) {
            for &key in keys.iter().filter(|&&key| key != "look_at" || name == "camera") {
                let old = table.get(key).map_or(DVec3::ZERO, |it| it.clone().try_into().unwrap());
                table.insert(key.into(), Value::try_from(old + amount).unwrap());
            }
        }
    }
    scene.to_string()
}

fn moved(scene: &str, offset: DVec3) -> String {
    add_to_all(scene, &["position", "look_at"], offset)
}

#[test]
fn a_slow_beam_covers_its_distance_anywhere() {
    let scene = format!("step_rate = 240\n{CAMERA}{}", emitter("e", "burst = 1; speed = 1; lifetime = 5"));
    for place in FAR_PLACES {
        let beams = simulate(&moved(&scene, place), "--time 4").beams;
        assert!(beams[0].position().distance(place + 4.0 * DVec3::X) < 1e-4, "{beams:?}");
    }
}

#[test]
fn a_camera_that_watches_from_afar_costs_no_precision() {
    let scene = format!(
        "step_rate = 240\n{CAMERA}{}",
        emitter("e", "burst = 1; position = [0, 0, -3000]; direction = [0, 0, 1]; speed = 2; lifetime = 5")
    );
    assert_paths(&scene, 4.0);
}

#[test]
fn a_scene_that_is_moved_flies_and_looks_the_same() {
    for scene in [include_str!("../../scenes/lock-on.toml"), include_str!("../../scenes/laws.toml")] {
        let home = moved(scene, DVec3::ZERO);
        let (wanted, picture) = (simulate(&home, "--time 3"), light(&home, "--time 2.01"));
        assert!(!wanted.hits.is_empty());
        for place in FAR_PLACES {
            let got = simulate(&moved(scene, place), "--time 3");
            assert_eq!(got.counts, wanted.counts);
            for (got, wanted) in got.beams.iter().zip(&wanted.beams).chain(got.hits.iter().zip(&wanted.hits)) {
                assert!((got.position() - place).distance(wanted.position()) < 2e-3, "{got:?} and {wanted:?}");
            }
            light(&moved(scene, place), "--time 2.01").assert_matches(&picture, 1e-3);
        }
    }
}

#[test]
fn a_convoy_keeps_to_the_model_for_100_km() {
    let gun = |law: &str| {
        let keys = "rate = 2; direction = [0.1, 0.05, -1]; speed = 520; lifetime = 1.513; target = 't'";
        emitter(law, &format!("{keys}; sway = {{ amplitude = [2, 1, 0], period = [3, 5, 1] }}; homing.law = '{law}'"))
    };
    let weaving = target("t", dvec3(0.0, 4.0, -40.0), 2.0) + "sway = { amplitude = [8, 2, 8], period = [7, 3, 7] }\n";
    let camera = format!("{CAMERA}sway = {{ amplitude = [50, 0, 0], period = [9, 9, 9] }}\n");
    let scene = format!("{camera}{weaving}{}{}", gun("acceleration"), gun("intercept"));
    assert_paths(&add_to_all(&scene, &["velocity"], dvec3(30.0, 0.0, -500.0)), 200.3);
}

#[test]
fn the_camera_travels_and_sways_without_turning() {
    let camera = format!("{CAMERA}velocity = [300, 0, 0]\nsway = {{ amplitude = [0, 2, 3], period = [1, 3, 5] }}\n");
    assert_picture(&(camera + &emitter("e", "burst = 1; position = [1, 0, -9]; speed = 300; width = 2; length = 5")));
}

#[test]
fn a_travelling_camera_sees_what_one_that_stands_there_does() {
    // It passes beams, trails, impacts and the ground's grid, and has just moved the origin.
    let keys = "rate = 9; position = [44, 0, -12]; spread = 30; target = 't'; trail = {}; impact = {}";
    let world = format!(
        "[ground]\nheight = -3\nspacing = 7\n{}{}",
        target("t", dvec3(52.0, 0.0, -12.0), 2.0),
        emitter("e", keys)
    );
    let standing =
        light(&format!("[camera]\nposition = [50.5, 0, 0]\nlook_at = [50.5, 0, -1]\n{world}"), "--time 1.01");
    light(&format!("{CAMERA}velocity = [50, 0, 0]\n{world}"), "--time 1.01").assert_matches(&standing, 2e-3);
}

#[test]
fn beams_too_far_from_the_camera_are_warned_of_once() {
    let warnings = |camera: &str, keys: &str| {
        let folder = Folder::with(&format!("{camera}{}", emitter("e", &format!("rate = 9; speed = 1; {keys}"))));
        folder.warnings("simulate scene.toml")
    };
    let far = warnings(CAMERA, "position = [900000, 0, 0]");
    assert_mentions(&far, &["emitter \"e\"", "too far from the camera", "float32"]);
    assert_eq!(far.lines().count(), 1);
    let cases = [
        ("velocity = [0, 0, 1e5]", ""),
        ("velocity = [200, 0, 0]", "lifetime = 1000"),
        ("sway = { amplitude = 1e5, period = 16 }", ""),
        ("", "position = [1e5, 0, 0]; speed = [0.1, 100]"),
        ("", "radius = 5e5"),
        ("", "radius = 100; speed = 0.005; lifetime = 20"),
        ("", "lifetime = 1e5"),
    ];
    for (camera, keys) in cases {
        assert_mentions(&warnings(&format!("{CAMERA}{camera}\n"), keys), &["float32"]);
    }
    assert_eq!(warnings(CAMERA, "position = [900, 0, 0]"), "");
    assert_eq!(
        warnings(&format!("{CAMERA}velocity = [0, 0, 900]\n"), "velocity = [0, 0, 900]; inherit = 1; lifetime = 30"),
        ""
    );
    assert_eq!(warnings("[camera]\nposition = [0, 0, 900000]\nlook_at = [0, 0, 0]\n", ""), "");
}

#[test]
fn the_window_follows_the_camera_and_a_click_finds_its_target() {
    let scene = format!("{CAMERA}{}{}", target("t", dvec3(4.0, 0.0, -8.0), 1.0), emitter("e", "lifetime = 100"));
    let travelling = add_to_all(&moved(&scene, FAR_PLACES[1]), &["velocity"], DVec3::X * 700.0);
    let window = Window::small(Folder::with(&travelling), "");
    wait_until(|| window.reading("s") > 1.0);
    window.send("key f");
    window.wait_to_show(&shown(&scene, ""));
    window.click((357, 135));
    wait_until(|| window.reading("beams") == 16.0);
    window.quit();
}
