//! The Triton releases whose IR can be read and written.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use aref_ir::decl::{Registry, Version};
use aref_ir::{Context, Interner};

macro_rules! releases {
    ($($release:ident = $number:literal, $name:literal, mlir $mlir:literal;)*) => {
        /// A Triton release. Later ones compare greater.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Release {
            $(#[doc = concat!("Triton ", $name)] $release,)*
        }

        // What the tables pass to `since` and `until`.
        $(pub(crate) const $release: Version = Version($number);)*

        /// The major version of the MLIR whose folding and CSE a release has.
        pub(crate) fn mlir_version(version: Version) -> u8 {
            [$(($release, $mlir)),*].into_iter().find(|&(last, _)| version <= last).map_or(u8::MAX, |(_, mlir)| mlir)
        }

        impl Release {
            /// All of them, oldest first.
            pub const ALL: &[Self] = &[$(Self::$release),*];

            /// Such as `"3.9"`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$release => $name,)*
                }
            }

            /// The version of the dialects that it has.
            pub const fn version(self) -> Version {
                match self {
                    $(Self::$release => $release,)*
                }
            }
        }
    };
}

releases! {
    V3_4 = 304, "3.4", mlir 21;
    V3_5 = 305, "3.5", mlir 22;
    V3_6 = 306, "3.6", mlir 22;
    V3_7 = 307, "3.7", mlir 22;
    V3_8 = 308, "3.8", mlir 23;
    V3_9 = 309, "3.9", mlir 24;
}

impl Release {
    /// The newest one.
    pub const LATEST: Self = Self::ALL[Self::ALL.len() - 1];

    /// The release that `context` was made for.
    pub fn of(context: &Context) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|release| release.version() == context.version())
    }

    /// Its ops, types and attributes. The first call for a release builds them.
    pub fn registry(self) -> &'static Arc<Registry> {
        static REGISTRIES: [OnceLock<Arc<Registry>>; Release::ALL.len()] =
            [const { OnceLock::new() }; Release::ALL.len()];
        REGISTRIES[self as usize]
            .get_or_init(|| Arc::new(Registry::new(crate::DIALECTS, self.version())))
    }

    /// A context for its IR, whose types and attributes live in `interner`.
    pub fn context(self, interner: &Interner) -> Context {
        Context::new(interner, Arc::clone(self.registry()))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is not that of a supported [`Release`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "'{0}' is not a supported Triton release; those are {first} to {last}",
    first = Release::ALL[0],
    last = Release::LATEST
)]
pub struct UnknownRelease(String);

impl FromStr for Release {
    type Err = UnknownRelease;

    /// Reads `3.9`, or a whole `triton.__version__` such as `3.9.0+git1234`.
    fn from_str(text: &str) -> Result<Self, UnknownRelease> {
        let is_named = |release: &Self| {
            text.strip_prefix(release.name())
                .is_some_and(|patch| patch.is_empty() || patch.starts_with('.'))
        };
        Self::ALL
            .iter()
            .copied()
            .find(is_named)
            .ok_or_else(|| UnknownRelease(text.into()))
    }
}
