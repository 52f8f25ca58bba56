//! The script on a move, whose variables are part of the state.

use std::cell::Cell;
use std::rc::Rc;

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::PlatformerMove;
use super::variables::Variables;
use crate::runtime::{Saver, Simulation};

/// The variables of one move's script.
pub(super) struct ScriptVariables {
    simulation: Rc<Simulation>,
    handle: u64,
    node: Gd<PlatformerMove>,
    /// The one that they were listed for.
    script: Cell<Option<InstanceId>>,
    variables: Variables,
}

impl ScriptVariables {
    /// Has the step call the script of `node`, and states hold its variables, until this is dropped.
    pub fn join(node: Gd<PlatformerMove>, handle: u64) -> Option<Rc<Self>> {
        let simulation = node.get_script().and_then(|_| Simulation::of_any(&node.clone().upcast()))?;
        let this = Rc::new(Self { simulation, handle, node, script: Cell::new(None), variables: Variables::default() });
        this.list();
        this.simulation.set_move_scripted(handle, true);
        this.simulation.add_saver(Rc::<Self>::downgrade(&this));
        Some(this)
    }

    /// Finds the names again if the script has changed.
    fn list(&self) {
        let node = self.node.clone().upcast::<Node>();
        let script = node.get_script();
        if self.script.replace(script.as_ref().map(Gd::instance_id)) == script.as_ref().map(Gd::instance_id) {
            return;
        }
        let mut names = Vec::new();
        for property in
            script.iter().flat_map(|script| script.clone().get_script_property_list().iter_shared().collect::<Vec<_>>())
        {
            let name = NodePath::from(&property.get_or_nil("name").to_string());
            let usage = property.get_or_nil("usage").try_to().unwrap_or(PropertyUsageFlags::NONE);
            if !usage.is_set(PropertyUsageFlags::SCRIPT_VARIABLE) || usage.is_set(PropertyUsageFlags::STORAGE) {
                continue;
            }
            match property.get_or_nil("type").try_to().unwrap_or(VariantType::NIL) {
                VariantType::OBJECT
                | VariantType::DICTIONARY
                | VariantType::CALLABLE
                | VariantType::SIGNAL
                | VariantType::RID => {
                    self.variables.warn_of_kind(&node, &name);
                }
                _ => names.push(name),
            }
        }
        self.variables.set_names(names);
    }
}

impl Drop for ScriptVariables {
    fn drop(&mut self) {
        self.simulation.set_move_scripted(self.handle, false);
    }
}

impl Saver for ScriptVariables {
    fn save(&self, _: &Simulation) {
        self.list();
        let bytes = self.variables.read(&self.node.clone().upcast());
        if self.node.is_instance_valid() {
            self.node.clone().bind_mut().write_slot(|slot| slot.variables = bytes);
        }
    }

    fn load(&self, _: &Simulation) -> bool {
        let bytes =
            self.node.bind().read_slot(|slot| self.variables.differ(&slot.variables).then(|| slot.variables.clone()));
        bytes.map(|bytes| self.variables.write(&self.node.clone().upcast(), bytes)).is_some()
    }
}
