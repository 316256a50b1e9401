//! Arrays of references and of primitive values.

use std::ptr::null_mut;

use jni_sys::jobject;

use super::{Array, Class, Jni, Kind, Object, ObjectArray, Reference, length, raw_or_null};
use crate::Result;

/// The part of [`Primitive`] that only this crate can implement or use.
pub trait Element: Copy + Default + 'static {
    const ARRAY: Kind;

    /// # Safety
    /// `length` is that of `values`.
    unsafe fn new_array(jni: Jni<'_>, values: &[Self], length: i32) -> jobject;

    /// # Safety
    /// `array` has this element type and the length of `values`.
    unsafe fn read(jni: Jni<'_>, array: jobject, values: &mut [Self]);
}

/// The element of an [`Array`]: `bool`, `i8`, `u16`, `i16`, `i32`, `i64`, `f32` or `f64`.
pub trait Primitive: Element {}

macro_rules! elements {
    ($($type:ty, $kind:ident: $new:ident $get:ident $set:ident;)*) => {$(
        impl Primitive for $type {}

        impl Element for $type {
            const ARRAY: Kind = Kind::$kind;

            unsafe fn new_array(jni: Jni<'_>, values: &[Self], length: i32) -> jobject {
                // SAFETY: the region is the whole of both.
                unsafe {
                    let array = jni!(jni, $new, length);
                    if !array.is_null() {
                        jni!(jni, $set, array, 0, length, values.as_ptr());
                    }
                    array
                }
            }

            unsafe fn read(jni: Jni<'_>, array: jobject, values: &mut [Self]) {
                // SAFETY: the region is the whole of both.
                unsafe { jni!(jni, $get, array, 0, values.len() as i32, values.as_mut_ptr()) }
            }
        }
    )*};
}

elements! {
    bool, BooleanArray: NewBooleanArray GetBooleanArrayRegion SetBooleanArrayRegion;
    i8, ByteArray: NewByteArray GetByteArrayRegion SetByteArrayRegion;
    u16, CharArray: NewCharArray GetCharArrayRegion SetCharArrayRegion;
    i16, ShortArray: NewShortArray GetShortArrayRegion SetShortArrayRegion;
    i32, IntArray: NewIntArray GetIntArrayRegion SetIntArrayRegion;
    i64, LongArray: NewLongArray GetLongArrayRegion SetLongArrayRegion;
    f32, FloatArray: NewFloatArray GetFloatArrayRegion SetFloatArrayRegion;
    f64, DoubleArray: NewDoubleArray GetDoubleArrayRegion SetDoubleArrayRegion;
}

impl<'l> Jni<'l> {
    /// Makes an array with a copy of `values`.
    pub fn new_array<T: Primitive>(self, values: &[T]) -> Result<Array<'l, T>> {
        // SAFETY: the length is that of the values, and the result is an array of them.
        unsafe { self.created(T::new_array(self, values, length(values.len())?)) }
    }

    /// A copy of an array's content.
    pub fn array<T: Primitive>(self, array: Array<'_, T>) -> Vec<T> {
        // SAFETY: the reference is an array of `T`, and the buffer gets its length.
        unsafe {
            let mut values = vec![T::default(); jni!(self, GetArrayLength, array.raw()) as usize];
            T::read(self, array.raw(), &mut values);
            values
        }
    }

    /// A copy of a `byte[]`, as Rust spells bytes.
    pub fn bytes(self, array: Array<'_, i8>) -> Vec<u8> {
        self.array(array)
            .into_iter()
            .map(i8::cast_unsigned)
            .collect()
    }

    /// Makes an array of `size` nulls.
    pub fn new_object_array(self, element: Class<'_>, size: usize) -> Result<ObjectArray<'l>> {
        self.require_reference_type(element)?;
        // SAFETY: the element type is a reference type, and the result is an array of it.
        unsafe {
            self.created(jni!(
                self,
                NewObjectArray,
                length(size)?,
                element.raw(),
                null_mut()
            ))
        }
    }

    /// The number of elements.
    pub fn array_length(self, array: ObjectArray<'_>) -> usize {
        // SAFETY: the reference is an array.
        unsafe { jni!(self, GetArrayLength, array.raw()) as usize }
    }

    /// One element. An index out of bounds gives Java's exception.
    pub fn element(self, array: ObjectArray<'_>, index: usize) -> Result<Option<Object<'l>>> {
        // SAFETY: the reference is an array of objects; the JVM checks the index.
        self.checked(unsafe {
            self.local(jni!(
                self,
                GetObjectArrayElement,
                array.raw(),
                length(index)?
            ))
        })
    }

    /// All elements, each fetched when it is reached.
    pub fn elements<'a>(
        self,
        array: ObjectArray<'a>,
    ) -> impl ExactSizeIterator<Item = Option<Object<'l>>> + use<'a, 'l> {
        // SAFETY: the reference is an array of objects, and the index is within it.
        let fetch = move |index| unsafe {
            self.local(jni!(self, GetObjectArrayElement, array.raw(), index))
        };
        (0..self.array_length(array) as i32).map(fetch)
    }

    /// Stores one element. A bad index or type gives Java's exception.
    pub fn set_element(
        self,
        array: ObjectArray<'_>,
        index: usize,
        value: Option<Object<'_>>,
    ) -> Result<()> {
        // SAFETY: the reference is an array of objects; the JVM checks the index and the type.
        unsafe {
            jni!(
                self,
                SetObjectArrayElement,
                array.raw(),
                length(index)?,
                raw_or_null(value)
            )
        };
        self.checked(())
    }
}
