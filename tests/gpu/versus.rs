//! `bench --vs` and `--sweep`. No test here depends on how fast anything is.

use serde_json::Value;

use crate::page::{Page, with_shaders};
use crate::support::*;

fn crowd() -> Folder {
    let keys = "position = [0, 0, -60]; burst = 200; radius = 20; speed = 0.1; width = 0.6; length = 1.8";
    Folder::with(&format!("{CAMERA}{}{}", emitter("e", keys), emitter("f", "burst = 7; position = [0, 0, 9]")))
}

fn bench(folder: &Folder, options: &str, flags: Option<&str>) -> (String, Value) {
    let mut command =
        folder.command(&format!("bench scene.toml --time 0 --size 160x90 --frames 6 --json a.json {options}"));
    (succeed(command.args(flags.iter().flat_map(|flags| ["--vs", flags]))), folder.json("a.json"))
}

#[test]
fn each_pass_gets_a_ratio_and_the_pictures_a_difference() {
    let folder = crowd();
    for (flags, difference) in
        [("", 0.0), ("--set 'e.color=[1.5, 1.5, 1.5]'", 0.5), ("--set burst=0 --queues single", 1.0)]
    {
        let (text, json) = bench(&folder, "", Some(flags));
        let comparison = &json["comparison"];
        assert!((comparison["picture_difference"].as_f64().unwrap() - difference).abs() < 2e-3, "{comparison}");
        assert_eq!((&json["frames"], &json["beams"]), (&6.into(), &207.0.into()), "the report is A's");
        assert_mentions(&text, &["B / A", "draw beams", "the pictures differ by"]);

        for change in [&comparison["passes"]["beams"], &comparison["passes"]["tone_map"], &comparison["frame"]] {
            let [low, ratio, high] = ["low", "ratio", "high"].map(|key| change[key].as_f64().unwrap());
            assert!(0.0 < low && low < ratio && ratio < high && change["verdict"].is_string(), "{change}");
        }
        let mean = |pass: &str| comparison["each_pass"][pass]["b_ms"].as_f64().unwrap();
        let sum = mean("write instances") + mean("draw beams") + mean("composite");
        assert_near(comparison["passes"]["beams"]["b_ms"].as_f64().unwrap(), sum, 1e-9);
    }
    assert_eq!(bench(&folder, "", Some("--size 64x64")).1["comparison"]["picture_difference"], Value::Null);
}

#[test]
fn an_edit_that_forces_quads_does_so_on_both_sides() {
    let folder = with_shaders(crowd());
    let has_tiles =
        |json: &Value| ["a_ms", "b_ms"].map(|side| json["comparison"]["each_pass"]["shade tiles"][side].is_f64());
    let (text, json) = bench(&folder, "--small-beams compute", Some("--shaders shaders"));
    assert!(has_tiles(&json) == [true; 2] && !text.contains("only quads"), "{text}");

    folder
        .write("shaders/draw/added.glsl", folder.read("shaders/draw/added.glsl").replace("= light;", "= light / 4.0;"));
    let (text, json) = bench(&folder, "--small-beams compute", Some("--shaders shaders/draw"));
    assert!(has_tiles(&json) == [false; 2] && text.contains("both sides draw only quads"), "{text}");
    assert_near(json["comparison"]["picture_difference"].as_f64().unwrap(), 0.75, 0.01);
}

#[test]
fn the_pages_optimisation_changes_the_screen_a_little_and_the_light_not_at_all() {
    let (page, folder) = (Page::open("performance.md"), with_shaders(Folder::new()));
    let side = |sign: char| {
        Vec::from_iter(page.block("diff").lines().filter_map(|it| it.strip_prefix([sign, ' ']))).join("\n")
    };
    std::fs::rename(folder.path("shaders"), folder.path("my-shaders")).unwrap();
    let (path, source) = ("my-shaders/post/bloom_down.frag", folder.read("my-shaders/post/bloom_down.frag"));
    assert_mentions(&source, &[&side('-')]);
    folder.write(path, source.replace(&side('-'), &side('+')));

    let words = shlex::split(&page.command("scripts/run bench lock-on --vs ")).unwrap();
    succeed(folder.command("").args(&words[1..]).args("--frames 2 --size 1280x720 --json a.json".split(' ')));
    let difference = |key: &str| folder.json("a.json")["comparison"][key].as_f64().unwrap();
    assert!(difference("picture_difference") < 1e-5 && (1e-4..0.02).contains(&difference("screen_difference")));
}

#[test]
fn a_sweep_gives_a_row_and_a_bar_for_each_value() {
    let folder = crowd();
    let (text, json) = bench(&folder, "--sweep emitter.e.burst=10,2e2,3000 --csv a.csv --plot a.png", None);
    let beams = [17.0, 207.0, 3007.0];
    assert_eq!(Vec::from_iter(folder.csv("a.csv").iter().map(|row| row.number("beams"))), beams);
    assert_eq!(
        Vec::from_iter(json["runs"].as_array().unwrap().iter().map(|run| run["beams"].as_f64().unwrap())),
        beams
    );
    assert_mentions(&text, &["emitter.e.burst", "beams_ms", "3007"]);
    assert!(Picture::open(&folder.path("a.png")).count(|it| it.max_element() - it.min_element() > 0.3) > 10_000);

    let memory = |run: &Value| run["memory_bytes"].as_f64().unwrap();
    assert_near(memory(&json["runs"][1]), memory(&bench(&folder, "", None).1), 0.01);
    assert_eq!(bench(&folder, "--sweep --size=32x32,64x48", None).1["runs"][1]["size"], serde_json::json!([64, 48]));
    assert_eq!(bench(&folder, "--sweep color=[1,0,0],[0,1,0]", None).1["runs"][1]["value"], "[0,1,0]");
}

#[test]
fn what_cannot_be_compared_is_explained() {
    let folder = crowd();
    for (status, options, message) in [
        (2, "--vs --frames=3", "--frames cannot differ"),
        (2, "--vs --technique=round", "billboard"),
        (2, "--vs mine", "mine"),
        (2, "--vs '--view", "quote"),
        (2, "--technique classic --sweep emitter.technique=exact,crossed", "would override"),
        (2, "--sweep width", "NAME=VALUES"),
        (2, "--sweep width=1,2 --plot a.svg", ".png"),
        (1, "--sweep widht=1,2", "did you mean `width`"),
        (1, "--sweep width=1,-2", "width=-2"),
        (1, "--set camera.position.x=1", "camera.position.x"),
        (1, "--sweep width=1,2 --csv scene.toml", "is the scene"),
    ] {
        assert_mentions(&folder.refuse(status, &format!("bench scene.toml {options}")), &[message]);
    }
}
