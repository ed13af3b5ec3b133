//! Captures a frame through RenderDoc's in-application API. RenderDoc's own key captures from one
//! present to the next, which a run without a window never reaches.

use std::path::{Path, PathBuf};
use std::ptr::null;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use renderdoc::{OverlayBits, RenderDoc, V112};

use super::Instance;

/// How the names of captures begin, if that is ours to choose. RenderDoc makes any folder that is in it, so it is told late.
static STEM: OnceLock<PathBuf> = OnceLock::new();

pub fn is_attached() -> bool {
    RenderDoc::<V112>::new().is_ok()
}

/// Brings RenderDoc into the program, unless it has started that. The names of captures then begin with `stem`.
///
/// # Safety
/// The program has only one thread so far.
pub unsafe fn attach(stem: &Path) -> Result<()> {
    if is_attached() {
        return Ok(());
    }
    // SAFETY: no other thread can be reading the environment.
    unsafe { std::env::set_var("ENABLE_VULKAN_RENDERDOC_CAPTURE", "1") };
    // With that set, the Vulkan loader puts RenderDoc's layer into each instance. Connecting keeps it loaded.
    let _instance = Instance::new(false, false)?;
    // Its text would lie on the panel's buttons.
    connect()?.mask_overlay_bits(OverlayBits::NONE, OverlayBits::NONE);
    STEM.get_or_init(|| stem.to_owned());
    Ok(())
}

fn connect() -> Result<RenderDoc<V112>> {
    RenderDoc::new().ok().context(
        "RenderDoc was not found, so nothing can be captured; install it, and check its Vulkan layer with \
         `renderdoccmd vulkanlayer --explain`, or start the program with `renderdoccmd capture`",
    )
}

/// Captures what `frame` submits to both queues, and says where it was saved.
pub fn around<R>(frame: impl FnOnce() -> Result<R>) -> Result<R> {
    let mut renderdoc = connect()?;
    if let Some(stem) = STEM.get() {
        renderdoc.set_capture_file_path_template(&*std::path::absolute(stem)?.to_string_lossy());
    }
    let index = renderdoc.get_num_captures();
    renderdoc.start_frame_capture(null(), null());
    let result = frame();
    renderdoc.end_frame_capture(null(), null());
    let result = result?;
    let (path, _) = renderdoc
        .get_capture(index)
        .context("RenderDoc captured nothing; check its Vulkan layer with `renderdoccmd vulkanlayer --explain`")?;
    log::info!("captured {}", path.to_string_lossy().trim_end_matches('\0'));
    Ok(result)
}
