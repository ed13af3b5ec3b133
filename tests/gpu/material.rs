//! The additive material: tint, texture, soft intersections, fog and the core.

use image::{Rgba, RgbaImage};

use crate::support::*;

const CENTRE: DVec3 = dvec3(0.0, 0.0, -8.0);

/// Side-on, so that a `stretched` quad lies in a plane of one depth.
const FLAT: Beam = Beam { centre: CENTRE, axis: DVec3::Y, width: 4.0, length: 6.0 };

/// s runs to the right, and t from the head down to the tail.
fn on_flat(ray: DVec3) -> DVec3 {
    on_plane(ray, dvec3(-2.0, 3.0, -8.0), DVec3::X * 4.0, DVec3::Y * -6.0)
}

fn textured(texture: &RgbaImage, beam: Beam, keys: &str) -> Picture {
    // The texture is beside the scene, and neither is in the working folder.
    let folder = Folder::new();
    std::fs::create_dir(folder.path("素材")).unwrap();
    texture.save(folder.path("素材/光.png")).unwrap();
    folder.write("素材/弾.toml", beam.scene("stretched") + "[material]\ntexture = '光.png'\n" + keys);
    folder.run(&format!("render 素材/弾.toml --time 1 --size {WIDTH}x{HEIGHT} --out light.exr"));
    Picture::open(&folder.path("light.exr"))
}

#[test]
fn the_light_is_rgb_times_alpha_of_twice_colour_times_tint() {
    for technique in TECHNIQUES {
        let beam = Beam::turned(CENTRE, 60.0);
        let tinted = beam.emitter("e", &format!("technique = '{technique}'; color = [4, 2, 1, 0.5]"));
        let picture = light(&format!("{CAMERA}{tinted}[material]\ntint = [1, 0.25, 0.5, 3]"), "");
        let factor = dvec3(8.0, 1.0, 1.0) * 3.0;
        picture.assert_matches(&light(&beam.scene(technique), "").map(|white| white * factor), 0.002);
    }
}

#[test]
fn a_texture_is_tiled_and_offset() {
    let texel = |u: f64, v: f64| [if u < 0.5 { 255 } else { 0 }, 128, 64, if v < 0.25 { 255 } else { 51 }];
    let texture = RgbaImage::from_fn(128, 128, |x, y| Rgba(texel(f64::from(x) / 128.0, f64::from(y) / 128.0)));
    let seen = |ray| {
        let st = on_flat(ray).truncate();
        let [r, g, b, a] = texel((st.x * 2.0 + 0.125).fract(), (st.y + 0.5).fract()).map(|it| f64::from(it) / 255.0);
        decode_srgb(dvec3(r, g, b)) * a * f64::from(st.min_element() >= 0.0 && st.max_element() <= 1.0)
    };
    let quarters = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(x, y)| dvec3(x, y, 0.0) * PIXEL / 4.0);
    let wanted = Picture::trace(|ray| quarters.iter().map(|quarter| seen(ray + quarter)).sum::<DVec3>() / 4.0);
    textured(&texture, FLAT, "tiling = [2, 1]\noffset = [0.125, 0.5]").assert_matches(&wanted, 0.05);
}

#[test]
fn an_untiled_texture_does_not_bleed_from_tail_to_head() {
    let tail_only = RgbaImage::from_fn(4, 4, |_, y| Rgba([255, 255, 255, if y == 3 { 255 } else { 0 }]));
    let picture = textured(&tail_only, FLAT, "");
    assert!(picture.toward(CENTRE - 2.9 * FLAT.axis).x > 0.99);
    assert_eq!(picture.toward(CENTRE + 2.9 * FLAT.axis), DVec3::ZERO);
}

#[test]
fn mipmaps_average_a_fine_texture() {
    let stripes = RgbaImage::from_fn(512, 512, |x, _| Rgba([255, 255, 255, if x / 4 % 2 == 0 { 255 } else { 0 }]));
    let picture = textured(&stripes, Beam { width: 0.7, ..FLAT }, "");
    // The pixels of its rim are only partly covered.
    let is_inside = |ray| {
        (on_plane(ray, dvec3(0.0, 0.0, -8.0), DVec3::X * 0.33, DVec3::Y * 2.98).truncate()).abs().max_element() < 1.0
    };
    let inside = Picture::trace(|ray| f64::from(is_inside(ray)));
    assert!(inside.count(is_lit) > 1000);
    assert!(
        picture
            .pixels
            .iter()
            .zip(inside.pixels)
            .all(|(pixel, inside)| !is_lit(inside) || (pixel.x - 0.5).abs() <= 0.05)
    );
    assert_near(picture.total(), 0.5 * 0.7 * 6.0 / (8.0 * PIXEL).powi(2), 0.005);
}

#[test]
fn a_texture_adds_the_mean_light_of_its_texels_at_any_size() {
    // A thin ring and a frame, on invisible green. One picture is so coarse that it is magnified, and one has odd sides.
    for (columns, rows) in [(6, 6), (128, 128), (95, 47)] {
        let texture = RgbaImage::from_fn(columns, rows, |x, y| {
            let radius = (f64::from(x) / f64::from(columns) - 0.5).hypot(f64::from(y) / f64::from(rows) - 0.5);
            let is_seen = (0.3..0.36).contains(&radius) || x == 0 || y == rows - 1;
            Rgba(if is_seen { [255, 40, 0, 200] } else { [0, 255, 0, 0] })
        });
        let light_of = |texel: &Rgba<u8>| {
            let [r, g, b, a] = texel.0.map(|it| f64::from(it) / 255.0);
            decode_srgb(dvec3(r, g, b)) * a + 0.5 * a.powi(4)
        };
        let mean = texture.pixels().map(light_of).sum::<DVec3>() / f64::from(columns * rows);
        for (pixels, way) in [(1.0, "compute"), (3.5, "quads"), (9.3, "compute"), (16.0, "quads"), (150.0, "quads")] {
            let width = pixels * 8.0 * PIXEL;
            let beam = Beam { width, length: width, ..FLAT }.emitter("e", "technique = 'billboard'; core = 0.5");
            let folder = Folder::with(&format!("material.texture = 't.png'\n{CAMERA}{beam}"));
            texture.save(folder.path("t.png")).unwrap();
            let got = folder.render("a.exr", &format!("--small-beams {way}")).sum() / (pixels * pixels);
            assert!(
                (got / mean - 1.0).abs().max_element() < 0.03,
                "{got} is not {mean}: {columns} texels on {pixels} pixels"
            );
        }
    }
}

#[test]
fn soft_intersections_follow_their_formula() {
    let (centre, radius) = (dvec3(0.5, 0.0, -9.5), 2.0);
    let sphere = target("t", centre, radius);
    let alone = light(&format!("{CAMERA}{sphere}"), "");
    let wanted = |softness: f64| {
        let soft = |ray| (softness * (depth_of_sphere(ray, centre, radius) - 8.0)).clamp(0.0, 1.0);
        Picture::trace(|ray| round_shade(on_flat(ray)) * soft(ray))
    };
    let scene = FLAT.scene("stretched") + &sphere;
    light(&scene, "").minus(&alone).assert_matches(&wanted(1e9), 0.01);
    light(&(scene + "[material]\nsoftness = 0.7"), "").minus(&alone).assert_matches(&wanted(0.7), 0.01);
    assert!(wanted(0.7).misplaced(&wanted(1e9)) > 0.2);
}

#[test]
fn each_fog_follows_its_formula() {
    let modes = [
        ("mode = 'linear'\nstart = 2\nend = 12", 0.4),
        ("mode = 'exponential'\ndensity = 0.15", (-1.2_f64).exp()),
        ("mode = 'exponential-squared'\ndensity = 0.15", (-1.44_f64).exp()),
    ];
    for (technique, beam) in [("stretched", FLAT), ("exact", Beam { width: 0.5, ..FLAT })] {
        let clear = light(&beam.scene(technique), "");
        for (fog, share) in modes {
            let foggy = light(&format!("{}[fog]\n{fog}", beam.scene(technique)), "");
            foggy.assert_matches(&clear.map(|pixel| pixel * share), 0.01);
        }
    }
}

#[test]
fn the_core_is_white_and_the_halo_keeps_its_colour() {
    let scene = format!("{CAMERA}{}", FLAT.emitter("e", "technique = 'stretched'; color = [0, 0, 2]; core = 1.5"));
    let wanted = Picture::trace(|ray| {
        let glow = round_shade(on_flat(ray));
        dvec3(0.0, 0.0, 2.0) * glow + 3.0 * glow.powi(4)
    });
    light(&scene, "").assert_matches(&wanted, 0.01);
}

/// Its head is red and its tail green, and its right half has blue too.
fn quartered(side: u32) -> RgbaImage {
    let on = |is_on: bool| u8::from(is_on) * 255;
    RgbaImage::from_fn(side, side, |x, y| Rgba([on(y < side / 2), on(y >= side / 2), on(x >= side / 2), 255]))
}

#[test]
fn exact_draws_a_texture_the_same_way_up_and_stays_square_end_on() {
    let render = |beam: Beam, technique| {
        let folder = Folder::with(&format!("material.texture = 't.png'\n{}", beam.scene(technique)));
        quartered(64).save(folder.path("t.png")).unwrap();
        folder.render("a.exr", "")
    };
    let slim = Beam { width: 1.0, ..FLAT };
    render(slim, "exact").assert_matches(&render(slim, "stretched"), 0.01);
    let end_on = render(Beam { length: 2.0, ..Beam::turned(CENTRE, 0.0) }, "exact");
    assert_near(end_on.sum().x + end_on.sum().y, 1.0 / (63.0 * PIXEL * PIXEL), 0.01);
}

#[test]
fn each_emitter_has_its_own_texture_and_sparks_have_none() {
    let crowd =
        "burst = 40; position = [0, 0, -8]; spread = 180; speed = [1, 4]; width = 0.15; length = 0.3; core = 0.5";
    let kinds = [
        "texture = 'a.png'",
        "texture = 'b.png'; technique = 'classic'",
        "texture = 'a.png'; opacity = 1e-4",
        "opacity = 0",
    ];
    let wall = target("t", dvec3(0.0, 0.0, -8.0), 2.0) + "color = [0, 0, 0]\n";
    let folder = Folder::new();
    quartered(32).save(folder.path("a.png")).unwrap();
    RgbaImage::from_pixel(3, 5, Rgba([255, 128, 0, 128])).save(folder.path("b.png")).unwrap();
    let render = |top: &str, emitters: &[String], way: &str| {
        folder.write("scene.toml", format!("{top}\n{CAMERA}{wall}{}", emitters.concat()));
        folder.render("a.exr", &format!("--small-beams {way}"))
    };
    let (emitters, backdrop) =
        (Vec::from_iter(kinds.map(|keys| emitter(keys, &format!("{crowd}; {keys}")))), render("", &[], "quads"));

    // Alone, each has its picture as the material's. The others keep their places, so that its random numbers do.
    let mut rest = render("", &emitters, "quads").minus(&backdrop);
    render("", &emitters, "compute").minus(&backdrop).assert_matches(&rest, 0.02);
    let whole = rest.total();
    for (own, texture) in ["a.png", "b.png", "a.png", ""].into_iter().enumerate() {
        let plain = |it: &String| it.replace("\ntexture =", "\n# ");
        let alone = Vec::from_iter(
            emitters
                .iter()
                .enumerate()
                .map(|(nth, it)| plain(it).replace("burst = 40", if nth == own { "burst = 40" } else { "" })),
        );
        let top = if texture.is_empty() { String::new() } else { format!("material.texture = '{texture}'") };
        rest = rest.minus(&render(&top, &alone, "quads").minus(&backdrop));
    }
    assert!(rest.map(DVec3::abs).total() < 0.003 * whole);

    let sparks = [emitter(
        "e",
        "burst = 1; position = [-4, 0, -8]; speed = 2.2; target = 't'; color = [0, 0, 0]; impact.color = [1, 1, 1]",
    )];
    render("material.texture = 'b.png'", &sparks, "quads")
        .minus(&backdrop)
        .assert_matches(&render("", &sparks, "quads").minus(&backdrop), 1e-4);
}

#[test]
fn textures_that_are_too_large_together_are_refused() {
    let emitters = ["wide", "high"].map(|name| emitter(name, &format!("texture = '{name}.png'")));
    let folder = Folder::with(&format!("{CAMERA}{}", emitters.concat()));
    image::GrayImage::new(8192, 1).save(folder.path("wide.png")).unwrap();
    image::GrayImage::new(1, 8192).save(folder.path("high.png")).unwrap();
    assert_mentions(
        &folder.refuse(1, "render scene.toml --out a.png"),
        &["`emitter.texture`", "8192x8192", "scale the largest down"],
    );
}

#[test]
fn mip_levels_refuses_pixels_that_do_not_fill_the_extent() {
    let levels =
        |width, bytes| homing_beams::Material::mip_levels(ash::vk::Extent2D { width, height: 3 }, &vec![0; bytes]);
    assert!(levels(5, 59).is_err() && levels(0, 0).is_err());
    assert_eq!(Vec::from_iter(levels(5, 60).unwrap().iter().map(Vec::len)), [15, 2, 1]);
}
