use jvmti::mutf8::decode;
use jvmti::{Env, FieldId, JniCall, MethodId, Result};

/// One line about an intercepted call, made of what the framework can find out about it.
pub fn describe(env: Env<'_>, call: &JniCall<'_>) -> Result<String> {
    let method = |id: MethodId| -> Result<String> {
        Ok(format!(
            "{}.{}",
            env.class_name(env.method_class(id)?)?,
            env.method_name(id)?.name
        ))
    };
    let field = |id: FieldId| -> Result<String> {
        Ok(format!(
            "{}.{}",
            env.class_name(env.field_class(id)?)?,
            env.field_name(id)?.name
        ))
    };
    Ok(match *call {
        JniCall::FindClass { name, result } => {
            format!("FindClass {} {}", decode(name), result.is_some())
        }
        JniCall::DefineClass {
            name,
            bytes,
            result,
            ..
        } => format!(
            "DefineClass {} {} {}",
            decode(name),
            bytes.len(),
            result.is_some()
        ),
        JniCall::GetMethodId { lookup, result } => {
            let found = result.map_or(Ok("nothing".into()), method)?;
            format!(
                "GetMethodId {}{} static={} {found}",
                decode(lookup.name),
                decode(lookup.descriptor),
                lookup.is_static
            )
        }
        JniCall::GetFieldId { lookup, result } => {
            let found = result.map_or(Ok("nothing".into()), field)?;
            format!(
                "GetFieldId {} static={} {found}",
                env.class_name(lookup.class)?,
                lookup.is_static
            )
        }
        JniCall::ThrowNew { class, .. } => format!("ThrowNew {}", env.class_name(class)?),
        JniCall::AllocObject { class, .. } => format!("AllocObject {}", env.class_name(class)?),
        JniCall::NewObjectArray { element, .. } => {
            format!("NewObjectArray {}", env.class_name(element)?)
        }
        JniCall::FromReflectedMethod {
            method: object,
            result,
        } => {
            assert_eq!(Some(env.reflected_method(object)?), result);
            format!("FromReflectedMethod {}", method(result.unwrap())?)
        }
        JniCall::FromReflectedField {
            field: object,
            result,
        } => {
            let id = env.reflected_field(object)?;
            assert_eq!(Some(id.key()), result);
            format!("FromReflectedField {}", field(id)?)
        }
        JniCall::ToReflectedMethod { method: id, .. } => {
            format!("ToReflectedMethod {}", method(id)?)
        }
        JniCall::ToReflectedField { field: id, .. } => format!("ToReflectedField {}", field(id)?),
        JniCall::RegisterNative {
            name, succeeded, ..
        } => format!("RegisterNative {} {succeeded}", decode(name)),
    })
}
