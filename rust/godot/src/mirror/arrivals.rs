//! Acting on the news.

use foothold_sim::level::Level;
use godot::classes::{CsgShape3D, GridMap, PhysicsBody3D};
use godot::prelude::*;

use super::Mirror;
use super::news::Event;
use super::source::{Source, is_character};

impl Mirror {
    /// Returns whether bodies that only a search can find may have come near.
    pub(super) fn take_news(&mut self, level: &mut Level) -> bool {
        let mut news = self.census.newsroom.news.borrow_mut();
        let (nodes, shapes) = (std::mem::take(&mut news.nodes), std::mem::take(&mut news.edited_shapes));
        let all_built = news.unbuilt.is_empty();
        drop(news);

        // Those that have left go first, since their nodes may have been freed.
        for (&id, _) in nodes.iter().filter(|(_, event)| matches!(event, Event::Left | Event::Returned)) {
            self.census.forget_carrier(id, level);
        }
        let mut stirred = false;
        for (&id, &event) in nodes.iter().filter(|(_, event)| **event != Event::Left) {
            if let Ok(body) = Gd::try_from_instance_id(id) {
                self.take_body(body, event, level);
            } else if let Ok(builder) = Gd::<Node3D>::try_from_instance_id(id)
                && self.census.physics.holds(&builder)
            {
                stirred |= self.take_builder(builder, event, level);
            }
        }
        if all_built && self.census.physics.is_open {
            for rid in self.stand_ins.drain(..) {
                stirred = true;
                self.census.key_of(rid).into_iter().for_each(|key| self.census.forget(key, level));
            }
        }
        for shape in shapes {
            if let Some(geometry) = self.census.geometries.find(shape) {
                self.census.take_edit(geometry, level);
            }
        }
        stirred | self.take_moves(level)
    }

    fn take_builder(&mut self, builder: Gd<Node3D>, event: Event, level: &mut Level) -> bool {
        let id = builder.instance_id();
        let unbuilt = event != Event::Reshaped && self.census.newsroom.news.borrow().unbuilt.contains(&id);
        match builder.clone().try_cast::<CsgShape3D>() {
            Ok(csg) if !csg.is_root_shape() || !csg.is_using_collision() => return false,
            // The call that it has deferred, which is harmless twice.
            Ok(mut csg) if unbuilt && csg.has_method("_update_shape") => drop(csg.call("_update_shape", &[])),
            Err(map) if unbuilt => {
                let rid = Rid::new(godot::global::rid_allocate_id() as u64);
                self.census.adopt(rid, Source::Cells(map.cast::<GridMap>()), level);
                self.stand_ins.push(rid);
            }
            _ => {}
        }
        self.census.watch(id, [builder]);
        true
    }

    fn take_body(&mut self, body: Gd<PhysicsBody3D>, event: Event, level: &mut Level) {
        let (physics, rid) = (&self.census.physics, body.get_rid());
        // A disabled body is in no space, and only its node knows its world.
        if physics.get.space(rid) != physics.space && !physics.holds(&body) {
            return;
        }
        match self.census.key_of(rid) {
            Some(key) if event == Event::Reshaped => self.census.reread(key, level),
            _ if is_character(&body) => self.leave_out(rid, Some(body.instance_id())),
            _ => _ = self.census.adopt(rid, Source::of_body(body), level),
        }
    }

    fn take_moves(&mut self, level: &mut Level) -> bool {
        let (census, mut stirred) = (&mut self.census, false);
        census.watchers.take_moves(&mut self.moved);
        for id in self.moved.drain(..) {
            let Some(carrier) = census.carriers.get_mut(&id) else { continue };
            if std::mem::replace(&mut carrier.heard, census.pass) == census.pass {
                continue;
            }
            let last_moved = std::mem::replace(&mut carrier.moved, census.tick);
            self.keys.extend(&carrier.solids);
            let is_body = self.keys.first().is_some_and(|&key| census.solids[key].source.body().is_some());
            stirred |= !is_body && last_moved + 1 < census.tick;
            self.keys.drain(..).for_each(|key| census.check_moved(key, level));
        }
        stirred
    }
}
