//! Finds the model that an animator drives, and its parts.

use foothold_humanoid::Bone;
use godot::classes::{AnimatedSprite3D, AnimationPlayer, BoneMap, Skeleton3D};
use godot::prelude::*;

use super::graph::MADE_META;
use super::layer::Target;
use super::{sources, sprite};
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::vrm::body::{Body, all_of};

pub struct Model {
    /// What the clips' track paths start from.
    pub root: Gd<Node>,
    pub player: Option<Gd<AnimationPlayer>>,
    pub skeleton: Option<(Gd<Skeleton3D>, Body)>,
    /// A model that is a sprite has neither of those.
    pub sprite: Option<Gd<AnimatedSprite3D>>,
    /// Equal for two models that can share their clips.
    pub fingerprint: u64,
    /// The way that its character stood when it was found, in global space.
    pub up: Vector3,
}

/// Tells whether a track moves some part of a model.
type Part = Box<dyn Fn(&Target) -> bool>;

impl Model {
    /// The model is `chosen`, or else the best of those under `scope`: one with a skeleton, then one with the most
    /// clips, so that neither a prop, a puff of dust nor a player of squash effects is taken for it.
    pub fn find(
        scope: &Gd<Node>,
        chosen: Option<Gd<AnimationPlayer>>,
        fallback_root: Option<Gd<Node>>,
        bone_map: Option<&Gd<BoneMap>>,
    ) -> Option<Self> {
        let root_of = |player: &Gd<AnimationPlayer>| player.get_node_or_null(&player.get_root_node());
        let largest = |scope: &Gd<Node>| {
            let skeletons = own::<Skeleton3D>(scope).into_iter().rev();
            skeletons.max_by_key(|skeleton| (skeleton.is_visible_in_tree(), skeleton.get_bone_count()))
        };
        let skeleton = largest(&chosen.as_ref().and_then(root_of).unwrap_or_else(|| scope.clone()));
        let reaches_skeleton = |player: &Gd<AnimationPlayer>| {
            let holds = |root: &Gd<Node>, it: &Gd<Skeleton3D>| root.is_ancestor_of(it) || *root == it.clone().upcast();
            root_of(player).is_some_and(|root| skeleton.as_ref().is_none_or(|it| holds(&root, it)))
        };
        let players = own::<AnimationPlayer>(scope).into_iter().filter(reaches_skeleton);
        let poses_in = |player: &Gd<AnimationPlayer>| sources::matches(&sources::of_player(player)).basic_count();
        let may_be_sprite = chosen.is_none() && skeleton.is_none() && fallback_root.is_none();
        let player = chosen.or_else(|| players.rev().max_by_key(poses_in));
        if may_be_sprite && let Some((count, sprite)) = best_sprite(scope) {
            let is_driven = |player: &Gd<AnimationPlayer>| poses_in(player) >= count.max(1);
            if !player.as_ref().is_some_and(is_driven) {
                let root = sprite.clone().upcast();
                return Some(Self {
                    root,
                    player: None,
                    skeleton: None,
                    sprite: Some(sprite),
                    fingerprint: 0,
                    up: Vector3::UP,
                });
            }
        }
        let holder = |skeleton: &Gd<Skeleton3D>| {
            let mut line = std::iter::successors(Some(skeleton.clone().upcast::<Node>()), |node| node.get_parent());
            let is_holder =
                |node: &Gd<Node>| !node.get_scene_file_path().is_empty() || node.get_parent().as_ref() == Some(scope);
            line.find(|node| node == scope || is_holder(node))
        };
        let root = player.as_ref().and_then(root_of).or(fallback_root).or_else(|| holder(skeleton.as_ref()?))?;
        let walk = || sources::walk_in(&sources::of_player(player.as_ref()?));
        let skeleton = skeleton.map(|it| (it.clone(), Body::read_walking(&it, root.get_path_to(&it), bone_map, walk)));
        let fingerprint = skeleton.as_ref().map_or(0, |(_, body)| body.fingerprint());
        Some(Self { root, player, skeleton, sprite: None, fingerprint, up: Vector3::UP })
    }

    pub fn body(&self) -> Option<&Body> {
        self.skeleton.as_ref().map(|(_, body)| body)
    }

    /// The bone or node called `from`, and those beyond it. No name is the whole model.
    pub fn part(&self, from: &str) -> Result<Part, String> {
        if from.is_empty() || self.sprite.is_some() {
            return Ok(Box::new(|_| true));
        }
        if let Some((skeleton, body)) = self.skeleton.as_ref().filter(|(skeleton, _)| skeleton.is_instance_valid())
            && let Some(joint) = find_joint(body, from)
        {
            let (skeleton, joints) = (skeleton.clone(), body.map.outward_from(&body.skeleton, joint));
            return Ok(Box::new(move |target| match target {
                Target::Bone(own, bone, _) => *own == skeleton && joints.get(*bone as usize) == Some(&true),
                // A face or a held thing goes with any part.
                Target::Property(node, _) => skeleton.is_ancestor_of(node),
            }));
        }
        let is_named = |node: &Gd<Node>| node.get_name().to_string().eq_ignore_ascii_case(from);
        let top = all_of::<Node>(&self.root).into_iter().find(is_named);
        let top = top.ok_or_else(|| format!("the model has no bone or node called \"{from}\""))?;
        Ok(Box::new(move |target| match target {
            Target::Bone(skeleton, ..) => top == skeleton.clone().upcast() || top.is_ancestor_of(skeleton),
            Target::Property(node, _) => top == *node || top.is_ancestor_of(node),
        }))
    }
}

fn find_joint(body: &Body, name: &str) -> Option<usize> {
    let find = |is_it: &dyn Fn(&str) -> bool| body.skeleton.joints().iter().position(|joint| is_it(&joint.name));
    let humanoid = || body.map[Bone::from_name(name)?];
    // Godot imports `mixamorig:Spine` as `mixamorig_Spine`.
    find(&|own| own == name)
        .or_else(humanoid)
        .or_else(|| find(&|own| own.eq_ignore_ascii_case(&name.replace(':', "_"))))
}

/// The sprite under `scope` with animations for the most basic poses, and how many.
fn best_sprite(scope: &Gd<Node>) -> Option<(usize, Gd<AnimatedSprite3D>)> {
    let counted = |sprite| (sources::matches(&sprite::sources(&sprite)).basic_count(), sprite);
    own::<AnimatedSprite3D>(scope).into_iter().rev().map(counted).max_by_key(|(count, _)| *count)
}

/// The `T`s under `scope`, without those of another character or on their way out.
fn own<T: Inherits<Node>>(scope: &Gd<Node>) -> Vec<Gd<T>> {
    let foreign = |node: &Gd<T>| {
        let line = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
        let mut line = line.take_while(|node| node != scope);
        line.any(|node| {
            node.is_queued_for_deletion() || node.has_meta(MADE_META) || node.try_cast::<PlatformerCharacter>().is_ok()
        })
    };
    all_of::<T>(scope).into_iter().filter(|node| !foreign(node)).collect()
}
