//! Where a camera is and what it sees.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DQuat, DVec2, DVec3, EulerRot, Vec3Swizzles, dvec2};

/// The same angle, from -pi to pi.
pub fn wrap_angle(radians: f64) -> f64 {
    (radians + PI).rem_euclid(TAU) - PI
}

pub fn snap_to_texels(point: DVec2, texels_per_meter: f64) -> DVec2 {
    // Not `round`, which takes halves away from zero and so would shift by a texel at the world's axes.
    (point * texels_per_meter + 0.5).floor() / texels_per_meter
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: DVec2,
    pub max: DVec2,
}

impl Rect {
    pub fn around(centre: DVec2, size: DVec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn size(&self) -> DVec2 {
        self.max - self.min
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// A camera's pose, as an orbit about the point that it looks at. Angles are in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub aim: DVec3,
    /// The axes that the angles are measured in. Its Y is up.
    pub horizon: DQuat,
    /// About up; 0 looks along the horizon's -Z.
    pub azimuth: f64,
    /// From straight above; a right angle is horizontal.
    pub polar: f64,
    pub roll: f64,
    pub distance: f64,
}

impl View {
    /// The view from `eye`, aimed `distance` ahead.
    pub fn from_pose(eye: DVec3, rotation: DQuat, distance: f64) -> Self {
        let (right, back) = (rotation * DVec3::X, rotation * DVec3::Z);
        // Looking straight up or down, only the sides of the frame tell which way is ahead.
        let azimuth =
            if back.xz().length() < 1e-3 { libm::atan2(-right.z, right.x) } else { libm::atan2(back.x, back.z) };
        let polar = libm::atan2(back.xz().length(), back.y);
        let horizontal = Self { aim: eye - back * distance, azimuth, polar, distance, ..Self::default() };
        let rolled = horizontal.rotation().inverse() * right;
        Self { roll: libm::atan2(rolled.y, rolled.x), ..horizontal }
    }

    pub fn rotation(&self) -> DQuat {
        self.horizon * DQuat::from_euler(EulerRot::YXZ, self.azimuth, self.polar - FRAC_PI_2, self.roll)
    }

    pub fn eye(&self) -> DVec3 {
        self.aim + self.rotation() * DVec3::Z * self.distance
    }

    /// The horizontal direction that runs right on screen.
    pub fn right(&self) -> DVec3 {
        self.horizon * DVec3::new(libm::cos(self.azimuth), 0.0, -libm::sin(self.azimuth))
    }

    pub fn up(&self) -> DVec3 {
        self.horizon * DVec3::Y
    }

    /// The view's rotation without its tilt and roll.
    pub fn heading(&self) -> DQuat {
        self.horizon * DQuat::from_rotation_y(self.azimuth)
    }

    /// What the frame shows of the upright plane through the aim, measured from the aim along `right` and up.
    pub fn frame(&self, lens: &Lens) -> Rect {
        let ahead = Self { aim: DVec3::ZERO, horizon: DQuat::IDENTITY, azimuth: 0.0, ..*self };
        lens.frame_at_depth(ahead.eye(), ahead.rotation(), 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The frame across the line of sight: one metre ahead, or at any distance if orthographic.
    pub window: Rect,
    pub orthographic: bool,
    pub near: f64,
    pub far: f64,
}

impl Lens {
    /// With an orthographic frame `zoom` times as large.
    pub fn zoomed(&self, zoom: f64) -> Self {
        let zoom = if self.orthographic { zoom } else { 1.0 };
        Self { window: Rect { min: self.window.min * zoom, max: self.window.max * zoom }, ..*self }
    }

    /// The frame's corners `ahead` of the eye, in the camera's space.
    pub fn corners(&self, ahead: f64) -> [DVec3; 4] {
        let Rect { min, max } = self.window;
        let scale = if self.orthographic { 1.0 } else { ahead };
        [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)].map(|corner| (corner * scale).extend(-ahead))
    }

    /// How far from the eye the near plane's corners are.
    pub fn near_reach(&self) -> f64 {
        self.corners(self.near).into_iter().map(DVec3::length).fold(0.0, f64::max)
    }

    /// The bounds of what the frame shows of the plane at world `z`. An edge that misses it ends at the far plane.
    pub fn frame_at_depth(&self, eye: DVec3, rotation: DQuat, z: f64) -> Rect {
        let mut bounds = Rect { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        for (start, end) in self.corners(0.0).into_iter().zip(self.corners(self.far)) {
            let (start, end) = (eye + rotation * start, eye + rotation * end);
            let share = (z - start.z) / (end.z - start.z);
            let reaches = share <= 1.0 && (share >= 0.0 || (self.orthographic && share >= -1.0));
            let point = if reaches { start.lerp(end, share) } else { end }.xy();
            bounds = bounds.union(Rect { min: point, max: point });
        }
        bounds
    }
}
