//! Compiles every stage under `shaders/` to SPIR-V, and writes the table that embeds them.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let compiler = Compiler::new()?;
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_warnings_as_errors();
    // The source is embedded, and optimising is left to the driver, so that RenderDoc shows and
    // steps through what was written. Keep it to ASCII: older versions of glslang garble the rest.
    options.set_generate_debug_info();
    options.set_include_callback(|name, _, includer, _| include(name, includer));

    // Cargo watches all that is inside a folder, so this covers the includes too.
    println!("cargo::rerun-if-changed=shaders");
    let mut table = String::new();
    for path in files_under(Path::new("shaders"))? {
        let kind = match path.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => ShaderKind::Vertex,
            Some("frag") => ShaderKind::Fragment,
            Some("comp") => ShaderKind::Compute,
            _ => continue,
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let source = fs::read_to_string(&path)?;
        let file = path.to_string_lossy().replace('\\', "/");
        match compiler.compile_into_spirv(&source, kind, &file, "main", Some(&options)) {
            Ok(spirv) => {
                let binary = out.join(format!("{name}.spv"));
                fs::write(&binary, spirv.as_binary_u8())?;
                table += &format!("({name:?}, include_bytes!({binary:?})),\n");
            }
            // Each line reads "file:line: error: ...".
            Err(error) => {
                for line in error.to_string().lines().filter(|line| !line.is_empty()) {
                    println!("cargo::error={line}");
                }
            }
        }
    }
    fs::write(out.join("shaders.rs"), format!("&[\n{table}]"))?;
    Ok(())
}

/// Finds an include relative to the file that asks for it, as `glslc` does.
fn include(name: &str, includer: &str) -> Result<ResolvedInclude, String> {
    let mut parts: Vec<&str> = includer.split('/').collect();
    parts.pop();
    for part in name.split('/') {
        match part {
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let resolved_name = parts.join("/");
    let content = fs::read_to_string(&resolved_name).map_err(|error| format!("{resolved_name}: {error}"))?;
    Ok(ResolvedInclude { resolved_name, content })
}

fn files_under(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
