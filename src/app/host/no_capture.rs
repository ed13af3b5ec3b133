//! Stands in for `capture.rs` on macOS, which RenderDoc does not support.

use std::path::Path;

use anyhow::{Result, bail};

const REASON: &str =
    "there is no RenderDoc for macOS, so nothing can be captured; Xcode can capture the Metal frame instead";

pub fn is_attached() -> bool {
    false
}

/// # Safety
/// It is always safe here.
pub unsafe fn attach(_: &Path) -> Result<()> {
    bail!(REASON)
}

pub fn around<R>(_: impl FnOnce() -> Result<R>) -> Result<R> {
    bail!(REASON)
}
