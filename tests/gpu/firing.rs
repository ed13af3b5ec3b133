//! Patterns, ripples, aim and inherited velocity, against the float64 model.

use crate::against_model::assert_paths;
use crate::support::*;

fn scene(guns: &[&str]) -> String {
    let mark = target("t", dvec3(3.0, 6.0, -25.0), 0.5) + "velocity = [9, 0, 0]\n";
    let guns: String = guns.iter().map(|keys| emitter(keys, keys)).collect();
    format!("{CAMERA}{mark}{guns}")
}

#[test]
fn a_rings_first_beam_and_its_turn_are_as_the_docs_say() {
    let ring = "burst = 4; pattern = 'ring'; spread = 90; speed = 1";
    let guns = [format!("{ring}; direction = [0, 0, -1]"), format!("{ring}; direction = [0, 1, 0]")];
    let beams = simulate(&scene(&[&guns[0], &guns[1]]), "--time 0.1").beams;
    let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
    for (beam, wanted) in beams.iter().zip([x, -y, -x, y, x, -z, -x, z]) {
        assert!(beam.velocity().abs_diff_eq(wanted, 1e-3), "{beam:?}");
    }
}

#[test]
fn rings_fans_and_spirals_leave_where_they_should() {
    let guns = [
        "burst = 7; burst_interval = 0.21; pattern = 'ring'; spread = 35; spin = 100; direction = [1, 2, -3]",
        "burst = 5; burst_interval = 0.3; pattern = 'fan'; spread = 120; spin = -77; direction = [0, -1, 0]",
        "rate = 173; pattern = 'ring'; spread = 20; spin = 900",
        "rate = 20; burst = 1; pattern = 'fan'; spread = 20",
        "burst = 90; burst_spacing = 0.007; pattern = 'ring'; spread = 60; spin = 40",
    ];
    assert_paths(&scene(&guns), 1.0);
}

#[test]
fn ripples_start_stop_and_mingle_in_the_order_of_time() {
    let guns = [
        "burst = 8; burst_spacing = 0.05; burst_interval = 0.5; start = 0.1; stop = 0.85",
        "burst = 9; burst_spacing = 0.1; burst_interval = 0.25; rate = 20; pattern = 'fan'; spread = 40",
        "burst = 60; burst_spacing = 0.003; burst_interval = 0.0713; rate = 411; start = 0.2037; stop = 0.5",
        "burst = 3; start = 0.3",
        "rate = 10; start = 0.35; stop = 0.75",
        "burst = 3; start = 1.5",
    ];
    let guns = guns.map(|keys| format!("{keys}; velocity = [0, 0, 20]"));
    for time in [0.3, 1.0] {
        assert_paths(&scene(&guns.each_ref().map(String::as_str)), time);
    }
}

#[test]
fn aimed_fire_and_inherited_velocity_follow_a_swaying_muzzle() {
    let muzzle =
        "rate = 131; velocity = [0, 3, -4]; sway = { amplitude = [2, 1, 0], period = [0.7, 1.1, 1] }; target = 't'";
    let guns =
        ["aim = true; speed = 90", "inherit = 0.6", "aim = true; inherit = 1; burst = 5; pattern = 'fan'; spread = 9"];
    let guns = guns.map(|keys| format!("{muzzle}; {keys}"));
    assert_paths(&scene(&guns.each_ref().map(String::as_str)), 1.0);
}

#[test]
fn an_emitter_that_aims_needs_no_direction() {
    let gun = emitter("e", "burst = 1; aim = true; target = 't'").replace("direction = [1, 0, 0]\n", "");
    assert!(!gun.contains("direction"));
    let outcome = simulate(&format!("{CAMERA}{}{gun}", target("t", DVec3::Y * 6.0, 1.0)), "--time 1");
    assert!(outcome.hits[0].position().abs_diff_eq(DVec3::Y * 5.0, 1e-4));
}

#[test]
fn a_fan_lies_across_up_and_a_full_circle_has_no_two_beams_alike() {
    let fan = |keys: &str| {
        let scene = CAMERA.to_owned() + &emitter("e", &format!("burst = 12; pattern = 'fan'; up = [0, 0, 3]; {keys}"));
        assert_paths(&scene, 1.0);
        Vec::from_iter(simulate(&scene, "--time 1").beams.iter().map(Row::position))
    };
    for direction in ["[0, -1, 0]", "[0.001, -1, 0]"] {
        let places = fan(&format!("spread = 30; direction = {direction}"));
        assert!(places.iter().all(|it| it.z.abs() < 1e-4) && (places[0].x - places[11].x).abs() > 9.99, "{places:?}");
    }
    let circle = fan("spread = 180");
    (0..12).for_each(|j| assert_near(circle[j].angle_between(circle[(j + 1) % 12]).to_degrees(), 30.0, 1e-4));
    assert_near(
        simulate(
            &(CAMERA.to_owned() + &emitter("e", "burst = 2; pattern = 'fan'; spread = 30; up = [2, 0, 0]")),
            "--time 1",
        )
        .beams[1]
            .position()
            .z,
        5.0,
        1e-4,
    );
}
