//! The shader library in each of its languages, and the way from each to SPIR-V.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

pub use crate::places::{root, scratch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Glsl,
    Hlsl,
    Wgsl,
}

impl Language {
    /// One of the library's files, such as `exact`.
    pub fn read(self, name: &str) -> String {
        let extension = format!("{self:?}").to_lowercase();
        let folder = if self == Self::Glsl { "lib" } else { &extension };
        let path = format!("{}/shaders/{folder}/{name}.{extension}", root());
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// GLSL and HLSL must be compute shaders. WGSL names its own stages.
    pub fn compile(self, source: &str) -> Vec<u32> {
        if self == Self::Wgsl {
            return compile_wgsl(source);
        }
        let mut options = shaderc::CompileOptions::new().unwrap();
        options.set_warnings_as_errors();
        if self == Self::Hlsl {
            options.set_source_language(shaderc::SourceLanguage::HLSL);
        }
        let (compiler, kind) = (shaderc::Compiler::new().unwrap(), shaderc::ShaderKind::Compute);
        let spirv = compiler.compile_into_spirv(source, kind, "test", "main", Some(&options));
        spirv.unwrap_or_else(|error| panic!("{self:?}: {error}")).as_binary().to_vec()
    }
}

fn compile_wgsl(source: &str) -> Vec<u32> {
    let name = std::thread::current().name().unwrap().replace(':', "-");
    let [wgsl, spirv] = ["wgsl", "spv"].map(|it| format!("{}/{name}.{it}", scratch()));
    fs::write(&wgsl, source).unwrap();
    run_port_script(&["naga", "--keep-coordinate-space", &wgsl, &spirv]);
    ash::util::read_spv(&mut Cursor::new(fs::read(spirv).unwrap())).unwrap()
}

/// It must succeed.
pub fn run_port_script(arguments: &[&str]) {
    // Its first run builds naga, and one build is enough.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let output = Command::new(Path::new(&root()).join("scripts/port")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
