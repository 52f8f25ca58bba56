//! Reads one target as it is drawn.

use foothold_camera::{Target, TargetClock, Track, direction_between};
use foothold_sim::glam::DVec3;
use godot::classes::Engine;
use godot::prelude::*;

use super::track::{StandInLane, track_of};
use crate::bindings::convert::ToSim;
use crate::bindings::node_class::Weak;
use crate::nodes::character::PlatformerCharacter;

/// What the step changes on a character besides its place.
#[derive(Clone, Copy)]
struct MoverState {
    on_floor: bool,
    stair_height: f64,
    up: DVec3,
    track: Track,
}

impl MoverState {
    fn of(node: &PlatformerCharacter) -> Self {
        let track = track_of(node);
        node.read(|character| {
            let state = character.state();
            Self { on_floor: state.is_on_floor(), stair_height: state.stair_height(), up: state.up(), track }
        })
    }
}

pub struct Followed {
    pub id: InstanceId,
    /// The target, or the character that it is part of.
    pub character: Weak<PlatformerCharacter>,
    /// Whether it stands in for a character, as a ghost does, so that its Y is its up. A ball's is not.
    is_stand_in: bool,
    stand_in_lane: StandInLane,
    teleports: Option<u32>,
    before_tick: Option<MoverState>,
    /// Its up when it was last cut to, until a step has found the gravity of that place.
    placed_up: Option<DVec3>,
    clock: TargetClock,
}

impl Followed {
    pub fn new(node: &Gd<Node3D>) -> Self {
        let mut ancestors = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
        let character = ancestors.find_map(|node| node.try_cast::<PlatformerCharacter>().ok());
        let is_stepped = character.as_ref().is_some_and(|character| character.bind().simulation().is_some());
        Self {
            id: node.instance_id(),
            character: Weak::to(character),
            is_stand_in: !is_stepped && node.has_method("get_pose"),
            stand_in_lane: StandInLane::default(),
            teleports: None,
            before_tick: None,
            placed_up: None,
            clock: TargetClock::default(),
        }
    }

    pub fn start_tick(&mut self) {
        self.before_tick = self.character.get().map(|character| MoverState::of(&character.bind()));
    }

    /// Whether the first step after a cut has just given it another up, so that the cut must be made again.
    pub fn has_found_its_up(&mut self, is_cut: bool) -> bool {
        let Some(node) = self.character.get().filter(|_| is_cut || self.placed_up.is_some()) else { return false };
        let (up, is_placed) = node.bind().read(|it| (it.state().up(), it.state().is_just_placed()));
        if is_cut {
            self.placed_up = is_placed.then_some(up);
        }
        self.placed_up.take_if(|_| !is_placed).is_some_and(|placed| placed != up)
    }

    /// The target on a frame of `dt` that had ticks worth `ticked`, and whether it has teleported.
    pub fn read(&mut self, node: &Gd<Node3D>, dt: f64, ticked: f64) -> Option<(Target, bool)> {
        let (interpolated, mut target) = (node.is_physics_interpolated_and_enabled(), Target::default());
        let teleported = self.read_character(&mut target, interpolated);
        // The engine interpolates before `_process`, so it knows nothing yet of a teleport made there.
        let drawn = |mut node: Gd<Node3D>| match teleported {
            true => node.get_global_transform(),
            false => node.get_global_transform_interpolated(),
        };
        let pose = Some(drawn(node.clone())).filter(Transform3D::is_finite)?;
        let body = match self.character.get() {
            Some(character) if character.instance_id() != self.id => Some(drawn(character.upcast())),
            character => (character.is_some() || self.is_stand_in).then_some(pose),
        };
        let body_up = body.and_then(|body| body.basis.col_b().to_sim().try_normalize()).unwrap_or(target.up);
        target.up = if self.is_stand_in { body_up } else { target.up };
        target.stand(body_up, -pose.basis.col_c().to_sim());
        target.feet = pose.origin.to_sim();
        if self.is_stand_in {
            let child = || node.get_children().iter_shared().find_map(|child| child.try_cast().ok());
            let body = self.character.get().or_else(child);
            let lane = body.and_then(|body| self.stand_in_lane.track(&body.bind(), target.feet, target.up));
            target.track = lane.unwrap_or(target.track);
        }
        target.dt = if interpolated { dt } else { self.clock.advance(target.feet, dt, ticked) };
        Some((target, teleported))
    }

    /// Returns whether the character has teleported.
    fn read_character(&mut self, target: &mut Target, interpolated: bool) -> bool {
        let Some(node) = self.character.get() else { return false };
        let character = node.bind();
        let (now, teleports) = (MoverState::of(&character), character.read(|it| it.teleport_count()));
        let teleported = self.teleports.replace(teleports).is_some_and(|before| before != teleports);
        // An interpolated character is drawn between the last two ticks, and so must its steps, landings and turns be.
        let before = self.before_tick.filter(|_| interpolated && !teleported).unwrap_or(now);
        let share = Engine::singleton().get_physics_interpolation_fraction();
        target.on_floor = before.on_floor && now.on_floor;
        target.up = direction_between(before.up, now.up, share);
        target.track = before.track.between(now.track, share);
        if self.id == node.instance_id() {
            target.stair_height = now.stair_height + (before.stair_height - now.stair_height) * (1.0 - share);
            target.head = character.read(|it| (it.current_height() - it.current_radius(), it.current_radius()));
        }
        teleported
    }
}
