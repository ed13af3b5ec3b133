//! A descriptor set. `build.rs` gives each folder of shaders its `LAYOUT`, and a struct `Bindings` with a
//! field for each binding, which has that binding's name in the GLSL.

use std::sync::Arc;

use ash::vk;

use super::{Buffer, Device, Owned, failed};
use crate::Result;

/// Every binding and push constant is visible to all the stages that we use.
pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

/// The most that every device allows.
pub(super) const PUSH_CONSTANT_BYTES: u32 = 128;

/// Each binding's number and kind.
pub type SetLayout = &'static [(u32, vk::DescriptorType)];

/// `bytes` of a uniform buffer, from an offset that is given each time the set is bound.
#[derive(Clone, Copy)]
pub struct Uniform {
    pub buffer: vk::Buffer,
    pub bytes: u64,
}

/// An image that a shader samples.
#[derive(Clone, Copy)]
pub struct Sampled {
    pub view: vk::ImageView,
    pub sampler: vk::Sampler,
    pub layout: vk::ImageLayout,
}

/// What one binding holds.
pub enum Resource {
    Storage(vk::Buffer),
    Uniform(Uniform),
    Sampled(Sampled),
}

impl Buffer {
    pub const KIND: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;
}

impl Uniform {
    pub const KIND: vk::DescriptorType = vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC;
}

impl Sampled {
    pub const KIND: vk::DescriptorType = vk::DescriptorType::COMBINED_IMAGE_SAMPLER;

    /// In the usual layout for that.
    pub fn new(view: vk::ImageView, sampler: vk::Sampler) -> Self {
        Self { view, sampler, layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL }
    }
}

pub struct DescriptorSet {
    pub(super) raw: vk::DescriptorSet,
    pool: Owned<vk::DescriptorPool>,
    _layout: Owned<vk::DescriptorSetLayout>,
}

impl DescriptorSet {
    pub fn new(device: &Arc<Device>, name: &str, bindings: SetLayout) -> Result<Self> {
        let layout = create_layout(device, name, bindings)?;
        let sizes = Vec::from_iter(bindings.iter().map(|&(_, ty)| vk::DescriptorPoolSize { ty, descriptor_count: 1 }));
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: `info` is complete.
        let pool = Owned::new(device, name, unsafe { device.create_descriptor_pool(&info, None) })?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(*pool).set_layouts(std::slice::from_ref(&*layout));
        // SAFETY: the pool was sized for exactly this set, which is freed with it.
        let raw = unsafe { device.allocate_descriptor_sets(&info) }.map_err(failed("create", name))?[0];
        device.name(raw, name);
        Ok(Self { raw, pool, _layout: layout })
    }

    /// No unfinished command buffer may be using the set.
    pub fn write(&self, bindings: Vec<(u32, Resource)>) {
        for (number, resource) in bindings {
            let write =
                |kind| vk::WriteDescriptorSet::default().dst_set(self.raw).dst_binding(number).descriptor_type(kind);
            // SAFETY: nothing is using the set, and this binding has this type.
            let update =
                |write: vk::WriteDescriptorSet| unsafe { self.pool.device.update_descriptor_sets(&[write], &[]) };
            let part = |buffer, range| [vk::DescriptorBufferInfo { buffer, offset: 0, range }];
            match resource {
                Resource::Storage(buffer) => update(write(Buffer::KIND).buffer_info(&part(buffer, vk::WHOLE_SIZE))),
                Resource::Uniform(it) => update(write(Uniform::KIND).buffer_info(&part(it.buffer, it.bytes))),
                Resource::Sampled(Sampled { view: image_view, sampler, layout: image_layout }) => {
                    update(write(Sampled::KIND).image_info(&[vk::DescriptorImageInfo {
                        sampler,
                        image_view,
                        image_layout,
                    }]));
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
    bindings: SetLayout,
) -> Result<Owned<vk::DescriptorSetLayout>> {
    let binding = |&(number, kind): &(u32, vk::DescriptorType)| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(number)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(STAGES)
    };
    let bindings: Vec<_> = bindings.iter().map(binding).collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: `info` is complete.
    Owned::new(device, name, unsafe { device.create_descriptor_set_layout(&info, None) })
}
