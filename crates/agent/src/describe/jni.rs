//! The access that a JNI call makes.

use access::{Access, Call, ClassApi, DescriptorApi, FieldApi, NameApi, Outcome};
use jvmti::{Class, Env, JniCall, Lookup, MethodId, Result, mutf8};

use super::classes::{self, Reflected, class};

fn succeeded(call: &JniCall<'_>) -> bool {
    match *call {
        JniCall::FindClass { result, .. } | JniCall::DefineClass { result, .. } => result.is_some(),
        JniCall::GetMethodId { result, .. } | JniCall::FromReflectedMethod { result, .. } => {
            result.is_some()
        }
        JniCall::GetFieldId { result, .. } => result.is_some(),
        JniCall::NewObjectArray { result, .. } => result.is_some(),
        JniCall::FromReflectedField { result, .. } => result.is_some(),
        JniCall::AllocObject { result, .. }
        | JniCall::ToReflectedMethod { result, .. }
        | JniCall::ToReflectedField { result, .. } => result.is_some(),
        JniCall::ThrowNew { succeeded, .. } | JniCall::RegisterNative { succeeded, .. } => {
            succeeded
        }
    }
}

pub fn access<'l>(env: Env<'l>, call: &JniCall<'l>) -> Result<Option<Access>> {
    let outcome = if succeeded(call) {
        Outcome::Found
    } else {
        Outcome::Failed
    };
    let by_name = |api, name| Call::Name {
        api,
        name: mutf8::decode(name).into_owned(),
    };
    let whole = |api, subject| class(env, subject).map(|class| Call::Class { api, class });
    let call = match *call {
        JniCall::FindClass { name, .. } => by_name(NameApi::JniFindClass, name),
        JniCall::DefineClass { name, .. } => by_name(NameApi::JniDefineClass, name),
        JniCall::GetMethodId { lookup, result } => {
            let api = if lookup.is_static {
                DescriptorApi::JniGetStaticMethodId
            } else {
                DescriptorApi::JniGetMethodId
            };
            looked_up(
                env,
                api,
                lookup,
                result.map(|method| env.method_class(method)).transpose()?,
            )?
        }
        JniCall::GetFieldId { lookup, result } => {
            let api = if lookup.is_static {
                DescriptorApi::JniGetStaticFieldId
            } else {
                DescriptorApi::JniGetFieldId
            };
            looked_up(
                env,
                api,
                lookup,
                result.map(|field| env.field_class(field)).transpose()?,
            )?
        }
        // An image calls the constructor with a message even where HotSpot calls the one without.
        JniCall::ThrowNew { class, .. } => whole(ClassApi::JniThrowNew, class)?,
        JniCall::AllocObject { class, .. } => whole(ClassApi::JniAllocObject, class)?,
        JniCall::NewObjectArray {
            result: Some(array),
            ..
        } => whole(ClassApi::JniNewObjectArray, env.class_of(array))?,
        JniCall::FromReflectedMethod {
            result: Some(id), ..
        } => method(env, DescriptorApi::JniFromReflectedMethod, id)?,
        JniCall::ToReflectedMethod { method: id, .. } => {
            method(env, DescriptorApi::JniToReflectedMethod, id)?
        }
        JniCall::FromReflectedField {
            field,
            result: Some(_),
        } => {
            let field = Reflected::read(env, field)?;
            super::declared_field(env, FieldApi::JniFromReflected, field.class, field.name)?
        }
        JniCall::ToReflectedField { field, .. } => super::declared_field(
            env,
            FieldApi::JniToReflected,
            env.field_class(field)?,
            env.field_name(field)?.name,
        )?,
        _ => return Ok(None),
    };
    Ok(Some(Access { call, outcome }))
}

fn looked_up(
    env: Env<'_>,
    api: DescriptorApi,
    lookup: Lookup<'_>,
    declaring: Option<Class<'_>>,
) -> Result<Call> {
    Ok(Call::Member {
        api,
        class: class(env, lookup.class)?,
        declaring: declaring
            .map(|declaring| class(env, declaring))
            .transpose()?,
        name: mutf8::decode(lookup.name).into_owned(),
        descriptor: mutf8::decode(lookup.descriptor).into_owned(),
    })
}

fn method(env: Env<'_>, api: DescriptorApi, id: MethodId) -> Result<Call> {
    let class = classes::class(env, env.method_class(id)?)?;
    let member = env.method_name(id)?;
    Ok(Call::Member {
        api,
        declaring: Some(class.clone()),
        class,
        name: member.name,
        descriptor: member.descriptor,
    })
}
