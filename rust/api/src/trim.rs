//! Takes classes and methods out of Godot's `extension_api.json`.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

/// Leaves the `wanted` classes and their ancestors, without the members whose signatures name any other class.
pub fn keep_classes<'a>(api: &mut Value, wanted: impl Iterator<Item = &'a str>) {
    let parents: HashMap<_, _> =
        items(&api["classes"]).map(|class| (text(&class["name"]), class["inherits"].as_str())).collect();
    let mut dropped: HashSet<_> = parents.keys().map(|&name| name.to_owned()).collect();
    for name in wanted {
        assert!(parents.contains_key(name), "classes.txt names {name}, which is not a class of Godot's");
        for kept in std::iter::successors(Some(name), |class| parents[class]) {
            dropped.remove(kept);
        }
    }

    // A type may be written "Node", "enum::Node.ProcessMode", "typedarray::Node" or "Node *".
    let names_dropped = |value: &Value| {
        text(value).split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| dropped.contains(word))
    };
    remove(&mut api["classes"], |class| names_dropped(&class["name"]));
    remove(&mut api["singletons"], |singleton| names_dropped(&singleton["type"]));
    remove(&mut api["native_structures"], |structure| names_dropped(&structure["format"]));
    for class in api["classes"].as_array_mut().into_iter().flatten() {
        for kind in ["methods", "signals"] {
            if let Some(members) = class.get_mut(kind) {
                remove(members, |member| {
                    items(&member["arguments"]).chain([&member["return_value"]]).any(|it| names_dropped(&it["type"]))
                });
            }
        }
    }
}

/// Leaves the methods with the `wanted` names, and virtual ones, which are in no table.
pub fn keep_methods<'a>(api: &mut Value, wanted: impl Iterator<Item = &'a str>) {
    let wanted: HashSet<_> = wanted.collect();
    for methods in api["classes"].as_array_mut().into_iter().flatten().filter_map(|class| class.get_mut("methods")) {
        remove(methods, |method| method["is_virtual"] != true && !wanted.contains(text(&method["name"])));
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn remove(list: &mut Value, is_unwanted: impl Fn(&Value) -> bool) {
    if let Some(list) = list.as_array_mut() {
        list.retain(|item| !is_unwanted(item));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keeps_ancestors_and_drops_whatever_names_another_class() {
        let plain = json!({"name": "get_parent", "return_value": {"type": "Node"}});
        let mut api = json!({
            "classes": [
                {"name": "Object"},
                {"name": "Node", "inherits": "Object", "methods": [
                    plain,
                    {"name": "tweens", "return_value": {"type": "typedarray::Tween"}},
                    {"name": "ease", "arguments": [{"type": "int"}, {"type": "enum::Tween.EaseType"}]},
                ], "signals": [{"name": "tweened", "arguments": [{"type": "Tween"}]}]},
                {"name": "Node3D", "inherits": "Node"},
                {"name": "Tween", "inherits": "Object"},
            ],
            "singletons": [{"name": "Tweens", "type": "Tween"}],
            "native_structures": [{"name": "Step", "format": "Tween::EaseType ease;int count"}],
        });
        keep_classes(&mut api, ["Node3D"].into_iter());
        let classes = json!([
            {"name": "Object"},
            {"name": "Node", "inherits": "Object", "methods": [plain], "signals": []},
            {"name": "Node3D", "inherits": "Node"},
        ]);
        assert_eq!(api, json!({"classes": classes, "singletons": [], "native_structures": []}));
    }

    #[test]
    fn keeps_wanted_and_virtual_methods() {
        let [ready, hide, show] = [("_ready", true), ("hide", false), ("show", false)]
            .map(|(name, is_virtual)| json!({"name": name, "is_virtual": is_virtual}));
        let mut api = json!({"classes": [{"name": "Object"}, {"name": "Node", "methods": [ready, hide, show]}]});
        keep_methods(&mut api, ["show"].into_iter());
        assert_eq!(api, json!({"classes": [{"name": "Object"}, {"name": "Node", "methods": [ready, show]}]}));
    }
}
