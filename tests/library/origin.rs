//! Shifting the world's origin.

use crate::support::*;

const OFFSET: Vec3 = vec3(64.0, -32.0, 16.0);

/// Beams with trails that hit a moving target, and others that make for a removed one's last place.
/// `shift_at` is the step before which the origin moves, with a volley waiting.
fn fight<'a>(gpu: &'a Gpu, shift_at: Option<u32>) -> Host<'a> {
    let mut host = Host::new(gpu, Config::default());
    let weapon =
        Weapon::default().speed([8.0; 2]).lifetime([0.4, 0.8]).homing(Some(Homing::default().lost(Lost::LastPlace)));
    let weapon = host.add_weapon(weapon.trail(Some(Trail::default())).impact(Some(Impact::default()))).unwrap();
    let targets = [1.0, -2.0].map(|y| host.add_target(sphere([3.0, y, 0.0]).velocity([0.0, 1.0, 0.0])).unwrap());
    let mut origin = Vec3::ZERO;
    for step in 0..=40 {
        let volley =
            Volley::default().muzzle((vec3(-4.0, 0.0, 0.0) - origin).into()).direction([0.0, 1.0, 0.0]).spread(60.0);
        host.fire(weapon, &volley.count(2).targets(&targets[..if step <= 10 { 2 } else { 1 }])).unwrap();
        if step == 10 {
            host.remove_target(targets[1]).unwrap();
        }
        if shift_at == Some(step) {
            host.shift_origin(OFFSET.into()).unwrap();
            origin = OFFSET;
        }
        (0..u32::from(step < 40)).for_each(|_| host.step());
        if step % 4 == 3 {
            host.run(0);
        }
    }
    host
}

#[test]
fn nothing_jumps_on_screen() {
    let shifted_view = view_of(camera(EYE) * DMat4::from_translation(OFFSET.as_dvec3()), perspective(0.0, 0.1));
    on_one_queue_and_two(|gpu| {
        // Each layer by itself, so that a faint one cannot hide behind a bright one.
        let layers = |shift_at: Option<u32>, view: View| {
            let mut host = fight(gpu, shift_at);
            [&[Layer::Beams], &[Layer::Trails], &[Layer::Impacts]].map(|layer| {
                let canvas = Canvas::new(gpu, Attachments::default().layers(layer));
                let mut renderer = canvas.renderer(&host);
                host.draw(0.3, &[view], |commands, beams| canvas.draw(commands, beams, &mut renderer, &[view]));
                host.finish();
                canvas.read(0)
            })
        };
        let wanted = layers(None, plain_view());
        // Between two steps of a frame, and in a frame with no step after it.
        for shift_at in [30, 40] {
            layers(Some(shift_at), shifted_view)
                .iter()
                .zip(&wanted)
                .for_each(|(got, wanted)| got.assert_matches(wanted, 0.005));
        }
    });
}

#[test]
fn a_report_measures_from_the_present_origin() {
    on_one_queue_and_two(|gpu| {
        // The shift comes in the middle of the last frame, or after it, with two frames in flight.
        let late_hits = |host: &mut Host| {
            host.reports.clear();
            host.hits()
        };
        let mut still = fight(gpu, None);
        let (wanted_hits, wanted_beams) = (late_hits(&mut still), still.live_beams());
        assert!(wanted_hits.len() > 3 && wanted_beams.len() > 30);
        for shift_at in [38, 40] {
            let mut host = fight(gpu, Some(shift_at));
            let (hits, beams) = (late_hits(&mut host), host.live_beams());
            assert_eq!((hits.len(), beams.len()), (wanted_hits.len(), wanted_beams.len()));
            hits.iter()
                .zip(&wanted_hits)
                .for_each(|(a, b)| assert_near(a.position, Vec3::from(b.position) - OFFSET, 1e-3));
            beams
                .iter()
                .zip(&wanted_beams)
                .for_each(|(a, b)| assert_near(a.position, Vec3::from(b.position) - OFFSET, 1e-3));
        }
    });
}
