//! `PlatformerAnimator`: its properties and methods.

mod build;
mod follow;
mod graph;
mod lifecycle;
mod model;
mod prepare;
mod snapshot;
mod sources;
mod subject;

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationNodeStateMachineTransition, AnimationTree, BoneMap, IAnimationTree};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags};

use crate::bindings::checked;
use crate::nodes::character::PlatformerCharacter;
use lifecycle::in_editor;

/// Which way a model faces before the animator turns it to the character's forward, -Z.
#[derive(Clone, Copy)]
pub enum Facing {
    Auto,
    PlusZ,
    AsPlaced,
}

impl Facing {
    const ALL: [Self; 3] = [Self::Auto, Self::PlusZ, Self::AsPlaced];
}

/// Plays the right clip for a [PlatformerCharacter]'s pose, with no graph to wire.
///
/// Put it under the character, beside a model. It finds clips by their usual names, retargets `.vrma` clips onto the
/// model, and builds a state machine whose states are named after the poses. A pose with no clip uses the nearest.
#[derive(GodotClass)]
#[class(tool, init, base = AnimationTree)]
pub struct PlatformerAnimator {
    /// The character to follow. Empty is the one that this node is under, which may also be any 3D node that has
    /// `get_pose()`, `pose_changed` and `velocity`, such as a replay's ghost.
    #[export_group(name = "Model")]
    #[export]
    #[var(set)]
    character: Option<Gd<PlatformerCharacter>>,
    /// More clips, which win over the model's own: `.vrma` files, `Animation`s, `AnimationLibrary`s, or scenes such
    /// as a Mixamo download. Those of another humanoid are retargeted. Empty uses only the model's.
    #[export]
    #[var(set)]
    clips: Array<Option<Gd<Resource>>>,
    /// Names the model's bones where they are not found by a VRM's own map or their usual names. It needs only the
    /// bones that are missed. Empty finds them all.
    #[export]
    #[var(set)]
    bone_map: Option<Gd<BoneMap>>,
    /// A model that faces backward is turned round when the game runs. Auto measures a humanoid, and takes any other
    /// imported model to face +Z. Plus Z takes every model to. As Placed never turns it.
    #[export(enum = (Auto, PlusZ, AsPlaced))]
    #[var(set)]
    model_facing: i64,

    /// How long each change of clip blends, in seconds. 0 cuts.
    #[export_group(name = "Timing")]
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.12)]
    fade_seconds: f64,
    /// Plays the run faster or slower with the character, from 0.25 to 3 times, so that its feet do not slide. Off
    /// plays it as it was made.
    #[export]
    #[var(set)]
    #[init(val = true)]
    scale_run_to_speed: bool,
    /// The speed at which the run plays as it was made, in m/s. 0 measures it from the clip's feet, or where that
    /// cannot be done uses the character's `movement.speed`.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    run_clip_speed: f64,
    /// Stretches a jump clip so that its middle comes at the top of the jump. Off plays it as it was made.
    #[export]
    time_jump_to_apex: bool,
    /// Sets the character's `land_seconds` to the length of the land clip. Off leaves it as it is.
    #[export]
    #[var(set)]
    #[init(val = true)]
    land_seconds_from_clip: bool,

    /// The name of the clip for standing still. Empty finds it by its usual names.
    #[export_group(name = "Clip Names")]
    #[export]
    #[var(set)]
    idle_clip: GString,
    /// The name of the clip for running. Empty finds it by its usual names.
    #[export]
    #[var(set)]
    run_clip: GString,
    /// The name of the clip for turning left on the spot. Empty finds it by its usual names.
    #[export]
    #[var(set)]
    turn_left_clip: GString,
    /// The name of the clip for turning right on the spot. Empty finds it by its usual names.
    #[export]
    #[var(set)]
    turn_right_clip: GString,
    /// The name of the clip for a standing jump. Empty finds it by its usual names.
    #[export]
    #[var(set)]
    jump_clip: GString,
    /// The name of the clip for a running jump. Empty finds it by its usual names.
    #[export]
    #[var(set)]
    run_jump_clip: GString,
    /// The name of the clip for falling. Empty finds it by its usual names.
    #[export]
    #[var(set)]
    fall_clip: GString,
    /// The name of the clip for landing. Empty finds it by its usual names.
    #[export]
    #[var(set)]
    land_clip: GString,

    playing: Option<follow::Playing>,
    fade: Option<Gd<AnimationNodeStateMachineTransition>>,
    given: build::Given,
    /// Its connections to the character.
    handlers: Vec<(&'static str, Callable)>,
    /// Its connection to its parent's `child_order_changed`.
    watcher: Option<(Gd<Node>, Callable)>,
    reported: Vec<String>,
    started: bool,
    build_queued: bool,
    base: Base<AnimationTree>,
}

#[godot_api]
impl IAnimationTree for PlatformerAnimator {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.watch_siblings(),
            NodeNotification::EXIT_TREE => self.unwatch_siblings(),
            NodeNotification::READY if !self.started => self.start(),
            _ => {}
        }
    }

    /// The setter of `clips` would refuse an untyped array, which is what untyped GDScript writes.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(clips) = (property == "clips").then(|| value.try_to::<AnyArray>().ok()).flatten() else {
            return false;
        };
        self.set_clips(clips.iter_shared().map(|clip| clip.try_to().ok()).collect());
        true
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        match property.property_name.to_string().as_str() {
            "tree_root" | "advance_expression_base_node" => property.usage = PropertyUsageFlags::NONE,
            "run_clip_speed" if !self.scale_run_to_speed => property.usage = PropertyUsageFlags::STORAGE,
            name if name.ends_with("_clip") && name != "land_seconds_from_clip" && in_editor() => {
                property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
                property.hint_info.hint_string = (&self.clip_names().join(",")).into();
            }
            _ => {}
        }
    }
}

#[godot_api]
impl PlatformerAnimator {
    /// `model_facing`: measure a humanoid, and take any other imported model to face +Z.
    #[constant]
    const FACING_AUTO: i64 = Facing::Auto as i64;
    /// `model_facing`: the model faces +Z.
    #[constant]
    const FACING_PLUS_Z: i64 = Facing::PlusZ as i64;
    /// `model_facing`: never turn the model.
    #[constant]
    const FACING_AS_PLACED: i64 = Facing::AsPlaced as i64;

    /// Finds the model and its clips again, at once. Call it after editing a clip or a library. Setting a property or
    /// replacing the model needs no call.
    #[func]
    fn rebuild(&mut self) {
        prepare::forget_shared();
        self.build_and_report();
    }

    /// The name of the clip that plays for `pose`, which may stand in for a missing one. Empty if there is none.
    #[func]
    fn get_clip_name(&self, pose: StringName) -> GString {
        let states = self.playing.iter().flat_map(|playing| &playing.states);
        let mut found = states.filter(|state| pose == state.pose.name());
        found.next().map(|state| state.prepared.clip.get_name()).unwrap_or_default()
    }

    /// Sets `fade_seconds`.
    #[func]
    fn set_fade_seconds(&mut self, seconds: f64) {
        checked::set_number::<Self>("fade_seconds", &mut self.fade_seconds, seconds, 0.0..=10.0);
        if let Some(fade) = &mut self.fade {
            fade.set_xfade_time(self.fade_seconds as f32);
        }
    }

    /// Sets `scale_run_to_speed`.
    #[func]
    fn set_scale_run_to_speed(&mut self, scale: bool) {
        self.scale_run_to_speed = scale;
        self.later(|this| this.notify_property_list_changed());
    }

    /// Sets `run_clip_speed`.
    #[func]
    fn set_run_clip_speed(&mut self, speed: f64) {
        checked::set_number::<Self>("run_clip_speed", &mut self.run_clip_speed, speed, 0.0..=1000.0);
    }

    /// Sets `land_seconds_from_clip`.
    #[func]
    fn set_land_seconds_from_clip(&mut self, from_clip: bool) {
        self.land_seconds_from_clip = from_clip;
        self.queue_build();
    }

    /// Sets `character`.
    #[func]
    fn set_character(&mut self, character: Option<Gd<PlatformerCharacter>>) {
        self.character = character;
        self.queue_build();
    }

    /// Sets `clips`.
    #[func]
    fn set_clips(&mut self, clips: Array<Option<Gd<Resource>>>) {
        self.clips = clips;
        self.queue_build();
    }

    /// Sets `bone_map`.
    #[func]
    fn set_bone_map(&mut self, bone_map: Option<Gd<BoneMap>>) {
        self.bone_map = bone_map;
        self.queue_build();
    }

    /// Sets `model_facing`.
    #[func]
    fn set_model_facing(&mut self, facing: i64) {
        if checked::choice::<Self, _>("model_facing", &Facing::ALL, facing).is_some() {
            self.model_facing = facing;
            self.queue_build();
        }
    }

    /// Sets `idle_clip`.
    #[func]
    fn set_idle_clip(&mut self, name: GString) {
        self.idle_clip = name;
        self.queue_build();
    }

    /// Sets `run_clip`.
    #[func]
    fn set_run_clip(&mut self, name: GString) {
        self.run_clip = name;
        self.queue_build();
    }

    /// Sets `turn_left_clip`.
    #[func]
    fn set_turn_left_clip(&mut self, name: GString) {
        self.turn_left_clip = name;
        self.queue_build();
    }

    /// Sets `turn_right_clip`.
    #[func]
    fn set_turn_right_clip(&mut self, name: GString) {
        self.turn_right_clip = name;
        self.queue_build();
    }

    /// Sets `jump_clip`.
    #[func]
    fn set_jump_clip(&mut self, name: GString) {
        self.jump_clip = name;
        self.queue_build();
    }

    /// Sets `run_jump_clip`.
    #[func]
    fn set_run_jump_clip(&mut self, name: GString) {
        self.run_jump_clip = name;
        self.queue_build();
    }

    /// Sets `fall_clip`.
    #[func]
    fn set_fall_clip(&mut self, name: GString) {
        self.fall_clip = name;
        self.queue_build();
    }

    /// Sets `land_clip`.
    #[func]
    fn set_land_clip(&mut self, name: GString) {
        self.land_clip = name;
        self.queue_build();
    }
}

impl PlatformerAnimator {
    /// In the order of `Pose::ALL`.
    fn overrides(&self) -> [GString; 8] {
        [
            &self.idle_clip,
            &self.run_clip,
            &self.turn_left_clip,
            &self.turn_right_clip,
            &self.jump_clip,
            &self.run_jump_clip,
            &self.fall_clip,
            &self.land_clip,
        ]
        .map(GString::clone)
    }
}
