//! The law `custom`: as it comes, as docs/custom-law.md rewrites it, and at its worst.

use std::process::Command;

use crate::against_model::assert_paths;
use crate::page::{Page, with_shaders, with_steering_shader};
use crate::support::*;

const LAW_FILE: &str = "my-shaders/simulate/custom_law.glsl";

fn law(body: &str) -> String {
    let numbers = "float age, float lifetime, float dt, float k1, float k2, float k3";
    format!("vec3 steer_custom(vec3 v, vec3 d, vec3 u, {numbers}) {{\n{body}\n}}\n")
}

/// As the reader's folder is once the page's scene is saved and the shaders are copied.
fn readers_folder(page: &Page) -> Folder {
    let folder = with_shaders(Folder::new());
    folder.write("mine.toml", page.block("toml"));
    succeed(Command::new("sh").args(["-c", &page.command("cp ")]).current_dir(folder.path("")));
    folder
}

/// The numbers in an emitter's row of the table that `simulate` prints.
fn counts_of(name: &str, table: &str) -> Vec<i32> {
    let row = table.lines().find_map(|line| line.strip_prefix(name)).expect(table);
    row.split_whitespace().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn as_it_comes_it_follows_its_three_numbers() {
    let weaving = target("t", dvec3(0.0, 4.0, -25.0), 0.5) + "sway = { amplitude = [8, 2, 8], period = [7, 3, 7] }\n";
    // One that leads its target misses it. It expires before it circles the point that it aims at, where rounding decides its way.
    let guns =
        [("delay = 0", 2.013), ("k1 = 3", 2.013), ("k2 = 18", 2.013), ("k3 = 0.2", 0.913)].map(|(setting, life)| {
            let keys = format!("rate = 7; direction = [1, 1.2, 0.4]; speed = 20; lifetime = {life}; target = 't'");
            emitter(setting, &format!("{keys}; homing = {{ law = 'custom', {setting} }}"))
        });
    assert_paths(&format!("{CAMERA}{weaving}{}", guns.concat()), 3.0);
}

#[test]
fn the_page_ends_with_the_hits_that_it_shows() {
    let page = Page::open("custom-law.md");
    let (folder, shown) = (readers_folder(&page), page.block("text"));
    folder.write(LAW_FILE, page.block("glsl"));
    let printed = folder.run(&page.arguments("simulate"));
    for name in ["rotation", "mine"] {
        let (got, wanted) = (counts_of(name, &printed), counts_of(name, shown));
        assert!(got.len() == 5 && got.iter().zip(wanted).all(|(got, wanted)| (got - wanted).abs() <= 5), "{printed}");
    }

    let hits = |name, table: &str| counts_of(name, table)[2];
    assert!(hits("mine", &printed) > hits("rotation", &printed));
    assert_eq!(hits("mine", &folder.run("simulate mine.toml --time 8")), 0, "the built-in function would do as well");
}

#[test]
fn the_window_gives_a_saved_law_to_the_beams_in_flight() {
    let page = Page::open("custom-law.md");
    let folder = readers_folder(&page);
    // The lesson's label is pink too, and would be taken for beams.
    folder.write("mine.toml", folder.read("mine.toml").replace("hit-rates", "none"));
    // It is high enough for the compiler's message to stay above the beams.
    let window = Window::start(folder, &format!("{} --size 640x480", page.arguments("run")));
    window.send("key h");
    wait_until(|| window.reading("s") > 1.0);
    window.pause();
    let seconds = window.reading("s");
    let save = |text: &str, answer: &str| {
        let logged = window.log().len();
        window.folder.write("saving", text);
        std::fs::rename(window.folder.path("saving"), window.folder.path(LAW_FILE)).unwrap();
        eventually(|| Some(window.log()[logged..].to_owned()).filter(|new| new.contains(answer) && new.ends_with('\n')))
    };
    let pink = || window.screenshot().count(|pixel| pixel.z > pixel.y + 0.2);
    let error_text = || window.screenshot().count(|it| it.x > 0.8 && it.y < 0.6 && (it.y - it.z).abs() < 0.02);

    let loaded = "loaded my-shaders/simulate/fly.comp\nloaded my-shaders/simulate/fly_physics.comp\n";
    assert_eq!(save(page.block("glsl"), "fly_physics"), loaded);
    wait_until(|| pink() > 100);

    // This one takes each beam out of sight in a single step. The mistake that follows leaves it in use.
    save(&law("return vec3(0, 1e5, 0);"), "fly_physics");
    save(&page.block("glsl").replace("cross(omega", "cross(omga"), "custom_law.glsl:4: error: 'omga'");
    wait_until(|| error_text() > 100);
    assert_eq!(window.log().matches("'omga'").count(), 1);
    assert_eq!(window.reading("s"), seconds);
    assert!(pink() > 100);
    window.send("key s");
    wait_until(|| window.reading("s") > seconds && pink() < 30);
    assert!(window.reading("beams") > 90.0, "a second's beams are all still there");

    save(page.block("glsl"), "loaded");
    wait_until(|| error_text() == 0);
    window.quit();
}

#[test]
fn it_is_given_what_the_page_says() {
    let moving = target("t", dvec3(5.0, 6.0, 7.0), 1.0) + "velocity = [1, 2, 3]\n";
    let guns = (0..5).map(|nth| {
        let homing = format!("homing = {{ law = 'custom', delay = 0.2, k1 = {nth}, k2 = -7, k3 = 9 }}");
        emitter(&nth.to_string(), &format!("burst = 1; target = 't'; {homing}"))
    });
    let folder = Folder::with(&format!("step_rate = 10\n{CAMERA}{moving}{}", guns.collect::<String>()));
    let folder = with_steering_shader(folder);
    let body = "return vec3[](v, d, u, vec3(age, lifetime, dt), vec3(k1, k2, k3))[int(k1)];";
    folder.write("shaders/simulate/custom_law.glsl", law(body));

    // The third step is the first to steer.
    let beams = simulate_in(folder, "--time 0.3 --shaders shaders/simulate").beams;
    let wanted = [[10.0, 0.0, 0.0], [3.2, 6.4, 7.6], [1.0, 2.0, 3.0], [0.2, 2.0, 0.1], [4.0, -7.0, 9.0]];
    assert_eq!(beams.len(), wanted.len());
    for (beam, wanted) in beams.iter().zip(wanted) {
        assert!(beam.velocity().abs_diff_eq(wanted.into(), 1e-4), "{beam:?}");
    }
}

#[test]
fn a_result_that_cannot_be_used_is_ignored_and_a_wild_one_harms_nothing() {
    let unusable = ["vec3(k2 / k2)", "vec3(1, 1.0 / k2, 1)", "vec3(1, 1, -1.0 / k2)", "vec3(3e38)", "vec3(-2e6, 0, 0)"];
    let wild = ["vec3(0)", "vec3(1e-38, 0, 0)", "vec3(1e6, -1e6, 1e6)", "-sign(v + 0.5) * 1e6"];
    let results = [&unusable[..], &wild].concat();

    let keys = "rate = 30; position = [-3, 0, -10]; lifetime = 0.8; target = 'far'; collides = 'rocks'; trail = {}; impact = {}";
    let gun = |name: &str, nth| emitter(name, &format!("{keys}; homing = {{ law = 'custom', k1 = {nth}, k2 = 0 }}"));
    let rock = |name, position| target(name, position, 1.0) + "group = 'rocks'\n";
    let scenery = rock("near", dvec3(3.0, 0.0, -10.0)) + &rock("far", dvec3(-30.0, 40.0, -90.0));
    let guns: String = results.iter().enumerate().map(|(nth, result)| gun(result, nth)).collect();
    let folder = with_steering_shader(Folder::with(&format!("{CAMERA}{scenery}{}{guns}", emitter("straight", keys))));
    folder.write("shaders/simulate/custom_law.glsl", law(&format!("return vec3[]({})[int(k1)];", results.join(", "))));

    let picture = folder.render("a.exr", "--shaders shaders/simulate");
    assert!(picture.total().is_finite() && picture.peak() > 0.5);

    // This checks that all is finite, and that no beam is lost.
    let outcome = simulate_in(folder, "--time 1 --shaders shaders/simulate");
    let places = |name: &str| -> Vec<DVec3> {
        outcome.beams.iter().chain(&outcome.hits).filter(|row| row.0["emitter"] == name).map(Row::position).collect()
    };
    assert!(outcome.counts[0].hit > 0);
    for result in results {
        assert_eq!(places(result) == places("straight"), unusable.contains(&result), "{result}");
    }
}
