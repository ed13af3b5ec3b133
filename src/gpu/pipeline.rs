//! One pipeline. It remembers its recipe, so that it can be built again when a shader is replaced.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use ash::vk;

use super::{Device, Owned, lock};
use crate::{Attachments, Result};

/// SPIR-V, by the file name of its source.
pub(super) type Shaders = HashMap<&'static str, Vec<u32>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    Replace,
    Add,
    /// Mixed in by the shader's alpha.
    Over,
    /// Like `Over`, for a colour that has been multiplied by its alpha already.
    Premultiplied,
    /// The same for the colour, but the target keeps its alpha.
    PremultipliedColor,
}

/// What the vertex buffer holds.
#[derive(Clone, Copy)]
pub struct Vertices {
    pub rate: vk::VertexInputRate,
    pub stride: u32,
    pub attributes: &'static [vk::VertexInputAttributeDescription],
}

impl Vertices {
    pub const fn per_instance<T>(attributes: &'static [vk::VertexInputAttributeDescription]) -> Self {
        Self { rate: vk::VertexInputRate::INSTANCE, stride: size_of::<T>() as u32, attributes }
    }
}

pub const fn attribute(location: u32, format: vk::Format, offset: usize) -> vk::VertexInputAttributeDescription {
    vk::VertexInputAttributeDescription { location, binding: 0, format, offset: offset as u32 }
}

/// What varies between our graphics pipelines. None of them culls.
#[derive(Clone, Copy)]
pub struct Graphics {
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub vertices: Option<Vertices>,
    pub topology: vk::PrimitiveTopology,
    pub attachments: Attachments,
    pub blend: Blend,
    /// With a test, it also writes depth.
    pub depth_test: Option<vk::CompareOp>,
}

impl Graphics {
    /// Draws triangle strips into one plain attachment, with no vertex buffer.
    pub fn new([vertex, fragment]: [&'static str; 2], format: vk::Format, blend: Blend) -> Self {
        let topology = vk::PrimitiveTopology::TRIANGLE_STRIP;
        let attachments = Attachments::default().color_format(format);
        Self { vertex, fragment, vertices: None, topology, attachments, blend, depth_test: None }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Recipe {
    Compute(&'static str),
    Graphics(Graphics),
}

pub struct Pipeline {
    pub(super) raw: Mutex<Owned<vk::Pipeline>>,
    pub(super) layout: Owned<vk::PipelineLayout>,
    pub(super) _set_layout: Owned<vk::DescriptorSetLayout>,
    pub(super) name: String,
    pub(super) recipe: Recipe,
    pub(super) constants: Vec<(u32, u32)>,
}

impl Pipeline {
    pub(super) fn raw(&self) -> vk::Pipeline {
        **lock(&self.raw)
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        match self.recipe {
            Recipe::Compute(_) => vk::PipelineBindPoint::COMPUTE,
            Recipe::Graphics(_) => vk::PipelineBindPoint::GRAPHICS,
        }
    }

    pub(super) fn uses(&self, shader: &str) -> bool {
        match self.recipe {
            Recipe::Compute(compute) => compute == shader,
            Recipe::Graphics(graphics) => graphics.vertex == shader || graphics.fragment == shader,
        }
    }
}

pub(super) struct Build<'a> {
    pub device: &'a Arc<Device>,
    pub shaders: &'a Shaders,
    pub name: &'a str,
    pub layout: vk::PipelineLayout,
    /// Each specialization constant's id and value.
    pub constants: &'a [(u32, u32)],
}

impl Build<'_> {
    pub fn run(&self, recipe: Recipe) -> Result<Owned<vk::Pipeline>> {
        let entry = |(nth, &(constant_id, value))| {
            (vk::SpecializationMapEntry { constant_id, offset: 4 * nth, size: 4 }, value)
        };
        let (entries, values): (Vec<_>, Vec<u32>) = (0_u32..).zip(self.constants).map(entry).unzip();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&values));
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main").specialization_info(&constants);

        let created = match recipe {
            Recipe::Compute(shader) => {
                let module = self.module(shader)?;
                let stage = stage.stage(vk::ShaderStageFlags::COMPUTE).module(*module);
                let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
                // SAFETY: the module and the layout are alive, and the shader's bindings are the layout's.
                unsafe { self.device.create_compute_pipelines(self.device.pipeline_cache, &[info], None) }
                    .map_err(|(_, error)| error)
            }
            Recipe::Graphics(graphics) => {
                let (vertex, fragment) = (self.module(graphics.vertex)?, self.module(graphics.fragment)?);
                let stages = [
                    stage.stage(vk::ShaderStageFlags::VERTEX).module(*vertex),
                    stage.stage(vk::ShaderStageFlags::FRAGMENT).module(*fragment),
                ];
                self.graphics(&graphics, &stages)
            }
        };
        Owned::new(self.device, self.name, created.map(|pipelines| pipelines[0]))
    }

    fn module(&self, shader: &str) -> Result<Owned<vk::ShaderModule>> {
        let info = vk::ShaderModuleCreateInfo::default().code(&self.shaders[shader]);
        // SAFETY: the words came from the compiler, or from a caller who vouched for them.
        Owned::new(self.device, shader, unsafe { self.device.create_shader_module(&info, None) })
    }

    fn graphics(
        &self,
        graphics: &Graphics,
        stages: &[vk::PipelineShaderStageCreateInfo],
    ) -> ash::prelude::VkResult<Vec<vk::Pipeline>> {
        let target = &graphics.attachments;
        let buffer = graphics.vertices.map(|it| vk::VertexInputBindingDescription {
            binding: 0,
            stride: it.stride,
            input_rate: it.rate,
        });
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(buffer.as_slice())
            .vertex_attribute_descriptions(graphics.vertices.map_or(&[], |it| it.attributes));
        // No strip has indices, so restarting changes nothing. But Metal cannot turn it off, and MoltenVK warns if asked to.
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(graphics.topology)
            .primitive_restart_enable(graphics.topology == vk::PrimitiveTopology::TRIANGLE_STRIP);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let rasterization =
            vk::PipelineRasterizationStateCreateInfo::default().cull_mode(vk::CullModeFlags::NONE).line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(target.samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(graphics.depth_test.is_some())
            .depth_write_enable(graphics.depth_test.is_some())
            .depth_compare_op(graphics.depth_test.unwrap_or_default());

        let (source, destination) = match graphics.blend {
            Blend::Over => (vk::BlendFactor::SRC_ALPHA, vk::BlendFactor::ONE_MINUS_SRC_ALPHA),
            Blend::Premultiplied | Blend::PremultipliedColor => {
                (vk::BlendFactor::ONE, vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            }
            Blend::Add | Blend::Replace => (vk::BlendFactor::ONE, vk::BlendFactor::ONE),
        };
        let (source_alpha, destination_alpha) = match graphics.blend {
            Blend::PremultipliedColor => (vk::BlendFactor::ZERO, vk::BlendFactor::ONE),
            _ => (vk::BlendFactor::ONE, destination),
        };
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(graphics.blend != Blend::Replace)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(source_alpha)
            .dst_alpha_blend_factor(destination_alpha)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(std::slice::from_ref(&target.color_format))
            .depth_attachment_format(target.depth_format)
            .stencil_attachment_format(target.stencil_format)
            .view_mask(target.view_mask);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .dynamic_state(&dynamic)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(self.layout);
        let info = match target.subpass {
            Some((render_pass, subpass)) => info.render_pass(render_pass).subpass(subpass),
            None => info.push_next(&mut formats),
        };
        // SAFETY: `info` points only at locals and at modules that the caller keeps alive.
        unsafe { self.device.create_graphics_pipelines(self.device.pipeline_cache, &[info], None) }
            .map_err(|(_, error)| error)
    }
}
