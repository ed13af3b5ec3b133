//! The lessons: their panes, and that their labels tell the truth about what the GPU draws.

use crate::support::*;

const SIZE: &str = "--size 1124x640";

fn built_in(name: &str) -> String {
    Folder::new().run(&format!("scenes {name}"))
}

fn render(scene: &str, file: &str, options: &str) -> Picture {
    let folder = Folder::with(scene);
    folder.run(&format!("render scene.toml --out {file} {options}"));
    Picture::open(&folder.path(file))
}

fn crop(picture: &Picture, (left, top): (usize, usize), (width, height): (usize, usize)) -> Picture {
    let pixels = (0..width * height).map(|index| picture.at(left + index % width, top + index / width));
    Picture { width, pixels: pixels.collect() }
}

/// At `SIZE`, a unit of the layout is a pixel.
fn pane(picture: &Picture, index: usize) -> Picture {
    crop(picture, (110 + 200 * index, 80), (200, 520))
}

#[test]
fn each_pane_is_the_scene_in_its_technique() {
    let solids = format!("[sky]\n[ground]\nheight = -6\n{}", target("t", dvec3(0.5, 0.0, 0.0), 0.9));
    let scene = built_in("compare") + &solids;
    let panes = render(&scene, "a.exr", &format!("{SIZE} --time 3.3"));
    for (index, technique) in TECHNIQUES.into_iter().enumerate() {
        let options = format!("--size 200x520 --time 3.3 --technique {technique}");
        pane(&panes, index)
            .assert_matches(&render(&scene.replace("\"techniques\"", "\"none\""), "a.exr", &options), 2e-3);
    }
    assert_eq!(crop(&panes, (0, 0), (110, 640)).total(), 0.0);

    let [flag, plain] =
        [&scene, &scene.replace("\"techniques\"", "\"none\"")].map(|it| light(it, "--technique crossed"));
    flag.assert_matches(&plain, 2e-3);
}

#[test]
fn the_camera_of_compare_swings_from_side_on_to_end_on() {
    // The top beam and the bottom one, in `stretched` and in `exact`.
    let beams_at = |time: u32| {
        let picture = render(&built_in("compare"), "a.exr", &format!("{SIZE} --time {time}"));
        [0, 416].map(|top| [1, 4].map(|index| crop(&pane(&picture, index), (0, top), (200, 104))))
    };
    let ([side_on, end_on], [later_end_on, later_side_on]) = (beams_at(1), beams_at(8));
    for ([stretched, exact], [lost, round]) in [(side_on, end_on), (later_side_on, later_end_on)] {
        assert_near(stretched.total(), exact.total(), 0.01);
        assert_near(round.total(), exact.total() * 1.2 / 4.4, 0.01);
        // A sliver is drawn 3 pixels wide, with the light of under one.
        assert!(lost.extent().1 <= 3.0 && lost.total() < round.total() / 40.0 && round.extent().1 > 40.0);
    }
}

#[test]
fn the_quads_that_anatomy_labels_are_those_that_the_gpu_builds() {
    let turned = built_in("anatomy").replace("[1, 0, 0]", "[1, 0.5, 0.3]").replace("[0.3, 0.12, 0.9]", "[0, 0, 0]");
    for (scene, techniques) in
        [(&turned, &TECHNIQUES[..]), (&turned.replace("fov = 51", "height = 8"), &TECHNIQUES[3..])]
    {
        for technique in techniques {
            let options = format!("--size 1100x630 --technique {technique}");
            let (labels, lines) =
                (render(scene, "a.png", &options), render(scene, "a.exr", &(options + " --view quads")));
            let is_yellow = |it: DVec3| it.x > 0.3 && it.y > 0.75 * it.x && it.z < 0.6 * it.x;
            for left in [10, 550] {
                let [labels, lines] = [&labels, &lines].map(|it| crop(it, (left, 54), (540, 440)));
                let inside = (1..539).flat_map(|x| (1..439).map(move |y| (x, y)));
                let edges = Vec::from_iter(inside.filter(|&(x, y)| is_lit(lines.at(x, y))));
                let traced = edges.iter().filter(|&&(x, y)| crop(&labels, (x - 1, y - 1), (3, 3)).count(is_yellow) > 0);
                // Arrows and names cover a little of them.
                let traced = traced.count();
                assert!(edges.len() > 100 && traced > edges.len() * 8 / 10, "{technique}: {traced} of {}", edges.len());
            }
        }
    }
}

#[test]
fn the_key_of_anatomy_stays_legible_in_a_narrow_picture() {
    // What the panel leaves of a window of 800x600. Below the slider, only the key's line about V is green.
    let key = crop(&render(&built_in("anatomy"), "a.png", "--size 474x600"), (0, 405), (474, 195));
    let is_green = |it: DVec3| it.y > 0.2 && it.y > 1.3 * it.x.max(it.z);
    let height = (0..195).filter(|&y| crop(&key, (0, y), (474, 1)).count(is_green) > 0).count();
    assert!(height >= 11, "its letters are {height} pixels high");
}

#[test]
fn a_standing_beam_is_there_once_at_any_time() {
    let scene = built_in("anatomy").replace("\"anatomy\"", "\"none\"");
    let times = ["0.05", "0.0666", "0.066667", "0.07", "1 --start 86400"];
    assert_eq!(times.map(|time| light(&scene, &format!("--view overdraw --time {time}")).peak()), [1.0; 5]);
}

#[test]
fn the_slider_in_the_window_sets_the_angle() {
    let (scene, size) = (built_in("anatomy"), "--size 1100x630");
    let side_on = render(&scene.replace("[-6.13, 0, 5.14]", "[0, 0, 8]"), "a.png", size);
    let window = Window::open(Folder::with(&scene), size);
    window.send("key h sleep 0.5");
    eventually(|| {
        window.click((550, 524));
        (window.screenshot().misplaced(&side_on) < 0.01).then_some(())
    });
    window.quit();
}

#[test]
fn each_bar_of_laws_is_as_long_as_its_hit_rate() {
    let scene = built_in("laws");
    let picture = render(&scene, "a.png", "--size 900x640 --time 9");
    let rates = simulate(&scene, "--time 9").counts.into_iter().map(|it| it.hit as f64 / (it.hit + it.expired) as f64);
    let rates = Vec::from_iter(rates);
    assert!(rates.iter().any(|rate| (0.1..0.9).contains(rate)));
    for (row, rate) in rates.into_iter().enumerate() {
        let bar = crop(&picture, (635, 56 + 28 * row), (100, 1)).count(|pixel| pixel.max_element() > 0.7);
        assert!((bar as f64 - 90.0 * rate).abs() < 2.0, "{bar} pixels for {rate}");
    }
}

#[test]
fn a_lesson_takes_any_size_and_any_scene() {
    for lesson in ["techniques", "anatomy", "hit-rates"] {
        let inside = emitter("標的", "burst = 1; speed = 1e-6; position = [0, 0, 0.01]; color = [0, 0, 0]");
        for (emitters, size) in [("", "1x1"), (&inside, "3x700"), (&inside, "640x360")] {
            let picture = render(
                &format!("lesson = {lesson:?}\n{CAMERA}{emitters}"),
                "a.png",
                &format!("--size {size} --time 1"),
            );
            assert!(size != "640x360" || picture.peak() > 0.3, "{lesson}");
        }
    }
}
