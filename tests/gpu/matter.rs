//! Opacity in every technique and effect, smoke, and pictures with alpha.

use crate::support::*;

const SKY: &str = "[sky]\nzenith = [0.5, 0.25, 0.125]\nhorizon = [0.5, 0.25, 0.125]\n";
const BEHIND: DVec3 = dvec3(0.5, 0.25, 0.125);

/// It flies to the right, 8 m off, and at the time 1 it is 5 m past the middle.
fn crossing(keys: &str) -> String {
    let flight = "burst = 1; position = [-5, 0, -8]; color = [0, 0, 0]";
    format!("{CAMERA}{}", emitter("e", &format!("{flight}; {keys}")))
}

fn smoke(keys: &str) -> String {
    format!("trail = {{ duration = 1, width = 1, color = [0.01, 0.01, 0.01], opacity = 0.01, smoke = {{ {keys} }} }}")
}

/// The middle of the light in one column, and its spread, in metres at a depth of 8.
fn across(picture: &Picture, x: f64) -> (f64, f64) {
    let column = (WIDTH as f64 / 2.0 + x / (8.0 * PIXEL)) as usize;
    let height = |row: usize| (HEIGHT as f64 / 2.0 - row as f64 - 0.5) * 8.0 * PIXEL;
    let sum = |power| (0..HEIGHT).map(|row| picture.at(column, row).x * height(row).powi(power)).sum::<f64>();
    (sum(1) / sum(0), (sum(2) / sum(0) - (sum(1) / sum(0)).powi(2)).sqrt())
}

/// Where `scene` says `opacity = 9`, it is drawn white and glowing, which tells what it must then do as matter.
fn assert_obeys_beers_law(scene: &str, separator: &str, options: &str) {
    let with = |color: &str, opacity: f64| {
        scene.replace("opacity = 9", &format!("opacity = {opacity}{separator}color = {color}")) + SKY
    };
    let backdrop = light(&with("[0, 0, 0]", 0.0), options);
    let glow = light(&with("[1, 1, 1]", 0.0), options).minus(&backdrop);
    let change = |(glow, behind): (&DVec3, &DVec3)| (dvec3(0.0, 3.0, 6.0) / 3.0 - behind) * -(-3.0 * glow.x).exp_m1();
    let wanted = Picture { width: WIDTH, pixels: glow.pixels.iter().zip(&backdrop.pixels).map(change).collect() };
    let got = light(&with("[0, 3, 6]", 3.0), options).minus(&backdrop);
    let (misplaced, changed) = (got.minus(&wanted).map(DVec3::abs).total(), wanted.map(DVec3::abs).total());
    assert!(changed > 5.0 && misplaced < 0.003 * changed, "{misplaced} of {changed}, {options}: {scene}");
}

#[test]
fn fog_widening_curves_and_solids_scale_the_opacity_of_every_technique_as_they_do_its_glow() {
    let crowd =
        "burst = 150; position = [0, 0, -8]; spread = 180; speed = [0.5, 3]; color_over_life = [[1, 1, 1], [0, 0, 0]]";
    let mut scene =
        format!("{CAMERA}[fog]\nmode = 'exponential'\ndensity = 0.05\n[material]\nsoftness = 2\nfocus = 5\n");
    scene += &target("t", dvec3(1.0, 0.0, -8.0), 1.5);
    for (nth, technique) in TECHNIQUES.iter().cycle().take(10).enumerate() {
        let size = ["width = 0.02; length = 0.2", "width = 0.3; length = 1"][nth / 5];
        let keys = emitter(&nth.to_string(), &format!("{crowd}; {size}; technique = '{technique}'; opacity = 9"));
        scene += &keys.replace("color = [1, 1, 1]\n", "");
    }
    assert_obeys_beers_law(&scene, "\n", "--small-beams quads");
    assert_obeys_beers_law(&scene, "\n", "--small-beams compute");
}

#[test]
fn trails_and_impacts_obey_beers_law() {
    let trails = crossing("burst = 30; spread = 40; trail = { duration = 1, width = 0.1, opacity = 9 }");
    assert_obeys_beers_law(&trails, ", ", "--small-beams quads");
    assert_obeys_beers_law(&trails, ", ", "--small-beams compute");

    // A flash has a white core, which is light without opacity. So a black one is held to the glow of its hue alone.
    let hit = |keys| {
        crossing(&format!("target = 't'; impact = {{ flash = 4, {keys} }}"))
            + &target("t", dvec3(4.5, 0.0, -8.0), 0.1)
            + "visible = false\n"
            + SKY
    };
    let glow =
        light(&hit("color = [1, 0, 0], sparks = 0"), "").map(|it| DVec3::splat((it - BEHIND).x - (it - BEHIND).y));
    let hidden = light(&hit("color = [0, 0, 0], sparks = 0, opacity = 5"), "").map(|it| BEHIND - it);
    hidden.assert_matches(&glow.map(|glow| BEHIND * -(-5.0 * glow.x).exp_m1()), 0.003);
}

#[test]
fn glows_and_matter_in_one_frame_each_keep_to_their_own_sum() {
    let one = |name, keys: &str| {
        let flight = "burst = 20; position = [-5, 0, -8]; spread = 8; speed = [9, 11]; target = 't'; anchor = 'tip'; width = 0.1";
        emitter(name, &format!("{flight}; {}", keys))
    };
    let laser = one("laser", "trail = { width = 0.1 }; impact = {}");
    let soot = |opacity| {
        one(
            "soot",
            &format!(
                "color = [0, 0, 0]; opacity = {opacity}; trail = {{ width = 0.1, opacity = {opacity} }}; impact = {{ opacity = {opacity} }}"
            ),
        )
    };
    let stage = format!("{CAMERA}{}visible = false\n", target("t", dvec3(5.5, 0.0, -8.0), 1.0));
    for options in ["--small-beams quads", "--small-beams compute"] {
        let [both, alone] = [50, 0].map(|opacity| light(&format!("{stage}{laser}{}", soot(opacity)), options));
        both.assert_matches(&alone, 1e-4);
    }
}

#[test]
fn smoke_stays_in_the_air_and_drifts_and_widens_by_its_keys() {
    // Its gun climbs and aims down, so it flies level.
    let from_gun = "velocity = [0, 1, 0]; direction = [10, -1, 0]; speed = 10.049876; inherit = 1";
    let plain = "trail = { duration = 1, color = [1, 1, 1], opacity = OPACITY }";
    let [in_air, with_gun] =
        ["1", "0"].map(|opacity| light(&crossing(&format!("{from_gun}; {}", plain.replace("OPACITY", opacity))), ""));
    assert!(across(&in_air, 0.0).0.abs() < 0.01);
    assert_near(across(&with_gun, 0.0).0, 0.5, 0.02);

    let blown = light(&crossing(&smoke("drift = [0, 2, 0], widening = 1, billow = 0, shade = [1, 1, 1]")), "");
    for (x, age) in [(3.0, 0.2), (0.0, 0.5)] {
        // Across a brush of radius r, the light spreads by r over the root of 6.
        let (height, spread) = across(&blown, x);
        assert_near(height, 2.0 * age, 0.06);
        assert_near(spread, (1.0 + age) / 2.0 / 6.0_f64.sqrt(), 0.06);
    }
}

#[test]
fn smoke_is_lumpy_by_its_billow_and_brighter_toward_the_sun() {
    let picture = |keys, sun| {
        light(&format!("{}[sky]\nzenith = [0, 0, 0]\nhorizon = [0, 0, 0]\nsun = {sun}", crossing(&smoke(keys))), "")
    };
    let still = |billow| format!("drift = [0, 0, 0], billow = {billow}");
    let (smooth, lumpy) = (still(0), still(1));
    assert!(
        across(&picture(&smooth, "[0, 1, 0]"), 2.0).0 > 0.05 && across(&picture(&smooth, "[0, -1, 0]"), 2.0).0 < -0.05
    );

    let [smooth, lumpy] = [&smooth, &lumpy].map(|keys| picture(keys, "[0, 1, 0]"));
    assert!(lumpy.misplaced(&smooth) > 0.25);
    assert_near(lumpy.total(), smooth.total(), 0.25);
}

#[test]
fn smoke_seen_end_on_is_a_round_puff() {
    let trail = "trail = { duration = 2, width = 2, color = [4, 4, 4], opacity = 4, smoke = { drift = [0, 0, 0], widening = 0 } }";
    let picture = light(&crossing(&format!("position = [0, 0, -8]; direction = [0, 0, -1]; speed = 3; {trail}")), "");
    let thick = picture.map(|it| DVec3::splat(f64::from(it.x > 0.1)));
    let radius = (thick.total() / std::f64::consts::PI).sqrt() * PIXEL;
    assert!((0.08..0.125).contains(&radius), "{radius}");
    assert!(thick.overlap(&Picture::trace(|ray| f64::from(ray.truncate().length() < radius))) > 0.8);
}

#[test]
fn a_puff_stays_where_it_was_struck_outlasts_its_impact_and_goes() {
    let puff = "puff = { duration = 2, size = 3, color = [0, 0, 0], opacity = 20, drift = [0, 0, 0], widening = 0 }";
    let scene = crossing(&format!("target = 't'; impact = {{ duration = 0.1, color = [0, 0, 0], {puff} }}"));
    // The target is struck at about the time 0.5, and then turns back.
    let sway = "visible = false\nsway = { amplitude = [0, 5, 0], period = 4, phase = -0.125 }\n";
    let scene = scene + &target("t", dvec3(0.5, 0.0, -8.0), 0.5) + sway + SKY;
    let [early, late, gone] =
        [0.45, 1.5, 2.6].map(|time| light(&scene, &format!("--time {time}")).map(|it| (BEHIND - it).abs()));
    assert!(early.peak() < 1e-6 && gone.peak() < 1e-6);
    assert!(late.toward(dvec3(-0.9, 0.0, -8.0)).x > 0.95 * BEHIND.x);
    let (width, height) = late.extent();
    assert!([width, height].iter().all(|pixels| (2.0..3.3).contains(&(pixels * 8.0 * PIXEL))), "{width} by {height}");
}

#[test]
fn a_thin_wall_hides_the_smoke_behind_it() {
    let wall = "[[target]]\nname = 't'\nposition = [0, 0, -8]\nsize = [30, 30, 0.1]\n";
    let smoke =
        "impact = { flash = 0, sparks = 0, puff = {} }; trail = { duration = 2, width = 2, opacity = 4, smoke = {} }";
    let [behind, before] = [(-13, 1), (-3, -1)].map(|(z, way)| {
        let shot = crossing(&format!("position = [0, 0, {z}]; direction = [0, 0, {way}]; target = 't'; {smoke}"));
        with_alpha(&Folder::with(&(shot + wall)), "a.exr")[1].peak()
    });
    assert!(behind == 0.0 && before > 0.95, "{behind} and {before}");
}

fn with_alpha(folder: &Folder, name: &str) -> [Picture; 2] {
    let color = folder.render(name, "--alpha");
    let alpha = image::open(folder.path(name)).unwrap().into_rgba32f();
    [color, Picture { width: WIDTH, pixels: alpha.pixels().map(|it| DVec3::splat(it[3].into())).collect() }]
}

#[test]
fn the_effects_alone_composite_into_the_whole_picture() {
    let laser = Beam::turned(dvec3(0.0, 1.0, -8.0), 70.0).emitter("laser", "color = [0.1, 0.4, 2]");
    let effects = crossing("trail = { duration = 2, width = 2, color = [0.3, 0.2, 0.1], opacity = 2 }") + &laser;
    let scenery = format!("{SKY}{}", target("t", dvec3(1.0, 0.0, -6.0), 1.0));
    let folder = Folder::with(&format!("{effects}{scenery}"));
    let ([color, alpha], behind) = (with_alpha(&folder, "a.exr"), light(&format!("{CAMERA}{scenery}"), ""));
    let over = (0..WIDTH * HEIGHT).map(|at| color.pixels[at] + behind.pixels[at] * (1.0 - alpha.pixels[at]));
    assert!(
        Picture { width: WIDTH, pixels: over.collect() }.minus(&folder.render("whole.exr", "")).map(DVec3::abs).peak()
            < 1e-3
    );
    assert!(alpha.peak() > 0.7 && alpha.at(0, 0).x == 0.0);

    // Over black, a PNG shows the laser as the window would, though that hides nothing.
    let folder = Folder::with(&format!("{effects}[bloom]"));
    let [color, raised] = with_alpha(&folder, "a.png");
    let over_black = Picture {
        width: WIDTH,
        pixels: color.pixels.iter().zip(&raised.pixels).map(|(color, alpha)| color * alpha).collect(),
    };
    assert!(over_black.minus(&folder.render("whole.png", "")).map(DVec3::abs).peak() < 1.01 / 255.0);
    assert!(raised.minus(&alpha).pixels.iter().all(|more| more.x > -1.0 / 255.0) && raised.at(0, HEIGHT - 1).x < 0.02);
    assert_mentions(&folder.refuse(2, "render --alpha --duration 1 --out a.gif"), &["GIF", "--alpha"]);
}
