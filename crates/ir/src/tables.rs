//! Macros that declare a fact once, with the releases that have it.

/// Declares an enum of things that come and go between releases, for [`Release::has`](crate::Release::has).
#[macro_export]
macro_rules! features {
    ($(#[$doc:meta])* $vis:vis enum $name:ident { $($(#[$row_doc:meta])* $variant:ident $range:tt,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $name {
            $($(#[$row_doc])* $variant,)*
        }

        impl $name {
            #[allow(dead_code, reason = "only some tables are gone through")]
            pub const ALL: &[$name] = &[$($name::$variant,)*];
        }

        impl From<$name> for $crate::Releases {
            #[inline]
            fn from(feature: $name) -> Self {
                match feature {
                    $($name::$variant => $crate::releases_in!($range),)*
                }
            }
        }
    };
}

/// Declares an enum whose rows read `Variant = bitcode number, "spelling", [releases];`.
macro_rules! keywords {
    ($(#[$doc:meta])* pub enum $name:ident {
        $($(#[$row_doc:meta])* $variant:ident = $code:literal, $keyword:literal, $range:tt;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$row_doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            #[inline]
            pub const fn code(self) -> u64 {
                match self {
                    $($name::$variant => $code,)*
                }
            }

            /// Where releases reused a number, the first row wins.
            #[inline]
            #[allow(unreachable_patterns)]
            pub const fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($code => Some($name::$variant),)*
                    _ => None,
                }
            }

            #[inline]
            pub const fn keyword(self) -> &'static str {
                match self {
                    $($name::$variant => $keyword,)*
                }
            }

            /// Where rows share a spelling, the first wins.
            #[inline]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                $(if word == $keyword.as_bytes() {
                    return Some($name::$variant);
                })*
                None
            }

            #[inline]
            pub const fn releases(self) -> $crate::Releases {
                match self {
                    $($name::$variant => $crate::releases_in!($range),)*
                }
            }
        }

        impl From<$name> for $crate::Releases {
            #[inline]
            fn from(row: $name) -> Self {
                row.releases()
            }
        }
    };
}

/// Declares a 32-bit index type.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        // Without alignment, an operation has room for its tag beside a call's ids.
        #[repr(C, packed)]
        pub struct $name(pub(crate) u32);

        impl $crate::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                $name(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
