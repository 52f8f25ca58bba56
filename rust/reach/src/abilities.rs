//! What reach needs to know of a character's ready moves.

use foothold_sim::ready::{Climb, Crouch, KINDS, LedgeGrab, Swim};
use foothold_sim::{Character, CharacterState, Move, MoveSet, MoveSlot, Scale};

/// How deep a floating character's feet are, as a share of its height.
pub(super) const FLOATING: f64 = 0.7;

const SCALES: [Scale; 3] = [Scale::Speed, Scale::Gravity, Scale::Traction];

/// The settings of its first enabled `M`.
pub(super) fn find<M: Move>(character: &Character) -> Option<&M> {
    character.moves.slots().iter().filter(|slot| !slot.disabled).find_map(MoveSlot::rules)
}

/// The settings of its active move, if that is an `M`.
#[inline]
pub(super) fn active<M: Move>(character: &Character) -> Option<&M> {
    character.moves.get(character.active_move()?)?.rules()
}

/// Whether it could stay where it is: on a floor that is not launching it, or swimming.
#[inline]
pub(super) fn is_supported(character: &Character) -> bool {
    let state = character.state();
    state.is_on_floor() && !(state.is_launched() && state.velocity().y > 0.0) || active::<Swim>(character).is_some()
}

/// Whether it hangs from a ledge or a ladder.
#[inline]
pub(super) fn is_holding_on(character: &Character) -> bool {
    active::<LedgeGrab>(character).is_some() || active::<Climb>(character).is_some()
}

/// How far above its feet it can catch a ledge, in metres.
#[inline]
pub(super) fn grab_height(character: &Character) -> f64 {
    find::<LedgeGrab>(character).map_or(0.0, |grab| character.capsule().height + grab.reach)
}

/// Its height in a crouch, if it can make itself shorter.
pub(super) fn crouch_height(character: &Character) -> Option<f64> {
    find::<Crouch>(character).map(|crouch| crouch.height).filter(|&height| height < character.capsule().height)
}

/// Its enabled ready moves, in the states that they are in. A game's own moves are never tried.
pub(super) fn ready_moves(character: &Character) -> MoveSet {
    let mut moves = character.moves.clone();
    let is_ready = |slot: &MoveSlot| !slot.disabled && KINDS.iter().any(|kind| (kind.read)(slot).is_some());
    for slot in character.moves.slots().iter().filter(|slot| !is_ready(slot)) {
        moves.remove(slot.key());
    }
    moves
}

/// A copy that has forgotten what it was doing, with only its ready moves, so that a bake does not depend on when it ran.
pub(super) fn at_rest(source: &Character) -> Character {
    let mut character = source.clone();
    character.end_move();
    character.moves = MoveSet::default();
    for slot in source.moves.slots().iter().filter(|slot| !slot.disabled) {
        if let Some((kind, (action, settings))) = KINDS.iter().find_map(|kind| Some((kind, (kind.read)(slot)?)))
            && let Ok(slot) = character.moves.add_hosted(kind.name)
        {
            (kind.install)(slot, action, &settings);
        }
    }
    let state = resting_state(&character);
    character.restore(&state);
    character
}

/// Its state with no trace of what it was doing: at its full height, with no active move, and facing as a new one does.
pub(super) fn resting_state(character: &Character) -> CharacterState {
    let Ok(mut fresh) = Character::at(character.state().position()) else { return *character.state() };
    let _checked_before =
        (fresh.set_capsule(*character.capsule()), fresh.set_respawn_position(character.state().respawn_position()));
    let _is_a_direction = fresh.set_up_direction(character.own_up());
    fresh.set_lane(character.state().lane());
    SCALES.into_iter().for_each(|scale| _ = fresh.set_scale(scale, character.scale(scale)));
    *fresh.state()
}

/// Its ready moves and its own scales, for a fingerprint. Empty if it uses none.
pub(super) fn describe(character: &Character) -> Vec<u8> {
    let read = |slot| KINDS.iter().find_map(|kind| Some((kind.name, (kind.read)(slot)?)));
    let moves: Vec<_> = character.moves.slots().iter().filter_map(read).collect();
    let scales = SCALES.map(|scale| character.scale(scale));
    if moves.is_empty() && scales == [1.0; 3] { Vec::new() } else { foothold_sim::format::encode(&(moves, scales)) }
}
