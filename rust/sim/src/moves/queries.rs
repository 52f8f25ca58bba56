//! What a move asks of the level. The answers come from the step's own level, so they rewind with it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::MoveContext;
use crate::level::order::{rank_vectors, sort_by};
use crate::level::{BodyId, Distance, Frame, LevelView, Owner, Piece, Primitive, Segment, first_touch};
use crate::mover::Anchor;
use crate::{Aabb, Character, CharacterId};

/// A surface this near to the capsule, in metres, touches it. One that reaches in no farther leaves it clear.
const SKIN: f64 = 2e-3;
/// The cosine within which two contacts with one body are the same.
const SAME_NORMAL: f64 = 0.98;
/// A long cast is gathered in parts of about this many metres, since a box round all of it would hold too much.
const CAST_PART: f64 = 4.0;
const MAX_CAST_PARTS: f64 = 512.0;

/// A point on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub body: BodyId,
    /// Which of the body's colliders.
    pub collider: usize,
    /// Set if the body is a character.
    pub character: Option<CharacterId>,
    pub point: DVec3,
    /// Out of the surface.
    pub normal: DVec3,
    /// Of the surface at the point, in m/s.
    pub velocity: DVec3,
    /// How many metres a cast went to reach it. Zero for a touch.
    pub distance: f64,
}

impl Contact {
    /// A contact from a [`MoveContext`] in `frame`, as a global one.
    pub fn to_world(self, frame: &Frame) -> Self {
        self.map(|local| frame.to_world(local))
    }

    fn map(self, convert: impl Fn(DVec3) -> DVec3) -> Self {
        Self { point: convert(self.point), normal: convert(self.normal), velocity: convert(self.velocity), ..self }
    }
}

impl Character {
    /// Has the body at `contact` carry it as a floor would, until this is called with none or its move stops.
    pub fn ride(&mut self, contact: Option<&Contact>) {
        self.ride_local(contact.map(|contact| contact.map(|global| self.frame().to_local(global))).as_ref());
    }

    pub(super) fn ride_local(&mut self, contact: Option<&Contact>) {
        let anchor = |it: &Contact| Anchor { point: it.point + it.normal * SKIN * 0.5, character: it.character };
        let anchor = contact.map(anchor).filter(|anchor| anchor.point.abs().max_element() < 1e9);
        let (before, moves) = (std::mem::replace(&mut self.state.mover.anchor, anchor), &mut self.state.moves);
        if self.state.mover.ground.is_none() {
            match (before, contact.filter(|_| anchor.is_some())) {
                // From now on its velocity is relative to that body.
                (None, Some(contact)) => {
                    moves.end_launch();
                    (moves.inherited, moves.floor_velocity) = (DVec2::ZERO, contact.velocity);
                }
                (Some(_), None) => {
                    moves.inherit_floor_velocity();
                    moves.air_time = 0.0;
                }
                _ => {}
            }
        }
    }

    /// All that [`MoveContext::is_at_ledge`] may look at.
    pub fn ledge_bounds(&self) -> Aabb {
        self.bounds().grown(self.current_radius() * 5.0 + self.shape().step)
    }
}

impl MoveContext<'_> {
    /// The first surface between two points. A one-way surface is met only from above.
    pub fn cast_ray(&self, from: DVec3, to: DVec3) -> Option<Contact> {
        self.cast(Segment::point(from), 0.0, to - from)
    }

    /// The first surface that its capsule would run into on a straight move by `motion`.
    pub fn cast_motion(&self, motion: DVec3) -> Option<Contact> {
        // A little thinner, so that it slides past what it only touches.
        let skin = SKIN.min(self.current_radius() * 0.1);
        let mut contact = self.cast(self.segment(), self.current_radius() - skin, motion)?;
        contact.distance = (contact.distance - skin / -contact.normal.dot(motion.normalize())).max(0.0);
        Some(contact)
    }

    /// Whether a capsule of its radius and this `height` would be clear of every solid, with its feet at `feet`.
    pub fn fits(&self, feet: DVec3, height: f64) -> bool {
        let radius = self.current_radius();
        let segment = Segment { bottom: feet + DVec3::Y * radius, length: (height - radius * 2.0).max(0.0) };
        let (within, mut is_clear) = (radius - SKIN.min(radius * 0.1), true);
        let (sole, crown) = (segment.bottom - DVec3::Y * within, segment.top() + DVec3::Y * within);
        self.each_piece(&Aabb::around([segment.bottom, segment.top()]).grown(radius), &mut |piece| {
            is_clear &= piece.one_way.is_some()
                || match (piece.primitive, piece.owner) {
                    (Primitive::Interior(_), Owner::Collider { leaf, .. }) => {
                        self.level().buried(leaf, &segment, within).is_none()
                    }
                    // A mesh's face has no distance to a capsule whose middle is behind it.
                    (primitive, _) => {
                        primitive.distance_to(&segment, within).is_none()
                            && !primitive.is_entered(sole, crown)
                            && !primitive.is_entered(crown, sole)
                    }
                };
        });
        is_clear
    }

    /// Whether the floor ends within a radius of it, in the direction that it is steered.
    pub fn is_at_ledge(&self) -> bool {
        let steer = self.stick();
        let way = self.shape().flatten(DVec3::new(steer.x, 0.0, steer.y)).try_normalize();
        let (Some(way), Some(ground)) = (way, self.state.mover.ground) else { return false };
        // A probe of some width bridges gaps that the capsule would.
        let (feet, radius, step) = (self.state.mover.feet, self.current_radius(), self.shape().step);
        let (probe, ahead) = (radius * 0.5, feet + way * radius * 1.5);
        let slope = libm::tan(self.capsule().max_slope_degrees.to_radians()).min(2.0) * radius * 2.0;
        let (lowest, highest) = (ground.point.y - step - slope, ground.point.y + step + slope);
        let mut goes_on = false;
        let column = Aabb::new(ahead.with_y(lowest), ahead.with_y(highest)).grown(probe);
        self.each_piece(&column, &mut |piece| {
            let Some(rest) = piece.primitive.rest(ahead.xz(), probe, probe, lowest) else { return };
            // Where that floor would be under the feet, which tells a slope from a drop.
            let back = rest.point.y + (rest.point - ground.point).xz().dot(rest.face.xz()) / rest.face.y;
            let drop = ground.point.y - rest.point.y.max(back);
            goes_on |= rest.point.y <= highest && drop <= step && self.shape().is_walkable(rest.face);
        });
        let chest = feet + DVec3::Y * step.max(radius).min(self.current_height() - radius);
        !goes_on && self.cast_ray(chest, chest + way * (radius + SKIN * 2.0)).is_none()
    }

    /// What it stands on.
    pub fn floor_contact(&self) -> Option<Contact> {
        let ground = self.state.mover.ground?;
        let probe = Segment::point(ground.point + ground.normal * SKIN * 0.5);
        let nearest = self.touching(probe, SKIN * 2.0, true).into_iter().next()?;
        Some(Contact { point: ground.point, normal: ground.normal, ..nearest })
    }

    /// What it touches: its floor, and then each other surface once.
    pub fn contacts(&self) -> Vec<Contact> {
        let mut contacts = Vec::from_iter(self.floor_contact());
        for contact in self.touching(self.segment(), self.current_radius() + SKIN, false) {
            let is_floor = |other: &Contact| other.point.distance(contact.point) < SKIN;
            let is_same =
                |other: &Contact| other.body == contact.body && other.normal.dot(contact.normal) > SAME_NORMAL;
            if !contacts.iter().any(|other| is_floor(other) || is_same(other)) {
                contacts.push(contact);
            }
        }
        contacts
    }

    /// The surfaces within `reach` of `segment`, nearest first.
    fn touching(&self, segment: Segment, reach: f64, one_ways: bool) -> Vec<Contact> {
        let mut found: Vec<(Distance, Piece)> = Vec::new();
        self.each_piece(&Aabb::around([segment.bottom, segment.top()]).grown(reach), &mut |piece| {
            let distance = piece.primitive.distance_to(&segment, reach).filter(|_| one_ways || piece.one_way.is_none());
            found.extend(distance.map(|distance| (distance, *piece)));
        });
        sort_by(&mut found, |(a, _), (b, _)| {
            (a.distance.total_cmp(&b.distance).then(rank_vectors(b.normal, a.normal)))
                .then(rank_vectors(a.point, b.point))
        });
        found.iter().map(|(it, piece)| self.contact(piece, it.point, it.normal, 0.0)).collect()
    }

    fn cast(&self, segment: Segment, radius: f64, motion: DVec3) -> Option<Contact> {
        let length = Some(motion.length()).filter(|length| length.is_finite() && *length > 0.0)?;
        let parts = (length / CAST_PART).ceil().min(MAX_CAST_PARTS);
        let bounds = Aabb::around([segment.bottom, segment.top()]).grown(radius + SKIN);
        let mut first: Option<(f64, DVec3, DVec3, Piece)> = None;
        for part in (0..parts as u32).map(f64::from) {
            let offset = motion * (part / parts);
            self.each_piece(&Aabb::new(bounds.min + offset, bounds.max + offset).swept(motion / parts), &mut |piece| {
                let Some((share, point, normal)) = first_touch(&piece.primitive, segment, motion, radius) else {
                    return;
                };
                let from_above = || motion.y < 0.0 && point.y <= segment.bottom.y - radius + SKIN * 2.0;
                let is_sooner =
                    |it: &(f64, _, DVec3, _)| share.total_cmp(&it.0).then(rank_vectors(it.2, normal)).is_lt();
                if piece.one_way.is_none_or(|rule| rule.faces_up(normal) && from_above())
                    && first.as_ref().is_none_or(is_sooner)
                {
                    first = Some((share, point, normal, *piece));
                }
            });
            if first.is_some_and(|first| first.0 <= (part + 1.0) / parts) {
                break;
            }
        }
        first.map(|(share, point, normal, piece)| self.contact(&piece, point, normal, share * length))
    }

    fn level(&self) -> LevelView<'_> {
        self.surroundings.level.view(self.frame())
    }

    fn each_piece(&self, region: &Aabb, visit: &mut dyn FnMut(&Piece)) {
        let (level, filter) = (self.level(), self.filter());
        level.still_pieces(region, filter, |piece, _| visit(&piece));
        level.moving_pieces(region, filter, DVec3::ZERO, self.is_in_step.then_some(0.0), |piece, _| visit(&piece));
        if let Some((crowd, own)) = self.crowd {
            crowd.pieces(own, level.frame, region, filter, |piece| visit(&piece));
        }
    }

    fn contact(&self, piece: &Piece, point: DVec3, normal: DVec3, distance: f64) -> Contact {
        let (level, body) = (self.surroundings.level, piece.body);
        let (collider, character, velocity) = match piece.owner {
            Owner::Character(id) => {
                (0, Some(id), self.crowd.and_then(|(crowd, _)| crowd.member(id)).map_or(DVec3::ZERO, |it| it.velocity))
            }
            Owner::Collider { leaf, .. } => {
                let point = self.frame().to_world(point);
                let on_path = || self.platforms?.iter().find(|(_, platform)| platform.body == body);
                let moving = level.velocity_at(leaf, point, self.seconds());
                let moving = moving.or_else(|| Some(on_path()?.1.velocity_at(point, self.seconds())));
                let moving = moving.or_else(|| Some(self.props.as_ref()?.0.of_body(body)?.velocity_at(point)));
                (level.collider_of(leaf), None, moving.unwrap_or_default() + level.conveyor_at(leaf, point))
            }
        };
        Contact { body, collider, character, point, normal, velocity: self.frame().to_local(velocity), distance }
    }
}
