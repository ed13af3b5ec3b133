//! Structs that Rust and GLSL both declare, and the check that they agree.

/// Declares structs that shaders also declare, under the same names. In tests it lists their
/// offsets as `LAYOUTS`, to be held against the compiled SPIR-V.
macro_rules! shared_with_shaders {
    ($($(#[$doc:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field_visibility:vis $field:ident: $kind:ty,)*
    })*) => {
        $(
            $(#[$doc])*
            #[repr(C)]
            #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
            $visibility struct $name { $($(#[$field_doc])* $field_visibility $field: $kind,)* }
        )*

        #[cfg(test)]
        pub const LAYOUTS: &[$crate::gpu::layout::check::Layout] = &[$($crate::gpu::layout::check::Layout {
            name: stringify!($name),
            size: size_of::<$name>(),
            fields: &[$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$kind>()),)*],
        },)*];
    };
}
pub(crate) use shared_with_shaders;

#[cfg(test)]
pub mod check {
    use std::collections::BTreeSet;

    use rspirv::dr::{Instruction, Module, Operand};
    use rspirv::spirv::{Decoration, Op};

    use crate::gpu::spirv;

    pub struct Layout {
        pub name: &'static str,
        pub size: usize,
        /// Name, offset and size.
        pub fields: &'static [(&'static str, usize, usize)],
    }

    /// Every laid-out struct in every shader must match its Rust twin, and each of `layouts` must
    /// be in some shader. Blocks that merely wrap arrays or structs have no twin.
    pub fn against_spirv(layouts: &[&Layout]) {
        let mut seen = BTreeSet::new();
        for (shader, bytes) in spirv::BUILT_IN {
            let module = spirv::parse(bytes).unwrap().1;
            for kind in module.types_global_values.iter().filter(|it| it.class.opcode == Op::TypeStruct) {
                let Some(fields) = fields(&module, kind) else { continue };
                let name = debug_name(&module, Op::Name, &[Operand::IdRef(kind.result_id.unwrap())]);
                let Some(layout) = layouts.iter().find(|layout| layout.name == name) else {
                    let wraps = |member| {
                        matches!(
                            definition(&module, member).class.opcode,
                            Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray
                        )
                    };
                    assert!(kind.operands.iter().all(wraps), "{name} in {shader} has no twin in Rust");
                    continue;
                };
                assert_eq!(fields, layout.fields, "{name} in {shader}");
                assert_eq!(size(&module, kind), layout.size, "{name} in {shader}");
                seen.insert(layout.name);
            }
        }
        assert_eq!(seen, layouts.iter().map(|layout| layout.name).collect());
    }

    fn fields<'a>(module: &'a Module, kind: &Instruction) -> Option<Vec<(&'a str, usize, usize)>> {
        let field = |(index, member): (u32, &Operand)| {
            let target = [Operand::IdRef(kind.result_id?), Operand::LiteralBit32(index)];
            let offset = decoration(module, &target, Decoration::Offset)?;
            Some((debug_name(module, Op::MemberName, &target), offset, size(module, definition(module, member))))
        };
        (0..).zip(&kind.operands).map(field).collect()
    }

    fn size(module: &Module, kind: &Instruction) -> usize {
        let inner = || size(module, definition(module, &kind.operands[0]));
        match kind.class.opcode {
            Op::TypeInt | Op::TypeFloat => kind.operands[0].unwrap_literal_bit32() as usize / 8,
            Op::TypeVector | Op::TypeMatrix => inner() * kind.operands[1].unwrap_literal_bit32() as usize,
            Op::TypeStruct => fields(module, kind).unwrap().last().map(|(_, offset, size)| offset + size).unwrap(),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let stride = decoration(module, &[Operand::IdRef(kind.result_id.unwrap())], Decoration::ArrayStride);
                assert_eq!(stride, Some(inner()), "Rust packs arrays tightly");
                let length = kind.operands.get(1).map(|id| definition(module, id).operands[0].unwrap_literal_bit32());
                inner() * length.unwrap_or(0) as usize
            }
            other => panic!("unexpected {other:?}"),
        }
    }

    fn definition<'a>(module: &'a Module, id: &Operand) -> &'a Instruction {
        module.types_global_values.iter().find(|it| it.result_id == Some(id.unwrap_id_ref())).unwrap()
    }

    fn decoration(module: &Module, target: &[Operand], which: Decoration) -> Option<usize> {
        module.annotations.iter().find_map(|it| match it.operands.strip_prefix(target)? {
            [Operand::Decoration(found), Operand::LiteralBit32(value)] if *found == which => Some(*value as usize),
            _ => None,
        })
    }

    fn debug_name<'a>(module: &'a Module, opcode: Op, target: &[Operand]) -> &'a str {
        let name = module.debug_names.iter().find(|it| it.class.opcode == opcode && it.operands.starts_with(target));
        name.unwrap().operands.last().unwrap().unwrap_literal_string()
    }
}
