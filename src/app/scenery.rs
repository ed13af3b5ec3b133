//! All that is opaque: the sky, the ground and the targets. It leaves the depth that beams fade into.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use glam::Vec3;

use crate::gpu::layout::shared_with_shaders;
use crate::gpu::{Binding, Bindings, Blend, Commands, Graphics, Pipeline, Pipelines, Uniforms};
use crate::scene::Scene;

shared_with_shaders! {
    struct SceneryParams {
        zenith: Vec3,
        stars: f32,
        horizon: Vec3,
        /// The sine of the highest peak's elevation.
        mountains: f32,
        ground: Vec3,
        height: f32,
        lines: Vec3,
        spacing: f32,
    }

    struct Sphere {
        position: Vec3,
        radius: f32,
        color: Vec3,
    }
}

pub struct Scenery {
    /// The sky and the ground, where the scene has them.
    backdrops: Vec<Rc<Pipeline>>,
    targets: Rc<Pipeline>,
    bindings: Bindings,
}

impl Scenery {
    pub fn uniform_bytes(scene: &Scene) -> usize {
        Uniforms::room_for::<Sphere>(scene.targets.len())
    }

    pub fn new(pipelines: &Pipelines, uniforms: &Uniforms, scene: &Scene, format: vk::Format) -> Result<Self> {
        let create = |name: &str, [vertex, fragment]: [&'static str; 2], blend: Blend, constants: &[u32]| {
            let graphics = Graphics { vertex, depth: true, ..Graphics::fullscreen(fragment, format, blend) };
            pipelines.graphics(name, graphics, &[Binding::UNIFORM; 2], constants)
        };
        let has_ground = scene.ground.is_some().into();
        let sky = scene.sky.map(|_| create("sky", ["backdrop.vert", "sky.frag"], Blend::Replace, &[has_ground, 0]));
        let ground = scene.ground.map(|_| create("ground", ["backdrop.vert", "ground.frag"], Blend::Replace, &[1, 1]));
        Ok(Self {
            backdrops: sky.into_iter().chain(ground).collect::<Result<_>>()?,
            targets: create("targets", ["target.vert", "target.frag"], Blend::Over, &[])?,
            bindings: Bindings::new(&pipelines.gpu, "stage", &[Binding::Uniform(uniforms); 2])?,
        })
    }

    /// Records inside a render pass with a depth buffer. `view` is its offset among the uniforms.
    pub fn draw(&self, commands: Commands, uniforms: &mut Uniforms, view: u32, scene: &Scene, seconds: f64) {
        let visible = scene.targets.iter().filter(|target| target.visible);
        let spheres = visible.clone().map(|target| Sphere {
            position: target.motion.at(seconds).as_vec3(),
            radius: target.radius as f32,
            color: target.color.as_vec3(),
        });
        let offsets = [view, uniforms.push(spheres)];
        let (sky, ground) = (scene.sky.unwrap_or_default(), scene.ground.unwrap_or_default());
        let scenery = SceneryParams {
            zenith: sky.zenith.as_vec3(),
            stars: sky.stars as f32,
            horizon: sky.horizon.as_vec3(),
            mountains: sky.mountains.to_radians().sin() as f32,
            ground: ground.color.as_vec3(),
            height: ground.height as f32,
            lines: ground.lines.as_vec3(),
            spacing: ground.spacing as f32,
        };
        for backdrop in &self.backdrops {
            commands.bind(backdrop, &self.bindings, &offsets, &scenery);
            commands.draw(4, 1);
        }
        commands.bind(&self.targets, &self.bindings, &offsets, &scenery);
        commands.draw(4, visible.count() as u32);
    }
}
