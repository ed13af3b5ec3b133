//! The light image: however many quads lie on a pixel, the host's picture is blended into once.

use ash::vk::Format;

use crate::support::*;

/// Each with the most that it holds, and with the step from one of its values to the next, as a share of the value.
/// That of sRGB holds above a linear 0.2.
const FORMATS: [(Format, f64, DVec3); 3] = [
    (Format::R16G16B16A16_SFLOAT, 64_512.0, DVec3::splat(1.0 / 1024.0)),
    (Format::B10G11R11_UFLOAT_PACK32, 64_512.0, dvec3(1.0 / 64.0, 1.0 / 64.0, 1.0 / 32.0)),
    (Format::B8G8R8A8_SRGB, 1.0, DVec3::splat(1.0 / 56.0)),
];

/// Balls whose centres all lie on the ray through the middle of one pixel. So each adds its whole colour there.
struct Pile<'a>(Host<'a>);

impl<'a> Pile<'a> {
    const PIXEL: [u32; 2] = [90, 70];

    fn new(gpu: &'a Gpu, count: u32, total: DVec3) -> Self {
        let mut host = Host::new(gpu, Config::default().capacity(count).small_beams(SmallBeams::Quads));
        let color = (total / f64::from(count)).as_vec3().into();
        let look = Appearance::default().technique(Technique::Exact).width(0.5).length(0.5).color(color);
        let weapon = host.add_weapon(bullet().speed([0.0; 2]).appearance(look)).unwrap();
        let ray = Ray::through(&plain_view(), glam::UVec2::from(Self::PIXEL).as_dvec2() + 0.5).unwrap();
        host.fire(weapon, &Volley::default().count(count).muzzle((ray.start + ray.along * 12.0).as_vec3().into()))
            .unwrap();
        host.step();
        Self(host)
    }

    fn over(&mut self, sky: f64, attachments: Attachments) -> DVec3 {
        let mut canvas = Canvas::new(self.0.gpu, attachments);
        canvas.sky = sky as f32;
        self.0.photograph(&canvas, &[plain_view()]).0[(Self::PIXEL[1] * EXTENT.width + Self::PIXEL[0]) as usize]
    }
}

/// To 0.1% of the light, and one rounding of the sum.
#[track_caller]
fn assert_adds(got: DVec3, sky: f64, light: DVec3, step: DVec3) {
    let wanted = sky + light;
    assert!((got - wanted).abs().cmple(light * 1e-3 + wanted * step).all(), "{got} is not {wanted}");
}

#[test]
fn a_faint_pile_adds_all_its_light_to_a_bright_sky() {
    let (gpu, light) = (Gpu::with_one_queue(), dvec3(0.5, 0.4, 0.3));
    for count in [100, 100_000] {
        let mut pile = Pile::new(&gpu, count, light);
        for (format, most, step) in FORMATS {
            // The sRGB one is a value that 8 bits hold.
            let sky = if most > 1.0 { 2.0 } else { 0.401_977_8 };
            assert_adds(pile.over(sky, Attachments::default().color_format(format)), sky, light, step);
        }
    }
}

#[test]
fn a_bright_pile_is_right_or_else_dimmed_to_fit_in_its_own_hue() {
    let gpu = Gpu::with_one_queue();
    for light in [dvec3(30_000.0, 20_000.0, 9000.0), dvec3(2e6, 4e6, 1e6)] {
        let mut pile = Pile::new(&gpu, 5000, light);
        let within = |most: f64| light * (most / light.max_element()).min(1.0);
        for (format, most, step) in FORMATS {
            assert_adds(pile.over(0.0, Attachments::default().color_format(format)), 0.0, within(most), step);
        }
        assert_adds(pile.over(0.0, Attachments::default().brightest(Some(8.0))), 0.0, within(8.0), FORMATS[0].2);
    }
    // In half floats the brightest channel overflows, and that must not put out the others.
    let halves = Pile::new(&gpu, 10, dvec3(1e4, 2e4, 2e5)).over(0.0, Attachments::default().half_floats(true));
    assert!(halves.x > 9000.0 && halves.y > 18_000.0 && halves.z > 64_000.0 && halves.is_finite(), "{halves}");
}

#[test]
fn it_is_of_half_floats_only_on_request_or_where_float32_cannot_be_blended() {
    let (views, wanted) = ([plain_view()], Picture::trace(&[plain_view()], &BEAMS, NO_WALL));
    let bytes_per_pixel = |gpu: Gpu, attachments: Attachments| {
        let (canvas, mut host) = (Canvas::new(&gpu, attachments), host_with(&gpu, &BEAMS, Technique::Exact));
        let mut renderer = canvas.renderer(&host);
        let before = gpu.memory.bytes_in_use();
        host.draw(0.0, &views, |commands, beams| canvas.draw(commands, beams, &mut renderer, &views));
        host.finish();
        canvas.read(0).assert_matches(&wanted, 0.005);
        (gpu.memory.bytes_in_use() - before) as f64 / f64::from(EXTENT.width * EXTENT.height)
    };
    let usual = bytes_per_pixel(Gpu::with_one_queue(), Attachments::default());
    let asked = bytes_per_pixel(Gpu::with_one_queue(), Attachments::default().half_floats(true));
    let forced = bytes_per_pixel(Gpu::under_layer("TWO_QUEUES_NO_FLOAT32_BLEND", "1"), Attachments::default());
    // A driver may pad an image.
    assert!(usual >= 16.0 && asked >= 8.0 && asked < 0.7 * usual && forced == asked, "{usual}, {asked}, {forced}");
}

#[test]
fn viewports_may_overlap_and_change_size_while_frames_are_in_flight() {
    let (whole, aside) = (plain_view(), view_of(camera(dvec3(-9.0, 3.0, 8.0)), perspective(0.0, 0.1)));
    let part = |view: View, x, y, scale: f32| {
        view.viewport(view.viewport.x(x).y(y).width(192.0 * scale).height(144.0 * scale))
    };
    let frames = [
        vec![part(whole, 20.0, 10.0, 0.8)],
        vec![whole, part(aside, 30.0, 20.0, 0.75)],
        vec![part(aside, 35.0, 25.0, 0.8)],
    ];
    on_one_queue_and_two(|gpu| {
        let canvases = [(); 3].map(|()| Canvas::new(gpu, Attachments::default()));
        let mut host = host_with(gpu, &BEAMS, Technique::Exact);
        let mut renderer = canvases[0].renderer(&host);
        for (canvas, views) in canvases.iter().zip(&frames) {
            host.draw(0.0, views, |commands, beams| canvas.draw(commands, beams, &mut renderer, views));
        }
        host.finish();
        for (canvas, views) in canvases.iter().zip(&frames) {
            canvas.read(0).assert_matches(&Picture::trace(views, &BEAMS, NO_WALL), 0.005);
        }
    });
}

#[test]
fn a_renderer_draws_only_the_views_and_layers_that_it_was_made_for() {
    let gpu = Gpu::with_one_queue();
    let views = [-9.0, 1.0, 4.0].map(|x| view_of(camera(dvec3(x, 1.5, 12.0)), perspective(0.0, 0.1)));
    let canvas = Canvas::new(&gpu, Attachments::default().view_mask(0b11).views(0b10).layers(&[Layer::Beams]));
    let mut host = host_with(&gpu, &BEAMS, Technique::Exact);
    let mut renderer = canvas.renderer(&host);
    // SAFETY: the render pass is of the renderer's kind.
    host.draw(0.0, &views, |commands, beams| unsafe {
        renderer.cmd_prepare(commands, beams, None).unwrap();
        canvas.render(commands, || {
            assert!(renderer.cmd_draw(commands, beams, 0).unwrap_err().to_string().contains("Attachments::views"));
            let refusal = renderer.cmd_draw_layer(commands, beams, 1, Layer::Trails).unwrap_err();
            assert!(refusal.to_string().contains("Attachments::layers"));
            renderer.cmd_draw_layer(commands, beams, 1, Layer::Beams).unwrap();
        });
    });
    host.finish();
    (0..2).for_each(|eye| canvas.read(eye).assert_matches(&Picture::trace(&[views[1 + eye]], &BEAMS, NO_WALL), 0.005));
}
