//! Tips, curves, focus, boxes, and the light that beams throw on solids.

use crate::against_model::assert_picture;
use crate::support::*;

#[test]
fn a_tip_grows_out_of_the_muzzle_and_runs_into_what_it_hits() {
    let walls = "[[target]]\nname = 'w'\nposition = [4, 0, -12]\nsize = [1, 30, 30]\nvisible = false\n";
    let gun = |(y, start): (f64, f64)| {
        let keys = format!("burst = 1; position = [-4, {y}, -12]; start = {start}; length = 5; width = 1");
        emitter(&y.to_string(), &format!("{keys}; anchor = 'tip'; target = 'w'"))
    };
    // Growing, whole, and half run in.
    let scene = format!("{CAMERA}{walls}{}", [(3.0, 0.8), (0.0, 0.35), (-3.0, 0.0)].map(gun).concat());
    assert_picture(&scene);
    assert_eq!(light(&scene, "--time 2.1").total(), 0.0);
}

#[test]
fn a_beam_runs_in_with_its_own_technique() {
    let scene = |keys: &str| {
        let gun = emitter(
            "e",
            &format!(
                "burst = 1; direction = [0, 0, -1]; position = [0, 0, -2]; length = 5; anchor = 'tip'; target = 't'; {keys}"
            ),
        );
        format!("{CAMERA}{}visible = false\n{gun}", target("t", dvec3(0.0, 0.0, -11.0), 1.0))
    };
    assert!(light(&scene(""), "").peak() > 0.5);
    assert!(light(&scene("technique = 'stretched'"), "").total() < 1e-3);
}

#[test]
fn colour_and_width_follow_their_curves_over_a_life() {
    let curves = "color_over_life = [[1, 0, 0], [0, 2, 0], [0, 0.5, 3]]; width_over_life = [1, 3, 1, 1, 1, 1, 1, 4]";
    assert_picture(&format!(
        "{CAMERA}{}",
        emitter("e", &format!("rate = 9; position = [-8, 0, -12]; speed = 16; lifetime = 1.05; {curves}"))
    ));
}

fn trail(keys: &str) -> Picture {
    let gun = format!(
        "burst = 1; position = [-5, 0, -10]; color = [0, 0, 0]; trail = {{ duration = 1, width = 1, color = [1, 1, 1], {keys} }}"
    );
    light(&format!("{CAMERA}{}", emitter("e", &gun)), "")
}

#[test]
fn colour_and_width_follow_their_curves_along_a_trail() {
    let picture = trail("color_over_length = [[2, 0, 0], [0, 2, 0], [0, 0, 2]], width_over_length = [1, 1, 3]");
    for (x, mixed) in [(2.5, dvec3(1.0, 1.0, 0.0)), (-2.5, dvec3(0.0, 1.0, 1.0))] {
        let color = picture.toward(dvec3(x, 0.0, -10.0));
        assert!(color.normalize().abs_diff_eq(mixed.normalize(), 0.05), "{color}");
        assert_near(color.element_sum(), 2.0, 0.1);
    }
    // There it is 1 m wide, and 2 m.
    let is_lit_at = |x: f64, y: f64| is_lit(picture.toward(dvec3(x, y, -10.0)));
    assert!(is_lit_at(2.5, 0.42) && !is_lit_at(2.5, 0.58) && is_lit_at(-2.5, 0.9) && !is_lit_at(-2.5, 1.1));
}

#[test]
fn a_trails_core_is_a_narrow_line_without_seams() {
    let [plain, cored] =
        [0, 10].map(|core| trail(&format!("core = {core}, color_over_length = [[1, 1, 1]], width_over_length = [2]")));
    let added = |x: f64, y: f64| (cored.toward(dvec3(x, y, -10.0)) - plain.toward(dvec3(x, y, -10.0))).x;
    assert!((8.5..10.0).contains(&added(0.0, 0.0)) && (0.1..0.5).contains(&added(0.0, 0.5)), "{}", added(0.0, 0.0));
    (-60..60).for_each(|n| assert_near(added(0.05 * f64::from(n), 0.0), added(0.0, 0.0), 0.01));
}

#[test]
fn a_trail_in_a_tight_turn_is_round() {
    // At 10 steps a second it turns by 36° in each, so its points are the corners of a decagon.
    let far = target("t", dvec3(-1e4, -1.0, -5.0), 0.1) + "visible = false\n";
    let keys =
        "burst = 1; start = 0.099; position = [0, -1.5, -5]; direction = [1, 0.01, 0]; color = [0, 0, 0]; target = 't'";
    let trail =
        "trail = { duration = 9, width = 0.08, color = [1, 1, 1] }; homing = { law = 'rotation', turn_rate = 360 }";
    let scene = format!("step_rate = 10\n{CAMERA}{far}{}", emitter("e", &format!("{keys}; {trail}")));
    let [a, b, c] = [0.2, 0.3, 0.4].map(|time| simulate(&scene, &format!("--time {time}")).beams[0].position());
    let (picture, inward) = (light(&scene, "--time 0.5"), (c - a).reject_from(b - a).normalize());
    let bulge = 0.5 * 9_f64.to_radians().tan();
    assert!(picture.toward(a.midpoint(b) - inward * bulge).x > 0.5);
    assert_eq!(picture.toward(a.midpoint(b)).x, 0.0);
}

#[test]
fn focus_raises_a_beams_middle_and_keeps_its_light() {
    for (technique, depth, options) in
        [("exact", 6.0, ""), ("classic", 6.0, ""), ("exact", 60.0, ""), ("exact", 170.0, "--small-beams compute")]
    {
        let scene = Beam::turned(dvec3(0.3, 0.2, -depth), 70.0).scene(technique);
        let [even, focused] = ["", "material.focus = 20\n"].map(|key| light(&format!("{key}{scene}"), options));
        assert_near(focused.total(), even.total(), 0.04);
        assert!(depth > 6.0 || focused.peak() > 10.0 * even.peak());
    }
}

#[test]
fn a_box_covers_its_outline_and_hides_beams() {
    let cube = "[[target]]\nname = 'b'\nposition = [3, 0, -10]\nsize = [2, 4, 2]\n";
    for camera in [CAMERA.to_owned(), format!("{CAMERA}height = {}\n", 18.0 * 30_f64.to_radians().tan())] {
        let picture = light(&format!("{camera}{cube}"), "");
        let is_covered = |x: f64, y: f64| picture.toward(dvec3(x, y, -9.0)).length() > 0.0;
        assert!(is_covered(3.9, 1.9) && is_covered(2.1, -1.9) && !is_covered(4.1, 0.0) && !is_covered(3.0, 2.1));
        // Only in perspective does its left side show.
        assert_eq!(is_covered(1.8, 0.0), camera == CAMERA);

        let beam =
            |z: f64| Beam { centre: dvec3(3.2, 0.0, z), axis: DVec3::Y, width: 0.5, length: 1.0 }.emitter("e", "");
        let [behind, before] =
            [-11.5, -8.0].map(|z| light(&format!("{camera}{cube}{}", beam(z)), "").total() - picture.total());
        assert!(behind.abs() < 1e-3 && before > 10.0, "{behind} and {before}");
    }
}

#[test]
fn sparks_leave_along_the_normal() {
    // The beam comes in at a slant, and the wall faces −X.
    let wall = "[[target]]\nname = 'w'\nposition = [1, 0, -10]\nsize = [2, 30, 30]\nvisible = false\n";
    let keys = "burst = 1; position = [-3, -4, -10]; direction = [3, 4, 0]; color = [0, 0, 0]; collides = 'targets'";
    let gun = emitter("e", &format!("{keys}; impact = {{ flash = 0, sparks = 250, speed = 25, color = [1, 1, 1] }}"));
    let picture = light(&format!("{CAMERA}{wall}{gun}"), "--time 0.65");
    let sum = |xs: std::ops::Range<usize>, ys: std::ops::Range<usize>| -> f64 {
        xs.flat_map(|x| ys.clone().map(move |y| (x, y))).map(|(x, y)| picture.at(x, y).x).sum()
    };
    assert_eq!(sum(WIDTH / 2 + 2..WIDTH, 0..HEIGHT), 0.0);
    assert!((0.3..0.7).contains(&(sum(0..WIDTH, 0..HEIGHT / 2) / sum(0..WIDTH, 0..HEIGHT))));
}

#[test]
fn beams_and_impacts_light_solids_only_when_asked() {
    let solids = format!("{CAMERA}[ground]\nheight = -3\n{}", target("t", dvec3(0.0, 2.0, -12.0), 1.0));
    let unseen = target("mark", dvec3(-3.0, -1.0, -10.0), 0.1) + "visible = false\n";
    let [ground, ball, far] = [dvec3(-3.0, -3.0, -10.0), dvec3(-0.45, 1.55, -11.25), dvec3(7.0, -3.0, -10.0)];
    let glow = |keys: &str| {
        let gun = emitter(
            "e",
            &format!("burst = 1; speed = 1; position = [-4, -1, -10]; length = 0.5; color = [5, 0, 0]; {keys}"),
        );
        let picture = light(&format!("{solids}{unseen}{gun}"), "");
        [ground, ball, far].map(|place| picture.toward(place))
    };
    let dark = glow("");
    for keys in ["light = 20", "target = 'mark'; impact = { sparks = 0, flash = 0.1, light = 30 }"] {
        let lit = glow(keys);
        let [ground, ball, far] = [0, 1, 2].map(|index| lit[index] - dark[index]);
        assert!(ground.x > 0.1 && ball.x > 0.02 && far.x < 0.05 * ground.x, "{keys}: {ground}, {ball}, {far}");
        assert!(ground.y.abs() < 1e-6, "the light is red");
    }
}

#[test]
fn the_brightest_beam_keeps_its_light_among_thousands() {
    let bright = emitter("bright", "burst = 1; speed = 0; position = [0, -1, -10]; color = [50, 0, 0]; light = 2");
    let crowd =
        emitter("crowd", "burst = 20000; spread = 180; position = [0, 30, -10]; color = [0, 0.001, 0]; light = 2");
    let [alone, among] = [bright.clone(), crowd + &bright].map(|guns| {
        light(&format!("{CAMERA}[ground]\nheight = -3\nlines = [0, 0, 0]\n{guns}"), "").toward(dvec3(0.0, -3.0, -10.0))
    });
    assert!(alone.x > 0.2);
    assert_near(among.x, alone.x, 1e-3);
}
