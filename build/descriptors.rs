//! Gives Rust the names of the shaders' bindings and specialization constants, so that neither is matched by counting.
//! It reads declarations that fit on one line.

use std::collections::BTreeMap;

/// Each declaration's Rust field and type, by its number.
type Numbered = BTreeMap<u32, (String, &'static str)>;

/// A module for shaders that share one descriptor set. `glsl` is all their text.
pub fn module(name: &str, glsl: &str) -> Result<String, String> {
    let bindings = declarations(glsl, "layout(binding = ", binding)?;
    let constants = declarations(glsl, "layout(constant_id = ", constant)?;
    let each = |all: &Numbered, line: &dyn Fn(u32, &str, &str) -> String| {
        all.iter().map(|(&number, (field, kind))| line(number, field, kind)).collect::<String>()
    };
    let fields = |all| each(all, &|_, field, kind| format!("pub {field}: {kind},"));
    let resource = |number, field: &str, kind: &str| match kind {
        STORAGE => format!("({number}, gpu::Resource::Storage(*self.{field}.raw)),"),
        UNIFORM => format!("({number}, gpu::Resource::Uniform(self.{field})),"),
        _ => format!("({number}, gpu::Resource::Sampled(self.{field})),"),
    };

    let layout =
        each(&bindings, &|number, _, kind| format!("({number}, <{}>::KIND),", kind.trim_start_matches("&'a ")));
    let offsets =
        each(&bindings, &|_, field, kind| if kind == UNIFORM { format!("pub {field}: u32,") } else { "".into() });
    let life = if bindings.values().any(|it| it.1 == STORAGE) { "<'a>" } else { "" };
    let (binding_fields, binding_list) = (fields(&bindings), each(&bindings, &resource));
    let constant_fields = fields(&constants);
    let constant_list = each(&constants, &|number, field, _| format!("({number}, self.{field} as u32),"));
    Ok(format!(
        "#[allow(dead_code, clippy::unnecessary_cast)]
        pub mod {name} {{
            use super::gpu;
            pub const LAYOUT: gpu::SetLayout = &[{layout}];
            pub struct Bindings{life} {{ {binding_fields} }}
            impl{life} Bindings{life} {{ pub fn list(self) -> Vec<(u32, gpu::Resource)> {{ vec![{binding_list}] }} }}
            /// Where each uniform starts in its buffer, in the order that Vulkan wants.
            #[repr(C)] #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct Offsets {{ {offsets} }}
            #[derive(Clone, Copy, Default)]
            pub struct Constants {{ {constant_fields} }}
            impl Constants {{ pub fn list(self) -> Vec<(u32, u32)> {{ vec![{constant_list}] }} }}
        }}\n"
    ))
}

const STORAGE: &str = "&'a gpu::Buffer";
const UNIFORM: &str = "gpu::Uniform";

type Parser = fn(&str) -> Option<(&str, &'static str)>;

fn declarations(glsl: &str, start: &str, parse: Parser) -> Result<Numbered, String> {
    let mut found = Numbered::new();
    for line in glsl.lines().filter_map(|line| line.split("//").next()?.strip_prefix(start)) {
        let number = line.split([',', ')']).next().and_then(|number| number.parse().ok());
        let (number, (name, kind)) = number.zip(parse(line)).ok_or(format!("cannot read `{start}{line}`"))?;
        let new = (name.to_lowercase(), kind);
        if found.insert(number, new.clone()).is_some_and(|old| old != new) {
            return Err(format!("`{start}{number})` has two meanings"));
        }
    }
    Ok(found)
}

/// A block is named after its last member.
fn binding(line: &str) -> Option<(&str, &'static str)> {
    let last = line.trim_end_matches([' ', ';', '}']).rsplit(';').next()?;
    let name = last.split('[').next()?.rsplit(' ').next()?;
    let is_block = line.contains('{');
    Some((
        name,
        if line.contains(" buffer ") {
            STORAGE
        } else if is_block {
            UNIFORM
        } else {
            "gpu::Sampled"
        },
    ))
}

fn constant(line: &str) -> Option<(&str, &'static str)> {
    let [_, "const", kind, name, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    Some((name, if kind == "bool" { "bool" } else { "u32" }))
}
