//! The demo's hand.

use glam::vec2;

use super::{DT, Game, Hand, MOST_LOCKS};

/// How fast it moves the cursor, in the units of [`Hand::aim`] a second.
const SPEED: f32 = 1.1;

/// It sweeps to the nearest enemy that wants a lock, and lets go when there is none or it has all eight.
pub fn steer(game: &Game) -> Hand {
    let (locks, idle) = (game.run.locks.len(), game.step - game.run.locked_at);
    let arrived = game.lockable().filter(|(enemy, ..)| enemy.age > 130 || enemy.beam.is_some());
    let in_view = arrived.map(|(_, place, _)| place).filter(|place| place.abs().cmplt(vec2(0.9, 0.5)).all());
    let next = in_view.min_by(|a, b| a.distance(game.aim).total_cmp(&b.distance(game.aim)));

    // After each volley, and with nothing to do, it circles. That dodges most of what is on its way.
    let next = next.filter(|_| locks < MOST_LOCKS && (locks > 0 || idle > 36));
    let (sin, cos) = (2.0 * game.step as f32 * DT).sin_cos();
    let aim = game.aim.move_towards(next.unwrap_or(vec2(0.6 * sin, 0.35 * cos)), SPEED * DT);
    // A hit makes it raise the shield. If that is not charged, and it is hurt enough, it drops a bomb.
    let wants_shield = game.run.hurt_at == Some(game.step);
    let wants_bomb = wants_shield && game.defence.charge() < 1.0 && game.tally.health < 25 * game.defence.bombs;
    let has_let_go = next.is_none() && locks > 0 && idle > 10;
    Hand { aim, is_held: next.is_some(), has_let_go, wants_bomb, wants_shield }
}
