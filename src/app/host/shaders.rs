//! The shaders in use: the program's own, and the replacements that `--shaders` has brought.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Once};

use anyhow::{Context, Result};
use ash::khr;
use homing_beams::gpu::Pipelines;
use homing_beams::{Beams, SmallBeams, built_in_shader};

use super::glsl::Compiler;
use super::{Gpu, capture, spirv};
use crate::app::shared::SHADERS;

pub struct Shaders {
    pub gpu: Rc<Gpu>,
    /// Builds the program's own pipelines.
    pub pipelines: Arc<Pipelines>,
    /// The library's are given to each new scene's beams too.
    replaced: BTreeMap<String, Replacement>,
}

/// The SPIR-V to use for a shader.
pub enum Build {
    BuiltIn,
    /// The built-in GLSL, with debug information.
    Debug(Vec<u8>),
    Edited(Vec<u8>),
}

struct Replacement {
    words: Vec<u32>,
    is_edited: bool,
}

/// The SPIR-V of the program's or the library's shader whose source is named so.
pub fn built_in(name: &str) -> Option<&'static [u8]> {
    SHADERS.iter().find(|it| it.0 == name).map(|it| it.1).or(built_in_shader(name))
}

impl Shaders {
    pub fn new(gpu: &Rc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), pipelines: Arc::new(Pipelines::new(gpu, SHADERS)), replaced: BTreeMap::new() }
    }

    /// Under RenderDoc it is the one that writes debug information, or else a warning says why not.
    pub(super) fn compiler(&self) -> Compiler {
        if !capture::is_attached() {
            return Compiler::Glslc;
        }
        // Older versions of lavapipe take such shaders without offering the extension, but validation reports that.
        let is_taken =
            self.offers_debug_information() || (self.gpu.adapter.is_software() && !self.gpu.instance.is_validating());
        let usable = is_taken.then_some(()).context("this GPU lacks VK_KHR_shader_non_semantic_info");
        match usable.and_then(|()| Compiler::ForRenderDoc.check_installed()) {
            Ok(()) => Compiler::ForRenderDoc,
            Err(error) => {
                log::warn!("RenderDoc will step through SPIR-V, and not by GLSL line: {error:#}");
                Compiler::Glslc
            }
        }
    }

    fn offers_debug_information(&self) -> bool {
        self.gpu.adapter.has_extension(khr::shader_non_semantic_info::NAME)
    }

    /// If the SPIR-V cannot be used, every pipeline stays as it was.
    pub fn replace(&mut self, beams: &mut Beams, name: &str, build: Build) -> Result<()> {
        let unknown = "no built-in shader has that name; name it after its source, as in classic.vert.spv";
        let original = built_in(name).context(unknown)?;
        let (bytes, is_edited) = match &build {
            Build::BuiltIn if !self.replaced.contains_key(name) => return Ok(()),
            Build::BuiltIn => (original, false),
            Build::Debug(bytes) => (&bytes[..], false),
            Build::Edited(bytes) => (&bytes[..], bytes != original),
        };
        let words = spirv::check_replacement(name, original, bytes)?;
        if is_edited && spirv::has_non_semantic_info(&words) && !self.offers_debug_information() {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                log::warn!(
                    "this GPU lacks VK_KHR_shader_non_semantic_info, so it may refuse shaders with debug information, \
                     and --validate reports them"
                )
            });
        }
        self.gpu.wait_idle();
        // SAFETY: it has been checked against the original, and the GPU is idle.
        unsafe {
            match built_in_shader(name) {
                Some(_) => beams.replace_shader(name, &words),
                None => self.pipelines.replace_shader(name, &words),
            }
        }?;

        let had_tiles = self.forcing_quads().is_none();
        self.replaced.insert(name.to_owned(), Replacement { words, is_edited });
        beams.allow_tiles(self.forcing_quads().is_none());
        if had_tiles && self.forcing_quads().is_some() {
            log::info!("{name} is edited, so crowds are drawn as quads too, and not by the tiles");
        }
        Ok(())
    }

    /// An edited shader that the tiles would take the place of.
    pub fn forcing_quads(&self) -> Option<&'static str> {
        SmallBeams::QUAD_SHADERS.iter().copied().find(|&name| self.replaced.get(name).is_some_and(|it| it.is_edited))
    }

    /// For beams that have recorded nothing yet.
    pub fn apply_to(&self, beams: &mut Beams) -> Result<()> {
        for (name, Replacement { words, .. }) in self.replaced.iter().filter(|it| built_in_shader(it.0).is_some()) {
            // SAFETY: it was checked when it was loaded, and no pipeline of these beams is in use.
            unsafe { beams.replace_shader(name, words) }?;
        }
        beams.allow_tiles(self.forcing_quads().is_none());
        Ok(())
    }
}
