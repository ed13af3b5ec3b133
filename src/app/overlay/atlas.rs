//! A copy of egui's textures, so that each can be uploaded whole.
//!
//! egui adds new glyphs as a patch. egui-ash-renderer 0.13 uploads a patch from the layout `UNDEFINED`,
//! which lets a GPU discard all the other glyphs.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui::{ImageData, TextureId};

#[derive(Default)]
pub struct Atlases(HashMap<TextureId, ImageDelta>);

impl Atlases {
    /// Returns the whole texture, with the changes made.
    pub fn update(&mut self, id: TextureId, changes: impl IntoIterator<Item = ImageDelta>) -> Option<&ImageDelta> {
        for change in changes {
            let Some([left, top]) = change.pos else {
                self.0.insert(id, change);
                continue;
            };
            let (ImageData::Color(whole), ImageData::Color(patch)) = (&mut self.0.get_mut(&id)?.image, &change.image);
            let whole = Arc::make_mut(whole);
            for (y, row) in (top..).zip(patch.pixels.chunks(patch.width().max(1))) {
                whole.pixels[y * whole.size[0] + left..][..row.len()].copy_from_slice(row);
            }
        }
        self.0.get(&id)
    }

    pub fn remove(&mut self, id: TextureId) {
        self.0.remove(&id);
    }
}

#[cfg(test)]
mod tests {
    use egui::{Color32, ColorImage, TextureOptions};

    use super::*;

    #[test]
    fn a_patch_comes_back_inside_the_whole_texture() {
        let (mut atlases, id, options) = (Atlases::default(), TextureId::default(), TextureOptions::LINEAR);
        let [old, new] = [Color32::RED, Color32::BLUE];
        atlases.update(id, [ImageDelta::full(ColorImage::filled([3, 3], old), options)]);
        let whole =
            atlases.update(id, [ImageDelta::partial([1, 0], ColorImage::filled([2, 2], new), options)]).unwrap();
        let ImageData::Color(image) = &whole.image;
        assert_eq!((whole.pos, &*image.pixels), (None, &[old, new, new, old, new, new, old, old, old][..]));
    }
}
