//! Wrong values and wrong orders of calls. Each gets an error that names it, and does no harm.

use crate::support::*;

#[track_caller]
fn assert_invalid<T>(result: Result<T>, wanted: &str) {
    let error = result.err();
    assert!(matches!(&error, Some(Error::Invalid { name, .. }) if name.contains(wanted)), "{wanted}: {error:?}");
}

#[track_caller]
fn assert_out_of_order<T>(result: Result<T>) {
    assert!(matches!(result.err(), Some(Error::OutOfOrder(_))));
}

#[test]
fn a_config_out_of_range_is_refused() {
    let (gpu, config) = (Gpu::with_one_queue(), Config::default());
    let cases = [
        ("capacity", config.capacity(u32::MAX)),
        ("hit_capacity", config.hit_capacity(u32::MAX - 1)),
        ("step_rate", config.step_rate(0.0)),
        ("step_rate", config.step_rate(f64::NAN)),
        ("frames_in_flight", config.frames_in_flight(0)),
        ("frames_in_flight", config.frames_in_flight(5)),
        ("trails", config.trails(u32::MAX)),
        ("impacts", config.impacts(u32::MAX)),
        ("sparks", config.sparks(u32::MAX)),
        ("first_step", config.first_step(u64::MAX)),
    ];
    cases.into_iter().for_each(|(name, config)| assert_invalid(gpu.beams(config), name));
    for families in [&[][..], &[0, 99]] {
        // SAFETY: nothing is recorded.
        assert_invalid(
            unsafe { Beams::new(&gpu.instance, gpu.physical, &gpu.device, families, gpu.memory.clone(), &config) },
            "queue_families",
        );
    }
}

#[test]
fn no_room_for_anything_still_makes_a_frame() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default().capacity(0).hit_capacity(0).trails(0).impacts(0).sparks(0));
    let weapon = host.add_weapon(Weapon::default()).unwrap();
    assert_invalid(host.add_weapon(bullet().impact(Some(Impact::default()))), "impact");
    assert_invalid(host.add_weapon(bullet().trail(Some(Trail::default()))), "trail");
    host.fire(weapon, &Volley::default()).unwrap();
    host.shift_origin([1.0; 3]).unwrap();
    host.run(2);
    assert_eq!(host.photograph(&Canvas::new(&gpu, with_depth()), &[plain_view()]).total(), 0.0);
    assert_eq!((host.live_beams(), host.counts(weapon).unwrap().dropped), (vec![], 1));
}

#[test]
fn a_number_that_makes_no_sense_is_refused_by_name() {
    let gpu = Gpu::with_one_queue();
    let mut host = Host::new(&gpu, Config::default());
    let (weapon, target) = (host.add_weapon(bullet()).unwrap(), host.add_target(sphere([0.0; 3])).unwrap());
    let too_many = vec![target; 20_000];
    for bad in [f32::NAN, f32::INFINITY, -f32::MAX] {
        let (look, trail, impact, volley) =
            (Appearance::default(), Trail::default(), Impact::default(), Volley::default());
        let weapons = [
            ("speed", bullet().speed([1.0, bad])),
            ("speed", bullet().speed([2.0, 1.0])),
            ("lifetime", bullet().lifetime([bad; 2])),
            ("width", bullet().appearance(look.width(bad))),
            ("length", bullet().appearance(look.length(bad))),
            ("stretch", bullet().appearance(look.stretch(bad))),
            ("color", bullet().appearance(look.color([bad; 3]))),
            ("core", bullet().appearance(look.core(bad))),
            ("delay", bullet().homing(Some(Homing::default().delay(bad)))),
            ("turn_rate", bullet().homing(Some(Homing::default().law(Law::Rotation { turn_rate: bad.into() })))),
            ("trail.duration", bullet().trail(Some(trail.duration(bad)))),
            ("trail.width", bullet().trail(Some(trail.width(bad)))),
            ("light", bullet().appearance(look.light(bad))),
            ("width_over_life", bullet().appearance(look.width_over_life(Curve::new(&[1.0, bad]).ok()))),
            ("color_over_length", bullet().trail(Some(trail.color_over_length(Curve::new(&[[bad; 3]]).ok())))),
            ("trail.core", bullet().trail(Some(trail.core(bad)))),
            ("impact.light", bullet().impact(Some(impact.light(bad)))),
            ("impact.flash", bullet().impact(Some(impact.flash(bad)))),
            ("impact.sparks", bullet().impact(Some(impact.sparks(u32::MAX)))),
        ];
        for (name, wrong) in weapons {
            assert_invalid(host.add_weapon(wrong), name);
            assert_invalid(host.set_weapon(weapon, wrong), name);
        }
        for (name, wrong) in [
            ("position", sphere([bad; 3])),
            ("velocity", sphere([0.0; 3]).velocity([bad; 3])),
            ("radius", sphere([0.0; 3]).shape(Shape::Sphere { radius: bad })),
            ("size", sphere([0.0; 3]).shape(Shape::Box { size: [1.0, bad, 1.0] })),
            ("group", sphere([0.0; 3]).group(32)),
            ("rotation", sphere([0.0; 3]).rotation([0.0; 4])),
            ("rotation", sphere([0.0; 3]).rotation([bad; 4])),
        ] {
            assert_invalid(host.add_target(wrong), name);
            assert_invalid(host.set_target(target, wrong), name);
        }
        let volleys = [
            ("muzzle", volley.muzzle([bad; 3])),
            ("direction", volley.direction([bad; 3])),
            ("direction", volley.direction([0.0; 3])),
            ("spread", volley.spread(bad)),
            ("radius", volley.radius(bad)),
            ("azimuth", volley.azimuth(bad)),
            ("spin", volley.spin(bad)),
            ("inherit", volley.inherit(bad)),
            ("places", volley.places(Some(0))),
            ("start", volley.start(bad)),
            ("spacing", volley.spacing(bad)),
            ("muzzle_velocity", volley.muzzle_velocity([bad; 3])),
            ("sway", volley.sway(Sway::default().rate([bad; 3]))),
            ("targets", volley.targets(&too_many)),
        ];
        volleys.into_iter().for_each(|(name, wrong)| assert_invalid(host.fire(weapon, &wrong), name));
        assert_invalid(host.shift_origin([bad; 3]), "offset");
    }

    assert_eq!(host.fire(weapon, &Volley::default()), Ok(0..1));
    host.run(6);
    assert_near(host.live_beams()[0].position, [0.0, 0.0, -1.0], 1e-5);
}

#[test]
fn a_stale_or_foreign_handle_is_refused() {
    let gpu = Gpu::with_one_queue();
    let [mut beams, mut other] = [(); 2].map(|()| gpu.beams(Config::default()).unwrap());
    let (weapon, gone) = (beams.add_weapon(bullet()).unwrap(), beams.add_target(sphere([0.0; 3])).unwrap());
    // The other has a weapon and a target in the same places.
    other.add_weapon(bullet()).and(other.add_target(sphere([0.0; 3]))).unwrap();
    assert_eq!(other.target(gone), Err(Error::UnknownTarget));
    beams.remove_target(gone).unwrap();
    let refusals = [
        beams.remove_target(gone),
        beams.set_target(gone, sphere([0.0; 3])),
        beams.fire(weapon, &Volley::default().targets(&[gone])).map(drop),
    ];
    assert!(refusals.iter().all(|it| *it == Err(Error::UnknownTarget)));

    let refusals = [
        other.set_weapon(weapon, bullet()),
        other.fire(weapon, &Volley::default()).map(drop),
        other.counts(weapon).map(drop),
    ];
    assert!(refusals.iter().all(|it| *it == Err(Error::UnknownWeapon)));
    assert_eq!((0..300).map_while(|_| other.add_weapon(bullet()).ok()).count(), 255);
    // SAFETY: it is refused before the SPIR-V is looked at.
    assert_invalid(unsafe { beams.replace_shader("classic", &[]) }, "name");
}

#[test]
fn a_frame_survives_calls_out_of_order_and_wrong_views() {
    let gpu = Gpu::with_one_queue();
    let (canvas, mut host, view) =
        (Canvas::new(&gpu, Attachments::default()), host_with(&gpu, &BEAMS, Technique::Exact), plain_view());
    let (mut renderer, mut foreign) = (canvas.renderer(&host), canvas.renderer(&gpu.beams(Config::default()).unwrap()));
    let matrices = |view: [f64; 16], projection: [f64; 16]| View::new(view, projection, EXTENT);
    let wrong_views = [
        ("view", matrices([0.0; 16], view.projection)),
        ("view", matrices(camera(EYE).transpose().to_cols_array(), view.projection)),
        ("projection", matrices(view.view, [0.0; 16])),
        ("projection", matrices(view.view, [f64::NAN; 16])),
        ("viewport.width", view.viewport(vk::Viewport::default())),
        ("viewport.max_depth", view.viewport(view.viewport.max_depth(0.0))),
        ("viewport", view.viewport(view.viewport.x(f32::NAN))),
        ("fog", view.fog(Some(Fog::Linear { start: 2.0, end: 1.0 }))),
        ("frozen_view", view.frozen_view(Some([0.0; 16]))),
    ];
    // SAFETY: the calls that succeed keep the contract, and the rest record nothing.
    unsafe {
        assert_out_of_order(host.cmd_simulate(vk::CommandBuffer::null()));
        let [compute, graphics] = host.begin();
        assert_out_of_order(host.cmd_write_instances(compute, 0.0, &[view]));
        host.cmd_simulate(compute).unwrap();
        assert_out_of_order(host.cmd_simulate(compute));
        assert_out_of_order(host.instances());
        assert_out_of_order(renderer.cmd_prepare(graphics, &host, None));

        wrong_views
            .into_iter()
            .for_each(|(name, wrong)| assert_invalid(host.cmd_write_instances(compute, 0.0, &[wrong]), name));
        [&[][..], &[view; 9]]
            .into_iter()
            .for_each(|views| assert_invalid(host.cmd_write_instances(compute, 0.0, views), "views"));
        assert_invalid(host.cmd_write_instances(compute, 1.5, &[view]), "lag");
        host.cmd_write_instances(compute, 0.0, &[view]).unwrap();

        assert_out_of_order(renderer.cmd_draw(graphics, &host, 0));
        assert_invalid(renderer.cmd_prepare(graphics, &host, Some(vk::ImageView::null())), "depth");
        assert_invalid(foreign.cmd_prepare(graphics, &host, None), "beams");
        canvas.draw(graphics, &host, &mut renderer, &[view]);
        assert_out_of_order(renderer.cmd_prepare(graphics, &host, None));
        [1, usize::MAX].into_iter().for_each(|index| assert_invalid(renderer.cmd_draw(graphics, &host, index), "view"));
    }
    host.submit();
    host.finish();
    canvas.read(0).assert_matches(&Picture::trace(&[view], &BEAMS, NO_WALL), 0.005);
}

#[test]
fn a_render_pass_or_material_that_cannot_work_is_refused() {
    let gpu = Gpu::with_one_queue();
    let (beams, plain, material) = (gpu.beams(Config::default()).unwrap(), Attachments::default(), Material::default());
    // SAFETY: nothing is recorded.
    let create =
        |attachments: Attachments, material: Material| unsafe { Renderer::new(&beams, &attachments, &material) };
    assert_invalid(create(plain.samples(vk::SampleCountFlags::empty()), material), "samples");
    assert_invalid(create(plain.view_mask(u32::MAX), material), "view_mask");
    assert_invalid(create(plain, material.tiling([f32::NAN; 2])), "tiling");
    assert_invalid(create(plain, material.fade_distance(-1.0)), "fade_distance");
    assert_invalid(create(plain.sampled_depth(Some(vk::ImageLayout::UNDEFINED)), material), "sampled_depth");
    for wrong in [
        plain.color_format(vk::Format::R32_UINT),
        plain.color_format(vk::Format::UNDEFINED),
        plain.depth_format(vk::Format::R8_UNORM),
    ] {
        assert!(matches!(create(wrong, material), Err(Error::Unsupported(_))));
    }
}
