//! Makes a pose's clip from its source: a copy that is retargeted, plays on the spot, and loops if it should.

use std::cell::RefCell;
use std::collections::HashMap;

use foothold_humanoid::in_place::{self, Fitted};
use foothold_humanoid::{Bone, Clip, clip_names, retarget};
use foothold_sim::Pose;
use foothold_sim::glam::DVec3;
use godot::classes::Animation;
use godot::classes::animation::{LoopMode, TrackType};
use godot::prelude::*;

use super::model::Model;
use super::sources::{Origin, Source};
use crate::bindings::convert::ToSim;
use crate::nodes::vrm::body::{Body, is_transform};
use crate::nodes::vrm::standard;

#[derive(Clone)]
pub struct Prepared {
    pub clip: Gd<Animation>,
    /// The ground velocity that the clip shows, in the skeleton's space.
    pub stride: Option<DVec3>,
    /// Whether every track is a bone's, which spares each spawn a look at them.
    only_bones: bool,
}

impl Prepared {
    fn new(clip: Gd<Animation>, stride: Option<DVec3>) -> Self {
        Self { only_bones: (0..clip.get_track_count()).all(|track| is_bone_track(&clip, track)), clip, stride }
    }
}

/// The source clip, the pose's name and the body's fingerprint.
type Key = (InstanceId, &'static str, u64);
/// A `Prepared`, with its clip's id in place of the clip.
type Kept = (InstanceId, Option<DVec3>, bool);

thread_local! {
    /// A crowd shares its clips. Only their ids are held, so they are freed with the last animator that uses them.
    static SHARED: RefCell<HashMap<Key, Kept>> = RefCell::default();
}

/// Makes the next `prepare` start again from the sources, which may have been edited.
pub fn forget_shared() {
    SHARED.take();
}

pub fn prepare(model: &Model, fingerprint: u64, source: &Source, pose: Pose) -> Result<Prepared, String> {
    let key = (source.clip.instance_id(), pose.name(), fingerprint);
    if let Some((id, stride, only_bones)) = SHARED.with_borrow(|shared| shared.get(&key).copied())
        && let Ok(clip) = Gd::try_from_instance_id(id)
    {
        return Ok(Prepared { clip, stride, only_bones });
    }
    let mut prepared = make(model, source, pose)?;
    if !clip_names::loops(pose) {
        prepared.clip.set_loop_mode(LoopMode::NONE);
    } else if prepared.clip.get_loop_mode() == LoopMode::NONE {
        prepared.clip.set_loop_mode(LoopMode::LINEAR);
    }
    prepared.clip.set_name(&source.name);
    SHARED.with_borrow_mut(|shared| {
        shared.retain(|_, (id, ..)| id.lookup_validity());
        shared.insert(key, (prepared.clip.instance_id(), prepared.stride, prepared.only_bones));
    });
    Ok(prepared)
}

/// How a source's tracks reach the model.
pub enum Route {
    AsItIs,
    /// The same bones, on a skeleton at another path.
    Moved,
    Retargeted(std::rc::Rc<Body>),
}

pub fn route(model: &Model, source: &Source) -> Result<Route, String> {
    let is_vrma = source.clip.has_meta(standard::VRMA_META);
    let finds_skeleton = || first_bone(&source.clip).is_none_or(|path| model.root.has_node(&path));
    if matches!(source.origin, Origin::Model) && !is_vrma && finds_skeleton() {
        return Ok(Route::AsItIs);
    }
    let Some(body) = model.body() else {
        return if is_vrma { Err("the model has no Skeleton3D".into()) } else { Ok(Route::AsItIs) };
    };
    let from = match &source.origin {
        Origin::Scene(from) if !is_vrma => Some(from.clone()).filter(|from| from.rig().is_ok() && !body.is_like(from)),
        _ => standard::body_of(&source.clip).map(Into::into),
    };
    match from {
        Some(from) => match body.rig() {
            Ok(_) => Ok(Route::Retargeted(from)),
            Err(cause) => Err(format!("the model cannot take it, as {cause}. Name its bones in bone_map")),
        },
        None if body.tracks(&source.clip).is_empty() && first_bone(&source.clip).is_some() => {
            Err("it moves none of the model's bones. Add the scene that it came from to clips instead".into())
        }
        None => Ok(Route::Moved),
    }
}

fn is_bone_track(clip: &Gd<Animation>, track: i32) -> bool {
    is_transform(clip.track_get_type(track)) && clip.track_get_path(track).get_subname_count() > 0
}

/// The path of its first bone track.
fn first_bone(clip: &Gd<Animation>) -> Option<NodePath> {
    (0..clip.get_track_count()).find(|&track| is_bone_track(clip, track)).map(|track| clip.track_get_path(track))
}

fn make(model: &Model, source: &Source, pose: Pose) -> Result<Prepared, String> {
    let route = route(model, source)?;
    let Some(body) = model.body() else {
        return Ok(Prepared::new(source.clip.duplicate_resource(), None));
    };
    if let Route::Retargeted(from) = &route {
        let mut sampled = retarget(from.rig()?, &from.sample(&source.clip)?, body.rig()?);
        let stride = fit(model, &mut sampled, pose).stride;
        return Ok(Prepared::new(body.new_clip(&sampled), stride));
    }
    let mut clip = source.clip.duplicate_resource();
    if matches!(route, Route::Moved) {
        move_tracks(model, body, &mut clip);
    }
    let mut sampled = body.sample(&clip)?;
    let fitted = fit(model, &mut sampled, pose);
    body.rewrite(&mut clip, &sampled, &fitted.changed);
    Ok(Prepared::new(clip, fitted.stride))
}

fn fit(model: &Model, sampled: &mut Clip, pose: Pose) -> Fitted {
    let Some((node, body)) = &model.skeleton else { return Fitted::default() };
    match (body.rig(), body.map[Bone::Hips]) {
        (Ok(rig), _) => in_place::fit(rig, sampled, pose),
        (_, Some(hips)) => {
            let up = (node.get_global_basis().transposed() * Vector3::UP).to_sim().normalize_or(DVec3::Y);
            in_place::fit_hips(&body.skeleton, hips, up, sampled, pose)
        }
        _ => Fitted::default(),
    }
}

/// Points bone tracks at the model's skeleton, and turns off the tracks of bones and nodes that it lacks.
fn move_tracks(model: &Model, body: &Body, clip: &mut Gd<Animation>) {
    let joints: HashMap<_, _> = body.tracks(clip).into_iter().map(|(track, _, joint)| (track, joint)).collect();
    for track in 0..clip.get_track_count() {
        let path = clip.track_get_path(track);
        let lost_bone = is_bone_track(clip, track);
        match joints.get(&track) {
            Some(&joint) => clip.track_set_path(track, &body.track_path(joint)),
            None if lost_bone || model.root.get_node_or_null(&path).is_none() => clip.track_set_enabled(track, false),
            None => {}
        }
    }
}

/// The values that a node takes in a clip which does not move it: the model's `RESET`, else those it has now.
/// Godot would otherwise blend them toward zero. Also returns the 3D nodes that the clips move.
pub fn rest_clip(model: &Model, clips: &[(Pose, Prepared)]) -> (Gd<Animation>, Vec<Gd<Node3D>>) {
    let reset = model.player.as_ref().filter(|player| player.has_animation("RESET"));
    let reset = reset.and_then(|player| player.get_animation("RESET"));
    let (mut rest, mut nodes) = (Animation::new_gd(), Vec::new());
    for Prepared { clip, .. } in clips.iter().map(|(_, prepared)| prepared).filter(|prepared| !prepared.only_bones) {
        for track in 0..clip.get_track_count() {
            let (kind, path) = (clip.track_get_type(track), clip.track_get_path(track));
            if is_bone_track(clip, track) || rest.find_track(&path, kind) >= 0 {
                continue;
            }
            let Some(node) = model.root.get_node_or_null(&path) else { continue };
            let spatial = node.clone().try_cast::<Node3D>().ok();
            let now = match (kind, &spatial) {
                (TrackType::POSITION_3D, Some(node)) => node.get_position().to_variant(),
                (TrackType::ROTATION_3D, Some(node)) => node.get_quaternion().to_variant(),
                (TrackType::SCALE_3D, Some(node)) => node.get_scale().to_variant(),
                (TrackType::VALUE, _) => {
                    node.get_indexed(&NodePath::from(&GString::from(&path.get_concatenated_subnames())))
                }
                _ => continue,
            };
            nodes.extend(spatial.filter(|node| is_transform(kind) && !nodes.contains(node)));
            let added = rest.add_track(kind);
            rest.track_set_path(added, &path);
            if kind == TrackType::VALUE {
                rest.value_track_set_update_mode(added, clip.value_track_get_update_mode(track));
            }
            let saved = reset.as_ref().and_then(|reset| {
                let found = reset.find_track(&path, kind);
                (found >= 0 && reset.track_get_key_count(found) > 0).then(|| reset.track_get_key_value(found, 0))
            });
            rest.track_insert_key(added, 0.0, &saved.unwrap_or(now));
        }
    }
    (rest, nodes)
}
