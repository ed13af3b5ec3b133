//! Trails and impacts.

use crate::support::*;

/// A black beam, so that only its trail shows, which circles at 10 m/s toward a far target.
fn circling(keys: &str) -> String {
    let beam = "burst = 1; position = [0, -5, -20]; color = [0, 0, 0]; target = 't'; homing = { law = 'rotation', turn_rate = 110 }";
    let far = target("t", dvec3(-1000.0, 0.0, -20.0), 0.1) + "visible = false\n";
    format!("{CAMERA}{far}{}", emitter("e", &format!("{beam}; {keys}")))
}

const TRAIL: &str = "trail = { duration = 1, width = 0.8, color = [1, 1, 1] }";

#[test]
fn a_trail_follows_the_curved_path_and_fades_along_it() {
    let scene = circling(TRAIL);
    let place = |time: f64| simulate(&scene, &format!("--time {time}")).beams[0].position();
    let picture = light(&scene, "--time 1.3");
    let along = [1.2, 1.0, 0.8, 0.6, 0.2].map(|time| picture.toward(place(time)).x);
    assert!(along.is_sorted_by(|a, b| a > b) && along[0] > 0.6 && along[3] > 0.02 && along[4] == 0.0, "{along:?}");
    assert_eq!(picture.toward(place(1.2).midpoint(place(0.5))), DVec3::ZERO, "it cuts the corner");
    assert_eq!(light(&circling(""), "--time 1.3").total(), 0.0);
}

#[test]
fn a_trail_that_outlasts_its_beam_is_still_smooth() {
    let scene = circling("lifetime = 1.5; trail = { duration = 60, width = 0.3, color = [1, 1, 1] }");
    let picture = light(&scene, "--time 2");
    for time in [0.1, 0.5, 1.4] {
        assert!(picture.toward(simulate(&scene, &format!("--time {time}")).beams[0].position()).x > 0.5, "{time}");
    }
}

#[test]
fn a_trail_tapers_and_lingers_after_the_hit() {
    let keys = format!("burst = 1; position = [-7, 0, -10]; color = [0, 0, 0]; target = 't'; {TRAIL}");
    let scene = format!("{CAMERA}{}visible = false\n{}", target("t", dvec3(4.0, 0.0, -10.0), 1.0), emitter("e", &keys));
    let picture = light(&scene, "");
    let thickness = |x: usize| (0..HEIGHT).filter(|&y| is_lit(picture.at(x, y))).count();
    assert!(thickness(290) > thickness(120) + 6 && thickness(120) > 2);

    let [soon, late, gone] = [1.2, 1.6, 2.05].map(|time| light(&scene, &format!("--time {time}")));
    assert!(soon.total() > late.total() && late.total() > 1.0 && gone.total() == 0.0);
    assert!(is_lit(late.toward(dvec3(2.8, 0.0, -10.0))) && !is_lit(soon.toward(dvec3(3.6, 0.0, -10.0))));
}

#[test]
fn a_trail_stays_round_and_steady_end_on() {
    let seen = |x: f64, y: f64| {
        let keys = format!("burst = 1; position = [{x}, {y}, -10]; direction = [0, 0, -1]; color = [0, 0, 0]; {TRAIL}");
        light(&format!("{CAMERA}{}", emitter("e", &keys)), "")
    };
    let end_on = seen(0.0, 0.0);
    let (width, height) = end_on.extent();
    assert!(width >= 8.0 && width == height, "{width} × {height}");
    assert!((0.5..1.5).contains(&end_on.peak()), "{}", end_on.peak());
    for (x, y) in [(0.001, 0.0), (-0.03, 0.0), (0.0, 0.03), (0.1, -0.1)] {
        assert_near(seen(x, y).total(), end_on.total(), 0.1);
    }
}

#[test]
fn culling_keeps_every_trail_that_shows() {
    let seen = |keys: &str| light(&format!("{CAMERA}{}", emitter("e", &format!("burst = 1; {TRAIL}; {keys}"))), "");
    // Its points are 100 m apart, so none of them is in the view, which is 20 m wide there.
    assert!(seen("position = [-5050, 0, -10]; speed = 6000").toward(DVec3::NEG_Z * 10.0).x > 0.5);
    // The view ends 5.8 m above its middle. Only this one's edge is inside, and its curve makes it wide enough.
    let wide = "trail = { duration = 1, width = 0.1, width_over_length = [10], color = [1, 1, 1] }";
    assert!(seen(&format!("position = [-0.5, 6.15, -10]; speed = 1; color = [0, 0, 0]; {wide}")).total() > 1.0);
}

#[test]
fn trails_past_their_cap_are_thinned_out_with_a_warning() {
    let keys =
        "position = [0, 0, -30]; spread = 180; color = [0, 0, 0]; trail = { duration = 0.05, color = [1, 1, 1] }";
    let [crowd, few] = [50_000, 5000]
        .map(|beams| Folder::with(&format!("{CAMERA}{}", emitter("e", &format!("{keys}; burst = {beams}")))));
    let total = |folder: &Folder| folder.render("a.exr", "--time 0.5").total();
    assert_near(total(&crowd) / total(&few), 32_768.0 / 5000.0, 0.05);

    let warnings = |folder: &Folder| folder.warnings("render scene.toml --size 8x8 --out a.gif --duration 0.1");
    assert_eq!((warnings(&crowd).matches("thinned out").count(), &*warnings(&few)), (1, ""));
}

#[test]
fn a_long_lifetime_costs_no_trails() {
    let picture = |lifetime: f64| {
        let keys =
            format!("rate = 12; position = [-7, 0, -10]; spread = 2; target = 't'; lifetime = {lifetime}; {TRAIL}");
        light(&format!("{CAMERA}{}{}", target("t", dvec3(4.0, 0.0, -10.0), 1.0), emitter("e", &keys)), "--time 3")
    };
    picture(10_000.0).assert_matches(&picture(5.0), 1e-4);
}

#[test]
fn thinning_is_even_across_targets() {
    for count in [2, 3, 5] {
        let place = |n: usize| dvec3(5.0, 2.0 * n as f64 - 4.0, -10.0);
        let names: Vec<String> = (0..count).map(|n| n.to_string()).collect();
        let targets: String = (0..count).map(|n| target(&names[n], place(n), 0.2) + "visible = false\n").collect();
        let keys = "position = [-5, 0, -10]; lifetime = 1; width = 0.01; length = 0; color = [0, 0, 0]; homing.law = 'intercept'";
        let trail = "trail = { duration = 0.05, width = 0.2, color = [1, 1, 1] }";
        let [crowd, few] = [30_000, 300].map(|burst| {
            let gun = emitter("e", &format!("{keys}; {trail}; burst = {burst}; target = {names:?}"));
            light(&format!("{CAMERA}{targets}{gun}"), "--time 0.7")
        });
        let scale = few.total() / crowd.total();
        crowd.map(|pixel| pixel * scale).assert_matches(&few, 0.02);
    }
}

#[test]
fn a_swarm_takes_no_trail_from_a_volley() {
    let volley = emitter("hero", &format!("burst = 8; position = [-7, 0, -10]; spread = 30; {TRAIL}"));
    let swarm = emitter("swarm", "rate = 50000; position = [0, 0, 500]; lifetime = 0.5; trail = {}");
    light(&format!("{CAMERA}{volley}{swarm}"), "").assert_matches(&light(&format!("{CAMERA}{volley}"), ""), 1e-4);
}

fn striking(keys: &str) -> String {
    let keys = format!("burst = 1; position = [-7, 2, -10]; color = [0, 0, 0]; target = 't'; {keys}");
    format!("{CAMERA}{}visible = false\n{}", target("t", dvec3(4.0, 2.0, -10.0), 1.0), emitter("e", &keys))
}

#[test]
fn a_hit_starts_a_flash_at_the_point_of_contact() {
    let scene = striking("impact = { flash = 1, sparks = 0, color = [1, 0, 0] }");
    let [before, after, gone] = [0.99, 1.05, 1.7].map(|time| light(&scene, &format!("--time {time}")));
    assert_eq!((before.total(), gone.total()), (0.0, 0.0));
    assert!(after.peak() > 0.5);
    assert_near(after.toward(dvec3(3.0, 2.0, -10.0)).x, after.peak(), 0.1);
    assert_eq!(light(&striking(""), "--time 1.05").total(), 0.0);
}

#[test]
fn sparks_fly_out_and_die_away() {
    let scene = striking("impact = { flash = 0, sparks = 50, color = [1, 1, 1] }");
    let [early, late, gone] = [1.03, 1.25, 1.65].map(|time| light(&scene, &format!("--time {time}")));
    assert!(early.extent().1 > 0.0 && late.extent().1 > 2.0 * early.extent().1);
    assert_eq!(gone.total(), 0.0);
}

#[test]
fn effects_disturb_no_count_and_no_path() {
    let files = |effects: &str| {
        let keys =
            format!("rate = 9000; spread = 40; lifetime = 0.5; target = 't'; homing.law = 'intercept'; {effects}");
        let scene = format!("capacity = 3000\n{CAMERA}{}{}", target("t", DVec3::X * 5.0, 1.0), emitter("e", &keys));
        let outcome = simulate(&scene, "--time 1");
        assert!(outcome.hits.len() > 2000);
        ["beams.csv", "hits.csv", "counts.json"].map(|file| outcome.folder.read(file))
    };
    assert!(files("") == files("trail = {}; impact = {}"));
}

#[test]
fn a_trail_seen_end_on_misses_no_peak_of_its_curve() {
    let total = |curve: [f64; 8]| {
        let curves = format!("width_over_length = [1, 1], color_over_length = {:?}", curve.map(|it| [it; 3]));
        let trail = format!("trail = {{ duration = 1, width = 80, color = [1, 1, 1], {curves} }}");
        let keys = format!("burst = 1; position = [0, 0, -1000]; direction = [0, 0, -1]; color = [0, 0, 0]; {trail}");
        light(&format!("{CAMERA}{}", emitter("e", &keys)), "--time 1.5").total()
    };
    // Seven intervals lie between the points, and a peak holds as much light as one of them would.
    let even = total([1.0 / 7.0; 8]);
    for peak in [1, 3, 6] {
        assert_near(total(std::array::from_fn(|point| f64::from(point == peak))), even, 0.05);
    }
}

#[test]
fn a_tight_turn_is_as_round_in_a_large_pool_as_in_a_small_one() {
    let keys =
        "burst = 1; position = [0, -3, -12]; direction = [-1, 1, 0]; speed = 100; color = [0, 0, 0]; target = 't'";
    let homing = "homing = { law = 'rotation', turn_rate = 5000, delay = 0.05 }";
    let turning = emitter("e", &format!("{keys}; {homing}; {TRAIL}"));
    let alone = format!("{CAMERA}{}{turning}", target("t", dvec3(400.0, 0.0, -12.0), 1.0));
    let unseen = emitter("unseen", &format!("rate = 3000; lifetime = 1; position = [0, 0, 100]; {TRAIL}"));
    light(&format!("{alone}{unseen}"), "--time 0.5").assert_matches(&light(&alone, "--time 0.5"), 1e-3);
}

#[test]
fn thousands_of_faint_sparks_on_a_pixel_lose_none_of_their_light() {
    let shot = "position = [-30, 0, -300]; speed = 60; target = 't'; burst = 12; impact = { sparks = 255, flash = 0 }";
    let scene = format!("{CAMERA}{}visible = false\n{}", target("t", dvec3(0.0, 0.0, -300.0), 0.5), emitter("e", shot));
    // The screen shows light below 0.5 as it is, in sRGB.
    let encode = |light: f64| 1.055 * light.powf(1.0 / 2.4) - 0.055;
    let (linear, seen) = (light(&scene, "--time 0.6").peak(), shown(&scene, "--time 0.6").peak());
    assert!((0.02..0.5).contains(&linear) && (seen - encode(linear)).abs() < 1.5 / 255.0, "{seen} for {linear}");
}

#[test]
fn a_long_trail_keeps_to_its_path_and_ends_early_when_its_points_run_out() {
    // It flies straight for a while, and then round and round its target.
    let (radius, flat) = (20.0 / std::f64::consts::PI, "width_over_length = [1], color_over_length = [[1, 1, 1]]");
    let seen = |duration: f64, time: f64| {
        let keys =
            "burst = 1; position = [0, -200, -20]; direction = [0, 1, 0]; speed = 20; lifetime = 60; color = [0, 0, 0]";
        let trail = format!("trail = {{ duration = {duration}, width = 0.3, color = [1, 1, 1], {flat} }}");
        let gun = emitter("e", &format!("{keys}; target = 't'; homing = {{ law = 'rotation', delay = 10 }}; {trail}"));
        light(
            &format!("{CAMERA}{}visible = false\n{gun}", target("t", dvec3(radius, 0.0, -20.0), 0.1)),
            &format!("--time {time}"),
        )
    };
    // Each step turns before it moves, which puts the circle half a step back.
    let off_path = |ray: DVec3| {
        let (x, y) = (20.0 * ray.x, 20.0 * ray.y + 1.0 / 6.0);
        ((x - radius).hypot(y) - radius).abs().min(if y < 0.0 { x.abs() } else { 9.0 })
    };
    let (path, one_lap) = (Picture::trace(|ray| f64::from(off_path(ray) < 0.2)), seen(2.0, 30.0).total());
    for (time, laps) in [(11.9, 1.2..1.3), (30.0, 3.0..6.0)] {
        let picture = seen(60.0, time);
        assert!(picture.pixels.iter().zip(&path.pixels).all(|(pixel, path)| path.x > 0.0 || pixel.x < 0.02));
        assert!(laps.contains(&(picture.total() / one_lap)), "{} laps", picture.total() / one_lap);
    }
}

#[test]
fn a_crowd_takes_no_impact_from_a_lone_beam_and_is_itself_thinned_evenly() {
    let wall = "[[target]]\nname = 'wall'\nposition = [0, 0, -20.5]\nsize = [40, 40, 1]\nvisible = false\n";
    let gun = |name: &str, keys: &str| {
        let shot =
            "position = [0, 0, -10]; direction = [0, 0, -1]; speed = 60; color = [0, 0, 0]; collides = 'targets'";
        emitter(name, &format!("{shot}; {keys}"))
    };
    let hero = gun("hero", "burst = 1; impact = { sparks = 0, flash = 3, color = [1, 0, 0], duration = 2 }");
    let green = "radius = 5; impact = { sparks = 0, flash = 0.5, color = [0, 1, 0] }";
    let sum = |guns: &str| light(&format!("{CAMERA}{wall}{guns}"), "--time 0.9").sum();
    let alone = sum(&hero);
    for (crowd, is_thinned) in
        [("rate = 3000; anchor = 'tip'", false), ("rate = 90000; anchor = 'tip'; speed = 6000; length = 200", true)]
    {
        let guns = hero.clone() + &gun("crowd", crowd);
        assert_near(sum(&guns).x, alone.x, 1e-4);
        let warnings =
            Folder::with(&format!("{CAMERA}{wall}{guns}")).warnings("render scene.toml --size 8x8 --out a.png");
        assert_eq!(warnings.contains("emitter \"crowd\": there is room for 1024 impacts"), is_thinned, "{warnings}");
    }
    // With flashes of every age, a stream that is thinned looks like one that just fits.
    let [fitting, thinned] = [1700, 17_000].map(|rate| sum(&gun("crowd", &format!("rate = {rate}; {green}"))).y);
    assert_near(thinned, fitting, 0.25);
}

#[test]
fn an_impact_stays_with_a_target_that_changes_course() {
    let shot =
        "burst = 1; position = [-9, 0, -20]; speed = 5000; color = [0, 0, 0]; target = 't'; impact.color = [9, 9, 9]";
    let [still, swaying] = ["", "sway = { amplitude = [3, 0, 0], period = 0.4 }\n"].map(|sway| {
        light(
            &format!("{CAMERA}{}visible = false\n{sway}{}", target("t", DVec3::Z * -20.0, 1.0), emitter("e", shot)),
            "--time 0.2",
        )
    });
    swaying.assert_matches(&still, 0.01);
}

#[test]
fn rounding_does_not_use_up_the_points_of_a_thin_straight_trail() {
    let gun = "burst = 1; position = [-9, 0, -20]; speed = 400; lifetime = 10; trail = { duration = 10, width = 0.02 }";
    let [slow, fast] =
        [10, 1000].map(|rate| light(&format!("step_rate = {rate}\n{CAMERA}{}", emitter("e", gun)), "--time 5"));
    fast.assert_matches(&slow, 0.02);
}
