//! The shaders in use: the program's own, and the replacements that `--shaders` has brought.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Once};

use anyhow::{Context, Result};
use ash::khr;
use homing_beams::gpu::Pipelines;
use homing_beams::{Beams, built_in_shader};

use super::{Gpu, spirv};
use crate::app::shared::SHADERS;

pub struct Shaders {
    pub gpu: Rc<Gpu>,
    /// Builds the program's own pipelines.
    pub pipelines: Arc<Pipelines>,
    /// Those of the library's shaders that have been replaced, to be given to each new scene's beams.
    replaced: HashMap<String, Vec<u32>>,
}

/// Whether the program or the library has a shader whose source is named so.
pub fn is_built_in(name: &str) -> bool {
    SHADERS.iter().any(|it| it.0 == name) || built_in_shader(name).is_some()
}

impl Shaders {
    pub fn new(gpu: &Rc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), pipelines: Arc::new(Pipelines::new(gpu, SHADERS)), replaced: HashMap::new() }
    }

    /// If the SPIR-V cannot be used, every pipeline stays as it was.
    pub fn replace(&mut self, beams: &mut Beams, name: &str, bytes: &[u8]) -> Result<()> {
        let (own, in_library) = (SHADERS.iter().find(|it| it.0 == name).map(|it| it.1), built_in_shader(name));
        let unknown = "no built-in shader has that name; name it after its source, as in classic.vert.spv";
        let words = spirv::check_replacement(name, own.or(in_library).context(unknown)?, bytes)?;
        // Older versions of lavapipe accept such a shader without offering the extension, so it is not refused.
        if spirv::has_non_semantic_info(&words) && !self.gpu.adapter.has_extension(khr::shader_non_semantic_info::NAME)
        {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| {
                log::warn!(
                    "this GPU lacks VK_KHR_shader_non_semantic_info, so it may refuse shaders with debug information, \
                     and --validate reports them"
                )
            });
        }
        self.gpu.wait_idle();
        if own.is_some() {
            // SAFETY: it has been checked against the original, and the GPU is idle.
            unsafe { self.pipelines.replace_shader(name, &words) }?;
        } else {
            // SAFETY: it has been checked against the original, and the GPU is idle.
            unsafe { beams.replace_shader(name, &words) }?;
            self.replaced.insert(name.to_owned(), words);
        }
        Ok(())
    }

    /// For beams that have recorded nothing yet.
    pub fn apply_to(&self, beams: &mut Beams) -> Result<()> {
        // SAFETY: each was checked when it was loaded, and no pipeline of these beams is in use.
        Ok(self.replaced.iter().try_for_each(|(name, words)| unsafe { beams.replace_shader(name, words) })?)
    }
}
