//! Editing a scene, and saving it into the text that it came from.

use std::path::Path;

use glam::dvec3;
use homing_beams::Law;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::form::{Field, Form, Value, fields_of};
use super::{Bloom, Fog, FogMode, Homing, Scene, builtin, edit, parse, save};

const TYPED: &str = r#"# My scene
seed = 7 # lucky

[[emitter]] # the only one
name = 'gun #1'
# fast
speed = 1e1
lifetime = 2
rate = 10
width   = 0.5 # thin
length = 2
direction = [
    1, # east
    0,
    0,
]
color = [1, 2, 3]
# a short one
trail = { duration = 0.2 } # for now
target = "t"
homing = { law = "Acceleration" }

[camera]
position = [0, 0, 9]
look_at = [0, 0, 0]

[target]
name = "t"
radius = 1
# the end
"#;

fn load(text: &str) -> Scene {
    parse(text, Path::new("a.toml")).unwrap()
}

fn checked(scene: &Scene, change: impl FnOnce(&mut Scene)) -> Result<Scene, String> {
    let mut draft = scene.clone();
    change(&mut draft);
    edit::check(&draft, scene, &mut Default::default(), Path::new("a.toml"))
}

fn saved(text: &str, change: impl FnOnce(&mut Scene)) -> String {
    let scene = checked(&load(text), change).unwrap();
    let text = save::rewrite(text, &scene, Path::new("b.toml")).unwrap();
    assert_eq!(load(&text), scene, "{text}");
    text
}

#[test]
fn saving_changes_only_what_was_edited() {
    assert_eq!(saved(TYPED, |_| {}), TYPED);
    let change = |scene: &mut Scene| {
        let emitter = &mut scene.emitters[0];
        (emitter.width, emitter.color.y, emitter.direction) = (0.75, 5.0, Some(dvec3(2.0, 0.0, 0.0)));
        emitter.trail.as_mut().unwrap().core = 3.0;
        scene.targets[0].visible = false;
    };
    let wanted = TYPED
        .replace("0.5 # thin", "0.75 # thin")
        .replace("[1, 2, 3]", "[1, 5.0, 3]")
        .replace("1, # east", "2.0, # east")
        .replace("0.2 }", "0.2, core = 3.0 }")
        .replace("radius = 1\n", "radius = 1\nvisible = false\n");
    assert_eq!(saved(TYPED, change), wanted);
    assert_eq!(
        saved(&format!("\u{feff}{}", TYPED.replace('\n', "\r\n")), change),
        format!("\u{feff}{}", wanted.replace('\n', "\r\n"))
    );
}

#[test]
fn a_key_that_goes_leaves_its_comments() {
    let wanted = TYPED.replace("\ntrail = ", "\n# trail = ");
    assert_eq!(saved(TYPED, |scene| scene.emitters[0].trail = None), wanted);
}

#[test]
fn a_new_table_has_only_the_keys_that_it_needs() {
    assert!(saved(TYPED, |scene| scene.material.focus = 9.0).contains("\n[material]\nfocus = 9.0\n#"));
    assert!(saved(TYPED, |scene| scene.bloom = Some(Bloom::default())).contains("\n[bloom]\n"));
}

#[test]
fn a_cap_is_saved_though_the_old_law_had_it_by_default() {
    let capped = Homing::new(Law::Intercept { arrival: 0.9, max_acceleration: 100.0 });
    assert!(saved(TYPED, |scene| scene.emitters[0].homing = Some(capped)).contains("max_acceleration = 100.0"));
}

#[test]
fn an_edit_takes_along_what_must_change_with_it() {
    let scene = load(TYPED);
    assert_eq!(checked(&scene, |it| it.targets[0].name = "boss".into()).unwrap().emitters[0].targets, ["boss"]);
    let boxed = checked(&scene, |it| it.targets[0].radius = None).unwrap();
    assert_eq!(boxed.targets[0].size, Some(dvec3(2.0, 2.0, 2.0)));
    assert_eq!(checked(&boxed, |it| it.targets[0].radius = Some(5.0)).unwrap(), scene);
    assert_eq!(checked(&scene, |it| it.camera.height = Some(1.0)).unwrap().camera.fov, None);
    assert!(checked(&scene, |it| it.fog = Some(Fog::default())).is_ok());
    assert_eq!(edit::changed_keys(&scene, &boxed), ["target.radius", "target.size"]);
}

#[test]
fn keys_that_rule_each_other_out_get_their_values_back() {
    let text = TYPED.replace("radius = 1", "size = [1, 2, 3]").replace("[camera]", "[camera]\nfov = 35");
    let scene = load(&(text + "[fog]\nmode = 'linear'\nstart = 10\nend = 60"));
    let (mut draft, mut displaced) = (scene.clone(), edit::Displaced::default());
    (draft.targets[0].size, draft.camera.fov, draft.fog.as_mut().unwrap().mode) = (None, None, FogMode::Exponential);
    let other = edit::check(&draft, &scene, &mut displaced, Path::new("")).unwrap();
    draft = other.clone();
    (draft.targets[0].radius, draft.camera.height, draft.fog.as_mut().unwrap().mode) = (None, None, FogMode::Linear);
    assert_eq!(edit::check(&draft, &other, &mut displaced, Path::new("")).unwrap(), scene);
}

#[test]
fn edits_are_made_again_on_a_file_that_has_changed() {
    let ours = |text: &str| {
        text.replace("0.5 # thin", "3").replace("trail = ", "impact = ").replace("Acceleration", "rotation")
    };
    let first = "[[emitter]]\nname = 'new'\ndirection = [1, 0, 0]\nspeed = 1\nlifetime = 1\nwidth = 1\nlength = 1\ncolor = [1, 1, 1]\n";
    let theirs = TYPED.replace("rate = 10", "rate = 20").replace("[[emitter]]", &format!("{first}[[emitter]]"));
    let redone = edit::redo(&load(TYPED), &load(&ours(TYPED)), &load(&theirs), Path::new(""));
    assert_eq!(redone.unwrap(), load(&ours(&theirs)));
}

#[test]
fn two_targets_that_are_renamed_together_keep_their_emitters() {
    let scene = load(&(TYPED.replace("[target]", "[[target]]") + "[[target]]\nname = 'u'\nradius = 1"));
    let renamed = checked(&scene, |it| (it.targets[0].name, it.targets[1].name) = ("u".into(), "v".into()));
    assert_eq!(renamed.unwrap().emitters[0].targets, ["u"]);
}

#[test]
fn a_texture_keeps_its_path_unless_the_file_moves() {
    let folder = tempfile::tempdir().unwrap();
    let [beside, above] = ["scenes/a.toml", "a.toml"].map(|name| folder.path().join(name));
    std::fs::create_dir(folder.path().join("scenes")).unwrap();
    image::RgbaImage::new(1, 1).save(folder.path().join("t.png")).unwrap();
    let text = format!("material.texture = \"../t.png\"\n{TYPED}");
    let scene = parse(&text, &beside).unwrap();
    assert_eq!(save::rewrite(&text, &scene, &beside).unwrap(), text);
    assert_eq!(save::rewrite(&text, &scene, &above).unwrap(), text.replace("../", ""));
    assert_eq!(save::rewrite(&text.replace("../", ""), &scene, &beside).unwrap(), text);
}

#[test]
fn an_edit_that_breaks_a_rule_is_refused_as_a_file_would_be() {
    let scene = load(TYPED);
    assert!(checked(&scene, |it| it.emitters[0].targets.clear()).unwrap_err().contains("nothing to home on"));
    assert!(checked(&scene, |it| it.emitters[0].rate = 1e8).unwrap_err().contains("set `capacity`"));
    assert!(
        checked(&scene, |it| it.material.texture = Some(Default::default()))
            .unwrap_err()
            .contains("`material.texture`")
    );
}

/// Walks down from `fields` as the dice say, and changes what it finds there.
fn change_something(mut fields: Vec<Field>, dice: &[usize]) {
    let [die, dice @ ..] = dice else { return };
    let Field { key, value } = fields.swap_remove(die % fields.len());
    let mut form = value.form();
    if let Form::Optional(optional) = form {
        if die % 7 < 3 || optional.given().is_none() {
            return optional.switch(&mut None, &key);
        }
        form = optional.given().unwrap().form();
    }
    match form {
        Form::Numbers(numbers) => numbers[die / 100 % numbers.len()] = 0.25,
        Form::Span(span) => span.max += 0.5,
        Form::Count(count) => *count += 1,
        Form::Flag(flag) => *flag ^= true,
        Form::Text(text) => *text += " \"#標\\",
        Form::Names(names) => names.extend(names.first().cloned()),
        Form::Curve(points) => points.push(0.5),
        Form::Choice(choice) => choice.choose(choice.words()[die / 100 % choice.words().len()].0),
        Form::Homing(law, _) if die % 2 == 0 => *law = Law::ALL[die / 100 % Law::ALL.len()],
        Form::Homing(law, rest) => change_something(fields_of(law).chain(rest).collect(), dice),
        Form::Table(fields) => change_something(fields, dice),
        Form::Tables(tables) => tables.into_iter().take(1).for_each(|table| change_something(table.fields(), dice)),
        _ => {}
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edits_load_back_and_lose_no_comment(which in 0..5_usize, edits in any::<[[u16; 4]; 12]>()) {
        let in_braces = "# top\ncamera.position = [0, 0, 9] # eye\ncamera.look_at = [0, 0, 0]\nsky = {} # dark\n\
            target = [\n  # first\n  { name = 't', radius = 1 }, # ball\n]\n[[emitter]]\nname = 'e'\naim = true\ntarget = 't'\n\
            speed = [1, # slow\n 2]\nlifetime = 1\nwidth = 1\nlength = 1\ncolor = [1, 1, 1]\nsway.period = 2 # dotted\n\
            # steering\n[emitter.homing] # header\nlaw = 'rotation' # turns\nturn_rate = 9 # slowly\n";
        let text = [TYPED, in_braces, in_braces, builtin::text("walls").unwrap(), builtin::text("compare").unwrap()][which];
        let mut scene = load(text);
        for (nth, dice) in edits.into_iter().enumerate() {
            let dice = dice.map(usize::from);
            let change = |it: &mut Scene| change_something(if nth % 2 == 0 { it.fields() } else { it.emitters[0].fields() }, &dice);
            scene = checked(&scene, change).unwrap_or(scene);
        }
        let written = save::rewrite(text, &scene, Path::new("b.toml")).unwrap();
        prop_assert_eq!(load(&written), scene);
        for (_, comment) in text.lines().filter_map(|line| line.split_once("# ")) {
            prop_assert!(written.contains(&format!("# {comment}")), "{comment} is not in {written}");
        }
    }
}
