//! Builds pipelines from shaders that are named by their file, such as `classic.vert`, and builds
//! them again when one is replaced.

use std::sync::{Arc, Mutex, Weak};

use ash::vk;

use super::descriptors::{self, PUSH_CONSTANT_BYTES, STAGES, SetLayout};
use super::pipeline::{Build, Recipe, Shaders};
use super::{Device, Graphics, Owned, Pipeline, lock};
use crate::{Error, Result};

pub struct Pipelines {
    pub device: Arc<Device>,
    shaders: Mutex<Shaders>,
    built: Mutex<Vec<Weak<Pipeline>>>,
}

impl Pipelines {
    /// `shaders` is a table from `build.rs`.
    pub fn new(device: &Arc<Device>, shaders: &[(&'static str, &[u8])]) -> Self {
        let shaders = shaders.iter().map(|&(name, bytes)| (name, bytemuck::pod_collect_to_vec(bytes)));
        Self { device: device.clone(), shaders: Mutex::new(shaders.collect()), built: Mutex::default() }
    }

    /// `constants` is the `list` of its folder's specialization constants.
    pub fn compute(
        &self,
        shader: &'static str,
        bindings: SetLayout,
        constants: &[(u32, u32)],
    ) -> Result<Arc<Pipeline>> {
        self.create(shader, Recipe::Compute(shader), bindings, constants)
    }

    pub fn graphics(
        &self,
        name: &str,
        graphics: Graphics,
        bindings: SetLayout,
        constants: &[(u32, u32)],
    ) -> Result<Arc<Pipeline>> {
        self.create(name, Recipe::Graphics(graphics), bindings, constants)
    }

    /// Uses this SPIR-V from now on. If it cannot be used, every pipeline stays as it was.
    ///
    /// # Safety
    /// It is valid, with the interface of the shader that it replaces, and no pipeline is in use.
    pub unsafe fn replace_shader(&self, name: &str, words: &[u32]) -> Result<()> {
        let mut shaders = lock(&self.shaders).clone();
        let wanted = "the file name of a built-in shader, such as classic.vert".to_owned();
        *shaders.get_mut(name).ok_or(Error::Invalid { name: "name", wanted })? = words.to_vec();

        let users: Vec<_> = lock(&self.built).iter().filter_map(Weak::upgrade).filter(|it| it.uses(name)).collect();
        let rebuild = |it: &Arc<Pipeline>| {
            Build {
                device: &self.device,
                shaders: &shaders,
                name: &it.name,
                layout: *it.layout,
                constants: &it.constants,
            }
            .run(it.recipe)
        };
        let rebuilt = users.iter().map(rebuild).collect::<Result<Vec<_>>>()?;
        for (pipeline, raw) in users.iter().zip(rebuilt) {
            *lock(&pipeline.raw) = raw;
        }
        *lock(&self.shaders) = shaders;
        Ok(())
    }

    fn create(
        &self,
        name: &str,
        recipe: Recipe,
        bindings: SetLayout,
        constants: &[(u32, u32)],
    ) -> Result<Arc<Pipeline>> {
        let device = &self.device;
        let set_layout = descriptors::create_layout(device, name, bindings)?;
        let push_constants = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: PUSH_CONSTANT_BYTES }];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(std::slice::from_ref(&*set_layout))
            .push_constant_ranges(&push_constants);
        // SAFETY: `info` is complete.
        let layout = Owned::new(device, name, unsafe { device.create_pipeline_layout(&info, None) })?;
        let raw = Build { device, shaders: &lock(&self.shaders), name, layout: *layout, constants }.run(recipe)?;

        let pipeline = Arc::new(Pipeline {
            raw: Mutex::new(raw),
            layout,
            _set_layout: set_layout,
            name: name.to_owned(),
            recipe,
            constants: constants.to_vec(),
        });
        let mut built = lock(&self.built);
        built.retain(|pipeline| pipeline.strong_count() > 0);
        built.push(Arc::downgrade(&pipeline));
        Ok(pipeline)
    }
}
