//! The instance buffer, as a host with its own shaders sees it.

use std::mem::offset_of;

use ash::vk::{self, Format};

use crate::Technique;
use crate::beams::list::List;
use crate::beams::shared::{Draws, Instance};
use crate::gpu::attribute;

/// The stages at which drawing reads what [`Beams::cmd_write_instances`](crate::Beams::cmd_write_instances)
/// wrote. The graphics submit waits for the compute submit at these.
pub const READ_STAGES: vk::PipelineStageFlags2 = vk::PipelineStageFlags2::from_raw(
    vk::PipelineStageFlags2::DRAW_INDIRECT.as_raw()
        | vk::PipelineStageFlags2::VERTEX_ATTRIBUTE_INPUT.as_raw()
        | vk::PipelineStageFlags2::VERTEX_SHADER.as_raw()
        | vk::PipelineStageFlags2::COMPUTE_SHADER.as_raw(),
);

/// One frame's visible beams, for drawing with your own shaders. Trails and impacts are not among them,
/// nor is a beam that is sinking into what it hit. An instance holds no opacity and no texture.
///
/// An instance takes 32 bytes:
///
/// | offset | location | format | holds |
/// | --- | --- | --- | --- |
/// | 0 | 0 | 3 floats | the centre, at the time that the frame shows |
/// | 12 | 2 | 2 half floats | the width, and the length from tip to tip, from 0.062 mm to 65,504 m |
/// | 16 | 1 | 4 × 16-bit SNORM | the velocity's direction, less what it inherited, and then the share of its life that is spent |
/// | 24 | 3 | 4 half floats | red, green, blue, and the white of the core |
///
/// The direction is scaled so that its largest component is ±1, so normalise it. It is zero at rest.
/// The order of the instances changes from frame to frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Instances {
    /// The instances. It can be a vertex buffer, a storage buffer and a transfer source.
    pub buffer: vk::Buffer,
    /// `VkDrawIndirectCommand`s, at [`Self::draw_offsets`]. Each draws a strip of 4 vertices for each
    /// of a range of the instances. It can be an indirect buffer, a storage buffer and a transfer source.
    pub draws: vk::Buffer,
    /// The 8 brightest and nearest of the beams and impacts that have a `light`, for lighting your solids in all the views.
    /// It can be a uniform buffer, a storage buffer and a transfer source. Wait for it at the stage that reads it.
    ///
    /// ```glsl
    /// struct Light { vec3 position; float radius; vec3 intensity; };
    /// layout(std140) uniform Lights { uint count; Light lights[8]; };
    /// ```
    ///
    /// At a distance *d*, a light gives `intensity` / (*d*² + `radius`²). Lights fade as they give way to others,
    /// which make up for that. Those past `count` are black, so a loop can run over all 8.
    pub lights: vk::Buffer,
}

impl Instances {
    /// For your pipeline's vertex input.
    pub const BINDING: vk::VertexInputBindingDescription = vk::VertexInputBindingDescription {
        binding: 0,
        stride: size_of::<Instance>() as u32,
        input_rate: vk::VertexInputRate::INSTANCE,
    };

    /// For your pipeline's vertex input: position, velocity, size and colour.
    pub const ATTRIBUTES: [vk::VertexInputAttributeDescription; 4] = [
        attribute(0, Format::R32G32B32_SFLOAT, offset_of!(Instance, position)),
        attribute(1, Format::R16G16B16A16_SNORM, offset_of!(Instance, velocity)),
        attribute(2, Format::R16G16_SFLOAT, offset_of!(Instance, size)),
        attribute(3, Format::R16G16B16A16_SFLOAT, offset_of!(Instance, color)),
    ];

    /// Where the commands for one technique's beams lie in [`Self::draws`]. Draw every one of them,
    /// each with a `vkCmdDrawIndirect` of its own.
    pub fn draw_offsets(&self, technique: Technique) -> impl Iterator<Item = vk::DeviceSize> + use<> {
        let arrays = [offset_of!(Draws, quads), offset_of!(Draws, small), offset_of!(Draws, followed)];
        let lists = List::all().filter(move |list| list.technique == technique);
        lists.flat_map(move |list| arrays.map(|array| list.draw_offset(array) as u64))
    }
}
