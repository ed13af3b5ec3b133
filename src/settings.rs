//! Structs that a host fills in. They can gain fields without breaking it, so it cannot write them
//! as literals. Instead each has defaults, and a setter for each field.

macro_rules! settings {
    ($($(#[$attribute:meta])* pub struct $name:ident $(<$life:lifetime>)? {
        $($(#[$doc:meta])* $field:ident: $kind:ty = $default:expr,)*
    })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        #[non_exhaustive]
        pub struct $name $(<$life>)? {$(
            $(#[$doc])*
            #[doc = concat!("\n\nThe default is `", stringify!($default), "`.")]
            pub $field: $kind,
        )*}

        impl $(<$life>)? Default for $name $(<$life>)? {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $(<$life>)? $name $(<$life>)? {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
            #[must_use]
            pub fn $field(mut self, $field: $kind) -> Self {
                self.$field = $field;
                self
            }
        )*}
    )*};
}
pub(crate) use settings;
