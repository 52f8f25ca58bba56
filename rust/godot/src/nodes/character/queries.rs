//! What scripts ask of the level round a character.

use foothold_sim::glam::DVec3;
use foothold_sim::{Aabb, Character, Contact, MAX_DISTANCE, MoveContext, check_vector};
use godot::classes::Area3D;
use godot::prelude::*;

use super::{PlatformerCharacter, PlatformerContact};
use crate::bindings::checked;
use crate::bindings::convert::ToSim;
use crate::nodes::prop::PlatformerProp;
use crate::runtime::Extent;

/// The room round its capsule, in metres, in which it may touch something.
const TOUCH_ROOM: f64 = 0.05;

#[godot_api(secondary)]
impl PlatformerCharacter {
    /// The [PlatformerProp] that it holds, or null. See [method PlatformerProp.hold].
    #[func]
    fn get_held_prop(&self) -> Option<Gd<PlatformerProp>> {
        let (simulation, id) = self.simulation()?;
        let held = simulation.world().props.held_by(id)?;
        simulation.prop_node(held)?.try_cast().ok()
    }

    /// The first surface between two global positions, or null. It never meets the character itself, and meets a
    /// [OneWayShape3D] only from above. It uses the character's mask and the step's own level, so it rewinds.
    #[func]
    fn cast_ray(&self, from: Vector3, to: Vector3) -> Option<Gd<PlatformerContact>> {
        let (from, to) = (point("cast_ray's from", from)?, point("cast_ray's to", to)?);
        let (simulation, id) = self.simulation()?;
        self.wrap(simulation.ask(
            id,
            |_| Extent::Ray([from, to]),
            |context| {
                let frame = context.frame();
                Some(context.cast_ray(frame.to_local(from), frame.to_local(to))?.to_world(frame))
            },
        )??)
    }

    /// The first surface that its capsule would run into on a straight move by `motion`, in metres, or null.
    /// Otherwise it is like [method cast_ray].
    #[func]
    fn cast_motion(&self, motion: Vector3) -> Option<Gd<PlatformerContact>> {
        let motion = point("cast_motion's motion", motion)?;
        self.find(
            |character| character.bounds().swept(motion),
            |context| context.cast_motion(context.frame().to_local_rounded(motion, DVec3::ZERO)),
        )
    }

    /// Whether it would be clear of every solid with its feet at `global_position`, were it `height` metres tall.
    #[func]
    fn fits(&self, global_position: Vector3, height: f64) -> bool {
        let mut height = height;
        checked::report::<Self, _>(foothold_sim::limit("fits's height", &mut height, 0.0, 0.0..=1000.0));
        let Some(feet) = point("fits's global_position", global_position) else { return false };
        let region =
            |it: &Character| Aabb::around([feet, feet + it.state().up() * height]).grown(it.current_radius() * 2.0);
        self.ask(region, |context| context.fits(context.frame().to_local(feet), height)).unwrap_or(false)
    }

    /// Whether the floor ends within a radius of it, in the direction that it is steered. A step down is no ledge.
    #[func]
    fn is_at_ledge(&self) -> bool {
        self.ask(Character::ledge_bounds, |context| context.is_at_ledge()).unwrap_or(false)
    }

    /// What the last step left it touching: its floor first, and then each wall, ceiling and character.
    #[func]
    fn get_contacts(&self) -> Array<Gd<PlatformerContact>> {
        let (contacts, frame) =
            self.ask(touch_region, |context| (context.contacts(), *context.frame())).unwrap_or_default();
        contacts.into_iter().filter_map(|contact| self.wrap(contact.to_world(&frame))).collect()
    }

    /// What it stands on. Null in the air.
    #[func]
    fn get_floor_contact(&self) -> Option<Gd<PlatformerContact>> {
        self.find(touch_region, |context| context.floor_contact())
    }

    /// Has the body at `contact`, which is from this step, carry it as a floor would, until `ride(null)` or its
    /// move stops.
    #[func]
    fn ride(&self, contact: Option<Gd<PlatformerContact>>) {
        let contact = contact.map(|contact| contact.bind().contact);
        self.write(|character| character.ride(contact.as_ref()));
    }

    /// Whether it could stand on a surface with this normal.
    #[func]
    fn is_walkable(&self, normal: Vector3) -> bool {
        self.read(|character| character.is_walkable(normal.to_sim().normalize_or_zero()))
    }

    /// Each [PlatformerZone] that the last step left it in.
    #[func]
    pub fn get_zones(&self) -> Array<Gd<Area3D>> {
        self.simulation().into_iter().flat_map(|(simulation, id)| simulation.zones_round(id)).collect()
    }

    /// How many metres its feet are under the surface of a [PlatformerWater]. 0 out of water.
    #[func]
    fn get_water_depth(&self) -> f64 {
        self.ask(touch_region, |context| context.water_depth()).unwrap_or(0.0)
    }

    /// Whether its capsule reaches into the shapes of `zone`: an [Area3D], a body, or one [CollisionShape3D].
    /// Unlike an area's signals it is true to the step under way, so pickups and hazards that use it rewind.
    #[func]
    fn overlaps(&self, zone: Option<Gd<Node3D>>) -> bool {
        let (Some((simulation, id)), Some(zone)) = (self.simulation(), zone) else { return false };
        simulation.actor_overlaps(id, &zone)
    }
}

fn point(name: &'static str, vector: Vector3) -> Option<DVec3> {
    checked::report::<PlatformerCharacter, _>(check_vector(name, vector.to_sim(), MAX_DISTANCE))
}

fn touch_region(character: &Character) -> Aabb {
    character.bounds().grown(TOUCH_ROOM)
}

impl PlatformerCharacter {
    fn ask<Answer>(
        &self,
        region: impl FnOnce(&Character) -> Aabb,
        question: impl FnOnce(&mut MoveContext) -> Answer,
    ) -> Option<Answer> {
        let (simulation, id) = self.simulation()?;
        simulation.ask(id, |character| Extent::Box(region(character)), question)
    }

    fn find(
        &self,
        region: impl FnOnce(&Character) -> Aabb,
        question: impl FnOnce(&mut MoveContext) -> Option<Contact>,
    ) -> Option<Gd<PlatformerContact>> {
        self.wrap(self.ask(region, |context| Some(question(context)?.to_world(context.frame())))??)
    }

    fn wrap(&self, contact: Contact) -> Option<Gd<PlatformerContact>> {
        Some(PlatformerContact::of(self.simulation()?.0, contact))
    }
}
