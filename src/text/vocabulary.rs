//! Enums whose cases users see, with one row a case.

/// Gives an enum `ALL`, `name()` and, if its rows go on with a phrase, `describe()`.
/// It is stored by the same name.
macro_rules! vocabulary {
    ($(#[$about:meta])* $reach:vis enum $kind:ident { $($case:ident = $name:literal $phrase:literal,)* }) => {
        crate::text::vocabulary! { $(#[$about])* $reach enum $kind { $($case = $name,)* } }

        impl $kind {
            pub fn describe(self) -> &'static str {
                [$($phrase),*][self as usize]
            }
        }
    };
    ($(#[$about:meta])* $reach:vis enum $kind:ident { $($(#[$note:meta])* $case:ident = $name:literal,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        $reach enum $kind { $($(#[$note])* #[serde(rename = $name)] $case),* }

        #[allow(dead_code, reason = "not every vocabulary is listed or named")]
        impl $kind {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$case),*];

            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

pub(crate) use vocabulary;
