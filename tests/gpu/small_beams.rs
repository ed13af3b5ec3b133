//! Beams of a few pixels or less: thin quads, and the tiles that stand in for them.

use crate::support::*;

const DEPTH: f64 = 50.0;

fn frames(scene: &str, count: usize, options: &str) -> Vec<Picture> {
    let folder = Folder::with(scene);
    folder.run(&format!(
        "render scene.toml --size {WIDTH}x{HEIGHT} --out f.exr --time 1 --duration 1 --fps {count} {options}"
    ));
    (0..count).map(|frame| Picture::open(&folder.path(&format!("f-{frame:04}.exr")))).collect()
}

/// A beam's total light, in pixels, from 40 × 40 samples across its own width and length.
fn supersampled(beam: Beam) -> f64 {
    let (along, across) = (beam.axis.with_z(0.0).normalize(), beam.axis.cross(DVec3::Z).normalize());
    let place = |n: i32| f64::from(n) / 40.0 - 0.4875;
    let point = |n: i32| beam.centre + along * beam.length * place(n % 40) + across * beam.width * place(n / 40);
    let mean = (0..1600).map(|n| beam.glow(point(n) / DEPTH, f64::INFINITY)).sum::<f64>() / 1600.0;
    mean * beam.width * beam.length / (PIXEL * DEPTH).powi(2)
}

#[test]
fn a_thin_beam_keeps_its_light_as_it_crosses_the_pixel_grid() {
    let pixel = PIXEL * DEPTH;
    for (width, length) in [(0.1, 0.1), (0.1, 20.0), (0.5, 4.0), (1.0, 20.0), (2.0, 2.0), (2.0, 20.0)] {
        // A shallow slope slides it across both rows and columns.
        let axis = dvec3(1.0, 0.2, 0.0).normalize();
        let beam = Beam { centre: DVec3::NEG_Z * DEPTH, axis, width: width * pixel, length: length * pixel };
        for options in ["", "--technique classic", "--small-beams compute"] {
            for picture in frames(&beam.scene("exact"), 10, options) {
                assert_near(picture.total(), supersampled(beam), 0.1);
            }
        }
    }
}

fn cloud(technique: &str, keys: &str) -> String {
    let cloud = "burst = 4000; position = [0, 0, -50]; spread = 180; speed = [1, 25]; width = 0.3; length = 1.2";
    format!("{CAMERA}{}", emitter("e", &format!("{cloud}; color = [2, 1, 0.3]; technique = '{technique}'; {keys}")))
}

#[test]
fn tiles_make_the_same_picture_as_quads() {
    let stage = target("t", dvec3(3.0, 0.0, -48.0), 9.0) + "[fog]\nmode = 'exponential'\ndensity = 0.01\n";
    let materials = ["", "[material]\nfocus = 20\nsoftness = 0.3\n"];
    let empty = light(&format!("{CAMERA}{stage}"), "");
    for (technique, material) in TECHNIQUES.into_iter().flat_map(|it| materials.map(|material| (it, material))) {
        let scene = cloud(technique, "core = 1") + &stage + material;
        let [quads, compute] =
            ["quads", "compute"].map(|way| light(&scene, &format!("--small-beams {way}")).minus(&empty));
        assert!(quads != compute);
        assert_near(compute.total(), quads.total(), 0.02);
        compute.assert_matches(&quads, 0.02);
    }
}

#[test]
fn tiles_sample_a_texture_as_quads_do() {
    assert_textured_tiles_match_quads("width = 1.7; length = 1.9");
}

#[test]
fn tiles_match_the_hard_edges_of_quads_of_4_pixels() {
    assert_textured_tiles_match_quads("width = 0.9; length = 1.2");
}

fn assert_textured_tiles_match_quads(size: &str) {
    // Lopsided both ways, lit into its corners, and striped so finely that it needs its mipmaps.
    let texture = image::RgbaImage::from_fn(64, 64, |x, y| {
        image::Rgba([4 * x as u8, 4 * y as u8, if x % 2 == 0 { 255 } else { 0 }, 255 - 2 * y as u8])
    });
    for technique in ["billboard", "stretched", "crossed", "classic"] {
        for mapping in ["", "tiling = [2, 1]\noffset = [0.25, 0.5]"] {
            let beams = cloud(technique, &format!("burst = 500; {size}; color = [1, 1, 1]"));
            let folder = Folder::with(&format!("{beams}[material]\ntexture = 't.png'\n{mapping}"));
            texture.save(folder.path("t.png")).unwrap();
            let [quads, compute] =
                ["quads", "compute"].map(|way| folder.render(&format!("{way}.exr"), &format!("--small-beams {way}")));
            assert!(quads != compute);
            assert_near(compute.total(), quads.total(), 0.02);
            compute.assert_matches(&quads, 0.02);
        }
    }
}

#[test]
fn no_seam_shows_where_a_quad_is_handed_to_the_tiles() {
    // It recedes from 13 pixels long to 8.
    let keys = "burst = 1; position = [1, 0.5, 0]; direction = [0.05, 0, -1]; speed = 20; width = 1.1; length = 1.1; lifetime = 3";
    let scene = format!("{CAMERA}{}", emitter("e", keys));
    let [quads, compute] = ["quads", "compute"].map(|way| frames(&scene, 12, &format!("--small-beams {way}")));
    assert!(quads[0] == compute[0] && quads[11] != compute[11]);
    quads.iter().zip(&compute).for_each(|(quads, compute)| compute.assert_matches(quads, 0.02));
}

#[test]
fn a_pile_in_the_tiles_keeps_its_light_past_the_range_of_a_half_float() {
    let pile = |count: u32| {
        let keys = format!("burst = {count}; position = [0, 0, -50]; speed = 0; width = 1; color = [900, 30, 0.3]");
        light(&format!("{CAMERA}{}", emitter("e", &keys)), "--small-beams compute")
    };
    let one = pile(1);
    for count in [1000, 50_000] {
        let (pile, wanted) = (pile(count), one.map(|pixel| pixel * f64::from(count)));
        pile.assert_matches(&wanted, 0.001);
        assert_near(pile.sum().z, wanted.sum().z, 0.02);
    }
}

#[test]
fn a_pile_of_faint_beams_shows_as_bright_either_way() {
    let keys = "burst = 19000; position = [0, 0, -300]; speed = 0; width = 0.05; color = [2, 1, 0.3]";
    let folder = Folder::with(&format!("{CAMERA}{}", emitter("e", keys)));
    let [quads, compute] = ["quads", "compute"].map(|way| folder.render("a.png", &format!("--small-beams {way}")));
    assert!(compute.peak() > 0.3);
    compute.assert_matches(&quads, 0.02);
}

/// Through a long lens, where a beam's size on screen decides, and its depth does not.
fn telephoto(emitters: &[&str]) -> String {
    let cloud = "burst = 300; position = [0, 0, -500]; direction = [0, 0, 1]; radius = 35; spread = 180; speed = 1; color = [2, 1, 0.3]";
    let emitters = emitters.iter().map(|keys| emitter(&keys.replace(['\'', ';'], ""), &format!("{cloud}; {keys}")));
    format!("{CAMERA}fov = 6\n{}", emitters.collect::<String>())
}

/// Its face is at `z`, and its right edge at `x`.
fn wall(x: f64, z: f64) -> String {
    format!("[[target]]\nname = 'wall'\nposition = [{}, 0, {}]\nsize = [900, 900, 1]\n", x - 450.0, z - 0.5)
}

/// How many quads are drawn, the tiles' own among them.
fn quads_drawn(scene: &str, options: &str) -> f64 {
    let folder = Folder::with(scene);
    folder.run(&format!("bench scene.toml --time 0.1 --frames 1 --size {WIDTH}x{HEIGHT} --json out.json {options}"));
    folder.json("out.json")["invocations"]["vertex"].as_f64().unwrap() / 4.0
}

#[test]
fn long_beams_of_every_technique_cross_tiles_without_a_seam() {
    // A pixel is 0.194 m. These are 4.6 by 13.7 pixels, 1 by 29, and 15 across.
    for size in ["width = 0.9; length = 2.66", "width = 0.2; length = 5.6", "width = 2.9; length = 2.9"] {
        let keys = TECHNIQUES.map(|technique| format!("{size}; technique = '{technique}'"));
        let scene = telephoto(&keys.each_ref().map(String::as_str));
        let [quads, compute] = ["quads", "compute"].map(|way| light(&scene, &format!("--small-beams {way}")));
        assert!(quads != compute);
        compute.assert_matches(&quads, 0.02);

        // A margin of half a tile puts every seam somewhere else. The quads would be a poorer judge of
        // single pixels, since a rasteriser may round their corners to a sixteenth of one.
        let (width, height) = (WIDTH + 32, HEIGHT + 32);
        let fov = 2.0 * (3_f64.to_radians().tan() * height as f64 / HEIGHT as f64).atan().to_degrees();
        let folder = Folder::with(&scene.replace("fov = 6", &format!("fov = {fov}")));
        folder.run(&format!("render scene.toml --size {width}x{height} --time 1 --small-beams compute --out a.exr"));
        let larger = Picture::open(&folder.path("a.exr"));
        // A splat holds half floats, which can round either way.
        let error = |(n, &pixel): (usize, &DVec3)| {
            ((larger.at(n % WIDTH + 16, n / WIDTH + 16) - pixel).abs() / (1.0 + pixel)).max_element()
        };
        let worst = compute.pixels.iter().enumerate().map(error).fold(0.0, f64::max);
        assert!(worst < 0.01, "{size}: {worst}");
    }
}

#[test]
fn a_pile_on_the_corner_of_four_tiles_loses_no_beam() {
    // The pixel (256, 128) is such a corner. The largest pile needs nearly all the spare patches.
    let corner = dvec3(16.0 * PIXEL, 7.0 * PIXEL, -1.0) * DEPTH;
    let pile = |count: u32| {
        let keys = format!("burst = {count}; position = {corner}; speed = 0; width = 1; color = [0.1, 0.05, 0.2]");
        light(&format!("{CAMERA}{}", emitter("e", &keys)), "--time 0.02 --small-beams compute")
    };
    let one = pile(1);
    assert!([(255, 127), (256, 127), (255, 128), (256, 128)].iter().all(|&(x, y)| is_lit(one.at(x, y))));
    for count in [513, 200_000] {
        pile(count).assert_matches(&one.map(|pixel| pixel * f64::from(count)), 0.002);
    }
}

#[test]
fn a_bright_pile_of_millions_on_one_pixel_keeps_its_light() {
    // It takes three rounds, and is far past what half floats hold.
    let centre = dvec3(2.5 * PIXEL, 1.5 * PIXEL, -1.0) * DEPTH;
    let pile = |count: u32| {
        let keys = format!("burst = {count}; position = {centre}; speed = 0; width = 0.1; color = [1200, 300, 0.5]");
        light(&format!("capacity = {count}\n{CAMERA}{}", emitter("e", &keys)), "--time 0.02 --small-beams compute")
    };
    let (got, wanted) = (pile(2_200_000), pile(1).map(|pixel| pixel * 2.2e6));
    got.assert_matches(&wanted, 0.001);
    assert_near(got.sum().z, wanted.sum().z, 0.001);
}

#[test]
fn tiles_misplace_under_half_a_percent_of_the_light_of_dots_and_streaks() {
    let zoom = 3_f64.to_radians().tan() / 30_f64.to_radians().tan();
    let mut dice = Dice::new(1);
    // In pixels, at the depth that they all have.
    for (width, length) in [(0.8, 0.8), (4.6, 13.7)] {
        let pixel = zoom * PIXEL * 500.0;
        let beams = Vec::from_iter((0..200).map(|_| {
            let (centre, axis) = (dice.vector(25.0).with_z(-500.0), dice.vector(1.0).normalize());
            Beam { centre, axis, width: width * pixel, length: length * pixel }
        }));
        let emitters = beams.iter().enumerate().map(|(nth, beam)| beam.emitter(&format!("e{nth}"), ""));
        let scene = format!("{CAMERA}fov = 6\n{}", emitters.collect::<String>());

        // A dot is drawn 3 pixels across, and dimmer to match.
        let growth = f64::max(3.0 / width, 1.0);
        let wanted = Picture::trace(|ray| {
            let drawn = beams.iter().map(|&it| Beam { width: it.width * growth, length: it.length * growth, ..it });
            drawn.map(|beam| beam.glow(ray * dvec3(zoom, zoom, 1.0), f64::INFINITY)).sum::<f64>() / growth.powi(2)
        });
        let [quads, compute] = ["quads", "compute"].map(|way| light(&scene, &format!("--small-beams {way}")));
        assert!(quads != compute);
        compute.assert_matches(&wanted, 0.005);
    }
}

#[test]
fn a_tile_whose_beams_are_hidden_is_not_drawn_by_the_count_of_invocations() {
    let quads =
        |z: f64| quads_drawn(&(telephoto(&["width = 0.9; length = 2.66"]) + &wall(450.0, z)), "--small-beams compute");
    assert!(quads(-599.5) > 50.0 && quads(-399.5) == 0.0);
}

#[test]
fn tiles_keep_what_reaches_round_a_wall_or_through_it() {
    let seen = |scene: &str, wall: &str, way: &str| {
        light(&format!("{scene}{wall}"), &format!("--small-beams {way}")).minus(&light(&(telephoto(&[]) + wall), ""))
    };
    let scene = telephoto(&["burst = 3000; width = 0.9; length = 5"]);

    // The first wall ends where the pixel 256 and a tile begin. The second is in front of every beam's centre.
    let mut beside = light(&scene, "--small-beams compute");
    beside.pixels.chunks_mut(WIDTH).for_each(|row| row[..256].fill(DVec3::ZERO));
    seen(&scene, &wall(16.0 * 0.155, -400.0), "compute").assert_matches(&beside, 0.001);
    let [quads, compute] = ["quads", "compute"].map(|way| seen(&scene, &wall(450.0, -498.9), way));
    compute.assert_matches(&quads, 0.02);
}

#[test]
fn very_bright_beams_keep_their_light() {
    let scene = cloud("exact", "burst = 300; speed = 0; width = 1; color = [9000, 900, 90]");
    let ball = Beam { centre: DVec3::NEG_Z * DEPTH, axis: DVec3::X, width: 1.0, length: 1.0 };
    let wanted = Picture::trace(|ray| 300.0 * dvec3(9000.0, 900.0, 90.0) * ball.glow(ray, f64::INFINITY));
    assert!(wanted.peak() > 1e6);
    light(&scene, "--small-beams compute").assert_matches(&wanted, 0.005);
    let one_quad =
        light(&cloud("exact", "burst = 1; speed = 0; width = 1; color = [9, 0.9, 0.09]"), "--small-beams quads");
    light(&scene, "--small-beams quads").assert_matches(&one_quad.map(|pixel| pixel * 3e5), 0.005);
}

#[test]
fn auto_tiles_only_a_crowd_by_the_count_of_invocations() {
    let quads = |count: u32, keys: &str| {
        quads_drawn(&cloud("exact", &format!("burst = {count}; width = 0.02; length = 0.1; {keys}")), "")
    };
    // The picture has 135 tiles.
    assert!(quads(5000, "") >= 5000.0);
    assert!(quads(50_000, "") < 300.0);
    assert!(quads(5000, "position = [0, 0, 50]") < 25.0, "beams behind the camera are culled");

    let streaks = |keys: &str| quads_drawn(&telephoto(&[keys]), "--small-beams compute");
    assert!(streaks("burst = 5000; width = 0.2; length = 5") < 300.0, "long beams are tiled");
    assert!(streaks("burst = 1; radius = 0; width = 0.9; length = 2.66") <= 4.0, "empty tiles are skipped");
}

#[test]
fn a_beam_under_the_least_size_is_drawn_either_way() {
    let keys =
        "burst = 1; position = [0, 0, -0.03]; speed = 0; width = 1e-4; length = 1e-4; width_over_life = [0.2, 0.2]";
    let scene = format!("{CAMERA}fov = 0.15\n{}", emitter("e", keys));
    let [quads, compute] = ["quads", "compute"].map(|way| light(&scene, &format!("--small-beams {way}")));
    compute.assert_matches(&quads, 0.005);
}

#[test]
fn thin_trails_are_the_same_either_way_with_a_core_and_without() {
    let fog = "[fog]\nmode = 'exponential'\ndensity = 0.01\n";
    for core in [0, 1] {
        let trail = format!("trail = {{ duration = 0.8, width = 0.3, color = [1, 2, 3], core = {core} }}");
        let scene = cloud("exact", &format!("burst = 300; color = [0, 0, 0]; {trail}")) + fog;
        let [quads, compute] = ["quads", "compute"].map(|way| light(&scene, &format!("--small-beams {way}")));
        assert!(quads != compute);
        compute.assert_matches(&quads, 0.005);
    }
}
