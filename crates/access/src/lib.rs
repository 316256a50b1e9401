//! Dynamic accesses, and the filters and rules that turn them into facts.

mod access;
mod api;
mod filter;
mod foreign;
pub mod names;
mod predefined;
mod rules;

pub use access::{Access, Call, Class, FoundBundle, Outcome};
pub use api::{
    ApiNames, ClassApi, DescriptorApi, FieldApi, MethodApi, NameApi, ProxyApi, ResourceApi,
};
pub use filter::{Action, Exclusion, Filter, PatternError};
pub use foreign::{Carrier, ForeignSignature, Layout, Shape, UpcallTarget};
pub use rules::{Judgement, Reason, Rules, Settings, Warning};
