//! Ready moves. Each is written on the [`Move`](crate::Move) trait and the public queries alone, as a game's own is.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::{Action, Contact, MAX_SPEED, MoveContext, MoveError, MoveSet, MoveSlot, Scale};

/// A move's action, and a value for each of its settings.
pub type Tuning = (Action, Vec<f64>);

/// What a host needs to know of one kind of move.
pub struct Kind {
    pub name: &'static str,
    pub help: &'static str,
    /// The name of its default action. Empty if it uses none.
    pub action: &'static str,
    pub pose: &'static str,
    pub settings: &'static [Setting],
    /// Gives a slot these rules, with a value for each setting. One that had them keeps its state.
    pub install: fn(&mut MoveSlot, Action, &[f64]),
    /// The way back, if the slot has these rules.
    pub read: fn(&MoveSlot) -> Option<Tuning>,
}

impl Kind {
    /// Adds it, with its defaults, after the other moves.
    pub fn add_to(&self, moves: &mut MoveSet) -> Result<(), MoveError> {
        let slot = moves.add_hosted(self.name)?;
        (self.install)(slot, Action::named(self.action), &[]);
        slot.set_pose(self.pose)
    }
}

pub struct Setting {
    pub name: &'static str,
    pub help: &'static str,
    pub default: f64,
    pub limits: RangeInclusive<f64>,
}

/// Declares a move's struct, its defaults and its [`Kind`]. A row is a setting's doc and `name = default, limits;`.
macro_rules! ready_move {
    (
        $(#[doc = $help:literal])* $name:ident($action:literal)
        { $($(#[doc = $own_help:literal])* $field:ident = $default:expr, $limits:expr;)* }
    ) => {
        $(#[doc = $help])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            pub action: $crate::Action,
            $($(#[doc = $own_help])* pub $field: f64,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { action: $crate::Action::named($action), $($field: $default),* }
            }
        }

        impl $name {
            pub const KIND: super::Kind = super::Kind {
                name: stringify!($name),
                help: concat!($($help),*).trim_ascii(),
                action: $action,
                pose: <Self as $crate::Move>::POSE,
                settings: &[$(super::Setting {
                    name: stringify!($field),
                    help: concat!($($own_help),*).trim_ascii(),
                    default: $default,
                    limits: $limits,
                }),*],
                install: |slot, action, values| {
                    let mut values = values.iter().copied();
                    slot.set_rules(Self { action, $($field: values.next().unwrap_or($default)),* });
                },
                read: |slot| slot.rules::<Self>().map(|rules| (rules.action, vec![$(rules.$field),*])),
            };
        }
    };
}

mod climb;
mod crouch;
mod glide;
mod ground_pound;
mod ledge;
mod ledge_grab;
mod mantle;
mod slide;
mod sprint;
mod swim;

pub use climb::Climb;
pub use crouch::Crouch;
pub use glide::Glide;
pub use ground_pound::GroundPound;
pub use ledge_grab::LedgeGrab;
pub use slide::Slide;
pub use sprint::Sprint;
pub use swim::Swim;

/// In the order of priority in which none shuts another out.
pub const KINDS: [Kind; 8] =
    [Swim::KIND, Climb::KIND, LedgeGrab::KIND, GroundPound::KIND, Glide::KIND, Slide::KIND, Crouch::KIND, Sprint::KIND];

/// How far the stick goes in a direction to be a push that way.
const PUSH: f64 = 0.5;

/// Moves it by one step of `velocity`, and returns how far it came. One that is no number holds it still.
fn drive(character: &mut MoveContext, velocity: DVec3, drop_through: bool) -> DVec3 {
    let (from, velocity) = (character.state().position(), velocity.clamp_length_max(MAX_SPEED * 0.5));
    let _within_limits =
        character.move_character(if velocity.is_finite() { velocity } else { DVec3::ZERO }, drop_through);
    character.state().position() - from
}

/// Multiplies its speed until the move stops.
fn scale_speed(character: &mut MoveContext, factor: f64) {
    let scale = character.scale(Scale::Speed) * factor;
    let _clamped = character.set_scale(Scale::Speed, scale);
}

/// Turns it toward a horizontal direction.
fn face(character: &mut MoveContext, direction: DVec3) {
    let _finite = character.face_toward(direction);
}

/// The first surface from `high` down to `low` on the vertical line through `point`, if it could be stood on.
fn floor_between(character: &MoveContext, point: DVec3, high: f64, low: f64) -> Option<Contact> {
    let contact = character.cast_ray(point.with_y(high), point.with_y(low))?;
    (contact.distance > 0.0 && character.is_walkable(contact.normal)).then_some(contact)
}

/// Whether something other than its move has thrown it since that last moved it, at no more than `rise` m/s upward.
fn is_thrown(character: &MoveContext, rise: f64) -> bool {
    let state = character.state();
    character.active_move_seconds() > 0.0 && (state.is_launched() || state.velocity().y > rise + 1e-6)
}
