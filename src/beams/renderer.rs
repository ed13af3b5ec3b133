//! Draws what was published. Every draw is indirect and additive, and samples the scene's depth in
//! place of a depth test.

use std::mem::offset_of;
use std::rc::Rc;

use anyhow::Result;
use ash::vk::{self, Format};

use super::instance_writer::FrameInstances;
use super::shared::{DrawCommand, Draws, Instance, Material, Part, Segment, SplatCommand};
use super::{InstanceWriter, SmallBeams, View, splats};
use crate::gpu::sync::{COMPUTE, FRAGMENT_READ, TRANSFER_WRITE};
use crate::gpu::{
    Binding, Bindings, Blend, Buffer, Commands, Gpu, Graphics, Image, Pipeline, Pipelines, Uniforms, Vertices,
    per_frame,
};
use crate::scene::{Scene, Technique};

const BEAM_ATTRIBUTES: Vertices = Vertices {
    stride: size_of::<Instance>(),
    attributes: &[
        (Format::R32G32B32_SFLOAT, offset_of!(Instance, position)),
        (Format::R32G32B32_SFLOAT, offset_of!(Instance, velocity)),
        (Format::R32G32_SFLOAT, offset_of!(Instance, size)),
        (Format::R16G16B16A16_SFLOAT, offset_of!(Instance, color)),
    ],
};

const SEGMENT_ATTRIBUTES: Vertices = Vertices {
    stride: size_of::<Segment>(),
    attributes: &[
        (Format::R32G32B32A32_SFLOAT, offset_of!(Segment, older)),
        (Format::R32G32B32A32_SFLOAT, offset_of!(Segment, newer)),
        (Format::R16G16B16A16_SFLOAT, offset_of!(Segment, color_and_width)),
    ],
};

/// Ways to see how the beams are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Study {
    /// Each quad's outline, over the beams.
    Quads,
    /// The vectors that build each quad, over the beams.
    Basis,
    /// In place of the beams, 1 for each quad that covers a pixel.
    Overdraw,
}

pub struct Renderer {
    /// One for each technique.
    quads: Vec<Rc<Pipeline>>,
    /// Absent where the scene cannot need it, or the GPU cannot do it.
    splatter: Option<Splatter>,
    trails: Rc<Pipeline>,
    lines: Rc<Pipeline>,
    overdraw: Rc<Pipeline>,
    small_beams: SmallBeams,
    texture: Image,
    wrap: vk::SamplerAddressMode,
}

struct Splatter {
    /// One for each technique.
    splat: Vec<Rc<Pipeline>>,
    add: Rc<Pipeline>,
}

/// What a renderer needs for one depth buffer.
pub struct ViewResources {
    /// These hold views of `splats`, so they are dropped first.
    bindings: Vec<Bindings>,
    splats: Buffer,
}

/// One frame's drawing.
pub struct FrameDraws<'a> {
    renderer: &'a Renderer,
    scene: &'a Scene,
    frame: &'a FrameInstances,
    splats: &'a Buffer,
    bindings: &'a Bindings,
    offsets: [u32; 2],
}

impl Renderer {
    pub const UNIFORM_BYTES: usize = Uniforms::room_for::<Material>(1);

    /// `format` is the HDR target's. `texture` is the material's, or any image if it has none.
    pub fn new(
        pipelines: &Pipelines,
        scene: &Scene,
        format: Format,
        texture: Image,
        small_beams: SmallBeams,
    ) -> Result<Self> {
        let layout =
            [&[Binding::UNIFORM; 2][..], &[Binding::IMAGE; 2], &[Binding::STORAGE; 3], &[Binding::TEXELS]].concat();
        let constants = |technique: Technique| {
            [
                scene.has_solids().into(),
                scene.fog.is_some().into(),
                scene.material.texture.is_some().into(),
                technique as u32,
            ]
        };
        let additive = |vertex: &'static str, fragment: &'static str, instances: Vertices| Graphics {
            vertex,
            instances: Some(instances),
            ..Graphics::fullscreen(fragment, format, Blend::Add)
        };
        let create =
            |name: &str, graphics: Graphics| pipelines.graphics(name, graphics, &layout, &constants(Technique::Exact));

        let quads = Technique::ALL.iter().map(|&technique| {
            let (vertex, fragment) = match technique {
                Technique::Classic => ("classic.vert", "sprite.frag"),
                Technique::Exact => ("exact.vert", "exact.frag"),
                _ => ("sprite.vert", "sprite.frag"),
            };
            pipelines.graphics(
                technique.name(),
                additive(vertex, fragment, BEAM_ATTRIBUTES),
                &layout,
                &constants(technique),
            )
        });
        let create_splatter = || -> Result<Splatter> {
            let splat = Technique::ALL.iter().map(|&it| pipelines.compute("splat.comp", &layout, &constants(it)));
            let add = create("add splats", Graphics::fullscreen("add_splats.frag", format, Blend::Add))?;
            Ok(Splatter { splat: splat.collect::<Result<_>>()?, add })
        };
        let study = additive("study.vert", "study.frag", BEAM_ATTRIBUTES);
        Ok(Self {
            quads: quads.collect::<Result<_>>()?,
            splatter: small_beams.may_splat(&pipelines.gpu, scene.capacity()).then(create_splatter).transpose()?,
            trails: create("trails", additive("trail.vert", "trail.frag", SEGMENT_ATTRIBUTES))?,
            lines: create(
                "study lines",
                Graphics { topology: vk::PrimitiveTopology::LINE_LIST, blend: Blend::Over, ..study },
            )?,
            overdraw: create("overdraw", study)?,
            small_beams,
            texture,
            // Repeating a texture that is shown once would only filter its tail into its head.
            wrap: if scene.material.repeats() {
                vk::SamplerAddressMode::REPEAT
            } else {
                vk::SamplerAddressMode::CLAMP_TO_EDGE
            },
        })
    }

    /// `depth` is reversed, as [`View`] projects it, and as large as the HDR target.
    pub fn view_resources(
        &self,
        gpu: &Rc<Gpu>,
        uniforms: &Uniforms,
        instance_writer: &InstanceWriter,
        depth: Image,
    ) -> Result<ViewResources> {
        let splats = splats::create_buffer(gpu, depth.extent, self.splatter.is_some())?;
        let bindings = per_frame(|slot| {
            let frame = &instance_writer.frames[slot];
            let images = [Binding::Fetched(depth), Binding::Filtered(self.texture, self.wrap)];
            let storage = [&frame.instances.buffer, &frame.draws, &splats].map(Binding::Storage);
            let texels = [Binding::Texels(&splats, Format::R32G32_UINT)];
            let bindings = [&[Binding::Uniform(uniforms); 2][..], &images, &storage, &texels].concat();
            Bindings::new(gpu, &format!("renderer {slot}"), &bindings)
        })?;
        Ok(ViewResources { splats, bindings })
    }

    /// The length in pixels under which beams should be splatted this frame, or 0 for none.
    pub fn splat_pixels(&self, view_resources: &ViewResources, view: &View, alive: u64) -> f32 {
        let possible = view_resources.splats.size > 0 && view.shape_eye == view.eye;
        if possible && self.small_beams.splats(alive) { splats::longest_in_pixels(view.pixel) } else { 0.0 }
    }

    /// `offsets` are those of the frame's [`View`] and of [`Self::material`] in the uniform buffer.
    pub fn begin<'a>(
        &'a self,
        view_resources: &'a ViewResources,
        instance_writer: &'a InstanceWriter,
        scene: &'a Scene,
        slot: usize,
        offsets: [u32; 2],
    ) -> FrameDraws<'a> {
        let (frame, bindings) = (&instance_writer.frames[slot], &view_resources.bindings[slot]);
        FrameDraws { renderer: self, scene, frame, splats: &view_resources.splats, bindings, offsets }
    }

    pub fn material(scene: &Scene) -> Material {
        let material = &scene.material;
        // A hard edge is a very steep soft one.
        let softness = material.softness.unwrap_or(1e9) as f32;
        Material { tiling: material.tiling.as_vec2(), offset: material.offset.as_vec2(), softness }
    }
}

/// All but `splat` are recorded inside a render pass on the HDR target.
impl FrameDraws<'_> {
    pub fn draw_quads(&self, commands: Commands) {
        for part in self.parts(0) {
            commands.labelled(Technique::NAMES[part.technique as usize], || {
                self.draw_part(commands, &self.renderer.quads[part.technique as usize], part);
            });
        }
    }

    pub fn draw_trails(&self, commands: Commands) {
        commands.bind(&self.renderer.trails, self.bindings, &self.offsets, &());
        commands.draw_indirect(&self.frame.segments.buffer, &self.frame.draws, offset_of!(Draws, trails));
    }

    pub fn draw_sparks(&self, commands: Commands) {
        commands.bind(&self.renderer.quads[Technique::Exact as usize], self.bindings, &self.offsets, &());
        commands.draw_indirect(&self.frame.sparks.buffer, &self.frame.draws, offset_of!(Draws, sparks));
    }

    pub fn draw_study(&self, commands: Commands, study: Study) {
        // The numbers are study.vert's.
        let (pipeline, draws) = match study {
            Study::Overdraw => (&self.renderer.overdraw, 0..=0),
            Study::Quads => (&self.renderer.lines, 1..=2),
            Study::Basis => (&self.renderer.lines, 1..=4),
        };
        for part in draws.flat_map(|lines| self.parts(lines)) {
            self.draw_part(commands, pipeline, part);
        }
    }

    /// Adds the small beams into the splat buffer, ready for [`Self::add_splats`].
    pub fn splat(&self, commands: Commands) {
        let Some(splatter) = &self.renderer.splatter else { return };
        // There is one splat buffer, and the last frame may still be reading it.
        commands.barrier(FRAGMENT_READ.and(COMPUTE), TRANSFER_WRITE);
        commands.zero(self.splats, self.splats.size);
        commands.barrier(TRANSFER_WRITE, COMPUTE.and(FRAGMENT_READ));
        for part in self.parts(0) {
            commands.bind(&splatter.splat[part.technique as usize], self.bindings, &self.offsets, &part);
            let offset = offset_of!(Draws, splats) + part.technique as usize * size_of::<SplatCommand>();
            commands.dispatch_indirect(&self.frame.draws, offset);
            commands.barrier(COMPUTE, COMPUTE.and(FRAGMENT_READ));
        }
    }

    pub fn add_splats(&self, commands: Commands) {
        let Some(splatter) = &self.renderer.splatter else { return };
        commands.bind(&splatter.add, self.bindings, &self.offsets, &());
        commands.draw(3, 1);
    }

    /// Each quad of each technique that the scene uses.
    fn parts(&self, lines: u32) -> impl Iterator<Item = Part> {
        let used =
            Technique::ALL.into_iter().filter(|&it| self.scene.emitters.iter().any(|emitter| emitter.technique == it));
        used.flat_map(move |technique| {
            let quads = if technique == Technique::Crossed { 3 } else { 1 };
            (0..quads).map(move |quad| Part { technique: technique as u32, quad, lines })
        })
    }

    fn draw_part(&self, commands: Commands, pipeline: &Pipeline, part: Part) {
        commands.bind(pipeline, self.bindings, &self.offsets, &part);
        let offset = offset_of!(Draws, quads) + part.technique as usize * size_of::<DrawCommand>();
        commands.draw_indirect(&self.frame.instances.buffer, &self.frame.draws, offset);
    }
}
