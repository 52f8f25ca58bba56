//! A `Skeleton3D` as the retargeter sees it, and its clips to and from `Animation`s.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use foothold_humanoid::{Bone, Clip, Joint, Local, Rig, Skeleton, Track, sides};
use foothold_sim::glam::DQuat;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, BoneMap, Skeleton3D};
use godot::prelude::*;

use crate::bindings::convert::ToSim;

/// The metadata in which a skeleton keeps its VRM's bone map.
pub const BONES_META: &str = "humanoid_bones";

pub struct Body {
    pub skeleton: Skeleton,
    pub map: foothold_humanoid::BoneMap,
    /// From the root of a clip's tracks to the skeleton.
    pub path: NodePath,
    rig: Result<Rig, String>,
    joints_by_name: HashMap<String, usize>,
    /// What Godot multiplies position tracks by.
    motion_scale: f64,
}

impl Body {
    pub fn new(skeleton: Skeleton, map: foothold_humanoid::BoneMap, path: NodePath, motion_scale: f64) -> Self {
        let joints_by_name = skeleton.joints().iter().map(|joint| joint.name.clone()).zip(0..).collect();
        let rig = Rig::new(skeleton.clone(), map).map_err(|error| error.to_string());
        Self { skeleton, map, path, rig, joints_by_name, motion_scale }
    }

    /// Bones come from the VRM's own map, or else from their names. Each entry of `bone_map` overrides either.
    pub fn read(node: &Gd<Skeleton3D>, path: NodePath, bone_map: Option<&Gd<BoneMap>>) -> Self {
        Self::read_walking(node, path, bone_map, || None)
    }

    /// The same, with a clip of it in reserve to show which way its knees bend.
    pub fn read_walking(
        node: &Gd<Skeleton3D>,
        path: NodePath,
        bone_map: Option<&Gd<BoneMap>>,
        walk: impl FnOnce() -> Option<Gd<Animation>>,
    ) -> Self {
        let joint = |bone| Joint {
            name: node.get_bone_name(bone).to_string(),
            parent: usize::try_from(node.get_bone_parent(bone)).ok(),
            rest: local(node.get_bone_rest(bone)),
        };
        let skeleton = Skeleton::new((0..node.get_bone_count()).map(joint).collect());
        let find = |name: &GString| usize::try_from(node.find_bone(name)).ok();
        let own = node.has_meta(BONES_META).then(|| node.get_meta(BONES_META).try_to::<VarDictionary>().ok());
        let own = own.flatten();
        let mut is_guessed = own.is_none();
        let mut map = match own {
            Some(names) => foothold_humanoid::BoneMap::from_fn(|bone| find(&names.get(bone.name())?.stringify())),
            None => foothold_humanoid::guess_bones(&skeleton),
        };
        let mut unknown = None;
        for (bone, name) in bone_map.map(entries).unwrap_or_default() {
            match find(&name) {
                Some(joint) => {
                    map = foothold_humanoid::BoneMap::from_fn(|other| map[other].filter(|&taken| taken != joint));
                    map[bone] = Some(joint);
                    is_guessed &= !matches!(bone, Bone::LeftUpperLeg | Bone::RightUpperLeg);
                }
                // A model imported with this same map has had its bones renamed.
                None if find(&bone.name().into()).is_some() => {}
                None => unknown = Some(format!("the bone map gives {} as \"{name}\", which it lacks", bone.name())),
            }
        }
        let mut body = Self::new(skeleton, map, path, node.get_motion_scale().into());
        if is_guessed && body.rig.as_ref().is_ok_and(|rig| sides::is_mirrored(rig, || body.sample(&walk()?).ok())) {
            body = Self::new(body.skeleton, sides::swapped(&map), body.path, body.motion_scale);
        }
        body.rig = unknown.map_or(body.rig, Err);
        body
    }

    /// The humanoid, or why it is not one.
    pub fn rig(&self) -> Result<&Rig, String> {
        self.rig.as_ref().map_err(Clone::clone)
    }

    pub fn bone_names(&self) -> VarDictionary {
        let mut names = VarDictionary::new();
        for (bone, joint) in self.map.pairs() {
            names.set(bone.name(), self.skeleton.joints()[joint].name.as_str());
        }
        names
    }

    /// Equal for two bodies that can share their clips.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.map, self.path.to_string(), self.motion_scale.to_bits()).hash(&mut hasher);
        for Joint { name, parent, rest } in self.skeleton.joints() {
            let lengths = [rest.translation, rest.scale].map(|vector| vector.to_array().map(f64::to_bits));
            (name, parent, lengths, rest.rotation.to_array().map(f64::to_bits)).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether `other` has the same bones, so that its clips play here unchanged.
    pub fn is_like(&self, other: &Body) -> bool {
        other.map.pairs().all(|(bone, joint)| {
            let theirs = &other.skeleton.joints()[joint];
            self.joints_by_name.get(&theirs.name).is_some_and(|&ours| {
                let offset = self.skeleton.joints()[ours].rest.translation;
                bone == Bone::Hips || offset.distance(theirs.rest.translation) <= 0.01 * offset.length()
            })
        })
    }

    /// The tracks of `clip` that name one of its joints, on whatever node, with that joint.
    pub fn tracks(&self, clip: &Gd<Animation>) -> Vec<(i32, TrackType, usize)> {
        let joint_track = |track| {
            let (kind, path) = (clip.track_get_type(track), clip.track_get_path(track).to_string());
            let joint = *self.joints_by_name.get(path.split_once(':')?.1)?;
            is_transform(kind).then_some((track, kind, joint))
        };
        (0..clip.get_track_count()).filter_map(joint_track).collect()
    }

    pub fn track_path(&self, joint: usize) -> NodePath {
        NodePath::from(&format!("{}:{}", self.path, self.skeleton.joints()[joint].name))
    }

    pub fn sample(&self, clip: &Gd<Animation>) -> Result<Clip, String> {
        let seconds = f64::from(clip.get_length());
        if seconds > Clip::MAX_SECONDS {
            return Err(format!("it is over the limit of {} seconds", Clip::MAX_SECONDS));
        }
        let keys = |track| usize::try_from(clip.track_get_key_count(track)).unwrap_or(0);
        let mut tracks = self.tracks(clip);
        tracks.retain(|&(track, ..)| keys(track) > 0 && clip.track_is_enabled(track));
        let max_keys = tracks.iter().map(|&(track, ..)| keys(track)).max().unwrap_or(0);
        let mut sampled = Clip::new(&self.skeleton, seconds, Clip::frames_for(seconds, max_keys));
        let times: Vec<f64> = (0..sampled.frames).map(|frame| sampled.progress(frame) * seconds).collect();
        for (track, kind, joint) in tracks {
            let times = &times[..if keys(track) == 1 { 1 } else { sampled.frames }];
            let Track { translations, rotations } = &mut sampled.tracks[joint];
            if kind == TrackType::POSITION_3D {
                let at = |&time| clip.position_track_interpolate(track, time).to_sim() * self.motion_scale;
                *translations = times.iter().map(at).collect();
                translations.resize(sampled.frames, translations[0]);
            } else if kind == TrackType::ROTATION_3D {
                *rotations = times.iter().map(|&time| rotation(clip.rotation_track_interpolate(track, time))).collect();
                rotations.resize(sampled.frames, rotations[0]);
            }
        }
        Ok(sampled)
    }

    pub fn new_clip(&self, sampled: &Clip) -> Gd<Animation> {
        let mut clip = Animation::new_gd();
        clip.set_length(sampled.seconds as _);
        for joint in 0..sampled.tracks.len() {
            self.add_tracks(&mut clip, sampled, joint);
        }
        clip
    }

    /// Replaces the position and rotation tracks of `joints` with those in `sampled`.
    pub fn rewrite(&self, clip: &mut Gd<Animation>, sampled: &Clip, joints: &[usize]) {
        for (track, kind, joint) in self.tracks(clip).into_iter().rev() {
            if kind == TrackType::SCALE_3D || !joints.contains(&joint) {
                continue;
            }
            // A compressed track cannot be removed.
            if clip.track_is_compressed(track) {
                clip.track_set_enabled(track, false)
            } else {
                clip.remove_track(track)
            }
        }
        for &joint in joints {
            self.add_tracks(clip, sampled, joint);
        }
    }

    fn add_tracks(&self, clip: &mut Gd<Animation>, sampled: &Clip, joint: usize) {
        let Track { translations, rotations } = &sampled.tracks[joint];
        let positions = translations.iter().map(|it| (*it / self.motion_scale).to_array()).collect();
        self.add_track::<3>(clip, sampled, joint, TrackType::POSITION_3D, positions);
        self.add_track(
            clip,
            sampled,
            joint,
            TrackType::ROTATION_3D,
            rotations.iter().map(|it| it.to_array()).collect(),
        );
    }

    fn add_track<const N: usize>(
        &self,
        clip: &mut Gd<Animation>,
        sampled: &Clip,
        joint: usize,
        kind: TrackType,
        mut keys: Vec<[f64; N]>,
    ) {
        let Some(&first) = keys.first() else { return };
        if keys.iter().all(|key| key.iter().zip(first).all(|(a, b)| (a - b).abs() < 1e-6)) {
            keys.truncate(1);
        }
        let track = clip.add_track(kind);
        clip.track_set_path(track, &self.track_path(joint));
        // The form in which scenes store keys: time, easing, value. It is one call instead of one for each key.
        let row =
            |(frame, key): (usize, [f64; N])| [sampled.progress(frame) * sampled.seconds, 1.0].into_iter().chain(key);
        let numbers: Vec<f32> = keys.into_iter().enumerate().flat_map(row).map(|it| it as f32).collect();
        clip.set(&format!("tracks/{track}/keys"), &PackedFloat32Array::from(numbers.as_slice()).to_variant());
    }
}

pub fn is_transform(kind: TrackType) -> bool {
    matches!(kind, TrackType::POSITION_3D | TrackType::ROTATION_3D | TrackType::SCALE_3D)
}

/// `root` and everything under it that is a `T`, in tree order.
pub fn all_of<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let below = root.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    std::iter::once(root.clone()).chain(below.iter_shared()).filter_map(|node| node.try_cast().ok()).collect()
}

fn entries(bone_map: &Gd<BoneMap>) -> Vec<(Bone, GString)> {
    let Some(profile) = bone_map.get_profile() else { return Vec::new() };
    let entry = |index| {
        let part = profile.get_bone_name(index);
        let name = GString::from(&bone_map.get_skeleton_bone_name(&part));
        Some((Bone::from_name(&part.to_string())?, name)).filter(|(_, name)| !name.is_empty())
    };
    (0..profile.get_bone_size()).filter_map(entry).collect()
}

pub fn local(transform: Transform3D) -> Local {
    let (scale, rotation, translation) = transform.to_sim().to_scale_rotation_translation();
    Local { translation, rotation: rotation.normalize(), scale }
}

fn rotation(it: Quaternion) -> DQuat {
    DQuat::from_xyzw(it.x.into(), it.y.into(), it.z.into(), it.w.into()).normalize()
}
