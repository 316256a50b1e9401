//! Telling calls of dynamic APIs from all others.

use std::sync::LazyLock;

use classfile::MemberRef;
use probes::CallSite;

/// A dynamic API.
pub type Api = &'static CallSite;

/// The APIs by the length of their name, which leaves a handful to compare.
static BY_NAME_LENGTH: LazyLock<Vec<Vec<CallSite>>> = LazyLock::new(|| {
    let mut table: Vec<Vec<CallSite>> = Vec::new();
    for api in probes::call_sites() {
        table.resize(table.len().max(api.method.len() + 1), Vec::new());
        table[api.method.len()].push(api);
    }
    table
});

/// The API that a reference names, or would name if its class were a subclass of the API's.
pub(crate) fn find(callee: &MemberRef) -> Option<Api> {
    let candidates = BY_NAME_LENGTH
        .get(callee.name.0.len())?
        .iter()
        .filter(|api| {
            callee.name == api.method && callee.descriptor.0.starts_with(api.descriptor.as_bytes())
        });
    let declared = candidates.clone().find(|api| callee.class == api.class);
    declared.or_else(|| candidates.clone().find(|api| api.is_inheritable()))
}

/// An API as users know it, such as `Class.forName` or `MethodHandles.Lookup.findStatic`.
pub fn api_name(api: Api) -> String {
    let class = api.class.rsplit('/').next().unwrap_or_default();
    format!("{}.{}", class.replace('$', "."), api.method)
}
