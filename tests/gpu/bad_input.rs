//! Wrong calls, wrong files and missing parts. The loader's messages are tested in `src/app/scene`.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::support::*;

#[test]
fn a_wrong_call_has_status_2() {
    let calls = [
        "render --out a.jpg",
        "render --out a.gif",
        "render --out a.png --size 0x10",
        "render --out a.png --size 100000x100000",
        "render --out a.png --time nan",
        "render --out a.png --technique round",
        "simulate --time -1",
        "bench --frames 0",
        "fly",
    ];
    let folder = Folder::new();
    calls.iter().for_each(|call| assert_mentions(&folder.refuse(2, call), &["error:"]));
    assert!(folder.files().is_empty());
}

#[test]
fn a_wrong_scene_names_the_file_line_key_and_fix() {
    let folder = Folder::with(&format!("{CAMERA}fvo = 50\n"));
    assert_mentions(&folder.refuse(1, "simulate scene.toml"), &["scene.toml:4", "camera.fvo", "fov"]);
    assert_mentions(&folder.refuse(1, "simulate lockon"), &["did you mean `lock-on`"]);
    assert_mentions(&folder.refuse(1, "simulate --time 1e7"), &["limit"]);
    folder.write("scene.toml", "#".repeat(2 << 20));
    assert_mentions(&folder.refuse(1, "simulate scene.toml"), &["1 MiB"]);
}

#[test]
fn a_missing_broken_or_huge_texture_is_explained() {
    let folder = Folder::with(&format!("{CAMERA}[material]\ntexture = 't.png'\n"));
    let refused = |fix| {
        assert_mentions(&folder.refuse(1, "render scene.toml --out a.png"), &["scene.toml:5", "material.texture", fix])
    };
    refused("relative to the scene file");
    folder.write("t.png", "GIF89a");
    refused("as a PNG");
    image::GrayImage::new(9000, 1).save(folder.path("t.png")).unwrap();
    refused("scale it down");
}

#[test]
fn an_unwritable_output_is_found_before_the_gpu_is_opened() {
    let folder = Folder::with(CAMERA);
    for call in ["render --out no/a.png", "simulate --hits no/a.csv", "bench --trace no/a.json", "run --csv no/a.csv"] {
        assert_mentions(&folder.refuse(1, &format!("{call} --gpu absent")), &["cannot write no/a."]);
    }
    assert_mentions(&folder.refuse(1, "simulate scene.toml --json scene.toml"), &["is the scene"]);
    assert_mentions(&folder.refuse(1, "simulate --beams a.csv --hits a.csv"), &["a file of its own"]);
}

#[test]
fn a_write_that_fails_or_dies_halfway_leaves_the_earlier_file() {
    const SIGXFSZ: i32 = 25;
    let folder = Folder::with(&format!("{CAMERA}{}", emitter("e", "burst = 50000")));
    folder.write("a.json", "earlier");
    // lavapipe keeps its memory in a file, so the limit on file sizes has to come after the GPU's
    // work. The list of beams is written first, and holds the program up by filling its pipe.
    let run_out_of_room = |trap: &str| {
        let script = format!("{trap} exec \"$0\" simulate scene.toml --time 0.1 --beams /dev/stdout --json a.json");
        let mut bash = Command::new("bash");
        bash.args(["-c", &script, &program()]).current_dir(folder.path("")).env("MESA_SHADER_CACHE_DISABLE", "true");
        let mut running = bash.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        if running.stdout.as_mut().unwrap().read_exact(&mut [0]).is_ok() {
            succeed(Command::new("prlimit").args(["--fsize=20", "--core=0", &format!("--pid={}", running.id())]));
        }
        let output = running.wait_with_output().unwrap();
        assert_eq!(folder.read("a.json"), "earlier");
        (output.status, String::from_utf8(output.stderr).unwrap())
    };

    // With the signal ignored, the write returns an error.
    let (status, message) = run_out_of_room("trap '' XFSZ;");
    assert_mentions(&message, &["cannot write a.json", "too large"]);
    assert_eq!(status.code(), Some(1));
    assert_eq!(folder.files(), ["a.json", "scene.toml"]);
    assert_eq!(run_out_of_room("").0.signal(), Some(SIGXFSZ));
}

#[test]
fn names_stay_text() {
    let names = ["=1+1", "a, \"b\"", "追尾弾", "007"];
    let scene = names.iter().fold(CAMERA.to_owned(), |scene, name| scene + &emitter(name, "burst = 1"));
    let outcome = simulate(&scene, "--time 0.1");
    let cells: Vec<&str> = outcome.beams.iter().map(|beam| beam.0["emitter"].as_str()).collect();
    assert_eq!(cells, ["'=1+1", names[1], names[2], names[3]]);
    let json = outcome.folder.json("counts.json");
    assert!((0..4).all(|index| json["emitters"][index]["name"] == names[index]));
}

#[test]
fn what_the_machine_lacks_is_explained() {
    let folder = Folder::new();
    assert_mentions(&folder.run("devices"), &["0: ", "queue family 0"]);
    assert_mentions(&folder.refuse(1, "simulate --gpu absent"), &["--gpu absent", "0: "]);
    assert_mentions(&folder.refuse(1, "run"), &["display", "render --out"]);
    let without_layers = Folder::new().with_variable("VK_LOADER_LAYERS_DISABLE", "*RENDERDOC*");
    for command in ["render --out a.png --capture", "run --capture-frame 3"] {
        assert_mentions(&without_layers.refuse(1, command), &["RenderDoc was not found"]);
    }

    let no_driver = folder.path("none.json");
    let message =
        fail(1, folder.command("simulate").env("VK_DRIVER_FILES", &no_driver).env("VK_ICD_FILENAMES", &no_driver));
    assert_mentions(&message, &["install your GPU's Vulkan driver"]);
    // A library that cannot be loaded stands in for a missing one.
    folder.write("libvulkan.so.1", "");
    assert_mentions(
        &fail(1, folder.command("simulate").env("LD_LIBRARY_PATH", folder.path(""))),
        &["no Vulkan loader"],
    );
}
