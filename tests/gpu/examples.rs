//! The programs in `examples`.

use std::process::Command;

use crate::model::{Homing, Situation};
use crate::support::*;

#[test]
fn the_minimal_example_draws_beams_that_curve_into_their_target() {
    // `cargo test` builds the examples beside the program.
    let folder = Folder::new();
    let mut example = Command::new(built("examples/minimal"));
    let log = succeed(example.env("VK_INSTANCE_LAYERS", layers()).current_dir(folder.path("")));
    assert!(!log.contains("Validation"), "{log}");

    // The example's numbers: 64 beams, of which beam i has flown for i + 1 steps, seen at 960x540.
    let picture = Picture::open(&folder.path("minimal.png"));
    let at = |point: DVec3| {
        picture.at((480.0 - 540.0 * point.x / point.z) as usize, (270.0 + 540.0 * point.y / point.z) as usize)
    };
    let (muzzle, target, dt) = (dvec3(-6.0, -2.5, -10.0), dvec3(14.0, 3.0, -22.0), 1.0 / 60.0);
    let homing = Homing::Intercept { delay: None, lost: None, arrival: Some(1.0), max_acceleration: None };
    for beam in 0..64 {
        let turn = f64::from(beam) * 2.399_963;
        let (mut p, mut v) = (muzzle, dvec3(0.0, 10.0 + 26.0 * turn.cos(), 26.0 * turn.sin() - 12.0));
        for step in 0..=beam {
            let (age, lifetime) = (f64::from(step) * dt, 64.0 * dt);
            let situation = Situation {
                velocity: v,
                to_target: target - p,
                target_velocity: DVec3::ZERO,
                age,
                lifetime,
                retargeted: None,
            };
            v = homing.steer(situation, dt);
            p += v * dt;
        }
        assert!(at(p).z > 0.9, "beam {beam} is not at {p}");
    }
    assert!(at(target).z > 0.9 && picture.count(is_lit) < 960 * 540 / 5);
}

#[test]
fn the_host_example_shoots_its_drones_down_on_one_queue_and_two() {
    let run = |hold: Option<Hold>| {
        let folder = Folder::new();
        let mut example = Command::new(built("examples/host"));
        example.env("VK_INSTANCE_LAYERS", layers()).envs(hold.map(two_queues::environment).unwrap_or_default());
        let log = succeed(example.current_dir(folder.path("")));
        assert!(!log.contains("Validation"), "{log}");
        (log, Picture::open(&folder.path("host.png")))
    };
    // Its beams cannot miss, and 12 of them destroy a drone.
    let (log, picture) = run(None);
    let numbers: Vec<u32> = log.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [fired, hit, in_flight, destroyed] = numbers[..] else { panic!("{log}") };
    assert!(fired == hit + in_flight && destroyed >= 8 && destroyed == hit / 12, "{log}");
    assert!(picture.count(|pixel| pixel.z > 0.9) > 500);
    for hold in [Hold::Compute, Hold::Graphics] {
        let (same_log, same_picture) = run(Some(hold));
        assert_eq!(same_log, log);
        same_picture.assert_matches(&picture, 0.01);
    }
}

#[test]
fn the_wgpu_example_draws_beams_the_right_way_up_and_behind_its_pillar() {
    // `scripts/test` has built it by now, so that this does not hold up other tests.
    let (folder, target) = (Folder::new(), built("../wgpu"));
    let build =
        ["build", "--locked", "--examples", "--manifest-path", "examples/wgpu/Cargo.toml", "--target-dir", &target];
    succeed(Command::new(env!("CARGO")).args(build));
    let mut example = Command::new(format!("{target}/debug/examples/pillar"));
    let log = succeed(example.env("VK_INSTANCE_LAYERS", layers()).current_dir(folder.path("")));
    assert!(!log.contains("Validation") && !log.starts_with("0 hits"), "{log}");

    // The target is seen at (784, 153). The pillar covers the columns from 447 to 513, and the rows from 70 down.
    let picture = Picture::open(&folder.path("wgpu.png"));
    let has_beams = |column: usize| (0..540).any(|row| picture.at(column, row).z > 0.6);
    assert!(picture.at(784, 153).z > 0.9 && picture.at(784, 387).z < 0.2);
    assert!(has_beams(440) && has_beams(520) && !(450..510).any(has_beams));
}

fn layers() -> String {
    std::env::var("VK_INSTANCE_LAYERS").unwrap_or("VK_LAYER_KHRONOS_validation".into())
}
