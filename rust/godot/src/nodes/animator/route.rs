//! Whether a clip can play on a model, and how its tracks get there.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use godot::classes::Animation;
use godot::prelude::*;

use super::model::Model;
use super::sources::{Origin, Source};
use crate::nodes::vrm::body::{Body, is_transform};
use crate::nodes::vrm::standard;

pub enum Route {
    AsItIs,
    /// The same bones or nodes, though the skeleton may be at another path and some may be missing.
    Moved,
    Retargeted(Rc<Body>),
}

pub fn route(model: &Model, source: &Source) -> Result<Route, String> {
    let clip = &source.clip;
    let is_vrma = clip.has_meta(standard::VRMA_META);
    let mut bone_tracks = (0..clip.get_track_count()).filter(|&track| is_bone_track(clip, track));
    let first_bone = bone_tracks.next().map(|track| clip.track_get_path(track));
    let finds_skeleton = first_bone.as_ref().is_none_or(|path| model.root.has_node(path));
    if matches!(source.origin, Origin::Model) && !is_vrma && (finds_skeleton || model.body().is_none()) {
        return Ok(Route::AsItIs);
    }
    if first_bone.is_none() {
        let moves_node = (0..clip.get_track_count()).any(|track| model.root.has_node(&clip.track_get_path(track)));
        return if moves_node { Ok(Route::Moved) } else { Err("it moves none of the model's nodes".into()) };
    }
    let body = model.body().ok_or("the model has no Skeleton3D")?;
    let from = match &source.origin {
        Origin::Scene(from) if !is_vrma => Some(from.clone()).filter(|from| from.rig().is_ok() && !body.is_like(from)),
        _ => standard::body_of(clip).map(Into::into),
    };
    match from {
        Some(from) => match body.rig() {
            Ok(_) => Ok(Route::Retargeted(from)),
            Err(cause) => Err(format!("the model cannot take it, as {cause}. Name its bones in bone_map")),
        },
        None if shares_most_bones(body, clip) => Ok(Route::Moved),
        None => Err("it was made for other bones than the model's. Add the scene that it came from to clips".into()),
    }
}

/// Two unrelated rigs often have a `root` or a `head` in common.
fn shares_most_bones(body: &Body, clip: &Gd<Animation>) -> bool {
    let tracks = (0..clip.get_track_count()).filter(|&track| is_bone_track(clip, track));
    let moved: HashSet<_> = tracks.map(|track| clip.track_get_path(track).to_string()).collect();
    let shared: HashSet<_> = body.tracks(clip).into_iter().map(|(.., joint)| joint).collect();
    !shared.is_empty() && 2 * shared.len() >= moved.len().min(body.skeleton.joints().len())
}

pub fn is_bone_track(clip: &Gd<Animation>, track: i32) -> bool {
    is_transform(clip.track_get_type(track)) && clip.track_get_path(track).get_subname_count() > 0
}

/// Points bone tracks at the model's skeleton, and turns off the tracks of bones and nodes that it lacks.
pub fn move_tracks(model: &Model, clip: &mut Gd<Animation>) {
    let path_of = |body: &Body, (track, _, joint)| (track, body.track_path(joint));
    let found =
        model.body().into_iter().flat_map(|body| body.tracks(clip).into_iter().map(move |it| path_of(body, it)));
    let bones: HashMap<_, _> = found.collect();
    for track in 0..clip.get_track_count() {
        match bones.get(&track) {
            Some(path) => clip.track_set_path(track, path),
            None if is_bone_track(clip, track) || !model.root.has_node(&clip.track_get_path(track)) => {
                clip.track_set_enabled(track, false);
            }
            None => {}
        }
    }
}
