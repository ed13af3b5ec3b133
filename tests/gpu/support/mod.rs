//! What the tests share: a folder to run the program in, and ways to read what it writes.

mod desktop;
mod picture;
mod scenes;
#[path = "../../two-queues/mod.rs"]
pub mod two_queues;

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

pub use desktop::*;
pub use glam::{DVec3, dvec3};
pub use picture::*;
pub use scenes::*;
pub use two_queues::Hold;

use crate::places::scratch;
pub use crate::places::{built, root};

pub fn program() -> String {
    built("homing-beams")
}

/// A scratch folder. A failing test keeps it, with its scenes and pictures.
pub struct Folder {
    dir: tempfile::TempDir,
    environment: Vec<(&'static str, OsString)>,
}

impl Drop for Folder {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.dir.disable_cleanup(true);
            eprintln!("the test's files are in {}", self.dir.path().display());
        }
    }
}

impl Folder {
    pub fn new() -> Self {
        // All runs of the program share one pipeline cache.
        let environment = vec![("XDG_CACHE_HOME", (scratch() + "/cache").into())];
        Self { dir: tempfile::tempdir_in(scratch()).unwrap(), environment }
    }

    /// With the scene in `scene.toml`.
    pub fn with(scene: &str) -> Self {
        let folder = Self::new();
        folder.write("scene.toml", scene);
        folder
    }

    /// From here on the program finds a compute queue, whatever the machine has.
    pub fn on_two_queues(mut self, hold: Hold) -> Self {
        self.environment.extend(two_queues::environment(hold));
        assert_mentions(&self.run("devices"), &["simulates on queue"]);
        self
    }

    pub fn with_variable(mut self, name: &'static str, value: &str) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn csv(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(|row| Row(row.unwrap())).collect()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// With `--validate`, a validation error or a leak makes the status 1.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(program());
        command.current_dir(self.path("")).args(arguments.split_whitespace()).arg("--validate");
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").envs(self.environment.clone());
        command
    }

    /// Returns the standard output.
    pub fn run(&self, arguments: &str) -> String {
        succeed(&mut self.command(arguments))
    }

    /// Returns the standard error of a run that succeeds.
    pub fn warnings(&self, arguments: &str) -> String {
        fail(0, &mut self.command(arguments))
    }

    /// Returns the message.
    pub fn refuse(&self, status: i32, arguments: &str) -> String {
        fail(status, &mut self.command(arguments))
    }

    /// Compiles one of the project's shaders, with an edit, into `spv/`.
    pub fn edit_shader(&self, path: &str, from: &str, to: &str) {
        let path = PathBuf::from(root()).join("shaders").join(path);
        let source = fs::read_to_string(&path).unwrap();
        assert!(source.contains(from));
        let mut options = shaderc::CompileOptions::new().unwrap();
        options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_2 as u32);
        options.set_include_callback(|name, _, includer, _| {
            let path = PathBuf::from(includer).with_file_name(name);
            let content = fs::read_to_string(&path).unwrap();
            Ok(shaderc::ResolvedInclude { resolved_name: path.display().to_string(), content })
        });
        let is_compute = path.extension().unwrap() == "comp";
        let kind = if is_compute { shaderc::ShaderKind::Compute } else { shaderc::ShaderKind::Fragment };
        let compiler = shaderc::Compiler::new().unwrap();
        let edited = source.replace(from, to);
        let spirv = compiler.compile_into_spirv(&edited, kind, path.to_str().unwrap(), "main", Some(&options));
        fs::create_dir_all(self.path("spv")).unwrap();
        self.write(&format!("spv/{}.spv", path.file_name().unwrap().display()), spirv.unwrap().as_binary_u8());
    }
}

pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let stdout = String::from_utf8(stdout).unwrap();
    assert!(status.success(), "{command:?}: {status}\n{stdout}{}", String::from_utf8_lossy(&stderr));
    stdout
}

pub fn fail(status: i32, command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    message
}

#[derive(Debug)]
pub struct Row(pub HashMap<String, String>);

impl Row {
    pub fn number(&self, column: &str) -> f64 {
        let number: f64 = self.0[column].parse().unwrap();
        assert!(number.is_finite(), "{self:?}");
        number
    }

    pub fn position(&self) -> DVec3 {
        ["x", "y", "z"].map(|column| self.number(column)).into()
    }

    pub fn velocity(&self) -> DVec3 {
        ["vx", "vy", "vz"].map(|column| self.number(column)).into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
pub struct Counts {
    pub fired: usize,
    pub alive: usize,
    pub hit: usize,
    pub expired: usize,
    pub dropped: usize,
}

pub struct Outcome {
    pub counts: Vec<Counts>,
    pub beams: Vec<Row>,
    pub hits: Vec<Row>,
    pub folder: Folder,
}

pub fn simulate(scene: &str, options: &str) -> Outcome {
    simulate_in(Folder::with(scene), options)
}

/// Also checks what holds for any scene: every value is finite, and no beam is lost.
pub fn simulate_in(folder: Folder, options: &str) -> Outcome {
    folder.run(&format!("simulate scene.toml --beams beams.csv --hits hits.csv --json counts.json {options}"));
    let counts: Vec<Counts> = serde_json::from_value(folder.json("counts.json")["emitters"].take()).unwrap();
    let (beams, hits) = (folder.csv("beams.csv"), folder.csv("hits.csv"));

    assert!(counts.iter().all(|it| it.fired == it.alive + it.hit + it.expired + it.dropped), "{counts:?}");
    assert_eq!(beams.len(), counts.iter().map(|it| it.alive).sum::<usize>());
    assert_eq!(hits.len(), counts.iter().map(|it| it.hit).sum::<usize>());
    assert!(beams.iter().all(|beam| beam.position().is_finite() && beam.velocity().is_finite()));
    assert!(hits.iter().all(|hit| hit.position().is_finite()));
    assert!(hits.is_sorted_by(|a, b| a.number("time") <= b.number("time")));
    let names: std::collections::HashSet<_> =
        beams.iter().chain(&hits).map(|it| (&it.0["emitter"], &it.0["id"])).collect();
    assert_eq!(names.len(), beams.len() + hits.len(), "a beam is listed twice");
    Outcome { counts, beams, hits, folder }
}

#[track_caller]
pub fn assert_near(got: f64, wanted: f64, share: f64) {
    assert!((got - wanted).abs() <= share * wanted.abs(), "{got} is not within {share} of {wanted}");
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} are not all in:\n{text}");
}
