//! Births, paths and fates.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::model::Scene;
use crate::support::*;

fn homing(law: &str) -> String {
    format!("target = 't'; homing = {{ law = '{law}' }}")
}

#[test]
fn each_law_follows_its_path() {
    let weaving = target("t", dvec3(30.0, 5.0, -10.0), 0.5)
        + "velocity = [2, 0, 0]\nsway = { amplitude = [0, 4, 0], period = [1, 1.5, 1] }\n";
    for law in LAWS {
        let keys = format!("rate = 7; velocity = [0, 0, 3]; direction = [0, 1, 0]; lifetime = 3; {}", homing(law));
        let scene = format!("{CAMERA}{weaving}{}", emitter("e", &keys));
        let (outcome, model) = (simulate(&scene, "--time 1.5"), Scene::parse(&scene).unwrap());
        let flights = model.simulate(1.5);
        assert_eq!((outcome.beams.len(), flights.len()), (11, 11));

        for (beam, wanted) in outcome.beams.iter().zip(flights) {
            let (p, v) = (wanted.position, wanted.velocity);
            assert!(
                beam.position().distance(p) < 1e-3 && beam.velocity().distance(v) < 1e-3,
                "{law}: {beam:?}, not {p}"
            );
            assert!((beam.number("age") - wanted.age).abs() < 1e-5);
        }
    }
}

#[test]
fn uncapped_intercept_never_misses() {
    let speeds = [0.0, 5.0, 15.0, 30.0];
    for step_rate in [20, 60, 144, 240] {
        let mut scene = format!("step_rate = {step_rate}\n{CAMERA}");
        for speed in speeds {
            // It circles with a period of 2 s.
            let radius = speed / (TAU / 2.0);
            scene += &target(&speed.to_string(), dvec3(0.0, 0.0, -40.0), 0.5);
            scene += &format!("sway = {{ amplitude = [{radius}, {radius}, 0], period = 2, phase = [0, 0.25, 0] }}\n");
            let keys = "burst = 10000; spread = 180; speed = [0, 40]; lifetime = [1, 2]; homing.law = 'intercept'";
            scene += &emitter(&speed.to_string(), &format!("{keys}; target = '{speed}'"));
        }
        let hits: Vec<usize> = simulate(&scene, "--time 2.1").counts.iter().map(|counts| counts.hit).collect();
        assert_eq!(hits, [10_000; 4], "{step_rate} steps a second");
    }
}

#[test]
fn degenerate_starts_lose_no_beam() {
    let cases = ["speed = 0", "position = [10, 0, 0]", "direction = [-1, 0, 0]", "lifetime = 0.001"];
    for law in LAWS {
        let mut scene = format!("{CAMERA}{}", target("t", dvec3(10.0, 0.0, 0.0), 0.5));
        for keys in cases {
            scene += &emitter(keys, &format!("burst = 3; {keys}; {}", homing(law)));
        }
        let outcome = simulate(&scene, "--time 0.5");
        let fates: Vec<_> = outcome.counts.iter().map(|it| (it.alive, it.hit, it.expired)).collect();
        assert_eq!(fates, [(3, 0, 0), (0, 3, 0), (3, 0, 0), (0, 0, 3)], "{law}");
        if law == "rotation" {
            assert_eq!(outcome.beams[0].velocity(), DVec3::ZERO);
            // Dead astern it picks a side, and then turns at its full rate for 29 steps.
            assert_near(outcome.beams[3].velocity().angle_between(-DVec3::X).to_degrees(), 87.0, 1e-3);
        }
    }
}

#[test]
fn counts_at_the_edges_of_a_group() {
    for count in [0, 1, 63, 64, 65, 127, 128, 129, 100_001] {
        let keys = format!("burst = {count}; spread = 90; lifetime = [0.05, 0.35]; {}", homing("rotation"));
        let scene = format!("{CAMERA}{}{}", target("t", dvec3(1.5, 0.0, 0.0), 0.3), emitter("e", &keys));
        assert_eq!(simulate(&scene, "--time 0.02").counts[0].alive, count);
        let later = simulate(&scene, "--time 0.2").counts[0];
        assert_eq!((later.fired, later.dropped), (count, 0));
    }
}

#[test]
fn a_scene_of_millions_has_room_to_log_every_hit() {
    // A step can then have twice as many hits as there is room for beams.
    let scene = format!("capacity = 2500000\n{CAMERA}{}", emitter("e", "burst = 50000000"));
    assert_eq!(simulate(&scene, "--time 0").hits.len(), 0);
}

#[test]
fn hits_are_logged_with_any_capacity_that_every_device_has() {
    let few = emitter("few", "burst = 3; target = 't'");
    let late = emitter("late", "burst = 4000000; start = 5");
    let folder = Folder::with(&format!("{CAMERA}{}{few}{late}", target("t", DVec3::X * 2.0, 1.0)));
    folder.run("simulate scene.toml --time 0.2 --hits hits.csv");
    assert_eq!(folder.csv("hits.csv").len(), 3);
}

/// So many need more than one row of groups. Of the software drivers, SwiftShader has the room and lavapipe has not.
#[test]
fn ten_million_beams_fly_and_are_drawn_where_the_device_has_room() {
    // The last 1,500,000 lie past the first 65,535 groups. A third of them expire in the second step.
    let unseen = emitter("unseen", "burst = 8500000; position = [0, 0, 50]");
    let dot = "position = [0, 0, -50]; speed = 0; width = 0.2; color = [0.01, 0.02, 0.03]";
    let brief = emitter("brief", &format!("{dot}; burst = 500000; lifetime = 0.03"));
    let folder =
        Folder::with(&format!("{CAMERA}{unseen}{brief}{}", emitter("seen", &format!("{dot}; burst = 1000000"))));

    let output = folder.command("simulate scene.toml --time 0.05 --json counts.json").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    if let Some((_, rest)) = message.split_once("has room for ") {
        let room: u32 = rest.split(' ').next().unwrap().parse().unwrap();
        assert!(output.status.code() == Some(1) && (1 << 22..10_001_024).contains(&room), "{message}");
        return assert_mentions(&message, &["`capacity`"]);
    }
    assert!(output.status.success(), "{message}");
    let counts: Vec<Counts> = serde_json::from_value(folder.json("counts.json")["emitters"].take()).unwrap();
    assert_eq!(Vec::from_iter(counts.iter().map(|it| it.alive)), [8_500_000, 0, 1_000_000]);
    let one = light(&format!("{CAMERA}{}", emitter("one", &format!("{dot}; burst = 1"))), "");
    folder.render("all.exr", "--time 0.05").assert_matches(&one.map(|pixel| pixel * 1e6), 0.02);
}

#[test]
fn a_fast_beam_does_not_tunnel() {
    let keys = "rate = 37; speed = 600; target = 't'";
    let scene = format!("{CAMERA}{}{}", target("t", dvec3(104.0, 0.3, 0.0), 0.5), emitter("e", keys));
    let outcome = simulate(&scene, "--time 1");
    assert_eq!(outcome.hits.len(), 31);
    for hit in outcome.hits {
        assert!(hit.position().distance(dvec3(103.6, 0.0, 0.0)) < 1e-3, "{hit:?}");
        assert!((hit.number("time") - hit.number("id") / 37.0 - 103.6 / 600.0).abs() < 1e-5);
    }
}

#[test]
fn one_seed_gives_the_same_bytes() {
    for capacity in ["", "capacity = 1500"] {
        let mut scene = format!("{capacity}\n{CAMERA}{}", target("t", dvec3(4.0, 2.0, 0.0), 1.0));
        for law in LAWS {
            scene += &emitter(law, &format!("rate = 2000; spread = 70; lifetime = [0.1, 1]; {}", homing(law)));
        }
        let files = |folder: Folder, options: &str| {
            let outcome = simulate_in(folder, &format!("--time 1.5 {options}"));
            assert_eq!(outcome.counts[3].dropped > 0, !capacity.is_empty());
            [outcome.folder.read("beams.csv"), outcome.folder.read("hits.csv")]
        };
        let first = files(Folder::with(&scene), "--queues single");
        assert!(first == files(Folder::with(&scene), ""));
        for hold in [Hold::Compute, Hold::Graphics] {
            assert!(first == files(Folder::with(&scene).on_two_queues(hold), ""), "holding {hold:?}");
        }
        assert!(first != files(Folder::with(&scene), "--seed 9"));
    }
}

#[test]
fn births_take_the_room_in_emitter_then_id_order() {
    let scene = format!("capacity = 10\n{CAMERA}{}{}", emitter("a", "burst = 7"), emitter("b", "burst = 7"));
    let outcome = simulate(&scene, "--time 0.1");
    let names: Vec<String> = outcome.beams.iter().map(|it| format!("{}{}", it.0["emitter"], it.0["id"])).collect();
    assert_eq!(names.join(" "), "a0 a1 a2 a3 a4 a5 a6 b0 b1 b2");
    assert_eq!(outcome.counts[1].dropped, 4);
}

#[test]
fn directions_fill_the_cone_and_muzzles_the_disc() {
    let keys = "burst = 20000; spread = 60; radius = 2; speed = [5, 15]";
    let beams = simulate(&format!("{CAMERA}{}", emitter("e", keys)), "--time 0.1").beams;
    let uniform = |measure: &dyn Fn(&Row) -> f64| {
        let mut values: Vec<f64> = beams.iter().map(measure).collect();
        values.sort_by(f64::total_cmp);
        values.iter().enumerate().all(|(rank, value)| (value - rank as f64 / 20_000.0).abs() < 0.015)
    };
    assert!(uniform(&|beam| (1.0 - beam.velocity().normalize().x) / 0.5));
    assert!(uniform(&|beam| beam.velocity().y.atan2(beam.velocity().z) / TAU + 0.5));
    assert!(uniform(&|beam| (beam.velocity().length() - 5.0) / 10.0));
    assert!(uniform(&|beam| (beam.position() - beam.velocity() * 0.1).length_squared() / 4.0));
}

#[test]
fn a_day_later_is_like_the_first_second() {
    let sway = "sway = { amplitude = [3, 2, 1], period = [2, 0.75, 3] }";
    let mut scene = format!("{CAMERA}{}{sway}\n", target("t", dvec3(6.0, 3.0, 0.0), 1.0));
    for law in LAWS {
        scene += &emitter(
            law,
            &format!("rate = 77; burst = 3; burst_interval = 0.3; lifetime = 0.8; {sway}; {}", homing(law)),
        );
    }
    let (first, later) = (simulate(&scene, "--time 1"), simulate(&scene, "--time 1 --start 86400"));
    assert_eq!(first.counts, later.counts);
    assert!(first.hits.len() > 20);
    for (a, b) in first.beams.iter().chain(&first.hits).zip(later.beams.iter().chain(&later.hits)) {
        assert!(a.position().distance(b.position()) < 1e-3, "{a:?} {b:?}");
    }
}

fn any_emitter() -> impl Strategy<Value = String> {
    use prop::sample::select;
    let vector = || prop::array::uniform3(select(&[0.0, 1e-6, -1.0, 3.0, 1e6][..])).prop_map(DVec3::from);
    let laws = &[
        "law = 'acceleration', arrival = 1e-6, max_acceleration = 1e9, intensity = 100",
        "law = 'acceleration'",
        "law = 'add-vector', strength = 1e6",
        "law = 'rotation', turn_rate = 1e6",
        "law = 'rotation', turn_rate = 0",
        "law = 'intercept', arrival = 1e-6",
        "law = 'intercept', max_acceleration = 0, delay = 0.01",
    ][..];
    let numbers = (select(&[0.0, 1e-6, 20.0, 1e6][..]), select(&[1e-6, 0.02, 1000.0][..]), 0..=180, 0..200, 0..300);
    (vector(), vector(), select(laws), numbers).prop_map(|(position, velocity, law, (speed, life, spread, burst, rate))| {
        format!(
            "position = {position}; velocity = {velocity}; speed = [0, {speed}]; lifetime = {life}; spread = {spread}; \
             burst = {burst}; rate = {rate}; target = ['near', 'far']; homing = {{ {law} }}; trail = {{}}; impact = {{}}"
        )
    })
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_valid_scene_stays_finite_and_loses_no_beam(
        emitters in prop::collection::vec(any_emitter(), 1..12),
        step_rate in prop::sample::select(&[1, 60, 10_000][..]),
        capacity in 0..3000,
    ) {
        let mut scene = format!("step_rate = {step_rate}\ncapacity = {capacity}\n{CAMERA}");
        scene += &(target("near", DVec3::ZERO, 1e-4) + &target("far", DVec3::splat(1e6), 1e4));
        scene += "velocity = [-1e6, 0, 0]\nsway = { amplitude = 1e6, period = 1e-6 }\n";
        for (index, keys) in emitters.iter().enumerate() {
            scene += &emitter(&index.to_string(), keys);
        }
        let outcome = simulate(&scene, &format!("--time {}", 40.0 / f64::from(step_rate)));
        prop_assert!(outcome.beams.len() <= capacity as usize);
    }
}
