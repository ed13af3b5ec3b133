//! `--shaders` on a folder of GLSL.

use std::fs;
use std::process::Command;

use crate::page::with_shaders;
use crate::support::*;

const BEAM: Beam = Beam { centre: dvec3(0.0, 0.0, -8.0), axis: DVec3::X, width: 1.0, length: 4.0 };
const RENDER: &str = "render scene.toml --size 64x36 --out a.png --shaders";

#[test]
fn glsl_is_compiled_however_an_editor_saves_it_and_spirv_beside_it_wins() {
    let folder = with_shaders(Folder::with(&BEAM.scene("exact")));
    let white = folder.render("white.exr", "");
    let as_on_windows = |text: String| format!("\u{feff}{text}// 赤い光線\n").replace('\n', "\r\n");
    let stage = folder.read("shaders/draw/exact.frag").replace("#include \"", "#include \"../shaders/draw/");
    let stage = stage.replace("light_of(glow, seen.whole, share)", "vec4(3, 0, 0, 0) * seen.glow");
    fs::create_dir(folder.path("spv")).unwrap();
    folder.write("spv/exact.frag", as_on_windows(stage));
    folder.write("shaders/common/view.glsl", as_on_windows(folder.read("shaders/common/view.glsl")));
    folder.write("spv/notes.frag", "This is not named like any shader.");
    folder.render("red.exr", "--shaders spv").assert_matches(&white.map(|it| it * dvec3(3.0, 0.0, 0.0)), 1e-3);

    folder.edit_shader("draw/exact.frag", "light_of(glow, seen.whole, share)", "vec4(0, 0, seen.glow, 0)");
    folder.render("blue.exr", "--shaders spv").assert_matches(&white.map(|it| it * DVec3::Z), 1e-3);
}

#[test]
fn an_edit_shows_in_a_crowd_and_the_tiles_stay_while_there_is_none() {
    let keys = "position = [0, 0, -60]; burst = 6000; radius = 25; speed = 0.1; width = 0.3; length = 0.9";
    let folder = with_shaders(Folder::with(&format!("{CAMERA}{}", emitter("e", keys))));
    let has_tiles = || {
        folder.run("bench scene.toml --time 0 --frames 1 --size 64x36 --shaders shaders --json a.json");
        folder.json("a.json")["each_pass"]["shade tiles"].is_object()
    };
    let edit = |path: &str, from: &str, to: &str| folder.write(path, folder.read(path).replace(from, to));
    let quads = folder.render("quads.exr", "--small-beams quads");

    edit("shaders/draw/exact.frag", "\n", "\r\n");
    edit("shaders/post/tone_map.frag", "void main", "// An edit.\nvoid main");
    assert!(has_tiles());
    // Only shaders for quads include this part of the file.
    edit("shaders/lib/exact.glsl", "ExactLight exact_light(", "ExactLight unedited_light(");
    folder.write(
        "shaders/lib/exact.glsl",
        folder.read("shaders/lib/exact.glsl")
            + "\n#define exact_light(a, b, c, d, e, f) unedited_light(a, b, c, d, 1.0, f)\n",
    );
    assert!(!has_tiles());
    assert!(quads.total() > 10.0 && folder.render("a.exr", "--shaders shaders").total() == 0.0);
}

#[test]
fn what_cannot_be_compiled_is_explained() {
    let folder = Folder::with(&BEAM.scene("exact"));
    fs::create_dir(folder.path("my")).unwrap();
    assert_mentions(&folder.warnings(&format!("{RENDER} my")), &["my holds no shader"]);

    folder.write("my/fly.comp", "#version 450\n#include \"part.glsl\"\nvoid main() {}\n");
    assert_mentions(&folder.refuse(1, "simulate scene.toml --shaders my"), &["my/fly.comp:2", "part.glsl"]);
    for (part, message) in
        [("\nfloat x = y;\n", "my/part.glsl:2"), ("#include \"../my/part.glsl\"\n", "includes itself")]
    {
        folder.write("my/part.glsl", part);
        assert_mentions(&folder.refuse(1, "simulate scene.toml --shaders my"), &["cannot use my/fly.comp", message]);
    }

    folder.write("my/part.glsl", "");
    let message = folder.with_variable("PATH", "/nowhere").refuse(1, "simulate scene.toml --shaders my");
    assert_mentions(&message, &["cannot start glslc", "Vulkan SDK"]);
}

#[test]
fn debug_information_passes_validation_unless_the_gpu_lacks_its_extension() {
    let folder = Folder::with(&BEAM.scene("exact"));
    let mut compile = Command::new("glslangValidator");
    compile.args("-V -gVS --target-env vulkan1.2 -o fullscreen.vert.spv".split(' ')).current_dir(folder.path(""));
    succeed(compile.arg(format!("{}/shaders/post/fullscreen.vert", root())));

    let output = folder.command(&format!("{RENDER} .")).output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert_mentions(&log, &["loaded ./fullscreen.vert.spv"]);
    assert_eq!(output.status.success(), !log.contains("lacks VK_KHR_shader_non_semantic_info"), "{log}");
}
