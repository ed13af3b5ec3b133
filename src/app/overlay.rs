//! What egui lays out over the finished picture: the panel, a lesson's labels, and the game's displays.

use anyhow::Result;
use ash::vk;

use super::host::painter::Painter;
use super::host::shaders::Shaders;
use super::timing::passes;

/// Every device has images this large.
const LARGEST_ATLAS: usize = 2048;

pub struct Overlay {
    pub context: egui::Context,
    pub painter: Painter,
    has_wide_font: bool,
}

impl Overlay {
    pub fn new(shaders: &Shaders, format: vk::Format) -> Result<Self> {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        Ok(Self { context, painter: Painter::new(shaders, format)?, has_wide_font: false })
    }

    /// Lays out one frame of the interface, for the painter to draw.
    pub fn run(&mut self, input: egui::RawInput, mut interface: impl FnMut(&egui::Context)) -> egui::PlatformOutput {
        let input = egui::RawInput { max_texture_side: Some(LARGEST_ATLAS), ..input };
        let mut output = self.context.run_ui(input, |ui| interface(ui.ctx()));
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.painter.set(primitives, output.pixels_per_point, &mut output.textures_delta);
        output.platform_output
    }

    /// Runs an interface that only paints. `zoom` is the pixels in one of egui's points.
    pub fn run_without_input(&mut self, extent: vk::Extent2D, zoom: f32, paint: impl FnMut(&egui::Context)) {
        let size = egui::vec2(extent.width as f32, extent.height as f32) / zoom;
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size)),
            ..Default::default()
        };
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(zoom);
        self.run(input, paint);
    }

    /// egui's fonts have no Japanese. Searching the system's takes a moment, so it waits until a
    /// name needs it.
    pub fn find_letters_for<'a>(&mut self, mut names: impl Iterator<Item = &'a str>) {
        use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
        if names.all(str::is_ascii) || std::mem::replace(&mut self.has_wide_font, true) {
            return;
        }
        let mut fonts = fontdb::Database::new();
        fonts.load_system_fonts();
        let families =
            ["Noto Sans CJK JP", "Yu Gothic", "Hiragino Sans", "IPAGothic", "VL Gothic"].map(fontdb::Family::Name);
        let found = fonts.query(&fontdb::Query { families: &families, ..Default::default() });
        let read = |bytes: &[u8], index: u32| egui::FontData { index, ..egui::FontData::from_owned(bytes.to_vec()) };
        if let Some(font) = found.and_then(|id| fonts.with_face_data(id, read)) {
            let family = InsertFontFamily { family: egui::FontFamily::Proportional, priority: FontPriority::Lowest };
            self.context.add_font(FontInsert::new("Japanese", font, vec![family]));
        }
    }
}

/// For plots of timings. A group has a hue, and its passes take turns at being pale.
pub fn color_of(group: &str, nth_pass: usize) -> egui::Color32 {
    let hues = [0.33, 0.58, 0.76, 0.07, 0.15, 0.47, 0.92, 0.0, 0.24];
    let (saturation, value) = [(0.8, 0.9), (0.45, 1.0), (0.9, 0.55)][nth_pass % 3];
    match passes::GROUPS.iter().position(|it| *it == group) {
        Some(index) => egui::ecolor::Hsva::new(hues[index], saturation, value, 1.0).into(),
        None if group == passes::WAIT.group => egui::Color32::from_gray(110),
        None => egui::Color32::from_gray([235, 175][nth_pass % 2]),
    }
}
