//! Targets that come and go, and what their beams do about it.

use crate::against_model::assert_paths;
use crate::support::*;

/// `first` stops at this time. Of the rest, the nearest is in another group, and the next comes too late.
fn targets(stop: f64) -> String {
    let first = target("first", dvec3(30.0, 0.0, -10.0), 0.5) + &format!("velocity = [0, 3, 0]\nstop = {stop}\n");
    let stranger = target("stranger", dvec3(28.0, 8.0, -10.0), 0.5) + "group = 'others'\n";
    let late = target("late", dvec3(28.0, 9.0, -8.0), 0.5) + &format!("start = {}\n", stop + 0.1);
    let far = target("far", dvec3(60.0, -20.0, -40.0), 0.5);
    let near = target("near", dvec3(34.0, 14.0, 2.0), 0.5) + "velocity = [-2, 0, 1]\n";
    format!("{CAMERA}{first}{stranger}{late}{far}{near}")
}

fn gun(law: &str, lost: &str, keys: &str) -> String {
    let homing = format!("homing = {{ law = '{law}', lost = '{lost}' }}");
    emitter(&format!("{law} {lost}"), &format!("direction = [1, 1, 0]; speed = 25; target = 'first'; {homing}; {keys}"))
}

#[test]
fn each_law_coasts_seeks_the_last_place_or_takes_the_nearest() {
    let each = |law: &str| {
        ["straight", "last-place", "nearest"].map(|lost| gun(law, lost, "rate = 7; lifetime = 2.513")).concat()
    };
    for time in [1.2, 3.0] {
        assert_paths(&(targets(0.9) + &LAWS.map(each).concat()), time);
    }
}

#[test]
fn beams_wait_for_a_target_that_has_yet_to_come() {
    let only = target("first", dvec3(30.0, 0.0, -10.0), 0.5) + "start = 0.6\n";
    let guns = ["straight", "last-place", "nearest"].map(|lost| gun("intercept", lost, "burst = 1")).concat();
    let scene = format!("{CAMERA}{only}{guns}");
    assert!(simulate(&scene, "--time 0.6").beams.iter().all(|beam| beam.velocity().z == 0.0));
    assert_eq!(simulate(&scene, "--time 2").hits.len(), 3);
    assert_paths(&scene, 2.0);
}

#[test]
fn a_beam_that_loses_its_target_just_before_arriving_takes_the_next_without_a_jump() {
    for (lifetime, arrival, hits) in [(4.0, 0.45, true), (2.0, 0.9, true), (1.8, 1.0, false)] {
        let gun = gun(
            "intercept",
            "nearest",
            &format!(
                "burst = 1; lifetime = {lifetime}; homing = {{ law = 'intercept', lost = 'nearest', arrival = {arrival} }}"
            ),
        );
        let scene = targets(1.72) + &gun;
        let model = crate::model::Scene::parse(&scene).unwrap();
        let top_speed =
            (100..240).map(|step| model.simulate(f64::from(step) / 60.0)[0].velocity.length()).fold(0.0, f64::max);
        // A jump would take it 15 m in a step, which is 900 m/s.
        assert!(top_speed < if lifetime == 2.0 { 110.0 } else { 30.0 }, "{top_speed}");
        assert_eq!(simulate(&scene, "--time 4").hits.iter().any(|hit| hit.0["target"] == "near"), hits);
        assert_paths(&scene, 4.0);
    }
}

#[test]
fn a_target_is_drawn_only_while_it_exists() {
    let scene = format!("{CAMERA}{}start = 0.5\nstop = 1\n", target("t", dvec3(0.0, 0.0, -5.0), 1.0));
    assert_eq!(
        [0.49, 0.5, 0.99, 1.0].map(|time| light(&scene, &format!("--time {time}")).total() > 0.0),
        [false, true, true, false]
    );
}

#[test]
fn a_late_start_keeps_the_last_place() {
    let scene = targets(0.9) + &gun("rotation", "last-place", "burst = 1; start = 3");
    let [whole, late] =
        ["--time 3.5", "--start 2 --time 1.5"].map(|options| simulate(&scene, options).beams[0].position());
    assert!(whole.z < -1.0 && late.abs_diff_eq(whole, 1e-3), "{late}, not {whole}");
}

#[test]
fn intercept_does_not_jump_when_it_starts_to_steer_late() {
    // It is due at 4.5 s, and far from its target.
    let cases = [(4.4, 0.0, "straight"), (4.7, 0.0, "last-place"), (0.0, 4.4, "straight"), (0.0, 4.6, "nearest")];
    for (start, delay, lost) in cases {
        let homing = format!("homing = {{ law = 'intercept', delay = {delay}, lost = '{lost}' }}");
        let late = target("t", DVec3::Z * 200.0, 1.0) + &format!("start = {start}\n");
        let scene =
            format!("{CAMERA}{late}{}", emitter("e", &format!("burst = 1; lifetime = 5; target = 't'; {homing}")));
        assert!(simulate(&scene, "--time 4.8").beams[0].velocity().length() < 11.0);
        assert_paths(&scene, 4.8);
    }
}

#[test]
fn intercept_arrives_within_its_lifetime_however_far_it_is_and_after_a_delay() {
    let keys = "rate = 997; stop = 1; spread = 60; lifetime = 1; target = 't'";
    let guns = [0.0, 0.9].map(|delay| {
        emitter(&delay.to_string(), &format!("{keys}; homing = {{ law = 'intercept', arrival = 1, delay = {delay} }}"))
    });
    let weaving = target("t", DVec3::Z * -100.0, 0.01) + "sway = { amplitude = 5, period = 2 }\n";
    let hits = simulate(&format!("{CAMERA}{weaving}{}", guns.concat()), "--time 3").hits;
    assert_eq!(hits.len(), 2 * 997);
    assert!(hits.iter().all(|hit| (0.99..=1.0 + 1e-6).contains(&(hit.number("time") - hit.number("id") / 997.0))));
}

#[test]
fn each_beam_takes_the_nearest_of_its_group_among_hundreds() {
    let mut dice = Dice::new(1);
    let body = |n: u32| {
        let (place, velocity) = (dice.vector(if n.is_multiple_of(50) { 5e3 } else { 40.0 }), dice.vector(9.0));
        let (radius, group) =
            (if n.is_multiple_of(97) { 9.0 } else { 0.3 }, if n.is_multiple_of(3) { "others" } else { "targets" });
        target(&n.to_string(), place, radius) + &format!("velocity = {velocity}\ngroup = '{group}'\n")
    };
    let ring = "rate = 170; stop = 1; pattern = 'ring'; spread = 70; spin = 4000; speed = 90; lifetime = 1.5";
    let gun = gun(
        "intercept",
        "nearest",
        &format!("{ring}; sway = {{ amplitude = [30, 30, 30], period = [0.3, 0.7, 0.5] }}"),
    );
    assert_paths(&(targets(0.7) + &(0..600).map(body).collect::<String>() + &gun), 3.0);
}
