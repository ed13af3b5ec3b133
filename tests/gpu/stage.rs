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
    let scene = ball("width = 3; color = [0.45, 0.45, 0.45]");
    let [sharp, bloomed] =
        ["", "[bloom]\nstrength = 0.6"].map(|bloom| shown(&(scene.clone() + bloom), "").map(decode_srgb));
    sharp.assert_matches(&light(&scene, ""), 0.02);
    assert_near(bloomed.total(), sharp.total(), 0.02);
    assert!(bloomed.count(is_lit) > 3 * sharp.count(is_lit) && bloomed.peak() < 0.95 * sharp.peak());
    assert!(light(&(scene.clone() + "[bloom]"), "") == light(&scene, ""), "an EXR comes before bloom");
}

#[test]
fn the_tone_curve_keeps_the_hue_of_bright_light() {
    let mut last = 0.0;
    for scale in [0.3, 2.0, 8.0, 30.0] {
        let scene = ball(&format!("width = 6; color = {}", dvec3(1.0, 0.4, 0.1) * scale));
        let color = decode_srgb(shown(&scene, "").at(240, 135));
        assert_near((color.y - color.z) / (color.x - color.z), 1.0 / 3.0, 0.1);
        assert!(color.x > last);
        last = color.x;
    }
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
