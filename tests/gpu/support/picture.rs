//! Pictures, rendered or computed, as [`super::CAMERA`] sees them.

use std::path::Path;

use glam::{DVec3, dvec3};

use super::Folder;

pub const WIDTH: usize = 480;
pub const HEIGHT: usize = 270;

/// The size of a pixel, one metre deep.
pub const PIXEL: f64 = 2.0 * 0.577_350_269_189_625_8 / HEIGHT as f64;

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<DVec3>,
}

impl Folder {
    /// `scene.toml` at the time 1, unless the options give another.
    pub fn render(&self, file: &str, options: &str) -> Picture {
        let time = if options.contains("--time") { "" } else { "--time 1" };
        self.run(&format!("render scene.toml --size {WIDTH}x{HEIGHT} --out {file} {time} {options}"));
        Picture::open(&self.path(file))
    }
}

/// A scene's linear light.
pub fn light(scene: &str, options: &str) -> Picture {
    Folder::with(scene).render("light.exr", options)
}

/// A scene as the window shows it, from 0 to 1.
pub fn shown(scene: &str, options: &str) -> Picture {
    Folder::with(scene).render("shown.png", options)
}

impl Picture {
    pub fn open(path: &Path) -> Self {
        let image = image::open(path).unwrap().into_rgb32f();
        let pixels: Vec<DVec3> = image.pixels().map(|pixel| pixel.0.map(f64::from).into()).collect();
        assert!(pixels.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0));
        Self { width: image.width() as usize, pixels }
    }

    /// `shade` gets the ray through each pixel's centre, one metre deep.
    pub fn trace<T: Into<Shade>>(shade: impl Fn(DVec3) -> T) -> Self {
        let ray = |index: usize| {
            let (x, y) = ((index % WIDTH) as f64 + 0.5, (index / WIDTH) as f64 + 0.5);
            dvec3((x - WIDTH as f64 / 2.0) * PIXEL, (HEIGHT as f64 / 2.0 - y) * PIXEL, -1.0)
        };
        Self { width: WIDTH, pixels: (0..WIDTH * HEIGHT).map(|index| shade(ray(index)).into().0).collect() }
    }

    pub fn at(&self, x: usize, y: usize) -> DVec3 {
        self.pixels[y * self.width + x]
    }

    /// The pixel that shows a point.
    pub fn toward(&self, point: DVec3) -> DVec3 {
        let across = point / (-point.z * PIXEL);
        self.at((WIDTH as f64 / 2.0 + across.x) as usize, (HEIGHT as f64 / 2.0 - across.y) as usize)
    }

    pub fn map(&self, change: impl Fn(DVec3) -> DVec3) -> Self {
        Self { width: self.width, pixels: self.pixels.iter().copied().map(change).collect() }
    }

    pub fn minus(&self, other: &Self) -> Self {
        Self { width: self.width, pixels: self.pixels.iter().zip(&other.pixels).map(|(a, b)| a - b).collect() }
    }

    pub fn sum(&self) -> DVec3 {
        self.pixels.iter().sum()
    }

    /// The mean of the channels' sums.
    pub fn total(&self) -> f64 {
        self.sum().element_sum() / 3.0
    }

    pub fn peak(&self) -> f64 {
        self.pixels.iter().map(|pixel| pixel.max_element()).fold(0.0, f64::max)
    }

    pub fn count(&self, matches: impl Fn(DVec3) -> bool) -> usize {
        self.pixels.iter().filter(|&&pixel| matches(pixel)).count()
    }

    /// The width and height of what is lit.
    pub fn extent(&self) -> (f64, f64) {
        let lit = || (0..self.pixels.len()).filter(|&index| is_lit(self.pixels[index]));
        let span =
            |of: &dyn Fn(usize) -> usize| lit().map(of).max().map_or(0, |most| most + 1 - lit().map(of).min().unwrap());
        (span(&|index| index % self.width) as f64, span(&|index| index / self.width) as f64)
    }

    /// The intersection over the union of what is lit in each.
    pub fn overlap(&self, other: &Self) -> f64 {
        let pairs = || self.pixels.iter().zip(&other.pixels).map(|(&a, &b)| (is_lit(a), is_lit(b)));
        pairs().filter(|(a, b)| a & b).count() as f64 / pairs().filter(|(a, b)| a | b).count() as f64
    }

    /// The light that is out of place, as a share of `wanted`'s.
    pub fn misplaced(&self, wanted: &Self) -> f64 {
        assert!(wanted.total() > 0.0);
        self.minus(wanted).map(DVec3::abs).total() / wanted.total()
    }

    #[track_caller]
    pub fn assert_matches(&self, wanted: &Self, share: f64) {
        let misplaced = self.misplaced(wanted);
        assert!(misplaced <= share, "{misplaced} of the light is misplaced, and the limit is {share}");
    }
}

pub fn is_lit(pixel: DVec3) -> bool {
    pixel.max_element() > 1e-6
}

pub fn decode_srgb(color: DVec3) -> DVec3 {
    color.map(|c| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) })
}

/// A colour, or a grey.
pub struct Shade(DVec3);

impl From<DVec3> for Shade {
    fn from(color: DVec3) -> Self {
        Self(color)
    }
}

impl From<f64> for Shade {
    fn from(grey: f64) -> Self {
        Self(DVec3::splat(grey))
    }
}
