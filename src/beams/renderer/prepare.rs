//! What `cmd_prepare` records: every draw that adds light, and the tiles' passes, into the light image.

use ash::vk;

use super::draws::FrameDraws;
use super::light::{Eye, LightImage};
use super::tiles::{TileGrid, TilePasses};
use super::{Prepared, Renderer};
use crate::beams::checked_view::within;
use crate::beams::instances::FrameContents;
use crate::beams::readback::RendererWork;
use crate::beams::shared::draw::Offsets;
use crate::beams::shared::{MaterialParams, composite, draw};
use crate::error::require;
use crate::gpu::sync::{COLOR, COMPUTE, FRAGMENT_READ, Use};
use crate::gpu::{Commands, Load, Sampled};
use crate::{Beams, Error, Layer, READ_STAGES, Result};

/// A query pool, and the index of one of its queries.
type Query = (vk::QueryPool, u32);

impl Renderer {
    /// If layers are timed `apart`, each gets render passes of its own.
    pub(super) fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        beams: &Beams,
        depth: Option<vk::ImageView>,
        apart: bool,
        query: Option<Query>,
    ) -> Result<()> {
        self.check_source(beams)?;
        let (slot, contents) = beams.written()?;
        if self.prepared.as_ref().is_some_and(|it| it.frame == beams.frames_recorded) {
            return Err(Error::OutOfOrder(
                "call `cmd_prepare` once a frame; a second depth buffer needs a second `Renderer`",
            ));
        }
        let wanted = "given exactly when `Attachments::sampled_depth` is";
        require(depth.is_some() == self.attachments.sampled_depth.is_some(), "depth", wanted)?;
        let draws_beams = self.attachments.layers.contains(&Layer::Beams);
        require(query.is_none() || draws_beams, "query", "`None` for a renderer that draws no beams")?;

        let (device, eyes) =
            (&beams.pipelines.device, Eye::all(&self.attachments, &contents.cameras, contents.has_matter));
        let light = LightImage::fitting(device, self.light_format, &eyes, self.prepared.as_ref().map(|it| &it.light))?;
        // What the tiles cannot take is drawn as quads with the rest.
        let splats = self.pipelines.tiles.as_ref().map_or(0, |tiles| tiles.room_for(&beams.config, contents.set_aside));
        let grid = TileGrid::largest(&eyes, &device.limits).filter(|_| splats > 0);
        if let Some(grid) = grid {
            self.tiles = self.tiles.fitting(device, grid, splats as usize)?;
        }
        let is_tiled = grid.is_some();

        // Nothing fails from here on.
        self.uniforms.begin(slot);
        let material = self.uniforms.push([MaterialParams { has_coats: contents.has_coats.into(), ..self.material }]);
        let with_uniforms = |eye: Eye| {
            let view = self.uniforms.push([eye.camera.params]);
            (eye, Offsets { view, material })
        };
        let eyes = eyes.into_iter().map(with_uniforms).collect();
        self.slots[slot].in_use = Some((light.clone(), self.tiles.clone()));
        let prepared = Prepared { frame: beams.frames_recorded, slot, light, eyes, is_tiled };
        self.write_descriptors(beams, &prepared, depth);

        let (commands, timestamps) = (Commands { device, raw: commands }, self.slots[slot].timestamps.clone());
        timestamps.reset();
        self.images.prepare(commands);
        // On one queue this stands in for the semaphore.
        commands.barrier(COMPUTE, Use { stage: READ_STAGES, access: vk::AccessFlags2::MEMORY_READ, ..COMPUTE });
        self.add_up_light(commands, beams, contents, &prepared, apart, query);

        beams.readback.also_report(RendererWork { timestamps, draws_beams, is_tiled });
        self.prepared = Some(prepared);
        Ok(())
    }

    fn write_descriptors(&self, beams: &Beams, prepared: &Prepared, depth: Option<vk::ImageView>) {
        let (own, frame) = (&self.slots[prepared.slot], &beams.instance_writer.frames[prepared.slot]);
        let depth = |multisampled, layered| self.images.depth(&self.attachments, depth, multisampled, layered);
        let bindings = draw::Bindings {
            view: self.uniforms.binding(),
            material: self.uniforms.binding(),
            beam_texture: self.images.texture(),
            texture_array: self.images.texture_array(),
            depth_buffer: depth(false, false),
            multisampled_depth: depth(true, false),
            layered_depth: depth(false, true),
            multisampled_layered_depth: depth(true, true),
            instances: &frame.instances,
            segments: &frame.segments,
            coats: &frame.coats,
            segment_coats: &frame.segment_coats,
            looks: &frame.looks,
            draws: &frame.draws,
            bins: &self.tiles.bins,
            solids: &self.tiles.solids,
            splats: &self.tiles.splats,
            places: &self.tiles.places,
            sorted: &self.tiles.sorted,
            patches: &self.tiles.patches,
            patch_light: &self.tiles.patch_light,
            patch_optical_depth: &self.tiles.patch_optical_depth,
        };
        own.set.write(bindings.list());
        let light_image = Sampled::new(*prepared.light.all_layers, *self.images.fetched);
        own.composite_set.write(composite::Bindings { light_image }.list());
    }

    fn add_up_light(
        &self,
        commands: Commands,
        beams: &Beams,
        contents: &FrameContents,
        prepared: &Prepared,
        apart: bool,
        query: Option<Query>,
    ) {
        let (image, timestamps) = (prepared.light.texture.image, &self.slots[prepared.slot].timestamps);
        let mut layers = vec![(Layer::Beams, "draw beams")];
        layers.extend(contents.has_trails().then_some((Layer::Trails, "draw trails")));
        layers.extend((contents.impact_parts > 0).then_some((Layer::Impacts, "draw sparks")));
        layers.retain(|(layer, _)| self.attachments.layers.contains(layer));

        // For each eye: its draws, its part of the light image, and its viewport in that.
        let eyes = prepared.eyes.iter().enumerate().map(|(nth, (eye, _))| {
            let (area, draws) =
                (eye.area(&commands.device.limits), self.draws(commands, beams, contents, prepared, nth));
            (draws, prepared.light.part(nth, area.extent), within(eye.camera.viewport, area))
        });
        let render = |layers: &[(Layer, &str)], load: Load| {
            for (draws, light, viewport) in eyes.clone() {
                commands.render_over(light, load, || {
                    commands.set_viewport(viewport);
                    commands.set_scissor(light.extent.into());
                    layers.iter().for_each(|&(layer, label)| commands.labelled(label, || draws.draw(layer)));
                });
            }
        };
        let add_tiles = |layer: Layer| {
            let Some(pipelines) = self.pipelines.tiles.as_ref().filter(|_| prepared.is_tiled) else { return };
            for (draws, light, viewport) in eyes.clone() {
                TilePasses { draws, timestamps, pipelines, buffers: &self.tiles, light, viewport }.record(layer);
            }
        };

        // The last frame may still be adding the image to its picture. Wait for that, but keep nothing.
        commands.transition(image, FRAGMENT_READ.discarded(), COLOR);
        if apart && !layers.is_empty() {
            for (nth, &(layer, label)) in layers.iter().enumerate() {
                let load = if nth == 0 { Load::Black } else { Load::Kept };
                commands.queried(query.filter(|_| layer == Layer::Beams), || {
                    timestamps.time(commands, label, || render(&[(layer, label)], load));
                    add_tiles(layer);
                });
            }
        } else {
            timestamps.pass(commands, "draw light", || render(&layers, Load::Black));
            layers.iter().for_each(|&(layer, _)| add_tiles(layer));
        }
        commands.transition(image, COLOR, FRAGMENT_READ);
    }

    /// The draws of the `nth` of the frame's eyes.
    pub(super) fn draws<'a>(
        &'a self,
        commands: Commands<'a>,
        beams: &'a Beams,
        contents: &'a FrameContents,
        prepared: &Prepared,
        nth: usize,
    ) -> FrameDraws<'a> {
        let (eye, offsets) = &prepared.eyes[nth];
        FrameDraws {
            commands,
            pipelines: &self.pipelines,
            set: &self.slots[prepared.slot].set,
            offsets: *offsets,
            frame: &beams.instance_writer.frames[prepared.slot],
            contents,
            is_tiled: prepared.is_tiled,
            technique: eye.camera.technique,
            is_matter: eye.is_matter,
            config: &beams.config,
        }
    }
}
