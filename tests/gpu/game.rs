//! `play`: the demo, and a player with a real mouse.

use serde_json::Value;

use crate::support::*;

fn count(tally: &Value, key: &str) -> u64 {
    tally[key].as_u64().unwrap()
}

fn film(folder: &Folder, options: &str) -> Value {
    folder.run(&format!("play --demo --size 160x90 --json a.json {options}"));
    folder.json("a.json")
}

#[test]
fn the_demo_kills_in_a_window_on_two_queues_as_it_does_at_any_frame_rate() {
    let (screen, folder) = (Screen::new(), Folder::new().on_two_queues(Hold::Compute));
    succeed(folder.command("play --demo --frames 300 --size 160x90 --json a.json").env("DISPLAY", &screen.display));
    let tally = folder.json("a.json");
    let [locks, fired, hits, kills] = ["locks", "fired", "hits", "kills"].map(|key| count(&tally, key));
    assert!(kills >= 3 && hits >= kills && fired >= hits && locks >= fired, "{tally}");

    // These have four steps in a frame, and then three.
    assert_eq!(film(&Folder::new(), "--time 5 --out a.png"), tally);
    assert_eq!(film(&Folder::new(), "--time 2 --duration 3 --out a.gif"), tally);
}

#[test]
fn a_run_has_cover_torpedoes_defences_and_an_end_within_about_two_minutes() {
    let tally = film(&Folder::new(), "--time 140 --out a.png");
    assert!(["shot_down", "blocked", "hits_taken"].iter().all(|key| count(&tally, key) > 5), "{tally}");
    assert!(["grazed", "reflected", "bombed"].iter().all(|key| count(&tally, key) > 0), "{tally}");
    // Another GPU's rounding may turn the fight, but either way the next run has begun.
    assert!(count(&tally, "wins") + count(&tally, "losses") == 1 && tally["seconds"].as_f64() < Some(50.0), "{tally}");
}

#[test]
fn the_window_writes_timings_and_takes_shaders() {
    let screen = Screen::new();
    let folder = Folder::new().with_variable("DISPLAY", &screen.display);
    folder.edit_shader("draw/exact.frag", "as_drawn(sum)", "vec4(0, 0, 0, 9.0 * sum.r)");
    let options = "--demo --time 4 --size 160x90 --small-beams compute";
    folder.run(&format!("play {options} --frames 5 --csv a.csv --timings a.json"));
    assert_eq!(Vec::from_iter(folder.csv("a.csv").iter().map(|row| row.number("steps"))), [1.0; 5]);
    let timings = folder.json("a.json");
    assert!(timings["each_pass"]["shade tiles"].is_object() && timings["beams"].as_f64() > Some(0.0), "{timings}");

    folder.run(&format!("play {options} --frames 5 --timings a.json --shaders spv"));
    assert!(folder.json("a.json")["each_pass"]["shade tiles"].is_null());
    let [plain, edited] = ["", "--shaders spv"].map(|shaders| {
        folder.run(&format!("play {options} --out a.png {shaders}"));
        Picture::open(&folder.path("a.png")).total()
    });
    assert!(edited < plain);
}

#[test]
fn a_film_needs_the_demo_and_a_fitting_name() {
    for wrong in ["--out a.png", "--demo --out a.gif", "--demo --out a.png --duration 1", "--frames 0"] {
        Folder::new().refuse(2, &format!("play {wrong}"));
    }
}

#[test]
fn in_the_window_a_sweep_of_the_mouse_locks_and_letting_go_fires() {
    let window = Window::start(Folder::new(), "play --size 320x180 --json a.json");
    window.send("mousemove 5 90 mousedown 1");
    wait_until(|| {
        for y in (40..110).step_by(10) {
            window.send(&format!("mousemove 5 {y} sleep 0.1 mousemove 315 {y} sleep 0.1"));
        }
        window.reading("locks") >= 2.0
    });
    assert_eq!(window.reading("kills"), 0.0);
    window.send("mouseup 1");
    wait_until(|| window.reading("kills") >= 1.0);

    window.send("key t");
    wait_until(|| window.title().contains("stretched"));
    window.send("key r key t");
    wait_until(|| window.title().contains("exact"));
    let tally = window.quit().json("a.json");
    assert!(count(&tally, "fired") >= 2 && count(&tally, "score") == 0, "{tally}");
}
