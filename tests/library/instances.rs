//! Drawing the instances with a host's own shaders, by the documented layout alone.

use crate::support::*;

/// A square for each beam, which shows one of its attributes in each quarter.
const VERTEX: &str = "#version 450
layout(push_constant) uniform Push { mat4 to_clip; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 velocity_and_spent;
layout(location = 2) in vec2 size;
layout(location = 3) in vec4 color;
layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec3 shown[4];
void main() {
    corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 0.5;
    shown = vec3[](normalize(velocity_and_spent.xyz), vec3(size, velocity_and_spent.w), color.rgb, color.aaa);
    gl_Position = to_clip * vec4(position + vec3(corner, 0), 1);
}";

const FRAGMENT: &str = "#version 450
layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec3 shown[4];
layout(location = 0) out vec4 color;
void main() { color = vec4(corner.y < 0 ? (corner.x < 0 ? shown[0] : shown[1]) : (corner.x < 0 ? shown[2] : shown[3]), 1); }";

#[test]
fn a_hosts_own_shaders_get_every_beam_of_a_technique() {
    let layout = Instances::ATTRIBUTES.map(|it| (it.location, it.offset));
    assert_eq!((Instances::BINDING.stride, layout), (32, [(0, 0), (1, 16), (2, 12), (3, 24)]));

    on_one_queue_and_two(|gpu| {
        let canvas = Canvas::new(gpu, Attachments::default());
        let pipeline =
            Pipeline::new(gpu, VERTEX, Some(FRAGMENT), canvas.attachments.color_format, canvas.attachments.samples);
        let mut host = Host::new(gpu, Config::default().step_rate(10.0).small_beams(SmallBeams::Compute));
        let (view, velocity) = (view_of(DMat4::IDENTITY, perspective(0.0, 0.1)), vec3(2.0, -3.0, 6.0) / 7.0);
        // The second is small, and the third is of another technique.
        let beams = [(-2.0, 1.5, Technique::Classic), (0.0, 0.125, Technique::Classic), (2.0, 1.5, Technique::Exact)];
        for (x, width, technique) in beams {
            let look = Appearance::default()
                .technique(technique)
                .width(width)
                .length(2.0 * width)
                .color([4.0, 2.0, 0.5])
                .core(1.5);
            let weapon = host.add_weapon(bullet().lifetime([0.5; 2]).appearance(look)).unwrap();
            host.fire(
                weapon,
                &Volley::default().muzzle((vec3(x, 0.0, -8.0) - 1.5 * velocity).into()).direction(velocity.into()),
            )
            .unwrap();
        }
        host.run(2);

        // At that depth a metre is 18 pixels.
        let picture = pipeline.photograph(&mut host, &canvas, 0.5, view, Technique::Classic);
        for (x, width, technique) in beams {
            let wanted = [velocity, vec3(width, 2.0 * width, 0.3), vec3(4.0, 2.0, 0.5), Vec3::splat(6.0)];
            for (wanted, (right, down)) in wanted.into_iter().zip([(-8, 7), (7, 7), (-8, -8), (7, -8)]) {
                let pixel = picture.0[((72 + down) * 192 + 96 + 18 * x as i32 + right) as usize];
                assert_near(
                    pixel.as_vec3().into(),
                    if technique == Technique::Classic { wanted } else { Vec3::ZERO },
                    1e-3,
                );
            }
        }
    });
}

#[test]
fn a_followed_beam_is_sighted_in_each_step_and_drawn_as_a_quad_among_tiles() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default().step_rate(10.0).small_beams(SmallBeams::Compute));
        let weapon = host.add_weapon(bullet().appearance(Appearance::default().width(0.1).length(0.2))).unwrap();
        host.follow(Some((weapon, 600))).unwrap();
        // They take two dispatches.
        for tag in 0..700 {
            host.fire(weapon, &Volley::default().muzzle([0.0, 0.0, -20.0]).spread(20.0).tag(tag)).unwrap();
        }
        host.run(3);
        let beam = host.live_beams()[600];
        let sightings = Vec::from_iter(host.reports.iter().flat_map(|report| report.followed.clone()));
        assert_eq!(Vec::from_iter(sightings.iter().map(|it| it.thread.pass)), ["emit", "fly", "fly"]);
        assert_eq!((sightings[0].thread.dispatch, sightings[0].thread.thread), (1, [88, 0, 0]));
        assert_eq!((sightings[2].beam, sightings[2].time, beam.tag), (beam, 0.3, 600));

        let (canvas, view) =
            (Canvas::new(gpu, Attachments::default()), view_of(DMat4::IDENTITY, perspective(0.0, 0.1)));
        for (followed, allows_tiles, quads) in [(Some((weapon, 5)), true, 1), (None, true, 0), (None, false, 700)] {
            host.follow(followed).unwrap();
            host.allow_tiles(allows_tiles);
            host.photograph(&canvas, &[view]);
            assert_eq!(host.reports.last().unwrap().quads, quads);
        }
    });
}
