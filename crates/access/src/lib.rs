//! Dynamic accesses, and the filters and rules that turn them into facts.
//!
//! An [`Access`] describes one call of an API that a native image can only serve with metadata.
//! [`Rules::judge`] says what it amounts to: facts, a [`Reason`] to leave it out, or a [`Warning`]
//! that no metadata will do. The live agent and [`trace::replay`] both end there, so a trace gives
//! what its run would have given. A [`CallTree`] keeps facts by the stacks that needed them, and
//! derives conditions from that. Nothing here knows of a running JVM.
//!
//! ```
//! use access::{Access, Call, NameApi, Outcome, Rules};
//! use metadata::Fact;
//!
//! let access = Access {
//!     call: Call::Name { api: NameApi::ForName, name: "shop.Cart".into() },
//!     outcome: Outcome::Found,
//! };
//! let rules = Rules::default();
//! assert_eq!(rules.judge(&access, Some("shop.Main")).facts(), [Fact::of_type("shop.Cart")]);
//! assert_eq!(rules.judge(&access, Some("java.io.ObjectInputStream")).facts(), []);
//! ```

mod access;
mod api;
mod filter;
mod foreign;
pub mod names;
mod predefined;
mod rules;
pub mod trace;
mod tree;

pub use access::{Access, Call, Class, FoundBundle, Outcome};
pub use api::{
    ApiNames, ClassApi, DescriptorApi, FieldApi, MethodApi, NameApi, ProxyApi, ResourceApi,
};
pub use filter::{Action, Exclusion, Filter, FilterError, PatternError};
pub use foreign::{Carrier, ForeignSignature, Layout, Shape, UpcallTarget};
pub use rules::{Judgement, Reason, Rules, Settings, Warning};
pub use tree::{CallTree, FrameId};
