//! What is drawn over the game: the cursor, the locks, health and the score.

use ash::vk;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, pos2};
use glam::{Vec2, vec2};

use super::enemy::Kind;
use super::show::{FOV, on_screen};
use super::{FULL_HEALTH, Game, MOST_LOCKS, STEP_RATE};
use crate::app::overlay::Overlay;

/// In the units of [`Hand::aim`](super::Hand::aim).
pub const CURSOR_RADIUS: f32 = 0.045;

/// The picture's height in egui's points, whatever it is in pixels.
const HEIGHT: f32 = 400.0;

const CYAN: Color32 = Color32::from_rgb(120, 220, 255);
const AMBER: Color32 = Color32::from_rgb(255, 205, 90);
const RED: Color32 = Color32::from_rgb(255, 80, 100);

/// From the units of an aim to those of a picture this high, where y points down.
fn scale(height: f32) -> Vec2 {
    vec2(1.0, -1.0) * height / (2.0 * (FOV.to_radians() / 2.0).tan())
}

pub fn aim_at(pixel: Vec2, size: Vec2) -> Vec2 {
    (pixel - size / 2.0) / scale(size.y.max(1.0))
}

pub fn show(overlay: &mut Overlay, game: &Game, extent: vk::Extent2D, lag: f64) {
    // Whole eighths, so that dragging a window's edge does not make the glyphs anew at every pixel.
    let zoom = (extent.height as f32 / HEIGHT * 8.0).round().max(1.0) / 8.0;
    overlay.run_without_input(extent, zoom, |context| {
        let (painter, screen) = (context.layer_painter(egui::LayerId::background()), context.content_rect());
        sights(&painter, screen, game, lag as f32);
        gauges(&painter, screen, game);
    });
}

fn sights(painter: &Painter, screen: Rect, game: &Game, lag: f32) {
    let scale = scale(screen.height());
    let point = |place: Vec2| screen.center() + egui::Vec2::from((place * scale).to_array());
    let round =
        |centre: Pos2, radius: f32, turns: f32| centre + radius * egui::Vec2::angled(turns * std::f32::consts::TAU);

    // A diamond for each lock, each wider than the last. The newest closes in.
    for (nth, &id) in game.run.locks.iter().enumerate() {
        let (place, depth) = on_screen(game.position(id, lag) - game.eye(lag));
        let Some(enemy) = game.run.enemies.iter().find(|it| it.id == id && depth > 1.0) else { continue };
        let earlier = game.run.locks[..nth].iter().filter(|&&other| other == id).count() as f32;
        let closing =
            if nth + 1 == game.run.locks.len() { (game.run.locked_at + 7).saturating_sub(game.step) } else { 0 };
        let radius = 1.3 * enemy.kind.radius() / depth * scale.x + 6.0 + 2.5 * earlier + 2.5 * closing as f32;
        let corners = [0.0, 0.25, 0.5, 0.75].map(|turns| round(point(place), radius, turns + 0.02 * closing as f32));
        painter.add(egui::Shape::closed_line(corners.into(), Stroke::new(1.1, AMBER)));
    }

    let (cursor, radius) = (point(if game.is_demo { game.aim } else { game.hand.aim }), CURSOR_RADIUS * scale.x);
    painter.circle_stroke(cursor, radius, Stroke::new(if game.hand.is_held { 1.6 } else { 0.9 }, CYAN));
    for nth in 0..MOST_LOCKS {
        let color = if nth < game.run.locks.len() { AMBER } else { CYAN.gamma_multiply(0.35) };
        let pip = [2.5, 6.5].map(|out| round(cursor, radius + out, nth as f32 / MOST_LOCKS as f32 - 0.25));
        painter.line_segment(pip, Stroke::new(1.8, color));
    }
}

fn gauges(painter: &Painter, screen: Rect, game: &Game) {
    let (inside, Game { tally, run, defence, .. }) = (screen.shrink(12.0), game);
    let text = |at: Pos2, align: Align2, size: f32, color: Color32, text: &str| {
        // The shadow keeps it legible against a bright sky.
        for (at, color) in [(at + egui::Vec2::splat(0.8), Color32::from_black_alpha(color.a() / 3 * 2)), (at, color)] {
            painter.text(at, align, text, FontId::monospace(size), color);
        }
    };
    let bar = |corner: Pos2, width: f32, share: f32, color: Color32| {
        let frame = Rect::from_min_size(corner, egui::vec2(width, 5.0));
        painter.rect_filled(frame.with_max_x(corner.x + width * share), 0.0, color);
        painter.rect_stroke(frame.expand(2.0), 0.0, Stroke::new(0.8, color.gamma_multiply(0.6)), StrokeKind::Middle);
    };

    // A hit reddens the picture's edge. The shield turns it cyan, and a bomb amber.
    let pain = run.hurt_at.map_or(0.0, |step| (1.0 - (game.step - step) as f32 / 20.0).max(0.0));
    let blast = 2.0 - defence.since_bomb as f32 / 12.0;
    for (color, glow) in [(RED, pain), (CYAN, defence.shield().sqrt()), (AMBER, blast)] {
        for width in [3.0, 7.0, 12.0, 18.0].into_iter().filter(|_| glow > 0.0) {
            painter.rect_stroke(screen, 0.0, Stroke::new(width, color.gamma_multiply(0.15 * glow)), StrokeKind::Inside);
        }
    }
    let above = |rise: f32| inside.left_bottom() - egui::vec2(0.0, rise);
    let shield = CYAN.gamma_multiply(if defence.charge() == 1.0 { 1.0 } else { 0.35 });
    text(above(26.0), Align2::LEFT_BOTTOM, 11.0, shield, "[S] shield");
    text(above(13.0), Align2::LEFT_BOTTOM, 11.0, AMBER, &format!("[B] bombs {}", defence.bombs));
    let health = tally.health as f32 / FULL_HEALTH as f32;
    bar(inside.left_bottom() - egui::vec2(-2.0, 7.0), 120.0, health, if health > 0.3 { CYAN } else { RED });
    if let Some(boss) = run.enemies.iter().find(|enemy| enemy.kind == Kind::Boss) {
        bar(
            pos2(inside.center().x - 110.0, inside.top() + 4.0),
            220.0,
            boss.health as f32 / Kind::Boss.health() as f32,
            RED,
        );
    }
    text(inside.left_top(), Align2::LEFT_TOP, 15.0, CYAN, &format!("{:06}", tally.score));
    text(inside.right_bottom(), Align2::RIGHT_BOTTOM, 11.0, CYAN, &format!("[T] {}", game.technique.name()));

    let (headline, advice) = match run.ended_at {
        Some(_) => (if tally.health > 0 { "THE WAY IS CLEAR" } else { "SHOT DOWN" }, "press R to fly again"),
        None if game.step < 5 * STEP_RATE && tally.fired == 0 => {
            ("", "hold the button, sweep over enemies, and let go")
        }
        None => return,
    };
    text(screen.lerp_inside([0.5, 0.3]), Align2::CENTER_CENTER, 26.0, AMBER, headline);
    text(screen.lerp_inside([0.5, 0.7]), Align2::CENTER_CENTER, 11.0, CYAN, advice);
}
