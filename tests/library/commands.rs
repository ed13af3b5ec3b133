//! Choosing beams, and removing them, giving them another target or reading them back. And the room for events.

use crate::support::*;

const REMOVE: Command = Command::Remove { event: false, impact: false };

fn read_back(host: &mut Host, selections: &[Selection]) -> Vec<Vec<u64>> {
    selections.iter().for_each(|chosen| host.command(chosen, Command::ReadBack).unwrap());
    host.run(0);
    host.finish();
    host.reports.last().unwrap().chosen.iter().map(|beams| beams.iter().map(|beam| beam.id).collect()).collect()
}

#[test]
fn each_condition_chooses_its_beams_and_all_must_hold() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default());
        let [gun, other] = [bullet(); 2].map(|it| host.add_weapon(it).unwrap());
        let targets = [9.0, -9.0].map(|y| host.add_target(sphere([0.0, y, 0.0])).unwrap());
        for n in 0..6 {
            host.fire(gun, &Volley::default().muzzle([n as f32, 0.0, 0.0]).targets(&targets).tag(n / 3)).unwrap();
        }
        host.fire(other, &Volley::default().muzzle([50.0, 0.0, 0.0]).tag(7)).unwrap();
        host.step();
        host.remove_target(targets[1]).unwrap();

        let (all, of_gun) = (Selection::default(), Selection::default().weapon(Some(gun)));
        let cases: [(Selection, &[u64]); 8] = [
            (all, &[0, 1, 2, 3, 4, 5, 0]),
            (all.weapon(Some(other)), &[0]),
            (all.tag(Some(1)), &[3, 4, 5]),
            (of_gun.id(Some(4)), &[4]),
            (of_gun.id(Some(4 + (1 << 32))), &[]),
            (all.target(Some(targets[1])), &[1, 3, 5]),
            (all.sphere(Some(([2.5, 0.0, 0.0], 1.0))), &[2, 3]),
            (of_gun.tag(Some(0)).target(Some(targets[0])).sphere(Some(([4.0, 0.0, 0.0], 3.5))), &[2]),
        ];
        assert_eq!(read_back(&mut host, &cases.map(|it| it.0)), cases.map(|it| it.1));
        for wrong in [all.id(Some(0)), all.sphere(Some(([0.0; 3], -1.0))), all.sphere(Some(([f32::NAN; 3], 1.0)))] {
            assert!(matches!(host.command(&wrong, REMOVE), Err(Error::Invalid { .. })));
        }
        assert_eq!(host.command(&all, Command::Retarget(Some(targets[1]))), Err(Error::UnknownTarget));
    });
}

#[test]
fn a_removal_has_an_event_and_an_impact_only_if_it_asks() {
    let gpu = Gpu::with_one_queue();
    let canvas = Canvas::new(&gpu, Attachments::default());
    for (event, impact) in [(false, false), (true, false), (false, true)] {
        let mut host = Host::new(&gpu, Config::default());
        let gun = host.add_weapon(bullet().impact(Some(Impact::default()))).unwrap();
        host.fire(gun, &Volley::default().count(3).direction([1.0, 0.0, 0.0]).tag(5)).unwrap();
        host.run(6);
        host.command(&Selection::default(), Command::Remove { event, impact }).unwrap();
        host.shift_origin([0.0, 1.0, 0.0]).unwrap();
        assert_eq!(host.photograph(&canvas, &[plain_view()]).total() > 0.0, impact);

        let events = host.events();
        assert_eq!((events.len(), host.counts(gun).unwrap().removed), (3 * usize::from(event), 3));
        for (id, it) in (0..).zip(events) {
            assert_eq!((it.kind, it.beam, it.tag, it.target, it.time), (EventKind::Remove, id, 5, None, 0.1));
            assert_near(it.position, [1.0, -1.0, 0.0], 1e-5);
        }
    }
}

#[test]
fn a_command_reaches_what_a_ripple_has_yet_to_fire() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default());
    let gun = host.add_weapon(bullet()).unwrap();
    let [a, b, c] = [9.0, 12.0, 15.0].map(|y| host.add_target(sphere([0.0, y, 0.0])).unwrap());
    let (ripple, all) = (Volley::default().count(10).spacing(0.4), Selection::default());
    host.fire(gun, &ripple.targets(&[a, b])).unwrap();
    host.fire(gun, &ripple.muzzle_velocity([600.0, 0.0, 0.0])).unwrap();
    host.step();
    host.command(&all.target(Some(b)), REMOVE).unwrap();
    host.command(&all.weapon(Some(gun)).id(Some(6)), REMOVE).unwrap();
    host.command(&all.weapon(Some(gun)).id(Some(4)), Command::Retarget(Some(c))).unwrap();
    // The second muzzle is here by now, and has fired three beams on its way.
    host.command(&all.sphere(Some(([10.0, 0.0, 0.0], 1.0))), REMOVE).unwrap();
    host.run(9);

    let beams = Vec::from_iter(host.live_beams().iter().map(|beam| (beam.id, beam.target)));
    assert_eq!(beams, [(0, Some(a)), (2, Some(a)), (4, Some(c)), (8, Some(a)), (10, None), (11, None), (12, None)]);
    assert_near([host.live_beams()[3].age * 60.0, 0.0, 0.0], [10.0 - 8.0 * 0.4, 0.0, 0.0], 1e-4);
    let Counts { fired, alive, removed, dropped, .. } = host.counts(gun).unwrap();
    assert_eq!([fired, alive, removed, dropped], [8, 7, 1, 0]);
}

#[test]
fn a_beam_that_is_given_another_target_hits_it_without_a_jump() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default().hit_capacity(9));
    let homing = Homing::default().law(Law::Intercept { arrival: 0.2, max_acceleration: f64::INFINITY });
    let gun = host.add_weapon(Weapon::default().lifetime([5.0; 2]).homing(Some(homing))).unwrap();
    let [old, new] = [0.0, 30.0].map(|x| host.add_target(sphere([x, 0.0, -30.0])).unwrap());
    host.fire(gun, &Volley::default().count(2).targets(&[old])).unwrap();
    host.run(55);
    host.command(&Selection::default(), Command::Retarget(Some(new))).unwrap();
    host.command(&Selection::default().weapon(Some(gun)).id(Some(1)), Command::Retarget(None)).unwrap();
    host.run(200);
    let [hit] = host.hits()[..] else { panic!("one hits, and the other flies on") };
    assert!(hit.target == new && hit.beam == 0 && hit.time > 1.5, "{hit:?}");
}

#[test]
fn after_a_clear_nothing_shows_and_play_goes_on_as_if_new() {
    on_one_queue_and_two(|gpu| {
        let canvas = Canvas::new(gpu, Attachments::default());
        let [fresh, cleared] = [false, true].map(|has_played| {
            let mut host = Host::new(gpu, Config::default().capacity(50));
            let gun = host.add_weapon(bullet().trail(Some(Trail::default())).impact(Some(Impact::default()))).unwrap();
            let target = [host.add_target(sphere([2.0, 0.0, 0.0])).unwrap()];
            let volley = Volley::default().direction([1.0, 0.0, 0.0]).spacing(1.0);
            if has_played {
                host.fire(gun, &volley.count(99).targets(&target)).unwrap();
                host.run(20);
                host.clear();
                let (mut renderer, views) = (canvas.renderer(&host), [plain_view()]);
                host.draw(0.5, &views, |commands, beams| canvas.draw(commands, beams, &mut renderer, &views));
                assert!(
                    !host.hits().is_empty() && canvas.read(0).total() == 0.0 && host.counts(gun).unwrap().alive == 0
                );
            }
            host.fire(gun, &volley.count(50).spacing(0.1).pattern(Pattern::Ring).spread(90.0)).unwrap();
            host.run(15);
            host.photograph(&canvas, &[plain_view()])
        });
        cleared.assert_matches(&fresh, 1e-3);
    });
}

#[test]
fn a_weapon_reports_only_its_kinds_and_events_never_displace_a_hit() {
    let gpu = Gpu::with_one_queue();
    for (room, kept) in [(u32::MAX, 9000), (10, 10)] {
        let mut host = Host::new(&gpu, Config::default().hit_capacity(2000).event_capacity(room));
        let piercing = bullet().speed([600.0; 2]).passes(1 << 1).collides(u32::MAX);
        for weapon in [piercing.events(&[EventKind::Pass]), piercing.events(&[EventKind::Bounce, EventKind::Expire])] {
            let weapon = host.add_weapon(weapon).unwrap();
            host.fire(weapon, &Volley::default().count(1000)).unwrap();
        }
        (1..=10)
            .for_each(|n| _ = host.add_target(sphere([0.0, 0.0, -2.0 * n as f32]).group(u32::from(n < 10))).unwrap());
        host.run(4);
        let events = host.events();
        assert!(events.iter().all(|it| it.kind == EventKind::Pass) && events.is_sorted_by_key(|it| it.time));
        let Report { events_lost, hits_lost, .. } = *host.reports.last().unwrap();
        assert_eq!((events.len() as u64, events_lost, host.hits().len(), hits_lost), (kept, 9000 - kept, 2000, 0));
    }
}
