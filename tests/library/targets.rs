//! Targets that come, move, sleep and go.

use crate::support::*;

const UP: [f32; 3] = [0.0, 1.0, 0.0];

#[test]
fn each_of_4096_moving_targets_is_hit_by_its_own_beam() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default());
        let weapon = host.add_weapon(Weapon::default().lifetime([0.5; 2])).unwrap();
        let start = |n: u64| vec3((n % 64) as f32, (n / 64) as f32, -20.0);
        let velocity = |n: u64| vec3((n % 7) as f32, 0.0, (n % 3) as f32);
        let target = |n| sphere(start(n).into()).velocity(velocity(n).into()).shape(Shape::Sphere { radius: 0.25 });
        let targets: Vec<_> = (0..4096).map(|n| host.add_target(target(n)).unwrap()).collect();
        assert_eq!(host.add_target(target(0)), Err(Error::Full { what: "targets", limit: 4096 }));

        host.fire(weapon, &Volley::default().count(4096).targets(&targets)).unwrap();
        host.run(30);
        let hits = host.hits();
        assert_eq!(hits.len(), 4096);
        for hit in hits {
            assert_eq!(hit.target, targets[hit.beam as usize]);
            let centre = start(hit.beam) + velocity(hit.beam) * hit.time as f32;
            assert!((centre.distance(hit.position.into()) - 0.25).abs() < 1e-3, "{hit:?}");
        }
    });
}

#[test]
fn a_change_counts_from_its_own_step_within_a_frame() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default().step_rate(10.0));
        let (weapon, target) =
            (host.add_weapon(missile(Lost::Straight)).unwrap(), host.add_target(sphere([50.0, 0.0, 0.0])).unwrap());
        host.fire(weapon, &Volley::default().direction(UP).targets(&[target]).start(1.0)).unwrap();
        // Each step takes it one metre toward where the target is then.
        for position in [[0.0, 0.0, 50.0], [50.0, 0.0, 0.0], [1.0, 50.0, 0.0], [1.0, 1.0, -50.0]] {
            host.set_target(target, sphere(position)).unwrap();
            host.step();
        }
        host.remove_target(target).unwrap();
        host.step();
        assert_near(host.live_beams()[0].position, [1.0, 1.0, -2.0], 1e-3);
    });
}

#[test]
fn a_dormant_target_is_neither_sought_nor_hit_until_it_wakes() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default());
        let (weapon, asleep) =
            (host.add_weapon(missile(Lost::Straight)).unwrap(), sphere([0.2, 2.0, 0.0]).dormant(true));
        let target = host.add_target(asleep).unwrap();
        host.fire(weapon, &Volley::default().direction(UP).targets(&[target])).unwrap();
        host.run(30);
        assert_near(host.live_beams()[0].position, [0.0, 5.0, 0.0], 1e-4);

        host.set_target(target, asleep.dormant(false)).unwrap();
        host.run(30);
        let hits = host.hits();
        assert!(hits.len() == 1 && (hits[0].time - 0.75).abs() < 0.01, "{hits:?}");
    });
}

#[test]
fn a_beam_can_make_for_its_targets_last_place_and_then_flies_on() {
    on_one_queue_and_two(|gpu| {
        for is_removed in [true, false] {
            let mut host = Host::new(gpu, Config::default());
            let homing = |lost| missile(lost).homing.map(|it| it.delay(1.0));
            let weapons =
                [Lost::LastPlace, Lost::Straight].map(|lost| host.add_weapon(bullet().homing(homing(lost))).unwrap());
            let target = host.add_target(sphere([8.0, 10.0, 0.0]).velocity([4.0, 0.0, 0.0])).unwrap();
            weapons
                .iter()
                .for_each(|&it| _ = host.fire(it, &Volley::default().direction(UP).targets(&[target])).unwrap());
            host.run(30);
            match is_removed {
                true => host.remove_target(target),
                false => host.set_target(target, sphere([0.0, 0.0, 99.0]).dormant(true)),
            }
            .unwrap();

            // It was last at (10, 10, 0). The beams get to (0, 10, 0) before they steer.
            host.run(150);
            let beams = host.live_beams();
            assert_near(beams[0].position, [20.0, 10.0, 0.0], 0.01);
            assert_near(beams[1].position, [0.0, 30.0, 0.0], 0.01);
            assert_eq!((beams[0].target, beams[1].target, host.hits()), (None, Some(target), vec![]));
        }
    });
}

#[test]
fn a_beam_never_turns_to_the_next_occupant_of_its_targets_slot() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default().step_rate(10.0));
        let weapon = host.add_weapon(missile(Lost::Straight).lifetime([1000.0; 2])).unwrap();
        let gone = host.add_target(sphere([50.0, 0.0, 0.0])).unwrap();
        let volley = |host: &mut Host| {
            _ = host.fire(weapon, &Volley::default().direction(UP).targets(&[gone]).start(1.0)).unwrap()
        };
        volley(&mut host);
        host.run(1);
        // This one is still waiting for its step when the slot is first used again.
        volley(&mut host);
        host.remove_target(gone).unwrap();

        // In turn, every slot holds a target that engulfs the beams.
        for round in 0..20 {
            let engulfing = sphere([9.0, 0.0, 0.0]).shape(Shape::Sphere { radius: 500.0 });
            let targets: Vec<_> = (0..4096).map(|_| host.add_target(engulfing).unwrap()).collect();
            assert!(!targets.contains(&gone) && host.target(gone) == Err(Error::UnknownTarget));
            host.run(u32::from(round >= 7));
            targets.into_iter().for_each(|target| host.remove_target(target).unwrap());
        }
        let beams = host.live_beams();
        assert_eq!((beams.len(), host.hits()), (2, vec![]));
        assert_near(beams[0].position, [0.0, 13.0, 0.0], 1e-4);
        assert_near(beams[1].position, [0.0, 12.0, 0.0], 1e-4);
    });
}

#[test]
fn a_last_place_outlasts_24000_more_removals() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default().step_rate(10.0));
    let churn = |host: &mut Host, count: u32| {
        (0..count).for_each(|_| host.add_target(sphere([0.0; 3])).and_then(|id| host.remove_target(id)).unwrap())
    };
    (0..4095).for_each(|_| assert!(host.add_target(sphere([0.0; 3])).is_ok()));
    churn(&mut host, 4095);
    let (weapon, target) =
        (host.add_weapon(missile(Lost::LastPlace)).unwrap(), host.add_target(sphere([50.0, 0.0, 0.0])).unwrap());
    host.fire(weapon, &Volley::default().direction(UP).targets(&[target]).start(1.0)).unwrap();
    host.remove_target(target).unwrap();
    churn(&mut host, 24_000);
    host.run(3);
    assert_near(host.live_beams()[0].position, [2.0, 0.0, 0.0], 1e-3);
}
