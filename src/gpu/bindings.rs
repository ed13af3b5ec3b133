//! A descriptor set. Its bindings are numbered in the order given.

use std::sync::Arc;

use ash::vk;
use homing_beams::Result;

use super::{Buffer, Device, Owned, Uniforms, failed};

/// Every binding and push constant is visible to all the stages that we use.
pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    /// Takes a dynamic offset each time the set is bound.
    Dynamic(&'a Uniforms),
    Uniform(vk::Buffer),
    Storage(&'a Buffer),
    Texels(vk::BufferView),
    Image(vk::ImageView, vk::Sampler, vk::ImageLayout),
}

impl Binding<'_> {
    pub const DYNAMIC: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
    pub const UNIFORM: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER;
    pub const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
    pub const TEXELS: vk::DescriptorType = vk::DescriptorType::UNIFORM_TEXEL_BUFFER;
    pub const IMAGE: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

    /// An image in the usual layout for that.
    pub fn sampled(view: vk::ImageView, sampler: vk::Sampler) -> Self {
        Self::Image(view, sampler, vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL)
    }

    fn kind(&self) -> vk::DescriptorType {
        match self {
            Self::Dynamic(_) => Self::DYNAMIC,
            Self::Uniform(_) => Self::UNIFORM,
            Self::Storage(_) => Self::STORAGE,
            Self::Texels(_) => Self::TEXELS,
            Self::Image(..) => Self::IMAGE,
        }
    }
}

pub struct Bindings {
    pub(super) set: vk::DescriptorSet,
    pool: Owned<vk::DescriptorPool>,
    _layout: Owned<vk::DescriptorSetLayout>,
}

impl Bindings {
    pub fn new(device: &Arc<Device>, name: &str, bindings: &[Binding]) -> Result<Self> {
        let this = Self::unwritten(device, name, &bindings.iter().map(Binding::kind).collect::<Vec<_>>())?;
        this.write(bindings);
        Ok(this)
    }

    pub fn unwritten(device: &Arc<Device>, name: &str, kinds: &[vk::DescriptorType]) -> Result<Self> {
        let layout = create_layout(device, name, kinds)?;
        let sizes: Vec<_> = kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: `info` is complete.
        let pool = Owned::new(device, name, unsafe { device.create_descriptor_pool(&info, None) })?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(std::slice::from_ref(&*layout));
        // SAFETY: the pool was sized for exactly this set, which is freed with it.
        let set = unsafe { device.allocate_descriptor_sets(&info) }.map_err(failed("create", name))?[0];
        device.name(set, name);
        Ok(Self { set, pool, _layout: layout })
    }

    /// No unfinished command buffer may be using the set.
    pub fn write(&self, bindings: &[Binding]) {
        for (index, binding) in (0..).zip(bindings) {
            let write =
                vk::WriteDescriptorSet::default().dst_set(self.set).dst_binding(index).descriptor_type(binding.kind());
            // SAFETY: nothing is using the set, and this binding has this type.
            let update =
                |write: vk::WriteDescriptorSet| unsafe { self.pool.device.update_descriptor_sets(&[write], &[]) };
            let bind_buffer = |buffer: vk::Buffer, range: u64| {
                update(write.buffer_info(&[vk::DescriptorBufferInfo { buffer, offset: 0, range }]));
            };
            match *binding {
                Binding::Dynamic(uniforms) => bind_buffer(*uniforms.buffer.raw, Uniforms::WINDOW as u64),
                Binding::Uniform(buffer) => bind_buffer(buffer, vk::WHOLE_SIZE),
                Binding::Storage(buffer) => bind_buffer(*buffer.raw, vk::WHOLE_SIZE),
                Binding::Texels(view) => update(write.texel_buffer_view(&[view])),
                Binding::Image(image_view, sampler, image_layout) => {
                    update(write.image_info(&[vk::DescriptorImageInfo { sampler, image_view, image_layout }]));
                }
            }
        }
    }
}

/// An image that is only read with `texelFetch` takes `NEAREST`, which every format supports.
pub fn create_sampler(
    device: &Arc<Device>,
    filter: vk::Filter,
    edge: vk::SamplerAddressMode,
) -> Result<Owned<vk::Sampler>> {
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(vk::SamplerMipmapMode::from_raw(filter.as_raw()))
        .address_mode_u(edge)
        .address_mode_v(edge)
        .max_lod(vk::LOD_CLAMP_NONE);
    // SAFETY: `info` is complete.
    Owned::new(device, "a sampler", unsafe { device.create_sampler(&info, None) })
}

/// Layouts with the same bindings are compatible, so pipelines and sets each make their own.
pub(super) fn create_layout(
    device: &Arc<Device>,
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
    Owned::new(device, name, unsafe { device.create_descriptor_set_layout(&info, None) })
}
