//! Between Godot's single-precision types and the simulation's.

use foothold_sim::Action;
use foothold_sim::glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};
use foothold_sim::level::BodyId;
use godot::prelude::*;

/// A Godot value that the simulation has its own type for.
pub trait ToSim {
    type Sim;
    fn to_sim(self) -> Self::Sim;
}

/// The way back from [`ToSim`].
pub trait ToEngine {
    type Engine;
    fn to_engine(self) -> Self::Engine;
}

/// `first == second`, which a build for size would make a call for each row.
#[inline(always)]
pub fn is_same(first: &Transform3D, second: &Transform3D) -> bool {
    macro_rules! same {
        ($($part:tt)*) => {
            (first.$($part)*.x == second.$($part)*.x) & (first.$($part)*.y == second.$($part)*.y) & (first.$($part)*.z == second.$($part)*.z)
        };
    }
    same!(origin) & same!(basis.rows[0]) & same!(basis.rows[1]) & same!(basis.rows[2])
}

macro_rules! convert {
    ($engine:ty, $sim:ty, |$from:ident| $to_sim:expr, $to_engine:expr) => {
        impl ToSim for $engine {
            type Sim = $sim;
            #[inline(always)]
            fn to_sim(self) -> $sim {
                let $from = self;
                $to_sim
            }
        }

        impl ToEngine for $sim {
            type Engine = $engine;
            #[inline(always)]
            fn to_engine(self) -> $engine {
                let $from = self;
                $to_engine
            }
        }
    };
}

convert!(Vector2, DVec2, |v| DVec2::new(v.x.into(), v.y.into()), Vector2::new(v.x as f32, v.y as f32));
convert!(
    Vector3,
    DVec3,
    |v| DVec3::new(v.x.into(), v.y.into(), v.z.into()),
    Vector3::new(v.x as f32, v.y as f32, v.z as f32)
);
convert!(
    Basis,
    DMat3,
    |m| DMat3::from_cols(m.col_a().to_sim(), m.col_b().to_sim(), m.col_c().to_sim()),
    Basis::from_cols(m.x_axis.to_engine(), m.y_axis.to_engine(), m.z_axis.to_engine())
);
convert!(
    Transform3D,
    DAffine3,
    |t| DAffine3::from_mat3_translation(t.basis.to_sim(), t.origin.to_sim()),
    Transform3D::new(t.matrix3.to_engine(), t.translation.to_engine())
);
convert!(Rid, BodyId, |id| BodyId(id.to_u64()), Rid::new(id.0));

impl ToEngine for DQuat {
    type Engine = Basis;

    #[inline]
    fn to_engine(self) -> Basis {
        DMat3::from_quat(self).to_engine()
    }
}

impl ToSim for &StringName {
    type Sim = Action;

    fn to_sim(self) -> Action {
        Action::of_chars(self.chars())
    }
}
