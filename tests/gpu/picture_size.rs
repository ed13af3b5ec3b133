//! What a picture shows does not depend on its size.

use std::f64::consts::PI;

use image::{Rgba, RgbaImage};
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::*;

const WAYS: [&str; 2] = ["--small-beams quads", "--small-beams compute"];

/// A square picture of `scene.toml` at the time 1.
fn square(folder: &Folder, side: usize, file: &str, options: &str) -> Picture {
    folder.run(&format!("render scene.toml --time 1 --size {side}x{side} --out {file} {options}"));
    Picture::open(&folder.path(file))
}

fn mean_light(folder: &Folder, side: usize, options: &str) -> DVec3 {
    square(folder, side, "a.exr", options).sum() / (side * side) as f64
}

/// The mean of an even and an odd size. What lies in the middle is on a pixel in one, and between pixels in the other.
fn mean_light_on_and_off_grid(folder: &Folder, side: usize, options: &str) -> DVec3 {
    mean_light(folder, side, options).midpoint(mean_light(folder, side + 1, options))
}

/// How many square metres [`CAMERA`] shows at this depth, in a square picture.
fn area_at(depth: f64) -> f64 {
    (PIXEL * HEIGHT as f64 * depth).powi(2)
}

/// The integral over the unit disc of a function of the squared radius, by the midpoint rule.
fn over_disc(light: impl Fn(f64) -> f64) -> f64 {
    PI * (0..100_000).map(|ring| light((f64::from(ring) + 0.5) / 1e5)).sum::<f64>() / 1e5
}

#[track_caller]
fn assert_color_near(got: DVec3, wanted: DVec3, share: f64, case: &str) {
    assert!((got / wanted - 1.0).abs().max_element() <= share, "{got} is not within {share} of {wanted}: {case}");
}

#[test]
fn a_focused_core_has_the_same_light_at_any_size() {
    let (color, core, focus) = (dvec3(0.3, 1.0, 3.0), 3.0, 30.0);
    let beam = Beam { centre: dvec3(0.013, 0.021, -30.0), axis: dvec3(0.96, 0.28, 0.0), width: 0.6, length: 1.4 };
    let focused =
        |power: f64| over_disc(|q| (1.0 - q).powf(power) / (1.0 + focus * (1.0 - (1.0 - q).powf(1.5))).powi(2));
    let on_disc = over_disc(|q| (1.0 - q).powf(1.5)) * (color + core * color.z * focused(6.0) / focused(1.5));
    let wanted = on_disc * beam.width * beam.length / 4.0 / area_at(30.0);
    for technique in ["stretched", "classic", "exact"] {
        let keys = format!("technique = '{technique}'; color = {color}; core = {core}");
        let folder = Folder::with(&format!("material.focus = {focus}\n{CAMERA}{}", beam.emitter("e", &keys)));
        for (side, way) in [(120, WAYS[0]), (300, WAYS[1]), (700, WAYS[0])] {
            assert_color_near(
                mean_light_on_and_off_grid(&folder, side, way),
                wanted,
                0.02,
                &format!("{technique} at {side}"),
            );
        }
    }
}

#[test]
fn a_quad_that_is_seen_edge_on_has_the_light_of_its_area() {
    // Its sliver lies between two rows of pixels at the even size, and on a row at the odd one.
    let (sin, cos) = 3_f64.to_radians().sin_cos();
    let beam = Beam { centre: DVec3::NEG_Z * 60.0, axis: dvec3(0.0, sin, -cos), width: 2.0, length: 2.5 };
    let wanted = over_disc(|q| (1.0 - q).powf(1.5)) * beam.width * beam.length * sin / 4.0 / area_at(60.0);
    let folder = Folder::with(&beam.scene("stretched"));
    for (side, way) in [200, 201].into_iter().flat_map(|side| WAYS.map(|way| (side, way))) {
        assert_near(mean_light(&folder, side, way).x, wanted, 0.03);
    }
}

fn trail(flight: &str, look: &str) -> String {
    emitter("e", &format!("burst = 1; color = [0, 0, 0]; {flight}; trail = {{ duration = 1, {look} }}"))
}

const EVEN: &str = "width_over_length = [1], color_over_length = [[1, 1, 1]]";

#[test]
fn a_trails_core_has_the_same_light_and_colour_at_any_size() {
    let (color, core, radius, length, e2) = (dvec3(0.01, 0.1, 0.4), 40.0, 0.3, 8.0, 0.12 * 0.12);
    // The brushes of docs/effects.md, summed over a grid on their disc.
    let paint = |n: u32| {
        let [x, y] = [n % 1000, n / 1000].map(|step| (f64::from(step) + 0.5) / 500.0 - 1.0);
        let q = (x * x + y * y).min(1.0);
        let peak = e2 / 2.0 * ((q + e2).powf(-1.5) - (1.0 + e2).powf(-1.5));
        color * 0.75 * (1.0 - q) + core * peak * color.lerp(DVec3::splat(color.z), 0.4 * e2 / (y * y + e2))
    };
    let wanted = (0..1_000_000).map(paint).sum::<DVec3>() * 4e-6 * radius * length / area_at(24.0);
    let look = format!("width = {}, color = {color}, core = {core}, {EVEN}", 2.0 * radius);
    let folder = Folder::with(&(CAMERA.to_owned() + &trail("position = [-4, 0, -24]; speed = 8", &look)));
    for side in [45, 180, 900] {
        let got = mean_light_on_and_off_grid(&folder, side, "");
        assert_color_near(got, wanted, 0.03, &format!("at {side}"));
    }
}

#[test]
fn a_trail_that_is_seen_end_on_has_the_same_light_at_any_size() {
    for core in [0, 40] {
        let look = format!("width = 0.6, color = [0.4, 0.4, 0.4], core = {core}, {EVEN}");
        let flight = "position = [0.1, 0.2, -9]; direction = [0, 0, -1]";
        let folder = Folder::with(&format!("{CAMERA}height = 24\n{}", trail(flight, &look)));
        let large = mean_light(&folder, 1000, "");
        for side in [30, 200] {
            assert_color_near(mean_light(&folder, side, ""), large, 0.03, &format!("core {core} at {side}"));
        }
    }
}

#[test]
fn a_wide_trail_is_as_bright_from_near_by_as_without_perspective() {
    for width in [4, 6, 20] {
        let trail = trail("position = [-2, 0, -12]; speed = 4", &format!("width = {width}, color = [1, 1, 1], {EVEN}"));
        let flat = light(&format!("{CAMERA}height = {}\n{trail}", area_at(12.0).sqrt()), "");
        light(&format!("{CAMERA}{trail}"), "").assert_matches(&flat, 0.002);
    }
}

/// The mean light of the pixels that lie this many heights from the centre.
fn on_ring(picture: &Picture, radius: f64) -> f64 {
    let (width, height) = (picture.width, picture.pixels.len() / picture.width);
    let point = |degrees: u32| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let [x, y] = [(width, cos), (height, sin)].map(|(side, way)| side as f64 / 2.0 + way * radius * height as f64);
        decode_srgb(picture.at(x as usize, y as usize)).x
    };
    (0..360).map(point).sum::<f64>() / 360.0
}

#[test]
fn a_halo_is_the_same_share_of_any_picture() {
    let ball = Beam { centre: DVec3::NEG_Z * 20.0, axis: DVec3::X, width: 1.0, length: 1.0 };
    let folder = Folder::with(&format!("bloom = {{}}\n{CAMERA}{}", ball.emitter("e", "color = [300, 300, 300]")));
    let halo = |size: &str| {
        folder.run(&format!("render scene.toml --time 1 --size {size} --out a.png"));
        let picture = Picture::open(&folder.path("a.png"));
        DVec3::from([0.07, 0.12, 0.2].map(|radius| on_ring(&picture, radius)))
    };
    let usual = halo("1280x720");
    for size in ["568x319", "568x320", "150x150", "900x1100"] {
        assert_color_near(halo(size), usual, 0.04, size);
    }
}

#[test]
fn a_halo_holds_still_as_the_camera_pans() {
    const FRAMES: usize = 16;
    for (height, distances) in [(180, [6, 12, 24]), (500, [8, 16, 50])] {
        // A pixel is 0.1 m, and the camera sinks by one in each frame.
        let camera = format!("{CAMERA}height = {}\nvelocity = [0, -1.6, 0]\n", height as f64 / 10.0);
        let keys = "burst = 1; position = [0, 0, -9]; speed = 0.001; width = 0.3; length = 25; color = [20, 20, 20]";
        let folder = Folder::with(&format!("bloom = {{}}\n{camera}{}", emitter("e", keys)));
        folder.run(&format!("render scene.toml --time 1 --duration 1 --fps {FRAMES} --size 320x{height} --out f.png"));
        let frames = Vec::from_iter((0..FRAMES).map(|n| Picture::open(&folder.path(&format!("f-{n:04}.png")))));
        for distance in distances {
            let row =
                |n: usize| (150..170).map(|x| decode_srgb(frames[n].at(x, height / 2 - 16 - n + distance)).x).sum();
            let rows: [f64; FRAMES] = std::array::from_fn(row);
            let (least, most) = (rows.into_iter().fold(f64::MAX, f64::min), rows.into_iter().fold(0.0, f64::max));
            assert!(most < 1.1 * least, "{distance} pixels away in {height}: {rows:?}");
        }
    }
}

/// A cloud of beams of one technique, or of trails, that lies well inside the picture. It is a cloud because the
/// pixels' centres sample a single small beam with an error of a few percent, which has no bias.
fn random_scene(random: &mut TestRng, technique: Option<&str>, is_textured: bool) -> Folder {
    let mut between = |from: f64, to: f64| from * (to / from).powf(random.random());
    let (width, core, speed) = (between(0.15, 0.6), between(0.5, 40.0), between(2.5, 3.5));
    let color = dvec3(between(0.2, 1.0), between(0.2, 1.0), between(0.2, 1.0)) * 16.0 / (width * (2.0 + core));
    let look = match technique {
        Some(technique) => format!("technique = '{technique}'; color = {}; core = {core}", color * 2.0),
        None => {
            let curves = format!("width_over_length = [1, {}], color_over_length = [[1, 1, 1]]", between(0.3, 2.0));
            let look = format!("width = {width}, color = {}, core = {core}", color / 4.0);
            format!("color = [0, 0, 0]; trail = {{ duration = 1, {look}, {curves} }}")
        }
    };
    let cloud = format!("burst = 60; position = [0, 0, -50]; spread = 180; speed = [2, {speed}]");
    let beams = emitter("e", &format!("{cloud}; width = {width}; length = {}; {look}", width * between(1.0, 4.0)));
    let bloom = format!("bloom = {{ strength = {}, radius = {} }}\n", between(0.2, 0.6), between(0.55, 0.9));
    let focus = format!("material.focus = {}\n", (between(0.1, 300.0) - 1.0).max(0.0));
    let texture = if is_textured { "material.texture = 't.png'\n" } else { "" };
    let lens = format!("fov = {}\n", between(30.0, 45.0));

    let folder = Folder::with(&format!("{bloom}{focus}{texture}{CAMERA}{lens}{beams}"));
    let [columns, rows] = [(); 2].map(|()| random.random_range(20..100));
    RgbaImage::from_fn(columns, rows, |_, _| Rgba(random.random())).save(folder.path("t.png")).unwrap();
    folder
}

#[test]
fn the_total_light_and_a_halos_reach_are_the_same_share_of_the_picture_at_any_size() {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[4; 32]);
    let plain = TECHNIQUES.map(Some).into_iter().chain([None; 2]).map(|technique| (technique, false));
    for (technique, is_textured) in plain.chain([(Some("crossed"), true), (Some("classic"), true)]) {
        let folder = random_scene(&mut random, technique, is_textured);
        let light = mean_light(&folder, 800, WAYS[0]);
        // The radius of a disc as large as all that is brighter than a tenth of the mean.
        let reach_at = |side: usize, way: &str| {
            let halo = square(&folder, side, "a.png", way).count(|pixel| decode_srgb(pixel).y > light.y / 10.0);
            (halo as f64 / PI).sqrt() / side as f64
        };
        let reach = reach_at(800, WAYS[0]);
        assert!((0.15..0.5).contains(&reach), "the halo should clear the cloud and fit the picture: {reach}");

        let (side, way) = (random.random_range(50..300), WAYS[random.random_range(0..2)]);
        let case = format!("at {side} with {way}:\n{}", folder.read("scene.toml"));
        assert_color_near(mean_light(&folder, side, way), light, 0.02, &case);
        let got = reach_at(side, way);
        assert!((got / reach - 1.0).abs() < 0.02, "the reach is {got}, not {reach}, {case}");
    }
}
