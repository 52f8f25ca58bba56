//! Makes the clip that is played from its source: a copy that is retargeted, plays on the spot, and loops if it should.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use foothold_humanoid::in_place::{self, Fitted};
use foothold_humanoid::{Anchor, Bone, Clip, clip_names, retarget};
use foothold_sim::Pose;
use foothold_sim::glam::DVec3;
use godot::classes::Animation;
use godot::classes::animation::{LoopMode, TrackType};
use godot::prelude::*;

use super::model::Model;
use super::route::{self, Route, is_bone_track};
use super::sources::{Origin, Source};
use crate::bindings::convert::ToSim;

/// What a clip is played as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Basic(Pose),
    OtherPose,
    Action,
}

#[derive(Clone)]
pub struct Prepared {
    pub clip: Gd<Animation>,
    pub facts: Facts,
}

#[derive(Clone)]
pub struct Facts {
    /// The ground velocity that the clip shows, in the skeleton's space.
    pub stride: Option<DVec3>,
    /// The seconds of it to play, if not all.
    pub span: Option<Range<f64>>,
    /// Whether every track is a bone's, which spares each spawn a look at them.
    pub only_bones: bool,
    /// Whether every track is a bone's or a blend shape's, so that no game can miss its steps.
    pub only_poses: bool,
}

/// The source clip, its role and the body's fingerprint.
type Key = (InstanceId, Role, u64);

thread_local! {
    /// A crowd shares its clips. Only their ids are held, so they are freed with the last animator that uses them.
    static SHARED: RefCell<HashMap<Key, (InstanceId, Facts)>> = RefCell::default();
}

/// Makes the next `prepare` start again from the sources, which may have been edited.
pub fn forget_shared() {
    SHARED.take();
}

pub fn prepare(model: &Model, source: &Source, role: Role) -> Result<Prepared, String> {
    let key = (source.clip.instance_id(), role, model.fingerprint);
    if let Some((id, facts)) = SHARED.with_borrow(|shared| shared.get(&key).cloned())
        && let Ok(clip) = Gd::try_from_instance_id(id)
    {
        return Ok(Prepared { clip, facts });
    }
    let pose = if let Role::Basic(pose) = role { Some(pose) } else { None };
    let (mut clip, Fitted { stride, airborne: span, .. }) = make(model, source, pose)?;
    let own_mode = source.clip.get_loop_mode();
    let loops = match role {
        Role::Basic(pose) => clip_names::loops(pose),
        Role::OtherPose => own_mode != LoopMode::NONE || clip_names::says_loop(&source.name) || ends_as_it_began(&clip),
        Role::Action => own_mode != LoopMode::NONE,
    };
    clip.set_loop_mode(match own_mode {
        _ if !loops => LoopMode::NONE,
        LoopMode::NONE => LoopMode::LINEAR,
        own_mode => own_mode,
    });
    clip.set_name(&source.name);
    let others: Vec<_> = (0..clip.get_track_count()).filter(|&at| !is_bone_track(&clip, at)).collect();
    let only_poses =
        others.iter().all(|&at| !clip.track_is_enabled(at) || clip.track_get_type(at) == TrackType::BLEND_SHAPE);
    let facts = Facts { stride, span, only_bones: others.is_empty(), only_poses };
    // Which of another clip's nodes a model has is not in its fingerprint.
    if facts.only_bones && model.body().is_some() || matches!(source.origin, Origin::Model) {
        SHARED.with_borrow_mut(|shared| {
            shared.retain(|_, (id, _)| id.lookup_validity());
            shared.insert(key, (clip.instance_id(), facts.clone()));
        });
    }
    Ok(Prepared { clip, facts })
}

/// A copy of a clip that meets its anchor at a global `place`. None if it cannot be made to.
pub fn anchored(model: &Model, prepared: &Prepared, anchor: Anchor, place: Vector3) -> Option<Prepared> {
    let (skeleton, body) = model.skeleton.as_ref().filter(|(it, _)| it.is_instance_valid() && it.is_inside_tree())?;
    let place = Some(skeleton.get_global_transform().to_sim().inverse().transform_point3(place.to_sim()));
    let mut sampled = body.sample(&prepared.clip).ok()?;
    let changed = anchor.fit(body.rig().ok()?, &mut sampled, place.filter(|it| it.is_finite())?);
    let mut clip = (!changed.is_empty()).then(|| prepared.clip.duplicate_resource())?;
    body.rewrite(&mut clip, &sampled, &changed);
    Some(Prepared { clip, facts: prepared.facts.clone() })
}

fn make(model: &Model, source: &Source, pose: Option<Pose>) -> Result<(Gd<Animation>, Fitted), String> {
    let route = route::route(model, source)?;
    if let (Route::Retargeted(from), Some(body)) = (&route, model.body()) {
        let mut sampled = retarget(from.rig()?, &from.sample(&source.clip)?, body.rig()?);
        let fitted = fit(model, &mut sampled, pose);
        return Ok((body.new_clip(&sampled), fitted));
    }
    let mut clip = source.clip.duplicate_resource();
    if matches!(route, Route::Moved) {
        route::move_tracks(model, &mut clip);
    }
    let Some(body) = model.body() else { return Ok((clip, Fitted::default())) };
    let mut sampled = body.sample(&clip)?;
    let fitted = fit(model, &mut sampled, pose);
    body.rewrite(&mut clip, &sampled, &fitted.changed);
    Ok((clip, fitted))
}

fn fit(model: &Model, sampled: &mut Clip, pose: Option<Pose>) -> Fitted {
    let Some((node, body)) = &model.skeleton else { return Fitted::default() };
    match (body.rig(), body.map[Bone::Hips]) {
        (Ok(rig), _) => in_place::fit(rig, sampled, pose),
        (_, Some(hips)) => {
            let up = (node.get_global_basis().transposed() * model.up).to_sim().normalize_or(DVec3::Y);
            in_place::fit_hips(&body.skeleton, hips, up, sampled, pose)
        }
        _ => Fitted::default(),
    }
}

/// Whether a clip moves and comes back, so that it can repeat with no jump. Few exporters mark their loops.
fn ends_as_it_began(clip: &Gd<Animation>) -> bool {
    const SAMPLES: u8 = 12;
    /// The share of its widest movement by which a loop's ends may differ: some leave out the repeated frame.
    const SEAM: f32 = 0.25;
    let [positions, rotations] = [TrackType::POSITION_3D, TrackType::ROTATION_3D].map(|kind| {
        let moves = |&track: &i32| clip.track_get_type(track) == kind && clip.track_get_key_count(track) > 1;
        let tracks: Vec<_> = (0..clip.get_track_count()).filter(moves).collect();
        let from_start = |sample: u8| {
            let time = f64::from(clip.get_length()) * f64::from(sample) / f64::from(SAMPLES);
            let gap = |&track: &i32| match kind {
                TrackType::POSITION_3D => clip
                    .position_track_interpolate(track, 0.0)
                    .distance_to(clip.position_track_interpolate(track, time)),
                _ => clip.rotation_track_interpolate(track, 0.0).angle_to(clip.rotation_track_interpolate(track, time)),
            };
            tracks.iter().map(gap).fold(0.0, f32::max)
        };
        let widest = (1..=SAMPLES).map(from_start).fold(0.0, f32::max);
        (widest > 1e-3).then(|| from_start(SAMPLES) <= SEAM * widest)
    });
    positions.or(rotations).is_some() && positions.unwrap_or(true) && rotations.unwrap_or(true)
}
