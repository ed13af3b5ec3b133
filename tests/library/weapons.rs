//! Weapons that are added and changed while beams fly.

use crate::support::*;

#[test]
fn beams_in_flight_take_on_a_new_law_and_keep_their_speed() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default().step_rate(10.0));
        let (weapon, target) =
            (host.add_weapon(bullet()).unwrap(), host.add_target(sphere([50.0, 0.0, -2.0])).unwrap());
        host.fire(weapon, &Volley::default().targets(&[target])).unwrap();
        host.run(1);
        host.step();
        host.set_weapon(weapon, missile(Lost::Straight).speed([99.0; 2])).unwrap();

        // No weapon had this law when the first frame was recorded.
        let late = host.add_weapon(Weapon::default().lifetime([0.3; 2])).unwrap();
        host.fire(late, &Volley::default().targets(&[target])).unwrap();
        host.run(3);
        assert_near(host.live_beams()[0].position, [3.0, 0.0, -2.0], 1e-3);
        assert_eq!(host.hits().iter().map(|hit| hit.weapon).collect::<Vec<_>>(), [late]);
    });
}

#[test]
fn a_new_look_shows_in_a_frame_without_a_step() {
    on_one_queue_and_two(|gpu| {
        let (canvas, views, beam) = (Canvas::new(gpu, Attachments::default()), [plain_view()], BEAMS[1]);
        let mut host = host_with(gpu, &[BEAMS[1]], Technique::Stretched);
        let weapon = host.live_beams()[0].weapon;
        host.set_weapon(
            weapon,
            bullet().appearance(Appearance::default().width(2.0).length(1.0).stretch(0.2).color([0.0, 0.5, 1.0])),
        )
        .unwrap();
        let wanted = Picture::trace(
            &views,
            &[Ellipsoid { width: 2.0, length: 3.0, color: dvec3(0.0, 0.5, 1.0), ..beam }],
            NO_WALL,
        );
        host.photograph(&canvas, &views).assert_matches(&wanted, 0.005);
    });
}

fn trailed(capacity: u32, color: [f32; 3]) -> Weapon {
    let trail = Trail::default().duration(10.0).width(0.4).color(color).capacity(capacity);
    bullet().appearance(Appearance::default().color([0.0; 3])).trail(Some(trail))
}

fn fire_across(host: &mut Host, weapon: WeaponId, height: f32) {
    host.fire(weapon, &Volley::default().muzzle([-3.0, height, 0.0]).direction([1.0, 0.0, 0.0])).unwrap();
}

#[test]
fn trails_pass_from_one_weapon_to_another_without_a_trace() {
    on_one_queue_and_two(|gpu| {
        let (canvas, config) = (Canvas::new(gpu, Attachments::default()), Config::default().trails(8));
        let [after_red, alone] = [true, false].map(|has_red| {
            let mut host = Host::new(gpu, config);
            let red = host.add_weapon(trailed(8, [1.0, 0.0, 0.0])).unwrap();
            (0..if has_red { 8 } else { 0 }).for_each(|n| fire_across(&mut host, red, n as f32 / 4.0));
            host.run(10);
            assert!(matches!(host.add_weapon(trailed(8, [0.0, 1.0, 0.0])), Err(Error::Full { limit: 8, .. })));

            host.set_weapon(red, trailed(0, [1.0, 0.0, 0.0])).unwrap();
            let green = host.add_weapon(trailed(8, [0.0, 1.0, 0.0])).unwrap();
            fire_across(&mut host, green, -1.0);
            host.run(30);
            host.photograph(&canvas, &[plain_view()])
        });
        after_red.assert_matches(&alone, 1e-3);
    });
}

#[test]
fn a_step_with_more_beams_than_trails_gives_whole_trails_to_the_first() {
    let gpu = Gpu::with_one_queue();
    let canvas = Canvas::new(&gpu, Attachments::default());
    let [crowded, fitting] = [400, 4].map(|beams| {
        let mut host = Host::new(&gpu, Config::default());
        let weapon = host.add_weapon(trailed(4, [1.0; 3])).unwrap();
        (0..beams).for_each(|n| fire_across(&mut host, weapon, (n % 7) as f32 - 3.0));
        host.run(30);
        host.photograph(&canvas, &[plain_view()])
    });
    crowded.assert_matches(&fitting, 1e-3);
}
