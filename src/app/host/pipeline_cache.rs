//! The pipeline cache, kept on disk from one run to the next. Losing it only costs time, so that is never an error.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::PathBuf;

use ash::prelude::VkResult;
use ash::vk;

use crate::app::interrupt;

/// A cache only grows, as shaders are edited. One that has grown past this starts afresh.
const MOST_BYTES: usize = 64 << 20;

pub struct PipelineCache {
    pub raw: vk::PipelineCache,
    device: ash::Device,
    path: Option<PathBuf>,
    loaded_bytes: usize,
}

impl PipelineCache {
    /// It must be dropped before the device is destroyed. Dropping it saves it.
    pub fn open(device: &ash::Device, properties: &vk::PhysicalDeviceProperties) -> VkResult<Self> {
        // A cache is of use only to the GPU and the driver that made it.
        let vk::PhysicalDeviceProperties { vendor_id, device_id, pipeline_cache_uuid, .. } = properties;
        let name = format!("{vendor_id:x}-{device_id:x}-{:x}", u128::from_be_bytes(*pipeline_cache_uuid));
        let path = dirs::cache_dir().map(|folder| folder.join("homing-beams").join("pipelines").join(name));

        // A driver may crash on a damaged one, so the file starts with a checksum.
        let file = path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let whole = file.split_first_chunk().filter(|(sum, data)| **sum == checksum(data) && data.len() <= MOST_BYTES);
        let loaded = whole.map_or(&[][..], |(_, data)| data);
        // SAFETY: the data is what such a device once gave out, or nothing.
        let raw = unsafe {
            device.create_pipeline_cache(&vk::PipelineCacheCreateInfo::default().initial_data(loaded), None)
        }?;
        Ok(Self { raw, device: device.clone(), path, loaded_bytes: loaded.len() })
    }

    /// Another run may be reading the file, so it is replaced whole.
    fn save(&self, data: &[u8]) -> io::Result<()> {
        let Some((path, folder)) = self.path.as_ref().and_then(|path| Some((path, path.parent()?))) else {
            return Ok(());
        };
        fs::create_dir_all(folder)?;
        let mut scratch = tempfile::NamedTempFile::new_in(folder)?;
        scratch.write_all(&[&checksum(data), data].concat())?;
        Ok(scratch.persist(path).map(drop)?)
    }
}

impl Drop for PipelineCache {
    fn drop(&mut self) {
        // SAFETY: the device is alive, and nothing builds pipelines any more.
        let data = unsafe {
            let data = self.device.get_pipeline_cache_data(self.raw);
            self.device.destroy_pipeline_cache(self.raw, None);
            data.unwrap_or_default()
        };
        if data.len() > self.loaded_bytes
            && let Err(error) = interrupt::deferred(|| self.save(&data))
        {
            log::debug!("cannot save the pipeline cache: {error}");
        }
    }
}

fn checksum(data: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    hasher.write(data);
    hasher.finish().to_le_bytes()
}
