//! The constants and structs that the shaders share with Rust, and the table of their SPIR-V.
//! `build.rs` writes all of it from the GLSL, with a module of bindings for each folder of shaders.

use crate::gpu;

include!(concat!(env!("OUT_DIR"), "/library.rs"));

/// The SPIR-V that the library has for a shader, by the file name of its source, such as
/// `classic.vert`. See [`Beams::replace_shader`](crate::Beams::replace_shader).
pub fn built_in_shader(name: &str) -> Option<&'static [u8]> {
    SHADERS.iter().find(|(known, _)| *known == name).map(|&(_, spirv)| spirv)
}

#[cfg(all(test, feature = "compile-shaders"))]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::SHADERS;

    /// The names and the text of the GLSL that is embedded in it: `OpSourceContinued`, `OpSource` and `OpString`.
    fn embedded_source(spirv: &[u8]) -> Vec<u32> {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(spirv);
        let (mut rest, mut source) = (&words[5..], Vec::new());
        while let Some(first) = rest.first() {
            let instruction = rest.split_off(..*first as usize >> 16).unwrap();
            // The words that are skipped hold ids and versions, which are the compiler's to choose.
            let skipped = match first & 0xffff {
                2 => 1,
                3 => 4,
                7 => 2,
                _ => continue,
            };
            source.extend(instruction.iter().skip(skipped));
        }
        assert!(!source.is_empty());
        source
    }

    /// `scripts/spirv` runs this with `WRITE_SPIRV` set.
    #[test]
    fn the_shipped_spirv_is_what_the_glsl_compiles_to() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("spirv");
        let path = |name: &str| folder.join(format!("{name}.spv"));
        if std::env::var_os("WRITE_SPIRV").is_some() {
            SHADERS.iter().for_each(|(name, fresh)| fs::write(path(name), fresh).unwrap());
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), SHADERS.len(), "run scripts/spirv");

        let mut different = Vec::new();
        for &(name, fresh) in SHADERS {
            let shipped = fs::read(path(name)).unwrap();
            assert!(embedded_source(&shipped) == embedded_source(fresh), "{name} has changed; run scripts/spirv");
            different.extend((shipped != fresh).then_some(name));
        }
        // Another version of shaderc writes other bytes for the same source, in most of the files.
        // With the version that wrote them, not one byte may differ.
        assert!(different.is_empty() || different.len() > SHADERS.len() / 2, "{different:?} differ; run scripts/spirv");
    }
}
