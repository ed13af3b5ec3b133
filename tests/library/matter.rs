//! Opacity, held against Beer's law along traced rays, and a host's alpha.

use ash::vk::Format;

use crate::cameras::projections;
use crate::support::*;

const FOUR: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;
const SKY: f64 = 0.25;

/// A beam, with its opacity.
type Matter = (Ellipsoid, f64);

/// They overlap. One is thick, one is thin, and one only glows.
const MIXED: [Matter; 3] =
    [(BEAMS[0], 0.7), (BEAMS[1], 30.0), (Ellipsoid { centre: dvec3(0.0, 0.3, 3.0), ..BEAMS[2] }, 0.0)];

/// The light that is added, and the share of the sky that is left, as a mean over the samples.
fn traced(views: &[View], beams: &[Matter], samples: &[glam::DVec2]) -> [Picture; 2] {
    let those = |change: fn(&Matter) -> Option<Ellipsoid>| Vec::from_iter(beams.iter().filter_map(change));
    let glows = those(|&(it, opacity)| (opacity == 0.0).then_some(it));
    let matter = those(|&(it, opacity)| (opacity > 0.0).then_some(it));
    let depths = those(|&(it, opacity)| Some(Ellipsoid { color: DVec3::splat(opacity), ..it }));
    let [mut light, mut left] = [(); 2].map(|()| Picture::from_fn(|_| DVec3::ZERO));
    for sample in samples.chunks(1) {
        let [glows, matter, depths] = [&glows, &matter, &depths].map(|beams| Picture::trace(views, beams, sample).0);
        for (pixel, tau) in depths.iter().map(|it| it.x.max(1e-12)).enumerate() {
            light.0[pixel] += (matter[pixel] * -(-tau).exp_m1() / tau + glows[pixel]) / samples.len() as f64;
            left.0[pixel] += DVec3::splat((-tau).exp()) / samples.len() as f64;
        }
    }
    [light, left]
}

/// What has changed may be half a percent out of place, beyond what the format rounds off.
#[track_caller]
fn assert_obeys_beers_law(got: &Picture, [light, left]: &[Picture; 2], step: f64) {
    let wanted = || light.0.iter().zip(&left.0).map(|(light, left)| light + left * SKY);
    let changed: f64 = wanted().map(|it| (it - SKY).abs().element_sum()).sum();
    let errors = Vec::from_iter(
        wanted().zip(&got.0).map(|(wanted, got)| ((got - wanted).abs() - wanted * step).max(DVec3::ZERO)),
    );
    let misplaced = errors.iter().sum::<DVec3>().element_sum() / changed;
    assert!(changed > 50.0 && misplaced < 0.005, "{misplaced} of {changed} is misplaced");
}

fn look_of((beam, opacity): Matter) -> Appearance {
    let look = Appearance::default().width(beam.width as f32).length(beam.length as f32);
    look.color(beam.color.as_vec3().into()).opacity(opacity as f32)
}

fn host_of<'a>(gpu: &'a Gpu, beams: &[Matter]) -> Host<'a> {
    let mut host = Host::new(gpu, Config::default().small_beams(SmallBeams::Quads));
    for &(beam, opacity) in beams {
        let weapon = host.add_weapon(bullet().appearance(look_of((beam, opacity)))).unwrap();
        let volley = Volley::default().muzzle(beam.centre.as_vec3().into()).direction(beam.axis.as_vec3().into());
        host.fire(weapon, &volley.start(1.0)).unwrap();
    }
    host.step();
    host
}

fn under_sky(gpu: &Gpu, attachments: Attachments) -> Canvas<'_> {
    let mut canvas = Canvas::new(gpu, attachments);
    canvas.sky = SKY as f32;
    canvas
}

fn eyes() -> [View; 2] {
    [-0.4, 0.4].map(|side| view_of(DMat4::from_translation(DVec3::X * side) * camera(EYE), perspective(0.0, 0.1)))
}

#[test]
fn quads_obey_it_in_any_order_and_any_projection() {
    let gpu = Gpu::with_one_queue();
    let canvas = under_sky(&gpu, with_depth());
    for order in [[0, 1, 2], [2, 1, 0]] {
        let mut host = host_of(&gpu, &order.map(|nth| MIXED[nth]));
        let mut renderer = canvas.renderer(&host);
        for (name, view) in projections() {
            println!("{name}, {order:?}");
            host.draw(0.0, &[view], |commands, beams| canvas.draw(commands, beams, &mut renderer, &[view]));
            host.finish();
            assert_obeys_beers_law(&canvas.read(0), &traced(&[view], &MIXED, ONE_SAMPLE), 1e-3);
        }
    }
}

#[test]
fn it_holds_in_every_format_and_in_split_screen() {
    on_one_queue_and_two(|gpu| {
        // They are cropped, and not shrunk. On smaller quads, a rasteriser's rounding of corners is most of the error.
        let cropped = |mut view: View, x: f32, y: f32| {
            let zoom = DMat4::from_scale(dvec3(2.0, 144.0 / f64::from(144.0 - y), 1.0));
            view.projection = (zoom * DMat4::from_cols_array(&view.projection)).to_cols_array();
            view.viewport(view.viewport.x(x).y(y).width(96.0).height(144.0 - y))
        };
        let views = [cropped(plain_view(), 0.0, 0.0), cropped(eyes()[0], 96.0, 24.0)];
        let (mut host, wanted) = (host_of(gpu, &MIXED), traced(&views, &MIXED, ONE_SAMPLE));
        let formats = [
            (Format::B10G11R11_UFLOAT_PACK32, 1.0 / 32.0),
            (Format::B8G8R8A8_SRGB, 1.0 / 32.0),
            (Format::R32G32B32A32_SFLOAT, 0.0),
        ];
        for (format, step) in formats {
            let canvas = under_sky(gpu, with_depth().color_format(format).half_floats(step > 0.0));
            assert_obeys_beers_law(&host.photograph(&canvas, &views), &wanted, step);
        }
        assert_obeys_beers_law(
            &host.photograph(&under_sky(gpu, with_depth()).with_render_pass(), &views),
            &wanted,
            1e-3,
        );
    });
}

#[test]
fn with_msaa_thick_smoke_behind_a_solid_leaves_its_edge_alone() {
    let gpu = Gpu::with_one_queue();
    let soot =
        [(Ellipsoid { centre: dvec3(0.0, 0.0, -6.0), width: 9.0, length: 9.0, color: DVec3::ZERO, ..BEAMS[0] }, 4.0)];
    let canvas = under_sky(&gpu, with_depth().samples(FOUR).view_mask(0b11));
    host_of(&gpu, &soot).photograph(&canvas, &eyes());
    for (layer, eye) in eyes().into_iter().enumerate() {
        let (got, wanted) = (canvas.read(layer), traced(&[eye], &soot, FOUR_SAMPLES));
        assert_obeys_beers_law(&got, &wanted, 1e-3);

        // The mean depth would leave e^-2 of a pixel that the wall half covers, and not a half.
        let is_on_edge = |(_, left): &(&DVec3, &DVec3)| (0.5..0.53).contains(&left.x);
        let edge = Vec::from_iter(got.0.iter().zip(&wanted[1].0).filter(is_on_edge).map(|(got, _)| got.x / SKY));
        assert!(edge.len() > 20 && edge.iter().sum::<f64>() > 0.49 * edge.len() as f64, "{edge:?}");
    }
}

#[test]
fn tiles_obey_it_too() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default().small_beams(SmallBeams::Compute));
    let kinds = [(dvec3(1.0, 0.1, 0.0), 3.0), (DVec3::ZERO, 8.0), (dvec3(0.0, 0.3, 1.0), 0.0)];
    let kinds = kinds.map(|(color, opacity)| (Ellipsoid { width: 0.12, length: 0.3, color, ..BEAMS[0] }, opacity));
    for (tag, kind) in (0..).zip(kinds) {
        let weapon = host.add_weapon(bullet().speed([1.0, 5.0]).appearance(look_of(kind))).unwrap();
        host.fire(weapon, &Volley::default().count(300).spread(180.0).tag(tag)).unwrap();
    }
    host.run(60);
    let beams = Vec::from_iter(host.live_beams().iter().map(|beam| {
        let ([centre, axis], (kind, opacity)) =
            ([beam.position, beam.velocity].map(|it| Vec3::from(it).as_dvec3()), kinds[beam.tag as usize]);
        (Ellipsoid { centre, axis, ..kind }, opacity)
    }));
    let flat = view_of(camera(EYE), orthographic(0.0, 90.0));
    for (attachments, views, samples) in
        [(with_depth(), &[flat][..], ONE_SAMPLE), (with_depth().samples(FOUR).view_mask(0b11), &eyes(), FOUR_SAMPLES)]
    {
        let canvas = under_sky(&gpu, attachments);
        host.photograph(&canvas, views);
        assert!(host.reports.last().unwrap().quads < 90);
        let last = views.len() - 1;
        assert_obeys_beers_law(&canvas.read(last), &traced(&views[last..], &beams, samples), 1e-3);
    }
}

#[test]
fn a_hosts_alpha_is_kept_or_gets_the_coverage() {
    let gpu = Gpu::with_one_queue();
    let (mut host, [light, left]) = (host_of(&gpu, &MIXED), traced(&[plain_view()], &MIXED, ONE_SAMPLE));
    let alphas = |of: fn(DVec3, f64) -> f64| {
        Picture(light.0.iter().zip(&left.0).map(|(&it, left)| DVec3::splat(of(it, 1.0 - left.x))).collect())
    };
    for (alpha, wanted) in [
        (Alpha::Coverage, alphas(|_, hidden| hidden)),
        (Alpha::CoverageOrLight, alphas(|it, hidden| it.max_element().max(hidden))),
    ] {
        let canvas = Canvas::new(&gpu, with_depth().alpha(alpha));
        host.photograph(&canvas, &[plain_view()]).assert_matches(&light, 0.005);
        canvas.read_alpha().assert_matches(&wanted, 0.005);
    }
    let canvas = under_sky(&gpu, with_depth());
    host.photograph(&canvas, &[plain_view()]);
    assert!(canvas.read_alpha().0.iter().all(|alpha| alpha.x == SKY));
}

#[test]
fn smoke_keeps_its_lumps_and_its_puffs_when_the_origin_shifts() {
    let (gpu, offset) = (Gpu::with_one_queue(), vec3(37.3, -5.1, 11.7));
    let mut host = Host::new(&gpu, Config::default());
    let trail = Trail::default().duration(3.0).width(1.0).color([3.0; 3]).opacity(3.0).smoke(Some(Smoke::default()));
    let weapon = host
        .add_weapon(bullet().trail(Some(trail)).impact(Some(Impact::default().puff(Some(Puff::default())))))
        .unwrap();
    let target = [host.add_target(sphere([3.0, 0.0, 0.0])).unwrap()];
    host.fire(weapon, &Volley::default().muzzle([-4.0, 0.0, 0.0]).direction([1.0, 0.0, 0.0]).targets(&target)).unwrap();
    host.run(80);
    let canvas = Canvas::new(&gpu, Attachments::default());
    let before = host.photograph(&canvas, &[plain_view()]);
    host.shift_origin(offset.into()).unwrap();
    let moved = view_of(camera(EYE) * DMat4::from_translation(offset.as_dvec3()), perspective(0.0, 0.1));
    host.photograph(&canvas, &[moved]).assert_matches(&before, 0.005);
}

#[test]
fn a_frame_takes_memory_for_matter_only_once_some_has_been_fired() {
    let gpu = Gpu::with_one_queue();
    let (canvas, mut host) = (Canvas::new(&gpu, Attachments::default()), host_of(&gpu, &[MIXED[2]]));
    let (soot, mut renderer) =
        (host.add_weapon(bullet().appearance(look_of(MIXED[1]))).unwrap(), canvas.renderer(&host));
    let start = gpu.memory.bytes_in_use();
    let [unused, used] = [0, 1].map(|count| {
        host.fire(soot, &Volley::default().count(count)).unwrap();
        for _ in 0..3 {
            host.draw(0.0, &[plain_view()], |commands, beams| {
                canvas.draw(commands, beams, &mut renderer, &[plain_view()])
            });
        }
        host.finish();
        (gpu.memory.bytes_in_use() - start) as f64
    });
    assert!((1.8..2.2).contains(&(used / unused)), "{unused}, and then {used}");
}
