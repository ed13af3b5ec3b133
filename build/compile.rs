//! GLSL to SPIR-V, with shaderc.

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

/// Writes the SPIR-V to `out`, and returns the text of each file that went into it. A mistake in the GLSL fails the build.
pub fn to_spirv(path: &Path, source: &str, out: &Path) -> super::Result<Vec<String>> {
    let texts = RefCell::new(vec![source.to_owned()]);
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_2 as u32);
    options.set_warnings_as_errors();
    // The source is embedded, and optimising is left to the driver, so that RenderDoc shows and
    // steps through what was written. Keep it to ASCII: older versions of glslang garble the rest.
    options.set_generate_debug_info();
    options.set_include_callback(|name, _, includer, _| {
        include(name, includer).inspect(|it| texts.borrow_mut().push(it.content.clone()))
    });

    let kind = match path.extension().and_then(|extension| extension.to_str()) {
        Some("vert") => ShaderKind::Vertex,
        Some("frag") => ShaderKind::Fragment,
        _ => ShaderKind::Compute,
    };
    let file = path.to_string_lossy().replace('\\', "/");
    match Compiler::new()?.compile_into_spirv(source, kind, &file, "main", Some(&options)) {
        Ok(spirv) => fs::write(out, spirv.as_binary_u8())?,
        // Each line reads "file:line: error: ...".
        Err(error) => {
            for line in error.to_string().lines().filter(|line| !line.is_empty()) {
                println!("cargo::error={line}");
            }
        }
    }
    Ok(texts.take())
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
