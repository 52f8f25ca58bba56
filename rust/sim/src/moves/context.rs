//! A character as a move sees it.

use std::ops::{Deref, DerefMut};

use glam::DVec3;

use super::{Hook, MoveHost, MoveKey};
use crate::crowd::Crowd;
use crate::level::BodyId;
use crate::world::Platforms;
use crate::{BadValue, BadVector, Character, CharacterId, MoveError, Prop, Props, Surroundings};

/// A [`Character`], with the level and the other characters round it as the last step left them.
///
/// Its vectors are in the character's [frame](Character::frame), where up is +Y, so a move that is written for +Y works
/// under any up. Those of the `Character` that it dereferences to are global.
pub struct MoveContext<'a> {
    character: &'a mut Character,
    pub(crate) surroundings: Surroundings<'a>,
    pub(crate) crowd: Option<(&'a Crowd, usize)>,
    pub(crate) platforms: Option<&'a Platforms>,
    /// With the id of this character.
    pub(crate) props: Option<(&'a mut Props, CharacterId)>,
    /// Bodies are where the step under way has put them.
    pub(crate) is_in_step: bool,
}

impl Deref for MoveContext<'_> {
    type Target = Character;

    fn deref(&self) -> &Character {
        self.character
    }
}

impl DerefMut for MoveContext<'_> {
    fn deref_mut(&mut self) -> &mut Character {
        self.character
    }
}

impl<'a> MoveContext<'a> {
    pub(crate) fn new(
        character: &'a mut Character,
        surroundings: Surroundings<'a>,
        crowd: Option<(&'a Crowd, usize)>,
    ) -> Self {
        Self { character, surroundings, crowd, platforms: None, props: None, is_in_step: false }
    }

    /// The length of the step.
    pub fn seconds(&self) -> f64 {
        self.surroundings.seconds
    }

    /// The pull on this character, in m/s².
    pub fn gravity(&self) -> f64 {
        self.own_gravity(self.surroundings.gravity)
    }

    /// Moves it now by one step of `velocity`, in place of that step's run and gravity. The step still carries it.
    pub fn move_character(&mut self, velocity: DVec3, drop_through: bool) -> Result<(), BadVector> {
        self.character.move_among(self.surroundings, self.crowd, velocity, drop_through)
    }

    /// [`Character::bounce`] in this world's gravity.
    pub fn bounce(&mut self, height: f64) -> Result<(), BadValue> {
        self.character.bounce(height, self.surroundings.gravity)
    }

    /// [`Character::bounce_fully`] in this world's gravity.
    pub fn bounce_fully(&mut self, height: f64) -> Result<(), BadValue> {
        self.character.bounce_fully(height, self.surroundings.gravity)
    }

    /// The prop that moves `body`. Its vectors are global.
    pub fn prop_mut(&mut self, body: BodyId) -> Option<&mut Prop> {
        let (props, _) = self.props.as_mut()?;
        props.get_mut(props.id_of(body)?)
    }

    /// [`Prop::hold`], by this character. It does nothing if `body` is no prop's.
    pub fn hold(&mut self, body: BodyId, offset: DVec3) -> Result<(), BadVector> {
        let Some((props, id)) = &mut self.props else { return Ok(()) };
        let prop = props.id_of(body).and_then(|prop| props.get_mut(prop));
        prop.map_or(Ok(()), |prop| prop.hold((*id, self.character), offset))
    }

    /// The body of the prop that it holds.
    pub fn held(&self) -> Option<BodyId> {
        let (props, id) = self.props.as_ref()?;
        Some(props.get(props.held_by(*id)?)?.body())
    }

    /// Sets the active move's pose.
    pub fn set_pose(&mut self, pose: &str) -> Result<(), MoveError> {
        self.active_move().and_then(|key| self.character.moves.get_mut(key)).map_or(Ok(()), |slot| slot.set_pose(pose))
    }

    /// Stops the active move as soon as it returns.
    pub fn stop(&mut self) {
        if let Some(active) = &mut self.state.active_move {
            active.must_stop = true;
        }
    }
}

impl MoveHost for MoveContext<'_> {
    fn with_character<Answer>(&mut self, change: impl FnOnce(&mut Character) -> Answer) -> Option<Answer> {
        Some(change(self.character))
    }

    fn call(&mut self, key: MoveKey, hook: Hook) -> Option<bool> {
        let mut rules = self.moves.get_mut(key)?.rules.take()?;
        let answer = rules.call(hook, self);
        self.moves.get_mut(key)?.rules = Some(rules);
        Some(answer)
    }
}
