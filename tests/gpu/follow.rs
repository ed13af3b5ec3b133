//! `--follow`: one beam's path, its marker and its draw.

use crate::support::*;

/// Beams end in every step, so the survivors keep changing slot. With no room to spare, those that end are not kept.
fn melee(room: &str) -> String {
    let weaving = target("t", dvec3(0.0, 4.0, -25.0), 0.5) + "sway = { amplitude = [8, 2, 8], period = [7, 3, 7] }\n";
    let keys = "rate = 600; spread = 50; speed = [10, 20]; lifetime = [0.2, 1.1]; target = 't'";
    let guns = [("a:b", "homing.law = 'intercept'"), ("e", "homing.law = 'rotation'")];
    format!("{room}\n{CAMERA}{weaving}{}", guns.map(|(name, law)| emitter(name, &format!("{keys}; {law}"))).concat())
}

fn path_of(folder: &Folder, beam: &str, options: &str) -> Vec<Row> {
    folder.run(&format!("simulate scene.toml --follow {beam} --path path.csv {options}"));
    folder.csv("path.csv")
}

#[test]
fn a_path_has_a_row_for_each_step_from_birth_to_the_hit() {
    for room in ["", "capacity = 200"] {
        let outcome = simulate(&melee(room), "--time 1.5");
        let hit = outcome.hits.iter().rfind(|it| it.0["emitter"] == "a:b" && it.number("id") < 90.0).unwrap();
        let id = hit.number("id");
        let path = path_of(&outcome.folder, &format!("a:b:{id}"), "--time 1.5");
        let (last, flight) = path.split_last().unwrap();
        assert_eq!(
            (last.position(), last.number("time"), &*last.0["state"]),
            (hit.position(), hit.number("time"), "hit")
        );

        let first_step = (id / 10.0).floor() + 1.0;
        for (row, step) in flight.iter().zip(0..) {
            assert_near(row.number("time"), (first_step + f64::from(step)) / 60.0, 1e-9);
            assert_near(row.number("age"), row.number("time") - id / 600.0, 1e-4);
            assert_eq!((&*row.0["state"], &*row.0["target"]), ("alive", "t"));
        }
        for (before, row) in path.iter().zip(&path[1..]) {
            let seconds = row.number("time") - before.number("time");
            assert!(row.position().distance(before.position() + row.velocity() * seconds) < 1e-4, "{row:?}");
            let steering = DVec3::from(["ax", "ay", "az"].map(|column| row.number(column)));
            assert!(row.velocity().distance(before.velocity() + steering / 60.0) < 1e-3, "{row:?}");
        }

        let middle = &flight[flight.len() / 2];
        let beams = simulate(&melee(room), &format!("--time {}", middle.number("time"))).beams;
        let same = beams.iter().find(|it| it.0["emitter"] == "a:b" && it.number("id") == id).unwrap();
        assert_eq!((same.position(), same.velocity()), (middle.position(), middle.velocity()));
    }
}

#[test]
fn a_path_stays_in_the_scenes_coordinates_while_the_origin_moves() {
    let camera = "camera = { position = [5000, 0, 0], look_at = [5000, 0, -1], velocity = [900, 0, 0] }\n";
    let gun = emitter("e", "burst = 1; position = [5000, 0, 0]; direction = [1, 0, 0]; speed = 900; lifetime = 0.51");
    let path = path_of(&Folder::with(&format!("{camera}{gun}")), "e:0", "");
    assert_eq!((path.len(), &*path[30].0["state"], &*path[0].0["ax"]), (31, "expired", ""));
    assert!(path.iter().all(|row| (row.number("x") - 5000.0 - 900.0 * row.number("time")).abs() < 1e-3), "{path:?}");
}

#[test]
fn a_beam_that_cannot_be_followed_is_explained() {
    let folder = Folder::with(&format!("capacity = 2\n{CAMERA}{}", emitter("lasers", "burst = 3")));
    assert_mentions(&folder.refuse(1, "simulate scene.toml --follow laser:0"), &["did you mean `lasers`"]);
    assert_mentions(&folder.refuse(2, "simulate scene.toml --follow lasers"), &["EMITTER:ID"]);
    assert_mentions(&folder.refuse(2, "simulate scene.toml --path a.csv"), &["--follow"]);
    for (id, reason) in [(2_u64, "was dropped"), (3, "ids 0 to 2"), (1 << 32, "ids 0 to 2")] {
        assert_mentions(&folder.warnings(&format!("simulate scene.toml --follow lasers:{id} --path a.csv")), &[reason]);
        assert!(folder.csv("a.csv").is_empty());
    }
}

#[test]
fn following_changes_no_light_and_in_a_crowd_one_beam_becomes_a_quad() {
    let keys = "position = [0, 0, -60]; burst = 300; radius = 12; speed = 0.1; width = 0.6; length = 1.8";
    let scene = ["crossed", "exact"].map(|it| emitter(it, &format!("{keys}; technique = '{it}'"))).concat();
    let folder = Folder::with(&format!("{CAMERA}{scene}"));
    for way in ["quads", "compute"] {
        let plain = folder.render("a.exr", &format!("--small-beams {way}"));
        for beam in ["crossed:0", "exact:299"] {
            // One beam of the 600 is more than this.
            let followed = folder.render("b.exr", &format!("--small-beams {way} --follow {beam}"));
            followed.assert_matches(&plain, 3e-4);
        }
    }
}

const BEAM: Beam = Beam { centre: dvec3(3.0, 1.0, -12.0), axis: DVec3::X, width: 0.5, length: 2.0 };

fn marks(picture: &Picture) -> usize {
    picture.count(|it| it.x > 0.6 && it.y > 0.5 && it.z < it.y - 0.2)
}

#[test]
fn the_beam_is_marked_and_the_camera_rides_with_it() {
    let folder = Folder::with(&BEAM.scene("exact"));
    assert_eq!(marks(&folder.render("a.png", "")), 0);
    assert!(marks(&folder.render("a.png", "--follow beam:0")) > 100);

    let ridden = Beam { centre: dvec3(0.0, 0.0, -18.0), ..BEAM };
    folder.render("a.exr", "--follow beam:0 --ride").assert_matches(&Picture::trace(|ray| ridden.glow(ray, 1e9)), 0.01);
}

#[test]
fn a_click_in_the_window_follows_the_beam_under_it() {
    let row = |name: &str, x: f64| {
        emitter(name, &format!("burst = 1; speed = 1e-3; lifetime = 1e4; position = [{x}, 0, -10]"))
    };
    let hider = target("t", dvec3(-1.5, 0.0, -5.0), 0.5);
    let window = Window::small(Folder::with(&format!("{CAMERA}{hider}{}{}", row("left", -3.0), row("right", 3.0))), "");
    let place = |x: f64| ((WIDTH as f64 / 2.0 + x / 10.0 / PIXEL) as u32, HEIGHT as u32 / 2);
    wait_until(|| window.reading("beams") == 2.0);
    window.pause();

    // That one is behind the target, so the click fires.
    window.click(place(-3.0));
    window.click(place(3.0));
    wait_until(|| window.log().contains("following right:0") && marks(&window.screenshot()) > 50);
    window.send("key s");
    wait_until(|| window.reading("beams") == 18.0);
    assert!(!window.log().contains("following left"));

    // It is followed again from its birth.
    window.send("key r");
    wait_until(|| window.reading("beams") == 0.0 && marks(&window.screenshot()) == 0);
    window.send("key s");
    wait_until(|| marks(&window.screenshot()) > 50);
    window.quit();
}

#[test]
fn the_windows_timings_count_a_followed_beams_steps_in_their_frames() {
    let screen = Screen::new();
    let folder = Folder::with(&format!("{CAMERA}{}", emitter("e", "burst = 1; lifetime = 1e4")))
        .with_variable("DISPLAY", &screen.display);
    folder.run("run scene.toml --size 160x90 --frames 40 --follow e:0 --ride --csv a.csv");
    let rows = folder.csv("a.csv");
    assert_eq!(rows.len(), 40);
    assert!(rows.iter().any(|row| row.number("steps") > 0.0) && rows.iter().all(|row| row.number("beams_ms") > 0.0));
}
