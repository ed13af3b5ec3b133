//! The commands `scenes` and `devices`.

use std::fmt::Write;

use anyhow::{Context, Result};
use ash::vk;

use crate::app::cli::DeviceOptions;
use crate::app::host::{Instance, adapter};
use crate::app::output;
use crate::app::scene::builtin;

pub fn scenes(name: Option<&str>) -> Result<()> {
    let Some(name) = name else {
        return output::print(
            &builtin::summaries().map(|(name, summary)| format!("{name:<10}{summary}\n")).collect::<String>(),
        );
    };
    let text = builtin::text(name)
        .with_context(|| format!("no built-in scene is named {name:?}; choose from {}", builtin::names().join(", ")))?;
    output::print(text)
}

pub fn devices(options: &DeviceOptions) -> Result<()> {
    let instance = Instance::new(options.validate, false)?;
    let mut text = String::new();
    for (index, adapter) in adapter::list(&instance, None)?.iter().enumerate() {
        let vk::PhysicalDeviceProperties { api_version, device_type, .. } = adapter.properties;
        let version = format!("{}.{}", vk::api_version_major(api_version), vk::api_version_minor(api_version));
        writeln!(text, "{index}: {}\n   {device_type:?}, Vulkan {version}, {}", adapter.name, adapter.driver)?;
        for (index, family) in adapter.families.iter().enumerate() {
            writeln!(
                text,
                "   queue family {index}: {} × {:?}, {} timestamp bits",
                family.count, family.flags, family.timestamp_bits
            )?;
        }
        match &adapter.queues {
            Err(reason) => writeln!(text, "   unusable: {reason}"),
            Ok((graphics, None)) => {
                writeln!(text, "   draws and simulates on one queue, of family {}", graphics.family)
            }
            Ok((graphics, Some(compute))) => writeln!(
                text,
                "   draws on family {}, and simulates on queue {} of family {}",
                graphics.family, compute.index, compute.family
            ),
        }?;
    }
    output::print(&text)
}
