//! Every kind of projection, with the depth buffer that it gives.

use glam::{DVec4, dvec2};

use crate::support::*;

pub fn projections() -> Vec<(&'static str, View)> {
    let (near, far) = (0.5, 100.0);
    let standard = perspective(far / (far - near), -far * near / (far - near));
    let moved = |x: f64, y: f64| DMat4::from_translation(dvec3(x, y, 0.0)) * standard;
    let (turn_over, mirror) = (DMat4::from_scale(dvec3(1.0, -1.0, 1.0)), DMat4::from_scale(dvec3(1.0, 1.0, -1.0)));
    let tilted = DMat4::from_cols(standard.x_axis + DVec4::Z * 0.01, standard.y_axis, standard.z_axis, standard.w_axis);
    let whole = plain_view().viewport;
    let seen = |projection| view_of(camera(EYE), projection);
    vec![
        ("standard", seen(standard)),
        ("reversed", seen(perspective(near / (near - far), far * near / (far - near)))),
        ("infinite", seen(perspective(1.0, -near))),
        ("reversed and infinite", plain_view()),
        ("off-centre", seen(moved(0.6, -0.3))),
        ("jittered", seen(moved(0.8 / 192.0, -0.6 / 144.0))),
        ("oblique near plane", seen(tilted)),
        ("left-handed", view_of(mirror * camera(EYE), standard * mirror)),
        ("negative viewport", seen(turn_over * standard).viewport(whole.y(144.0).height(-144.0))),
        ("part of the depth range", seen(standard).viewport(whole.min_depth(0.25).max_depth(0.75))),
        ("orthographic", seen(orthographic(0.0, 40.0))),
        ("left-handed orthographic", view_of(mirror * camera(EYE), orthographic(0.0, 40.0) * mirror).left_handed(true)),
        ("reversed orthographic", seen(orthographic(40.0, -5.0))),
        ("off-centre orthographic", seen(DMat4::from_translation(dvec3(0.4, 0.2, 0.0)) * orthographic(0.0, 40.0))),
    ]
}

#[test]
fn each_projection_gives_the_ray_traced_picture() {
    let wanted: Vec<_> =
        projections().into_iter().map(|(_, view)| Picture::trace(&[view], &BEAMS, ONE_SAMPLE)).collect();
    assert!(wanted[5].misplaced(&wanted[0]) > 0.02, "the jitter must show");
    assert!(Picture::trace(&[plain_view()], &BEAMS, NO_WALL).misplaced(&wanted[0]) > 0.2, "the wall must show");
    on_one_queue_and_two(|gpu| {
        let (canvas, mut host) = (Canvas::new(gpu, with_depth()), host_with(gpu, &BEAMS, Technique::Exact));
        let mut renderer = canvas.renderer(&host);
        for ((name, view), wanted) in projections().into_iter().zip(&wanted) {
            println!("{name}");
            host.draw(0.0, &[view], |commands, beams| canvas.draw(commands, beams, &mut renderer, &[view]));
            host.finish();
            canvas.read(0).assert_matches(wanted, 0.005);
        }
    });
}

#[test]
fn rays_start_at_the_eye_or_at_an_orthographic_near_plane() {
    let gpu = Gpu::with_one_queue();
    let (canvas, mut host) = (Canvas::new(&gpu, Attachments::default()), host_with(&gpu, &BEAMS, Technique::Exact));
    // The first is inside a beam and off-centre, and the second's near plane passes one beam's centre.
    let inside =
        view_of(camera(BEAMS[2].centre + 0.1), DMat4::from_translation(dvec3(0.5, 0.2, 0.0)) * perspective(0.0, 0.1));
    for view in [inside, view_of(camera(EYE), orthographic(9.9, 40.0))] {
        host.photograph(&canvas, &[view]).assert_matches(&Picture::trace(&[view], &BEAMS, NO_WALL), 0.005);
    }
}

#[test]
fn an_orthographic_view_sees_each_flat_quad_along_its_own_direction() {
    // From here every quad passes through the wall at a good angle.
    let (gpu, beam, eye) = (Gpu::with_one_queue(), BEAMS[1], dvec3(-7.0, 4.0, 10.0));
    let (canvas, view) = (Canvas::new(&gpu, with_depth()), view_of(camera(eye), orthographic(0.0, 40.0)));
    let (axis, to_eye) = (beam.axis.normalize(), eye.normalize());
    let across = to_eye.cross(axis).normalize() * beam.width;
    let upright = to_eye.cross(across);
    let pulled = upright - axis * (beam.length - beam.width);
    for (technique, along) in
        [(Technique::Billboard, upright), (Technique::Stretched, axis * beam.length), (Technique::Classic, pulled)]
    {
        let wanted = Picture::from_fn(|corner| {
            let ray = Ray::through(&view, corner + 0.5).unwrap();
            let on_quad = ray.meets(beam.centre, across / 2.0, along / 2.0);
            beam.color
                * (1.0 - on_quad.truncate().length_squared()).max(0.0).powf(1.5)
                * f64::from(on_quad.z < ray.to_wall())
        });
        host_with(&gpu, &[beam], technique).photograph(&canvas, &[view]).assert_matches(&wanted, 0.01);
    }
}

#[test]
fn an_orthographic_view_keeps_a_thin_beams_light_at_any_depth() {
    let gpu = Gpu::with_one_queue();
    let (canvas, view) =
        (Canvas::new(&gpu, Attachments::default()), view_of(DMat4::IDENTITY, orthographic(0.0, 1000.0)));
    for depth in [0.5, 900.0] {
        let beam = Ellipsoid {
            centre: dvec3(0.02, 0.03, -depth),
            axis: dvec3(1.0, 0.3, 0.0),
            width: 0.01,
            length: 4.0,
            color: DVec3::ONE,
        };
        // Over the unit disc, (1 − q)^1.5 averages 2/5.
        let pixels = std::f64::consts::PI / 4.0 * beam.width * beam.length * (144.0_f64 / 10.0).powi(2);
        let total = host_with(&gpu, &[beam], Technique::Exact).photograph(&canvas, &[view]).total();
        assert!((total / (3.0 * 0.4 * pixels) - 1.0).abs() < 0.05, "{total} at {depth} m");
    }
}

#[test]
fn a_trail_lies_on_the_path_in_every_view_and_the_wall_hides_it() {
    let gpu = Gpu::with_one_queue();
    let (canvas, mut host) = (Canvas::new(&gpu, with_depth()), Host::new(&gpu, Config::default()));
    let trail = Trail::default().duration(1000.0).width(0.5).color([1.0; 3]);
    let weapon =
        host.add_weapon(bullet().appearance(Appearance::default().color([0.0; 3])).trail(Some(trail))).unwrap();
    host.fire(weapon, &Volley::default().muzzle([-5.0, 0.0, -3.0]).direction([1.0, 0.0, 0.0])).unwrap();
    host.run(60);
    let mut renderer = canvas.renderer(&host);
    for (name, view) in projections() {
        host.draw(0.0, &[view], |commands, beams| canvas.draw(commands, beams, &mut renderer, &[view]));
        host.finish();
        let (picture, port) = (canvas.read(0), view.viewport);
        let at = |point: DVec3| {
            let pixel = dvec2(0.0, port.y.into())
                + (to_clip(&view).project_point3(point).truncate() + 1.0) / 2.0 * dvec2(192.0, port.height.into());
            picture.0[pixel.y as usize * 192 + pixel.x as usize].x
        };
        let seen = [dvec3(-3.5, 0.0, -3.0), dvec3(-3.5, 0.5, -3.0), dvec3(0.3, 0.0, -3.0)].map(at);
        assert!(seen[0] > 0.8 && seen[1..] == [0.0; 2], "{name}: {seen:?}");
    }
}
