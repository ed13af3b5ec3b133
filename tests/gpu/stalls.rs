//! Nothing is built or waited for in play, and what is built at the start is cached.

use std::fs;

use crate::support::*;

fn with_journal(folder: Folder) -> Folder {
    folder.on_two_queues(Hold::Nothing).with_variable("TWO_QUEUES_JOURNAL", "journal")
}

/// From the tenth submit to the last, there must be nothing but submits.
#[track_caller]
fn assert_steady(folder: &Folder, frames: usize) {
    let journal = folder.read("journal");
    assert!(journal.contains("\npipeline\n") && journal.contains("idle") && !journal.contains("uncached"), "{journal}");
    let play = &journal[journal.match_indices("submit").nth(10).unwrap().0..journal.rfind("submit").unwrap()];
    assert_eq!(play.lines().filter(|call| *call != "submit").collect::<Vec<_>>(), [""; 0]);
    assert!(play.lines().count() > frames);
}

#[test]
fn late_weapons_shapes_and_crowds_stall_no_frame() {
    let late = |name: &str, keys: &str| emitter(name, &format!("position = [-3, 0, -20]; lifetime = 0.5; {keys}"));
    let scene = [
        CAMERA.to_owned(),
        target("t", dvec3(3.0, 0.0, -20.0), 1.0),
        "[[target]]\nname = 'box'\nsize = [1, 2, 3]\nposition = [0, 0, -20]\n".to_owned(),
        late("first", "rate = 20; target = 't'; homing.law = 'intercept'"),
        late(
            "aimed",
            "start = 0.3; burst = 5; target = 'box'; technique = 'classic'; homing.law = 'rotation'; trail = {}",
        ),
        late("sparks", "start = 0.5; burst = 5; speed = 40; target = 't'; technique = 'crossed'; impact = {}"),
        late("crowd", "start = 0.8; burst = 20000; spread = 180; width = 0.02; length = 0.05"),
    ];
    let folder = with_journal(Folder::with(&scene.concat()));
    folder.run("bench scene.toml --time 0 --frames 60 --size 160x90");
    assert_steady(&folder, 60);
}

#[test]
fn the_demo_stalls_no_frame_of_its_window() {
    let screen = Screen::new();
    let folder = with_journal(Folder::new()).with_variable("DISPLAY", &screen.display);
    folder.run("play --demo --size 320x180 --frames 300");
    assert_steady(&folder, 300);
}

#[test]
fn the_pipeline_cache_is_kept_on_disk_and_a_damaged_one_is_replaced() {
    let folder = with_journal(Folder::new());
    let home = folder.path("cache");
    let folder = folder.with_variable("XDG_CACHE_HOME", home.to_str().unwrap());
    let first_call = || {
        folder.run("simulate lock-on --time 0.1");
        folder.read("journal").lines().next().unwrap().to_owned()
    };
    assert_eq!([first_call(), first_call()], ["empty cache", "loaded cache"]);

    let file = fs::read_dir(home.join("homing-beams/pipelines")).unwrap().next().unwrap().unwrap().path();
    let mut bytes = fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&file, bytes).unwrap();
    assert_eq!([first_call(), first_call()], ["empty cache", "loaded cache"]);
}
