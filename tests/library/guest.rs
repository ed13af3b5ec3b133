//! The library among a host's frames, threads and memory. In every test here and elsewhere, its
//! device has no function that submits or waits.

use std::process::Command;

use crate::support::*;

#[test]
fn with_1_to_4_frames_in_flight_each_frame_shows_its_own_time() {
    // Each frame has a new beam, and 0 to 2 steps. Nothing is read until the last has been submitted.
    let (views, steps) = ([plain_view()], [1, 2, 0, 1, 1, 0, 2]);
    let newborn = |frame: usize| Ellipsoid {
        centre: dvec3(-4.0, frame as f64 - 3.0, 2.0),
        axis: DVec3::X,
        length: 2.0,
        ..BEAMS[frame % 3]
    };
    let lag = |frame: usize| if steps[frame] == 0 { 0.0 } else { 0.4 };
    let wanted = (0..steps.len()).map(|frame| {
        let age = |born: usize| f64::from(steps[born..=frame].iter().sum::<i32>() - 1) - lag(frame);
        let moved = |born: usize| Ellipsoid { centre: newborn(born).centre + DVec3::X * age(born), ..newborn(born) };
        let beams: Vec<_> = (0..=frame)
            .filter(|&born| age(born) >= 0.0)
            .map(moved)
            .chain([BEAMS[0]].map(|it| Ellipsoid { centre: it.centre + it.axis.normalize() * (age(0) + 1.0), ..it }))
            .collect();
        Picture::trace(&views, &beams, ONE_SAMPLE)
    });
    let wanted: Vec<_> = wanted.collect();

    on_one_queue_and_two(|gpu| {
        let canvases = steps.map(|_| Canvas::new(gpu, with_depth()));
        for frames_in_flight in 1..=4 {
            let mut host = Host::new(gpu, Config::default().frames_in_flight(frames_in_flight).step_rate(10.0));
            let mut renderer = canvases[0].renderer(&host);
            BEAMS[0].fire(&mut host, Technique::Exact);
            host.step();
            for (frame, canvas) in canvases.iter().enumerate() {
                newborn(frame).fire(&mut host, Technique::Exact);
                (0..steps[frame]).for_each(|_| host.step());
                host.draw(lag(frame) as f32, &views, |commands, beams| {
                    canvas.draw(commands, beams, &mut renderer, &views)
                });
            }
            host.finish();
            canvases.iter().zip(&wanted).for_each(|(canvas, wanted)| canvas.read(0).assert_matches(wanted, 0.005));
        }
    });
}

#[test]
fn a_frame_that_is_given_up_loses_nothing() {
    on_one_queue_and_two(|gpu| {
        let mut host = Host::new(gpu, Config::default());
        let (weapon, target) = (host.add_weapon(bullet()).unwrap(), host.add_target(sphere([0.0; 3])).unwrap());
        for _ in 0..6 {
            host.fire(weapon, &Volley::default().targets(&[target])).unwrap();
            host.step();
            host.begin();
            host.run(0);
        }
        assert_eq!(host.hits().iter().map(|hit| hit.beam).collect::<Vec<_>>(), [0, 1, 2, 3, 4, 5]);
    });
}

#[test]
fn its_types_can_go_to_another_thread() {
    fn send<T: Send + 'static>() {}
    send::<(
        Renderer,
        Requirements,
        Report,
        Error,
        Config,
        Weapon,
        Target,
        Volley,
        View,
        Attachments,
        Material,
        Instances,
    )>();

    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default());
    let beams = &mut host.beams;
    std::thread::scope(|scope| drop(scope.spawn(|| BEAMS[0].fire(beams, Technique::Exact))));
    host.run(1);
    assert_eq!(host.live_beams().len(), 1);
}

#[test]
fn a_beam_takes_192_bytes_with_two_frames_in_flight() {
    let gpu = Gpu::with_one_queue();
    let bytes = |capacity: u32| {
        let mut host = Host::new(&gpu, Config::default().capacity(capacity));
        host.photograph(&Canvas::new(&gpu, Attachments::default()), &[plain_view()]);
        gpu.memory.bytes_in_use()
    };
    // Each group of 128 also notes its best light, in 8.
    assert_eq!(bytes(2 << 20) - bytes(1 << 20), (192 << 20) + (8 << 20) / 128);
    assert_eq!(gpu.memory.bytes_in_use(), 0);
}

#[test]
fn running_out_of_memory_is_an_error_and_leaks_nothing() {
    let gpu = Gpu::with_one_queue();
    let attempt = |allowed: i64| {
        gpu.memory.allow(allowed);
        // SAFETY: nothing is recorded.
        gpu.beams(Config::default())
            .and_then(|beams| unsafe { Renderer::new(&beams, &Attachments::default(), &Material::default()) })
            .err()
    };
    let errors: Vec<_> = (0..).map_while(attempt).collect();
    assert!(errors.len() > 20 && gpu.memory.bytes_in_use() == 0);
    assert!(
        errors.iter().all(|it| matches!(it, Error::Vulkan { result: vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, .. })),
        "{errors:?}"
    );
}

#[test]
fn a_steady_frame_allocates_nothing_and_each_pass_is_timed() {
    on_one_queue_and_two(|gpu| {
        let (mono, stereo) = (with_depth(), with_depth().view_mask(0b11));
        for (attachments, way) in [(mono, SmallBeams::Auto), (stereo, SmallBeams::Auto), (mono, SmallBeams::Compute)] {
            gpu.memory.allow(i64::MAX);
            let config = Config::default().timings(true).small_beams(way);
            let (canvas, mut host) = (Canvas::new(gpu, attachments), Host::new(gpu, config));
            let weapon = host
                .add_weapon(Weapon::default().trail(Some(Trail::default())).impact(Some(Impact::default())))
                .unwrap();
            let (mut renderer, views) =
                (canvas.renderer(&host), vec![plain_view(); attachments.view_mask.count_ones().max(1) as usize]);
            for _ in 0..4 {
                host.fire(weapon, &Volley::default().count(50)).unwrap();
                host.step();
                host.draw(0.5, &views, |commands, beams| canvas.draw(commands, beams, &mut renderer, &views));
                gpu.memory.allow(0);
            }
            host.finish();

            let tiled = |passes: &'static [&str]| if way == SmallBeams::Compute { passes } else { &[] };
            let passes = [
                &["simulate", "write instances", "write trails", "write sparks", "draw beams"][..],
                tiled(&["bin into tiles", "shade tiles", "draw tiles"]),
                &["draw trails"],
                tiled(&["bin trails", "shade trails", "draw trail tiles"]),
                &["draw sparks"],
            ]
            .concat();
            let frames: Vec<_> = std::iter::from_fn(|| host.take_timings()).collect();
            assert_eq!(frames.len(), 4);
            for timings in frames {
                assert_eq!(timings.iter().map(|it| it.pass).collect::<Vec<_>>(), passes);
                assert!(timings[0].milliseconds > 0.0 && timings[0].ticks[0] < timings[0].ticks[1], "{timings:?}");
            }
        }
    });
}

#[test]
fn late_weapons_shapes_and_crowds_build_no_pipeline() {
    let journal = scratch() + "/library-journal";
    let gpu = Gpu::under_layer("TWO_QUEUES_JOURNAL", &journal);
    let (canvas, mut host) = (Canvas::new(&gpu, with_depth()), Host::new(&gpu, Config::default()));
    let (mut renderer, before) = (canvas.renderer(&host), std::fs::read_to_string(&journal).unwrap());
    assert!(before.lines().filter(|call| *call == "pipeline").count() > 20, "{before}");

    let look = Appearance::default().width(0.02).length(0.05).anchor(Anchor::Tip);
    let effects = missile(Lost::Nearest).trail(Some(Trail::default())).impact(Some(Impact::default()));
    let laws = Law::ALL.iter().map(|&law| bullet().homing(Some(Homing::default().law(law))));
    let looks = Technique::ALL.iter().map(|&technique| bullet().appearance(look.technique(technique)));
    let weapons = Vec::from_iter(laws.chain(looks).chain([effects, bullet().collides(1)]));
    let shapes = [Shape::Sphere { radius: 1.0 }, Shape::Box { size: [1.0; 3] }];
    let flat = view_of(camera(EYE), orthographic(0.0, 90.0));
    for (frame, &weapon) in weapons.iter().enumerate() {
        let target = host.add_target(sphere([2.0, 0.0, 0.0]).shape(shapes[frame / 8 % 2])).unwrap();
        let (weapon, count) = (host.add_weapon(weapon).unwrap(), if frame == 9 { 30_000 } else { 3 });
        host.fire(weapon, &Volley::default().count(count).spread(180.0).targets(&[target])).unwrap();
        host.step();
        let views = &[plain_view(), flat][..if frame == 4 { 2 } else { 1 }];
        host.draw(0.0, views, |commands, beams| canvas.draw(commands, beams, &mut renderer, views));
    }
    let calls = std::fs::read_to_string(&journal).unwrap().split_off(before.len());
    host.finish();
    assert_eq!(calls, "submit\n".repeat(2 * weapons.len()));
    assert!(host.reports.last().unwrap().quads < 1000, "the crowd did not go through the tiles");
}

#[test]
fn a_call_that_runs_out_of_memory_can_be_made_again() {
    let (gpu, views) = (Gpu::with_one_queue(), [plain_view()]);
    let (canvas, mut host) = (Canvas::new(&gpu, Attachments::default()), host_with(&gpu, &BEAMS, Technique::Exact));
    let mut renderer = canvas.renderer(&host);
    host.draw(0.0, &views, |commands, beams| {
        gpu.memory.allow(0);
        // SAFETY: the buffer is recording, outside a render pass.
        let failed = unsafe { renderer.cmd_prepare(commands, beams, None) };
        assert!(matches!(failed, Err(Error::Vulkan { result: vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, .. })));
        gpu.memory.allow(i64::MAX);
        canvas.draw(commands, beams, &mut renderer, &views);
    });
    host.finish();
    canvas.read(0).assert_matches(&Picture::trace(&views, &BEAMS, NO_WALL), 0.005);
}

#[test]
fn a_wild_p_next_in_the_requirements_is_not_followed() {
    let gpu = Gpu::with_one_queue();
    // SAFETY: the device came from the instance.
    let mut requirements = unsafe { Requirements::new(&gpu.instance, gpu.physical) }.unwrap();
    requirements.vulkan12.p_next = std::ptr::dangling_mut();
    let links = requirements.with_device_info(|info| {
        // SAFETY: each link is alive during the call, unless it is the wild one.
        let follow = |link: *const vk::BaseInStructure<'static>| unsafe { link.as_ref() };
        std::iter::successors(follow(info.p_next.cast()), |link| follow(link.p_next)).count()
    });
    assert_eq!(links, 4);
}

#[test]
fn without_its_default_features_it_needs_few_crates() {
    // Other tests change the environment during their turn.
    let _turn = Gpu::with_one_queue();
    let arguments = "tree --locked --no-default-features --edges normal,build --prefix none --no-dedupe";
    let output = Command::new(env!("CARGO")).args(arguments.split(' ')).output().unwrap();
    let tree = String::from_utf8(output.stdout).unwrap();
    let crates: std::collections::BTreeSet<&str> = tree.lines().collect();
    assert!((5..=25).contains(&crates.len()), "{crates:?}{}", String::from_utf8_lossy(&output.stderr));
    for name in ["shaderc", "cc ", "winit", "egui", "clap", "toml", "image", "anyhow"] {
        assert!(!crates.iter().any(|it| it.starts_with(name)), "{name}");
    }
}
