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

#[test]
fn a_beam_whose_homing_is_turned_on_late_does_not_jump() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default());
    let (weapon, target) = (host.add_weapon(bullet()).unwrap(), host.add_target(sphere([500.0, 0.0, 0.0])).unwrap());
    host.fire(weapon, &Volley::default().targets(&[target])).unwrap();
    host.run(535);
    host.set_weapon(weapon, bullet().homing(Some(Homing::default()))).unwrap();
    host.run(10);
    let velocity = Vec3::from(host.live_beams()[0].velocity);
    assert!(velocity.x > 0.0 && velocity.length() < 11.0, "{velocity}");
}
