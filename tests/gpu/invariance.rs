//! What must not matter, over seeded random scenes. `picture_size.rs` has the same for a picture's size.

use crate::large_worlds::add_to_all;
use crate::support::*;

const SEEDS: std::ops::Range<u8> = 0..4;

/// Bodies in steady motion, in front of the camera, within `reach` of `centre`.
fn bodies(dice: &mut Dice, prefix: &str, count: u32, centre: DVec3, reach: f64, has_capsules: bool) -> String {
    let body = |n: u32| {
        let shape = match n % 2 {
            0 if has_capsules && n.is_multiple_of(4) => format!("radius = {}\nheight = 5", dice.between(0.3, 2.0)),
            0 => format!("radius = {}", dice.between(0.3, 2.0)),
            _ => format!("size = {}", dice.vector(if n.is_multiple_of(7) { 12.0 } else { 3.0 }).abs() + 0.02),
        };
        let (position, velocity) = (centre + dice.vector(reach), dice.vector(4.0));
        format!("[[target]]\nname = '{prefix}{n}'\n{shape}\nposition = {position}\nvelocity = {velocity}\n")
    };
    (0..count).map(body).collect()
}

/// Three guns among 30 bodies. Each entry of `keys` is added to one gun.
fn battle(dice: &mut Dice, keys: [&str; 3]) -> String {
    let centre = DVec3::Z * -30.0;
    let bodies = bodies(dice, "", 30, centre, 10.0, keys.iter().any(|keys| keys.contains("hit_radius")));
    let gun = |(index, keys): (usize, &str)| {
        let (position, velocity) = (centre + dice.vector(9.0), dice.vector(4.0));
        let motion = format!("position = {position}; velocity = {velocity}; direction = {}", dice.vector(1.0));
        let speed = format!("speed = [5, {}]", dice.between(10.0, 30.0 + 100.0 * index as f64));
        let fire = format!("rate = {}; spread = 120; lifetime = [0.1, 0.9]; inherit = 1", dice.between(30.0, 90.0));
        emitter(
            &index.to_string(),
            &format!("{motion}; {speed}; {fire}; target = ['1', '2']; collides = 'targets'; {keys}"),
        )
    };
    format!("{CAMERA}{bodies}{}", keys.into_iter().enumerate().map(gun).collect::<String>())
}

/// The second moves with `velocity`, and both were run for `time`.
#[track_caller]
fn assert_same_endings(first: &Outcome, second: &Outcome, velocity: DVec3, time: f64) {
    assert_eq!(first.counts, second.counts);
    assert!(first.hits.len() > 10 && first.counts.iter().any(|it| it.expired > 10), "{:?}", first.counts);
    for (rows, others) in [(&first.hits, &second.hits), (&first.beams, &second.beams)] {
        for row in rows {
            let other = others.iter().find(|it| ["emitter", "id"].iter().all(|&key| it.0[key] == row.0[key])).unwrap();
            let [when, other_when] = [row, other].map(|it| it.0.get("time").map_or(time, |_| it.number("time")));
            let error = row.position().distance(other.position() - velocity * other_when);
            assert!(row.0.get("target") == other.0.get("target"), "{row:?} and {other:?}");
            assert!(error < 2e-3 && (when - other_when).abs() < 2e-4, "{row:?} and {other:?}");
        }
    }
}

#[test]
fn straight_beams_end_the_same_way_at_any_step_rate() {
    for seed in SEEDS {
        let mut dice = Dice::new(seed);
        let scene =
            battle(&mut dice, ["collides = []", "collides = ['targets', 'ground']", ""]) + "[ground]\nheight = -9\n";
        let [slow, fast] = [dice.between(1.0, 20.0), dice.between(50.0, 200.0)]
            .map(|rate| simulate(&format!("step_rate = {}\n{scene}", rate.round()), "--time 2"));
        assert_same_endings(&slow, &fast, DVec3::ZERO, 2.0);
    }
}

const BOUNCING: &str = "hit_radius = 0.4; bounces_off = 'targets'; bounces = 1; restitution = 0.7";
const PIERCING: &str = "hit_radius = 0.7; passes = 'targets'";

#[test]
fn balls_bounce_and_pass_the_same_way_at_any_step_rate_and_in_any_steady_motion() {
    for seed in SEEDS {
        let mut dice = Dice::new(seed);
        let falling = "gravity = [1, -9, 0]; collides = []; target = []";
        let [bouncing, piercing] = [BOUNCING, PIERCING].map(|keys| format!("{keys}; rate = 300"));
        let (scene, velocity) = (battle(&mut dice, [falling, &bouncing, &piercing]), dice.vector(60.0));
        let run = |scene: &str, rate: f64| {
            simulate(&format!("step_rate = {}\n{scene}", rate.round()), "--time 1 --events events.csv")
        };
        let plain = run(&scene, 60.0);
        let others = [
            (run(&scene, dice.between(1.0, 20.0)), DVec3::ZERO),
            (run(&add_to_all(&scene, &["velocity"], velocity), 60.0), velocity),
        ];
        for (other, velocity) in others {
            assert_eq!(plain.counts, other.counts);
            let [first, second] = [&plain, &other].map(|outcome| {
                let mut rows = outcome.folder.csv("events.csv");
                rows.sort_by_key(|row| ["emitter", "id", "kind", "target"].map(|key| row.0[key].clone()));
                rows
            });
            assert!(
                first.len() == second.len()
                    && ["bounce", "pass"].iter().all(|kind| first.iter().any(|it| it.0["kind"] == *kind))
            );
            for (a, b) in first.iter().zip(&second) {
                let error = a.position().distance(b.position() - velocity * b.number("time"));
                assert!(
                    a.0["target"] == b.0["target"]
                        && error < 2e-3
                        && (a.number("time") - b.number("time")).abs() < 2e-4,
                    "{a:?} and {b:?}"
                );
            }
        }
    }
}

#[test]
fn a_steady_motion_of_everything_changes_no_hit_and_no_picture() {
    for seed in SEEDS {
        let mut dice = Dice::new(seed);
        let effects = "trail = {}; impact = { light = 9 }; anchor = 'tip'; stretch = 0.02; light = 3";
        let homing = format!("{effects}; homing.law = 'intercept'; lifetime = [0.6, 0.9]");
        let scene = battle(&mut dice, [&homing, "technique = 'classic'", effects]);
        let velocity = dice.vector(60.0);
        let moving = add_to_all(&scene, &["velocity"], velocity);
        assert_same_endings(&simulate(&scene, "--time 1.5"), &simulate(&moving, "--time 1.5"), velocity, 1.5);
        light(&moving, "--time 1.21").assert_matches(&light(&scene, "--time 1.21"), 5e-3);
    }
}

#[test]
fn bodies_that_no_beam_nears_change_no_path() {
    for seed in SEEDS {
        let mut dice = Dice::new(seed);
        let seeker = "target = 'decoy'; homing = { law = 'rotation', lost = 'nearest' }";
        let forces =
            format!("{BOUNCING}; rate = 2000; gravity = [0, -9, 0]; thrust = 5; drag = 0.3; speed_limits = [3, 80]");
        let keys = if seed % 2 == 0 { [seeker, "", ""] } else { [seeker, &forces, PIERCING] };
        let scene = battle(&mut dice, keys) + &target("decoy", DVec3::ZERO, 1.0) + "stop = 0.6\n";
        let (way, count) = (dice.vector(1.0).normalize(), dice.between(1.0, 300.0) as u32);
        let far = bodies(&mut dice, "far ", count, way * 10_f64.powi(i32::from(seed) + 3) * 0.9, 200.0, false);
        let [alone, among] = [scene.clone(), scene + &far].map(|scene| {
            let outcome = simulate(&scene, "--time 1.5 --events events.csv");
            assert!(outcome.hits.len() > 10);
            ["beams.csv", "hits.csv", "events.csv"].map(|file| outcome.folder.read(file))
        });
        assert!(alone == among);
    }
}

/// The room for beams, impacts and lights runs out. Lavapipe takes its groups in another order on more threads.
#[test]
fn nothing_depends_on_the_order_in_which_threads_run() {
    for seed in 0..2 {
        let crowd =
            "rate = 40000; width = 0.05; length = 0.1; impact = { sparks = 1, flash = 0.5, light = 1 }; light = 1";
        let faint = "rate = 9000; color = [3e-7, 3e-7, 3e-7]; width = 0.05; length = 0.1; anchor = 'tip'";
        let wall = "[[target]]\nname = 'wall'\nposition = [0, 0, -43]\nsize = [99, 99, 1]\n";
        let [bouncing, piercing] = if seed == 0 { [""; 2] } else { [BOUNCING, PIERCING] };
        let (crowd, faint) = (format!("{crowd}; speed = [5, 400]; {bouncing}"), format!("{faint}; {piercing}"));
        let scene = battle(&mut Dice::new(seed), [&crowd, &faint, "trail = {}; impact = {}"]) + wall;
        let [one, many] = ["1", "8"].map(|threads| {
            let folder = Folder::with(&format!("capacity = 9000\n{scene}")).with_variable("LP_NUM_THREADS", threads);
            let outcome = simulate_in(folder, "--time 0.5 --events events.csv");
            assert!(
                outcome.counts.iter().any(|it| it.dropped > 0) && outcome.hits.len() > 1024,
                "{:?}",
                outcome.counts
            );
            let files = ["beams.csv", "hits.csv", "events.csv"].map(|file| outcome.folder.read(file));
            (files, outcome.folder.render("a.exr", "--time 0.51"))
        });
        assert!(one.0 == many.0);
        many.1.assert_matches(&one.1, 1e-4);
    }
}
