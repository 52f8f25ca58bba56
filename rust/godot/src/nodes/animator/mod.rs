//! `PlatformerAnimator`: its properties and methods.

mod action;
mod audience;
mod build;
mod catalog;
mod culling;
mod events;
mod facing;
mod follow;
mod graph;
mod inspector;
mod layer;
mod lifecycle;
mod model;
mod outline;
mod prepare;
mod route;
mod snapshot;
mod sources;
mod sprite;
mod subject;

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationTree, BoneMap, IAnimationTree};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use self::facing::Facing;
use crate::bindings::node_class::{Weak, node_class};
use crate::nodes::character::PlatformerCharacter;

type Clips = Array<Option<Gd<Resource>>>;

#[derive(Default)]
struct Settings {
    character: Weak<PlatformerCharacter>,
    clips: Clips,
    bone_map: Option<Gd<BoneMap>>,
    facing: Facing,
    fade_seconds: f64,
    scale_run: bool,
    run_clip_speed: f64,
    time_jump: bool,
    land_seconds_from_clip: bool,
    cull_off_screen: bool,
    names: catalog::ClipNames,
}

node_class! {
    /// Plays the right clip for a [PlatformerCharacter]'s pose, with no graph to wire.
    ///
    /// Put it under the character, beside a model or an [AnimatedSprite3D]. It finds clips by their usual names,
    /// retargets `.vrma` clips onto the model, and builds a state machine whose states are named after the poses. A
    /// pose with no clip uses the nearest. [method play_action] plays any other clip over the pose.
    PlatformerAnimator: AnimationTree {
        #[init(val = Settings { fade_seconds: 0.12, scale_run: true, land_seconds_from_clip: true, ..Settings::default() })]
        settings: Settings,
        playing: Option<follow::Playing>,
        culling: culling::Culling,
        given: build::Given,
        life: lifecycle::Life,
        editing: inspector::Editing,
    }
    properties {
        /// The character to follow. Empty is the one that this node is under, which may also be any 3D node that has
        /// `get_pose()`, `pose_changed` and `velocity`, such as a replay's ghost.
        #[export_group(name = "Model")]
        #[export]
        character: Option<Gd<PlatformerCharacter>> = settings.character, then queue_build;
        /// More clips, which win over the model's own if they can play on it: `.vrma` files, `Animation`s,
        /// `AnimationLibrary`s, or scenes such as a Mixamo download. Those of another humanoid are retargeted. Empty
        /// uses only the model's.
        #[export]
        clips: Clips = settings.clips, then queue_build;
        /// Names the model's bones where they are not found by a VRM's own map or their usual names. It needs only the
        /// bones that are missed. Empty finds them all.
        #[export]
        bone_map: Option<Gd<BoneMap>> = settings.bone_map, then queue_build;
        /// A model that faces backward is turned round when the game runs. Auto measures a humanoid, and takes any other
        /// imported model to face +Z. Plus Z takes every model to. As Placed never turns a model or flips a sprite.
        #[export(enum = (Auto, PlusZ, AsPlaced))]
        model_facing: i64 = settings.facing, then queue_build;

        /// How long each change of pose or action blends, in seconds. 0 cuts.
        #[export_group(name = "Timing")]
        #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
        fade_seconds: f64 = settings.fade_seconds, 0.0, 10.0, then apply_fade;
        /// Plays the run, the crawl and the climb faster or slower with the character, up to 3 times, so that its feet
        /// do not slide. Off plays them as they were made.
        #[export]
        scale_run_to_speed: bool = settings.scale_run, then refresh_inspector;
        /// The speed at which the run plays as it was made, in m/s. 0 measures it from the clip's feet, or where that
        /// cannot be done uses the character's `movement.speed`.
        #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
        run_clip_speed: f64 = settings.run_clip_speed, 0.0, 1000.0;
        /// Stretches a jump clip so that its middle comes at the top of the jump. Off plays it as it was made.
        #[export]
        time_jump_to_apex: bool = settings.time_jump;
        /// Sets the character's `land_seconds` to the length of the land clip. Off leaves it as it is.
        #[export]
        land_seconds_from_clip: bool = settings.land_seconds_from_clip, then queue_build;
        /// Stops posing a skeleton while no camera sees it or its shadow, which makes a crowd cheap. Actions, events in
        /// clips and [BoneAttachment3D]s keep it going. Leave it off if a script reads the bones or the tree's playback.
        #[export_group(name = "Culling")]
        #[export]
        cull_off_screen: bool = settings.cull_off_screen, then switch_culling;

        /// The name of the clip for standing still. Empty finds it by its usual names.
        #[export_group(name = "Clip Names")]
        #[export]
        idle_clip: GString = settings.names.idle, then queue_build;
        /// The name of the clip for running. Empty finds it by its usual names.
        #[export]
        run_clip: GString = settings.names.run, then queue_build;
        /// The name of the clip for turning left on the spot. Empty finds it by its usual names.
        #[export]
        turn_left_clip: GString = settings.names.turn_left, then queue_build;
        /// The name of the clip for turning right on the spot. Empty finds it by its usual names.
        #[export]
        turn_right_clip: GString = settings.names.turn_right, then queue_build;
        /// The name of the clip for a standing jump. Empty finds it by its usual names.
        #[export]
        jump_clip: GString = settings.names.jump, then queue_build;
        /// The name of the clip for a running jump. Empty finds it by its usual names.
        #[export]
        run_jump_clip: GString = settings.names.run_jump, then queue_build;
        /// The name of the clip for falling. Empty finds it by its usual names.
        #[export]
        fall_clip: GString = settings.names.fall, then queue_build;
        /// The name of the clip for landing. Empty finds it by its usual names.
        #[export]
        land_clip: GString = settings.names.land, then queue_build;
        /// From the name of any pose to the name of its clip. A pose that is not listed finds its clip by its own name.
        #[export]
        pose_clips: VarDictionary = settings.names.by_pose, then queue_build;
    }
    api {
        /// `model_facing`: measure a humanoid, and take any other imported model to face +Z.
        #[constant]
        const FACING_AUTO: i64 = Facing::Auto as i64;
        /// `model_facing`: the model faces +Z.
        #[constant]
        const FACING_PLUS_Z: i64 = Facing::PlusZ as i64;
        /// `model_facing`: never turn the model.
        #[constant]
        const FACING_AS_PLACED: i64 = Facing::AsPlaced as i64;

        /// The action has reached its end or been stopped. It is not emitted for one that another replaces.
        #[signal]
        fn action_finished();

        /// Blends `clip` in over the pose, and out again at its end. `clip` is a clip's name or an [Animation]. One that
        /// loops plays until [method stop_action].
        ///
        /// With `from_bone`, only that bone and those beyond it are moved. It is a bone's own name, a humanoid one
        /// such as "Spine", or in a model with no skeleton the name of a node.
        #[func]
        fn play_action(&mut self, clip: Variant, #[opt(default = "")] from_bone: StringName) {
            self.build_if_changed();
            self.resume();
            if let Err(cause) = self.start_action(&clip, &from_bone.to_string()) {
                godot_error!("PlatformerAnimator: cannot play the action \"{clip}\": {cause}.");
            }
        }

        /// Blends the action out now, if one is playing.
        #[func]
        fn stop_action(&mut self) {
            self.finish_action();
        }

        /// The name of the clip that is playing as an action. Empty if there is none.
        #[func]
        fn get_action(&self) -> GString {
            self.playing.as_ref().and_then(|playing| playing.action.as_ref()).map(|it| it.name()).unwrap_or_default()
        }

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
            self.playing.as_ref().map(|playing| playing.clip_name(&pose.to_string())).unwrap_or_default()
        }
    }
}

#[godot_api]
impl IAnimationTree for PlatformerAnimator {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                self.watch_siblings();
                self.switch_culling();
            }
            NodeNotification::PAUSED => self.resume(),
            NodeNotification::EXIT_TREE => {
                self.unwatch_siblings();
                self.stop_culling();
                self.end_preview();
            }
            NodeNotification::READY | NodeNotification::EXTENSION_RELOADED => self.start(),
            NodeNotification::EDITOR_PRE_SAVE => self.end_preview(),
            NodeNotification::EDITOR_POST_SAVE => self.queue_build(),
            _ => {}
        }
    }

    /// The setters would refuse an untyped array and a typed dictionary, both of which scripts write.
    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        match value.get_type() {
            VariantType::ARRAY if property == "clips" => {
                self.set_clips(value.to::<AnyArray>().iter_shared().map(|clip| clip.try_to().ok()).collect());
            }
            VariantType::DICTIONARY if property == "pose_clips" && value.try_to::<VarDictionary>().is_err() => {
                self.set_pose_clips(value.to::<AnyDictionary>().iter_shared().collect());
            }
            _ => return false,
        }
        true
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.describe(property);
    }
}
