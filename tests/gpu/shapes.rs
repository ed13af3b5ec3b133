//! The five techniques, against rays traced in float64.

use crate::support::*;

const AHEAD: DVec3 = dvec3(0.0, 0.0, -8.0);
const ASIDE: DVec3 = dvec3(4.5, -2.0, -9.0);

#[test]
fn exact_has_the_true_outline_from_every_side() {
    for centre in [AHEAD, ASIDE] {
        for degrees in [0.0, 1.0, 5.0, 20.0, 45.0, 90.0, 135.0, 175.0, 180.0] {
            let beam = Beam::turned(centre, degrees);
            let picture = light(&beam.scene("exact"), "");
            let overlap = picture.overlap(&Picture::trace(|ray| f64::from(beam.crossing(ray).is_some())));
            assert!(overlap >= 0.98, "{overlap} at {degrees}° and {centre}");
            picture.assert_matches(&Picture::trace(|ray| beam.glow(ray, f64::INFINITY)), 0.01);
        }
    }
}

#[test]
fn exact_is_right_beside_and_inside_a_beam() {
    for centre in [dvec3(0.7, 0.0, -0.5), dvec3(0.501, 0.0, 0.0), dvec3(0.2, 0.1, 1.0), DVec3::ZERO] {
        let beam = Beam { centre, axis: DVec3::NEG_Z, width: 1.0, length: 6.0 };
        light(&beam.scene("exact"), "").assert_matches(&Picture::trace(|ray| beam.glow(ray, f64::INFINITY)), 0.01);
    }
}

#[test]
fn exact_fades_into_a_sphere_by_its_integral() {
    let (beam, centre) = (Beam::turned(AHEAD, 60.0), dvec3(1.2, 0.5, -9.2));
    let sphere = target("t", centre, 1.8);
    let added = light(&(beam.scene("exact") + &sphere), "").minus(&light(&format!("{CAMERA}{sphere}"), ""));
    let wanted = Picture::trace(|ray| beam.glow(ray, depth_of_sphere(ray, centre, 1.8)));
    added.assert_matches(&wanted, 0.02);
    let sunk = 1.0 - wanted.total() / Picture::trace(|ray| beam.glow(ray, f64::INFINITY)).total();
    assert!((0.25..0.75).contains(&sunk), "{sunk}");
}

#[test]
fn classic_follows_its_formula() {
    for (centre, degrees) in [(AHEAD, 5.0), (AHEAD, 90.0), (ASIDE, 30.0), (ASIDE, 160.0)] {
        let beam @ Beam { axis: a, width: w, length: l, .. } = Beam::turned(centre, degrees);
        let tail = centre - a * (l - w) / 2.0;
        let u = (-tail).cross(a).normalize();
        let v = (-tail).cross(u).normalize();
        let corner = |s: f64, t: f64| tail + u * (s - 0.5) * w + v * (t - 0.5) * w + a * (l - w) * (1.0 - t);
        let (origin, s, t) = (corner(0.0, 0.0), corner(1.0, 0.0), corner(0.0, 1.0));
        let wanted = Picture::trace(|ray| round_shade(on_plane(ray, origin, s - origin, t - origin)));
        light(&beam.scene("classic"), "").assert_matches(&wanted, 0.01);
    }
}

#[test]
fn stretched_and_billboard_follow_theirs() {
    let beam = Beam::turned(ASIDE, 50.0);
    let quad = |s: DVec3, t: DVec3| Picture::trace(|ray| round_shade(on_plane(ray, ASIDE - (s + t) / 2.0, s, t)));
    let across = beam.axis.cross(ASIDE).normalize();
    light(&beam.scene("stretched"), "").assert_matches(&quad(across, beam.axis * 6.0), 0.01);
    light(&beam.scene("billboard"), "").assert_matches(&quad(across, across.cross(ASIDE).normalize()), 0.01);
}

#[test]
fn crossed_is_three_perpendicular_quads() {
    let beam = Beam { centre: ASIDE, axis: DVec3::Z, width: 1.0, length: 6.0 };
    let edges = [(DVec3::X, DVec3::Z * 6.0), (DVec3::Y, DVec3::Z * 6.0), (DVec3::X, DVec3::Y)];
    let shade = |ray| edges.iter().map(|&(s, t)| round_shade(on_plane(ray, ASIDE - (s + t) / 2.0, s, t))).sum::<f64>();
    light(&beam.scene("crossed"), "").assert_matches(&Picture::trace(shade), 0.01);
}

#[test]
fn end_on_stretched_vanishes_while_classic_and_exact_stay_round() {
    for degrees in [0.0, 180.0] {
        let beam = Beam::turned(AHEAD, degrees);
        assert!(light(&beam.scene("stretched"), "").total() < 0.01);
        for technique in ["classic", "exact"] {
            let picture = light(&beam.scene(technique), "");
            let (width, height) = picture.extent();
            assert!(width > 20.0 && picture.peak() > 0.95, "{technique}");
            assert_near(width, height, 0.1);
            assert_near(picture.count(is_lit) as f64, std::f64::consts::FRAC_PI_4 * width * height, 0.1);
        }
    }
}

#[test]
fn speed_stretches_a_beam_and_at_rest_it_is_a_ball() {
    let scene = |keys: &str| format!("{CAMERA}{}", emitter("e", &format!("burst = 1; stretch = 0.5; {keys}")));
    let wanted =
        |length| Picture::trace(|ray| Beam { centre: AHEAD, axis: DVec3::X, width: 0.5, length }.glow(ray, 1e9));
    light(&scene("position = [-4, 0, -8]; speed = 4"), "").assert_matches(&wanted(4.0), 0.01);
    light(&scene("position = [0, 0, -8]; speed = 0"), "").assert_matches(&wanted(0.5), 0.01);
}

#[test]
fn a_camera_may_look_straight_up_or_down() {
    let ball = |place: DVec3| emitter("e", &format!("burst = 1; speed = 0; position = {place}"));
    let wanted = light(&format!("{CAMERA}{}", ball(AHEAD)), "");
    for y in [8.0, -8.0] {
        let scene = format!("[camera]\nposition = [0, 0, 0]\nlook_at = [0, {y}, 0]\n{}", ball(DVec3::Y * y));
        light(&scene, "").assert_matches(&wanted, 0.01);
    }
}
