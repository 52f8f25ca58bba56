//! Sets the tree up from the model and the clips.

use foothold_sim::Pose;
use godot::classes::AnimationPlayer;
use godot::prelude::*;

use super::PlatformerAnimator;
use super::catalog::{Catalog, Refusals};
use super::events::Events;
use super::facing::{self, Facing};
use super::follow::Playing;
use super::graph::{Graph, MADE_META, State};
use super::model::Model;
use super::prepare::{self, Role};
use super::sources::{self, Libraries, Origin};
use super::sprite::{self, Sprite};
use super::subject::Subject;

/// What the scene offers.
pub struct Survey {
    subject: Subject,
    pub model: Model,
    pub catalog: Catalog,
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
        let chosen = self.settings.character.get().map(Gd::upcast);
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
        let find =
            |scope: Gd<Node>| Model::find(&scope, player.clone(), own_root.clone(), self.settings.bone_map.as_ref());
        let Some(mut model) = self.base().get_parent().and_then(find).or_else(|| find(subject.node.clone().upcast()))
        else {
            problems.push(
                "Put a model with a Skeleton3D or an AnimationPlayer, or an AnimatedSprite3D, beside this node.".into(),
            );
            return None;
        };

        model.up = subject.node.get_global_basis().col_b();
        let mut offered = Vec::new();
        for (index, resource) in self.settings.clips.iter_shared().enumerate() {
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
        let own = match &model.sprite {
            Some(sprite) => sprite::sources(sprite),
            None => sources::from_libraries(&libraries, &model.root.get_scene_file_path(), &Origin::Model),
        };
        Some(Survey { subject, model, catalog: Catalog::new(offered, own, &self.settings.names, problems) })
    }

    /// Returns what is wrong. It plays whatever it can.
    pub(super) fn build(&mut self) -> Vec<String> {
        let (mut problems, mut refusals) = (Vec::new(), Refusals::default());
        self.stop();
        self.life.pose_clips = self.settings.names.by_pose.hash_u32();
        let Some(Survey { mut subject, mut model, catalog }) = self.survey(&mut problems) else { return problems };
        self.editing.clip_names = catalog.names();
        let own_clip = |pose: Pose| {
            let play = |source: &_| prepare::prepare(&model, source, Role::Basic(pose));
            Some((pose, refusals.first(catalog.for_pose(pose.name()), play)?))
        };
        let clips: Vec<_> = Pose::ALL.into_iter().filter_map(own_clip).collect();
        problems.extend(refusals.messages());
        if model.sprite.is_none() {
            facing::face_forward(&model, &subject.node, self.settings.facing);
        }
        let mut graph = Graph::new();
        for pose in Pose::ALL {
            let Some(state) = State::basic(pose, &clips) else { return problems };
            graph.add(&model, state);
        }

        if let Some(player) = model.player.as_mut().filter(|player| player.is_playing() || !player.is_node_ready()) {
            // Its autoplay would fight the tree.
            player.call_deferred("stop", &[true.to_variant()]);
        }
        self.install(&model, &graph);
        let Ok(playback) = self.base().get("parameters/playback").try_to() else { return problems };
        let land = &graph.states[Pose::Land as usize];
        if land.has_own_clip() && self.settings.land_seconds_from_clip {
            subject.set_land_seconds(land.seconds());
        }
        self.listen_to(&mut subject.node);
        self.playing = Some(Playing {
            sprite: model.sprite.clone().map(|node| Sprite::new(node, self.settings.facing != Facing::AsPlaced)),
            action: None,
            action_clips: Default::default(),
            layer: Default::default(),
            progress: Default::default(),
            subject,
            model,
            catalog,
            graph,
            playback,
        });
        self.apply_fade();
        self.follow_pose();
        problems
    }

    fn stop(&mut self) {
        self.end_skipping();
        self.culling.outline = None;
        let Some(mut playing) = self.playing.take() else { return };
        for (signal, handler) in std::mem::take(&mut self.life.handlers) {
            if playing.subject.node.is_instance_valid() {
                playing.subject.node.disconnect(signal, &handler);
            }
        }
        playing.layer.lift();
        playing.sprite.iter_mut().for_each(Sprite::give_back);
        let mut this = self.base_mut();
        this.set_tree_root(Gd::null_arg());
        if let Some(action) = playing.action {
            action.events.into_iter().for_each(Events::end);
            // A script may be waiting for it, and may then play another on the new model.
            this.call_deferred("emit_signal", &["action_finished".to_variant()]);
        }
    }

    fn listen_to(&mut self, subject: &mut Gd<Node3D>) {
        let this = self.to_gd();
        let (mut on_pose, mut on_jump) = (this.clone(), this.clone());
        let pose_changed = this.linked_callable("follow_pose", move |_| on_pose.bind_mut().follow_pose());
        let jumped = this.linked_callable("on_jumped", move |arguments| {
            on_jump.bind_mut().on_jumped(arguments.get(1).and_then(|it| it.try_to().ok()).unwrap_or(0.0));
        });
        self.life.handlers = vec![("pose_changed", pose_changed), ("jumped", jumped)];
        self.life.handlers.retain(|(signal, _)| subject.has_signal(*signal));
        for (signal, handler) in &self.life.handlers {
            subject.connect(*signal, handler);
        }
    }

    /// Replaces the tree's libraries and graph.
    fn install(&mut self, model: &Model, graph: &Graph) {
        self.given = self.given();
        let mut tree = self.base_mut();
        tree.set_animation_player(&NodePath::default());
        for name in tree.get_animation_library_list().iter_shared() {
            tree.remove_animation_library(&name);
        }
        let path = tree.get_path_to(&model.root);
        tree.set_root_node(&path);
        tree.add_animation_library("", &graph.library);
        tree.set_tree_root(&graph.machine);
    }
}
