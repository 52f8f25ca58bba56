//! Sets the tree up from the model and the clips.

use foothold_sim::Pose;
use godot::classes::{AnimationLibrary, AnimationNodeStateMachineTransition, AnimationPlayer};
use godot::prelude::*;

use super::follow::Playing;
use super::graph::{self, State};
use super::model::Model;
use super::prepare::{self, Prepared};
use super::sources::{self, Libraries, Origin, Source};
use super::subject::Subject;
use super::{Facing, PlatformerAnimator};
use crate::bindings::convert::ToEngine;
use crate::nodes::vrm::body::Body;

/// Marks the library that an animator made, which a `duplicate()` of it must not take for the game's.
const MADE_META: &str = "foothold_poses";

/// What the scene offers.
pub struct Survey {
    subject: Subject,
    model: Model,
    chosen: Vec<(Pose, Source)>,
    clip_names: Vec<String>,
}

/// The tree's own settings, which building replaces.
#[derive(Default)]
pub struct Given {
    player: NodePath,
    root: NodePath,
    libraries: Libraries,
}

impl PlatformerAnimator {
    fn find_subject(&self) -> Option<Subject> {
        let chosen = self.character.clone().filter(Gd::is_instance_valid).map(Gd::upcast);
        let ancestors = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        chosen.into_iter().chain(ancestors).find_map(Subject::of)
    }

    fn given(&self) -> Given {
        let tree = self.base();
        let mut given =
            Given { player: tree.get_animation_player(), root: tree.get_root_node(), libraries: Vec::new() };
        if given.player.is_empty() {
            given.player = self.given.player.clone();
            given.libraries = sources::libraries_of(&tree);
            given.libraries.retain(|(_, library)| !library.has_meta(MADE_META));
        }
        if !self.given.libraries.is_empty() {
            given.root = self.given.root.clone();
            given.libraries.extend(self.given.libraries.iter().cloned());
        }
        given
    }

    /// Changes nothing, so the editor uses it for its warnings.
    pub(super) fn survey(&self, problems: &mut Vec<String>) -> Option<Survey> {
        if !self.base().is_inside_tree() {
            return None;
        }
        let Some(subject) = self.find_subject() else {
            problems.push("Put this node under a PlatformerCharacter, or set its character.".into());
            return None;
        };
        let given = self.given();
        let node_at = |path: &NodePath| self.base().get_node_or_null(path);
        let player = node_at(&given.player).and_then(|node| node.try_cast::<AnimationPlayer>().ok());
        let own_root = node_at(&given.root).filter(|_| !given.libraries.is_empty());
        let find = |scope: Gd<Node>| Model::find(&scope, player.clone(), own_root.clone(), self.bone_map.as_ref());
        let Some(model) = self.base().get_parent().and_then(find).or_else(|| find(subject.node.clone().upcast()))
        else {
            problems.push("Put a model with a Skeleton3D or an AnimationPlayer beside this node.".into());
            return None;
        };

        let mut offered = Vec::new();
        for (index, resource) in self.clips.iter_shared().enumerate() {
            let found = resource.as_ref().map(sources::from_resource).unwrap_or_default();
            if found.is_empty() {
                problems.push(format!(
                    "clips[{index}] holds no clip. Give it a .vrma, an Animation, a library or a scene."
                ));
            }
            offered.extend(found);
        }
        let mut libraries = given.libraries;
        libraries.extend(model.player.iter().flat_map(|player| sources::libraries_of(player)));
        let own = sources::from_libraries(&libraries, &model.root.get_scene_file_path(), &Origin::Model);
        let chosen = sources::choose(&offered, &own, &self.overrides(), problems);
        let clip_names = offered.into_iter().chain(own).map(|source| source.name).collect();
        Some(Survey { subject, model, chosen, clip_names })
    }

    pub(super) fn clip_names(&self) -> Vec<String> {
        self.survey(&mut Vec::new()).map(|survey| survey.clip_names).unwrap_or_default()
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if let Some(Survey { model, chosen, .. }) = self.survey(&mut problems) {
            let unusable =
                |(_, source): &(Pose, Source)| Some(cannot_play(source, &prepare::route(&model, source).err()?));
            problems.extend(chosen.iter().filter_map(unusable));
        }
        problems
    }

    /// Returns what is wrong. It plays whatever it can.
    pub(super) fn build(&mut self) -> Vec<String> {
        let mut problems = Vec::new();
        let survey = self.survey(&mut problems);
        self.stop();
        let Some(Survey { mut subject, mut model, chosen, .. }) = survey else { return problems };
        let fingerprint = model.body().map_or(0, Body::fingerprint);
        let mut clips = Vec::new();
        for (pose, source) in chosen {
            match prepare::prepare(&model, fingerprint, &source, pose) {
                Ok(prepared) => clips.push((pose, prepared)),
                Err(cause) => problems.push(cannot_play(&source, &cause)),
            }
        }
        model.face_forward(&subject.node, Facing::ALL[self.model_facing as usize]);
        let states: Option<Vec<_>> = Pose::ALL.into_iter().map(|pose| State::new(pose, &clips)).collect();
        let Some(states) = states else { return problems };

        if let Some(player) = model.player.as_mut().filter(|player| player.is_playing() || !player.is_node_ready()) {
            // Its autoplay would fight the tree.
            player.call_deferred("stop", &[true.to_variant()]);
        }
        let moved_nodes = self.install(&model, &clips, &states);
        let Ok(playback) = self.base().get("parameters/playback").try_to() else { return problems };
        let land = &states[Pose::Land as usize];
        if land.owner == Pose::Land && self.land_seconds_from_clip {
            subject.set_land_seconds(land.seconds());
        }
        let run = &states[Pose::Run as usize];
        let skeleton = model.skeleton.map(|(node, _)| node);
        let stride = run.prepared.stride.zip(skeleton.as_ref());
        self.listen_to(&mut subject.node);
        self.playing = Some(Playing {
            stride_speed: stride.map(|(stride, node)| (node.get_global_basis() * stride.to_engine()).length().into()),
            run_rate: run.rate_parameter().filter(|_| run.owner == Pose::Run),
            root: model.root,
            progress: Default::default(),
            subject,
            skeleton,
            moved_nodes,
            playback,
            states,
        });
        self.follow_pose();
        problems
    }

    fn stop(&mut self) {
        if let Some(mut playing) = self.playing.take() {
            for (signal, handler) in std::mem::take(&mut self.handlers) {
                if playing.subject.node.is_instance_valid() {
                    playing.subject.node.disconnect(signal, &handler);
                }
            }
            self.base_mut().set_tree_root(Gd::null_arg());
        }
    }

    fn listen_to(&mut self, subject: &mut Gd<Node3D>) {
        let this = self.to_gd();
        let (mut on_pose, mut on_jump) = (this.clone(), this.clone());
        let pose_changed = this.linked_callable("follow_pose", move |_| on_pose.bind_mut().follow_pose());
        let jumped = this.linked_callable("on_jumped", move |arguments| {
            on_jump.bind_mut().on_jumped(arguments.get(1).and_then(|it| it.try_to().ok()).unwrap_or(0.0));
        });
        self.handlers = vec![("pose_changed", pose_changed), ("jumped", jumped)];
        self.handlers.retain(|(signal, _)| subject.has_signal(*signal));
        for (signal, handler) in &self.handlers {
            subject.connect(*signal, handler);
        }
    }

    /// Replaces the tree's libraries and graph. Returns the 3D nodes that the clips move.
    fn install(&mut self, model: &Model, clips: &[(Pose, Prepared)], states: &[State]) -> Vec<Gd<Node3D>> {
        let (rest, moved_nodes) = prepare::rest_clip(model, clips);
        let mut library = AnimationLibrary::new_gd();
        library.set_meta(MADE_META, &true.to_variant());
        library.add_animation("RESET", &rest);
        for (pose, prepared) in clips {
            library.add_animation(pose.name(), &prepared.clip);
        }
        let mut fade = AnimationNodeStateMachineTransition::new_gd();
        fade.set_xfade_time(self.fade_seconds as f32);
        self.fade = Some(fade.clone());
        self.given = self.given();

        let mut tree = self.base_mut();
        tree.set_animation_player(&NodePath::default());
        for name in tree.get_animation_library_list().iter_shared() {
            tree.remove_animation_library(&name);
        }
        let path = tree.get_path_to(&model.root);
        tree.set_root_node(&path);
        tree.add_animation_library("", &library);
        tree.set_tree_root(&graph::state_machine(states, &fade));
        for parameter in states.iter().filter(|state| state.held_at.is_some()).filter_map(State::rate_parameter) {
            tree.set(&parameter, &0.0.to_variant());
        }
        moved_nodes
    }
}

fn cannot_play(source: &Source, cause: &str) -> String {
    format!("Cannot play \"{}\": {cause}.", source.name)
}
