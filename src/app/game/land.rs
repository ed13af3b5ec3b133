//! The sea and its towers, which stream by. Both are cover, for both sides.

use std::collections::VecDeque;

use anyhow::Result;
use glam::{Quat, Vec3, vec3};
use homing_beams::{Beams, Shape, Target, TargetId};

use super::{COVER, DT};

/// In m/s.
pub const SPEED: f32 = 32.0;
pub const GROUND: f32 = -8.0;

/// Towers rise out of the sea this far ahead, one in each `TOWER_STEPS`.
const FARTHEST: f32 = 400.0;
const TOWER_STEPS: u32 = 30;

pub struct Land {
    ground: TargetId,
    /// The nearest first.
    pub towers: VecDeque<TargetId>,
    built: u32,
}

impl Land {
    pub fn new(beams: &mut Beams) -> Result<Self> {
        let ground =
            beams.add_target(Target::default().shape(Shape::Plane).position([0.0, GROUND, 0.0]).group(COVER))?;
        let mut land = Self { ground, towers: VecDeque::new(), built: 0 };
        let apart = SPEED * DT * TOWER_STEPS as f32;
        (1..(FARTHEST / apart) as u32).try_for_each(|row| land.build(beams, -apart * row as f32))?;
        Ok(land)
    }

    pub fn has(&self, id: TargetId) -> bool {
        id == self.ground || self.towers.contains(&id)
    }

    pub fn tick(&mut self, beams: &mut Beams, step: u32) -> Result<()> {
        if step.is_multiple_of(TOWER_STEPS) {
            self.build(beams, -FARTHEST)?;
        }
        if let Some(behind) = self.towers.pop_front_if(|&mut id| beams.target(id).is_ok_and(|it| it.position[2] > 20.0))
        {
            beams.remove_target(behind)?;
        }
        for &id in &self.towers {
            let tower = beams.target(id)?;
            let [x, _, z] = tower.position;
            let sunk = 60.0 * (-z / FARTHEST).max(0.0).powi(6);
            beams.set_target(id, tower.position([x, GROUND - sunk, z]))?;
        }
        Ok(())
    }

    /// Half of each tower is under the sea. Every third stands close to the rail, and leans.
    fn build(&mut self, beams: &mut Beams, z: f32) -> Result<()> {
        let [a, b] = [0.618_034, 0.754_878].map(|stride: f32| (self.built as f32 * stride).fract());
        let side = if self.built.is_multiple_of(2) { 1.0 } else { -1.0 };
        let (x, size, lean) = match self.built % 3 {
            0 => (11.0 + 9.0 * a, vec3(4.0, 22.0 + 16.0 * b, 2.5), -0.2 * a),
            _ => (42.0 + 45.0 * a, vec3(7.0 + 6.0 * b, 30.0 + 70.0 * a * b, 9.0), 0.0),
        };
        let tower = Target::default()
            .shape(Shape::Box { size: size.into() })
            .rotation(Quat::from_rotation_z(side * lean).into());
        let tower = tower.position([side * x, GROUND, z]).velocity((Vec3::Z * SPEED).into()).group(COVER);
        self.towers.push_back(beams.add_target(tower)?);
        self.built += 1;
        Ok(())
    }
}
