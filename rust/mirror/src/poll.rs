//! Polls: comparing what is known of a body with what the scene has now, at three depths.
//!
//! To *locate* reads where a body is. To *poll* also reads where its parts are, which is all that can bring one to a
//! region. To *inspect* also reads what matters only to those who touch it: layers, switches and conveyors.

use crate::Origin;
use crate::registry::{BodyRegistry, Context, Leaf};

impl BodyRegistry {
    /// Returns whether the body is still there and may be read further.
    #[inline]
    pub fn locate(&mut self, cx: &mut Context, key: usize) -> bool {
        match self.bodies.get(key) {
            Some(body) if body.located == self.pass => true,
            Some(body) if !self.is_locked || body.handle.origin.is_node() => self.locate_now(cx, key),
            _ => false,
        }
    }

    #[inline(always)]
    fn locate_now(&mut self, cx: &mut Context, key: usize) -> bool {
        let Some(placement) = cx.scene.placement(self.bodies[key].handle.slot) else {
            self.remove(cx, key);
            return false;
        };
        if placement.transform != self.bodies[key].placement.transform {
            self.set_transform(cx, key, placement.transform);
        }
        let body = &mut self.bodies[key];
        (body.located, body.located_step) = (self.pass, self.step);
        let is_rebuilt = placement.revision != body.placement.revision;
        if is_rebuilt || placement.part_count != body.placement.part_count {
            body.placement = placement;
            body.parts.iter().filter(|_| is_rebuilt).for_each(|part| self.shapes.all[part.shape].expect_edit());
            self.reload_parts(cx, key);
        }
        true
    }

    /// Polls a body's parts. A large body that has been polled all along has only a share of them read.
    pub fn poll(&mut self, cx: &mut Context, key: usize) {
        if !self.locate(cx, key) || self.bodies[key].polled == self.pass {
            return;
        }
        let body = &mut self.bodies[key];
        let takes_turns = body.is_large() && body.polled_step + 1 >= self.step && body.polled >= self.edited_pass;
        (body.polled, body.polled_step) = (self.pass, self.step);
        let (count, share) = (body.parts.len(), body.parts_per_step());
        if takes_turns {
            let first = (self.step * share as u64 % count as u64) as usize;
            let turns = (first..first + share).map(|part| part % count);
            turns.chain([count - 1]).for_each(|part| self.poll_part(cx, key, part, false));
        } else {
            (0..count).for_each(|part| self.poll_part(cx, key, part, false));
        }
    }

    /// The body has been located on this pass.
    #[inline(always)]
    pub fn poll_part(&mut self, cx: &mut Context, key: usize, index: usize, is_touched: bool) {
        let body = &mut self.bodies[key];
        let Some(part) = body.parts.get_mut(index) else { return };
        let is_polled = std::mem::replace(&mut part.polled, self.pass) == self.pass;
        // Only a shape that a body still has is sure not to have been freed.
        if is_polled || cx.scene.part_placement(body.handle.slot, index) == part.placement {
            let shape = &mut self.shapes.all[part.shape];
            shape.refresh(if shape.is_convex { self.convex_pass } else { self.slow_pass }, self.step, is_touched);
            if shape.version == part.shape_version {
                return;
            }
        }
        self.reload_parts(cx, key);
    }

    /// Makes an entry of the index wholly current, and puts its body in the level.
    #[inline(always)]
    pub fn inspect(&mut self, cx: &mut Context, leaf: Leaf) {
        if !self.bodies.get(leaf.body).is_some_and(|body| body.wholly_inspected == self.pass && body.loaded) {
            self.inspect_now(cx, leaf);
        }
    }

    fn inspect_now(&mut self, cx: &mut Context, Leaf { body: key, part }: Leaf) {
        if !self.locate(cx, key) {
            return;
        }
        let body = &mut self.bodies[key];
        body.wholly_inspected = if part.is_none() { self.pass } else { body.wholly_inspected };
        let parts = part.map_or(0..body.parts.len(), |part| part..part + 1);
        if std::mem::replace(&mut body.inspected, self.pass) != self.pass {
            let status = cx.scene.status(body.handle.slot);
            if status != body.status {
                self.set_status(cx, key, status);
            }
        }
        parts.for_each(|part| self.inspect_part(cx, key, part));
        self.load(cx, key);
    }

    #[inline(always)]
    fn inspect_part(&mut self, cx: &mut Context, key: usize, index: usize) {
        self.poll_part(cx, key, index, true);
        let body = &mut self.bodies[key];
        let (slot, origin) = (body.handle.slot, body.handle.origin);
        let pass = if origin == Origin::Server { self.slow_pass } else { self.pass };
        let Some(part) = body.parts.get_mut(index).filter(|part| part.inspected != pass) else { return };
        part.inspected = pass;
        let has_changed = match (origin, part.offset) {
            (Origin::Node | Origin::Pinned, _) => cx.scene.part_flags(slot, index) != part.flags,
            (Origin::Server, Some(offset)) if body.status.layers != 0 => {
                let place = |sample: [_; 3]| sample.map(|point| (body.pose * offset).transform_point3(point));
                let sample = self.shapes.all[part.shape].data.sample().map(place);
                let missed = sample.is_some_and(|sample| !cx.scene.hits_part(slot, index, sample));
                std::mem::replace(&mut part.missed, missed) != missed
            }
            _ => false,
        };
        if has_changed {
            self.reload_parts(cx, key);
        }
    }
}
