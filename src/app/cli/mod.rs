//! The command line: every command and flag.

mod meaning;
mod parsers;
mod variants;

use std::path::PathBuf;

use ash::vk;
use clap::{Args, Parser, Subcommand};
use homing_beams::{Layer, SmallBeams, Technique};

use crate::app::scene::{BeamName, builtin};
pub use parsers::Sweep;
use parsers::{number, one_of, seconds, setting, size, sweep};
pub use variants::Variant;

const MOST_FRAMES: u64 = 1_000_000;

pub const VIEWS: [(&str, Option<Layer>); 4] = [
    ("beams", None),
    ("quads", Some(Layer::Outlines)),
    ("basis", Some(Layer::Basis)),
    ("overdraw", Some(Layer::Overdraw)),
];

const SMALL_BEAMS: [(&str, SmallBeams); 3] =
    [("auto", SmallBeams::Auto), ("quads", SmallBeams::Quads), ("compute", SmallBeams::Compute)];

const PRESENT_MODES: [(&str, vk::PresentModeKHR); 4] = [
    ("fifo", vk::PresentModeKHR::FIFO),
    ("fifo-relaxed", vk::PresentModeKHR::FIFO_RELAXED),
    ("mailbox", vk::PresentModeKHR::MAILBOX),
    ("immediate", vk::PresentModeKHR::IMMEDIATE),
];

/// Homing beams, steered on a Vulkan compute queue and drawn as ellipsoid quads.
///
/// With no command it opens the window on the scene `lock-on`. An output named - is standard output.
#[derive(Parser)]
#[command(version)]
pub struct Cli {
    #[command(flatten)]
    pub device: DeviceOptions,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the window
    Run(Run),
    /// Play a small rail shooter
    Play(Play),
    /// Draw a picture or an animation, without a display
    Render(Render),
    /// Run the simulation alone, and count what became of the beams
    Simulate(Simulate),
    /// Time frames of one step each, without a display
    Bench(Bench),
    /// Time a fixed set of crowds on this GPU, and print a Markdown table
    Suite(Suite),
    /// List the built-in scenes, or print one as TOML
    Scenes { name: Option<String> },
    /// List the GPUs and their queues
    Devices,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "GPU")]
pub struct DeviceOptions {
    /// Which GPU to use: an index from `devices`, or part of its name
    #[arg(long, global = true, value_name = "INDEX|NAME")]
    pub gpu: Option<String>,
    /// Run under the validation layer, synchronization included, and fail on any error
    #[arg(long, global = true)]
    pub validate: bool,
    /// Simulate on a second queue where there is one, or on the graphics queue
    #[arg(long = "queues", global = true, value_name = "QUEUES", default_value = "auto", ignore_case = true,
          action = clap::ArgAction::Set, value_parser = one_of([("auto", true), ("single", false)]))]
    pub second_queue: bool,
}

#[derive(Args)]
pub struct SceneOptions {
    /// A scene file, or the name of a built-in scene
    #[arg(default_value = builtin::DEFAULT)]
    pub scene: PathBuf,
    /// Draw every emitter with this technique
    #[arg(long, ignore_case = true, value_parser = one_of(Technique::ALL.iter().map(|&it| (it.name(), it))))]
    technique: Option<Technique>,
    /// Use this seed in place of the scene's
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    /// Start the clock here, with no beam in flight; --time counts on from it
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = number(0.0..=1e7))]
    pub start: f64,
}

#[derive(Args)]
pub struct DrawOptions {
    /// The size of the picture or window, in pixels; a window's default grows with the display's scale factor
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: vk::Extent2D,
    /// Show the beams, their quads' outlines, the vectors that build them, or their overdraw
    #[arg(long, default_value = "beams", ignore_case = true, value_parser = one_of(VIEWS))]
    pub view: std::option::Option<Layer>,
    /// How to draw beams of up to 31 pixels
    #[arg(long, value_name = "WAY", default_value = "auto", ignore_case = true, value_parser = one_of(SMALL_BEAMS))]
    pub small_beams: SmallBeams,
    /// Use the shaders in this folder, such as classic.vert or classic.vert.spv, in place of the built-in ones; it may be a copy of all of `shaders`
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
}

#[derive(Args, Clone)]
pub struct TimingOptions {
    /// Write the timing statistics as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write a row of timings for each frame
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
}

#[derive(Args)]
pub struct FollowOptions {
    /// Mark one beam, draw its path, and say where a capture has it
    #[arg(long, value_name = "EMITTER:ID")]
    pub follow: Option<BeamName>,
    /// Have the camera ride with that beam
    #[arg(long, requires = "follow")]
    pub ride: bool,
}

#[derive(Args)]
pub struct WindowOptions {
    /// fifo waits for the display; mailbox and immediate do not
    #[arg(long, value_name = "MODE", default_value = "fifo", ignore_case = true, value_parser = one_of(PRESENT_MODES))]
    pub present_mode: vk::PresentModeKHR,
    /// Start RenderDoc, so that the key K captures a frame
    #[arg(long)]
    pub capture: bool,
    /// Have RenderDoc capture this frame; the first is 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub capture_frame: Option<u64>,
}

#[derive(Parser)]
pub struct Run {
    #[command(flatten)]
    pub scene: SceneOptions,
    /// Close after this many frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    #[command(flatten)]
    pub beam: FollowOptions,
    #[command(flatten)]
    pub window: WindowOptions,
    #[command(flatten)]
    pub draw: DrawOptions,
    #[arg(skip)]
    pub is_size_given: bool,
    #[command(flatten)]
    pub timing: TimingOptions,
}

#[derive(Args)]
pub struct Play {
    /// Let it play itself, the same way each time
    #[arg(long)]
    pub demo: bool,
    #[arg(skip)]
    pub is_size_given: bool,
    /// Close after this many frames, each 1/60 s of the game
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// Write the counts of locks, lasers, hits and kills as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Start with this technique; the key T swaps it with `stretched`
    #[arg(long, default_value = "exact", ignore_case = true,
          value_parser = one_of(Technique::ALL.iter().map(|&it| (it.name(), it))))]
    pub technique: Technique,
    /// Skip this much of the demo first
    #[arg(long, value_name = "SECONDS", default_value = "0", requires = "demo", value_parser = number(0.0..=1e4))]
    pub time: f64,
    /// Film the demo without a display: a .png, or with --duration a .gif
    #[arg(long, value_name = "FILE", requires = "demo", conflicts_with_all = ["frames", "capture_frame", "timings", "csv", "trace"])]
    pub out: Option<PathBuf>,
    /// The GIF's length, at 20 frames a second
    #[arg(long, value_name = "SECONDS", requires = "out", value_parser = number(0.05..=600.0))]
    pub duration: Option<f64>,
    /// Write the timing statistics as JSON
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,
    /// Write a row of timings for each frame
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    pub window: WindowOptions,
    #[command(flatten)]
    pub draw: DrawOptions,
}

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    pub scene: SceneOptions,
    /// A .png as the window shows it, an .exr of linear light before bloom, or an animated .gif; - is a PNG on standard output
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Write the effects alone, with alpha and without the scenery: a PNG's is straight, and an EXR's premultiplied
    #[arg(long, conflicts_with = "view")]
    pub alpha: bool,
    /// The time of the picture, or of an animation's first frame [default: 2, or 0 with --duration]
    #[arg(long, value_name = "SECONDS", value_parser = seconds())]
    time: Option<f64>,
    /// Draw an animation this long: a GIF, or files numbered NAME-0000.png and on
    #[arg(long, value_name = "SECONDS", value_parser = number(1e-3..=1e6))]
    pub duration: Option<f64>,
    /// An animation's frames a second
    #[arg(long, value_name = "N", default_value = "25", requires = "duration", value_parser = number(0.01..=1000.0))]
    pub fps: f64,
    /// Have RenderDoc capture the last frame, into a file beside --out
    #[arg(long)]
    pub capture: bool,
    #[command(flatten)]
    pub beam: FollowOptions,
    #[command(flatten)]
    pub draw: DrawOptions,
}

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub scene: SceneOptions,
    /// How long to simulate
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds())]
    pub time: f64,
    /// Write a CSV row for each live beam
    #[arg(long, value_name = "FILE")]
    pub beams: Option<PathBuf>,
    /// Write a CSV row for each hit
    #[arg(long, value_name = "FILE")]
    pub hits: Option<PathBuf>,
    /// Write a CSV row for each hit, bounce, pass and expiry
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Choose one beam, and say what becomes of it
    #[arg(long, value_name = "EMITTER:ID")]
    pub follow: Option<BeamName>,
    /// Write a CSV row for the end of each of that beam's steps
    #[arg(long, value_name = "FILE", requires = "follow")]
    pub path: Option<PathBuf>,
    /// Write each emitter's counts as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Use the shaders in this folder, such as fly.comp or fly.comp.spv, in place of the built-in ones
    #[arg(long, value_name = "DIR")]
    pub shaders: Option<PathBuf>,
}

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    pub scene: SceneOptions,
    /// Skip ahead to this time first
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds())]
    pub time: f64,
    /// How many frames to time [default: 120; --vs and --sweep choose for themselves, in about 45 s unless frames are slow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_FRAMES))]
    pub frames: Option<u64>,
    /// Change a key of the scene, such as camera.fov=40, emitter.width=0.5 or emitter.lasers.width=0.5
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    pub set: Vec<(String, String)>,
    /// Take turns with the same run with these flags changed, such as "--shaders mine", and say which is faster
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    pub vs: Option<String>,
    /// Time each value of one scene key or flag, such as emitter.width=0.1,0.2,0.4 or size=640x360,1280x720
    #[arg(long, value_name = "NAME=VALUES", allow_hyphen_values = true, value_parser = sweep,
          conflicts_with_all = ["vs", "baseline", "ceiling", "trace"])]
    pub sweep: Option<Sweep>,
    /// Draw that sweep as a PNG
    #[arg(long, value_name = "FILE", requires = "sweep")]
    pub plot: Option<PathBuf>,
    /// The runs that --vs or --sweep asks for.
    #[arg(skip)]
    pub variants: Vec<Variant>,
    /// Compare with the JSON of an earlier run, as of another build; --vs is far more sensitive
    #[arg(long, value_name = "OLD.json")]
    pub baseline: Option<PathBuf>,
    /// Also time a shader that only reads and writes 32 bytes for each live beam
    #[arg(long)]
    pub ceiling: bool,
    #[command(flatten)]
    pub draw: DrawOptions,
    #[command(flatten)]
    pub timing: TimingOptions,
}

#[derive(Args)]
pub struct Suite {
    /// The size of the picture, in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = size)]
    pub size: vk::Extent2D,
    /// About how long to take; with more, a software driver gets to the larger crowds
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = number(1e-3..=1e5))]
    pub duration: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Exr,
    Gif,
}
