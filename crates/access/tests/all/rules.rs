use access::*;
use metadata::LinkerOptions;

use crate::calls::*;

const MAIN: Option<&str> = Some("shop.Main");

fn verdict(rules: &Rules, access: &Access, caller: Option<&str>) -> String {
    match rules.judge(access, caller) {
        Judgement::Facts(facts) => {
            let facts: Vec<_> = facts.iter().map(ToString::to_string).collect();
            facts.join("; ")
        }
        Judgement::Dropped(reason) => format!("dropped: {reason}"),
        Judgement::Inexpressible(warning) => format!("{warning:?}"),
    }
}

#[track_caller]
fn check(settings: Settings, cases: &[(Access, &str)]) {
    let rules = Rules::new(settings);
    for (access, expected) in cases {
        assert_eq!(verdict(&rules, access, MAIN), *expected, "{access}");
    }
}

fn reason(rules: &Rules, access: &Access, caller: Option<&str>) -> Option<Reason> {
    match rules.judge(access, caller) {
        Judgement::Dropped(reason) => Some(reason),
        _ => None,
    }
}

#[test]
#[rustfmt::skip]
fn each_kind_of_call_gives_its_facts() {
    check(Settings::default(), &[
        (failed(by_name(NameApi::ForName, "[[La.B;")), "type a.B[][]"),
        (by_name(NameApi::LoadClass, "a.B[]"), "type a.B[]"),
        (by_name(NameApi::JniFindClass, "[La/B;"), "JNI type a.B[]"),
        (by_name(NameApi::ResolveClass, "[Ljava.lang.String;"), "serializable java.lang.String[]"),
        (whole(ClassApi::GetDeclaredFields, "a.B"), "type a.B"),
        (whole(ClassApi::NewInstance, "a.B"), "method a.B.<init>()"),
        (whole(ClassApi::JniAllocObject, "a.B"), "unsafeAllocated of a.B"),
        (whole(ClassApi::JniThrowNew, "a.B"), "JNI method a.B.<init>(java.lang.String)"),
        (whole(ClassApi::Serialize, "lambda:a.B,a.I"), "serializable lambdas of a.B"),
        (whole(ClassApi::Serialize, "proxy:a.I"), "serializable proxy(a.I)"),
        (field(FieldApi::GetField, "a.B<a.A", "f"), "type a.B"),
        (field(FieldApi::StaticFieldOffset, "a.B", "f"), "field a.B.f"),
        (field(FieldApi::FindGetter, "a.B<a.A", "f"), "field a.B.f; field a.A.f"),
        (method(MethodApi::Invoke, "a.B", "m", &["[I"]), "method a.B.m(int[])"),
        (member(DescriptorApi::JniGetMethodId, "a.B<a.A", "m", "([[JLa/C;Z)V"),
            "JNI method a.A.m(long[][], a.C, boolean); type a.B"),
        (member(DescriptorApi::JniGetFieldId, "a.B<", "f", "I"), "JNI field a.B.f"),
        (member(DescriptorApi::GetEnclosingMethod, "a.B", "m", "(I)V"), "method a.B.m(int)"),
        (proxy(ProxyApi::NewProxyInstance, &["a.J", "a.I"]), "proxy(a.J, a.I)"),
        (resource(ResourceApi::FindResource, None, "a/./*.txt"), r"resource a/\*.txt"),
        (resource(ResourceApi::ZipEntry, None, "META-INFO.txt"), "resource META-INFO.txt"),
        (bundle("a.Texts", vec![FoundBundle::Locale("de".into())]), "bundle a.Texts"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_legacy_format_spells_out_queries() {
    let found = vec![FoundBundle::Locale("de".into()), FoundBundle::Class("a.T".into())];
    check(Settings { legacy: true, ..Settings::default() }, &[
        (by_name(NameApi::ForName, "a.B"), "class a.B"),
        (whole(ClassApi::GetDeclaredMethods, "a.B"), "queryAllDeclaredMethods of a.B"),
        (whole(ClassApi::GetFields, "proxy:a.I"), "allPublicFields of a.I"),
        (whole(ClassApi::GetFields, "proxy:a.I,a.J"), "NamelessInLegacyFormat"),
        (whole(ClassApi::JniNewObjectArray, "a.B[]"), "JNI class a.B[]"),
        (whole(ClassApi::AsInterfaceInstance, "a.I"),
            "allPublicMethods of a.I; proxy(a.I, sun.invoke.WrapperInstance)"),
        (method(MethodApi::GetMethod, "a.B<a.A", "m", &[]), "method a.A.m(); class a.B"),
        (field(FieldApi::GetField, "a.B<", "f"), "field a.B.f"),
        (member(DescriptorApi::JniGetFieldId, "a.B<a.A", "f", "I"), "JNI field a.A.f; JNI class a.B"),
        (bundle("a.T", found), "bundle a.T for locale de; bundle a.T as class a.T"),
    ]);
}

#[test]
#[rustfmt::skip]
fn without_tracking_what_is_looked_up_counts_as_used() {
    check(Settings { track_reflection_metadata: false, ..Settings::default() }, &[
        (whole(ClassApi::GetMethods, "a.B"), "allPublicMethods of a.B"),
        (whole(ClassApi::GetNestMembers, "a.B"), "type a.B"),
        (method(MethodApi::GetMethod, "a.B<a.A", "m", &[]), "method a.A.m(); type a.B"),
    ]);
}

#[test]
#[rustfmt::skip]
fn no_fact_names_what_an_image_cannot_have() {
    check(Settings::default(), &[
        (whole(ClassApi::GetFields, "a.B/0x01"), "HiddenClass"),
        (whole(ClassApi::GetFields, "lambda:a.B/0x01,a.I"), "HiddenClass"),
        (by_name(NameApi::JniDefineClass, "a/B"), "JniDefineClass"),
        (method(MethodApi::Invoke, "a.B", "m", &["a.C/0x01"]), "type a.B"),
        (method(MethodApi::Invoke, "a.B", "m", &["[Ljdk.proxy1.$Proxy3;"]), "type a.B"),
        (method(MethodApi::FindVirtual, "a.B/0x01<a.A", "m", &[]), "method a.A.m()"),
        (field(FieldApi::FindGetter, "a.B<", "x.y"), "type a.B"),
        (member(DescriptorApi::JniGetMethodId, "a.B<", "m", "(Q)V"), "JNI type a.B"),
        (member(DescriptorApi::JniGetMethodId, "a.B<", "m", "(é"), "JNI type a.B"),
    ]);
    let rules = Rules::default();
    for name in ["", "[", "[V", "[L;", "a.", ".a", "a..b", "a/B", "La.B;", "a.B[]", "[La.B"] {
        let reason = reason(&rules, &by_name(NameApi::ForName, name), MAIN);
        assert!(matches!(reason, Some(Reason::InvalidName(_))), "{name}");
    }
    for access in [
        by_name(NameApi::ForName, "jdk.proxy2.$Proxy12"),
        by_name(NameApi::ForName, "a.B$$Lambda$1"),
        whole(ClassApi::NewArray, "jdk.proxy2.$Proxy12[]"),
        resource(ResourceApi::GetResource, None, "jdk/proxy2/$Proxy12.class"),
    ] {
        assert!(matches!(reason(&rules, &access, MAIN), Some(Reason::GeneratedName(_))), "{access}");
    }
    let refused = failed(proxy(ProxyApi::NewProxyInstance, &["a.NoInterface"]));
    assert_eq!(reason(&rules, &refused, MAIN), Some(Reason::Failed));
}

#[test]
fn layouts_are_written_as_the_builder_reads_them() {
    let text = "struct(align(1, jint),padding(4),sequence(3, void*),union())";
    let downcall = |signature| {
        let options = LinkerOptions::default();
        access(Call::Downcall { signature, options })
    };
    let mut swapped = signature("void", &[]);
    let member = Shape::Swapped(Carrier::Int).into();
    swapped.parameters.push(Shape::Struct(vec![member]).into());
    let expected = format!("downcall ({text}) -> jlong");
    let cases = [
        (downcall(signature("jlong", &[text])), &*expected),
        (downcall(swapped), "Layout"),
    ];
    check(Settings::default(), &cases);
    let nested = |depth| Layout::parse(&("struct(".repeat(depth) + "jint" + &")".repeat(depth)));
    assert!(nested(10).is_some() && nested(10_000).is_none());
}

#[test]
fn a_list_of_allowed_classes_allows_their_arrays() {
    let mut settings = Settings::default();
    settings.access_filter.add(Action::Exclude, "**").unwrap();
    settings.access_filter.add(Action::Include, "a.**").unwrap();
    let cases = [
        (by_name(NameApi::ForName, "[[La.B;"), "type a.B[][]"),
        (by_name(NameApi::JniFindClass, "[La/B;"), "JNI type a.B[]"),
        (
            by_name(NameApi::ForName, "[Lb.B;"),
            "dropped: the access filter excludes b.B (the built-in rule **)",
        ),
    ];
    check(settings, &cases);
}

#[test]
fn a_reason_tells_how_far_it_may_be_remembered() {
    let mut settings = Settings::default();
    settings.access_filter.add(Action::Exclude, "a.*").unwrap();
    let rules = Rules::new(settings);
    let scope = |access: &Access, caller| {
        reason(&rules, access, Some(caller)).map(|r| (r.depends_on_caller(), r.excludes_caller()))
    };
    let lookup = by_name(NameApi::ForName, "b.B");
    assert_eq!(scope(&lookup, "java.util.Arrays"), Some((true, true)));
    assert_eq!(scope(&lookup, "jdk.proxy1.$Proxy0"), Some((true, true)));
    assert_eq!(scope(&lookup, "java.util.logging.LogManager$4"), None);
    let excluded = by_name(NameApi::ForName, "a.B");
    assert_eq!(scope(&excluded, "shop.Main"), Some((false, false)));

    let atomic = "java.util.concurrent.atomic.AtomicBoolean";
    let own_field = field(FieldApi::FindVarHandle, atomic, "value");
    assert_eq!(scope(&own_field, atomic), Some((true, false)));
    let adder = "java.util.concurrent.atomic.Striped64";
    let replayed = field(FieldApi::FindGetter, "java.lang.Thread", "probe");
    assert_eq!(scope(&replayed, adder), Some((true, false)));
    let updater = "java.util.concurrent.atomic.AtomicLongFieldUpdater$CASUpdater";
    let updated = field(FieldApi::ObjectFieldOffset, "b.B", "count");
    assert_eq!(scope(&updated, updater), None);
    let library = "jdk.internal.loader.NativeLibraries$NativeLibraryImpl";
    let find = |name: &str| by_name(NameApi::JniFindClass, &name.replace('.', "/"));
    assert_eq!(scope(&find(library), library), Some((true, false)));
    assert_eq!(scope(&find("b.B"), library), None);
    let resource = resource(ResourceApi::GetResource, None, "a/b.txt");
    assert_eq!(scope(&resource, "java.util.ServiceLoader"), None);
}

#[test]
fn starting_a_java_agent_needs_nothing() {
    let rules = Rules::default();
    for access in [
        by_name(NameApi::JniFindClass, "java/lang/InternalError"),
        by_name(NameApi::JniFindClass, "sun/instrument/InstrumentationImpl"),
        by_name(NameApi::LoadClass, "shop.Agent"),
    ] {
        assert_eq!(reason(&rules, &access, None), Some(Reason::Jvm));
        assert_eq!(reason(&rules, &access, MAIN), None);
    }
}

#[test]
fn the_launcher_is_told_from_native_threads_that_run_beside_it() {
    let rules = Rules::default();
    let is_launcher = |access| reason(&rules, &access, None) == Some(Reason::Launcher);
    let lookup = |class, name, descriptor| {
        is_launcher(member(
            DescriptorApi::JniGetMethodId,
            class,
            name,
            descriptor,
        ))
    };
    let arguments = || is_launcher(whole(ClassApi::JniNewObjectArray, "java.lang.String[]"));
    let main = "([Ljava/lang/String;)V";
    let helper = "sun.launcher.LauncherHelper";

    // A program that embeds the JVM has no launcher.
    assert!(!arguments() && !lookup("shop.Main", "main", main));

    assert!(lookup(helper, "checkAndLoadMain", "()V"));
    rules.judge(&by_name(NameApi::ForName, "shop.Main"), Some(helper));
    assert!(arguments());
    assert!(lookup("shop.Main<", "main", main));
    assert!(!is_launcher(by_name(NameApi::JniFindClass, "shop/Cart")));
    assert!(!lookup("shop.Cart", "<init>", "()V"));
    assert!(lookup("shop.Main", "<init>", "()V"));
    assert!(lookup("shop.Main", "main", "()V"));

    assert!(!arguments() && !lookup("shop.Main", "main", main));
}
