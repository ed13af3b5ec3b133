//! The scene that the panel edits, and what of it is saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::recovery;
use crate::app::camera::Camera;
use crate::app::cli::SceneOptions;
use crate::app::output;
use crate::app::scene::{self, Scene, edit, save};

/// Edits end in one of three ways: they are saved, they are discarded, or dropping this writes a copy with them.
pub struct Document {
    /// A file, or a built-in scene's name.
    pub source: PathBuf,
    /// What the widgets show and change. It may break a rule.
    pub draft: Scene,
    /// Why the draft is refused, if it is.
    pub problem: Option<String>,
    /// The last draft that broke no rule.
    pub accepted: Scene,
    /// Whether the window has yet to run that one.
    pub is_pending: bool,
    checked: Scene,
    displaced: edit::Displaced,
    /// What Save last wrote, to any file.
    last_saved: Option<String>,
    saved: Scene,
    text: String,
    /// What that text says, and what the command line's flags made of it.
    written: Scene,
    loaded: Scene,
}

impl Document {
    pub fn load(source: &Path, options: &SceneOptions) -> Result<Self> {
        let text = scene::text_of(source)?;
        let written = scene::parse(&text, source)?;
        let scene = options.apply(written.clone(), source);
        let [draft, accepted, checked, saved, loaded] = std::array::from_fn(|_| scene.clone());
        let source = source.to_owned();
        Ok(Self {
            source,
            draft,
            problem: None,
            accepted,
            is_pending: false,
            checked,
            displaced: Default::default(),
            last_saved: None,
            saved,
            text,
            written,
            loaded,
        })
    }

    /// Call after the widgets have run.
    pub fn check(&mut self) {
        if self.draft == self.checked {
            return;
        }
        match edit::check(&self.draft, &self.accepted, &mut self.displaced, &self.source) {
            Ok(scene) => {
                (self.draft, self.accepted, self.problem, self.is_pending) = (scene.clone(), scene, None, true)
            }
            Err(problem) => self.problem = Some(problem),
        }
        self.checked = self.draft.clone();
    }

    /// The GPU has no room for the accepted scene, so `running` goes on. The draft stays, to be mended.
    pub fn refuse(&mut self, running: Scene, problem: String) {
        (self.accepted, self.problem) = (running, Some(problem));
    }

    /// Moves here the unsaved edits of an earlier load of the same source. Any that were refused stay with that.
    pub fn redo(&mut self, earlier: &mut Self) -> Result<()> {
        let redone = edit::redo(&earlier.saved, &earlier.accepted, &self.draft, &self.source);
        self.draft = redone.context("the edits no longer fit the file")?;
        self.check();
        earlier.saved = earlier.accepted.clone();
        Ok(())
    }

    /// Whether the source's file holds just what Save wrote, and so needs no reload.
    pub fn is_own_save(&self) -> bool {
        self.last_saved.is_some() && scene::text_of(&self.source).ok() == self.last_saved
    }

    pub fn is_edited(&self) -> bool {
        self.draft != self.saved
    }

    /// The user has said that the edits may go.
    pub fn discard(&mut self) {
        self.saved = self.draft.clone();
    }

    /// Such as "your unsaved edits to a.toml (emitter.width)".
    pub fn name_edits(&self) -> String {
        const MOST: usize = 8;
        let keys = edit::changed_keys(&self.saved, &self.draft);
        let more = if keys.len() > MOST { ", and more" } else { "" };
        format!("your unsaved edits to {} ({}{more})", self.source.display(), keys[..keys.len().min(MOST)].join(", "))
    }

    /// With a `view`, the file's camera is that one.
    pub fn save(&mut self, path: &Path, view: Option<&Camera>) -> Result<()> {
        if let Some(problem) = &self.problem {
            bail!("not saved, because of {problem}");
        }
        let mut scene = self.without_flags();
        view.inspect(|camera| camera.store(&mut scene.camera));
        output::check(None, &scene, [Some(path)])?;
        let text = save::rewrite(&self.text, &scene, path)?;
        output::write(path, text.as_bytes())?;
        self.draft.camera = scene.camera;
        self.check();
        (self.saved, self.last_saved) = (self.draft.clone(), Some(text));
        Ok(())
    }

    /// `--seed` and `--technique` are no edits, so the file keeps its own values.
    fn without_flags(&self) -> Scene {
        fn restore<T: PartialEq>(value: &mut T, loaded: T, written: T) {
            if *value == loaded {
                *value = written;
            }
        }
        let (mut scene, Self { loaded, written, .. }) = (self.accepted.clone(), self);
        restore(&mut scene.seed, loaded.seed, written.seed);
        restore(&mut scene.lesson, loaded.lesson, written.lesson);
        for (emitter, (loaded, written)) in scene.emitters.iter_mut().zip(loaded.emitters.iter().zip(&written.emitters))
        {
            restore(&mut emitter.technique, loaded.technique, written.technique);
        }
        scene
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        if !self.is_edited() {
            return;
        }
        // The copy must open as a scene, so it has refused edits only as a comment.
        let note = self.problem.as_ref().map_or(String::new(), |problem| {
            format!("These edits were refused, because of {problem}{}", recovery::list(&self.accepted, &self.draft))
        });
        let edits = self.name_edits();
        match recovery::write(&self.source, &self.text, &self.without_flags(), &note) {
            Ok(path) => log::warn!("{edits} are kept in {}", path.display()),
            Err(error) => log::error!("cannot keep {edits}: {error:#}{}", recovery::list(&self.saved, &self.draft)),
        }
    }
}
