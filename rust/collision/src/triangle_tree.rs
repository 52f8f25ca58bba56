//! Finds a mesh's triangles by place. A large mesh is only sorted into districts at first, and each gets its tree when
//! something comes into it, so that walking up to a million triangles does not stop the game for a second.

use std::sync::OnceLock;

use glam::{UVec3, Vec3};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// The most triangles that get one tree, which takes a few milliseconds to build.
const MAX_UNDIVIDED: usize = 8192;
/// About how many triangles a district has.
const DISTRICT_TRIANGLES: usize = 2048;

#[derive(Debug)]
pub(super) struct TriangleTree {
    /// The indices of the triangles that it covers.
    members: Vec<u32>,
    built: OnceLock<Built>,
}

#[derive(Debug)]
struct Built {
    /// Over the districts if there are any, else over the members.
    tree: Bvh,
    districts: Vec<TriangleTree>,
}

fn bounds_of([a, b, c]: [Vec3; 3]) -> Aabb {
    Aabb::new(a.min(b).min(c), a.max(b).max(c))
}

impl TriangleTree {
    pub fn new(count: usize) -> Self {
        Self::of((0..count as u32).collect())
    }

    fn of(members: Vec<u32>) -> Self {
        Self { members, built: OnceLock::new() }
    }

    /// Visits the index of each of `triangles` whose bounds touch `region`.
    pub fn visit(&self, triangles: &[[Vec3; 3]], region: &Aabb, visit: &mut dyn FnMut(u32)) {
        let Built { tree, districts } = self.built.get_or_init(|| self.build(triangles));
        crate::box_tree::visit_leaves(tree, *region, &mut |leaf| match districts.get(leaf as usize) {
            Some(district) => district.visit(triangles, region, visit),
            None => visit(self.members[leaf as usize]),
        });
    }

    fn build(&self, triangles: &[[Vec3; 3]]) -> Built {
        let (bounds, districts): (Vec<_>, _) = match self.divide(triangles) {
            Some(districts) => districts.into_iter().map(|(bounds, members)| (bounds, Self::of(members))).unzip(),
            None => (self.members.iter().map(|&index| bounds_of(triangles[index as usize])).collect(), Vec::new()),
        };
        Built { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds), districts }
    }

    /// Sorts the members into a grid by their first corners, unless they are few or all in one place.
    fn divide(&self, triangles: &[[Vec3; 3]]) -> Option<Vec<(Aabb, Vec<u32>)>> {
        if self.members.len() <= MAX_UNDIVIDED {
            return None;
        }
        // A sample is enough to lay the grid; its outer cells take whatever lies beyond it.
        let extent = Aabb::from_points(self.members.iter().step_by(61).map(|&index| triangles[index as usize][0]));
        let mut cells = UVec3::ONE;
        while (cells.element_product() as usize) < self.members.len() / DISTRICT_TRIANGLES {
            let longest = (extent.extents() / cells.as_vec3()).max_position();
            cells[longest] *= 2;
        }
        let cells_per_metre = cells.as_vec3() / extent.extents().max(Vec3::splat(f32::EPSILON));
        let mut districts = vec![(Aabb::new_invalid(), Vec::new()); cells.element_product() as usize];
        for &index in &self.members {
            let corners = triangles[index as usize];
            let cell = ((corners[0] - extent.mins) * cells_per_metre).as_uvec3().min(cells - 1);
            let (bounds, members) = &mut districts[((cell.z * cells.y + cell.y) * cells.x + cell.x) as usize];
            bounds.merge(&bounds_of(corners));
            members.push(index);
        }
        districts.retain(|(_, members)| !members.is_empty());
        (districts.len() > 1).then_some(districts)
    }
}
