//! A scene and its playback, in the terms of the host's frame.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use glam::{DVec3, Quat};
use homing_beams::{Beams, Material, Report, SmallBeams, Technique};
use indicatif::ProgressBar;

use super::camera::Camera;
use super::host::Gpu;
use super::host::offscreen::{Goal, Offscreen};
use super::host::resources::{Resources, config_for_drawing};
use super::host::shaders::Shaders;
use super::host::world::{Look, MOST_SOLIDS, MOST_VIEWS, Snapshot, World};
use super::pane::Pane;
use super::scene::{MOST_STEPS_PER_FRAME, Playback, Scene, Sky, limits};
use super::shared::{NO_HULL, NOISE_PERIOD, SceneryParams, Solid};
use super::{follow, lesson};

const _: () = assert!(Technique::ALL.len() <= MOST_VIEWS && limits::TARGETS <= MOST_SOLIDS);

pub fn look_of(scene: &Scene) -> Look {
    let material = Material::default()
        .tiling(scene.material.tiling.as_vec2().into())
        .offset(scene.material.offset.as_vec2().into())
        .focus(scene.material.focus as f32)
        .fade_distance(scene.material.softness.map_or(0.0, |softness| 1.0 / softness) as f32);
    Look {
        material,
        texture: scene.material.texture.as_ref().map(|texture| texture.pixels.clone()),
        layers: scene.layers().iter().map(|texture| texture.pixels.clone()).collect(),
        is_orthographic: scene.camera.lens().is_orthographic(),
        has_sky: scene.sky.is_some(),
        has_ground: scene.ground.is_some(),
        has_weather: scene.sky.is_some_and(|sky| sky.sunlight != DVec3::ZERO || sky.clouds > 0.0),
        has_waves: scene.ground.is_some_and(|ground| ground.waves > 0.0),
        has_solids: scene.has_solids(),
        has_lights: scene.has_lights(),
        has_bloom: scene.bloom.is_some(),
    }
}

/// The scene's sky, ground, fog and bloom, with these solids, as these panes see them at this time. They share one origin.
pub fn snapshot_of(scene: &Scene, panes: &[Pane], solids: Vec<Solid>, seconds: f64) -> Snapshot {
    let black = Sky { zenith: DVec3::ZERO, horizon: DVec3::ZERO, ..Sky::default() };
    let (sky, ground, bloom) =
        (scene.sky.unwrap_or(black), scene.ground.unwrap_or_default(), scene.bloom.unwrap_or_default());
    let origin = panes[0].viewpoint.origin;
    let scenery = SceneryParams {
        zenith: sky.zenith.as_vec3().into(),
        stars: sky.stars as f32,
        horizon: sky.horizon.as_vec3().into(),
        mountains: sky.mountains.to_radians().sin() as f32,
        ground: ground.color.as_vec3().into(),
        height: (ground.height - origin.y) as f32,
        lines: ground.lines.as_vec3().into(),
        spacing: ground.spacing as f32,
        grid_phase: [origin.x, origin.z].map(|it| (it / ground.spacing % f64::from(NOISE_PERIOD)) as f32),
        to_sun: sky.sun.normalize().as_vec3().into(),
        clouds: sky.clouds as f32,
        sunlight: sky.sunlight.as_vec3().into(),
        waves: ground.waves as f32,
        swell: (seconds / 8.0 % f64::from(NOISE_PERIOD)) as f32,
    };
    let views = panes.iter().map(|pane| pane.view(scene.fog)).collect();
    let (bloom_strength, bloom_radius) = (bloom.strength as f32, bloom.radius as f32);
    Snapshot { views, scenery, solids, bloom_strength, bloom_radius, notes: Vec::new() }
}

impl Resources<Playback> {
    /// The clock starts at `start` seconds.
    pub fn of_scene(
        shaders: &Shaders,
        scene: Scene,
        start: f64,
        extent: vk::Extent2D,
        small_beams: SmallBeams,
        output: Option<vk::Format>,
    ) -> Result<Self> {
        let config = config_for_drawing().hit_capacity(0).small_beams(small_beams);
        Self::new(
            shaders,
            Playback::new(scene, start, config, |config| shaders.gpu.create_beams(config))?,
            extent,
            output,
        )
    }

    /// Carries on with another scene, which the playback [has room for](Playback::has_room_for). If that
    /// fails, it carries on with the old one.
    pub fn edit(&mut self, scene: Scene) -> Result<()> {
        let old = self.world.edit(scene)?;
        self.follow_look().or_else(|error| self.world.edit(old).and(Err(error)))
    }
}

impl Offscreen<Playback> {
    pub fn of_scene(
        gpu: &Rc<Gpu>,
        scene: Scene,
        start: f64,
        extent: vk::Extent2D,
        small_beams: SmallBeams,
        goal: Goal,
    ) -> Result<Self> {
        Self::showing(gpu, extent, goal, |shaders, output| {
            Resources::of_scene(shaders, scene, start, extent, small_beams, output)
        })
    }

    /// Simulates without drawing, until the rest of the way to `seconds` fits in `last_frame` steps.
    pub fn skip_toward(&mut self, seconds: f64, last_frame: u32, progress: &ProgressBar) -> Result<()> {
        while let steps @ 1.. = self.steps_to(seconds).saturating_sub(last_frame.into()) {
            let steps = steps.min(MOST_STEPS_PER_FRAME.into());
            self.skip(steps as u32)?;
            progress.inc(steps);
        }
        Ok(())
    }

    /// The steps that remain to `seconds`, and the `lag` of a picture at that time.
    pub fn way_to(&self, seconds: f64) -> (u32, f64) {
        let scene = &self.resources.world.scene;
        (self.steps_to(seconds) as u32, (scene.steps_until(seconds) as f64 - seconds * scene.step_rate).max(0.0))
    }

    fn steps_to(&self, seconds: f64) -> u64 {
        let Playback { scene, first_step, next_step, .. } = &self.resources.world;
        first_step + scene.steps_until(seconds) - next_step
    }
}

impl World for Playback {
    type Camera = Camera;

    fn beams(&self) -> &Beams {
        &self.beams
    }

    fn beams_mut(&mut self) -> &mut Beams {
        &mut self.beams
    }

    fn look(&self) -> Look {
        look_of(&self.scene)
    }

    fn advance(&mut self, steps: u32) -> Result<()> {
        Playback::advance(self, steps)
    }

    fn apply_report(&mut self, report: Report) {
        Playback::apply_report(self, report);
    }

    fn count_drawn(&mut self) -> u64 {
        self.warn_of_lost_effects();
        self.alive()
    }

    fn snapshot(&self, camera: Option<Camera>, lag: f64, area: vk::Rect2D) -> Snapshot {
        let solids = self.shown_targets(lag).map(|(_, target, centre)| Solid {
            position: centre.as_vec3().into(),
            radius: target.radius.unwrap_or_default() as f32,
            size: target.size.unwrap_or(DVec3::Y * target.line()).as_vec3().into(),
            color: target.color.as_vec3().into(),
            rotation: target
                .hull
                .map_or(Quat::IDENTITY, |_| target.motion.attitude(self.seconds(lag)).as_quat())
                .into(),
            hull: target.hull.map_or(NO_HULL, |hull| hull as u32),
            flash: 0.0,
        });
        let camera = camera.unwrap_or_else(|| Camera::new(&self.scene.camera));
        let panes = lesson::panes(&self.scene, camera, self.origin, self.seconds(lag), area);
        let notes = follow::notes(self, &panes[0], self.seconds(lag));
        Snapshot { notes, ..snapshot_of(&self.scene, &panes, solids.collect(), self.seconds(lag)) }
    }
}
