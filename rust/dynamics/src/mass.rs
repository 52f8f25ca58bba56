//! Volumes and inertia. Parry's sums and hulls call the platform's `acos`, which differs between machines.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::mass_properties::MassProperties;

/// Enough for Jacobi's method to settle in double precision.
const SWEEPS: usize = 8;

/// The moments of a volume about the origin, at a density of 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    pub volume: f64,
    /// The integrals of `x` and of `x xᵀ`.
    first: DVec3,
    second: DMat3,
}

fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

fn trace(matrix: &DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

impl Moments {
    /// Of a shape that is centred on the origin.
    pub fn of(properties: MassProperties) -> Self {
        let inertia = properties.reconstruct_inertia_matrix().as_dmat3();
        let second = DMat3::IDENTITY * (trace(&inertia) * 0.5) - inertia;
        Self { volume: properties.mass().into(), first: DVec3::ZERO, second }
    }

    /// Of the tetrahedron between the origin and a counter-clockwise triangle.
    pub fn under(corners: [Vec3; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let (volume, sum) = (a.dot(b.cross(c)) / 6.0, a + b + c);
        let second = (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * (volume / 20.0);
        Self { volume, first: sum * (volume / 4.0), second }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { volume: self.volume + other.volume, first: self.first + other.first, second: self.second + other.second }
    }

    pub fn placed(self, pose: &Pose) -> Self {
        let (turn, shift) = (DMat3::from_quat(pose.rotation.as_dquat()), pose.translation.as_dvec3());
        let (turned, first) = (turn * self.first, turn * self.first + shift * self.volume);
        Self {
            first,
            second: turn * self.second * turn.transpose() + outer(turned, shift) + outer(shift, first),
            ..self
        }
    }

    pub fn center(&self) -> Vec3 {
        (self.first / self.volume).as_vec3()
    }

    /// The principal moments of inertia of 1 kg about its centre, and their axes.
    pub fn principal(&self) -> (Vec3, Quat) {
        let center = self.first / self.volume;
        let spread = self.second * self.volume.recip() - outer(center, center);
        let (mut inertia, mut axes) = (DMat3::IDENTITY * trace(&spread) - spread, DQuat::IDENTITY);
        for axis in (0..SWEEPS * 3).map(|turn| turn % 3) {
            let (p, q) = ((axis + 1) % 3, (axis + 2) % 3);
            let coupling = inertia.col(p)[q];
            if coupling.abs() > trace(&inertia) * 1e-7 {
                let angle = libm::atan2(2.0 * coupling, inertia.col(p)[p] - inertia.col(q)[q]) * 0.5;
                let turn = DQuat::from_axis_angle(DVec3::AXES[axis], angle);
                inertia = DMat3::from_quat(turn.inverse()) * inertia * DMat3::from_quat(turn);
                axes *= turn;
            }
        }
        (DVec3::new(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z).as_vec3(), axes.normalize().as_quat())
    }
}
