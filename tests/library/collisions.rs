//! Shapes that are turned, the normals of hits, and groups that change.

use glam::Quat;

use crate::support::*;

#[test]
fn a_hit_has_the_normal_of_the_surface_that_was_struck() {
    on_one_queue_and_two(|gpu| {
        let turn = Quat::from_euler(glam::EulerRot::XYZ, 0.4, 0.9, -0.3);
        let (centre, size, drift) = (vec3(3.0, -2.0, -8.0), vec3(2.0, 0.02, 5.0), vec3(4.0, 1.0, 0.0));
        for shape in [Shape::Box { size: size.into() }, Shape::Sphere { radius: 2.0 }, Shape::Plane] {
            let mut host = Host::new(gpu, Config::default());
            let weapon = host.add_weapon(bullet().speed([300.0; 2]).collides(1 << 31)).unwrap();
            // A quaternion need not have the length 1.
            let body = Target::default().position(centre.into()).velocity(drift.into()).rotation((turn * 3.0).into());
            let body = host.add_target(body.shape(shape).group(31)).unwrap();

            let faces = [Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
            for (tag, face) in (0..).zip(faces) {
                let volley =
                    Volley::default().muzzle((centre + turn * face * 12.0).into()).direction((turn * -face).into());
                host.fire(weapon, &volley.muzzle_velocity(drift.into()).inherit(1.0).tag(tag)).unwrap();
            }
            host.run(5);
            // A beam that runs along a plane may touch it by rounding.
            let hits = host.hits().into_iter().filter(|hit| shape != Shape::Plane || hit.tag < 2).collect::<Vec<_>>();
            assert_eq!(hits.len(), if shape == Shape::Plane { 1 } else { 6 });
            for hit in hits {
                let face = faces[hit.tag as usize];
                let reach = match shape {
                    Shape::Box { .. } => size / 2.0,
                    Shape::Sphere { radius } => Vec3::splat(radius),
                    _ => Vec3::ZERO,
                };
                assert_eq!(hit.target, body);
                assert_near(hit.normal, turn * face, 1e-3);
                assert_near(hit.position, centre + drift * hit.time as f32 + turn * (face * reach), 1e-3);
            }
        }
    });
}

#[test]
fn a_weapon_can_start_to_collide_in_flight_and_only_with_what_is_awake() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default());
    let weapon = host.add_weapon(bullet()).unwrap();
    let [_, asleep, removed, _, wall] =
        [2.0, 12.0, 13.0, 14.0, 15.0].map(|z| host.add_target(sphere([0.0, 0.0, -z]).group(3)).unwrap());
    host.fire(weapon, &Volley::default()).unwrap();
    host.run(30);

    host.set_weapon(weapon, bullet().collides(0b1000)).unwrap();
    host.set_target(asleep, sphere([0.0, 0.0, -12.0]).group(3).dormant(true)).unwrap();
    host.remove_target(removed).unwrap();
    host.set_target(wall, sphere([0.0, 0.0, -15.0]).group(3).shape(Shape::Box { size: [9.0, 9.0, 4.0] })).unwrap();
    host.run(90);
    assert_eq!(Vec::from_iter(host.hits().iter().map(|hit| hit.target)), [wall]);
}

#[test]
fn the_most_targets_of_any_size_fit_in_the_grid() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default());
    let weapon = host.add_weapon(bullet().speed([600.0; 2]).collides(1)).unwrap();
    // Half are specks, and half are sheets that each cross the whole grid.
    let place = |n: u32| vec3((n % 64) as f32, (n / 64) as f32, -5.0 - n as f32 / 1000.0);
    let shape = |n: u32| {
        if n.is_multiple_of(2) { Shape::Sphere { radius: 0.01 } } else { Shape::Box { size: [1e6, 1e6, 1e-4] } }
    };
    let targets = Vec::from_iter((0..4096).map(|n| host.add_target(sphere(place(n).into()).shape(shape(n))).unwrap()));
    host.fire(weapon, &Volley::default().count(50).spread(20.0).muzzle([-30.0, 7.0, 0.0])).unwrap();
    host.fire(weapon, &Volley::default()).unwrap();
    host.run(1);
    let struck = host.hits().into_iter().map(|hit| hit.target == targets[usize::from(hit.beam < 50)]);
    assert_eq!(Vec::from_iter(struck), [true; 51]);
}

#[test]
fn a_beam_that_is_fired_from_a_hit_and_away_from_it_does_not_hit_again() {
    let gpu = Gpu::with_one_queue();
    let turn = Quat::from_euler(glam::EulerRot::XYZ, 0.4, 0.9, -0.3);
    for centre in [vec3(1.0, 2.0, -8.0), vec3(3000.0, -700.0, 9000.0)] {
        for shape in [Shape::Sphere { radius: 2.0 }, Shape::Box { size: [3.0, 4.0, 5.0] }] {
            let mut host = Host::new(&gpu, Config::default());
            let weapon = host.add_weapon(bullet().speed([50.0; 2]).collides(1)).unwrap();
            host.add_target(Target::default().position(centre.into()).rotation(turn.into()).shape(shape)).unwrap();
            host.fire(weapon, &Volley::default().count(500).radius(1.4).muzzle((centre + Vec3::Z * 6.0).into()))
                .unwrap();
            host.run(20);
            let hits = host.hits();
            for hit in &hits {
                let volley = Volley::default().muzzle(hit.position).spread(80.0).start(hit.beam as f32 / 499.0);
                host.fire(weapon, &volley.direction(hit.normal)).unwrap();
                host.fire(weapon, &volley.direction(hit.normal.map(|it| -it)).spread(0.0).tag(1)).unwrap();
            }
            host.run(20);
            assert_eq!(Vec::from_iter(host.hits().iter().map(|hit| hit.tag)), [1; 500], "{shape:?} at {centre}");
        }
    }
}
