//! A descriptor set that is written once. Its bindings are numbered in the order given.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::{Buffer, Gpu, Image, Owned, Uniforms};

/// Every binding and push constant is visible to all the stages that we use.
pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// Takes a dynamic offset each time the set is bound.
    Uniform(&'a Uniforms),
    Storage(&'a Buffer),
    /// Read with `texelFetch`, in this format. The view belongs to the set.
    Texels(&'a Buffer, vk::Format),
    /// Filtered, with this behaviour past the edge. The sampler belongs to the set.
    Filtered(Image, vk::SamplerAddressMode),
    /// Read with `texelFetch`, so its format need not support filtering.
    Fetched(Image),
}

impl Binding<'_> {
    pub const UNIFORM: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
    pub const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
    pub const TEXELS: vk::DescriptorType = vk::DescriptorType::UNIFORM_TEXEL_BUFFER;
    pub const IMAGE: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

    fn kind(&self) -> vk::DescriptorType {
        match self {
            Self::Uniform(_) => Self::UNIFORM,
            Self::Storage(_) => Self::STORAGE,
            Self::Texels(..) => Self::TEXELS,
            Self::Filtered(..) | Self::Fetched(_) => Self::IMAGE,
        }
    }
}

pub struct Bindings {
    pub(super) set: vk::DescriptorSet,
    samplers: Vec<Owned<vk::Sampler>>,
    views: Vec<Owned<vk::BufferView>>,
    _owned: (Owned<vk::DescriptorPool>, Owned<vk::DescriptorSetLayout>),
}

impl Bindings {
    pub fn new(gpu: &Rc<Gpu>, name: &str, bindings: &[Binding]) -> Result<Self> {
        let kinds: Vec<vk::DescriptorType> = bindings.iter().map(Binding::kind).collect();
        let layout = create_layout(gpu, name, &kinds)?;
        let sizes: Vec<_> = kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: `info` is complete.
        let pool = Owned::new(gpu, name, unsafe { gpu.device.create_descriptor_pool(&info, None) })?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(std::slice::from_ref(&*layout));
        // SAFETY: the pool was sized for exactly this set, which is freed with it.
        let set = unsafe { gpu.device.allocate_descriptor_sets(&info) }?[0];
        gpu.name(set, name);

        let mut this = Self { set, samplers: Vec::new(), views: Vec::new(), _owned: (pool, layout) };
        for (index, binding) in (0..).zip(bindings) {
            this.write(gpu, name, index, binding)?;
        }
        Ok(this)
    }

    fn write(&mut self, gpu: &Rc<Gpu>, name: &str, index: u32, binding: &Binding) -> Result<()> {
        let write =
            vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(index).descriptor_type(binding.kind());
        // SAFETY: the set is new, so nothing is using it, and this binding has this type.
        let update = |write: vk::WriteDescriptorSet| unsafe { gpu.device.update_descriptor_sets(&[write], &[]) };
        let bind_buffer = |buffer: &Buffer, range: u64| {
            update(write.buffer_info(&[vk::DescriptorBufferInfo { buffer: *buffer.raw, offset: 0, range }]));
        };
        let mut bind_image = |image: Image, filter: vk::Filter, edge: vk::SamplerAddressMode| -> Result<()> {
            let info = vk::SamplerCreateInfo::default()
                .mag_filter(filter)
                .min_filter(filter)
                .mipmap_mode(vk::SamplerMipmapMode::from_raw(filter.as_raw()))
                .address_mode_u(edge)
                .address_mode_v(edge)
                .max_lod(vk::LOD_CLAMP_NONE);
            // SAFETY: `info` is complete.
            let sampler = Owned::new(gpu, name, unsafe { gpu.device.create_sampler(&info, None) })?;
            let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
            update(write.image_info(&[vk::DescriptorImageInfo {
                sampler: *sampler,
                image_view: image.view,
                image_layout,
            }]));
            self.samplers.push(sampler);
            Ok(())
        };
        match *binding {
            Binding::Uniform(uniforms) => bind_buffer(&uniforms.buffer, Uniforms::WINDOW as u64),
            Binding::Storage(buffer) => bind_buffer(buffer, vk::WHOLE_SIZE),
            Binding::Filtered(image, edge) => bind_image(image, vk::Filter::LINEAR, edge)?,
            Binding::Fetched(image) => bind_image(image, vk::Filter::NEAREST, vk::SamplerAddressMode::CLAMP_TO_EDGE)?,
            Binding::Texels(buffer, format) => {
                let info = vk::BufferViewCreateInfo::default().buffer(*buffer.raw).format(format).range(vk::WHOLE_SIZE);
                // SAFETY: the buffer is a texel buffer, and its owner keeps it within the device's limit for one.
                let view = Owned::new(gpu, name, unsafe { gpu.device.create_buffer_view(&info, None) })?;
                update(write.texel_buffer_view(&[*view]));
                self.views.push(view);
            }
        }
        Ok(())
    }
}

/// Layouts with the same bindings are compatible, so pipelines and sets each make their own.
pub(super) fn create_layout(
    gpu: &Rc<Gpu>,
    name: &str,
    kinds: &[vk::DescriptorType],
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let binding = |(index, &kind): (u32, &vk::DescriptorType)| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(index)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(STAGES)
    };
    let bindings: Vec<_> = (0..).zip(kinds).map(binding).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: `info` is complete.
    Owned::new(gpu, name, unsafe { gpu.device.create_descriptor_set_layout(&info, None) })
}
