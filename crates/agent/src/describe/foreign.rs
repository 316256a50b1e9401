//! Function descriptors, linker options and upcall targets, read by walking their objects.

use access::{Carrier, ForeignSignature, Layout, Shape, UpcallTarget};
use jvmti::{Class, Env, JavaString, Object, ObjectArray, Result};
use metadata::LinkerOptions;

use crate::java::{self, CLASS, Field, Getter, LIST, STRING};

const FUNCTION: &str = "jdk/internal/foreign/FunctionDescriptorImpl";
static PARAMETERS: Field = Field::new(FUNCTION, "argLayouts", LIST);
const LAYOUT: &str = "Ljava/lang/foreign/MemoryLayout;";
/// Deeper layouts are not described, because this code runs on the program's stack.
const MAX_DEPTH: usize = 64;

pub fn signature<'l>(env: Env<'l>, function: Object<'l>) -> Result<ForeignSignature> {
    static RESULT: Field = Field::new(FUNCTION, "resLayout", LAYOUT);
    let result: Option<Object> = RESULT.get(env, function)?;
    Ok(ForeignSignature {
        returns: result.map(|result| layout(env, result, 0)).transpose()?,
        parameters: layouts(env, PARAMETERS.required(env, function)?, 0)?,
    })
}

/// Whether a parameter is an address with a target layout, which gives its segment a size.
pub fn takes_sized_pointer<'l>(env: Env<'l>, function: Object<'l>) -> Result<bool> {
    static TARGET: Field = Field::new(
        "jdk/internal/foreign/layout/ValueLayouts$OfAddressImpl",
        "targetLayout",
        LAYOUT,
    );
    for parameter in java::list(env, PARAMETERS.required(env, function)?)? {
        if simple_class_name(env, parameter)? == "OfAddressImpl"
            && TARGET.get::<Option<Object>>(env, parameter)?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn layouts<'l>(env: Env<'l>, list: Object<'l>, depth: usize) -> Result<Vec<Layout>> {
    java::list(env, list)?
        .into_iter()
        .map(|member| layout(env, member, depth))
        .collect()
}

fn layout<'l>(env: Env<'l>, object: Object<'l>, depth: usize) -> Result<Layout> {
    const ANY: &str = "jdk/internal/foreign/layout/AbstractLayout";
    const SEQUENCE: &str = "jdk/internal/foreign/layout/SequenceLayoutImpl";
    static SIZE: Field = Field::new(ANY, "byteSize", "J");
    static ALIGNMENT: Field = Field::new(ANY, "byteAlignment", "J");
    static MEMBERS: Field = Field::new(
        "jdk/internal/foreign/layout/AbstractGroupLayout",
        "elements",
        LIST,
    );
    static COUNT: Field = Field::new(SEQUENCE, "elemCount", "J");
    static ELEMENT: Field = Field::new(SEQUENCE, "elementLayout", LAYOUT);
    if depth == MAX_DEPTH {
        return Err(format!("a layout is nested more than {MAX_DEPTH} deep").into());
    }
    let number = |field: &Field| field.get::<i64>(env, object).map(|number| number as u64);
    let members = || layouts(env, MEMBERS.required(env, object)?, depth + 1);
    let shape = match simple_class_name(env, object)?.as_str() {
        "StructLayoutImpl" => Shape::Struct(members()?),
        "UnionLayoutImpl" => Shape::Union(members()?),
        "PaddingLayoutImpl" => Shape::Padding(number(&SIZE)?),
        "SequenceLayoutImpl" => {
            let element = layout(env, ELEMENT.required(env, object)?, depth + 1)?;
            Shape::Sequence(number(&COUNT)?, Box::new(element))
        }
        _ => value(env, object)?,
    };
    Ok(Layout {
        shape,
        alignment: number(&ALIGNMENT)?,
    })
}

fn value<'l>(env: Env<'l>, layout: Object<'l>) -> Result<Shape> {
    const VALUE: &str = "jdk/internal/foreign/layout/ValueLayouts$AbstractValueLayout";
    static CARRIER: Field = Field::new(VALUE, "carrier", CLASS);
    static ORDER: Field = Field::new(VALUE, "order", "Ljava/nio/ByteOrder;");
    static NAME: Getter = Getter::new("java/nio/ByteOrder", "toString", "()Ljava/lang/String;");
    let Some(carrier) = Carrier::named(&env.class_name(CARRIER.required(env, layout)?)?) else {
        return Ok(Shape::Address);
    };
    let order: Option<JavaString> = NAME.call(env, ORDER.required::<Object>(env, layout)?)?;
    let is_big_endian = order.is_some_and(|order| env.string(order) == "BIG_ENDIAN");
    Ok(if is_big_endian == cfg!(target_endian = "big") {
        Shape::Value(carrier)
    } else {
        Shape::Swapped(carrier)
    })
}

pub fn options<'l>(env: Env<'l>, array: Option<ObjectArray<'l>>) -> Result<LinkerOptions> {
    static INDEX: Field = Field::new(
        "jdk/internal/foreign/abi/LinkerOptions$FirstVariadicArg",
        "index",
        "I",
    );
    static ALLOWS_HEAP: Getter = Getter::new(
        "jdk/internal/foreign/abi/LinkerOptions$Critical",
        "allowHeapAccess",
        "()Z",
    );
    let mut options = LinkerOptions::default();
    for option in array
        .into_iter()
        .flat_map(|array| env.elements(array))
        .flatten()
    {
        match simple_class_name(env, option)?.as_str() {
            "FirstVariadicArg" => {
                options.first_variadic_arg = Some(INDEX.get::<i32>(env, option)? as u32)
            }
            "CaptureCallState" => options.capture_call_state = true,
            "Critical" => options.critical = Some(ALLOWS_HEAP.call(env, option)?),
            // What JDK 21 has in place of `critical`.
            "IsTrivial" => options.critical = Some(false),
            other => return Err(format!("the linker option {other} is unknown").into()),
        }
    }
    Ok(options)
}

/// The static method that `handle` leads straight to, if it does.
pub fn direct_target<'l>(env: Env<'l>, handle: Object<'l>) -> Result<Option<UpcallTarget>> {
    const MEMBER_NAME: &str = "java/lang/invoke/MemberName";
    const REF_INVOKE_STATIC: i8 = 6;
    static IS_CRACKABLE: Getter =
        Getter::new("java/lang/invoke/MethodHandle", "isCrackable", "()Z");
    static MEMBER: Getter = Getter::new(
        "java/lang/invoke/MethodHandle",
        "internalMemberName",
        "()Ljava/lang/invoke/MemberName;",
    );
    static KIND: Getter = Getter::new(MEMBER_NAME, "getReferenceKind", "()B");
    static HOLDER: Field = Field::new(MEMBER_NAME, "clazz", CLASS);
    static NAME: Field = Field::new(MEMBER_NAME, "name", STRING);
    let member: Option<Object> = MEMBER.call(env, handle)?;
    let Some(member) = member else {
        return Ok(None);
    };
    let class = env.class_name(HOLDER.required::<Class>(env, member)?)?;
    let is_direct = IS_CRACKABLE.call::<bool>(env, handle)?
        && KIND.call::<i8>(env, member)? == REF_INVOKE_STATIC
        && !access::names::is_hidden(&class);
    Ok(NAME
        .text(env, member)?
        .filter(|_| is_direct)
        .map(|method| UpcallTarget { class, method }))
}

fn simple_class_name(env: Env<'_>, object: Object<'_>) -> Result<String> {
    let name = env.class_name(env.class_of(object))?;
    Ok(name
        .rsplit(['.', '$'])
        .next()
        .unwrap_or_default()
        .to_owned())
}
