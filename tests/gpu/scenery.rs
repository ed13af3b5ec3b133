//! Targets, sky, ground, bloom and the tone curve.

use crate::support::*;

fn ball(keys: &str) -> String {
    format!("{CAMERA}{}", emitter("e", &format!("burst = 1; speed = 0; position = [0, 0, -10]; {keys}")))
}

#[test]
fn a_scene_that_names_nothing_is_black() {
    assert_eq!(shown(CAMERA, "").total(), 0.0);
    assert_eq!(shown(&ball(""), "--time 0").total(), 0.0);
}

#[test]
fn a_target_is_a_lit_sphere_that_hides_what_is_behind_it() {
    let centre = dvec3(0.3, 0.2, -6.0);
    let sphere = target("t", centre, 1.5);
    let alone = light(&format!("{CAMERA}{sphere}"), "");
    assert!(alone.overlap(&Picture::trace(|ray| f64::from(depth_of_sphere(ray, centre, 1.5).is_finite()))) > 0.98);
    assert!(alone.toward(centre + dvec3(-0.6, 0.9, 1.0)).x > 3.0 * alone.toward(centre + dvec3(0.4, -0.9, 1.1)).x);
    for technique in TECHNIQUES {
        assert!(light(&(ball("") + &sphere), &format!("--technique {technique}")) == alone, "{technique}");
    }
    assert!(light(&(ball("") + &sphere + "visible = false"), "") == light(&ball(""), ""));
}

#[test]
fn the_sky_runs_from_horizon_to_zenith_and_the_ground_hides_beams() {
    let sky = light(&format!("{CAMERA}[sky]\nzenith = [0, 0, 1]\nhorizon = [1, 0, 0]"), "");
    assert!(sky.at(240, 134).x > 0.9 && sky.at(240, 0).z > 0.9);
    for keys in ["stars = 1", "mountains = 10"] {
        let picture = light(&format!("{CAMERA}[sky]\nzenith = [0, 0, 1]\nhorizon = [1, 0, 0]\n{keys}"), "");
        assert!(picture.minus(&sky).count(|change| change.abs().max_element() > 0.1) > 20, "{keys}");
    }

    let ground = "[ground]\nheight = -2\ncolor = [0, 0.1, 0]\nlines = [1, 0, 0]\nspacing = 4\n";
    let picture = light(&format!("{CAMERA}{ground}"), "");
    assert_eq!(picture.at(240, 100), DVec3::ZERO);
    assert!(picture.toward(dvec3(0.0, -2.0, -6.0)).x > 0.3 && picture.toward(dvec3(2.0, -2.0, -6.0)).x == 0.0);
    assert!(light(&(ball("position = [0, -3, -10]") + ground), "") == picture);
}

#[test]
fn bloom_spreads_light_and_adds_none() {
    // It is dim enough that the tone curve leaves it alone.
    let scene = ball("width = 2.5; color = [0.45, 0.45, 0.45]");
    let [sharp, bloomed] =
        ["", "[bloom]\nstrength = 0.6"].map(|bloom| shown(&(scene.clone() + bloom), "").map(decode_srgb));
    sharp.assert_matches(&light(&scene, ""), 0.02);
    assert_near(bloomed.total(), sharp.total(), 0.02);
    assert!(bloomed.count(is_lit) > 3 * sharp.count(is_lit) && bloomed.peak() < 0.95 * sharp.peak());
    assert!(light(&(scene.clone() + "[bloom]"), "") == light(&scene, ""), "an EXR comes before bloom");
}

/// Of an orange on the screen, in degrees.
fn hue(color: DVec3) -> f64 {
    60.0 * (color.y - color.z) / (color.x - color.z)
}

/// The hue that light of these proportions has where it is too dim for the tone curve.
fn hue_of_light(light: DVec3) -> f64 {
    hue(light.powf(1.0 / 2.4))
}

#[test]
fn the_tone_curve_keeps_the_hue_of_bright_light() {
    let (orange, mut last) = (dvec3(1.0, 0.4, 0.1), 0.0);
    for scale in [0.3, 2.0, 8.0, 30.0] {
        let color = shown(&ball(&format!("width = 6; color = {}", orange * scale)), "").at(240, 135);
        assert_near(hue(color), hue_of_light(orange), 0.06);
        assert!(color.x > last);
        last = color.x;
    }
}

#[test]
fn a_bright_glow_is_round_fades_out_and_keeps_its_hue() {
    let orange = dvec3(10_000.0, 2000.0, 500.0);
    // Twelve of them are more than a half float holds.
    for (beams, width) in [(1, 0.5), (12, 0.15)] {
        let keys = format!("burst = {beams}; width = {width}; length = {width}; color = {orange}");
        let picture = shown(&(ball(&keys) + "[bloom]"), "");
        let at = |radius: f64, degrees: f64| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let near =
                |n: usize| picture.at((239.0 + radius * cos) as usize + n % 3, (134.0 + radius * sin) as usize + n / 3);
            (0..9).map(near).sum::<DVec3>() / 9.0
        };
        let levels: Vec<f64> = (0..230).map(|radius| 255.0 * at(radius.into(), 0.0).x).collect();
        assert!(levels[0] > 254.0 && levels[229] < 1.0, "{levels:?}");
        // Its tail keeps 0.54 of its light over four of these pixels. An edge would keep far less.
        let light = |level: f64| decode_srgb(DVec3::splat(level / 255.0)).x;
        let fades = |near: &[f64]| light(near[4] + 1.0) > 0.4 * light(near[0]) && near[4] < near[0] + 1.0;
        assert!(levels.windows(5).all(fades), "{levels:?}");
        for radius in (10..130).step_by(5).map(f64::from) {
            let [level, diagonal, upright] = [0.0, 45.0, 90.0].map(|degrees| at(radius, degrees));
            for other in [diagonal, upright] {
                assert!(
                    (other - level).abs().max_element() < 0.06 * level.x + 2.0 / 255.0,
                    "{radius}: {level} {other}"
                );
            }
            if level.z > 0.05 && level.x - level.z > 0.15 {
                assert!((hue(level) - hue_of_light(orange)).abs() < 1.5, "{radius}: {level}");
            }
        }
    }
}

#[test]
fn a_narrow_glow_is_round_too() {
    for radius in [0.1, 0.2, 0.3] {
        let keys = "width = 0.5; length = 0.5; color = [10000, 2000, 500]";
        let picture = shown(&format!("{}[bloom]\nradius = {radius}", ball(keys)), "");
        // A disc fills 0.785 of the square round it.
        let bright = picture.map(|pixel| if pixel.x > 0.7 { pixel } else { DVec3::ZERO });
        let (width, height) = bright.extent();
        assert!(
            bright.count(is_lit) as f64 <= 0.83 * width * height,
            "{radius}: {} in {width} x {height}",
            bright.count(is_lit)
        );
    }
}

#[test]
fn a_pile_of_faint_beams_shows_as_one_beam_of_their_light() {
    let assert_adds_up_with = |options: &str, keys: &str, extra: &str, total: f64, counts: &[u32]| {
        let pile = |beams: u32| {
            let color = DVec3::splat(total / f64::from(beams));
            shown(&(ball(&format!("{keys}; burst = {beams}; color = {color}")) + extra), options)
        };
        let one = pile(1);
        assert!(one.peak() > 0.3);
        for &beams in counts {
            let levels = 255.0 * pile(beams).minus(&one).map(DVec3::abs).peak();
            assert!(levels < 3.5, "{beams} beams with {keys} are out by {levels}");
        }
    };
    let assert_adds_up = |keys, extra, total, counts: &[u32]| assert_adds_up_with("", keys, extra, total, counts);
    assert_adds_up("width = 2", "", 0.4, &[32, 100, 1000, 2000]);
    // Each of these is too faint for a half float to hold its colour well. `auto` would draw the one beam
    // one way and the pile the other.
    for way in ["--small-beams quads", "--small-beams compute"] {
        assert_adds_up_with(way, "width = 0.2; length = 0.2", "", 0.4, &[300_000]);
    }
    // These are bright, but thin, foggy, or seen through their bloom.
    assert_adds_up("width = 0.002; length = 0.002", "", 2000.0, &[1000]);
    assert_adds_up("width = 2", "[fog]\nmode = 'exponential'\ndensity = 0.85", 2000.0, &[1000]);
    assert_adds_up("width = 0.3; length = 0.3", "[bloom]", 2000.0, &[1000]);
    // Over a lit sky, the rim of a bright pile is lost too.
    assert_adds_up("width = 6", "[sky]\nzenith = [0.5, 0.5, 0.5]\nhorizon = [0.5, 0.5, 0.5]", 128.0, &[32, 128]);
    // Seen end-on, each segment of a trail is a layer.
    let trail = "direction = [0, 0, -1]; speed = 3; width = 3; lifetime = 3; trail = { duration = 2 }";
    assert_adds_up(trail, "", 0.4, &[15]);
}

#[test]
fn a_slow_gradient_does_not_band() {
    // It spans about two 8-bit steps, yet each row's mean follows the true value.
    let scene = format!("{CAMERA}[sky]\nzenith = [0.1, 0.1, 0.1]\nhorizon = [0.105, 0.105, 0.105]");
    let (wanted, picture) = (light(&scene, ""), shown(&scene, "").map(decode_srgb));
    for y in 0..HEIGHT / 2 {
        let mean = |picture: &Picture| (0..WIDTH).map(|x| picture.at(x, y).x).sum::<f64>() / WIDTH as f64;
        assert_near(mean(&picture), mean(&wanted), 0.003);
    }
}
