//! Changing the running scene: to another, to a file that has been saved, or by the panel's edits.

use std::path::Path;

use anyhow::Result;

use super::Viewer;
use crate::app::camera::Camera;
use crate::app::host::resources::Resources;
use crate::app::scene::{self, BeamName, Scene};
use crate::app::watch::Watched;
use crate::app::window::document::Document;
use crate::app::window::tools::survive;

impl Viewer<'_> {
    pub(super) fn open(&mut self, source: &Path) -> Result<()> {
        self.finish_typing();
        let watched = Watched::current(source);
        if let Err(error) = Document::load(source, &self.options.scene).and_then(|document| self.switch_to(document)) {
            self.panel.scene_error = Some(survive(error)?);
            return Ok(());
        }
        self.source = watched;
        Ok(())
    }

    /// Makes edits that were set aside again, on their source as it is now.
    pub(super) fn restore(&mut self, mut earlier: Document) -> Result<()> {
        if earlier.source != self.panel.document.source {
            self.open(&earlier.source)?;
        }
        if earlier.source != self.panel.document.source {
            self.panel.set_aside(earlier);
        } else if let Err(error) = self.panel.document.redo(&mut earlier) {
            self.panel.scene_error = Some(survive(error)?);
            self.panel.set_aside(earlier);
        }
        Ok(())
    }

    fn switch_to(&mut self, document: Document) -> Result<()> {
        let (scene, is_reload) = (&document.accepted, document.source == self.panel.document.source);
        self.restart(scene.clone())?;
        if !is_reload {
            (self.controls.camera, self.controls.rides) = (Camera::new(&scene.camera), false);
            self.resources.world.set_followed(None)?;
        }
        if !is_reload || self.controls.emitter >= scene.emitters.len() {
            self.controls.emitter = 0;
        }
        log::info!("loaded {}", document.source.display());
        self.panel.open(document);
        Ok(())
    }

    /// The new resources are made before the old ones go, so a failure leaves the old scene running.
    pub(super) fn restart(&mut self, scene: Scene) -> Result<()> {
        self.frames.finish(&mut self.resources)?;
        let (start, small_beams, format) =
            (self.options.scene.start, self.options.draw.small_beams, self.swapchain.format);
        let mut resources = Resources::of_scene(&self.shaders, scene, start, self.extent, small_beams, Some(format))?;
        // The beam of the same id is followed again, unless its emitter has gone.
        let has_emitter = |name: &BeamName| resources.world.scene.emitters.iter().any(|it| it.name == name.emitter);
        self.resources
            .world
            .followed_name()
            .filter(has_emitter)
            .iter()
            .try_for_each(|name| resources.world.follow(name))?;
        self.follow_camera(resources.world.scene.camera);
        (self.resources, self.has_run_slow) = (resources, false);
        self.controls.clock.restart();
        Ok(())
    }

    /// An edit elsewhere in the scene should not undo the user's orbiting.
    fn follow_camera(&mut self, camera: scene::Camera) {
        if camera != self.resources.world.scene.camera {
            self.controls.camera = Camera::new(&camera);
        }
    }

    /// Most edits change the running scene. One that needs more room on the GPU restarts it, when the drag is over.
    pub(super) fn apply_edits(&mut self) -> Result<()> {
        let document = &mut self.panel.document;
        let fits = document.is_pending && self.resources.world.has_room_for(&document.accepted);
        if !document.is_pending || (!fits && self.overlay.context.input(|input| input.pointer.any_down())) {
            return Ok(());
        }
        let scene = document.accepted.clone();
        document.is_pending = false;
        let applied = if fits {
            self.follow_camera(scene.camera);
            self.resources.edit(scene)
        } else {
            self.restart(scene)
        };
        if let Err(error) = applied {
            self.panel.document.refuse(self.resources.world.scene.clone(), survive(error)?);
        }
        Ok(())
    }

    pub(super) fn reload_changes(&mut self) -> Result<()> {
        // A reload waits while the user is asked about the scene.
        let has_changed = !self.panel.is_quitting && self.source.has_changed();
        if has_changed && (self.panel.scene_error.is_some() || !self.panel.document.is_own_save()) {
            self.open(&self.source.path.clone())?;
        }
        let folder = &mut self.tools.shader_folder;
        folder.load_changes(&mut self.shaders, &mut self.resources.world.beams, survive)?;
        self.panel.shader_errors = folder.errors();
        Ok(())
    }
}
