//! The game's weapons.

use anyhow::Result;
use glam::Vec3;
use homing_beams::{
    Anchor, Appearance, Beams, Curve, EventKind, Homing, Impact, Law, Lost, Technique, Trail, Volley, Weapon, WeaponId,
};

use super::{COVER, ENEMIES, GRAZE, PLAYER, SHIELD};

pub const TORPEDO_SPEED: f32 = 16.0;

pub struct Arsenal {
    pub laser: WeaponId,
    pub bolt: WeaponId,
    pub ring: WeaponId,
    pub spiral: WeaponId,
    pub torpedo: WeaponId,
    debris: WeaponId,
    fireball: WeaponId,
    all: Vec<(WeaponId, Weapon)>,
}

impl Arsenal {
    pub fn new(beams: &mut Beams, technique: Technique) -> Result<Self> {
        let mut all = Vec::new();
        let mut add = |weapon: Weapon| beams.add_weapon(weapon).inspect(|&id| all.push((id, weapon)));
        let arsenal = Self {
            laser: add(laser()?)?,
            bolt: add(shot(42.0, 1.3, 5.0, [3.0, 0.4, 0.08]))?,
            ring: add(shot(24.0, 1.3, 3.5, [2.4, 0.12, 1.0]))?,
            spiral: add(shot(30.0, 1.0, 4.0, [2.2, 1.0, 0.08]))?,
            torpedo: add(shot(TORPEDO_SPEED, 2.6, 5.0, [0.2, 2.2, 0.3]).bounces_off(0))?,
            debris: add(debris()?)?,
            fireball: add(fireball()?)?,
            all,
        };
        arsenal.set_technique(beams, technique)?;
        Ok(arsenal)
    }

    /// A fireball stands still, so it has no axis to be stretched along.
    pub fn set_technique(&self, beams: &mut Beams, technique: Technique) -> Result<()> {
        let mut moving = self.all.iter().filter(|(id, _)| *id != self.fireball);
        Ok(moving.try_for_each(|&(id, it)| beams.set_weapon(id, it.appearance(it.appearance.technique(technique))))?)
    }

    pub fn alive(&self, beams: &Beams) -> u64 {
        self.all.iter().filter_map(|&(id, _)| beams.counts(id).ok()).map(|counts| counts.alive).sum()
    }

    /// Something of this radius blows up. A large one goes on bursting for a while.
    pub fn explode(&self, beams: &mut Beams, place: Vec3, radius: f32) -> Result<()> {
        let (burst, bursts) = (Volley::default().muzzle(place.into()).spread(180.0), (radius * radius / 2.0).ceil());
        beams.fire(self.fireball, &burst.count(bursts as u32).radius(2.0 * (radius - 1.0).max(0.0)).spacing(6.0))?;
        beams.fire(self.debris, &burst.count(18 * bursts as u32).spacing(if bursts > 1.0 { 0.3 } else { 0.0 }))?;
        Ok(())
    }
}

/// One ribbon of light: the beam is only its rounded tip, and the trail is the rest.
fn laser() -> Result<Weapon> {
    let look = Appearance::default().width(0.35).length(2.0).color([0.3, 1.5, 5.0]).anchor(Anchor::Tip).light(30.0);
    let trail = Trail::default()
        .duration(0.55)
        .width(0.6)
        .color([0.008, 0.09, 0.4])
        .core(40.0)
        .color_over_length(Some(Curve::new(&[[1.0; 3], [1.0; 3], [0.8, 0.6, 0.9], [0.6, 0.2, 0.5], [0.0; 3]])?))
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
        .impact(Some(Impact::default().flash(6.0).sparks(20).speed(45.0).color([2.0, 6.0, 14.0]).light(40.0))))
}

/// It has no trail, so end-on there is nothing but the beam to see.
fn shot(speed: f32, width: f32, length: f32, color: [f32; 3]) -> Weapon {
    Weapon::default()
        .speed([speed; 2])
        .lifetime([100.0 / speed; 2])
        .homing(None)
        .collides(1 << PLAYER | 1 << COVER)
        .bounces_off(1 << SHIELD)
        .bounces(1)
        .passes(1 << GRAZE)
        .events(&[EventKind::Hit, EventKind::Bounce, EventKind::Pass])
        .appearance(Appearance::default().width(width).length(length).color(color).anchor(Anchor::Tip).light(20.0))
        .impact(Some(Impact::default().duration(0.4).flash(1.2).sparks(10).speed(14.0).color(color).light(10.0)))
}

const COOLING: [[f32; 3]; 4] = [[1.0; 3], [0.6, 0.4, 0.2], [0.2, 0.06, 0.02], [0.0; 3]];

fn debris() -> Result<Weapon> {
    let look = Appearance::default().width(0.2).length(0.3).stretch(0.05).color([14.0, 5.0, 1.0]).anchor(Anchor::Tip);
    let weapon = Weapon::default().speed([3.0, 24.0]).lifetime([0.25, 1.0]).homing(None);
    Ok(weapon.appearance(look.color_over_life(Some(Curve::new(&COOLING)?))))
}

fn fireball() -> Result<Weapon> {
    let look = Appearance::default()
        .width(14.0)
        .color([1.6, 0.55, 0.14])
        .color_over_life(Some(Curve::new(&COOLING)?))
        .width_over_life(Some(Curve::new(&[0.4, 0.9, 1.0, 1.0])?))
        .light(900.0);
    Ok(Weapon::default().speed([0.0; 2]).lifetime([0.55; 2]).homing(None).appearance(look))
}
