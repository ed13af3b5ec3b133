//! What a frame asks of whatever it shows: a scene that is played back, or the game.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use homing_beams::{Beams, Report, View};
use image::RgbaImage;

use crate::app::shared::{CameraParams, SceneryParams, Solid};

pub trait World {
    /// What a frame can be asked to look through.
    type Camera: Copy;

    fn beams(&self) -> &Beams;
    fn beams_mut(&mut self) -> &mut Beams;
    fn look(&self) -> Look;
    /// Takes this many steps, which may be none.
    fn advance(&mut self, steps: u32) -> Result<()>;
    /// Takes in what a finished frame has to tell.
    fn apply_report(&mut self, report: Report);
    /// Called when a frame that drew has finished. Returns how many beams were alive, for its timings.
    fn count_drawn(&mut self) -> u64;
    /// What a frame shows in this `area` of its picture, if it is `lag` steps behind the simulation.
    /// `camera` stands in for its own.
    fn snapshot(&self, camera: Option<Self::Camera>, lag: f64, area: vk::Rect2D) -> Snapshot;
}

/// What pipelines and images are made for.
#[derive(PartialEq)]
pub struct Look {
    /// Without its textures, which are uploaded from the pixels.
    pub material: homing_beams::Material,
    pub texture: Option<Rc<RgbaImage>>,
    pub layers: Vec<Rc<RgbaImage>>,
    pub is_orthographic: bool,
    pub has_sky: bool,
    pub has_ground: bool,
    /// Whether the sky has sunlight or clouds, and whether the ground is a sea.
    pub has_weather: bool,
    pub has_waves: bool,
    /// Whether anything opaque can hide a beam, and whether beams light it.
    pub has_solids: bool,
    pub has_lights: bool,
    pub has_bloom: bool,
}

/// What can change from frame to frame.
pub struct Snapshot {
    /// Each is one camera, as the library takes it and as the scenery's shaders do.
    pub views: Vec<(View, CameraParams)>,
    pub scenery: SceneryParams,
    pub solids: Vec<Solid>,
    /// The share of the light that is blurred, and how much each level of the blur takes from the wider one.
    pub bloom_strength: f32,
    pub bloom_radius: f32,
    /// Sentences for whoever opens a capture. Each becomes a label.
    pub notes: Vec<String>,
}

/// The most views, and the most solids, in a snapshot.
pub const MOST_VIEWS: usize = 5;
pub const MOST_SOLIDS: usize = 4096;
