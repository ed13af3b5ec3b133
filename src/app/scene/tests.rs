use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::form::{Description, Field, Form, Value};
use super::parse::parse;
use super::{Scene, builtin};

const CLEAN: &str = r#"[camera]
position = [0.0, 0.0, 9.0]
look_at = [0.0, 0.0, 0.0]

[[target]]
name = "標的"
radius = 1.0
sway = { amplitude = [1.0, 1.0, 1.0], period = [2.0, 2.0, 2.0] }

[[emitter]]
name = "gun"
direction = [1.0, 0.0, 0.0]
rate = 10.0
speed = 10.0
lifetime = 2.0
width = 0.5
length = 2.0
color = [1.0, 1.0, 1.0]
technique = "classic"
target = "標的"
homing = { law = "add-vector" }
"#;

fn load(text: &str) -> anyhow::Result<Scene> {
    parse(text, Path::new("a.toml"))
}

#[test]
fn ordinary_spellings_load_as_the_clean_one() {
    let spellings = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(".0", ""),
        CLEAN.replace("classic", "CLASSIC").replace("add-vector", "Add-Vector"),
        CLEAN.replace("target = \"標的\"", "target = ['標的']"),
    ];
    for text in spellings {
        assert_eq!(load(&text).unwrap(), load(CLEAN).unwrap());
    }
}

#[test]
fn each_mistake_names_its_line_key_and_fix() {
    let mistakes = [
        ("speed", "sped", "a.toml:14: `emitter.sped`", "did you mean `speed`"),
        ("speed = 10.0\n", "", "a.toml:10: `emitter.speed`", "missing"),
        ("speed = 10.0", "speed = nan", "a.toml:14: `emitter.speed`", "from 0 to"),
        ("speed = 10.0", "speed = [9, 1]", "a.toml:14: `emitter.speed`", "[1, 9]"),
        ("speed = 10.0", "speed = '10'", "a.toml:14: `emitter.speed`", "write a number"),
        ("rate = 10.0", "rate = inf", "a.toml:13: `emitter.rate`", "from 0 to"),
        ("rate = 10.0", "rate = 1e8", "a.toml:10: `emitter`", "set `capacity`"),
        ("width = 0.5", "width = -1", "a.toml:16: `emitter.width`", "from 0.0001 to"),
        ("[1.0, 0.0, 0.0]", "[0, 0, 0]", "a.toml:12: `emitter.direction`", "such as"),
        ("[2.0, 2.0, 2.0]", "[2, 0, 2]", "a.toml:8: `target.sway.period`", "write a number"),
        ("target = \"標的\"", "target = 'boss'", "a.toml:20: `emitter.target`", "標的"),
        ("add-vector", "rotaton", "a.toml:21: `emitter.homing.law`", "`rotation`"),
        ("vector\"", "vector\", turn_rate = 9", "a.toml:21: `emitter.homing.turn_rate`", "add-vector"),
        ("[[emitter]]", "[[target]]\nname = '標的'\n[[emitter]]", "a.toml:11: `target.name`", "its own name"),
        ("[camera]", "version = 2\nwind = 1\n[camera]", "a.toml:1: `version`", "update homing-beams"),
        ("[camera]", "[camera]\nheight = 0", "a.toml:2: `camera.height`", "from 0.001 to"),
        ("[camera]", "[camera]\nfov = 50\nheight = 9", "a.toml:3: `camera.height`", "remove one"),
        ("[camera]", "capacity = 1e9\n[camera]", "a.toml:1: `capacity`", "100000000"),
        ("[camera]", "seed = -1\n[camera]", "a.toml:1: `seed`", "0 to 9223372036854775807"),
        ("rate = 10.0", "seed = 3", "a.toml:13: `emitter.seed`", "above the first table"),
        ("\"add-vector\"", "intercept", "a.toml:21: ", "in quotes"),
        ("radius = 1.0", "radius = ", "a.toml:7: ", "not valid TOML"),
        ("radius = 1.0", "radius =\u{a0}1.0", "a.toml:7: ", "U+00A0"),
        ("radius = 1.0", "\u{3000}radius = 1.0", "a.toml:7: ", "U+3000"),
        ("radius = 1.0", "radius = 1.0 // metres", "a.toml:7: ", "starts with #"),
        ("radius = 1.0", "// it's round\nradius = 1.0", "a.toml:7: ", "starts with #"),
        ("name = \"gun\"", "name = \"gun\" /* ours */", "a.toml:11: ", "starts with #"),
        ("[1.0, 0.0, 0.0]", "[1.0, // x\n0.0, 0.0]", "a.toml:12: ", "starts with #"),
        ("[1.0, 0.0, 0.0]", "[1.0, −2.0, 0.0]", "a.toml:12: ", "U+2212 only looks like a minus"),
        ("radius = 1.0", "radius = [\"Bob's\", −1]", "a.toml:7: ", "U+2212"),
        ("radius = 1.0", "radius = \"Bob's //\"\nvisible = ", "a.toml:8: ", "not valid TOML"),
        ("radius = 1.0", "radius = 1e–2", "a.toml:7: ", "U+2013 only looks like a minus"),
        ("\"gun\"", "“gun”", "a.toml:11: ", "curly quote"),
        ("[camera]", "material.texture = \"C:\\Users\\a.png\"\n[camera]", "a.toml:1: ", "write / in place"),
        ("[camera]", "material.texture = \"art\\glow.png\"\n[camera]", "a.toml:1: ", "write / in place"),
        ("[camera]", "material.texture = \"art\\x.png\"\n[camera]", "a.toml:1: ", "write / in place"),
        ("[camera]", "material.texture = \"art\\beam.png\"\n[camera]", "a.toml:1: ", "write / in place"),
        ("[camera]", "material.texture = 'art\\beam.png'\n[camera]", "a.toml:1: ", "write / in place"),
        ("[camera]", "[camera]\nsway = { amplitude = 1 }", "a.toml:2: `camera.sway.period`", "missing"),
        ("radius = 1.0", "", "a.toml:5: `target.radius`", "`size = [x, y, z]` for a box"),
        ("radius = 1.0", "radius = 1\nsize = [1, 1, 1]", "a.toml:8: `target.size`", "remove one"),
        ("radius = 1.0", "radius = 1\nstart = 2\nstop = 2", "a.toml:9: `target.stop`", "after `start`"),
        ("direction = [1.0, 0.0, 0.0]", "", "a.toml:10: `emitter.direction`", "aim = true"),
        ("rate = 10.0", "collides = 'ground'", "a.toml:13: `emitter.collides`", "add a [ground]"),
        ("rate = 10.0", "collides = ['target']", "a.toml:13: `emitter.collides`", "did you mean `targets`"),
        ("rate = 10.0", "collides = '標的'", "a.toml:13: `emitter.collides`", "its `group`"),
        ("rate = 10.0", "passes = 'target'", "a.toml:13: `emitter.passes`", "did you mean `targets`"),
        ("rate = 10.0", "passes = 'targets'\nbounces_off = 'targets'", "a.toml:13: `emitter.passes`", "one of them"),
        ("rate = 10.0", "speed_limits = [9, 1]", "a.toml:13: `emitter.speed_limits`", "[1, 9]"),
        ("radius = 1.0", "radius = 1\nheight = 1.5", "a.toml:8: `target.height`", "from 2 on"),
        ("radius = 1.0", "size = [1, 1, 1]\nheight = 3", "a.toml:8: `target.height`", "no `size`"),
        ("rate = 10.0", "pattern = 'spiral'", "a.toml:13: `emitter.pattern`", "ring, fan"),
        ("rate = 10.0", "color_over_life = [1, 0, 0]", "a.toml:13: `emitter.color_over_life`", "colours"),
        ("rate = 10.0", "width_over_life = []", "a.toml:13: `emitter.width_over_life`", "1 to 8"),
        (
            "rate = 10.0",
            "burst_spacing = 9\nburst = 99\nburst_interval = 1",
            "a.toml:13: `emitter.burst_spacing`",
            "at once",
        ),
        (
            "rate = 10.0",
            "rate = 1\nburst_spacing = 1e-9\nburst = 99999",
            "a.toml:14: `emitter.burst_spacing`",
            "of its own",
        ),
    ];
    for (from, to, place, fix) in mistakes {
        let message = load(&CLEAN.replace(from, to)).unwrap_err().to_string();
        assert!(message.starts_with(place) && message.contains(fix), "{message}");
    }
}

#[test]
fn too_many_and_too_deep_are_refused() {
    let targets: String = (0..4001).map(|index| format!("[[target]]\nname = '{index}'\nradius = 1\n")).collect();
    assert!(load(&(CLEAN.to_owned() + &targets)).unwrap_err().to_string().contains("the limit is 4000"));
    let groups = |count: u32| (1..count).map(|it| format!("[[target]]\nname = '{it}'\nradius = 1\ngroup = '{it}'\n"));
    assert!(load(&(CLEAN.to_owned() + &String::from_iter(groups(32)))).is_ok());
    assert!(load(&(CLEAN.to_owned() + &String::from_iter(groups(33)))).unwrap_err().to_string().contains("32 groups"));
    for nested in ["[".repeat(500_000), "{a=".repeat(300_000), format!("1\n{}b = 1", "a.".repeat(400_000))] {
        assert!(load(&format!("seed = {nested}")).unwrap_err().to_string().starts_with("a.toml:"));
    }
}

#[test]
fn a_late_delay_and_a_silent_emitter_are_warned_of() {
    let warnings = |from, to: &str| load(&CLEAN.replace(from, to)).unwrap().warnings().collect::<String>();
    let delayed = |delay: f64| warnings("add-vector\"", &format!("intercept\", delay = {delay}"));
    assert_eq!(delayed(1.9), "");
    assert!(delayed(5.0).contains("never steer"));
    assert!(warnings("rate = 10.0", "").contains("no `rate`"));
}

#[test]
fn a_scene_that_is_written_in_full_loads_back_the_same() {
    for text in builtin::names().map(|name| builtin::text(name).unwrap()).into_iter().chain([CLEAN]) {
        let scene = load(text).unwrap();
        assert_eq!(scene.warnings().count(), 0);
        assert_eq!(load(&toml::to_string(&scene).unwrap()).unwrap(), scene);
    }
}

#[test]
fn each_file_of_version_1_opens_whole() {
    fn assert_kept(written: &toml::Value, kept: &toml::Value) {
        match written {
            toml::Value::Table(table) => table.iter().for_each(|(key, value)| assert_kept(value, &kept[key])),
            toml::Value::Array(items) => items.iter().enumerate().for_each(|(at, item)| assert_kept(item, &kept[at])),
            value => assert_eq!(value, kept),
        }
    }
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "toml"));
    let paths = Vec::from_iter(paths);
    assert!(paths.len() >= 5);
    for path in paths {
        let mut scene = super::load(&path, &[]).unwrap();
        scene.textures_mut().for_each(|it| it.path = it.path.file_name().unwrap().into());
        let texts = [std::fs::read_to_string(&path).unwrap(), toml::to_string(&scene).unwrap()];
        let [written, kept] = texts.map(|text| toml::from_str(&text).unwrap());
        assert_kept(&written, &kept);
    }
}

/// Every key that the fullest files have, by its path, such as `emitter.trail.width`, with that file's text.
fn every_key() -> Vec<(String, Description, toml::Table)> {
    fn walk(prefix: &str, table: &mut dyn Value, found: &mut Vec<(String, Description)>) {
        for Field { key, value } in table.fields() {
            let path = format!("{prefix}{}", key.name);
            match value.form() {
                Form::Tables(tables) => tables.into_iter().take(1).for_each(|it| walk(&format!("{path}."), it, found)),
                _ => walk(&format!("{path}."), value, found),
            }
            found.push((path, key));
        }
    }
    let texts = [
        include_str!("../../../tests/formats/version-1.toml"),
        include_str!("../../../tests/formats/version-1-weapons.toml"),
        include_str!("../../../tests/formats/version-1-lessons.toml"),
        include_str!("../../../tests/formats/version-1-custom-law.toml"),
        include_str!("../../../tests/formats/version-1-physics.toml"),
        include_str!("../../../tests/formats/version-1-matter.toml"),
    ];
    let of_file = |text: &str| {
        let (text, mut found) =
            (text.replace("texture = \"white.png\",", "").replace("texture = \"white.png\"", ""), Vec::new());
        walk("", &mut load(&text).unwrap(), &mut found);
        found.into_iter().map(move |(path, key)| (path, key, text.parse().unwrap()))
    };
    texts.into_iter().flat_map(of_file).collect()
}

#[test]
fn every_key_refuses_a_wrong_value_by_name() {
    let keys = every_key();
    assert!(keys.len() > 150);
    for (path, key, file) in keys {
        let past = key.limit.end() * 2.0 + 1.0;
        for wrong in ["1979-05-27".to_owned(), "nan".to_owned(), format!("{past:e}"), format!("[{past:e}, 1, 1]")] {
            let mut file = toml::Value::Table(file.clone());
            let table =
                path.split('.').rev().skip(1).collect::<Vec<_>>().into_iter().rfold(&mut file, |table, name| {
                    let inner = table.as_table_mut().unwrap().entry(name).or_insert(toml::Table::new().into());
                    if inner.is_array() { &mut inner[0] } else { inner }
                });
            table.as_table_mut().unwrap().extend(format!("{} = {wrong}", key.name).parse::<toml::Table>().unwrap());
            let message = load(&toml::to_string(&file).unwrap()).expect_err(&path).to_string();
            assert!(message.contains(&format!("`{path}`")), "{path} = {wrong}: {message}");
        }
    }
}

#[test]
fn every_key_is_in_the_docs_with_its_unit() {
    let docs = include_str!("../../../docs/scenes.md");
    for (path, Description { name, unit, .. }, _) in every_key() {
        let forms = [format!("`{name}`"), format!(".{name}`"), format!("[{name}]")];
        let mut rows =
            docs.lines().filter(|line| line.starts_with(['|', '#']) && forms.iter().any(|it| line.contains(it)));
        assert!(
            rows.any(|row| unit.is_empty() || unit == "tables" || row.contains(&format!("| {unit} |"))),
            "{path}, in {unit}"
        );
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_makes_the_loader_panic(
        edits in prop::collection::vec((0..CLEAN.len(), 0..9_usize, r#"[\[\]{}"'=.,#\n\\e0-9-]{0,6}|\PC{0,4}|nan|1e400"#), 1..4),
    ) {
        let mut text: Vec<char> = CLEAN.chars().collect();
        for (start, length, new) in edits {
            text.splice(start.min(text.len())..(start + length).min(text.len()), new.chars());
        }
        match load(&String::from_iter(text)) {
            Ok(scene) => prop_assert_eq!(load(&toml::to_string(&scene).unwrap()).unwrap(), scene),
            Err(error) => prop_assert!(error.to_string().starts_with("a.toml:")),
        }
    }
}
