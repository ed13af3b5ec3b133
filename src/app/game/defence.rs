//! What the player has against the enemy's fire: bombs, a shield, and a score for letting it come close.

use anyhow::Result;
use homing_beams::{Beams, Command, Selection, Shape, Target, TargetId};

use super::arsenal::Arsenal;
use super::{GRAZE, Hand, SHIELD, STEP_RATE};

/// The shield stays up for this long, and can be raised again this long after it was.
const SHIELD_STEPS: u32 = 2 * STEP_RATE;
const RECHARGE_STEPS: u32 = 8 * STEP_RATE;

pub struct Defence {
    pub bombs: u32,
    /// In steps.
    pub since_bomb: u32,
    since_shield: u32,
    /// The shield, and the zone in which a shot grazes. Both go with the player.
    pub spheres: [TargetId; 2],
}

impl Defence {
    pub fn new(beams: &mut Beams) -> Result<Self> {
        let sphere = |radius, group| Target::default().shape(Shape::Sphere { radius }).group(group);
        Ok(Self::fresh([beams.add_target(sphere(12.0, SHIELD))?, beams.add_target(sphere(3.0, GRAZE))?]))
    }

    pub fn fresh(spheres: [TargetId; 2]) -> Self {
        Self { bombs: 3, since_bomb: RECHARGE_STEPS, since_shield: RECHARGE_STEPS, spheres }
    }

    pub fn tick(&mut self, beams: &mut Beams, arsenal: &Arsenal, player: TargetId, hand: Hand) -> Result<()> {
        (self.since_bomb, self.since_shield) = (self.since_bomb + 1, self.since_shield + 1);
        if hand.wants_bomb && self.bombs > 0 {
            (self.bombs, self.since_bomb) = (self.bombs - 1, 0);
            for weapon in [arsenal.bolt, arsenal.ring, arsenal.spiral, arsenal.torpedo] {
                let fire = Selection::default().weapon(Some(weapon));
                beams.command(&fire, Command::Remove { event: true, impact: true })?;
            }
        }
        if hand.wants_shield && self.charge() == 1.0 {
            self.since_shield = 0;
        }
        for (id, dormant) in self.spheres.into_iter().zip([self.shield() == 0.0, false]) {
            let Target { shape, group, .. } = beams.target(id)?;
            beams.set_target(id, beams.target(player)?.shape(shape).group(group).dormant(dormant))?;
        }
        Ok(())
    }

    /// The share of the shield's time that is left.
    pub fn shield(&self) -> f32 {
        (1.0 - self.since_shield as f32 / SHIELD_STEPS as f32).max(0.0)
    }

    pub fn charge(&self) -> f32 {
        (self.since_shield as f32 / RECHARGE_STEPS as f32).min(1.0)
    }
}
