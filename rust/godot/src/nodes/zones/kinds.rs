//! Water, ladders and springs: the subclasses of `PlatformerZone`.

use foothold_sim::level::ZoneKind;
use foothold_sim::ready::Setting;

use super::PlatformerZone;
use crate::bindings::subclass::{Parent, Subclass};

pub(super) const HEIGHT: Setting = Setting {
    name: "height",
    help: "How many metres a character rises when it points up. Turn off [member Area3D.monitoring] to stop it.",
    default: 4.0,
    limits: 0.0..=1000.0,
};

const KINDS: [(ZoneKind, &str, &str, &[Setting]); 3] = [
    (
        ZoneKind::Water,
        "PlatformerWater",
        "Water, in which a character with a [PlatformerSwim] swims. Its surface is the top of its shapes.",
        &[],
    ),
    (
        ZoneKind::Ladder,
        "PlatformerLadder",
        "A ladder, which a character with a [PlatformerClimb] climbs while facing its -Z. The rungs are at the -Z side of \
         its shapes, which should end level with the floor at the top.",
        &[],
    ),
    (
        ZoneKind::Spring { height: HEIGHT.default },
        "PlatformerSpring",
        "A spring, which launches a character along its own +Y. One that points straight up leaves the run as it is.",
        &[HEIGHT],
    ),
];

impl Parent for PlatformerZone {
    const SUBCLASSES: usize = KINDS.len();

    fn subclass(index: usize) -> Subclass {
        let (_, name, help, settings) = KINDS[index];
        Subclass { name: name.into(), help, settings, signal: None }
    }

    fn specialize(&mut self, index: usize) {
        self.settings.kind = KINDS[index].0;
    }
}
