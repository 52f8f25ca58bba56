//! Takes out of a clip the motion that the character already makes: its travel, its turn, its rise and its fall.

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::rig::Posture;
use super::take_off::{self, Heights};
use super::{Bone, Clip, Rig, Skeleton};
use foothold_sim::Pose;
use foothold_sim::level::order::sort_by_number;

/// In leg lengths. Hips or a foot that go less far than this stay in place.
const MIN_TRAVEL: f64 = 0.25;
/// In radians. A clip that turns less than this is only twisting.
const MIN_TURN: f64 = 0.3;
/// In leg lengths. A smaller correction is not worth a changed clip.
const UNSEEN: f64 = 1e-3;

/// What [`fit`] found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fitted {
    /// The joints whose tracks it changed.
    pub changed: Vec<usize>,
    /// The ground velocity at which the feet do not slide, in the skeleton's space, if the clip shows one.
    pub stride: Option<DVec3>,
    /// The seconds of a jump clip that are in the air, if it also crouches to take off or to land.
    pub airborne: Option<Range<f64>>,
}

/// Makes `clip` play on the spot, facing forward, as the clip for `pose`. A landing keeps its crouch and a jump its tuck.
/// `None` is any pose that is not a basic one, or an action.
pub fn fit(rig: &Rig, clip: &mut Clip, pose: Option<Pose>) -> Fitted {
    let skeleton = rig.skeleton();
    let rest = rig.rest_posture();
    let postures_of = |clip: &Clip| -> Vec<_> {
        (0..clip.frames).map(|frame| rig.posture(&skeleton.at_frame(clip, frame))).collect()
    };
    let mut postures = postures_of(clip);
    let turning = matches!(pose, Some(Pose::TurnLeft | Pose::TurnRight));
    let mut changed = Vec::new();
    if faces_backward(&postures[..if turning { 1 } else { clip.frames }]) {
        let half_turn = DQuat::from_xyzw(0.0, 1.0, 0.0, 0.0);
        let about_seat = (rig.turn_to_skeleton(half_turn), rig.to_skeleton(rest.seat() - half_turn * rest.seat()));
        changed = carriers(rig);
        carry(skeleton, clip, &changed, &vec![about_seat; clip.frames]);
        postures = postures_of(clip);
    }
    let (first, last) = (&postures[0], &postures[clip.frames - 1]);
    let horizontal = |vector: DVec3| vector.with_y(0.0);
    let travels = horizontal(last.seat() - first.seat()).length() > MIN_TRAVEL;
    let climb = last.seat().y - first.seat().y.max(rest.seat().y);
    let turn = if turning { net_turn(&postures) } else { 0.0 };

    let moves: Vec<_> = (postures.iter().enumerate())
        .map(|(frame, posture)| {
            let progress = clip.progress(frame);
            let turn = DQuat::from_rotation_y(if turn.abs() > MIN_TURN { -turn * progress } else { 0.0 });
            let drift = match pose {
                _ if !travels => DVec3::ZERO,
                // A run travels steadily, and what is left over is its sway.
                Some(Pose::Run) => horizontal(first.seat().lerp(last.seat(), progress) - rest.seat()),
                _ => horizontal(posture.seat() - rest.seat()),
            };
            let drop = match pose {
                Some(Pose::Land) => rig.clearance(posture).min(room_to_drop(posture, &rest)),
                Some(Pose::Jump | Pose::RunJump | Pose::Fall) => rise(posture, &rest),
                None if climb > MIN_TRAVEL => climb * progress,
                _ => 0.0,
            };
            (turn, posture.seat() - turn * posture.seat() - drift - DVec3::Y * drop)
        })
        .collect();

    let stride = match pose {
        Some(Pose::Run) if travels => Some(horizontal(last.seat() - first.seat()) / clip.seconds),
        Some(Pose::Run) => planted_velocity(rig, &postures, clip.seconds),
        _ => None,
    };
    let heights = |it: &Posture| Heights { hips: it.seat().y - rest.seat().y, feet: rig.clearance(it) };
    let airborne = airborne(pose, postures.iter().map(heights), clip.seconds);
    let mut fitted = Fitted { changed, stride: stride.map(|stride| rig.to_skeleton(stride)), airborne };
    if moves.iter().any(|&(turn, shift)| turn != DQuat::IDENTITY || shift.length() > UNSEEN) {
        let moves: Vec<_> =
            moves.iter().map(|&(turn, shift)| (rig.turn_to_skeleton(turn), rig.to_skeleton(shift))).collect();
        fitted.changed = carriers(rig);
        carry(skeleton, clip, &fitted.changed, &moves);
    }
    fitted
}

/// For a body whose legs are not known: keeps `hips` from going above their rest in the air and in a landing.
/// `up` is a unit vector in the skeleton's space.
pub fn fit_hips(skeleton: &Skeleton, hips: usize, up: DVec3, clip: &mut Clip, pose: Option<Pose>) -> Fitted {
    let rest = skeleton.at_rest()[hips].position();
    let rise = |frame| (skeleton.at_frame(clip, frame)[hips].position() - rest).dot(up);
    let rises: Vec<_> = (0..clip.frames).map(rise).collect();
    let heights = rises.iter().map(|rise| rise / rest.length()).map(|hips| Heights { hips, feet: hips });
    let mut fitted = Fitted { airborne: airborne(pose, heights, clip.seconds), ..Fitted::default() };
    let off_floor = matches!(pose, Some(Pose::Jump | Pose::RunJump | Pose::Fall | Pose::Land));
    if off_floor && rises.iter().any(|&rise| rise > UNSEEN * rest.length()) {
        let moves: Vec<_> = rises.iter().map(|rise| (DQuat::IDENTITY, -up * rise.max(0.0))).collect();
        carry(skeleton, clip, &[hips], &moves);
        fitted.changed = vec![hips];
    }
    fitted
}

fn airborne(pose: Option<Pose>, heights: impl Iterator<Item = Heights>, seconds: f64) -> Option<Range<f64>> {
    let is_jump = matches!(pose, Some(Pose::Jump | Pose::RunJump));
    is_jump.then(|| take_off::airborne(&heights.collect::<Vec<_>>(), seconds)).flatten()
}

/// How far a body is above its rest. A somersault lifts the hips and lowers the head, and is no rise.
fn rise(posture: &Posture, rest: &Posture) -> f64 {
    let (seat, head) =
        (posture.seat().y - rest.seat().y, posture.positions[Bone::Head].y - rest.positions[Bone::Head].y);
    seat.min(seat.midpoint(head)).max(0.0)
}

/// A landing that rolls or kneels is on the floor while its feet are not.
fn room_to_drop(posture: &Posture, rest: &Posture) -> f64 {
    let ankle = rest.positions[Bone::LeftFoot].y;
    let trunk = [Bone::Hips, Bone::UpperChest, Bone::Head, Bone::LeftLowerLeg, Bone::RightLowerLeg];
    trunk.iter().map(|&bone| posture.positions[bone].y - ankle).fold(f64::INFINITY, f64::min).max(0.0)
}

/// Some exporters write a clip that faces -Z over a rest pose that faces +Z.
fn faces_backward(postures: &[Posture]) -> bool {
    let leftward: f64 = postures.iter().map(|posture| (posture.turns[Bone::Hips] * DVec3::X).x).sum();
    leftward < -0.5 * postures.len() as f64
}

/// How far the hips turn left from the first frame to the last, in radians.
fn net_turn(postures: &[Posture]) -> f64 {
    let left = |posture: &Posture| posture.turns[Bone::Hips] * DVec3::X;
    let step = |from: DVec3, to: DVec3| libm::atan2(from.cross(to).y, from.x * to.x + from.z * to.z);
    postures.windows(2).map(|pair| step(left(&pair[0]), left(&pair[1]))).sum()
}

/// The median speed at which the feet pass backward under the body, as a forward velocity. Their height is no guide to
/// when they are planted: many runs dip a toe through the floor, or never quite reach it.
fn planted_velocity(rig: &Rig, postures: &[Posture], seconds: f64) -> Option<DVec3> {
    let rate = (postures.len() - 1) as f64 / seconds;
    let soles: Vec<_> = postures.iter().map(|posture| rig.soles(posture)).collect();
    let mut speeds = Vec::new();
    for sole in 0..4 {
        let path: Vec<f64> = soles.iter().map(|soles| soles[sole].z).collect();
        let (back, front) = path.iter().fold((f64::MAX, f64::MIN), |(back, front), &z| (back.min(z), front.max(z)));
        let under_body = |step: &&[f64]| (step[0] + step[1] - back - front).abs() < (front - back) / 2.0;
        if front - back > MIN_TRAVEL {
            speeds.extend(path.windows(2).filter(under_body).map(|step| (step[0] - step[1]) * rate));
        }
    }
    speeds.retain(|speed| speed.is_finite() && *speed > 0.0);
    sort_by_number(&mut speeds, |&speed| speed);
    speeds.get(speeds.len() / 2).map(|speed| DVec3::Z * speed)
}

/// The joints that move the whole body: the hips, or every root where some of the body does not hang from them.
pub(super) fn carriers(rig: &Rig) -> Vec<usize> {
    let skeleton = rig.skeleton();
    match rig.map()[Bone::Hips] {
        Some(hips) if rig.map().pairs().all(|(_, joint)| skeleton.is_under(joint, hips)) => vec![hips],
        _ => (0..skeleton.joints().len()).filter(|&joint| skeleton.joints()[joint].parent.is_none()).collect(),
    }
}

/// Turns and then shifts `joints` in the skeleton's space by one of `moves` at each frame.
pub(super) fn carry(skeleton: &Skeleton, clip: &mut Clip, joints: &[usize], moves: &[(DQuat, DVec3)]) {
    let mut tracks = vec![super::Track::default(); joints.len()];
    for (frame, &(turn, shift)) in moves.iter().enumerate() {
        let placed = skeleton.at_frame(clip, frame);
        for (&joint, track) in joints.iter().zip(&mut tracks) {
            let parent = skeleton.parent_in(&placed, joint);
            let position = turn * placed[joint].position() + shift;
            track.translations.push(parent.transform.inverse().transform_point3(position));
            track.rotations.push((parent.rotation.inverse() * turn * placed[joint].rotation).normalize());
        }
    }
    for (&joint, track) in joints.iter().zip(tracks) {
        clip.tracks[joint] = track;
    }
}
