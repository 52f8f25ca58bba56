//! What the editor shows of an animator: warnings, lists of clips, and the model in its idle pose.

use foothold_humanoid::pose_names;
use foothold_sim::Pose;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};

use super::build::Survey;
use super::catalog::Refusals;
use super::layer::{Layer, Target};
use super::prepare::{self, Role};
use super::{PlatformerAnimator, route};

#[derive(Default)]
pub struct Editing {
    pub clip_names: Vec<String>,
    preview: Layer,
}

/// The editor drops this, and leaves the scene as it is, when it reloads the library.
impl Drop for Editing {
    fn drop(&mut self) {
        self.preview.lift();
    }
}

impl PlatformerAnimator {
    pub(super) fn warnings(&self) -> Vec<String> {
        let (mut problems, mut refusals) = (Vec::new(), Refusals::default());
        if let Some(Survey { model, catalog, .. }) = self.survey(&mut problems) {
            for pose in Pose::ALL {
                refusals.first(catalog.for_pose(pose.name()), |source| route::route(&model, source));
            }
        }
        problems.into_iter().chain(refusals.messages()).collect()
    }

    pub(super) fn describe(&self, property: &mut PropertyInfo) {
        // A comma would split a name in two. Such a name can still be typed.
        let clips =
            || self.editing.clip_names.iter().filter(|name| !name.contains(',')).cloned().collect::<Vec<_>>().join(",");
        let hint = &mut property.hint_info;
        match property.property_name.to_string().as_str() {
            "tree_root" | "advance_expression_base_node" => property.usage = PropertyUsageFlags::NONE,
            "run_clip_speed" if !self.settings.scale_run => property.usage = PropertyUsageFlags::STORAGE,
            "pose_clips" => {
                let choice = format!("{}/{}", VariantType::STRING.ord(), PropertyHint::ENUM_SUGGESTION.ord());
                let poses = pose_names::known().collect::<Vec<_>>().join(",");
                hint.hint = PropertyHint::TYPE_STRING;
                hint.hint_string = (&format!("{choice}:{poses};{choice}:{}", clips())).into();
            }
            name if name.strip_suffix("_clip").and_then(pose_names::basic).is_some() => {
                (hint.hint, hint.hint_string) = (PropertyHint::ENUM_SUGGESTION, (&clips()).into());
            }
            _ => {}
        }
    }

    pub(super) fn refresh_inspector(&mut self) {
        self.base_mut().call_deferred("notify_property_list_changed", &[]);
    }

    /// Shows the first frame of the idle clip. The tree itself is not built, since its settings would be saved.
    pub(super) fn preview(&mut self) {
        self.end_preview();
        let survey = self.survey(&mut Vec::new());
        let names = survey.as_ref().map(|survey| survey.catalog.names()).unwrap_or_default();
        if std::mem::replace(&mut self.editing.clip_names, names) != self.editing.clip_names {
            self.refresh_inspector();
        }
        let Some(Survey { model, catalog, .. }) = survey.filter(|_| self.base().is_active()) else { return };
        let play = |source: &_| prepare::prepare(&model, source, Role::Basic(Pose::Idle));
        let Some(clip) = Refusals::default().first(catalog.for_pose("idle"), play).map(|it| it.clip) else { return };
        let tracks = (0..clip.get_track_count()).filter_map(|at| Some((at, Target::of(&model.root, &clip, at)?)));
        self.editing.preview.enter(tracks.collect());
        self.editing.preview.sample(&clip, 0.0);
        self.editing.preview.draw(1.0);
    }

    /// Gives the model back its own pose, as before the scene is saved. What the user has moved since stays moved.
    pub(super) fn end_preview(&mut self) {
        std::mem::take(&mut self.editing.preview).lift();
    }
}
