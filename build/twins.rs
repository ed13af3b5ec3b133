//! Translates the constants and structs that a shader shares with Rust, so that each is written once.
//! It reads plain GLSL with one declaration on each line, and refuses anything else.

const BEGIN: &str = "// begin shared with Rust";
const END: &str = "// end shared with Rust";

pub fn translate(glsl: &str) -> Result<String, String> {
    let mut rust = String::new();
    for region in glsl.split(BEGIN).skip(1) {
        let (region, _) = region.split_once(END).ok_or(format!("`{END}` is missing"))?;
        for line in region.lines() {
            rust += &translate_line(line).ok_or(format!("cannot share this with Rust: {line}"))?;
        }
    }
    Ok(rust)
}

fn translate_line(line: &str) -> Option<String> {
    let code = line.split("//").next()?.trim().trim_end_matches(';');
    Some(match code.split_whitespace().collect::<Vec<_>>()[..] {
        [] => String::new(),
        ["const", kind, name, "=", value] => format!("pub const {name}: {} = {value};\n", rust_type(kind)),
        ["struct", name, "{"] => {
            format!("#[repr(C)]\n#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]\npub struct {name} {{\n")
        }
        ["}"] => "}\n".to_owned(),
        [kind, field] => match field.strip_suffix(']').and_then(|it| it.split_once('[')) {
            Some((name, length)) => format!("    pub {name}: [{}; {length} as _],\n", rust_type(kind)),
            None => format!("    pub {field}: {},\n", rust_type(kind)),
        },
        _ => return None,
    })
}

/// Any other type is a struct that is shared too.
fn rust_type(glsl: &str) -> &str {
    match glsl {
        "uint" => "u32",
        "uvec2" => "[u32; 2]",
        "uvec3" => "[u32; 3]",
        "float" => "f32",
        "vec2" => "[f32; 2]",
        "vec3" => "[f32; 3]",
        "vec4" => "[f32; 4]",
        "mat3" => "[f32; 9]",
        "mat4" => "[f32; 16]",
        name => name,
    }
}
