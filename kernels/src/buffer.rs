//! Memory for long lists of secrets.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};

/// It is wiped on drop at the speed of `memset`. `Zeroizing` writes value by value, and a `Vec` twice.
#[derive(Clone)]
pub struct Buffer<T: Copy + Default> {
    memory: Box<[T]>,
    length: usize,
}

impl<T: Copy + Default> Buffer<T> {
    pub fn zeroed(length: usize) -> Self {
        let mut memory = vec![T::default(); length].into_boxed_slice();
        ask_for_huge_pages(&mut memory);
        Self { memory, length }
    }

    pub fn truncated(mut self, length: usize) -> Self {
        self.length = self.length.min(length);
        self
    }
}

/// With small pages, each read at a random place of a long list would also miss the TLB.
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let whole = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range is within `memory`, and the advice changes no contents. It may be refused.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE);
        }
    }
}

impl<T: Copy + Default> From<&[T]> for Buffer<T> {
    fn from(values: &[T]) -> Self {
        Self {
            memory: values.into(),
            length: values.len(),
        }
    }
}

/// The iterator must know its length, since a list that grew would leave copies behind.
impl<T: Copy + Default> FromIterator<T> for Buffer<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let values = values.into_iter();
        let (length, most) = values.size_hint();
        assert_eq!(Some(length), most);
        let mut buffer = Self::zeroed(length);
        buffer
            .iter_mut()
            .zip(values)
            .for_each(|(place, value)| *place = value);
        buffer
    }
}

impl<T: Copy + Default> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.memory[..self.length]
    }
}

impl<T: Copy + Default> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.memory[..self.length]
    }
}

impl<T: Copy + Default> Drop for Buffer<T> {
    fn drop(&mut self) {
        self.memory.fill(T::default());
        zeroize::optimization_barrier(&*self.memory);
    }
}

/// Asks for an entry that will soon be needed.
#[inline(always)]
pub(crate) fn prefetch<T>(_entry: &T) {
    // SAFETY: every x86-64 processor has the instruction, and it changes no memory.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(_entry).cast());
    }
}
