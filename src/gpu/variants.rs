//! Pipelines that share their bindings. Each is built when it is first asked for, so a program pays only for
//! what it draws.

use std::sync::{Arc, Mutex};

use ash::vk;
use homing_beams::Result;

use super::{Graphics, Pipeline, Pipelines, lock};

pub struct Variants {
    pub pipelines: Arc<Pipelines>,
    layout: Vec<vk::DescriptorType>,
    /// None is dropped early, because a frame in flight may be using it.
    built: Mutex<Vec<Arc<Pipeline>>>,
}

impl Variants {
    pub fn new(pipelines: &Arc<Pipelines>, layout: &[vk::DescriptorType]) -> Self {
        Self { pipelines: pipelines.clone(), layout: layout.to_vec(), built: Mutex::default() }
    }

    pub fn compute(&self, shader: &'static str, constants: &[u32]) -> Result<Arc<Pipeline>> {
        self.find_or(shader, constants, || self.pipelines.compute(shader, &self.layout, constants))
    }

    /// One name always goes with the same `graphics`.
    pub fn graphics(&self, name: &str, graphics: Graphics, constants: &[u32]) -> Result<Arc<Pipeline>> {
        self.find_or(name, constants, || self.pipelines.graphics(name, graphics, &self.layout, constants))
    }

    fn find_or(
        &self,
        name: &str,
        constants: &[u32],
        build: impl FnOnce() -> Result<Arc<Pipeline>>,
    ) -> Result<Arc<Pipeline>> {
        let mut built = lock(&self.built);
        if let Some(pipeline) = built.iter().find(|it| it.name == name && it.constants == constants) {
            return Ok(pipeline.clone());
        }
        let pipeline = build()?;
        built.push(pipeline.clone());
        Ok(pipeline)
    }
}
