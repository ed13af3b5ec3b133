//! The game, as the program's frame sees it: its beams, its camera and its solids.

use std::f32::consts::TAU;

use anyhow::Result;
use ash::vk;
use glam::{DVec3, Quat, Vec2, Vec3, vec3};
use homing_beams::{Beams, Report, Shape};

use super::enemy::{Enemy, Kind};
use super::{CRAFT, DEMO_STEPS, DT, Game, STEP_RATE, land};
use crate::app::camera::Camera;
use crate::app::cli::Play;
use crate::app::host::frame::Frames;
use crate::app::host::resources::{Resources, config_for_drawing};
use crate::app::host::shaders::Shaders;
use crate::app::host::world::{Look, Snapshot, World};
use crate::app::pane::Pane;
use crate::app::scene::Lens;
use crate::app::shared::Solid;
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
        let config = config_for_drawing().step_rate(STEP_RATE.into()).capacity(4096).trails(96).sparks(20);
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
        Look { has_lights: true, ..look_of(&self.landscape) }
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
        let (eye, lag) = (self.eye(lag as f32), lag as f32);
        let ahead = eye + camera_rotation() * Vec3::NEG_Z;
        let camera = Camera::looking(eye.into(), ahead.into(), Lens::Perspective(FOV.into()));
        // The origin rides the rail with the camera, which is what makes the ground's grid stream by.
        let rail = DVec3::NEG_Z * (f64::from(self.step) - f64::from(lag)) * f64::from(land::SPEED * DT);

        let mut solids = Vec::new();
        for (id, tower) in self.land.towers.iter().filter_map(|&id| Some((id, self.beams.target(id).ok()?))) {
            let Shape::Box { size } = tower.shape else { continue };
            solids.push(block(
                self.position(id, lag),
                Quat::from_array(tower.rotation),
                size.into(),
                vec3(0.1, 0.16, 0.5),
            ));
        }
        for enemy in &self.run.enemies {
            solids.extend(body_of(enemy, self.position(enemy.id, lag), (enemy.age as f32 - lag) * DT));
        }
        if self.tally.health > 0 {
            let bank = self.beams.target(self.player).map_or(0.0, |it| -0.1 * it.velocity[0]);
            solids.extend(craft(eye + CRAFT, Quat::from_rotation_z(bank)));
        }
        snapshot_of(&self.landscape, &[Pane { area, viewpoint: camera.seen_from(rail, rail), technique: None }], solids)
    }
}

fn block(position: Vec3, rotation: Quat, size: Vec3, color: Vec3) -> Solid {
    Solid { position: position.into(), radius: 0.0, rotation: rotation.into(), size: size.into(), color: color.into() }
}

fn ball(position: Vec3, radius: f32, color: Vec3) -> Solid {
    Solid { radius, ..block(position, Quat::IDENTITY, Vec3::ZERO, color) }
}

/// A ball among blades that turn. It flashes when it is hit. A torpedo is seen by its beam alone.
fn body_of(enemy: &Enemy, centre: Vec3, seconds: f32) -> Vec<Solid> {
    let (blades, turn_rate, paint) = match enemy.kind {
        Kind::Torpedo => return Vec::new(),
        Kind::Drone => (3, 1.6, vec3(1.0, 0.16, 0.05)),
        Kind::Gunship => (4, -0.7, vec3(0.9, 0.5, 0.04)),
        Kind::Boss => (10, 0.35, vec3(0.9, 0.06, 0.3)),
    };
    let flash = enemy.hurt_at.map_or(0.0, |age| (1.0 - (enemy.age - age) as f32 / 6.0).max(0.0));
    let (radius, paint) = (enemy.kind.radius(), paint + 0.6 * flash);
    let blade = |nth: u32| {
        let turn = Quat::from_rotation_z(turn_rate * seconds + TAU * nth as f32 / blades as f32);
        let size = radius
            * vec3(if nth.is_multiple_of(2) || blades < 6 { 1.1 } else { 0.6 }, 1.5 / blades as f32 + 0.08, 0.15);
        block(centre + turn * Vec3::X * (radius + size.x / 2.0), turn * Quat::from_rotation_y(-0.5), size, paint)
    };
    (0..blades).map(blade).chain([ball(centre, 0.9 * radius, paint)]).collect()
}

fn craft(centre: Vec3, bank: Quat) -> [Solid; 3] {
    let paint = vec3(0.1, 0.45, 1.0);
    let [left, right] = [-1.0, 1.0].map(|side: f32| {
        let swept = bank * Quat::from_rotation_z(-0.25 * side) * Quat::from_rotation_y(-0.5 * side);
        block(centre + swept * Vec3::X * 0.62 * side, swept, vec3(0.9, 0.05, 0.4), paint)
    });
    [left, right, ball(centre, 0.22, paint)]
}
