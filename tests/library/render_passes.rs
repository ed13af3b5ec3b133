//! Every kind of render pass, and frames that draw more than one view.

use crate::support::*;

const FOUR: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

#[test]
fn it_draws_into_the_hosts_format_with_its_depth_or_none() {
    let views = [plain_view()];
    let [hidden, whole] = [ONE_SAMPLE, NO_WALL].map(|samples| Picture::trace(&views, &BEAMS, samples));
    let attached = Attachments::default()
        .depth_format(DEPTH_FORMAT)
        .sampled_depth(Some(vk::ImageLayout::DEPTH_STENCIL_READ_ONLY_OPTIMAL));
    on_one_queue_and_two(|gpu| {
        let mut host = host_with(gpu, &BEAMS, Technique::Exact);
        // The limits are what each format's rounding allows.
        let cases = [
            (Canvas::new(gpu, Attachments::default()), &whole, 0.005),
            (Canvas::new(gpu, attached), &hidden, 0.005),
            (Canvas::new(gpu, with_depth()).with_render_pass(), &hidden, 0.005),
            (Canvas::new(gpu, with_depth().color_format(vk::Format::B8G8R8A8_SRGB)), &hidden, 0.01),
            (Canvas::new(gpu, with_depth().color_format(vk::Format::B10G11R11_UFLOAT_PACK32)), &hidden, 0.025),
        ];
        for (canvas, wanted, share) in cases {
            host.photograph(&canvas, &views).assert_matches(wanted, share);
        }
    });
}

#[test]
fn with_msaa_a_solids_edge_is_smooth() {
    let views = [plain_view()];
    let wanted = Picture::trace(&views, &BEAMS, FOUR_SAMPLES);
    // The edge is a small part of the picture, so it is also held against the maths by itself.
    let aliased = Picture::trace(&views, &BEAMS, ONE_SAMPLE);
    let edge = |picture: &Picture| {
        let is_edge = wanted.0.iter().zip(&aliased.0).map(|(smooth, aliased)| smooth.distance(*aliased) > 0.02);
        Picture(picture.0.iter().zip(is_edge).map(|(pixel, is_edge)| pixel * f64::from(is_edge)).collect())
    };
    assert!(edge(&aliased).misplaced(&edge(&wanted)) > 0.2);
    on_one_queue_and_two(|gpu| {
        let mut host = host_with(gpu, &BEAMS, Technique::Exact);
        let picture = host.photograph(&Canvas::new(gpu, with_depth().samples(FOUR)), &views);
        picture.assert_matches(&wanted, 0.005);
        edge(&picture).assert_matches(&edge(&wanted), 0.03);
        let without_depth = host.photograph(&Canvas::new(gpu, Attachments::default().samples(FOUR)), &views);
        without_depth.assert_matches(&Picture::trace(&views, &BEAMS, NO_WALL), 0.005);
    });
}

#[test]
fn a_report_counts_the_quads_that_the_tiles_left() {
    let gpu = Gpu::with_one_queue();
    let canvas = Canvas::new(&gpu, with_depth());
    for (way, wanted) in [(SmallBeams::Quads, 107 * 3), (SmallBeams::Compute, 7 * 3)] {
        let mut host = Host::new(&gpu, Config::default().small_beams(way));
        for (count, width) in [(100, 0.01), (7, 2.0)] {
            let look = Appearance::default().width(width).length(width).technique(Technique::Crossed);
            let weapon = host.add_weapon(bullet().speed([0.0; 2]).appearance(look)).unwrap();
            host.fire(weapon, &Volley::default().count(count)).unwrap();
        }
        host.run(1);
        host.photograph(&canvas, &[plain_view()]);
        let (drawn, undrawn) = host.reports.split_last().unwrap();
        assert!(drawn.quads == wanted && undrawn.iter().all(|report| report.quads == 0), "{}", drawn.quads);
    }
}

#[test]
fn two_viewports_of_one_frame_each_get_their_own_view() {
    let half = plain_view().viewport.width(96.0).height(72.0);
    let views = [
        plain_view().viewport(half),
        view_of(camera(dvec3(-30.0, 5.0, 8.0)), orthographic(0.0, 90.0)).viewport(half.x(96.0).y(60.0)),
    ];
    // Only the second view sees the last of these.
    let beams = [&BEAMS[..], &[Ellipsoid { centre: dvec3(-19.0, 6.0, 8.0), ..BEAMS[1] }]].concat();
    let wanted = Picture::trace(&views, &beams, ONE_SAMPLE);
    assert!(Picture::trace(&views, &BEAMS, ONE_SAMPLE).misplaced(&wanted) > 0.1);
    on_one_queue_and_two(|gpu| {
        host_with(gpu, &beams, Technique::Exact)
            .photograph(&Canvas::new(gpu, with_depth()), &views)
            .assert_matches(&wanted, 0.005);
    });
}

#[test]
fn in_stereo_each_eye_gets_its_own_true_outline() {
    // A needle runs between the eyes, so one sees its left side and the other its right.
    let needle = Ellipsoid { centre: EYE * 0.75, axis: EYE, width: 0.3, length: 4.0, color: DVec3::splat(0.3) };
    let beams = [&BEAMS[..], &[needle]].concat();
    let eyes = [-0.4, 0.4].map(|side| {
        let off_centre = DMat4::from_translation(dvec3(side / 4.0, 0.0, 0.0)) * perspective(0.0, 0.1);
        view_of(DMat4::from_translation(DVec3::NEG_X * side) * camera(EYE), off_centre)
    });
    for (count, samples) in [(vk::SampleCountFlags::TYPE_1, ONE_SAMPLE), (FOUR, FOUR_SAMPLES)] {
        let wanted = eyes.map(|eye| Picture::trace(&[eye], &beams, samples));
        assert!(wanted[0].misplaced(&wanted[1]) > 0.5);
        on_one_queue_and_two(|gpu| {
            let canvas = Canvas::new(gpu, with_depth().view_mask(0b11).samples(count));
            host_with(gpu, &beams, Technique::Exact).photograph(&canvas, &eyes);
            (0..2).for_each(|eye| canvas.read(eye).assert_matches(&wanted[eye], 0.005));
        });
    }
}

#[test]
fn two_renderers_draw_one_frame() {
    let views = [plain_view()];
    on_one_queue_and_two(|gpu| {
        let mut host = host_with(gpu, &BEAMS, Technique::Exact);
        let canvases = [Canvas::new(gpu, with_depth()), Canvas::new(gpu, Attachments::default().samples(FOUR))];
        let mut renderers = canvases.each_ref().map(|canvas| canvas.renderer(&host));
        host.draw(0.0, &views, |commands, beams| {
            (0..2).for_each(|it| canvases[it].draw(commands, beams, &mut renderers[it], &views))
        });
        host.finish();
        canvases[0].read(0).assert_matches(&Picture::trace(&views, &BEAMS, ONE_SAMPLE), 0.005);
        canvases[1].read(0).assert_matches(&Picture::trace(&views, &BEAMS, NO_WALL), 0.005);
    });
}
