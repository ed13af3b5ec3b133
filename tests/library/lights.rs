//! The lights that a host gets for its solids.

use crate::support::*;

/// Each light's position and its red, for beams of red 1 that stand in these places.
fn lights(gpu: &Gpu, crowds: &[(Vec3, u32)], eyes: &[DVec3]) -> Vec<(Vec3, f32)> {
    let mut host = Host::new(gpu, Config::default());
    let look = Appearance::default().color([1.0, 0.0, 0.0]).light(1.0);
    let weapon = host.add_weapon(bullet().speed([0.0; 2]).appearance(look)).unwrap();
    for &(place, count) in crowds {
        host.fire(weapon, &Volley::default().muzzle(place.into()).count(count)).unwrap();
    }
    host.step();
    let views = Vec::from_iter(eyes.iter().map(|&eye| view_of(camera(eye), perspective(0.0, 0.1))));
    let mut buffer = vk::Buffer::null();
    host.draw(0.0, &views, |_, beams| buffer = beams.instances().unwrap().lights);
    host.finish();
    let floats = read_floats(gpu, buffer, 4 + 8 * 8);
    floats[4..].chunks(8).map(|light| (Vec3::from_slice(light), light[4])).collect()
}

#[test]
fn more_beams_never_give_less_light() {
    let gpu = Gpu::with_one_queue();
    for beams in [1, 5, 8, 9, 12, 100, 10_000] {
        let sum: f32 = lights(&gpu, &[(Vec3::ZERO, beams)], &[EYE]).iter().map(|light| light.1).sum();
        assert!((sum - beams.min(8) as f32).abs() < 1e-3, "{beams} beams give {sum}");
    }
}

#[test]
fn each_of_two_players_gets_the_lights_that_are_near() {
    let (gpu, far) = (Gpu::with_one_queue(), DVec3::X * 5000.0);
    let crowds = [(Vec3::ZERO, 10), (far.as_vec3(), 10)];
    let near_second = |eyes: &[DVec3]| -> f32 {
        lights(&gpu, &crowds, eyes).iter().filter(|light| light.0.x > 1.0).map(|light| light.1).sum()
    };
    assert_eq!(near_second(&[EYE]), 0.0);
    let shared = near_second(&[EYE, EYE + far]);
    assert!((1.0..7.0).contains(&shared), "{shared}");
    assert!((near_second(&[EYE + far, EYE]) - shared).abs() < 1e-4);
}

#[test]
fn a_near_light_is_kept_among_hundreds_that_are_farther_off() {
    let near = (EYE + DVec3::NEG_Z * 3.0).as_vec3();
    let lights = lights(&Gpu::with_one_queue(), &[(near + Vec3::Z * 60.0, 3000), (near, 1)], &[EYE]);
    assert!(lights.iter().any(|&(place, red)| place == near && (1.0..1.2).contains(&red)), "{lights:?}");
}

#[test]
fn the_brightest_are_found_wherever_they_lie_among_the_beams() {
    // Each is far nearer than the crowd. They lie side by side in one group of threads, or each in a group of its own.
    let (gpu, far) = (Gpu::with_one_queue(), Vec3::Z * 9e4);
    let near = |nth: usize| (EYE + DVec3::NEG_Z * (1.0 + nth as f64 / 10.0)).as_vec3();
    for between in [0, 50, 1500] {
        let crowds = Vec::from_iter((0..7).flat_map(|nth| [(far, between), (near(nth), 1)]).chain([(far, 300)]));
        let lights = lights(&gpu, &crowds, &[EYE]);
        for nth in 0..7 {
            assert!(lights.iter().any(|&(place, red)| place == near(nth) && red > 0.99), "{between}: {lights:?}");
        }
    }
}
