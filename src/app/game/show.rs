//! The game, as the program's frame sees it: its beams, its camera and its solids.

use std::f32::consts::PI;

use anyhow::Result;
use ash::vk;
use glam::{DVec3, EulerRot, Quat, Vec2, Vec3, vec3};
use homing_beams::{Beams, Report, Shape};

use super::arsenal::Arsenal;
use super::enemy::{Enemy, Kind};
use super::{CRAFT, DEMO_STEPS, DT, Game, STEP_RATE, land};
use crate::app::camera::Camera;
use crate::app::cli::Play;
use crate::app::host::frame::Frames;
use crate::app::host::resources::{Resources, config_for_drawing};
use crate::app::host::shaders::Shaders;
use crate::app::host::world::{Look, Snapshot, World};
use crate::app::hulls::Hull;
use crate::app::pane::Pane;
use crate::app::scene::Lens;
use crate::app::shared::{NO_HULL, Solid};
use crate::app::show::{look_of, snapshot_of};

/// In degrees. The camera looks a little up, and never turns.
pub const FOV: f32 = 56.0;
const PITCH: f32 = 6.0;

fn camera_rotation() -> Quat {
    Quat::from_rotation_x(PITCH.to_radians())
}

/// Where an offset from the eye is seen on a screen one metre away, and its depth.
pub fn on_screen(offset: Vec3) -> (Vec2, f32) {
    let seen = camera_rotation().inverse() * offset;
    (seen.truncate() / -seen.z, -seen.z)
}

pub fn steps_in(seconds: f64) -> u32 {
    (seconds * f64::from(STEP_RATE)).round() as u32
}

/// Plays this many steps without drawing.
pub fn skip(frames: &mut Frames, resources: &mut Resources<Game>, steps: u32) -> Result<()> {
    while let left @ 1.. = steps - resources.world.step {
        frames.begin(resources)?;
        frames.submit(resources, left.min(DEMO_STEPS), None)?;
    }
    frames.finish(resources)?;
    frames.history.forget_undrawn();
    Ok(())
}

impl Game {
    pub fn on_gpu(shaders: &Shaders, options: &Play, output: Option<vk::Format>) -> Result<Resources<Self>> {
        let config = config_for_drawing().step_rate(STEP_RATE.into()).capacity(4096).trails(256).sparks(20);
        let game = Self::new(
            shaders.gpu.create_beams(config.small_beams(options.draw.small_beams))?,
            options.technique,
            options.demo,
        )?;
        Resources::new(shaders, game, options.draw.size, output)
    }
}

impl World for Game {
    type Camera = ();

    fn beams(&self) -> &Beams {
        &self.beams
    }

    fn beams_mut(&mut self) -> &mut Beams {
        &mut self.beams
    }

    fn look(&self) -> Look {
        Look { has_lights: true, has_weather: true, ..look_of(&self.daylight(0.0).landscape()) }
    }

    fn advance(&mut self, steps: u32) -> Result<()> {
        (std::mem::take(&mut self.played_ahead)..steps).try_for_each(|_| self.tick())
    }

    fn count_drawn(&mut self) -> u64 {
        self.arsenal.alive(&self.beams)
    }

    fn apply_report(&mut self, report: Report) {
        self.events.extend(report.events);
    }

    fn snapshot(&self, _: Option<()>, lag: f64, area: vk::Rect2D) -> Snapshot {
        let (daylight, seconds) = (self.daylight(lag), (f64::from(self.step) - lag) * f64::from(DT));
        let (eye, lag) = (self.eye(lag as f32), lag as f32);
        let ahead = eye + camera_rotation() * Vec3::NEG_Z;
        let camera = Camera::looking(eye.into(), ahead.into(), Lens::Perspective(FOV.into()));
        // The origin rides the rail with the camera, which is what makes the waves stream by.
        let rail = DVec3::NEG_Z * seconds * f64::from(land::SPEED);

        let mut solids = Vec::new();
        for (id, tower) in self.land.towers.iter().filter_map(|&id| Some((id, self.beams.target(id).ok()?))) {
            let Shape::Box { size } = tower.shape else { continue };
            let (position, color) = (self.position(id, lag).into(), daylight.towers.as_vec3().into());
            solids.push(Solid {
                position,
                radius: 0.0,
                rotation: tower.rotation,
                size,
                color,
                hull: NO_HULL,
                flash: 0.0,
            });
        }
        for enemy in self.run.enemies.iter().filter(|it| it.health > 0 || it.kind == Kind::Boss) {
            let velocity = self.beams.target(enemy.id).map_or(Vec3::ZERO, |it| it.velocity.into());
            solids.push(hull_of(enemy, self.position(enemy.id, lag), velocity, (enemy.age as f32 - lag) * DT));
        }
        if self.tally.health > 0 {
            let [right, up, _] = self.beams.target(self.player).map_or([0.0; 3], |it| it.velocity);
            let attitude = Quat::from_euler(EulerRot::YXZ, -0.04 * right, 0.12 + 0.03 * up, -0.07 * right);
            solids.push(hull(Hull::Craft, eye + CRAFT, attitude, 0.8, vec3(0.02, 0.3, 0.9)));
        }
        let pane = Pane { area, viewpoint: camera.seen_from(rail, rail), technique: None };
        snapshot_of(&daylight.landscape(), &[pane], solids, seconds)
    }
}

fn hull(hull: Hull, position: Vec3, rotation: Quat, radius: f32, livery: Vec3) -> Solid {
    let (position, rotation, color) = (position.into(), rotation.into(), livery.into());
    Solid { position, radius, rotation, size: [0.0; 3], color, hull: hull as u32, flash: 0.0 }
}

/// It faces the player, spins or banks, and flashes when it is hit. A boss's wreck crumbles away among its blasts.
fn hull_of(enemy: &Enemy, centre: Vec3, velocity: Vec3, seconds: f32) -> Solid {
    let (shape, roll, livery) = match enemy.kind {
        Kind::Drone => (Hull::Drone, 1.2 * seconds, vec3(0.7, 0.012, 0.012)),
        Kind::Gunship => (Hull::Gunship, 0.05 * velocity.x, vec3(0.6, 0.02, 0.012)),
        Kind::Torpedo => (Hull::Torpedo, 4.0 * seconds, vec3(0.05, 0.6, 0.08)),
        Kind::Boss => (Hull::Boss, 0.35 * seconds, vec3(0.7, 0.015, 0.015)),
    };
    let attitude = Quat::from_euler(EulerRot::YXZ, PI + 0.05 * velocity.x, -0.15, roll);
    let flash = enemy.hurt_at.map_or(0.0, |age| (1.0 - (enemy.age - age) as f32 / 6.0).max(0.0));
    let radius = enemy.kind.radius();
    let dead_for = enemy.hurt_at.filter(|_| enemy.health == 0).map_or(0, |age| enemy.age - age);
    let left = 1.0 - (dead_for as f32 / (Arsenal::blast_steps(radius) + 1) as f32).powi(2);
    Solid { flash: flash / (radius * radius), ..hull(shape, centre, attitude, radius * left, livery) }
}
