//! A scene's `lesson`: how it splits the picture into panes, and the labels that it draws over them.
//! The followed beam is marked in the same way, in any scene.

mod anatomy;
mod geometry;
mod hit_rates;
mod marker;
mod sheet;
mod techniques;

use ash::vk;
use glam::{DVec2, DVec3};
use homing_beams::Technique;

use crate::app::camera::Camera;
use crate::app::pane::{Pane, corner_and_size};
use crate::app::scene::{Lesson, Playback, Scene};
use sheet::Sheet;

/// The panes that share `area` at this time, with their eyes measured from `origin`.
pub fn panes(scene: &Scene, mut camera: Camera, origin: DVec3, seconds: f64, area: vk::Rect2D) -> Vec<Pane> {
    camera.swing_to(seconds);
    let pane =
        |area, camera: Camera, technique| Pane { area, viewpoint: camera.viewpoint(scene, origin, seconds), technique };
    match scene.lesson {
        Lesson::None | Lesson::HitRates => vec![pane(area, camera, None)],
        Lesson::Techniques => {
            let all = techniques::LAYOUT.columns(area).zip(Technique::ALL);
            all.map(|(area, &technique)| pane(area, camera, Some(technique))).collect()
        }
        Lesson::Anatomy => {
            let both = anatomy::LAYOUT.columns(area).zip([camera, camera.outside()]);
            both.map(|(area, camera)| pane(area, camera, None)).collect()
        }
    }
}

/// Draws the labels of a frame that shows this time. `emitter` is the one that is chosen. A slider may move `camera`.
pub fn show(
    context: &egui::Context,
    playback: &Playback,
    camera: &mut Camera,
    emitter: usize,
    seconds: f64,
    area: vk::Rect2D,
) {
    let scene = &playback.scene;
    let panes = panes(scene, *camera, playback.origin, seconds, area);
    let sheet = Sheet::new(context, context.pixels_per_point().into());
    for pane in &panes {
        marker::show(&sheet.within(pane), pane, playback, seconds);
    }
    let standing = |emitter| geometry::Beam::standing(emitter, playback.origin, seconds);
    match scene.lesson {
        Lesson::None => {}
        Lesson::Techniques => {
            let beams = Vec::from_iter(scene.emitters.iter().filter_map(standing));
            techniques::show(&Sheet::new(context, techniques::LAYOUT.scale(area)), &panes, &beams);
        }
        Lesson::Anatomy => {
            let (sheet, emitter) = (Sheet::new(context, anatomy::LAYOUT.scale(area)), scene.emitters.get(emitter));
            let beam = emitter.and_then(|it| Some((standing(it)?, it.technique)));
            if let Some((sight, pivot)) = anatomy::show(&sheet, area, &panes, beam) {
                camera.look_along(sight, pivot + playback.origin - scene.camera.motion.travel(seconds));
            }
        }
        Lesson::HitRates => hit_rates::show(context, playback, area),
    }
}

/// A row of panes with room round it for labels. Its lengths are in units, which grow with the picture.
struct Layout {
    panes: u32,
    pane: DVec2,
    /// Left and top, then right and bottom.
    margins: [DVec2; 2],
}

impl Layout {
    fn size(&self) -> DVec2 {
        self.pane * DVec2::new(self.panes.into(), 1.0) + self.margins[0] + self.margins[1]
    }

    /// The pixels in a unit, if it is all to fit in `area`.
    fn scale(&self, area: vk::Rect2D) -> f64 {
        (corner_and_size(area).1 / self.size()).min_element()
    }

    fn columns(&self, area: vk::Rect2D) -> impl Iterator<Item = vk::Rect2D> {
        let ((corner, size), scale) = (corner_and_size(area), self.scale(area));
        let first = (corner + (size - self.size() * scale) / 2.0 + self.margins[0] * scale).as_uvec2();
        // All panes get the same whole number of pixels. If that would be 0, they get 1 and overlap.
        let pane = (self.pane * scale).as_uvec2();
        (0..self.panes).map(move |index| vk::Rect2D {
            offset: vk::Offset2D { x: (first.x + index * pane.x) as i32, y: first.y as i32 },
            extent: vk::Extent2D { width: pane.x.max(1), height: pane.y.max(1) },
        })
    }
}
