//! The game's weapons.

use anyhow::Result;
use glam::Vec3;
use homing_beams::{
    Anchor, Appearance, Beams, Curve, EventKind, Homing, Impact, Law, Lost, Puff, Smoke, TargetId, Technique, Trail,
    Volley, Weapon, WeaponId,
};

use super::daylight::Daylight;
use super::{COVER, DT, ENEMIES, GRAZE, PLAYER, SHIELD};

pub const TORPEDO_SPEED: f32 = 16.0;

/// In steps, from one of a large explosion's blasts to the next.
const BLAST_SPACING: u32 = 6;

pub struct Arsenal {
    pub laser: WeaponId,
    pub bolt: WeaponId,
    pub ring: WeaponId,
    pub spiral: WeaponId,
    pub torpedo: WeaponId,
    blast: WeaponId,
    embers: WeaponId,
    debris: WeaponId,
    all: Vec<(WeaponId, Weapon)>,
}

impl Arsenal {
    pub fn new(beams: &mut Beams) -> Result<Self> {
        let mut all = Vec::new();
        let mut add = |weapon: Weapon| beams.add_weapon(weapon).inspect(|&id| all.push((id, weapon)));
        Ok(Self {
            laser: add(laser()?)?,
            bolt: add(shot(42.0, 1.1, 3.5, [3.0, 0.005, 1.0])?)?,
            ring: add(shot(24.0, 1.0, 2.6, [3.0, 0.01, 2.0])?)?,
            spiral: add(shot(30.0, 0.85, 3.0, [1.5, 0.02, 3.2])?)?,
            torpedo: add(torpedo()?)?,
            blast: add(blast())?,
            embers: add(embers()?)?,
            debris: add(debris()?)?,
            all,
        })
    }

    /// Gives every beam this technique, and all smoke the light of the hour. Those in flight change too.
    pub fn dress(&self, beams: &mut Beams, technique: Technique, daylight: &Daylight) -> Result<()> {
        let [lit, shade] = daylight.on_smoke().map(|it| it.as_vec3());
        let light = |color: &mut [f32; 3], smoke: &mut Smoke| {
            *color = (Vec3::from(*color) * lit).into();
            *smoke = smoke.sun(daylight.sky.sun.as_vec3().into()).shade(shade.into());
        };
        for &(id, mut weapon) in &self.all {
            weapon.appearance.technique = technique;
            if let Some(Trail { color, smoke: Some(smoke), .. }) = &mut weapon.trail {
                light(color, smoke);
            }
            if let Some(Impact { puff: Some(Puff { color, smoke, .. }), .. }) = &mut weapon.impact {
                light(color, smoke);
            }
            beams.set_weapon(id, weapon)?;
        }
        Ok(())
    }

    pub fn alive(&self, beams: &Beams) -> u64 {
        self.all.iter().filter_map(|&(id, _)| beams.counts(id).ok()).map(|counts| counts.alive).sum()
    }

    /// For how many steps something of this radius goes on bursting.
    pub fn blast_steps(radius: f32) -> u32 {
        1 + BLAST_SPACING * (blasts(radius) - 1)
    }

    /// Something of this radius blows up. Each blast is a beam that is born inside the `wreck`, and so hits it at once.
    pub fn explode(&self, beams: &mut Beams, place: Vec3, radius: f32, wreck: &[TargetId]) -> Result<()> {
        let (count, spacing) = (blasts(radius), BLAST_SPACING as f32);
        let burst = Volley::default().muzzle(place.into()).spread(180.0).scale(radius.sqrt());
        beams.fire(
            self.blast,
            &burst.count(count).spacing(spacing).radius(0.8 * (radius - 1.0).max(0.0)).targets(wreck),
        )?;
        let apart = |pieces: u32| if count > 1 { spacing / pieces as f32 } else { 0.0 };
        beams.fire(self.embers, &burst.count(14 * count).spacing(apart(14)))?;
        beams.fire(self.debris, &burst.count(4 * count).spacing(apart(4)))?;
        Ok(())
    }
}

fn blasts(radius: f32) -> u32 {
    (radius * radius / 2.0).ceil() as u32
}

/// The air streams by, though more slowly than the sea, so that smoke stays in the picture for a moment.
fn smoke(widening: f32) -> Smoke {
    Smoke::default().widening(widening).drift([0.0, 1.5, 9.0]).billow(0.9)
}

/// One ribbon of light: the beam is only its rounded tip, and the trail is the rest. Its opacity keeps it blue by day.
fn laser() -> Result<Weapon> {
    let look = Appearance::default().width(0.35).length(2.0).color([0.3, 1.5, 5.0]).anchor(Anchor::Tip).light(30.0);
    let trail = Trail::default()
        .duration(0.55)
        .width(0.45)
        .color([0.02, 0.45, 1.6])
        .core(14.0)
        .opacity(0.9)
        .color_over_length(Some(Curve::new(&[[1.0; 3], [1.0; 3], [0.8, 0.6, 0.8], [0.4, 0.2, 0.4], [0.0; 3]])?))
        .width_over_length(Some(Curve::new(&[0.8, 1.0, 0.9, 0.6, 0.1])?));
    let law = Law::Intercept { arrival: 0.45, max_acceleration: f64::INFINITY };
    Ok(Weapon::default()
        .speed([55.0, 75.0])
        .lifetime([1.8, 2.0])
        .homing(Some(Homing::default().law(law).lost(Lost::Nearest)))
        .collides(1 << ENEMIES | 1 << COVER)
        .events(&[EventKind::Hit])
        .appearance(look)
        .trail(Some(trail))
        .impact(Some(
            Impact::default().duration(0.4).flash(5.0).sparks(14).speed(45.0).color([2.0, 6.0, 14.0]).light(40.0),
        )))
}

/// It has no trail, so end-on there is nothing but the beam to see. It narrows on its way, or it would blind the player.
fn shot(speed: f32, width: f32, length: f32, color: [f32; 3]) -> Result<Weapon> {
    let look = Appearance::default().width(width).length(length).color(color).core(1.0).opacity(2.2);
    let look = look.width_over_life(Some(Curve::new(&[1.0, 0.4, 0.4])?));
    Ok(Weapon::default()
        .speed([speed; 2])
        .lifetime([100.0 / speed; 2])
        .homing(None)
        .collides(1 << PLAYER | 1 << COVER)
        .bounces_off(1 << SHIELD)
        .bounces(1)
        .passes(1 << GRAZE)
        .events(&[EventKind::Hit, EventKind::Bounce, EventKind::Pass])
        .appearance(look.anchor(Anchor::Tip).light(15.0))
        .impact(Some(Impact::default().duration(0.4).flash(1.2).sparks(10).speed(14.0).color(color).light(10.0))))
}

/// The beam is its exhaust.
fn torpedo() -> Result<Weapon> {
    let trail = Trail::default()
        .duration(1.2)
        .width(0.5)
        .color([1.6; 3])
        .opacity(1.8)
        .smoke(Some(smoke(1.5).drift([0.0, 2.5, 0.0])));
    Ok(shot(TORPEDO_SPEED, 2.0, 5.0, [0.1, 2.6, 0.2])?.bounces_off(0).trail(Some(trail)))
}

/// All that shows of it is its impact: a ball of fire, which cools into soot.
fn blast() -> Weapon {
    let puff = Puff::default().duration(2.0).size(7.0).color([0.7, 0.65, 0.6]).opacity(5.0).smoke(smoke(1.5));
    let impact =
        Impact::default().duration(1.0).flash(5.0).sparks(0).color([24.0, 9.5, 0.9]).light(80.0).puff(Some(puff));
    Weapon::default()
        .lifetime([DT; 2])
        .homing(None)
        .appearance(Appearance::default().color([0.0; 3]))
        .impact(Some(impact))
}

fn embers() -> Result<Weapon> {
    let cooling = Curve::new(&[[1.0; 3], [0.6, 0.4, 0.2], [0.3, 0.08, 0.02], [0.0; 3]])?;
    let look = Appearance::default()
        .width(0.2)
        .length(0.3)
        .stretch(0.04)
        .color([16.0, 6.5, 0.6])
        .opacity(3.0)
        .anchor(Anchor::Tip);
    let weapon = Weapon::default().speed([8.0, 32.0]).lifetime([0.3, 0.9]).drag(1.5).homing(None);
    Ok(weapon.appearance(look.color_over_life(Some(cooling))))
}

/// Black shards that fall away, on fire and then smoking.
fn debris() -> Result<Weapon> {
    let burning = Curve::new(&[
        [40.0, 14.0, 1.2],
        [1.5, 1.1, 1.0],
        [0.8; 3],
        [0.55; 3],
        [0.35; 3],
        [0.2; 3],
        [0.08; 3],
        [0.0; 3],
    ])?;
    let trail =
        Trail::default().duration(0.9).width(0.35).color([0.6; 3]).opacity(3.0).color_over_length(Some(burning));
    let look = Appearance::default().width(0.55).length(0.9).color([0.02; 3]).opacity(6.0);
    let weapon = Weapon::default().speed([12.0, 24.0]).lifetime([0.7, 1.3]).gravity([0.0, -14.0, 6.0]).drag(1.2);
    Ok(weapon.homing(None).appearance(look).trail(Some(trail.smoke(Some(smoke(1.6))))))
}
