//! What the flags mean together: which go with which, and the GPU, the scene and the frames that they ask for.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, error::ErrorKind, parser::ValueSource};

use super::{
    Bench, Cli, Command, DeviceOptions, Format, MOST_FRAMES, Play, Render, Run, SceneOptions, TimingOptions,
    WindowOptions,
};
use crate::app::host::{Gpu, Instance, adapter};
use crate::app::output::is_standard_output;
use crate::app::scene::{self, Lesson, Scene, limits};

impl Cli {
    /// Exits with status 2 on a wrong call.
    pub fn from_arguments() -> Self {
        let matches = Self::command().get_matches();
        let mut cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Some(Command::Run(Run { is_size_given, .. }) | Command::Play(Play { is_size_given, .. })) =
            &mut cli.command
        {
            let source = matches.subcommand().and_then(|(_, flags)| flags.value_source("size"));
            *is_size_given = source == Some(ValueSource::CommandLine);
        }
        let format = match &mut cli.command {
            Some(Command::Render(render)) => render.format().map(drop),
            Some(Command::Play(play)) => play.check(),
            Some(Command::Bench(bench)) => bench.complete(),
            _ => Ok(()),
        };
        if let Err(error) = format {
            Self::command().error(ErrorKind::ValueValidation, error).exit();
        }
        cli
    }
}

impl Default for Command {
    fn default() -> Self {
        Self::Run(Run::parse_from(["run"]))
    }
}

impl Command {
    /// How the names of its captures begin, if it asks for any. They lie beside its picture.
    pub fn stem_of_captures(&self) -> Option<PathBuf> {
        let is_asked = |window: &WindowOptions| window.capture || window.capture_frame.is_some();
        let (is_asked, out) = match self {
            Self::Run(run) => (is_asked(&run.window), None),
            Self::Play(play) => (is_asked(&play.window), play.out.as_deref()),
            Self::Render(render) => (render.capture, Some(&*render.out)),
            _ => (false, None),
        };
        is_asked
            .then(|| out.filter(|out| !is_standard_output(out)).map_or("beams".into(), |out| out.with_extension("")))
    }
}

impl DeviceOptions {
    /// The chosen GPU, for work without a window.
    pub fn open(&self) -> Result<Rc<Gpu>> {
        let instance = Instance::new(self.validate, false)?;
        let adapter = adapter::choose(adapter::list(&instance, None)?, self.gpu.as_deref())?;
        Gpu::new(instance, adapter, self.second_queue)
    }
}

impl SceneOptions {
    /// Applies the flags that override a scene's keys, and logs its warnings.
    pub fn apply(&self, mut scene: Scene, source: &Path) -> Scene {
        scene.seed = self.seed.unwrap_or(scene.seed);
        for emitter in &mut scene.emitters {
            emitter.technique = self.technique.unwrap_or(emitter.technique);
        }
        // Its panes would each draw another technique.
        if self.technique.is_some() && scene.lesson == Lesson::Techniques {
            scene.lesson = Lesson::None;
        }
        scene.warnings().for_each(|warning| log::warn!("{}: {warning}", source.display()));
        scene
    }

    /// The scene that was named, with these keys changed, if it can be run for this long.
    pub fn load_for(&self, seconds: f64, settings: &[(String, String)]) -> Result<Scene> {
        let scene = self.apply(scene::load(&self.scene, settings)?, &self.scene);
        let (steps, most) = (scene.steps_until(seconds), limits::STEPS);
        ensure!(
            steps <= most,
            "that would take {steps} steps, and the limit is {most}; shorten --time or lower `step_rate`"
        );
        Ok(scene)
    }
}

impl Render {
    pub fn format(&self) -> Result<Format> {
        let format = match self.out.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("png") => Format::Png,
            Some("exr") => Format::Exr,
            Some("gif") => Format::Gif,
            _ if is_standard_output(&self.out) => {
                ensure!(self.duration.is_none(), "standard output takes one PNG; for --duration, name a file");
                Format::Png
            }
            _ => anyhow::bail!("--out {} must end in .png, .exr or .gif", self.out.display()),
        };
        ensure!(format != Format::Gif || !self.alpha, "a GIF cannot hold the alpha of --alpha; write PNGs or EXRs");
        ensure!(format != Format::Gif || self.duration.is_some(), "a GIF needs --duration");
        ensure!(
            format != Format::Gif || self.fps <= 50.0,
            "viewers slow down a GIF of over 50 frames a second; lower --fps, or write PNGs"
        );
        ensure!(self.frames() <= MOST_FRAMES, "that is over {MOST_FRAMES} frames; lower --duration or --fps");
        Ok(format)
    }

    pub fn frames(&self) -> u64 {
        self.duration.map_or(1, |duration| (duration * self.fps - 1e-6).ceil() as u64)
    }

    pub fn time_of(&self, frame: u64) -> f64 {
        self.time.unwrap_or(if self.duration.is_some() { 0.0 } else { 2.0 }) + frame as f64 / self.fps
    }
}

impl Bench {
    fn complete(&mut self) -> Result<()> {
        if let Some(plot) = &self.plot {
            let is_png = plot.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
            ensure!(is_png || is_standard_output(plot), "--plot {} must end in .png", plot.display());
        }
        self.variants = self.parse_variants()?;
        self.variants.iter().map(|it| &it.options).chain([&*self]).try_for_each(Self::check_settings)
    }

    fn check_settings(&self) -> Result<()> {
        for (flag, is_given) in [("technique", self.scene.technique.is_some()), ("seed", self.scene.seed.is_some())] {
            let is_set = self.set.iter().any(|(key, _)| key.rsplit('.').next() == Some(flag));
            ensure!(
                !(is_given && is_set),
                "--{flag} would override the key `{flag}` that is set; give only one of them"
            );
        }
        Ok(())
    }

    pub fn load_scene(&self) -> Result<Scene> {
        self.scene.load_for(self.time, &self.set)
    }
}

impl Play {
    /// Its `--json` is for the score.
    pub fn timing(&self) -> TimingOptions {
        TimingOptions { json: self.timings.clone(), csv: self.csv.clone(), trace: self.trace.clone() }
    }

    fn check(&self) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let is = |wanted: &str| out.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
        let fits = if self.duration.is_some() { is("gif") } else { is("png") || is_standard_output(out) };
        ensure!(fits, "--out {} must end in .png or, with --duration, in .gif", out.display());
        Ok(())
    }
}

impl TimingOptions {
    pub fn files(&self) -> [Option<&Path>; 3] {
        [self.json.as_deref(), self.csv.as_deref(), self.trace.as_deref()]
    }

    pub fn is_wanted(&self) -> bool {
        self.files().iter().any(Option::is_some)
    }
}
