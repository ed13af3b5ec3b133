//! Saving all the beams, and going back to them.

use crate::support::*;

fn arm(gpu: &Gpu, config: Config) -> (Host<'_>, [WeaponId; 3]) {
    let mut host = Host::new(gpu, config);
    let seeker =
        Weapon::default().lifetime([0.3, 0.7]).speed([5.0, 9.0]).homing(Some(Homing::default().lost(Lost::Nearest)));
    let ball =
        bullet().lifetime([0.9; 2]).gravity([0.0, -30.0, 0.0]).bounces_off(1 << 1).bounces(2).passes(1).hit_radius(1.0);
    let weapons =
        [seeker, missile(Lost::LastPlace), ball.events(&[EventKind::Bounce, EventKind::Pass, EventKind::Expire])];
    let weapons =
        weapons.map(|it| host.add_weapon(it.trail(Some(Trail::default())).impact(Some(Impact::default()))).unwrap());
    (host, weapons)
}

/// Half a second of a fight, which leaves ripples under way, a target that is gone, and hits that are not reported yet.
fn opening(host: &mut Host, weapons: [WeaponId; 3]) -> Vec<TargetId> {
    let capsule = Target::default().shape(Shape::Capsule { radius: 0.5, height: 3.0 }).position([1.0, 0.0, 0.0]);
    let floor = Target::default().shape(Shape::Plane).position([0.0, -3.0, 0.0]).group(1);
    let targets = [sphere([3.0, 2.0, 0.0]).velocity([0.0, -1.0, 0.0]), sphere([4.0, -1.0, 0.0]), capsule, floor];
    let targets = targets.map(|it| host.add_target(it).unwrap());
    let volley =
        Volley::default().count(200).spacing(0.3).muzzle([-2.0, 0.0, 0.0]).direction([1.0, 0.0, 0.0]).spread(70.0);
    for weapon in weapons {
        host.fire(weapon, &volley.targets(&targets[..3]).tint([2.0, 1.0, 0.5]).scale(0.7)).unwrap();
    }
    (0..6).for_each(|_| host.run(4));
    host.remove_target(targets[1]).unwrap();
    host.run(3);
    (0..3).for_each(|_| host.step());
    targets.to_vec()
}

/// All that the host learns from here on, in words that leave out whose handles they are.
fn sequel(host: &mut Host, weapons: [WeaponId; 3], targets: &[TargetId], canvas: &Canvas) -> (Vec<String>, Picture) {
    host.reports.iter_mut().for_each(|report| (report.hits, report.events) = Default::default());
    host.run(2);
    host.remove_target(targets[0]).unwrap();
    host.fire(weapons[0], &Volley::default().count(20).spread(180.0).targets(&targets[2..3])).unwrap();
    host.command(&Selection::default().target(Some(targets[1])), Command::Retarget(Some(targets[2]))).unwrap();
    (0..3).for_each(|_| host.run(4));
    let picture = host.photograph(canvas, &[plain_view()]);

    let (beams, hits, events) = (host.live_beams(), host.hits(), host.events());
    assert!(beams.len() > 100 && hits.len() > 30 && events.len() > 30);
    let nth = |target| targets.iter().position(|&it| Some(it) == target);
    let beams = beams.iter().map(|it| format!("{:?}", (it.id, nth(it.target), it.age, it.position, it.velocity)));
    let hits = hits.iter().map(|it| format!("{:?}", (it.beam, nth(Some(it.target)), it.time, it.position, it.normal)));
    let events = events.iter().map(|it| format!("{:?}", (it.kind, it.beam, nth(it.target), it.time, it.position)));
    (beams.chain(hits).chain(events).chain(weapons.map(|it| format!("{:?}", host.counts(it)))).collect(), picture)
}

#[test]
fn restored_beams_fly_on_to_the_bit_after_a_rollback_and_in_a_new_game() {
    on_one_queue_and_two(|gpu| {
        let canvas = Canvas::new(gpu, Attachments::default());
        let (mut host, weapons) = arm(gpu, Config::default());
        let targets = opening(&mut host, weapons);
        host.request_save(&targets).unwrap();
        let wanted = sequel(&mut host, weapons, &targets, &canvas);
        let saved = host.saves().remove(0);

        let (mut other, other_weapons) = arm(gpu, Config::default().capacity(999).frames_in_flight(3).first_step(77));
        for (host, weapons, is_same) in [(&mut host, weapons, true), (&mut other, other_weapons, false)] {
            // None of this may leave a trace: it is in flight, or not even recorded, when the save is restored.
            let stray = opening(host, weapons)[0];
            host.shift_origin([64.0, 0.0, 0.0]).unwrap();
            let handles = host.restore(&saved).unwrap();
            assert!(!is_same || (handles == targets && host.target(stray).is_err()));
            let (told, picture) = sequel(host, weapons, &handles, &canvas);
            assert_eq!(told.len(), wanted.0.len());
            told.iter().zip(&wanted.0).for_each(|(got, wanted)| assert_eq!(got, wanted));
            picture.assert_matches(&wanted.1, 1e-4);
        }
    });
}

#[test]
fn a_wrong_or_damaged_save_is_refused_and_changes_nothing() {
    let gpu = Gpu::with_one_queue();
    let (mut host, weapons) = arm(&gpu, Config::default().trails(8));
    opening(&mut host, weapons);
    host.request_save(&[]).unwrap();
    assert!(matches!(host.restore(&[]), Err(Error::OutOfOrder(_))));
    let saved = host.saves().remove(0);
    let before = host.live_beams();

    let refusal = |host: &mut Host, bytes: &[u8]| host.restore(bytes).unwrap_err().to_string();
    let flipped = |at: usize| [&saved[..at], &[saved[at] ^ 2], &saved[at + 1..]].concat();
    assert!(refusal(&mut host, b"a picture").contains("something else"));
    assert!(refusal(&mut host, &flipped(12)).contains("version 2, and not 0"));
    for at in (16..saved.len()).step_by(saved.len() / 200) {
        assert!([&flipped(at), &saved[..at]].iter().all(|bytes| refusal(&mut host, bytes).contains("damaged")));
    }
    assert_eq!(host.live_beams(), before);

    let config = Config::default().trails(8);
    for (config, cause) in
        [(config.step_rate(30.0), "step_rate: 30"), (config.seed(4), "seed: 4"), (config.capacity(9), "capacity")]
    {
        assert!(refusal(&mut arm(&gpu, config).0, &saved).contains(cause), "{cause}");
    }
    assert!(refusal(&mut Host::new(&gpu, config), &saved).contains("3 weapons"));
}

/// If this fails, what is saved has changed. Raise `VERSION` in sections.rs, and then these numbers.
#[test]
fn the_size_of_a_save_goes_with_its_version() {
    let gpu = Gpu::with_one_queue();
    let (mut host, weapons) = arm(&gpu, Config::default());
    let target = [host.add_target(sphere([0.0; 3])).unwrap()];
    host.fire(weapons[1], &Volley::default().count(2).spacing(9.0).targets(&target)).unwrap();
    host.fire(weapons[1], &Volley::default()).unwrap();
    host.step();
    host.request_save(&target).unwrap();
    let saved = host.saves().remove(0);
    assert_eq!((saved[12], saved.len()), (2, 5434));
}
