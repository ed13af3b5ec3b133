//! A frame between two steps shows the beams that end later in that step.

use crate::support::*;

/// In each step some beams are born, some hit, some expire, and some do two of those. Short steps, which
/// end where the long ones are looked at, give the picture that is wanted.
#[test]
fn a_picture_within_a_long_step_is_the_one_that_short_steps_reach() {
    on_one_queue_and_two(|gpu| {
        let (canvas, views) = (Canvas::new(gpu, Attachments::default()), [plain_view()]);
        let photograph = |steps_per_second: u32, steps: u32, lag: f32| {
            let mut host = Host::new(gpu, Config::default().step_rate(steps_per_second.into()).capacity(64));
            let weapons = [(Technique::Exact, 0.6), (Technique::Classic, 5.0)].map(|(technique, lifetime)| {
                let look = Appearance::default().technique(technique).width(0.4).length(0.8);
                host.add_weapon(bullet().speed([3.0; 2]).lifetime([lifetime; 2]).appearance(look)).unwrap()
            });
            let row = |n: usize| n as f32 / 2.0 - 3.0;
            let place = |n: usize| [-3.1 + 0.53 * (n * 5 % 12) as f32, row(n), 0.0];
            let targets: Vec<_> = (0..12).map(|n| host.add_target(sphere(place(n))).unwrap()).collect();
            for step in 0..steps {
                for n in (0..12).filter(|_| step % steps_per_second == 0) {
                    let volley = Volley::default().muzzle([-4.0, row(n), 0.0]).direction([1.0, 0.0, 0.0]);
                    host.fire(weapons[n % 2], &volley.targets(&targets[n..=n])).unwrap();
                }
                host.step();
            }
            let mut renderer = canvas.renderer(&host);
            host.draw(lag, &views, |commands, beams| canvas.draw(commands, beams, &mut renderer, &views));
            host.finish();
            canvas.read(0)
        };
        for quarters in [1, 3, 5, 6, 10] {
            let steps = u32::div_ceil(quarters, 4);
            let within = photograph(1, steps, steps as f32 - quarters as f32 / 4.0);
            within.assert_matches(&photograph(4, quarters, 0.0), 2e-3);
        }
    });
}
