//! The material's texture: a path in the scene file, and the PNG that it leads to.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use image::{ImageError, ImageFormat, ImageReader, RgbaImage};
use serde::Serialize;

use super::form::{Description, Form, Value};
use super::limits::TEXTURE_SIDE;
use super::reader::{FORWARD_SLASHES, Key, Parsed};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct TextureFile {
    pub path: PathBuf,
    #[serde(skip)]
    pub pixels: Rc<RgbaImage>,
}

impl Value for TextureFile {
    /// The picture is read by [`Self::load`], once it is known where to look.
    fn read(&mut self, key: &Key, _: &Description) -> Parsed<()> {
        key.text().map(|text| self.path = text.into())
    }

    fn form(&mut self) -> Form<'_> {
        Form::Path(&mut self.path)
    }
}

impl TextureFile {
    pub(super) fn load(key: &Key, folder: &Path) -> Parsed<Self> {
        let text = key.text()?;
        key.require(!text.is_empty(), "it is empty; give the path of a PNG, relative to the scene file")?;
        let path = folder.join(text);
        // Between double quotes, the \b of art\beam.png has become a control character.
        let escaped = format!("a backslash in double quotes starts an escape; {FORWARD_SLASHES}");
        key.require(path.exists() || !text.contains(char::is_control), escaped)?;
        Self::open(&path).map_err(|error| {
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
