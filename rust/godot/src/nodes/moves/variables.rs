//! Properties of an object as bytes in the state.

use std::cell::RefCell;
use std::collections::BTreeSet;

use godot::global::{bytes_to_var, var_to_bytes};
use godot::meta::inspect::ElementType;
use godot::prelude::*;

/// The kinds that [`is_plain`] accepts, as a warning names them.
const KINDS: &str = "a bool, number, vector, colour, transform, String or StringName, or an array of those";

/// Whether a value of this kind holds no object and no other value.
fn is_plain(kind: VariantType) -> bool {
    use VariantType as Kind;
    ![Kind::OBJECT, Kind::CALLABLE, Kind::SIGNAL, Kind::RID, Kind::DICTIONARY, Kind::ARRAY].contains(&kind)
}

fn can_be_saved(value: &Variant) -> bool {
    is_plain(value.get_type())
        || value.try_to::<AnyArray>().is_ok_and(|array| {
            let is_of_objects = matches!(array.element_type(), ElementType::Class(_) | ElementType::ScriptClass(_));
            !is_of_objects && (0..array.len()).all(|index| is_plain(array.at(index).get_type()))
        })
}

/// Reads and writes some properties of one node. Their getters and setters may be scripts.
#[derive(Default)]
pub struct Variables {
    names: RefCell<Vec<NodePath>>,
    warned: RefCell<BTreeSet<String>>,
    /// What was last read or written.
    shown: RefCell<Vec<u8>>,
}

impl Variables {
    pub fn set_names(&self, names: Vec<NodePath>) {
        self.names.replace(names);
    }

    /// Each name is warned of once.
    pub fn warn(&self, node: &Gd<Node>, name: &NodePath, why: &str) {
        if self.warned.borrow_mut().insert(name.to_string()) {
            let place = if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
            godot_warn!("`{name}` of {place} is not saved, and does not rewind: {why}.");
        }
    }

    pub fn warn_of_kind(&self, node: &Gd<Node>, name: &NodePath) {
        self.warn(node, name, &format!("only {KINDS} can be"));
    }

    pub fn read(&self, node: &Gd<Node>) -> Vec<u8> {
        let (names, mut values) = (self.names.borrow().clone(), VarDictionary::new());
        for name in names.iter().take_while(|_| node.is_instance_valid()) {
            match node.get_indexed(name) {
                value if can_be_saved(&value) => values.set(&GString::from(name), &value),
                _ => self.warn_of_kind(node, name),
            }
        }
        let bytes = if values.is_empty() { Vec::new() } else { var_to_bytes(&values.to_variant()).to_vec() };
        self.shown.borrow_mut().clone_from(&bytes);
        bytes
    }

    /// Whether `bytes` are other than what the node was last known to hold.
    pub fn differ(&self, bytes: &[u8]) -> bool {
        !bytes.is_empty() && *self.shown.borrow() != bytes
    }

    /// Sets only its own names, only to plain values, and only where they differ. Decoding makes no object.
    pub fn write(&self, node: &Gd<Node>, bytes: Vec<u8>) {
        let values =
            bytes_to_var(&PackedByteArray::from(bytes.as_slice())).try_to::<VarDictionary>().unwrap_or_default();
        self.shown.replace(bytes);
        let names = self.names.borrow().clone();
        for name in names.iter().take_while(|_| node.is_instance_valid()) {
            let is_new = |value: &Variant| var_to_bytes(value) != var_to_bytes(&node.get_indexed(name));
            if let Some(value) = values.get(&GString::from(name)).filter(|value| can_be_saved(value) && is_new(value)) {
                node.clone().set_indexed(name, &value);
            }
        }
    }
}
