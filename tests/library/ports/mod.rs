//! The HLSL and WGSL ports of shaders/lib give what the GLSL gives, for every function in it.

mod calls;
mod inputs;

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Gpu, Language, dispatch, root, run_port_script};
use calls::{Calls, GROUP_SIZE};

const PORTS: [Language; 2] = [Language::Hlsl, Language::Wgsl];
const ROWS: usize = 2048;

/// Of the result's size, or of 1 if that is more. A compiler may fuse or reorder arithmetic.
const TOLERANCE: f32 = 1e-4;

fn files() -> BTreeSet<String> {
    let paths = fs::read_dir(format!("{}/shaders/lib", root())).unwrap().map(|it| it.unwrap().path());
    paths.map(|it| it.file_stem().unwrap().to_string_lossy().into_owned()).collect()
}

/// One file's calls, their inputs, and what the GLSL makes of them.
struct Trial {
    calls: Calls,
    inputs: Vec<f32>,
    wanted: Vec<f32>,
}

impl Trial {
    fn new(gpu: &Gpu, file: &str) -> Self {
        let glsl = Language::Glsl.read(file);
        let calls = Calls::to_every_function(&glsl);
        let inputs = inputs::table(&calls.columns, ROWS);
        let mut trial = Self { calls, inputs, wanted: Vec::new() };
        trial.wanted = trial.run(gpu, Language::Glsl, &glsl);
        trial
    }

    fn run(&self, gpu: &Gpu, language: Language, library: &str) -> Vec<f32> {
        let spirv = language.compile(&self.calls.shader(language, library));
        dispatch(gpu, &spirv, (ROWS / GROUP_SIZE) as u32, &self.inputs)
    }

    /// The functions whose results differ. Outside its domain, where the GLSL gives no number, a port is free.
    fn differences(&self, gpu: &Gpu, language: Language, library: &str) -> Vec<&str> {
        let (got, width) = (self.run(gpu, language, library), self.calls.columns.len());
        let calls = self.calls.list.iter().filter(|call| {
            got.chunks(width).zip(self.wanted.chunks(width)).any(|(got, wanted)| {
                let pairs = || got[call.results.clone()].iter().zip(&wanted[call.results.clone()]);
                let agree = pairs().all(|(got, wanted)| (got - wanted).abs() <= TOLERANCE * wanted.abs().max(1.0));
                let differs = !agree && pairs().all(|(_, wanted)| wanted.is_finite());
                if differs {
                    let (inputs, pairs) = (&got[call.inputs.clone()], pairs().collect::<Vec<_>>());
                    println!("{language:?} {}{inputs:?} gives, beside the GLSL's: {pairs:?}", call.name);
                }
                differs
            })
        });
        calls.map(|call| call.name.as_str()).collect()
    }

    /// The functions that the inputs do not put to work: mostly undefined, or always the same.
    fn idle(&self) -> Vec<&str> {
        let calls = self.calls.list.iter().filter(|call| {
            let rows = self.wanted.chunks(self.calls.columns.len()).map(|row| &row[call.results.clone()]);
            let defined: Vec<_> = rows.filter(|row| row.iter().all(|it| it.is_finite())).collect();
            defined.len() < ROWS * 3 / 4 || defined.iter().all(|row| row == &defined[0])
        });
        calls.map(|call| call.name.as_str()).collect()
    }
}

#[test]
fn the_ports_are_up_to_date() {
    run_port_script(&["--check"]);
}

/// Each file is compiled by itself, so this also holds that it depends on nothing.
#[test]
fn every_function_of_each_port_gives_what_the_glsl_gives() {
    let gpu = Gpu::with_one_queue();
    for file in files() {
        let (trial, wgsl) = (Trial::new(&gpu, &file), Language::Wgsl.read(&file));
        let defined: Vec<_> = wgsl.lines().filter_map(|line| line.strip_prefix("fn ")?.split('(').next()).collect();
        let called: Vec<_> = trial.calls.list.iter().map(|call| &call.name).collect();
        assert_eq!(called, defined, "a function of {file} has no case");
        assert_eq!(trial.idle(), [""; 0], "these need inputs that suit them");
        for language in PORTS {
            assert_eq!(trial.differences(&gpu, language, &language.read(&file)), [""; 0], "in {language:?}");
        }
    }
}

#[test]
fn a_mistake_in_a_port_is_found() {
    // A factor that is 1% off, and two branches that only edge cases take.
    let mistakes = [
        ("thin", "5.0 / 14.0", "5.05 / 14.0", "thin_beam"),
        ("classic", "dot(U, U) < 1e-10", "dot(U, U) < 0.0", "classic_quad"),
        ("homing", "abs(heading.y) < 0.9", "abs(heading.y) > 0.9", "steer_rotation"),
    ];
    let gpu = Gpu::with_one_queue();
    for (file, right, wrong, function) in mistakes {
        let trial = Trial::new(&gpu, file);
        for language in PORTS {
            let found = trial.differences(&gpu, language, &language.read(file).replace(right, wrong));
            assert!(found.contains(&function), "{wrong} went unseen in {language:?}");
        }
    }
}

#[test]
fn the_files_compile_together() {
    let all = |language: Language| files().iter().map(|file| language.read(file)).collect::<String>();
    let calls = Calls::to_every_function(&all(Language::Glsl));
    for language in [Language::Glsl, Language::Hlsl, Language::Wgsl] {
        language.compile(&calls.shader(language, &all(language)));
    }
}
