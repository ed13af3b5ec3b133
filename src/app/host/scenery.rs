//! All that is opaque: the sky, the ground and the targets. It leaves the depth that beams fade into.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use glam::Vec3;
use homing_beams::MemoryLocation;
use homing_beams::gpu::{Blend, Buffer, Commands, DescriptorSet, Graphics, Pipeline, Pipelines, Uniform, Uniforms};

use super::world::{Look, MOST_SOLIDS, MOST_VIEWS, Snapshot};
use super::{FRAMES_IN_FLIGHT, per_frame};
use crate::app::hulls::Hull;
use crate::app::shared::scenery::{Bindings, Constants, LAYOUT, Offsets};
use crate::app::shared::{CameraParams, Facet, MOST_FACETS, NO_HULL, SOLIDS_PER_DRAW, Solid};

pub struct Scenery {
    /// What the depth buffer holds where there is nothing.
    pub far: f32,
    /// The sky's and the ground's, as far as there are any.
    backdrops: Vec<Arc<Pipeline>>,
    /// For boxes, spheres and hulls.
    solids: Option<[Arc<Pipeline>; 3]>,
    /// The facets of all the hulls, and how many each has.
    facets: Buffer,
    facet_counts: [usize; Hull::ALL.len()],
    /// One for each frame in flight.
    sets: Vec<DescriptorSet>,
    uniforms: Uniforms,
}

impl Scenery {
    pub fn new(pipelines: &Pipelines, look: &Look, format: vk::Format) -> Result<Self> {
        // Perspective depth is reversed, and orthographic depth is not; scenery.glsl says why.
        let &Look { is_orthographic: orthographic, has_ground, has_lights, has_weather, has_waves, .. } = look;
        let (far, test) =
            if orthographic { (1.0, vk::CompareOp::LESS_OR_EQUAL) } else { (0.0, vk::CompareOp::GREATER_OR_EQUAL) };
        let build = |name, shaders, blend| {
            let plain = Graphics::new(shaders, format, blend);
            let attachments = plain.attachments.depth_format(vk::Format::D32_SFLOAT);
            let topology = if name == "hulls" { vk::PrimitiveTopology::TRIANGLE_LIST } else { plain.topology };
            let constants =
                Constants { orthographic, has_ground, is_ground: name == "ground", has_lights, has_weather, has_waves };
            pipelines.graphics(
                name,
                Graphics { attachments, topology, depth_test: Some(test), ..plain },
                LAYOUT,
                &constants.list(),
            )
        };
        let backdrops = [look.has_sky.then_some(("sky", "sky.frag")), has_ground.then_some(("ground", "ground.frag"))];
        let backdrops = backdrops
            .into_iter()
            .flatten()
            .map(|(name, fragment)| build(name, ["backdrop.vert", fragment], Blend::Replace));
        let solids = || -> Result<_> {
            Ok([
                build("boxes", ["box.vert", "box.frag"], Blend::Over)?,
                build("spheres", ["target.vert", "target.frag"], Blend::Over)?,
                build("hulls", ["hull.vert", "hull.frag"], Blend::Over)?,
            ])
        };
        let (hulls, stride) = (Hull::ALL.map(Hull::facets), MOST_FACETS as usize * size_of::<Facet>());
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER;
        let mut facets = Buffer::new(&pipelines.device, "hulls", hulls.len() * stride, usage, MemoryLocation::Upload)?;
        hulls.iter().enumerate().for_each(|(nth, hull)| facets.write(nth * stride, hull));
        // Each kind's last draw may be part full.
        let draws = MOST_SOLIDS / SOLIDS_PER_DRAW as usize + 2 + hulls.len();
        let bytes =
            Uniforms::room_for::<CameraParams>(1) + draws * Uniforms::room_for::<Solid>(SOLIDS_PER_DRAW as usize);
        Ok(Self {
            far,
            backdrops: backdrops.collect::<Result<_, _>>()?,
            solids: look.has_solids.then(solids).transpose()?,
            facets,
            facet_counts: hulls.map(|it| it.len()),
            sets: per_frame(|slot| Ok(DescriptorSet::new(&pipelines.device, &format!("scenery {slot}"), LAYOUT)?))?,
            uniforms: Uniforms::new(&pipelines.device, MOST_VIEWS * bytes, FRAMES_IN_FLIGHT)?,
        })
    }

    /// Records inside a render pass with a depth buffer. `lights` is this frame's buffer of them.
    pub fn draw(&mut self, commands: Commands, slot: usize, snapshot: &Snapshot, lights: vk::Buffer) {
        let (set, own) = (&self.sets[slot], self.uniforms.binding());
        let lights = Uniform { buffer: lights, bytes: vk::WHOLE_SIZE };
        set.write(Bindings { camera: own, solids: own, lights, facets: &self.facets }.list());
        self.uniforms.begin(slot);
        for &(view, camera) in &snapshot.views {
            commands.set_viewport(view.viewport);
            let offsets = Offsets { camera: self.uniforms.push([camera]), solids: 0, lights: 0 };
            for pipeline in &self.backdrops {
                commands.bind(pipeline, set, &offsets, &snapshot.scenery);
                commands.draw(4, 1);
            }

            // A solid's outline is blended into what lies behind it, so the far ones go first.
            let Some([boxes, spheres, hulls]) = &self.solids else { continue };
            let depth = |solid: &Solid| Vec3::from(camera.forward).dot(solid.position.into());
            // Each kind's pipeline, its hull, whether it has a radius, its vertices and its instances.
            let kinds = [(boxes, NO_HULL, false, 4, 3), (spheres, NO_HULL, true, 4, 1)];
            let of_hulls = (0..).zip(self.facet_counts).map(|(hull, facets)| (hulls, hull, true, 3 * facets as u32, 2));
            for (pipeline, hull, is_round, vertices, instances) in kinds.into_iter().chain(of_hulls) {
                let mut solids = Vec::from_iter(
                    snapshot.solids.iter().copied().filter(|it| it.hull == hull && (it.radius > 0.0) == is_round),
                );
                solids.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
                for batch in solids.chunks(SOLIDS_PER_DRAW as usize) {
                    let solids = self.uniforms.push(batch.iter().copied());
                    commands.bind(pipeline, set, &Offsets { solids, ..offsets }, &snapshot.scenery);
                    commands.draw(vertices, instances * batch.len() as u32);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rspirv::dr::Operand;
    use rspirv::spirv::Decoration;

    #[test]
    fn the_sky_and_the_ground_share_an_invariant_horizon() {
        let (_, spirv) = crate::app::shared::SHADERS.iter().find(|(name, _)| *name == "backdrop.vert").unwrap();
        let annotations = rspirv::dr::load_bytes(spirv).unwrap().annotations;
        assert!(annotations.iter().any(|it| it.operands.contains(&Operand::Decoration(Decoration::Invariant))));
    }
}
