//! How hits reach the host.

use crate::support::*;

#[test]
fn a_hit_tells_who_what_when_and_where() {
    on_one_queue_and_two(|gpu| {
        // The GPU's step number wraps on the way.
        let first_step = (1 << 32) - 10;
        let mut host = Host::new(gpu, Config::default().first_step(first_step));
        let [_, weapon] = [(); 2].map(|()| host.add_weapon(bullet()).unwrap());
        let target = host.add_target(sphere([0.3, 0.0, -6.0]).velocity([0.0, 0.0, 2.0])).unwrap();
        host.fire(weapon, &Volley::default().count(3)).unwrap();
        host.fire(weapon, &Volley::default().targets(&[target]).tag(0xdead_beef)).unwrap();
        host.run(60);
        host.remove_target(target).unwrap();

        let (hits, time) = (host.hits(), 5.6 / 12.0);
        assert_eq!(
            hits.iter().map(|it| (it.weapon, it.beam, it.tag, it.target)).collect::<Vec<_>>(),
            [(weapon, 3, 0xdead_beef, target)]
        );
        assert!((hits[0].time - first_step as f64 / 60.0 - time).abs() < 1e-5, "{hits:?}");
        assert_near(hits[0].position, [0.0, 0.0, -10.0 * time as f32], 1e-4);
        assert_near(hits[0].velocity, [0.0, 0.0, -10.0], 1e-5);
    });
}

#[test]
fn each_frames_hits_arrive_once_after_the_frames_in_flight() {
    on_one_queue_and_two(|gpu| {
        for frames_in_flight in 1..=4 {
            // The log holds any one frame's hits, but not all of them.
            let mut host = Host::new(gpu, Config::default().frames_in_flight(frames_in_flight).hit_capacity(3));
            let (weapon, target) = (host.add_weapon(bullet()).unwrap(), host.add_target(sphere([0.0; 3])).unwrap());
            let steps = [1, 0, 0, 0, 0, 0, 3, 0, 2, 1];
            for (frame, steps) in (0..).zip(steps) {
                for _ in 0..steps {
                    host.fire(weapon, &Volley::default().targets(&[target]).tag(frame)).unwrap();
                    host.step();
                }
                host.run(0);
            }
            host.finish();
            let tags: Vec<Vec<u32>> =
                host.reports.iter().map(|report| report.hits.iter().map(|hit| hit.tag).collect()).collect();
            let by_frame = (0..).zip(steps).map(|(frame, steps)| vec![frame; steps]);
            assert_eq!(tags, (0..frames_in_flight).map(|_| vec![]).chain(by_frame).collect::<Vec<_>>());
        }
    });
}

fn barrage(host: &mut Host) -> [WeaponId; 2] {
    let weapons = [(); 2].map(|()| host.add_weapon(Weapon::default().lifetime([0.1, 0.4])).unwrap());
    let targets = [[0.0; 3], [3.0, 0.0, 0.0]].map(|position| host.add_target(sphere(position)).unwrap());
    // Half of them hit at birth, and so tie in time.
    weapons
        .iter()
        .rev()
        .for_each(|&it| _ = host.fire(it, &Volley::default().count(1500).spread(180.0).targets(&targets)).unwrap());
    host.run(30);
    weapons
}

#[test]
fn hits_come_in_one_order_on_any_queues() {
    let mut runs = Vec::new();
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default());
        let weapons = barrage(&mut host);
        // Handles differ from one `Beams` to the next.
        let plain = |hit: Hit| (hit.time, hit.weapon == weapons[1], hit.beam, hit.position, hit.velocity);
        runs.push(host.hits().into_iter().map(plain).collect::<Vec<_>>());
    });
    assert!(runs[0].len() == 3000 && runs[0].is_sorted());
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);
}

#[test]
fn hits_past_the_logs_end_are_counted() {
    on_one_queue_and_two(|gpu| {
        for capacity in [0, 1, 1000, 3000] {
            let mut host = Host::new(gpu, Config::default().hit_capacity(capacity));
            let weapons = barrage(&mut host);
            (0..3).for_each(|_| host.run(1));
            let (hits, lost) = (host.hits(), host.reports.iter().map(|report| report.hits_lost).sum::<u64>());
            assert_eq!((hits.len() as u64, lost), (capacity.into(), 3000 - u64::from(capacity)));
            assert!(hits.windows(2).all(|pair| pair[0] != pair[1]));
            assert_eq!(weapons.map(|weapon| host.counts(weapon).unwrap().hit), [1500; 2]);
        }
    });
}

#[test]
fn by_default_every_hit_arrives_however_many_one_frame_has() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default());
        let (weapon, target) =
            (host.add_weapon(bullet()).unwrap(), [host.add_target(sphere([0.0, 0.0, -1.0])).unwrap()]);
        // Beams that are in flight, and then more in one frame than `capacity` holds at once.
        for (volleys, steps) in [(1, 1), (0, 1), (0, 1), (0, 5), (4, 5)] {
            for _ in 0..volleys {
                host.fire(weapon, &Volley::default().count(16_000).targets(&target)).unwrap();
                (0..steps).for_each(|_| host.step());
            }
            host.run(if volleys == 0 { steps } else { 0 });
        }
        assert!(host.hits().iter().map(|hit| hit.beam).eq(0..80_000));
    });
}
