//! Whole scenes against the float64 model: every beam's fate and path, or every pixel.

use crate::model::{Event, Fate, Flight, Scene};
use crate::support::*;

/// In metres and seconds. Late steering divides by a small time, so velocities get ten times this.
const TOLERANCE: f64 = 2e-3;

#[track_caller]
pub fn assert_paths(text: &str, time: f64) {
    let scene = Scene::parse(text).unwrap();
    let (flights, outcome) = (scene.simulate(time), simulate(text, &format!("--time {time} --events events.csv")));
    assert!(!flights.is_empty());
    assert_events(&flights, &outcome.folder.csv("events.csv"));

    for (index, emitter) in scene.emitters.iter().enumerate() {
        let count = |fate| flights.iter().filter(|it| it.fate == fate && it.emitter.name == emitter.name).count();
        let [alive, hit, expired] = [Fate::Alive, Fate::Hit, Fate::Expired].map(count);
        let wanted = Counts { fired: alive + hit + expired, alive, hit, expired, dropped: 0 };
        assert_eq!(outcome.counts[index], wanted, "{} at {time} s", emitter.name);
    }

    let by_name = |rows: &[Row]| -> std::collections::HashMap<_, _> {
        rows.iter()
            .enumerate()
            .map(|(index, it)| ((it.0["emitter"].clone(), it.number("id") as usize), index))
            .collect()
    };
    let (alive, hit) = (by_name(&outcome.beams), by_name(&outcome.hits));
    for Flight { emitter, id, struck, fate, birth, age, position, velocity, .. } in flights {
        let name = (emitter.name.clone(), id);
        let (row, errors) = match fate {
            Fate::Expired => continue,
            Fate::Alive => {
                let row = &outcome.beams[alive[&name]];
                (row, [row.number("age") - age, (row.velocity() - velocity).abs().max_element() / 10.0])
            }
            Fate::Hit => {
                let row = &outcome.hits[hit[&name]];
                assert_eq!(row.0["target"], struck, "{row:?}");
                (row, [row.number("time") - (birth + age), 0.0])
            }
        };
        assert!(
            row.position().abs_diff_eq(position, TOLERANCE) && errors.iter().all(|error| error.abs() <= TOLERANCE),
            "at {time} s: {row:?}, not at {position} with the velocity {velocity}, born at {birth} and {age} old"
        );
    }
}

#[track_caller]
fn assert_events(flights: &[Flight], rows: &[Row]) {
    assert!(rows.is_sorted_by(|a, b| a.number("time") <= b.number("time")));
    let name = |row: &&Row| {
        (row.0["emitter"].clone(), row.number("id") as usize, row.0["kind"].clone(), row.0["target"].clone())
    };
    let mut got = Vec::from_iter(rows);
    got.sort_by_key(name);
    let events = flights.iter().flat_map(|beam| beam.events.iter().map(move |it| (beam, it)));
    let mut wanted = Vec::from_iter(
        events.map(|(beam, it)| ((beam.emitter.name.clone(), beam.id, it.kind.to_owned(), it.target.to_owned()), it)),
    );
    wanted.sort_by(|a, b| a.0.cmp(&b.0));
    for (row, (wanted_name, event)) in got.iter().zip(&wanted) {
        let Event { time, position, .. } = **event;
        let is_near = row.position().abs_diff_eq(position, TOLERANCE) && (row.number("time") - time).abs() <= TOLERANCE;
        assert!(name(row) == *wanted_name && is_near, "{row:?} is not {wanted_name:?}: {event:?}");
    }
    assert_eq!(got.len(), wanted.len());
}

#[track_caller]
pub fn assert_picture(text: &str) {
    light(text, "").assert_matches(&Scene::parse(text).unwrap().render(1.0), 0.01);
}

#[test]
fn every_law_chases_a_weaving_target() {
    for time in [0.5, 1.5, 3.0] {
        assert_paths(include_str!("model/scenes/laws.toml"), time);
    }
}

#[test]
fn volleys_that_tie_with_a_step_are_born_and_end_on_time() {
    for time in [1.0, 2.3] {
        assert_paths(include_str!("model/scenes/volleys.toml"), time);
    }
}

#[test]
fn each_setting_of_a_law_changes_the_path_as_it_should() {
    let settings = [
        ("acceleration", "arrival = 0.5"),
        ("acceleration", "intensity = 1.7"),
        ("acceleration", "max_acceleration = 12"),
        // The cap comes before the factor.
        ("acceleration", "max_acceleration = 12, intensity = 1.7"),
        ("add-vector", "strength = 140"),
        ("intercept", "arrival = 0.5"),
        ("intercept", "max_acceleration = 12"),
    ];
    let weaving = target("t", dvec3(0.0, 4.0, -25.0), 0.5) + "sway = { amplitude = [8, 2, 8], period = [7, 3, 7] }\n";
    let gun = |law: &str, setting: &str| {
        let keys = "rate = 7; direction = [1, 1.2, 0.4]; speed = 20; lifetime = 2.013; target = 't'";
        emitter(&format!("{law} {setting}"), &format!("{keys}; homing = {{ law = '{law}', {setting} }}"))
    };
    let mut scene = format!("{CAMERA}{weaving}");
    for (law, setting) in settings {
        let [changed, plain] = [setting, "delay = 0"].map(|setting| {
            Scene::parse(&format!("{CAMERA}{weaving}{}", gun(law, setting))).unwrap().simulate(0.5)[0].position
        });
        assert!(changed.distance(plain) > 50.0 * TOLERANCE, "{setting} makes too little difference to test");
        scene += &gun(law, setting);
    }
    for time in [0.5, 3.0] {
        assert_paths(&scene, time);
    }
}

/// Each has a muzzle of its own, so that a beam from the wrong launch is in the wrong place.
fn battery(emitters: u32, keys: &str) -> String {
    let gun = |index: u32| {
        let place = format!("position = [{}, {}, 0]; velocity = [0, 0, 30]", index % 16, index / 16);
        emitter(&index.to_string(), &format!("{place}; speed = 30; {keys}"))
    };
    CAMERA.to_owned() + &(0..emitters).map(gun).collect::<String>()
}

#[test]
fn each_of_256_emitters_fires_in_one_step() {
    assert_paths(&battery(256, "burst = 2; rate = 70"), 0.1);
}

#[test]
fn a_step_holds_hundreds_of_bursts_between_the_beams_of_streams() {
    // About 18 bursts and 18 runs of the stream for each emitter and step.
    assert_paths(&battery(12, "burst = 3; burst_interval = 0.00091; rate = 1730"), 0.1);
}

#[test]
fn beams_from_every_angle_look_right() {
    assert_picture(include_str!("model/scenes/angles.toml"));
}

#[test]
fn beams_around_and_behind_the_camera_look_right() {
    assert_picture(include_str!("model/scenes/passing.toml"));
}

#[test]
fn beams_that_skim_the_eye_look_right() {
    assert_picture(include_str!("model/scenes/skim.toml"));
}

#[test]
fn the_model_refuses_keys_that_it_does_not_cover() {
    let parses = |top: &str, keys: &str| Scene::parse(&format!("{top}\n{CAMERA}{}", emitter("e", keys))).is_ok();
    assert!(parses("", "homing = { law = 'rotation' }") && !parses("capacity = 5", ""));
    for keys in ["spread = 5", "speed = [1, 2]", "trail = {}", "homing = { law = 'rotation', arrival = 1 }"] {
        assert!(!parses("", keys), "{keys}");
    }
}
