//! Every tolerance and limit of the mover, each with its unit and its reason.
//!
//! Those that absorb rounding are absolute, since a level's precision does not depend on who walks in it. Those that
//! judge the ground are a [`Detail`], which shrinks with the capsule.

/// A length in metres that suits a capsule of [`DETAIL_RADIUS`] or more. A thinner one scales it down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Detail(f64);

impl Detail {
    /// In metres, for a capsule of this radius.
    #[inline]
    pub fn at(self, radius: f64) -> f64 {
        if radius < DETAIL_RADIUS { self.0 * radius / DETAIL_RADIUS } else { self.0 }
    }
}

/// The default radius, in metres. A wider capsule still walks in levels built for people, so details do not grow.
const DETAIL_RADIUS: f64 = 0.35;

// Rounding.

/// How far, in metres, the capsule may reach into something and still count as only touching it.
pub(super) const OVERLAP: f64 = 1e-5;
/// Slack, in metres, on comparisons of heights that single-precision geometry should make equal.
pub(super) const HEIGHT_SLACK: f64 = 1e-3;
/// Slack, in degrees, on the slope limit, so that a slope built at the limit is walkable.
pub(super) const SLOPE_SLACK_DEGREES: f64 = 0.05;
/// How far behind a contact plane, in metres, a point may lie from rounding alone.
pub(super) const ROUNDING: f64 = 1e-9;
/// The square of the sine below which two directions count as parallel, since dividing by less is all noise.
pub(super) const PARALLEL: f64 = 1e-12;
/// A vertical move that gets no further than this, in metres, is stopped.
pub(super) const NO_HEADWAY: f64 = 1e-7;
/// A rise or a fall that gets under this share as far as on the gentlest steep face is stopped, or it would hang there.
pub(super) const MIN_HEADWAY_SHARE: f64 = 0.1;
/// Of two surfaces at one height, this many metres favour the flatter one, and a tenth of it the solid one.
pub(super) const FLATNESS_BIAS: f64 = 1e-6;
/// The radius, in metres, of the sphere that finds the floor straight under the feet. A ray could slip through a seam.
pub(super) const PLUMB_RADIUS: f64 = 1e-4;

// Strides and walls.

/// The longest stride, in radii. Under one, nothing fits between two strides unseen.
pub(super) const STRIDE_RADII: f64 = 0.5;
/// Bounds the work of one move, in strides. What is left of a longer one is dropped.
pub(super) const MAX_STRIDES: f64 = 4096.0;
/// How many times one stride may push out and look again. A curved wall takes several.
pub(super) const MAX_COLLISION_ITERATIONS: usize = 24;
/// Pushing out of a curved wall may lengthen a stride by this factor. More would be a gain in speed.
pub(super) const STRIDE_SLACK: f64 = 1.05;
/// The share of a blocked stride that is tried again, which gets round a tight curve.
pub(super) const SHORT_STRIDE: f64 = 0.25;
/// How many times a carried stride halves its aim at a curved wall. Each leaves about a quarter of the gap.
pub(super) const CLOSING_TRIES: usize = 6;
/// The sine within which two opposite walls leave a way between them. A ditch's sides are never quite parallel.
pub(super) const FACING: f64 = 1e-2;
/// How near a wall must be after a move, in metres, to count as touched. Sliding round a curve leaves a small gap.
pub(super) const TOUCHING: f64 = 2e-3;
/// A contact whose unit normal has less y than this is overhead. Walls that lean a little are not.
pub(super) const OVERHEAD: f64 = -0.1;
/// The least part of a unit normal that must lie in the side plane for the contact to be resolved there.
pub(super) const MIN_IN_PLANE: f64 = 1e-3;
/// How far off the side plane, in radii, a piece may be. One that only grazes the capsule cannot be slid along.
pub(super) const SIDE_DEPTH_RADII: f64 = 0.95;

// The ground.

/// Seams up to this high are crossed even with no step height.
pub(super) const MIN_STEP: Detail = Detail(0.01);
/// A change of height that the slope does not explain is a stair, which cameras smooth, if it is over this.
pub(super) const MIN_STAIR: Detail = Detail(0.03);
/// An edge is a crest, not a ledge, if the floor under the feet leads to within this of it.
pub(super) const CREST_SLACK: Detail = Detail(0.02);
/// A ledge holds the feet above a rolling foot by a step's height at most, or this many metres if that is more. A very
/// wide foot would otherwise jump up as it met the edge.
pub(super) const LEDGE_HOLD: f64 = DETAIL_RADIUS;
/// While it is carried or pushed, it takes a step only if it heads for it by at least this cosine.
pub(super) const TOWARD_STEP: f64 = 0.1;
/// A tread's depth is felt for from this far out from its edge, clear of the riser.
pub(super) const TREAD_PROBE_OUT: Detail = Detail(0.02);
/// A tread's depth is felt for from this far above it, out of reach of the tread itself.
pub(super) const TREAD_PROBE_UP: Detail = Detail(0.12);
/// A wall within this of the probe makes the tread trim: under 8 cm deep, for the default capsule.
pub(super) const TREAD_PROBE_REACH: Detail = Detail(LOOK_ASIDE);
/// The cosine within which a wall behind a tread counts as parallel to its edge. A wall beside it is no matter.
pub(super) const BEHIND_TREAD: f64 = 0.9;
/// How many heights are sampled to each side of a steep face to see whether it is a low one. Each costs a ray.
pub(super) const RISER_SAMPLES: u32 = 5;

// Gathering pieces. Only the first can change a result.

/// How far past the capsule's side the mover looks, in metres, which the tread probe needs.
pub(crate) const LOOK_ASIDE: f64 = 0.1;
/// How far the feet may stray from the expected move, in metres, before the pieces are picked again.
pub(super) const STRAY: f64 = 0.03;
/// Room round the kept pieces, in metres. More gathers less often, and has more to pick from at each step.
pub(super) const KEPT_MARGIN: f64 = 0.25;
/// How many steps of the present move the kept pieces reach ahead, and the most that may be in metres.
pub(super) const KEPT_AHEAD: (f64, f64) = (10.0, 1.5);

// Pushes and overlaps.

/// How fast, in m/s, it is eased out of an overlap that nothing is driving. Faster looks like being thrown.
pub(super) const RECOVERY_SPEED: f64 = 4.0;
/// A push may move it this many times as far as the pusher reaches in. A narrower wedge would shoot it out, so it
/// crushes.
pub(super) const MAX_PUSH_GAIN: f64 = 3.0;
/// A body that cannot crush pushes it up to this many times as far as it moves itself, which allows for a slanted wall.
pub(super) const MAX_SOFT_PUSH_GAIN: f64 = 1.5;
/// How far, in radii, a character that was put inside another is moved at once. Two like ones in one place need two.
pub(super) const PLACED_PUSH_RADII: f64 = 3.0;
/// A contact whose unit normal has less y than this presses down on it, more than aside.
pub(super) const PRESSING_DOWN: f64 = -0.3;
/// Pushes from several sides that cancel to within this many metres leave it at rest.
pub(super) const BALANCED: f64 = 1e-4;
/// Overlaps are summed in whole numbers of this many metres, far under what counts as touching.
pub(super) const PRESSURE_UNIT: f64 = 1e-9;
/// A rigid body under this share of the character's mass is too light to push it.
pub(super) const LIGHT_SHARE: f64 = 0.1;
/// How many pieces one squeeze may let into the capsule. Past that the feet stay where they are.
pub(super) const MAX_YIELDS: usize = 64;
/// How far, in metres, one step takes it out of a solid that it is buried in. The level must be known that far round
/// it.
pub(crate) const WAY_OUT: f64 = 4.0;
/// A way out is a dead end once walls leave less than this share of a stride along it.
pub(super) const MIN_ESCAPE_HEADWAY: f64 = 0.3;
/// The sine within which it meets another character head on, and stops. Otherwise the least error would slip it round.
pub(super) const HEAD_ON: f64 = 0.1;
/// Each try at growing adds at most half, so that the capsule's middle never jumps past a one-sided face.
pub(super) const MAX_GROWTH: f64 = 1.5;
/// Growing wider may move it this many times as far as its radius grows, which gets it out of a square corner.
pub(super) const MAX_GROWTH_PUSH: f64 = 2.0;
/// A turn may push it this many times as far as the ends of the capsule move. More would squirt it out of a wedge.
pub(super) const MAX_TURN_PUSH: f64 = 3.0;

// Slopes.

/// A slope must go on for a radius, or this many metres if that is less, to be more than a bump.
pub(super) const SLOPE_PROBE: f64 = 0.35;
/// Feet that are put this near over a slope stand on it. Nobody knows just how high a round foot rests there.
pub(super) const PLACED_SLOPE_GAP: Detail = Detail(0.02);
/// A steep face this near under the capsule is still being slid on.
pub(super) const SLIDE_REACH: Detail = Detail(0.02);
/// A contact is on a face, not its edge, if their normals have at least this cosine: the same but for rounding.
pub(super) const ON_FACE: f64 = 1.0 - 1e-9;
