//! What the ground does to those who stand on it.

use glam::DVec3;

use super::{CapsuleShape, GroundKind, HEIGHT_SLACK, Mover, MoverState, Obstacles};
use crate::Aabb;
use crate::level::order::rank_vectors;
use crate::level::{Motion, Owner, Piece, Segment};

/// A surface this near to an anchor, in metres, holds it. Games pass contacts on in single precision.
const ANCHOR_REACH: f64 = 5e-3;

/// A point that carries a character as a floor would. Like a floor, it names no body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Anchor {
    /// Just off the surface.
    pub point: DVec3,
    pub character: Option<crate::CharacterId>,
}

impl Obstacles<'_> {
    /// The motion of the one of `movers` that the feet stood on, or of what it rides. That is found by where they touched it, so a state names
    /// no body.
    pub(super) fn carry(&self, shape: &CapsuleShape, state: &mut MoverState, movers: &[Piece]) -> Motion {
        let mut carriers = Carriers::default();
        if let Some(anchor) = &mut state.anchor {
            if let Some((motion, point)) = self.carry_from(*anchor, state.feet) {
                (carriers.best, anchor.point) = (Some(motion), point);
            }
        } else {
            movers.iter().for_each(|piece| carriers.consider(self, state, piece));
        }
        carriers.motion(shape)
    }

    /// How far the level will carry the feet in this step, worked out ahead of it.
    pub fn coming_carry(&self, shape: &CapsuleShape, state: &MoverState) -> DVec3 {
        let mut carriers = Carriers::default();
        if let Some(anchor) = state.anchor {
            carriers.best = self.carry_from(anchor, state.feet).map(|(motion, _)| motion);
        } else if let Some(ground) = state.ground.filter(|_| self.level.level.has_movers()) {
            // A turn moves the feet and the point under them by different amounts.
            let region = Aabb::around([ground.point]).grown(shape.radius + HEIGHT_SLACK);
            let consider = |piece, _| carriers.consider(self, state, &piece);
            self.level.moving_pieces(&region, self.filter, state.feet, self.seconds, consider);
        }
        let motion = carriers.motion(shape);
        motion.shift + motion.conveyed
    }

    /// A stair lifts a character in an instant. That is no velocity, and would throw a rider who kept it.
    fn motion_of_character(&self, id: crate::CharacterId) -> Option<Motion> {
        let member = self.crowd?.0.member(id)?;
        let [shift, velocity] = [member.shift, member.velocity].map(|global| self.level.frame.to_local(global));
        let rise = shift.y.min(velocity.y.max(0.0) * self.seconds?);
        Some(Motion { shift, even_shift: shift.with_y(rise), ..Motion::default() })
    }

    /// The motion of the body at `anchor`, and where that takes the anchor.
    fn carry_from(&self, anchor: Anchor, feet: DVec3) -> Option<(Motion, DVec3)> {
        let seconds = self.seconds?;
        if let Some(id) = anchor.character {
            return self.motion_of_character(id).map(|motion| (motion, anchor.point + motion.shift));
        }
        let (region, mut best) = (Aabb::around([anchor.point]).grown(ANCHOR_REACH), None);
        self.level.moving_pieces(&region, self.filter, anchor.point, self.seconds, |piece, _| {
            let Owner::Collider { leaf, .. } = piece.owner else { return };
            let holds = |point| piece.primitive.distance_to(&Segment::point(point), ANCHOR_REACH).is_some();
            let found = self.level.motion(leaf, feet, anchor.point, seconds).filter(|&(_, point)| holds(point));
            best = best.into_iter().chain(found).max_by(|a: &(Motion, DVec3), b| rank_motions(&a.0, &b.0));
        });
        best.map(|(motion, point)| (motion, point + motion.conveyed))
    }
}

impl Mover<'_> {
    /// Whether this step's moves have left the feet on a rigid body.
    pub fn is_on_rigid_body(&self) -> bool {
        self.contacts.floor.is_some_and(|body| self.obstacles.level.level.bulk(body).is_some())
    }
}

fn rank_motions(a: &Motion, b: &Motion) -> std::cmp::Ordering {
    (rank_vectors(a.shift, b.shift).then(rank_vectors(a.conveyed, b.conveyed)))
        .then(a.turn.total_cmp(&b.turn))
        .then(rank_vectors(a.even_shift, b.even_shift))
}

/// Picks one of the pieces under the feet, whatever order they come in.
#[derive(Default)]
struct Carriers {
    best: Option<Motion>,
    /// The last collider, its motion and where it has taken the contact. A mesh has many pieces in a row.
    known: Option<(u32, Option<(Motion, DVec3)>)>,
}

impl Carriers {
    fn consider(&mut self, obstacles: &Obstacles, state: &MoverState, piece: &Piece) {
        let motions = self.best.into_iter().chain(self.motion_of(obstacles, state, piece));
        self.best = motions.max_by(rank_motions);
    }

    fn motion_of(&mut self, obstacles: &Obstacles, state: &MoverState, piece: &Piece) -> Option<Motion> {
        let (ground, seconds) = (state.ground?, obstacles.seconds?);
        match (piece.owner, ground.kind) {
            (Owner::Character(id), GroundKind::Character(under)) => {
                (id == under).then(|| obstacles.motion_of_character(id))?
            }
            (Owner::Character(_), _) | (_, GroundKind::Character(_)) => None,
            (Owner::Collider { leaf, .. }, _) => {
                if self.known.is_none_or(|(known, _)| known != leaf) {
                    self.known = Some((leaf, obstacles.level.motion(leaf, state.feet, ground.point, seconds)));
                }
                let (motion, contact) = self.known?.1?;
                ground.is_on(piece, contact).then_some(motion)
            }
        }
    }

    fn motion(&self, shape: &CapsuleShape) -> Motion {
        let Motion { shift, conveyed, turn, even_shift, rigid } = self.best.unwrap_or_default();
        let [shift, conveyed, even_shift] = [shift, conveyed, even_shift].map(|way| shape.flatten(way));
        Motion { shift, conveyed, turn, even_shift, rigid }
    }
}
