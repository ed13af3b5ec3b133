//! Boxes, groups and the ground, against the float64 model.

use std::collections::HashSet;

use crate::against_model::assert_paths;
use crate::model::{Fate, Scene};
use crate::support::*;

fn wall(name: &str, position: DVec3, size: DVec3) -> String {
    format!("[[target]]\nname = {name:?}\nposition = {position}\nsize = {size}\ngroup = 'walls'\n")
}

fn struck(scene: &str, time: f64) -> Vec<String> {
    simulate(scene, &format!("--time {time}")).hits.iter().map(|hit| hit.0["target"].clone()).collect()
}

#[test]
fn a_wall_2_cm_thick_stops_beams_at_900_metres_a_second() {
    // The stream's births fall all through a step, so its beams meet the wall at every point of theirs.
    let gun = emitter(
        "e",
        "rate = 997; stop = 0.1; speed = 900; pattern = 'ring'; spread = 5; spin = 3000; collides = 'walls'",
    );
    let scene = format!("{CAMERA}{}{gun}", wall("thin", DVec3::X * 100.0, dvec3(0.02, 40.0, 40.0)));
    let outcome = simulate(&scene, "--time 0.5");
    assert_eq!(outcome.hits.len(), 100);
    assert!(outcome.hits.iter().all(|hit| (hit.position().x - 99.99).abs() < 1e-3));
    assert_paths(&scene, 0.5);
}

#[test]
fn a_fast_wall_sweeps_up_a_beam_that_stands_still() {
    let moving = wall("w", DVec3::X * -50.0, dvec3(0.02, 4.0, 4.0)) + "velocity = [700, 0, 0]\n";
    let scene = format!("{CAMERA}{moving}{}", emitter("e", "burst = 1; speed = 0; collides = 'walls'"));
    assert_near(simulate(&scene, "--time 0.2").hits[0].number("time"), 49.99 / 700.0, 1e-5);
}

/// Spheres and boxes in three groups, which move, come and go, with a long wall and two that lie far out.
fn crowd(count: u32) -> String {
    let body = |n: u32| {
        let dice = |salt: f64| (f64::from(n + 1) * DVec3::new(0.819_17, 0.671_04, 0.549_7) * salt).fract();
        let shape = if n.is_multiple_of(2) {
            format!("radius = {}", 0.3 + dice(2.0).x)
        } else {
            format!("size = {}", dice(3.0) * 4.0 + 0.02)
        };
        let life = ["", "start = 0.3", "stop = 0.45", "", ""][n as usize % 5];
        let motion = format!("position = {}\nvelocity = {}", dice(1.0) * 60.0 - 30.0, dice(5.0) * 40.0 - 20.0);
        format!("[[target]]\nname = '{n}'\ngroup = 'g{}'\n{shape}\n{motion}\n{life}\n", n % 3)
    };
    let outliers = wall("long", dvec3(0.0, 27.0, 0.0), dvec3(900.0, 0.5, 9.0))
        + &wall("far", DVec3::X * 300.0, dvec3(1.0, 300.0, 300.0))
        + &wall("farther", DVec3::Z * -5e5, DVec3::ONE);
    format!("{CAMERA}[ground]\nheight = -25\n{outliers}{}", (0..count).map(body).collect::<String>())
}

#[test]
fn beams_of_any_speed_find_the_first_of_a_thousand_moving_bodies() {
    let ring = "burst = 23; burst_interval = 0.11; pattern = 'ring'; spin = 170; lifetime = 0.9; position = [1, 2, 3]";
    let guns = [
        "speed = 35; spread = 80; collides = ['g0', 'g1', 'g2', 'ground', 'walls']",
        "speed = 600; spread = 20; direction = [1, 0.2, 0.1]; collides = ['g1', 'walls']",
        "speed = 2000; spread = 100; direction = [0, 1, 1]; collides = ['g2', 'ground']; lifetime = 0.05",
        "speed = 30; spread = 50; collides = 'g0'; target = ['8', '13']; homing.law = 'intercept'",
    ];
    let scene = crowd(1000) + &guns.map(|keys| emitter(keys, &format!("{ring}; {keys}"))).concat();
    let model = Scene::parse(&scene).unwrap();
    let names: HashSet<_> = model.simulate(1.0).iter().filter(|it| it.fate == Fate::Hit).map(|it| it.struck).collect();
    assert!(names.len() > 50 && ["ground", "long", "far", "8", "13"].iter().all(|it| names.contains(it)), "{names:?}");
    assert_paths(&scene, 1.0);
}

#[test]
fn collisions_give_the_same_bytes_on_one_queue_and_two() {
    let scene =
        crowd(300) + &emitter("e", "rate = 20000; spread = 180; speed = [20, 200]; collides = ['g0', 'g1', 'ground']");
    let files = |folder: Folder| {
        let outcome = simulate_in(folder, "--time 0.5");
        assert!(outcome.hits.len() > 1000);
        ["beams.csv", "hits.csv"].map(|file| outcome.folder.read(file))
    };
    assert!(files(Folder::with(&scene)) == files(Folder::with(&scene).on_two_queues(Hold::Compute)));
}

#[test]
fn a_tie_goes_to_the_first_in_the_file_and_other_groups_let_beams_through() {
    let twins = ["a", "b", "c"].map(|name| wall(name, DVec3::X * 5.0, DVec3::ONE)).concat();
    let glass = target("glass", DVec3::X * 2.0, 1.0);
    let guns = ["collides = 'walls'; target = 'c'", "target = 'c'; start = 0.1", "collides = 'targets'; start = 0.5"];
    let guns = guns.map(|keys| emitter(keys, &format!("burst = 1; {keys}"))).concat();
    assert_eq!(struck(&format!("{CAMERA}{glass}{twins}{guns}"), 1.0), ["a", "c", "glass"]);
}

#[test]
fn beams_can_be_fired_up_from_the_ground_and_from_a_roof() {
    // Float32 holds none of the roof's numbers, and sin 180° is not quite 0.
    let roof = wall("roof", dvec3(90.0, 1.1, 0.0), DVec3::splat(2.4));
    let guns = [
        "direction = [0, 1, 0]",
        "direction = [0, 1, 0]; position = [90, 2.3, 0]",
        "pattern = 'fan'; spin = 360; start = 0.5",
    ];
    let guns =
        guns.map(|keys| emitter(keys, &format!("burst = 200; spread = 60; collides = ['ground', 'walls']; {keys}")));
    assert_eq!(struck(&format!("{CAMERA}[ground]\n{roof}{}", guns.concat()), 1.0), [""; 0]);
}

#[test]
fn the_ground_stays_put_while_the_origin_follows_the_camera() {
    let camera = format!("{CAMERA}velocity = [0, -90, 200]\n[ground]\nheight = -30\n");
    let gun = emitter("e", "rate = 9; position = [0, 1, 0]; direction = [0, -1, 2]; speed = 100; collides = 'ground'");
    assert_eq!(struck(&(camera.clone() + &gun), 1.0), ["ground"; 3]);
    assert_paths(&(camera + &gun), 1.0);
}

#[test]
fn no_beam_slips_between_boxes_that_touch() {
    // Float32 holds few of these numbers. The first emitter decides where the origin is.
    let mut scene = CAMERA.to_owned() + &emitter("origin", "position = [1.2, 0, 0]; burst = 1");
    for n in 0..60 {
        let (seam, half) = (dvec3(13.2 + 0.7 * f64::from(n * n), 5.3 * f64::from(n), -20.0), 0.6 + 0.01 * f64::from(n));
        for (index, corner) in [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]].into_iter().enumerate() {
            let size = dvec3(2.0 * half, 2.0 * half, 1.0);
            scene += &wall(&format!("{n} {index}"), seam + dvec3(corner[0], corner[1], 0.0) * half, size);
        }
        // Some run along the seam, and some drift across it. A burst reaches the wall just as a step ends.
        let (drift, aside) = ([0.0, 1e-7, -3e-6][n as usize % 3], f64::from(n % 2) * 0.3);
        let gun = format!("position = [{}, {}, 0]; direction = [{drift}, 0, -1]", seam.x, seam.y + aside);
        scene += &emitter(
            &n.to_string(),
            &format!("{gun}; burst = 1; rate = 70; stop = 0.1; speed = 30; collides = 'walls'"),
        );
    }
    let hits = simulate(&scene, "--time 1").hits;
    assert_eq!(hits.len(), 60 * 8);
    assert!(hits.iter().all(|hit| (hit.position().z + 19.5).abs() < 1e-3));
}

#[test]
fn a_gun_on_a_swaying_deck_hits_it_only_when_it_fires_down() {
    let sway = "sway = { amplitude = [2, 3, 1], period = [3, 2, 5] }";
    for (step_rate, shape) in
        [(60, "size = [8, 2, 8]"), (10, "size = [8, 2, 8]"), (60, "radius = 1"), (10, "radius = 1")]
    {
        let deck = format!("[[target]]\nname = 'deck'\n{shape}\n{sway}\n");
        let gun = format!(
            "position = [0, 1, 0]; rate = 197; speed = 40; spread = 40; inherit = 1; collides = 'targets'; {sway}"
        );
        let guns = [1, -1].map(|way| emitter(&way.to_string(), &format!("{gun}; direction = [0, {way}, 0]; stop = 3")));
        let counts = simulate(&format!("step_rate = {step_rate}\n{CAMERA}{deck}{}", guns.concat()), "--time 4").counts;
        assert_eq!([counts[0].hit, counts[1].hit], [0, 591], "{shape} at {step_rate}");
    }
}

#[test]
fn a_beam_reaches_as_far_as_its_lifetime_takes_it_and_no_farther() {
    let gun = emitter("e", "rate = 997; stop = 1; speed = 900; lifetime = 0.1; collides = 'walls'");
    for step_rate in [3, 60, 144] {
        let hits = [89.99, 90.01].map(|face| {
            let wall = wall("w", DVec3::X * (face + 0.5), DVec3::ONE);
            struck(&format!("step_rate = {step_rate}\n{CAMERA}{wall}{gun}"), 2.0).len()
        });
        assert_eq!(hits, [997, 0], "at {step_rate}");
    }
}

#[test]
fn a_thin_wall_stops_the_beams_of_a_gun_that_sways_right_up_to_it() {
    let gun = emitter(
        "e",
        "rate = 500; stop = 1; speed = 300; collides = 'walls'; sway = { amplitude = [2, 0, 0], period = 0.25 }",
    );
    for step_rate in [20, 60] {
        let scene =
            format!("step_rate = {step_rate}\n{CAMERA}{}{gun}", wall("w", DVec3::X * -1.9, dvec3(0.02, 4.0, 4.0)));
        // These are born behind the wall or in it.
        let behind = (0..500).filter(|&id| 2.0 * (f64::from(id) / 125.0 * std::f64::consts::TAU).sin() < -1.89).count();
        assert_eq!(struck(&scene, 2.0).len(), behind);
    }
}
