//! The order in which a table lists the GPU's work: each group, and under it its passes.

use std::collections::BTreeMap;

use crate::app::timing::passes;

/// The title of each row that has a figure, with that figure.
pub fn outline<'a, T>(groups: &'a BTreeMap<String, T>, each_pass: &'a BTreeMap<String, T>) -> Vec<(String, &'a T)> {
    let mut rows = Vec::new();
    for group in passes::GROUPS {
        rows.extend(groups.get(group).map(|figure| (format!("GPU {group}"), figure)));
        // A pass that is named as its group is all of that.
        let parts = passes::on_gpu().filter(|pass| pass.group == group && pass.label.replace(' ', "_") != group);
        rows.extend(parts.filter_map(|pass| Some((format!("      {}", pass.label), each_pass.get(pass.label)?))));
    }
    rows
}
