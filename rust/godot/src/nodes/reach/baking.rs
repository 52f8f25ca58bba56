//! Starting, stopping and taking the result of a bake.

use foothold_reach::{BakeError, Map, Progress, Survey};
use godot::classes::{Engine, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use super::PlatformerReach;
use super::job::{Job, cores};
use super::resources::PlatformerReachData;
use crate::bindings::checked;

#[godot_api(secondary)]
impl PlatformerReach {
    /// Bakes on every core, and returns when it is done. On an error it logs why and keeps the bake that it had.
    /// After this node's first bake, only what is near a change is tried again.
    #[func]
    fn bake(&mut self) -> Error {
        self.job = None;
        let survey = self.scene().map(|mut scene| self.survey(&mut scene));
        let bake =
            |survey: Survey| survey.bake_with(cores(), &Progress::default(), &self.cache).map_err(|it| it.to_string());
        let baked = survey.and_then(bake);
        self.end_bake(Some(baked))
    }

    /// Bakes the level as it is now, on other threads, and then fires [signal bake_finished]. A game keeps one core for
    /// itself. The bake that it had answers until then, and one that was under way is dropped. On the web, or with
    /// `use_threads` off, it takes about 6 ms of each frame instead.
    #[func]
    pub(super) fn bake_in_background(&mut self, #[opt(default = true)] use_threads: bool) -> Error {
        self.job = None;
        let threads = if Engine::singleton().is_editor_hint() { cores() } else { (cores() - 1).max(1) };
        let (threads, cache) = (if use_threads { threads } else { 0 }, self.cache.clone());
        let job = self.scene().map(|mut scene| Job::start(self.survey(&mut scene), threads, cache));
        self.job = checked::report::<Self, _>(job.map_err(|error| format!("the bake did not start: {error}")));
        self.base_mut().set_process_internal(true);
        if self.job.is_some() { Error::OK } else { Error::FAILED }
    }

    /// Stops a bake that is under way, and keeps the one that it had. [signal bake_finished] still fires.
    #[func]
    pub(super) fn cancel_bake(&self) {
        self.job.as_ref().inspect(|job| job.progress.cancel());
    }

    /// Whether [method bake_in_background] is at work.
    #[func]
    pub(super) fn is_baking(&self) -> bool {
        self.job.is_some()
    }

    /// How far the bake under way has come, from 0 to 1.
    #[func]
    pub(super) fn get_bake_progress(&self) -> f64 {
        self.job.as_ref().map_or(0.0, |job| job.progress.share())
    }

    /// Whether it has a bake to answer from.
    #[func]
    fn is_baked(&self) -> bool {
        self.map().is_some()
    }

    /// Whether the colliders, the platforms, the zones, the links, the character or any setting differ from what was baked, or there is no
    /// bake. It reads the whole level, so do not call it on every frame.
    #[func]
    fn is_stale(&mut self) -> bool {
        let Some(map) = self.map() else { return true };
        let scene = checked::report::<Self, _>(self.scene());
        scene.is_none_or(|mut scene| self.survey(&mut scene).fingerprint() != map.fingerprint())
    }
}

impl PlatformerReach {
    pub(super) fn collect_bake(&mut self) {
        let result = match &mut self.job {
            Some(job) => job
                .take_result()
                .map(|result| if job.progress.is_cancelled() { Err(BakeError::Cancelled) } else { result }),
            // It did not start, and a script may be waiting for the signal.
            None => Some(Err(BakeError::Cancelled)),
        };
        match result {
            Some(Err(BakeError::Cancelled)) => _ = self.end_bake(None),
            Some(result) => _ = self.end_bake(Some(result.map_err(|error| error.to_string()))),
            None => {}
        }
    }

    fn end_bake(&mut self, result: Option<Result<Map, String>>) -> Error {
        self.job = None;
        self.base_mut().set_process_internal(false);
        let result = result.map(|result| result.map_err(|error| format!("the bake failed: {error}")));
        let error = result.and_then(checked::report::<Self, _>).map_or(Error::FAILED, |map| self.keep(map));
        self.signals().bake_finished().emit();
        error
    }

    fn warn_of_unjoined_links(&mut self, map: &Map) {
        let links = self.scene().map(|scene| scene.links(&self.ignored)).unwrap_or_default();
        for (node, _) in links.iter().filter(|(_, link)| !map.has_link(link)) {
            godot_warn!(
                "PlatformerReach: the link {} is left out, since one of its ends has no floor.",
                node.get_name()
            );
        }
    }

    /// In the editor a bake that has a file of its own is written there. Any other is new, as it may be shared.
    fn keep(&mut self, map: Map) -> Error {
        self.warn_of_unjoined_links(&map);
        let in_editor = Engine::singleton().is_editor_hint();
        let filed = self.baked.clone().filter(|data| in_editor && !data.is_built_in());
        let mut data = filed.clone().unwrap_or_else(PlatformerReachData::new_gd);
        data.bind_mut().set_map(map);
        self.set_data(Some(data));
        #[cfg(feature = "editor")]
        if in_editor && filed.is_none() {
            godot::classes::EditorInterface::singleton().mark_scene_as_unsaved();
        }
        filed.map_or(Error::OK, |data| ResourceSaver::singleton().save(&data))
    }
}
