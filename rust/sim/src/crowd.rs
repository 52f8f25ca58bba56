//! Characters as obstacles to each other, in a hashed grid that is rebuilt at each step.

use glam::{DVec3, Vec3Swizzles};

use crate::level::{BodyId, BodyKind, Filter, Frame, Owner, Piece, Primitive, Round};
use crate::{Aabb, CharacterId};

/// The least side of a grid cell, in metres.
const MIN_CELL: f64 = 2.0;
/// The side of a cell, in half widths of the widest member.
const CELL_WIDTHS: f64 = 3.0;
const NONE: u32 = u32::MAX;

/// One character, in the world's axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub id: CharacterId,
    pub body: BodyId,
    pub layers: u32,
    pub feet: DVec3,
    pub up: DVec3,
    pub radius: f64,
    pub height: f64,
    /// How far it has come in this step.
    pub shift: DVec3,
    pub stands_on: Option<CharacterId>,
    pub velocity: DVec3,
}

impl Member {
    /// Those of its capsule's core.
    #[inline]
    pub fn ends(&self) -> [DVec3; 2] {
        [self.radius, self.height - self.radius].map(|height| self.feet + self.up * height)
    }

    #[inline]
    fn center(&self) -> DVec3 {
        self.feet + self.up * (self.height * 0.5)
    }

    /// How far it reaches from its centre along the grid's axes.
    #[inline]
    fn half_width(&self) -> f64 {
        self.radius + (self.height * 0.5 - self.radius) * self.up.x.abs().max(self.up.z.abs())
    }
}

#[derive(Clone, Copy, Debug)]
struct Link {
    cell: [i32; 2],
    next: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Crowd {
    members: Vec<Member>,
    links: Vec<Link>,
    buckets: Vec<u32>,
    cells_per_metre: f64,
    widest: f64,
    /// The most that a member has come in this step, along any axis.
    farthest: f64,
    /// Every layer that a member is on.
    pub layers: u32,
    /// Every member is as it is now, but for those in `changed`.
    is_current: bool,
    changed: Vec<usize>,
}

impl Crowd {
    /// Notes that any member may have changed, come or gone.
    pub fn expire(&mut self) {
        self.is_current = false;
    }

    /// Notes that one member may have changed.
    #[inline]
    pub fn expire_member(&mut self, index: usize) {
        if self.is_current && self.changed.last() != Some(&index) {
            self.changed.push(index);
            self.is_current = self.changed.len() <= self.members.len();
        }
    }

    /// Brings `count` members up to date, at a cost that follows how many have changed.
    pub fn refresh(&mut self, count: usize, member_at: impl Fn(usize) -> Member) {
        if !std::mem::replace(&mut self.is_current, true) {
            self.changed.clear();
            self.rebuild((0..count).map(&member_at));
        }
        while let Some(index) = self.changed.pop() {
            let member = member_at(index);
            self.layers |= member.layers;
            self.update(index, member);
        }
    }

    pub fn rebuild(&mut self, members: impl Iterator<Item = Member>) {
        self.members.clear();
        self.members.extend(members);
        self.widest = self.members.iter().fold(0.0, |widest, member| member.half_width().max(widest));
        self.layers = self.members.iter().fold(0, |layers, member| layers | member.layers);
        self.cells_per_metre = 1.0 / (self.widest * CELL_WIDTHS).max(MIN_CELL);
        self.farthest = 0.0;
        self.buckets.clear();
        self.buckets.resize((self.members.len() * 4).next_power_of_two(), NONE);
        self.links.clear();
        self.links.resize(self.members.len(), Link { cell: [0; 2], next: NONE });
        for index in 0..self.members.len() {
            self.link(index, self.cell_of(self.members[index].center()));
        }
    }

    pub fn member(&self, id: CharacterId) -> Option<&Member> {
        self.members.get(self.members.binary_search_by_key(&id, |member| member.id).ok()?)
    }

    /// Records that a member has moved or grown.
    #[inline]
    pub fn update(&mut self, index: usize, member: Member) {
        self.members[index] = member;
        self.widest = self.widest.max(member.half_width());
        self.farthest = self.farthest.max(member.shift.abs().max_element());
        let cell = self.cell_of(member.center());
        if cell != self.links[index].cell {
            self.unlink(index);
            self.link(index, cell);
        }
    }

    /// The characters in `region` of `frame` that member `own` meets. It does not meet those who ride on it: they follow it.
    #[inline]
    pub fn pieces(&self, own: usize, frame: &Frame, region: &Aabb, filter: Filter, mut emit: impl FnMut(Piece)) {
        if filter.mask & self.layers == 0 {
            return;
        }
        let me = &self.members[own];
        let carried = if me.stands_on.is_some() { self.farthest } else { 0.0 };
        let search = frame.bounds_to_world(region).grown(self.widest + carried);
        self.visit(&search, |index, other| {
            let center = other.center().with_y(search.min.y);
            if index == own || !search.contains_point(center) {
                return;
            }
            let shift = if me.stands_on == Some(other.id) { frame.to_local(other.shift) } else { DVec3::ZERO };
            let ends = other.ends().map(|end| frame.to_local(end));
            let primitive = Primitive::Round(Round { ends, radius: other.radius });
            if primitive.bounds().swept(-shift).intersects(region)
                && filter.admits(other.body, other.layers)
                && other.stands_on != Some(me.id)
            {
                emit(Piece {
                    primitive,
                    owner: Owner::Character(other.id),
                    body: other.body,
                    one_way: None,
                    kind: BodyKind::Character,
                    shift,
                });
            }
        });
    }

    /// Those who stand on member `own`, and on them in turn.
    pub fn riders(&self, own: usize, up: DVec3, emit: &mut impl FnMut(&Member)) {
        let me = &self.members[own];
        self.visit(&Aabb::around(me.ends()).grown(me.radius + self.widest), |index, other| {
            // Going only upward ends, even if two ride each other.
            if other.stands_on == Some(me.id) && other.feet.dot(up) > me.feet.dot(up) {
                emit(other);
                self.riders(index, up, emit);
            }
        });
    }

    /// How many characters are under member `own`. Two that ride each other count as many as there are members.
    pub fn depth_of(&self, own: usize) -> usize {
        let below = std::iter::successors(self.members.get(own), |member| self.member(member.stands_on?));
        below.take(self.members.len() + 1).count() - 1
    }

    #[inline]
    fn visit(&self, region: &Aabb, mut visit: impl FnMut(usize, &Member)) {
        let (first, last) = (self.cell_of(region.min), self.cell_of(region.max));
        let span = |axis: usize| (i64::from(last[axis]) - i64::from(first[axis]) + 1) as u64;
        if span(0).saturating_mul(span(1)) > self.members.len() as u64 {
            return self.members.iter().enumerate().for_each(|(index, member)| visit(index, member));
        }
        for x in first[0]..=last[0] {
            for z in first[1]..=last[1] {
                let mut index = self.buckets[self.bucket_of([x, z])];
                while let Some(link) = self.links.get(index as usize) {
                    if link.cell == [x, z] {
                        visit(index as usize, &self.members[index as usize]);
                    }
                    index = link.next;
                }
            }
        }
    }

    #[inline]
    fn cell_of(&self, at: DVec3) -> [i32; 2] {
        // Shifted to be positive, so that the cast rounds down without a call.
        (at.xz() * self.cells_per_metre + f64::from(1 << 30)).as_ivec2().to_array()
    }

    #[inline]
    fn bucket_of(&self, [x, z]: [i32; 2]) -> usize {
        ((x as u32).wrapping_mul(0x9E37_79B1) >> 8).wrapping_add(z as u32) as usize & (self.buckets.len() - 1)
    }

    #[inline]
    fn link(&mut self, index: usize, cell: [i32; 2]) {
        let bucket = self.bucket_of(cell);
        self.links[index] = Link { cell, next: std::mem::replace(&mut self.buckets[bucket], index as u32) };
    }

    fn unlink(&mut self, index: usize) {
        let Link { cell, next } = self.links[index];
        let bucket = self.bucket_of(cell);
        let mut before = self.buckets[bucket] as usize;
        if before == index {
            self.buckets[bucket] = next;
            return;
        }
        while self.links[before].next as usize != index {
            before = self.links[before].next as usize;
        }
        self.links[before].next = next;
    }
}
