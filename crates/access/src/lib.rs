//! Dynamic accesses, and the filters and rules that turn them into facts.

mod access;
mod api;
mod foreign;

pub use access::{Access, Call, Class, FoundBundle, Outcome};
pub use api::{
    ApiNames, ClassApi, DescriptorApi, FieldApi, MethodApi, NameApi, ProxyApi, ResourceApi,
};
pub use foreign::{Carrier, ForeignSignature, Layout, Shape, UpcallTarget};
