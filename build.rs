//! Compiles every stage under `shaders/` to SPIR-V, and writes the Rust that embeds it. The library
//! and the program each get a table of shaders, and twins of the structs, the bindings and the
//! constants that those share with Rust.

#[cfg(feature = "compile-shaders")]
#[path = "build/compile.rs"]
mod compile;
#[path = "build/descriptors.rs"]
mod descriptors;
#[path = "build/twins.rs"]
mod twins;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    // Cargo watches all that is inside a folder, so this covers the includes too.
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=spirv");
    // The folders of each list share one descriptor set, whose Rust module is named after the first.
    let library: &[&[&str]] = &[
        &["simulate"],
        &["follow"],
        &["commands"],
        &["instances", "common"],
        &["draw", "tiles", "common"],
        &["composite"],
    ];
    write_module("library", library)?;
    if cfg!(feature = "app") {
        write_module("app", &[&["scenery"], &["post"], &["overlay"], &["bench"]])?;
        write_sources()?;
    }
    Ok(())
}

fn write_module(name: &str, sets: &[&[&str]]) -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (mut module, mut table, mut sources) = (String::new(), String::new(), BTreeMap::new());
    let mut edited = Vec::new();
    for folders in sets {
        let mut glsl = String::new();
        for folder in *folders {
            for path in files_in(&Path::new("shaders").join(folder))? {
                let source = fs::read_to_string(&path)?;
                glsl += &source;
                sources.insert(path, source);
            }
        }
        module +=
            &descriptors::module(folders[0], &glsl).map_err(|error| format!("shaders/{}: {error}", folders[0]))?;
    }
    for (path, source) in &sources {
        module += &twins::translate(source).map_err(|error| format!("{}: {error}", path.display()))?;
        if path.extension().is_some_and(|it| it != "glsl") {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let spirv = format!("{file}.spv");
            let shipped = fs::read(Path::new("spirv").join(&spirv));
            #[cfg(feature = "compile-shaders")]
            let is_edited = {
                let texts = compile::to_spirv(path, source, &out.join(&spirv))?;
                shipped.is_ok_and(|shipped| !embeds(&shipped, &texts))
            };
            #[cfg(not(feature = "compile-shaders"))]
            let is_edited = fs::write(out.join(&spirv), shipped?).map(|()| false)?;
            edited.extend(is_edited.then(|| file.to_string()));
            // The path is relative to this module, so the project's folder can be renamed.
            table += &format!("({file:?}, include_bytes!({spirv:?})),\n");
        }
    }
    module += &format!("pub const SHADERS: &[(&str, &[u8])] = &[\n{table}];\n");
    module += &format!("#[allow(dead_code)]\npub const EDITED: &[&str] = &{edited:?};\n");
    Ok(fs::write(out.join(format!("{name}.rs")), module)?)
}

/// Whether the SPIR-V holds each of these files' text, as it does if it was compiled from them. Git may have changed the line endings.
#[cfg(feature = "compile-shaders")]
fn embeds(spirv: &[u8], texts: &[String]) -> bool {
    let spirv = String::from_utf8_lossy(spirv).replace('\r', "");
    texts.iter().all(|text| spirv.contains(&(text.replace('\r', "") + "\0")))
}

/// The program carries all the GLSL, to tell what a user has edited, and to compile it again for RenderDoc.
fn write_sources() -> Result<()> {
    let mut sources = BTreeMap::new();
    for folder in fs::read_dir("shaders")?.flatten().filter(|entry| entry.path().is_dir()) {
        for path in files_in(&folder.path())? {
            let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            sources.insert((folder.file_name().to_string_lossy().into_owned(), file), fs::read_to_string(&path)?);
        }
    }
    let rows = Vec::from_iter(sources.iter().map(|((folder, file), text)| (folder, file, text)));
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("sources.rs"), format!("&{rows:?}"))?)
}

/// A folder's GLSL files.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|path| {
        path.extension().is_some_and(|it| ["glsl", "vert", "frag", "comp"].iter().any(|kind| it == *kind))
    });
    Ok(files)
}
