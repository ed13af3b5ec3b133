//! The tiles draw the right picture in every kind of view. What solids hide costs neither them nor quads a blend.

use crate::cameras::projections;
use crate::support::*;

const FOUR: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

/// A ball of beams that the wall cuts through.
fn crowd(gpu: &Gpu, way: SmallBeams, weapon: Weapon, count: u32) -> Host<'_> {
    let mut host = Host::new(gpu, Config::default().small_beams(way));
    let weapon = host.add_weapon(weapon.speed([1.0, 5.0])).unwrap();
    host.fire(weapon, &Volley::default().count(count).spread(180.0)).unwrap();
    host.run(60);
    host
}

/// Any light of a trail must then have come through the tiles.
fn darken_quads_of_trails(host: &mut Host) {
    let source = "#version 450\nlayout(location = 0) out vec4 added;\nvoid main() { added = vec4(0); }";
    let spirv = shaderc::Compiler::new().unwrap().compile_into_spirv(
        source,
        shaderc::ShaderKind::Fragment,
        "dark",
        "main",
        None,
    );
    host.finish();
    // SAFETY: it came from a compiler, and the GPU is idle.
    unsafe { host.replace_shader("trail.frag", spirv.unwrap().as_binary()) }.unwrap();
    host.allow_tiles(true);
}

/// Each frame is some views. The tiles may misplace half a percent of the light.
///
/// Beams are judged by traced rays. Quads of a few pixels would be a poorer judge, since a rasteriser may round their corners.
fn assert_tiles_are_right(attachments: Attachments, frames: &[(&str, Vec<View>)]) {
    let gpu = Gpu::with_one_queue();
    let canvas = Canvas::new(&gpu, attachments);
    let eyes = attachments.view_mask.count_ones().max(1) as usize;
    let photograph = |host: &mut Host| {
        let (mut renderer, mut pictures) = (canvas.renderer(host), Vec::new());
        for (name, views) in frames {
            host.draw(0.0, views, |commands, beams| canvas.draw(commands, beams, &mut renderer, views));
            host.finish();
            let quads = host.reports.last().unwrap().quads;
            assert!(quads < 300, "{name}: {quads} quads");
            pictures.extend((0..eyes).map(|eye| (name, canvas.read(eye))));
        }
        pictures
    };

    let look = Appearance::default().width(0.1).length(0.3).color([1.0, 0.5, 0.25]);
    let mut host = crowd(&gpu, SmallBeams::Compute, bullet().appearance(look), 3000);
    let beams = Vec::from_iter(host.live_beams().iter().map(|beam| {
        let [centre, axis] = [beam.position, beam.velocity].map(|it| Vec3::from(it).as_dvec3());
        Ellipsoid { centre, axis, width: 0.1, length: 0.3, color: dvec3(1.0, 0.5, 0.25) }
    }));
    let samples = if attachments.samples == FOUR { FOUR_SAMPLES } else { ONE_SAMPLE };
    let layers = frames.iter().flat_map(|(_, views)| views.chunks(views.len() / eyes));
    for ((name, tiles), views) in photograph(&mut host).into_iter().zip(layers) {
        println!("beams, {name}");
        tiles.assert_matches(&Picture::trace(views, &beams, samples), 0.005);
    }

    let trail = Trail::default().duration(0.8).width(0.1).color([0.2, 0.5, 1.0]).core(1.0);
    let weapon = bullet().appearance(look.color([0.0; 3])).trail(Some(trail));
    let [mut quads, mut tiles] = [SmallBeams::Quads, SmallBeams::Compute].map(|way| crowd(&gpu, way, weapon, 200));
    darken_quads_of_trails(&mut tiles);
    for ((name, quads), (_, tiles)) in photograph(&mut quads).into_iter().zip(photograph(&mut tiles)) {
        println!("trails, {name}");
        tiles.assert_matches(&quads, 0.005);
    }
}

#[test]
fn tiles_are_right_in_every_projection_and_viewport() {
    let (view, whole) = (plain_view(), plain_view().viewport);
    let half = whole.width(96.0).height(72.0);
    let flat = view_of(camera(dvec3(-9.0, 5.0, 8.0)), orthographic(0.0, 90.0));
    // It looks away from the crowd, from just beside it.
    let turned = view_of(DMat4::from_translation(DVec3::Z * 5.5), perspective(0.0, 0.1));
    let mut frames = Vec::from_iter(projections().into_iter().map(|(name, view)| (name, vec![view])));
    frames.extend([
        ("inset", vec![view.viewport(whole.x(40.0).width(120.0).y(20.0).height(90.0))]),
        ("between pixels", vec![view.viewport(whole.x(10.25).width(160.5).y(3.75).height(120.375))]),
        ("past the corner", vec![view.viewport(whole.x(-50.0).y(-37.0))]),
        ("split screen", vec![view.viewport(half), flat.viewport(half.x(96.0).y(60.0)), turned.viewport(half.y(72.0))]),
    ]);
    assert_tiles_are_right(with_depth(), &frames);
}

#[test]
fn tiles_are_right_in_stereo_and_with_msaa() {
    let eyes =
        [-0.4, 0.4].map(|side| view_of(DMat4::from_translation(DVec3::X * side) * camera(EYE), perspective(0.0, 0.1)));
    assert_tiles_are_right(with_depth().samples(FOUR), &[("MSAA", vec![plain_view()])]);
    assert_tiles_are_right(with_depth().view_mask(0b11), &[("stereo", eyes.into())]);
    assert_tiles_are_right(with_depth().view_mask(0b11).samples(FOUR), &[("both", eyes.into())]);
}

/// The samples that pass into the light image. Without a precise query, only 0 and more can be told apart.
fn blends(host: &mut Host, canvas: &Canvas, view: View) -> u64 {
    let (device, mut renderer) = (&host.gpu.device, canvas.renderer(host));
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::OCCLUSION).query_count(1);
    let mut passed = [0_u64];
    // SAFETY: the query is reset, begun and ended outside a render pass, and read once the frame has finished.
    unsafe {
        let pool = device.create_query_pool(&info, None).unwrap();
        host.draw(0.0, &[view], |commands, beams| {
            let depth = canvas.draw_wall(commands, &[view]);
            device.cmd_reset_query_pool(commands, pool, 0, 1);
            device.cmd_begin_query(commands, pool, 0, vk::QueryControlFlags::empty());
            renderer.cmd_prepare(commands, beams, depth).unwrap();
            device.cmd_end_query(commands, pool, 0);
        });
        host.finish();
        device.get_query_pool_results(pool, 0, &mut passed, vk::QueryResultFlags::TYPE_64).unwrap();
        device.destroy_query_pool(pool, None);
    }
    passed[0]
}

#[test]
fn what_the_wall_hides_blends_nothing() {
    let gpu = Gpu::with_one_queue();
    let canvas = Canvas::new(&gpu, with_depth());
    let through_wall = WALL.iter().sum::<DVec3>() / 3.0 - EYE;
    for way in [SmallBeams::Quads, SmallBeams::Compute] {
        let [before, behind] = [0.7, 1.5].map(|share| {
            let mut host = Host::new(&gpu, Config::default().small_beams(way));
            for technique in [Technique::Exact, Technique::Classic] {
                let look = Appearance::default().width(0.1).length(0.3).technique(technique);
                let weapon = bullet().speed([1.0; 2]).appearance(look).trail(Some(Trail::default().width(0.1)));
                let (weapon, muzzle) = (host.add_weapon(weapon).unwrap(), (EYE + through_wall * share).as_vec3());
                host.fire(weapon, &Volley::default().count(20).spread(180.0).muzzle(muzzle.into())).unwrap();
            }
            host.run(30);
            blends(&mut host, &canvas, plain_view())
        });
        assert!(before > 0 && behind == 0, "{way:?}: {before} and {behind}");
    }
}

#[test]
fn a_paused_frame_still_draws_the_beams_that_ended_in_its_step() {
    let gpu = Gpu::with_one_queue();
    let canvas = Canvas::new(&gpu, Attachments::default());
    let [ended, alive] = [(0.28, 0), (10.0, 300)].map(|(lifetime, alive)| {
        let mut host = Host::new(&gpu, Config::default().step_rate(10.0).small_beams(SmallBeams::Compute));
        let look = Appearance::default().width(0.1).length(0.3);
        let weapon = host.add_weapon(bullet().lifetime([lifetime; 2]).appearance(look)).unwrap();
        host.fire(weapon, &Volley::default().count(300).spread(180.0)).unwrap();
        host.run(3);
        host.finish();
        assert_eq!(host.counts(weapon).unwrap().alive, alive);
        let (mut renderer, views) = (canvas.renderer(&host), [plain_view()]);
        host.draw(0.5, &views, |commands, beams| canvas.draw(commands, beams, &mut renderer, &views));
        host.finish();
        canvas.read(0)
    });
    ended.assert_matches(&alive, 0.005);
}

#[test]
fn every_round_is_timed_however_many_there_are() {
    let gpu = Gpu::with_one_queue();
    let canvas = Canvas::new(&gpu, with_depth().samples(FOUR));
    let mut host = Host::new(&gpu, Config::default().capacity(800_000).timings(true));
    let weapon = host.add_weapon(bullet().appearance(Appearance::default().technique(Technique::Crossed))).unwrap();
    host.fire(weapon, &Volley::default().count(800_000).muzzle([0.0, 0.0, 500.0])).unwrap();
    host.step();
    host.photograph(&canvas, &[plain_view(); 8]);

    // Each of 8 views has 4 rounds for each of 3 quads. That is more passes than one pool of queries holds.
    let timings = host.take_timings().unwrap();
    let rounds = Vec::from_iter(timings.iter().filter(|it| it.pass == "shade tiles"));
    assert_eq!(rounds.len(), 96);
    assert!(rounds.windows(2).all(|pair| pair[0].ticks[0] < pair[1].ticks[0]));
}
