//! Any number of volleys in a step, and runs of births through one.

use crate::support::*;

#[test]
fn each_of_thousands_of_volleys_keeps_its_muzzle_direction_targets_and_tag() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default().capacity(100_000).step_rate(10.0));
        let weapons = [10.0, 20.0].map(|speed| host.add_weapon(bullet().speed([speed; 2])).unwrap());
        let targets: Vec<_> = (0..100).map(|n| host.add_target(sphere([n as f32, -900.0, 0.0])).unwrap()).collect();
        // The first thousand are short, and the rest fill a dispatch's target lists before its volleys.
        let list = |n: usize| &targets[n % 7..][..if n < 1000 { n % 3 } else { 50 }];
        let (count, direction) = (|n: usize| if n < 1000 { 3 } else { 60 }, |n: usize| vec3(1.0, (n % 5) as f32, -2.0));
        let tag = |n: usize| u32::MAX - n as u32;
        let fire = |n: usize| {
            let volley = Volley::default().count(count(n)).muzzle([n as f32, 0.0, 0.0]).direction(direction(n).into());
            host.fire(weapons[n % 2], &volley.targets(list(n)).tag(tag(n))).unwrap()
        };
        let ids: Vec<_> = (0..2000).map(fire).collect();
        host.run(1);

        let beams = host.live_beams();
        assert_eq!(beams.len(), 63_000);
        for beam in beams {
            let n = (u32::MAX - beam.tag) as usize;
            assert!(beam.weapon == weapons[n % 2] && ids[n].contains(&beam.id), "{beam:?}");
            assert_eq!(beam.target.as_ref(), list(n).get(beam.id as usize % list(n).len().max(1)));
            assert_near(beam.position, vec3(n as f32, 0.0, 0.0) + direction(n).normalize() * (1 + n % 2) as f32, 1e-3);
        }
    });
}

#[test]
fn a_run_of_births_follows_the_muzzle_through_the_step() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default().step_rate(2.0));
        let weapon = host.add_weapon(bullet()).unwrap();
        let sway = Sway::default().amplitude([0.0, 3.0, 0.0]).angle([0.0, -1.0, 0.0]).rate([0.0, 7.0, 0.0]);
        let run = Volley::default().count(10_000).start(0.25).spacing(0.75 / 10_000.0);
        host.fire(weapon, &run.muzzle([1.0, 2.0, 3.0]).muzzle_velocity([8.0, 0.0, 0.0]).sway(sway)).unwrap();
        host.run(1);

        let beams = host.live_beams();
        assert_eq!(beams.len(), 10_000);
        for beam in beams {
            let after = beam.id as f32 * 0.375 / 10_000.0;
            let muzzle = vec3(1.0 + 8.0 * after, 2.0 + 3.0 * ((7.0 * after - 1.0).sin() + 1.0_f32.sin()), 3.0);
            assert_near(beam.position, muzzle + Vec3::NEG_Z * 10.0 * (0.375 - after), 2e-3);
            assert!((beam.age - (0.375 - after)).abs() < 1e-5);
        }
    });
}

#[test]
fn a_volley_ripples_on_through_later_steps_and_frames() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default());
        let weapon = host.add_weapon(bullet()).unwrap();
        let targets = [0, 1, 2].map(|_| host.add_target(sphere([0.0, 0.0, 99.0])).unwrap());
        let ring = Volley::default().count(8).pattern(Pattern::Ring).spread(90.0).azimuth(10.0).spin(300.0);
        let ripple = ring.targets(&targets).start(0.25).spacing(1.4).muzzle_velocity([0.0, 0.0, -60.0]).inherit(0.5);
        assert_eq!(host.fire(weapon, &ripple), Ok(0..8));
        assert_eq!(host.fire(weapon, &Volley::default()), Ok(8..9));
        host.run(3);
        assert_eq!(Vec::from_iter(host.live_beams().iter().map(|beam| beam.id)), [0, 1, 8]);
        assert_eq!(host.counts(weapon).map(|it| (it.fired, it.dropped)), Ok((3, 0)));

        host.shift_origin([0.0, 0.0, -4.0]).unwrap();
        host.run(9);
        for (j, beam) in host.live_beams()[..8].iter().enumerate() {
            let wait = 1.4 * j as f32 / 60.0;
            let (sin, cos) = (10.0 + 45.0 * j as f32 + 300.0 * wait).to_radians().sin_cos();
            let velocity = vec3(10.0 * cos, -10.0 * sin, -30.0);
            assert_near(beam.position, Vec3::Z * (4.0 - 60.0 * wait) + velocity * (11.75 / 60.0 - wait), 2e-3);
            assert_eq!(beam.target, Some(targets[j % 3]));
        }
    });
}

#[test]
fn the_first_fired_take_the_room_and_the_rest_are_counted() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default().capacity(10));
        let [first, second] = [(); 2].map(|()| host.add_weapon(bullet()).unwrap());
        for (weapon, count) in [(second, 4), (first, u32::MAX), (first, u32::MAX), (second, 3)] {
            host.fire(weapon, &Volley::default().count(count)).unwrap();
        }
        host.run(1);
        host.fire(second, &Volley::default().count(5)).unwrap();
        host.run(1);
        host.finish();
        let fates = [first, second].map(|weapon| host.counts(weapon).map(|it| (it.alive, it.dropped)).unwrap());
        assert_eq!(fates, [(6, 2 * u64::from(u32::MAX) - 6), (4, 8)]);
    });
}
