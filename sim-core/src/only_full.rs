//! An option that is always empty in the lean build.

use crate::FULL;

/// It has no room for a value there, so the linker also drops the code that would copy or free one.
/// The getters are always inlined, so that the same happens to whatever would use one.
#[derive(Clone, Debug, PartialEq)]
pub struct OnlyFull<T>([Option<T>; FULL as usize]);

impl<T> OnlyFull<T> {
    /// Calls `make` only in the full build.
    pub fn new(make: impl FnOnce() -> Option<T>) -> Self {
        let mut make = Some(make);
        Self(core::array::from_fn(|_| make.take()?()))
    }

    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        self.0.first()?.as_ref()
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.first_mut()?.as_mut()
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        self.get().is_none()
    }
}

impl<T> Default for OnlyFull<T> {
    fn default() -> Self {
        Self::new(|| None)
    }
}

impl<T: serde::Serialize> serde::Serialize for OnlyFull<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(serializer)
    }
}
