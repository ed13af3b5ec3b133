//! Forces, a radius, capsules, bounces and passes: against formulas, and against the float64 model.

use crate::against_model::assert_paths;
use crate::support::*;

fn events(scene: &str, time: f64) -> Vec<Row> {
    simulate(scene, &format!("--time {time} --events events.csv")).folder.csv("events.csv")
}

/// Each of an emitter's events as "kind target".
fn story(rows: &[Row], emitter: &str) -> Vec<String> {
    rows.iter()
        .filter(|it| it.0["emitter"] == emitter)
        .map(|it| format!("{} {}", it.0["kind"], it.0["target"]))
        .collect()
}

fn body(name: &str, group: &str, position: DVec3, shape: &str) -> String {
    format!("[[target]]\nname = '{name}'\ngroup = '{group}'\nposition = {position}\n{}\n", shape.replace("; ", "\n"))
}

#[test]
fn each_force_follows_its_formula_at_any_step_rate() {
    let decay = (-0.7_f64 * 2.0).exp();
    let cases = [
        ("gravity = [0, -9.8, 1]", dvec3(20.0, -19.6, 2.0), dvec3(10.0, -19.6, 2.0)),
        ("thrust = 6", DVec3::X * 32.0, DVec3::X * 22.0),
        ("thrust = -8", DVec3::X * 6.25, DVec3::ZERO),
        ("thrust = -1e-4; gravity = [-9, 0, 0]", DVec3::X * 2.0, DVec3::X * -8.0),
        ("drag = 0.7", DVec3::X * 10.0 * (1.0 - decay) / 0.7, DVec3::X * 10.0 * decay),
        ("drag = 500; gravity = [0, -100, 0]", dvec3(0.02, -0.3996, 0.0), DVec3::Y * -0.2),
        ("thrust = 50; speed_limits = [0, 4]", DVec3::X * 8.0, DVec3::X * 4.0),
        ("thrust = -900; speed_limits = [12, 99]", DVec3::X * 24.0, DVec3::X * 12.0),
        ("speed = 0; thrust = 5; speed_limits = [1, 2]", DVec3::ZERO, DVec3::ZERO),
    ];
    let guns = cases.iter().map(|(keys, ..)| emitter(keys, &format!("burst = 1; lifetime = 9; {keys}")));
    let scene = CAMERA.to_owned() + &String::from_iter(guns);
    for rate in [1, 7, 240] {
        let outcome = simulate(&format!("step_rate = {rate}\n{scene}"), "--time 2");
        for (row, (_, position, velocity)) in outcome.beams.iter().zip(cases) {
            assert!(
                row.position().abs_diff_eq(position, 1e-3) && row.velocity().abs_diff_eq(velocity, 1e-3),
                "{rate}: {row:?}"
            );
        }
    }
}

#[test]
fn forces_act_with_every_law_and_intercept_still_hits() {
    let forces = "gravity = [2, -30, 0]; thrust = 15; drag = 0.8";
    let gun = |law: &str, keys: &str| {
        let fire = "rate = 7; direction = [1, 1.2, 0.4]; speed = 20; lifetime = 2.013; target = 't'";
        emitter(&format!("{law} {keys}"), &format!("{fire}; homing.law = '{law}'; {keys}"))
    };
    let weaving =
        |radius| target("t", dvec3(0.0, 4.0, -25.0), radius) + "sway = { amplitude = [8, 2, 8], period = [7, 3, 7] }\n";
    let limited = format!("{forces}; speed_limits = [15, 24]");
    let guns = LAWS.iter().flat_map(|law| [gun(law, forces), gun(law, &limited)]);
    assert_paths(&format!("{CAMERA}{}{}", weaving(0.5), String::from_iter(guns)), 2.5);

    let guns = gun("intercept", &format!("{forces}; spread = 180; rate = 500; stop = 1"))
        + &gun("intercept", "thrust = -900; stop = 1");
    for rate in [5, 60] {
        let counts = simulate(&format!("step_rate = {rate}\n{CAMERA}{}{guns}", weaving(0.002)), "--time 3.2").counts;
        assert!(counts.iter().all(|it| it.hit == it.fired && it.fired > 0), "{counts:?}");
    }
}

#[test]
fn balls_hit_bounce_and_pass_among_every_shape_as_the_model_does() {
    for seed in 0..3 {
        let mut dice = Dice::new(seed);
        let mut scene = format!("{CAMERA}[ground]\nheight = -9\n");
        for n in 0..24 {
            let radius = dice.between(1.0, 2.0);
            let shapes = [
                format!("radius = {radius}"),
                format!("radius = {radius}; height = 7"),
                format!("size = {}", dice.vector(5.0).abs() + 0.02),
            ];
            let shape = format!("{}; velocity = {}", shapes[n % 3], dice.vector(2.0));
            // They are apart, for a beam that is caught between two goes where rounding takes it.
            let place = dvec3((n % 4) as f64 - 1.5, (n / 4 % 2) as f64, (n / 8) as f64 - 1.0) * 11.0 + dice.vector(1.0);
            scene += &body(&n.to_string(), ["a", "b"][n / 3 % 2], place, &shape);
        }
        for (index, keys) in [
            "hit_radius = 0.8; collides = ['a', 'b', 'ground']",
            "collides = ['a', 'b']",
            "hit_radius = 0.5; bounces_off = ['a', 'ground']; bounces = 2; passes = 'b'; target = ['0', '3']",
            "bounces_off = ['a', 'b', 'ground']; bounces = 1; restitution = 0.6; gravity = [0, -9.8, 0]; drag = 0.2",
            "hit_radius = 9; passes = ['a', 'b', 'ground']; collides = 'a'; speed = 90",
        ]
        .iter()
        .enumerate()
        {
            let fire = format!(
                "position = [0, 5.5, 0]; direction = {}; pattern = 'ring'; spread = 80; spin = 170",
                dice.vector(1.0)
            );
            scene += &emitter(
                &index.to_string(),
                &format!("{fire}; burst = 17; burst_interval = 0.113; speed = 25; lifetime = 0.9; {keys}"),
            );
        }
        assert_paths(&scene, 1.0);
        let rows = events(&scene, 1.0);
        assert!(
            ["hit", "bounce", "pass", "expire"].iter().all(|kind| rows
                .iter()
                .filter(|it| it.0["kind"] == *kind)
                .count()
                > 8)
        );
    }
}

#[test]
fn a_ball_rounds_the_edges_and_corners_of_a_box() {
    let gun = |name: &str, y: f64, z: f64| {
        emitter(name, &format!("burst = 1; position = [0, {y}, {z}]; hit_radius = 2; collides = 'a'"))
    };
    let guns = gun("face", 2.9, 0.0) + &gun("corner", 2.4, 2.4) + &gun("past", 2.5, 2.5);
    let rows = events(&format!("{CAMERA}{}{guns}", body("box", "a", DVec3::X * 10.0, "size = [2, 2, 2]")), 2.0);
    assert_eq!(["face", "corner", "past"].map(|name| story(&rows, name)), [["hit box"], ["hit box"], ["expire "]]);
    for (row, squared) in rows.iter().zip([1.9 * 1.9, 2.0 * 1.4 * 1.4]) {
        assert_near(row.number("x"), 9.0 - f64::sqrt(4.0 - squared), 1e-5);
    }
}

/// The numbers are round, so that each entry ties with the end of a step.
#[test]
fn each_entry_is_one_event_however_long_it_stays_and_however_many_it_crosses() {
    let shapes = ["size = [2, 2, 2]", "radius = 1", "radius = 1; height = 4"];
    let row =
        String::from_iter((0..12).map(|n| body(&n.to_string(), "a", DVec3::X * (4.0 + 2.0 * n as f64), shapes[n % 3])));
    let guns = [(6, 0), (30, 0), (60, 1), (6, 9), (60, 9), (9000, 0)].map(|(speed, radius)| {
        let keys = format!("burst = 1; position = [-9, 0, 0]; speed = {speed}; lifetime = 7; hit_radius = {radius}; passes = 'a'; target = '5'");
        (format!("{speed} {radius}"), keys)
    });
    let scene = format!("{CAMERA}{row}{}", String::from_iter(guns.iter().map(|(name, keys)| emitter(name, keys))));
    for rate in [1, 60] {
        let rows = events(&format!("step_rate = {rate}\n{scene}"), 6.0);
        for (name, _) in &guns {
            assert_eq!(story(&rows, name), Vec::from_iter((0..12).map(|n| format!("pass {n}"))), "{name} at {rate}");
        }
    }
}

#[test]
fn a_birth_inside_a_target_that_appears_and_a_return_are_entries() {
    let cloud = |name: &str, keys: &str| body(name, "a", DVec3::ZERO, &format!("radius = 3; {keys}"));
    let scene = format!("{CAMERA}{}{}", cloud("always", ""), cloud("late", "start = 0.1"));
    let rows = events(&(scene + &emitter("e", "burst = 1; gravity = [-10, 0, 0]; lifetime = 2.2; passes = 'a'")), 3.0);
    assert_eq!(story(&rows, "e"), ["pass always", "pass late", "pass always", "pass late", "expire "]);
}

#[test]
fn a_fast_beam_bounces_many_times_in_a_step_between_thin_walls_and_then_hits() {
    let walls = [-1.0, 1.0].map(|x| body(&x.to_string(), "a", DVec3::X * x * 1.01, "size = [0.02, 99, 99]")).concat();
    let gun = emitter("e", "burst = 1; speed = 900; direction = [1, 0.01, 0]; bounces_off = 'a'; bounces = 100");
    let rows = events(&format!("{CAMERA}{walls}{gun}"), 1.0);
    assert_eq!(rows.len(), 101);
    for (nth, row) in rows.iter().enumerate() {
        assert_eq!(row.0["kind"], if nth < 100 { "bounce" } else { "hit" });
        let wanted = dvec3(if nth % 2 == 0 { 1.0 } else { -1.0 }, 0.01 + 0.02 * nth as f64, 0.0);
        assert!(row.position().abs_diff_eq(wanted, 1e-4), "{row:?}");
    }
}

#[test]
fn a_ball_keeps_its_height_or_settles_and_slides_over_seams() {
    let tiles = String::from_iter(
        (0..20).map(|n| body(&n.to_string(), "a", dvec3(f64::from(n), -0.5, 0.0), "size = [1, 1, 9]")),
    );
    let gun = |name: &str, keys: &str| {
        let fall = "position = [0, 1.225, 0]; speed = 3; lifetime = 9; gravity = [0, -9.8, 0]; bounces_off = 'a'; bounces = 9999";
        emitter(name, &format!("burst = 1; {fall}; {keys}"))
    };
    let guns = gun("lively", "")
        + &gun("dull", "restitution = 0.4; burst = 50; burst_spacing = 1e-4")
        + &gun("dead", "restitution = 0; hit_radius = 0.2");
    // It falls for half a second, so it is at the top after each whole one.
    for row in simulate(&format!("{CAMERA}{tiles}{guns}"), "--time 5").beams {
        let height =
            [("lively", 1.225), ("dull", 0.0), ("dead", 0.2)].iter().find(|it| it.0 == row.0["emitter"]).unwrap().1;
        assert!(row.position().abs_diff_eq(dvec3(3.0 * row.number("age"), height, 0.0), 0.02), "{row:?}");
    }
}

#[test]
fn between_two_steps_a_bouncing_beam_and_its_trail_stay_on_their_path() {
    let wall = body("wall", "a", dvec3(3.5, 0.0, -12.0), "size = [1, 99, 99]; visible = false");
    let keys =
        "burst = 1; position = [-4, -4, -12]; direction = [1, 0.5, 0]; length = 1; bounces_off = 'a'; bounces = 1";
    let trail = "trail = { duration = 2, width = 0.3, width_over_length = [1], color_over_length = [[1, 1, 1]] }";
    let scene = format!("{CAMERA}{wall}{}", emitter("e", &format!("{keys}; {trail}")));
    for time in ["0.6", "0.9", "1.4"] {
        let [slow, fast] =
            [2, 200].map(|rate| light(&format!("step_rate = {rate}\n{scene}"), &format!("--time {time}")));
        slow.assert_matches(&fast, 0.02);
        // It meets the wall 7 m on.
        let lit = |x: f64, y: f64| {
            slow.at((WIDTH as f64 / 2.0 + x / 12.0 / PIXEL) as usize, (HEIGHT as f64 / 2.0 - y / 12.0 / PIXEL) as usize)
                .x
                > 0.02
        };
        assert!(lit(2.9, -0.5) == (time != "0.6") && !lit(2.2, -0.5), "{time}");
    }
}

#[test]
fn a_capsule_is_drawn_as_the_spheres_that_make_it() {
    let (centre, sky) = (dvec3(1.0, -3.0, -9.0), "[sky]\nzenith = [0, 9, 0]\nhorizon = [0, 9, 0]\n");
    let picture =
        light(&format!("{CAMERA}{sky}{}", body("c", "a", centre, "radius = 1; height = 5; color = [1, 0, 0]")), "");
    let is_on =
        |ray: DVec3| (-30..=30).any(|n| depth_of_sphere(ray, centre + DVec3::Y * f64::from(n) / 20.0, 1.0).is_finite());
    let wanted = Picture::trace(|ray| DVec3::splat(f64::from(u8::from(is_on(ray))))).count(|pixel| pixel.x > 0.5);
    assert_near(picture.count(|pixel| pixel.x > 0.0) as f64, wanted as f64, 0.02);
}
