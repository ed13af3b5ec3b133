//! Pipelines. Each remembers its recipe, so that it can be built again when a shader is replaced.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use anyhow::{Context, Result};
use ash::vk;

use super::bindings::{self, STAGES};
use super::{Gpu, Owned, spirv};

/// The most that every device allows.
const PUSH_CONSTANT_BYTES: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    Replace,
    Add,
    /// Mixed in by the shader's alpha.
    Over,
}

/// Per-instance attributes: the stride, and each location's format and offset.
#[derive(Clone, Copy)]
pub struct Vertices {
    pub stride: usize,
    pub attributes: &'static [(vk::Format, usize)],
}

/// What varies between our graphics pipelines. None of them culls or multisamples.
#[derive(Clone, Copy)]
pub struct Graphics {
    pub vertex: &'static str,
    pub fragment: &'static str,
    pub instances: Option<Vertices>,
    pub topology: vk::PrimitiveTopology,
    pub format: vk::Format,
    pub blend: Blend,
    /// Tests and writes a reversed `D32_SFLOAT` depth buffer.
    pub depth: bool,
}

impl Graphics {
    /// Runs `fragment` on every pixel; draw three vertices with it.
    pub fn fullscreen(fragment: &'static str, format: vk::Format, blend: Blend) -> Self {
        let topology = vk::PrimitiveTopology::TRIANGLE_STRIP;
        Self { vertex: "fullscreen.vert", fragment, instances: None, topology, format, blend, depth: false }
    }
}

#[derive(Clone, Copy)]
enum Recipe {
    Compute(&'static str),
    Graphics(Graphics),
}

pub struct Pipeline {
    pub(super) raw: RefCell<Owned<vk::Pipeline>>,
    pub(super) layout: Owned<vk::PipelineLayout>,
    _set_layout: Owned<vk::DescriptorSetLayout>,
    name: String,
    recipe: Recipe,
    constants: Vec<u32>,
}

impl Pipeline {
    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        match self.recipe {
            Recipe::Compute(_) => vk::PipelineBindPoint::COMPUTE,
            Recipe::Graphics(_) => vk::PipelineBindPoint::GRAPHICS,
        }
    }

    fn uses(&self, shader: &str) -> bool {
        match self.recipe {
            Recipe::Compute(compute) => compute == shader,
            Recipe::Graphics(graphics) => graphics.vertex == shader || graphics.fragment == shader,
        }
    }
}

/// Builds pipelines from shaders that are named by their file, such as `classic.vert`.
pub struct Pipelines {
    pub gpu: Rc<Gpu>,
    shaders: RefCell<HashMap<&'static str, Vec<u32>>>,
    built: RefCell<Vec<Weak<Pipeline>>>,
}

impl Pipelines {
    pub fn new(gpu: &Rc<Gpu>) -> Self {
        let shaders = spirv::BUILT_IN.iter().map(|&(name, bytes)| (name, bytemuck::pod_collect_to_vec(bytes)));
        Self { gpu: gpu.clone(), shaders: RefCell::new(shaders.collect()), built: RefCell::default() }
    }

    /// `constants` are the specialization constants, in the order of their ids.
    pub fn compute(
        &self,
        shader: &'static str,
        bindings: &[vk::DescriptorType],
        constants: &[u32],
    ) -> Result<Rc<Pipeline>> {
        self.create(shader, Recipe::Compute(shader), bindings, constants)
    }

    pub fn graphics(
        &self,
        name: &str,
        graphics: Graphics,
        bindings: &[vk::DescriptorType],
        constants: &[u32],
    ) -> Result<Rc<Pipeline>> {
        self.create(name, Recipe::Graphics(graphics), bindings, constants)
    }

    /// Uses this SPIR-V from now on. If it cannot be used, every pipeline stays as it was.
    pub fn replace_shader(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (name, words) = spirv::check_replacement(name, bytes)?;
        let mut shaders = self.shaders.borrow().clone();
        shaders.insert(name, words);

        let users: Vec<Rc<Pipeline>> =
            self.built.borrow().iter().filter_map(Weak::upgrade).filter(|it| it.uses(name)).collect();
        let rebuild = |it: &Rc<Pipeline>| {
            Build { gpu: &self.gpu, shaders: &shaders, name: &it.name, layout: *it.layout, constants: &it.constants }
                .run(it.recipe)
        };
        let rebuilt = users.iter().map(rebuild).collect::<Result<Vec<_>>>()?;
        self.gpu.wait_idle();
        for (pipeline, raw) in users.iter().zip(rebuilt) {
            pipeline.raw.replace(raw);
        }
        self.shaders.replace(shaders);
        Ok(())
    }

    fn create(
        &self,
        name: &str,
        recipe: Recipe,
        bindings: &[vk::DescriptorType],
        constants: &[u32],
    ) -> Result<Rc<Pipeline>> {
        let gpu = &self.gpu;
        let set_layout = bindings::create_layout(gpu, name, bindings)?;
        let push_constants = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: PUSH_CONSTANT_BYTES }];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(std::slice::from_ref(&*set_layout))
            .push_constant_ranges(&push_constants);
        // SAFETY: `info` is complete.
        let layout = Owned::new(gpu, name, unsafe { gpu.device.create_pipeline_layout(&info, None) })?;
        let raw = Build { gpu, shaders: &self.shaders.borrow(), name, layout: *layout, constants }.run(recipe)?;

        let pipeline = Rc::new(Pipeline {
            raw: RefCell::new(raw),
            layout,
            _set_layout: set_layout,
            name: name.to_owned(),
            recipe,
            constants: constants.to_vec(),
        });
        let mut built = self.built.borrow_mut();
        built.retain(|pipeline| pipeline.strong_count() > 0);
        built.push(Rc::downgrade(&pipeline));
        Ok(pipeline)
    }
}

struct Build<'a> {
    gpu: &'a Rc<Gpu>,
    shaders: &'a HashMap<&'static str, Vec<u32>>,
    name: &'a str,
    layout: vk::PipelineLayout,
    constants: &'a [u32],
}

impl Build<'_> {
    fn run(&self, recipe: Recipe) -> Result<Owned<vk::Pipeline>> {
        let entry = |id: u32| vk::SpecializationMapEntry { constant_id: id, offset: 4 * id, size: 4 };
        let entries: Vec<_> = (0..self.constants.len() as u32).map(entry).collect();
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(self.constants));
        let stage = vk::PipelineShaderStageCreateInfo::default().name(c"main").specialization_info(&constants);

        let created = match recipe {
            Recipe::Compute(shader) => {
                let module = self.module(shader)?;
                let stage = stage.stage(vk::ShaderStageFlags::COMPUTE).module(*module);
                let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
                // SAFETY: the module and the layout are alive, and the shader's bindings are the layout's.
                unsafe { self.gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) }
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
        Owned::new(self.gpu, self.name, created.map(|pipelines| pipelines[0]))
    }

    fn module(&self, shader: &str) -> Result<Owned<vk::ShaderModule>> {
        let words = self.shaders.get(shader).with_context(|| format!("no shader is named {shader}"))?;
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: the words came from the compiler, or passed `spirv::check_replacement`.
        Owned::new(self.gpu, shader, unsafe { self.gpu.device.create_shader_module(&info, None) })
    }

    fn graphics(
        &self,
        graphics: &Graphics,
        stages: &[vk::PipelineShaderStageCreateInfo],
    ) -> ash::prelude::VkResult<Vec<vk::Pipeline>> {
        let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
        if let Some(Vertices { stride, attributes: fields }) = graphics.instances {
            buffers.push(vk::VertexInputBindingDescription {
                binding: 0,
                stride: stride as u32,
                input_rate: vk::VertexInputRate::INSTANCE,
            });
            for (location, &(format, offset)) in (0..).zip(fields) {
                attributes.push(vk::VertexInputAttributeDescription {
                    location,
                    binding: 0,
                    format,
                    offset: offset as u32,
                });
            }
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(graphics.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let rasterization =
            vk::PipelineRasterizationStateCreateInfo::default().cull_mode(vk::CullModeFlags::NONE).line_width(1.0);
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(graphics.depth)
            .depth_write_enable(graphics.depth)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);

        let (source, destination) = match graphics.blend {
            Blend::Over => (vk::BlendFactor::SRC_ALPHA, vk::BlendFactor::ONE_MINUS_SRC_ALPHA),
            Blend::Add | Blend::Replace => (vk::BlendFactor::ONE, vk::BlendFactor::ONE),
        };
        let attachments = [vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(graphics.blend != Blend::Replace)
            .src_color_blend_factor(source)
            .dst_color_blend_factor(destination)
            .src_alpha_blend_factor(vk::BlendFactor::ONE)
            .dst_alpha_blend_factor(destination)
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&attachments);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(std::slice::from_ref(&graphics.format))
            .depth_attachment_format(if graphics.depth { vk::Format::D32_SFLOAT } else { vk::Format::UNDEFINED });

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
            .layout(self.layout)
            .push_next(&mut formats);
        // SAFETY: `info` points only at locals and at modules that the caller keeps alive.
        unsafe { self.gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }
            .map_err(|(_, error)| error)
    }
}
