//! A texture, of the material or of an emitter: a path in the scene file, and the PNG that it leads to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::UVec2;
use image::{ImageError, ImageFormat, ImageReader, RgbaImage};
use serde::Serialize;

use super::Scene;
use super::form::{Description, Form, Value};
use super::limits::TEXTURE_SIDE;
use super::reader::{FORWARD_SLASHES, Key, Parsed, Table};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct TextureFile {
    pub path: PathBuf,
    #[serde(skip)]
    pub pixels: Rc<RgbaImage>,
}

impl Value for TextureFile {
    /// The picture is read by [`Scene::load_textures`], once it is known where to look.
    fn read(&mut self, key: &Key, _: &Description) -> Parsed<()> {
        key.text().map(|text| self.path = text.into())
    }

    fn form(&mut self) -> Form<'_> {
        Form::Path(&mut self.path)
    }
}

impl Scene {
    /// The material's, and then each emitter's.
    pub fn textures(&self) -> impl Iterator<Item = &TextureFile> {
        self.material.texture.iter().chain(self.emitters.iter().flat_map(|it| &it.texture))
    }

    pub fn textures_mut(&mut self) -> impl Iterator<Item = &mut TextureFile> {
        self.material.texture.iter_mut().chain(self.emitters.iter_mut().flat_map(|it| &mut it.texture))
    }

    /// The emitters' textures, each once. They are the layers of one image.
    pub fn layers(&self) -> Vec<&TextureFile> {
        let mut seen = HashSet::new();
        self.emitters.iter().flat_map(|it| &it.texture).filter(|it| seen.insert(&it.path)).collect()
    }

    /// Reads the pictures, but for those that are `known`.
    pub(super) fn load_textures(&mut self, top: &Table, folder: &Path, mut known: Vec<TextureFile>) -> Parsed<()> {
        if let Some(texture) = &mut self.material.texture {
            *texture = TextureFile::load(&top.get("material").get("texture"), folder, &mut known)?;
        }
        let (mut layers, mut size) = (HashSet::new(), UVec2::ZERO);
        for (emitter, table) in self.emitters.iter_mut().zip(top.get("emitter").items()) {
            let (Some(texture), key) = (&mut emitter.texture, table.get("texture")) else { continue };
            *texture = TextureFile::load(&key, folder, &mut known)?;
            layers.insert(texture.path.clone());
            size = size.max(texture.pixels.dimensions().into());
            let message = format!(
                "the emitters' {} textures are each stretched to {}x{}, and together may have as many pixels as one of \
                 {TEXTURE_SIDE}x{TEXTURE_SIDE}; scale the largest down",
                layers.len(),
                size.x,
                size.y
            );
            key.require(
                layers.len() as u64 * u64::from(size.element_product()) <= u64::from(TEXTURE_SIDE).pow(2),
                message,
            )?;
        }
        Ok(())
    }
}

impl TextureFile {
    fn load(key: &Key, folder: &Path, known: &mut Vec<Self>) -> Parsed<Self> {
        let text = key.text()?;
        key.require(!text.is_empty(), "it is empty; give the path of a PNG, relative to the scene file")?;
        let path = folder.join(text);
        // Between double quotes, the \b of art\beam.png has become a control character.
        let escaped = format!("a backslash in double quotes starts an escape; {FORWARD_SLASHES}");
        key.require(path.exists() || !text.contains(char::is_control), escaped)?;
        let real = path.canonicalize().unwrap_or(path.clone());
        if let Some(texture) = known.iter().find(|it| it.path == real) {
            return Ok(texture.clone());
        }
        Self::open(&path).inspect(|texture| known.push(texture.clone())).map_err(|error| {
            let fix = match error {
                ImageError::Limits(_) => format!("scale it down to at most {TEXTURE_SIDE} pixels a side"),
                _ if !path.is_file() && text.contains('\\') && !cfg!(windows) => FORWARD_SLASHES.to_owned(),
                ImageError::IoError(_) if !path.is_file() => "give a path relative to the scene file".to_owned(),
                _ => "save it again as a PNG".to_owned(),
            };
            key.problem(format!("cannot use {}: {error}; {fix}", path.display()))
        })
    }

    fn open(path: &Path) -> Result<Self, ImageError> {
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) = (Some(TEXTURE_SIDE), Some(TEXTURE_SIDE));
        let mut reader = ImageReader::open(path)?;
        reader.set_format(ImageFormat::Png);
        reader.limits(limits);
        Ok(Self { pixels: Rc::new(reader.decode()?.into_rgba8()), path: path.canonicalize()? })
    }
}
