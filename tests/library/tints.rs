//! A volley's tint and scale, and a view's exposure.

use crate::support::*;

#[test]
fn a_tinted_and_scaled_volley_looks_and_hits_as_a_weapon_of_its_own_would() {
    let (gpu, tint) = (Gpu::with_one_queue(), vec3(4.0, 0.5, 0.25));
    let [by_volley, by_weapon] =
        [(tint, 2.0, Vec3::ONE, 1.0), (Vec3::ONE, 1.0, tint, 2.0)].map(|(tint, scale, paint, size)| {
            let (mut host, color) = (Host::new(&gpu, Config::default()), (vec3(0.5, 1.0, 2.0) * paint).into());
            let look = Appearance::default().color(color).core(1.0).width(0.3 * size).length(size).stretch(0.02 * size);
            let trail = Trail::default().color(color).width(0.2 * size);
            let impact = Impact::default().color(color).flash(size).speed(3.0 * size);
            let weapon = bullet().hit_radius(0.25 * size).appearance(look.anchor(Anchor::Tip));
            let weapon = host.add_weapon(weapon.trail(Some(trail)).impact(Some(impact))).unwrap();
            let target = [host.add_target(sphere([2.0, 0.0, 0.0])).unwrap()];
            let volley = Volley::default().muzzle([-3.0, 0.0, 0.0]).direction([1.0, 0.0, 0.0]).count(3).spacing(4.0);
            host.fire(weapon, &volley.targets(&target).tint(tint.into()).scale(scale)).unwrap();
            host.run(30);
            assert_near(host.hits()[0].position, [1.0, 0.0, 0.0], 1e-4);
            [&[Layer::Beams], &[Layer::Trails], &[Layer::Impacts]]
                .map(|layer| host.photograph(&Canvas::new(&gpu, Attachments::default().layers(layer)), &[plain_view()]))
        });
    by_volley.iter().zip(&by_weapon).for_each(|(got, wanted)| got.assert_matches(wanted, 0.005));
}

#[test]
fn exposure_multiplies_the_light_before_it_is_limited() {
    let gpu = Gpu::with_one_queue();
    let mut host = host_with(&gpu, &BEAMS, Technique::Exact);
    let full = host.photograph(&Canvas::new(&gpu, Attachments::default()), &[plain_view()]).total();
    let limited = Canvas::new(&gpu, Attachments::default().brightest(Some(0.1)));
    let dim = host.photograph(&limited, &[plain_view().exposure(0.01)]).total();
    assert!((dim / full - 0.01).abs() < 1e-4, "{dim} of {full}");
}
